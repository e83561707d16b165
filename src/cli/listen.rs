//! `judge listen`.

use std::path::PathBuf;

use super::{Exit, console};
use crate::base::text::{printable_line, shell_word};
use crate::base::units::{show_count, show_size, show_time};
use crate::report::text::BOLD;
use crate::workflows::listen::{DEFAULT_PORT, Listener, Refusal, Saved};

/// Take problems from the Competitive Companion browser extension, and write each as a folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge listen
  judge listen --out round-950")]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Where the problems' folders go
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let listener = Listener::bind(args.port, &args.out)?;
    console::show(&format!("listening for Competitive Companion at http://{}/\n", listener.address()?))?;
    console::note(
        "open a problem or a contest in your browser, and click the extension's plus; Ctrl-C stops",
    );
    listener.run(tell)?;
    Ok(Exit::Passed)
}

fn tell(taken: Result<&Saved, &Refusal>) {
    match taken {
        Ok(saved) => {
            // The folder is written, whether or not that can be said.
            _ = console::show(&describe(saved));
            for notice in saved.problem.notices.iter().filter(|_| saved.is_new) {
                console::warning(&printable_line(&format!("{}: {notice}", saved.folder.display())));
            }
        }
        Err(refusal) => console::warning(&printable_line(&format!("a request was refused: {refusal}"))),
    }
}

fn describe(Saved { folder, is_new, problem }: &Saved) -> String {
    let mut facts = vec![
        show_count(problem.samples.len(), "sample"),
        show_time(problem.limits.cpu),
        show_size(problem.limits.memory),
    ];
    facts.extend(problem.files.input.iter().map(|name| format!("reads {name}")));
    facts.extend(problem.files.output.iter().map(|name| format!("writes {name}")));
    let facts = if *is_new { facts.join(", ") } else { "already here, and left as it is".to_owned() };
    let folder = folder.strip_prefix(".").unwrap_or(folder).to_string_lossy();
    let [title, facts, folder] = [&*problem.title, &facts, &shell_word(&folder)].map(printable_line);
    format!("{BOLD}{title}{BOLD:#}: {facts}\n  judge run {folder} SOLUTION --watch\n")
}
