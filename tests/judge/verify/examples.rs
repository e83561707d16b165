//! Example submissions against their folders, and their margins around the time limit.

use super::{own, package, submit, verify};

const SPINS: &str = "while :; do :; done";
/// Right, after 0.3 s of CPU time on a machine of any speed.
const SLOW: &str = "
    while times > spent; read user rest < spent; case $user in 0m0.[012]*) ;; *) false;; esac; do
        i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done
    done
    cat";
const SUBTASKS: &str = "
    [[subtasks]]
    name = 'small'
    points = 30
    cases = ['1', '2']
    [[subtasks]]
    name = 'large'
    points = 70";

#[test]
fn each_example_must_earn_its_folders_verdict() {
    let dir = own("", &["1", "2"]);
    submit(&dir, "accepted/a", "cat");
    submit(&dir, "wrong_answer/a", "echo 0");
    submit(&dir, "run_time_error/a", "exit 1");
    assert_eq!(verify(&dir, &[]).assert_clean().submission("wrong_answer/a")["status"], "met");

    submit(&dir, "accepted/a", "echo 1");
    submit(&dir, "wrong_answer/a", "exit 1");
    submit(&dir, "time_limit_exceeded/a", "cat");
    submit(&dir, "run_time_error/a", "echo 0");
    let findings = [
        "submissions error: accepted/a got WA on 2*expected 2, got 1",
        "submissions error: wrong_answer/a got RTE on 1",
        "submissions error: time_limit_exceeded/a got AC",
        "submissions error: run_time_error/a got WA on 1",
    ];
    assert_eq!(verify(&dir, &[]).assert(1, &findings).submission("accepted/a")["status"], "missed");
}

#[test]
fn partially_accepted_means_some_points_and_not_all() {
    let dir = own(SUBTASKS, &["1", "2", "30", "40"]);
    let partial = |script| {
        submit(&dir, "partially_accepted/a", script);
        verify(&dir, &[])
    };
    assert_eq!(partial("read n; echo ${n%0}").assert_clean().submission("partially_accepted/a")["score"], 30);
    partial("cat").assert(1, &["partially_accepted/a scored 100 of 100"]);
    partial("echo 0").assert(1, &["partially_accepted/a scored 0 of 100"]);
}

#[test]
fn an_example_that_does_not_compile_is_an_error_in_the_compilers_words() {
    let dir = own("", &["1"]);
    dir.write("p/submissions/wrong_answer/a.c", "int main(void) { return undeclared_name; }");
    verify(&dir, &[]).assert(1, &["submissions error: wrong_answer/a.c does not compile*undeclared_name"]);
}

#[test]
fn only_the_chosen_examples_are_judged() {
    let dir = own("", &["1"]);
    submit(&dir, "accepted/right", "cat");
    submit(&dir, "accepted/wrong", "echo 0");
    verify(&dir, &["--submission", "r*"]).assert_clean();
    verify(&dir, &["--skip", "submissions"]).assert_clean();
    verify(&dir, &["--submission", "accepted"]).assert(1, &["accepted/wrong got WA"]);
    verify(&dir, &["--submission", "absent"]).assert(2, &["--submission matches none"]);
}

#[test]
fn an_accepted_example_needs_room_below_the_limit() {
    let dir = own("", &["1"]);
    submit(&dir, "accepted/slow", SLOW);
    verify(&dir, &[]).assert_clean();
    verify(&dir, &["--time-limit", "0.58"])
        .assert(0, &["timing warning: accepted/slow takes *at least 2 times"]);
}

#[test]
fn any_example_needs_room_in_each_subtask_that_it_earns() {
    let settings =
        "subtasks = [{ name = 'small', points = 30, cases = ['1'] }, { name = 'large', points = 70 }]";
    let dir = own(settings, &["1", "22", "33"]);
    submit(&dir, "partially_accepted/slow", &format!("{SLOW} > all; read n < all; echo ${{n%[23]}}"));
    verify(&dir, &[]).assert_clean();
    verify(&dir, &["--time-limit", "0.44"])
        .assert(0, &["timing warning: partially_accepted/slow is close to the limit in subtask small"]);
}

#[test]
fn an_example_that_is_too_slow_must_be_so_by_a_margin() {
    let dir = package("limits: {time_safety_margin: 4}", &["1"]);
    submit(&dir, "time_limit_exceeded/spins", SPINS);
    submit(&dir, "time_limit_exceeded/slow", SLOW);
    let verified = verify(&dir, &["--time-limit", "0.2"]);
    let verified = verified.assert(0, &["timing warning: time_limit_exceeded/slow is close to the limit"]);
    assert_eq!(verified.submission("time_limit_exceeded/slow")["verdict"], "TLE");
}

#[test]
fn a_missing_time_limit_follows_from_the_slowest_accepted_example() {
    let dir = package("limits: {time_multiplier: 10}", &["1"]);
    submit(&dir, "accepted/quick", "cat");
    assert_eq!(verify(&dir, &[]).assert_clean().problem["time_limit_s"], 1.0);

    submit(&dir, "accepted/slow", SLOW);
    let verified = verify(&dir, &[]).assert_clean();
    let slowest = verified.submission("accepted/slow")["cases"][0]["cpu_s"].as_f64().unwrap();
    assert!(slowest > 0.25);
    assert_eq!(verified.problem["time_limit_s"], (10.0 * slowest).ceil());
}
