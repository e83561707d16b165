//! `judge doctor`.

use std::io::{self, Write};

use super::Exit;
use crate::doctor::{self, Findings, Status};
use crate::sandbox::Level;
use crate::text::printable;

/// Show what this host offers: sandbox level, languages and timing hazards
///
/// Whatever is missing or hazardous comes with its remedy. Nothing on the host is changed.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge doctor\n  judge doctor --try --format json")]
pub struct Args {
    /// Also build and run a small program in each language, in the sandbox; exit 2 if one fails
    #[arg(long = "try")]
    tries_samples: bool,
    /// What goes to stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let findings = doctor::examine(args.tries_samples)?;
    let report = match args.format {
        Format::Text => {
            [sandbox(&findings), languages(&findings), hazards(&findings), places(&findings)].join("\n")
        }
        Format::Json => format!("{}\n", serde_json::to_string(&findings)?),
    };
    io::stdout().write_all(printable(&report).as_bytes())?;
    let has_failed = findings.languages.iter().any(|it| it.status == Status::Broken && it.version.is_some());
    Ok(if has_failed { Exit::Fault } else { Exit::Passed })
}

fn sandbox(findings: &Findings) -> String {
    let meaning = match findings.sandbox {
        Level::Full => "namespaces, a read-only minimal root and seccomp",
        Level::Basic => "Landlock and seccomp",
        Level::Off => "limits only, so programs can read the answers and your files",
    };
    let rows = findings
        .missing_levels
        .iter()
        .map(|it| (format!("no {}", it.level), format!("{}\nremedy: {}", it.reason, it.remedy)));
    format!("Sandbox: {} ({meaning})\n{}", findings.sandbox, table(rows))
}

fn languages(findings: &Findings) -> String {
    let rows = findings.languages.iter().map(|language| {
        let works = if language.status == Status::Works { ", works" } else { "" };
        let flags: String = language.flags.iter().map(|flag| format!(" {flag}")).collect();
        let found = language
            .version
            .iter()
            .zip(&language.program)
            .map(|(version, program)| format!("{version}{works}\n{program}{flags}"));
        (language.name.clone(), found.chain(language.remedy.clone()).collect::<Vec<_>>().join("\n"))
    });
    format!("Languages\n{}", table(rows))
}

fn hazards(findings: &Findings) -> String {
    if findings.hazards.is_empty() {
        return "Timing hazards: none found\n".to_owned();
    }
    let rows = findings
        .hazards
        .iter()
        .map(|it| (it.name.to_owned(), format!("{}\nremedy: {}", it.found, it.remedy)));
    format!("Timing hazards\n{}", table(rows))
}

fn places(findings: &Findings) -> String {
    let rows = [("languages", &findings.settings), ("cache", &findings.cache)];
    format!("Files\n{}", table(rows.into_iter().map(|(name, path)| (name.to_owned(), path.clone()))))
}

/// Two columns, of which the second may have several lines.
fn table(rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let next_line = format!("\n  {:width$}  ", "");
    rows.iter().map(|(name, text)| format!("  {name:width$}  {}\n", text.replace('\n', &next_line))).collect()
}
