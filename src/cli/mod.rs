//! The `judge` command line: arguments, progress and exit codes. Nothing else in the library prints.

mod check;
mod doctor;
mod export;
mod generate;
mod grade;
mod list;
mod merge;
mod new;
mod run;
mod stress;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A competitive-programming judge that is exact, safe and needs no set-up.
#[derive(Parser)]
#[command(name = "judge", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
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
    Stress(stress::Args),
    New(new::Args),
    Export(export::Args),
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

/// Runs the `judge` command on this process's arguments.
pub fn main() -> ExitCode {
    let ended = match Cli::parse().command {
        Command::Run(args) => run::run(args),
        Command::Check(args) => check::run(args),
        Command::Gen(args) => generate::run(args),
        Command::List(args) => list::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Stress(args) => stress::run(args),
        Command::New(args) => new::run(args),
        Command::Export(args) => export::run(args),
    };
    let exit = ended.unwrap_or_else(|error| {
        eprintln!("error: {}", crate::text::printable(&format!("{error:#}")));
        Exit::Fault
    });
    ExitCode::from(exit as u8)
}
