//! Folds case results into a score.
