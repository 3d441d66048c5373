//! All that faces the network.

mod api;
mod clients;
mod extract;
mod listener;
mod live;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::anyhow;
use axum::Router;
use axum::http::HeaderValue;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use tower::ServiceBuilder;
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::services::ServeDir;

use self::clients::Gate;
use crate::hall::Handle;
use crate::settings::Settings;

/// The page may load, and connect to, only its own origin.
const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
    form-action 'self'; frame-ancestors 'none'";

/// What every request can reach.
#[derive(Clone)]
struct App {
    settings: Arc<Settings>,
    hall: Handle,
    gate: Arc<Gate>,
}

/// Serves in the background, and gives the address.
pub async fn start(settings: Arc<Settings>, hall: Handle) -> anyhow::Result<SocketAddr> {
    let address = SocketAddr::new(settings.host, settings.port);
    let listener = listener::bind(address)
        .map_err(|error| anyhow!("cannot listen on {address}: {error}\nhint: choose another --port or --host"))?;
    let address = listener.local_addr()?;
    let gate = Arc::new(Gate::new(&settings, listener::connections_allowed(settings.limits.max_connections)?));
    let app = App { settings, hall, gate: gate.clone() };
    tokio::spawn(gate.clone().forget_idle_clients());
    tokio::spawn(listener::accept_for_ever(listener, gate, router(app)));
    Ok(address)
}

fn router(app: App) -> Router {
    let api = api::routes().layer(map_response(|response: Response| async { with_caching(response, "no-store") }));
    let router = Router::new().nest("/api", api);
    let router = match &app.settings.site {
        Some(site) => router.fallback_service(
            ServiceBuilder::new()
                // The files keep their names from build to build, so browsers must ask each time whether they changed.
                .layer(map_response(|response: Response<_>| async { with_caching(response, "no-cache") }))
                .layer(CompressionLayer::new().quality(CompressionLevel::Precise(2)))
                .service(ServeDir::new(site)),
        ),
        None => router.fallback(api::no_such_path),
    };
    router.layer(from_fn_with_state(app.clone(), clients::admit)).layer(map_response(with_safe_headers)).with_state(app)
}

fn with_caching(response: impl IntoResponse, policy: &'static str) -> Response {
    let mut response = response.into_response();
    response.headers_mut().insert("cache-control", HeaderValue::from_static(policy));
    response
}

async fn with_safe_headers(mut response: Response) -> Response {
    let headers = [
        ("content-security-policy", CONTENT_POLICY),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "no-referrer"),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
