//! Sends submissions to the pool, stores their results, and rejudges.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::app::{App, Writer};
use super::record::{Change, Record, Rejudging, Submission};
use super::refusal::{Refusal, Result};
use super::state::Event;
use super::tasks::Task;
use crate::base::key;
use crate::contest::rules::Rules;
use crate::contest::standings::Judged;
use crate::contest::summary::Summary;
use crate::contest::{Cell, listing, skip_policy};
use crate::engine::{Judge, PoolJob};
use crate::model::{Files, Outcome, Source};

#[derive(Clone, Copy)]
pub enum Scope {
    Submission(usize),
    Problem(usize),
    JudgeErrors,
}

/// Set for a submission that is judged again.
#[derive(Clone, Copy)]
pub struct Rejudge {
    is_fresh: bool,
}

/// A hash of what decides a task's results, by which those from before a change are known.
pub fn basis(judge: &Judge, task: &Task, rules: &Rules) -> String {
    let grader = task.prepared.problem.submissions.grader.iter().flat_map(|grader| &grader.files);
    let grader = Vec::from_iter(grader.map(|file| fs::read(file).ok().map(|content| blake3::hash(&content))));
    // Under ICPC's rules, judging stops at the first failure.
    key::of("served problem", (judge.fingerprint(&task.prepared), grader, rules.is_icpc())).to_hex()[..16]
        .to_owned()
}

impl App {
    /// Starts judging a submission, and cancels any job that it had.
    pub fn queue(self: &Arc<Self>, _: &Writer, index: usize, rejudge: Option<Rejudge>) {
        let (record, task, basis, skip_policy, has_result) = {
            let state = self.state();
            let (record, attempt) = (state.submissions[index].record.clone(), &state.attempts[index]);
            // Others are waiting, so no case is run that cannot change the score.
            let skip_policy = skip_policy(Some(&state.rules), true);
            let (task, basis) = (state.tasks[attempt.problem].clone(), state.bases[attempt.problem].clone());
            (record, task, basis, skip_policy, attempt.result.is_some())
        };
        let fresh =
            rejudge.filter(|rejudge| rejudge.is_fresh).and_then(|_| self.out.store.fresh_results().ok());
        let (app, number) = (Arc::downgrade(self), self.jobs_started.fetch_add(1, Relaxed));
        let Submission { contestant, file, language, entry, .. } = record;
        let source = Source::from(Files { language, entry, ..Files::at(self.out.real_folder.join(file)) });
        let token = self.pool.submit(PoolJob {
            owner: contestant.to_string(),
            is_rejudge: has_result,
            prepared: task.prepared.clone(),
            name: source.name(),
            source,
            skip_policy,
            cache: Arc::new(fresh.unwrap_or_else(|| self.out.store.results())),
            on_done: Box::new(move |outcome| {
                app.upgrade().inspect(|app| app.finish(index, number, &task, basis, outcome));
            }),
        });
        if let Some((earlier, _)) = self.update(|state| state.submissions[index].job.replace((token, number)))
        {
            earlier.cancel();
        }
    }

    pub fn sources_of(&self, index: usize) -> Vec<listing::Listing> {
        let Submission { file, problem, .. } = self.state().submissions[index].record.clone();
        listing::read(&self.out.real_folder.join(file), self.judge.builder().languages(), &problem)
    }

    fn finish(&self, index: usize, job: u64, task: &Task, basis: String, outcome: Outcome) {
        let mut summary = Summary::of(&outcome, &task.prepared.problem);
        summary.details.basis = Some(basis);
        let judged = Judged { outcome, files: self.sources_of(index) };
        let mut writer = self.writer();
        let (key, is_rejudged) = {
            let state = self.state();
            if state.submissions[index].job.as_ref().is_none_or(|&(_, latest)| latest != job) {
                return;
            }
            let is_awaited = |rejudging: &Rejudging| {
                let found = rejudging.changes.binary_search_by_key(&index, |change| change.submission);
                found.is_ok_and(|at| rejudging.changes[at].after.is_none())
            };
            (state.key(index), state.rejudgings.iter().any(is_awaited))
        };
        if let Some(reason) = judged.outcome.judge_error() {
            (self.warn)(&format!("submission {} could not be judged: {reason}", index + 1));
        }
        let after = Cell { verdict: summary.verdict, score: summary.score };
        let stored = self.out.store.put(&key, &summary, &judged).map_err(|cause| self.unsaved(cause));
        let is_saved = stored.is_ok()
            && (!is_rejudged || writer.commit(vec![Record::Rejudged { submission: index, after }]).is_ok());
        self.update(|state| {
            state.submissions[index].job = None;
            if let Ok(id) = stored {
                state.set_result(index, id, summary, state.now());
            }
            state.unsaved.extend((!is_saved).then_some(index));
        });
    }

    /// Queues what an earlier process left unjudged.
    pub fn resume_judging(self: &Arc<Self>) {
        let (writer, mut open) = (self.writer(), BTreeMap::new());
        let state = self.state();
        open.extend(
            (0..state.attempts.len()).filter(|&index| state.cell(index).is_none()).map(|index| (index, None)),
        );
        let mut latest = BTreeMap::new();
        for Rejudging { changes, is_fresh, .. } in &state.rejudgings {
            latest.extend(changes.iter().map(|change| (change.submission, (change.after, *is_fresh))));
        }
        for (index, (after, is_fresh)) in latest {
            // A power cut can take the last results, and leave the journal's word of them.
            if after
                .is_none_or(|after| after.score.is_some() && state.cell(index).is_some_and(|it| it != after))
            {
                open.insert(index, Some(Rejudge { is_fresh }));
            }
        }
        drop(state);
        open.into_iter().for_each(|(index, rejudge)| self.queue(&writer, index, rejudge));
    }

    /// Tries again what could not be written.
    pub fn retry_writes(self: &Arc<Self>) {
        let mut writer = self.writer();
        if writer.disk.has_stale_files {
            writer.write_files();
        }
        if !self.state().unsaved.is_empty() {
            let unsaved = self.update(|state| std::mem::take(&mut state.unsaved));
            unsaved.into_iter().for_each(|index| self.queue(&writer, index, None));
        }
    }

    /// Reads the problems again, and then judges the submissions again. Returns the rejudging's index.
    pub fn rejudge(self: &Arc<Self>, scope: Scope, is_fresh: bool) -> Result<usize> {
        let _alone = self.slow_work.lock();
        let (title, mut problems) = {
            let state = self.state();
            let problem_of = |index: usize| state.attempts.get(index).map(|attempt| attempt.problem);
            match scope {
                Scope::Submission(index) => (
                    format!("submission {}", index + 1),
                    vec![problem_of(index).ok_or_else(Refusal::not_found)?],
                ),
                Scope::Problem(index) => {
                    (state.problems.get(index).ok_or_else(Refusal::not_found)?.name.clone(), vec![index])
                }
                Scope::JudgeErrors => {
                    ("the judge errors".to_owned(), state.judge_errors().filter_map(problem_of).collect())
                }
            }
        };
        problems.sort_unstable();
        problems.dedup();
        let tasks = problems.iter().map(|&problem| self.reload(problem)).collect::<Result<Vec<_>>>()?;
        let rules = self.state().rules.clone();
        let bases = Vec::from_iter(tasks.iter().map(|task| basis(&self.judge, task, &rules)));

        let mut writer = self.writer();
        let state = self.state();
        let chosen: Vec<usize> = match scope {
            Scope::Submission(index) => vec![index],
            Scope::Problem(problem) => {
                (0..state.attempts.len()).filter(|&it| state.attempts[it].problem == problem).collect()
            }
            Scope::JudgeErrors => state.judge_errors().collect(),
        };
        let changes = chosen.iter().map(|&submission| Change {
            submission,
            before: state.cell(submission),
            after: None,
        });
        let rejudging = Rejudging { title, time: state.now(), is_fresh, changes: changes.collect() };
        let number = state.rejudgings.len();
        drop(state);
        writer.commit(vec![Record::Rejudging(rejudging)])?;
        self.update(|state| {
            for ((problem, task), basis) in problems.into_iter().zip(tasks).zip(bases) {
                state.bases[problem] = basis;
                (state.problems[problem], state.tasks[problem]) = (task.info.clone(), Arc::new(task));
                state.events.push(Event::Problem(problem));
            }
        });
        chosen.into_iter().for_each(|index| self.queue(&writer, index, Some(Rejudge { is_fresh })));
        Ok(number)
    }

    /// A problem that is broken now is refused, so that the contest goes on with it as it was.
    fn reload(&self, problem: usize) -> Result<Task> {
        let limit = Some(self.state().tasks[problem].clone())
            .filter(|old| old.fault.is_none() && old.prepared.problem.timing.flaw.is_none());
        let limit = limit.map(|old| old.prepared.problem.limits.cpu);
        let load = || anyhow::Ok(Task::prepare(&self.judge, (self.load)(&self.sources[problem])?, limit)?);
        let task = load()
            .map_err(|cause| format!("{cause:#}"))
            .and_then(|task| task.fault.clone().map_or(Ok(task), Err));
        task.map_err(|cause| {
            Refusal::invalid(format!(
                "Nothing was rejudged, since the problem cannot be used as it is now: {cause}"
            ))
        })
    }
}
