//! `junit.xml`: a suite for each contestant and a test for each problem.
//!
//! A test for each case would make a file larger than CI services read.

use std::io::{self, Write};

use quick_junit::{TestCase, TestCaseStatus, TestSuite};

use crate::base::text::printable_line;
use crate::base::units::show_score;
use crate::contest::listing::cut;
use crate::contest::standings::{Cell, Fetch, Row, Standings, Wanted};
use crate::model::{Outcome, Verdict};
use crate::report::junit::{status, write_suites};
use crate::report::text::{details, out_of};

/// Messages are truncated, since the whole file is built in memory.
const MAX_MESSAGE_BYTES: usize = 300;
const MAX_DESCRIPTION_BYTES: usize = 1500;

pub fn write(standings: &Standings, fetch: &Fetch, out: &mut dyn Write) -> io::Result<()> {
    let suites = standings.rows.iter().map(|row| suite(standings, row, fetch));
    write_suites(suites.collect::<io::Result<Vec<_>>>()?, out)
}

fn suite(standings: &Standings, row: &Row, fetch: &Fetch) -> io::Result<TestSuite> {
    let contestant = printable_line(&row.contestant);
    let mut suite = TestSuite::new(&contestant);
    let total = if row.is_incomplete() { "incomplete".to_owned() } else { show_score(row.total) };
    suite.add_properties([("rank", &*row.rank.to_string()), ("total", &total)]);
    for (index, problem) in standings.problems.iter().enumerate() {
        let mut test = TestCase::new(printable_line(&problem.name), TestCaseStatus::skipped());
        test.set_classname(&contestant);
        let is_teachers = |cell: Cell| {
            cell.score.is_some() && matches!(cell.verdict, Verdict::JudgeError | Verdict::Skipped)
        };
        if row.cells[index].is_some_and(is_teachers) {
            test.status.set_message("scored by the teacher");
        } else if row.cells[index].is_some() {
            let outcome = fetch(Wanted::Cell(row, index))?.outcome;
            test.status = status_of(&outcome);
            test.set_time(outcome.cases.iter().map(|case| case.usage.wall).sum());
        } else if standings.shard.is_some() {
            continue;
        } else {
            test.status.set_message("nothing was handed in");
        }
        suite.add_test_case(test);
    }
    Ok(suite)
}

fn status_of(outcome: &Outcome) -> TestCaseStatus {
    let deciding = outcome.cases.iter().find(|case| case.verdict == outcome.verdict);
    let (message, description) = match (&outcome.fault, deciding) {
        _ if outcome.verdict == Verdict::Accepted => return TestCaseStatus::success(),
        (Some(fault), _) => (fault.clone(), fault.clone()),
        (None, Some(case)) if case.verdict == Verdict::JudgeError => {
            (format!("{}: {}", case.name, case.message), details(case))
        }
        (None, Some(case)) => {
            let score = out_of(outcome.score.earned, outcome.score.max);
            (format!("score {score}; {}: {}", case.name, case.message), details(case))
        }
        (None, None) => ("it does not compile".to_owned(), outcome.compile_message.clone()),
    };
    status(outcome.verdict, &cut(&message, MAX_MESSAGE_BYTES), &cut(&description, MAX_DESCRIPTION_BYTES))
}
