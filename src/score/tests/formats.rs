//! Each way of scoring, by example.

use super::*;
use crate::formats::fixtures::NEW;
use crate::model::{Scoring, Subtask};

#[test]
fn pass_fail_needs_every_case_run_and_passed() {
    let legacy = Package::kattis("", "sample/1 secret/1").load();
    let plain = Problem { scoring: Scoring::PassFail, ..legacy.clone() };
    for problem in [&legacy, &plain, &Package::kattis(NEW, "sample/1 secret/1").load()] {
        assert_scores(
            problem,
            &[("A A", "AC 100/100"), ("W A", "WA 0/100"), ("A J", "JE 0/100"), ("- -", "SKIP 0/100")],
        );
        assert!(summary(problem, "- A").ends_with(" 0/100"));
    }
    assert_eq!((skipped(&legacy, "W A"), skipped(&plain, "W A")), (vec![1], vec![1]));
}

#[test]
fn a_subtask_earns_the_share_of_its_weakest_case() {
    let subtask =
        |name: &str, points, cases| Subtask { name: name.to_owned(), points, cases, ..Subtask::default() };
    let scoring =
        Scoring::Subtasks(vec![subtask("small", 30.0, vec![0]), subtask("all", 70.0, vec![0, 1, 2])]);
    let problem = Problem { scoring, ..Package::kattis("", "secret/1 secret/2 secret/3").load() };
    assert_scores(&problem, &[("A A A", "AC 100/100"), ("A T A", "TLE 30/100"), ("W A A", "WA 0/100")]);
    assert_scores(
        &problem,
        &[("A A*0.5 W*0.1", "WA 37/100"), ("A J A", "JE 30/100"), ("A T*1 A", "TLE 30/100")],
    );
    assert_scores(&problem, &[("A A=5 A", "JE 30/100"), ("A W=5 A", "JE 30/100"), ("A W=0 A", "WA 30/100")]);
    assert_eq!(groups(&problem, "A A -"), "small AC 30/30, all SKIP 0/70");
    assert_eq!((skipped(&problem, "A A A"), skipped(&problem, "A W A")), (vec![], vec![2]));
    let checked = legacy_subtasks("validation: custom").with("output_validators/a.py", "").load();
    let checked = Problem { task: checked.task, ..problem };
    assert_eq!((skipped(&checked, "A W*0.5 A"), skipped(&checked, "A T A")), (vec![], vec![2]));
}

#[test]
fn the_legacy_recipe_calls_a_partial_score_accepted() {
    let problem = legacy_subtasks("").load();
    assert_scores(
        &problem,
        &[("A A A A A", "AC 100/100"), ("W A A A A", "AC 100/100"), ("A A A A T", "AC 40/100")],
    );
    assert_scores(
        &problem,
        &[("A A W R A", "WA 0/100"), ("A A A J A", "JE 40/100"), ("- - - - -", "SKIP 0/100")],
    );
    assert_eq!(groups(&problem, "W A - A A"), "sample WA 0/0, secret/a SKIP 0/40, secret/b AC 60/60");
    assert_eq!(skipped(&problem, "W W A A A"), [2]);
}

#[test]
fn problem_yaml_overrides_every_group() {
    let problem = legacy_subtasks("grading: {accept_score: 7, on_reject: grade}").load();
    assert_eq!(
        (summary(&problem, "A A A A A"), skipped(&problem, "A W A W A")),
        ("AC 14/100".into(), vec![])
    );
}

#[test]
fn a_legacy_checker_scores_when_the_package_says_so_and_only_then() {
    let problem = legacy_subtasks("validation: custom score").with("output_validators/a.py", "").load();
    assert_scores(&problem, &[("A=0 A=40 A=12.5 W A=60", "AC 12.5/100"), ("A=0 A=40 A W W", "JE 0/100")]);
    assert_scores(&problem, &[("A=0 W=3 A=1 W W", "JE 0/100"), ("A=0 W=0 A=1 W=0 W", "WA 0/100")]);
    assert_scores(&legacy_subtasks("").load(), &[("A A=40 A W W", "JE 0/100")]);
    assert_fault(&problem, "A=0 A=41 A=42 W W", "secret/a scored 41, outside the range 0 to 40");
}

#[test]
fn a_custom_scorer_is_given_the_members_that_count() {
    let problem = Package::kattis("type: scoring", "secret/1 secret/2 secret/3")
        .with("data/secret/testdata.yaml", "grading: custom\ngrader_flags: best of\naccept_score: 2.5")
        .with("graders/grade.py", "")
        .load();
    let graded = |words, reply: &str| {
        let score = fold(&problem, &mut results(&problem, words), &mut |program, args, stdin| {
            assert_eq!(
                (&*program.name(), &*args.join(" "), stdin),
                ("grade.py", "best of", "AC 2.5\nTLE 0\n")
            );
            Ok(reply.to_owned())
        });
        score.map(|score| (score.package_verdict.unwrap(), score.earned)).map_err(|fault| fault.to_string())
    };
    assert_eq!(graded("A T A", "AC 7.25\n"), Ok((Accepted, 7.25)));
    assert_eq!(graded("A - A", "AC 7.25\n"), Ok((Skipped, 0.0)));
    for reply in ["", "AC", "OK 1", "AC nan", "AC 1\nAC 2", "JE 0"] {
        assert!(
            graded("A T A", reply).unwrap_err().starts_with("the package's grader failed on secret: it ")
        );
    }
}

fn new_groups(secret: &str, groups: [&str; 3]) -> Problem {
    let cases = "sample/1 secret/a/1 secret/b/1 secret/c/1 secret/c/more/2";
    let package =
        Package::kattis(&format!("{NEW}type: scoring"), cases).with("data/secret/test_group.yaml", secret);
    let add =
        |package: Package, (name, text)| package.with(&format!("data/secret/{name}/test_group.yaml"), text);
    ["a", "b", "c"].into_iter().zip(groups).fold(package, add).load()
}

#[test]
fn new_groups_pass_or_fail_sum_or_take_the_least() {
    let problem = new_groups(
        "",
        ["max_score: 10", "max_score: 30\nscore_aggregation: min", "max_score: 60\nscore_aggregation: sum"],
    );
    assert_scores(
        &problem,
        &[("W A A A A", "AC 100/100"), ("A W A*0.5 A=7 T", "AC 22/100"), ("A W T W W", "WA 0/100")],
    );
    assert_eq!(
        groups(&problem, "A=3 A W A -"),
        "sample AC 0/0, secret/a AC 10/10, secret/b WA 0/30, secret/c SKIP 30/60"
    );
    for broken in
        ["A A=10 W W W", "A W W=0 W W", "A W A*1.5 W W", "A W W A=31 W", "A W W A=-1 W", "A W A=NaN W W"]
    {
        assert_eq!(summary(&problem, broken), "JE 0/100", "{broken}");
    }
    let greedy = new_groups("", ["max_score: 50"; 3]);
    assert_fault(&greedy, "A A A A A", "secret scored 150");
    let whole = new_groups("score_aggregation: pass-fail\nmax_score: 7", ["max_score: 1"; 3]);
    assert_scores(&whole, &[("A A A A A", "AC 7/7"), ("A A A A W", "WA 0/7")]);
}

#[test]
fn secret_without_groups_shares_its_points_or_is_unbounded() {
    let package = Package::kattis(&format!("{NEW}type: scoring"), "secret/1 secret/2 secret/x/3");
    assert_scores(&package.load(), &[("A A A", "AC 100/100"), ("A W W", "AC 33.333333/100")]);
    let unbounded = package.with("data/secret/test_group.yaml", "max_score: unbounded").load();
    assert_scores(
        &unbounded,
        &[("A=500 W A=1", "AC 501/inf"), ("A W W", "JE 0/inf"), ("A*1 W W", "JE 0/inf")],
    );
}

#[test]
fn require_pass_holds_through_other_groups() {
    let problem = new_groups(
        "",
        ["max_score: 10\nrequire_pass: sample", "max_score: 30", "max_score: 60\nrequire_pass: [secret/a]"],
    );
    assert_scores(
        &problem,
        &[("A A W A A", "AC 70/100"), ("W A A A A", "AC 30/100"), ("- A A A A", "AC 30/100")],
    );
    assert_eq!(skipped(&problem, "W A A A A"), [1, 3, 4]);
    assert_scores(&new_groups("require_pass: sample", ["max_score: 5"; 3]), &[("W A A A A", "WA 0/100")]);
}

#[test]
fn a_draft_is_scored_by_the_keys_that_it_uses() {
    let draft = legacy_subtasks("problem_format_version: 2023-07-draft");
    assert_scores(&draft.load(), &[("A A A A T", "AC 40/100")]);
    assert_scores(&draft.with("output_validators/v.py", "").load(), &[("A A=7 A A T", "AC 7/100")]);
    let draft =
        Package::kattis("problem_format_version: 2023-07-draft\ntype: scoring", "secret/a/1 secret/b/1")
            .with("data/secret/a/testdata.yaml", "scoring: {score: 3, aggregation: min}")
            .with("data/secret/b/testdata.yaml", "scoring: {score: 7, aggregation: min}");
    assert_scores(&draft.load(), &[("W A", "AC 7/10")]);
}

fn polygon_groups() -> Package {
    let tests = [("0", 0), ("1", 0), ("1", 30), ("2", 20), ("2", 50)];
    let tests = tests.map(|(group, points)| format!(r#"group="{group}" points="{points}.0""#));
    let groups = r#"<group name="0" points-policy="each-test"/>
        <group name="1" points="30.0" points-policy="complete-group"><dependencies><dependency group="0"/></dependencies></group>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>"#;
    Package::polygon(&tests.each_ref().map(String::as_str), groups, "")
}

#[test]
fn polygon_groups_earn_by_policy_once_their_dependencies_pass() {
    let problem = polygon_groups().load();
    assert_scores(
        &problem,
        &[("A A A A A", "AC 100/100"), ("A A A T A", "TLE 80/100"), ("A W A A A", "WA 0/100")],
    );
    assert_scores(&problem, &[("A A A W=20 W=12.5", "WA 62.5/100"), ("A A A A=21 A", "JE 80/100")]);
    assert_eq!(groups(&problem, "W A A A A"), "0 WA 0/0, 1 SKIP 0/30, 2 SKIP 0/70");
    assert_eq!(skipped(&problem, "A A W A A"), [3, 4]);
}

#[test]
fn polygon_percentages_cap_the_groups_that_depend_on_them() {
    let percent = r#"<judging treat-points-from-checker-as-percent="true""#;
    let problem = polygon_groups().edited("problem.xml", "<judging", percent).load();
    assert_scores(&problem, &[("A W=100 A W=100 A", "AC 100/100"), ("A A=50 A A A=10", "WA 30/100")]);
}
