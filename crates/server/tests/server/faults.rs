//! Crashes, stalls and a full disk.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::sandbox::{SHORTEST_GAME, Sandbox, eventually};

const OUTAGE: Duration = Duration::from_millis(2500);

fn command(words: &str) -> Result<()> {
    ensure!(Command::new("bash").args(["-c", words]).status()?.success(), "{words} failed");
    Ok(())
}

async fn time_left(sandbox: &Sandbox, id: &str) -> Result<Duration> {
    Ok(Duration::from_millis(sandbox.game(id).await?["clocks"]["first_ms"].as_u64().unwrap()))
}

/// Checks that an outage takes no more off a clock than the time around it, and that the clock then runs again.
async fn assert_costs_no_time(
    sandbox: &mut Sandbox,
    outage: impl AsyncFnOnce(&mut Sandbox) -> Result<()>,
) -> Result<()> {
    let [first, _] = sandbox.played(json!({ "clock": "100" }), 2).await?;
    eventually(async || Ok(time_left(sandbox, &first.id).await? < Duration::from_secs(98))).await?;
    let started = Instant::now();
    let before = time_left(sandbox, &first.id).await?;
    outage(sandbox).await?;
    let after = time_left(sandbox, &first.id).await?;
    let time_up = started.elapsed() - OUTAGE;
    assert!(before.saturating_sub(after) <= time_up + Duration::from_millis(510), "{before:?}, then {after:?}");
    assert!(after.saturating_sub(before) <= Duration::from_millis(1600), "{before:?}, then {after:?}");
    eventually(async || Ok(time_left(sandbox, &first.id).await? < after)).await
}

#[tokio::test]
async fn a_crash_costs_no_clock_time_and_refunds_little() -> Result<()> {
    assert_costs_no_time(&mut Sandbox::new("")?, async |sandbox| {
        sandbox.server.kill();
        sleep(OUTAGE).await;
        sandbox.server.restart()
    })
    .await
}

#[tokio::test]
async fn a_frozen_server_costs_no_clock_time() -> Result<()> {
    assert_costs_no_time(&mut Sandbox::new("")?, async |sandbox| {
        command(&format!("kill -STOP {}", sandbox.server.pid()))?;
        sleep(OUTAGE).await;
        command(&format!("kill -CONT {}", sandbox.server.pid()))
    })
    .await
}

#[tokio::test]
async fn a_game_survives_a_crash_after_every_move() -> Result<()> {
    let mut sandbox = Sandbox::new("")?;
    let seats = sandbox.pair(json!({})).await?;
    for (ply, mv) in SHORTEST_GAME.iter().enumerate() {
        let _tab = sandbox.attend(&seats[0]).await?;
        sandbox.play(&seats[ply % 2], ply, mv).await?.ok::<Value>()?;
        sandbox.server.restart()?;
        let game = sandbox.game(&seats[0].id).await?;
        assert_eq!(
            (&game["moves"], &game["players"]["first"]["present"]),
            (&json!(SHORTEST_GAME[..=ply]), &json!(false))
        );
    }
    Ok(())
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_disk_that_takes_no_writes_refuses_moves_and_stops_clocks_until_it_does() -> Result<()> {
    assert_costs_no_time(&mut Sandbox::after_shell("trap '' XFSZ; exec 2>/dev/null")?, async |sandbox| {
        let [first, _] = sandbox.pair(json!({})).await?;
        command(&format!("prlimit --pid {} --fsize=0:", sandbox.server.pid()))?;
        assert_eq!(sandbox.play(&first, 0, "b1b3").await?.refusal(), "503 unavailable");
        assert_eq!(sandbox.game(&first.id).await?["moves"], json!([]));
        sleep(OUTAGE).await;
        command(&format!("prlimit --pid {} --fsize=unlimited:", sandbox.server.pid()))?;
        assert_eq!(sandbox.play(&first, 0, "g1g3").await?.ok::<Value>()?["moves"], json!(["g1g3"]));
        Ok(())
    })
    .await
}
