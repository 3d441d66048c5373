//! Sampling, fitting and quantising evaluators.
