//! Follows the clock, and lets the jury extend, end and thaw the contest.

use anyhow::ensure;

use super::app::App;
use super::record::{Length, Record, Schedule};
use super::refusal::{Refusal, Result};
use super::state::{Event, State};
use crate::contest::clics::{self, Objects};
use crate::contest::clock::{Moment, Time};
use crate::contest::rules::Rules;

/// What the API gives as the duration of a contest with no end: ten years.
const ENDLESS: Time = Time::from_minutes(10 * 365 * 24 * 60);

#[derive(Clone, Copy)]
pub enum Adjustment {
    Extend(Time),
    EndNow,
    Thaw,
}

/// The schedule with which a server starts, and whether it differs from the recorded one.
pub fn at_start(rules: &Rules, records: &[Record], now: Moment) -> anyhow::Result<(Schedule, bool)> {
    let given = Length { duration: rules.duration, freeze: rules.freeze };
    let recorded = records.iter().rev().find_map(|record| match record {
        Record::Schedule(schedule) => Some(*schedule),
        _ => None,
    });
    let has_submissions = records.iter().any(|record| matches!(record, Record::Submission(_)));
    // With no `start` it is open at once, even if it had one that is yet to come.
    let earlier_start =
        recorded.map(|recorded| recorded.start).filter(|&start| has_submissions || start <= now);
    let start = rules.start.or(earlier_start).unwrap_or(now);
    let anew = Schedule { start, given, length: given, thawed: None };
    let Some(recorded) = recorded else { return Ok((anew, true)) };
    if start != recorded.start {
        ensure!(
            !has_submissions,
            "the contest in --out started at {}, and has submissions; keep that `start`, or choose another --out",
            recorded.start.to_rfc3339()
        );
        return Ok((anew, true));
    }
    let length = if given == recorded.given { recorded.length } else { retimed(&recorded, given, now) };
    // A thaw belongs to the times at which it was made.
    let thawed = recorded.thawed.filter(|_| length == recorded.length);
    let schedule = Schedule { length, thawed, ..anew };
    Ok((schedule, schedule != recorded))
}

/// A new `duration` alone does not lift a freeze that has begun, as the jury's extension does not.
fn retimed(recorded: &Schedule, given: Length, now: Moment) -> Length {
    let kept = || {
        let begun = recorded.length.duration? - recorded.length.freeze?;
        let is_frozen = begun <= Time::between(recorded.start, now) && recorded.thawed.is_none();
        let freeze = given.duration? - begun;
        (is_frozen && given.freeze == recorded.given.freeze && freeze > Time(0)).then_some(freeze)
    };
    Length { freeze: kept().or(given.freeze), ..given }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn at(minute: i64) -> Moment {
        Time::from_minutes(minute).after(Moment::default())
    }

    fn length(duration: i64, freeze: i64) -> Length {
        Length { duration: Some(Time::from_minutes(duration)), freeze: Some(Time::from_minutes(freeze)) }
    }

    /// The start and the length of a contest that was given five hours from minute 0, and then had `before`.
    fn restarted(before: Length, start: Option<i64>, given: Length, now: i64) -> (Moment, Length) {
        let recorded = Schedule { start: at(0), given: length(300, 60), length: before, thawed: None };
        let Length { duration, freeze } = given;
        let rules = Rules { start: start.map(at), duration, freeze, ..Rules::default() };
        let (schedule, _) = at_start(&rules, &[Record::Schedule(recorded)], at(now)).unwrap();
        (schedule.start, schedule.length)
    }

    #[test]
    fn a_new_duration_does_not_lift_a_freeze_that_has_begun() {
        let after = |given, now| restarted(length(300, 60), Some(0), given, now).1;
        assert_eq!(after(length(360, 60), 240), length(360, 120));
        assert_eq!(after(length(360, 60), 239), length(360, 60));
        assert_eq!(after(length(360, 10), 240), length(360, 10));
        assert_eq!(after(length(200, 60), 240), length(200, 60));
    }

    #[test]
    fn what_the_jury_made_of_a_trial_does_not_outlast_its_start() {
        let (ended, given) = (length(3, 1), length(300, 60));
        assert_eq!(restarted(ended, Some(0), given, 10), (at(0), ended));
        assert_eq!(restarted(ended, Some(1000), given, 10), (at(1000), given));
    }

    #[test]
    fn with_its_start_left_out_a_coming_contest_opens_and_a_running_one_goes_on() {
        let given = length(300, 60);
        assert_eq!([-10, 10].map(|now| restarted(given, None, given, now).0), [at(-10), at(0)]);
    }
}
