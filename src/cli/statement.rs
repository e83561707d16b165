//! `judge statement`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::options::HostArgs;
use super::{Exit, console, progress};
use crate::base::folders;
use crate::base::text::printable_line;
use crate::engine::Stage;
use crate::formats::{self, native};
use crate::model::Problem;
use crate::statement;

/// Write a problem's statement as a web page, with its limits, subtasks and samples
///
/// statement.md becomes DIR/NAME.html, and each statement.LANG.md becomes DIR/NAME.LANG.html. A page needs no other
/// file, and prints on A4.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge statement football --out pages")]
pub struct Args {
    /// A name from `judge list`, or a problem's folder or zip
    problem: PathBuf,
    /// The folder to put the pages in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let problem = formats::load_draft(&args.problem, &args.host.overrides())?;
    let sources = statement::sources(&problem);
    ensure!(
        !sources.is_empty(),
        "{} has no statement; write it in Markdown as {} in its folder",
        args.problem.display(),
        native::STATEMENT
    );
    let problem = prepare(&args.host, problem)?;
    let pages = sources.iter().map(|source| statement::render(&problem, source));
    let pages = pages.collect::<Result<Vec<_>, _>>()?;

    let mut seen = HashSet::new();
    let notices = pages.iter().flat_map(|page| &page.notices);
    notices.filter(|notice| seen.insert(*notice)).for_each(|notice| console::warning(notice));
    for (source, page) in sources.iter().zip(&pages) {
        let language = source.language.as_ref().map(|language| format!(".{language}")).unwrap_or_default();
        let path = args.out.join(format!("{}{language}.html", problem.name));
        folders::write_atomic(&path, |file| file.write_all(page.html.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        console::show(&format!("{}\n", printable_line(&path.to_string_lossy())))?;
    }
    Ok(Exit::Passed)
}

/// Makes what a page needs, which is only the samples unless the time limit has to be measured.
fn prepare(host: &HostArgs, mut problem: Problem) -> anyhow::Result<Problem> {
    let judge = host.judge([&problem])?.reporting(progress::of_stages(&problem.name));
    let prepare = |problem, stages| {
        let prepared = judge.prepare(problem, stages)?;
        prepared.fault.iter().for_each(|fault| console::warning(fault));
        anyhow::Ok(prepared.problem)
    };
    if problem.timing.inference.is_some() {
        return prepare(problem, Stage::ALL);
    }
    if problem.answers_are_outputs() {
        let mut samples = problem.clone();
        samples.cases.retain(|case| case.is_sample);
        let made = prepare(samples, &[Stage::Inputs, Stage::Answers])?.cases;
        problem
            .cases
            .iter_mut()
            .filter(|case| case.is_sample)
            .zip(made)
            .for_each(|(case, made)| *case = made);
    }
    Ok(problem)
}
