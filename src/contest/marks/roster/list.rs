//! The teacher's own roster: a name on each line, or a table with a column of names.

use unicode_normalization::UnicodeNormalization;

use super::{Student, column_or_new, plain_id};
use crate::contest::publish::scoreboard::text_field;
use crate::contest::table::{self, Record, Sheet, Table};

const NAME_HEADINGS: [&str; 4] = ["name", "contestant", "student", "full name"];

pub fn is_header(row: &Record) -> bool {
    NAME_HEADINGS.iter().any(|heading| row.has(heading))
}

pub fn without_header(sheet: &Sheet) -> Result<Table, String> {
    let header = Record { number: 0, cells: vec![NAME_HEADINGS[0].to_owned()] };
    let rows = lines(sheet, 0)?;
    Ok(Table { separator: b',', header, rows })
}

/// Each line below row `after` as one name, which may hold a comma.
pub fn lines(sheet: &Sheet, after: usize) -> Result<Vec<Record>, String> {
    let rows = sheet.records(b'\t');
    rows.last().map_or(Ok(()), |last| sheet.check_quotes(last))?;
    let name = |row: &Record| row.cells.join(" ").trim_matches([',', ';', ' ']).to_owned();
    let rows = rows.iter().map(|row| Record { number: row.number, cells: vec![name(row)] });
    Ok(rows.filter(|row| row.number > after && row.width() > 0).collect())
}

/// The column of the marks, and the students.
pub fn students(table: &mut Table, column: Option<&str>) -> Result<(usize, Vec<Student>), String> {
    let heading = NAME_HEADINGS.iter().find(|heading| table.header.has(heading)).unwrap_or(&NAME_HEADINGS[0]);
    let (name, id) = (table.column(heading)?, table.column("id")?);
    let grade = column_or_new(table, column.unwrap_or("grade"))?;
    if [name, id].contains(&Some(grade)) {
        return Err("--column names the column that tells who a student is; give another heading".to_owned());
    }
    let student = |(index, row): (usize, &Record)| match row.cell(name) {
        "" => Err(row.error("it has no name; fill it in, or remove the row")),
        name => Ok(Student {
            name: name.nfc().collect(),
            id: plain_id(row.cell(id)).to_owned(),
            row: index,
            ..Student::default()
        }),
    };
    Ok((grade, table.rows.iter().enumerate().map(student).collect::<Result<_, _>>()?))
}

/// A cell that a spreadsheet will not compute or change. A fraction or a negative number stays a number.
pub fn as_text(cell: &str) -> String {
    let is_amount = table::number(cell).is_some() && cell.contains(['.', ',', '-']);
    if is_amount { cell.to_owned() } else { text_field(cell) }
}
