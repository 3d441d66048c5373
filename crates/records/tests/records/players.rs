use loa_jobs::Sink;
use loa_records::{DatasetWriter, Format, Roster};
use loa_rules::{Game, GameRecord};
use serde_json::json;

use crate::samples::Folder;

/// The label of each of these identities, when all are named `a`.
fn labels<const N: usize>(identities: [&str; N]) -> [String; N] {
    let mut roster = Roster::default();
    for identity in identities {
        roster.add("a", identity);
    }
    identities.map(|identity| roster.labels().of("a", identity).to_owned())
}

#[test]
fn a_match_gives_its_games_short_identities_that_leave_with_the_file() {
    let folder = Folder::new();
    let players = json!([
        { "name": "a", "weights": "w", "nodes": 50, "hash": 16, "late_base": 9, "null_depth": 5 },
        { "name": "b", "command": ["node", "x,y.js"], "option": { "Hash": "16" }, "files": {} },
    ]);
    let mut writer = DatasetWriter::open(folder.path("set"), json!({ "players": players }), Format::Csv).unwrap();
    writer.push(GameRecord { first: "b".into(), second: "a".into(), ..GameRecord::of(&Game::default()) }).unwrap();
    writer.flush().unwrap();
    folder.write("moved.csv", folder.bytes("set/games-000000.csv"));
    let game = folder.read("moved.csv").unwrap().remove(0);
    assert_eq!(game.first_identity, "command=node x%2Cy.js,option.Hash=16");
    assert_eq!(game.second_identity, "late_base=9,nodes=50,weights=w");
}

#[test]
fn a_label_shows_what_differs() {
    assert_eq!(labels(["weights=w", "late_base=9,weights=w"]), ["a [late_base=8]", "a [late_base=9]"]);
    assert_eq!(labels(["who=classic", "nodes=100,who=classic"]), ["a", "a [nodes=100]"]);
    assert_eq!(labels(["search=x,weights=w", "weights=w"]), ["a [search=x]", "a"]);
    assert_eq!(
        labels(["nodes=1,search=x,weights=0123456789abcdef", "nodes=2,search=y,weights=fedcba9876543210"]),
        ["a [weights=01234567,nodes=1]", "a [weights=fedcba98,nodes=2]"]
    );
}

#[test]
fn a_label_is_brief_but_never_shared() {
    assert_eq!(labels(["b=1,c=1,d=1,e=1", "b=2,c=2,d=2,e=2"]), ["a [b=1,c=1,d=1]", "a [b=2,c=2,d=2]"]);
    assert_eq!(labels(["b=1,c=1,d=1,e=1", "b=2,c=2,d=2,e=2", "b=2,c=2,d=2,e=3"])[2], "a [b=2,c=2,d=2,e=3]");
    assert_eq!(labels(["weights=0123456789abcdef", "weights=0123456700000000"])[1], "a [weights=0123456700000000]");
}

#[test]
fn an_unrecorded_player_is_the_only_one_of_its_name_or_else_apart() {
    assert_eq!(labels(["", "nodes=1"]), ["a", "a"]);
    assert_eq!(labels(["", "nodes=1", "nodes=2"]), ["a [unrecorded]", "a [nodes=1]", "a [nodes=2]"]);
}

#[test]
fn an_identity_of_the_first_release_lacks_only_its_signature_and_its_imports() {
    assert_eq!(labels(["weights=w", "search=0.1-x,weights=w"]), ["a", "a"]);
    assert_eq!(labels(["binary=b", "binary=b,imports.ai.js=1"]), ["a", "a"]);
    assert_eq!(
        labels(["binary=b", "binary=b,imports.ai.js=1", "binary=b,imports.ai.js=2"]),
        ["a", "a [imports.ai.js=1]", "a [imports.ai.js=2]"]
    );
}
