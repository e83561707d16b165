//! How a problem turns case results into a score. The enums' numbers go into cache keys.

use std::ops::{Range, RangeInclusive};

use crate::model::Source;

/// What a problem is worth unless it says otherwise.
pub const FULL_MARKS: f64 = 100.0;

#[derive(Debug, Clone, Default)]
pub enum Scoring {
    /// 100 for passing every case, otherwise 0.
    #[default]
    PassFail,
    Subtasks(Vec<Subtask>),
    /// The legacy Kattis format's.
    Graded(Grading),
    /// The 2025-09 Kattis format's.
    Aggregated(GroupScoring),
    /// Polygon's.
    TestPoints(TestPoints),
}

impl Scoring {
    /// Full marks for so many cases, by one rule.
    pub fn of_all_cases(count: usize, rule: SubtaskScoring) -> Self {
        Self::Subtasks(vec![Subtask {
            name: "all".to_owned(),
            points: FULL_MARKS,
            cases: (0..count).collect(),
            rule,
        }])
    }

    /// The package's own scoring program (a Kattis "grader"), if some group uses it.
    pub fn scorer(&self) -> Option<&Source> {
        if let Self::Graded(grading) = self { grading.root.custom_scorer() } else { None }
    }

    /// Whether a checker's outcome is a measure to hold to a threshold, and so may be above 1.
    pub fn has_thresholds(&self) -> bool {
        let has_one = |subtask: &Subtask| matches!(subtask.rule, SubtaskScoring::Threshold(_));
        matches!(self, Self::Subtasks(subtasks) if subtasks.iter().any(has_one))
    }

    /// The name and cases of each subtask or group.
    pub fn subtasks(&self) -> Vec<(&str, Vec<usize>)> {
        match self {
            Self::PassFail => Vec::new(),
            Self::Subtasks(subtasks) => subtasks.iter().map(|it| (&*it.name, it.cases.clone())).collect(),
            Self::Graded(grading) => grading.root.descendants(),
            Self::Aggregated(GroupScoring { groups, .. }) => {
                groups.iter().map(|it| (&*it.name, it.cases.clone().collect())).collect()
            }
            Self::TestPoints(points) => {
                points.groups.iter().map(|it| (&*it.name, it.cases.clone())).collect()
            }
        }
    }

    /// Whether the lowest score is the best.
    pub fn is_minimised(&self) -> bool {
        matches!(self, Self::Graded(Grading { is_minimised: true, .. }))
    }
}

/// How a problem rounds its scores. A tie goes to the even digit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rounding {
    pub decimals: u8,
    /// Whether each subtask is rounded before they are added. Otherwise only the total is.
    pub is_by_subtask: bool,
}

/// A case may belong to several.
#[derive(Debug, Clone, Default)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// Indices into `Problem::cases`.
    pub cases: Vec<usize>,
    pub rule: SubtaskScoring,
}

/// How the outcomes of a subtask's cases, each from 0 to 1, give its share of the points. The names are CMS's.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SubtaskScoring {
    #[default]
    Min,
    /// Their mean, so each case has an equal share.
    Sum,
    Mul,
    /// All of the points if every outcome is above 0 and at most this, and else none.
    #[serde(skip)]
    Threshold(f64),
}

impl SubtaskScoring {
    pub const NAMED: [Self; 3] = [Self::Min, Self::Sum, Self::Mul];

    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Sum => "sum",
            Self::Mul => "mul",
            Self::Threshold(_) => "threshold",
        }
    }
}

/// A tree of groups, each of which grades its members' results into one.
#[derive(Debug, Clone)]
pub struct Grading {
    pub root: GradedGroup,
    /// Otherwise the root's verdict earns 100 or 0.
    pub is_scored: bool,
    pub is_minimised: bool,
    pub checker_score: CheckerScore,
}

/// Whether a checker writes `score.txt` for a case that it accepts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckerScore {
    Never = 0,
    Optional = 1,
    Always = 2,
}

#[derive(Debug, Clone)]
pub struct GradedGroup {
    /// Such as `secret/small`. The root's is `data`.
    pub name: String,
    /// Never empty.
    pub members: Vec<Member>,
    /// Every case below it, as indices into `Problem::cases`.
    pub cases: Range<usize>,
    /// Whether the members after its first failure are left out.
    pub stops_at_failure: bool,
    /// Whether it is left out of its parent's result, as with `ignore_sample`.
    pub is_ignored: bool,
    pub scorer: GroupScorer,
    /// What each of its own cases scores when accepted, unless the checker says.
    pub accept_score: f64,
    pub reject_score: f64,
    pub range: RangeInclusive<f64>,
}

impl GradedGroup {
    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(child) => Some(&**child),
            Member::Case(_) => None,
        })
    }

    fn descendants(&self) -> Vec<(&str, Vec<usize>)> {
        let mut found = Vec::new();
        for group in self.subgroups() {
            found.push((&*group.name, group.cases.clone().collect()));
            found.extend(group.descendants());
        }
        found
    }

    fn custom_scorer(&self) -> Option<&Source> {
        match &self.scorer {
            GroupScorer::Custom { program, .. } => Some(program),
            GroupScorer::Default(_) => self.subgroups().find_map(Self::custom_scorer),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Member {
    Case(usize),
    Group(Box<GradedGroup>),
}

#[derive(Debug, Clone)]
pub enum GroupScorer {
    Default(ScorerFlags),
    Custom { program: Source, args: Vec<String> },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ScorerFlags {
    pub verdict: VerdictMode,
    pub score: ScoreMode,
    pub accepts_if_any_accepted: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum VerdictMode {
    #[default]
    WorstError = 0,
    FirstError = 1,
    AlwaysAccept = 2,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScoreMode {
    #[default]
    Sum = 0,
    Average = 1,
    Min = 2,
    Max = 3,
}

/// Samples that earn nothing, and secret cases that are aggregated directly or by group.
#[derive(Debug, Clone)]
pub struct GroupScoring {
    /// Otherwise passing every case, samples too, earns 100.
    pub is_scored: bool,
    pub samples: Range<usize>,
    pub secret: ScoreGroup,
    /// With none, `secret` aggregates its cases.
    pub groups: Vec<ScoreGroup>,
}

#[derive(Debug, Clone)]
pub struct ScoreGroup {
    pub name: String,
    pub cases: Range<usize>,
    /// Infinite when unbounded.
    pub max_score: f64,
    pub aggregation: Aggregation,
    /// The cases that must pass for it to count, including transitive requirements.
    pub requires: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aggregation {
    PassFail = 0,
    Sum = 1,
    Min = 2,
}

/// Points for each test, earned one by one or by the group.
#[derive(Debug, Clone)]
pub struct TestPoints {
    /// One for each of the problem's cases.
    pub worth: Vec<f64>,
    /// Every case is in exactly one.
    pub groups: Vec<TestGroup>,
    /// Whether a checker's points are hundredths of the test's worth.
    pub checker_gives_percent: bool,
}

#[derive(Debug, Clone, Default)]
pub struct TestGroup {
    pub name: String,
    pub cases: Vec<usize>,
    pub points: f64,
    /// Whether its lowest-scoring test decides (`complete-group`). Otherwise each test earns its own worth.
    pub is_indivisible: bool,
    /// The groups that must pass for it to count, transitively. Indices into `groups`.
    pub requires: Vec<usize>,
}
