//! All that is known of a live contest, and who may see which of it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};

use super::limits::SESSIONS_PER_ACCOUNT;
use super::record::{self, Clarification, Record, Rejudging, Schedule};
use super::tasks::Task;
use crate::base::units::show_count;
use crate::contest::clock::{Moment, Time};
use crate::contest::rules::Rules;
use crate::contest::scoring::{Attempt, Contest, Row, View};
use crate::contest::standings::ProblemInfo;
use crate::contest::store::{Id, Key, Stamp};
use crate::contest::summary::Summary;
use crate::contest::{Cell, by_name_order, clics};
use crate::engine::CancelToken;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Viewer {
    Public,
    Contestant(usize),
    Jury,
}

impl Viewer {
    pub fn of_account(account: usize) -> Self {
        account.checked_sub(1).map_or(Self::Jury, Self::Contestant)
    }
}

pub struct Account {
    pub username: String,
    /// Argon2's, in the PHC format.
    pub hash: String,
    /// The oldest first.
    sessions: VecDeque<String>,
}

/// What is known of a submission beside its [`Attempt`].
pub struct Submission {
    pub record: record::Submission,
    tie: u32,
    /// Where its outcome is in `results.sqlite`.
    pub stored: Option<Id>,
    pub judged_at: Time,
    /// Its job in the pool, and that job's number.
    pub job: Option<(CancelToken, u64)>,
}

/// Something that the event feed tells of. All but the state are told as they are when they are sent.
#[derive(Debug, Clone, Copy)]
pub enum Event {
    Contest,
    JudgementType(usize),
    Language(usize),
    Problem(usize),
    Team(usize),
    State(clics::State),
    Submission(usize),
    Judgement { submission: usize, replaces: bool },
    Clarification(usize),
}

pub struct State {
    pub rules: Rules,
    pub schedule: Schedule,
    pub tasks: Vec<Arc<Task>>,
    /// One for each task.
    pub problems: Vec<ProblemInfo>,
    /// One for each task: what [`super::judging::basis`] gives.
    pub bases: Vec<String>,
    pub accounts: Vec<Account>,
    /// The contestants'.
    pub names: Vec<String>,
    /// The account of each session.
    pub sessions: HashMap<String, usize>,
    pub attempts: Vec<Attempt>,
    /// One for each attempt.
    pub submissions: Vec<Submission>,
    pub clarifications: Vec<Clarification>,
    pub rejudgings: Vec<Rejudging>,
    pub events: Vec<Event>,
    /// The last state in the events.
    pub announced: clics::State,
    /// The submissions whose results could not be written, and which are to be judged again.
    pub unsaved: BTreeSet<usize>,
    /// The last failure to write, for the jury.
    pub trouble: Option<(Time, String)>,
    /// It grows with every change.
    pub version: u64,
}

pub fn wall_clock() -> Moment {
    let millis = DateTime::<Utc>::from(SystemTime::now()).timestamp_millis();
    DateTime::from_timestamp_millis(millis).unwrap_or_default().fixed_offset()
}

impl State {
    pub fn new(rules: Rules, schedule: Schedule, tasks: Vec<Arc<Task>>, bases: Vec<String>) -> Self {
        Self {
            rules,
            schedule,
            problems: tasks.iter().map(|task| task.info.clone()).collect(),
            tasks,
            bases,
            accounts: Vec::new(),
            names: Vec::new(),
            sessions: HashMap::new(),
            attempts: Vec::new(),
            submissions: Vec::new(),
            clarifications: Vec::new(),
            rejudgings: Vec::new(),
            events: Vec::new(),
            announced: clics::State::default(),
            unsaved: BTreeSet::new(),
            trouble: None,
            version: 0,
        }
    }

    /// It fails only for a record that was written for other problems, or is damaged.
    pub fn apply(&mut self, record: Record) -> anyhow::Result<()> {
        match record {
            Record::Schedule(schedule) => {
                (self.schedule, self.rules.start) = (schedule, Some(schedule.start));
                (self.rules.duration, self.rules.freeze) = (schedule.length.duration, schedule.length.freeze);
                self.events.push(Event::Contest);
            }
            Record::TimeLimit { .. } => {}
            Record::Account { username, name, hash } => {
                if !self.accounts.is_empty() {
                    self.events.push(Event::Team(self.names.len()));
                    self.names.push(name);
                }
                self.accounts.push(Account { username, hash, sessions: VecDeque::new() });
            }
            Record::Password { account, hash } => {
                let account = self.accounts.get_mut(account).context("a record names no account")?;
                account.hash = hash;
                account.sessions.drain(..).for_each(|session| _ = self.sessions.remove(&session));
            }
            Record::Login { account, session } => {
                let own = &mut self.accounts.get_mut(account).context("a record names no account")?.sessions;
                own.push_back(session.clone());
                let excess = own.len().saturating_sub(SESSIONS_PER_ACCOUNT);
                own.drain(..excess).for_each(|oldest| _ = self.sessions.remove(&oldest));
                self.sessions.insert(session, account);
            }
            Record::Logout { session } => {
                if let Some(account) = self.sessions.remove(&session) {
                    self.accounts[account].sessions.retain(|own| *own != session);
                }
            }
            Record::Submission(record) => self.add_submission(record)?,
            Record::Clarification(clarification) => {
                self.events.push(Event::Clarification(self.clarifications.len()));
                self.clarifications.push(clarification);
            }
            Record::Rejudging(rejudging) => self.rejudgings.push(rejudging),
            Record::Rejudged { submission, after } => {
                for Rejudging { changes, .. } in &mut self.rejudgings {
                    if let Ok(at) = changes.binary_search_by_key(&submission, |change| change.submission) {
                        changes[at].after.get_or_insert(after);
                    }
                }
            }
        }
        Ok(())
    }

    fn add_submission(&mut self, record: record::Submission) -> anyhow::Result<()> {
        let record::Submission { contestant, time, .. } = record;
        ensure!(contestant < self.names.len(), "a record names no contestant");
        let problem = self.problem_named(&record.problem).with_context(|| {
            format!(
                "there are submissions to `{}`; give that problem too, or choose another --out",
                record.problem
            )
        })?;
        let simultaneous = self.attempts.iter().rev().take_while(|earlier| earlier.time == time);
        let tie = simultaneous
            .filter(|earlier| (earlier.contestant, earlier.problem) == (contestant, problem))
            .count();
        self.events.push(Event::Submission(self.attempts.len()));
        self.attempts.push(Attempt { contestant, problem, time, result: None });
        self.submissions.push(Submission {
            record,
            tie: tie as u32,
            stored: None,
            judged_at: time,
            job: None,
        });
        Ok(())
    }

    pub fn set_result(&mut self, submission: usize, stored: Id, result: Summary, judged_at: Time) {
        let replaces =
            self.attempts[submission].result.replace(result).is_some_and(|old| old.score.is_some());
        let own = &mut self.submissions[submission];
        (own.stored, own.judged_at) = (Some(stored), judged_at.max(own.record.time));
        self.events.push(Event::Judgement { submission, replaces });
    }

    pub fn now(&self) -> Time {
        Time::between(self.schedule.start, wall_clock())
    }

    pub fn problem_named(&self, name: &str) -> Option<usize> {
        self.problems.iter().position(|problem| problem.name == name)
    }

    /// What `results.sqlite` knows a submission by.
    pub fn key(&self, submission: usize) -> Key {
        let Submission { record, tie, .. } = &self.submissions[submission];
        let stamp = Some(Stamp { time: record.time, tie: *tie });
        Key { stamp, contestant: self.names[record.contestant].clone(), problem: record.problem.clone() }
    }

    pub fn cell(&self, submission: usize) -> Option<Cell> {
        let result = self.attempts[submission].result.as_ref()?;
        Some(Cell { verdict: result.verdict, score: result.score })
    }

    /// The submissions that got `JE`.
    pub fn judge_errors(&self) -> impl Iterator<Item = usize> {
        (0..self.attempts.len()).filter(|&index| self.cell(index).is_some_and(|cell| cell.score.is_none()))
    }

    /// Tells the jury if results stand that the problem, as it is now, might not give.
    pub fn outdated(&self, problem: usize) -> Option<String> {
        let idle =
            self.attempts.iter().zip(&self.submissions).filter(|(_, submission)| submission.job.is_none());
        let own = idle.map(|(attempt, _)| attempt).filter(|attempt| attempt.problem == problem);
        let bases = own.filter_map(|attempt| attempt.result.as_ref()?.details.basis.as_ref());
        let count = bases.filter(|&basis| *basis != self.bases[problem]).count();
        (count > 0).then(|| {
            let (name, count) = (&self.problems[problem].name, show_count(count, "submission"));
            format!(
                "{name}: its cases, limits or rules have changed since it judged {count}; rejudge the problem"
            )
        })
    }

    pub fn unanswered(&self) -> Vec<usize> {
        let answered = BTreeSet::from_iter(self.clarifications.iter().filter_map(|each| each.reply_to));
        let questions =
            (0..self.clarifications.len()).filter(|&index| self.clarifications[index].from.is_some());
        questions.filter(|index| !answered.contains(index)).collect()
    }

    pub fn may_see_problems(&self, viewer: Viewer) -> bool {
        viewer == Viewer::Jury || self.now() >= Time::START
    }

    /// Whether the viewer may see the submission's files and evidence.
    pub fn may_open(&self, viewer: Viewer, submission: usize) -> bool {
        let attempt = self.attempts.get(submission);
        attempt
            .is_some_and(|attempt| [Viewer::Jury, Viewer::Contestant(attempt.contestant)].contains(&viewer))
    }

    /// Whether the submission's result, whatever it is, is kept from the viewer for now.
    pub fn is_withheld(&self, viewer: Viewer, submission: usize) -> bool {
        let is_frozen =
            self.schedule.thawed.is_none() && self.rules.is_frozen_at(self.attempts[submission].time);
        is_frozen && !self.may_open(viewer, submission)
    }

    /// `None` while it is pending for the viewer, as a `JE` is for all but the jury.
    pub fn result(&self, viewer: Viewer, submission: usize) -> Option<&Summary> {
        let result =
            self.attempts[submission].result.as_ref().filter(|_| !self.is_withheld(viewer, submission));
        result.filter(|result| result.score.is_some() || viewer == Viewer::Jury)
    }

    pub fn may_read(&self, viewer: Viewer, clarification: usize) -> bool {
        let Clarification { from, to, .. } = self.clarifications[clarification];
        viewer == Viewer::Jury || from.or(to).is_none_or(|party| viewer == Viewer::Contestant(party))
    }

    pub fn view(&self, viewer: Viewer) -> View {
        if viewer == Viewer::Jury || self.schedule.thawed.is_some() { View::JURY } else { View::FROZEN }
    }

    /// The problems that the viewer may know of.
    pub fn problems_for(&self, viewer: Viewer) -> &[ProblemInfo] {
        if self.may_see_problems(viewer) { &self.problems } else { &[] }
    }

    pub fn scoreboard(&self, viewer: Viewer) -> Vec<Row> {
        let problems = self.problems_for(viewer);
        let attempts = if problems.is_empty() { &[] } else { &self.attempts[..] };
        let contest = Contest { rules: &self.rules, problems, contestants: self.names.len(), attempts };
        let mut rows = contest.scoreboard(self.view(viewer));
        let name = |row: &Row| &self.names[row.contestant];
        rows.sort_by(|a, b| a.rank.cmp(&b.rank).then_with(|| by_name_order(name(a), name(b))));
        rows
    }
}
