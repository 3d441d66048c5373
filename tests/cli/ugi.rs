use std::io::Write;
use std::process::Stdio;

use crate::sandbox::LOA;
use crate::selfplay::{games, with_weights};

#[test]
fn piped_commands_get_their_answers_before_it_exits() {
    let sandbox = with_weights();
    let mut command = sandbox.command("ugi --player distance.toml,depth=4");
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(b"ugi\nposition startpos moves b1b3\nquery p1turn\ngo\n").unwrap();
    let output = engine.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains("ugiok\nresponse false\n"), "{text}");
    assert!(text.contains("info depth 4 ") && text.lines().last().unwrap().starts_with("bestmove "), "{text}");
}

/// Mona announced this win against YL in 2000.
#[test]
fn the_published_mate_in_eleven_is_found() {
    let sandbox = crate::sandbox::Sandbox::new();
    sandbox.write("commands", "position fen 8/8/3lL3/1l2lll1/2lLL3/8/l7/3L4 w\ngo nodes 20000000\n");
    let commands = std::fs::File::open(sandbox.path("commands")).unwrap();
    let text = String::from_utf8(sandbox.command("ugi").stdin(commands).output().unwrap().stdout).unwrap();
    let last_score = text.lines().rfind(|line| line.contains(" score ")).unwrap();
    assert!(last_score.contains(" score mate 11 ") && text.ends_with("bestmove e4d5\n"), "{text}");
}

#[test]
fn a_player_makes_the_same_moves_over_ugi_and_uci_as_in_process() {
    let sandbox = with_weights();
    let moves = |player: String, out: &str| {
        let player = shlex::try_quote(&player).unwrap();
        let conditions = "--games 6 --seed 1 --start scrambled --rules olympiad --max-plies 40";
        sandbox.run(&format!("selfplay --player {player} {conditions} --out {out}"));
        games(&sandbox, out).into_iter().map(|game| (game.moves, game.ending)).collect::<Vec<_>>()
    };
    let inside = moves("distance.toml,nodes=500,hash=2".into(), "inside");
    for protocol in ["ugi", "uci"] {
        assert_eq!(moves(format!("{protocol}:'{LOA}' ugi --player distance.toml,nodes=500,hash=2"), protocol), inside);
    }
}

/// The engine and its child hold a named pipe, which reads as ended only once both are gone.
#[cfg(unix)]
#[test]
fn no_engine_or_child_of_one_outlives_a_command_that_is_interrupted_or_killed() {
    use std::io::{BufRead, BufReader};
    use std::process::Command;

    for signal in ["INT", "TERM", "KILL"] {
        let sandbox = with_weights();
        let thinker = "trap '' INT TERM; echo thinking >&3; sleep 30; echo survived >&3";
        let replies =
            format!("case $command in ugi) echo ugiok;; isready) echo readyok;; go) ({thinker}) & wait;; esac");
        sandbox.write("engine.sh", format!("exec 3>alive\nwhile read -r command _; do {replies}; done"));
        assert!(Command::new("mkfifo").arg(sandbox.path("alive")).status().unwrap().success());
        let mut command = sandbox.command("selfplay --player 'ugi:sh engine.sh' --games 1 --out games");
        let mut referee = command.stdout(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(std::fs::File::open(sandbox.path("alive")).unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().as_deref(), Some("thinking"));
        assert!(
            Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", referee.id())).status().unwrap().success()
        );
        assert_eq!(lines.next(), None, "after SIG{signal}");
        referee.wait().unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hash_table_that_does_not_fit_is_an_error() {
    let script = r#"ulimit -v 4000000
        printf 'setoption name Hash value 16384\ngo depth 1\n' | "$0" ugi
        "$0" arena net,hash=16384,depth=30 net,depth=1 --pairs 1 --threads 1 --out match 2>&1"#;
    let sandbox = crate::sandbox::Sandbox::new();
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_loa")]).current_dir(sandbox.path("")).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert_eq!((output.status.code(), text.matches("16384 MiB does not fit").count()), (Some(1), 2), "{text}");
    assert!(text.contains("bestmove") && !text.contains("bestmove 0000"), "{text}");
}
