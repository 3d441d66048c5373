//! Weights in words.

use std::fmt;

use loa_eval::linear::FEATURES;
use loa_eval::net::{INPUTS, MAX_HIDDEN, STATES, WINDOWS};
use loa_eval::{Linear, Net, Provenance, Weights};
use loa_rules::{Move, Position, excerpt, grouped, printable};
use serde::Serialize;

const OPENINGS_SHOWN: usize = 3;

/// What a weights file holds.
#[derive(Debug, Serialize)]
pub struct WeightsSummary {
    #[serde(flatten)]
    shape: Shape,
    /// The first player's score at the standard start, with no search.
    start_score: i16,
    /// The first moves that it likes best and least, with no search, and without their mirror images.
    first_moves: Vec<FirstMove>,
    provenance: Provenance,
}

#[derive(Debug, Serialize)]
#[serde(tag = "model", rename_all = "lowercase")]
enum Shape {
    Linear { divisor: i32, weights: Vec<Term> },
    Net { inputs: usize, width: usize, parameters: usize, unused_units: usize, clipped_weights: usize },
}

#[derive(Debug, Serialize)]
struct Term {
    name: &'static str,
    weight: i32,
    /// Of score, for one unit of the feature.
    points: f64,
    about: &'static str,
}

#[derive(Debug, Serialize)]
struct FirstMove {
    r#move: String,
    score: i16,
}

impl WeightsSummary {
    /// Describes weights that are already loaded.
    pub fn of(weights: &Weights) -> WeightsSummary {
        let start = Position::STANDARD;
        let mut moves: Vec<Move> = start.legal_moves().to_vec();
        moves.sort_by_key(|&mv| (start.play(mv).canonical_key(), mv));
        moves.dedup_by_key(|mv| start.play(*mv).canonical_key());
        let judged = |mv: Move| FirstMove { r#move: mv.to_string(), score: (-weights.evaluate(&start.play(mv))).0 };
        let mut first_moves: Vec<_> = moves.into_iter().map(judged).collect();
        first_moves.sort_by(|a, b| b.score.cmp(&a.score).then_with(|| a.r#move.cmp(&b.r#move)));
        WeightsSummary {
            shape: match weights {
                Weights::Linear(linear) => linear_shape(linear),
                Weights::Net(net) => net_shape(net),
            },
            start_score: weights.evaluate(&start).0,
            first_moves,
            provenance: weights.provenance().clone(),
        }
    }
}

fn linear_shape(linear: &Linear) -> Shape {
    let terms = FEATURES.iter().zip(linear.weights()).zip(linear.points());
    let terms =
        terms.map(|((feature, &weight), points)| Term { name: feature.name, weight, points, about: feature.about });
    Shape::Linear { divisor: linear.divisor(), weights: terms.collect() }
}

fn net_shape(net: &Net) -> Shape {
    let parts = net.parts();
    let (ours, theirs) = parts.output.split_at(parts.width);
    Shape::Net {
        inputs: INPUTS,
        width: parts.width,
        // Each window's empty state has a row of zeros, which is not trained.
        parameters: parts.rows.len() - WINDOWS * parts.width + parts.bias.len() + parts.output.len() + 1,
        unused_units: ours.iter().zip(theirs).filter(|&(&ours, &theirs)| ours == 0 && theirs == 0).count(),
        clipped_weights: parts.rows.iter().filter(|weight| weight.abs() == MAX_HIDDEN).count(),
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shape::Linear { weights, .. } => {
                let (used, unused): (Vec<_>, Vec<_>) = weights.iter().partition(|term| term.weight != 0);
                writeln!(f, "A linear evaluator that uses {} of {} features.", used.len(), weights.len())?;
                writeln!(
                    f,
                    "Each line gives what one more of a feature is worth to the mover; +100 is a 56% chance.\n"
                )?;
                for Term { name, points, about, .. } in used {
                    writeln!(f, "  {name:<20}{points:>+9.2}  {about}")?;
                }
                if !unused.is_empty() {
                    writeln!(f, "  The other {} weigh 0.", unused.len())?;
                }
                Ok(())
            }
            Shape::Net { inputs, width, parameters, unused_units, clipped_weights } => {
                let [inputs, parameters, clipped] =
                    [inputs, parameters, clipped_weights].map(|&count| grouped(count as u64));
                writeln!(f, "A net of width {width}, with {parameters} integer parameters.")?;
                writeln!(
                    f,
                    "Its {inputs} inputs are the {STATES} states of each of the {WINDOWS} 2x2 windows of the board."
                )?;
                writeln!(f, "They feed {width} units for each side's view, and those feed one score.")?;
                writeln!(
                    f,
                    "Units with no effect on the score: {unused_units}. Input weights at their limit: {clipped}."
                )
            }
        }
    }
}

impl fmt::Display for WeightsSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |moves: &mut dyn Iterator<Item = &FirstMove>| {
            let moves = moves.take(OPENINGS_SHOWN).map(|first| format!("{} ({:+})", first.r#move, first.score));
            moves.collect::<Vec<_>>().join(", ")
        };
        writeln!(
            f,
            "{}\nWith no search, it scores the start {:+} for the first player.",
            self.shape, self.start_score
        )?;
        writeln!(f, "First moves that it likes best: {}.", list(&mut self.first_moves.iter()))?;
        writeln!(f, "First moves that it likes least: {}.", list(&mut self.first_moves.iter().rev()))?;
        writeln!(
            f,
            "\n{}",
            if self.provenance.is_empty() { "It does not say where it came from." } else { "Provenance" }
        )?;
        self.provenance.iter().try_for_each(|(key, value)| writeln!(f, "  {} = {}", excerpt(key), printable(value)))
    }
}
