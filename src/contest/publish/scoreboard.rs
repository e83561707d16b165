//! `scoreboard.csv`, in the form that a spreadsheet opens without changing it.

use std::io::{self, Write};

use crate::base::text::printable_line;
use crate::base::units::show_score;
use crate::contest::standings::{Cell, Standings};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet keeps 15 digits of a number.
const MAX_DIGITS: usize = 15;

pub fn write(standings: &Standings, decimal_comma: bool, out: &mut dyn Write) -> io::Result<()> {
    let (separator, point) = if decimal_comma { (";", ",") } else { (",", ".") };
    let score = |score: Option<f64>| {
        score.map_or("incomplete".into(), |it| quoted(show_score(it).replace('.', point)))
    };
    let cell = |cell: &Option<Cell>| match cell {
        Some(cell) => score(cell.score),
        None if standings.shard.is_some() => String::new(),
        None => "0".to_owned(),
    };
    let names = Vec::from_iter(standings.problems.iter().map(|problem| text_field(&problem.name)));
    let header = ["rank", "contestant", &names.join(separator), "total"];
    write!(out, "{BYTE_ORDER_MARK}{}\r\n", header.join(separator))?;
    for row in &standings.rows {
        let cells = Vec::from_iter(row.cells.iter().map(cell)).join(separator);
        let total = score((!row.is_incomplete()).then_some(row.total));
        write!(
            out,
            "{}\r\n",
            [row.rank.to_string(), text_field(&row.contestant), cells, total].join(separator)
        )?;
    }
    Ok(())
}

/// An apostrophe is the only thing that keeps a field text: quotes do not.
fn text_field(name: &str) -> String {
    let name = printable_line(name);
    let mut field = String::from(if is_altered(name.trim()) { "'" } else { "" });
    // A spreadsheet that expects the other separator starts a cell after it, even within quotes.
    for part in name.split_inclusive([',', ';']) {
        if part.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS) {
            field.push('\'');
        }
        field += part;
    }
    quoted(field)
}

/// LibreOffice splits at both separators unless told otherwise.
fn quoted(field: String) -> String {
    if field.contains([',', ';', '"']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}

/// Whether a spreadsheet would take it for a number, date or truth value, and show something else.
fn is_altered(name: &str) -> bool {
    let is_numeric = name.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && name.chars().all(|c| c.is_ascii_digit() || ".,:/-+% eE".contains(c));
    let is_plain_integer =
        name.len() <= MAX_DIGITS && name.parse::<u64>().is_ok_and(|it| it.to_string() == name);
    (is_numeric && !is_plain_integer)
        || ["true", "false"].iter().any(|truth| name.eq_ignore_ascii_case(truth))
}

#[cfg(test)]
mod tests {
    use super::text_field;

    #[test]
    fn names_stay_text() {
        let table = [
            ("Lag Åäö", "Lag Åäö"),
            ("4711", "4711"),
            ("3 bears", "3 bears"),
            ("=1+1", "'=1+1"),
            (" @x", "' @x"),
            ("-2", "'-2"),
            ("007", "'007"),
            ("1e5", "'1e5"),
            ("2026-01-02", "'2026-01-02"),
            ("1234567890123456", "'1234567890123456"),
            ("True", "'True"),
            ("Owls, \"The\"", "\"Owls, \"\"The\"\"\""),
            ("a;=1+1;", "\"a;'=1+1;\""),
            ("a\n=1", "a\\n=1"),
        ];
        for (name, field) in table {
            assert_eq!(text_field(name), field);
        }
    }
}
