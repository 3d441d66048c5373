//! The `info` lines in which an engine reports on its search.

use std::fmt::{self, Display};

use loa_rules::Score;

use crate::SearchResult;

/// The `info` line of a search's result so far.
pub struct InfoLine<'a> {
    /// The result.
    pub result: &'a SearchResult,
    /// Its place among the lines of a multi-PV search, from 1.
    pub rank: Option<usize>,
}

impl Display for InfoLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SearchResult { depth, score, nodes, elapsed, pv, .. } = self.result;
        write!(f, "info depth {depth}")?;
        self.rank.map_or(Ok(()), |rank| write!(f, " multipv {rank}"))?;
        match score.map(|score| (score, score.plies_to_win())) {
            // The protocol counts the winner's moves, not plies.
            Some((_, Some(plies))) => write!(f, " score mate {}", (plies + plies.signum()) / 2)?,
            Some((score, None)) => write!(f, " score cp {}", score.0)?,
            None => {}
        }
        let speed = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
        write!(f, " nodes {nodes} time {} nps {speed} pv", elapsed.as_millis())?;
        pv.iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}

/// What an engine's `info` lines have said of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info {
    /// The latest count of nodes.
    pub nodes: u64,
    /// The latest exact score of the best line. Bounds and the scores of a multi-PV search's other lines do not count.
    pub score: Option<Score>,
}

impl Info {
    /// Takes in what follows the word `info`. Fields may come in any order, and any that cannot be read is skipped.
    pub fn update(&mut self, text: &str) {
        let mut score = None;
        let mut is_best_and_exact = true;
        let mut words = text.split_ascii_whitespace().take_while(|&word| word != "string").peekable();
        while let Some(key) = words.next() {
            let mut number = || words.peek()?.parse::<i64>().ok();
            match key {
                "nodes" => self.nodes = number().map_or(self.nodes, |nodes| nodes.max(0).cast_unsigned()),
                "cp" => score = number().map(estimate).or(score),
                "mate" => score = number().map(proven).or(score),
                "lowerbound" | "upperbound" => is_best_and_exact = false,
                "multipv" if number().is_some_and(|line| line > 1) => is_best_and_exact = false,
                _ => {}
            }
        }
        self.score = score.filter(|_| is_best_and_exact).or(self.score);
    }
}

fn estimate(score: i64) -> Score {
    Score(score.clamp((-Score::MAX_ESTIMATE).into(), Score::MAX_ESTIMATE.into()) as i16)
}

fn proven(moves: i64) -> Score {
    let plies = 2 * moves.unsigned_abs().clamp(1, u64::from(u8::MAX / 2)) as u8;
    if moves > 0 { Score::win_in(plies - 1) } else { -Score::win_in(plies) }
}
