//! A summary as people read it.

use std::fmt::{self, Display, Formatter};

use loa_wording::{counted, printable};

use super::Align::{Left, Right};
use super::{Duel, LeftOut, MatchEnd, MatchSummary, PlayerSummary, Speed, TextTable};
use crate::statistics::signed;
use crate::{EloBounds, EloInterval, PRIOR, Rating, Sprt, SprtState, SprtVerdict};

/// A cross table of more players would not fit a terminal.
const MAX_CROSS_TABLE: usize = 16;

impl Display for MatchSummary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.duel {
            // A duel alone would not show the ratings that were asked for.
            Some(duel) if self.anchors.iter().any(|anchor| anchor.elo != 0.0) => {
                write!(f, "{duel}\n\n")?;
                self.write_tournament(f)?;
            }
            Some(duel) => duel.fmt(f)?,
            None => self.write_tournament(f)?,
        }
        let conduct = self.conduct();
        if conduct.width() > 1 {
            write!(f, "\n{conduct}")?;
        }
        if self.left_out != LeftOut::default() {
            write!(f, "\n\nNot counted: {}.", self.left_out)?;
        }
        if self.finish == Some(MatchEnd::Repeating) {
            f.write_str("\nThe match ended early, as the players only repeat their games. Give it more openings.")?;
        }
        Ok(())
    }
}

impl MatchSummary {
    fn cells(&self, cell: impl Fn(&PlayerSummary) -> String) -> impl Iterator<Item = String> {
        self.players.iter().map(cell)
    }

    fn write_tournament(&self, f: &mut Formatter) -> fmt::Result {
        let interval = |rating: &Rating| match rating.elo {
            _ if self.is_anchor(&rating.name) => "anchor".into(),
            Some(_) => EloInterval { elo: None, ..rating.interval() }.to_string(),
            None => "not connected".into(),
        };
        let mut table = TextTable::default()
            .column("#", Right, (1..=self.players.len()).map(|rank| rank.to_string()))
            .column("Player", Left, self.cells(|p| p.rating.name.clone()))
            .column("Elo", Right, self.cells(|p| p.rating.elo.map_or_else(String::new, |elo| signed(elo, 0))))
            .column("95% interval", Right, self.cells(|p| interval(&p.rating)))
            .column("Games", Right, self.cells(|p| p.rating.games.to_string()))
            .column("Score", Right, self.cells(|p| percent(p.rating.points, p.rating.games)));
        if self.players.len() <= MAX_CROSS_TABLE {
            for (rank, opponent) in (1..).zip(&self.players) {
                let scores = self.cells(|player| self.score_against(&player.rating.name, &opponent.rating.name));
                table = table.column(&format!("vs {rank}"), Right, scores);
            }
        }
        write!(f, "{} players, {} games\n{table}\n\n", self.players.len(), self.games())?;
        write!(f, "Joint maximum-likelihood ratings. Prior: {PRIOR}.")?;
        if self.unconnected().next().is_some() {
            let anchors: Vec<_> = self.anchors.iter().map(|anchor| format!("`{}`", printable(&anchor.name))).collect();
            write!(
                f,
                "\nNo chain of games leads from {} to the players that are not connected.",
                anchors.join(" or ")
            )?;
        }
        Ok(())
    }

    fn score_against(&self, player: &str, opponent: &str) -> String {
        let tally = self.pairings.iter().find_map(|pairing| match [&pairing.player, &pairing.opponent] {
            names if names == [player, opponent] => Some(pairing.tally),
            names if names == [opponent, player] => Some(pairing.tally.reversed()),
            _ => None,
        });
        tally.map_or_else(|| "-".into(), |tally| percent(tally.points(), tally.games()))
    }

    /// Each player's speed and faults.
    fn conduct(&self) -> TextTable {
        let figures = |of: fn(Speed) -> Option<f64>| {
            self.cells(move |player| player.speed.and_then(of).map_or_else(String::new, rounded))
        };
        let faults = |player: &PlayerSummary| {
            let causes: Vec<_> = player.faults.iter().map(|(cause, games)| format!("{games} {cause}")).collect();
            if causes.is_empty() && self.finish.is_some() { "none".into() } else { causes.join(", ") }
        };
        TextTable::default()
            .column("Player", Left, self.cells(|player| player.rating.name.clone()))
            .column("Nodes/s", Right, figures(|speed| speed.nodes_per_second))
            .column("Nodes/move", Right, figures(|speed| speed.nodes_per_move))
            .column("ms/move", Right, figures(|speed| Some(1000.0 * speed.seconds_per_move)))
            .column("Faults", Left, self.cells(faults))
    }
}

impl Display for Duel {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { tally, estimate, .. } = self;
        if let Some([player, opponent]) = &self.names {
            writeln!(f, "{} against {}", printable(player), printable(opponent))?;
        }
        write!(f, "Games  {}", tally.games())?;
        if tally.games() == 0 {
            return Ok(());
        }
        if let Some([losses, draws, wins]) = self.results() {
            write!(f, ": {wins} won, {draws} drawn, {losses} lost")?;
        }
        writeln!(f, " ({})", percent(tally.points(), tally.games()))?;
        if tally.is_paired() {
            writeln!(f, "Pairs  {:?} with 0, ½, 1, 1½ and 2 points", tally.pairs.0)?;
        } else {
            writeln!(f, "Pairs  not all games have one, so each game counts by itself")?;
        }
        let method = if estimate.elo_error95.is_some() { "95% interval" } else { "95% likelihood interval" };
        write!(f, "Elo    {estimate} (logistic, {method})")?;
        if let Some(nelo) = estimate.nelo {
            write!(f, "\nnElo   {nelo:+.1} (normalized)")?;
        }
        match estimate.los {
            Some(0.9995..) => f.write_str("\nLOS    above 99.9%")?,
            Some(..0.0005) => f.write_str("\nLOS    below 0.1%")?,
            Some(los) => write!(f, "\nLOS    {:.1}%", 100.0 * los)?,
            None => {}
        }
        self.sprt.map_or(Ok(()), |(test, state)| {
            write!(f, "\nSPRT   {}\n       {}", test.progress_text(state), test.verdict_text(state))
        })
    }
}

impl Duel {
    /// The result so far, in one short line.
    pub(crate) fn live_line(&self) -> String {
        let [losses, draws, wins] = self.tally.results();
        let llr = self.sprt.map_or_else(String::new, |(test, state)| format!(", {}", llr_text(&test, state)));
        format!("+{wins} ={draws} -{losses}, Elo {}{llr}", self.estimate)
    }
}

impl Display for LeftOut {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let reasons = [
            (self.repeats, "that only repeated an earlier one"),
            (self.half_pairs, "without the other game of the pair"),
            (self.unfinished, "with no result"),
            (self.same_player, "with the same name on both sides"),
        ];
        let phrase = |&(games, why): &(u64, &str)| format!("{} {why}", counted(games, "game"));
        f.write_str(&reasons.iter().filter(|(games, _)| *games > 0).map(phrase).collect::<Vec<_>>().join(", "))
    }
}

impl Sprt {
    /// Its hypotheses, and the ratio beside its limits.
    pub fn progress_text(&self, state: SprtState) -> String {
        let EloBounds { elo0, elo1 } = self.bounds;
        format!("{} Elo {elo0} (H0) against {elo1} (H1): {}", self.model, llr_text(self, state))
    }

    /// What it has decided, if anything.
    pub fn verdict_text(&self, state: SprtState) -> String {
        match state.verdict {
            Some(SprtVerdict::H1) => format!("H1 accepted: the lead is above {}", self.bounds.elo0),
            Some(SprtVerdict::H0) => format!("H0 accepted: the lead is below {}", self.bounds.elo1),
            None => "no verdict yet: it needs more pairs".into(),
        }
    }
}

fn llr_text(test: &Sprt, state: SprtState) -> String {
    let [lower, upper] = test.llr_limits();
    format!("LLR {:.2} ({lower:.2}, {upper:.2})", state.llr)
}

fn percent(points: f64, games: u64) -> String {
    if games == 0 { String::new() } else { format!("{:.1}%", 100.0 * points / games as f64) }
}

/// About three significant digits.
fn rounded(value: f64) -> String {
    match value {
        1e6.. => format!("{:.2}M", value / 1e6),
        1e4.. => format!("{:.0}k", value / 1e3),
        100.0.. => format!("{value:.0}"),
        _ => format!("{value:.2}"),
    }
}
