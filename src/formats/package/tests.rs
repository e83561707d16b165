//! Randomly damaged Kattis and Polygon packages.

use proptest::prelude::*;

use crate::formats::fixtures::{Package, damaged, edits, seeded};
use crate::model::{CaseResult, Verdict};

const FILES: [(&str, &str); 5] = [
    (
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {n: 5}\nlimits: {memory: 9}\n",
    ),
    ("data/secret/a/test_group.yaml", "max_score: {{n}}\nrequire_pass: [sample]\nargs: [x]\n"),
    ("data/secret/a/1.yaml", "input_validator_args: {check: [a]}\n"),
    ("data/testdata.yaml", "range: 0 100\ngrader_flags: ignore_sample avg\n"),
    ("submissions/submissions.yaml", "accepted/{a,b}.c:\n  secret/*:\n    score: [1, 5]\n"),
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_package_is_refused_by_file_or_can_be_scored(file in 0..=FILES.len(), edits in edits()) {
        let (package, name) = match FILES.get(file) {
            Some((name, _)) => {
                let package = Package::kattis("", "sample/1 secret/a/1").with("submissions/accepted/a.c", "");
                (FILES.iter().fold(package, |package, (name, text)| package.with(name, text)), *name)
            }
            None => (Package::polygon(&[r#"group="a" points="5""#, ""], r#"<group name="a"/>"#, ""), "problem.xml"),
        };
        let text = damaged(&std::fs::read_to_string(package.path(name)).unwrap(), &edits);
        let package = package.with(name, text);
        match package.try_load() {
            Err(refusal) => prop_assert!(refusal.to_string().contains("/sum/"), "{refusal}"),
            Ok(problem) => {
                let mut results = vec![CaseResult::new("", Verdict::WrongAnswer, ""); problem.cases.len()];
                let score = crate::score::fold(&problem, &mut results, &mut |_, _, _| unreachable!());
                prop_assert_eq!(score.unwrap().earned, 0.0);
            }
        }
    }
}
