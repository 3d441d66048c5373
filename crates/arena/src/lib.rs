//! Matches, statistics, ratings and tuning.
