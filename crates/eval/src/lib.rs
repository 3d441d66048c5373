//! Lines of Action evaluators and their weights files.
