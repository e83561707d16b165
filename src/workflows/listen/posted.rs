//! Reads a problem as Competitive Companion posts it. What cannot be used gets a notice.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{Error as _, IgnoredAny};

use crate::base::units::{self, Limits, MIB, show_size, show_some, show_time};
use crate::model::NamedFiles;

const MAX_SAMPLES: usize = 10_000;
/// Of a name, a group or an address. A longer one is cut, so that problem.toml stays small enough to load.
const MAX_TEXT_CHARS: usize = 1000;
const MAX_FILE_NAME_BYTES: usize = 255;
/// A site with a lower limit may count only a program's data.
const SMALL_MEMORY_BYTES: u64 = 8 * MIB;
/// `languages` names a Java class, which the judge finds itself. `testType` says whether an input starts with a
/// count of tests, and `batch` which posts are of one contest.
const NEEDLESS_KEYS: [&str; 3] = ["languages", "testType", "batch"];

/// A limit that the extension could not read is `null`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

pub struct Posted {
    pub title: String,
    /// The contest and the problem's address.
    pub source: String,
    pub limits: Limits,
    pub files: NamedFiles,
    pub is_interactive: bool,
    pub samples: Vec<Sample>,
    pub notices: Vec<String>,
}

impl Posted {
    pub fn parse(body: &[u8]) -> serde_json::Result<Self> {
        let task: Task = serde_json::from_slice(body)?;
        if task.tests.len() > MAX_SAMPLES {
            return Err(serde_json::Error::custom(format!("it has more than {MAX_SAMPLES} samples")));
        }
        let (mut notices, is_interactive) = (Vec::new(), task.interactive == Some(true));
        let limits = task.limits(&mut notices);
        let files = if is_interactive { NamedFiles::default() } else { task.files(&mut notices) };
        let unknown = task.others.keys().filter(|key| !NEEDLESS_KEYS.contains(&key.as_str()));
        let unknown = Vec::from_iter(unknown.map(|key| shortened(key)));
        if !unknown.is_empty() {
            notices.push(format!("these keys are not understood, and are left out: {}", show_some(&unknown)));
        }
        let source = [&task.group, &task.url].into_iter().flatten().map(|part| shortened(part));
        let source = Vec::from_iter(source.filter(|part| !part.is_empty())).join(", ");
        let (title, samples) = (shortened(&task.name), task.tests);
        Ok(Self { title, source, limits, files, is_interactive, samples, notices })
    }
}

impl Task {
    fn limits(&self, notices: &mut Vec<String>) -> Limits {
        let cpu = self.time_limit.and_then(|time| units::parse_time(&format!("{time}ms")).ok());
        let memory = self.memory_limit.and_then(|size| units::check_mib(size.ceil() as u64).ok());
        let usual = Limits::default();
        let mut fall_back = |what: &str, value: String| {
            notices.push(format!("it came with no usable {what} limit, so problem.toml has {value}"));
        };
        if cpu.is_none() {
            fall_back("time", show_time(usual.cpu));
        }
        if memory.is_none() {
            fall_back("memory", show_size(usual.memory));
        }
        if let Some(memory) = memory.filter(|&memory| memory < SMALL_MEMORY_BYTES) {
            notices.push(format!(
                "here a program's code counts towards its memory limit of {}, so you may have to raise \
                 `memory_limit` in problem.toml",
                show_size(memory)
            ));
        }
        Limits { cpu: cpu.unwrap_or(usual.cpu), memory: memory.unwrap_or(usual.memory), ..usual }
    }

    fn files(&self, notices: &mut Vec<String>) -> NamedFiles {
        // As in Meta's Hacker Cup, where contestants download an input and upload their output.
        if self.input.as_ref().is_some_and(|input| input.kind == "regex") {
            notices.push(
                "its input is a file to download, so here it uses standard input and output".to_owned(),
            );
            return NamedFiles::default();
        }
        let mut file = |stream: &Option<Stream>, side: &str| {
            stream.as_ref()?.file().unwrap_or_else(|cause| {
                notices.push(format!(
                    "its {side} {cause}, so it uses standard {side}; `{side}_file` in problem.toml names a file"
                ));
                None
            })
        };
        NamedFiles { input: file(&self.input, "input"), output: file(&self.output, "output") }
    }
}

impl Stream {
    /// `None` for a standard stream. The error says what is wrong with it.
    fn file(&self) -> Result<Option<String>, String> {
        let name = self.file_name.as_deref().unwrap_or_default().trim();
        let is_plain = NamedFiles::is_plain(name)
            && name.len() <= MAX_FILE_NAME_BYTES
            && !name.contains(char::is_control);
        match self.kind.as_str() {
            "stdin" | "stdout" => Ok(None),
            "file" if is_plain => Ok(Some(name.to_owned())),
            "file" => Err(format!("file `{}` has no plain name", shortened(name))),
            other => Err(format!("is of the unknown type `{}`", shortened(other))),
        }
    }
}

fn shortened(text: &str) -> String {
    text.trim().chars().take(MAX_TEXT_CHARS).collect()
}
