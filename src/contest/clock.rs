//! Time as a contest counts it: milliseconds from its start.

use std::fmt;
use std::ops::{Add, Sub};
use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset, TimeDelta};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// A point in time, with the zone in which it is shown.
pub type Moment = DateTime<FixedOffset>;

const MINUTE: i64 = 60_000;

static FROM_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([-+]?)(\d{1,6}):([0-5]\d):([0-5]\d)(?:[.,](\d+))?$").expect("the pattern is valid")
});

/// Reads RFC 3339, also with no seconds, or with a zone such as `+0100` or `+01`, as `date` and databases write it.
pub fn parse_moment(text: &str) -> Option<Moment> {
    let mut forms = ["%FT%T%.f%#z", "%F %T%.f%#z", "%FT%R%#z"].into_iter();
    let other = || forms.find_map(|form| DateTime::parse_from_str(text, form).ok());
    DateTime::parse_from_rfc3339(text).ok().or_else(other)
}

/// Negative before the start. It is also used for a length of time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub i64);

impl Time {
    pub const START: Self = Self(0);
    pub const NEVER: Self = Self(i64::MAX);

    pub const fn from_minutes(minutes: i64) -> Self {
        Self(minutes * MINUTE)
    }

    /// Reads `H:MM:SS` with any decimals. Those past the millisecond are dropped.
    pub fn parse(text: &str) -> Option<Self> {
        let parts = FROM_START.captures(text)?;
        let decimals = format!("{:0<3.3}", parts.get(5).map_or("", |part| part.as_str()));
        let [hours, minutes, seconds, millis] =
            [&parts[2], &parts[3], &parts[4], &decimals].map(|digits| digits.parse::<i64>().ok());
        let length = ((hours? * 60 + minutes?) * 60 + seconds?) * 1000 + millis?;
        Some(Self(if &parts[1] == "-" { -length } else { length }))
    }

    pub fn between(start: Moment, moment: Moment) -> Self {
        Self(moment.timestamp_millis() - start.timestamp_millis())
    }

    pub fn after(self, start: Moment) -> Moment {
        start.checked_add_signed(TimeDelta::milliseconds(self.0)).unwrap_or(start)
    }

    /// Rounded down, as ICPC's rules count them.
    pub fn minutes(self) -> i64 {
        self.0.div_euclid(MINUTE)
    }

    /// `H:MM:SS`.
    pub fn in_seconds(self) -> String {
        let (sign, seconds) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs() / 1000);
        format!("{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }
}

/// `H:MM:SS.mmm`, which is also CLICS's form.
impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{:03}", self.in_seconds(), self.0.unsigned_abs() % 1000)
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::{Time, parse_moment};

    #[test]
    fn a_moment_needs_its_zone_in_any_usual_form() {
        for end in [
            "T09:00:00Z",
            "T10:00:00+0100",
            "T04:00:00.000-05",
            " 10:00:00+01",
            " 10:00:00 +0100",
            "T10:00+01:00",
        ] {
            let moment = parse_moment(&format!("2027-03-01{end}"));
            assert_eq!(moment.map(|moment| moment.timestamp()), Some(1_803_891_600), "{end}");
        }
        assert_eq!(
            ["2027-03-01T10:00:00", "2027-03-01 10:00:00 CET", "2027-03-01"].map(parse_moment),
            [None; 3]
        );
    }

    #[test]
    fn times_are_read_to_the_millisecond() {
        let table = [
            ("0:00:00", 0, "0:00:00.000"),
            ("01:22:05.034", 4_925_034, "1:22:05.034"),
            ("0:00:01,5", 1500, "0:00:01.500"),
            ("4:59:59.999999", 17_999_999, "4:59:59.999"),
            ("-0:00:00.001", -1, "-0:00:00.001"),
            ("100:00:00", 360_000_000, "100:00:00.000"),
        ];
        for (text, millis, shown) in table {
            assert_eq!(Time::parse(text), Some(Time(millis)), "{text}");
            assert_eq!(Time(millis).to_string(), shown);
        }
        for text in ["", "5", "05:00.1", "1:60:00", "1:00:60", "12:05:00 AM", "1:2:3", "9999999:00:00"] {
            assert_eq!(Time::parse(text), None, "{text}");
        }
    }
}
