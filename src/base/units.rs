//! Limits and usage, and how people write and read them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

const MAX_TIME: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_SIZE: u64 = 1024 * GIB;
const MAX_FACTOR: f64 = 1000.0;

/// What one run of a program may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// CPU time of all its threads and processes.
    pub cpu: Duration,
    /// Resident bytes of all its processes.
    pub memory: u64,
    /// Bytes on stdout.
    pub output: u64,
}

impl Limits {
    /// For the programs that come with a problem, which are trusted to be sane but not to be quick.
    pub const GENEROUS: Self = Self { cpu: Duration::from_secs(30), memory: 2 * GIB, output: GIB };

    pub fn wall(&self) -> Duration {
        self.cpu * 2 + Duration::from_secs(1)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu: Duration::from_secs(2), memory: 512 * MIB, output: 64 * MIB }
    }
}

/// What one run of a program did use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

impl Usage {
    /// The larger of each figure.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not a time between 1 ms and 24 hours; write seconds (1.5) or milliseconds (500ms)")]
    Time(String),
    #[error("`{0}` is not a size between 1 KiB and 1024 GiB; write MiB (256) or add a unit (64K, 1G)")]
    Size(String),
    #[error("`{0}` is not a factor above 0 and at most 1000; write it like 3 or 1.5")]
    Factor(String),
}

/// Reads `1.5`, `1.5s` or `500ms`.
pub fn parse_time(text: &str) -> Result<Duration, Error> {
    let units = [("", 1.0), ("s", 1.0), ("ms", 1e-3)];
    parse_quantity(text, &units)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .and_then(|time| check_time(time).ok())
        .ok_or_else(|| Error::Time(text.to_owned()))
}

/// Refuses a time limit that is out of range.
pub fn check_time(time: Duration) -> Result<Duration, Error> {
    let is_in_range = (Duration::from_millis(1)..=MAX_TIME).contains(&time);
    if is_in_range { Ok(time) } else { Err(Error::Time(time.as_secs_f64().to_string())) }
}

/// The bytes in so many MiB, unless that is out of range.
pub fn check_mib(mib: u64) -> Result<u64, Error> {
    if (1..=MAX_SIZE / MIB).contains(&mib) { Ok(mib * MIB) } else { Err(Error::Size(mib.to_string())) }
}

/// Reads `256` (MiB), `64K`, `256MB` or `1GiB` as bytes. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64, Error> {
    let lower = text.trim().to_ascii_lowercase();
    let short = ["ib", "b"]
        .iter()
        .find_map(|suffix| lower.strip_suffix(suffix).filter(|rest| rest.ends_with(['k', 'm', 'g'])))
        .unwrap_or(&lower);
    let units = [("", MIB), ("k", KIB), ("m", MIB), ("g", GIB)].map(|(unit, size)| (unit, size as f64));
    parse_quantity(short, &units)
        .map(|bytes| bytes.round() as u64)
        .filter(|bytes| (KIB..=MAX_SIZE).contains(bytes))
        .ok_or_else(|| Error::Size(text.to_owned()))
}

/// Reads a number that scales a time limit.
pub fn parse_factor(text: &str) -> Result<f64, Error> {
    parse_quantity(text, &[("", 1.0)])
        .filter(|&factor| factor > 0.0 && factor <= MAX_FACTOR)
        .ok_or_else(|| Error::Factor(text.to_owned()))
}

fn parse_quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (_, scale) = units.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
    number.trim().parse::<f64>().ok().map(|value| value * scale)
}

/// `1.5 s`, to the millisecond.
pub fn show_time(time: Duration) -> String {
    format!("{} s", show_number(time.as_secs_f64(), 3))
}

/// `256 MiB` or `64 KiB`.
pub fn show_size(bytes: u64) -> String {
    let (unit, name) = if bytes < MIB { (KIB, "KiB") } else { (MIB, "MiB") };
    format!("{} {name}", show_number(bytes as f64 / unit as f64, 1))
}

/// `1 case` or `3 cases`.
pub fn show_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b`, or `a, b, c, d, e and 2 more`.
pub fn show_some(names: &[impl AsRef<str>]) -> String {
    const MAX_NAMED: usize = 5;
    let named = Vec::from_iter(names.iter().take(MAX_NAMED).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(MAX_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// `40` or `33.333333`.
pub fn show_score(score: f64) -> String {
    show_number(score, 6)
}

fn show_number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_seconds_or_milliseconds() {
        assert_eq!(parse_time("1.5").unwrap(), Duration::from_millis(1500));
        assert_eq!(parse_time("500ms").unwrap(), Duration::from_millis(500));
        assert_eq!(parse_time("2 s").unwrap(), Duration::from_secs(2));
        for bad in ["", "0", "-1", "nan", "inf", "1e300", "1,5", "2h", "å"] {
            assert!(parse_time(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_mebibytes_unless_they_name_a_unit() {
        assert_eq!(parse_size("256").unwrap(), 268_435_456);
        assert_eq!(parse_size("1G").unwrap(), 1_073_741_824);
        assert_eq!(parse_size("64 KiB").unwrap(), 65_536);
        assert_eq!(parse_size("0.5mb").unwrap(), 524_288);
        for bad in ["", "0", "-1", "nan", "256b", "268435456", "1T"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn figures_lose_their_trailing_zeros() {
        assert_eq!(show_score(100.0), "100");
        assert_eq!(show_score(-0.0), "0");
        assert_eq!(show_time(Duration::from_millis(1500)), "1.5 s");
        assert_eq!(show_size(256 * MIB), "256 MiB");
    }
}
