//! Whether a jury submission earned what its problem expects of it.

use super::EPSILON;
use crate::base::units::show_score;
use crate::model::Verdict::*;
use crate::model::{
    CaseResult, Category, Credit, Expectation, ExpectedResult, JurySubmission, Outcome, Points, Problem,
    Rule, Score, Scoring, Verdict,
};

/// What an expected `RTE` stands for.
const CRASHES: [Verdict; 3] = [RunTimeError, MemoryLimit, OutputLimit];

/// How a jury submission fell short. Each entry follows its name in a report: `got WA on secret/3, …`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shortfall {
    pub errors: Vec<Mismatch>,
    /// What its format allows, but a setter would want to hear of.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatch {
    pub text: String,
    /// The case that shows it, if one does.
    pub case: Option<String>,
}

impl From<String> for Mismatch {
    fn from(text: String) -> Self {
        Self { text, case: None }
    }
}

/// Checks an outcome, judged under the problem's own time limit, against its expectation.
pub fn shortfall(problem: &Problem, jury: &JurySubmission, outcome: &Outcome) -> Shortfall {
    let mut errors = match (&jury.expectation, outcome.verdict) {
        (_, CompileError) => vec!["does not compile".to_owned().into()],
        (_, JudgeError) => {
            let case = first_with(outcome, JudgeError).map(|case| format!("{}: {}", case.name, case.message));
            let cause = outcome.fault.clone().or(case).unwrap_or_default();
            vec![format!("could not be judged: {cause}").into()]
        }
        (Expectation::Category(category), _) => Vec::from_iter(category_error(*category, outcome)),
        (Expectation::PackageVerdict(category), _) => return by_package_verdict(problem, *category, outcome),
        (Expectation::Rules(rules), _) => rules.iter().flat_map(|rule| rule_errors(rule, outcome)).collect(),
    };
    if !matches!(outcome.verdict, CompileError | JudgeError) {
        errors.extend(
            problem.authoring.expected.get(&jury.name).iter().flat_map(|it| expected_errors(it, outcome)),
        );
    }
    Shortfall { errors, warnings: Vec::new() }
}

fn expected_errors(expected: &ExpectedResult, outcome: &Outcome) -> Vec<Mismatch> {
    const ORIGIN: &str = "[expect]";
    let of_score = Rule { origin: ORIGIN.to_owned(), score: expected.score.clone(), ..Rule::default() };
    let of_subtasks = outcome.score.groups.iter().filter_map(|group| {
        let (name, verdicts) = expected.subtasks.iter().find(|(name, _)| *name == group.name)?;
        let is_crash = verdicts.contains(&RunTimeError) && CRASHES.contains(&group.verdict);
        let cases = group.cases.iter().map(|&case| &outcome.cases[case]);
        (!is_crash && !verdicts.contains(&group.verdict)).then(|| Mismatch {
            text: format!(
                "got {} in subtask {name}, but {ORIGIN} requires {}",
                group.verdict,
                list(verdicts)
            ),
            case: cases.clone().find(|case| case.verdict.is_failure()).map(|case| case.name.clone()),
        })
    });
    rule_errors(&of_score, outcome).into_iter().chain(of_subtasks).collect()
}

fn category_error(category: Category, outcome: &Outcome) -> Option<Mismatch> {
    let score = &outcome.score;
    match category {
        Category::PartiallyAccepted => {
            (score.earned <= 0.0 || score.earned >= score.max - EPSILON).then(|| {
                format!("{}, but partially_accepted means some points and not all", scored(outcome)).into()
            })
        }
        _ => verdict_error(category, outcome.verdict, outcome),
    }
}

/// As problemtools does: a wrong overall verdict is an error, and an unexpected score only a warning.
fn by_package_verdict(problem: &Problem, category: Category, outcome: &Outcome) -> Shortfall {
    let verdict = outcome.score.package_verdict.unwrap_or(outcome.verdict);
    if let Some(error) = verdict_error(category, verdict, outcome) {
        return Shortfall { errors: vec![error], warnings: Vec::new() };
    }
    let best = match &problem.scoring {
        Scoring::Graded(grading) if grading.is_minimised => *grading.root.range.start(),
        _ => outcome.score.max,
    };
    let is_best = (outcome.score.earned - best).abs() <= EPSILON;
    let warning = match category {
        Category::Accepted if best.is_finite() && !is_best => {
            Some(format!("{}; it may belong in partially_accepted", scored(outcome)))
        }
        Category::Accepted if outcome.verdict != Accepted => {
            Some(format!("{}, which the package's rules overlook", got(outcome.verdict, outcome)))
        }
        Category::PartiallyAccepted if is_best => {
            Some(format!("{}; it may belong in accepted", scored(outcome)))
        }
        _ => None,
    };
    Shortfall { errors: Vec::new(), warnings: Vec::from_iter(warning) }
}

fn verdict_error(category: Category, verdict: Verdict, outcome: &Outcome) -> Option<Mismatch> {
    let wanted: &[Verdict] = match category {
        Category::Accepted | Category::PartiallyAccepted => &[Accepted],
        Category::WrongAnswer => &[WrongAnswer],
        Category::TimeLimitExceeded => &[TimeLimit],
        Category::RunTimeError => &CRASHES,
    };
    let wanted_text =
        if category == Category::PartiallyAccepted { "a partial score" } else { wanted[0].code() };
    (!wanted.contains(&verdict)).then(|| Mismatch {
        text: format!("{}, but {} means {wanted_text}", got(verdict, outcome), category.folder()),
        case: first_with(outcome, verdict).map(|case| case.name.clone()),
    })
}

fn rule_errors(rule: &Rule, outcome: &Outcome) -> Vec<Mismatch> {
    let covered = outcome.cases.iter().enumerate().filter(|(case, _)| rule.covers(*case));
    let mut run = covered.map(|(_, result)| result).filter(|result| result.verdict != Skipped);
    let origin = &rule.origin;
    let within = rule.scope.as_ref().map_or(String::new(), |scope| format!(" in {}", scope.name));
    let mut errors = Vec::new();
    if let Some(permitted) = &rule.permitted
        && let Some(CaseResult { name, verdict, .. }) =
            run.clone().find(|case| !permitted.contains(&case.verdict))
    {
        let text = format!("got {verdict} on {name}, but {origin} permits only {}{within}", list(permitted));
        errors.push(Mismatch { text, case: Some(name.clone()) });
    }
    if let Some(required) = &rule.required
        && !run.clone().any(|case| required.contains(&case.verdict))
    {
        errors.push(format!("never got {}{within}, which {origin} requires", list(required)).into());
    }
    if rule.credit == Credit::OnEveryCase
        && let Some(CaseResult { name, verdict, .. }) = run.clone().find(|case| !has_credit(case))
    {
        let text = format!("got {verdict} and no points on {name}, but {origin} requires some{within}");
        errors.push(Mismatch { text, case: Some(name.clone()) });
    }
    let mut as_required =
        run.clone().filter(|case| rule.required.iter().flatten().any(|&verdict| verdict == case.verdict));
    if rule.credit == Credit::NoneWhereRequired
        && as_required.clone().next().is_some()
        && as_required.all(has_credit)
    {
        errors
            .push(format!("got only partial scores{within}, but {origin} requires a case with none").into());
    }
    if let Some(message) = &rule.message
        && !run.any(|case| case.message.contains(message))
    {
        errors.push(format!("never got the message `{message}`{within}, which {origin} requires").into());
    }
    if let Some(range) = &rule.score {
        let (least, most) = (*range.start(), *range.end());
        let wanted =
            if least == most { show_score(least) } else { [least, most].map(show_score).join(" to ") };
        for (place, score) in scores_in_scope(rule, outcome) {
            if !(least - EPSILON..=most + EPSILON).contains(&score) {
                errors.push(
                    format!("scored {}{place}, but {origin} requires {wanted}", show_score(score)).into(),
                );
            }
        }
    }
    errors
}

fn has_credit(case: &CaseResult) -> bool {
    case.verdict == Accepted || matches!(case.points, Some(Points::Fraction(share)) if share > 0.0)
}

fn scores_in_scope(rule: &Rule, outcome: &Outcome) -> Vec<(String, f64)> {
    let Some(scope) = &rule.scope else { return vec![(String::new(), outcome.score.earned)] };
    let score_of = |name: &String| {
        // `secret` has no row when its groups have, and its score is the submission's.
        let group = outcome.score.groups.iter().find(|group| group.name == *name);
        (format!(" in {name}"), group.map_or(outcome.score.earned, |group| group.score))
    };
    scope.groups.iter().map(score_of).collect()
}

fn first_with(outcome: &Outcome, verdict: Verdict) -> Option<&CaseResult> {
    outcome.cases.iter().find(|case| case.verdict == verdict)
}

fn got(verdict: Verdict, outcome: &Outcome) -> String {
    match first_with(outcome, verdict) {
        Some(case) if verdict.is_failure() => format!("got {verdict} on {}", case.name),
        _ if verdict == Accepted && outcome.verdict != Accepted => {
            format!("{}, which the package calls AC", scored(outcome))
        }
        _ => format!("got {verdict}"),
    }
}

fn scored(outcome: &Outcome) -> String {
    let Score { earned, max, .. } = outcome.score;
    let bound = max.is_finite().then(|| format!(" of {}", show_score(max)));
    format!("scored {}{}", show_score(earned), bound.unwrap_or_default())
}

fn list(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
