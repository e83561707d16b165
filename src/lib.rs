//! A competitive-programming judge that is exact, safe and needs no set-up.
//!
//! Judge your own solution on your own test data in a `#[test]`:
//!
//! ```
//! # fn main() -> Result<(), domare::Error> {
//! # let folder = tempfile::tempdir().unwrap();
//! # std::fs::write(folder.path().join("1.in"), "0.5\n").unwrap();
//! # std::fs::write(folder.path().join("1.ans"), "0.5000001\n").unwrap();
//! # let (cases, solution) = (folder.path(), "/bin/cat");
//! domare::Run::new(cases).judge(solution)?.assert_accepted();
//! # Ok(())
//! # }
//! ```
//!
//! `cases` is a folder of `X.in` and `X.ans` files, or any other problem that `judge run` takes.
//! `solution` is a source or an executable, such as `env!("CARGO_BIN_EXE_solution")`.

// Each group of modules imports only from the groups above it.
mod folders;
mod locks;
mod source;
mod spelling;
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
mod run;
mod score;

mod judge;

mod api;
mod contest;
mod doctor;
mod export;
mod generate;
mod scaffold;
mod stress;
mod verify;

pub use api::{Case, Checker, Error, Report, Run};
pub use sandbox::Level as Sandbox;
pub use verdict::Verdict;

#[doc(hidden)]
pub mod cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
