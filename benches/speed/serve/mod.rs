//! `judge serve` with 300 contestants, on an ICPC contest of 6 problems with 5 cases each.

mod client;
mod load;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;

use self::client::Session;
use self::load::{Load, Seen, new_source};
use crate::timing::Target::{self, AtMost};
use crate::timing::{Times, figure, median, ratio, time};
use crate::workdir::{JUDGE, Workdir};

const PROBLEMS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const CASES: u32 = 5;
const CONTESTANTS: usize = 300;
const USUAL: Load = Load { poll_every: Duration::from_secs(2), submissions_a_second: 5 };
const KILLS: usize = 100;
/// From a start to its kill. Some kills come while it is still starting.
const MAX_LIFE_MS: u64 = 1200;

/// It is killed when it is dropped.
struct Server(Child);

impl Server {
    fn spawn(dir: &Workdir, address: &str) -> Result<Self> {
        let args = [
            "serve",
            "--contest",
            "contest.toml",
            "--roster",
            "names.txt",
            "--out",
            "cup",
            "--sandbox",
            "full",
        ];
        let mut command = dir.command(JUDGE, &args);
        Ok(Self(command.args(["--listen", address]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?))
    }

    /// Waits until it is ready.
    fn address(&mut self) -> Result<String> {
        let line = BufReader::new(self.0.stdout.take().context("no stdout")?)
            .lines()
            .next()
            .context("it did not start")??;
        Ok(line.split_once("http://").context("no URL")?.1.to_owned())
    }

    fn peak_mib(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(peak.context("no peak")?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A running contest, with the jury's session first and then the contestants'.
fn start(dir: &Workdir) -> Result<(Server, Vec<Session>)> {
    for (problem, first) in PROBLEMS.iter().zip((0..).step_by(CASES as usize)) {
        dir.cases(problem, first, CASES, "ans")?;
    }
    dir.write("contest.toml", format!("scoring = 'icpc'\nduration = '5h'\nproblems = {PROBLEMS:?}\n"))?;
    dir.write("names.txt", String::from_iter((1..=CONTESTANTS).map(|number| format!("Team {number}\n"))))?;
    let mut server = Server::spawn(dir, "127.0.0.1:0")?;
    let (address, accounts) = (server.address()?, fs::read_to_string(dir.path("cup/accounts.csv"))?);
    let rows = accounts.lines().skip(1).map(|row| Vec::from_iter(row.split(',')));
    let sessions = rows.map(|row| Session::log_in(&address, row[0], row[1])).collect::<Result<Vec<_>>>()?;
    // The first submission probes the compiler.
    load::submit(&sessions[1], PROBLEMS[0], &new_source(), drop)?;
    Ok((server, sessions))
}

fn percentile_99(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len() * 99).div_ceil(100).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

pub fn under_load(dir: &Workdir) -> Result<()> {
    let (server, sessions) = start(dir)?;
    let apply = |load: Load, seconds| {
        let seen = load.apply(&sessions[1..], || {
            thread::sleep(Duration::from_secs(seconds));
            Ok(())
        })?;
        ensure!(seen.errors.is_empty(), "{} errors, such as: {}", seen.errors.len(), seen.errors[0]);
        Ok(seen)
    };
    let alone = |_| {
        dir.write("alone.c", new_source())?;
        time(|| dir.judge(&["run", PROBLEMS[0], "alone.c"]))
    };
    let alone = median((0..9).map(alone).collect::<Result<_>>()?);

    let Seen { pages, verdicts, .. } = apply(USUAL, 60)?;
    let (work, count) = (
        format!("{CONTESTANTS} polling every 2 s, and 5 submissions a second"),
        pages.len() + verdicts.len(),
    );
    figure(
        &format!("{work}: a verdict, 99th percentile"),
        percentile_99(&verdicts) * 1e3,
        "ms",
        AtMost(1000.0),
    );
    let typical = Times(vec![median(verdicts)]);
    ratio(
        "The median verdict / `judge run` of such a source, alone",
        &typical,
        &Times(vec![alone]),
        Target::None,
    );
    figure(
        &format!("A page, 99th percentile; none of {count} requests failed"),
        percentile_99(&pages) * 1e3,
        "ms",
        AtMost(100.0),
    );
    figure("The server's peak memory", server.peak_mib()?, "MiB", AtMost(200.0));

    for millis in [400, 100, 25] {
        let (start, load) = (Instant::now(), Load { poll_every: Duration::from_millis(millis), ..USUAL });
        let (pages, asked) = (apply(load, 5)?.pages, CONTESTANTS as u64 * 1000 / millis);
        let rate = pages.len() as f64 / start.elapsed().as_secs_f64();
        let work = format!("{asked} pages asked for a second, and {rate:.0} served: a page, 99th percentile");
        figure(&work, percentile_99(&pages) * 1e3, "ms", Target::None);
    }
    for submissions_a_second in [10, 20, 40] {
        let verdicts = apply(Load { submissions_a_second, ..USUAL }, 8)?.verdicts;
        let work = format!("{submissions_a_second} submissions a second for 8 s: a verdict, 99th percentile");
        figure(&work, percentile_99(&verdicts) * 1e3, "ms", Target::None);
    }
    figure("The server's peak memory after all that", server.peak_mib()?, "MiB", Target::None);
    Ok(())
}

pub fn killed(dir: &Workdir) -> Result<()> {
    let (server, sessions) = start(dir)?;
    let (address, accounts) = (&sessions[0].address, fs::read(dir.path("cup/accounts.csv"))?);
    let seen = USUAL.apply(&sessions[1..], || {
        drop(server);
        let mut random = Pcg64::seed_from_u64(1);
        for _ in 0..KILLS {
            let mut server = Server::spawn(dir, address)?;
            thread::sleep(Duration::from_millis(random.next_u64() % MAX_LIFE_MS));
            ensure!(server.0.try_wait()?.is_none(), "the server did not resume");
        }
        Ok(())
    })?;

    let mut server = Server::spawn(dir, address)?;
    server.address()?;
    ensure!(fs::read(dir.path("cup/accounts.csv"))? == accounts, "the accounts changed");
    let mut jury = sessions[0].browser();
    let mut api = |endpoint: &str| {
        anyhow::Ok(serde_json::from_str::<Vec<Value>>(
            &jury.get(&format!("/api/contests/contest/{endpoint}"), None)?.body,
        )?)
    };
    let (submissions, start) = (api("submissions")?.len(), Instant::now());
    while api("judgements")?.len() < submissions && start.elapsed() < Duration::from_secs(120) {
        thread::sleep(Duration::from_millis(100));
    }
    let (judgements, log) = (api("judgements")?, fs::read_to_string(dir.path("cup/submissions.csv"))?);
    let is_kept = |(number, source): &&(usize, String)| {
        let file = format!("submissions/{number}/solution.c");
        let is_accepted =
            |it: &Value| it["submission_id"] == *number.to_string() && it["judgement_type_id"] == "AC";
        fs::read_to_string(dir.path("cup").join(&file)).is_ok_and(|kept| kept == *source)
            && log.contains(&file)
            && judgements.iter().any(is_accepted)
    };
    let (all, kept) = (seen.acknowledged.len(), seen.acknowledged.iter().filter(is_kept).count());
    ensure!(all > KILLS, "only {all} submissions were acknowledged");
    figure(
        &format!("Of {all} acknowledged submissions, lost or not accepted after {KILLS} kills"),
        (all - kept) as f64,
        "",
        AtMost(0.0),
    );
    Ok(())
}
