//! Both ends of a UGI conversation.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_referee::{Entrant, Player, Turn, serve};
use loa_rules::Game;

use crate::files::{saved_as, scratch_path};
use crate::text::entrant;

/// Whatever it is told, the engine is still ready afterwards.
pub fn commands(bytes: &[u8]) {
    // A search may rightly be given much memory or many threads, so those options go to a player that has neither.
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    let asks_for_much = text.contains("hash") || text.contains("threads");
    let player = entrant(if asks_for_much { "random" } else { ["linear", "classic", "easy"][bytes.len() % 3] });
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| [line, b"\nstop\n"].concat());
    let input = lines.chain([b"isready\n".to_vec()]).collect::<Vec<_>>().concat();
    let mut output = Vec::new();
    serve(&player, &input[..], &mut output).unwrap();
    assert!(text.contains("quit") || output.ends_with(b"readyok\n"));
}

/// Whatever an engine says, the referee takes only legal moves from it.
pub fn replies(bytes: &[u8]) {
    // It says its piece all at once, and then listens until `quit`.
    thread_local! {
        static ENGINE: Entrant = {
            let script = saved_as("engine.sh", b"cat \"$1\"; exec >&-; while read -r line && [ \"$line\" != quit ]; do :; done");
            entrant(&format!("ugi:sh '{}' '{}',depth=1", script.display(), saved_as("replies", b"").display()))
        };
    }
    let engine = ENGINE.with(Entrant::clone);
    // Without an answer to every request, each input would wait for the engine to exit.
    let ending = b"\nugiok\nreadyok\nreadyok\nbestmove 0000\n";
    std::fs::write(scratch_path("replies"), [bytes, ending].concat()).unwrap();
    if let Ok(mut player) = engine.build() {
        let _ = player.set("option.Level", "3");
        ask_for_a_move(&mut *player);
    }
}

fn ask_for_a_move(player: &mut dyn Player) {
    let mut game = Game::default();
    let interrupt = &AtomicBool::new(false);
    let allowed = Duration::from_secs(5);
    if player.new_game(&game, 0, interrupt).is_ok()
        && let Ok(reply) = player.choose(&Turn { game: &game, clocks: [None; 2], allowed, interrupt })
    {
        game.try_play(reply.best).unwrap();
    }
}
