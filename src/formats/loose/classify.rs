//! Classifies a file by its path alone: whether it is an input or an answer, and of which case.

use unicode_normalization::UnicodeNormalization;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 7] = ["out", "output", "outputs", "ans", "answer", "answers", "expected"];
/// Those of them that also name what a program printed.
const OUTPUT_WORDS: [&str; 3] = ["out", "output", "outputs"];
/// These mean an answer only at the end of a name.
const ANSWER_EXTENSIONS: [&str; 4] = ["sol", "ok", "a", "exp"];
/// Others use these for an input or an answer, but they are too rare or too vague to read.
const UNREAD_EXTENSIONS: [&str; 9] =
    ["res", "result", "ut", "ou", "rez", "cor", "correct", "indata", "utdata"];
/// These leave the role to the rest of the path.
const PLAIN_EXTENSIONS: [&str; 3] = ["", "txt", "dat"];
const COMPRESSED_EXTENSIONS: [&str; 6] = ["gz", "xz", "bz2", "zst", "zip", "7z"];
/// In the name of a folder or a file, these say nothing of which case it is.
const FILLER_WORDS: [&str; 8] = ["test", "tests", "case", "cases", "testcases", "data", "file", "files"];
const DOCUMENTS: [&str; 12] = [
    "readme",
    "license",
    "licence",
    "copying",
    "authors",
    "changelog",
    "notes",
    "todo",
    "statement",
    "makefile",
    "cmakelists",
    "requirements",
];
/// In a key, replaces the word that tells an input's path from its answer's.
const ROLE_MARK: &str = "\0";
/// Comes in a key before an unknown extension, which may be part of the name, as in `in/big.max`.
const UNKNOWN_EXTENSION: &str = "\0\0";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
}

#[derive(Debug, Clone)]
pub struct Classified {
    pub role: Role,
    /// Whether the path is unambiguous. `sol` or `data.txt` is an input only if similar files have answers.
    pub is_certain: bool,
    /// Of two files with one role in a case, the one with the lower rank is meant.
    pub rank: u8,
    /// The role of the `in/` or `out/` folder that it lies in.
    pub folder_role: Option<Role>,
    /// The same for an input and an answer that follow one naming convention.
    pub key: String,
    /// The case's name, if this is its input.
    pub name: String,
    /// In lower case.
    pub extension: String,
}

/// `path` is below the root of the test data. `None` is a file that has nothing to do with the cases.
pub fn classify(path: &str) -> Option<Classified> {
    let (folder, file) = split_folder(path);
    let (folder_key, folder_role) = read_folder(folder);
    let (stem, extension) = split_extension(file);
    let extension = extension.to_ascii_lowercase();
    let class = |role, is_certain, rank, key: &str, name: &str| Classified {
        role,
        is_certain,
        rank,
        folder_role,
        key: format!("{folder_key}{key}"),
        name: format!("{folder}{name}"),
        extension: extension.clone(),
    };

    // Notepad saves `1.in` as `1.in.txt`.
    let (marked_stem, marked_extension) =
        if extension == "txt" { split_extension(stem) } else { (stem, &*extension) };
    if let Some(role) = role_of_extension(marked_extension) {
        let rank = u8::from(role == Role::Answer && !marked_extension.eq_ignore_ascii_case("ans"));
        return Some(class(role, true, rank, marked_stem, marked_stem));
    }
    if !PLAIN_EXTENSIONS.contains(&extension.as_str()) {
        let role =
            folder_role.filter(|_| !is_document(stem) && !is_one_of(&extension, &COMPRESSED_EXTENSIONS))?;
        return Some(class(role, false, 2, &format!("{stem}{UNKNOWN_EXTENSION}{extension}"), stem));
    }
    let plain_rank = |role| u8::from(role == Role::Answer);
    if let Some((role, number)) = read_old_usaco(stem) {
        return Some(class(role, true, plain_rank(role), &format!("{ROLE_MARK}.{number}"), stem));
    }
    if let Some((role, task, number)) = read_coci(stem) {
        let name = format!("{task}.{number}");
        return Some(class(role, true, plain_rank(role), &format!("{task}.{ROLE_MARK}.{number}"), &name));
    }
    if is_document(stem) && extension != "dat" {
        return None;
    }
    let is_data = folder_role.is_some() || extension == "dat";
    if let Some((role, before, after)) = read_word(stem) {
        let is_certain =
            is_data || stem.contains(|c: char| c.is_ascii_digit()) || before.len() + after.len() == 0;
        return Some(class(role, is_certain, plain_rank(role), &format!("{before}{ROLE_MARK}{after}"), stem));
    }
    let role = folder_role.unwrap_or(Role::Input);
    let is_number = extension.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit());
    Some(class(role, is_data || is_number, if is_data { plain_rank(role) } else { 2 }, stem, stem))
}

/// The same for the keys of an input and an answer that mix naming conventions, as `1.IN` and `out/output1.txt` do.
pub fn normalize_key(key: &str) -> String {
    let key = key.split_once(UNKNOWN_EXTENSION).map_or(key, |(key, _)| key);
    let key: String = key.replace(&format!("{ROLE_MARK}/"), "").to_lowercase().nfc().collect();
    let (folder, file) = split_folder(&key);
    let words = runs(file).map(|(_, run)| run);
    let words = words.filter(|run| run.starts_with(char::is_alphanumeric) && role_of_word(run).is_none());
    format!("{folder}{}", words.collect::<Vec<_>>().join(" "))
}

/// Reads a role from any word of a path, as in `expected_outputs/1.txt` and `TestOutput1.txt`, and gives
/// the other words as a key. It gives false matches, so it is tried last.
pub fn by_any_word(class: &Classified) -> Option<(Role, String)> {
    let words = Vec::from_iter(words(class));
    let role = match (class.role, words.iter().rev().find_map(|word| role_of_word(word))) {
        (role, Some(Role::Answer)) if role == Role::Answer || !class.is_certain => Role::Answer,
        (Role::Input, _) => Role::Input,
        (Role::Answer, _) => return None,
    };
    let is_significant = |word: &&str| {
        word.starts_with(char::is_alphanumeric)
            && role_of_word(word).is_none()
            && !is_one_of(word, &FILLER_WORDS)
    };
    let key = words.into_iter().filter(is_significant).collect::<Vec<_>>().join(" ").to_lowercase();
    (!key.is_empty()).then_some((role, key))
}

/// Whether the two may be `tests/1.in` and `out/1.out`: an input, and what some program printed for it.
pub fn may_be_program_output(input: &Classified, answer: &Classified) -> bool {
    let says_input = words(input).any(|word| role_of_word(word) == Some(Role::Input));
    let is_more_than_output =
        |word: &str| role_of_word(word) == Some(Role::Answer) && !is_one_of(word, &OUTPUT_WORDS);
    !says_input && !words(answer).chain([&*answer.extension]).any(is_more_than_output)
}

fn words(class: &Classified) -> impl Iterator<Item = &str> {
    runs(&class.name).flat_map(|(_, run)| camel_case_words(run))
}

/// For `1.in.gz`, which [`classify`] rejects: `1.in`.
pub fn strip_extra_extension(path: &str) -> Option<&str> {
    let (inner, extension) = split_extension(path);
    let is_wrapped =
        is_one_of(extension, &COMPRESSED_EXTENSIONS) || role_of_word(split_extension(inner).1).is_some();
    (is_wrapped && classify(inner).is_some_and(|class| class.is_certain && class.role == Role::Input))
        .then_some(inner)
}

/// Whether a file that [`classify`] rejects may yet be an input, as `in/notes.txt` may.
pub fn may_be_an_input(path: &str) -> bool {
    let (folder, file) = split_folder(path);
    let (stem, extension) = split_extension(file);
    is_document(stem)
        && !stem.eq_ignore_ascii_case("readme")
        && is_one_of(extension, &PLAIN_EXTENSIONS)
        && read_folder(folder).1 == Some(Role::Input)
}

/// Whether a file that is in no case is named as people name one's files: `a.res`, `a.ans.new`, `answer_big.txt`.
pub fn hints_at_a_role(path: &str) -> bool {
    let (stem, extension) = split_extension(split_folder(path).1);
    let is_copy =
        is_one_of(extension, &COMPRESSED_EXTENSIONS) || is_one_of(extension, &["bak", "old", "orig"]);
    is_one_of(extension, &UNREAD_EXTENSIONS)
        || (!is_copy && role_of_word(split_extension(stem).1).is_some())
        || (is_one_of(extension, &PLAIN_EXTENSIONS)
            && classify(path).is_some_and(|class| class.role == Role::Answer))
}

pub fn is_sample(name: &str) -> bool {
    let starts_as_sample = |part: &str| {
        let word = runs(part).next().map_or("", |(_, run)| run);
        is_one_of(word, &["sample", "samples", "example", "examples"])
    };
    let (folder, file) = split_folder(name);
    let is_secret = folder.split('/').any(|part| is_one_of(part, &["secret", "hidden", "private"]));
    let is_dummy = file.split('.').skip(1).any(|part| part.eq_ignore_ascii_case("dummy"));
    !is_secret && (is_dummy || name.split('/').any(starts_as_sample))
}

/// For `task.in.1a`: its role, `task` and `1a`.
pub fn read_coci(file: &str) -> Option<(Role, &str, &str)> {
    let (rest, number) = file.rsplit_once('.')?;
    let (task, word) = rest.rsplit_once('.')?;
    number.starts_with(|c: char| c.is_ascii_digit()).then_some((role_of_extension(word)?, task, number))
}

/// For `I.1`: its role and `1`.
fn read_old_usaco(stem: &str) -> Option<(Role, &str)> {
    match stem.split_once('.')? {
        ("I" | "i", number) => Some((Role::Input, number)),
        ("O" | "o", number) => Some((Role::Answer, number)),
        _ => None,
    }
}

/// For `sample_input1`: its role, `sample_` and `1`.
fn read_word(stem: &str) -> Option<(Role, &str, &str)> {
    runs(stem).find_map(|(at, word)| Some((role_of_word(word)?, &stem[..at], &stem[at + word.len()..])))
}

/// The folder with its innermost `in/` or `out/` marked, and that one's role.
fn read_folder(folder: &str) -> (String, Option<Role>) {
    let mut parts: Vec<_> = folder.split('/').collect();
    let folder_role =
        parts.iter_mut().rev().find_map(|part| role_of_word(part).inspect(|_| *part = ROLE_MARK));
    (parts.join("/"), folder_role)
}

pub fn role_of_word(word: &str) -> Option<Role> {
    let input = is_one_of(word, &INPUT_WORDS).then_some(Role::Input);
    input.or_else(|| is_one_of(word, &ANSWER_WORDS).then_some(Role::Answer))
}

fn role_of_extension(extension: &str) -> Option<Role> {
    role_of_word(extension).or_else(|| is_one_of(extension, &ANSWER_EXTENSIONS).then_some(Role::Answer))
}

fn is_document(stem: &str) -> bool {
    is_one_of(stem, &DOCUMENTS)
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The folder keeps its last slash.
pub fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

/// What follows the last dot is not an extension if it starts with a digit, as in `test.01`.
pub fn split_extension(file: &str) -> (&str, &str) {
    let split =
        file.rsplit_once('.').filter(|(_, extension)| !extension.starts_with(|c: char| c.is_ascii_digit()));
    split.unwrap_or((file, ""))
}

/// The runs of letters, of digits and of anything else, each with its offset.
fn runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let class = |c: char| (c.is_alphabetic(), c.is_numeric());
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let first = class(rest.chars().next()?);
        let length = rest.find(|c| class(c) != first).unwrap_or(rest.len());
        start += length;
        Some((start - length, &rest[..length]))
    })
}

/// `TestInput` as `Test` and `Input`.
fn camel_case_words(mut run: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut pairs = run.chars().zip(run.char_indices().skip(1));
        let boundary = pairs.find(|(before, (_, next))| before.is_lowercase() && next.is_uppercase());
        let word;
        (word, run) = run.split_at(boundary.map_or(run.len(), |(_, (at, _))| at));
        (!word.is_empty()).then_some(word)
    })
}
