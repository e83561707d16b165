//! Entry points for the fuzz targets. Each panics if a parser does, or breaks a rule that holds for any input.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::base::text::{self, Clean, Form};
use crate::base::{folders, units};
use crate::compare::{Bound, Comparison, Mode, Tolerance};
use crate::declaration::{Cases, Declaration};
use crate::engine::checker::dirs::CheckerDirs;
use crate::engine::checker::result as reply;
use crate::formats::{self, native};
use crate::model::{CaseResult, Points, Verdict};
use crate::sandbox::{Exit, Termination};
use crate::score;

/// Splits an input into parts, so that a seed is easy to write by hand.
const SEPARATOR: u8 = b'\x1e';

fn parts<const N: usize>(data: &[u8]) -> [&[u8]; N] {
    let mut parts = data.splitn(N, |&byte| byte == SEPARATOR);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// An answer, an output, and flags for the Kattis validator.
pub fn compare(data: &[u8]) {
    let [answer, output, flags] = parts(data);
    let flags: Vec<_> = text::decode(flags).split_whitespace().map(str::to_owned).collect();
    let [tokens, exact] = [Mode::Tokens, Mode::Exact].map(|mode| Comparison::new(mode, Tolerance::default()));
    for comparison in [&tokens, &exact].into_iter().chain(&Comparison::from_kattis_flags(&flags)) {
        let compared = comparison.compare(answer, output).unwrap();
        assert_eq!(compared.accepted, compared.message.is_empty());
        assert!(comparison.compare(answer, answer).unwrap().accepted);
        let (start, rest) = output.split_at(output.len() / 2);
        assert_eq!(comparison.compare(answer, start.chain(rest)).unwrap(), compared);
    }

    // Cross-checks with `f64`, except close to the tolerance. An answer with a leading zero may be text.
    let double = |bytes| text::decode(bytes).parse::<f64>().ok().filter(|value| value.abs() < 1e6);
    if let (Some(expected), Some(got)) = (double(answer), double(output))
        && answer.contains(&b'.')
        && ((expected - got).abs() - 1e-6).abs() > 1e-8
    {
        assert_eq!(tokens.compare(answer, output).unwrap().accepted, (expected - got).abs() < 1e-6);
    }
}

/// An answer and an output.
pub fn last_number(data: &[u8]) {
    let [answer, output] = parts(data);
    let comparison = Comparison::new(Mode::LastNumber, Tolerance::default());
    if comparison.compare(answer, output).is_ok() {
        assert!(comparison.compare(answer, answer).unwrap().accepted);
    }
    // The space keeps the output's start from passing for a byte order mark.
    let ended = [b" ", output, b"\n0.25\n"].concat();
    assert!(comparison.compare(&b"0.25"[..], &*ended).unwrap().accepted);
    assert!(!comparison.compare(&b"0.5"[..], &*ended).unwrap().accepted);
}

/// A declaration, an input, and the condition of a subtask.
pub fn declaration(data: &[u8]) {
    let [declared, input, condition] = parts(data).map(text::decode);
    let Ok(mut declaration) = Declaration::parse(&declared) else { return };
    _ = declaration.add_subtask("small", &condition);
    assert_eq!(declaration.validate(&input).is_ok(), declaration.tidy(&input).is_ok());
    if let Ok(tidied) = declaration.tidy(&input) {
        assert_eq!(declaration.tidy(&tidied), Ok(tidied));
    }
    // The first of the stream is tiny, and the other favours the bounds.
    for drawn in [0, 65].into_iter().flat_map(|number| declaration.draw(data.len() as u64, number)) {
        assert_eq!(declaration.tidy(&drawn).as_ref(), Ok(&drawn));
        declaration.unreached_bounds([&*drawn, &*input]);
        declaration.small_subtasks([&*drawn, &*input].into_iter().enumerate(), |_, _| true);
    }
}

/// A problem.toml.
pub fn native(data: &[u8]) {
    let settings = text::decode(data);
    native::title(&settings);
    let folder = folders::temporary("fuzz").unwrap();
    let Ok(native::settings::Settings { problem, .. }) = native::settings::read(&settings, folder.path())
    else {
        return;
    };
    let declaration = problem.authoring.declaration.as_ref();
    for case in
        Cases::planned(declaration, &problem.authoring.plan).into_iter().flat_map(|cases| cases.inputs)
    {
        assert!(declaration.is_none_or(|declared| declared.validate(&case.text).is_ok()), "{}", case.name);
    }
}

/// A problem.yaml, the settings of `data/secret` and of a group in it, and a submissions.yaml.
pub fn kattis(data: &[u8]) {
    let [metadata, secret, group, submissions] = parts(data);
    let name = if text::decode(metadata).contains("format_version") { "test_group" } else { "testdata" };
    let settings = [
        ("problem.yaml", metadata),
        (&format!("data/secret/{name}.yaml"), secret),
        (&format!("data/secret/a/{name}.yaml"), group),
        ("submissions/submissions.yaml", submissions),
    ];
    let others = "data/sample/1.in data/sample/1.ans data/secret/a/1.in data/secret/a/1.ans \
                  data/secret/b/1.in data/secret/b/1.ans submissions/accepted/a.py";
    load_and_score(&settings, others);
}

/// A problem.xml.
pub fn polygon(data: &[u8]) {
    let others = "tests/01 tests/01.a tests/02 tests/02.a files/check.cpp solutions/a.py";
    load_and_score(&[("problem.xml", data)], others);
}

fn load_and_score(settings: &[(&str, &[u8])], empty_files: &str) {
    let folder = folders::temporary("fuzz").unwrap();
    for (name, content) in empty_files.split_whitespace().map(|name| (name, &[][..])).chain(settings.to_vec())
    {
        write(&folder.path().join(name), content);
    }
    let Ok(problem) = formats::load_draft(folder.path(), &Default::default()) else { return };
    for verdict in [Verdict::Accepted, Verdict::WrongAnswer] {
        let mut results: Vec<_> =
            problem.cases.iter().map(|case| CaseResult::new(&case.name, verdict, "")).collect();
        if let Ok(score) = score::fold(&problem, &mut results, &mut |_, _, _| Err(String::new())) {
            assert!(score.earned.is_finite() && !score.max.is_nan(), "{score:?}");
        }
    }
}

fn write(path: &Path, content: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// A checker's exit code as one byte, then its stderr, its score and its message.
pub fn checker_reply(data: &[u8]) {
    let Some((&code, rest)) = data.split_first() else { return };
    let [stderr, points_text, message] = parts(rest);
    let termination = Termination::Exited(code.into());
    let exit = Exit {
        termination,
        usage: Default::default(),
        stderr: stderr.to_vec(),
        starved: false,
        waited: Default::default(),
    };
    let dirs = CheckerDirs::new().unwrap();
    let score_file = if message.is_empty() { "score.txt" } else { "score_multiplier.txt" };
    for (name, content) in [(score_file, points_text), ("judgemessage.txt", message)] {
        if !content.is_empty() {
            write(&dirs.feedback().join(name), content);
        }
    }
    let replies = [
        (reply::kattis(&exit, &dirs, &["!".to_owned()]), &[42][..]),
        (reply::testlib(&exit), &[0, 42]),
        (reply::cms(&exit, &text::decode(points_text), true), &[0]),
    ];
    for (reply, accepting_codes) in replies {
        let Ok(Some(reply)) = reply else { continue };
        assert!(!reply.accepted || accepting_codes.contains(&code));
        if let Some(Points::Absolute(points) | Points::Fraction(points)) = reply.points {
            assert!(points.is_finite());
        }
    }
}

/// A file as someone saved it.
pub fn text(data: &[u8]) {
    let clean = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        Clean::new(reader).read_to_end(&mut bytes).unwrap();
        bytes
    };
    let cleaned = clean(&mut &*data);
    let (start, rest) = data.split_at(data.len() / 2);
    assert_eq!(clean(&mut start.chain(rest)), cleaned);
    assert!(!cleaned.contains(&b'\r') && cleaned.last().is_none_or(|&last| last == b'\n'));
    if text::form(data).unwrap() == Form::Clean {
        assert_eq!(cleaned, data);
    }
    for shown in [text::decode(data).into_owned(), text::excerpt(data).unwrap(), text::last_lines(data)] {
        assert!(!text::printable_line(&shown).contains(char::is_control));
    }
}

/// The value of a flag.
pub fn units(data: &[u8]) {
    let value = text::decode(data);
    if let Ok(time) = units::parse_time(&value) {
        assert!(units::parse_time(&units::show_time(time)).unwrap().abs_diff(time).as_millis() < 1);
    }
    if let Ok(size) = units::parse_size(&value) {
        assert!(units::parse_size(&units::show_size(size)).unwrap().abs_diff(size) <= size / 16);
    }
    if let Ok(factor) = units::parse_factor(&value) {
        assert!(factor.is_finite() && factor > 0.0);
    }
    if let Ok(bound) = value.parse::<Bound>() {
        assert_eq!(bound.to_string().parse::<Bound>().unwrap(), bound);
    }
}
