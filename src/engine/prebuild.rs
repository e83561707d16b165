//! Fills the cache with all of a problem's builds, on every worker. Whatever needs a program later reports any failure.

use super::compile::as_submitted;
use super::result_cache::WithOwnNames;
use super::{Error, Judge, ResultCache};
use crate::model::{CaseResult, JurySubmission, Problem, Source, Verdict};
use crate::toolchain::build;

impl Judge {
    /// Builds the problem's own programs, and these submissions.
    pub fn prebuild(&self, problem: &Problem, submissions: &[JurySubmission]) -> Result<(), Error> {
        let tools = problem.tools().map(|tool| (tool, false));
        let programs = Vec::from_iter(tools.chain(submissions.iter().map(|jury| (&jury.source, true))));
        let can_use_precompiled =
            self.each("reading sources", &programs, |(), &(source, is_submission)| {
                let source = if is_submission { as_submitted(problem, source) } else { source.clone() };
                self.builder.expect(&source, self.jobs)
            })?;
        // One worker starts precompiling at once, while the others build what cannot use it.
        let first = can_use_precompiled.iter().position(|&can| can);
        let mut order = Vec::from_iter(0..programs.len());
        order.sort_by_key(|&index| (Some(index) != first, can_use_precompiled[index]));
        self.each("building", &order, |(), &index| match programs[index] {
            (source, true) => _ = self.prebuild_submission(problem, source),
            (source, false) => _ = self.builder.build(source, None),
        })?;
        Ok(())
    }

    /// The cache keeps no failed build, so the memo is told of one.
    fn prebuild_submission(&self, problem: &Problem, source: &Source) -> Result<(), build::Error> {
        let identity = self.identify(problem, source)?;
        self.admit(problem, &identity)?;
        let key = self.compile_key(problem, &identity);
        let memo = WithOwnNames { cache: &*self.memo, renamed: &identity.renamed };
        if memo.get(&key).is_none()
            && let Err(build::Error::Compile(message)) = self.compile(problem, source, None)
            && self.identify(problem, source)?.fingerprint == identity.fingerprint
        {
            memo.put(&key, &CaseResult::new("", Verdict::CompileError, message));
        }
        Ok(())
    }
}
