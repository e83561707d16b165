//! Turns judged scores into a class's marks: the roster, late penalties and the teacher's adjustments.
//!
//! None of it is stored. [`Marking`] holds the teacher's files and flags, and gives the [`Marks`] of one
//! contest, which `publish` applies to the stored scores.

mod adjustments;
mod matching;
mod roster;
mod time;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::adjustments::{Adjustment, Adjustments};
use self::matching::{Class, Link};
use self::roster::{Platform, Roster};
pub use self::time::Deadline;
use super::Error;
use super::import::Origin;
use super::manifest::Manifest;
use super::standings::{Cell, Decision, Decisions, Standings, Warning};
use crate::model::Verdict;
use crate::score::rounded;

/// What the teacher asks for.
#[derive(Default)]
pub struct Marking {
    roster: Option<(PathBuf, Roster)>,
    adjustments: Option<(PathBuf, Adjustments)>,
    late_penalty: Option<LatePenalty>,
}

#[derive(Clone, Copy)]
pub struct LatePenalty {
    pub percent: f64,
    pub deadline: Option<Deadline>,
}

/// A [`Marking`] that has been checked against one contest.
pub struct Marks<'a> {
    roster: Option<&'a Roster>,
    class: Class,
    /// By contestant and problem.
    adjustments: BTreeMap<(String, String), Adjustment>,
    /// The percentage that each late contestant loses.
    penalties: BTreeMap<String, f64>,
}

/// Someone who gets a feedback file in Moodle.
pub struct Participant {
    pub name: String,
    pub id: String,
    /// Whose page it is: the participant's, or their group's.
    pub contestant: String,
}

impl Marking {
    pub fn read(
        roster: Option<&Path>,
        column: Option<&str>,
        adjustments: Option<&Path>,
        late_penalty: Option<LatePenalty>,
    ) -> Result<Self, Error> {
        let roster = roster.map(|path| {
            Roster::read(path, column)
                .map(|roster| (path.to_owned(), roster))
                .map_err(unusable("--roster", path))
        });
        let adjustments = adjustments.map(|path| {
            Adjustments::read(path).map(|rows| (path.to_owned(), rows)).map_err(unusable("--adjust", path))
        });
        Ok(Self { roster: roster.transpose()?, adjustments: adjustments.transpose()?, late_penalty })
    }

    /// Needs no score, so that a mistake in the teacher's files is found before the judging.
    pub fn check(&self, contest: &Manifest) -> Result<Marks<'_>, Error> {
        let changes =
            [("--adjust", self.adjustments.is_some()), ("--late-penalty", self.late_penalty.is_some())];
        if let Some((flag, _)) =
            changes.into_iter().find(|&(_, is_given)| is_given && contest.timed.is_some())
        {
            return Err(Error::NotForTimed(flag));
        }
        let roster = self.roster.as_ref().map(|(_, roster)| roster);
        if let Some((path, roster)) = &self.roster {
            roster.check_scale(&contest.problems).map_err(unusable("--roster", path))?;
        }
        let mut class = Class::new(roster, contest);
        if roster.is_some_and(|roster| roster.platform == Platform::Canvas && !roster.is_scaled()) {
            class.warn(
                "--roster",
                "has no `Points Possible` for the assignment, so each mark is the total score",
            );
        }
        let adjustments = match &self.adjustments {
            Some((path, rows)) => {
                rows.resolve(&class, &contest.problems).map_err(unusable("--adjust", path))?
            }
            None => BTreeMap::new(),
        };
        let mut penalties = BTreeMap::new();
        if let Some(LatePenalty { percent, deadline }) = self.late_penalty {
            let late = self.late_contestants(contest, &mut class, deadline)?;
            penalties.extend(late.into_iter().map(|contestant| (contestant, percent)));
        }
        Ok(Marks { roster, class, adjustments, penalties })
    }

    fn late_contestants(
        &self,
        contest: &Manifest,
        class: &mut Class,
        deadline: Option<Deadline>,
    ) -> Result<BTreeSet<String>, Error> {
        if let Some(problem) = contest.problems.iter().find(|problem| problem.lowest_is_best) {
            return Err(Error::PenaltyOnLowest(problem.name.clone()));
        }
        let worksheet = self.roster.as_ref().filter(|(_, roster)| roster.platform == Platform::Moodle);
        if let (Some((path, roster)), Some(deadline)) = (worksheet, deadline) {
            let mut late = BTreeSet::new();
            for (student, link) in roster.students.iter().zip(&class.links) {
                if let Link::HandedIn(contestant) = link
                    && roster.is_late(student, deadline).map_err(unusable("--roster", path))?
                {
                    late.insert(contestant.clone());
                }
            }
            if deadline.had_zone {
                class
                    .warn("--deadline", "has a time zone, which is ignored: the worksheet's times have none");
            }
            return Ok(late);
        }
        if !contest.origins.values().any(|origin| matches!(origin, Origin::Canvas { .. })) {
            return Err(Error::NobodyIsLate);
        }
        if deadline.is_some() {
            class.warn(
                "--deadline",
                "is not used: in a download from Canvas, late means `LATE` in the file's name",
            );
        }
        let late = contest
            .origins
            .iter()
            .filter(|(_, origin)| matches!(origin, Origin::Canvas { is_late: true, .. }));
        Ok(late.map(|(contestant, _)| contestant.clone()).collect())
    }
}

/// The names on a roster, in its order. Namesakes get their ids added.
pub fn roster_names(path: &Path) -> Result<Vec<String>, Error> {
    Roster::names(path).map_err(unusable("--roster", path))
}

fn unusable(flag: &'static str, path: &Path) -> impl Fn(String) -> Error {
    move |cause| Error::TeachersFile { flag, path: path.to_owned(), cause }
}

impl Marks<'_> {
    /// For the teacher alone.
    pub fn warnings(&self) -> &[Warning] {
        &self.class.warnings
    }

    pub fn has_roster(&self) -> bool {
        self.roster.is_some()
    }

    /// Adds the students who handed in nothing, and changes the scores. Returns what it changed, and why.
    pub(super) fn apply(&self, contest: &mut Manifest, cells: &mut Vec<(String, String, Cell)>) -> Decisions {
        contest.contestants.clone_from(&self.class.contestants);
        contest.warnings.extend(self.class.warnings.iter().cloned());
        let (mut decisions, mut unused) = (Decisions::new(), self.adjustments.clone());
        for (contestant, problem, cell) in cells.iter_mut() {
            let key = (contestant.clone(), problem.clone());
            let Adjustment { score: adjusted, comment } = unused.remove(&key).unwrap_or_default();
            // The teacher's own score is final.
            let late_penalty = self.penalties.get(contestant).copied().filter(|_| adjusted.is_none());
            if adjusted.is_some() || late_penalty.is_some() || !comment.is_empty() {
                let judged = cell.score;
                let penalised =
                    |score: f64| rounded(score - score.max(0.0) * late_penalty.unwrap_or(0.0) / 100.0);
                cell.score = adjusted.or(judged.map(penalised));
                let is_adjusted = adjusted.is_some();
                decisions.insert(
                    key,
                    Decision { judged, was_handed_in: true, is_adjusted, late_penalty, comment },
                );
            }
        }
        for (key, Adjustment { score, comment }) in unused {
            let cell = Cell { verdict: Verdict::Skipped, score: score.or(Some(0.0)) };
            cells.push((key.0.clone(), key.1.clone(), cell));
            let is_adjusted = score.is_some();
            decisions.insert(
                key,
                Decision {
                    judged: Some(0.0),
                    was_handed_in: false,
                    is_adjusted,
                    late_penalty: None,
                    comment,
                },
            );
        }
        decisions
    }

    /// Writes the roster with the marks filled in.
    pub(super) fn write_grades(
        &self,
        standings: &Standings,
        decimal_comma: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let rows = BTreeMap::from_iter(standings.rows.iter().map(|row| (&row.contestant, row)));
        let total = |link: &Link| {
            let row = rows.get(link.contestant()).filter(|row| !row.is_incomplete())?;
            let is_in_doubt = matches!(link, Link::InDoubt(_)) && row.cells.iter().all(Option::is_none);
            (!is_in_doubt).then_some(row.total)
        };
        let totals = Vec::from_iter(self.class.links.iter().map(total));
        self.roster.map_or(Ok(()), |roster| roster.write(&totals, &standings.problems, decimal_comma, out))
    }

    pub(super) fn moodle_participants(&self, contest: &Manifest) -> Vec<Participant> {
        let participant = |name: &str, id: &str, contestant: &str| Participant {
            name: name.to_owned(),
            id: id.to_owned(),
            contestant: contestant.to_owned(),
        };
        // A group's files have the group's id, so the worksheet is believed before the download.
        if let Some(roster) = self.roster.filter(|roster| roster.platform == Platform::Moodle) {
            let students = roster.students.iter().zip(&self.class.links);
            let known = students.filter(|(_, link)| !matches!(link, Link::InDoubt(_)));
            return known
                .map(|(student, link)| participant(&student.name, &student.id, link.contestant()))
                .collect();
        }
        let participants = contest.origins.iter().filter_map(|(contestant, origin)| match origin {
            Origin::Moodle { name, id } if !id.is_empty() => Some(participant(name, id, contestant)),
            _ => None,
        });
        participants.collect()
    }
}
