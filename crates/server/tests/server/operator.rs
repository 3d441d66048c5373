//! Starting the server, its page, its stored games and their export.

use std::fs;

use anyhow::Result;
use loa_notation::{Notation, Options};
use loa_rules::{Ending, GameRecord, GameResult};
use loa_server_harness::Seat;
use serde_json::{Value, json};

use crate::sandbox::{SHORTEST_GAME, Sandbox, assert_fails, run};

const SAMPLE: &[u8] = include_bytes!("../../../../tests/samples/server-v1/games.sqlite");

fn export(sandbox: &Sandbox, file: &str, flags: &str) -> Result<Vec<GameRecord>> {
    let (succeeded, output) = run(sandbox.folder.path(), format!("export --data . --out {file} {flags}").trim())?;
    assert!(succeeded, "{output}");
    let path = sandbox.folder.path().join(file);
    let text = fs::read(&path)?;
    Ok(Notation::of(&path, &text).games(&text, 0, &Options::default()).map(|parsed| parsed.game.unwrap()).collect())
}

#[tokio::test]
async fn a_running_server_exports_its_finished_games_with_names_as_text() -> Result<()> {
    const NAME: &str = r#"\"] [Result "0-1"] ;)<b>Zoë'"#;
    let sandbox = Sandbox::new("")?;
    sandbox.played(json!({}), 4).await?;
    sandbox.played(json!({ "name": NAME }), 9).await?;
    let [first, _] = sandbox.played(json!({ "rules": "olympiad" }), 3).await?;
    sandbox.done(&first, "resign", json!({})).await?;
    for file in ["games.pgn", "games.sgf"] {
        let [won, resigned] = &export(&sandbox, file, "")?[..] else { panic!("{file} should hold two games") };
        assert_eq!(won.moves.iter().map(ToString::to_string).collect::<Vec<_>>(), SHORTEST_GAME);
        assert_eq!([&won.first, &won.second], [NAME, "Guest"]);
        assert_eq!(resigned.first, "Anonymous (first)");
        assert_eq!((resigned.result, resigned.ending), (Some(GameResult::SecondWins), Ending::Resignation));
    }
    let folder = sandbox.folder.path();
    assert_fails(folder, "export --data . --out games.pgn", "--force")?;
    assert_eq!(export(&sandbox, "games.pgn", "--force --rules olympiad")?.len(), 1);
    assert_fails(folder, "export --data . --out games.csv", "loa convert")?;
    assert_fails(folder, "export --data elsewhere --out other.pgn", "no such file")
}

#[tokio::test]
async fn the_database_of_version_1_opens_whole() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("games.sqlite"), SAMPLE)?;
    let sandbox = Sandbox::in_folder(folder, "")?;
    let games = export(&sandbox, "games.pgn", "")?;
    let endings: Vec<&str> = games.iter().map(|game| game.ending.name()).collect();
    assert_eq!(endings[..4], ["resignation", "agreement", "time", "hang"]);
    assert_eq!(endings[4..], ["connection"; 12]);

    let playing = sandbox.create(json!({ "key": "sample-key-of-the-game-under-way" })).await?;
    let game: Value = sandbox.play(&playing, 4, SHORTEST_GAME[4]).await?.ok()?;
    assert_eq!(game["moves"], json!(SHORTEST_GAME[..5]));
    assert_eq!([&game["clock"], &game["players"]["first"]["name"]], ["600+5", "Zoë"]);
    assert!((604_000..605_000).contains(&game["clocks"]["second_ms"].as_u64().unwrap()));

    let waiting = sandbox.create(json!({ "key": "sample-key-of-the-waiting-game" })).await?;
    let joined = sandbox.post(&format!("games/{}/join", waiting.id), json!({ "invite": waiting.invite })).await?;
    assert_eq!(joined.ok::<Seat>()?.side, "first");
    Ok(())
}

#[test]
fn a_database_that_is_newer_foreign_or_no_database_is_refused_and_left_alone() -> Result<()> {
    const USER_VERSION: usize = 63;
    const APPLICATION_ID: usize = 71;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("games.sqlite");
    for (offset, why) in
        [(USER_VERSION, "format version 9"), (APPLICATION_ID, "another program"), (0, "not a database")]
    {
        let mut bytes = SAMPLE.to_vec();
        bytes[offset] = 9;
        fs::write(&path, &bytes)?;
        assert_fails(folder.path(), "--data . --port 0", why)?;
        assert_fails(folder.path(), "export --data . --out games.pgn", why)?;
        assert!(fs::read(&path)? == bytes);
    }
    Ok(())
}

#[test]
fn a_server_that_cannot_start_safely_says_why() -> Result<()> {
    let sandbox = Sandbox::new("")?;
    assert!(sandbox.server.address.ip().is_loopback());
    let folder = sandbox.folder.path();
    assert_fails(folder, "--data . --port 0", "another loa-server")?;
    assert_fails(folder, &format!("--data other --port {}", sandbox.server.address.port()), "cannot listen")?;
    assert_fails(folder, "--data other --keep 30", "30d")?;
    assert_fails(folder, "--data other --site .", "no index.html")?;
    fs::write(folder.join("index.html"), "")?;
    assert_fails(folder, "--data new/games --site .", "inside the site")
}

#[tokio::test]
async fn the_page_is_served_typed_compressed_and_always_revalidated() -> Result<()> {
    let parent = tempfile::tempdir()?;
    let site = parent.path().join("site");
    fs::create_dir(&site)?;
    fs::write(parent.path().join("private.txt"), "private")?;
    let types = [
        ("index.html", "text/html"),
        ("service-worker.js", "text/javascript"),
        ("loa_bg.wasm", "application/wasm"),
        ("app.webmanifest", "application/manifest+json"),
        ("weights.safetensors", "application/octet-stream"),
    ];
    for (name, _) in types {
        fs::write(site.join(name), "page ".repeat(1000))?;
    }
    let sandbox = Sandbox::new(&format!("--site {}", site.display()))?;
    let mut browser = sandbox.client().with_header("accept-encoding", "gzip, br");
    for (name, content_type) in types {
        let reply = browser.get(&format!("/{name}")).await?;
        let headers = ["content-type", "content-encoding", "cache-control", "x-content-type-options"];
        assert_eq!(headers.map(|name| &reply.headers[name]), [content_type, "gzip", "no-cache", "nosniff"]);
        assert!(reply.body.len() < 500);
        let mut returning = browser.with_header("if-none-match", reply.headers["etag"].to_str()?);
        assert_eq!(returning.get(&format!("/{name}")).await?.status, 304);
    }
    assert!(browser.get("/").await?.headers["content-security-policy"].to_str()?.contains("frame-ancestors 'none'"));
    for path in ["/../private.txt", "/%2e%2e/private.txt", "/missing.js"] {
        assert_eq!(browser.get(path).await?.status, 404);
    }
    assert_eq!(browser.get("/api/info").await?.headers["cache-control"], "no-store");
    Ok(())
}
