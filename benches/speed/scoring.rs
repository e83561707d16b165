//! The scoreboard of a timed contest, with no judging and no file.

use anyhow::{Result, ensure};
use domare::Workload;

use crate::timing::Target::AtMost;
use crate::timing::{ratio, time_warm};
use crate::workdir::Workdir;

const CONTESTANTS: usize = 500;

pub fn scale(_: &Workdir) -> Result<()> {
    let scorer = |submissions, contestants| {
        let contest = Workload::new(submissions, contestants);
        move || -> Result<()> {
            ensure!(contest.score() == submissions, "not all were scored");
            Ok(())
        }
    };
    let (small, longer, larger) =
        (scorer(10_000, CONTESTANTS), scorer(100_000, CONTESTANTS), scorer(100_000, 10 * CONTESTANTS));
    // A busy host interrupts a long run more often than a short one, so they are made about equally long.
    let [small, longer, larger] = time_warm(21, [&|| (0..10).try_for_each(|_| small()), &longer, &larger])?;
    let small = small.each_of(10);
    ratio("Scoring 100,000 submissions / 10,000, both from 500 contestants", &longer, &small, AtMost(12.0));
    ratio("The same, with the 100,000 from 5,000 contestants", &larger, &small, AtMost(12.0));
    Ok(())
}
