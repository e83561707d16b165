//! Builds a problem's checkers and interactor, and detects the conventions that are not declared.

use super::Prepared;
use crate::base::key;
use crate::engine::checker::{self, BuiltChecker};
use crate::engine::tool::BuiltTool;
use crate::engine::{Judge, JudgeError, Spool};
use crate::model::{Case, Checker, JurySubmission, Problem};

impl Judge {
    pub(super) fn build_checker(
        &self,
        role: &str,
        Checker { program, convention, gives_scores }: &Checker,
        problem: &Problem,
    ) -> Result<Checker<BuiltChecker>, JudgeError> {
        let messages = problem.authoring.jury_submissions.iter().flat_map(JurySubmission::messages);
        let tool = self.build_tool(&format!("the {role} {}", program.name()), program, problem)?;
        let program = BuiltChecker {
            tool: BuiltTool { limits: problem.checker_limits.unwrap_or(tool.limits), ..tool },
            submitted: None,
            points_are_shares: !problem.policy.absolute_points,
            gives_measures: problem.scoring.has_thresholds(),
            expected_messages: messages.map(str::to_owned).collect(),
            crash_reports: self.builder.languages().crash_reports().to_vec(),
        };
        Ok(Checker { program, convention: *convention, gives_scores: *gives_scores })
    }

    /// Tries each checker on a `sample` case with its input and answer, or else on the problem's first that has both.
    pub fn detect_conventions(
        &self,
        prepared: &mut Prepared,
        sample: Option<(&Case, [Spool; 2])>,
    ) -> Result<(), JudgeError> {
        if !prepared.lacks_a_convention() {
            return Ok(());
        }
        let is_own = sample.is_none();
        let own = || prepared.problem.cases.iter().find_map(|case| Some((case, prepared.files(case).ok()?)));
        let Some((case, [input, answer])) = sample.or_else(own) else { return Ok(()) };
        let mut guesses = Vec::new();
        let task = prepared.task.try_map(|_, checker| {
            if checker.convention.is_some() {
                return Ok(checker.clone());
            }
            // A given sample's texts are not in the case's files.
            let key = || Some(key::of("convention", (checker, prepared.case_key(case).filter(|_| is_own)?)));
            let convention = self
                .memo
                .get_or_try(key, || checker::detect_convention(checker, [&input, &answer], &case.settings))?;
            guesses.push(format!(
                "{} is called in the {} convention, as trial runs suggest; `convention` in problem.toml or \
                 --checker-convention overrides that",
                checker.program.tool.title,
                convention.name()
            ));
            Ok::<_, JudgeError>(Checker { convention: Some(convention), ..checker.clone() })
        })?;
        prepared.task = task;
        guesses.into_iter().for_each(|guess| prepared.problem.add_guess(guess));
        Ok(())
    }
}

impl Prepared {
    pub fn lacks_a_convention(&self) -> bool {
        self.task.programs().any(|checker| checker.convention.is_none())
    }
}
