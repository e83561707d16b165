//! `judge serve`.

use std::net::TcpListener;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::options::{HostArgs, ProblemArgs};
use super::{Exit, console};
use crate::base::text::printable_line;
use crate::base::units::show_count;
use crate::contest::config::Config;
use crate::contest::roster_names;
use crate::formats;
use crate::server::{self, Request, Server};

/// Run a live contest or class: contestants log in, submit, and see a scoreboard
#[derive(clap::Args)]
#[command(after_help = "\
It prints its URL, and writes the accounts to hand out to DIR/accounts.csv. Ctrl-C stops it, and the same
command resumes with the same accounts, submissions and clock.

Examples:
  judge serve football memory --roster names.txt --out cup
  judge serve --contest contest.toml --roster teams.txt --out final --listen 0.0.0.0:8080")]
pub struct Args {
    /// Names from `judge list`, folders of cases, or problems' folders or zips
    #[arg(required_unless_present = "contest", value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A contest.toml with the problems, the times and the scoring [default: open at once, with no end]
    #[arg(long, value_name = "FILE", conflicts_with = "problems")]
    contest: Option<PathBuf>,
    /// Who gets an account: a name on each line, Moodle's grading worksheet or Canvas's gradebook
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The folder for the accounts, the submissions and the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Where to listen; 0.0.0.0:8080 lets other machines in, and port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Show contestants the compiler's whole message and their output even with a grader, which then holds no secret
    #[arg(long)]
    show_grader_output: bool,
    #[command(flatten)]
    overrides: ProblemArgs,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut config = match &args.contest {
        Some(path) => Config::read(path)?,
        None => {
            let problems = args.problems.iter().map(|given| formats::seen_from(Path::new(""), given));
            Config { problems: problems.collect::<Result<_, _>>()?, ..Config::default() }
        }
    };
    config.contestants.extend(args.roster.as_deref().map(roster_names).transpose()?.into_iter().flatten());
    let (overrides, host) = (args.overrides, args.host.clone());
    let load = Box::new(move |path: &Path| overrides.load(path, &host));
    let problems = config.problems.iter().map(|path| load(path)).collect::<Result<Vec<_>, _>>()?;
    let mut settings = args.host.settings(&problems);
    settings.hidden.extend(args.roster.iter().chain(&args.contest).cloned());
    let request = Request {
        config,
        config_file: args.contest,
        problems,
        load,
        settings,
        shows_grader_output: args.show_grader_output,
        warn: Box::new(console::warning),
    };
    request.check(&args.out)?;

    let waiting = format!("another process is using {}; waiting for it", args.out.display());
    let out = server::open_folder(&args.out, || console::note(&waiting))?;
    let listener = TcpListener::bind(&args.listen).with_context(|| {
        format!(
            "cannot listen on {}; give --listen a free address and port, as in 127.0.0.1:8081",
            args.listen
        )
    })?;
    let address = listener.local_addr()?;
    let server = Server::start(request, out, listener)?;

    let accounts = printable_line(&args.out.join(server::ACCOUNTS).to_string_lossy());
    let contestants = show_count(server.contestants(), "contestant");
    console::show(&format!(
        "Serving at http://{address}\n\
         The passwords of {contestants} and of `jury` are in {accounts}. Log in as the jury to print slips.\n"
    ))?;
    console::note(if address.ip().is_loopback() {
        "only this machine can connect; `--listen 0.0.0.0:8080` lets others in"
    } else {
        "other machines connect by this one's name or address; with no TLS proxy, their passwords travel in the clear"
    });
    server.run_until_interrupted();
    Ok(Exit::Passed)
}
