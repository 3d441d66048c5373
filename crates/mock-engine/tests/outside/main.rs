//! Games, matches and tuning with outside engines, most of which misbehave.

mod fixtures;
mod games;
mod imports;
mod matches;
mod tuning;
