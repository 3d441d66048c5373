//! The console of Stephen Ness's `lines`, in front of any player. Its caller reads the lines and handles Ctrl-C.

mod command;
mod console;
mod list;
mod opponent;
mod text;

pub use command::Command;
pub use console::Console;
pub use opponent::Opponent;
