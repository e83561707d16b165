//! Reads one case of `generators.yaml`: where its input and its answer come from.

use std::collections::BTreeMap;

use super::{Answer, Content, ListedCase, REMEDY, Solution, command, is_judged};
use crate::formats::Error;
use crate::formats::kattis::metadata::Package;
use crate::formats::kattis::yaml::{Document, Value};
use crate::model::{InputRecipe, Invocation};

/// Any of these makes a map a case.
const KEYS: [&str; 16] = [
    "generate",
    // The older name of `generate`.
    "input",
    "copy",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "interaction",
    "yaml",
    "hint",
    "desc",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
/// For cases and folders alike.
const SHARED_KEYS: [&str; 5] = ["solution", "random_salt", "retries", "visualizer", "type"];
const MAX_COUNT: usize = 100;

pub struct Context<'a> {
    pub package: &'a Package<'a>,
    /// The root's `generators`.
    pub generators: Value<'a>,
    pub has_quoting: bool,
}

/// What a folder passes on to what is in it.
#[derive(Clone, Copy, Default)]
pub struct Inherited<'a> {
    /// An empty value turns it off.
    solution: Option<Value<'a>>,
    pub salt: &'a str,
    /// The attempts after the first.
    pub retries: u32,
}

impl<'a> Inherited<'a> {
    pub fn overridden_by(self, node: Value<'a>) -> Result<Self, Error> {
        let entry = |key| node.entries().unwrap_or_default().into_iter().rfind(|entry| entry.key == key);
        let salt = entry("random_salt").map(|salt| if salt.is_empty() { Ok("") } else { salt.text() });
        let retries = node.read("retries", |attempts| {
            attempts.parse("a whole number from 1", |text| text.parse::<u32>().ok()?.checked_sub(1))
        })?;
        Ok(Self {
            solution: entry("solution").or(self.solution),
            salt: salt.transpose()?.unwrap_or(self.salt),
            retries: retries.unwrap_or(self.retries),
        })
    }

    pub fn solution(self) -> Result<Solution, Error> {
        Ok(match self.solution {
            None => Solution::Accepted,
            Some(value) if value.is_empty() => Solution::Off,
            Some(path) => Solution::At(path.text()?.trim_start_matches('/').to_owned()),
        })
    }
}

/// BAPCtools ignores a key that it does not know. One with a value may be a newer version's, so it is refused.
pub fn refuse_unknown_keys(node: Value, known: &[&str]) -> Result<(), Error> {
    let empty = node.entries()?.into_iter().filter(|entry| entry.is_empty()).map(|entry| entry.key);
    node.refuse_unknown_keys(&Vec::from_iter(known.iter().chain(&SHARED_KEYS).copied().chain(empty)))
}

pub fn is_case(node: Value) -> bool {
    !node.is_map() || node.entries().unwrap_or_default().iter().any(|entry| KEYS.contains(&entry.key))
}

/// Each value of `count`, with what it adds to the case's name.
pub fn counts(node: Value) -> Result<Vec<(Option<i64>, String)>, Error> {
    let Some(count) = node.get("count") else { return Ok(vec![(None, String::new())]) };
    let expected = format!("a number, a list or a range such as 3..=7, of 1 to {MAX_COUNT} cases");
    let values: Vec<i64> = if count.is_list() {
        let items = count.items().into_iter();
        items.map(|item| item.parse(&expected, |text| text.parse().ok())).collect::<Result<_, _>>()?
    } else {
        count.parse(&expected, |text| {
            let (first, last) = text.split_once("..=").unwrap_or(("1", text));
            Some((first.parse::<i64>().ok()?..=last.parse().ok()?).take(MAX_COUNT + 1).collect())
        })?
    };
    let (Some(least), Some(most), ..=MAX_COUNT) = (values.iter().min(), values.iter().max(), values.len())
    else {
        return Err(count.must_be(&expected));
    };
    let is_consecutive = most.abs_diff(*least) == values.len() as u64 - 1;
    let width = if is_consecutive { least.to_string().len().max(most.to_string().len()) } else { 0 };
    Ok(values.iter().map(|&value| (Some(value), format!("-{value:0width$}"))).collect())
}

impl Context<'_> {
    /// `None` for a sample that is only shown.
    pub fn case(
        &self,
        origin: String,
        node: Value,
        count: Option<i64>,
        inherited: Inherited,
    ) -> Result<Option<ListedCase>, Error> {
        let Package { contents, constants, .. } = self.package;
        if node.is_map() {
            refuse_unknown_keys(node, &KEYS)?;
        }
        let inherited = inherited.overridden_by(node)?;
        // In older files, a text that ends in `.in` is a copy.
        let (copy, command) = match node.text().map(|text| text.strip_suffix(".in")) {
            Ok(Some(stem)) if !stem.contains(' ') => (Some(stem), None),
            Ok(_) => (None, Some(node)),
            Err(_) => (node.read("copy", Value::text)?, node.get("generate").or(node.get("input"))),
        };
        let copy = copy.map(|stem| stem.strip_suffix(".in").unwrap_or(stem));
        let copied = |extension: &str| {
            copy.map_or(Ok(None), |stem| contents.find(format!("generators/{stem}.{extension}")))
        };
        let stored = |extension: &str| contents.find(format!("data/{origin}.{extension}"));
        let stored_input = stored("in")?;
        let content = |extension: &str| -> Result<_, Error> {
            // A stored file is of no use without its input.
            if let Some(file) = stored(extension)?.filter(|_| stored_input.is_some()) {
                return Ok(Some(Content::File(file)));
            }
            match node.read(extension, literal)? {
                Some(text) => Ok(Some(Content::Text(text))),
                None => Ok(copied(extension)?.map(Content::File)),
            }
        };

        let (input, answer, output) = (content("in")?, content("ans")?, content("out")?);
        let invocation = || command.map(|command| command::read(self, command, inherited, count)).transpose();
        // The generator may write the answer, so it runs for a case that lacks only that.
        let needs_generator = command.is_some() && answer.is_none() && is_judged(&origin);
        let place = contents.root.join(format!("data/{origin}.in"));
        let (input, recipe) = match input {
            Some(_) if needs_generator && (node.get("in").is_some() || copied("in")?.is_some()) => {
                let what = format!("the case {origin}, which has both a generator and an input,");
                return Err(Error::unsupported(node.path, what, REMEDY));
            }
            Some(Content::Text(text)) => (place, Some(InputRecipe::Text(text))),
            Some(Content::File(file)) if needs_generator => (
                file,
                invocation()?.map(|run| InputRecipe::Invoked(Invocation { is_input_stored: true, ..run })),
            ),
            Some(Content::File(file)) => (file, None),
            None if let Some(run) = invocation()? => {
                let answer_file = run.answer_file.clone().filter(|_| answer.is_none());
                (place, Some(InputRecipe::Invoked(Invocation { answer_file, ..run })))
            }
            None if origin.starts_with("sample/") && self.is_only_shown(node, copy) => return Ok(None),
            None => {
                return Err(Error::invalid(node.path, format!("the input of {origin} is missing; add it")));
            }
        };
        let answer = match answer {
            Some(content) => Answer::Given(content),
            None if self.package.is_interactive || self.package.is_multi_pass => {
                Answer::Given(Content::Text(String::new()))
            }
            None => Answer::Computed(inherited.solution()?),
        };
        let settings = match node.read("yaml", |settings| settings.embedded(constants))? {
            None => copied("yaml")?.map(|file| Document::read(&file, &BTreeMap::new())).transpose()?,
            written => written,
        };
        Ok(Some(ListedCase { origin, input, recipe, answer, output, settings }))
    }

    fn is_only_shown(&self, node: Value, copy: Option<&str>) -> bool {
        let generators = self.package.contents.root.join("generators");
        let is_copied = |kind| copy.is_some_and(|stem| generators.join(format!("{stem}.{kind}")).exists());
        ["interaction", "in.statement"].into_iter().any(|kind| node.get(kind).is_some() || is_copied(kind))
    }
}

fn literal(value: Value) -> Result<String, Error> {
    let text = value.text()?;
    Ok(if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") })
}
