//! `judge completions` and `judge man`, which describe the command line to other programs.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Exit, console};

/// Print a script that completes judge's commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge man | man -l -\n  judge man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write judge.1, and a page for each command, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "judge", &mut script);
    console::emit(|out| out.write_all(&script))?;
    Ok(Exit::Passed)
}

pub fn man(args: ManArgs) -> anyhow::Result<Exit> {
    match args.out {
        None => console::emit(write_whole_manual)?,
        Some(folder) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| format!("cannot write man pages in {}", folder.display()))?,
    }
    Ok(Exit::Passed)
}

/// One page, with a section for each command.
fn write_whole_manual(out: &mut dyn Write) -> io::Result<()> {
    let mut judge = Cli::command().disable_help_subcommand(true);
    judge.build();
    Man::new(judge.clone()).render(out)?;
    for command in judge.get_subcommands() {
        let (page, mut section) = (Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut section)?;
        page.render_synopsis_section(&mut section)?;
        page.render_options_section(&mut section)?;
        page.render_extra_section(&mut section)?;
        let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
        write!(out, ".SH \"JUDGE {}\"\n{section}", command.get_name().to_uppercase())?;
    }
    Ok(())
}
