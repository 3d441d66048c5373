//! The console of `loa play`. It is part of a binary, so its modules are compiled again here.

#![expect(dead_code, reason = "the banner belongs to the real prompt")]
#![expect(clippy::module_inception, reason = "the modules keep the names by which they find each other")]

#[path = "../../../cli/src/commands/play/command.rs"]
mod command;
#[path = "../../../cli/src/commands/play/console.rs"]
mod console;
#[path = "../../../cli/src/commands/play/list.rs"]
mod list;
#[path = "../../../cli/src/commands/play/opponent.rs"]
mod opponent;
#[path = "../../../cli/src/commands/play/text.rs"]
mod text;

use loa_rules::Game;

use self::command::Command;
use self::console::Console;
use self::opponent::Opponent;
use crate::files::scratch_path;
use crate::text::entrant;

/// No line ends the session. Every file that is named is one scratch file, and searches are limited by nodes.
pub fn session(bytes: &[u8]) {
    let player = entrant(["linear,nodes=20", "classic,nodes=20", "random"][bytes.len() % 3]);
    let mut console =
        Console::new(Game::default(), Opponent::new(&player, 1).unwrap(), Default::default(), std::io::sink());
    let file = scratch_path("console.txt");
    let _ = std::fs::remove_file(&file);
    for command in String::from_utf8_lossy(bytes).lines().flat_map(Command::read) {
        let confined = match command {
            Command::List(Some(_)) => Command::List(Some(file.clone())),
            Command::Execute(_) => Command::Execute(file.clone()),
            other => other,
        };
        console.obey(confined).unwrap();
    }
}
