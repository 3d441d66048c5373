//! Who a request comes from, and how much each client may ask.

use std::collections::HashMap;
use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::App;
use super::rate::Rate;
use crate::log;
use crate::refusal::{Code, Refusal};
use crate::settings::{Quotas, Settings};

const FORWARDED_FOR: &str = "x-forwarded-for";

/// An IPv4 address or an IPv6 network, since one subscriber has a whole /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client(IpAddr);

impl From<IpAddr> for Client {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An accepted connection. It counts for as long as it, or the WebSocket that it became, is open.
pub struct Connection {
    peer: IpAddr,
    _place: OwnedSemaphorePermit,
    /// A proxy's connections serve many clients, so there each request holds a share instead.
    share: Option<ConnectionSlot>,
}

/// One connection's place in its client's allowance of connections, which is freed on drop.
pub struct ConnectionSlot {
    client: Client,
    gate: Arc<Admission>,
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        let mut shares = self.gate.shares.lock().unwrap();
        let count = shares.entry(self.client).or_default();
        *count -= 1;
        if *count == 0 {
            shares.remove(&self.client);
        }
    }
}

/// An admitted request, which holds its place under the limits.
#[derive(Clone)]
pub struct Visit {
    pub client: Client,
    _connection: Arc<Connection>,
    _share: Option<Arc<ConnectionSlot>>,
}

pub struct Admission {
    pub limits: Quotas,
    proxies: Vec<IpAddr>,
    places: Arc<Semaphore>,
    shares: Mutex<HashMap<Client, u32>>,
    pub requests: Rate,
    pub seats: Rate,
    pub kilobytes: Rate,
}

impl Admission {
    pub fn new(settings: &Settings, max_connections: u32) -> Self {
        let limits = Quotas { max_connections, ..settings.limits };
        Self {
            limits,
            proxies: settings.proxy.iter().map(IpAddr::to_canonical).collect(),
            places: Arc::new(Semaphore::new(max_connections as usize)),
            shares: Mutex::default(),
            requests: Rate::new(limits.requests_per_minute, 1, "requests"),
            seats: Rate::new(limits.seats_per_minute, 1, "attempts to start or join a game"),
            kilobytes: Rate::new(limits.megabytes_per_minute, 1000, "MB of downloads"),
        }
    }

    pub fn connect(self: &Arc<Self>, peer: IpAddr) -> Result<Connection, Refusal> {
        let is_proxy = self.proxies.contains(&peer.to_canonical());
        let share = if is_proxy { None } else { Some(self.share(peer.into())?) };
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            let most = self.limits.max_connections;
            Code::Unavailable.because(format!("The server is full, with {most} connections.")).retry_after(5)
        })?;
        Ok(Connection { peer, _place: place, share })
    }

    pub async fn forget_idle_clients(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(30)).await;
            [&self.requests, &self.seats, &self.kilobytes].into_iter().for_each(Rate::forget_idle_clients);
        }
    }

    fn share(self: &Arc<Self>, client: Client) -> Result<ConnectionSlot, Refusal> {
        let most = self.limits.connections_per_client;
        let mut shares = self.shares.lock().unwrap();
        if shares.get(&client).copied().unwrap_or(0) >= most {
            let message = format!("One address may have {most} connections. Close one first.");
            return Err(Code::TooManyConnections.because(message).retry_after(5));
        }
        *shares.entry(client).or_default() += 1;
        Ok(ConnectionSlot { client, gate: self.clone() })
    }

    fn visit(self: &Arc<Self>, connection: Arc<Connection>, headers: &HeaderMap) -> Result<Visit, Refusal> {
        let is_proxy = connection.share.is_none();
        if !is_proxy && connection.peer.to_canonical().is_loopback() && headers.contains_key(FORWARDED_FOR) {
            warn_of_unnamed_proxy(connection.peer);
        }
        let client = forwarded_for(headers).filter(|_| is_proxy).unwrap_or(connection.peer).into();
        self.requests.count(client, 1)?;
        let share = if is_proxy { Some(Arc::new(self.share(client)?)) } else { None };
        Ok(Visit { client, _connection: connection, _share: share })
    }
}

/// The last address is the one that the proxy saw. Any before it are only what the client says.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let last = headers.get_all(FORWARDED_FOR).iter().next_back()?.as_bytes().rsplit(|&byte| byte == b',').next()?;
    str::from_utf8(last).ok()?.trim().parse().ok()
}

fn warn_of_unnamed_proxy(peer: IpAddr) {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        log(format_args!(
            "warning: {peer} seems to be a proxy, and all its clients share one client's limits\n\
             hint: add --proxy {peer}"
        ));
    });
}

/// The middleware that lets a request in, or refuses it before its body is read.
pub async fn admit(
    State(app): State<App>,
    Extension(connection): Extension<Arc<Connection>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let visit = app.gate.visit(connection, request.headers())?;
    request.extensions_mut().insert(visit.clone());
    // The visit is held here too, so that it counts while a body arrives.
    Ok(next.run(request).await)
}

#[test]
fn one_ipv6_network_is_one_client_and_a_mapped_address_is_its_ipv4_self() {
    let client = |text: &str| Client::from(text.parse::<IpAddr>().unwrap());
    assert_eq!(client("2001:db8:0:1::1"), client("2001:db8:0:1:ffff::2"));
    assert_ne!(client("2001:db8:0:1::1"), client("2001:db8:0:2::1"));
    assert_eq!(client("::ffff:192.0.2.1"), client("192.0.2.1"));
    assert_ne!(client("::ffff:192.0.2.1"), client("::ffff:192.0.2.2"));
}
