//! Seeded proof that intervals cover and tests err as often as they claim. `--nocapture` prints the rates.

use loa_arena::{
    Pairing, Pentanomial, Ratings, Scoreboard, Sprt, SprtModel, SprtVerdict, Tally, elo_of_score, expected_score,
};
use loa_rules::{Game, GameRecord, GameResult};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A source of pairs: each opening favours one side by `bias` Elo, and a share of the close games is drawn.
#[derive(Clone, Copy, Debug)]
struct World {
    bias: f64,
    draws: f64,
}

const WORLDS: [World; 2] = [World { bias: 0.0, draws: 0.03 }, World { bias: 200.0, draws: 0.3 }];

/// The probability of each kind of pair.
struct Odds([f64; 5]);

impl World {
    fn odds(self, lead: f64) -> Odds {
        let [a, b] = [lead + self.bias, lead - self.bias].map(|elo| {
            let score = expected_score(elo);
            let draw = self.draws * 4.0 * score * (1.0 - score);
            [1.0 - score - draw / 2.0, draw, score - draw / 2.0]
        });
        let mut odds = [0.0; 5];
        (0..9).for_each(|both| odds[both / 3 + both % 3] += a[both / 3] * b[both % 3]);
        Odds(odds)
    }

    /// The odds at which a measure that rises with the lead equals `target`.
    fn odds_where(self, measure: fn(&Odds) -> f64, target: f64) -> Odds {
        let (mut low, mut high) = (-2000.0, 2000.0);
        for _ in 0..60 {
            let lead = (low + high) / 2.0;
            *(if measure(&self.odds(lead)) < target { &mut low } else { &mut high }) = lead;
        }
        self.odds(low)
    }
}

impl Odds {
    fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().enumerate().map(|(kind, odds)| odds * of(kind as f64 / 4.0)).sum()
    }

    fn elo(&self) -> f64 {
        elo_of_score(self.mean(|score| score)).unwrap()
    }

    fn nelo(&self) -> f64 {
        let mean = self.mean(|score| score);
        (mean - 0.5) / (2.0 * self.mean(|score| (score - mean).powi(2))).sqrt() * 800.0 / 10f64.ln()
    }

    fn play(&self, pairs: u64, rng: &mut Xoshiro256PlusPlus) -> Pentanomial {
        let mut counts = Pentanomial::default();
        for _ in 0..pairs {
            let mut left: f64 = rng.random();
            let passed = self.0[..4].iter().take_while(|&odds| {
                left -= odds;
                left >= 0.0
            });
            counts.0[passed.count()] += 1;
        }
        counts
    }
}

fn covers(low: Option<f64>, high: Option<f64>, truth: f64) -> bool {
    low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high)
}

#[test]
fn interval_covers_the_true_elo_at_scores_from_50_to_99_percent() {
    const MATCHES: usize = 1000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut rates = Vec::new();
    for (world, pairs) in WORLDS.into_iter().flat_map(|world| [30, 100, 1000].map(|pairs| (world, pairs))) {
        let row = [0.5, 0.6, 0.75, 0.9, 0.95, 0.98, 0.99].map(|score| {
            let truth = elo_of_score(score).unwrap();
            let odds = world.odds_where(Odds::elo, truth);
            let estimates = (0..MATCHES).map(|_| odds.play(pairs, &mut rng).estimate());
            estimates.filter(|found| covers(found.elo_low, found.elo_high, truth)).count() as f64 / MATCHES as f64
        });
        println!("{world:?}, {pairs} pairs: {row:.3?}");
        rates.extend(row);
    }
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    println!("mean coverage {mean:.4}");
    assert!(rates.iter().all(|&rate| rate >= 0.92) && (0.94..0.965).contains(&mean), "{rates:?}");
}

#[test]
fn sprt_errs_about_one_time_in_twenty() {
    const TESTS: usize = 500;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let models = [(SprtModel::Normalized, Odds::nelo as fn(&Odds) -> f64), (SprtModel::Logistic, Odds::elo)];
    for (model, measure) in models {
        let sprt = Sprt::new(0.0, 40.0, model);
        for (truth, wrong) in [(0.0, SprtVerdict::H1), (40.0, SprtVerdict::H0)] {
            let mut errors = 0;
            for odds in WORLDS.map(|world| world.odds_where(measure, truth)) {
                for _ in 0..TESTS {
                    let mut tally = Tally::default();
                    let mut verdicts = std::iter::repeat_with(|| {
                        tally.pairs += odds.play(1, &mut rng);
                        sprt.judge(&tally).verdict
                    });
                    errors += usize::from(verdicts.find_map(|verdict| verdict) == Some(wrong));
                }
            }
            let rate = errors as f64 / (TESTS * WORLDS.len()) as f64;
            println!("{model}, true lead {truth}: wrong in {rate:.3}");
            assert!((0.025..0.07).contains(&rate), "{model} at {truth}: {rate}");
        }
    }
}

#[test]
fn joint_intervals_cover_the_true_ratings_whatever_the_openings() {
    const TOURNAMENTS: usize = 1000;
    const TRUTH: [(&str, f64); 4] = [("anchor", 0.0), ("near", 80.0), ("far", 400.0), ("top", 900.0)];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for world in WORLDS {
        let meetings = [(1, 0), (2, 0), (2, 1), (3, 2), (3, 0)]
            .map(|(a, b)| (TRUTH[a].0, TRUTH[b].0, world.odds_where(Odds::elo, TRUTH[a].1 - TRUTH[b].1)));
        let mut covered = [0; 4];
        for _ in 0..TOURNAMENTS {
            let pairings = meetings.each_ref().map(|(a, b, odds)| Pairing::new(*a, *b, odds.play(100, &mut rng)));
            let ratings = Ratings::fit(&pairings, "anchor").unwrap();
            for (count, (name, truth)) in covered.iter_mut().zip(TRUTH) {
                let rating = ratings.get(name).unwrap();
                *count += usize::from(covers(rating.elo_low, rating.elo_high, truth));
            }
        }
        println!("{world:?}: covered {:?} of {TOURNAMENTS}", &covered[1..]);
        assert!(covered[1..].iter().all(|count| (930..975).contains(count)), "{world:?}: {covered:?}");
    }
}

/// The raw score would give about half of this advantage, and in unpaired games the stronger player opens more often.
#[test]
fn the_first_players_interval_covers_the_true_advantage_between_unequal_players() {
    const TOURNAMENTS: usize = 400;
    const ADVANTAGE: f64 = 40.0;
    const MEETINGS: [([&str; 2], f64); 2] = [(["a", "b"], 300.0), (["b", "c"], 400.0)];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    let blank = GameRecord::of(&Game::default());
    for is_paired in [true, false] {
        let mut covered = 0;
        let mut sum = 0.0;
        for _ in 0..TOURNAMENTS {
            let mut scoreboard = Scoreboard::default();
            for (([strong, weak], lead), index) in MEETINGS.into_iter().flat_map(|met| (0..300).map(move |n| (met, n)))
            {
                let weak_opens = index % if is_paired { 2 } else { 3 } == 1;
                let ([first, second], lead) = if weak_opens { ([weak, strong], -lead) } else { ([strong, weak], lead) };
                let first_wins = rng.random_bool(expected_score(lead + ADVANTAGE));
                let result = Some(if first_wins { GameResult::FirstWins } else { GameResult::SecondWins });
                let pair = is_paired.then_some(index / 2);
                let game = GameRecord { first: first.into(), second: second.into(), pair, result, ..blank.clone() };
                scoreboard.add(&game).unwrap();
            }
            let advantage = scoreboard.first_player_advantage(&scoreboard.summary(&[], None).unwrap());
            covered += usize::from(covers(advantage.elo_low, advantage.elo_high, ADVANTAGE));
            sum += advantage.elo.unwrap();
        }
        let mean = sum / TOURNAMENTS as f64;
        println!("paired {is_paired}: covered {covered} of {TOURNAMENTS}, mean {mean:.1}");
        assert!((368..392).contains(&covered) && (mean - ADVANTAGE).abs() < 4.0, "{covered}, {mean}");
    }
}
