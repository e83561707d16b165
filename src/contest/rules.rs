//! When a timed contest runs, and how it is scored.

use serde::{Deserialize, Serialize};

use super::clock::{Moment, Time};

/// Minutes for each rejected try at a problem that is solved later.
pub const USUAL_PENALTY: u32 = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub title: Option<String>,
    pub start: Option<Moment>,
    /// `None` if it has no end.
    pub duration: Option<Time>,
    /// How long before the end the public scoreboard freezes. It is above zero, and at most the duration.
    pub freeze: Option<Time>,
    pub scoring: Scoring,
    /// In minutes.
    pub penalty: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// By problems solved, and then by penalty time.
    #[serde(alias = "ICPC")]
    Icpc,
    /// The best of each subtask, over all submissions.
    #[serde(alias = "IOI")]
    Ioi,
    #[default]
    Best,
    Last,
}

impl Default for Rules {
    fn default() -> Self {
        let scoring = Scoring::default();
        Self { title: None, start: None, duration: None, freeze: None, scoring, penalty: USUAL_PENALTY }
    }
}

impl Rules {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Contest")
    }

    pub fn is_icpc(&self) -> bool {
        self.scoring == Scoring::Icpc
    }

    pub fn end(&self) -> Time {
        self.duration.unwrap_or(Time::NEVER)
    }

    /// The start is within it, and the very end is too late.
    pub fn is_running_at(&self, time: Time) -> bool {
        (Time::START..self.end()).contains(&time)
    }

    pub fn freeze_start(&self) -> Option<Time> {
        Some(self.duration? - self.freeze?)
    }

    /// Whether the result of a submission made then is withheld from the public until the thaw.
    pub fn is_frozen_at(&self, time: Time) -> bool {
        self.freeze_start().is_some_and(|start| time >= start)
    }
}
