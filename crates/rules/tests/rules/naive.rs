//! The rules as a rule book states them, square by square.

use loa_rules::{BitBoard, Move, Position, Square};

fn step(square: Square, (files, ranks): (i8, i8), times: i8) -> Option<Square> {
    Square::new((square.file() as i8 + files * times) as u8, (square.rank() as i8 + ranks * times) as u8)
}

fn directions() -> impl Iterator<Item = (i8, i8)> {
    (-1..=1).flat_map(|files| (-1..=1).map(move |ranks| (files, ranks))).filter(|&direction| direction != (0, 0))
}

pub fn is_connected(pieces: BitBoard) -> bool {
    let mut reached: Vec<Square> = pieces.into_iter().take(1).collect();
    while let Some(next) =
        pieces.into_iter().find(|&piece| !reached.contains(&piece) && reached.iter().any(|r| r.distance(piece) == 1))
    {
        reached.push(next);
    }
    reached.len() == pieces.len() as usize
}

pub fn legal_moves(position: &Position) -> Vec<Move> {
    if is_connected(position.us()) || is_connected(position.them()) {
        return Vec::new();
    }
    let mut moves = Vec::new();
    for from in position.us() {
        for direction in directions() {
            let line = (-7..=7).filter_map(|times| step(from, direction, times));
            let length = line.filter(|&square| position.owner(square).is_some()).count() as i8;
            let Some(to) = step(from, direction, length) else { continue };
            let jumps_enemy = (1..length).any(|times| position.them().has(step(from, direction, times).unwrap()));
            if !jumps_enemy && !position.us().has(to) {
                moves.push(Move::new(from, to));
            }
        }
    }
    if moves.is_empty() {
        moves.push(Move::PASS);
    }
    moves.sort();
    moves
}
