//! `judge grade`.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::Exit;
use super::marks::MarkArgs;
use super::options::{HostArgs, ProblemArgs};
use super::progress::Progress;
use super::standings::{self, OutArgs};
use crate::base::text::shell_word;
use crate::contest::config::Config;
use crate::contest::{Request, Shard};
use crate::model::Problem;

/// Grade a contest: judge everyone's submissions, and write a scoreboard and a report
#[derive(clap::Args)]
#[command(after_help = "\
The same command resumes after any interruption, and runs only what has changed.
It exits 0 whatever the verdicts, and 2 if any score is incomplete.

Examples:
  judge grade football darts --submissions handins.zip --out results
  judge grade problems/* --submissions handins --out results --feedback
  judge grade football --submissions moodle.zip --roster worksheet.csv --out results
  judge grade problems/* --submissions handins/list.csv --out results
  judge grade --contest contest.toml --submissions log.csv --out results
  judge grade problems/* --submissions handins --out shards/2 --shard 2/8")]
pub struct Args {
    /// Names from `judge list`, folders of cases, or problems' folders or zips
    #[arg(required_unless_present = "contest", value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A contest.toml with the problems, the times and the scoring; --submissions is then a CSV log with the
    /// columns contestant,problem,time,file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["problems", "any_name", "adjust", "late_penalty"])]
    contest: Option<PathBuf>,
    /// CONTESTANT/PROBLEM.EXT or CONTESTANT/PROBLEM/ for each, a download from Moodle or Canvas, or a
    /// CSV list with the columns contestant,problem,file
    #[arg(long, value_name = "DIR_ZIP_OR_CSV")]
    submissions: PathBuf,
    #[command(flatten)]
    out: OutArgs,
    /// With one problem: judge each contestant's folder, even if no file in any is named after the problem
    #[arg(long)]
    any_name: bool,
    /// Skip the cases that can no longer change a score
    #[arg(long)]
    fail_fast: bool,
    /// Run cases again though their results are stored: all, or with =NAME one contestant's or problem's
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    rejudge: Option<Vec<String>>,
    /// Grade part I of N, counting from 1; `judge merge` joins them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    marks: MarkArgs,
    #[command(flatten)]
    overrides: ProblemArgs,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    ensure!(!args.any_name || args.problems.len() == 1, "--any-name needs a contest of one problem");
    ensure!(
        args.shard.is_none() || !args.out.feedback,
        "a shard has only part of each contestant's work; give --feedback to `judge merge`"
    );
    ensure!(
        args.shard.is_none() || args.marks.is_empty(),
        "a shard has only part of each contestant's work; give --roster, --adjust and --late-penalty to `judge merge`"
    );
    ensure!(!args.out.thaw || args.contest.is_some(), "--thaw needs a contest with a freeze; give --contest");
    let marking = args.marks.read()?;
    let contest = args.contest.as_deref().map(Config::read).transpose()?;
    let problems = load_problems(&args, contest.as_ref().map_or(&args.problems, |config| &config.problems))?;
    let request = Request {
        settings: args.host.settings(&problems),
        problems,
        submissions: args.submissions,
        contest,
        shard: args.shard,
        any_name: args.any_name,
        fail_fast: args.fail_fast,
        rejudge: args.rejudge,
    };
    request.check(&args.out.folder)?;
    let out = args.out.open()?;
    let grading = request.prepare(&out)?;
    grading.guesses().for_each(|guess| super::console::note(&guess));
    standings::warn(grading.warnings());
    let marks = marking.check(&grading.manifest())?;
    standings::warn(marks.warnings());

    let mut to_run = grading.cases();
    let progress = Progress::new(to_run, "cases");
    // Take reused cases off the total: counting them as steps would spoil the time estimate.
    let (counts, guesses) = grading.run(&mut |was_run| {
        to_run -= usize::from(!was_run);
        if was_run {
            progress.step_of(to_run)
        }
    })?;
    drop(progress);
    guesses.iter().for_each(|guess| super::console::note(guess));
    args.out.publish(&out, counts, &marks)
}

/// Loads the problems. `--rejudge NAME`, without `=`, makes NAME a problem, so its errors suggest the `=`.
fn load_problems(args: &Args, paths: &[PathBuf]) -> anyhow::Result<Vec<Problem>> {
    let words = Vec::from_iter(std::env::args_os());
    let follows_rejudge =
        |path: &Path| words.windows(2).any(|pair| pair[0] == "--rejudge" && pair[1] == path);
    let remedy = |name: &str| {
        format!("to rejudge one contestant or problem, write `--rejudge={}`, with `=`", shell_word(name))
    };
    let mut problems: Vec<Problem> = Vec::new();
    for path in paths {
        problems.push(args.overrides.load(path, &args.host).map_err(|error| {
            match follows_rejudge(path) {
                true => anyhow!(
                    "{}; without it the name is read as a problem: {error:#}",
                    remedy(&path.to_string_lossy())
                ),
                false => error,
            }
        })?);
    }
    for (_, problem) in paths.iter().zip(&problems).filter(|(path, _)| follows_rejudge(path)) {
        let times = problems.iter().filter(|other| other.name == problem.name).count();
        ensure!(times == 1, "{}; without it the problem is given twice", remedy(&problem.name));
    }
    Ok(problems)
}
