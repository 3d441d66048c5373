//! Lines of Action games as text: PGN, SGF, move lists and books.
