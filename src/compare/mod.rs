//! Compares an output with an answer, streaming both.

use serde::{Deserialize, Serialize};

/// The rules of one comparison.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Comparison {}

/// How close the numbers of an accepted output came to the bound.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Precision {}
