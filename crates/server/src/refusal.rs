//! Why a request was not carried out.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

/// The kinds of refusal, whose names are part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    TooSlow,
    TooLarge,
    NoToken,
    WrongToken,
    WrongInvite,
    NotFound,
    WrongMethod,
    SeatTaken,
    WrongStatus,
    WrongPly,
    NotYourTurn,
    NoOffer,
    TooEarly,
    IllegalMove,
    TooFast,
    TooManyGames,
    TooManyConnections,
    Unavailable,
}

#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    #[serde(rename = "error")]
    pub code: Code,
    message: String,
    #[serde(skip)]
    retry_after_seconds: u64,
}

impl Code {
    pub fn because(self, message: impl ToString) -> Refusal {
        Refusal { code: self, message: message.to_string(), retry_after_seconds: 1 }
    }

    fn status(self) -> StatusCode {
        match self {
            Self::BadRequest => StatusCode::BAD_REQUEST,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::WrongToken | Self::WrongInvite => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::SeatTaken
            | Self::WrongStatus
            | Self::WrongPly
            | Self::NotYourTurn
            | Self::NoOffer
            | Self::TooEarly => StatusCode::CONFLICT,
            Self::IllegalMove => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooFast | Self::TooManyGames | Self::TooManyConnections => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl Refusal {
    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after_seconds: seconds, ..self }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = self.code.status();
        let mut response = (status, Json(&self)).into_response();
        let headers = response.headers_mut();
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            headers.insert(header::RETRY_AFTER, self.retry_after_seconds.into());
        }
        if status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
