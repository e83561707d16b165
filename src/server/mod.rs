//! `judge serve`: a live contest, on the engine and the scoring that `grade` uses.
//!
//! | Job | Modules |
//! |---|---|
//! | What is known | `state`, which is the sum of the `record`s in the `journal`; `tasks` for the problems |
//! | What changes it, all through `app` | `accounts`, `intake` with `upload`, `judging`, `clarifications` and `schedule` |
//! | What is written for others | `files` and `reports` |
//! | What is served | `http`, with `pages` and `api`, within `limits` |

mod accounts;
mod api;
mod app;
mod clarifications;
mod files;
mod http;
mod intake;
mod journal;
mod judging;
mod limits;
mod logins;
mod pages;
mod record;
mod refusal;
mod reports;
mod schedule;
mod startup;
mod state;
mod tasks;
mod upload;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;

use self::app::App;
pub use self::files::ACCOUNTS;
pub use self::startup::{Request, open_folder};
use crate::contest::Out;
use crate::sandbox;

const TICK: Duration = Duration::from_millis(100);
/// How often what failed for lack of room is tried again.
const RETRY: Duration = Duration::from_secs(5);
const CACHE_TRIM: Duration = Duration::from_secs(600);

pub struct Server {
    app: Arc<App>,
    runtime: tokio::runtime::Runtime,
}

impl Server {
    /// Resumes or starts the contest in `out`, and starts answering.
    pub fn start(request: Request, out: Out, listener: TcpListener) -> anyhow::Result<Self> {
        let app = startup::start(request, out)?;
        let runtime = http::start(app.clone(), listener).context("cannot start the web server")?;
        Ok(Self { app, runtime })
    }

    pub fn contestants(&self) -> usize {
        self.app.state().names.len()
    }

    pub fn run_until_interrupted(self) {
        let [mut retried, mut trimmed] = [Instant::now(); 2];
        let is_due =
            |last: &mut Instant, period| (last.elapsed() > period).then(|| *last = Instant::now()).is_some();
        while !sandbox::is_interrupted() {
            std::thread::sleep(TICK);
            self.app.follow_clock();
            if is_due(&mut retried, RETRY) {
                self.app.retry_writes();
            }
            if is_due(&mut trimmed, CACHE_TRIM) {
                self.app.judge.builder().trim_cache();
            }
        }
        self.runtime.shutdown_timeout(Duration::from_secs(1));
    }
}
