//! Renders a Markdown statement as one HTML page, which loads nothing and runs no script.
//!
//! | Job | Modules |
//! |---|---|
//! | The setter's text | `markdown`, with `math`, `raw_html` and `pictures`; `prepass` first mends what the parser would misread |
//! | What the problem adds | `samples`, and `subtasks` with `condition`; `outline` finds their places |
//! | The whole | `page`, in the fixed words of `words` |

mod condition;
mod markdown;
mod math;
mod outline;
mod page;
mod pictures;
mod prepass;
mod raw_html;
mod samples;
mod subtasks;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use regex_lite::Regex;

pub use self::outline::strip_sample_marks;
pub use self::page::STYLE;
pub use self::samples::interaction_files;
use self::words::Words;
use crate::base::units::{MIB, show_size};
use crate::base::{constants, text};
use crate::model::Problem;

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^statement(?:\.([a-z]{2,3}(?:[-_][a-z0-9]{2,8})*))?\.md$").expect("the pattern is valid")
});
/// Of a statement whose constants are filled in.
const MAX_BYTES: u64 = 32 * MIB;

/// A statement in one language.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// The LANG of `statement.LANG.md` or of a package's `problem.LANG.md`, and `None` for `statement.md`.
    pub language: Option<String>,
    pub path: PathBuf,
}

impl Source {
    /// Where its pictures are.
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Its Markdown, with a package's constants filled in.
    pub fn read(&self, problem: &Problem) -> Result<String, Error> {
        let text = read_own(problem, &self.path)?;
        let Some(package) = &problem.authoring.statements else { return Ok(text) };
        constants::fill_in(&text, &package.constants, MAX_BYTES)
            .ok_or_else(|| Error::TooLarge(self.path.clone()))
    }
}

#[derive(Debug)]
pub struct Page {
    pub html: String,
    /// The same as one element of class `statement`, for a page that has [`STYLE`] nested under that class.
    pub element: String,
    /// The heading that the statement starts with, as plain text.
    pub title: Option<String>,
    /// Warnings about what the page lacks, or shows otherwise than the setter meant.
    pub notices: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is a link out of the problem's folders; put a copy in its place", .0.display())]
    Outside(PathBuf),
    #[error("{} is not text; save it as UTF-8", .0.display())]
    NotText(PathBuf),
    #[error("{} is over {} with its constants filled in; shorten them", .0.display(), show_size(MAX_BYTES))]
    TooLarge(PathBuf),
    #[error("cannot show the sample {name}: {cause}")]
    Sample { name: String, cause: String },
}

/// `statement.md` first, and then the others by language. A problem with none of those gives its package's.
pub fn sources(problem: &Problem) -> Vec<Source> {
    let source = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let language = FILE_NAME.captures(name.to_str()?)?.get(1).map(|it| it.as_str().to_owned());
        Some(Source { language, path: entry.path() })
    };
    let entries = fs::read_dir(&problem.root).into_iter().flatten().flatten();
    let mut sources = Vec::from_iter(entries.filter_map(source));
    // Of names that differ only in letter case, the lower-case one is kept.
    sources.sort_by(|a, b| a.language.cmp(&b.language).then(b.path.cmp(&a.path)));
    sources.dedup_by(|a, b| a.language == b.language);
    if let (true, Some(package)) = (sources.is_empty(), &problem.authoring.statements) {
        // `problem.old.v2.md` is no translation.
        let files = package
            .files
            .iter()
            .filter(|(language, _)| FILE_NAME.is_match(&format!("statement.{language}.md")));
        sources.extend(
            files.map(|(language, path)| Source { language: Some(language.clone()), path: path.clone() }),
        );
    }
    sources
}

/// The problem has been prepared, so that its samples have their answers.
pub fn render(problem: &Problem, source: &Source) -> Result<Page, Error> {
    render_text(problem, source, &source.read(problem)?)
}

/// The limits, subtasks and samples of a problem that has no statement in Markdown.
pub fn render_without_text(problem: &Problem) -> Result<Page, Error> {
    render_text(problem, &Source { language: None, path: problem.root.clone() }, "")
}

fn render_text(problem: &Problem, source: &Source, text: &str) -> Result<Page, Error> {
    let language = source.language.as_deref().unwrap_or(words::DEFAULT).replace('_', "-");
    let words = Words::of(&language);
    let mut notices = Notices { file: &source.path, list: Vec::new() };

    for tex in problem.authoring.statements.iter().flat_map(|package| &package.only_in_tex) {
        if tex.parent() == Some(source.folder()) {
            notices
                .add(format!("{} is left out, since TeX is not read; save its PDF beside it", tex.display()));
        }
    }

    let mut document = markdown::read(text, problem, source.folder(), &mut notices);
    let subtasks = subtasks::table(problem, &document.outline, words, &mut notices);
    let samples = samples::find(problem, &mut notices)?;
    let additions = document.outline.place(subtasks, &samples, words);
    let title = document.title.take();
    let title_text = title.as_ref().map(|title| title.text.clone());
    let [html, element] = page::render(problem, &language, words, title, document.into_html(additions));
    Ok(Page { html, element, title: title_text, notices: notices.list })
}

/// A link in a package must not bring another file of the machine to contestants.
pub fn check_is_own(problem: &Problem, path: &Path) -> Result<(), Error> {
    let real = path.canonicalize().map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    let mut own = [&problem.root, &problem.data].into_iter().chain(&problem.linked);
    let is_own = own.any(|folder| folder.canonicalize().is_ok_and(|folder| real.starts_with(folder)));
    if is_own { Ok(()) } else { Err(Error::Outside(path.to_owned())) }
}

/// Reads a text that contestants will see.
pub fn read_own(problem: &Problem, path: &Path) -> Result<String, Error> {
    check_is_own(problem, path)?;
    let unread = |cause| Error::Read { path: path.to_owned(), cause };
    let text = text::read_settings(path).map_err(unread)?;
    if text.contains('\0') { Err(Error::NotText(path.to_owned())) } else { Ok(text) }
}

/// The warnings for one page.
struct Notices<'a> {
    file: &'a Path,
    list: Vec<String>,
}

impl Notices<'_> {
    fn at_line(&mut self, line: usize, message: &str) {
        self.add(format!("{}, line {line}: {message}", self.file.display()));
    }

    fn of_file(&mut self, message: &str) {
        self.add(format!("{}: {message}", self.file.display()));
    }

    fn add(&mut self, notice: String) {
        if self.list.last() != Some(&notice) {
            self.list.push(notice);
        }
    }
}

/// Text as HTML, also for an attribute in double quotes.
fn escape(text: &str) -> String {
    maud::html!((text)).into_string()
}

/// Whether following a link can run no script, and needs no file beside the page.
fn is_safe_link(link: &str) -> bool {
    let link = link.to_ascii_lowercase();
    ["https://", "http://", "mailto:", "#"].iter().any(|start| link.starts_with(start))
}
