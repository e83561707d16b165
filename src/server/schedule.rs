//! Follows the clock, and lets the jury extend, end and thaw the contest.

use super::app::App;
use super::record::{Length, Record, Schedule};
use super::refusal::{Refusal, Result};
use super::state::{Event, State};
use crate::contest::clics::{self, Objects};
use crate::contest::clock::Time;

/// What the API gives as the duration of a contest with no end: ten years.
const ENDLESS: Time = Time::from_minutes(10 * 365 * 24 * 60);

#[derive(Clone, Copy)]
pub enum Adjustment {
    Extend(Time),
    EndNow,
    Thaw,
}

impl State {
    pub fn objects(&self) -> Objects<'_> {
        let (start, duration) = (self.schedule.start, self.rules.duration.unwrap_or(ENDLESS));
        Objects { rules: &self.rules, problems: &self.problems, start, duration }
    }

    /// The jury can always rejudge, so the updates never end.
    pub fn phase(&self) -> clics::State {
        let phase = clics::State::at(self.now(), &self.rules);
        let is_settled = || {
            let is_judged = |index: usize| self.cell(index).is_some_and(|cell| cell.score.is_some());
            let is_idle = self.submissions.iter().all(|submission| submission.job.is_none());
            is_idle && (0..self.attempts.len()).all(is_judged) && self.unanswered().is_empty()
        };
        clics::State {
            thawed: self.schedule.thawed,
            finalized: phase.ended.filter(|_| is_settled()),
            ..phase
        }
    }

    /// Adds the events for what has become visible since the last state.
    fn announce(&mut self) {
        let (before, now) = (self.announced, self.phase());
        if now.started.is_some() && before.started.is_none() {
            self.events.extend((0..self.problems.len()).map(Event::Problem));
        }
        if now.thawed.is_some() && before.thawed.is_none() {
            let frozen =
                (0..self.attempts.len()).filter(|&index| self.rules.is_frozen_at(self.attempts[index].time));
            self.events.extend(frozen.map(|submission| Event::Judgement { submission, replaces: false }));
        }
        self.events.push(Event::State(now));
        self.announced = now;
    }

    fn adjusted(&self, adjustment: Adjustment) -> Result<Schedule> {
        let (schedule, now, phase) = (self.schedule, self.now(), self.phase());
        let duration = match (adjustment, schedule.length.duration) {
            (Adjustment::Thaw, _) if phase.ended.is_none() || phase.frozen.is_none() => {
                return Err(Refusal::invalid(
                    "Only a frozen scoreboard can be thawed, and only after the end.",
                ));
            }
            (Adjustment::Thaw, _) => {
                return Ok(Schedule { thawed: schedule.thawed.or(Some(now)), ..schedule });
            }
            _ if phase.thawed.is_some() => {
                return Err(Refusal::invalid("The scoreboard is thawed, so the times are final."));
            }
            (Adjustment::Extend(more), Some(duration)) if more > Time(0) && duration + more <= ENDLESS => {
                duration + more
            }
            (Adjustment::Extend(_), Some(_)) => {
                return Err(Refusal::invalid("Give a number of minutes above zero."));
            }
            (Adjustment::Extend(_), None) => return Err(Refusal::invalid("The contest has no end to move.")),
            (Adjustment::EndNow, _) if !self.rules.is_running_at(now) => {
                return Err(Refusal::invalid("The contest is not running."));
            }
            (Adjustment::EndNow, _) => self.attempts.last().map_or(now, |last| last.time.max(now)) + Time(1),
        };
        let freeze = match (phase.frozen, adjustment) {
            // A freeze that has begun keeps its start, or what it hides would be shown.
            (Some(start), _) => Some(duration - start),
            (None, Adjustment::EndNow) => None,
            (None, _) => schedule.length.freeze,
        };
        Ok(Schedule { length: Length { duration: Some(duration), freeze }, ..schedule })
    }
}

impl App {
    pub fn follow_clock(&self) {
        let state = self.state();
        if state.phase() != state.announced {
            drop(state);
            self.update(State::announce);
        }
    }

    pub fn adjust(&self, adjustment: Adjustment) -> Result<()> {
        let mut writer = self.writer();
        let schedule = self.state().adjusted(adjustment)?;
        writer.commit(vec![Record::Schedule(schedule)])?;
        writer.write_files();
        self.follow_clock();
        Ok(())
    }
}
