//! Bad input, and the limits on sizes, rates, connections and games.

use anyhow::Result;
use loa_server_harness::{Client, Live};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, eventually};

fn forwarded(sandbox: &Sandbox, addresses: &str) -> Client {
    sandbox.client().with_header("x-forwarded-for", addresses)
}

#[tokio::test]
async fn bad_requests_are_refused_in_json() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    let bad_choices = [
        json!([]),
        json!({ "side": "black" }),
        json!({ "clok": "60" }),
        json!({ "clock": "0+1" }),
        json!({ "clock": "1e300" }),
        json!({ "start": "8/8/8/8/8/8/8/8" }),
        json!({ "key": "short" }),
        json!({ "name": "x".repeat(31) }),
        json!({ "name": "two\nlines" }),
        json!({ "name": "\u{202e}backwards" }),
    ];
    for choices in bad_choices {
        assert_eq!(sandbox.post("games", choices.clone()).await?.refusal(), "400 bad_request", "{choices}");
    }
    let too_many_ids = format!("/api/games?ids={}", ["a"; 51].join(","));
    let cases = [
        ("POST", "/api/games", "{".into(), "400 bad_request"),
        ("POST", "/api/games", " ".repeat(2049), "413 too_large"),
        ("PUT", "/api/games", String::new(), "405 wrong_method"),
        ("GET", &too_many_ids, String::new(), "400 bad_request"),
        ("GET", "/api/games/%ff", String::new(), "400 bad_request"),
        ("GET", "/api/games/x/live", String::new(), "400 bad_request"),
        ("GET", "/api/games/'%20OR%201=1", String::new(), "404 not_found"),
        ("GET", "/api/nothing", String::new(), "404 not_found"),
    ];
    for (method, path, body, refusal) in cases {
        assert_eq!(sandbox.client().send(method, path, body).await?.refusal(), refusal, "{method} {path}");
    }
    let from_notepad = format!("\u{feff}{{\r\n\"name\": \" {} \"\r\n}}\r\n", "é".repeat(30));
    sandbox.client().send("POST", "/api/games", from_notepad).await?.ok::<Value>()?;
    Ok(())
}

#[tokio::test]
async fn only_a_named_proxy_is_believed_and_only_about_the_address_that_it_saw() -> Result<()> {
    for (flags, another_client) in [("--proxy 127.0.0.1", 200), ("", 429)] {
        let sandbox = Sandbox::new(&format!("--requests-per-minute 1 {flags}"))?;
        assert_eq!(forwarded(&sandbox, "192.0.2.1").get("/api/info").await?.status, 200);
        let refused = forwarded(&sandbox, "192.0.2.9, 192.0.2.1").get("/api/info").await?;
        assert_eq!(refused.refusal(), "429 too_fast");
        assert!((30..=60).contains(&refused.headers["retry-after"].to_str()?.parse::<u32>()?));
        assert_eq!(forwarded(&sandbox, "192.0.2.2").get("/api/info").await?.status, another_client);
    }
    Ok(())
}

#[tokio::test]
async fn invites_cannot_be_guessed_quickly_but_play_goes_on() -> Result<()> {
    let sandbox = Sandbox::new("--seats-per-minute 3")?;
    let [first, _] = sandbox.pair(json!({})).await?;
    for refusal in ["404 not_found", "429 too_fast"] {
        assert_eq!(sandbox.post("invites", json!({ "invite": "AAAAAAAA" })).await?.refusal(), refusal);
    }
    assert_eq!(sandbox.play(&first, 0, "b1b3").await?.status, 200);
    Ok(())
}

#[tokio::test]
async fn downloads_are_limited_by_size_so_small_files_and_play_go_on() -> Result<()> {
    let site = tempfile::tempdir()?;
    std::fs::write(site.path().join("index.html"), "page")?;
    std::fs::write(site.path().join("weights"), vec![0; 900_000])?;
    let sandbox = Sandbox::new(&format!("--megabytes-per-minute 1 --site {}", site.path().display()))?;
    for (path, status) in [("/weights", 200), ("/weights", 429), ("/", 200), ("/api/info", 200)] {
        assert_eq!(sandbox.client().get(path).await?.status, status, "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn open_games_are_limited_for_each_client_and_in_all() -> Result<()> {
    let mut sandbox = Sandbox::new("--proxy 127.0.0.1 --games-per-client 1 --max-games 2")?;
    let seat = sandbox.create(json!({})).await?;
    sandbox.server.restart()?;
    assert_eq!(sandbox.post("games", json!({})).await?.refusal(), "429 too_many_games");
    assert_eq!(forwarded(&sandbox, "192.0.2.1").post("/api/games", &json!({})).await?.status, 200);
    assert_eq!(forwarded(&sandbox, "192.0.2.2").post("/api/games", &json!({})).await?.refusal(), "503 unavailable");
    sandbox.done(&seat, "cancel", json!({})).await?;
    assert_eq!(sandbox.post("games", json!({})).await?.status, 200);
    Ok(())
}

#[tokio::test]
async fn a_websocket_holds_one_of_its_clients_connections_until_it_closes() -> Result<()> {
    for flags in ["", "--proxy 127.0.0.1"] {
        let sandbox = Sandbox::new(&format!("--connections-per-client 2 {flags}"))?;
        let id = sandbox.create(json!({})).await?.id;
        let mut sockets = Vec::new();
        eventually(async || {
            sockets.extend(Live::open(&sandbox.client(), &id).await);
            Ok(sockets.len() == 2)
        })
        .await?;
        assert_eq!(sandbox.client().get("/api/info").await?.refusal(), "429 too_many_connections");
        sockets.pop();
        eventually(async || Ok(sandbox.client().get("/api/info").await?.status == 200)).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_low_limit_on_open_files_gives_refusals_and_spares_those_connected() -> Result<()> {
    let sandbox = Sandbox::after_shell("ulimit -n 256; exec 2>/dev/null")?;
    let mut player = sandbox.client();
    assert_eq!(player.get("/api/info").await?.ok::<Value>()?["limits"]["max_connections"], 128);
    let mut others = vec![sandbox.client(); 127];
    for other in &mut others {
        assert_eq!(other.get("/api/info").await?.status, 200);
    }
    assert_eq!(sandbox.client().get("/api/info").await?.refusal(), "503 unavailable");
    assert_eq!(player.post("/api/games", &json!({})).await?.status, 200);
    Ok(())
}
