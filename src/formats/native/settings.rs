//! Checks the values in a problem.toml and turns them into a `Problem`.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::Fault;
use super::format::{self, File, Program, Quantity};
use super::subtasks::SubtaskRule;
use crate::base::spelling;
use crate::base::units::{self, Limits};
use crate::compare::{Comparison, Mode, Tolerance};
use crate::formats::files::{file_name, testlib_of};
use crate::model::{Authoring, Checker, Checking, Files, Problem, Source, SubmissionRules, SubtaskScoring};

const MAX_POINTS: f64 = 1e9;

pub struct Settings {
    /// All but its cases, scoring and jury submissions.
    pub problem: Problem,
    pub comparison: Comparison,
    pub subtasks: Vec<SubtaskRule>,
    /// For a problem with no subtasks.
    pub scoring: SubtaskScoring,
}

/// Paths in `text` start from `folder`.
pub fn read(text: &str, folder: &Path) -> Result<Settings, Fault> {
    let (file, reader) = (format::parse(text)?, Reader { text, folder });
    let (comparison, checker) = reader.checking(&file)?;
    let tool =
        |program: &Option<Spanned<Program>>| program.as_ref().map(|program| reader.tool(program)).transpose();
    let programs = [&file.checker, &file.interactor, &file.reference, &file.generator, &file.validator];
    if let Some(other) = programs
        .into_iter()
        .flatten()
        .find(|one| one.get_ref().processes.is_some() || one.get_ref().io.is_some())
    {
        return Err(reader.fault(other.span(), "only a `manager` has `processes` or `io`"));
    }
    // Naming the default mode, as `judge new` does, does not turn on comparing of an interactor's output.
    let checking = if comparison.mode == Mode::default() { Checking::by(checker) } else { Checking::BuiltIn };
    let mut problem = Problem {
        name: file_name(folder).into_owned(),
        title: file.title.clone(),
        credit: file.source.clone(),
        license: file.license.clone(),
        root: folder.to_owned(),
        limits: reader.limits(&file)?,
        states_output_limit: file.output_limit.is_some(),
        task: reader.task(&file, checking)?,
        submissions: SubmissionRules { grader: reader.grader(&file)?, ..SubmissionRules::default() },
        authoring: Authoring {
            reference: tool(&file.reference)?,
            answers: file.answers.as_ref().map(|answers| *answers.get_ref()),
            generator: tool(&file.generator)?,
            script: reader.script(&file)?,
            expected: reader.expected(&file)?,
            ..Authoring::default()
        },
        ..Problem::default()
    };
    problem.timing.is_default = file.time_limit.is_none();
    reader.add_validators(&file, &mut problem)?;
    for (language, factor) in &file.time_factor {
        problem.timing.factors.insert(language.clone(), reader.quantity(factor, units::parse_factor)?);
    }
    let compares_numbers = problem.task.compares() && comparison.mode != Mode::Exact;
    if !compares_numbers && (file.abs_tol.is_some() || file.rel_tol.is_some()) {
        let notice = "the tolerance in problem.toml has no effect: `exact` and checker programs use none";
        problem.notices.push(notice.to_owned());
    }
    let subtasks = reader.subtasks(&file)?;
    (problem.authoring.declaration, problem.authoring.plan) = super::declared::read(text, &file)?;
    Ok(Settings { problem, comparison, subtasks, scoring: file.scoring.unwrap_or_default() })
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub folder: &'a Path,
}

impl Reader<'_> {
    pub fn fault(&self, span: Range<usize>, message: impl Display) -> Fault {
        Fault::at(self.text, span, message)
    }

    fn quantity<T, E: Display>(&self, value: &Quantity, parse: fn(&str) -> Result<T, E>) -> Result<T, Fault> {
        let written =
            value.get_ref().as_str().map_or_else(|| self.text[value.span()].replace('_', ""), str::to_owned);
        parse(&written).map_err(|cause| self.fault(value.span(), cause))
    }

    fn optional<T, E: Display>(
        &self,
        value: &Option<Quantity>,
        parse: fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Fault> {
        value.as_ref().map(|value| self.quantity(value, parse)).transpose()
    }

    fn limits(&self, file: &File) -> Result<Limits, Fault> {
        let usual = Limits::default();
        Ok(Limits {
            cpu: self.optional(&file.time_limit, units::parse_time)?.unwrap_or(usual.cpu),
            memory: self.optional(&file.memory_limit, units::parse_size)?.unwrap_or(usual.memory),
            output: self.optional(&file.output_limit, units::parse_size)?.unwrap_or(usual.output),
        })
    }

    fn checking(&self, file: &File) -> Result<(Comparison, Option<Checker>), Fault> {
        let tolerance =
            match (self.optional(&file.abs_tol, str::parse)?, self.optional(&file.rel_tol, str::parse)?) {
                (None, None) => Tolerance::default(),
                (absolute, relative) => Tolerance::new(absolute, relative),
            };
        let comparison = |mode| Comparison::new(mode, tolerance);
        let Some(program) = &file.checker else { return Ok((comparison(Mode::default()), None)) };
        let name = program.get_ref().path.as_deref().unwrap_or_default();
        let unknown = match name.parse() {
            Ok(mode) => return Ok((comparison(mode), None)),
            Err(unknown) => unknown,
        };
        if !name.is_empty() && !name.contains(['.', '/']) && !self.folder.join(name).exists() {
            let built_in = Mode::ALL.map(Mode::name);
            let guess = spelling::nearest(name, built_in).map(|name| format!("; did you mean `{name}`?"));
            return Err(self.fault(program.span(), format!("{unknown}{}", guess.unwrap_or_default())));
        }
        Ok((comparison(Mode::default()), Some(self.checker(program)?)))
    }

    pub fn checker(&self, program: &Spanned<Program>) -> Result<Checker, Fault> {
        let Program { convention, scores, .. } = *program.get_ref();
        Ok(Checker { program: self.source(program)?, convention, gives_scores: scores })
    }

    pub fn tool(&self, program: &Spanned<Program>) -> Result<Source, Fault> {
        if program.get_ref().convention.is_some() || program.get_ref().scores.is_some() {
            let message =
                "only a checker or an interactor has `scores`, and only they and a validator a `convention`";
            return Err(self.fault(program.span(), message));
        }
        self.source(program)
    }

    pub fn source(&self, spanned: &Spanned<Program>) -> Result<Source, Fault> {
        let program = spanned.get_ref();
        let path = match (&program.path, &program.solver) {
            (Some(path), None) if !path.is_empty() => {
                let missing = |cause| format!("cannot find `{path}` from the problem's folder: {cause}");
                let path = self.folder.join(path.replace('\\', "/"));
                path.metadata().map_err(|cause| self.fault(spanned.span(), missing(cause)))?;
                path
            }
            // It may be missing, which matters only to a case that has no answer.
            (None, Some(_)) => solver(),
            _ => return Err(self.fault(spanned.span(), "give the program either a `path` or a `solver`")),
        };
        let args = program.solver.iter().chain(&program.args).map(Into::into).collect();
        let resources = testlib_of(&path, Some(self.folder));
        Ok(Source::from(Files {
            args,
            has_resources_on_include_path: !resources.is_empty(),
            resources,
            root: Some(self.folder.to_owned()),
            language: program.language.clone(),
            ..Files::at(path)
        }))
    }

    fn subtasks(&self, file: &File) -> Result<Vec<SubtaskRule>, Fault> {
        let mut rules = Vec::<SubtaskRule>::new();
        for subtask in &file.subtasks {
            let (name, points) = (subtask.name.get_ref(), *subtask.points.get_ref());
            if name.trim().is_empty() || rules.iter().any(|rule| rule.name == *name) {
                let message = format!("`{name}`: give each subtask a name of its own");
                return Err(self.fault(subtask.name.span(), message));
            }
            if !(0.0..=MAX_POINTS).contains(&points) {
                let message = format!("`points` is {points}; give a number from 0 to {MAX_POINTS}");
                return Err(self.fault(subtask.points.span(), message));
            }
            let globs = subtask.cases.as_ref().map(|globs| {
                SubtaskRule::globs(globs.get_ref()).map_err(|cause| self.fault(globs.span(), cause))
            });
            let mut includes = Vec::new();
            for (included, span) in
                subtask.include.iter().flat_map(|list| list.get_ref().iter().map(|name| (name, list.span())))
            {
                let unknown =
                    || self.fault(span, format!("`include` names `{included}`, which is not a subtask"));
                includes.push(
                    file.subtasks
                        .iter()
                        .position(|other| other.name.get_ref() == included)
                        .ok_or_else(unknown)?,
                );
            }
            let has_other_cases = subtask.include.is_some() || subtask.script.is_some();
            let globs = globs.transpose()?;
            let selects_all = subtask.condition.is_some() || !has_other_cases;
            let scoring = subtask.scoring.or(file.scoring).unwrap_or_default();
            rules.push(SubtaskRule { name: name.clone(), points, globs, selects_all, includes, scoring });
        }
        Ok(rules)
    }
}

/// The `solver` beside this program. Cargo keeps test binaries and examples one folder further down.
fn solver() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    let beside = program.with_file_name("solver");
    let folder = program.parent().filter(|folder| folder.ends_with("deps") || folder.ends_with("examples"));
    folder.filter(|_| !beside.exists()).map_or(beside, |folder| folder.with_file_name("solver"))
}
