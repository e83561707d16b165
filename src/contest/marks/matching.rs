//! Matches the students of a roster with the contestants who handed something in.

use std::collections::{BTreeMap, BTreeSet};

use super::roster::{Platform, Roster, Student};
use crate::base::spelling;
use crate::base::units::show_some;
use crate::contest::import::{Origin, by_name_order};
use crate::contest::manifest::Manifest;
use crate::contest::standings::Warning;
use crate::contest::table::comparable;

/// Everyone who handed in or is on the roster.
pub struct Class {
    /// In natural order.
    pub contestants: Vec<String>,
    /// One for each student of the roster.
    pub links: Vec<Link>,
    pub warnings: Vec<Warning>,
    /// The contestants that each comparable name or id may mean.
    aliases: BTreeMap<String, BTreeSet<String>>,
    /// The ids of the roster's students, by comparable name.
    ids: BTreeMap<String, Vec<String>>,
}

/// The contestant that a student is.
pub enum Link {
    HandedIn(String),
    Absent(String),
    /// No work was found, but there may be some, so the student gets no mark.
    InDoubt(String),
}

impl Link {
    pub fn contestant(&self) -> &String {
        let (Self::HandedIn(name) | Self::Absent(name) | Self::InDoubt(name)) = self;
        name
    }
}

/// A contestant who handed something in.
struct Author<'a> {
    contestant: &'a str,
    /// Without the id that tells namesakes apart.
    name: &'a str,
    id: &'a str,
    /// Whether the id is of the roster's own platform, and so the only thing to go by.
    has_roster_id: bool,
}

/// The state of the search for each student's work.
struct Search<'a> {
    students: &'a [Student],
    /// Those who are not matched yet.
    authors: Vec<Author<'a>>,
    /// For each student.
    found: Vec<Option<&'a str>>,
    /// The students who fit several authors, or who fit one that another student fits too.
    ambiguous: BTreeSet<usize>,
}

impl Class {
    pub fn new(roster: Option<&Roster>, contest: &Manifest) -> Self {
        let contestants = contest.contestants.clone();
        let mut class = Self {
            contestants,
            links: Vec::new(),
            warnings: Vec::new(),
            aliases: BTreeMap::new(),
            ids: BTreeMap::new(),
        };
        let authors = Vec::from_iter(contest.contestants.iter().map(|name| author(name, contest, roster)));
        authors.iter().for_each(|author| {
            class.add_aliases([author.contestant, author.name, author.id], author.contestant)
        });
        if let Some(roster) = roster {
            class.add_roster(roster, authors);
        }
        class
    }

    /// The contestant that the teacher means by a name or id.
    pub fn find(&self, name: &str) -> Result<&str, String> {
        // One of two namesakes may have the plain name on the scoreboard, and need not be the one who is meant.
        if let Some(ids @ [_, _, ..]) = self.ids.get(&comparable(name)).map(Vec::as_slice) {
            return Err(format!(
                "`{name}` may be several students; write one of their ids: {}",
                show_some(ids)
            ));
        }
        if let Some(contestant) = self.contestants.iter().find(|contestant| *contestant == name) {
            return Ok(contestant);
        }
        // `scoreboard.csv` puts an apostrophe before some names.
        let known = [name, name.trim_start_matches('\'')]
            .into_iter()
            .find_map(|name| self.aliases.get(&comparable(name)));
        match Vec::from_iter(known.into_iter().flatten())[..] {
            [only] => Ok(only),
            [] => Err(match spelling::nearest(name, self.contestants.iter().map(String::as_str)) {
                Some(nearest) => format!("`{name}` is not a contestant; did you mean `{nearest}`?"),
                None => format!("`{name}` is not a contestant; write the name as the scoreboard does"),
            }),
            ref several => {
                Err(format!("`{name}` may be several contestants; write one of: {}", show_some(several)))
            }
        }
    }

    pub fn warn(&mut self, subject: &str, message: &str) {
        self.warnings.push(Warning {
            contestant: None,
            path: subject.to_owned(),
            message: message.to_owned(),
        });
    }

    fn add_aliases<'a>(&mut self, names: impl IntoIterator<Item = &'a str>, contestant: &str) {
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            self.aliases.entry(comparable(name)).or_default().insert(contestant.to_owned());
        }
    }

    fn add_roster(&mut self, roster: &Roster, authors: Vec<Author>) {
        let students = &roster.students;
        let mut search =
            Search { students, authors, found: vec![None; students.len()], ambiguous: BTreeSet::new() };
        search.run(roster.has_groups());
        for author in &search.authors {
            self.warn(
                author.contestant,
                "is not on the roster: the work is judged, but its mark is not in grades.csv",
            );
        }
        let is_other_class = search.found.iter().all(Option::is_none);
        if is_other_class {
            self.warn(
                "--roster",
                "names nobody who handed in, so no mark is filled in; is it for this assignment?",
            );
        }
        for (index, student) in students.iter().enumerate() {
            let link = match search.found[index] {
                Some(contestant) => Link::HandedIn(contestant.to_owned()),
                None if is_other_class => Link::InDoubt(self.add_contestant(student)),
                None if search.ambiguous.contains(&index) => {
                    self.warn(
                        &student.name,
                        "cannot be told from a namesake, and gets no mark; give the roster an `id` column",
                    );
                    Link::InDoubt(self.add_contestant(student))
                }
                None if student.submitted.is_some() => {
                    self.warn(&student.name, "has a submission time but no files, and gets no mark; download the submissions again, or use --adjust");
                    Link::InDoubt(self.add_contestant(student))
                }
                None => Link::Absent(self.add_contestant(student)),
            };
            let names = [&student.name, &student.id].into_iter().chain(&student.details);
            self.add_aliases(names.chain([link.contestant()]).map(String::as_str), link.contestant());
            self.links.push(link);
            if !student.id.is_empty() {
                self.ids.entry(comparable(&student.name)).or_default().push(student.id.clone());
            }
        }
        self.contestants.sort_by(|a, b| by_name_order(a, b));
    }

    /// Gives a student with no work a name of their own on the scoreboard.
    fn add_contestant(&mut self, student: &Student) -> String {
        let mut name = student.name.clone();
        if self.contestants.contains(&name) && !student.id.is_empty() {
            name = format!("{name} ({})", student.id);
        }
        while self.contestants.contains(&name) {
            name.push('\'');
        }
        self.contestants.push(name.clone());
        name
    }
}

fn author<'a>(contestant: &'a str, contest: &'a Manifest, roster: Option<&Roster>) -> Author<'a> {
    let (platform, name, id) = match contest.origins.get(contestant) {
        Some(Origin::Moodle { name, id }) => (Platform::Moodle, &**name, &**id),
        Some(Origin::Canvas { id, .. }) => {
            (Platform::Canvas, contestant.strip_suffix(&format!(" ({id})")).unwrap_or(contestant), &**id)
        }
        None => (Platform::None, contestant, ""),
    };
    let has_roster_id = !id.is_empty() && roster.is_some_and(|roster| roster.platform == platform);
    Author { contestant, name, id, has_roster_id }
}

impl Search<'_> {
    /// Tries the surest sign first.
    fn run(&mut self, has_groups: bool) {
        self.by_group(has_groups);
        self.by(
            |student| vec![student.id.clone()],
            |author| Vec::from_iter(author.has_roster_id.then(|| author.id.to_owned())),
        );
        let unless_by_id =
            |author: &Author, keys: Vec<String>| if author.has_roster_id { Vec::new() } else { keys };
        self.by(
            |student| vec![comparable(&student.name)],
            |author| unless_by_id(author, vec![comparable(author.contestant), comparable(author.name)]),
        );
        self.by(
            |student| student.details.iter().chain([&student.id]).map(|detail| comparable(detail)).collect(),
            |author| unless_by_id(author, vec![comparable(author.contestant), author.id.to_owned()]),
        );
        self.by(
            |student| spellings(&student.name),
            |author| unless_by_id(author, vec![words(author.name).concat()]),
        );
    }

    /// Moodle names a group's files after the group, with an id that may also be some participant's.
    fn by_group(&mut self, has_groups: bool) {
        let students = self.students;
        let (mut by_name, mut by_words) =
            (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (index, student) in students.iter().enumerate() {
            for group in &student.group {
                by_name.entry(as_file_name(group)).or_default().insert(index);
                by_words.entry(words(group)).or_default().insert(index);
            }
        }
        by_name.remove("");
        by_words.remove(&Vec::new());
        let members = |author: &Author| {
            by_name.get(&as_file_name(author.name)).or_else(|| by_words.get(&words(author.name)))
        };
        let names = BTreeSet::from_iter(students.iter().map(|student| words(&student.name)));
        let is_group = |author: &Author| members(author).is_some() && !names.contains(&words(author.name));
        if !has_groups && !self.authors.iter().any(is_group) {
            return;
        }
        for author in &mut self.authors {
            for &student in members(author).into_iter().flatten() {
                if self.found[student].replace(author.contestant).is_some() {
                    self.ambiguous.insert(student);
                }
            }
            // The id is a participant's only if it follows their name.
            let letters = words(author.name).concat();
            let is_own = |student: &Student| {
                student.id == author.id && letters.ends_with(&words(&student.name).concat())
            };
            if author.has_roster_id && (members(author).is_some() || !students.iter().any(is_own)) {
                author.id = "";
            }
        }
        self.ambiguous.iter().for_each(|&student| self.found[student] = None);
        self.drop_matched_authors();
    }

    /// Pairs each student and author who share a key with each other, and with nobody else who is left.
    fn by(
        &mut self,
        of_student: impl Fn(&Student) -> Vec<String>,
        of_author: impl Fn(&Author) -> Vec<String>,
    ) {
        let mut by_key: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for author in &self.authors {
            for key in of_author(author).into_iter().filter(|key| !key.is_empty()) {
                by_key.entry(key).or_default().push(author.contestant);
            }
        }
        let left = (0..self.students.len()).filter(|&student| self.found[student].is_none());
        let fits = Vec::from_iter(left.map(|student| {
            let keys = of_student(&self.students[student]);
            (student, BTreeSet::from_iter(keys.iter().filter_map(|key| by_key.get(key)).flatten().copied()))
        }));
        let mut claims: BTreeMap<&str, usize> = BTreeMap::new();
        fits.iter()
            .flat_map(|(_, authors)| authors)
            .for_each(|&author| *claims.entry(author).or_default() += 1);
        for (student, authors) in fits {
            match Vec::from_iter(authors)[..] {
                [] => {}
                [only] if claims[only] == 1 => self.found[student] = Some(only),
                _ => _ = self.ambiguous.insert(student),
            }
        }
        self.drop_matched_authors();
    }

    fn drop_matched_authors(&mut self) {
        let taken = BTreeSet::from_iter(self.found.iter().flatten().copied());
        self.authors.retain(|author| !taken.contains(author.contestant));
    }
}

/// A group's name without what Moodle removes from a file's.
fn as_file_name(name: &str) -> String {
    comparable(&name.replace('_', " ").replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'], ""))
}

fn words(name: &str) -> Vec<String> {
    comparable(name)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// A name's letters from each of its words on, since Canvas writes `Ada Lovelace` as `lovelaceada`.
fn spellings(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len()).map(|first| words[first..].concat() + &words[..first].concat()).collect()
}
