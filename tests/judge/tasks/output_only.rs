//! Submissions that are outputs.

use std::io::Write;

use super::*;

fn two_cases(files: &[(&str, &str)]) -> TestDir {
    let second = [("double/02.in", "4\n"), ("double/02.ans", "8\n")];
    problem("output_only = true\nscoring = 'sum'\noutput_limit = 1", &[&second, files].concat())
}

#[test]
fn outputs_are_matched_to_cases_by_name_and_may_be_partial() {
    for (files, expected, score) in [
        (&[("o/1.out", "42\n"), ("o/02.out", "8\n")][..], "AC", 100),
        (&[("o/in/output_001.txt", "\u{feff}42\r\n"), ("o/2.TXT", "8"), ("o/make.py", "")], "AC", 100),
        (&[("o/1.txt", "21\n"), ("o/1.out", "42\n")], "WA", 50),
        (&[("o/1.out", "42\n"), ("o/2.out", "9\n")], "WA", 50),
        (&[("o/3.out", "42\n")], "WA", 0),
    ] {
        assert_eq!(assert_verdict(&two_cases(files), &["o"], expected, "")["score"], score, "{files:?}");
    }
    assert_verdict(&two_cases(&[("o/3.out", "")]), &["o"], "WA", "is not judged: 3.out");
}

#[test]
fn a_zip_or_a_program_is_a_submission_too() {
    let dir = two_cases(&[("a.sh", "read n; echo $((n * 2))")]);
    assert_verdict(&dir, &["a.sh"], "AC", "");
    for (second, expected) in [(b"8".to_vec(), "AC"), (vec![b' '; 2 << 20], "OLE")] {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(dir.path("o.zip")).unwrap());
        for (name, content) in [("mine/1.out", &b"42"[..]), ("mine/2.out", &second)] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap();
        assert_verdict(&dir, &["o.zip"], expected, "");
    }
}

#[test]
fn a_link_to_the_answer_is_no_output() {
    let dir = two_cases(&[("o/2.out", "8")]);
    std::os::unix::fs::symlink(dir.path("double/1.ans"), dir.path("o/1.out")).unwrap();
    assert_verdict(&dir, &["o"], "WA", "has no output for this case");
}

#[test]
fn grade_takes_outputs_and_notices_a_changed_one() {
    let dir = two_cases(&[
        ("in/a/double/1.out", "42"),
        ("in/a/double/2.out", "8"),
        ("in/b/output_1.txt", "42"),
        ("in/c/double/2.out", "8"),
        ("in/d/double.sh", "read n; echo $((n * 2))"),
    ]);
    let scores = || {
        let (code, report) = dir.json(&["grade", "double", "--submissions", "in", "--out", "out"]);
        assert_eq!(code, 0, "{report}");
        Vec::from_iter(
            report["results"]
                .as_array()
                .unwrap()
                .iter()
                .map(|one| format!("{}{}", one["contestant"].as_str().unwrap(), one["score"])),
        )
    };
    let sorted = || std::collections::BTreeSet::from_iter(scores()).into_iter().collect::<Vec<_>>().join(" ");
    assert_eq!(sorted(), "a100 b50 c50 d100");
    dir.write("in/a/double/2.out", "9");
    assert_eq!(sorted(), "a50 b50 c50 d100");
}

#[test]
fn an_output_may_be_named_as_people_do_and_an_input_is_none() {
    for name in ["double1.out", "Double_01.OUT", "double.1.txt", "1.out.txt", "Output1.txt", "out/1.txt"] {
        let files = [(&*format!("a/{name}"), "42"), ("a/Input1.txt", "21"), ("a/in/1.txt", "21")];
        let files = if name == "double.1.txt" { &files[..2] } else { &files[..] };
        assert_verdict(&problem("output_only = true", files), &["a"], "AC", "");
    }
    let program = [("a/a.sh", "echo 42"), ("a/input1.txt", "21")];
    assert_verdict(&problem("output_only = true", &program), &["a"], "AC", "");
}
