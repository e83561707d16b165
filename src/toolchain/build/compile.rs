//! Builds files by the first recipe that works, or finds that done, and decides whose fault a failure is.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::gather::{Gathered, Tree};
use super::plan::Plan;
use super::prepared::Ready;
use super::program::{Names, Program};
use super::recipe::Recipe;
use super::workshop::Workshop;
use super::{Builder, Error, Identity, jvm};
use crate::base::cache::{self, Entry};
use crate::base::units::Limits;
use crate::model::Files;
use crate::sandbox;
use crate::toolchain::language::Language;

/// What the cache keeps beside a build's files.
#[derive(Serialize, Deserialize)]
struct Built {
    recipe: usize,
    class: String,
    message: String,
}

pub fn build(builder: &Builder, files: &Files, limits: Option<Limits>) -> Result<Program, Error> {
    let plan = Plan::new(builder, files)?;
    let content = builder.content_hash(&plan.recipes);
    let limits = builder.limits(plan.recipes[0].language, limits);
    let entry = builder.cache.entry(&builder.key(content, &plan.recipes, limits))?;
    let built =
        match entry.get_or_make(sandbox::is_interrupted, || build_once(builder, &plan, &entry, limits)) {
            Ok(built) => built,
            Err(error) => {
                entry.abandon();
                return Err(error);
            }
        };
    builder.trim_cache();
    let (recipe, workshop) = (&plan.recipes[built.recipe], Workshop(entry.work()));
    let mut program =
        Program::new(builder, Identity::new(recipe.language, content, &files.args), &recipe.toolchains);
    program.adopt(recipe.language.filter(|_| !recipe.is_scripted));
    program.view.readable.push(workshop.0.clone());
    program.values = workshop.values(recipe).with("class", built.class);
    program.words.clone_from(&recipe.run);
    program.args.clone_from(&files.args);
    let needs_its_files = recipe.is_scripted || (files.starts_with_own_files && recipe.tree.len() > 1);
    program.own_files = needs_its_files.then(|| workshop.folder());
    program.names = Names::new(&workshop, recipe);
    program.message = with_notes(&plan.own.notes, &program.tidy(&built.message));
    program.missing_dialect = plan.missing_dialect.clone();
    program.entry = Some(entry);
    Ok(program)
}

fn build_once(builder: &Builder, plan: &Plan, entry: &Entry, limits: Limits) -> Result<Built, Error> {
    let workshop = Workshop(entry.work());
    let mut refusals: Vec<(&Recipe, String)> = Vec::new();
    for (index, recipe) in plan.recipes.iter().enumerate() {
        match attempt(builder, recipe, &workshop, limits) {
            Ok((class, mut message)) => {
                let refused = refusals.first().and_then(|(refused, _)| refused.language);
                if let Some((refused, used)) = refused.zip(recipe.language) {
                    message = with_notes(
                        &[format!("run as {}, since it is not valid {}", used.name, refused.name)],
                        &message,
                    );
                }
                let built = Built { recipe: index, class, message };
                cache::remove(&workshop.temporary())?;
                return Ok(built);
            }
            Err(Error::Compile(message)) => {
                check_host(builder, recipe, &workshop)?;
                refusals.push((recipe, Names::new(&workshop, recipe).tidy(&message)));
            }
            Err(error) => return Err(error),
        }
    }
    let (recipe, message) = refusals.swap_remove(0);
    plan.missing_dialect.iter().try_for_each(|dialect| dialect.check(&message))?;
    let hint = older_dialect(builder, plan, recipe, &workshop, limits);
    Err(Error::Compile(with_notes(&plan.own.notes, &message) + &hint.unwrap_or_default()))
}

/// Returns the class to start, if any, and the compiler's words.
fn attempt(
    builder: &Builder,
    recipe: &Recipe,
    workshop: &Workshop,
    limits: Limits,
) -> Result<(String, String), Error> {
    let ready = Ready::find(builder, recipe)?;
    let message = workshop.build(builder, recipe, limits, ready.as_ref().map(Ready::offer).as_ref())?;

    let values = workshop.values(recipe);
    let program = PathBuf::from(values.fill(&recipe.run[0]));
    if program.starts_with(&workshop.0) && !program.is_file() {
        let lack = if recipe.is_scripted {
            "`build` left no `run` to start"
        } else {
            "the build made no program; is `main` missing?"
        };
        return Err(Error::Compile(with_notes(&[lack.to_owned()], &message)));
    }
    if !recipe.run.iter().any(|word| word.contains("{class}")) {
        return Ok((String::new(), message));
    }
    let stem = recipe.main.file_stem().unwrap_or_default().to_string_lossy();
    Ok((jvm::main_class(&workshop.out(), recipe.class.as_deref(), &stem)?, message))
}

/// Fails if the table's own sample does not build either.
fn check_host(builder: &Builder, failed: &Recipe, workshop: &Workshop) -> Result<(), Error> {
    let Some(language) = failed.language.filter(|it| !it.sample.is_empty() && !failed.is_scripted) else {
        return Ok(());
    };
    let sound = || builder.sound_languages.lock();
    if sound().contains(&language.key) {
        return Ok(());
    }
    let recipe = Recipe::in_language(builder, language, &sample(language), Tree::new(), None)?;
    match attempt(builder, &recipe, workshop, builder.limits(Some(language), None)) {
        Ok(_) => _ = sound().insert(language.key.clone()),
        Err(Error::Compile(message)) => {
            return Err(Error::Host(format!(
                "{} cannot be built here, not even a program that is known to be right; \
                 repair its toolchain, or name what it must read with --expose\n{}",
                language.name,
                Names::new(workshop, &recipe).tidy(&message)
            )));
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

fn sample(language: &Language) -> Gathered {
    let tree = Tree::from([("sample".into(), format!("{}\n", language.sample).into())]);
    Gathered { tree, lone: Some("sample".into()), ..Gathered::default() }
}

/// Whether Python 2 is installed must not decide a verdict, so unless it was asked for it only earns a hint.
fn older_dialect(
    builder: &Builder,
    plan: &Plan,
    failed: &Recipe,
    workshop: &Workshop,
    limits: Limits,
) -> Option<String> {
    let older = builder.languages.get(&failed.language.filter(|_| !failed.is_scripted)?.older)?;
    let recipe = Recipe::in_language(builder, older, &plan.own, Tree::new(), None).ok()?;
    attempt(builder, &recipe, workshop, limits).ok()?;
    Some(format!(
        "\nThis is valid {}. To run it as that, end its name in .{} or start it with `#!/usr/bin/env {}`.",
        older.name,
        older.endings.first()?,
        older.commands.first()?
    ))
}

fn with_notes(notes: &[String], message: &str) -> String {
    notes.iter().map(String::as_str).chain([message]).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
