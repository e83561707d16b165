//! Lays out rows of text in aligned columns, for the terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::text::padded;
use crate::base::text::printable_line;

pub type Cell = (String, Style);

pub fn plain(text: impl Into<String>) -> Cell {
    (text.into(), Style::new())
}

/// A line for each row, with control characters escaped. Rows may differ in length.
/// A cell that is wider than `max_width` shifts only its own line.
pub fn render(indent: &str, max_width: usize, rows: impl IntoIterator<Item = Vec<Cell>>) -> String {
    let rows = Vec::from_iter(rows);
    let width = |column| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|(text, _): &Cell| printable_line(text).width().min(max_width)).max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<Cell>| {
        let cell = |(column, (text, style)): (usize, &Cell)| {
            let width = if column + 1 == row.len() { 0 } else { widths[column] };
            format!("{style}{}{style:#}", padded(text, width))
        };
        format!("{indent}{}\n", Vec::from_iter(row.iter().enumerate().map(cell)).join("  "))
    };
    rows.iter().map(line).collect()
}
