//! Games and books, through the crate's public interface.

mod books;
mod lists;
mod pgn;
mod properties;
mod samples;
mod sgf;
