//! Every change to a live contest, as the journal holds it. This is part of the schema: a new field needs a default.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::contest::Cell;
use crate::contest::clock::{Moment, Time};

/// Accounts, submissions and clarifications are known by their indices, in the order of their records.
/// Account 0 is the jury's, and contestant N has account N + 1.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    Schedule(Schedule),
    /// One that was measured. It is kept, so that it cannot change with the machine's load.
    TimeLimit {
        problem: String,
        limit: Duration,
    },
    Account {
        username: String,
        name: String,
        hash: String,
    },
    /// It also ends the account's sessions.
    Password {
        account: usize,
        hash: String,
    },
    /// A session is known by the hash of its cookie.
    Login {
        account: usize,
        session: String,
    },
    Logout {
        session: String,
    },
    Submission(Submission),
    Clarification(Clarification),
    Rejudging(Rejudging),
    /// Ends the submission's part in every rejudging so far.
    Rejudged {
        submission: usize,
        after: Cell,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub start: Moment,
    /// As the command last gave it. While that stays the same, what the jury has made of it stands.
    pub given: Length,
    pub length: Length,
    pub thawed: Option<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Length {
    pub duration: Option<Time>,
    pub freeze: Option<Time>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Submission {
    pub contestant: usize,
    pub problem: String,
    pub time: Time,
    /// The file or folder, from `--out`.
    pub file: String,
    /// Set only where the contestant chose otherwise than the files' names would.
    pub language: Option<String>,
    pub entry: Option<String>,
    /// The language that it is built in.
    pub detected: Option<String>,
    /// About the room that its files take on the disk.
    #[serde(default)]
    pub bytes: u64,
}

/// With no sender it is the jury's, and with neither a sender nor a recipient it is for everyone.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Clarification {
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub reply_to: Option<usize>,
    pub problem: Option<String>,
    pub text: String,
    pub time: Time,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rejudging {
    pub title: String,
    pub time: Time,
    /// Whether every case is run again, even if its result is stored.
    pub is_fresh: bool,
    /// In the order of the submissions.
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Change {
    pub submission: usize,
    pub before: Option<Cell>,
    pub after: Option<Cell>,
}
