//! The audits of precision and of the test data's strength.

use super::{add_cases, own, package, submit, verify};

#[test]
fn an_accepted_examples_error_is_given_as_a_share_of_the_tolerance() {
    let dir = own("", &["0.5"]);
    submit(&dir, "accepted/exact", "cat");
    submit(&dir, "accepted/close", "echo 0.5000003");
    let verified = verify(&dir, &[]).assert_clean();
    let share = |name| verified.submission(name)["tolerance_share"].as_f64().unwrap();
    assert!(share("accepted/exact") == 0.0 && (share("accepted/close") - 0.3).abs() < 1e-6);

    submit(&dir, "accepted/close", "echo 0.5000009");
    verify(&dir, &[]).assert(0, &["precision warning: accepted/close uses 90% of the tolerance on 1"]);
}

#[test]
fn an_answer_may_be_short_only_if_it_is_exact() {
    let answers = |cases| verify(&own("", cases), &[]);
    answers(&["0.333333333", "0.5", "0.123"]).assert_clean();
    answers(&["0.3333", "0.6667", "0.5000"])
        .assert(0, &["precision warning: 1 *too coarse*0.3333*1 other case"]);

    let dir = own("", &["0.123456"]);
    submit(&dir, "accepted/a", "echo 0.123456000000");
    verify(&dir, &[]).assert_clean();
    submit(&dir, "accepted/a", "echo 0.123456400000");
    verify(&dir, &[]).assert(0, &["precision warning: 1 *too coarse"]);
}

#[test]
fn a_tolerance_finer_than_doubles_is_warned_of() {
    let dir = own("", &["123456789012.5"]);
    verify(&dir, &[]).assert(0, &["precision warning: 1 *doubles cannot meet*1.5e-5 apart"]);
    verify(&dir, &["--rel-tol", "1e-9"]).assert_clean();
}

#[test]
fn a_relative_tolerance_that_passes_the_wrong_integer_is_warned_of() {
    verify(&own("rel_tol = 1e-6", &["999999"]), &[]).assert_clean();
    verify(&own("abs_tol = 1e-6", &["5000000"]), &[]).assert_clean();
    let dir = own("rel_tol = 1e-6", &["5000000"]);
    verify(&dir, &[]).assert(0, &["precision warning: 1 has the integer 5000000"]);
    submit(&dir, "accepted/a", "echo 5000001");
    verify(&dir, &[])
        .assert(0, &["precision warning: accepted/a passes 1 with the integer 5000001 for 5000000"]);
}

#[test]
fn a_declared_bound_that_no_case_reaches_is_warned_of() {
    let declared = |cases| verify(&own("input = 'int n in 1..9'", cases), &[]);
    declared(&["1", "9"]).assert_clean();
    declared(&["1", "8"]).assert(0, &["strength warning: no case has n at its upper bound 9"]);
}

#[test]
fn duplicates_are_warned_of_but_not_across_a_packages_groups() {
    let dir = own("", &["1", "2", "1"]);
    dir.write("p/testdata/3.in", "\u{feff}1\r\n");
    verify(&dir, &[]).assert(0, &["strength warning: 3 is a duplicate of 1"]);

    let dir = package("", &[]);
    add_cases(&dir, "p/data/secret/a", &["1"]);
    add_cases(&dir, "p/data/secret/b", &["1", "2"]);
    verify(&dir, &[]).assert_clean();
    add_cases(&dir, "p/data/secret/b", &["1", "1"]);
    verify(&dir, &[]).assert(0, &["strength warning: secret/b/2 is a duplicate of secret/b/1"]);
}

#[test]
fn a_wrong_example_that_only_one_case_catches_is_warned_of() {
    let dir = own("", &["1", "20", "3"]);
    submit(&dir, "wrong_answer/a", "read n; echo ${n%0}");
    verify(&dir, &[]).assert(0, &["strength warning: wrong_answer/a is caught by only one case, 2"]);
    verify(&dir, &["--skip", "strength"]).assert_clean();
    add_cases(&dir, "p/testdata/more", &["4", "50"]);
    verify(&dir, &[]).assert_clean();
}
