//! Writes `problem.yaml`, and the time limit where Kattis's tools and DOMjudge look for it.

use super::METADATA;
use super::output_validator::Validation;
use crate::base::units::MIB;
use crate::model::{Problem, Scoring};
use crate::workflows::export::names::yaml;
use crate::workflows::export::{Error, Package};

const PUBLIC_DOMAIN: &str = "public domain";
/// The values that `license` may have.
const LICENSES: [&str; 7] =
    ["unknown", PUBLIC_DOMAIN, "cc0", "cc by", "cc by-sa", "educational", "permission"];

pub fn write(package: &mut Package, problem: &Problem, validation: &Validation) -> Result<(), Error> {
    let mut lines = vec![
        format!("name: {}", yaml(problem.title.as_ref().unwrap_or(&problem.name))),
        format!("uuid: {}", uuid(problem)),
    ];
    lines.extend(problem.credit.iter().map(|credit| format!("source: {}", yaml(credit))));
    lines.extend(license(package, problem));
    if matches!(problem.scoring, Scoring::Subtasks(_)) {
        lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".to_owned());
    }
    let interactive = if problem.task.interactor().is_some() { " interactive" } else { "" };
    lines.push(format!(
        "validation: custom{interactive}{}",
        if validation.gives_scores { " score" } else { "" }
    ));
    if !validation.flags.is_empty() {
        lines.push(format!("validator_flags: {}", validation.flags.join(" ")));
    }
    lines.push("limits:".to_owned());
    lines.push(format!("  memory: {}", problem.limits.memory.div_ceil(MIB)));
    lines.push(format!("  output: {}", problem.limits.output.div_ceil(MIB)));
    package.write(METADATA, lines.join("\n") + "\n")?;

    let seconds = problem.limits.cpu.as_secs_f64();
    package.write(".timelimit", format!("{seconds}\n"))?;
    package.write("domjudge-problem.ini", format!("timelimit = {seconds}\n"))
}

fn license(package: &mut Package, problem: &Problem) -> Vec<String> {
    let Some(given) = &problem.license else { return Vec::new() };
    let letters = |text: &str| text.replace([' ', '-'], "").to_lowercase();
    let Some(license) = LICENSES.into_iter().find(|known| letters(known) == letters(given)) else {
        package.notices.push(format!(
            "the license `{given}` is only a comment in {METADATA}, which knows these: {}",
            LICENSES.join(", ")
        ));
        return vec![format!("# license: {}", yaml(given))];
    };
    let mut lines = vec![format!("license: {license}")];
    if problem.credit.is_none() && ![PUBLIC_DOMAIN, "unknown"].contains(&license) {
        let guess = "a license needs an owner, so the package names the problem's authors; `source` in problem.toml overrides that";
        package.guesses.push(guess.to_owned());
        lines.push("rights_owner: the problem's authors".to_owned());
    }
    lines
}

/// A version 8 (custom) UUID from a hash. Kattis identifies a problem by it, so it must not change.
fn uuid(problem: &Problem) -> String {
    let hex =
        blake3::hash(format!("{:?}", (&problem.name, &problem.title, &problem.credit)).as_bytes()).to_hex();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
