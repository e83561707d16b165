//! Scores by the legacy Kattis rules: each group grades its members, from the leaves up.

use super::{EPSILON, Error, FULL_MARKS, RunScorer, rounded};
use crate::model::Verdict::*;
use crate::model::{
    CaseResult, CheckerScore, GradedGroup, Grading, GroupResult, GroupScorer, Member, Points, Score,
    ScoreMode, ScorerFlags, Verdict, VerdictMode,
};

/// The failures that a scorer knows, the worst first.
const FAILURES: [Verdict; 5] = [RunTimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];

#[derive(Debug, Clone, Copy)]
struct Grade {
    verdict: Verdict,
    score: f64,
    /// Whether every case that counts for it was run.
    is_complete: bool,
}

const UNREACHED: Grade = Grade { verdict: Skipped, score: 0.0, is_complete: false };

struct Fold<'a, 'b> {
    grading: &'a Grading,
    results: &'a [CaseResult],
    run_scorer: &'a mut RunScorer<'b>,
    /// The groups that reports show. Those never reached stay `SKIP`.
    shown: Vec<GroupResult>,
}

pub fn fold(grading: &Grading, results: &[CaseResult], run_scorer: &mut RunScorer) -> Result<Score, Error> {
    let unreached = |group: &GradedGroup| GroupResult {
        name: group.name.clone(),
        verdict: Skipped,
        score: 0.0,
        max_score: if group.is_ignored { 0.0 } else { max_score(group, grading) },
        cases: group.cases.clone().collect(),
    };
    let shown = shown_groups(&grading.root).filter(|_| grading.is_scored).map(unreached).collect();
    let mut fold = Fold { grading, results, run_scorer, shown };
    let Grade { verdict, score, .. } = fold.group(&grading.root)?;
    let (earned, max) = match *grading.root.range.end() {
        _ if !grading.is_scored => (if verdict == Accepted { FULL_MARKS } else { 0.0 }, FULL_MARKS),
        f64::INFINITY => (score, max_score(&grading.root, grading)),
        stated => (score, stated),
    };
    Ok(Score { earned, max, package_verdict: Some(verdict), groups: fold.shown })
}

impl Fold<'_, '_> {
    fn group(&mut self, group: &GradedGroup) -> Result<Grade, Error> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Case(case) => self.case(*case, group),
                Member::Group(child) => match self.group(child)? {
                    grade if child.is_ignored && grade.verdict != JudgeError => continue,
                    grade => grade,
                },
            };
            grades.push(grade);
            if group.stops_at_failure && grade.verdict != Accepted {
                // The member was only partly run, so the rest count as unreached: they could lower a minimum.
                if !grade.is_complete {
                    grades.resize(group.members.len(), UNREACHED);
                }
                break;
            }
        }
        let mut grade = self.combine(group, &grades)?;
        if group.is_ignored {
            grade.score = 0.0;
        } else if self.grading.is_scored && grade.verdict == Accepted {
            check_range(group, grade)?;
        }
        if let Some(shown) = self.shown.iter_mut().find(|shown| shown.name == group.name) {
            (shown.verdict, shown.score) = (grade.verdict, grade.score);
        }
        Ok(grade)
    }

    fn case(&self, case: usize, group: &GradedGroup) -> Grade {
        let result = &self.results[case];
        let score = match (result.verdict, result.points) {
            (Accepted, Some(Points::Absolute(score))) => score,
            (Accepted, Some(Points::Fraction(share))) => share * group.accept_score,
            (Accepted, None) => group.accept_score,
            (Skipped | JudgeError, _) => group.reject_score.min(0.0),
            _ => group.reject_score,
        };
        Grade { verdict: result.verdict, score, is_complete: result.verdict != Skipped }
    }

    fn combine(&mut self, group: &GradedGroup, grades: &[Grade]) -> Result<Grade, Error> {
        let is_complete = grades.iter().all(|grade| grade.is_complete);
        let has_fault = grades.iter().any(|grade| grade.verdict == JudgeError);
        let (verdict, score) = match &group.scorer {
            GroupScorer::Default(flags) => default_grade(*flags, grades),
            // The scorer is not run, since its input has no verdict for a skipped or `JE` case.
            GroupScorer::Custom { .. } if has_fault || !is_complete => {
                (first_failure(grades).unwrap_or(Skipped), 0.0)
            }
            GroupScorer::Custom { program, args } => {
                let line = |grade: &Grade| match grade.verdict {
                    // The format has no MLE or OLE, so they are sent as RTE.
                    MemoryLimit | OutputLimit => format!("{RunTimeError} {}\n", grade.score),
                    verdict => format!("{verdict} {}\n", grade.score),
                };
                (self.run_scorer)(program, args, &grades.iter().map(line).collect::<String>())
                    .and_then(|reply| read_grade(&reply))
                    .map_err(|cause| Error::GroupScorer { group: group.name.clone(), cause })?
            }
        };
        Ok(Grade { verdict: if has_fault { JudgeError } else { verdict }, score, is_complete })
    }
}

pub fn checker_fault(grading: &Grading, result: &CaseResult) -> Option<&'static str> {
    match (result.verdict, result.points, grading.checker_score) {
        // Allows a score of 0 with a rejection, which validators of real contests write.
        (WrongAnswer, Some(Points::Absolute(0.0)), _) => None,
        (Accepted, None, CheckerScore::Always) => {
            Some("accepted without writing score.txt, which `validation: custom score` requires")
        }
        (Accepted | WrongAnswer, Some(Points::Absolute(_)), CheckerScore::Never) => {
            Some("wrote score.txt, but problem.yaml lacks `validation: custom score`")
        }
        (WrongAnswer, Some(Points::Absolute(_)), _) => Some("wrote score.txt for an output that it rejected"),
        (Accepted, Some(Points::Absolute(score)), _) if !score.is_finite() => {
            Some("gave a score that is not finite")
        }
        (Accepted, Some(Points::Fraction(share)), _) if !(0.0..=1.0).contains(&share) => {
            Some("gave a multiplier outside 0 to 1")
        }
        _ => None,
    }
}

fn default_grade(flags: ScorerFlags, grades: &[Grade]) -> (Verdict, f64) {
    let has = |verdict| grades.iter().any(|grade| grade.verdict == verdict);
    let failure = match flags.verdict {
        _ if grades.iter().all(|grade| grade.verdict == Skipped) => Some(Skipped),
        _ if flags.accepts_if_any_accepted && has(Accepted) => None,
        VerdictMode::AlwaysAccept => None,
        VerdictMode::FirstError => first_failure(grades).or(has(Skipped).then_some(Skipped)),
        VerdictMode::WorstError => FAILURES.into_iter().chain([Skipped]).find(|&verdict| has(verdict)),
    };
    let score = combine_scores(flags.score, grades.iter().map(|grade| grade.score));
    (failure.unwrap_or(Accepted), score)
}

fn first_failure(grades: &[Grade]) -> Option<Verdict> {
    grades.iter().map(|grade| grade.verdict).find(|verdict| verdict.is_failure())
}

fn combine_scores(mode: ScoreMode, scores: impl Iterator<Item = f64> + Clone) -> f64 {
    rounded(match mode {
        ScoreMode::Sum => scores.sum(),
        ScoreMode::Average => scores.clone().sum::<f64>() / scores.count().max(1) as f64,
        ScoreMode::Min => scores.reduce(f64::min).unwrap_or(0.0),
        ScoreMode::Max => scores.reduce(f64::max).unwrap_or(0.0),
    })
}

fn read_grade(reply: &str) -> Result<(Verdict, f64), String> {
    let malformed =
        || format!("it printed `{:.80}`, not a verdict and a score such as `AC 25`", reply.trim());
    let words: Vec<&str> = reply.split_whitespace().collect();
    if words.first() == Some(&"JE") {
        return Err("it answered JE".to_owned());
    }
    let [code, score] = words[..] else { return Err(malformed()) };
    let verdict = FAILURES.into_iter().chain([Accepted]).find(|verdict| verdict.code() == code);
    let score = score.parse::<f64>().ok().filter(|score| score.is_finite());
    verdict.zip(score).ok_or_else(malformed)
}

/// Checks a score against its group's range. A partly run group may be below it.
fn check_range(group: &GradedGroup, Grade { score, is_complete, .. }: Grade) -> Result<(), Error> {
    let (least, most) = (*group.range.start(), *group.range.end());
    // Each member's score may have been rounded up.
    let slack = EPSILON * group.members.len() as f64;
    if score > most + slack || (is_complete && score < least - slack) {
        return Err(Error::OutOfRange { group: group.name.clone(), score, least, most });
    }
    Ok(())
}

/// What a group scores at best when every case passes, as far as the settings tell.
fn max_score(group: &GradedGroup, grading: &Grading) -> f64 {
    let GroupScorer::Default(flags) = group.scorer else { return *group.range.end() };
    let of_member = |member: &Member| match member {
        Member::Case(_) if grading.checker_score != CheckerScore::Never => Some(f64::INFINITY),
        Member::Case(_) => Some(group.accept_score),
        Member::Group(child) => (!child.is_ignored).then(|| max_score(child, grading)),
    };
    let scores: Vec<f64> = group.members.iter().filter_map(of_member).collect();
    combine_scores(flags.score, scores.into_iter()).min(*group.range.end())
}

/// `sample` and `secret`, each replaced by its subgroups if it has nothing else.
fn shown_groups(root: &GradedGroup) -> impl Iterator<Item = &GradedGroup> {
    root.subgroups().flat_map(|group| match group.subgroups().collect::<Vec<_>>() {
        children if children.len() == group.members.len() && !group.is_ignored => children,
        _ => vec![group],
    })
}

pub fn can_matter(group: &GradedGroup, case: usize, has_failed: &dyn Fn(usize) -> bool) -> bool {
    let place = group.members.partition_point(|member| match member {
        Member::Case(other) => *other < case,
        Member::Group(child) => child.cases.end <= case,
    });
    if group.stops_at_failure && group.members[..place].iter().any(|member| must_fail(member, has_failed)) {
        return false;
    }
    match group.members.get(place) {
        Some(Member::Group(child)) => can_matter(child, case, has_failed),
        _ => true,
    }
}

/// Whether a member fails its parent, whatever its unknown cases turn out to be.
fn must_fail(member: &Member, has_failed: &dyn Fn(usize) -> bool) -> bool {
    let group = match member {
        Member::Case(case) => return has_failed(*case),
        Member::Group(group) => group,
    };
    let GroupScorer::Default(flags) = group.scorer else { return false };
    let mut failures = group.members.iter().map(|member| must_fail(member, has_failed));
    match flags {
        _ if group.is_ignored => false,
        ScorerFlags { verdict: VerdictMode::AlwaysAccept, .. } => false,
        ScorerFlags { accepts_if_any_accepted: false, .. } => failures.any(|fails| fails),
        _ if group.stops_at_failure => failures.next() == Some(true),
        _ => failures.all(|fails| fails),
    }
}
