use loa_arena::{EloBounds, ParameterChoice, Pentanomial, Sprt, SprtModel, SprtVerdict, Tally};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Counts and bounds, then fishtest's Elo, error, LOS, normalised Elo, and normalised and logistic LLR for them.
const FISHTEST: [([u64; 5], [f64; 2], [f64; 6]); 12] = [
    ([34, 54, 63, 64, 75], [0.0, 5.0], [55.5798, 27.6534, 0.999970, 57.9356, 1.30144, 1.33737]),
    ([200, 0, 959, 0, 841], [0.0, 10.0], [115.4195, 10.9734, 1.000000, 121.8185, 34.57986, 34.12733]),
    ([1, 0, 27, 0, 32], [-5.0, 0.0], [198.6492, 65.1553, 1.000000, 238.5687, 0.86191, 0.81796]),
    ([391, 18, 976, 31, 584], [0.0, 5.0], [34.7723, 10.6996, 1.000000, 35.2367, 5.36498, 5.40091]),
    ([291, 0, 953, 0, 756], [0.0, 2.0], [82.2833, 11.0332, 1.000000, 83.3662, 5.16723, 5.05573]),
    ([20, 0, 29, 0, 11], [0.0, 5.0], [-52.5098, 63.9825, 0.049184, -52.4207, -0.26712, -0.26218]),
    ([14, 2, 34, 1, 9], [0.0, 2.0], [-31.9379, 55.6669, 0.126987, -36.1804, -0.07305, -0.08221]),
    ([3, 0, 28, 3, 26], [0.0, 2.0], [150.6450, 61.4743, 1.000000, 174.8600, 0.27838, 0.27706]),
    ([32, 0, 128, 6, 134], [-5.0, 0.0], [126.9670, 29.6768, 1.000000, 130.2456, 2.91026, 2.73474]),
    ([39, 54, 110, 64, 33], [0.0, 10.0], [-1.1581, 22.9013, 0.460466, -1.4079, -0.31821, -0.45299]),
    ([39, 5, 141, 8, 107], [0.0, 5.0], [81.9774, 27.7459, 1.000000, 85.4308, 1.94488, 1.95434]),
    ([94, 256, 582, 565, 503], [0.0, 5.0], [100.6111, 9.3845, 1.000000, 122.0308, 17.63963, 19.64943]),
];

fn llr(counts: [u64; 5], [elo0, elo1]: [f64; 2], model: SprtModel) -> f64 {
    Sprt::new(elo0, elo1, model).judge(&Pentanomial(counts).into()).llr
}

#[test]
fn figures_match_fishtest() {
    for (counts, bounds, expected) in FISHTEST {
        let estimate = Pentanomial(counts).estimate();
        let [normalized, logistic] = [SprtModel::Normalized, SprtModel::Logistic].map(|m| Some(llr(counts, bounds, m)));
        let found = [estimate.elo, estimate.elo_error95, estimate.los, estimate.nelo, normalized, logistic];
        for ((found, expected), tolerance) in found.iter().zip(expected).zip([1e-4, 1e-4, 1e-6, 1e-4, 1e-5, 1e-5]) {
            assert!(
                found.is_some_and(|found| (found - expected).abs() < tolerance),
                "{counts:?}: {found:?} {expected}"
            );
        }
    }
}

#[test]
fn sweep_has_a_lower_bound_and_nothing_else() {
    let estimate = Pentanomial([0, 0, 0, 0, 1000]).estimate();
    assert_eq!((estimate.elo, estimate.elo_high, estimate.elo_error95, estimate.nelo), (None, None, None, None));
    // The worst case loses whole pairs, so the bound is the score s with -2 × 1000 × ln s = 3.84.
    assert_eq!(estimate.to_string(), "above +1086.4");
    assert_eq!(Pentanomial([1000, 0, 0, 0, 0]).estimate().to_string(), "below -1086.4");
}

#[test]
fn lopsided_counts_get_an_uneven_interval() {
    let estimate = Pentanomial([0, 0, 4, 0, 96]).estimate();
    let [low, elo, high] = [estimate.elo_low, estimate.elo, estimate.elo_high].map(Option::unwrap);
    assert_eq!(estimate.elo_error95, None);
    assert!(high - elo > 1.2 * (elo - low), "{estimate}");
}

#[test]
fn identical_pairs_are_not_certainty() {
    let even = Pentanomial([0, 0, 50, 0, 0]).estimate();
    assert_eq!((even.elo, even.los), (Some(0.0), Some(0.5)));
    assert!(even.elo_low.unwrap() < -10.0 && even.elo_high.unwrap() > 10.0, "{even}");
    let one_win = Pentanomial([0, 0, 0, 0, 1]).estimate();
    assert!(one_win.elo_low.unwrap() < 0.0 && one_win.los.unwrap() < 0.9, "{one_win:?}");
}

#[test]
fn no_games_give_no_figures() {
    assert_eq!(Pentanomial::default().estimate(), Default::default());
    assert_eq!(llr([0; 5], [0.0, 5.0], SprtModel::Normalized), 0.0);
}

#[test]
fn any_counts_give_finite_ordered_figures_that_mirror_the_opponents() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..3000 {
        let counts = [(); 5].map(|()| {
            let ceiling = [0, 0, 2, 30, 1000, 1_000_000][rng.random_range(0..6)];
            rng.random_range(0..=ceiling)
        });
        let (ours, theirs) = (Pentanomial(counts).estimate(), Pentanomial(counts).reversed().estimate());
        let figures = [ours.elo_low, ours.elo, ours.elo_high, ours.elo_error95, ours.los, ours.nelo];
        assert!(figures.iter().flatten().all(|figure| figure.is_finite()), "{counts:?}");
        assert!(figures[..3].iter().flatten().is_sorted_by(|a, b| a < b), "{counts:?}");
        assert!((ours.elo_low.unwrap_or(0.0) + theirs.elo_high.unwrap_or(0.0)).abs() < 1e-3, "{counts:?}");

        let elo0 = rng.random_range(-500.0..490.0) * [0.02, 1.0][rng.random_range(0..2)];
        for model in [SprtModel::Normalized, SprtModel::Logistic] {
            let ours = llr(counts, [elo0, elo0 + 10.0], model);
            let theirs = llr(Pentanomial(counts).reversed().0, [-elo0 - 10.0, -elo0], model);
            assert!((ours + theirs).abs() < 1e-3 * (1.0 + ours.abs()), "{counts:?} {elo0} {model}: {ours} {theirs}");
        }
    }
}

#[test]
fn ratio_favours_the_bound_on_the_side_of_the_data() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..2000 {
        let counts = [(); 5].map(|()| rng.random_range(0..200) * rng.random_range(0..2));
        let Some(nelo) = Pentanomial(counts).estimate().nelo else { continue };
        let elo0 = rng.random_range(-500.0..480.0);
        let ratio = llr(counts, [elo0, elo0 + 20.0], SprtModel::Normalized);
        assert!(nelo < elo0 + 21.0 || ratio > 0.0, "{counts:?} {elo0}: {ratio}");
        assert!(nelo > elo0 - 1.0 || ratio < 0.0, "{counts:?} {elo0}: {ratio}");
    }
}

#[test]
fn verdict_waits_for_a_limit() {
    let verdict = |counts| Sprt::new(0.0, 5.0, SprtModel::Normalized).judge(&Pentanomial(counts).into()).verdict;
    assert_eq!(verdict([34, 54, 63, 64, 75]), None);
    assert_eq!(verdict([391, 18, 976, 31, 584]), Some(SprtVerdict::H1));
    assert_eq!(verdict([584, 31, 976, 18, 391]), Some(SprtVerdict::H0));
}

#[test]
fn tally_tells_two_draws_from_a_win_and_a_loss() {
    let mut tally = Tally::default();
    [[1, 1], [2, 0], [2, 1], [2, 2]].into_iter().for_each(|pair| tally.add_pair(pair));
    assert_eq!((tally.pairs, tally.results()), (Pentanomial([0, 0, 2, 1, 1]), [1, 3, 4]));
    assert_eq!(tally.reversed().results(), [4, 3, 1]);
}

#[test]
fn single_games_weigh_as_much_as_independent_pairs() {
    let singles = Tally { singles: [400, 0, 600], ..Tally::default() }.estimate();
    let pairs = Pentanomial([80, 0, 240, 0, 180]).estimate();
    assert!((singles.elo_error95.unwrap() - pairs.elo_error95.unwrap()).abs() < 0.01);
    assert!((singles.nelo.unwrap() - pairs.nelo.unwrap()).abs() < 0.01);
}

#[test]
fn no_text_makes_a_parser_panic() {
    const PIECES: [&str; 16] =
        ["0", "7", "-", ",", ",", " ", "..", "=", ":", "[", "]", "é", "nan", "1e999", "x", "9999999999"];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut accepted = [0; 3];
    for _ in 0..100_000 {
        let text: String = (0..rng.random_range(0..14)).map(|_| PIECES[rng.random_range(0..PIECES.len())]).collect();
        accepted[0] += usize::from(text.parse::<Pentanomial>().is_ok());
        accepted[1] += usize::from(text.parse::<ParameterChoice>().is_ok());
        if let Ok(EloBounds { elo0, elo1 }) = text.parse() {
            assert!(llr([1, 2, 3, 4, 5], [elo0, elo1], SprtModel::Normalized).is_finite(), "{text}");
            accepted[2] += 1;
        }
    }
    assert!(accepted[1] > 0 && accepted[2] > 0, "{accepted:?}");
}

#[test]
fn counts_and_bounds_are_read_as_people_write_them() {
    assert_eq!("[1, 2, 3, 4, 5]".parse(), Ok(Pentanomial([1, 2, 3, 4, 5])));
    assert_eq!("-1.5, 4".parse(), Ok(EloBounds { elo0: -1.5, elo1: 4.0 }));
    for bad in ["", "1,2,3", "1,2,3,4,-5", "1,2,3,4,5.5", "1,2,3,4,99999999999999999999"] {
        assert!(bad.parse::<Pentanomial>().is_err(), "{bad}");
    }
    for bad in ["", "5", "5,0", "5,5", "0,nan", "0,inf", "0,5,10"] {
        assert!(bad.parse::<EloBounds>().is_err(), "{bad}");
    }
}

#[test]
fn expected_length_is_walds_at_first_and_follows_the_drift_later() {
    let sprt = Sprt::new(0.0, 10.0, SprtModel::Normalized);
    assert_eq!(sprt.expected_pairs_left(&Tally::default()), 5232);
    let halfway = Tally::from(Pentanomial([20, 0, 60, 0, 50]));
    let at_this_pace = 130.0 * (sprt.llr_limits()[1] / sprt.judge(&halfway).llr - 1.0);
    assert!((sprt.expected_pairs_left(&halfway) as f64 - at_this_pace).abs() < 2.0);
    assert_eq!(sprt.expected_pairs_left(&Pentanomial([200, 0, 959, 0, 841]).into()), 0);
}
