//! Canvas's gradebook. It has a column for each assignment, headed `TITLE (ID)`.

use super::{Maximum, Student, column_or_new, one_of, plain_id};
use crate::contest::table::{self, Record, Table, comparable};

pub fn is_header(row: &Record) -> bool {
    (row.has("Student") || row.has("LastName")) && row.has("ID") && row.has("Section")
}

/// The column of the marks, and the students.
pub fn students(table: &mut Table, column: Option<&str>) -> Result<(usize, Vec<Student>), String> {
    let grade = assignment(table, column)?;
    let [student, last, first, id, sis_id, login] =
        ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"]
            .map(|name| table.column(name));
    let (names, id, details) = ([student?, last?, first?], id?, [sis_id?, login?]);

    let is_maximums = |row: &Record| row.has("Points Possible");
    let maximums = table.rows.iter().find(|row| is_maximums(row) && !row.cell(grade).is_empty());
    if let Some(row) = maximums.filter(|row| table::number(row.cell(grade)).is_none()) {
        return Err(row
            .error(format!("`{}` is not a number of points; give --column an assignment", row.cell(grade))));
    }
    let maximum = maximums.and_then(|row| Maximum::read(row.cell(grade)));

    let mut students = Vec::new();
    for (index, row) in table.rows.iter().enumerate().filter(|(_, row)| !is_maximums(row)) {
        let name = Vec::from_iter(names.iter().map(|&name| row.cell(name)).filter(|name| !name.is_empty()))
            .join(", ");
        let id = plain_id(row.cell(id));
        // This is the row that says how grades are posted.
        if name.is_empty() && id.is_empty() {
            continue;
        }
        if name.is_empty() || id.parse::<u64>().is_err() {
            return Err(row.error("it needs a student's name, and a number as `ID`; remove the row, or export the gradebook again"));
        }
        students.push(Student {
            name,
            id: id.to_owned(),
            details: details.map(|column| row.cell(column).to_owned()).into(),
            row: index,
            maximum,
            is_excused: row.cell(grade).eq_ignore_ascii_case("EX"),
            ..Student::default()
        });
    }
    Ok((grade, students))
}

/// The only assignment, or the one with this heading or title. A gradebook that has none gets a new one.
fn assignment(table: &mut Table, wanted: Option<&str>) -> Result<usize, String> {
    if let Some(column) = wanted.map(|heading| table.column(heading)).transpose()?.flatten() {
        return Ok(column);
    }
    let title = |column: usize| {
        let (title, id) = table.header.cell(column).strip_suffix(')')?.rsplit_once('(')?;
        id.parse::<u64>().is_ok().then(|| comparable(title))
    };
    let all = Vec::from_iter((0..table.header.width()).filter(|&column| title(column).is_some()));
    let is_wanted = |column: &usize| wanted.is_none_or(|wanted| title(*column) == Some(comparable(wanted)));
    let fitting = Vec::from_iter(all.iter().copied().filter(is_wanted));
    match (&fitting[..], wanted) {
        (&[only], _) => Ok(only),
        ([], Some(heading)) if all.is_empty() => column_or_new(table, heading),
        ([], Some(heading)) => Err(format!("it has no assignment `{heading}`; {}", one_of(table, all))),
        ([], None) => Err("it has no assignment; give --column the title of a new one".to_owned()),
        _ => Err(format!("it has several assignments; {}", one_of(table, fitting.iter().copied()))),
    }
}
