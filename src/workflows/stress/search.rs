//! Tries numbered inputs on every worker.
//!
//! The failure with the lowest number counts, and every lower number is tried to its end. So the result
//! does not depend on how many workers there are.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::session::{Session, Tried, Worker};
use super::{Activity, Error, Failure, Found};
use crate::sandbox;

/// After this many numbers in a row with nothing new to try, there is taken to be nothing more.
const MAX_REPEATS: u64 = 20_000;
/// So many numbers without a single input to try are an error.
const MAX_FAILED_DRAWS: u64 = 200;
/// Nor does a search by count wait longer than this for its first input. A draw that fails takes far
/// longer than one that succeeds, since it has made every attempt.
const MAX_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Search {
    next: u64,
    /// For each input, the lowest number that gave it.
    numbers: HashMap<blake3::Hash, u64>,
    /// The inputs that reached the submission, and the highest of their numbers.
    tried: HashSet<blake3::Hash>,
    last_tried: u64,
    /// Why a number gave nothing to try.
    skip_reason: Option<String>,
    failure: Option<(u64, Failure)>,
}

pub fn run(session: &Session, tell: &(impl Fn(Activity) + Sync)) -> Result<Found, Error> {
    let (shared, start) = (Mutex::default(), Instant::now());
    session.judge.each("searching", &vec![(); session.judge.jobs()], |(): &mut (), ()| {
        let mut worker = session.worker();
        while let Some(number) = take(session, &shared, start) {
            try_number(&mut worker, &shared, number);
            let tried = shared.lock().tried.len();
            tell(Activity::Searching { tried });
        }
    })?;

    let Search { numbers, tried, skip_reason, mut failure, .. } = shared.into_inner();
    if tried.is_empty() && failure.is_none() {
        return Err(Error::NothingTried(skip_reason.unwrap_or_default()));
    }
    let mut tried = Vec::from_iter(tried.iter().map(|input| numbers[input]));
    tried.sort_unstable();
    // Several workers may have gone past the last input that was asked for.
    let last_asked = session.request.max_inputs.and_then(|most| tried.get(most.checked_sub(1)? as usize));
    let last_asked = last_asked.copied().unwrap_or(u64::MAX);
    failure.take_if(|(number, _)| *number > last_asked);
    let last = failure.as_ref().map_or(last_asked, |(number, _)| *number);
    tried.retain(|&number| number <= last);
    Ok(Found { tried: tried.len(), failure: failure.map(|(_, failure)| failure), ..Found::default() })
}

fn take(session: &Session, shared: &Mutex<Search>, start: Instant) -> Option<u64> {
    let mut search = shared.lock();
    let (number, request) = (search.next, session.request);
    let max_gap = if search.tried.is_empty() && search.skip_reason.is_some() {
        MAX_FAILED_DRAWS
    } else {
        request.max_inputs.unwrap_or(u64::MAX).clamp(MAX_FAILED_DRAWS, MAX_REPEATS)
    };
    let is_over = search.failure.is_some()
        || number > search.last_tried + max_gap
        || request.max_inputs.is_some_and(|most| search.tried.len() as u64 >= most)
        || number > 0 && search.time_allowed(request.search_time).is_some_and(|time| start.elapsed() >= time)
        || sandbox::is_interrupted();
    search.next += u64::from(!is_over);
    (!is_over).then_some(number)
}

fn try_number(worker: &mut Worker, shared: &Mutex<Search>, number: u64) {
    let text = match worker.input(number) {
        Ok(Ok(text)) => text,
        Ok(Err(skip_reason)) => return shared.lock().skip_reason = Some(skip_reason),
        Err(fault) => {
            return shared.lock().fail(number, fault.into());
        }
    };
    let hash = blake3::hash(text.as_bytes());
    if !shared.lock().is_first(hash, number) {
        return;
    }
    let tried = worker.try_input(&text);
    let mut search = shared.lock();
    match tried {
        Tried::Rejected(rejection) => return search.skip_reason = Some(rejection),
        Tried::Failed(failure) => search.fail(number, *failure),
        Tried::Passed => {}
    }
    search.tried.insert(hash);
    search.last_tried = search.last_tried.max(number);
}

impl Search {
    fn time_allowed(&self, asked: Option<Duration>) -> Option<Duration> {
        let no_draw_succeeds = self.numbers.is_empty() && self.skip_reason.is_some();
        asked.or(no_draw_succeeds.then_some(MAX_WAIT))
    }

    /// A higher number may have got here sooner with the same input, but cannot stand in for this one.
    fn is_first(&mut self, input: blake3::Hash, number: u64) -> bool {
        let lowest = self.numbers.entry(input).or_insert(number);
        *lowest = number.min(*lowest);
        *lowest == number
    }

    fn fail(&mut self, number: u64, failure: Failure) {
        if self.failure.as_ref().is_none_or(|(earlier, _)| number < *earlier) {
            self.failure = Some((number, failure));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_by_count_is_timed_only_while_every_draw_fails() {
        let (mut search, hour) = (Search::default(), Some(Duration::from_secs(3600)));
        assert_eq!(search.time_allowed(None), None);
        search.skip_reason = Some("no values were found".into());
        assert_eq!([None, hour].map(|asked| search.time_allowed(asked)), [Some(MAX_WAIT), hour]);
        search.is_first(blake3::hash(b"1"), 1);
        assert_eq!(search.time_allowed(None), None);
    }
}
