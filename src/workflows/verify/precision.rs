//! Audits the tolerance: how much of it right solutions use, and whether it suits the answers.

use std::collections::HashSet;

use super::answers::Agreement;
use super::{Check, Finding, Judged, Severity, Verifier};
use crate::base::units::show_count;
use crate::compare::{AnswerScan, Precision};
use crate::engine::{Error, Spool};
use crate::model::{Case, Verdict};

/// Another right solution may be off as far the other way.
const RISKY_SHARE: f64 = 0.5;
/// An output with more digits that is this close to the answer shows that the answer was not rounded.
const EXACT_SHARE: f64 = 0.01;

struct Surveyed<'a> {
    index: usize,
    case: &'a Case,
    survey: AnswerScan,
}

impl Verifier<'_> {
    pub(super) fn audit_precision(&mut self, reference: &Agreement) -> Result<(), Error> {
        let problem = self.problem();
        let mut tolerances =
            problem.cases.iter().filter_map(|case| case.settings.comparison.tolerance_in_force());
        let Some(tolerance) = tolerances.next().filter(|_| problem.task.compares()) else {
            return Ok(());
        };
        let mut covered = if tolerances.all(|other| other == tolerance) {
            tolerance.to_string()
        } else {
            "by group".to_owned()
        };
        let mut findings = Vec::new();
        let jury = &self.prepared.problem.authoring.jury_submissions;
        for (jury, judged) in jury.iter().zip(&mut self.found.submissions) {
            let is_accepted = judged.outcome.verdict == Verdict::Accepted;
            let is_over = judged.outcome.cases.iter().any(|case| case.precision.share > 1.0);
            if !(is_accepted || (is_over && jury.is_meant_to_be_accepted())) {
                continue;
            }
            let shares = judged.outcome.cases.iter().map(|case| (case.precision.share, &case.name));
            let Some((share, case)) = shares.rev().max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            judged.tolerance_share = Some(share);
            if share > RISKY_SHARE {
                let predicate = format!(
                    "uses {} of the tolerance on {case}; widen it, or print more digits",
                    show_share(share)
                );
                findings.push(Check::Precision.found_in(
                    Severity::Warning,
                    &judged.outcome.submission,
                    predicate,
                ));
            }
        }
        let all = self.found.submissions.iter();
        let accepted = Vec::from_iter(all.clone().filter(|judged| {
            judged.outcome.verdict == Verdict::Accepted && judged.tolerance_share.is_some()
        }));
        if let Some(largest) = all.filter_map(|judged| judged.tolerance_share).reduce(f64::max) {
            covered += &format!(", of which accepted submissions use {}", show_share(largest));
        }

        let surveys = self.survey_answers()?;
        findings.extend(coarse_answers(&surveys, &accepted, reference));
        findings.extend(beyond_doubles(&surveys));
        findings.extend(loose_integers(&surveys, &self.found.submissions));
        self.found.covered.push((Check::Precision, covered));
        self.found.findings.extend(findings);
        Ok(())
    }

    /// An answer that cannot be read has been reported already.
    fn survey_answers(&self) -> Result<Vec<Surveyed<'_>>, Error> {
        let problem = self.problem();
        let mut seen = HashSet::new();
        let cases = problem.cases.iter().enumerate().filter(|(_, case)| {
            let tolerance = case.settings.comparison.tolerance_in_force();
            tolerance.is_some_and(|tolerance| seen.insert((&case.answer, tolerance.to_string())))
        });
        let surveys = self.judge.each("auditing", &cases.collect::<Vec<_>>(), |(), &(index, case)| {
            let (path, comparison) = (case.answer.as_ref()?, &case.settings.comparison);
            let scan = || {
                let answer = Spool::of_case_file(path, problem.policy.cleaning).ok()?;
                comparison.survey(answer.reader().ok()?).ok()
            };
            let key = || self.key_of_file("survey", path, comparison);
            let survey = self.judge.memo().get_or_try(key, || scan().ok_or(())).ok()?;
            Some(Surveyed { index, case, survey })
        })?;
        Ok(surveys.into_iter().flatten().collect())
    }
}

/// A right program that prints more digits settles whether an answer was rounded. Without one, an
/// answer is suspect only if no other is written more fully.
fn coarse_answers(surveys: &[Surveyed], accepted: &[&Judged], reference: &Agreement) -> Option<Finding> {
    let widest =
        [0, 1].map(|kind| surveys.iter().map(|one| one.survey.widest[kind].width).max().unwrap_or(0));
    let coarse = surveys.iter().filter_map(|Surveyed { index, case, survey }| {
        let by_reference = reference.binary_search_by_key(index, |(index, _)| *index).map(|at| &reference[at].1);
        let witnesses = accepted.iter().map(|judged| &judged.outcome.cases[*index].precision).chain(by_reference);
        let closest = witnesses.filter(|precision| precision.has_more_digits).map(|p: &Precision| p.share).reduce(f64::min);
        let mut suspects = survey.widest.iter().zip(widest);
        let (text, share) = suspects.find_map(|(own, widest)| {
            own.coarse.as_ref().filter(|_| closest.map_or(own.width == widest, |share| share > EXACT_SHARE))
        })?;
        let predicate = format!(
            "has an answer too coarse for the tolerance: rounding to {text} can take {} of it; write more digits",
            show_share(*share)
        );
        Some((*case, predicate))
    });
    first_of(coarse)
}

fn beyond_doubles(surveys: &[Surveyed]) -> Option<Finding> {
    first_of(surveys.iter().filter_map(|Surveyed { case, survey, .. }| {
        let (text, spacing) = survey.beyond_doubles.as_ref()?;
        let predicate = format!(
            "has a tolerance that doubles cannot meet: near {text} they are {spacing:.1e} apart; add a relative tolerance"
        );
        Some((*case, predicate))
    }))
}

/// Prefers a submission that did slip through to an answer that would let one.
fn loose_integers(surveys: &[Surveyed], submissions: &[Judged]) -> Option<Finding> {
    let slipped = submissions.iter().find_map(|Judged { outcome, .. }| {
        let (case, pair) = outcome
            .cases
            .iter()
            .find_map(|case| Some((case, case.precision.unequal_integers.as_deref()?)))?;
        let (answer, output) = pair;
        let predicate = format!(
            "passes {} with the integer {output} for {answer}, which the relative tolerance lets through",
            case.name
        );
        Some(Check::Precision.found_in(Severity::Warning, &outcome.submission, predicate))
    });
    slipped.or_else(|| {
        first_of(surveys.iter().filter_map(|Surveyed { case, survey, .. }| {
            let integer = survey.loose_integer.as_ref()?;
            Some((
                *case,
                format!("has the integer {integer}, whose neighbours the relative tolerance lets through"),
            ))
        }))
    })
}

/// One finding for a fault that many cases share.
fn first_of<'a>(mut faults: impl Iterator<Item = (&'a Case, String)>) -> Option<Finding> {
    let (case, predicate) = faults.next()?;
    let others = match faults.count() {
        0 => String::new(),
        others => format!(" (and {} likewise)", show_count(others, "other case")),
    };
    Some(Check::Precision.found_in(Severity::Warning, &case.name, predicate + &others))
}

/// `35%`, `0.4%` or `<0.1%`.
pub fn show_share(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        percent @ ..9.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}
