//! Warns when a folder may have failed only because it holds several programs, judged as one.

use std::path::Path;

use super::listing::Listing;
use super::standings::{Judged, Warning};
use crate::base::units::show_some;
use crate::model::Verdict;
use crate::toolchain::build::is_named_main;
use crate::toolchain::language::Languages;

/// For example, an old version beside `main.c` fails to link, and an IDE's `Main.java` template is run
/// in place of the real work.
pub fn warning(
    contestant: &str,
    Judged { outcome, files }: &Judged,
    languages: &Languages,
) -> Option<Warning> {
    let sources = Vec::from_iter(files.iter().filter(|file| languages.is_source(file.name.as_ref())));
    let has_passed_any = outcome.cases.iter().any(|case| case.verdict == Verdict::Accepted);
    let (failure, suspects) = match outcome.verdict {
        Verdict::CompileError => ("does not compile", sources),
        Verdict::JudgeError => return None,
        _ if has_passed_any || outcome.score.earned > 0.0 => return None,
        _ => (
            "passes no case",
            sources.into_iter().filter(|file| !is_module(file, files, languages)).collect(),
        ),
    };
    let names = Vec::from_iter(suspects.iter().map(|file| &*file.name));
    (names.len() > 1).then(|| Warning {
        contestant: Some(contestant.to_owned()),
        path: outcome.submission.clone(),
        message: format!(
            "{failure} as one program of several sources ({}); if they are separate programs, each with \
             its own `main`, keep only the one that counts",
            show_some(&names)
        ),
    })
}

/// Guesses that a source is an imported module if another source or header mentions its name.
fn is_module(source: &Listing, files: &[Listing], languages: &Languages) -> bool {
    let path = Path::new(&source.name);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let others =
        files.iter().filter(|file| file.name != source.name && languages.is_text(file.name.as_ref()));
    let mut words = others
        .filter_map(|other| other.text.as_deref())
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')));
    stem == "__init__" || (!is_named_main(path) && words.any(|word| word == stem))
}
