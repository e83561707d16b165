//! Checks passwords, and starts and ends sessions.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Algorithm, Argon2, Params, Version};
use axum::http::StatusCode;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::app::App;
use super::limits::{LOGIN_BURST, RateLimit};
use super::record::Record;
use super::refusal::{Refusal, Result};

/// Of the equally strong settings that OWASP lists for Argon2id, the one with the least memory.
const MEMORY_KIB: u32 = 7168;
const PASSES: u32 = 5;

pub struct Logins {
    /// One thread checks the hashes, so that many logins at once take one core and little memory.
    checker: mpsc::Sender<Box<dyn FnOnce() + Send>>,
    /// By stored hash, a quick hash of the password that has matched it. API clients send it with every request.
    matched: Mutex<HashMap<String, blake3::Hash>>,
    /// By address and account, so that nobody locks another machine out.
    failures: RateLimit<(IpAddr, Option<usize>)>,
    sessions: RateLimit<usize>,
}

impl Logins {
    pub fn start() -> io::Result<Self> {
        let (checker, checks) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        std::thread::Builder::new()
            .name("passwords".into())
            .spawn(|| checks.into_iter().for_each(|check| check()))?;
        Ok(Self {
            checker,
            matched: Mutex::default(),
            failures: RateLimit::new("failed logins"),
            sessions: RateLimit::with_burst("logins", LOGIN_BURST),
        })
    }

    /// `known` is the account and its hash. Gives `None` if that must be computed, and `may_compute` is not set.
    fn check(
        &self,
        from: IpAddr,
        known: Option<(usize, &str)>,
        password: &str,
        may_compute: bool,
    ) -> Option<Result<usize>> {
        let (key, quick) = ((from, known.map(|(account, _)| account)), blake3::hash(password.as_bytes()));
        if let Err(refusal) = self.failures.check(&key, Instant::now()) {
            return Some(Err(refusal));
        }
        if let Some((account, hash)) = known {
            let matched = self.matched.lock().get(hash).copied();
            let is_right = match matched {
                // This comparison takes constant time.
                Some(matched) => matched == quick,
                None if may_compute => is_password(password, hash),
                None => return None,
            };
            if is_right {
                self.matched.lock().insert(hash.to_owned(), quick);
                return Some(Ok(account));
            }
        }
        let wrong = Refusal::new(StatusCode::UNAUTHORIZED, "The username or the password is wrong.");
        Some(self.failures.take(key, Instant::now()).and(Err(wrong)))
    }
}

impl App {
    /// The account with this username and password, in any letter case.
    pub async fn authenticate(
        self: &Arc<Self>,
        from: IpAddr,
        username: &str,
        password: &str,
    ) -> Result<usize> {
        let (username, password) = (username.trim().to_lowercase(), password.trim().to_lowercase());
        let check = move |app: &App, may_compute| {
            let known = app
                .state()
                .accounts
                .iter()
                .zip(0..)
                .find(|(it, _)| it.username == username)
                .map(|(it, at)| (at, it.hash.clone()));
            app.logins.check(
                from,
                known.as_ref().map(|(account, hash)| (*account, &**hash)),
                &password,
                may_compute,
            )
        };
        if let Some(checked) = check(self, false) {
            return checked;
        }
        let (app, (reply, checked)) = (self.clone(), oneshot::channel());
        _ = self.logins.checker.send(Box::new(move || _ = reply.send(check(&app, true))));
        checked.await.ok().flatten().unwrap_or_else(|| Err(Refusal::internal()))
    }

    /// Returns the cookie's value.
    pub fn log_in(&self, account: usize) -> Result<String> {
        self.logins.sessions.take(account, Instant::now())?;
        let cookie = BASE64_URL_SAFE_NO_PAD.encode(random_bytes::<32>()?);
        self.record_session(Record::Login { account, session: session_of(&cookie) })?;
        Ok(cookie)
    }

    pub fn log_out(&self, cookie: &str) -> Result<()> {
        self.record_session(Record::Logout { session: session_of(cookie) })
    }

    /// With a full disk, the jury must still get in to see that. The change then lasts until the server stops.
    fn record_session(&self, record: Record) -> Result<()> {
        let mut writer = self.writer();
        writer.commit(vec![record.clone()]).or_else(|_| writer.apply(vec![record]))
    }
}

pub fn session_of(cookie: &str) -> String {
    blake3::hash(cookie.as_bytes()).to_string()
}

pub fn hash_password(password: &str) -> Result<String> {
    let params = Params::new(MEMORY_KIB, PASSES, 1, None).map_err(|_| Refusal::internal())?;
    let hash = Argon2::new(Algorithm::Argon2id, Version::V0x13, params).hash_password(password.as_bytes());
    Ok(hash.map_err(|_| Refusal::internal())?.to_string())
}

fn is_password(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|_| Refusal::internal())?;
    Ok(bytes)
}
