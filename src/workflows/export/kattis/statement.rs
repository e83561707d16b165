//! Writes the statement, with its pictures.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

use percent_encoding::percent_decode_str;

use super::latex;
use crate::base::text;
use crate::formats::native;
use crate::model::Problem;
use crate::statement;
use crate::workflows::export::handouts::base_name;
use crate::workflows::export::names::new_file_name;
use crate::workflows::export::{Error, Package};

const FOLDER: &str = "problem_statement";
/// What both the PDF and the web page can show.
const PICTURES: [&str; 3] = ["png", "jpg", "jpeg"];
/// The language of a statement that names none.
const ENGLISH: &str = "en";

pub fn write(package: &mut Package, problem: &Problem) -> Result<(), Error> {
    let (mut sources, mut pictures) = (statement::sources(problem), Pictures::default());
    let title = problem.title.as_ref().unwrap_or(&problem.name);
    if sources.is_empty() {
        package.notices.push(format!("there is no {}, so the statement is only a title", native::STATEMENT));
        return write_one(package, problem, &mut pictures, (ENGLISH, title), "");
    }
    // One that names its language is preferred.
    sources.sort_by_key(|source| source.language.is_none());
    let mut languages = HashSet::new();
    for source in &sources {
        let (name, language) = (base_name(&source.path), code(source.language.as_deref().unwrap_or(ENGLISH)));
        if !languages.insert(language.clone()) {
            package.notices.push(format!(
                "{name} is left out: Kattis needs its language in its name, as in statement.sv.md"
            ));
            continue;
        }
        let markdown = statement::strip_sample_marks(&source.read(problem)?);
        let heading = markdown.trim_start().lines().next().and_then(|line| line.strip_prefix("# "));
        let title = heading.filter(|_| language != ENGLISH).map_or(title.as_str(), str::trim);
        write_one(package, problem, &mut pictures, (&language, title), &markdown)?;
    }
    Ok(())
}

/// `pt_br` gives `pt-BR`, as Kattis spells it.
fn code(language: &str) -> String {
    match language.split_once(['-', '_']) {
        Some((language, region)) => format!("{}-{}", language.to_lowercase(), region.to_uppercase()),
        None => language.to_lowercase(),
    }
}

/// Those that are in the package, which all its statements share.
#[derive(Default)]
struct Pictures {
    /// Their names, by link.
    names: HashMap<String, String>,
    taken: HashSet<String>,
}

fn write_one(
    package: &mut Package,
    problem: &Problem,
    Pictures { names, taken }: &mut Pictures,
    (language, title): (&str, &str),
    markdown: &str,
) -> Result<(), Error> {
    let body = latex::from_markdown(markdown, |link| {
        let link = &*percent_decode_str(link).decode_utf8_lossy();
        let is_inside =
            Path::new(link).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let file = problem.root.join(link);
        let is_own_file = file.is_file() && statement::check_is_own(problem, &file).is_ok();
        let extension = link.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if !(is_inside && PICTURES.contains(&&*extension) && is_own_file) {
            package.notices.push(format!(
                "the picture {link} is left out: it is not a PNG or JPEG in the problem's folder"
            ));
            return None;
        }
        let link = link.trim_start_matches("./");
        Some(names.entry(link.to_owned()).or_insert_with(|| new_file_name(link, taken)).clone())
    });
    names
        .iter()
        .try_for_each(|(link, name)| package.copy(&problem.root.join(link), &format!("{FOLDER}/{name}")))?;

    let title = text::printable_line(title);
    let heading = format!("%% plainproblemname: {title}\n\\problemname{{{}}}\n", latex::escape(&title));
    package.write(&format!("{FOLDER}/problem.{language}.tex"), format!("{heading}\n{}\n", body.trim()))
}
