//! How the process behaves, whatever the command.

use crate::sandbox::Sandbox;

#[test]
fn closed_output_changes_neither_the_work_nor_the_exit_status() {
    let sandbox = Sandbox::new();
    for (line, code) in [("arena random classic,depth=1 --pairs 2 --out match", 0), ("inspect absent", 1), ("zap", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{line}");
    }
    assert_eq!(sandbox.json("inspect match")["games"], 4);
}

#[test]
fn net_means_the_shipped_net_even_beside_a_folder_of_that_name() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player random --games 2 --out net");
    assert_eq!(sandbox.json("inspect net")["kind"], "weights");
    assert_eq!(sandbox.json("inspect ./net")["kind"], "dataset");
}

#[test]
fn a_dataset_that_was_complete_says_that_nothing_was_played() {
    let sandbox = Sandbox::new();
    for line in ["selfplay --player random --games 2 --out games", "relabel games --player net,nodes=5 --out scored"] {
        assert!(!sandbox.finish(line, 0).1.contains("Nothing was played"), "{line}");
        assert!(sandbox.finish(line, 0).1.contains("Nothing was played"), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn the_timeout_covers_the_start_of_an_engine_in_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", "1. b1-b3");
    for line in [
        "selfplay --games 1 --out games --player",
        "relabel game.txt --scale 1 --out scored --player",
        "analyze game.txt --player",
        "openings --count 1 --out book.txt --judge",
    ] {
        sandbox.refuses(&format!("{line} 'ugi:sleep 100,depth=1' --timeout 2"), 1, &["no answer in 2.000 s"]);
    }
}
