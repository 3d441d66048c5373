//! Each rank, file and diagonal of two squares or more. A line's pattern decides every move along it.

use loa_rules::Square;

use super::{Factor, InputSet, Occupant};

pub(super) const LINES: InputSet = InputSet { name: "lines", squares, factors, folding: None };

/// The ranks, the files, the rising diagonals and the falling ones, each with its squares from a1 towards h8.
fn squares(lane: usize) -> Vec<Square> {
    let is_on_line = |square: &Square| {
        let file = usize::from(square.file());
        let rank = usize::from(square.rank());
        match lane {
            0..8 => rank == lane,
            8..16 => file == lane - 8,
            16..29 => file + 6 == rank + lane - 16,
            29..42 => file + rank == lane - 28,
            _ => false,
        }
    };
    (0..64).map(Square::from_index).filter(is_on_line).collect()
}

/// The pattern wherever it lies, and its pieces, its pairs of neighbours and its legal moves.
fn factors(squares: &[Square], pattern: &[Occupant]) -> Vec<Factor> {
    let state = pattern.iter().rev().fold(0, |state, &occupant| 3 * state + occupant as usize);
    let mut factors = vec![Factor { kind: "pattern", key: [pattern.len(), state, 0] }];
    for (place, &piece) in pattern.iter().enumerate().filter(|&(_, &occupant)| occupant != Occupant::Empty) {
        let square = squares[place].index();
        factors.push(Factor { kind: "piece", key: [square, piece as usize, 0] });
        if pattern.get(place + 1) == Some(&piece) {
            factors.push(Factor { kind: "neighbours", key: [square, squares[place + 1].index(), piece as usize] });
        }
        for target in targets(pattern, place) {
            let kind = if pattern[target] == Occupant::Empty { "move" } else { "capture" };
            factors.push(Factor { kind, key: [square, squares[target].index(), piece as usize] });
        }
    }
    factors
}

/// The places to which the piece at `place` can move along its line.
fn targets(pattern: &[Occupant], place: usize) -> impl Iterator<Item = usize> {
    let piece = pattern[place];
    let distance = pattern.iter().filter(|&&occupant| occupant != Occupant::Empty).count();
    let is_legal = move |&target: &usize| {
        let crossed = place.min(target) + 1..place.max(target);
        pattern.get(target).is_some_and(|&landing| landing != piece)
            && pattern[crossed].iter().all(|&occupant| occupant == Occupant::Empty || occupant == piece)
    };
    [place.checked_sub(distance), Some(place + distance)].into_iter().flatten().filter(is_legal)
}
