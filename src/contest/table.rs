//! Reads a CSV file as a person or a spreadsheet saved it.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::import::normalized;
use crate::base::text;
use crate::base::units::{MIB, show_size};

const MAX_BYTES: u64 = 16 * MIB;
const SEPARATORS: [u8; 3] = *b",;\t";

/// A file's text, with its line endings as they were: a cell that is written back must not change.
pub struct Sheet {
    pub text: String,
    /// Whether it was UTF-8 with no byte order mark.
    pub is_plain_utf8: bool,
}

/// A header, and the rows below it that are not empty.
pub struct Table {
    pub separator: u8,
    pub header: Record,
    pub rows: Vec<Record>,
}

#[derive(Clone)]
pub struct Record {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, String> {
        let read = || {
            let (mut saved, mut bytes) = (Vec::new(), Vec::new());
            text::open_regular(path)?.take(MAX_BYTES + 1).read_to_end(&mut saved)?;
            let mut decoder = DecodeReaderBytesBuilder::new();
            decoder.utf8_passthru(true).strip_bom(true).build(&saved[..]).read_to_end(&mut bytes)?;
            Ok((saved, text::decode(&bytes).into_owned()))
        };
        let (saved, text) = read().map_err(|cause: std::io::Error| cause.to_string())?;
        if saved.len() as u64 > MAX_BYTES {
            return Err(format!("it is larger than the limit of {}", show_size(MAX_BYTES)));
        }
        if text.contains('\0') {
            return Err("it is not text; save it as CSV in UTF-8".to_owned());
        }
        Ok(Self { is_plain_utf8: saved == text.as_bytes(), text: text.trim_end_matches('\x1a').to_owned() })
    }

    /// The table under the first row that `is_header` accepts, with any separator. It is also given the next row.
    pub fn table(
        &self,
        is_header: impl Fn(&Record, Option<&Record>) -> bool,
    ) -> Result<Option<Table>, String> {
        let tables = SEPARATORS.into_iter().filter_map(|separator| {
            let mut rows = self.records(separator);
            let start = (0..rows.len()).find(|&row| is_header(&rows[row], rows.get(row + 1)))?;
            let header = rows.drain(..=start).next_back()?;
            Some(Table { separator, header, rows })
        });
        // A header of one cell is one with every separator.
        let Some(table) = tables.min_by_key(|table| std::cmp::Reverse(table.header.cells.len())) else {
            return Ok(None);
        };
        self.check_quotes(table.rows.last().unwrap_or(&table.header))?;
        Ok(Some(table))
    }

    /// The rows that are not empty.
    pub fn records(&self, separator: u8) -> Vec<Record> {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(separator).has_headers(false).flexible(true);
        let mut number = 0;
        // Text in memory, read with any number of cells, gives no error.
        let records = format.from_reader(self.text.as_bytes()).into_records().flatten().map(|cells| {
            number += 1 + self.empty_lines_at(cells.position().map_or(0, |at| at.byte() as usize));
            Record { number, cells: cells.iter().map(str::to_owned).collect() }
        });
        records.filter(|record| record.width() > 0).collect()
    }

    /// The parser lets an unclosed quote run to the end of the file, and so swallow the rows below.
    pub fn check_quotes(&self, last: &Record) -> Result<(), String> {
        let runs_on = last.cells.last().is_some_and(|cell| cell.contains(['\r', '\n']));
        if runs_on && self.text.matches('"').count() % 2 == 1 {
            return Err(format!("row {} has a `\"` that is never closed; close or remove it", last.number));
        }
        Ok(())
    }

    /// The parser skips empty lines, which a spreadsheet counts as rows.
    fn empty_lines_at(&self, offset: usize) -> usize {
        let (before, after) = self.text.split_at(offset);
        let after = after.strip_prefix('\n').filter(|_| before.ends_with('\r')).unwrap_or(after);
        let breaks = &after[..after.len() - after.trim_start_matches(['\r', '\n']).len()];
        breaks.len() - breaks.matches("\r\n").count()
    }
}

impl Table {
    /// The column with this heading, if there is one.
    pub fn column(&self, heading: &str) -> Result<Option<usize>, String> {
        match self.header.columns(heading)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(format!("it has several `{heading}` columns; keep one")),
        }
    }

    /// Refuses a row with cells beyond the header's, since those before them may have moved too.
    pub fn check_widths(&self) -> Result<(), String> {
        let Some(row) = self.rows.iter().find(|row| row.width() > self.header.width()) else { return Ok(()) };
        Err(format!(
            "row {} has more cells than the header; put quotes around a cell that holds `{}`",
            row.number,
            char::from(self.separator).escape_default()
        ))
    }
}

impl Record {
    /// A cell without the space around it. One that is missing is empty.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", |cell| cell.trim())
    }

    /// The number of cells, up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    pub fn has(&self, heading: &str) -> bool {
        !self.columns(heading).is_empty()
    }

    fn columns(&self, heading: &str) -> Vec<usize> {
        let heading = comparable(heading);
        (0..self.cells.len()).filter(|&column| comparable(&self.cells[column]) == heading).collect()
    }

    /// Puts the row's number before the cause of an error.
    pub fn error(&self, cause: impl std::fmt::Display) -> String {
        format!("row {}: {cause}", self.number)
    }
}

/// A name or heading, whatever its letter case and spacing.
pub fn comparable(name: &str) -> String {
    Vec::from_iter(normalized(name).split_whitespace()).join(" ")
}

/// Reads `12.5` or `12,5`. Of `1,000.5` and `1.000,5`, the last mark is the decimal one.
pub fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, ""));
    let grouping = if cell[whole.len()..].starts_with(',') { '.' } else { ',' };
    let groups = Vec::from_iter(whole.split([grouping, ' ', '\u{a0}', '\u{202f}']));
    let is_grouped_by_three = groups[1..].iter().all(|group| group.len() == 3);
    let plain = format!("{}.{fraction}", groups.concat());
    plain.parse().ok().filter(|number: &f64| number.is_finite() && is_grouped_by_three)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_either_decimal_mark() {
        let table = [
            ("12", 12.0),
            ("12,5", 12.5),
            (".5", 0.5),
            ("-2.25", -2.25),
            ("1,000.5", 1000.5),
            ("1 000,5", 1000.5),
        ];
        for (cell, value) in table {
            assert_eq!(number(cell), Some(value), "{cell}");
        }
        for cell in ["", "-", "inf", "NaN", "1,2,3", "1.2,3", "1 2", "80%", "7/10"] {
            assert_eq!(number(cell), None, "{cell}");
        }
    }

    #[test]
    fn rows_are_numbered_as_in_a_spreadsheet() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = "\na\n\n\n\"b\nc\"\n,\nd\n".replace('\n', ending);
            let records = Sheet { text, is_plain_utf8: true }.records(b',');
            assert_eq!(Vec::from_iter(records.iter().map(|record| record.number)), [2, 5, 7], "{ending:?}");
        }
    }
}
