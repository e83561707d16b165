//! Work that many builds share, such as a precompiled header.
//!
//! It is made from the table's own text and only read afterwards, so no submission can poison it.

use std::time::Duration;

use super::recipe::Recipe;
use super::workshop::{Offer, Workshop};
use super::{Builder, Error};
use crate::base::cache::Entry;
use crate::base::text;
use crate::base::units::Limits;
use crate::toolchain::language::{self, Prepared};

/// It is more work than a build, and a slow machine needs it most.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(180), ..Limits::GENEROUS };

pub struct Ready<'a> {
    entry: Entry,
    prepared: &'a Prepared,
}

impl<'a> Ready<'a> {
    /// `None` if this build should go without.
    pub fn find(builder: &Builder, user: &Recipe<'a>) -> Result<Option<Self>, Error> {
        let Some(prepared) = user.language.map(|language| &language.prepared).filter(|it| applies(it, user))
        else {
            return Ok(None);
        };
        let mut recipe = Recipe { language: user.language, ..Recipe::default() };
        recipe.tree.insert(prepared.file.clone().into(), prepared.text.clone().into());
        recipe.build = recipe.resolve(builder, &prepared.build)?;
        let entry = builder.cache.entry(&builder.key(recipe.key(), [&recipe], LIMITS))?;

        let mut works = entry.record::<bool>();
        if works.is_none() {
            let claim = match prepared.after {
                0 => Some(entry.claim(crate::sandbox::is_interrupted)?),
                after if entry.count_request()? >= after.into() => entry.try_claim()?,
                _ => None,
            };
            if claim.is_some() {
                works =
                    entry.record().map_or_else(|| make(builder, &recipe, &entry), |works| Ok(Some(works)))?;
            }
        }
        Ok((works == Some(true)).then_some(Self { entry, prepared }))
    }

    pub fn offer(&self) -> Offer {
        let workshop = Workshop(self.entry.work());
        let args = workshop.values(&Recipe::default()).fill_all(&self.prepared.args);
        let temporary = self.prepared.keeps_temporary.then(|| workshop.temporary());
        Offer { folder: workshop.0, args, temporary }
    }
}

fn applies(prepared: &Prepared, user: &Recipe) -> bool {
    let gains_nothing =
        |version: &str| !prepared.unless_version.is_empty() && version.contains(&prepared.unless_version);
    let all_match = |when: regex_lite::Regex| {
        user.sources.iter().all(|name| when.is_match(&text::decode(&user.tree[name])))
    };
    !prepared.build.is_empty()
        && !user.is_scripted
        && !user.toolchains.iter().any(|toolchain| gains_nothing(&toolchain.version))
        && language::pattern(&prepared.when).is_none_or(all_match)
}

/// Records whether it worked, unless the host was at fault. Builds do without it either way.
fn make(builder: &Builder, recipe: &Recipe, entry: &Entry) -> Result<Option<bool>, Error> {
    entry.clear()?;
    let works = match Workshop(entry.work()).build(builder, recipe, LIMITS, None) {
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
    use std::path::PathBuf;

    use super::*;
    use crate::toolchain::language::Languages;

    #[test]
    fn the_precompiled_header_is_used_only_where_nothing_comes_before_it() {
        let languages = Languages::built_in();
        let applies_to = |source: &str| {
            let tree = [(PathBuf::from("main.cpp"), source.into())].into();
            let recipe = Recipe { tree, sources: vec!["main.cpp".into()], ..Recipe::default() };
            applies(&languages.get("cpp").unwrap().prepared, &recipe)
        };
        assert!(applies_to("#include <bits/stdc++.h>\n"));
        assert!(applies_to("// Lösning\n/** a * b **/\n#include\"bits/stdc++.h\"\n"));
        assert!(!applies_to("#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"));
        assert!(!applies_to("/* */ #define _GLIBCXX_DEBUG /* */\n#include <bits/stdc++.h>\n"));
        assert!(!applies_to("#include <iostream>\n"));
    }
}
