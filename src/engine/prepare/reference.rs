//! Makes the answer to an input. This is the one place where the reference is run for that.

use crate::base::key::{self, Key};
use crate::base::units::Limits;
use crate::engine::checker::BuiltChecker;
use crate::engine::tool::BuiltTool;
use crate::engine::{Judge, JudgeError, Runner, Spool, Submission, WallLimit, started, task};
use crate::model::{AnswerSource, Case, Checking, Files, Grader, Problem, Source, TaskType, Verdict};
use crate::sandbox::OomWatcher;

/// Any number of workers can share it, each with a [`Runner`] of its own.
pub struct Reference {
    pub answers: AnswerSource,
    /// `None` if the problem has no reference program, which some sources of answers do not need.
    tool: Option<BuiltTool>,
    /// The problem's task, without its checkers.
    task: TaskType<BuiltChecker>,
}

impl Judge {
    /// Builds `program`, and the interactor if it is to play against that.
    pub fn reference(
        &self,
        problem: &Problem,
        program: Option<&Source>,
        answers: AnswerSource,
    ) -> Result<Reference, JudgeError> {
        let Some(source) = program else {
            return Ok(Reference { answers, tool: None, task: TaskType::default() });
        };
        if let Source::Files(files) = source
            && !files.path.exists()
        {
            return Err(JudgeError::new(format!(
                "the reference {} is not there; build or install it (`cargo build` puts `solver` beside \
                 `judge`), or name another with --reference",
                files.path.display()
            )));
        }
        let mut tool = self.build_tool(
            &format!("the reference {}", source.name()),
            &with_grader(problem, source),
            problem,
        )?;
        tool.limits = Limits {
            cpu: tool
                .limits
                .cpu
                .max(problem.limits.cpu)
                .max(problem.authoring.generator_time.unwrap_or_default()),
            memory: tool.limits.memory.max(problem.limits.memory),
            output: tool.limits.output.max(problem.limits.output),
        };
        let interactor = problem.task.interactor().filter(|_| answers != AnswerSource::Reference);
        let interactor = interactor.map(|interactor| self.build_checker("interactor", interactor, problem));
        // Whether there is a checker decides what a manager prints.
        let checking =
            if problem.task.interactor_judges_alone() { Checking::Unspecified } else { Checking::BuiltIn };
        Ok(Reference {
            answers,
            tool: Some(tool),
            task: problem.task.with(interactor.transpose()?, checking),
        })
    }
}

impl Reference {
    /// Replaces its generous limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { tool: self.tool.map(|tool| BuiltTool { limits, ..tool }), ..self }
    }

    pub fn has_program(&self) -> bool {
        self.tool.is_some()
    }

    pub fn can_answer(&self) -> bool {
        self.has_program() || !self.answers.runs_reference()
    }

    /// A worker's runner for the reference program. It checks no output.
    pub fn runner<'a>(&self, runner: &'a mut Option<Runner>) -> Result<&'a mut Runner, JudgeError> {
        started(runner, || {
            let BuiltTool { program, limits, level, .. } =
                self.tool.clone().ok_or_else(|| JudgeError::new("the problem has no reference"))?;
            Runner::with_executor(
                level,
                Submission {
                    program,
                    limits,
                    has_default_output_limit: true,
                    time_limit_flaw: None,
                    files: None,
                    stops_at_limit: false,
                },
                task::start(&self.task, task::Checks::None)?,
            )
        })
    }

    /// Any failure of the reference is a judge error.
    pub fn answer(
        &self,
        runner: &mut Option<Runner>,
        case: &Case,
        input: &Spool,
    ) -> Result<Spool, JudgeError> {
        match self.answers {
            AnswerSource::None => return Ok(Spool::default()),
            AnswerSource::Input => {
                return input.reader().and_then(Spool::copied).map_err(JudgeError::temporary_file);
            }
            AnswerSource::Reference | AnswerSource::Interactor => {}
        }
        // Nothing checks this output, and a program whose child the kernel killed may still exit with 0.
        for _ in 0..2 {
            let mut oom = OomWatcher::start();
            let run =
                self.runner(runner)?.execute(case, [input, &Spool::default()], WallLimit::Extended, None)?;
            let verdict = run.result.verdict;
            if oom.saw_kill() {
                tracing::debug!("the kernel killed a process while the reference ran on {}", case.name);
            } else if verdict == Verdict::Accepted {
                return Ok(run.output);
            } else {
                return Err(JudgeError {
                    message: match &self.tool {
                        Some(tool) => tool.with_module_remedy(run.result.message),
                        None => run.result.message,
                    },
                    exceeded: verdict.is_over_a_limit().then_some(verdict),
                });
            }
        }
        Err(JudgeError::new(OomWatcher::MESSAGE))
    }

    /// Covers all that decides its answers, but for the case.
    pub fn key(&self) -> Key {
        key::of("answers", (self.answers.name(), &self.tool, &self.task))
    }
}

/// The reference is built with the grader if there is one in its language. Otherwise it does its own input and output.
fn with_grader(problem: &Problem, source: &Source) -> Source {
    match (source, &problem.submissions.grader) {
        (Source::Files(files), Some(grader)) if files.grader.is_none() => {
            Files { grader: Some(Grader { is_optional: true, ..grader.clone() }), ..(**files).clone() }.into()
        }
        _ => source.clone(),
    }
}
