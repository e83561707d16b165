//! Precompiles what many builds share, such as `bits/stdc++.h` and Go's standard library.
//!
//! The input comes from the language table and the result is read-only, so no submission can poison it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use parking_lot::Mutex;

use super::build_dir::BuildDir;
use super::plan::Plan;
use super::recipe::Recipe;
use super::{Builder, Error};
use crate::base::cache::Entry;
use crate::base::key::Key;
use crate::base::text;
use crate::base::units::Limits;
use crate::model::Source;
use crate::toolchain::language::{self, Precompilation};

/// Precompiling gets more time than a build: it is more work, and slow machines gain most from it.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(180), ..Limits::GENEROUS };

/// Precompiling `bits/stdc++.h` takes about as long as it saves in this many builds.
const BUILDS_TO_GAIN: usize = 4;

/// The builds that were announced, by the key of what they can use.
#[derive(Default)]
pub struct Demand(Mutex<HashMap<Key, Batch>>);

#[derive(Default)]
struct Batch {
    builds: usize,
    is_due: Option<bool>,
}

/// Precompiled files that a build may read.
pub struct Precompiled {
    pub entry: Entry,
    /// The compiler arguments that use them.
    pub args: Vec<OsString>,
    /// The temporary files that the build starts with.
    pub temporary: Option<PathBuf>,
}

impl Precompiled {
    /// Makes them if that is due. `None` if this build should do without.
    pub fn find(builder: &Builder, source: &Recipe) -> Result<Option<Self>, Error> {
        let Some((settings, recipe)) = recipe_for(builder, source)? else { return Ok(None) };
        let entry = builder.cache.entry(&builder.key(recipe.key(), std::slice::from_ref(&recipe), LIMITS))?;

        let mut works = entry.record::<bool>();
        if works.is_none() {
            let claim = match settings.after {
                0 => Some(entry.claim(crate::sandbox::is_interrupted)?),
                after if builder.demand.is_due(&recipe, &entry, after)? => entry.try_claim()?,
                _ => None,
            };
            if claim.is_some() {
                works =
                    entry.record().map_or_else(|| make(builder, &recipe, &entry), |works| Ok(Some(works)))?;
            }
        }
        let dir = BuildDir(entry.work());
        let args = dir.values(&Recipe::default()).fill_all(&settings.args);
        let temporary = settings.keeps_temporary.then(|| dir.temporary());
        Ok((works == Some(true)).then_some(Self { entry, args, temporary }))
    }
}

impl Builder {
    /// Announces that a source is about to be built, with others, on so many workers. Returns whether it can use
    /// precompiled files.
    pub fn expect(&self, source: &Source, workers: usize) -> bool {
        let Source::Files(files) = source else { return false };
        let Ok(plan) = Plan::new(self, files) else { return false };
        let Ok(Some((_, recipe))) = recipe_for(self, &plan.recipes[0]) else { return false };
        let mut batches = self.demand.0.lock();
        let batch = batches.entry(recipe.key()).or_default();
        batch.builds += 1;
        batch.is_due = (batch.builds >= BUILDS_TO_GAIN * workers).then_some(true);
        true
    }
}

impl Demand {
    /// Whether to precompile now. Builds that were announced together count as one request, since a few of them
    /// are done sooner without.
    fn is_due(&self, recipe: &Recipe, entry: &Entry, after: u32) -> io::Result<bool> {
        let was_requested = || Ok(entry.count_request()? >= after.into());
        match self.0.lock().get_mut(&recipe.key()) {
            Some(Batch { is_due: Some(is_due), .. }) => Ok(*is_due),
            Some(batch) => was_requested().inspect(|&is_due| batch.is_due = Some(is_due)),
            None => was_requested(),
        }
    }
}

/// How to precompile for a source, if it can use that.
fn recipe_for<'a>(
    builder: &Builder,
    source: &Recipe<'a>,
) -> Result<Option<(&'a Precompilation, Recipe<'a>)>, Error> {
    let settings = source.table_language().map(|language| &language.precompiled);
    let Some(settings) = settings.filter(|settings| applies(settings, source)) else { return Ok(None) };
    let mut recipe = Recipe { language: source.language, ..Recipe::default() };
    recipe.tree.insert(settings.file.clone().into(), settings.text.clone().into());
    recipe.build = recipe.resolve(builder, &settings.build)?;
    // What a compiler is given must have been made with the flags that it gets.
    if !settings.args.is_empty() {
        recipe = recipe.in_profile(source.profile);
    }
    Ok(Some((settings, recipe)))
}

fn applies(settings: &Precompilation, source: &Recipe) -> bool {
    let gains_nothing =
        |version: &str| !settings.unless_version.is_empty() && version.contains(&settings.unless_version);
    let all_match = |when: regex_lite::Regex| {
        source.sources.iter().all(|name| when.is_match(&text::decode(&source.tree[name])))
    };
    !settings.build.is_empty()
        && !source.toolchains.iter().any(|toolchain| gains_nothing(&toolchain.version))
        && language::pattern(&settings.when).is_none_or(all_match)
}

/// Precompiles, and caches whether that worked unless the host was at fault. A failure never fails a build.
fn make(builder: &Builder, recipe: &Recipe, entry: &Entry) -> Result<Option<bool>, Error> {
    tracing::debug!("precompiling in {entry:?}, for this build and later ones");
    entry.clear()?;
    let works = match BuildDir(entry.work()).build(builder, recipe, LIMITS, None) {
        Ok(_) => Some(true),
        Err(Error::Compile(_)) => Some(false),
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Err(_) => None,
    };
    if works != Some(true) {
        entry.clear()?;
    }
    works.map(|works| entry.finish(&works)).transpose()?;
    Ok(works)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::language::Languages;

    #[test]
    fn the_precompiled_header_is_used_only_where_nothing_comes_before_it() {
        let languages = Languages::with_overrides("");
        let applies_to = |source: &str| {
            let tree = [(PathBuf::from("main.cpp"), source.into())].into();
            let recipe = Recipe { tree, sources: vec!["main.cpp".into()], ..Recipe::default() };
            applies(&languages.get("cpp").unwrap().precompiled, &recipe)
        };
        assert!(applies_to("#include <bits/stdc++.h>\n"));
        assert!(applies_to("// Lösning\n/** a * b **/\n#include\"bits/stdc++.h\"\n"));
        assert!(!applies_to("#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"));
        assert!(!applies_to("/* */ #define _GLIBCXX_DEBUG /* */\n#include <bits/stdc++.h>\n"));
        assert!(!applies_to("#include <iostream>\n"));
    }
}
