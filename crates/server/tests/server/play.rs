//! Moves, endings and offers.

use anyhow::Result;
use loa_server_harness::Seat;
use serde_json::{Value, json};

use crate::sandbox::{SHORTEST_GAME, Sandbox, outcome, until};

#[tokio::test]
async fn a_game_whose_every_move_is_sent_twice_is_played_once_and_seen_by_a_watcher() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let seats = sandbox.pair(json!({})).await?;
    let mut watcher = sandbox.watch(&seats[0].id).await?;
    for (ply, mv) in SHORTEST_GAME.iter().enumerate() {
        let (one, other) = tokio::join!(sandbox.play(&seats[ply % 2], ply, mv), sandbox.play(&seats[ply % 2], ply, mv));
        let moves = json!(SHORTEST_GAME[..=ply]);
        assert_eq!([&one?.ok::<Value>()?["moves"], &other?.ok::<Value>()?["moves"]], [&moves, &moves]);
        until(&mut watcher, |game| game["moves"] == moves).await?;
    }
    let game: Value = sandbox.play(&seats[0], 0, SHORTEST_GAME[0]).await?.ok()?;
    assert_eq!((outcome(&game), &game["moves"]), (json!([1, "connection"]), &json!(SHORTEST_GAME)));
    assert_eq!(sandbox.play(&seats[1], 9, "a2c2").await?.refusal(), "409 wrong_status");
    Ok(())
}

#[tokio::test]
async fn only_the_seat_to_move_can_make_only_a_legal_move_at_only_the_next_ply() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let [first, second] = sandbox.played(json!({}), 2).await?;
    let stranger = Seat { token: sandbox.create(json!({})).await?.token, ..first.clone() };
    let invited = Seat { token: first.invite.clone().unwrap(), ..first.clone() };
    let cases = [
        (&stranger, 2, "b1b4", "403 wrong_token"),
        (&invited, 2, "b1b4", "403 wrong_token"),
        (&second, 2, "b1b4", "409 not_your_turn"),
        (&second, 0, "d1b3", "409 wrong_ply"),
        (&first, 0, "b1b3", "409 wrong_ply"),
        (&first, 3, "b1b4", "409 wrong_ply"),
        (&first, 2, "b1b2", "422 illegal_move"),
        (&first, 2, "a2c2", "422 illegal_move"),
        (&first, 2, "0000", "422 illegal_move"),
        (&first, 2, "castle", "400 bad_request"),
    ];
    for (seat, ply, mv, refusal) in cases {
        assert_eq!(sandbox.play(seat, ply, mv).await?.refusal(), refusal, "{mv} at {ply}");
    }
    assert_eq!(sandbox.post(&format!("games/{}/resign", first.id), json!({})).await?.refusal(), "401 no_token");
    assert_eq!(sandbox.game(&first.id).await?["moves"], json!(SHORTEST_GAME[..2]));
    Ok(())
}

#[tokio::test]
async fn the_chosen_start_and_rules_are_the_ones_judged_by() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    for (rules, result) in [("standard", 1), ("olympiad", 0)] {
        // The capture joins the mover's two pieces and leaves the opponent one.
        let [first, _] = sandbox.pair(json!({ "start": "7l/8/8/8/8/8/3L4/L1l5 w", "rules": rules })).await?;
        assert_eq!(outcome(&sandbox.play(&first, 0, "a1c1").await?.ok()?), json!([result, "connection"]));
    }
    Ok(())
}

#[tokio::test]
async fn resigning_twice_is_one_loss_and_cannot_be_answered_by_another() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let [first, second] = sandbox.played(json!({}), 3).await?;
    assert_eq!(sandbox.act(&first, "cancel", json!({})).await?.refusal(), "409 wrong_status");
    for _ in 0..2 {
        assert_eq!(outcome(&sandbox.done(&first, "resign", json!({})).await?), json!([-1, "resignation"]));
    }
    assert_eq!(sandbox.act(&second, "resign", json!({})).await?.refusal(), "409 wrong_status");
    Ok(())
}

#[tokio::test]
async fn a_draw_takes_both_players_and_a_late_copy_does_not_renew_an_offer() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let [first, second] = sandbox.played(json!({}), 2).await?;
    let offer = async |action, ply| sandbox.done(&first, "draw", json!({ "action": action, "ply": ply })).await;
    let accept = json!({ "action": "accept" });
    assert_eq!(offer("offer", 2).await?["draw_offer"], "first");
    assert_eq!(offer("offer", 2).await?["status"], "playing");
    assert_eq!(sandbox.act(&first, "draw", accept.clone()).await?.refusal(), "409 no_offer");
    sandbox.done(&second, "draw", json!({ "action": "decline" })).await?;
    assert_eq!(offer("offer", 2).await?["draw_offer"], Value::Null);

    sandbox.play(&first, 2, SHORTEST_GAME[2]).await?;
    assert_eq!(offer("offer", 3).await?["draw_offer"], "first");
    assert_eq!(sandbox.play(&second, 3, SHORTEST_GAME[3]).await?.ok::<Value>()?["draw_offer"], Value::Null);
    assert_eq!(sandbox.act(&second, "draw", accept.clone()).await?.refusal(), "409 no_offer");

    offer("offer", 4).await?;
    assert_eq!(sandbox.play(&first, 4, SHORTEST_GAME[4]).await?.ok::<Value>()?["draw_offer"], "first");
    for _ in 0..2 {
        assert_eq!(outcome(&sandbox.done(&second, "draw", accept.clone()).await?), json!([0, "agreement"]));
    }
    Ok(())
}

#[tokio::test]
async fn a_rematch_is_made_once_with_the_same_terms_and_the_sides_swapped() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let [first, second] = sandbox.pair(json!({ "name": "Host", "clock": "60+1", "rules": "olympiad" })).await?;
    assert_eq!(sandbox.act(&first, "rematch", json!({})).await?.refusal(), "409 wrong_status");
    sandbox.done(&second, "resign", json!({})).await?;
    for _ in 0..2 {
        assert_eq!(sandbox.done(&first, "rematch", json!({})).await?["rematch_offer"], "first");
    }
    let id = sandbox.done(&second, "rematch", json!({ "action": "accept" })).await?["rematch"].clone();
    assert_eq!(sandbox.done(&first, "rematch", json!({})).await?["rematch"], id);
    let [first, second] = [first, second].map(|seat| Seat { id: id.as_str().unwrap().into(), ..seat });
    assert_eq!(sandbox.play(&first, 0, "b1b3").await?.refusal(), "409 not_your_turn");
    let game: Value = sandbox.play(&second, 0, "b1b3").await?.ok()?;
    assert_eq!([&game["clock"], &game["rules"], &game["players"]["second"]["name"]], ["60+1", "olympiad", "Host"]);
    Ok(())
}
