//! Getting a seat, and keeping it to oneself.

use anyhow::Result;
use loa_server_harness::Seat;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::sandbox::{Sandbox, until};

fn key(number: usize) -> String {
    format!("a-key-for-tests-{number}")
}

#[tokio::test]
async fn of_many_who_race_for_an_invite_one_is_seated_and_only_that_one_can_retry() -> Result<()> {
    let mut sandbox = Sandbox::new("")?;
    let host = sandbox.create(json!({ "side": "second" })).await?;
    let path = format!("/api/games/{}/join", host.id);
    let mut winners = Vec::new();
    for _ in 0..2 {
        let attempts = (0..8).map(|number| {
            let mut client = sandbox.client();
            let path = path.clone();
            let body = json!({ "invite": host.invite, "key": key(number) });
            async move { client.post(&path, &body).await.map(|reply| (number, reply)) }
        });
        for attempt in attempts.collect::<JoinSet<_>>().join_all().await {
            match attempt? {
                (number, reply) if reply.status == 200 => winners.push((number, reply.ok::<Seat>()?)),
                (_, reply) => assert_eq!(reply.refusal(), "409 seat_taken"),
            }
        }
        sandbox.server.restart()?;
    }
    assert!(winners.len() == 2 && winners[0] == winners[1] && winners[0].1.side == "first", "{winners:?}");
    Ok(())
}

#[tokio::test]
async fn creating_twice_with_one_key_makes_one_game_even_across_a_crash() -> Result<()> {
    let mut sandbox = Sandbox::new("")?;
    let seat = sandbox.create(json!({ "key": key(1) })).await?;
    sandbox.server.restart()?;
    assert_eq!(sandbox.create(json!({ "key": key(1) })).await?, seat);
    let other = sandbox.create(json!({ "key": key(2) })).await?;
    assert!(other.id != seat.id && other.token != seat.token);
    let reused = json!({ "invite": other.invite, "key": key(1) });
    assert_eq!(sandbox.post(&format!("games/{}/join", other.id), reused).await?.refusal(), "400 bad_request");
    Ok(())
}

#[tokio::test]
async fn a_code_finds_its_game_however_it_is_typed_and_an_id_cannot_join() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let host = sandbox.create(json!({})).await?;
    let join = format!("games/{}/join", host.id);
    let others_invite = sandbox.create(json!({})).await?.invite;
    for body in [json!({}), json!({ "invite": host.id }), json!({ "invite": others_invite })] {
        assert_eq!(sandbox.post(&join, body).await?.refusal(), "403 wrong_invite");
    }
    let code = host.invite.unwrap().to_lowercase().replace('0', "o");
    let typed = json!({ "invite": format!(" {}-{}", &code[..4], &code[4..]) });
    assert_eq!(sandbox.post("invites", typed.clone()).await?.ok::<Value>()?["id"], host.id);
    assert_ne!(sandbox.post(&join, typed.clone()).await?.ok::<Seat>()?.side, host.side);
    assert_eq!(sandbox.post(&join, typed).await?.refusal(), "409 seat_taken");
    assert_eq!(sandbox.post("invites", json!({ "invite": "" })).await?.refusal(), "404 not_found");
    Ok(())
}

#[tokio::test]
async fn no_secret_reaches_a_watcher_an_opponent_or_the_database() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let [first, second] = sandbox.played(json!({ "key": key(1) }), 1).await?;
    let shown = until(&mut sandbox.watch(&first.id).await?, |_| true).await?;
    let listed: Value = sandbox.client().get(&format!("/api/games?ids=gone,{}", first.id)).await?.ok()?;
    assert_eq!(listed, json!({ "games": [shown] }));
    let public = format!("{shown} {}", sandbox.game(&first.id).await?);
    assert!(!public.contains(first.invite.as_ref().unwrap()) && !public.contains(&second.token));

    let mut exposed = public + &sandbox.done(&second, "resign", json!({})).await?.to_string();
    for file in sandbox.folder.path().read_dir()? {
        exposed += &String::from_utf8_lossy(&std::fs::read(file?.path())?);
    }
    for secret in [&first.token, &key(1), "127.0.0.1"] {
        assert!(!exposed.contains(secret), "{secret}");
    }
    Ok(())
}

#[tokio::test]
async fn a_quick_match_pairs_those_whose_choices_agree() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let seek = async |choices| sandbox.post("quick-match", choices).await?.ok::<Seat>();
    sandbox.create(json!({})).await?;
    let cancelled = seek(json!({})).await?;
    sandbox.done(&cancelled, "cancel", json!({})).await?;

    let timed = seek(json!({ "key": key(1), "side": "first" })).await?;
    assert_eq!(seek(json!({ "key": key(1), "side": "first" })).await?, timed);
    assert_eq!(sandbox.post(&format!("games/{}/join", timed.id), json!({})).await?.refusal(), "403 wrong_invite");
    let untimed = seek(json!({ "clock": null })).await?;
    assert!(untimed.id != timed.id && timed.id != cancelled.id);
    assert_ne!(seek(json!({ "clock": "600+5", "side": "first" })).await?.id, timed.id);

    let mut waiting = sandbox.attend(&timed).await?;
    let partner = seek(json!({ "key": key(2) })).await?;
    assert_eq!((&partner.id, partner.side.as_str()), (&timed.id, "second"));
    assert_eq!(seek(json!({ "key": key(2) })).await?, partner);
    assert_eq!(until(&mut waiting, |game| game["status"] == "playing").await?["clock"], "600+5");
    assert_eq!(seek(json!({})).await?.id, untimed.id);
    Ok(())
}
