//! The game page's files.

use std::path::Path;

use axum::extract::State;
use axum::http::header;
use axum::middleware::map_response_with_state;
use axum::response::Response;
use axum::{Extension, Router};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::services::ServeDir;

use super::clients::Visit;
use super::{App, Header, with_headers};
use crate::refusal::Refusal;

/// The files keep their names from build to build, so browsers must ask each time whether they have changed.
const REVALIDATED: Header = ("cache-control", "no-cache");

pub fn files(folder: &Path, app: App) -> Router {
    Router::new()
        .fallback_service(ServeDir::new(folder))
        .layer(map_response_with_state(app, release))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(2)))
}

/// Counts a file before it is read, since compressing the weights costs far more than any other request.
async fn release(
    State(app): State<App>,
    Extension(visit): Extension<Visit>,
    file: Response,
) -> Result<Response, Refusal> {
    let bytes = file.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    app.gate.kilobytes.count(visit.client, (bytes.unwrap_or(0) / 1000).try_into().unwrap_or(u32::MAX))?;
    Ok(with_headers(file, &[REVALIDATED]))
}
