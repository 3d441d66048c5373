//! The console of `loa play`.

use loa_console::{Command, Console, Opponent};
use loa_rules::Game;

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
