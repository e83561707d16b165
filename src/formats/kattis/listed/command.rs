//! Turns a command of `generators.yaml` into a generator and its arguments, with the seed that BAPCtools gives it.

use std::path::Path;

use sha2::{Digest, Sha512};

use super::case::Context;
use crate::formats::Error;
use crate::formats::kattis::programs;
use crate::formats::kattis::yaml::{Value, substitute};
use crate::model::{Files, Invocation};

/// What `{name}` stands for.
const NAME: &str = "testcase";

pub fn read(context: &Context, value: Value, salt: &str, count: Option<i64>) -> Result<Invocation, Error> {
    let mut command = substitute(value.text()?, &context.package.constants)
        .ok_or_else(|| value.invalid("is too long once its constants are filled in"))?;
    if let Some(count) = count {
        command = command.replace("{count}", &count.to_string());
    }
    let command = with_seed(&command, seed(salt, count.unwrap_or(1), &command));
    // No shell runs it, so `#` starts no comment.
    let words = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
    let mut words = words.into_iter().map(|word| word.replace('\0', "#"));
    let name = words.next().ok_or_else(|| value.must_be("a command with its quotes closed"))?;
    Ok(Invocation {
        generator: generator(context, &name)?.into(),
        args: words.map(|word| word.replace("{name}", NAME)).collect(),
        files: vec![format!("{NAME}.in")],
        may_print: true,
        unread: ["ans", "yaml"].map(|extension| format!("{NAME}.{extension}")).into(),
    })
}

/// A key of `generators`, whose first file is the entry point, or else a file or folder.
fn generator(Context { package, generators }: &Context, name: &str) -> Result<Files, Error> {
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

/// Fills in `{seed}` or `{seed:DIGITS}`.
fn with_seed(command: &str, seed: u32) -> String {
    match regex_lite::Regex::new(r"\{seed(:[0-9]+)?\}") {
        Ok(pattern) => pattern.replace_all(command, seed.to_string()).into_owned(),
        Err(_) => command.to_owned(),
    }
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
