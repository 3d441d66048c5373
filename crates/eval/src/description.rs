//! Weights in words.

use std::fmt;

use loa_rules::{Move, Position};
use loa_wording::{excerpt, grouped, printable};
use serde::Serialize;

use crate::linear::FEATURES;
use crate::net::InputSets;
use crate::{Architecture, Linear, Net, Provenance, Weights};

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
    Linear {
        divisor: i32,
        weights: Vec<Term>,
    },
    Net {
        input_sets: InputSets,
        inputs: usize,
        width: usize,
        tied: bool,
        policy: bool,
        parameters: usize,
        unused_units: usize,
        clipped_weights: usize,
    },
}

#[derive(Debug, Serialize)]
struct Term {
    name: &'static str,
    weight: i32,
    /// What one more of the feature adds to the score.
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
    let architecture = parts.architecture;
    let Architecture { inputs: input_sets, width, tied, policy } = architecture;
    let (ours, theirs) = parts.output.split_at(architecture.units());
    let unused = ours.iter().zip(theirs).filter(|&(&ours, &theirs)| ours == 0 && theirs == 0).count();
    // An empty region has a row of zeros, which is not trained.
    let zeros = architecture.inputs().regions.len() * architecture.units();
    Shape::Net {
        input_sets,
        inputs: architecture.inputs().count,
        width,
        tied,
        policy,
        parameters: parts.tensors().iter().map(|values| values.len()).sum::<usize>() + 1 - zeros,
        unused_units: unused * architecture.symmetries().len(),
        clipped_weights: parts.rows.iter().filter(|weight| weight.abs() == architecture.max_hidden()).count(),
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
            Shape::Net { input_sets, inputs, width, tied, policy, parameters, unused_units, clipped_weights } => {
                let [inputs, parameters, clipped] =
                    [inputs, parameters, clipped_weights].map(|&count| grouped(count as u64));
                writeln!(f, "A net of width {width}, with {parameters} integer parameters.")?;
                let regions = input_sets.iter().map(|set| set.name).collect::<Vec<_>>().join(" and ");
                writeln!(f, "Its {inputs} inputs are the patterns of pieces in the board's {regions}.")?;
                writeln!(f, "They feed {width} units for each side's view, and those feed one score.")?;
                if *tied {
                    writeln!(f, "The units are tied, so the score is the same in all eight symmetries of the board.")?;
                }
                if *policy {
                    writeln!(f, "They also feed a policy, which rates each move for the search.")?;
                }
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
