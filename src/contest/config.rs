//! Reads and writes `contest.toml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::SecondsFormat;
use serde::{Deserialize, Serialize};
use toml::Value;
use unicode_normalization::UnicodeNormalization;

use super::Error;
use super::clock::{Moment, Time, parse_moment};
use super::rules::{Rules, Scoring, USUAL_PENALTY};
use crate::base::text;
use crate::formats;

const VERSION: u32 = 1;
const MAX_LENGTH: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Config {
    pub rules: Rules,
    /// Paths from the current folder, or the names of bundled problems.
    pub problems: Vec<PathBuf>,
    /// Those who get a row even if they submit nothing.
    pub contestants: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    title: Option<String>,
    start: Option<Value>,
    duration: Option<Value>,
    freeze: Option<Value>,
    #[serde(default)]
    scoring: Scoring,
    penalty: Option<u32>,
    #[serde(default)]
    problems: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    contestants: Vec<String>,
}

/// A newer file may have keys that would be refused, so its version is read first.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || {
            let text = text::read_toml(path).map_err(|cause| cause.to_string())?;
            Self::parse(&text, path.parent().unwrap_or(Path::new("")))
        };
        read().map_err(|cause| Error::TeachersFile { flag: "--contest", path: path.to_owned(), cause })
    }

    pub fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        let invalid = |error: toml::de::Error| error.to_string().trim_end().to_owned();
        let version = toml::from_str::<Versioned>(text).map_err(invalid)?.version.unwrap_or(VERSION);
        if version != VERSION {
            return Err(format!(
                "it has version {version}, and this judge knows only {VERSION}; upgrade the judge"
            ));
        }
        let file: File = toml::from_str(text).map_err(invalid)?;
        let length = |key: &str, value: Option<Value>| {
            value
                .map(|value| parse_length(&as_text(value)).map_err(|remedy| format!("`{key}` {remedy}")))
                .transpose()
        };
        let (duration, freeze) = (length("duration", file.duration)?, length("freeze", file.freeze)?);
        let freeze = freeze.filter(|&freeze| freeze > Time(0));
        if duration == Some(Time(0)) {
            return Err("`duration` is zero; leave it out for a contest with no end".to_owned());
        }
        if freeze > duration {
            return Err(
                "`freeze` is the last part of the contest; give a `duration` that is no shorter".to_owned()
            );
        }
        if file.problems.is_empty() {
            return Err("it names no problem; add a line such as `problems = [\"football\"]`".to_owned());
        }
        let rules = Rules {
            title: file.title,
            start: file.start.map(|start| parse_start(&as_text(start))).transpose()?,
            duration,
            freeze,
            scoring: file.scoring,
            penalty: file.penalty.unwrap_or(USUAL_PENALTY),
        };
        let problems = file.problems.iter().map(|given| formats::seen_from(folder, given));
        let contestants = file.contestants.iter().map(|name| String::from_iter(name.trim().nfc()));
        Ok(Self {
            rules,
            problems: problems
                .collect::<Result<_, _>>()
                .map_err(|cause| format!("in `problems`: {cause}"))?,
            contestants: contestants.filter(|name| !name.is_empty()).collect(),
        })
    }

    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        let Rules { title, start, duration, freeze, scoring, penalty } = self.rules.clone();
        let length = |time: Time| {
            humantime::format_duration(Duration::from_millis(time.0.unsigned_abs())).to_string().into()
        };
        let start = start.and_then(|start| start.to_rfc3339_opts(SecondsFormat::AutoSi, false).parse().ok());
        toml::to_string_pretty(&File {
            version: Some(VERSION),
            title,
            start: start.map(Value::Datetime),
            duration: duration.map(length),
            freeze: freeze.map(length),
            scoring,
            penalty: Some(penalty),
            problems: self.problems.clone(),
            contestants: self.contestants.clone(),
        })
    }
}

/// A value as it was written, whether or not it has quotes.
fn as_text(value: Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }
}

fn parse_start(text: &str) -> Result<Moment, String> {
    parse_moment(text).ok_or_else(|| {
        format!("`start` is {text}; give a date, a time and a time zone, as in 2027-03-01T10:00:00+01:00")
    })
}

/// Reads `5h`, `1h 30m` or `5:00:00`. The error continues a sentence about it.
pub fn parse_length(text: &str) -> Result<Time, String> {
    let on_a_clock = Time::parse(text).and_then(|time| Some(Duration::from_millis(time.0.try_into().ok()?)));
    // `M` would otherwise be months.
    match on_a_clock.or_else(|| humantime::parse_duration(&text.to_lowercase()).ok()) {
        Some(length) if length <= MAX_LENGTH => Ok(Time(length.as_millis() as i64)),
        Some(_) => Err("is past the limit of ten years".to_owned()),
        None => Err(format!("is `{text}`; write it with its unit, as \"5h\", \"1h 30m\" or \"5:00:00\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(keys: &str) -> Result<Config, String> {
        Config::parse(&format!("{keys}\nproblems = ['football']"), Path::new("/"))
    }

    #[test]
    fn what_is_written_is_read_back() {
        let keys = "title = 'A \"cup\"'\nstart = 2027-03-01T10:00:00.250+01:00\nduration = '1h30m'\n\
                    freeze = 00:20:00\nscoring = 'icpc'\npenalty = 5\ncontestants = ['Åsa', ' ']";
        let config = parse(keys).unwrap();
        assert_eq!(config.rules.start.unwrap().timestamp_millis(), 1_803_891_600_250);
        assert_eq!(config.rules.freeze_start(), Some(Time::from_minutes(70)));
        assert_eq!(config.contestants, ["Åsa"]);
        assert_eq!(Config::parse(&config.to_toml().unwrap(), Path::new("/")), Ok(config));
        assert!(parse("scoring = 'ICPC'").unwrap().rules.is_icpc());
        assert_eq!(parse("").unwrap().rules, Rules::default());
    }

    #[test]
    fn what_is_not_understood_is_named() {
        let table = [
            ("version = 2\nrounds = 3", "version 2"),
            ("scoring = 'acm'", "icpc"),
            ("durration = '5h'", "durration"),
            ("duration = 300", "with its unit"),
            ("duration = '0s'", "is zero"),
            ("duration = '99y'", "ten years"),
            ("duration = '1h'\nfreeze = '2h'", "`freeze`"),
            ("freeze = '1h'", "`freeze`"),
            ("start = 2027-03-01T10:00:00", "time zone"),
            ("penalty = -1", "penalty"),
        ];
        for (keys, words) in table {
            assert!(parse(keys).unwrap_err().contains(words), "{keys}: {:?}", parse(keys));
        }
    }
}
