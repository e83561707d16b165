//! Turns a command of `generators.yaml` into a generator and its arguments, with the seed that BAPCtools gives it.

use std::borrow::Cow;
use std::path::Path;

use sha2::{Digest, Sha512};

use super::case::{Context, Inherited};
use crate::formats::Error;
use crate::formats::kattis::programs;
use crate::formats::kattis::yaml::{Value, substitute};
use crate::model::{Files, Invocation, Retries};

/// What `{name}` stands for.
const NAME: &str = "testcase";

pub fn read(
    context: &Context,
    value: Value,
    inherited: Inherited,
    count: Option<i64>,
) -> Result<Invocation, Error> {
    let mut command = substitute(value.text()?, &context.package.constants)
        .ok_or_else(|| value.invalid("is too long once its constants are filled in"))?;
    if let Some(count) = count {
        command = command.replace("{count}", &count.to_string());
    }
    let seed = seed(inherited.salt, count.unwrap_or(1), &command);
    let mut words = words(&with_plain_seed(&command), context.has_quoting).into_iter();
    let name = words.next().ok_or_else(|| value.must_be("a command with its quotes closed"))?;
    let args = words.map(|word| word.replace("{name}", NAME)).collect();
    let retries = Retries { count: inherited.retries, seed, args };
    let printing = Invocation::printing(generator(context, &name)?.into(), retries.args_after(0));
    Ok(Invocation {
        files: vec![format!("{NAME}.in")],
        answer_file: Some(format!("{NAME}.ans")),
        settings_file: Some(format!("{NAME}.yaml")),
        retries,
        ..printing
    })
}

/// Whether quotes join words. Until October 2025 they were plain text, so not in a file that shows that it is older.
pub fn has_quoting(root: Value) -> bool {
    let version = root.get("version").and_then(|version| version.text().ok());
    let has_type = |folder| root.section("data").section(folder).get("type").is_some();
    !has_type("sample") && !has_type("secret") && version.is_none_or(|version| version >= "2025-10")
}

/// Empty if a quote is not closed.
fn words(command: &str, has_quoting: bool) -> Vec<String> {
    if !has_quoting {
        return command.split_whitespace().map(str::to_owned).collect();
    }
    // No shell runs it, so `#` starts no comment.
    let words = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
    words.into_iter().map(|word| word.replace('\0', "#")).collect()
}

/// A key of `generators`, whose first file is the entry point, or else a file or folder.
fn generator(Context { package, generators, .. }: &Context, name: &str) -> Result<Files, Error> {
    let program = |name: &str| programs::tool(package, &Path::new("generators").join(name));
    let listed = generators.read(name, Value::words)?.unwrap_or_default();
    let others = listed.iter().skip(1).map(|name| Ok(program(name)?.path));
    Ok(Files {
        resources: others.collect::<Result<_, Error>>()?,
        starts_with_own_files: false,
        ..program(listed.first().map_or(name, String::as_str))?
    })
}

/// The low 31 bits of a SHA-512.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let repeat = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let digest = Sha512::digest(format!("{salt}{repeat}{}", command.trim()));
    digest.iter().fold(0_u32, |low, &byte| (low << 8) | u32::from(byte)) & (u32::MAX >> 1)
}

/// The digits of `{seed:DIGITS}` count only toward the seed.
fn with_plain_seed(command: &str) -> Cow<'_, str> {
    let pattern = regex_lite::Regex::new(r"\{seed:[0-9]+\}");
    pattern.map_or(command.into(), |pattern| pattern.replace_all(command, Retries::SEED))
}

#[cfg(test)]
mod tests {
    /// From the `testseed` problem of BAPCtools.
    #[test]
    fn seeds_are_those_of_bapctools() {
        for (salt, count, command, seed) in [
            ("", 1, " stdout.py {seed} ", 162981470),
            ("bob", 1, "stdout.py {seed:42}", 593058468),
            ("", 2, "stdout.py {seed} 2", 1581952888),
            ("", -2, "stdout.py {seed:1} -2", 207342926),
        ] {
            assert_eq!(super::seed(salt, count, command), seed, "{command}");
        }
    }
}
