//! The arguments that name a submission: its files, or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::base::text::shell_word;
use crate::model::{Files, Source};

#[derive(Debug, Clone, clap::Args)]
pub struct SubmissionArgs {
    /// A source file, a source folder or an executable
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    submission: Option<PathBuf>,
    /// Caught only to say that a command line goes after `--`.
    #[arg(hide = true)]
    surplus: Vec<OsString>,
    /// A command line to run instead
    #[arg(last = true, conflicts_with_all = ["language", "entry"])]
    command: Vec<OsString>,
    /// The submission's language, as `judge doctor` lists them [default: told from its files]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The submission's main file or class [default: told from its files]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
}

impl SubmissionArgs {
    pub fn source(&self) -> anyhow::Result<Source> {
        let Some(path) = &self.submission else { return command(&self.command) };
        if !self.surplus.is_empty() {
            let words = [&[path.into()], &self.surplus[..]].concat();
            bail!(
                "a submission is one file or folder; if this is a command line, write `-- {}`",
                Source::Command(words).name()
            );
        }
        path.metadata().with_context(|| {
            format!("cannot open the submission {} (a command line goes after `--`)", path.display())
        })?;
        let (language, entry) = (self.language.clone(), self.entry.clone());
        Ok(Source::from(Files { language, entry, ..Files::at(path) }))
    }
}

/// Refuses a quoted command line or a leading `NAME=value`, which would be reported as a missing program.
fn command(words: &[OsString]) -> anyhow::Result<Source> {
    let source = Source::Command(words.to_vec());
    let first = words.first().map(|first| first.to_string_lossy()).unwrap_or_default();
    let is_program = || Path::new(&*first).exists() || which::which(&*first).is_ok();
    let is_variable = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if first.contains(' ') && !is_program() {
        bail!("`{first}` is not a program; leave out the quotes, or write `-- sh -c {}`", shell_word(&first));
    }
    if first.split_once('=').is_some_and(|(name, _)| is_variable(name)) && !is_program() {
        bail!("`{first}` is not a program; to set a variable, write `-- env {}`", source.name());
    }
    Ok(source)
}
