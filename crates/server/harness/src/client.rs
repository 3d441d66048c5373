use std::net::SocketAddr;

use anyhow::{Result, ensure};
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::{HeaderMap, Request};
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::net::TcpStream;

/// One HTTP connection, which is opened again after it breaks.
pub struct Client {
    pub(crate) address: SocketAddr,
    pub(crate) headers: Vec<(&'static str, String)>,
    connection: Option<SendRequest<Full<Bytes>>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

/// What a player keeps of the reply that seated them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Seat {
    pub id: String,
    pub token: String,
    pub side: String,
    pub invite: Option<String>,
}

impl Client {
    pub fn new(address: SocketAddr) -> Self {
        Self { address, headers: Vec::new(), connection: None }
    }

    /// A client on a connection of its own that sends one more header.
    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name, value.into()));
        client
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {token}"))
    }

    pub async fn get(&mut self, path: &str) -> Result<Reply> {
        self.send("GET", path, String::new()).await
    }

    pub async fn post(&mut self, path: &str, body: &Value) -> Result<Reply> {
        self.send("POST", path, body.to_string()).await
    }

    pub async fn send(&mut self, method: &str, path: &str, body: String) -> Result<Reply> {
        let mut connection = match self.connection.take().filter(|connection| !connection.is_closed()) {
            Some(connection) => connection,
            None => self.connect().await?,
        };
        let request = Request::builder().method(method).uri(path).header("host", "localhost");
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        connection.ready().await?;
        let (head, body) = connection.send_request(request.body(body.into())?).await?.into_parts();
        let body = body.collect().await?.to_bytes();
        self.connection = Some(connection);
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body })
    }

    pub(crate) async fn stream(&self) -> Result<TcpStream> {
        let stream = TcpStream::connect(self.address).await?;
        // While nothing listens on a port, the system may give that very port to a connection, which then meets itself.
        ensure!(stream.local_addr()? != self.address, "the server is down");
        stream.set_nodelay(true)?;
        Ok(stream)
    }

    async fn connect(&self) -> Result<SendRequest<Full<Bytes>>> {
        let (sender, connection) = http1::handshake(TokioIo::new(self.stream().await?)).await?;
        tokio::spawn(connection);
        Ok(sender)
    }
}

impl Clone for Client {
    fn clone(&self) -> Self {
        Self { address: self.address, headers: self.headers.clone(), connection: None }
    }
}

impl Reply {
    /// The body of a success.
    pub fn ok<T: DeserializeOwned>(&self) -> Result<T> {
        ensure!(self.status == 200, "the server answered {}: {}", self.status, String::from_utf8_lossy(&self.body));
        Ok(serde_json::from_slice(&self.body)?)
    }

    /// The status and the error's code, such as `409 wrong_ply`.
    pub fn refusal(&self) -> String {
        let body: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        format!("{} {}", self.status, body["error"].as_str().unwrap_or("without a code"))
    }
}
