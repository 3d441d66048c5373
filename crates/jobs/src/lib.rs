//! Numbered work, run in parallel, delivered in order and resumed.
