//! Makes accounts, and gives them new passwords.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::app::{App, Writer};
use super::files::{ACCOUNTS, Slip};
use super::limits::NAME_CHARS;
use super::logins::{hash_password, random_bytes};
use super::record::Record;
use super::refusal::{Refusal, Result};
use crate::base::text::printable_line;
use crate::contest::table::comparable;

const JURY: &str = "jury";
const MAX_USERNAME_BYTES: usize = 24;
/// None can be taken for another on paper. Twelve of them make 59 bits.
const PASSWORD_SIGNS: &[u8; 31] = b"abcdefghjkmnpqrstuvwxyz23456789";

/// A name as every file and page will have it.
pub fn clean_name(name: &str) -> Result<String> {
    let name = printable_line(&String::from_iter(name.trim().nfc()));
    match name.chars().count() {
        0 => Err(Refusal::invalid("A contestant needs a name.")),
        1..=NAME_CHARS => Ok(name),
        _ => {
            let start = String::from_iter(name.chars().take(30));
            Err(Refusal::invalid(format!(
                "The name `{start}…` is past the limit of {NAME_CHARS} characters; shorten it."
            )))
        }
    }
}

impl App {
    /// Gives an account to the jury, and to each of these who has none.
    pub fn enrol(&self, names: &[String]) -> Result<()> {
        let mut writer = self.writer();
        if self.state().accounts.is_empty() {
            writer.add(vec![JURY.to_owned()])?;
        } else if self.slips()[0].password.is_empty() {
            (self.warn)(&format!("{ACCOUNTS} lacks the jury's password, so the jury gets a new one there"));
            writer.reset(0)?;
        }
        let mut known = HashSet::<String>::from_iter(self.state().names.iter().map(|name| comparable(name)));
        let mut names = names.iter().map(|name| clean_name(name)).collect::<Result<Vec<_>>>()?;
        names.retain(|name| known.insert(comparable(name)));
        if names.is_empty() { Ok(()) } else { writer.add(names) }
    }

    /// Returns the new account.
    pub fn add_contestant(&self, name: &str) -> Result<usize> {
        let (name, mut writer) = (clean_name(name)?, self.writer());
        if self.state().names.iter().any(|known| comparable(known) == comparable(&name)) {
            return Err(Refusal::invalid(format!(
                "There is a contestant called {name} already; add something to the name."
            )));
        }
        writer.add(vec![name])?;
        writer.write_files();
        Ok(self.state().names.len())
    }

    pub fn reset_password(&self, account: usize) -> Result<()> {
        self.writer().reset(account)
    }
}

impl Writer<'_> {
    fn add(&mut self, names: Vec<String>) -> Result<()> {
        let mut slips = self.app.slips();
        let (known, mut taken) =
            (slips.len(), HashSet::from_iter(slips.iter().map(|slip| slip.username.clone())));
        for name in names {
            let username = username(&name, &mut taken);
            slips.push(Slip {
                username,
                password: password()?,
                name: if slips.is_empty() { "Jury".into() } else { name },
            });
        }
        let record = |(): &mut (), Slip { username, password, name }: &Slip| {
            Ok(Record::Account {
                username: username.clone(),
                name: name.clone(),
                hash: hash_password(password)?,
            })
        };
        let records =
            self.app.judge.each("accounts", &slips[known..], record).map_err(|_| Refusal::internal())?;
        self.commit_with_slips(records.into_iter().collect::<Result<_>>()?, &slips)
    }

    fn reset(&mut self, account: usize) -> Result<()> {
        let mut slips = self.app.slips();
        let slip = slips.get_mut(account).ok_or_else(Refusal::not_found)?;
        slip.password = password()?;
        let hash = hash_password(&slip.password)?;
        self.commit_with_slips(vec![Record::Password { account, hash }], &slips)
    }

    /// The file comes first, so that no account has a password that nobody can know.
    fn commit_with_slips(&mut self, records: Vec<Record>, slips: &[Slip]) -> Result<()> {
        let before = self.app.slips();
        self.write_slips(slips).map_err(|cause| self.app.unsaved(cause))?;
        self.commit(records).inspect_err(|_| _ = self.write_slips(&before))
    }
}

/// The name's ASCII letters and digits, with a number if that is taken.
fn username(name: &str, taken: &mut HashSet<String>) -> String {
    let plain =
        String::from_iter(name.to_lowercase().nfkd().filter(|c| c.is_ascii_alphanumeric() || *c == ' '));
    let mut stem = Vec::from_iter(plain.split_whitespace()).join("-");
    // A spreadsheet would take one that starts with a digit for a number.
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert_str(0, "user");
    }
    let stem = stem[..stem.len().min(MAX_USERNAME_BYTES)].trim_end_matches('-');
    let mut candidates = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

fn password() -> Result<String> {
    let mut number = u128::from_le_bytes(random_bytes()?);
    let mut sign = || {
        let count = PASSWORD_SIGNS.len() as u128;
        let sign = PASSWORD_SIGNS[(number % count) as usize];
        number /= count;
        char::from(sign)
    };
    Ok([(); 3].map(|()| String::from_iter([(); 4].map(|()| sign()))).join("-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usernames_are_plain_and_distinct() {
        let mut taken = HashSet::from([JURY.to_owned()]);
        let names =
            ["Räksmörgås", "Night  Owls!", "night owls", "Jury", "猫", "犬", "007", &"a b".repeat(40)];
        let usernames = names.map(|name| username(name, &mut taken));
        let wanted = ["raksmorgas", "night-owls", "night-owls-2", "jury-2", "user", "user-2", "user007"];
        assert_eq!(usernames[..7], wanted);
        assert!(usernames[7].len() <= MAX_USERNAME_BYTES);
    }
}
