//! `judge merge`.

use std::path::PathBuf;

use super::Exit;
use super::marks::MarkArgs;
use super::progress::Progress;
use super::standings::{self, OutArgs};
use crate::contest::Shards;

/// Join the shards of `judge grade --shard` into the results of the whole contest
#[derive(clap::Args)]
#[command(after_help = "\
It reads only each shard's results.sqlite, and refuses missing, repeated or mismatched shards.

Example:
  judge merge shards/* --out results")]
pub struct Args {
    /// The --out folder of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    marks: MarkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let shards = Shards::check(&args.shards, &args.out.folder)?;
    standings::warn(shards.warnings());
    let marking = args.marks.read()?;
    let marks = marking.check(shards.manifest())?;
    standings::warn(marks.warnings());
    let out = args.out.open()?;
    let progress = Progress::new(args.shards.len(), "shards");
    let counts = shards.merge(&out, || progress.step())?;
    drop(progress);
    args.out.publish(&out, counts, &marks)
}
