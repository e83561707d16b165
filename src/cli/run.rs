//! `judge run`.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use globset::{Glob, GlobSetBuilder};

use super::options::{HostArgs, ProblemArgs};
use super::progress::{self, Progress};
use super::submission::SubmissionArgs;
use super::{Exit, console, watch};
use crate::engine::{Job, Redo, SkipPolicy, Stage, Transcripts};
use crate::model::{Cause, Outcome, Problem, Source, Verdict};
use crate::report::{gradescope, json, junit, text};
use crate::toolchain::build::Profile;

/// Judge a submission on every case of a problem
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run football solution.cpp
  judge run path/to/cases --time-limit 1 -- python3 solution.py
  judge run package.zip Main.java --format json")]
pub struct Args {
    /// A name from `judge list`, a folder of cases, or a problem's folder or zip
    pub problem: PathBuf,
    #[command(flatten)]
    submission: SubmissionArgs,
    /// Run only the cases whose name, or folder, matches this
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Run only the cases of this subtask
    #[arg(long = "subtask", value_name = "NAME")]
    subtasks: Vec<String>,
    /// Stop at the first case that fails
    #[arg(long)]
    fail_fast: bool,
    /// Save each case's whole stdout, stderr and transcript in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Judge again whenever the submission or the test data changes: only what changed, last failure first
    #[arg(long)]
    watch: bool,
    /// Show every failure in full, every transcript, and the compiler's warnings
    #[arg(short, long)]
    verbose: bool,
    /// Build with sanitizers and LOCAL, widen the limits, and show all output and stderr
    #[arg(long)]
    debug: bool,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub overrides: ProblemArgs,
    #[command(flatten)]
    pub host: HostArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    Gradescope,
}

pub fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.verbose |= args.debug;
    let source = args.submission.source()?;
    let problem = args.overrides.load(&args.problem, &args.host)?;
    if args.watch {
        return watch::run(&args, &source, problem);
    }
    Ok(judge(&args, source, problem, None)?.verdict.into())
}

/// Judges and reports. `failed` names the cases that failed in the run before, if there was one. They are run first.
pub fn judge(
    args: &Args,
    source: Source,
    problem: Problem,
    failed: Option<&[String]>,
) -> anyhow::Result<Outcome> {
    let mut cases = select(&problem, &args.cases)?;
    if !args.subtasks.is_empty() {
        let wanted = cases_of_subtasks(&problem, &args.subtasks)?;
        cases.retain(|case| wanted.contains(case));
        ensure!(
            !cases.is_empty(),
            "no case of {} is selected; check --subtask and --case, or run `judge gen`",
            problem.name
        );
    }
    cases.sort_by_key(|&case| !failed.unwrap_or_default().contains(&problem.cases[case].name));
    if let Some(folder) = &args.keep {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {} for --keep", folder.display()))?;
    }
    let judge = args.host.judge([&problem])?.reporting(progress::of_stages(&problem.name));
    // A reused result has no output to keep.
    let reuses = args.watch && args.keep.is_none();
    let redo = if failed.is_some() { Redo::Nothing } else { Redo::Results };
    let judge = if reuses { judge.remembering("watch", &problem, redo) } else { judge };
    let name_width = text::column_width(cases.iter().map(|&case| &*problem.cases[case].name));

    let prepared = judge.prepare(problem, Stage::ALL)?;
    let mut progress = Progress::new(cases.len(), &source.name());
    let job = Job {
        skip_policy: if args.fail_fast { SkipPolicy::FailFast } else { SkipPolicy::Never },
        cases: Some(cases),
        keep: args.keep.clone(),
        transcripts: if args.verbose { Transcripts::All } else { Transcripts::FirstFailure },
        whole_evidence: args.verbose,
        profile: Profile::debug_if(args.debug),
        ..Job::new(&prepared, source)
    };
    let outcome = judge.judge_one(job, |case| {
        progress.step();
        if args.format == Format::Text {
            progress.show(&text::case_line(case, name_width));
        }
    })?;
    drop(progress);
    report(args, &prepared.problem, &outcome)?;
    Ok(outcome)
}

fn report(args: &Args, problem: &Problem, outcome: &Outcome) -> std::io::Result<()> {
    match args.format {
        Format::Text => console::show(&text::summary(
            outcome,
            if args.verbose { usize::MAX } else { text::FAILURES_SHOWN },
        ))?,
        Format::Json => console::emit(|out| json::write(outcome, out))?,
        Format::Junit => console::emit(|out| junit::write(outcome, out))?,
        Format::Gradescope => console::emit(|out| gradescope::write(outcome, problem, out))?,
    }
    if args.verbose && outcome.verdict != Verdict::CompileError && !outcome.compile_message.is_empty() {
        console::note(&format!("the compiler said:\n{}", outcome.compile_message));
    }
    let shows =
        |cause| outcome.cases.iter().flat_map(|case| &case.evidence).any(|it| it.cause == Some(cause));
    if args.debug && shows(Cause::NoOutput) {
        console::note("look for a `freopen` under `#ifdef LOCAL` or `#ifndef ONLINE_JUDGE`, which now runs");
    }
    if shows(Cause::Prompt) {
        console::note("to allow prompts, add --checker last-numbers or --checker last-tokens");
    }
    outcome.guesses.iter().for_each(|guess| console::note(guess));
    outcome.notices.iter().for_each(|notice| console::warning(notice));
    // On a terminal, the summary has just said it.
    let was_seen = args.format == Format::Text && std::io::stdout().is_terminal();
    if let Some(reason) = outcome.judge_error().filter(|_| !was_seen) {
        console::error(&anyhow::anyhow!("{}", reason.lines().next().unwrap_or_default()));
    }
    Ok(())
}

/// A package's group may be named without its `secret/`.
fn cases_of_subtasks(problem: &Problem, names: &[String]) -> anyhow::Result<HashSet<usize>> {
    let subtasks = problem.scoring.subtasks();
    let mut cases = HashSet::new();
    for name in names {
        let called = |name: &str| subtasks.iter().find(|(known, _)| *known == name);
        let (_, own) = called(name).or_else(|| called(&format!("secret/{name}"))).with_context(|| {
            let known = Vec::from_iter(subtasks.iter().map(|(name, _)| *name)).join(", ");
            let known = if known.is_empty() { "none; --case selects cases by name" } else { &known };
            format!("`{name}` is not a subtask of {}, which has {known}", problem.name)
        })?;
        cases.extend(own);
    }
    Ok(cases)
}

/// The indices of the cases that match. With no pattern, that is all of them.
fn select(problem: &Problem, patterns: &[String]) -> anyhow::Result<Vec<usize>> {
    let mut is_selected = vec![patterns.is_empty(); problem.cases.len()];
    for pattern in patterns {
        let mut globs = GlobSetBuilder::new();
        for form in [pattern, &format!("{}/**", pattern.trim_end_matches('/'))] {
            globs.add(Glob::new(form).with_context(|| format!("--case {pattern}"))?);
        }
        let globs = globs.build()?;
        let matching = |by_last_part: bool| {
            let is_match = |name: &str| name == pattern || globs.is_match(name);
            let names = problem
                .cases
                .iter()
                .map(|case| case.name.rsplit('/').next().filter(|_| by_last_part).unwrap_or(&case.name));
            Vec::from_iter(names.enumerate().filter(|(_, name)| is_match(name)).map(|(index, _)| index))
        };
        let found = Some(matching(false)).filter(|found| !found.is_empty()).unwrap_or_else(|| matching(true));
        let example = problem.cases.first().map_or("", |case| &case.name);
        ensure!(
            !found.is_empty(),
            "no case of {} matches `{pattern}`; their names are like `{example}`",
            problem.name
        );
        found.into_iter().for_each(|case| is_selected[case] = true);
    }
    Ok((0..problem.cases.len()).filter(|&case| is_selected[case]).collect())
}
