//! Long commands are killed or starved of disk at seeded moments, and must resume to the same files.
//!
//! `FAULTS=50` gives each command that many, on jobs that take seconds. `tests/full-disk.sh` supplies a real small disk.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use loa_jobs::Rng;
use rand::RngExt;

use crate::sandbox::Sandbox;

/// Each command, with its size for the quick tests and for the long ones.
const COMMANDS: [(&str, u64, u64); 5] = [
    ("selfplay --player linear,nodes=20 --seed 1 --games", 600, 10_000),
    ("train games --width 32 --batch 512 --out out/net.safetensors --samples", 100_000, 5_000_000),
    ("arena net linear --nodes 30 --pairs", 100, 3_000),
    ("tune linear --nodes 30 --match-pairs 20 --pairs", 100, 3_000),
    ("run --games 300 --ramp 1 --soft-nodes 20 --reuse 4 --batch 512 --width 32 --pairs 8 --generations", 2, 8),
];

/// What an undisturbed command leaves, and how long it takes.
struct Whole {
    files: BTreeMap<String, Vec<u8>>,
    time: Duration,
}

/// The output without the files that hold timings.
fn results(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let mut files = sandbox.files("out");
    files.retain(|name, _| !["run.json", "report.html", ".checkpoint"].iter().any(|timed| name.ends_with(timed)));
    files
}

/// `strike` runs the command under a fault, and says whether that cut it short.
fn survives(sandbox: &Sandbox, strike: impl Fn(&str, &Whole, &mut Rng) -> bool) {
    let faults: Option<u32> = std::env::var("FAULTS").ok().map(|count| count.parse().unwrap());
    sandbox.run("selfplay --player linear,nodes=20 --games 500 --seed 1 --out games");
    for (index, (start, quick, long)) in (0..).zip(COMMANDS) {
        let out = if start.contains("--out") { "" } else { "--out out" };
        let line = format!("{start} {} {out} --threads 1", if faults.is_some() { long } else { quick });
        let (mut rng, started) = (loa_jobs::rng(1, "faults", index), Instant::now());
        sandbox.run(&line);
        let whole = Whole { time: started.elapsed(), files: results(sandbox) };
        let (mut struck, mut rounds) = (0, 0);
        while struck < faults.unwrap_or(3) {
            rounds += 1;
            assert!(rounds < 1000, "no fault reaches `loa {line}`");
            std::fs::remove_dir_all(sandbox.path("out")).unwrap();
            // A stop in good order saves at once, so that the faults also meet work that is half done.
            if rounds % 2 == 1 {
                sandbox
                    .run(&format!("{line} --minutes {}", whole.time.as_secs_f64() / 60.0 * rng.random_range(0.1..0.5)));
            }
            struck += (0..5).take_while(|_| strike(&line, &whole, &mut rng)).count() as u32;
            sandbox.run(&line);
            let files = results(sandbox);
            let odd = files.keys().chain(whole.files.keys()).find(|name| files.get(*name) != whole.files.get(*name));
            assert_eq!(odd, None, "`loa {line}`, round {rounds}");
        }
        println!("loa {line}: {struck} faults in {rounds} rounds of {:.1?}", whole.time);
        std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn every_long_command_survives_sigkill() {
    let sandbox = Sandbox::new();
    survives(&sandbox, |line, whole, rng| {
        let mut child = sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let moment = Instant::now() + whole.time.mul_f64(rng.random());
        while Instant::now() < moment && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let status = child.kill().and_then(|()| child.wait()).unwrap();
        assert!(cfg!(windows) || status.code().is_none_or(|code| code == 0), "`loa {line}`: {status}");
        !status.success()
    });
}

#[cfg(unix)]
mod disk {
    use std::io::Write;
    use std::process::{Command, Output};

    use super::*;
    use crate::sandbox::LOA;

    /// A write that fails ends the command with the cause and the file's name.
    fn was_refused(output: Output, cause: &str) -> bool {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_clear = output.status.code() == Some(1) && stderr.contains(cause) && stderr.contains("out");
        assert!(output.status.success() || is_clear, "{}: {stderr}", output.status);
        is_clear
    }

    #[test]
    fn every_long_command_survives_a_write_that_fails_halfway() {
        let sandbox = Sandbox::new();
        survives(&sandbox, |line, whole, rng| {
            let largest = whole.files.values().map(Vec::len).max().unwrap() as f64;
            let blocks = (largest / 512.0).powf(rng.random()) as u64;
            let mut limited = Command::new("sh");
            limited.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}"), LOA]);
            was_refused(limited.current_dir(sandbox.path("")).output().unwrap(), "File too large")
        });
    }

    #[test]
    #[ignore = "it fills the disk that SMALL_DISK names: run tests/full-disk.sh"]
    fn every_long_command_survives_a_full_disk() {
        let sandbox = Sandbox::inside(std::env::var("SMALL_DISK").unwrap());
        survives(&sandbox, |line, whole, rng| {
            let mut ballast = std::fs::File::create(sandbox.path("ballast")).unwrap();
            while ballast.write_all(&[0; 1 << 16]).is_ok() {}
            let room = rng.random_range(0..whole.files.values().map(|bytes| bytes.len() as u64).sum());
            ballast.set_len(ballast.metadata().unwrap().len().saturating_sub(room)).unwrap();
            let output = sandbox.command(line).output().unwrap();
            ballast.set_len(0).unwrap();
            was_refused(output, "No space left")
        });
    }
}

#[test]
fn a_second_command_on_the_same_out_is_refused_while_the_first_lives() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player linear,nodes=20 --games 500 --seed 1 --out games");
    for ((start, _, long), sign) in COMMANDS.into_iter().zip([
        "manifest.json",
        ".net.safetensors.draft",
        "manifest.json",
        "games/manifest.json",
        "run.json",
    ]) {
        let line =
            format!("{start} {} {} --threads 1", 40 * long, if start.contains("--out") { "" } else { "--out out" });
        let mut first = sandbox.command(&line).stderr(Stdio::null()).spawn().unwrap();
        while !sandbox.path("out").join(sign).exists() {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(20));
        let second = sandbox.command(&format!("{line} --minutes 0.0001")).output().unwrap();
        first.kill().and_then(|()| first.wait()).unwrap();
        assert!(String::from_utf8_lossy(&second.stderr).contains("another loa is writing"), "{line}: {second:?}");
        sandbox.run(&format!("{line} --minutes 0.0001"));
        std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}
