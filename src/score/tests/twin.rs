//! Random legacy packages, loaded and scored beside a naive twin that works on the settings' text.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::formats::fixtures::seeded;

type Settings = BTreeMap<&'static str, String>;

#[derive(Debug, Clone)]
enum Tree {
    Case(&'static str),
    Group(Settings, Vec<Tree>),
}

fn settings() -> impl Strategy<Value = Settings> {
    let flags = "worst_error first_error always_accept accept_if_any_accepted sum avg min max";
    let flags = subsequence(Vec::from_iter(flags.split(' ')), 0..4).prop_shuffle();
    (select(&["break", "continue"][..]), flags, 0..50_u8, 0..3_u8).prop_flat_map(
        |(on_reject, flags, accept, reject)| {
            let all = vec![
                ("on_reject", on_reject.to_owned()),
                ("grader_flags", flags.join(" ")),
                ("accept_score", (accept + 3).to_string()),
                ("reject_score", reject.to_string()),
            ];
            subsequence(all, 0..=4).prop_map(Settings::from_iter)
        },
    )
}

fn packages() -> impl Strategy<Value = Tree> {
    let group = |members| {
        (settings(), prop::collection::vec(members, 1..4))
            .prop_map(|(own, members)| Tree::Group(own, members))
    };
    let case = select(&["A", "A", "A", "A", "W", "T", "R"][..]).prop_map(Tree::Case);
    group(case.prop_recursive(3, 12, 3, group).boxed())
}

/// Writes the tree out, and collects its cases' letters.
fn write(tree: &Tree, path: &str, package: Package, letters: &mut Vec<&'static str>) -> Package {
    match tree {
        Tree::Case(letter) => {
            letters.push(letter);
            package.with(&format!("{path}.in"), "").with(&format!("{path}.ans"), "")
        }
        Tree::Group(own, members) => {
            let text: String = own.iter().map(|(key, value)| format!("{key}: '{value}'\n")).collect();
            let package = package.with(&format!("{path}/testdata.yaml"), text);
            let add = |package, (index, member)| write(member, &format!("{path}/{index}"), package, letters);
            members.iter().enumerate().fold(package, add)
        }
    }
}

fn naive(tree: &Tree, inherited: &Settings) -> (&'static str, f64) {
    let (own, members) = match tree {
        Tree::Case("A") => {
            return ("A", inherited.get("accept_score").map_or(1.0, |score| score.parse().unwrap()));
        }
        Tree::Case(letter) => {
            return (letter, inherited.get("reject_score").map_or(0.0, |score| score.parse().unwrap()));
        }
        Tree::Group(own, members) => (own, members),
    };
    let settings: Settings = inherited.clone().into_iter().chain(own.clone()).collect();
    let (mut letters, mut scores): (Vec<_>, Vec<_>) =
        members.iter().map(|member| naive(member, &settings)).unzip();
    let first_failure = letters.iter().position(|letter| *letter != "A");
    if let Some(first) =
        first_failure.filter(|_| settings.get("on_reject").is_none_or(|rule| rule == "break"))
    {
        letters.truncate(first + 1);
        scores.truncate(first + 1);
    }
    let flags = settings.get("grader_flags").cloned().unwrap_or_default();
    let last_of = |wanted: &[&str]| flags.split(' ').rfind(|flag| wanted.contains(flag));
    let letter = match last_of(&["worst_error", "first_error", "always_accept"]) {
        _ if flags.contains("if_any") && letters.contains(&"A") => "A",
        Some("always_accept") => "A",
        Some("first_error") => first_failure.map_or("A", |first| letters[first]),
        _ => ["R", "T", "W", "A"].into_iter().find(|letter| letters.contains(letter)).unwrap(),
    };
    scores.sort_by(f64::total_cmp);
    let score = match last_of(&["sum", "avg", "min", "max"]) {
        Some("min") => scores[0],
        Some("max") => scores[scores.len() - 1],
        Some("avg") => scores.iter().sum::<f64>() / scores.len() as f64,
        _ => scores.iter().sum(),
    };
    (letter, format!("{score:.6}").parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn legacy_scores_match_the_twin_with_or_without_skipping(tree in packages()) {
        let mut letters = Vec::new();
        let problem = write(&tree, "data", Package::kattis("type: scoring", ""), &mut letters).load();
        let mut all = results(&problem, &letters.join(" "));
        let score = try_fold(&problem, &mut all).unwrap();

        let (letter, earned) = naive(&tree, &Settings::new());
        prop_assert_eq!(&score.package_verdict.unwrap().code()[..1], letter);
        prop_assert!((score.earned - earned).abs() < 1e-5, "{} is not {earned}", score.earned);
        let mut flawless = results(&problem, &vec!["A"; letters.len()].join(" "));
        prop_assert_eq!(try_fold(&problem, &mut flawless).unwrap().earned, score.max);
        prop_assert_eq!(&try_fold(&problem, &mut as_run(&problem, all.clone())).unwrap(), &score);

        for case in 0..all.len() {
            let mut fewer = all.clone();
            fewer[case].verdict = Skipped;
            let earned = try_fold(&problem, &mut fewer).unwrap().earned;
            prop_assert!(earned <= score.earned + 1e-5, "skipping case {case} earns {earned}, not {}", score.earned);
        }
    }
}
