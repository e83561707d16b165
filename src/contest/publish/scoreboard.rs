//! `scoreboard.csv`, in the form that a spreadsheet opens without changing it.

use std::io::{self, Write};

use crate::base::text::printable_line;
use crate::base::units::show_score;
use crate::contest::standings::{Cell, Standings};

/// Without it, Excel reads the file in the system's old code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet keeps 15 digits of a number.
const MAX_DIGITS: usize = 15;

pub fn write(standings: &Standings, decimal_comma: bool, out: &mut dyn Write) -> io::Result<()> {
    let point = if decimal_comma { "," } else { "." };
    let score =
        |score: Option<f64>| score.map_or("incomplete".into(), |score| show_score(score).replace('.', point));
    let cell = |cell: &Option<Cell>| match cell {
        Some(cell) => score(cell.score),
        None if standings.shard.is_some() => String::new(),
        None => "0".to_owned(),
    };
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut csv = format(decimal_comma).from_writer(out);
    let names = standings.problems.iter().map(|problem| &*problem.name);
    let icpc = standings.timeline.as_ref().filter(|_| standings.is_icpc());
    let sums: &[&str] = if icpc.is_some() { &["total", "solved", "penalty"] } else { &["total"] };
    csv.write_record(
        ["rank", "contestant"].into_iter().chain(names).chain(sums.iter().copied()).map(text_field),
    )?;
    for row in &standings.rows {
        let start = [row.rank.to_string(), text_field(&row.contestant)];
        let total = score((!row.is_incomplete()).then_some(row.total));
        let mut sums = vec![total];
        if let Some(scored) = icpc.map(|timeline| timeline.scored(row)) {
            sums.extend([scored.solved.to_string(), scored.penalty.to_string()]);
        }
        csv.write_record(start.into_iter().chain(row.cells.iter().map(cell)).chain(sums))?;
    }
    csv.flush()
}

/// Quotes a field that holds either separator, since LibreOffice splits at both by default.
/// `csv` quotes any field that holds the comment character, so the other separator is given as that.
pub fn format(decimal_comma: bool) -> csv::WriterBuilder {
    let (separator, other) = if decimal_comma { (b';', b',') } else { (b',', b';') };
    let mut format = csv::WriterBuilder::new();
    format.delimiter(separator).comment(Some(other)).terminator(csv::Terminator::CRLF);
    format
}

/// Prefixes an apostrophe where a spreadsheet would see a formula, number or date. Quotes would not help.
pub fn text_field(name: &str) -> String {
    let name = printable_line(name);
    let mut field = String::from(if is_altered(name.trim()) { "'" } else { "" });
    // A spreadsheet that expects the other separator starts a cell after it, even within quotes.
    for part in name.split_inclusive([',', ';']) {
        if part.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS) {
            field.push('\'');
        }
        field += part;
    }
    field
}

/// Undoes [`text_field`], if this is what it would write.
pub fn from_text_field(field: &str) -> String {
    let name = String::from_iter(
        field.split_inclusive([',', ';']).map(|part| part.strip_prefix('\'').unwrap_or(part)),
    );
    if text_field(&name) == field { name } else { field.to_owned() }
}

/// Whether a spreadsheet would take it for a number, date or truth value, and show something else.
fn is_altered(name: &str) -> bool {
    let is_numeric = name.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && name.chars().all(|c| c.is_ascii_digit() || ".,:/-+% eE".contains(c));
    let is_plain_integer =
        name.len() <= MAX_DIGITS && name.parse::<u64>().is_ok_and(|number| number.to_string() == name);
    (is_numeric && !is_plain_integer)
        || ["true", "false"].iter().any(|truth| name.eq_ignore_ascii_case(truth))
}

#[cfg(test)]
mod tests {
    use super::{format, from_text_field, text_field};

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
        assert_eq!(from_text_field("'t Hooft"), "'t Hooft");
        for (name, field) in table {
            assert_eq!(from_text_field(&text_field(name)), name.replace('\n', "\\n"));
            for decimal_comma in [false, true] {
                let mut csv = format(decimal_comma).from_writer(Vec::new());
                csv.write_record([text_field(name)]).unwrap();
                assert_eq!(csv.into_inner().unwrap(), format!("{field}\r\n").as_bytes());
            }
        }
    }
}
