//! Every format that a problem's folder can be in, whether the judge reads it or refuses it.

use std::path::Path;
use std::sync::Arc;

use super::package::{Contents, Reach};
use super::{Error, cms, foreign, kattis, library_checker, native, package, polygon, tps};
use crate::model::{Host, Problem};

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
    Package(package::Read),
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
    reader: Reader::Package(kattis::load),
};

/// Where a folder has several markers, the first of these wins.
static FORMATS: [Format; 16] = [
    Format {
        name: "a problem.toml",
        markers: &[native::SETTINGS],
        confirm: |_, _| true,
        reader: Reader::Load(native::load),
    },
    Format {
        name: "a BAPCtools package with no problem.yaml",
        markers: &["generators/generators.yaml"],
        confirm: |folder, list| {
            !folder.join(kattis::METADATA).exists() && kattis::lacks_listed_cases(folder, list)
        },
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
        reader: Reader::Package(polygon::load),
    },
    unread("a CMS or task-maker task without a task.yaml", &["task.toml", "task.yml"], foreign::is_cms, None),
    unread("a Terry task", &cms::SETTINGS, foreign::is_terry, None),
    Format {
        name: "a CMS or task-maker task",
        markers: &cms::SETTINGS,
        confirm: foreign::is_cms,
        reader: Reader::Package(cms::load),
    },
    unread("a CMS task that lacks a task.yaml", &["gen/GEN", "gen/cases.gen"], foreign::lists_subtasks, None),
    Format {
        name: "a TPS task",
        markers: &[tps::SETTINGS],
        confirm: foreign::is_tps,
        reader: Reader::Package(tps::load),
    },
    Format {
        name: "a Library Checker problem",
        markers: &[library_checker::INFO],
        confirm: foreign::is_library_checker,
        reader: Reader::Package(library_checker::load),
    },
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

/// Whether a file would be read if it had this marker's name. Other tools have a `task.yaml` too.
pub fn would_read(file: &Path, marker: &str) -> bool {
    let folder = file.parent().unwrap_or(file);
    all().any(|found| found.is_read() && found.marker == marker && (found.format.confirm)(folder, file))
}

impl Detected {
    pub fn is_read(self) -> bool {
        matches!(self.format.reader, Reader::Load(_) | Reader::Package(_))
    }

    /// Whether the marker's name alone shows the format. Other tools use names such as `info.toml` too.
    pub fn is_distinctive(self) -> bool {
        [native::SETTINGS, kattis::METADATA, polygon::DESCRIPTOR].contains(&self.marker)
    }

    pub fn load(self, folder: &Path, reach: Reach, host: Option<Arc<dyn Host>>) -> Result<Problem, Error> {
        let name = self.format.name;
        let (fault, remedy) = match self.format.reader {
            Reader::Load(load) => return load(folder),
            Reader::Package(read) => return package::load(Contents::open(folder, reach, host)?, read),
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
