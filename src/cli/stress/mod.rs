//! `judge stress`.

mod replay;
mod report;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};

use self::report::Report;
use super::options::{self, HostArgs, ProblemArgs};
use super::progress::Progress;
use super::submission::SubmissionArgs;
use super::{Exit, console};
use crate::base::units::{self, show_count};
use crate::declaration::Declaration;
use crate::formats::{self, Overrides};
use crate::model::{AnswerSource, CaseSettings, Problem, Verdict};
use crate::toolchain::build::Profile;
use crate::workflows::stress::{self, Activity, Failure, Request};

const USUAL_SEARCH: Duration = Duration::from_secs(10);
const USUAL_SHRINK_SECONDS: u32 = 60;
/// With only a generator, shrinking is a search among more seeds, which gains less the longer it runs.
const USUAL_GENERATOR_SHRINK_SECONDS: u32 = 10;

/// Search for an input on which a submission fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress football solution.cpp
  judge stress problems/paths fast.cpp --reference brute.py --where 'n <= 8' --save
  judge stress . fast.cpp --reference brute.py --input 'int n in 1..9\\nint a[n] in -5..5'")]
pub struct Args {
    /// A name from `judge list`, a folder of cases, or a problem's folder or zip
    problem: PathBuf,
    #[command(flatten)]
    submission: SubmissionArgs,
    /// How long to search [default: 10, unless --tries is given]
    #[arg(long, value_name = "S", value_parser = units::parse_time, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Stop after trying this many different inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    tries: Option<u64>,
    /// How long to shrink a failure [default: 60, or 10 with only a generator]
    #[arg(long, value_name = "S")]
    shrink_seconds: Option<u32>,
    /// Build the submission with sanitizers and LOCAL, widen its limits, and show all of its stderr
    #[arg(long)]
    debug: bool,
    /// Which inputs are drawn; the same seed gives the same failure
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Add the failing input, with the reference's answer, to the problem's test data
    #[arg(long)]
    save: bool,
    /// Try only the input in this file
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// What an input looks like, as `input` in problem.toml says it, with \n between lines [default: the problem's own]
    #[arg(long, value_name = "DECLARATION")]
    input: Option<String>,
    /// Keep to the inputs that meet a condition, such as 'n <= 8'
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// A program that prints one input, given a seed as its last argument [default: the problem's own]
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// How an interactor's answer file is made [default: the problem's own, or else guessed from its cases]
    #[arg(long, value_name = "SOURCE", value_parser = options::one_of(&AnswerSource::ALL, AnswerSource::name))]
    answers: Option<AnswerSource>,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: options::Format,
    #[command(flatten)]
    overrides: ProblemArgs,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let overrides = args.overrides.overrides(&args.host)?;
    let mut problem = formats::load_draft(&args.problem, &overrides)?;
    let own_declaration = problem.authoring.declaration.clone();
    let request = args.request(&mut problem, &overrides)?;
    let cases = args.save.then(|| stress::folder_for_cases(&problem)).transpose().map_err(|reason| {
        anyhow!(
            "--save cannot add a case to {}: {reason}; without it, the input is kept in a file",
            problem.name
        )
    })?;
    let judge = args.host.judge([&problem])?;

    let progress = Progress::endless(&request.submission.name());
    let mut found = stress::run(&judge, &problem, &request, |activity| {
        progress.say(&match activity {
            Activity::Searching { tried } => format!("searching: {} tried", show_count(tried, "input")),
            Activity::Shrinking { verdict, bytes } => {
                format!("shrinking a {verdict}: {}", show_count(bytes, "byte"))
            }
        });
    })?;
    drop(progress);

    let failure = found.failure.as_ref();
    let verdict = failure.map_or(Verdict::Accepted, |failure| failure.result.verdict);
    let with_input = failure.filter(|failure| !failure.input.is_empty());
    // `--input` may allow what the problem does not.
    let invalid =
        with_input.zip(own_declaration).and_then(|(failure, own)| own.validate(&failure.input).err());
    // Without the reference's answer there is no case.
    let wanted = cases.filter(|_| verdict != Verdict::JudgeError);
    let cases = wanted.as_deref().filter(|_| invalid.is_none());
    let kept = with_input.map(|failure| keep(failure, !found.is_unchecked, cases));
    let file = kept.as_ref().and_then(|kept| kept.as_deref().ok());
    let saved = file.filter(|_| cases.is_some());
    if saved.is_some() && found.is_unchecked {
        found
            .notices
            .push("the saved case has no answer; write one beside it, or `judge run` gives it JE".into());
    }
    // Such as that the new case is in no group.
    if let Some(grown) = saved.and_then(|_| formats::load_draft(&args.problem, &overrides).ok()) {
        found.notices.extend(grown.notices.into_iter().filter(|notice| !problem.notices.contains(notice)));
    }
    let report = Report {
        problem: &problem.name,
        request: &request,
        sandbox: judge.level(),
        found: &found,
        saved,
        replay: file.map(|file| replay::command(std::env::args_os(), file, invalid.is_some())),
    };
    report.write(args.format)?;
    found.guesses.iter().for_each(|guess| console::note(guess));
    found.notices.iter().for_each(|notice| console::warning(notice));
    match kept {
        Some(Err(error)) if cases.is_some() => return Err(error),
        Some(Err(error)) => console::warning(&format!("{error:#}")),
        _ => {}
    }
    if let Some(invalid) = invalid.filter(|_| wanted.is_some()) {
        bail!(
            "--save added no case, since the declaration of {} rejects the input: {invalid}; keep --input within \
             it. The replay command names the file that the input is kept in",
            problem.name
        );
    }
    if let Some(failure) = failure.filter(|_| verdict == Verdict::JudgeError) {
        console::error(&anyhow!("{}", failure.result.message.lines().next().unwrap_or_default()));
    }
    Ok(verdict.into())
}

impl Args {
    /// Also applies the flags that change the problem.
    fn request(&self, problem: &mut Problem, overrides: &Overrides) -> anyhow::Result<Request> {
        if self.answers.is_some() {
            ensure!(
                problem.task.interactor().is_some(),
                "--answers is only for a problem with an interactor"
            );
            problem.authoring.answers = self.answers;
        }
        if let Some(given) = &self.generator {
            problem.authoring.generator = Some(options::program("generator", given)?);
        }
        if let Some(notation) = &self.input {
            problem.authoring.declaration =
                Some(Declaration::parse(&notation.replace("\\n", "\n")).context("--input")?);
        }
        let mut declaration = problem.authoring.declaration.clone();
        for condition in &self.conditions {
            let whole = declaration.context("--where needs variables; declare them with --input")?;
            declaration =
                Some(whole.narrowed(condition).map_err(|cause| anyhow!("--where '{condition}': {cause}"))?);
        }
        // A package's last group is commonly the one with no extra limits.
        let last = problem.cases.iter().rfind(|case| !case.is_sample).or(problem.cases.last());
        let usual_shrink =
            if declaration.is_some() { USUAL_SHRINK_SECONDS } else { USUAL_GENERATOR_SHRINK_SECONDS };
        Ok(Request {
            profile: Profile::debug_if(self.debug),
            submission: self.submission.source()?,
            declaration,
            settings: last.map_or_else(
                || overrides.applied(&problem.case_settings),
                |case| CaseSettings { subtasks: Vec::new(), ..(*case.settings).clone() },
            ),
            seed: self.seed,
            search_time: self.seconds.or(self.tries.is_none().then_some(USUAL_SEARCH)),
            max_inputs: self.tries,
            shrink_time: Duration::from_secs(self.shrink_seconds.unwrap_or(usual_shrink).into()),
            replay: self.replay.clone(),
        })
    }
}

fn keep(failure: &Failure, has_answer: bool, cases: Option<&Path>) -> anyhow::Result<PathBuf> {
    match cases {
        Some(folder) => stress::save_case(failure, has_answer, folder)
            .with_context(|| format!("cannot save the case in {}", folder.display())),
        None => stress::save_for_replay(failure).context("cannot keep the input for a replay"),
    }
}
