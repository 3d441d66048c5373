//! Lines of Action positions, moves, games and their text.
