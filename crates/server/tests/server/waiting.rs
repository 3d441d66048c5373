//! What the server does when players do nothing.

use anyhow::Result;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, eventually, outcome, until};

#[tokio::test]
async fn a_clock_that_runs_out_ends_the_game_unasked() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let [first, _] = sandbox.played(json!({ "clock": "0.5+10" }), 2).await?;
    let game = until(&mut sandbox.watch(&first.id).await?, |game| game["status"] == "finished").await?;
    assert_eq!(outcome(&game), json!([-1, "time"]));
    assert_eq!(game["clocks"], json!({ "first_ms": 0, "second_ms": 500, "running": null }));
    assert_eq!(sandbox.play(&first, 2, "b1b4").await?.refusal(), "409 wrong_status");
    Ok(())
}

#[tokio::test]
async fn a_game_can_be_claimed_only_once_the_last_tab_has_been_closed_for_long_enough() -> Result<()> {
    let sandbox = Sandbox::new("--claim-after 1s")?;
    let [first, second] = sandbox.played(json!({ "clock": "600" }), 2).await?;
    let mut watcher = sandbox.watch(&first.id).await?;
    let mut tab = sandbox.watch(&first.id).await?;
    tab.greet(&first.token).await?;
    until(&mut watcher, |game| game["players"]["first"]["present"] == true).await?;
    let other_tab = sandbox.attend(&first).await?;
    drop(tab);
    tokio::time::sleep(std::time::Duration::from_millis(1300)).await;
    assert_eq!(sandbox.act(&second, "claim", json!({})).await?.refusal(), "409 too_early");

    drop(other_tab);
    let game = until(&mut watcher, |game| game["claim"] != Value::Null).await?;
    assert_eq!(game["claim"], json!({ "by": "second", "in_ms": 1000 }));
    eventually(async || Ok(sandbox.act(&second, "claim", json!({})).await?.status == 200)).await?;
    assert_eq!(outcome(&sandbox.done(&second, "claim", json!({})).await?), json!([-1, "hang"]));
    Ok(())
}

#[tokio::test]
async fn a_wrong_token_on_a_websocket_is_told_so() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let mut live = sandbox.watch(&sandbox.create(json!({})).await?.id).await?;
    live.greet("guess").await?;
    until(&mut live, |message| message["error"] == "wrong_token").await?;
    assert!(live.next::<Value>().await.is_err());
    Ok(())
}

#[tokio::test]
async fn unstarted_games_are_dropped_and_ended_ones_are_deleted_in_their_time() -> Result<()> {
    let sandbox = Sandbox::new("--drop-after 2s --keep 2s")?;
    assert_eq!(sandbox.client().get("/api/info").await?.ok::<Value>()?["keep_seconds"], 2);
    let [open, _] = sandbox.played(json!({}), 2).await?;
    let [finished, _] = sandbox.played(json!({}), 9).await?;
    let [half_started, _] = sandbox.played(json!({}), 1).await?;
    let unjoined = sandbox.create(json!({})).await?;
    for seat in [&half_started, &unjoined] {
        let game = until(&mut sandbox.watch(&seat.id).await?, |game| game["status"] == "dropped").await?;
        assert_eq!(outcome(&game), json!([null, null]));
    }
    let late = sandbox.post(&format!("games/{}/join", unjoined.id), json!({ "invite": unjoined.invite })).await?;
    assert_eq!(late.refusal(), "409 wrong_status");
    for seat in [&finished, &unjoined] {
        let path = format!("/api/games/{}", seat.id);
        eventually(async || Ok(sandbox.client().get(&path).await?.refusal() == "404 not_found")).await?;
    }
    assert_eq!(sandbox.game(&open.id).await?["status"], "playing");
    Ok(())
}
