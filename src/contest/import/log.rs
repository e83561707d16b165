//! Reads the log of a timed contest, which declares who sent which file to which problem, and when.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::hand_in::MAX_UNPACKED_BYTES;
use super::item::{Item, Kind};
use super::reader::{NOT_FOLLOWED, UploadReader};
use super::{Imported, Importer, Submission, by_name_order, list};
use crate::base::units::{show_count, show_some};
use crate::contest::Warning;
use crate::contest::clock::{Time, parse_moment};
use crate::contest::config::Config;
use crate::contest::publish::scoreboard::from_text_field;
use crate::contest::readings::Reading;
use crate::contest::rules::Rules;
use crate::contest::store::Stamp;
use crate::contest::table::{Sheet, comparable};
use crate::model::Files;
use crate::toolchain::language::Languages;

/// The first four are required.
pub const COLUMNS: [&str; 6] = ["contestant", "problem", "time", "file", "language", "entry"];

pub struct Row {
    pub listed: list::Row,
    number: usize,
    time: Time,
    language: Option<String>,
    entry: Option<String>,
}

/// `reserved` holds the canonical paths of the problems and `--out`, which no listed folder may contain.
pub fn read(
    path: &Path,
    rules: &Rules,
    problems: &[String],
    reserved: &[PathBuf],
) -> Result<Vec<Row>, String> {
    let header = COLUMNS[..4].join(",");
    if path.is_dir() {
        return Err(format!("with --contest it is a CSV file with the columns `{header}`, and not a folder"));
    }
    let table = Sheet::read(path)?.table(|row, _| row.has("contestant") && row.has("file"))?;
    let table = table.ok_or_else(|| format!("it has no header row; name its columns `{header}`"))?;
    table.check_widths()?;
    let column = |name: &str| match table.column(name)? {
        None if name == "time" || (name == "problem" && problems.len() > 1) => {
            Err(format!("it has no `{name}` column; name its columns `{header}`"))
        }
        column => Ok(column),
    };
    let columns = COLUMNS.into_iter().map(column).collect::<Result<Vec<_>, _>>()?;
    let languages = Languages::load().map_err(|cause| cause.to_string())?;

    let mut rows = Vec::new();
    for record in &table.rows {
        let [contestant, problem, time, file, language, entry] =
            std::array::from_fn(|at| record.cell(columns[at]));
        let given = |cell: &str| (!cell.is_empty()).then(|| cell.to_owned());
        let row = || {
            if !language.is_empty() && languages.named(language).is_none() {
                return Err(format!(
                    "`{language}` is not a language that `judge doctor` lists; empty the cell, and the file's name decides"
                ));
            }
            // A problem may be written as in contest.toml, with its folders.
            let problem = problem.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let listed = list::row([&from_text_field(contestant), problem, file], path, problems, reserved)?;
            let (time, number) = (parse_time(time, rules)?, record.number);
            Ok(Row { listed, number, time, language: given(language), entry: given(entry) })
        };
        rows.push(row().map_err(|cause| record.error(cause))?);
    }
    Ok(rows)
}

fn parse_time(cell: &str, rules: &Rules) -> Result<Time, String> {
    match (Time::parse(cell), parse_moment(cell), rules.start) {
        (Some(time), ..) => Ok(time),
        (_, Some(moment), Some(start)) => Ok(Time::between(start, moment)),
        (_, Some(_), None) => {
            Err(format!("the time `{cell}` is a date, so contest.toml needs a `start`; add one"))
        }
        _ => Err(format!(
            "cannot read the time `{cell}`; write it from the start, as 1:22:05 or 1:22:05.034, or with its time \
             zone, as 2027-03-01T11:22:05+01:00"
        )),
    }
}

impl Importer<'_> {
    /// Takes each row's file, folder or zip as one program, and guesses nothing.
    pub fn import_log(&self, mut rows: Vec<Row>, config: &Config) -> Imported {
        let reader = UploadReader::new(self.work, self.ignored);
        let mut contestants = config.contestants.clone();
        contestants.extend(rows.iter().map(|row| row.listed.contestant.clone()));
        contestants.sort_by(|a, b| by_name_order(a, b));
        contestants.dedup();
        let warnings = self.log_warnings(&rows, &contestants, &config.rules);

        rows.sort_by_key(|row| row.time);
        let (mut copies, mut ties) = (HashMap::new(), HashMap::new());
        let submission =
            |Row { listed: list::Row { contestant, problem, item }, time, language, entry, .. }| {
                let copy = copies
                    .entry((item.path.clone(), problem))
                    .or_insert_with(|| self.copy(&reader, &item, problem));
                let source = copy.clone().map(|path| Files { language, entry, ..Files::at(path) });
                let tie =
                    *ties.entry((contestant.clone(), problem, time)).and_modify(|tie| *tie += 1).or_insert(0);
                let readings = vec![Reading { shown: item.shown, source, is_rival: false }];
                Submission { contestant, problem, stamp: Some(Stamp { time, tie }), readings }
            };
        let submissions = rows.into_iter().map(submission).collect();
        Imported { contestants, submissions, warnings, ..Imported::default() }
    }

    /// Copies a submission to a folder of its own, so that it cannot include its neighbours.
    fn copy(&self, reader: &UploadReader, item: &Item, problem: usize) -> Result<PathBuf, String> {
        let copy = |items: &[Item]| {
            let copies = items.iter().map(|item| (&*item.path, PathBuf::from(&item.name)));
            let folder = reader.copy_together(&self.problems[problem], copies);
            // One with nothing to copy gets `CE`, as under `judge run`.
            let folder = folder.and_then(|folder| std::fs::create_dir_all(&folder).map(|()| folder));
            folder.map_err(|cause| cause.to_string())
        };
        let copied = match item.kind {
            Kind::Special => Err(NOT_FOLLOWED.to_owned()),
            Kind::File => copy(std::slice::from_ref(item)).map(|folder| folder.join(&item.name)),
            Kind::Folder | Kind::Zip => {
                reader.open_whole(item, &mut { MAX_UNPACKED_BYTES }).and_then(|items| copy(&items))
            }
        };
        copied.map_err(|cause| format!("cannot judge {}: {cause}", item.shown))
    }

    fn log_warnings(&self, rows: &[Row], contestants: &[String], rules: &Rules) -> Vec<Warning> {
        let outside = rows.iter().filter(|row| !rules.is_running_at(row.time));
        let outside = Vec::from_iter(outside.map(|row| format!("row {}", row.number)));
        let mut messages = Vec::from_iter((!outside.is_empty()).then(|| {
            let count = show_count(outside.len(), "submission");
            format!("has {count} outside the contest's time, listed but not counted: {}", show_some(&outside))
        }));
        let mut seen = HashMap::new();
        for name in contestants {
            messages.extend(seen.insert(comparable(name), name).map(|other| {
                format!("has both `{other}` and `{name}`, who count as two contestants; if they are one, spell them alike")
            }));
        }
        let path = self.submissions.file_name().unwrap_or_default().to_string_lossy();
        messages
            .into_iter()
            .map(|message| Warning { contestant: None, path: path.to_string(), message })
            .collect()
    }
}
