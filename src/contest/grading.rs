//! Judges everyone's submissions into the database.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::config::Config;
use super::import::{Imported, Importer, Submission, Takes, list, log, normalized};
use super::manifest::{Manifest, ShardInfo, Timed};
use super::out::Out;
use super::readings::{self, Reading};
use super::rules::Rules;
use super::shard::Shard;
use super::standings::{Identical, Judged, ProblemInfo, Warning};
use super::store::{self, Id, Results};
use super::summary::Summary;
use super::{Error, hiding, identical, listing};
use crate::base::{Level, key, spelling};
use crate::engine::{Event, Job, Judge, Prepared, RULES_VERSION, Settings, SkipPolicy, Stage};
use crate::model::{Problem, Source, TaskType, Verdict};

pub struct Request {
    pub problems: Vec<Problem>,
    pub submissions: PathBuf,
    /// Set if `submissions` is the log of a timed contest.
    pub contest: Option<Config>,
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// With one problem: whether a file in a contestant's folder counts whatever it is called.
    pub any_name: bool,
    /// Whether cases that can no longer change a score are skipped.
    pub fail_fast: bool,
    /// The contestants and problems whose stored results are not to be used. An empty list is all.
    pub rejudge: Option<Vec<String>>,
}

/// How many cases this invocation ran, and how many it took from the database.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    pub run: usize,
    pub reused: usize,
}

/// What is gathered while judging. Outcomes go straight to the database.
#[derive(Default)]
struct Totals {
    counts: Counts,
    guesses: BTreeSet<String>,
    /// The submissions that have a result.
    stored: HashSet<Id>,
}

/// A submission with readings left to judge, and its best result so far.
type Pending<'a> = (&'a Submission, Option<Judged>);

/// A contest that is ready to be judged.
pub struct Grading<'a> {
    out: &'a Out,
    judge: Judge,
    problems: Vec<Prepared>,
    /// With only the shard's submissions, if this is one.
    imported: Imported,
    identical: Vec<Identical>,
    rules: Option<Rules>,
    shard_info: Option<ShardInfo>,
    skip_policy: SkipPolicy,
    rejudge: Option<Vec<String>>,
}

/// The rows of `--submissions`, if that is a CSV file.
enum Listed {
    Nothing,
    List(Vec<list::Row>),
    Log(Vec<log::Row>),
}

impl Listed {
    fn paths_to_hide(&self) -> BTreeSet<PathBuf> {
        match self {
            Self::Nothing => BTreeSet::new(),
            Self::List(rows) => rows.iter().filter_map(list::Row::path_to_hide).collect(),
            Self::Log(rows) => rows.iter().filter_map(|row| row.listed.path_to_hide()).collect(),
        }
    }
}

/// Refuses problems that cannot be told apart, and a host with no sandbox unless that was asked for.
pub fn check_setup(problems: &[Problem], settings: &Settings) -> Result<(), Error> {
    let names: Vec<_> = problems.iter().map(|problem| normalized(&problem.name)).collect();
    if let Some(index) = (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        return Err(Error::DuplicateProblem(problems[index].name.clone()));
    }
    if settings.sandbox.is_none() && Level::best() == Level::Off { Err(Error::NoSandbox) } else { Ok(()) }
}

impl Request {
    /// Checks the request before anything is written to `out`.
    pub fn check(&self, out: &Path) -> Result<(), Error> {
        check_setup(&self.problems, &self.settings)?;
        if Some(self.submissions.canonicalize().map_err(|cause| self.unreadable(cause))?)
            == out.canonicalize().ok()
        {
            return Err(Error::OutIsTaken { path: out.to_owned(), role: "the folder of submissions" });
        }
        self.listed(out).map(drop)
    }

    fn unreadable(&self, cause: impl ToString) -> Error {
        Error::Submissions { path: self.submissions.clone(), cause: cause.to_string() }
    }

    fn problem_names(&self) -> Vec<String> {
        self.problems.iter().map(|problem| problem.name.clone()).collect()
    }

    /// The canonical paths of the problems and of `out`, which are never part of a submission.
    fn reserved_folders(&self, out: &Path) -> Vec<PathBuf> {
        let problems = self.problems.iter().flat_map(|problem| [&*problem.root, &*problem.data]);
        problems.chain([out]).filter_map(|folder| folder.canonicalize().ok()).collect()
    }

    fn listed(&self, out: &Path) -> Result<Listed, Error> {
        let (path, problems, reserved) =
            (&self.submissions, self.problem_names(), self.reserved_folders(out));
        let is_list = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")) && !path.is_dir();
        let listed = match &self.contest {
            Some(config) => log::read(path, &config.rules, &problems, &reserved).map(Listed::Log),
            None if is_list => list::read(path, &problems, &reserved).map(Listed::List),
            None => Ok(Listed::Nothing),
        };
        listed.map_err(|cause| self.unreadable(cause))
    }

    fn refuse_links_into<'p>(&self, private: impl Iterator<Item = &'p PathBuf>) -> Result<(), Error> {
        let private: HashSet<PathBuf> =
            HashSet::from_iter(private.filter_map(|path| path.canonicalize().ok()));
        for Problem { name, linked, .. } in &self.problems {
            if let Some(target) =
                linked.iter().find(|target| target.ancestors().any(|path| private.contains(path)))
            {
                return Err(Error::LinkedIn { problem: name.clone(), target: target.clone() });
            }
        }
        Ok(())
    }

    /// Finds the submissions and builds the problems' own programs.
    pub fn prepare(mut self, out: &Out) -> Result<Grading<'_>, Error> {
        let (names, ignored) = (self.problem_names(), self.reserved_folders(&out.folder));
        let listed = self.listed(&out.folder)?;
        let (private, files) = ([self.submissions.clone(), out.real_folder.clone()], listed.paths_to_hide());
        self.refuse_links_into(private.iter().chain(&files))?;
        self.settings.hidden.extend(private.into_iter().chain(hiding::cover(&files, &self.settings.exposed)));
        let judge = Judge::new(self.settings)?;
        let importer = Importer {
            submissions: &self.submissions,
            problems: &names,
            takes: &Vec::from_iter(self.problems.iter().map(|problem| Takes {
                outputs: matches!(problem.task, TaskType::OutputOnly(_)),
                functions: problem.submissions.grader.is_some() || problem.submissions.include.is_some(),
            })),
            languages: judge.builder().languages(),
            any_name: self.any_name,
            ignored: &ignored,
            work: &out.unpacked(),
        };
        let mut imported = match (listed, &self.contest) {
            (Listed::Log(rows), Some(config)) => importer.import_log(rows, config),
            (Listed::List(rows), _) => importer.import_list(rows),
            _ => importer.import_folder()?,
        };
        let known = || names.iter().chain(&imported.contestants).map(String::as_str);
        let is_known = |name: &&String| known().any(|other| normalized(other) == normalized(name));
        if let Some(unknown) = self.rejudge.iter().flatten().find(|name| !is_known(name)) {
            let nearest = spelling::nearest(unknown, known()).map(str::to_owned);
            return Err(Error::NothingToRejudge { name: unknown.clone(), nearest });
        }

        let problems: Vec<_> = self
            .problems
            .into_iter()
            .map(|problem| judge.prepare(problem, Stage::ALL))
            .collect::<Result<_, _>>()?;
        let shard_info = self.shard.map(|shard| {
            let submissions = digest(&judge, &problems, &imported)?;
            let problems = problems.iter().map(|problem| judge.fingerprint(problem).to_string()).collect();
            Ok::<_, Error>(ShardInfo {
                shard,
                problems,
                submissions,
                fail_fast: self.fail_fast,
                rules_version: RULES_VERSION,
            })
        });
        let shard_info = shard_info.transpose()?;
        let identical = identical::find(&imported.submissions, &names, judge.builder().languages());
        if let Some(shard) = self.shard {
            imported.submissions = shard.select(&imported.submissions).into_iter().cloned().collect();
        }
        let rules = self.contest.map(|config| config.rules);
        let skip_policy = skip_policy(rules.as_ref(), self.fail_fast);
        let rejudge = self.rejudge.map(|names| names.iter().map(|name| normalized(name)).collect());
        Ok(Grading { out, judge, problems, imported, identical, rules, shard_info, skip_policy, rejudge })
    }
}

/// Under ICPC's rules the first failure decides, so nothing after it is run.
pub fn skip_policy(rules: Option<&Rules>, fail_fast: bool) -> SkipPolicy {
    match fail_fast {
        _ if rules.is_some_and(Rules::is_icpc) => SkipPolicy::FailFast,
        true => SkipPolicy::Lazy,
        false => SkipPolicy::Never,
    }
}

/// Covers everyone's names and programs, with the versions of the compilers and runtimes that those need.
fn digest(judge: &Judge, problems: &[Prepared], imported: &Imported) -> Result<String, Error> {
    let programs = judge.each("hashing", &imported.submissions, |(): &mut (), submission| {
        let problem = &problems[submission.problem].problem;
        let identify = |reading: &Reading| {
            let identity = judge.identify(problem, &Source::from(reading.source.clone().ok()?)).ok()?;
            Some(identity.fingerprint)
        };
        let each = |reading| (submission.contestant.clone(), submission.problem, identify(reading));
        Vec::from_iter(submission.readings.iter().map(each))
    })?;
    let untimed = key::of("submissions", (&imported.contestants, programs.concat()));
    let times =
        Vec::from_iter(imported.submissions.iter().filter_map(|each| Some(each.stamp?.time.to_string())));
    Ok(if times.is_empty() { untimed } else { key::of("timed submissions", (untimed, times)) }.to_string())
}

impl Grading<'_> {
    pub fn warnings(&self) -> &[Warning] {
        &self.imported.warnings
    }

    /// What was guessed about the problems, each after its problem's name.
    pub fn guesses(&self) -> impl Iterator<Item = String> {
        let problems = self.problems.iter().map(|prepared| &prepared.problem);
        problems.flat_map(|problem| problem.guesses.iter().map(|guess| format!("{}: {guess}", problem.name)))
    }

    /// How many times [`Grading::run`] will call `on_case`.
    pub fn cases(&self) -> usize {
        let judged =
            self.imported.submissions.iter().filter(|submission| submission.readings[0].source.is_ok());
        judged.map(|submission| self.problem(submission).cases.len()).sum()
    }

    /// Tells `on_case` of each case whether it had to be run. Also returns what was guessed of the sources that were built.
    pub fn run(self, on_case: &mut (dyn FnMut(bool) + Send)) -> Result<(Counts, BTreeSet<String>), Error> {
        let store = &self.out.store;
        store.begin_run()?;
        if self.rejudge.as_ref().is_some_and(Vec::is_empty) {
            store.clear_results()?;
        }
        let mut totals = Totals::default();
        let all = self.imported.submissions.iter().map(|submission| (submission, None));
        let (rejudged, others): (Vec<_>, _) = all.partition(|(submission, _)| self.is_rejudged(submission));
        for (mut pending, results) in [(rejudged, store.fresh_results()?), (others, store.results())] {
            let mut round = 0;
            while !pending.is_empty() {
                pending = self.judge_all(pending, round, &results, &mut totals, on_case)?;
                round += 1;
            }
        }
        store.finish_run(&self.manifest(), &totals.stored)?;
        Ok((totals.counts, totals.guesses))
    }

    /// Judges one reading of each submission, and returns the submissions that need their next.
    fn judge_all<'s>(
        &'s self,
        mut pending: Vec<Pending<'s>>,
        round: usize,
        results: &Results,
        Totals { counts, guesses, stored }: &mut Totals,
        on_case: &mut (dyn FnMut(bool) + Send),
    ) -> Result<Vec<Pending<'s>>, Error> {
        let mut next = Vec::new();
        let mut weigh = |(submission, best): &mut Pending<'s>, judged: Judged| {
            let (submission, prepared) = (*submission, &self.problems[submission.problem]);
            let unjudged = |shown: &str, fault| self.judge.unjudged(prepared, shown, Some(fault));
            let is_rival = submission.readings[round].is_rival;
            let result = match readings::weigh(&prepared.problem, best.take(), is_rival, judged, unjudged) {
                ControlFlow::Continue(best) if round + 1 < submission.readings.len() => {
                    next.push((submission, best));
                    None
                }
                ControlFlow::Continue(best) => best,
                ControlFlow::Break(result) => Some(result),
            };
            let Some(result) = result else { return Ok(()) };
            let own = result.outcome.guesses.iter().skip(prepared.problem.guesses.len());
            guesses.extend(own.map(|guess| format!("{}: {guess} in `judge run`", result.outcome.submission)));
            let (contestant, problem) = (submission.contestant.clone(), prepared.problem.name.clone());
            let key = store::Key { stamp: submission.stamp, contestant, problem };
            let summary = Summary::of(&result.outcome, &prepared.problem);
            self.out.store.put(&key, &summary, &result).map(|id| _ = stored.insert(id))
        };
        let (mut entries, mut started) = (Vec::new(), Vec::new());
        for entry in &mut pending {
            let submission = entry.0;
            let Reading { shown, source, .. } = &submission.readings[round];
            let prepared = &self.problems[submission.problem];
            tracing::debug!(
                "{shown} is tried as the submission of {} to {}",
                submission.contestant,
                prepared.problem.name
            );
            match source {
                Ok(files) => {
                    let job = Job::new(prepared, Source::from(files.clone()));
                    entries.push(Job { name: shown.clone(), skip_policy: self.skip_policy, ..job });
                    started.push((entry, &files.path));
                }
                Err(fault) => {
                    let outcome = self.judge.unjudged(prepared, shown, Some(fault.clone()));
                    weigh(entry, Judged { outcome, files: Vec::new() })?;
                }
            }
        }
        let mut saved: Result<(), store::Error> = Ok(());
        self.judge.judge_all(&entries, Some(results), &mut |event| {
            saved = results.check().and_then(|()| match event {
                Event::Case { result, reused } => {
                    let was_run = !reused && result.verdict != Verdict::Skipped;
                    counts.run += usize::from(was_run);
                    counts.reused += usize::from(reused);
                    if round == 0 {
                        on_case(was_run);
                    }
                    Ok(())
                }
                Event::Done { job, outcome } => {
                    let (entry, path) = &mut started[job];
                    let files = listing::read(path, self.judge.builder().languages(), &outcome.problem);
                    weigh(entry, Judged { outcome: *outcome, files })
                }
            });
            if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        saved.and_then(|()| results.check())?;
        Ok(next)
    }

    fn problem(&self, submission: &Submission) -> &Problem {
        &self.problems[submission.problem].problem
    }

    fn is_rejudged(&self, submission: &Submission) -> bool {
        let names = [&submission.contestant, &self.problem(submission).name];
        self.rejudge.iter().flatten().any(|wanted| names.iter().any(|name| normalized(name) == *wanted))
    }

    /// The contest, as far as it is known before the judging.
    pub fn manifest(&self) -> Manifest {
        let info = |prepared| ProblemInfo::new(&self.judge, prepared, self.problems.iter());
        Manifest {
            problems: self.problems.iter().map(info).collect(),
            contestants: self.imported.contestants.clone(),
            origins: self.imported.origins.clone(),
            warnings: self.imported.warnings.clone(),
            identical: self.identical.clone(),
            late_warnings: BTreeSet::new(),
            sandbox: self.judge.level(),
            shard_info: self.shard_info.clone(),
            timed: self.rules.clone().map(|rules| Timed::new(rules, self.judge.builder().languages())),
        }
    }
}
