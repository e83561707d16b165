//! Contestants who poll and submit on a schedule. Each wait counts from when the request was due, so a slow server
//! cannot hide its delay by holding the load back.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::PROBLEMS;
use super::client::Session;

const VERDICT_POLL: Duration = Duration::from_millis(50);
const PATIENCE: Duration = Duration::from_secs(120);

/// Makes every source a new one, which has to be compiled and run.
static SOURCES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
pub struct Load {
    pub poll_every: Duration,
    pub submissions_a_second: u32,
}

/// Times are in seconds.
#[derive(Default)]
pub struct Seen {
    pub pages: Vec<f64>,
    pub verdicts: Vec<f64>,
    /// Each submission's number and source.
    pub acknowledged: Vec<(usize, String)>,
    pub errors: Vec<String>,
}

pub fn new_source() -> String {
    format!("{}const int serial = {};\n", include_str!("../programs/double.c"), SOURCES.fetch_add(1, Relaxed))
}

impl Load {
    /// Keeps it up while `meanwhile` runs.
    pub fn apply(self, sessions: &[Session], meanwhile: impl FnOnce() -> Result<()>) -> Result<Seen> {
        let (seen, is_over, start) = (&Mutex::new(Seen::default()), &AtomicBool::new(false), Instant::now());
        let note = &|change: &mut dyn FnMut(&mut Seen)| change(&mut seen.lock().expect("no thread panics"));
        let wait_until = &|due: Instant| {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            (!is_over.load(Relaxed)).then_some(due)
        };
        thread::scope(|scope| {
            for (session, index) in sessions.iter().zip(0..) {
                scope.spawn(move || {
                    // Half of them watch the scoreboard, which is the largest page and changes with every submission.
                    let path = ["/scoreboard", "/", "/scoreboard", "/problems/a"][index as usize % 4];
                    let (mut browser, mut tag) = (session.browser(), None);
                    let first = start + self.poll_every * index / sessions.len() as u32;
                    for due in (0..).map_while(|round| wait_until(first + self.poll_every * round)) {
                        match browser.get(path, tag.as_deref()) {
                            Ok(reply) => {
                                tag = reply.header("etag").map(str::to_owned);
                                note(&mut |seen| seen.pages.push(due.elapsed().as_secs_f64()));
                            }
                            Err(error) => note(&mut |seen| seen.errors.push(error.to_string())),
                        }
                    }
                });
            }
            scope.spawn(move || {
                let gap = Duration::from_secs(1) / self.submissions_a_second;
                for due in (0..).map_while(|round| wait_until(start + gap * round)) {
                    let (serial, source) = (SOURCES.load(Relaxed), new_source());
                    let (session, problem) =
                        (&sessions[serial * 7 % sessions.len()], serial / sessions.len() % PROBLEMS.len());
                    scope.spawn(move || {
                        let acknowledge =
                            |number| note(&mut |seen| seen.acknowledged.push((number, source.clone())));
                        match submit(session, PROBLEMS[problem], &source, acknowledge) {
                            Ok(()) => note(&mut |seen| seen.verdicts.push(due.elapsed().as_secs_f64())),
                            Err(error) => note(&mut |seen| seen.errors.push(error.to_string())),
                        }
                    });
                }
            });
            let ended = meanwhile();
            is_over.store(true, Relaxed);
            ended
        })?;
        Ok(std::mem::take(&mut *seen.lock().expect("no thread panics")))
    }
}

/// Submits, and watches the submission's page until it is accepted.
pub fn submit(session: &Session, problem: &str, source: &str, acknowledge: impl FnOnce(usize)) -> Result<()> {
    let (mut browser, start) = (session.browser(), Instant::now());
    let number = browser.submit(problem, source)?;
    acknowledge(number);
    loop {
        let page = browser.get(&format!("/submissions/{number}"), None)?.body;
        if !page.contains("data-pending") {
            ensure!(
                page.contains("accepted") && !page.contains("badge bad"),
                "submission {number} was not accepted"
            );
            return Ok(());
        }
        ensure!(start.elapsed() < PATIENCE, "submission {number} got no verdict");
        thread::sleep(VERDICT_POLL);
    }
}
