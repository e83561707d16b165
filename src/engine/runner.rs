//! One program on one case after another: run it, check what it printed, and gather the evidence.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case_files::stage_case_files;
use super::checker::{Checker, CheckerResult};
use super::doubt::{NEAR_MISS, doubt};
use super::interaction::{self, Judgement, Side};
use super::rules::{OutputChecker, Rules, from_reply};
use super::transcript::Transcript;
use super::{JudgeError, Spool, verdict};
use crate::base::units::{Limits, Usage};
use crate::base::{Level, folders, text};
use crate::model::{Case, CaseResult, Evidence, Rerun, Verdict};
use crate::sandbox::{Command, Exit, OomWatcher, Sandbox, Termination};
use crate::toolchain::build::Program;

/// An accepted case that used this share of the CPU limit is flagged.
const NEAR_LIMIT: f64 = 0.8;
/// How many times the wall limit a starved program is waited for.
const PATIENT_WALL: u32 = 8;
const HIDDEN_FILE_HINT: &str = "if it needs a file that the sandbox hides, add --expose PATH";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WallLimit {
    Normal,
    /// Waits past the wall limit. Only a program that was starved of CPU gains by it.
    Extended,
}

/// A result, and what the scheduler should know of it.
pub struct CaseRun {
    pub result: CaseResult,
    /// Why this failure may be the machine's doing.
    pub doubt: Option<Rerun>,
    pub over_cpu_limit: bool,
    /// Whether a checker ran out of time.
    pub stalled: bool,
    /// What the program printed.
    pub output: Spool,
}

pub struct Runner {
    program: Arc<Program>,
    limits: Limits,
    rules: Rules,
    sandbox: Sandbox,
    shortage: OomWatcher,
    output_checker: OutputChecker,
    interactor: Option<Checker>,
    /// Where each case's stdout and stderr are saved.
    keep: Option<PathBuf>,
}

/// One run of the program, before any checker has seen its output.
struct Pass {
    exit: Exit,
    output: Spool,
    failure: Option<verdict::Failure>,
    /// The interactor's.
    reply: Option<CheckerResult>,
}

impl Runner {
    pub fn start(rules: &Rules, program: Arc<Program>, limits: Limits) -> Result<Self, JudgeError> {
        Ok(Self {
            shortage: OomWatcher::start(),
            sandbox: Sandbox::start(rules.level, &program.view())?,
            output_checker: OutputChecker::start(rules)?,
            interactor: rules
                .interactor
                .as_ref()
                .map(|built| Checker::start(built, rules.level))
                .transpose()?,
            program,
            limits,
            rules: rules.clone(),
            keep: None,
        })
    }

    pub fn keeping(self, keep: Option<&Path>) -> Self {
        Self { keep: keep.map(Path::to_owned), ..self }
    }

    /// Judges a case from its files. Whatever goes wrong on the judge's side is a `JE` result.
    pub fn run(&mut self, case: &Case, wall_limit: WallLimit) -> CaseRun {
        let tried = self
            .rules
            .files(case)
            .and_then(|[input, answer]| self.play(case, &input, &answer, wall_limit, None));
        tried.unwrap_or_else(|fault| CaseRun::of_fault(case, fault))
    }

    /// Judges an input and an answer that are in no files, under the name and settings of `case`.
    pub fn run_on(&mut self, case: &Case, input: &Spool, answer: &Spool, wall_limit: WallLimit) -> CaseRun {
        self.play(case, input, answer, wall_limit, None)
            .unwrap_or_else(|fault| CaseRun::of_fault(case, fault))
    }

    /// Replays an interactive case through a relay.
    pub fn transcript(&mut self, case: &Case) -> Option<String> {
        self.interactor.as_ref()?;
        let [input, answer] = self.rules.files(case).ok()?;
        self.transcript_on(case, &input, &answer)
    }

    /// The same, for an input and an answer that are in no files.
    pub fn transcript_on(&mut self, case: &Case, input: &Spool, answer: &Spool) -> Option<String> {
        let transcript = Transcript::default();
        self.play(case, input, answer, WallLimit::Normal, Some(&transcript)).ok()?;
        Some(transcript.into_text())
    }

    /// What the program gives for an input, to be used as the answer. Any failure is a fault.
    pub fn answer(&mut self, case: &Case, input: &Spool) -> Result<Spool, JudgeError> {
        // Nothing checks this output, and a program that has lost a child may still exit with 0.
        for _ in 0..2 {
            self.interactor.iter().try_for_each(Checker::begin_case)?;
            let mut shortage = OomWatcher::start();
            let pass = self.pass(case, input, &Spool::default(), WallLimit::Extended, None)?;
            match (pass.failure, pass.reply) {
                _ if shortage.saw_kill() => {}
                (Some((_, message)), _) | (_, Some(CheckerResult { accepted: false, message, .. })) => {
                    return Err(JudgeError::new(message));
                }
                _ => return Ok(pass.output),
            }
        }
        Err(JudgeError::new(OomWatcher::MESSAGE))
    }

    fn play(
        &mut self,
        case: &Case,
        first_input: &Spool,
        answer: &Spool,
        wall_limit: WallLimit,
        transcript: Option<&Transcript>,
    ) -> Result<CaseRun, JudgeError> {
        if wall_limit == WallLimit::Extended {
            // A second run does not answer for what the kernel killed while it waited its turn.
            self.shortage = OomWatcher::start();
        }
        self.output_checker.begin_case()?;
        self.interactor.iter().try_for_each(Checker::begin_case)?;
        let (mut later_input, mut usage) = (None, Usage::default());
        for _ in 0..self.rules.passes.unwrap_or(1) {
            let input = later_input.as_ref().unwrap_or(first_input);
            let mut pass = self.pass(case, input, answer, wall_limit, transcript)?;
            usage = usage.max(pass.exit.usage);
            if transcript.is_none() {
                self.save(case, &pass)?;
            }
            if let Some((Verdict::RunTimeError, message)) = &pass.failure {
                self.program.check_dialect(message)?;
            }
            let (mut result, next_input) = match (pass.failure.take(), pass.reply.take()) {
                (Some((verdict, message)), _) => (CaseResult::new(&case.name, verdict, message), None),
                (None, Some(reply)) if !reply.accepted || !self.rules.checks_written() => {
                    from_reply(case, "interactor", reply)
                }
                (None, _) => self.output_checker.check_pass(case, [input, answer, &pass.output])?,
            };
            if next_input.is_none() {
                result.usage = usage;
                return Ok(self.conclude(result, pass, [input, answer]));
            }
            later_input = next_input;
        }
        Err(JudgeError::new(match self.rules.passes {
            Some(passes) => format!("the checker asked for more than the problem's {passes} passes"),
            None => "the checker wrote nextpass.in, but the problem is not multi-pass".to_owned(),
        }))
    }

    fn pass(
        &mut self,
        case: &Case,
        input: &Spool,
        answer: &Spool,
        wall_limit: WallLimit,
        transcript: Option<&Transcript>,
    ) -> Result<Pass, JudgeError> {
        let mut command = self.command(case, wall_limit);
        let stage_case_files =
            |files| stage_case_files(files, self.rules.level, self.program.view(), &mut command);
        let mut furnished = case.settings.files.as_deref().map(stage_case_files).transpose()?;
        let sandbox = furnished.as_mut().map_or(&mut self.sandbox, |(sandbox, _)| sandbox);
        let (program, limits) = (&self.program, self.limits);
        let failure = |exit: &Exit| {
            let out_of_memory =
                exit.termination != Termination::Exited(0) && program.reports_out_of_memory(&exit.stderr);
            verdict::failure(exit, limits, out_of_memory)
        };

        let Some(interactor) = &mut self.interactor else {
            let mut output = Spool::default();
            let exit =
                sandbox.run(&command, input.as_input().map_err(JudgeError::temporary_file)?, &mut output)?;
            return Ok(Pass { failure: failure(&exit), exit, output, reply: None });
        };
        let mut other = interactor.tool.command(&interactor.interactor_args(
            input,
            answer,
            &case.settings.checker_args,
        )?);
        other.wall += command.wall;
        let accepted = interactor.accepting_terminations();
        let exchange = interaction::run_interactive(
            Side { sandbox, command: &command },
            Side { sandbox: &mut interactor.tool.sandbox, command: &other },
            &Judgement {
                program_failed: &|exit| failure(exit).is_some(),
                interactor_accepted: &|exit| accepted.contains(&exit.termination),
            },
            transcript,
        )?;
        let (failure, reply) = exchange.rank(failure(&exchange.program), interactor)?;
        let starved = exchange.program.starved || exchange.interactor.starved;
        Ok(Pass { exit: Exit { starved, ..exchange.program }, output: interactor.written()?, failure, reply })
    }

    fn command(&self, case: &Case, wall_limit: WallLimit) -> Command {
        let mut command = self.program.command(self.limits);
        command.args.extend(case.settings.args.iter().map(Into::into));
        command.limits.cpu = self.limits.cpu.mul_f64(NEAR_MISS);
        command.wall = self.limits.wall() * if wall_limit == WallLimit::Extended { PATIENT_WALL } else { 1 };
        command
    }

    fn save(&self, case: &Case, pass: &Pass) -> Result<(), JudgeError> {
        let Some(folder) = &self.keep else { return Ok(()) };
        // These endings are no case's, so a folder of test data comes to no harm.
        let save = |ending, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let path = folder.join(format!("{}.{ending}", case.name));
            folders::write_whole(&path, fill).map_err(|cause| {
                JudgeError::new(format!("cannot write {}: {cause}; choose another --keep", path.display()))
            })
        };
        save("stdout", &|file| io::copy(&mut pass.output.reader()?, file).map(drop))?;
        save("stderr", &|file| file.write_all(&pass.exit.stderr))
    }

    fn conclude(&mut self, mut result: CaseResult, pass: Pass, [input, answer]: [&Spool; 2]) -> CaseRun {
        if result.verdict == Verdict::Accepted {
            result.near_limit = result.usage.cpu >= self.limits.cpu.mul_f64(NEAR_LIMIT);
            return CaseRun {
                result,
                doubt: None,
                over_cpu_limit: false,
                stalled: false,
                output: pass.output,
            };
        }
        let stderr = self.program.tidy(&text::last_lines(&pass.exit.stderr));
        result.message = self.program.tidy(&result.message);
        if self.rules.level != Level::Off
            && verdict::suggests_hidden_file(&String::from_utf8_lossy(&pass.exit.stderr))
        {
            let end = result.message.find('\n').unwrap_or(result.message.len());
            result.message.insert_str(end, &format!("; {HIDDEN_FILE_HINT}"));
        }
        let (input, expected, output) = (input.excerpt(), answer.excerpt(), pass.output.excerpt());
        result.evidence = Some(Box::new(Evidence { input, expected, output, stderr, transcript: None }));
        let doubt = doubt(result.verdict, &pass.exit, self.limits, || self.shortage.saw_kill());
        CaseRun {
            over_cpu_limit: result.usage.cpu > self.limits.cpu,
            result,
            doubt,
            stalled: false,
            output: pass.output,
        }
    }
}

impl CaseRun {
    pub fn of_fault(case: &Case, fault: JudgeError) -> Self {
        let result = CaseResult::new(&case.name, Verdict::JudgeError, fault.message);
        Self { result, doubt: None, over_cpu_limit: false, stalled: fault.stalled, output: Spool::default() }
    }
}
