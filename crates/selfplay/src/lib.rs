//! Generating, relabelling and analysing Lines of Action games.
