//! Turns a program's files into the recipes to try in turn.

use std::collections::BTreeSet;
use std::path::Path;

use tracing::debug;

use super::choose::{Choice, choose};
use super::content::{self, Shebang};
use super::gather::{Gathered, Reader};
use super::recipe::Recipe;
use super::{Builder, Error, grader};
use crate::base::executable::THIS_SYSTEM;
use crate::model::Files;
use crate::toolchain::language::Languages;

pub struct Plan<'a> {
    /// Never empty.
    pub recipes: Vec<Recipe<'a>>,
    pub own: Gathered,
    pub missing_dialect: Option<MissingDialect>,
}

/// An older dialect that the problem allows but the host lacks. A source in it gets JE, not CE or RTE.
#[derive(Debug, Clone)]
pub struct MissingDialect {
    cause: String,
    /// The errors that the newer dialect prints for such a source.
    errors: Vec<String>,
}

impl MissingDialect {
    /// Fails if the output of a failed build or run shows that the source is in this dialect.
    pub fn check(&self, output: &str) -> Result<(), Error> {
        if self.errors.iter().any(|error| output.contains(error)) {
            let message = format!("it is in an older dialect that the package allows, but {}", self.cause);
            return Err(Error::Unsupported(message));
        }
        Ok(())
    }
}

impl<'a> Plan<'a> {
    pub fn new(builder: &'a Builder, files: &Files) -> Result<Self, Error> {
        let mut reader = Reader::new(files, &builder.languages, &builder.hidden);
        let mut own = reader.own()?;
        let grader = files.grader.clone().or_else(|| grader::in_include(&builder.languages, files, &own));
        let files = &Files { grader, ..files.clone() };
        let (mut recipes, missing_dialect) = recipes(builder, files, &mut own, &mut reader)?;
        for (name, content) in reader.resources()? {
            for recipe in &mut recipes {
                recipe.tree.entry(name.clone()).or_insert_with(|| content.clone());
            }
        }
        if files.has_resources_on_include_path {
            recipes.iter_mut().for_each(Recipe::include_from_top);
        }
        debug!("{:?} is {}, and starts at {:?}", files.path, recipes[0].language_name(), recipes[0].main);
        Ok(Self { recipes, own, missing_dialect })
    }
}

fn recipes<'a>(
    builder: &'a Builder,
    files: &Files,
    own: &mut Gathered,
    reader: &mut Reader,
) -> Result<(Vec<Recipe<'a>>, Option<MissingDialect>), Error> {
    let refusal = |given: &str| {
        let required = files.grader.as_ref().filter(|grader| !grader.is_optional);
        required.map_or(Ok(()), |grader| Err(grader::refusal(&builder.languages, grader, given)))
    };
    // With a grader, the sources count, whatever scripts lie beside them.
    if own.is_scripted() && refusal("").is_ok() {
        let language = choose(&builder.languages, files, own).ok().flatten().map(|choice| choice.default);
        let mut tree = std::mem::take(&mut own.tree);
        tree.extend(reader.included(language)?);
        return Ok((vec![Recipe::scripted(builder, language, tree)?], None));
    }
    let is_executable =
        |content: &Vec<u8>| content::is_native(content) || content::foreign_system(content).is_some();
    let is_built = own.single_file.as_ref().is_some_and(|name| is_executable(&own.tree[name]));
    let of_header =
        files.grader.as_ref().and_then(|grader| grader::language_of_header(&builder.languages, grader, own));
    let choice = match of_header {
        Some(language) => Some(Choice { order: vec![(language, Vec::new())], default: language }),
        None if is_built => None,
        None => choose(&builder.languages, files, own)?,
    };
    let Some(choice) = choice else {
        refusal(if is_built { "an executable" } else { "a file of another kind" })?;
        return Ok((vec![executable(builder, files, own)?], None));
    };

    let (mut recipes, mut missing, mut older) = (Vec::new(), None, None);
    for (language, guesses) in choice.order {
        let with_entry = |grader| Some((grader, &**grader::entry(&builder.languages, grader, language)?));
        let recipe = match files.grader.as_ref().and_then(with_entry) {
            Some(grader) => grader::recipe(builder, reader, grader, language, own),
            None => {
                refusal(&language.name)?;
                Recipe::in_language(
                    builder,
                    language,
                    own,
                    reader.included(Some(language))?,
                    files.entry.as_deref(),
                )
            }
        };
        match recipe.map(|recipe| recipe.defining(&files.defines)) {
            Ok(recipe) => recipes.push(Recipe { guesses: [guesses, recipe.guesses].concat(), ..recipe }),
            Err(error @ Error::Language(_)) if language.key == choice.default.key => missing = Some(error),
            Err(Error::Language(cause)) if language.key == choice.default.older_dialect => {
                let errors = choice.default.older_errors.clone();
                older = Some(MissingDialect { cause: cause.to_string(), errors });
            }
            Err(Error::Language(cause)) => debug!("{} is skipped: {cause}", language.name),
            Err(error) => return Err(error),
        }
    }
    // Report a missing Python 3 even if Python 2 is installed.
    let has = |key: &str| recipes.iter().any(|recipe| recipe.language.is_some_and(|own| own.is_called(key)));
    let older = older.filter(|_| !has(&choice.default.older_dialect));
    missing.filter(|_| !has(&choice.default.key)).map_or(Ok((recipes, older)), Err)
}

fn executable<'a>(builder: &Builder, files: &Files, own: &mut Gathered) -> Result<Recipe<'a>, Error> {
    let path = files.path.display();
    if own.single_file.is_none() && own.tree.get(Path::new("run")).is_some_and(|run| content::is_native(run))
    {
        return Recipe::scripted(builder, None, std::mem::take(&mut own.tree));
    }
    let only =
        own.single_file.clone().or_else(|| own.tree.keys().next().filter(|_| own.tree.len() == 1).cloned());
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
                "{path} is a program for {system}, which does not run on {THIS_SYSTEM}; give its source instead"
            )));
        }
    } else if own.tree.is_empty() {
        let notes = own.notes.iter().map(|note| format!("\n{note}"));
        return Err(Error::Compile(format!("the folder holds no source file{}", notes.collect::<String>())));
    }
    let extensions = builder.languages.all().filter_map(|language| language.extensions.first().cloned());
    let extensions = Vec::from_iter(BTreeSet::from_iter(extensions)).join(", .");
    Err(Error::Unsupported(format!(
        "cannot tell how to run {path}, which is neither an executable nor a source (.{extensions}); \
         give the command that runs it after `--`, or add its language to {}",
        Languages::settings_path().display()
    )))
}
