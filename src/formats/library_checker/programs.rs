//! How a Library Checker problem's programs are built, and what its solutions should earn.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::formats::Error;
use crate::formats::files::is_header;
use crate::formats::package::Contents;
use crate::model::{Expectation, Files, Grader, JurySubmission, Rule, Verdict};

/// A problem lies in the folder of its category, which lies beside `common`.
const LEVELS_TO_COMMON: usize = 2;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Solution {
    name: String,
    function: bool,
    expect: Option<Failure>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Real problems have these keys, which Library Checker does not read.
    #[serde(rename = "wrong", alias = "number")]
    _unread: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Failure {
    Wa,
    Re,
    Tle,
}

pub struct Programs<'a> {
    contents: &'a Contents,
    common: Vec<PathBuf>,
    params: BTreeMap<PathBuf, String>,
}

impl Solution {
    pub fn reference() -> Self {
        Self { name: "correct.cpp".to_owned(), ..Self::default() }
    }

    fn rule(&self) -> Rule {
        let allowed =
            [(self.allow_wa, Failure::Wa), (self.allow_re, Failure::Re), (self.allow_tle, Failure::Tle)];
        let allowed = allowed.into_iter().filter_map(|(is_allowed, failure)| is_allowed.then_some(failure));
        let failures = Vec::from_iter(allowed.chain(self.expect).flat_map(Failure::verdicts));
        Rule {
            origin: super::INFO.to_owned(),
            is_in_time: failures.is_empty(),
            permitted: Some([vec![Verdict::Accepted], failures].concat()),
            required: self.expect.map(Failure::verdicts),
            ..Rule::default()
        }
    }
}

impl Failure {
    /// The jury's own check has no memory limit, so running out of memory counts as a crash.
    fn verdicts(self) -> Vec<Verdict> {
        match self {
            Self::Wa => vec![Verdict::WrongAnswer],
            Self::Re => vec![Verdict::RunTimeError, Verdict::MemoryLimit],
            Self::Tle => vec![Verdict::TimeLimit],
        }
    }
}

impl<'a> Programs<'a> {
    pub fn new(contents: &'a Contents, params: &toml::Table, info: &Path) -> Result<Self, Error> {
        let define = |(name, value): (&String, &toml::Value)| match value {
            toml::Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            toml::Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            toml::Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => Err(Error::invalid(info, format!("the parameter `{name}` must be a number or a string"))),
        };
        let header = params.iter().map(define).collect::<Result<String, Error>>()?;
        let params = BTreeMap::from([(contents.root.join("params.h"), header)]);
        Ok(Self { contents, common: common_headers(&contents.root)?, params })
    }

    pub fn at(&self, path: &str) -> Result<Files, Error> {
        Ok(Files {
            prefer: vec!["cpp17".to_owned()],
            resources: self.common.clone(),
            has_resources_on_include_path: true,
            written_headers: self.params.clone(),
            ..self.contents.program(path)?
        })
    }

    pub fn jury_submission(&self, solution: &Solution) -> Result<JurySubmission, Error> {
        let (name, rule) = (format!("sol/{}", solution.name), solution.rule());
        let grader = solution.function.then(|| self.grader()).transpose()?;
        Ok(JurySubmission {
            source: Files { grader, ..self.at(&name)? }.into(),
            name,
            sets_time_limit: rule.is_in_time,
            expectation: Expectation::Rules(vec![rule]),
        })
    }

    fn grader(&self) -> Result<Grader, Error> {
        let headers = self.contents.list("grader")?.into_iter().map(|entry| entry.path);
        let files =
            headers.filter(|path| is_header(path)).chain([self.contents.root.join("grader/grader.cpp")]);
        Ok(Grader {
            files: files.map(|path| Ok(self.contents.program(path)?.path)).collect::<Result<_, Error>>()?,
            entry_names: vec!["grader".to_owned()],
            submission_name: "solution".to_owned(),
            is_optional: false,
        })
    }
}

/// The headers in the nearest `common`. It lies outside the problem, so no link is followed and nothing else is read.
fn common_headers(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut folders = root.ancestors().take(LEVELS_TO_COMMON + 1).map(|folder| folder.join("common"));
    let Some(folder) = folders.find(|folder| folder.is_dir() && !folder.is_symlink()) else {
        let fault = "this Library Checker problem needs its repository's folder `common`; keep the problem in \
            the repository, or copy that folder into it";
        return Err(Error::invalid(&root.join(super::INFO), fault));
    };
    let entries = fs::read_dir(&folder).map_err(Error::reading(&folder))?.flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    Ok(files.map(|entry| entry.path()).filter(|path| is_header(path)).collect())
}
