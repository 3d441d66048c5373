//! The Universal Game Interface: being an engine, and running other people's.

mod client;
mod connection;
mod group;
mod imports;
mod log;
pub(crate) mod messages;
mod outside;
mod pipes;
mod server;

pub(crate) use client::OutsidePlayer;
pub use log::ConversationLog;
pub(crate) use outside::OutsideEngine;
pub use server::{ServeError, serve, serve_evaluator};

/// The option by which an engine is told the rule set.
const RULES_OPTION: &str = "Rules";
/// The option by which an engine is told the ply limit.
const PLY_LIMIT_OPTION: &str = "PlyLimit";
/// The option by which an engine says that it cannot keep to a clock.
const UNTIMED_OPTION: &str = "Untimed";
