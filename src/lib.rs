//! A competitive-programming judge that is exact, safe and needs no set-up.

// Each group of modules imports only from the groups above it.
mod folders;
mod source;
mod text;
mod units;
mod verdict;

mod compare;
mod declaration;
mod language;
mod sandbox;

mod build;
mod outcome;
mod problem;

mod report;
mod score;

mod contest;
mod doctor;
mod export;
mod generate;
mod scaffold;
mod stress;
mod verify;

#[doc(hidden)]
pub mod cli;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
