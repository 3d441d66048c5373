use loa_arena::{Anchor, Error, MAX_PLAYERS, Pairing, Pentanomial, Ratings};

const AHEAD: Pentanomial = Pentanomial([391, 18, 976, 31, 584]);
const SWEEP: Pentanomial = Pentanomial([0, 0, 0, 0, 50]);

fn elo(ratings: &Ratings, name: &str) -> f64 {
    ratings.get(name).unwrap().elo.unwrap()
}

#[test]
fn two_players_get_the_match_estimate() {
    let ratings = Ratings::fit(&[Pairing::new("new", "old", AHEAD)], "old").unwrap();
    let (joint, direct) = (&ratings.players[0], AHEAD.estimate());
    for (joint, direct) in [(joint.elo, direct.elo), (joint.elo_low, direct.elo_low), (joint.elo_high, direct.elo_high)]
    {
        assert!((joint.unwrap() - direct.unwrap()).abs() < 0.1, "{joint:?} {direct:?}");
    }
    assert_eq!((ratings.players[1].elo, ratings.players[1].elo_high), (Some(0.0), Some(0.0)));
}

#[test]
fn anchor_only_shifts_the_ratings() {
    let pairings = [Pairing::new("b", "a", AHEAD), Pairing::new("c", "b", AHEAD), Pairing::new("c", "a", SWEEP)];
    let [from_a, from_c] = ["a", "c"].map(|anchor| Ratings::fit(&pairings, anchor).unwrap());
    assert!((elo(&from_a, "b") - elo(&from_a, "c") - elo(&from_c, "b")).abs() < 1e-4);
}

#[test]
fn meetings_add_up_whichever_way_they_are_counted() {
    let apart = [Pairing::new("a", "b", AHEAD), Pairing::new("b", "a", AHEAD.reversed())];
    let together = [Pairing::new("a", "b", Pentanomial(AHEAD.0.map(|count| 2 * count)))];
    assert_eq!(Ratings::fit(&apart, "b").unwrap(), Ratings::fit(&together, "b").unwrap());
}

#[test]
fn sweep_leaves_the_interval_open_for_everyone_beyond_it() {
    let pairings = [Pairing::new("b", "a", SWEEP), Pairing::new("c", "b", AHEAD), Pairing::new("a", "z", SWEEP)];
    let ratings = Ratings::fit(&pairings, "a").unwrap();
    let ends = |name| ratings.get(name).map(|rating| (rating.elo_low.is_some(), rating.elo_high.is_some())).unwrap();
    assert_eq!(["b", "c", "z"].map(ends), [(true, false), (true, false), (false, true)]);
    assert!((800.0..1100.0).contains(&elo(&ratings, "b")));
}

#[test]
fn long_ladder_of_sweeps_converges() {
    let mut ladder: Vec<_> = (0..40).map(|n| Pairing::new((n + 1).to_string(), n.to_string(), SWEEP)).collect();
    ladder.push(Pairing::new("40", "0", SWEEP));
    let ratings = Ratings::fit(&ladder, "0").unwrap();
    assert!((elo(&ratings, "40") - 40.0 * elo(&ratings, "1")).abs() < 0.01, "{ratings:?}");
}

#[test]
fn players_without_a_chain_of_games_to_the_anchor_have_no_rating() {
    let pairings =
        [Pairing::new("x", "y", AHEAD), Pairing::new("a", "b", AHEAD), Pairing::new("x", "a", Pentanomial::default())];
    let ratings = Ratings::fit(&pairings, "b").unwrap();
    let rated: Vec<_> = ratings.players.iter().map(|rating| (rating.name.as_str(), rating.elo.is_some())).collect();
    assert_eq!(rated, [("a", true), ("b", true), ("x", false), ("y", false)]);
}

#[test]
fn unknown_anchor_and_too_many_players_are_refused() {
    let message = Ratings::fit(&[Pairing::new("a", "b", AHEAD)], "c").unwrap_err().to_string();
    assert_eq!(message, "`c` is not one of the players: `a`, `b`");
    let crowd: Vec<_> = (0..MAX_PLAYERS).map(|n| Pairing::new(n.to_string(), "a", AHEAD)).collect();
    assert!(matches!(Ratings::fit(&crowd, "a"), Err(Error::TooManyPlayers)));
}

fn anchor(name: &str, elo: f64) -> Anchor {
    Anchor { name: name.into(), elo }
}

#[test]
fn a_player_who_is_level_with_two_anchors_is_rated_between_them() {
    let level = Pentanomial([20, 0, 60, 0, 20]);
    let pairings = [Pairing::new("x", "low", level), Pairing::new("x", "high", level)];
    let ratings = Ratings::fit_to(&pairings, &[anchor("low", 1000.0), anchor("high", 1100.0)]).unwrap();
    assert!((elo(&ratings, "x") - 1050.0).abs() < 1e-3, "{ratings:?}");
    let high = ratings.get("high").unwrap();
    assert_eq!([high.elo_low, high.elo, high.elo_high], [Some(1100.0); 3]);
}

#[test]
fn each_group_of_players_is_rated_by_its_own_anchor() {
    let pairings = [Pairing::new("a", "b", AHEAD), Pairing::new("x", "y", AHEAD)];
    let lead = elo(&Ratings::fit(&pairings, "b").unwrap(), "a");
    let ratings = Ratings::fit_to(&pairings, &[anchor("b", -500.0), anchor("x", 9000.0)]).unwrap();
    assert!((elo(&ratings, "a") + 500.0 - lead).abs() < 1e-3 && (elo(&ratings, "y") - 9000.0 + lead).abs() < 1e-3);
}
