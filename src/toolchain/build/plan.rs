//! From files to the recipes that are tried in turn.

use std::path::Path;

use super::choose::choose;
use super::content::{self, Shebang};
use super::gather::{Gathered, Reader};
use super::recipe::Recipe;
use super::{Builder, Error};
use crate::model::Files;
use crate::toolchain::language::Languages;

pub struct Plan<'a> {
    /// Never empty.
    pub recipes: Vec<Recipe<'a>>,
    pub own: Gathered,
    pub missing_dialect: Option<MissingDialect>,
}

/// An older dialect that the problem allows and the host lacks. A source in it must not take the blame.
#[derive(Debug, Clone)]
pub struct MissingDialect {
    cause: String,
    /// What the newer dialect says of such a source.
    errors: Vec<String>,
}

impl MissingDialect {
    /// Fails if what a failed build or run `said` shows that the source is in it.
    pub fn check(&self, said: &str) -> Result<(), Error> {
        if self.errors.iter().any(|error| said.contains(error)) {
            let cause = &self.cause;
            return Err(Error::Unsupported(format!(
                "it is in an older dialect that the package allows, but {cause}"
            )));
        }
        Ok(())
    }
}

impl<'a> Plan<'a> {
    pub fn new(builder: &'a Builder, files: &Files) -> Result<Self, Error> {
        let mut reader = Reader::new(files, &builder.languages, &builder.hidden);
        let mut own = reader.own()?;
        let (mut recipes, missing_dialect) = recipes(builder, files, &mut own, &mut reader)?;
        for (name, content) in reader.resources()? {
            recipes
                .iter_mut()
                .for_each(|recipe| _ = recipe.tree.entry(name.clone()).or_insert_with(|| content.clone()));
        }
        Ok(Self { recipes, own, missing_dialect })
    }
}

fn recipes<'a>(
    builder: &'a Builder,
    files: &Files,
    own: &mut Gathered,
    reader: &mut Reader,
) -> Result<(Vec<Recipe<'a>>, Option<MissingDialect>), Error> {
    if own.is_scripted() {
        let language = choose(&builder.languages, files, own).ok().flatten().map(|choice| choice.usual);
        let mut tree = std::mem::take(&mut own.tree);
        tree.extend(reader.included(language)?);
        return Ok((vec![Recipe::scripted(builder, language, tree)?], None));
    }
    let is_built = own
        .lone
        .as_ref()
        .map(|name| &own.tree[name])
        .is_some_and(|content| content::is_native(content) || content::foreign_system(content).is_some());
    let choice = if is_built { None } else { choose(&builder.languages, files, own)? };
    let Some(choice) = choice else { return Ok((vec![executable(builder, files, own)?], None)) };

    let (mut recipes, mut missing, mut older) = (Vec::new(), None, None);
    for language in choice.order {
        let included = reader.included(Some(language))?;
        match Recipe::in_language(builder, language, own, included, files.entry.as_deref()) {
            Ok(recipe) => recipes.push(recipe),
            Err(error @ Error::Language(_)) if language.key == choice.usual.key => missing = Some(error),
            Err(Error::Language(cause)) if language.key == choice.usual.older => {
                older = Some(MissingDialect {
                    cause: cause.to_string(),
                    errors: choice.usual.older_errors.clone(),
                });
            }
            Err(Error::Language(_)) => {}
            Err(error) => return Err(error),
        }
    }
    // Python 2 alone is no stand-in for a missing Python 3.
    let has = |key: &str| recipes.iter().any(|recipe| recipe.language.is_some_and(|it| it.is_called(key)));
    let older = older.filter(|_| !has(&choice.usual.older));
    missing.filter(|_| !has(&choice.usual.key)).map_or(Ok((recipes, older)), Err)
}

fn executable<'a>(builder: &Builder, files: &Files, own: &mut Gathered) -> Result<Recipe<'a>, Error> {
    let path = files.path.display();
    if own.lone.is_none() && own.tree.get(Path::new("run")).is_some_and(|run| content::is_native(run)) {
        return Recipe::scripted(builder, None, std::mem::take(&mut own.tree));
    }
    let only = own.lone.clone().or_else(|| own.tree.keys().next().filter(|_| own.tree.len() == 1).cloned());
    if let Some((name, content)) = only.and_then(|name| own.tree.remove_entry(&name)) {
        if content::is_native(&content) || Shebang::of(&content).is_some() {
            return Recipe::executable(builder, &name, content);
        }
        if content.starts_with(b"PK\x03\x04") {
            return Err(Error::Unsupported(format!(
                "{path} is an archive; unpack it and give the folder, or for a jar write `-- java -jar {path}`"
            )));
        }
        if let Some(system) = content::foreign_system(&content) {
            return Err(Error::Unsupported(format!(
                "{path} is a program for {system}, which does not run on Linux; give its source instead"
            )));
        }
    } else if own.tree.is_empty() {
        let notes = own.notes.iter().map(|note| format!("\n{note}"));
        return Err(Error::Compile(format!("the folder holds no source file{}", notes.collect::<String>())));
    }
    let endings: Vec<_> =
        builder.languages.all().filter_map(|it| it.endings.first()).map(String::as_str).collect();
    let endings = std::collections::BTreeSet::from_iter(endings).into_iter().collect::<Vec<_>>().join(", .");
    Err(Error::Unsupported(format!(
        "cannot tell how to run {path}, which is neither an executable nor a source (.{endings}); \
         give the command that runs it after `--`, or add its language to {}",
        Languages::settings_path().display()
    )))
}
