//! `judge serve`, with one problem, `doubling`, and two contestants, `owls` and `larks`.

mod access;
mod client;
mod jury;
mod refusals;
mod resuming;
mod submitting;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use self::client::{API, Client};
use crate::support::{TestDir, judge_in};

const SERVE: &str = "serve --contest contest.toml --roster names.txt --out cup --listen 127.0.0.1:0";
const RIGHT: &str = "read n; echo $((n * 2)) # the right one\n";
/// Right on the sample alone. It tries to show the secret input.
const WRONG: &str = "read n; echo $n >&2; [ $n = 1 ] && echo 2 || echo $n\n";
const SECRET_INPUT: &str = "771177";

fn contest(keys: &str) -> TestDir {
    let dir = TestDir::with(&[
        ("names.txt", "Owls\nLarks\n"),
        ("doubling/statement.md", "# Twice\n\nMultiply it by two.\n"),
        ("doubling/attachments/hint.txt", "Add it to itself.\n"),
        ("doubling/sample/1.in", "1\n"),
        ("doubling/sample/1.ans", "2\n"),
        ("doubling/secret/large.in", "771177\n"),
        ("doubling/secret/large.ans", "1542354\n"),
    ]);
    configure(&dir, keys);
    dir
}

fn configure(dir: &TestDir, keys: &str) {
    dir.write("contest.toml", format!("problems = ['doubling']\n{keys}\n"));
}

/// An ICPC contest of five hours that starts in so many minutes, and freezes for the last.
fn icpc(starts_in: i64) -> String {
    let start = DateTime::<Utc>::from(SystemTime::now()) + chrono::TimeDelta::minutes(starts_in);
    format!("scoring = 'icpc'\nduration = '5h'\nfreeze = '1h'\nstart = {}", start.format("%FT%TZ"))
}

/// It is killed when it is dropped.
struct Server<'a> {
    dir: &'a TestDir,
    process: Child,
    nobody: Client,
}

impl<'a> Server<'a> {
    fn start(dir: &'a TestDir) -> Self {
        let mut command = judge_in(dir.root(), &Vec::from_iter(SERVE.split(' ')));
        let log = File::create(dir.path("stderr")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let line = line.unwrap_or_else(|| panic!("{}", dir.read("stderr"))).unwrap();
        Self { dir, process, nobody: Client::anonymous(line.split_once("http://").unwrap().1) }
    }

    fn password(&self, username: &str) -> String {
        let accounts = self.dir.read("cup/accounts.csv");
        let own = accounts.lines().find_map(|line| line.strip_prefix(username)?.strip_prefix(','));
        own.unwrap().split(',').next().unwrap().to_owned()
    }

    /// A client of the API.
    fn basic(&self, username: &str) -> Client {
        self.nobody.with_password(username, &self.password(username))
    }

    /// A browser.
    fn session(&self, username: &str) -> Client {
        self.nobody.logged_in(username, &self.password(username))
    }

    /// Waits until nothing is being judged, and gives the verdicts as the jury sees them.
    fn verdicts(&self) -> Value {
        let jury = self.basic("jury");
        until(|| jury.get("/jury").body.contains("verdict=pending\">0<"));
        fields(&jury.api("judgements"), "judgement_type_id")
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The verdicts that a server gives these files on the problem `p`, unless this host cannot serve.
pub fn verdicts_of(dir: &TestDir, files: &[(&str, &str)]) -> Option<Value> {
    can_serve().then_some(())?;
    dir.write("contest.toml", "problems = ['p']\nscoring = 'icpc'\n");
    dir.write("names.txt", "Owls\n");
    let server = Server::start(dir);
    let owls = server.session("owls");
    for (name, source) in files {
        owls.upload("/submissions", &[("problem", "p")], &[(name, source.as_bytes())]).is(303);
    }
    Some(server.verdicts())
}

#[track_caller]
fn until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn fields(objects: &Value, name: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[name].clone()).collect()
}

/// Whether this host has a sandbox, without which there is no server. If not, the test is skipped.
fn can_serve() -> bool {
    let (_, report) = contest("").json(&["run", "doubling", "--", "true"]);
    if report["sandbox"] == "off" {
        crate::support::skip("this host has no sandbox");
    }
    report["sandbox"] != "off"
}
