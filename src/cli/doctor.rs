//! `judge doctor`.

use std::path::Path;

use super::Exit;
use super::options::ListFormat;
use crate::base::Level;
use crate::base::text::printable;
use crate::base::units::{MIB, show_size};
use crate::report::table::{self, plain};
use crate::report::text::MAX_COLUMN_WIDTH;
use crate::workflows::doctor::{self, Failure, Findings, LanguageFinding, Status};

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
    format: ListFormat,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let findings = doctor::examine(args.tries_samples)?;
    let report = match args.format {
        ListFormat::Text => {
            let first =
                [sandbox(&findings), languages(&findings)].into_iter().chain(missing_languages(&findings));
            first.chain([hazards(&findings), files(&findings)]).collect::<Vec<_>>().join("\n")
        }
        ListFormat::Json => format!("{}\n", serde_json::to_string(&findings)?),
    };
    super::console::emit(|out| out.write_all(printable(&report).as_bytes()))?;
    // Only a failed sample counts. A tool that gives no version is usually a version manager's unused shim.
    let has_failed = findings
        .languages
        .iter()
        .any(|language| language.status == Status::Broken && language.version.is_some());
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
        .map(|missing| (format!("no {}", missing.level), with_remedy(&missing.reason, missing.remedy)));
    format!("Sandbox: {} ({meaning})\n{}", findings.sandbox, table(rows))
}

fn languages(findings: &Findings) -> String {
    let present = findings.languages.iter().filter(|language| language.status != Status::Missing);
    let rows = present.map(|language| {
        let works = if language.status == Status::Works { ", works" } else { "" };
        let flags: String = language.flags.iter().map(|flag| format!(" {flag}")).collect();
        let found = language
            .version
            .iter()
            .zip(&language.program)
            .map(|(version, program)| format!("{version}{works}\n{program}{flags}"));
        let failure = language.failure.iter().map(|failure| match failure {
            Failure::WithRemedy { cause, remedy } => with_remedy(cause, remedy),
            Failure::Other(message) => message.clone(),
        });
        (title(language), found.chain(failure).collect::<Vec<_>>().join("\n"))
    });
    format!("Languages\n{}", table(rows))
}

fn missing_languages(findings: &Findings) -> Option<String> {
    let missing = findings.languages.iter().filter(|language| language.status == Status::Missing);
    let rows = table(missing.map(|language| {
        let install = language.install.as_ref().map(|how| format!("install with {how}"));
        (
            title(language),
            install.or_else(|| language.failure.as_ref().map(Failure::to_string)).unwrap_or_default(),
        )
    }));
    let heading = "Not on PATH (if it is installed, give its path in the languages file)";
    (!rows.is_empty()).then(|| format!("{heading}\n{rows}"))
}

fn title(language: &LanguageFinding) -> String {
    let extension = language.extensions.first().map(|extension| format!(" (.{extension})"));
    language.name.clone() + &extension.unwrap_or_default()
}

fn hazards(findings: &Findings) -> String {
    if findings.hazards.is_empty() {
        return "Timing hazards: none found\n".to_owned();
    }
    let rows = findings
        .hazards
        .iter()
        .map(|hazard| (hazard.name.to_owned(), with_remedy(&hazard.found, hazard.remedy)));
    format!("Timing hazards\n{}", table(rows))
}

fn files(findings: &Findings) -> String {
    let absent = if Path::new(&findings.settings).exists() { "" } else { " (optional; none yet)" };
    let limit = show_size(u64::from(findings.cache_limit_mib) * MIB);
    let rows = [
        ("languages".to_owned(), format!("{}{absent}", findings.settings)),
        ("cache".to_owned(), format!("{} (builds are kept under {limit}; safe to delete)", findings.cache)),
    ];
    format!("Files\n{}", table(rows.into_iter()))
}

fn with_remedy(cause: &str, remedy: &str) -> String {
    format!("{cause}\nremedy: {remedy}")
}

/// Two columns, of which the second may have several lines.
fn table(rows: impl Iterator<Item = (String, String)>) -> String {
    let mut lines = Vec::new();
    for (mut name, text) in rows {
        lines.extend(text.split('\n').map(|line| vec![plain(std::mem::take(&mut name)), plain(line)]));
    }
    table::render("  ", MAX_COLUMN_WIDTH, lines)
}
