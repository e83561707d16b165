//! Reads `[expect]` in a problem.toml: what each jury submission must earn.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::slice;

use toml::Value;

use super::Fault;
use super::format::File;
use super::settings::Reader;
use crate::model::{ExpectedResult, Verdict};

const VERDICTS: [Verdict; 6] = {
    use Verdict::*;
    [Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError]
};

impl Reader<'_> {
    pub fn expected(&self, file: &File) -> Result<BTreeMap<String, ExpectedResult>, Fault> {
        let names = Vec::from_iter(file.subtasks.iter().map(|subtask| subtask.name.get_ref().as_str()));
        let mut all = BTreeMap::new();
        for (submission, expect) in &file.expect {
            let score = expect.score.as_ref().map(|score| {
                let remedy = "`score` is a number, or a list of the least and the most, such as [30, 45]";
                range(score.get_ref()).ok_or_else(|| self.fault(score.span(), remedy))
            });
            let mut subtasks = Vec::new();
            for (name, value) in &expect.subtasks {
                if !names.contains(&name.as_str()) {
                    let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                    return Err(self
                        .fault(value.span(), format!("`{name}` is not a subtask; the problem has {known}")));
                }
                let remedy = || {
                    let known = VERDICTS.map(Verdict::code).join(", ");
                    self.fault(
                        value.span(),
                        format!("give `{name}` one of {known} in quotes, or a list of them"),
                    )
                };
                subtasks.push((name.clone(), verdicts(value.get_ref()).ok_or_else(remedy)?));
            }
            let name = submission.replace('\\', "/");
            let name = name.strip_prefix("submissions/").unwrap_or(&name).trim_end_matches('/');
            all.insert(name.to_owned(), ExpectedResult { score: score.transpose()?, subtasks });
        }
        Ok(all)
    }
}

fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(slice::from_ref(value), Vec::as_slice)
}

fn range(value: &Value) -> Option<RangeInclusive<f64>> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|integer| integer as f64));
    let range = match as_list(value) {
        [exact] => number(exact)?..=number(exact)?,
        [least, most] => number(least)?..=number(most)?,
        _ => return None,
    };
    (!range.is_empty()).then_some(range)
}

fn verdicts(value: &Value) -> Option<Vec<Verdict>> {
    let verdict = |value: &Value| {
        let code = value.as_str()?;
        VERDICTS.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code))
    };
    as_list(value).iter().map(verdict).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}
