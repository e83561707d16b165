//! An output-only task: a folder or zip of outputs is a submission, and nothing is run but the checker.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::key::{self, Key};
use crate::base::text;
use crate::base::units::{show_size, show_some};
use crate::engine::evidence;
use crate::engine::{Judge, JudgeError, OutputChecker, Prepared, Spool, started};
use crate::model::{CaseResult, Problem, Source, TaskType, Verdict};
use crate::toolchain::build;

/// Of two files for one case, the one whose extension comes first here counts.
pub const OUTPUT_EXTENSIONS: [&str; 3] = ["out", "txt", "ans"];
const MAX_FILES: usize = 100_000;

pub struct Outputs {
    path: PathBuf,
    is_zip: bool,
    /// For each case, the name of its file in the folder or zip.
    files: Vec<Option<String>>,
    unmatched: Vec<String>,
}

impl Judge {
    /// The outputs that a submission consists of. `None` if it is a program, or the problem takes only programs.
    pub fn outputs(&self, problem: &Problem, source: &Source) -> Result<Option<Outputs>, build::Error> {
        let (TaskType::OutputOnly(_), Source::Files(files)) = (&problem.task, source) else {
            return Ok(None);
        };
        let path = files.path.clone();
        let is_zip =
            path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let names =
            list(&path, is_zip).map_err(|cause| build::Error::Unreadable { path: path.clone(), cause })?;
        let outputs = Outputs::assign(problem, path, is_zip, &names);
        let is_program = |name: &String| {
            self.builder.languages().is_source(name.as_ref()) || !is_zip && !name.contains('.')
        };
        let has_outputs = outputs.files.iter().any(Option::is_some) || !names.iter().any(is_program);
        Ok(has_outputs.then_some(outputs))
    }
}

impl Outputs {
    /// A file goes to the case whose name ends most like its own, and a secret case comes before a sample.
    fn assign(problem: &Problem, path: PathBuf, is_zip: bool, names: &[String]) -> Self {
        let (cases, problem_name) = (&problem.cases, problem.name.to_lowercase());
        let case_parts = Vec::from_iter(cases.iter().map(|case| parts(&case.name, &problem_name)));
        let (mut best, mut unmatched) = (vec![None; cases.len()], Vec::new());
        for name in names {
            let lowercase = name.to_lowercase();
            let Some((stem, rank)) = as_output(&lowercase) else { continue };
            let own = parts(stem, &problem_name);
            let likeness = |case: usize| {
                (
                    own.iter().zip(&case_parts[case]).take_while(|(a, b)| a == b).count(),
                    !cases[case].is_sample,
                )
            };
            let closest = (0..cases.len()).map(likeness).max().filter(|(shared, _)| *shared > 0);
            match Vec::from_iter((0..cases.len()).filter(|&case| Some(likeness(case)) == closest))[..] {
                [case] => {
                    best[case] = best[case].take().max(Some((
                        closest,
                        Reverse(rank),
                        stem.contains("out"),
                        Reverse(name),
                    )))
                }
                _ => unmatched.push(name.clone()),
            }
        }
        let files = best.into_iter().map(|best| best.map(|(.., Reverse(name))| name.clone())).collect();
        Self { path, is_zip, files, unmatched }
    }

    pub fn notice(&self) -> Option<String> {
        (!self.unmatched.is_empty()).then(|| {
            format!("an output that is named like no one case is not judged: {}", show_some(&self.unmatched))
        })
    }

    /// Covers the content of every output. One that cannot be read is reported when it is judged.
    pub fn key(&self, limit: u64) -> Key {
        let digest = |name: &String| {
            Some(
                key::Hasher::new()
                    .update_reader(self.read(name, limit).ok()?.reader().ok()?)
                    .ok()?
                    .finalize(),
            )
        };
        key::of("outputs", Vec::from_iter(self.files.iter().map(|name| name.as_ref().map(digest))))
    }

    pub fn judge(
        &self,
        prepared: &Prepared,
        index: usize,
        checker: &mut Option<OutputChecker>,
        is_whole: bool,
    ) -> Result<CaseResult, JudgeError> {
        let (case, limit) = (&prepared.problem.cases[index], prepared.problem.limits.output);
        let [input, answer] = prepared.files(case)?;
        let Some(name) = &self.files[index] else {
            let message = format!("the submission has no output for this case, such as {}.out", case.name);
            return Ok(CaseResult::new(&case.name, Verdict::WrongAnswer, message));
        };
        let limit = limit.max(answer.len().saturating_mul(2));
        let output = self.read(name, limit).map_err(|cause| {
            JudgeError::new(format!("cannot read {name} in {}: {cause}", self.path.display()))
        })?;
        if output.len() > limit {
            let message = format!("{name} is larger than the output limit of {}", show_size(limit));
            return Ok(CaseResult::new(&case.name, Verdict::OutputLimit, message));
        }
        // People write these files by hand, and in any editor.
        let form = output.reader().and_then(|reader| text::form(io::BufReader::new(reader)));
        let output = match form.map_err(JudgeError::temporary_file)? {
            text::Form::Unclean => output.cleaned().map_err(JudgeError::temporary_file)?,
            _ => output,
        };
        let result = started(checker, || OutputChecker::start(&prepared.task))?
            .check(case, [&input, &answer, &output])?;
        let evidence = || evidence::of_texts(case, &result, [&input, &answer, &output], is_whole);
        let evidence = (result.verdict != Verdict::Accepted).then(|| evidence().into());
        Ok(CaseResult { evidence, ..result })
    }

    /// A case's output, if there is one. It is cut one byte past `limit`.
    pub fn of_case(&self, index: usize, limit: u64) -> io::Result<Option<Spool>> {
        self.files[index].as_ref().map(|name| self.read(name, limit)).transpose()
    }

    /// Reads at most one byte more than `limit`.
    fn read(&self, name: &str, limit: u64) -> io::Result<Spool> {
        if self.is_zip {
            return Spool::copied(
                zip::ZipArchive::new(File::open(&self.path)?)?.by_name(name)?.take(limit + 1),
            );
        }
        let path = if self.path.is_dir() { self.path.join(name) } else { self.path.clone() };
        Spool::copied(text::open_regular(&path)?.take(limit + 1))
    }
}

/// The regular files. Links are left out, since one could lead to the answer.
fn list(path: &Path, is_zip: bool) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    if is_zip {
        let zip = zip::ZipArchive::new(File::open(path)?)?;
        names.extend(zip.file_names().flatten().map(String::from).filter(|name| !name.ends_with('/')));
    } else {
        for entry in WalkDir::new(path).follow_root_links(path.is_dir()).into_iter().take(MAX_FILES) {
            let entry = entry?;
            let name = if entry.depth() == 0 {
                entry.file_name().as_ref()
            } else {
                entry.path().strip_prefix(path).map_err(io::Error::other)?
            };
            names.extend(entry.file_type().is_file().then(|| name.to_string_lossy().into_owned()));
        }
    }
    names.retain(|name| !name.split(['/', '\\']).any(text::is_junk));
    Ok(names)
}

/// The stem of a lowercase name, and the rank of its extension. `None` for another kind of file, such as an input.
fn as_output(name: &str) -> Option<(&str, usize)> {
    // Notepad adds `.txt` to a name.
    if let Some(found) = name.strip_suffix(".txt").and_then(as_output) {
        return Some(found);
    }
    let (stem, extension) = name.rsplit_once('.')?;
    let is_input = extension == "txt" && stem.rsplit(['/', '\\']).next()?.starts_with("input");
    Some((stem, OUTPUT_EXTENSIONS.iter().position(|known| *known == extension && !is_input)?))
}

/// The parts of a name from the last, without letter case, leading zeros, or a prefix such as `output_` or `PROBLEM.`.
fn parts(name: &str, problem_name: &str) -> Vec<String> {
    let part = |part: &str| {
        let part = part.to_lowercase();
        let rest = ["output", "input", problem_name].iter().find_map(|prefix| {
            // A problem called `1` or `p1` does not turn the case `12` or `p12` into `2`.
            let splits_a_number =
                |rest: &&str| prefix.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
            part.strip_prefix(prefix).filter(|rest| !splits_a_number(rest))
        });
        let rest = rest.map(|rest| rest.trim_start_matches(['_', '-', '.']));
        let rest = rest.filter(|rest| !rest.is_empty()).unwrap_or(&part);
        rest.parse::<u64>().map_or_else(|_| rest.to_owned(), |number| number.to_string())
    };
    name.rsplit(['/', '\\']).map(part).collect()
}
