//! Accepting connections, and keeping idle or stalled ones from holding their places.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tower::ServiceExt;

use super::clients::{Admission, Connection};
use crate::log;
use crate::refusal::Refusal;

/// How long a connection may take to send its next request's headers, or may leave our writing unread.
const IDLE_LIMIT: Duration = Duration::from_secs(30);
const MAX_HEADER_BYTES: usize = 16 * 1024;
/// How many connections over the limit are told why at once. Any more are just closed.
const MOST_REFUSALS: usize = 64;
/// The descriptors that are kept for refusals, the database and the page's files.
const SPARE_DESCRIPTORS: u64 = 192;

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    // Every player reconnects at once after a restart.
    const BACKLOG: u32 = 8192;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this lets a restarted server bind its port at once. On Windows it would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Raises the limit on open files to suit `wanted` connections, and gives how many it then allows.
pub fn connections_allowed(wanted: u32) -> io::Result<u32> {
    let descriptors = rlimit::increase_nofile_limit(2 * u64::from(wanted) + SPARE_DESCRIPTORS)?;
    let allowed = descriptors.saturating_sub(SPARE_DESCRIPTORS).max(descriptors / 2).min(wanted.into());
    if allowed < wanted.into() {
        log(format_args!(
            "warning: the limit of {descriptors} open files allows only {allowed} connections\n\
             hint: raise it with `ulimit -n`, or with LimitNOFILE under systemd"
        ));
    }
    Ok(allowed as u32)
}

pub async fn accept_for_ever(listener: TcpListener, gate: Arc<Admission>, router: Router) {
    let refusals = Arc::new(Semaphore::new(MOST_REFUSALS));
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // The system is out of descriptors or memory for now, or the client gave up.
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        match gate.connect(peer.ip()) {
            Ok(connection) => drop(tokio::spawn(serve(stream, Arc::new(connection), router.clone()))),
            Err(refusal) => {
                if let Ok(place) = refusals.clone().try_acquire_owned() {
                    tokio::spawn(refuse(stream, refusal, place));
                }
            }
        }
    }
}

/// An error on a connection concerns only its client, which sees it close.
async fn serve(stream: TcpStream, connection: Arc<Connection>, router: Router) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(IDLE_LIMIT));
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(connection.clone());
        router.clone().oneshot(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_LIMIT).max_buf_size(MAX_HEADER_BYTES);
    let _ = http.serve_connection(TokioIo::new(Box::pin(stream)), service).with_upgrades().await;
}

async fn refuse(stream: TcpStream, refusal: Refusal, _place: OwnedSemaphorePermit) {
    let service = service_fn(|_| async { Ok::<_, Infallible>(refusal.clone().into_response()) });
    let mut http = http1::Builder::new();
    http.keep_alive(false).max_buf_size(MAX_HEADER_BYTES);
    let _ = timeout(Duration::from_secs(1), http.serve_connection(TokioIo::new(stream), service)).await;
}
