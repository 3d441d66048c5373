//! The best moves of one position, and whether it is a forced win.

use std::fmt::{self, Display};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_engine::analysis::Line;
use loa_engine::{Limits, SearchResult, Solution};
use loa_referee::{Adviser, Entrant, PlayerLimits};
use loa_rules::{Game, Move, Position};
use loa_wording::counted;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::Error;
use crate::report::{notation, with_limits};

/// The nodes of a player that has no limit. It is also the most that the lines get when the solver was asked for.
const USUAL_NODES: u64 = 5_000_000;
/// The solver's time, if the player has no limit of nodes or time.
const USUAL_SOLVING: Duration = Duration::from_secs(10);
/// A win of this length is ruled out in a moment, so it is looked for unasked.
const USUAL_PLIES: u32 = 7;
/// A line that proves nothing is cut to this length in text.
const SHOWN_PLIES: usize = 8;

/// What is asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PositionQuestion {
    /// How many of the best moves to give.
    pub lines: usize,
    /// How far to look for a forced win, with the player's limits. With `None`, only a short one is looked for.
    pub solve: Option<Horizon>,
}

/// How far the solver looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// This many plies.
    Plies(u32),
    /// As far as its limits allow.
    Open,
}

/// One position, analysed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PositionAnalysis {
    /// The position.
    #[serde(rename = "fen", serialize_with = "as_fen")]
    pub position: Position,
    /// The name of the player that searched it.
    pub player: String,
    /// Its limits.
    pub limits: String,
    /// The depth of the best line.
    pub depth: u32,
    /// The nodes that the lines took.
    pub nodes: u64,
    /// The time that they took.
    pub seconds: f64,
    /// The best moves, best first.
    pub lines: Vec<Line>,
    /// Whether the mover has a forced win. It is `None` until the solver has begun.
    #[serde(serialize_with = "as_object")]
    pub forced_win: Option<Solution>,
}

fn as_fen<S: Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

fn as_object<S: Serializer>(solution: &Option<Solution>, serializer: S) -> Result<S::Ok, S::Error> {
    let object = solution.as_ref().map(|solution| {
        let line: Vec<_> = solution.line().iter().map(Move::to_string).collect();
        json!({ "answer": solution.answer(), "plies": solution.plies(), "shortest": solution.is_shortest(), "line": line })
    });
    object.serialize(serializer)
}

/// Analyses the last position of an unfinished game. `report` hears the analysis each time that it deepens. If `stop`
/// is set, it gives what it has.
pub fn analyze_position(
    entrant: &Entrant,
    game: &Game,
    question: PositionQuestion,
    stop: &AtomicBool,
    report: &mut dyn FnMut(&PositionAnalysis),
) -> Result<PositionAnalysis, Error> {
    let usual = match question.solve {
        Some(_) => PlayerLimits { movetime: Some(USUAL_SOLVING), ..PlayerLimits::default() },
        None => PlayerLimits { nodes: Some(USUAL_NODES), ..PlayerLimits::default() },
    };
    let entrant = entrant.with_limits_if_needed(&usual);
    let mut adviser = Adviser::new(&entrant)?;
    let (for_lines, for_solver) = share_limits(adviser.limits(), question);
    let searcher = adviser.searcher();

    let analysis_of = |results: &[SearchResult]| PositionAnalysis {
        position: *game.position(),
        player: entrant.name().into(),
        limits: entrant.limits().to_string(),
        depth: results[0].depth,
        nodes: results[0].nodes,
        seconds: results[0].elapsed.as_secs_f64(),
        lines: results.iter().map(Line::of).collect(),
        forced_win: None,
    };
    let moves = game.legal_moves();
    let results =
        searcher.search_lines(game, &moves, question.lines, &for_lines, stop, &mut |lines| report(&analysis_of(lines)));

    let with_solution = |solution| PositionAnalysis { forced_win: Some(solution), ..analysis_of(&results) };
    let plies = match question.solve {
        Some(Horizon::Plies(plies)) => plies,
        Some(Horizon::Open) => Solution::MAX_PLIES,
        None => Line::of(&results[0]).win_in.and_then(|plies| plies.try_into().ok()).unwrap_or(USUAL_PLIES),
    };
    let report = &mut |solution: &Solution| report(&with_solution(solution.clone()));
    Ok(with_solution(match searcher.solve(game, plies, results.first(), &for_solver, stop, report) {
        Solution::Unknown(plies @ 1..) if question.solve == Some(Horizon::Open) => Solution::NoWin(plies),
        solution => solution,
    }))
}

/// The limits for the lines and for the solver. The one that was asked for gets the player's own, and the other gets
/// small ones.
fn share_limits(own: Limits, question: PositionQuestion) -> (Limits, Limits) {
    let nodes = Some(own.nodes.map_or(USUAL_NODES, |nodes| nodes.min(USUAL_NODES)));
    let brief = Limits { nodes, movetime: own.movetime.map(|time| time / 4), ..own };
    match question.solve {
        None => (own, brief),
        Some(_) if own.nodes.is_some() => (brief, own),
        Some(_) => (brief, Limits { movetime: own.movetime.or(Some(USUAL_SOLVING)), ..own }),
    }
}

impl PositionAnalysis {
    /// The latest news in one line.
    pub fn headline(&self) -> String {
        match &self.forced_win {
            Some(solution) => format!("solver: {solution}"),
            None => format!("depth {:>2} {:>6.2} s  {}", self.depth, self.seconds, self.row(&self.lines[0])),
        }
    }

    fn row(&self, line: &Line) -> String {
        let shown = if line.win_in.is_some() { &line.pv } else { &line.pv[..line.pv.len().min(SHOWN_PLIES)] };
        format!("{:>10}  {:>5.0}%  {}", line.score, 100.0 * line.chance, self.written(shown))
    }

    fn written(&self, moves: &[Move]) -> String {
        notation(self.position, moves).collect::<Vec<_>>().join(" ")
    }
}

impl Display for PositionAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.position.side();
        writeln!(f, "{}\n{}\n", self.position.diagram(), self.position)?;
        writeln!(f, "The {side} player ({}) is to move, and the scores and chances are its own.\n", side.letter())?;
        writeln!(f, "    {:>10}  chance  line", "score")?;
        for (line, rank) in self.lines.iter().zip(1..) {
            writeln!(f, "{rank:>2}  {}", self.row(line))?;
        }
        let player = with_limits(&self.player, &self.limits);
        let nodes = counted(self.nodes, "node");
        writeln!(f, "\nDepth {}, by {player}: {nodes} in {:.2} s.", self.depth, self.seconds)?;
        match &self.forced_win {
            Some(win @ Solution::Win { line, .. }) => writeln!(f, "Solver: {win}: {}", self.written(line)),
            Some(solution) => writeln!(f, "Solver: {solution}."),
            None => Ok(()),
        }
    }
}
