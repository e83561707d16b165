//! The scoreboard of a timed contest, with no judging and no file.

use anyhow::{Result, ensure};
use domare::Workload;

use crate::timing::Target::AtMost;
use crate::timing::{ratio, time_warm};
use crate::workdir::Workdir;

pub fn scale(_: &Workdir) -> Result<()> {
    let [small, large] = [10_000, 100_000].map(|submissions| {
        let contest = Workload::new(submissions);
        move || -> Result<()> {
            ensure!(contest.score() == submissions, "not all were scored");
            Ok(())
        }
    });
    // A busy host interrupts a long run more often than a short one, so the two are made equally long.
    let [small, large] = time_warm(21, [&|| (0..10).try_for_each(|_| small()), &large])?;
    ratio("Scoring 100,000 submissions / 10,000", &large, &small.each_of(10), AtMost(12.0));
    Ok(())
}
