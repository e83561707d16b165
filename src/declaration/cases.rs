//! Decides which cases a declaration generates, and what they are called.

use std::collections::HashSet;

use super::draw::{Failure, Recipe};
use super::form::{Form, Kind, Variable};
use super::plan::{Aim, Axis, MAX_NAME, Plan, is_portable};
use super::{Declaration, Error};
use crate::base::units::{self, GIB};

/// Up to this many variables, their bounds are crossed in every way.
const MAX_FULLY_CROSSED: usize = 6;
/// With more bytes than this in the largest edge case, only three variables are fully crossed.
const LARGE_CASE: usize = 100_000;
const MAX_BYTES: u64 = GIB;

/// The generated inputs, no two of them alike.
#[derive(Debug, Default)]
pub struct Cases {
    pub inputs: Vec<Generated>,
    /// About the cases that had to be left out.
    pub notices: Vec<String>,
    seen: HashSet<blake3::Hash>,
    lower_case_names: HashSet<String>,
    bytes: u64,
}

#[derive(Debug)]
pub struct Generated {
    /// A portable file name.
    pub name: String,
    pub text: String,
    /// Whether it comes from the declaration, and not from a person or a program.
    pub is_drawn: bool,
}

impl Cases {
    /// The inputs that the plan spells out, then the edge cases and the crossed ones.
    pub fn planned(declaration: Option<&Declaration>, plan: &Plan) -> Result<Self, Error> {
        let mut cases = Self::default();
        for (name, text) in &plan.inputs {
            let as_written = || Ok(format!("{}\n", text.strip_suffix('\n').unwrap_or(text)));
            let tidied = declaration.map_or_else(as_written, |declaration| declaration.tidy(text));
            cases.add_written(
                name,
                tidied.map_err(|invalid| Error::Plan(format!("the input `{name}`, {invalid}")))?,
            )?;
        }
        let Some(Declaration { form }) = declaration else { return Ok(cases) };
        for recipe in edge_cases(form, plan) {
            cases.add_if_possible(&recipe.name, recipe.draw(form))?;
        }
        for recipe in plan.crosses(form)?.into_iter().flat_map(|axes| cross(form, plan, &axes)) {
            cases.add_drawn(form, &recipe)?;
        }
        for recipe in (0..form.subtasks.len()).flat_map(|subtask| corners(form, plan, subtask)) {
            cases.add_if_possible(&recipe.name, recipe.draw(form))?;
        }
        Ok(cases)
    }

    /// As many as the plan asks for, and as many again inside each subtask.
    pub fn add_random(&mut self, Declaration { form }: &Declaration, plan: &Plan) -> Result<(), Error> {
        random(form, plan, None).try_for_each(|recipe| self.add_drawn(form, &recipe))?;
        for subtask in 0..form.subtasks.len() {
            for recipe in random(form, plan, Some(subtask)) {
                // The next would most likely fail too, and as slowly.
                if !self.add_if_possible(&recipe.name, recipe.draw(form))? {
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn add_written(&mut self, name: &str, text: String) -> Result<(), Error> {
        self.add(name, text, false)
    }

    fn add_drawn(&mut self, form: &Form, recipe: &Recipe) -> Result<(), Error> {
        let text = recipe.draw(form).map_err(|cause| Error::Draw { name: recipe.name.clone(), cause })?;
        self.add(&recipe.name, text, true)
    }

    fn add_if_possible(&mut self, name: &str, drawn: Result<String, Failure>) -> Result<bool, Error> {
        match drawn {
            Ok(text) => self.add(name, text, true).map(|()| true),
            Err(cause) => {
                self.notices.push(format!("the case {name} is left out: {cause}"));
                Ok(false)
            }
        }
    }

    /// Passes over an input that it has already, and numbers a name that is taken.
    fn add(&mut self, name: &str, text: String, is_drawn: bool) -> Result<(), Error> {
        if !self.seen.insert(blake3::hash(text.as_bytes())) {
            return Ok(());
        }
        self.bytes += text.len() as u64;
        if self.bytes > MAX_BYTES {
            let limit = units::show_size(MAX_BYTES);
            return Err(Error::Plan(format!(
                "the cases are past the limit of {limit} in all; ask for fewer"
            )));
        }
        let (stem, mut copies) = (portable(name), 1);
        let mut name = stem.clone();
        // Some file systems do not tell letter cases apart.
        while !self.lower_case_names.insert(name.to_ascii_lowercase()) {
            copies += 1;
            name = format!("{stem}-{copies}");
        }
        self.inputs.push(Generated { name, text, is_drawn });
        Ok(())
    }
}

/// The variables that have two bounds to be at. Of a group that is drawn as a whole, the first stands for all.
fn movable(form: &Form) -> Vec<usize> {
    let can_move = |at: &usize| match &form.variables[*at] {
        _ if form.columns().any(|group| group.variables[1..].contains(at)) => false,
        Variable { kind: Kind::Index, .. } => false,
        Variable { kind: Kind::Word(_), .. } => true,
        Variable { low, high, .. } => low.expression != high.expression,
    };
    (0..form.variables.len()).filter(can_move).collect()
}

/// The cases that put the variables at their bounds.
fn edge_cases(form: &Form, plan: &Plan) -> Vec<Recipe> {
    let variables = movable(form);
    let recipe = |is_high: &dyn Fn(usize) -> bool| {
        let aim = |place| {
            if is_high(place) { ("max".to_owned(), Aim::Most) } else { ("min".to_owned(), Aim::Least) }
        };
        aimed(
            form,
            plan,
            "edge",
            variables.iter().enumerate().map(|(place, &variable)| (variable, aim(place))),
        )
    };
    let count = variables.len();
    let is_large = || recipe(&|_| true).draw(form).map_or(true, |text| text.len() > LARGE_CASE);
    if count <= 3 || count <= MAX_FULLY_CROSSED && !is_large() {
        return (0..1_usize << count)
            .map(|bits| recipe(&|place| bits >> (count - 1 - place) & 1 == 1))
            .collect();
    }
    // Two places differ in some bit, so every two variables meet in all four ways.
    let splits = (0..count.next_power_of_two().ilog2()).flat_map(|bit| [(bit, 0), (bit, 1)]);
    let mixed = splits.map(|(bit, side)| recipe(&|place| place >> bit & 1 == side));
    [recipe(&|_| false), recipe(&|_| true)].into_iter().chain(mixed).collect()
}

/// Everything at its least, and at its most, within a subtask.
fn corners(form: &Form, plan: &Plan, subtask: usize) -> [Recipe; 2] {
    [("min", Aim::Least), ("max", Aim::Most)].map(|(end, aim)| Recipe {
        subtask: Some(subtask),
        aims: vec![Some(aim); form.variables.len()],
        ..Recipe::random(form, plan.seed, format!("edge-{}-{end}", form.subtasks[subtask]))
    })
}

fn cross(form: &Form, plan: &Plan, axes: &[Axis]) -> Vec<Recipe> {
    let mut rows = vec![Vec::new()];
    for axis in axes {
        let extend = |row: Vec<_>| {
            axis.aims.iter().map(move |aim| [&row[..], &[(axis.variable, aim.clone())]].concat())
        };
        rows = rows.into_iter().flat_map(extend).collect();
    }
    rows.into_iter().map(|row| aimed(form, plan, "cross", row)).collect()
}

/// A recipe named after its aims, each of which is a variable, its text and its meaning.
fn aimed(
    form: &Form,
    plan: &Plan,
    prefix: &str,
    aims: impl IntoIterator<Item = (usize, (String, Aim))>,
) -> Recipe {
    let mut recipe = Recipe::random(form, plan.seed, prefix.to_owned());
    for (variable, (text, aim)) in aims {
        recipe.name += &format!("-{}_{text}", form.variables[variable].name);
        recipe.aims[variable] = Some(aim);
    }
    recipe
}

fn random(form: &Form, plan: &Plan, subtask: Option<usize>) -> impl Iterator<Item = Recipe> {
    let prefix = subtask.map_or("random".to_owned(), |subtask| format!("random-{}", form.subtasks[subtask]));
    (1..=plan.random).map(move |number| Recipe {
        subtask,
        ..Recipe::random(form, plan.seed, format!("{prefix}-{number:02}"))
    })
}

/// In the characters that a Kattis package allows, and short enough for any file system.
fn portable(name: &str) -> String {
    let spelled =
        name.replace(' ', "").replace('+', "plus").replace('*', "x").replace('/', "over").replace('^', "pow");
    let plain = spelled.replace(|letter| !is_portable(letter), "_");
    if plain.len() <= MAX_NAME {
        return plain;
    }
    format!("{}-{}", &plain[..MAX_NAME - 9], &blake3::hash(name.as_bytes()).to_hex()[..8])
}
