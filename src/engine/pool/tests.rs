//! The pool on real programs. A test waits only for what must happen, so no time decides it.

use std::collections::HashMap;
use std::fs;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::base::Level;
use crate::base::key::Key;
use crate::engine::{Settings, Stage};
use crate::formats;
use crate::model::CaseResult;

/// Only a failing test waits this long. It is far below the problem's limits.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Default)]
struct Stored(Mutex<HashMap<Key, CaseResult>>);

impl ResultCache for Stored {
    fn get(&self, key: &Key) -> Option<CaseResult> {
        self.0.lock().get(key).cloned()
    }

    fn put(&self, key: &Key, result: &CaseResult) {
        self.0.lock().insert(*key, result.clone());
    }
}

impl Stored {
    fn failures(&self) -> Vec<Verdict> {
        self.0.lock().values().map(|result| result.verdict).filter(|verdict| verdict.is_failure()).collect()
    }
}

/// A problem whose answer is its input. Nothing is confined, so that a program can leave a mark in `folder`.
struct Contest {
    folder: TempDir,
    judge: Arc<Judge>,
    prepared: Arc<Prepared>,
    stored: Arc<Stored>,
}

impl Contest {
    fn new(jobs: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("echo")).unwrap();
        ["echo/1.in", "echo/1.ans"]
            .iter()
            .for_each(|name| fs::write(folder.path().join(name), "1\n").unwrap());
        let settings = Settings { sandbox: Some(Level::Off), jobs: Some(jobs), ..Settings::default() };
        let judge = Arc::new(Judge::new(settings).unwrap());
        Self { prepared: prepare(&judge, &folder), folder, judge, stored: Arc::default() }
    }

    fn pool(&self) -> Pool {
        Pool::start(self.judge.clone()).unwrap()
    }

    /// In `text`, `MARK` is the path of the file that [`Self::wait_for_mark`] waits for.
    fn job(&self, name: &str, text: &str) -> (PoolJob, Receiver<Outcome>) {
        let (path, (send, receive)) = (self.folder.path().join(name), mpsc::channel());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mark = self.folder.path().join("mark");
        fs::write(&path, format!("#!/bin/sh\n{}\n", text.replace("MARK", mark.to_str().unwrap()))).unwrap();
        let job = PoolJob {
            owner: name.to_owned(),
            is_rejudge: false,
            prepared: self.prepared.clone(),
            source: Source::at(self.folder.path().join(name.split('/').next().unwrap())),
            name: name.to_owned(),
            skip_policy: SkipPolicy::Never,
            cache: self.stored.clone(),
            on_done: Box::new(move |outcome| _ = send.send(outcome)),
        };
        (job, receive)
    }

    fn submit(&self, pool: &Pool, name: &str, text: &str) -> (CancelToken, Receiver<Outcome>) {
        let (job, outcome) = self.job(name, text);
        (pool.submit(job), outcome)
    }

    fn wait_for_mark(&self) {
        let start = std::time::Instant::now();
        while !self.folder.path().join("mark").exists() {
            assert!(start.elapsed() < PATIENCE, "the program did not start");
            thread::sleep(Duration::from_millis(5));
        }
    }
}

fn prepare(judge: &Judge, folder: &TempDir) -> Arc<Prepared> {
    let mut problem = formats::load(&folder.path().join("echo"), &Default::default()).unwrap();
    problem.limits.cpu = PATIENCE * 5;
    problem.build_limits = Some(problem.limits);
    Arc::new(judge.prepare(problem, Stage::ALL).unwrap())
}

fn verdict((_, outcome): (CancelToken, Receiver<Outcome>)) -> Verdict {
    outcome.recv_timeout(PATIENCE).unwrap().verdict
}

fn assert_dropped(outcome: &Receiver<Outcome>) {
    assert_eq!(outcome.recv_timeout(PATIENCE).unwrap_err(), RecvTimeoutError::Disconnected);
}

#[test]
fn jobs_get_their_verdicts_and_failures_are_cached_in_the_end() {
    let contest = Contest::new(2);
    let pool = contest.pool();
    let jobs = [("a", "cat"), ("b", "echo 2"), ("c", "exit 1")]
        .map(|(name, text)| contest.submit(&pool, name, text));
    assert_eq!(jobs.map(verdict), [Verdict::Accepted, Verdict::WrongAnswer, Verdict::RunTimeError]);
    drop(pool);
    assert_eq!(contest.stored.failures().len(), 2);
}

#[test]
fn cancelling_ends_one_job_and_leaves_no_trace() {
    for name in ["endless", "built/build"] {
        let contest = Contest::new(1);
        let pool = contest.pool();
        let (running, first) = contest.submit(&pool, name, ": >MARK; sleep 1000");
        let (waiting, second) = contest.submit(&pool, "waiting", "exit 1");
        let other = contest.submit(&pool, "other", "cat");
        contest.wait_for_mark();
        waiting.cancel();
        assert_dropped(&second);
        running.cancel();
        assert_dropped(&first);
        assert_eq!(verdict(other), Verdict::Accepted);
        drop(pool);
        assert_eq!(contest.stored.failures(), []);
        running.cancel();
    }
}

#[test]
fn cancelling_leaves_the_job_on_another_worker_running() {
    let contest = Contest::new(2);
    let pool = contest.pool();
    let (endless, outcome) =
        contest.submit(&pool, "a", "until [ -e MARK.b ]; do sleep 0.01; done; : >MARK; sleep 1000");
    let other = contest.submit(&pool, "b", ": >MARK.b; while [ ! -e MARK.go ]; do sleep 0.01; done; cat");
    contest.wait_for_mark();
    endless.cancel();
    assert_dropped(&outcome);
    fs::write(contest.folder.path().join("mark.go"), "").unwrap();
    let outcome = other.1.recv_timeout(PATIENCE).unwrap();
    assert_eq!((outcome.verdict, outcome.cases[0].rerun), (Verdict::Accepted, None));
}

#[test]
fn a_second_run_neither_waits_for_other_jobs_nor_holds_them_up() {
    let contest = Contest::new(2);
    let pool = contest.pool();
    let text = "[ -e MARK.ran ] || { : >MARK.ran; kill -KILL $$; }; : >MARK; sleep 1000";
    let (_, in_second_run) = contest.submit(&pool, "a", text);
    contest.wait_for_mark();
    let outcome = contest.submit(&pool, "b", "kill -KILL $$").1.recv_timeout(PATIENCE).unwrap();
    assert_eq!((outcome.verdict, outcome.cases[0].rerun.is_some()), (Verdict::RunTimeError, true));
    drop(pool);
    assert_dropped(&in_second_run);
}

#[test]
fn a_panic_is_a_judge_error_and_the_worker_lives() {
    struct Broken;
    impl ResultCache for Broken {
        fn get(&self, _: &Key) -> Option<CaseResult> {
            panic!("a bug in judging")
        }
        fn put(&self, _: &Key, _: &CaseResult) {}
    }
    let contest = Contest::new(1);
    let pool = contest.pool();
    let (job, outcome) = contest.job("a", "cat");
    let token = pool.submit(PoolJob { cache: Arc::new(Broken), ..job });
    assert_eq!(verdict((token, outcome)), Verdict::JudgeError);
    pool.submit(PoolJob {
        on_done: Box::new(|_| panic!("a bug in the caller")),
        ..contest.job("b", "cat").0
    });
    assert_eq!(verdict(contest.submit(&pool, "c", "cat")), Verdict::Accepted);
}

#[test]
fn a_worker_may_drop_the_pool() {
    let contest = Contest::new(2);
    let (pool, (hand_over, handed), (send, dropped)) =
        (contest.pool(), mpsc::channel::<Pool>(), mpsc::channel());
    let on_done = Box::new(move |_| {
        drop(handed.recv());
        send.send(()).unwrap();
    });
    pool.submit(PoolJob { on_done, ..contest.job("a", "cat").0 });
    hand_over.send(pool).unwrap();
    dropped.recv_timeout(PATIENCE).unwrap();
}

#[test]
fn a_result_on_an_answer_that_was_edited_meanwhile_is_not_cached_as_the_old_ones() {
    let mut contest = Contest::new(1);
    let (pool, answer) = (contest.pool(), contest.folder.path().join("echo/1.ans"));
    assert_eq!(verdict(contest.submit(&pool, "a", "cat")), Verdict::Accepted);
    fs::write(&answer, "a slip\n").unwrap();
    assert_eq!(verdict(contest.submit(&pool, "b", "echo 1")), Verdict::WrongAnswer);
    drop(pool);
    fs::write(&answer, "1\n").unwrap();
    contest.prepared = prepare(&contest.judge, &contest.folder);
    assert_eq!(verdict(contest.submit(&contest.pool(), "b", "echo 1")), Verdict::Accepted);
}

#[test]
fn a_problem_that_is_prepared_again_is_judged_as_it_is_now_and_frees_what_it_held() {
    let mut contest = Contest::new(1);
    let (pool, problem) = (contest.pool(), contest.folder.path().join("echo"));
    fs::write(problem.join("2.in"), "2\n").unwrap();
    for (answer, expected) in [(1, Verdict::Accepted), (2, Verdict::WrongAnswer), (3, Verdict::WrongAnswer)] {
        fs::write(problem.join("reference"), format!("#!/bin/sh\necho {answer}\n")).unwrap();
        let mut edited = formats::load(&problem, &Default::default()).unwrap();
        edited.authoring.reference = Some(Source::at(problem.join("reference")));
        contest.prepared = Arc::new(contest.judge.prepare(edited, Stage::ALL).unwrap());
        assert_eq!(verdict(contest.submit(&pool, "a", "echo 1")), expected);
    }
    drop(pool);
    let in_use = contest.judge.leases.lock().values().filter(|(entry, _)| entry.strong_count() > 0).count();
    assert_eq!(in_use, 1);
}
