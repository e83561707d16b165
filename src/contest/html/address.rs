//! The URL fragments of the report's views. They are made of names, so links survive a change of ranks.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

/// The characters to escape. `respell` in address.js must escape the same.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn part(name: &str) -> PercentEncode<'_> {
    utf8_percent_encode(name, ESCAPED)
}

pub fn problem(name: &str) -> String {
    format!("problem/{}", part(name))
}

pub fn contestant(name: &str) -> String {
    format!("contestant/{}", part(name))
}

pub fn submission(contestant: &str, problem: &str) -> String {
    format!("contestant/{}/{}", part(contestant), part(problem))
}

pub fn case(contestant: &str, problem: &str, case: &str) -> String {
    format!("{}/{}", submission(contestant, problem), part(case))
}
