//! Reads `--adjust FILE`: the scores and comments that the teacher sets.

use std::collections::BTreeMap;
use std::path::Path;

use super::matching::Class;
use crate::base::units::show_score;
use crate::contest::import::list::problem_named;
use crate::contest::standings::ProblemInfo;
use crate::contest::table::{self, Record, Sheet, Table};
use crate::score::rounded;

const NO_HEADER: &str = "it has no header row; name its columns `contestant,problem,score,comment`";

pub struct Adjustments {
    table: Table,
    /// Those of the contestant, problem, score and comment.
    columns: [Option<usize>; 4],
}

#[derive(Clone, Default)]
pub struct Adjustment {
    /// `None` for a comment alone.
    pub score: Option<f64>,
    pub comment: String,
}

impl Adjustments {
    pub fn read(path: &Path) -> Result<Self, String> {
        let table =
            Sheet::read(path)?.table(|row, _| row.has("contestant") && row.has("score"))?.ok_or(NO_HEADER)?;
        table.check_widths()?;
        let [contestant, problem, score, comment] =
            ["contestant", "problem", "score", "comment"].map(|name| table.column(name));
        Ok(Self { columns: [contestant?, problem?, score?, comment?], table })
    }

    /// The adjustments by contestant and problem, as the scoreboard names those.
    pub fn resolve(
        &self,
        class: &Class,
        problems: &[ProblemInfo],
    ) -> Result<BTreeMap<(String, String), Adjustment>, String> {
        let (mut adjustments, mut first_rows) = (BTreeMap::new(), BTreeMap::new());
        for row in &self.table.rows {
            let (key, adjustment) = self.row(row, class, problems).map_err(|cause| row.error(cause))?;
            if let Some(first) = first_rows.insert(key.clone(), row.number) {
                return Err(format!(
                    "rows {first} and {} both give {}'s score on {}; keep one",
                    row.number, key.0, key.1
                ));
            }
            adjustments.insert(key, adjustment);
        }
        Ok(adjustments)
    }

    fn row(
        &self,
        row: &Record,
        class: &Class,
        problems: &[ProblemInfo],
    ) -> Result<((String, String), Adjustment), String> {
        let [contestant, problem, score, comment] = self.columns.map(|column| row.cell(column));
        if contestant.is_empty() {
            return Err("it has no contestant; fill that in, or remove the row".to_owned());
        }
        let contestant = class.find(contestant)?;
        let names = Vec::from_iter(problems.iter().map(|problem| problem.name.clone()));
        let problem = &problems[problem_named(problem, &names)?];
        if score.is_empty() && comment.is_empty() {
            return Err("it has neither a score nor a comment; fill one in, or remove the row".to_owned());
        }
        let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        if self.table.separator == b',' && is_digits(score) && is_digits(comment) {
            return Err(format!(
                "`{score},{comment}` may be one number; write {score}.{comment}, or put a word in the comment"
            ));
        }
        let score = (!score.is_empty()).then(|| read_score(score, problem)).transpose()?;
        let adjustment = Adjustment { score, comment: comment.replace("\r\n", "\n") };
        Ok(((contestant.to_owned(), problem.name.clone()), adjustment))
    }
}

fn read_score(cell: &str, problem: &ProblemInfo) -> Result<f64, String> {
    let max = problem.max_score.unwrap_or(f64::INFINITY);
    let range =
        problem.max_score.map_or("of 0 or more".to_owned(), |max| format!("from 0 to {}", show_score(max)));
    let score = table::number(cell).filter(|score| (0.0..=max).contains(score));
    let score = score
        .ok_or_else(|| format!("`{cell}` is not a score on {}; write a number {range}", problem.name))?;
    let may_be_thousands = cell.split_once(['.', ',']).is_some_and(|(_, rest)| rest.len() == 3);
    if may_be_thousands && (1.0..1000.0).contains(&score) && score * 1000.0 <= max {
        return Err(format!(
            "`{cell}` may be in thousands; write {} or {score:.4}",
            show_score(score * 1000.0)
        ));
    }
    Ok(rounded(score))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_decimals_are_refused_only_where_they_could_be_thousands() {
        let out_of = |max| ProblemInfo { max_score: Some(max), ..ProblemInfo::default() };
        assert_eq!(read_score("1,250", &out_of(100.0)), Ok(1.25));
        assert_eq!(
            read_score("1,250", &out_of(2000.0)),
            Err("`1,250` may be in thousands; write 1250 or 1.2500".into())
        );
    }
}
