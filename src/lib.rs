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

// docs/architecture.md has the layers, and tests/judge/layers.rs holds the imports to them.
mod api;
mod base;
mod compare;
mod contest;
mod declaration;
mod engine;
mod formats;
mod model;
mod report;
mod sandbox;
mod score;
mod server;
mod statement;
mod toolchain;
mod workflows;

pub use api::{Case, Checker, Error, Report, Run};
pub use base::Level as Sandbox;
pub use model::Verdict;

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub use contest::scoring::workload::Workload;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
