//! The stated limits, and counting what is done too often. docs/serving.md lists them.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use parking_lot::Mutex;

use super::refusal::{Refusal, Result};
use crate::base::units::{KIB, MIB};

/// All the files of one submission, unpacked.
pub const SOURCE_BYTES: u64 = 256 * KIB;
pub const OUTPUTS_BYTES: u64 = 16 * MIB;
pub const FILES: usize = 500;
/// All of one contestant's submissions, so that one alone does not fill the disk.
pub const KEPT_BYTES: u64 = 2048 * MIB;
/// A form with no file.
pub const FORM_BYTES: usize = 64 << 10;
pub const QUESTION_CHARS: usize = 4000;
pub const NAME_CHARS: usize = 100;
pub const SESSIONS_PER_ACCOUNT: usize = 20;

pub const CONNECTIONS: usize = 4096;
/// Loopback is exempt, since a reverse proxy connects from there for everyone.
pub const CONNECTIONS_PER_ADDRESS: usize = 512;
pub const PUBLIC_FEEDS: usize = 64;
pub const FEEDS_PER_ACCOUNT: usize = 8;
/// A connection that sends no request for so long is closed.
pub const IDLE: Duration = Duration::from_secs(15);
/// For sending a request's body, and for taking any of an answer.
pub const TRANSFER: Duration = Duration::from_secs(60);

/// Of failed logins, submissions and questions, so many are allowed at once, and so many a minute.
/// It is also how many uploads one contestant can have on their way.
pub const BURST: u32 = 10;
/// Of one account's logins, each of which is written to the disk. No person comes near it.
pub const LOGIN_BURST: u32 = 200;
const INTERVAL: Duration = Duration::from_secs(60 / BURST as u64);
/// Past this many keys, those with nothing to remember are dropped.
const KEYS_BEFORE_PRUNING: usize = 4096;

/// For each key, the time at which it has its whole burst again.
pub struct RateLimit<Key> {
    what: &'static str,
    burst: u32,
    rested_at: Mutex<HashMap<Key, Instant>>,
}

impl<Key: Eq + Hash> RateLimit<Key> {
    pub fn new(what: &'static str) -> Self {
        Self::with_burst(what, BURST)
    }

    pub fn with_burst(what: &'static str, burst: u32) -> Self {
        Self { what, burst, rested_at: Mutex::default() }
    }

    /// Refuses if the key has used up its burst. It counts nothing.
    pub fn check(&self, key: &Key, now: Instant) -> Result<()> {
        self.admit(self.rested_at.lock().get(key).copied(), now)
    }

    /// Counts one, unless that is too many.
    pub fn take(&self, key: Key, now: Instant) -> Result<()> {
        let mut keys = self.rested_at.lock();
        if keys.len() >= KEYS_BEFORE_PRUNING {
            keys.retain(|_, rested_at| *rested_at > now);
        }
        let rested_at = keys.entry(key).or_insert(now);
        self.admit(Some(*rested_at), now)?;
        *rested_at = now.max(*rested_at) + INTERVAL;
        Ok(())
    }

    fn admit(&self, rested_at: Option<Instant>, now: Instant) -> Result<()> {
        let debt = rested_at.map_or(Duration::ZERO, |rested_at| rested_at.saturating_duration_since(now));
        let wait = debt.saturating_sub(INTERVAL * (self.burst - 1));
        if wait.is_zero() {
            return Ok(());
        }
        let (what, seconds) = (self.what, wait.as_secs_f64().ceil());
        let message = format!("Too many {what}: the limit is {BURST} a minute. Try again in {seconds} s.");
        Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_are_allowed_at_once_and_then_one_every_six_seconds() {
        let (limit, start) = (RateLimit::new("tries"), Instant::now());
        let allowed = |key, second| {
            (0..30).filter(|_| limit.take(key, start + Duration::from_secs(second)).is_ok()).count()
        };
        assert_eq!([0, 5, 6, 18, 1000].map(|second| allowed('a', second)), [10, 0, 1, 2, 10]);
        assert_eq!(allowed('b', 1000), 10);
    }
}
