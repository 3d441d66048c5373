//! The training loop and its report.
