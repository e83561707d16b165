//! `judge check`.

use super::Exit;
use crate::compare::{Bound, Tolerance};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    tolerance: ToleranceArgs,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ToleranceArgs {
    /// Accept a number at most this far from the answer [default: 1e-6, unless --rel-tol is given]
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    abs_tol: Option<Bound>,
    /// Accept a number that is off by at most this share of the answer
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    rel_tol: Option<Bound>,
}

impl ToleranceArgs {
    /// `None` if neither flag was given.
    pub fn tolerance(&self) -> Option<Tolerance> {
        (self.abs_tol.is_some() || self.rel_tol.is_some())
            .then(|| Tolerance::new(self.abs_tol.clone(), self.rel_tol.clone()))
    }
}

pub fn run(_: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("this command is not built yet")
}
