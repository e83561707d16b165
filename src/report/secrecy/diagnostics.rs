//! Retells a compile error without a word of the compiler's, for a submission that was built with a grader.
//!
//! A source can include the grader, and make the compiler quote it anywhere: in an excerpt, a message or a file's
//! name. So only small line numbers are copied, and the rest is chosen from fixed sentences.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::base::units::show_size;
use crate::model::SubmissionRules;

/// The choice of lines and kinds can spell out a few bits too, as the verdicts can. These two limits keep them few.
const MAX_ERRORS: usize = 3;
const MAX_LINE: u32 = 5000;

const WITHHELD: &str = "The compiler's own words are not shown, since they could quote the grader.";
const MISMATCH: &str =
    "Check that your code defines what the statement asks for, with the same names and types.";

/// How compilers place an error: gcc, Clang and javac; Go; rustc; Python; Node.
static FORMATS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?m)^(?<file>[^\s:][^:\n]*):(?<line>\d+)(?::\d+)?: (?:fatal )?error:(?<text>.*)",
        r"(?m)^(?<file>[^\s:][^:\n]*\.go):(?<line>\d+):\d+: (?<text>.*)",
        r"(?m)^error(?:\[\w+\])?: (?<text>.*)\n *--> (?<file>[^:\n]+):(?<line>\d+)",
        r#"(?m)^ *File "(?<file>[^"\n]+)", line (?<line>\d+).*\n(?: .*\n)*(?<text>.*)"#,
        r"(?m)^(?<file>[^\s:][^:\n]*\.[cm]?js):(?<line>\d+)\n(?:.*\n){0,3}(?<text>\w*Error.*)",
    ]
    .map(|format| Regex::new(format).expect("the pattern is valid"))
});

/// What an error says, in lower case and without quotation marks, and what is shown for it. The first match counts.
const KINDS: &[(&[&str], &str)] = &[
    (&["expected ;", "; expected", "expected , or ;"], "expected `;`"),
    (&["expected )", ") expected"], "expected `)`"),
    (&["expected ]", "] expected"], "expected `]`"),
    (&["expected }", "at end of input", "reached end of file"], "expected `}`"),
    (&["expected :"], "expected `:`"),
    (&["never closed", "unclosed delimiter", "unmatched"], "a bracket has no partner"),
    (&["missing terminating", "unterminated", "unclosed"], "a string or a comment is not closed"),
    (&["indentationerror", "taberror"], "wrong indentation"),
    (&["stray ", "invalid character", "illegal character"], "a character that is not allowed here"),
    (
        &["no such file", "file not found", "does not exist", "unresolved import"],
        "a header or module is not found",
    ),
    (&["no member named", "no method named", "no field"], "this type has no such member"),
    (
        &["undeclared", "not declared", "cannot find", "undefined", "implicit declaration"],
        "a name is not declared",
    ),
    (&["unknown type", "does not name a type", "not a member of"], "a name is not declared"),
    (&["conflicting", "ambiguating"], "this differs from an earlier declaration"),
    (&["redefinition", "redeclar", "already defined", "defined multiple times"], "a name is defined twice"),
    (&["arguments", "no match", "cannot be applied"], "no function or operator takes these arguments"),
    (
        &["conver", "incompatible", "mismatched types", "invalid operands", "cannot use"],
        "the types do not match",
    ),
    (&["missing return"], "a `return` is missing"),
    (&["not used"], "a variable or an import is not used"),
    (&["borrow", "moved"], "this breaks the rules of borrowing"),
    (&["expected", "syntax", "illegal start", "not a statement"], "a syntax error"),
];

/// What the judge or the linker says of a build as a whole, and what is shown for it.
const FAILURES: [(&str, &str); 6] = [
    ("built with the problem's grader, so it must be", "The problem has no grader for this language."),
    ("the build was stopped at its time limit", "The build took too long."),
    ("the build was stopped at its memory limit", "The build took too much memory."),
    ("the build was stopped at its size limit", "The built program is too large."),
    ("multiple definition of `main'", "Leave out `main`, since the grader has it."),
    ("undefined reference to", "A function is used, but is not defined."),
];

/// `submission` is its name in the outcome.
pub fn retell(message: &str, submission: &str, rules: &SubmissionRules) -> String {
    if let Some(refusal) = refusal(message, rules) {
        return refusal;
    }
    let mut lines = own_errors(message, submission, rules);
    let has_own_errors = !lines.is_empty();
    lines
        .extend(FAILURES.iter().find(|(sign, _)| message.contains(sign)).map(|(_, shown)| shown.to_string()));
    lines.extend((!has_own_errors).then(|| MISMATCH.to_owned()));
    lines.push(WITHHELD.to_owned());
    lines.join("\n")
}

/// For a source that the problem's rules kept from the compiler.
fn refusal(message: &str, rules: &SubmissionRules) -> Option<String> {
    let languages = rules.languages.join(", ");
    if message.contains(&format!(" takes only {languages}, not ")) {
        return Some(format!("The problem takes only {languages}."));
    }
    let limit = rules.size_limit.filter(|_| message.starts_with("the source has "))?;
    Some(format!("The source is over the limit of {}.", show_size(limit)))
}

fn own_errors(message: &str, submission: &str, rules: &SubmissionRules) -> Vec<String> {
    let (not_own, mut errors) = (problems_files(rules), Vec::new());
    for found in FORMATS.iter().flat_map(|format| format.captures_iter(message)) {
        let file = Path::new(&found["file"]);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let line = found["line"].parse::<u32>().ok().filter(|line| *line <= MAX_LINE);
        let is_own = file.is_relative() && !not_own.iter().any(|other| *other == name);
        let Some(line) = line.filter(|_| is_own) else { continue };
        let place = if name == submission { format!("{submission}, line") } else { "line".to_owned() };
        let error = format!("{place} {line}: {}", kind(&found["text"]));
        if errors.len() < MAX_ERRORS && !errors.contains(&error) {
            errors.push(error);
        }
    }
    errors
}

/// The names of the problem's files in a build. A template that the submission replaces is none of them.
fn problems_files(SubmissionRules { grader, include, .. }: &SubmissionRules) -> Vec<String> {
    let of_grader = grader.iter().flat_map(|grader| {
        let is_template = |file: &Path| {
            file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&grader.submission_name))
                && file.extension().is_some_and(|extension| extension != "h" && extension != "hpp")
        };
        grader.files.iter().filter(move |file| !is_template(file)).cloned()
    });
    let included = include.iter().flat_map(WalkDir::new).flatten().map(walkdir::DirEntry::into_path);
    of_grader.chain(included).filter_map(|file| Some(file.file_name()?.to_string_lossy().into())).collect()
}

fn kind(text: &str) -> &'static str {
    let text = text.to_lowercase().replace(['‘', '’', '\'', '`'], "");
    let known = KINDS.iter().find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)));
    known.map_or("an error", |(_, shown)| shown)
}
