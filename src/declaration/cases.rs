//! Decides which cases a declaration generates, and what they are called.

use std::collections::{BTreeSet, HashSet};

use super::draw::{Draft, Failure, Params};
use super::largest::{self, Measure, Sizes};
use super::plan::{Axis, MAX_NAME_BYTES, Plan, Target, is_portable};
use super::spec::{Form, Kind, Spec, Variable};
use super::{Declaration, Error};
use crate::base::units::{self, GIB};

/// Up to this many variables, every combination of their bounds is a case.
const MAX_FULLY_CROSSED: usize = 6;
/// With more bytes than this in the largest edge case, only three variables are fully crossed.
const LARGE_CASE_BYTES: usize = 100_000;
const MAX_TOTAL_BYTES: u64 = GIB;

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
    /// The inputs written out in the plan, then the edge cases and the `cross` cases.
    pub fn planned(declaration: Option<&Declaration>, plan: &Plan) -> Result<Self, Error> {
        let mut cases = Self::default();
        for (name, text) in &plan.inputs {
            let as_written = || Ok(format!("{}\n", text.strip_suffix('\n').unwrap_or(text)));
            let normalised = declaration.map_or_else(as_written, |declaration| declaration.tidy(text));
            let text = normalised.map_err(|invalid| Error::Plan(format!("the input `{name}`, {invalid}")))?;
            cases.add_written(name, text)?;
        }
        let Some(Declaration { spec, .. }) = declaration else { return Ok(cases) };
        if plan.edges {
            for params in edge_cases(spec, plan) {
                cases.add_if_possible(&params.name, params.draw(spec))?;
            }
        }
        for params in plan.crosses(spec)?.into_iter().flat_map(|axes| cross(spec, plan, &axes)) {
            cases.add_drawn(spec, &params)?;
        }
        if !plan.edges {
            return Ok(cases);
        }
        let subtasks = spec.subtasks.iter().enumerate();
        for params in subtasks.flat_map(|(at, name)| corners(spec, plan, Some(at), &format!("edge-{name}"))) {
            cases.add_if_possible(&params.name, params.mended(spec, params.draft(spec)))?;
        }
        for params in branch_corners(spec, plan) {
            // The rules may allow no input that has only such rows.
            if let Ok(text) = params.mended(spec, params.draft(spec)) {
                cases.add(&params.name, text, true)?;
            }
        }
        Ok(cases)
    }

    /// As many as the plan asks for, and as many again inside each subtask.
    pub fn add_random(&mut self, Declaration { spec, .. }: &Declaration, plan: &Plan) -> Result<(), Error> {
        random(spec, plan, None).try_for_each(|params| self.add_drawn(spec, &params))?;
        if plan.random == 0 {
            return Ok(());
        }
        let mut subtasks = Vec::from_iter((0..spec.subtasks.len()).map(|subtask| Sizes::new(spec, subtask)));
        for (subtask, sizes) in subtasks.iter().enumerate() {
            self.add_random_in(spec, Vec::from_iter(random(spec, plan, Some(subtask))), sizes)?;
        }
        largest::measure(
            spec,
            &mut subtasks,
            self.inputs.iter().map(|input| &input.text).enumerate().rev(),
            |_, _| true,
        );
        subtasks
            .into_iter()
            .enumerate()
            .try_for_each(|(subtask, sizes)| self.add_large(spec, plan, subtask, sizes))
    }

    /// Adds a subtask's random cases. Users have committed them, so those that were reduced are drawn anew only if
    /// most are small, or all together lack a size.
    fn add_random_in(&mut self, spec: &Spec, all: Vec<Params>, sizes: &Sizes) -> Result<(), Error> {
        // Stops at the first failure: the next would most likely fail too, and as slowly.
        let mut failure = Failure::Stuck;
        let drafts = all.iter().map_while(|params| params.draft(spec).map_err(|cause| failure = cause).ok());
        let mut drafts = Vec::from_iter(drafts);
        if drafts.iter().any(|draft| draft.is_reduced) {
            let mut together = sizes.clone();
            for draft in &mut drafts {
                let mut alone = sizes.clone();
                if let Some(measure) = Measure::of(spec, &draft.text) {
                    alone.add(&measure);
                    together.add(&measure);
                }
                draft.is_reduced &= alone.lacking().next().is_some();
            }
            let small = drafts.iter().filter(|draft| draft.is_reduced).count();
            if small * 2 <= drafts.len() && together.lacking().next().is_none() {
                drafts.iter_mut().for_each(|draft| draft.is_reduced = false);
            }
        }
        let drafts = drafts.into_iter().map(Ok).chain(std::iter::repeat(failure).map(Err::<Draft, _>));
        for (params, draft) in all.iter().zip(drafts) {
            if !self.add_if_possible(&params.name, params.mended(spec, draft))? {
                break;
            }
        }
        Ok(())
    }

    /// Adds a case for each size that no case in the subtask has large, if it can draw a larger one.
    fn add_large(&mut self, spec: &Spec, plan: &Plan, subtask: usize, mut sizes: Sizes) -> Result<(), Error> {
        for variable in Vec::from_iter(sizes.lacking().map(|size| size.variable)) {
            for others in [Target::Max, Target::Min] {
                let Some(size) = sizes.lacking().find(|size| size.variable == variable) else { break };
                let params = with_large(spec, plan, subtask, variable, others);
                if let Ok(text) = params.fit(spec)
                    && let Some(measure) =
                        Measure::of(spec, &text).filter(|it| it.greatest[variable] > size.reached)
                {
                    sizes.add(&measure);
                    self.add(&params.name, text, true)?;
                }
            }
        }
        Ok(())
    }

    pub fn add_written(&mut self, name: &str, text: String) -> Result<(), Error> {
        self.add(name, text, false)
    }

    fn add_drawn(&mut self, spec: &Spec, params: &Params) -> Result<(), Error> {
        let text = params.draw(spec).map_err(|cause| Error::Draw { name: params.name.clone(), cause })?;
        self.add(&params.name, text, true)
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

    /// Skips a duplicate input, and adds a number to a name that is taken.
    fn add(&mut self, name: &str, text: String, is_drawn: bool) -> Result<(), Error> {
        if !self.seen.insert(blake3::hash(text.as_bytes())) {
            return Ok(());
        }
        self.bytes += text.len() as u64;
        if self.bytes > MAX_TOTAL_BYTES {
            let limit = units::show_size(MAX_TOTAL_BYTES);
            return Err(Error::Plan(format!(
                "the cases are past the limit of {limit} in all; ask for fewer"
            )));
        }
        let (stem, mut copies) = (portable(name), 1);
        let mut name = stem.clone();
        // Names are compared in lower case, since some file systems are case-insensitive.
        while !self.lower_case_names.insert(name.to_ascii_lowercase()) {
            copies += 1;
            name = format!("{stem}-{copies}");
        }
        self.inputs.push(Generated { name, text, is_drawn });
        Ok(())
    }
}

/// The variables whose two bounds differ. Of a group that is drawn as a whole, only the first is listed.
fn varying_variables(spec: &Spec) -> Vec<usize> {
    let can_move = |at: &usize| match &spec.variables[*at] {
        _ if spec.columns().any(|group| group.variables[1..].contains(at)) => false,
        Variable { kind: Kind::Index, .. } => false,
        Variable { kind: Kind::Word(_), .. } => true,
        Variable { low, high, .. } => low.expression != high.expression,
    };
    (0..spec.variables.len()).filter(can_move).collect()
}

/// The cases that put the variables at their bounds.
fn edge_cases(spec: &Spec, plan: &Plan) -> Vec<Params> {
    let variables = varying_variables(spec);
    let params = |is_high: &dyn Fn(usize) -> bool| {
        let target = |place| {
            if is_high(place) { ("max".to_owned(), Target::Max) } else { ("min".to_owned(), Target::Min) }
        };
        let targets = variables.iter().enumerate().map(|(place, &variable)| (variable, target(place)));
        with_targets(spec, plan, "edge", targets)
    };
    let count = variables.len();
    let is_large = || params(&|_| true).draw(spec).map_or(true, |text| text.len() > LARGE_CASE_BYTES);
    if count <= 3 || count <= MAX_FULLY_CROSSED && !is_large() {
        return (0..1_usize << count)
            .map(|bits| params(&|place| bits >> (count - 1 - place) & 1 == 1))
            .collect();
    }
    // Pairwise coverage: two indices differ in some bit, so every two variables meet in all four combinations.
    let splits = (0..count.next_power_of_two().ilog2()).flat_map(|bit| [(bit, 0), (bit, 1)]);
    let mixed = splits.map(|(bit, side)| params(&|place| place >> bit & 1 == side));
    [params(&|_| false), params(&|_| true)].into_iter().chain(mixed).collect()
}

/// The two cases with every variable at its minimum, and at its maximum.
fn corners(spec: &Spec, plan: &Plan, subtask: Option<usize>, prefix: &str) -> [Params; 2] {
    [("min", Target::Min), ("max", Target::Max)].map(|(end, target)| Params {
        subtask,
        targets: vec![Some(target); spec.variables.len()],
        ..Params::random(spec, plan.seed, format!("{prefix}-{end}"))
    })
}

/// For each `if`, the least and the greatest input in which it always holds. A subtask gets those of the `if`s
/// whose variables it names.
fn branch_corners(spec: &Spec, plan: &Plan) -> Vec<Params> {
    let mut all = Vec::new();
    for (at, branch) in spec.repeats.iter().enumerate().filter(|(_, repeat)| repeat.form == Form::If) {
        let Some(first) = spec.first_variable_in(at) else { continue };
        let is_inside = |variable: &usize| spec.variables[*variable].scope.contains(&at);
        let rules = spec.rules.iter().filter(|rule| spec.named_in(&rule.test).iter().any(is_inside));
        let subtasks = BTreeSet::from_iter(rules.map(|rule| rule.subtask).chain([None]));
        for subtask in subtasks {
            let prefix =
                subtask.map_or("edge".to_owned(), |subtask| format!("edge-{}", spec.subtasks[subtask]));
            let prefix = format!("{prefix}-with_{}", spec.variables[first].name);
            let entered = [&branch.scope[..], &[at]].concat();
            all.extend(
                corners(spec, plan, subtask, &prefix)
                    .map(|params| Params { entered: entered.clone(), ..params }),
            );
        }
    }
    all
}

/// A random case with one size at its greatest, in as few rounds as can be. The other sizes get `others`.
fn with_large(spec: &Spec, plan: &Plan, subtask: usize, size: usize, others: Target) -> Params {
    let variable = &spec.variables[size];
    let name = format!("random-{}-large_{}", spec.subtasks[subtask], variable.name);
    let mut params = Params {
        subtask: Some(subtask),
        entered: variable.scope.clone(),
        ..Params::random(spec, plan.seed, name)
    };
    spec.counting_variables().for_each(|at| params.targets[at] = Some(others.clone()));
    spec.counts_around(size).into_iter().for_each(|at| params.targets[at] = Some(Target::Min));
    params.targets[size] = Some(Target::Max);
    params
}

fn cross(spec: &Spec, plan: &Plan, axes: &[Axis]) -> Vec<Params> {
    let mut rows = vec![Vec::new()];
    for axis in axes {
        let extend = |row: Vec<_>| {
            axis.targets.iter().map(move |target| [&row[..], &[(axis.variable, target.clone())]].concat())
        };
        rows = rows.into_iter().flat_map(extend).collect();
    }
    rows.into_iter().map(|row| with_targets(spec, plan, "cross", row)).collect()
}

/// A case named after its targets, each of which is a variable, its text and its value.
fn with_targets(
    spec: &Spec,
    plan: &Plan,
    prefix: &str,
    targets: impl IntoIterator<Item = (usize, (String, Target))>,
) -> Params {
    let mut params = Params::random(spec, plan.seed, prefix.to_owned());
    for (variable, (text, target)) in targets {
        params.name += &format!("-{}_{text}", spec.variables[variable].name);
        params.targets[variable] = Some(target);
    }
    params
}

fn random(spec: &Spec, plan: &Plan, subtask: Option<usize>) -> impl Iterator<Item = Params> {
    let prefix = subtask.map_or("random".to_owned(), |subtask| format!("random-{}", spec.subtasks[subtask]));
    (1..=plan.random).map(move |number| Params {
        subtask,
        ..Params::random(spec, plan.seed, format!("{prefix}-{number:02}"))
    })
}

/// The name in the characters that a Kattis package allows, and short enough for any file system.
fn portable(name: &str) -> String {
    let spelled =
        name.replace(' ', "").replace('+', "plus").replace('*', "x").replace('/', "over").replace('^', "pow");
    let plain = spelled.replace(|letter| !is_portable(letter), "_");
    if plain.len() <= MAX_NAME_BYTES {
        return plain;
    }
    format!("{}-{}", &plain[..MAX_NAME_BYTES - 9], &blake3::hash(name.as_bytes()).to_hex()[..8])
}
