//! Admits and builds a submission, and gives it its limits. Every command does that here.

use std::sync::Arc;
use std::time::Duration;

use super::Judge;
use super::checker::SubmittedFiles;
use super::rerun::ExclusiveGate;
use crate::base::units::Limits;
use crate::model::{Files, Problem, Source};
use crate::toolchain::build::{self, Identity, Profile, Program};

/// A built program, and the limits that it is judged under.
#[derive(Clone)]
pub struct Submission {
    pub program: Arc<Program>,
    pub limits: Limits,
    /// Whether the output limit is only a default, which gives way to a large answer.
    pub has_default_output_limit: bool,
    /// Why the time limit may be too low. A `TLE` is then a judge error.
    pub time_limit_flaw: Option<String>,
    /// Whether it is stopped right at the CPU limit, so that a near miss is not told from a clear one.
    pub stops_at_limit: bool,
    /// Set if the problem's checkers start among them.
    pub files: Option<Arc<SubmittedFiles>>,
}

impl Judge {
    /// `time_limit` replaces the problem's. Only [`build::Error::Compile`] is the submission's fault.
    pub fn compile(
        &self,
        problem: &Problem,
        source: &Source,
        time_limit: Option<Duration>,
    ) -> Result<Submission, build::Error> {
        self.compile_in(Profile::Normal, problem, source, time_limit)
    }

    /// A debug build gets wider limits.
    pub fn compile_in(
        &self,
        profile: Profile,
        problem: &Problem,
        source: &Source,
        time_limit: Option<Duration>,
    ) -> Result<Submission, build::Error> {
        self.compile_behind(&self.gate, profile, problem, source, time_limit)
    }

    pub(super) fn compile_behind(
        &self,
        gate: &ExclusiveGate,
        profile: Profile,
        problem: &Problem,
        source: &Source,
        time_limit: Option<Duration>,
    ) -> Result<Submission, build::Error> {
        if self.outputs(problem, source)?.is_some() {
            return Err(build::Error::Unsupported(format!(
                "{} holds outputs, and this command needs a program",
                source.name()
            )));
        }
        // Identifying a source reads all of it once more, so it is done only where it can refuse it.
        if !problem.submissions.languages.is_empty() {
            self.admit(problem, &self.identify(problem, source)?)?;
        }
        let source = self.in_encoding_of(problem, as_submitted(problem, source));
        let program = gate.shared(|| self.builder.build_in(profile, &source, problem.build_limits))?;
        let limits = self.limits(problem, program.identity.language.as_deref(), time_limit);
        let limits = program.debug.as_ref().map_or(limits, |debug| debug.relax(limits));
        let files = match &source {
            Source::Files(files) if problem.policy.checkers_see_submission => {
                let (own, built) = (self.builder.gather(files)?.tree, program.command(limits).own_files);
                Some(Arc::new(SubmittedFiles { own, built }))
            }
            _ => None,
        };
        Ok(Submission {
            files,
            program: Arc::new(program),
            limits,
            has_default_output_limit: !problem.states_output_limit,
            stops_at_limit: false,
            time_limit_flaw: problem.timing.flaw.clone(),
        })
    }

    /// A submission's language and fingerprint. It builds nothing.
    pub fn identify(&self, problem: &Problem, source: &Source) -> Result<Identity, build::Error> {
        if let Some(outputs) = self.outputs(problem, source)? {
            return Ok(Identity::of_content(outputs.key(Limits::GENEROUS.output)));
        }
        self.builder.identify(&self.in_encoding_of(problem, as_submitted(problem, source)))
    }

    /// Refuses a language that the problem does not allow.
    pub(super) fn admit(&self, problem: &Problem, identity: &Identity) -> Result<(), build::Error> {
        let Some(language) = identity.language.as_deref() else { return Ok(()) };
        let allowed = &problem.submissions.languages;
        if allowed.is_empty() || allowed.iter().any(|name| self.builder.languages().matches(name, language)) {
            return Ok(());
        }
        let allowed = allowed.join(", ");
        Err(build::Error::Compile(format!("{} takes only {allowed}, not {language}", problem.name)))
    }

    pub(super) fn limits(&self, problem: &Problem, language: Option<&str>, time: Option<Duration>) -> Limits {
        let cpu = time.unwrap_or(problem.limits.cpu).mul_f64(self.time_factor(problem, language));
        Limits { cpu, ..problem.limits }
    }

    /// A factor for the language itself, such as `pypy3`, outranks one for its family, such as `python`.
    pub(super) fn time_factor(&self, problem: &Problem, language: Option<&str>) -> f64 {
        let (factors, languages) = (&problem.timing.factors, self.builder.languages());
        let factor = language.and_then(|language| {
            let of_family = || factors.iter().find(|(name, _)| languages.matches(name, language));
            factors.get(language).or_else(|| Some(of_family()?.1))
        });
        factor.copied().unwrap_or(1.0)
    }
}

/// Adds what the problem says of building submissions, or of this very one if it is a jury submission.
pub(super) fn as_submitted(problem: &Problem, source: &Source) -> Source {
    let Source::Files(given) = source else { return source.clone() };
    let Files { path, language, entry, args, .. } = (**given).clone();
    let real_path = path.canonicalize().ok();
    let of_jury = problem.authoring.jury_submissions.iter().find_map(|jury| match &jury.source {
        Source::Files(files) if files.path == path || Some(&files.path) == real_path.as_ref() => {
            Some(&**files)
        }
        _ => None,
    });
    let base = of_jury.cloned().unwrap_or_else(|| problem.submissions.files_at(path.clone()));
    let (language, entry) = (language.or(base.language), entry.or(base.entry));
    Source::from(Files { path, language, entry, args, ..base })
}
