//! All that faces the network.

mod api;
mod clients;
mod extract;
mod listener;
mod live;
mod rate;
mod site;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::anyhow;
use axum::Router;
use axum::http::HeaderValue;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;

use self::clients::Admission;
use crate::hall::Handle;
use crate::settings::Settings;

/// The page may load, and connect to, only its own origin.
const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
    form-action 'self'; frame-ancestors 'none'";

const SAFE_HEADERS: [Header; 3] = [
    ("content-security-policy", CONTENT_POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
];
const NEVER_CACHED: Header = ("cache-control", "no-store");

type Header = (&'static str, &'static str);

/// What every request can reach.
#[derive(Clone)]
struct App {
    settings: Arc<Settings>,
    hall: Handle,
    gate: Arc<Admission>,
}

/// Serves in the background, and gives the address.
pub async fn start(settings: Arc<Settings>, hall: Handle) -> anyhow::Result<SocketAddr> {
    let address = SocketAddr::new(settings.host, settings.port);
    let listener = listener::bind(address)
        .map_err(|error| anyhow!("cannot listen on {address}: {error}\nhint: choose another --port or --host"))?;
    let address = listener.local_addr()?;
    let gate = Arc::new(Admission::new(&settings, listener::connections_allowed(settings.limits.max_connections)?));
    let app = App { settings, hall, gate: gate.clone() };
    tokio::spawn(gate.clone().forget_idle_clients());
    tokio::spawn(listener::accept_for_ever(listener, gate, router(app)));
    Ok(address)
}

fn router(app: App) -> Router {
    let api = api::routes().layer(map_response(async |response| with_headers(response, &[NEVER_CACHED])));
    let router = Router::new().nest("/api", api);
    let router = match &app.settings.site {
        Some(folder) => router.fallback_service(site::files(folder, app.clone())),
        None => router.fallback(api::no_such_path),
    };
    let router = router.layer(from_fn_with_state(app.clone(), clients::admit));
    router.layer(map_response(async |response| with_headers(response, &SAFE_HEADERS))).with_state(app)
}

fn with_headers(mut response: Response, headers: &[Header]) -> Response {
    for &(name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
