//! Starts a new problem.
