use std::time::Duration;

use loa_engine::ugi::Dialect;
use loa_eval::{Linear, Weights};
use loa_referee::{PlayerLimits, PlayerSpec, TimeControl};
use proptest::prelude::*;

use crate::fixtures::{resolve, searcher, seeded};

#[test]
fn keys_are_read_in_any_case_and_spacing() {
    let entrant = resolve(" Classic , DEPTH = 4, Soft-Nodes=9,movetime=2.5,tc=1+0.01,").unwrap();
    let tc = TimeControl { base: Duration::from_secs(1), increment: Duration::from_millis(10) };
    let movetime = Some(Duration::from_micros(2500));
    assert_eq!(
        *entrant.limits(),
        PlayerLimits { depth: Some(4), nodes: None, soft_nodes: Some(9), movetime, tc: Some(tc) }
    );
    assert_eq!(entrant.limits().to_string(), "depth=4,soft_nodes=9,movetime=2.5,tc=1+0.01");
}

#[test]
fn double_quotes_hold_commas() {
    let spec: PlayerSpec = r#"ugi:loa ugi --player "net,depth=2",option.Book File="a,\"b\"",nodes=5"#.parse().unwrap();
    assert_eq!(spec.command(), Some((Dialect::Ugi, r#"loa ugi --player "net,depth=2""#)));
    assert_eq!(spec.keys().collect::<Vec<_>>(), [("option.Book File", r#"a,"b""#), ("nodes", "5")]);
}

#[test]
fn a_bad_player_gets_its_cause_and_a_cure() {
    for (spec, phrase) in [
        ("", "does not say who plays"),
        ("ugi:", "the engine's command"),
        ("UCI: ", "`uci:` must be followed"),
        ("clasic", "a player is classic, linear, net, random"),
        ("classic,dept=3", "the nearest is `depth`"),
        ("classic,hash=3", "no key `hash`"),
        ("classic,banana=3", "no key `banana`\nhint: docs/players.md lists the keys"),
        ("classic,untimed=perhaps", "true or false"),
        ("classic,untimed,movetime=5", "cannot be untimed and also have movetime=5"),
        ("classic,depth=0", "from 1 to 60"),
        ("classic,width=wide", "not `wide`"),
        ("classic,movetime=NaN", "milliseconds"),
        ("classic,tc=0+1", "as in 1+0.01"),
        ("classic,3", "not key=value"),
        ("classic,name=\"a", "never closed"),
        ("classic,name=", "a name has"),
        ("ugi:no-such-engine-anywhere", "on the PATH"),
    ] {
        let error = resolve(spec).unwrap_err().to_string();
        assert!(error.contains(phrase), "{spec}: {error}");
    }
}

#[test]
fn every_search_parameter_is_a_key_with_its_range() {
    let tunables = searcher("").tunables().unwrap();
    assert_eq!(tunables.len(), loa_engine::Params::of(searcher("").weights().unwrap()).count());
    for tunable in tunables {
        let mut entrant = searcher("");
        entrant.set(&tunable.key, &tunable.max.to_string()).unwrap();
        assert_eq!(entrant.identity()[&tunable.key], tunable.max);
        assert!(entrant.set(&tunable.key, &(tunable.max + 1).to_string()).is_err());
    }
}

#[test]
fn identity_follows_the_contents_of_a_weights_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.toml");
    let identity_with = |weight| {
        let linear = Linear::new(loa_eval::linear::feature_names().map(|_| weight), Default::default());
        std::fs::write(&path, Weights::from(linear).to_bytes()).unwrap();
        resolve(path.to_str().unwrap()).unwrap().identity()
    };
    assert_eq!(identity_with(1), identity_with(1));
    assert_ne!(identity_with(1), identity_with(2));
}

#[test]
fn a_player_file_holds_a_spec_whose_keys_can_be_overridden() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tuned.player");
    std::fs::write(&path, "\u{feff}# tuned\r\n\r\nclassic,width=7,depth=2\r\n").unwrap();
    let identity = resolve(&format!("{},depth=4", path.display())).unwrap().identity();
    assert_eq!((&identity["width"], &identity["depth"]), (&7.into(), &4.into()));

    std::fs::write(&path, path.to_str().unwrap()).unwrap();
    assert!(resolve(path.to_str().unwrap()).unwrap_err().cause.contains("cannot name another"));
}

#[test]
fn default_limits_yield_to_a_players_own() {
    let limits = PlayerLimits { nodes: Some(5), ..Default::default() };
    assert_eq!(*searcher("").with_default_limits(&limits).limits(), limits);
    assert_eq!(searcher("depth=2").with_default_limits(&limits).limits().nodes, None);
    assert!(resolve("classic").unwrap().with_default_limits(&limits).limits().is_empty());
}

#[test]
fn an_untimed_player_takes_every_default_limit_but_time() {
    let counted = PlayerLimits { nodes: Some(5), ..Default::default() };
    let timed = PlayerLimits { tc: "1+0".parse().ok(), movetime: Some(std::time::Duration::from_secs(1)), ..counted };
    assert_eq!(*searcher("untimed").with_default_limits(&timed).limits(), counted);
    assert_eq!(*searcher("untimed=false").with_default_limits(&timed).limits(), timed);
}

#[test]
fn identity_holds_the_signature_of_the_players_own_search() {
    let entrant = searcher("late_base=3");
    let mut params = loa_engine::Params::default();
    params.set("late_base", 3).unwrap();
    assert_eq!(entrant.identity()["search"], loa_engine::search_signature(entrant.weights().unwrap(), &params));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_refused_or_survives_being_written(text in r#"(net|ugi:|UCI:|depth|option\.|[,=" \\aé1.+-]){0,12}"#) {
        if let Ok(spec) = text.parse::<PlayerSpec>() {
            prop_assert_eq!(spec.to_string().parse::<PlayerSpec>(), Ok(spec));
        }
    }

    #[test]
    fn any_value_is_refused_or_kept(key in "depth|nodes|movetime|tc|width", value in r"[0-9e.+-]{0,8}|\PC{0,6}") {
        let mut entrant = resolve("classic").unwrap();
        let is_set = entrant.set(&key, &value).is_ok();
        prop_assert_eq!(entrant.spec().get(&key).is_some(), is_set);
    }
}
