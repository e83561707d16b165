//! A problem as it is served: ready for judging, with its statements and the files that contestants may have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use walkdir::WalkDir;

use super::limits;
use crate::base::text;
use crate::contest::standings::ProblemInfo;
use crate::engine::{self, Judge, Prepared, Stage};
use crate::model::{Problem, TaskType};
use crate::{formats, statement};

const NO_STATEMENT: &str = "it has no statement in Markdown or PDF, so contestants see only its limits and samples; \
                            if the statement is in TeX, build it and save it as statement.pdf in the problem's folder";

pub struct Task {
    pub prepared: Arc<Prepared>,
    pub info: ProblemInfo,
    /// Each language's code, if it has one, and HTML. The main one is first.
    pub statements: Vec<(Option<String>, String)>,
    /// By the names under which they are served.
    pub files: BTreeMap<String, PathBuf>,
    /// Whether the statements are more than limits and samples.
    pub has_text: bool,
    /// The names of those files that are statements as PDF.
    pub printed: Vec<String>,
    /// Why submissions to it will get `JE`. Like the notices, it is for the jury.
    pub fault: Option<String>,
    pub notices: Vec<String>,
}

impl Task {
    /// `measured` is the time limit that was measured for it before, if any.
    pub fn prepare(
        judge: &Judge,
        mut problem: Problem,
        measured: Option<Duration>,
    ) -> Result<Self, engine::Error> {
        if let Some(limit) = measured.filter(|_| problem.timing.inference.is_some()) {
            (problem.limits.cpu, problem.timing.inference) = (limit, None);
        }
        let prepared = judge.prepare(problem, Stage::ALL)?;
        let problem = &prepared.problem;
        let named = |text: &str| format!("{}: {text}", problem.name);
        let in_a_case =
            || problem.cases.iter().find_map(|case| prepared.files(case).err()).map(|error| error.message);
        let fault = prepared.fault.clone().or_else(in_a_case).map(|fault| named(&fault));

        let mut notices = [&problem.notices[..], &problem.guesses].concat();
        let (statements, files) = (statements(problem, &mut notices), files(problem));
        let (has_text, pdfs) =
            (!statement::sources(problem).is_empty(), formats::printed_statements(problem));
        let printed = Vec::from_iter(
            files.iter().filter(|(_, path)| pdfs.contains(path)).map(|(name, _)| name.clone()),
        );
        if !has_text && printed.is_empty() {
            notices.push(NO_STATEMENT.into());
        }
        let notices = notices.iter().map(|notice| named(notice)).collect();
        let mut info = ProblemInfo::new(judge, &prepared, [&prepared].into_iter());
        info.title = info.title.or_else(|| statements.first().and_then(|(_, page)| page.title.clone()));
        let statements = statements.into_iter().map(|(language, page)| (language, page.element)).collect();
        Ok(Self { prepared: Arc::new(prepared), info, statements, files, has_text, printed, fault, notices })
    }

    pub fn takes_outputs(&self) -> bool {
        matches!(self.prepared.problem.task, TaskType::OutputOnly(_))
    }

    /// The most bytes in all the files of a submission.
    pub fn upload_limit(&self) -> u64 {
        if self.takes_outputs() { limits::OUTPUTS_BYTES } else { limits::SOURCE_BYTES }
    }
}

fn statements(problem: &Problem, notices: &mut Vec<String>) -> Vec<(Option<String>, statement::Page)> {
    let mut sources = statement::sources(problem);
    sources.sort_by_key(|source| source.language.as_ref().map(|language| language != "en"));
    let mut pages =
        Vec::from_iter(sources.iter().map(|it| (it.language.clone(), statement::render(problem, it))));
    if pages.is_empty() {
        pages.push((None, statement::render_without_text(problem)));
    }
    let mut rendered = Vec::new();
    for (language, page) in pages {
        match page {
            Ok(page) => {
                notices.extend(page.notices.iter().filter(|_| !sources.is_empty()).cloned());
                rendered.push((language, page));
            }
            Err(cause) => notices.push(format!("a statement cannot be shown: {cause}")),
        }
    }
    rendered
}

fn files(problem: &Problem) -> BTreeMap<String, PathBuf> {
    let below =
        |folder: &Path, file: PathBuf| Some((file.strip_prefix(folder).ok()?.to_str()?.to_owned(), file));
    let folder = formats::attachments_folder(problem);
    let is_wanted = |entry: &walkdir::DirEntry| !text::is_junk(&entry.file_name().to_string_lossy());
    let attachments = WalkDir::new(&folder).min_depth(1).into_iter().filter_entry(is_wanted).flatten();
    let attachments = attachments.filter_map(|entry| below(&folder, entry.into_path()));
    let printed =
        formats::printed_statements(problem).into_iter().filter_map(|file| below(&problem.root, file));
    let own = attachments
        .chain(printed)
        .filter(|(_, file)| file.is_file() && statement::check_is_own(problem, file).is_ok());
    // Contestants make the outputs on their own machines, and so need every input.
    let is_output_only = matches!(problem.task, TaskType::OutputOnly(_));
    let inputs = problem
        .cases
        .iter()
        .filter(|_| is_output_only)
        .map(|case| (format!("{}.in", case.name), case.input.clone()));
    own.chain(inputs).collect()
}
