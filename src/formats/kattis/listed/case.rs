//! Reads one case of `generators.yaml`: where its input and its answer come from.

use super::{Answer, ListedCase, REMEDY, command};
use crate::formats::Error;
use crate::formats::kattis::metadata::Package;
use crate::formats::kattis::yaml::Value;
use crate::model::InputRecipe;

/// Any of these makes a map a case.
const KEYS: [&str; 15] = [
    "generate",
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
pub const SHARED_KEYS: [&str; 5] = ["solution", "random_salt", "retries", "visualizer", "type"];
const MAX_COUNT: usize = 100;

pub struct Context<'a> {
    pub package: &'a Package<'a>,
    /// The root's `generators`.
    pub generators: Value<'a>,
}

/// What a folder passes on to what is in it.
#[derive(Clone, Copy, Default)]
pub struct Inherited<'a> {
    /// An empty value turns it off.
    solution: Option<Value<'a>>,
    salt: &'a str,
}

impl<'a> Inherited<'a> {
    pub fn overridden_by(self, node: Value<'a>) -> Result<Self, Error> {
        let entry = |key| node.entries().unwrap_or_default().into_iter().rfind(|entry| entry.key == key);
        let salt = entry("random_salt").map(|salt| if salt.is_empty() { Ok("") } else { salt.text() });
        Ok(Self {
            solution: entry("solution").or(self.solution),
            salt: salt.transpose()?.unwrap_or(self.salt),
        })
    }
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
            node.refuse_unknown_keys(&[&KEYS[..], &SHARED_KEYS].concat())?;
        }
        let Inherited { solution, salt } = inherited.overridden_by(node)?;
        // In older files, a text that ends in `.in` is a copy.
        let (copy, generate) = match node.text().map(|text| text.strip_suffix(".in")) {
            Ok(Some(stem)) => (Some(stem), None),
            Ok(None) => (None, Some(node)),
            Err(_) => (node.read("copy", Value::text)?, node.get("generate")),
        };
        let copied = |extension: &str| {
            copy.map_or(Ok(None), |stem| contents.find(format!("generators/{stem}.{extension}")))
        };
        let stored = |extension: &str| contents.find(format!("data/{origin}.{extension}"));
        let unsupported =
            |what: &str| Error::unsupported(node.path, format!("the case {origin}, {what},"), REMEDY);

        let place = contents.root.join(format!("data/{origin}.in"));
        let (input, recipe, stored_answer) = if let Some(input) = stored("in")? {
            (input, None, stored("ans")?)
        } else if let Some(text) = node.read("in", literal)? {
            (place, Some(InputRecipe::Text(text)), None)
        } else if let Some(input) = copied("in")? {
            (input, None, None)
        } else if let Some(generate) = generate {
            (place, Some(InputRecipe::Invoked(command::read(self, generate, salt, count)?)), None)
        } else if origin.starts_with("sample/") && self.is_only_shown(node, copy) {
            return Ok(None);
        } else {
            return Err(Error::invalid(node.path, format!("the input of {origin} is missing; add it")));
        };
        if stored_answer.is_none() && copied("yaml")?.is_some() {
            return Err(unsupported("which copies a .yaml file"));
        }
        if stored_answer.is_none() && generate.is_some() && recipe.as_ref().is_none_or(is_text) {
            // The generator might write the answer.
            return Err(unsupported("which has both a generator and an input"));
        }
        let answer = if let Some(file) = stored_answer {
            Answer::File(file)
        } else if let Some(text) = node.read("ans", literal)? {
            Answer::Text(text)
        } else if let Some(file) = copied("ans")? {
            Answer::File(file)
        } else if self.package.is_interactive || self.package.is_multi_pass {
            Answer::Text(String::new())
        } else if solution.is_some_and(Value::is_empty) {
            return Err(unsupported("which has no answer and no `solution`"));
        } else {
            Answer::Solution(solution.map(Value::text).transpose()?.map(str::to_owned))
        };
        let settings = node.read("yaml", |settings| settings.embedded(constants))?;
        Ok(Some(ListedCase { origin, input, recipe, answer, settings }))
    }

    fn is_only_shown(&self, node: Value, copy: Option<&str>) -> bool {
        let generators = self.package.contents.root.join("generators");
        let is_copied = |kind| copy.is_some_and(|stem| generators.join(format!("{stem}.{kind}")).exists());
        ["interaction", "in.statement"].into_iter().any(|kind| node.get(kind).is_some() || is_copied(kind))
    }
}

fn is_text(recipe: &InputRecipe) -> bool {
    matches!(recipe, InputRecipe::Text(_))
}

fn literal(value: Value) -> Result<String, Error> {
    let text = value.text()?;
    Ok(if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") })
}
