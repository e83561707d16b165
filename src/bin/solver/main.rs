//! The reference solutions: one input on stdin, its answer on stdout.
//!
//! Only the standard library is used, and nothing of the judge, so a fault in one cannot hide in the other.

mod bridge;
mod darts;
mod football;
mod input;
mod memory;
mod memory_match;
mod output;
mod poker;

use std::env;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use input::{Input, quoted};

type Solution = fn(&mut Input) -> Result<String, String>;

/// Each problem's name, input and solution. The first is the default.
const PROBLEMS: [(&str, &str, Solution); 6] = [
    ("football", "n P1 P2", football::solve),
    ("memory", "n u", memory::solve),
    ("memory-match", "n c d", memory_match::solve),
    ("poker", "k CARD...", poker::solve),
    ("bridge", "m q", bridge::solve),
    ("darts", "x y h v t", darts::solve),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    match reply(&arguments).and_then(|text| print(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            let _ = writeln!(io::stderr(), "solver: {message}");
            ExitCode::from(2)
        }
    }
}

fn reply(arguments: &[String]) -> Result<String, String> {
    match arguments {
        _ if arguments.iter().any(|word| word == "-h" || word == "--help") => Ok(help()),
        [flag] if flag == "-V" || flag == "--version" => Ok(format!("solver {}", env!("CARGO_PKG_VERSION"))),
        [] => solve(PROBLEMS[0].0),
        [name] => solve(name),
        [_, extra, ..] => Err(format!("unexpected argument {}; give the input on stdin", quoted(extra))),
    }
}

fn solve(name: &str) -> Result<String, String> {
    let Some((.., solution)) = PROBLEMS.iter().find(|(known, ..)| *known == name) else {
        let names = PROBLEMS.map(|(name, ..)| name).join(", ");
        return Err(format!("unknown problem {}; choose one of {names}", quoted(name)));
    };
    let mut input = Input::stdin()?;
    let answer = solution(&mut input)?;
    input.finish()?;
    Ok(match input.is_dialogue() {
        true if answer.contains('\n') => format!("Svar:\n{answer}"),
        true => format!("Svar: {answer}"),
        false => answer,
    })
}

fn help() -> String {
    let problems = PROBLEMS.map(|(name, input, _)| format!("  {name:<14}{input}")).join("\n");
    format!(
        "Reads one input on stdin and prints the answer. On a terminal, asks for each value.\n\n\
         Usage: solver [PROBLEM]\n\n\
         Problems and their inputs (the first is the default):\n{problems}\n\n\
         Example:\n  echo 17 0.75 0.3 | solver football\n\n\
         Bad input gets one line on stderr and exit code 2."
    )
}

fn print(text: &str) -> Result<(), String> {
    match writeln!(io::stdout(), "{text}") {
        // A reader that has left, as `head` does, has had all it wanted.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the answer: {error}"))
        }
        _ => Ok(()),
    }
}
