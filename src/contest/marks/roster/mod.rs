//! Reads `--roster FILE`, and writes it back with the marks filled in.

mod canvas;
mod list;
mod moodle;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::time::{self, Deadline};
use crate::base::units::show_score;
use crate::contest::publish::scoreboard::{self, BYTE_ORDER_MARK};
use crate::contest::standings::ProblemInfo;
use crate::contest::table::{self, Record, Sheet, Table, comparable};

pub struct Roster {
    pub platform: Platform,
    pub students: Vec<Student>,
    table: Table,
    /// The column of the marks.
    column: usize,
    has_byte_order_mark: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Moodle,
    Canvas,
    /// The teacher's own list.
    None,
}

#[derive(Default)]
pub struct Student {
    pub name: String,
    /// It may be empty in a list.
    pub id: String,
    /// Other cells that may name the student, such as a login.
    pub details: Vec<String>,
    /// The cells that may name the student's group in Moodle.
    pub group: Vec<String>,
    /// When Moodle got the work, as it writes that.
    pub submitted: Option<String>,
    /// An index into the table's rows.
    row: usize,
    /// The mark that a full score gives. With none, the mark is the total.
    maximum: Option<Maximum>,
    /// Whether the mark that is there must stay.
    is_excused: bool,
}

#[derive(Clone, Copy)]
struct Maximum {
    points: f64,
    /// `None` if it is written with no decimals.
    has_decimal_comma: Option<bool>,
}

impl Maximum {
    fn read(cell: &str) -> Option<Self> {
        let has_decimal_comma = cell.rmatches(['.', ',']).next().map(|mark| mark == ",");
        Some(Self { points: table::number(cell).filter(|&points| points > 0.0)?, has_decimal_comma })
    }
}

impl Roster {
    /// `column` is the heading of the column for the marks.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self, String> {
        let sheet = Sheet::read(path)?;
        let (platform, mut table) = recognise(&sheet)?;
        table.check_widths()?;
        let (column, students) = match platform {
            Platform::Moodle => moodle::students(&table, column)?,
            Platform::Canvas => canvas::students(&mut table, column)?,
            Platform::None => list::students(&mut table, column)?,
        };
        let has_byte_order_mark = platform == Platform::None || !sheet.is_plain_utf8;
        let roster = Self { platform, students, table, column, has_byte_order_mark };
        roster.check_students()?;
        Ok(roster)
    }

    pub fn names(path: &Path) -> Result<Vec<String>, String> {
        // No mark is written, so any column that every gradebook has will do for those.
        let is_canvas = recognise(&Sheet::read(path)?)?.0 == Platform::Canvas;
        let students = Self::read(path, is_canvas.then_some("ID"))?.students;
        let mut uses = HashMap::<String, usize>::new();
        students.iter().for_each(|student| *uses.entry(comparable(&student.name)).or_default() += 1);
        let name = |Student { name, id, .. }| {
            if uses[&comparable(&name)] > 1 { format!("{name} ({id})") } else { name }
        };
        Ok(students.into_iter().map(name).collect())
    }

    fn check_students(&self) -> Result<(), String> {
        let mut rows = HashMap::new();
        for student in &self.students {
            let key = if student.id.is_empty() { comparable(&student.name) } else { student.id.clone() };
            let number = self.row(student).number;
            if let Some(first) = rows.insert(key, number) {
                return Err(format!(
                    "rows {first} and {number} are both {}; keep one, or give each an `id` of its own",
                    student.name
                ));
            }
        }
        if rows.is_empty() { Err("it lists no student".to_owned()) } else { Ok(()) }
    }

    /// Whether it has Moodle's column of groups. A translated heading is not recognised.
    pub fn has_groups(&self) -> bool {
        let is_in_group = |student: &Student| student.group.iter().any(|group| !group.is_empty());
        self.table.header.has("Group") && self.students.iter().any(is_in_group)
    }

    /// Whether a mark is a share of a maximum, and not the total.
    pub fn is_scaled(&self) -> bool {
        self.students.iter().any(|student| student.maximum.is_some())
    }

    /// Whether the problems' scores can be put on the roster's scale.
    pub fn check_scale(&self, problems: &[ProblemInfo]) -> Result<(), String> {
        let is_scaled = self.is_scaled();
        let has_scale =
            |problem: &ProblemInfo| !problem.lowest_is_best && problem.max_score.is_some_and(|max| max > 0.0);
        match problems.iter().find(|problem| is_scaled && !has_scale(problem)) {
            Some(ProblemInfo { name, .. }) => Err(format!(
                "a mark is a share of the full score, and {name} has none; see that it grades without --roster and has a maximum, or give a list of names"
            )),
            None => Ok(()),
        }
    }

    pub fn is_late(&self, student: &Student, deadline: Deadline) -> Result<bool, String> {
        let text = student.submitted.as_deref().unwrap_or("-");
        let time = time::read(text).ok_or_else(|| {
            self.row(student).error(format!(
                "--deadline needs the time of {}'s submission, and cannot read `{text}`; download the worksheet again with Moodle in English",
                student.name
            ))
        })?;
        Ok(time > deadline.time)
    }

    fn row(&self, student: &Student) -> &Record {
        &self.table.rows[student.row]
    }

    /// `totals` has one for each student, or `None` for a student who gets no mark.
    pub fn write(
        &self,
        totals: &[Option<f64>],
        problems: &[ProblemInfo],
        decimal_comma: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let is_list = self.platform == Platform::None;
        // A platform's file keeps its separator, but Canvas takes no tabs.
        let has_semicolons = self.table.separator == b';' || (is_list && decimal_comma);
        let width = self.table.header.width();
        let cell = |row: &Record, column: usize| match row.cells.get(column) {
            Some(cell) if is_list => list::as_text(cell),
            cell => cell.cloned().unwrap_or_default(),
        };
        let cells = |row: &Record| Vec::from_iter((0..width).map(|column| cell(row, column)));
        let mut rows = Vec::from_iter(self.table.rows.iter().map(cells));

        let full_score: f64 = problems.iter().filter_map(|problem| problem.max_score).sum();
        for (student, total) in self.students.iter().zip(totals).filter(|(student, _)| !student.is_excused) {
            let cell = &mut rows[student.row][self.column];
            match total {
                Some(total) => *cell = student.mark(*total, full_score, has_semicolons || decimal_comma),
                None if is_list => cell.clear(),
                // Canvas would take an emptied cell as an order to remove the grade.
                None => {}
            }
        }
        if self.has_byte_order_mark {
            out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        let mut csv = scoreboard::format(has_semicolons).from_writer(out);
        [cells(&self.table.header)].iter().chain(&rows).try_for_each(|row| csv.write_record(row))?;
        csv.flush()
    }
}

impl Student {
    fn mark(&self, total: f64, full_score: f64, decimal_comma: bool) -> String {
        let mark = match self.maximum {
            // Moodle skips a mark that is out of range.
            Some(Maximum { points, .. }) => {
                ((total / full_score * points * 100.0).round() / 100.0).clamp(0.0, points)
            }
            None => total,
        };
        let has_comma = self.maximum.and_then(|maximum| maximum.has_decimal_comma).unwrap_or(decimal_comma);
        show_score(mark).replace('.', if has_comma { "," } else { "." })
    }
}

fn recognise(sheet: &Sheet) -> Result<(Platform, Table), String> {
    type IsHeader = fn(&Record, Option<&Record>) -> bool;
    let headers: [(Platform, IsHeader); 4] = [
        (Platform::Moodle, |row, _| moodle::is_english_header(row)),
        (Platform::Canvas, |row, _| canvas::is_header(row)),
        (Platform::None, |row, _| list::is_header(row)),
        (Platform::Moodle, moodle::is_translated_header),
    ];
    for (platform, is_header) in headers {
        if let Some(mut table) = sheet.table(is_header)? {
            if table.header.cells.len() == 1 {
                table.rows = list::lines(sheet, table.header.number)?;
            }
            return Ok((platform, table));
        }
    }
    Ok((Platform::None, list::without_header(sheet)?))
}

/// The column with this heading, which is added if there is none.
fn column_or_new(table: &mut Table, heading: &str) -> Result<usize, String> {
    if let Some(column) = table.column(heading)? {
        return Ok(column);
    }
    let column = table.header.width();
    table.header.cells.truncate(column);
    table.header.cells.push(heading.to_owned());
    Ok(column)
}

/// An id without the `.0` that a spreadsheet may have given it.
fn plain_id(cell: &str) -> &str {
    let parts = cell.split_once(['.', ',']);
    let whole = parts
        .filter(|(whole, zeros)| whole.parse::<u64>().is_ok() && zeros.bytes().all(|digit| digit == b'0'));
    whole.map_or(cell, |(whole, _)| whole)
}

/// Ends a message that asks for `--column`.
fn one_of(table: &Table, columns: impl IntoIterator<Item = usize>) -> String {
    let headings =
        Vec::from_iter(columns.into_iter().map(|column| format!("`{}`", table.header.cell(column))));
    format!("give --column one of: {}", headings.join(", "))
}
