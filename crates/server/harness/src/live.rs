use anyhow::{Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::Client;

/// A game's WebSocket.
pub struct Live(WebSocketStream<TcpStream>);

impl Live {
    /// Opens it with the client's headers.
    pub async fn open(client: &Client, id: &str) -> Result<Self> {
        let mut request = format!("ws://{}/api/games/{id}/live", client.address).into_client_request()?;
        for (name, value) in &client.headers {
            request.headers_mut().append(*name, value.parse()?);
        }
        let config = WebSocketConfig::default().read_buffer_size(4096);
        Ok(Self(client_async_with_config(request, client.stream().await?, Some(config)).await?.0))
    }

    /// Shows a token in the way that a browser must.
    pub async fn greet(&mut self, token: &str) -> Result<()> {
        Ok(self.0.send(Message::text(json!({ "token": token }).to_string())).await?)
    }

    pub async fn next<T: DeserializeOwned>(&mut self) -> Result<T> {
        while let Some(message) = self.0.next().await {
            if let Message::Text(text) = message? {
                return Ok(serde_json::from_str(&text)?);
            }
        }
        bail!("the WebSocket has closed")
    }
}
