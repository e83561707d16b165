//! Moodle's grading worksheet. Its headings are translated, but its columns have a fixed order:
//! the identifier, the name, some details, the status, the group, the grade, the maximum, and later the time.

use super::{Maximum, Student, one_of};
use crate::contest::table::{Record, Table};

pub fn is_english_header(row: &Record) -> bool {
    row.has("Identifier") && (row.has("Grade") || row.has("Maximum grade"))
}

pub fn is_translated_header(row: &Record, next: Option<&Record>) -> bool {
    let has_word_and_id = |row: &Record| participant(row.cell(0)).is_some_and(|id| id != row.cell(0));
    row.width() >= 3 && !has_word_and_id(row) && next.is_some_and(has_word_and_id)
}

/// The number in `Participant 123`.
fn participant(identifier: &str) -> Option<&str> {
    let id = identifier.trim_start_matches(|c: char| !c.is_ascii_digit());
    (!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit())).then_some(id)
}

/// The column of the marks, and the students.
pub fn students(table: &Table, column: Option<&str>) -> Result<(usize, Vec<Student>), String> {
    let heading = column.unwrap_or("Grade");
    let grade = table.column(heading)?.ok_or_else(|| {
        format!(
            "it is a worksheet from Moodle with no `{heading}` column; {}",
            one_of(table, 1..table.header.width())
        )
    })?;
    let identifier = table.column("Identifier")?.unwrap_or(0);
    // With anonymous submissions there is no name, and the status comes second.
    let name = table.column("Full name")?.or((!is_english_header(&table.header) && grade > 1).then_some(1));
    let maximum = table.column("Maximum grade")?.unwrap_or(grade + 1);
    let submitted = table.column("Last modified (submission)")?.or_else(|| submission_times(table, maximum));
    let group = table.column("Group")?;

    let student = |(index, row): (usize, &Record)| {
        let id = participant(row.cell(identifier)).ok_or_else(|| {
            row.error(format!(
                "`{}` is not an identifier like `Participant 123`; download the worksheet again",
                row.cell(identifier)
            ))
        })?;
        let maximum = Maximum::read(row.cell(maximum)).ok_or_else(|| {
            row.error(format!(
                "`{}` is not a maximum for `{heading}`; see that --column names the grade, and that the assignment is graded in points",
                row.cell(maximum)
            ))
        })?;
        let details = Vec::from_iter((2..grade).map(|column| row.cell(column).to_owned()));
        Ok(Student {
            name: Some(row.cell(name))
                .filter(|name| !name.is_empty())
                .unwrap_or(row.cell(identifier))
                .to_owned(),
            id: id.to_owned(),
            group: group.map_or_else(|| details.clone(), |group| vec![row.cell(group).to_owned()]),
            details,
            submitted: Some(row.cell(submitted)).filter(|cell| has_digit(cell)).map(str::to_owned),
            row: index,
            maximum: Some(maximum),
            is_excused: false,
        })
    };
    Ok((grade, table.rows.iter().enumerate().map(student).collect::<Result<_, String>>()?))
}

/// The first column of times after the maximum, unless it is the only one and so has those of the grades.
fn submission_times(table: &Table, maximum: usize) -> Option<usize> {
    let is_time = |cell: &str| cell == "-" || has_digit(cell);
    let mut columns = (maximum + 1..table.header.width())
        .filter(|&column| table.rows.iter().all(|row| is_time(row.cell(column))));
    columns.next().filter(|_| columns.next().is_some())
}

fn has_digit(cell: &str) -> bool {
    cell.contains(char::is_numeric)
}
