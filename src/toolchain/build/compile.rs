//! Compiles a source with the first recipe that works, or reuses a cached build. Tells CE from a host failure.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tracing::debug;

use super::build_dir::BuildDir;
use super::gather::{Gathered, Tree};
use super::plan::Plan;
use super::precompiled::Precompiled;
use super::program::{Program, SourceNames};
use super::recipe::Recipe;
use super::{Builder, Error, Identity, Profile, choose, debug, jvm};
use crate::base::cache;
use crate::base::units::Limits;
use crate::model::Files;
use crate::sandbox;
use crate::toolchain::language::Language;

/// The record of a cached build.
#[derive(Serialize, Deserialize)]
struct Built {
    /// An index into the plan's recipes.
    recipe: usize,
    /// For a JVM language, the classes that can start it. The first is used.
    classes: Vec<String>,
    message: String,
}

pub fn build(
    builder: &Builder,
    files: &Files,
    limits: Option<Limits>,
    profile: Profile,
) -> Result<Program, Error> {
    let mut plan = Plan::new(builder, files)?;
    plan.recipes = plan.recipes.into_iter().map(|recipe| recipe.in_profile(profile)).collect();
    let content = builder.content_hash(&plan.recipes);
    let limits = builder.limits(plan.recipes[0].language, limits);
    let entry =
        builder.cache.entry(&builder.with_exposed_times(builder.key(content, &plan.recipes, limits)))?;
    let mut action = "reused the cached build of";
    let built = entry.get_or_make(sandbox::is_interrupted, || {
        action = "compiled";
        compile(builder, &plan, &BuildDir(entry.work()), limits)
    });
    let built = match built {
        Ok(built) => built,
        Err(error) => {
            entry.abandon();
            return Err(error);
        }
    };
    debug!("{action} {:?} in {entry:?}", files.path);
    builder.trim_cache();
    let (recipe, dir) = (&plan.recipes[built.recipe], BuildDir(entry.work()));
    let identity = Identity::of_recipe(recipe, content, &files.args);
    let mut program = Program::new(builder, identity, &recipe.toolchains, recipe.table_language());
    program.guesses = guesses(&plan, &built);
    program.view.readable.push(dir.0.clone());
    program.values = dir.values(recipe).with_all("class", built.classes.first());
    program.words.clone_from(&recipe.run);
    program.args.clone_from(&files.args);
    let needs_its_files = recipe.is_scripted || (files.starts_with_own_files && recipe.tree.len() > 1);
    let data_folder = Some(&files.data_folder).filter(|_| !files.data_files.is_empty());
    program.own_files = (needs_its_files || data_folder.is_some()).then(|| dir.folder());
    program.subfolder = data_folder.and_then(|folder| Some(folder.file_name()?.to_owned()));
    program.names = SourceNames::new(&dir, recipe);
    program.message = with_notes(&plan.own.notes, &program.tidy(&built.message));
    program.missing_dialect = plan.missing_dialect.clone();
    program.entry = Some(entry);
    Ok(program.in_profile(profile, Some(recipe)))
}

fn guesses(plan: &Plan, built: &Built) -> Vec<String> {
    let recipe = &plan.recipes[built.recipe];
    let mut guesses = recipe.guesses.clone();
    if let (1.., Some(used), Some(first)) = (built.recipe, recipe.language, plan.recipes[0].language) {
        guesses.push(choose::dialect_guess(used, &format!("it is not valid {}", first.name)));
    }
    if let ([class, others @ ..], None) = (&built.classes[..], &recipe.class)
        && !(recipe.is_main_declared && jvm::is_named_after(class, &recipe.main))
    {
        guesses.extend(choose::guess("main class", class, others.to_vec(), "--entry"));
    }
    guesses
}

fn compile(builder: &Builder, plan: &Plan, dir: &BuildDir, limits: Limits) -> Result<Built, Error> {
    let mut first_error = None;
    for (index, recipe) in plan.recipes.iter().enumerate() {
        match try_recipe(builder, recipe, dir, limits) {
            Ok(built) => {
                cache::remove(&dir.temporary())?;
                return Ok(Built { recipe: index, ..built });
            }
            Err(Error::Compile(message)) => {
                debug!("it does not compile as {}", recipe.language_name());
                check_host(builder, recipe, dir)?;
                first_error.get_or_insert(SourceNames::new(dir, recipe).tidy(&message));
            }
            Err(error) => return Err(error),
        }
    }
    let message = first_error.unwrap_or_default();
    plan.missing_dialect.iter().try_for_each(|dialect| dialect.check(&message))?;
    let hint = older_dialect_hint(builder, plan, dir, limits).unwrap_or_default();
    // A wrong guess may be the cause, and there is no program to carry it.
    let debug = (plan.recipes[0].profile == Profile::Debug).then_some(debug::NOTICE);
    let guesses = plan.recipes[0].guesses.iter().map(String::as_str).chain(debug);
    let guesses: String = guesses.map(|guess| format!("\nnote: {guess}")).collect();
    Err(Error::Compile(with_notes(&plan.own.notes, &message) + &hint + &guesses))
}

fn try_recipe(builder: &Builder, recipe: &Recipe, dir: &BuildDir, limits: Limits) -> Result<Built, Error> {
    let message = dir.build(builder, recipe, limits, Precompiled::find(builder, recipe)?.as_ref())?;
    let program = PathBuf::from(dir.values(recipe).fill(&recipe.run[0]));
    if program.starts_with(&dir.0) && !program.is_file() {
        let cause = match recipe.is_scripted {
            true => "the `build` script did not create `run`",
            false => "the build made no program; is `main` missing?",
        };
        return Err(Error::Compile(with_notes(&[cause.to_owned()], &message)));
    }
    let classes = recipe.starts_a_class().then(|| jvm::main_classes(&dir.out(), recipe));
    Ok(Built { recipe: 0, classes: classes.transpose()?.unwrap_or_default(), message })
}

/// Compiles the language's sample program, and fails with [`Error::Host`] if that does not compile either.
fn check_host(builder: &Builder, failed: &Recipe, dir: &BuildDir) -> Result<(), Error> {
    let Some(language) = failed.table_language() else { return Ok(()) };
    if failed.profile == Profile::Debug {
        check_sample(builder, language, Profile::Normal, dir)?;
    }
    check_sample(builder, language, failed.profile, dir)
}

fn check_sample(
    builder: &Builder,
    language: &Language,
    profile: Profile,
    dir: &BuildDir,
) -> Result<(), Error> {
    let checked = (language.key.clone(), profile);
    if language.sample.is_empty() || builder.working_languages.lock().contains(&checked) {
        return Ok(());
    }
    debug!("compiling a sample {} program, to see whether the toolchain works", language.name);
    let tree = Tree::from([("sample".into(), format!("{}\n", language.sample).into())]);
    let sample = Gathered { tree, single_file: Some("sample".into()), ..Gathered::default() };
    let recipe = Recipe::in_language(builder, language, &sample, Tree::new(), None)?.in_profile(profile);
    let (how, remedy) = match (profile, language.debug.install.as_str()) {
        (Profile::Normal, _) => {
            ("", "repair its toolchain, or name what it must read with --expose".to_owned())
        }
        (Profile::Debug, "") => (" with --debug", "correct its debug flags in languages.toml".to_owned()),
        (Profile::Debug, install) => (" with --debug", format!("install {install}")),
    };
    match try_recipe(builder, &recipe, dir, builder.limits(Some(language), None)) {
        Err(Error::Compile(message)) => Err(Error::Host(format!(
            "{} cannot be built here{how}, not even a program that is known to be right; {remedy}\n{}",
            language.name,
            SourceNames::new(dir, &recipe).tidy(&message)
        ))),
        result => result.map(|_| _ = builder.working_languages.lock().insert(checked)),
    }
}

/// A hint if the source compiles in the older dialect. It is still CE, so that the verdict does not depend on
/// whether Python 2 is installed.
fn older_dialect_hint(builder: &Builder, plan: &Plan, dir: &BuildDir, limits: Limits) -> Option<String> {
    let older = builder.languages.get(&plan.recipes[0].table_language()?.older_dialect)?;
    let recipe = Recipe::in_language(builder, older, &plan.own, Tree::new(), None).ok()?;
    debug!("compiling again as {}, only to add a hint to the error", older.name);
    try_recipe(builder, &recipe, dir, limits).ok()?;
    Some(format!(
        "\nThis is valid {}. To run it as that, end its name in .{} or start it with `#!/usr/bin/env {}`.",
        older.name,
        older.extensions.first()?,
        older.commands.first()?
    ))
}

fn with_notes(notes: &[String], message: &str) -> String {
    notes.iter().map(String::as_str).chain([message]).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
