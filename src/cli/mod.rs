//! The `judge` command line: arguments, progress and exit codes. Nothing else in the library prints.

mod check;
mod completions;
mod console;
mod doctor;
mod export;
mod generate;
mod grade;
mod list;
mod listen;
mod log;
mod marks;
mod merge;
mod new;
mod options;
mod progress;
mod run;
mod serve;
mod signals;
mod standings;
mod statement;
mod stress;
mod submission;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::model::Verdict;

const AFTER_HELP: &str = "\
Examples:
  judge run football solution.cpp
  judge run path/to/cases -- python3 solution.py

Exit codes:
  0  accepted, or nothing found
  1  the submission failed, or a fault was found
  2  not the submission's fault: usage, broken test data, a missing compiler";

/// A competitive-programming judge that is exact, safe and needs no set-up
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// With debug, tell on stderr what was detected, guessed, built, reused and run again, and why
    #[arg(
        long,
        global = true,
        value_name = "LEVEL",
        value_enum,
        default_value = "off",
        help_heading = "Logging"
    )]
    log: log::Level,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Gen(generate::Args),
    List(list::Args),
    Doctor(doctor::Args),
    Verify(verify::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Serve(serve::Args),
    Stress(stress::Args),
    Listen(listen::Args),
    New(new::Args),
    Statement(statement::Args),
    Export(export::Args),
    Completions(completions::Args),
    Man(completions::ManArgs),
}

/// How a command ended. An error is [`Exit::Fault`] too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Passed = 0,
    /// The submission failed, or a check found something.
    Failed = 1,
    /// Not the submission's fault.
    Fault = 2,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::JudgeError | Verdict::Skipped => Self::Fault,
            _ => Self::Failed,
        }
    }
}

/// Runs the `judge` command on this process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, log } = Cli::parse();
    log::start(log);
    let signals = signals::Signals::catch();
    let ended = match command {
        Command::Run(args) => run::run(args),
        Command::Check(args) => check::run(args),
        Command::Gen(args) => generate::run(args),
        Command::List(args) => list::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Listen(args) => listen::run(args),
        Command::New(args) => new::run(args),
        Command::Statement(args) => statement::run(args),
        Command::Export(args) => export::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => completions::man(args),
    };
    signals.die_if_caught();
    let exit = ended.unwrap_or_else(|error| {
        console::error(&error);
        Exit::Fault
    });
    ExitCode::from(exit as u8)
}
