//! A real `loa-server` on loopback, and clients for it.

mod client;
mod live;
mod server;

pub use client::{Client, Reply, Seat};
pub use live::Live;
pub use server::Server;
