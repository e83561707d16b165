//! Finds the samples that contestants may see, and shows each as a table.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::words::Words;
use super::{Error, Notices, check_is_own, read_own};
use crate::base::text::{self, Clean};
use crate::base::units::{KIB, show_size};
use crate::model::{Case, Problem};

const INTERACTION: &str = "interaction";
const MAX_BYTES: u64 = 64 * KIB;
/// A sample with a longer line has its output below its input, and not beside it.
const COLUMN_WIDTH: usize = 42;
/// A sample with more lines may be split between printed pages.
const LINES_KEPT_TOGETHER: usize = 25;

pub enum Sample {
    Files { input: String, answer: String },
    Interaction(Vec<Turn>),
}

/// Lines in a row from one side.
pub enum Turn {
    Read(String),
    Written(String),
    NextPass,
}

/// Where an interactor reads the input, it holds what the program is to find out, so it is never shown.
pub fn find(problem: &Problem, notices: &mut Notices) -> Result<Vec<Sample>, Error> {
    let (samples, lack): (Result<Vec<_>, _>, _) = if problem.answers_are_outputs() {
        let cases = problem.cases.iter().filter(|case| case.is_sample);
        (cases.map(|case| files(problem, case, notices)).collect(), "add one as sample/1.in")
    } else {
        let files = interaction_files(problem);
        let lack = "an interactive problem's input is hidden, so write the exchange in sample/1.interaction";
        (files.iter().map(|file| interaction(file, &read_own(problem, file)?)).collect(), lack)
    };
    samples.inspect(|samples| {
        if samples.is_empty() {
            notices.add(format!("the statement gets no samples from the test data; {lack}"));
        }
    })
}

fn files(problem: &Problem, case: &Case, notices: &mut Notices) -> Result<Sample, Error> {
    let failed = |cause: &str| Error::Sample { name: case.name.clone(), cause: cause.to_owned() };
    if let Some(fault) = &case.fault {
        return Err(failed(fault));
    }
    let answer = case.answer.as_ref().ok_or_else(|| {
        failed("it has no answer; put one beside it, or give the problem a `reference` that computes it")
    })?;
    let input = replacement(problem, case, &["in.statement"])?.unwrap_or_else(|| case.input.clone());
    let answer = replacement(problem, case, &["out", "ans.statement"])?.unwrap_or_else(|| answer.clone());
    Ok(Sample::Files { input: read(&input, notices)?, answer: read(&answer, notices)? })
}

/// A package may show another file than it judges with, as when the answer is only a hint for its checker.
fn replacement(problem: &Problem, case: &Case, endings: &[&str]) -> Result<Option<PathBuf>, Error> {
    let mut files = endings.iter().map(|ending| problem.data.join(format!("{}.{ending}", case.name)));
    let found = files.find(|file| problem.authoring.statements.is_some() && file.is_file());
    found.map(|file| check_is_own(problem, &file).map(|()| file)).transpose()
}

fn read(path: &Path, notices: &mut Notices) -> Result<String, Error> {
    let mut bytes = Vec::new();
    text::open_regular(path)
        .and_then(|file| Clean::new(file).take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    if bytes.len() as u64 > MAX_BYTES {
        notices.add(format!("{} is cut short in the statement, at {}", path.display(), show_size(MAX_BYTES)));
        bytes.truncate(bytes.iter().rposition(u8::is_ascii_whitespace).map_or(bytes.len(), |at| at + 1));
        bytes.extend("…".as_bytes());
    }
    Ok(text::decode(&bytes).into_owned())
}

/// Those named after a sample, and those in `sample/` that have no case. They are in natural order.
pub fn interaction_files(problem: &Problem) -> Vec<PathBuf> {
    let samples = problem.cases.iter().filter(|case| case.is_sample);
    let named = samples.map(|case| problem.data.join(format!("{}.{INTERACTION}", case.name)));
    let in_folder = fs::read_dir(problem.data.join("sample")).into_iter().flatten().flatten();
    let in_folder = in_folder.filter(|entry| !text::is_junk(&entry.file_name().to_string_lossy()));
    let files = named.chain(in_folder.map(|entry| entry.path()));
    let files = files.filter(|file| file.extension() == Some(INTERACTION.as_ref()) && file.exists());
    let mut files = Vec::from_iter(BTreeSet::from_iter(files));
    files.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    files
}

/// Kattis's format: `<` starts a line that the program reads, `>` one that it writes, and `---` a new pass.
fn interaction(path: &Path, text: &str) -> Result<Sample, Error> {
    let mut turns = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        match (line.split_at_checked(1), turns.last_mut()) {
            (Some(("<", said)), Some(Turn::Read(turn))) | (Some((">", said)), Some(Turn::Written(turn))) => {
                *turn += &format!("\n{said}");
            }
            (Some(("<", said)), _) => turns.push(Turn::Read(said.to_owned())),
            (Some((">", said)), _) => turns.push(Turn::Written(said.to_owned())),
            _ if line.trim_end() == "---" => turns.push(Turn::NextPass),
            _ => {
                let cause =
                    format!("start line {number} with < if the program reads it, or > if it writes it");
                return Err(Error::Sample { name: path.display().to_string(), cause });
            }
        }
    }
    Ok(Sample::Interaction(turns))
}

impl Sample {
    pub fn texts(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Files { input, answer } => Box::new([&**input, answer].into_iter()),
            Self::Interaction(turns) => Box::new(turns.iter().filter_map(|turn| match turn {
                Turn::Read(text) | Turn::Written(text) => Some(&**text),
                Turn::NextPass => None,
            })),
        }
    }

    pub fn table(&self, number: usize, words: &Words) -> Markup {
        let lines = || self.texts().flat_map(str::lines);
        let is_long = lines().count() > LINES_KEPT_TOGETHER;
        let is_wide = lines().any(|line| line.chars().count() > COLUMN_WIDTH);
        let heading = |name: &str| html! { th { (name) " " (number) } };
        html! {
            @match self {
                Self::Files { input, answer } => {
                    @if is_wide {
                        @for (name, text) in [(&words.sample_input, input), (&words.sample_output, answer)] {
                            table.sample.long[is_long] { thead { tr { (heading(name)) } } tr { (cell(text)) } }
                        }
                    } @else {
                        table.sample.long[is_long] {
                            thead { tr { (heading(&words.sample_input)) (heading(&words.sample_output)) } }
                            tr { (cell(input)) (cell(answer)) }
                        }
                    }
                }
                Self::Interaction(turns) => {
                    table.sample.interaction.long[is_long] {
                        caption { (words.sample_interaction) " " (number) }
                        thead { tr { th { (words.read) } th { (words.write) } } }
                        @for turn in turns {
                            tr {
                                @match turn {
                                    Turn::Read(text) => { (cell(text)) td {} }
                                    Turn::Written(text) => { td {} (cell(text)) }
                                    Turn::NextPass => { th colspan="2" { (words.next_pass) } }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Within `code`, a first empty line is kept.
fn cell(text: &str) -> Markup {
    html! { td { pre { code { (text::printable(text)) } } } }
}
