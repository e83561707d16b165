//! `--deadline`, and the times in Moodle's worksheet. Both are what a clock on the teacher's wall showed.

use std::str::FromStr;
use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveDateTime};
use regex_lite::Regex;

use crate::contest::import::normalized;

/// Each month in English, Danish, Dutch, Finnish, French, German, Italian, Norwegian, Polish, Portuguese,
/// Spanish and Swedish, as it is written in a date.
const MONTHS: [&str; 12] = [
    "january januar januari tammikuuta janvier jänner gennaio stycznia janeiro enero",
    "february februar februari helmikuuta février febbraio lutego fevereiro febrero",
    "march marts maart maaliskuuta mars märz marzo marca março",
    "april huhtikuuta avril aprile kwietnia abril",
    "may maj mei toukokuuta mai maggio maja maio mayo",
    "june juni kesäkuuta juin giugno czerwca junho junio",
    "july juli heinäkuuta juillet luglio lipca julho julio",
    "august augustus elokuuta août agosto sierpnia augusti",
    "september syyskuuta septembre settembre września setembro septiembre",
    "october oktober lokakuuta octobre ottobre października outubro octubre",
    "november marraskuuta novembre listopada novembro noviembre",
    "december joulukuuta décembre dezember dicembre desember grudnia dezembro diciembre",
];

/// A date, a time of day, and what follows that.
static MOMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.*[^\d:.])(\d{1,2})[:.h](\d\d)(?:[:.](\d\d)(?:\.\d+)?)?(\D*)$"));
static ZONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*:.*?) ?(?:[Zz]|[+-]\d\d:?\d\d)$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    /// The last moment that is in time.
    pub(super) time: NaiveDateTime,
    /// Whether it was given with a time zone, which is of no use.
    pub(super) had_zone: bool,
}

impl FromStr for Deadline {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let without_zone = ZONE.replace(text.trim(), "$1");
        let end_of_day = || date(&normalized(text))?.and_hms_opt(23, 59, 59);
        let time = read(&without_zone).or_else(end_of_day).ok_or("write it as 2027-03-01T23:59")?;
        Ok(Self { time, had_zone: without_zone != text.trim() })
    }
}

/// Reads `Monday, 1 March 2027, 11:59 PM` and the like. What could mean two things is `None`.
pub fn read(text: &str) -> Option<NaiveDateTime> {
    let text = normalized(text);
    let parts = MOMENT.captures(&text)?;
    let number = |index| parts.get(index)?.as_str().parse::<u32>().ok();
    let (hour, minute, second) = (number(2)?, number(3)?, number(4).unwrap_or(0));
    let suffix = String::from_iter(parts[5].chars().filter(|c| c.is_alphabetic()));
    let hour = match &*suffix {
        // Some languages put `PM` after a 24-hour time.
        _ if !(1..=12).contains(&hour) => hour,
        "am" => hour % 12,
        "pm" => hour % 12 + 12,
        "" | "h" | "uhr" | "uur" => hour,
        _ => return None,
    };
    date(&parts[1])?.and_hms_opt(hour, minute, second)
}

fn date(text: &str) -> Option<NaiveDate> {
    let digits =
        Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()));
    let month_of = |word| MONTHS.iter().position(|names| names.split(' ').any(|name| name == word));
    let month =
        text.split(|c: char| !c.is_alphabetic()).find_map(month_of).map(|index| (index + 1).to_string());
    let [year, month, day] = match (&digits[..], month.as_deref()) {
        (&[year, day], Some(month)) if year.len() == 4 => [year, month, day],
        (&[day, year], Some(month)) => [year, month, day],
        // Words in another script may be the half of the day.
        (_, None) if !text.is_ascii() => return None,
        (&[year, month, day], None) if year.len() == 4 => [year, month, day],
        // With slashes, the month comes first in some countries.
        (&[day, month, year], None) if text.contains(&format!("{day}.{month}.")) => [year, month, day],
        _ => return None,
    };
    NaiveDate::from_ymd_opt(
        year.parse().ok().filter(|_| year.len() == 4)?,
        month.parse().ok()?,
        day.parse().ok()?,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_several_languages() {
        let table = [
            ("Monday, 1 March 2027, 11:59 PM", "2027-03-01 23:59:00"),
            ("Tuesday, 2 March 2027, 12:05\u{202f}AM", "2027-03-02 00:05:00"),
            ("Monday, March 1, 2027, 12:05 PM", "2027-03-01 12:05:00"),
            ("Monday, 1 March 2027, 13:05 PM", "2027-03-01 13:05:00"),
            ("måndag, 1 mars 2027, 09:30", "2027-03-01 09:30:00"),
            ("Montag, 1. März 2027, 9:30 Uhr", "2027-03-01 09:30:00"),
            ("martes, 2 de febrero de 2027, 1:05 p. m.", "2027-02-02 13:05:00"),
            ("maanantaina 1. marraskuuta 2027, 14.05", "2027-11-01 14:05:00"),
            ("lundi 1 mars 2027 à 14h05", "2027-03-01 14:05:00"),
            ("01.03.2027 14:05", "2027-03-01 14:05:00"),
            ("2027-03-01T14:05:09", "2027-03-01 14:05:09"),
        ];
        for (text, time) in table {
            assert_eq!(read(text).map(|time| time.to_string()).as_deref(), Some(time), "{text}");
        }
        for text in [
            "-",
            "1/3/2027 14:05",
            "1 March 27, 14:05",
            "30 February 2027, 10:00",
            "1 mars 2027, 2:05 em",
            "2027-03-01",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_deadline_is_a_time_or_the_end_of_a_day() {
        let read = |text: &str| {
            text.parse().map(|deadline: Deadline| (deadline.time.to_string(), deadline.had_zone)).ok()
        };
        assert_eq!(read("2027-03-01"), Some(("2027-03-01 23:59:59".into(), false)));
        assert_eq!(read("2027-03-01 12:00"), Some(("2027-03-01 12:00:00".into(), false)));
        assert_eq!(read("2027-03-01T12:00:00-05:00"), Some(("2027-03-01 12:00:00".into(), true)));
        assert_eq!([read("Friday"), read("2027-03-01 25:00")], [None, None]);
    }
}
