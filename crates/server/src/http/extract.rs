//! The parts of a request, each refused in the API's own form.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, OptionalFromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::App;
use super::clients::Visit;
use crate::refusal::{Code, Refusal};

pub const MAX_BODY_BYTES: usize = 2048;
const BODY_TIME_LIMIT: Duration = Duration::from_secs(10);

/// A JSON object, whatever the content type says. An empty body is an empty object.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &App) -> Result<Self, Refusal> {
        let read = timeout(BODY_TIME_LIMIT, Bytes::from_request(request, app)).await;
        let read = read.map_err(|_| Code::TooSlow.because(format!("A body must arrive in {BODY_TIME_LIMIT:?}.")))?;
        let bytes = read.map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge.because(format!("A body may have {MAX_BODY_BYTES} bytes.")),
            _ => Code::BadRequest.because(rejection.body_text()),
        })?;
        parse(&bytes).map(Self)
    }
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let json = if json.is_empty() { b"{}" } else { json };
    if !json.starts_with(b"{") {
        return Err(Code::BadRequest.because("Send a JSON object."));
    }
    serde_json::from_slice(json).map_err(|error| Code::BadRequest.because(format!("The JSON is refused: {error}.")))
}

pub struct GameId(pub String);

impl FromRequestParts<App> for GameId {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let path = <Path<String> as FromRequestParts<App>>::from_request_parts(parts, app).await;
        path.map(|Path(id)| Self(id)).map_err(|rejection| Code::BadRequest.because(rejection.body_text()))
    }
}

pub struct Token(pub String);

impl FromRequestParts<App> for Token {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Refusal> {
        let words = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        match words {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Self(token.trim().into())),
            _ => Err(Code::NoToken.because("Send your seat's token as `Authorization: Bearer TOKEN`.")),
        }
    }
}

impl OptionalFromRequestParts<App> for Token {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Self>, Refusal> {
        // Another scheme is meant for a proxy in front.
        Ok(<Self as FromRequestParts<App>>::from_request_parts(parts, app).await.ok())
    }
}

/// The address of a client whose attempt to get a seat is within its limit.
pub struct Applicant(pub String);

impl FromRequestParts<App> for Applicant {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let client = parts.extensions.get::<Visit>().expect("every request is admitted first").client;
        app.gate.seats.count(client, 1)?;
        Ok(Self(client.to_string()))
    }
}
