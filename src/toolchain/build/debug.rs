//! What `--debug` changes in a build and its runs, as the language's `debug` table says.

use std::ffi::OsString;

use super::content::name_of;
use super::recipe::Recipe;
use super::{Error, Program};
use crate::base::key;
use crate::base::units::{KIB, Limits, MIB};
use crate::toolchain::language::{self, Debugging};

/// An error is sought in this much of the end of stderr. Only its stack traces follow it.
const MAX_SEARCHED_BYTES: usize = 256 * KIB as usize;
pub const NOTICE: &str = "--debug defines LOCAL in place of ONLINE_JUDGE";

/// How a submission is built and run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Profile {
    #[default]
    Normal,
    /// With run-time checks, and with `LOCAL` defined in place of `ONLINE_JUDGE`.
    Debug,
}

impl Profile {
    pub fn debug_if(is_debug: bool) -> Self {
        if is_debug { Self::Debug } else { Self::Normal }
    }

    pub(super) fn environment(self, mut variables: Vec<(OsString, OsString)>) -> Vec<(OsString, OsString)> {
        if self == Self::Debug {
            variables.iter_mut().for_each(|(name, _)| *name = as_local(&name.to_string_lossy()).into());
        }
        variables
    }
}

/// Each language has its own way to define `ONLINE_JUDGE`, and the same way defines `LOCAL`.
fn as_local(word: &str) -> String {
    word.replace("ONLINE_JUDGE", "LOCAL")
}

impl Recipe<'_> {
    pub fn in_profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        let Some(language) = self.table_language().filter(|_| profile == Profile::Debug) else { return self };
        self.renamed.extend(self.renamed_for_grader.take());
        let Debugging { flags, without, run_flags, .. } = &language.debug;
        for command in [&mut self.build, &mut self.run] {
            command.retain(|word| !without.contains(word));
            command.iter_mut().skip(1).for_each(|word| *word = as_local(word));
        }
        if !self.build.is_empty() {
            // After the other flags, so that they win over a user's `-O3`.
            let sources = self.build.iter().position(|word| matches!(&**word, "{sources}" | "{main}"));
            let at = sources.unwrap_or(self.build.len());
            self.build.splice(at..at, flags.clone());
        }
        if !self.run.is_empty() {
            self.run.splice(1..1, run_flags.clone());
        }
        self
    }
}

/// What a program that was built for debugging knows of that.
#[derive(Debug)]
pub struct DebugBuild {
    settings: Debugging,
    /// The names of the files that it was built from.
    files: Vec<String>,
    /// What `--debug` did for it, and what it could not.
    pub notice: String,
}

impl Program {
    /// `recipe` is `None` for a command line.
    pub(super) fn in_profile(mut self, profile: Profile, recipe: Option<&Recipe>) -> Self {
        if profile == Profile::Normal {
            return self;
        }
        let language = recipe.and_then(Recipe::table_language);
        let settings = language.map(|language| language.debug.clone()).unwrap_or_default();
        let notice = match language {
            None => format!(
                "{NOTICE}, but adds no checks to a command line, an executable or a build script; give the source"
            ),
            Some(language) if settings.flags.is_empty() && settings.run_flags.is_empty() => {
                format!("{NOTICE}, but adds no checks: {} has no debug flags", language.name)
            }
            Some(_) => {
                format!("{NOTICE}, and adds costly checks; trust no time, memory, TLE or MLE from this run")
            }
        };
        self.toolchain_env = profile.environment(self.toolchain_env);
        self.words.iter_mut().skip(1).chain(self.env.values_mut()).for_each(|word| *word = as_local(word));
        self.env.extend(settings.env.clone());
        self.identity.fingerprint = key::of("debug program", (self.identity.fingerprint, &settings.env));
        let files = recipe.iter().flat_map(|recipe| recipe.tree.keys()).map(|path| name_of(path).to_owned());
        self.debug = Some(DebugBuild { settings, files: files.collect(), notice });
        self
    }
}

impl DebugBuild {
    /// The limits that leave room for its checks.
    pub fn relax(&self, limits: Limits) -> Limits {
        let Debugging { time_factor, memory_factor, overhead_mib, .. } = self.settings;
        let memory = limits.memory.saturating_mul(memory_factor.max(1).into());
        Limits {
            cpu: limits.cpu.saturating_mul(time_factor.max(1)),
            memory: memory.saturating_add(u64::from(overhead_mib) * MIB),
            ..limits
        }
    }

    /// Where there is memory to spare, endless recursion overflows the stack first, and so is reported with its line.
    pub(super) fn stack(&self, memory: u64) -> Option<u64> {
        (self.settings.memory_factor > 1).then_some(memory / 2)
    }

    /// The error that stopped a run, after the first line of its own files that the report names.
    pub fn error(&self, stderr: &[u8]) -> Option<String> {
        let text = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(MAX_SEARCHED_BYTES)..]);
        let found =
            self.settings.errors.iter().find_map(|error| language::pattern(error)?.captures(&text))?;
        let whole = found.get(0)?;
        let words = Vec::from_iter(found.get(1).unwrap_or(whole).as_str().split_whitespace()).join(" ");
        let error = words.trim_end_matches('.');
        let report = &text[text[..whole.start()].rfind('\n').map_or(0, |at| at + 1)..];
        Some(self.first_own_line(report).map_or(error.to_owned(), |line| format!("{line}: {error}")))
    }

    /// Such as `main.c:12`.
    fn first_own_line<'a>(&self, report: &'a str) -> Option<&'a str> {
        let names = Vec::from_iter(self.files.iter().map(|name| regex_lite::escape(name))).join("|");
        let line = language::pattern(&format!(r"(?:^|[\s/(])((?:{names}):\d+)"))?;
        Some(line.captures(report)?.get(1)?.as_str())
    }

    /// Fails if a crash shows that the checks themselves cannot run on this host.
    pub fn check_host(&self, stderr: &[u8]) -> Result<(), Error> {
        let start = String::from_utf8_lossy(&stderr[..stderr.len().min(MAX_SEARCHED_BYTES)]);
        match self.settings.host_errors.iter().find_map(|error| language::pattern(error)?.find(&start)) {
            Some(found) => Err(Error::Host(format!(
                "the checks of --debug cannot run on this host; judge without it\n{}",
                found.as_str()
            ))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::language::Languages;

    #[test]
    fn every_language_defines_local_where_it_defined_online_judge() {
        let languages = Languages::with_overrides("");
        let count =
            |recipe: &Recipe, name| [&recipe.build[..], &recipe.run].concat().join(" ").matches(name).count();
        for language in languages.all() {
            let (build, run) = (language.build.clone(), language.run.clone());
            let normal = Recipe { language: Some(language), build, run, ..Recipe::default() };
            let (defined, key) = (count(&normal, "ONLINE_JUDGE"), normal.key());
            let debug = normal.in_profile(Profile::Debug);
            assert_eq!(count(&debug, "ONLINE_JUDGE"), 0, "{}", language.key);
            assert!(count(&debug, "LOCAL") >= defined, "{}", language.key);
            assert_ne!(debug.key(), key, "{}", language.key);
        }
    }

    #[test]
    fn an_error_is_placed_at_the_first_own_line_of_its_report() {
        let settings = Languages::with_overrides("").get("cpp").unwrap().debug.clone();
        let build = DebugBuild { settings, files: vec!["main.cpp".into()], notice: String::new() };
        let stderr = "main.cpp:3 x = 1\n\
            /usr/include/numeric:141:9: runtime error: division by zero\n\
            #0 f /usr/include/domain.cpp:7\n#1 g /cache/main.cpp:12\n#2 main /cache/main.cpp:20\n";
        assert_eq!(build.error(stderr.as_bytes()).unwrap(), "main.cpp:12: division by zero");
        assert_eq!(build.error(b"main.cpp:3 x = 1\n"), None);
    }
}
