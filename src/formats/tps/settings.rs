//! Reads `problem.json`, in either layout.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Layout, SETTINGS, read_json};
use crate::base::units::{self, KIB, Limits};
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::{Channel, ManagerProtocol, NamedFiles};

const REMEDY: &str = "describe the task in a problem.toml";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Batch,
    Communication,
    OutputOnly,
    TwoSteps,
}

pub struct Settings {
    pub layout: Layout,
    pub kind: Kind,
    /// The stem that a submission's file is given.
    pub name: String,
    pub title: Option<String>,
    pub limits: Limits,
    pub grader_name: Option<String>,
    pub has_grader: Option<bool>,
    pub has_checker: Option<bool>,
    pub processes: usize,
    pub channel: Option<Channel>,
    pub files: NamedFiles,
}

/// The other keys are about statements and the contest's rules.
#[derive(Deserialize)]
struct File {
    name: Option<String>,
    code: Option<String>,
    title: Option<String>,
    r#type: Option<String>,
    task_type: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    has_grader: Option<bool>,
    has_manager: Option<bool>,
    has_checker: Option<bool>,
    grader_name: Option<String>,
    num_processes: Option<usize>,
    user_io: Option<String>,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    task_type_params: Option<Value>,
    type_params: Option<Value>,
    task_type_parameters: Option<Value>,
}

impl Settings {
    pub fn read(contents: &Contents, layout: Layout) -> Result<Self, Error> {
        let (file, path): (File, _) = (read_json(contents, SETTINGS)?, contents.root.join(SETTINGS));
        let missing = |key: &str| Error::invalid(&path, format!("`{key}` is missing"));
        let unsupported = |what: String| Error::unsupported(&path, what, REMEDY);

        let named = file.r#type.as_ref().or(file.task_type.as_ref()).ok_or_else(|| missing("type"))?;
        let kind = Kind::named(named).ok_or_else(|| unsupported(format!("the task type `{named}`")))?;
        if let Some(has_manager) = file.has_manager.filter(|&has| has != (kind == Kind::Communication)) {
            return Err(unsupported(format!("a {named} task with `\"has_manager\": {has_manager}`")));
        }
        if let Some(rule) = file.score_type.as_ref().filter(|&rule| rule != "GroupMin") {
            return Err(unsupported(format!("the `score_type` {rule}")));
        }
        if file.score_type_parameters.is_some() {
            return Err(unsupported("`score_type_parameters`".to_owned()));
        }

        let (name, title, bytes_in_unit) = match layout {
            Layout::Source => (file.name.ok_or_else(|| missing("name"))?, file.title, units::MIB),
            Layout::Export => (file.code.ok_or_else(|| missing("code"))?, file.name, 1),
        };
        if !NamedFiles::is_plain(&name) {
            return Err(Error::invalid(&path, format!("the task's name `{name}` is not a plain file name")));
        }
        let mut limits = Limits::default();
        let needs_limits = kind != Kind::OutputOnly;
        if let Some(seconds) = file.time_limit {
            limits.cpu = units::parse_time(&seconds.to_string())
                .map_err(|_| Error::invalid(&path, "`time_limit` must be in seconds, up to 24 hours"))?;
        } else if needs_limits {
            return Err(missing("time_limit"));
        }
        if let Some(size) = file.memory_limit {
            let fault = "`memory_limit` must be in MiB, or in bytes in an export, from 1 KiB to 1024 GiB";
            limits.memory = units::parse_size(&format!("{}k", size * bytes_in_unit as f64 / KIB as f64))
                .map_err(|_| Error::invalid(&path, fault))?;
        } else if needs_limits {
            return Err(missing("memory_limit"));
        }

        let mut settings = Self {
            layout,
            kind,
            name,
            title,
            limits,
            grader_name: file.grader_name,
            has_grader: None,
            has_checker: None,
            processes: 1,
            channel: None,
            files: NamedFiles::default(),
        };
        for given in [file.task_type_params, file.type_params, file.task_type_parameters].iter().flatten() {
            settings.set_all(given).map_err(unsupported)?;
        }
        if let Some(user_io) = file.user_io {
            settings.set("user_io", &user_io.into()).map_err(unsupported)?;
        }
        settings.has_grader = file.has_grader.or(settings.has_grader);
        settings.has_checker = file.has_checker.or(settings.has_checker);
        settings.processes = file.num_processes.unwrap_or(settings.processes);
        let most = ManagerProtocol::MAX_PROCESSES;
        if !(1..=most).contains(&settings.processes) {
            let fault = format!("`num_processes` must be from 1 to {most}");
            return Err(Error::invalid(&path, fault));
        }
        Ok(settings)
    }

    /// Takes the parameters of CMS's task type: a map, that map's JSON in a string, or a list in CMS's order.
    fn set_all(&mut self, given: &Value) -> Result<(), String> {
        let unknown = || format!("giving {given} as the task type's parameters");
        match (given, self.kind) {
            (Value::String(text), _) if text.is_empty() => Ok(()),
            (Value::String(text), _) => {
                let map: Map<_, _> = serde_json::from_str(text).map_err(|_| unknown())?;
                self.set_all(&map.into())
            }
            (Value::Object(map), _) => map.iter().try_for_each(|(key, value)| {
                let of_type = key.strip_prefix("task_type_parameters_").and_then(|key| key.split_once('_'));
                match of_type {
                    Some((kind, _)) if Kind::named(kind).is_some_and(|kind| kind != self.kind) => Ok(()),
                    Some((_, name)) => self.set(name, value),
                    None => Err(unknown()),
                }
            }),
            (Value::Array(list), kind) => {
                let names: &[&str] = match kind {
                    Kind::Batch => &["compilation", "io", "output_eval"],
                    Kind::Communication => &["num_processes", "compilation", "user_io"],
                    Kind::OutputOnly | Kind::TwoSteps => &["output_eval"],
                };
                if list.len() > names.len() {
                    return Err(unknown());
                }
                names.iter().zip(list).try_for_each(|(name, value)| self.set(name, value))
            }
            _ => Err(unknown()),
        }
    }

    /// `Err` names a parameter that is not understood.
    fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let unknown = || format!("the parameter `{name}` with the value {value}");
        match (name, value.as_str()) {
            ("compilation", Some("grader" | "stub")) => self.has_grader = Some(true),
            ("compilation", Some("alone")) => self.has_grader = Some(false),
            ("output_eval", Some("comparator")) => self.has_checker = Some(true),
            ("output_eval", Some("diff")) => self.has_checker = Some(false),
            ("user_io", Some("fifo_io")) => self.channel = Some(Channel::Fifo),
            ("user_io", Some("std_io")) => self.channel = Some(Channel::Std),
            ("num_processes", Some(count)) => self.processes = count.parse().map_err(|_| unknown())?,
            ("num_processes", None) => self.processes = usize::deserialize(value).map_err(|_| unknown())?,
            ("io", None) => {
                let [input, output] = <[Value; 2]>::deserialize(value).map_err(|_| unknown())?;
                self.set("io_0_inputfile", &input)?;
                self.set("io_1_outputfile", &output)?;
            }
            ("io_0_inputfile" | "io_1_outputfile", Some("")) => {}
            ("io_0_inputfile", Some(file)) if NamedFiles::is_plain(file) => {
                self.files.input = Some(file.to_owned());
            }
            ("io_1_outputfile", Some(file)) if NamedFiles::is_plain(file) => {
                self.files.output = Some(file.to_owned());
            }
            _ => return Err(unknown()),
        }
        Ok(())
    }
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase().replace('-', "") {
            "batch" => Some(Self::Batch),
            "communication" => Some(Self::Communication),
            "outputonly" => Some(Self::OutputOnly),
            "twosteps" => Some(Self::TwoSteps),
            _ => None,
        }
    }
}
