//! The files that the server keeps current for people, and for `judge grade --contest`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;

use super::app::{App, Writer};
use super::record::Submission;
use super::state::State;
use crate::base::folders;
use crate::contest::LOG_COLUMNS;
use crate::contest::config::Config;
use crate::contest::publish::scoreboard::text_field;
use crate::contest::table::Sheet;

pub const ACCOUNTS: &str = "accounts.csv";
pub const CONFIG: &str = "contest.toml";
pub const LOG: &str = "submissions.csv";
pub const SOURCES: &str = "submissions";
pub const ALL: [&str; 4] = [ACCOUNTS, CONFIG, LOG, SOURCES];

const CONFIG_HEADING: &str = "# `judge serve` writes this file, and does not keep changes to it.\n";

/// One row of `accounts.csv`.
pub struct Slip {
    pub username: String,
    /// Empty if the file has lost it.
    pub password: String,
    pub name: String,
}

impl App {
    /// Every account, with the jury's first. Only `accounts.csv` has the passwords.
    pub fn slips(&self) -> Vec<Slip> {
        let sheet = Sheet::read(&self.out.real_folder.join(ACCOUNTS)).ok();
        let table =
            sheet.and_then(|sheet| sheet.table(|row, _| row.has("username") && row.has("password")).ok()?);
        let mut passwords = HashMap::new();
        if let Some(table) = table {
            let [username, password] = ["username", "password"].map(|name| table.column(name).ok().flatten());
            passwords.extend(
                table.rows.iter().map(|row| (row.cell(username).to_owned(), row.cell(password).to_owned())),
            );
        }
        let state = self.state();
        let names = ["Jury"].into_iter().chain(state.names.iter().map(String::as_str));
        let slips = state.accounts.iter().zip(names).map(|(account, name)| Slip {
            username: account.username.clone(),
            password: passwords.remove(&account.username).unwrap_or_default(),
            name: name.to_owned(),
        });
        slips.collect()
    }
}

impl Writer<'_> {
    /// Replaces `accounts.csv` with a file that only its owner can read.
    pub fn write_slips(&self, slips: &[Slip]) -> anyhow::Result<()> {
        let (folder, path) = (&self.app.out.real_folder, self.app.out.real_folder.join(ACCOUNTS));
        let write = || {
            let mut csv = csv::Writer::from_writer(folders::private_draft(folder)?);
            csv.write_record(["username", "password", "role", "name"])?;
            for (index, Slip { username, password, name }) in slips.iter().enumerate() {
                let role = if index == 0 { "jury" } else { "contestant" };
                csv.write_record([username, password, role, &text_field(name)])?;
            }
            let file = csv.into_inner().map_err(csv::IntoInnerError::into_error)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            anyhow::Ok(sync_folder(folder)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes `contest.toml` and `submissions.csv` afresh. If that fails, it is tried again later.
    pub fn write_files(&mut self) {
        let app = self.app;
        let (config, log) = {
            let state = app.state();
            let config = Config {
                rules: state.rules.clone(),
                problems: app.sources.clone(),
                contestants: state.names.clone(),
            };
            let rows = state.submissions.iter().map(|submission| log_row(&state, &submission.record));
            (config, as_csv([LOG_COLUMNS.map(String::from)].into_iter().chain(rows)))
        };
        let write = |name: &str, content: &[u8]| {
            let path = app.out.real_folder.join(name);
            let written = folders::write_atomic(&path, |file| file.write_all(content));
            written.with_context(|| format!("cannot write {}", path.display()))
        };
        let both = || {
            write(CONFIG, (CONFIG_HEADING.to_owned() + &config.to_toml()?).as_bytes())?;
            write(LOG, &log?)
        };
        self.disk.has_stale_files = both().map_err(|cause| app.unsaved(cause)).is_err();
    }

    pub fn append_to_log(&mut self, submission: &Submission) {
        let row = log_row(&self.app.state(), submission);
        let append = || {
            let mut file = File::options().append(true).open(self.app.out.real_folder.join(LOG))?;
            let length = file.metadata()?.len();
            // Half a row would make the file unreadable.
            file.write_all(&as_csv([row])?).inspect_err(|_| _ = file.set_len(length))
        };
        if self.disk.has_stale_files || append().is_err() {
            self.write_files();
        }
    }
}

fn log_row(state: &State, submission: &Submission) -> [String; 6] {
    let Submission { contestant, problem, time, file, language, entry, .. } = submission.clone();
    let name = text_field(&state.names[contestant]);
    [name, problem, time.to_string(), file, language.unwrap_or_default(), entry.unwrap_or_default()]
}

fn as_csv(rows: impl IntoIterator<Item = [String; 6]>) -> io::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| csv.write_record(row))?;
    csv.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Makes the names in a folder survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    fs::File::open(folder)?.sync_all()
}
