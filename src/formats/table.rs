//! Every format that a problem's folder can be in, whether the judge reads it or refuses it.

use std::path::Path;

use super::{Error, foreign, kattis, native, package, polygon};
use crate::model::Problem;

pub struct Format {
    pub name: &'static str,
    /// The files that make a folder a problem in this format.
    markers: &'static [&'static str],
    /// Looks at a folder and its marker's path, since other tools use names such as `config.yaml` too.
    confirm: fn(&Path, &Path) -> bool,
    reader: Reader,
}

enum Reader {
    Load(fn(&Path) -> Result<Problem, Error>),
    /// The judge has no loader for it. The cases alone can be judged, and some formats have a folder for them.
    Unread {
        cases: Option<&'static str>,
    },
    /// Its cases have yet to be generated, as this says.
    Ungenerated(&'static str),
}

/// A format, and the file that shows a folder to be in it.
#[derive(Clone, Copy)]
pub struct Detected {
    pub format: &'static Format,
    pub marker: &'static str,
}

const fn unread(
    name: &'static str,
    markers: &'static [&'static str],
    confirm: fn(&Path, &Path) -> bool,
    cases: Option<&'static str>,
) -> Format {
    Format { name, markers, confirm, reader: Reader::Unread { cases } }
}

const KATTIS: Format = Format {
    name: "a Kattis package",
    markers: &[kattis::METADATA],
    confirm: |_, _| true,
    reader: Reader::Load(|folder| package::load(folder, kattis::load)),
};

/// Where a folder has several markers, the first of these wins.
static FORMATS: [Format; 14] = [
    Format {
        name: "a problem.toml",
        markers: &[native::SETTINGS],
        confirm: |_, _| true,
        reader: Reader::Load(native::load),
    },
    Format {
        name: "a BAPCtools package",
        markers: &["generators/generators.yaml"],
        confirm: kattis::lacks_listed_cases,
        reader: Reader::Ungenerated("run `bt generate` in the package"),
    },
    Format {
        name: "a Kodsport package",
        markers: &["data/generator.sh", "data/generate.sh", "data/gen.sh"],
        confirm: kattis::lacks_scripted_cases,
        reader: Reader::Ungenerated("run that script in its folder"),
    },
    KATTIS,
    Format {
        name: "a Polygon package",
        markers: &[polygon::DESCRIPTOR],
        confirm: |_, _| true,
        reader: Reader::Load(|folder| package::load(folder, polygon::load)),
    },
    unread(
        "a CMS or task-maker task",
        &["task.toml", "task.yaml.orig", "task.yaml", "task.yml"],
        foreign::is_cms,
        None,
    ),
    unread("a CMS or task-maker task", &["gen/GEN", "gen/cases.gen"], foreign::lists_subtasks, None),
    unread("a TPS task", &["problem.json"], foreign::is_tps, Some("tests")),
    unread("a Library Checker problem", &["info.toml"], foreign::is_library_checker, None),
    unread("a DMOJ problem", &["init.yml"], foreign::is_dmoj, None),
    unread("a Sinol package", &["config.yml"], foreign::is_sinol, None),
    unread("a Hydro or SYZOJ problem", &["config.yaml", "config.yml", "data.yml"], foreign::is_hydro, None),
    unread("an rbx problem", &["problem.rbx.yml"], |_, _| true, None),
    unread("a UOJ problem", &["problem.conf"], foreign::is_uoj, None),
];

/// `None` is a folder of loose cases.
pub fn detect(folder: &Path) -> Option<Detected> {
    let by_layout =
        || kattis::has_layout(folder).then_some(Detected { format: &KATTIS, marker: kattis::METADATA });
    marked(folder).next().or_else(by_layout)
}

/// Each format whose marker is in the folder.
pub fn marked(folder: &Path) -> impl Iterator<Item = Detected> {
    all().filter(|found| {
        let marker = folder.join(found.marker);
        marker.symlink_metadata().is_ok() && (found.format.confirm)(folder, &marker)
    })
}

/// Every marker of every format.
pub fn all() -> impl Iterator<Item = Detected> {
    FORMATS.iter().flat_map(|format| format.markers.iter().map(move |marker| Detected { format, marker }))
}

/// The markers of the formats that are read. A path to one stands for its folder.
pub fn markers() -> impl Iterator<Item = &'static str> {
    all().filter(|found| found.is_read()).map(|found| found.marker)
}

impl Detected {
    pub fn is_read(self) -> bool {
        matches!(self.format.reader, Reader::Load(_))
    }

    pub fn load(self, folder: &Path) -> Result<Problem, Error> {
        let name = self.format.name;
        let (fault, remedy) = match self.format.reader {
            Reader::Load(load) => return load(folder),
            Reader::Ungenerated(remedy) => {
                (format!("this is {name} whose cases are not all generated"), remedy.to_owned())
            }
            Reader::Unread { cases } => {
                let cases = cases.filter(|cases| folder.join(cases).is_dir());
                let alone =
                    cases.map(|cases| format!(", or name its folder `{cases}` to judge the cases alone"));
                (
                    format!("this is {name}, whose limits, checker and scoring the judge does not read"),
                    format!(
                        "state them in a {} in the problem's folder{}",
                        native::SETTINGS,
                        alone.unwrap_or_default()
                    ),
                )
            }
        };
        Err(Error::Unread { path: folder.join(self.marker), fault, remedy })
    }
}
