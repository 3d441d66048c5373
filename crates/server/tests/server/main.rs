//! The real binary, through its API.

mod faults;
mod limits;
mod operator;
mod play;
mod sandbox;
mod seating;
mod waiting;
