//! Reads the names that Moodle and Canvas give the files of a bulk download.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// `NAME_ID_assignsubmission_file` is a folder; with `_FILE` added it is a file. The default group has no ID.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<name>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$"));
/// `NAME_USER_ATTACHMENT_FILE`, or the page that stands for a typed text or a link.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<name>[^ .,]+?)(?<late>_LATE|_late)?_(?<id>\d+)_(?:(?<upload>\d+)_(?<file>.+)|(?:text|link)\.html)$",
    )
});
static NUMBERED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<start>(?:\d*[^ .,_\d][^ .,_]*_)+)(?<rest>\d{1,4}_(?<id>\d+)_(?:(?<upload>\d{3,})_.+|(?:text|link)\.html))$",
    )
});
static CANVAS_ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<late>LATE_)?(?<name>anon_[0-9A-Za-z]+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$")
});
/// Canvas numbers a file that was uploaded before: `darts.py`, `darts-1.py`. From the ninth it adds a UUID.
static UPLOADED_AGAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(.+?)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+)((?:\.[A-Za-z]\w*)*(?:\.[^.]+)?)$")
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The parts of a file name that Moodle or Canvas made.
#[derive(Debug, PartialEq)]
pub struct Label {
    pub contestant: String,
    /// The platform's user ID, which tells apart contestants with the same name.
    pub id: String,
    /// The name of the file as it was uploaded, unless this is a folder of them.
    pub file: Option<String>,
    /// That name before its `-N` suffixes were removed: with all of them, then one fewer, and so on.
    pub numbered: Vec<String>,
    pub origin: Origin,
}

/// What a download says of a contestant, so that marks and feedback can go back to the platform.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The files' names start with `NAME_ID_`. The default group's `id` is empty.
    Moodle { name: String, id: String },
    /// `id` is empty if the assignment is anonymous.
    Canvas { id: String, is_late: bool },
}

/// `is_problem` says whether a file is named after a problem, as `lab-1.py` may be.
pub fn label(name: &str, is_folder: bool, is_problem: &dyn Fn(&str) -> bool) -> Option<Label> {
    let read = |pattern: &Regex, is_moodle: bool| {
        let parts = pattern.captures(name)?;
        let part = |name| parts.name(name).map(|part| part.as_str().to_owned());
        let (contestant, id) = (part("name")?, part("id").unwrap_or_default());
        let origin = match is_moodle {
            true => Origin::Moodle { name: contestant.clone(), id: id.clone() },
            false => Origin::Canvas { id: id.clone(), is_late: part("late").is_some() },
        };
        Some(Label {
            contestant,
            id,
            origin,
            file: part("file").filter(|file| !matches!(file.as_str(), "" | "." | "..")),
            numbered: Vec::new(),
        })
    };
    // A name may end in a number, as `team_1` does. It is short, and two IDs of rising length follow it.
    if let Some(parts) = NUMBERED_NAME.captures(name).filter(|_| !is_folder)
        && parts.name("upload").is_none_or(|upload| upload.len() >= parts["id"].len())
        && let Some(label) = label(&parts["rest"], false, is_problem)
        && (label.contestant.len() <= 2 || label.file.as_deref().is_some_and(is_problem))
    {
        return Some(Label { contestant: format!("{}{}", &parts["start"], label.contestant), ..label });
    }
    let canvas = || {
        let mut label = read(&CANVAS_ANONYMOUS, false).or_else(|| read(&CANVAS, false))?;
        // A file that is fetched from Canvas and handed in again gets a second number.
        while let Some(file) =
            label.file.as_mut().filter(|file| !is_problem(file) && UPLOADED_AGAIN.is_match(file))
        {
            let shorter = UPLOADED_AGAIN.replace(file, "$1$2").into_owned();
            label.numbered.push(std::mem::replace(file, shorter));
        }
        // Canvas's attachment IDs are long. A short number is more likely part of a date or a name.
        let upload = CANVAS.captures(name).and_then(|parts| parts.name("upload"));
        let is_counted = upload.is_none_or(|id| id.len() >= 3 && !id.as_str().starts_with('0'));
        (is_counted || label.file.as_deref().is_some_and(is_problem)).then_some(label)
    };
    read(&MOODLE, true).or_else(|| if is_folder { None } else { canvas() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_taken_apart() {
        let table = [
            ("Lag Åäö_4711_assignsubmission_file_", true, Some(("Lag Åäö", "4711", None))),
            ("Lag Åäö_4711_assignsubmission_file", true, Some(("Lag Åäö", "4711", None))),
            ("Team 2_17_assignsubmission_file_a_1.py", false, Some(("Team 2", "17", Some("a_1.py")))),
            ("Default group_assignsubmission_onlinetext", true, Some(("Default group", "", None))),
            ("teama_12_345_darts.py", false, Some(("teama", "12", Some("darts.py")))),
            ("lagåäö_LATE_12_345_darts-2.py", false, Some(("lagåäö", "12", Some("darts.py")))),
            ("teama_12_345_lab-1.py", false, Some(("teama", "12", Some("lab-1.py")))),
            ("teama_12_345_lab-1-1.py", false, Some(("teama", "12", Some("lab-1.py")))),
            ("teama_12_345_lab-1-2-1.py", false, Some(("teama", "12", Some("lab-1.py")))),
            ("teama_12_345_Main-1-1.java", false, Some(("teama", "12", Some("Main.java")))),
            ("teama_12_345_all-1.tar.gz", false, Some(("teama", "12", Some("all.tar.gz")))),
            (
                "teama_12_345_lab-1-0f8fad5b-d9cb-469f-a165-708677289501.py",
                false,
                Some(("teama", "12", Some("lab-1.py"))),
            ),
            ("night-owls_12_345_darts-1.py", false, Some(("night-owls", "12", Some("darts.py")))),
            ("owls--night_late_12_345_a-b.py", false, Some(("owls--night", "12", Some("a-b.py")))),
            ("night-owls_12_text.html", false, Some(("night-owls", "12", None))),
            ("night-owls_2026_12_25.sh", false, None),
            ("teama_12_345_6_7_a.py", false, Some(("teama", "12", Some("6_7_a.py")))),
            ("team_1_48211_9000001_a.py", false, Some(("team_1", "48211", Some("a.py")))),
            ("team_2026_48211_9000001_lab-1.py", false, Some(("team_2026", "48211", Some("lab-1.py")))),
            ("team_1_48211_text.html", false, Some(("team_1", "48211", None))),
            ("teama_12_9000001_2026_a.py", false, Some(("teama", "12", Some("2026_a.py")))),
            ("teama_12_text.html", false, Some(("teama", "12", None))),
            ("LATE_anon_x7Kq2_345_darts.py", false, Some(("anon_x7Kq2", "", Some("darts.py")))),
            ("teama_12_345_darts", true, None),
            ("teama_1_2_lab-1.py", false, Some(("teama", "1", Some("lab-1.py")))),
            ("owls_2026_12_25.sh", false, None),
            ("team_1_2_final.sh", false, None),
            ("student_01.py", false, None),
            ("student_2026_01.py", false, None),
        ];
        for (name, is_folder, expected) in table {
            let found = label(name, is_folder, &|file| file == "lab-1.py");
            let found = found.as_ref().map(|label| (&*label.contestant, &*label.id, label.file.as_deref()));
            assert_eq!(found, expected, "{name}");
        }
    }
}
