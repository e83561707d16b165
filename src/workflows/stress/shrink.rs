//! Looks for a smaller input with the same verdict, one try at a time.

use std::time::Instant;

use super::session::{Session, Tried, Worker};
use super::{Activity, Failure, Found};
use crate::base::units::show_time;
use crate::model::Verdict;
use crate::sandbox;

/// How many of a generator's inputs are looked at, where no declaration says how to edit one.
const GENERATED_INPUTS: u64 = 300;
/// Beyond any number that the search reaches.
const FIRST_FRESH_NUMBER: u64 = 1 << 29;

struct Shrinking<'a, Tell> {
    session: &'a Session<'a>,
    worker: Worker<'a>,
    smallest: &'a mut Failure,
    tries: usize,
    start: Instant,
    /// Why some smaller input could not be judged.
    fault: Option<String>,
    tell: Tell,
}

pub fn run(session: &Session, found: &mut Found, tell: impl Fn(Activity)) {
    let is_submissions = |failure: &&mut Failure| failure.result.verdict != Verdict::JudgeError;
    let Some(smallest) = found.failure.as_mut().filter(is_submissions) else { return };
    let worker = session.worker();
    let (request, first) = (session.request, smallest.input.clone());
    let mut shrinking =
        Shrinking { session, worker, smallest, tries: 0, start: Instant::now(), fault: None, tell };
    let is_finished = match &request.declaration {
        Some(declaration) => {
            declaration.shrink(&first, request.seed, |text| shrinking.fails(text)) == Ok(true)
        }
        None => shrinking.among_generated().is_some(),
    };
    if !is_finished && !request.shrink_time.is_zero() {
        found.notices.push(match shrinking.start.elapsed() >= request.shrink_time {
            true => format!(
                "shrinking stopped after {}; --shrink-seconds allows more",
                show_time(request.shrink_time)
            ),
            false => "shrinking stopped early, and a smaller input may fail too".to_owned(),
        });
    }
    found
        .notices
        .extend(shrinking.fault.map(|fault| format!("a smaller input could not be judged: {fault}")));
    found.shrink_tries = shrinking.tries;
}

impl<Tell: Fn(Activity)> Shrinking<'_, Tell> {
    fn is_over(&self) -> bool {
        self.start.elapsed() >= self.session.request.shrink_time || sandbox::is_interrupted()
    }

    /// A near miss of the time limit does not count, since its replay might pass.
    fn fails(&mut self, text: &str) -> Option<bool> {
        if self.is_over() {
            return None;
        }
        let verdict = self.smallest.result.verdict;
        (self.tell)(Activity::Shrinking { verdict, bytes: self.smallest.input.len() });
        self.tries += 1;
        let Tried::Failed(failure) = self.worker.try_input(text) else { return Some(false) };
        if sandbox::is_interrupted() {
            return None;
        }
        let is_same = failure.result.verdict == verdict && !failure.is_marginal;
        if is_same {
            *self.smallest = *failure;
        } else if failure.result.verdict == Verdict::JudgeError {
            self.fault.get_or_insert(failure.result.message);
        }
        Some(is_same)
    }

    fn among_generated(&mut self) -> Option<()> {
        let mut inputs = Vec::new();
        for number in FIRST_FRESH_NUMBER..FIRST_FRESH_NUMBER + GENERATED_INPUTS {
            let text = self.worker.input(number).ok().filter(|_| !self.is_over())?;
            let is_smaller =
                |text: &String| (text.len(), text) < (self.smallest.input.len(), &self.smallest.input);
            if let Some(text) =
                text.ok().filter(|text| is_smaller(text) && !inputs.contains(&blake3::hash(text.as_bytes())))
            {
                inputs.push(blake3::hash(text.as_bytes()));
                self.fails(&text)?;
            }
        }
        Some(())
    }
}
