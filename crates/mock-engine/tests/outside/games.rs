use loa_referee::{ConversationLog, GameSettings};
use loa_rules::{Ending, GameResult, Side};

use crate::fixtures::{MOCK, duel, entrant, mock, play};

/// The engine breaks down on its third move. Restarted, it does the same in the next game, as the second player.
fn assert_loses_and_restarts(behaviour: &str, keys: &str, ending: Ending, phrase: &str) {
    let mut engine = mock(&format!("{behaviour} 2,{keys}")).build().unwrap();
    let mut classic = entrant("classic,depth=1").build().unwrap();
    let settings = GameSettings { timeout: if ending == Ending::Hang { 0.5 } else { 60.0 }, ..Default::default() };
    let games = [play(&mut *engine, &mut *classic, &settings), play(&mut *classic, &mut *engine, &settings)];
    for (played, loser) in games.into_iter().zip([Side::First, Side::Second]) {
        let (record, (side, fault)) = (played.record, played.fault.unwrap());
        assert_eq!((record.ending, record.result, side), (ending, Some(GameResult::win_for(!loser)), loser));
        assert_eq!(record.replay().unwrap().moves().len(), 4 + loser.index());
        assert!(fault.detail.contains(phrase), "{fault}");
    }
}

#[test]
fn an_illegal_move_loses() {
    assert_loses_and_restarts("illegal", "depth=1", Ending::IllegalMove, "a1b3 is illegal");
    assert_loses_and_restarts("garbled", "depth=1", Ending::IllegalMove, "`(none)` is not a move");
}

#[test]
fn an_untimed_engine_that_hangs_loses() {
    assert_loses_and_restarts("hang", "depth=1", Ending::Hang, "no answer");
}

#[test]
fn an_engine_that_overruns_its_clock_or_move_time_loses() {
    assert_loses_and_restarts("hang", "tc=0.3", Ending::Time, "no answer");
    assert_loses_and_restarts("hang", "movetime=300", Ending::Time, "no answer");
}

#[test]
fn the_margin_cannot_be_spent_on_every_move() {
    let settings = GameSettings { time_margin: 500, ..Default::default() };
    let played = duel(&mock("slow,tc=0.01"), &mock("sound,depth=1"), &settings);
    assert_eq!(played.record.ending, Ending::Time);
    assert!((1..=2).contains(&played.effort[0].moves), "{:?}", played.effort);
}

#[test]
fn an_engine_that_exits_loses() {
    assert_loses_and_restarts("exit", "depth=1", Ending::Crash, "exited");
}

#[test]
fn an_engine_that_floods_loses() {
    assert_loses_and_restarts("flood", "depth=1", Ending::Flood, "4 MiB");
    assert_loses_and_restarts("endless-line", "depth=1", Ending::Flood, "64 KiB");
}

#[test]
fn crlf_blank_lines_odd_info_and_a_busy_stderr_change_nothing() {
    let settings = GameSettings { max_plies: 30, ..Default::default() };
    let [clean, noisy] =
        ["sound", "noisy"].map(|how| mock(&format!("{how},nodes=5,name=a"))).map(|a| duel(&a, &a, &settings));
    assert_eq!(clean.record, noisy.record);
    assert_eq!((noisy.fault, noisy.effort[0].nodes), (None, 1500));
    assert!(noisy.record.scores.iter().all(Option::is_none));
}

#[test]
fn a_failed_handshake_or_a_bad_option_is_an_error_before_any_game() {
    for (rest, phrase) in [
        ("mute", "never said `ugiok` in the UGI handshake: it exited"),
        ("mute", "cannot find my weights"),
        ("sound,option.Stile=1", "no option `Stile`\nhint: the nearest is `Style`"),
        ("sound,option.Contempt=1", "no option `Contempt`\nhint: it declares Rules, PlyLimit, Style"),
        ("sound,option.Style=101", "from 0 to 100"),
        ("sound,hash=16", "no option `hash`"),
    ] {
        let error = mock(rest).build().err().unwrap().to_string();
        assert!(error.contains(phrase), "{rest}: {error}");
    }
}

#[test]
fn options_reach_the_engine_at_the_start_and_between_games() {
    let settings = GameSettings { max_plies: 10, ..Default::default() };
    let (mut engine, mut other) = (mock("sound").build().unwrap(), entrant("random").build().unwrap());
    let plain = play(&mut *engine, &mut *other, &settings).record.moves;
    engine.set("option.style", "3").unwrap();
    let changed = play(&mut *engine, &mut *other, &settings).record.moves;
    let styled = mock("sound,option.Style=3");
    assert_ne!(plain, changed);
    assert_eq!(changed, play(&mut *styled.build().unwrap(), &mut *other, &settings).record.moves);
    let tunable = styled.tunables().unwrap().remove(0);
    assert_eq!((tunable.key.as_str(), tunable.value, tunable.max), ("option.Style", 3, 100));
}

#[test]
fn the_log_shows_one_process_playing_every_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ugi.log");
    let mut outside = mock("sound,tc=60+0.5,depth=3,name=mock");
    outside.log_to(&ConversationLog::open(&path, &Default::default()).unwrap());
    let (mut engine, mut other) = (outside.build().unwrap(), entrant("random").build().unwrap());
    let settings = GameSettings { max_plies: 2, start: "scrambled".parse().unwrap(), ..Default::default() };
    (0..3).for_each(|_| drop(play(&mut *engine, &mut *other, &settings)));
    drop(engine);
    let log = std::fs::read_to_string(path).unwrap();
    for (line, count) in [
        ("< ugi\n", 1),
        ("< uginewgame\n", 3),
        ("< position fen 1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w - - 0 1\n", 3),
        ("< go p1time 60000 p2time 60000 p1inc 500 p2inc 500 depth 3\n", 3),
        ("> bestmove ", 3),
        ("< quit\n", 1),
    ] {
        assert_eq!(log.matches(line).count(), count, "{line}{log}");
    }
}

#[test]
fn a_second_bestmove_is_not_taken_for_the_next_move() {
    let settings = GameSettings { max_plies: 20, ..Default::default() };
    let [clean, repeating] =
        ["sound", "stutter"].map(|how| mock(&format!("{how},nodes=5,name=a"))).map(|a| duel(&a, &a, &settings));
    assert_eq!(clean.record, repeating.record);
}

#[test]
fn a_uci_engine_plays_on_a_clock_and_passes_by_having_no_move() {
    let engine = entrant(&format!("uci:'{MOCK}' uci,tc=60+1"));
    let blocked = "6lL/6ll/8/8/8/8/ll6/Ll6 w".parse().unwrap();
    let played = duel(&engine, &engine, &GameSettings { start: blocked, max_plies: 6, ..Default::default() });
    assert_eq!(played.fault, None);
    assert!(played.record.moves[0].is_pass() && played.record.moves.len() > 1);
    assert_eq!(engine.identity()["protocol"], "uci");
}

#[test]
fn a_uci_engine_that_is_named_as_ugi_is_recognised_long_before_the_timeout() {
    let cause = mock("uci").build().err().unwrap().cause;
    assert!(cause.contains("write uci:COMMAND"), "{cause}");
}

#[test]
fn an_engine_that_is_slow_to_start_is_not_taken_for_one_of_another_protocol() {
    let settings = GameSettings { max_plies: 6, ..Default::default() };
    assert_eq!(duel(&mock("late-start,nodes=5"), &entrant("random"), &settings).record.ending, Ending::PlyLimit);
}

#[test]
fn identity_follows_the_files_that_the_command_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    let identity_with = |bytes: &str| {
        std::fs::write(&path, bytes).unwrap();
        mock(&format!("sound '--weights={}'", path.display())).identity()
    };
    assert_eq!(identity_with("old")["binary"], loa_jobs::hash_file(MOCK.as_ref()).unwrap());
    assert_ne!(identity_with("old"), identity_with("new"));
}

#[cfg(unix)]
mod scripts {
    use std::io::Read;
    use std::path::Path;

    use loa_referee::{Entrant, Seats, play_game};
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn script(folder: &Path, text: &str) -> Entrant {
        let path = folder.join("engine.sh");
        std::fs::write(&path, format!("cd '{}'\n{text}", folder.display())).unwrap();
        entrant(&format!("ugi:sh '{}',depth=1", path.display()))
    }

    /// The engine's child holds its stdout, and a named pipe that reads as ended only once the child is gone.
    #[test]
    fn a_crash_is_seen_though_a_child_lives_on_and_the_child_is_ended() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("alive");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let outside =
            script(folder.path(), &format!("exec 3>alive\n(sleep 30; echo survived >&3) &\nexec '{MOCK}' exit 1"));
        let watcher = std::thread::spawn(move || {
            let mut text = String::new();
            std::fs::File::open(pipe).unwrap().read_to_string(&mut text).map(|_| text).unwrap()
        });
        assert_eq!(duel(&outside, &mock("sound"), &GameSettings::default()).record.ending, Ending::Crash);
        assert_eq!(watcher.join().unwrap(), "");
    }

    #[test]
    fn an_engine_that_cannot_be_restarted_stops_the_match() {
        let folder = tempfile::tempdir().unwrap();
        let outside = script(folder.path(), &format!("mkdir started && exec '{MOCK}' exit"));
        let (mut engine, settings) = (outside.build().unwrap(), GameSettings::default());
        let mut game = || play_game(settings.new_game(), Seats::One(&mut *engine), &settings, 0, &Default::default());
        assert_eq!(game().unwrap().unwrap().record.ending, Ending::Crash);
        assert!(game().unwrap_err().cause.contains("could not be restarted"));
    }

    #[test]
    fn a_program_that_was_rebuilt_is_not_started_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("engine");
        std::fs::write(&path, "old").unwrap();
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let outside = entrant(&format!("ugi:'{}'", path.display()));
        std::fs::write(&path, "new").unwrap();
        assert!(outside.build().err().unwrap().cause.contains("has changed"));
    }

    #[test]
    fn an_engine_whose_import_was_edited_is_not_started_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("part.sh");
        std::fs::File::create(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let outside = script(folder.path(), &format!(". ./part.sh\nexec '{MOCK}'"));
        assert!(outside.build().is_ok());
        std::fs::write(&path, "style=2").unwrap();
        assert!(outside.build().err().unwrap().cause.contains("part.sh has changed"));
    }

    #[test]
    fn the_timeout_is_the_time_that_an_engine_has_to_start() {
        let folder = tempfile::tempdir().unwrap();
        let outside =
            script(folder.path(), "sleep 600").with_timeout(&GameSettings { timeout: 2.1, ..Default::default() });
        let cause = outside.build().err().unwrap().cause;
        assert!(cause.contains("no answer in 2.100 s") && cause.contains("raise --timeout"), "{cause}");
    }

    proptest::proptest! {
        #![proptest_config(Config { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_info_and_option_lines_are_read_past(
            noise in "((info|option name)( (name|type|spin|combo|var|min|max|default|score|cp|mate|nodes|multipv\
                      |-?[0-9]{1,20}|\\PC)){0,12}\n){60}",
        ) {
            let folder = tempfile::tempdir().unwrap();
            let answers = format!("{noise}ugiok\nreadyok\nreadyok\n{noise}bestmove b1b3\n");
            std::fs::write(folder.path().join("answers"), answers).unwrap();
            let outside = script(folder.path(), "cat answers; while read -r line && [ \"$line\" != quit ]; do :; done");
            let played = duel(&outside, &entrant("random"), &GameSettings { max_plies: 1, ..Default::default() });
            proptest::prop_assert_eq!(played.record.ending, Ending::PlyLimit);
        }
    }
}
