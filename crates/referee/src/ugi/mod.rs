//! The I/O of UGI and UCI: serving a built-in player as an engine, and running other engines. The protocol itself is in
//! [`loa_engine::ugi`].

mod client;
mod connection;
mod group;
mod handshake;
mod imports;
mod log;
mod outside;
mod pipes;
mod server;
mod wanted_lines;

pub(crate) use client::OutsidePlayer;
pub use log::ConversationLog;
pub(crate) use outside::OutsideEngine;
pub use server::{ServeError, serve, serve_evaluator};
