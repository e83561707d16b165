//! What a Kattis package's jury submissions load as.

use super::{NEW, Package, assert_notice};
use crate::model::{Category, Expectation, Files, JurySubmission, Source};

fn files(jury: &JurySubmission) -> &Files {
    let Source::Files(files) = &jury.source else { panic!("{jury:?}") };
    files
}

#[test]
fn folders_name_the_expectation_and_a_misspelt_one_is_named() {
    let names = "wrong_answer/a.c accepted/b/B.java accepted/a.py accepted/a.exe accepted/.gitkeep accepted/plot.PNG \
                 partialy_accepted/a.c slow/a.c";
    let problem = Package::kattis("", "secret/1").with_files("submissions/", names).load();
    let jury = &problem.authoring.jury_submissions;
    let found: Vec<_> = jury.iter().map(|jury| (&*jury.name, jury.sets_time_limit)).collect();
    assert_eq!(found, [("accepted/a.py", true), ("accepted/b", true), ("wrong_answer/a.c", false)]);
    assert!(matches!(jury[2].expectation, Expectation::PackageVerdict(Category::WrongAnswer)));
    assert_notice(&problem, "submissions/partialy_accepted is ignored: did you mean partially_accepted?");
    assert_notice(&problem, "submissions/slow is ignored: its name does not state a verdict");
}

#[test]
fn submissions_yaml_gives_language_and_entry_point() {
    let package = Package::kattis(&format!("{NEW}constants: {{n: 5}}\nlanguages: [c, python3]"), "secret/1")
        .with("include/c/grader.c", "")
        .with("submissions/submissions.yaml", "accepted/{ b , c }*: {language: python2, entrypoint: go.py}");
    let package = package.with_files("submissions/", "accepted/a.py accepted/b/go.py");
    let problem = package.load();
    let [plain, folder] = [0, 1].map(|jury| files(&problem.authoring.jury_submissions[jury]));
    assert_eq!((&plain.language, &plain.include), (&None, &Some(package.path("include"))));
    assert_eq!((folder.language.as_deref(), folder.entry.as_deref()), (Some("python2"), Some("go.py")));
    assert_eq!(plain.constants["n.value"], "5");
    assert_eq!(problem.submissions.languages, ["c", "python3"]);
}

#[test]
fn rules_that_forbid_a_timeout_set_the_time_limit_on_their_cases() {
    let rules = "time_limit_exceeded/b.c: {'secret/*-easy': {permitted: [AC]}}\n\
                 run_time_error: {use_for_time_limit: false}\n\
                 slow: {sample: {use_for_time_limit: lower}, secret: {use_for_time_limit: upper}}";
    let package = Package::kattis(NEW, "sample/1 secret/1-easy secret/2-hard")
        .with("submissions/submissions.yaml", rules);
    let names = "accepted/a.c wrong_answer/a.c time_limit_exceeded/a.c time_limit_exceeded/b.c \
                 run_time_error/a.c brute_force/a.c slow/a.c";
    let problem = package.with_files("submissions/", names).load();
    let bounds = |jury: &JurySubmission| {
        let timed: Vec<usize> = (0..3).filter(|&case| jury.sets_time_limit_on(case)).collect();
        format!("{} {timed:?} {}", jury.name, jury.is_meant_to_be_too_slow())
    };
    let expected = [
        "accepted/a.c [0, 1, 2] false",
        "wrong_answer/a.c [0, 1, 2] false",
        "time_limit_exceeded/a.c [] true",
        "time_limit_exceeded/b.c [1] true",
        "run_time_error/a.c [] false",
        "brute_force/a.c [] false",
        "slow/a.c [0] true",
    ];
    assert_eq!(problem.authoring.jury_submissions.iter().map(bounds).collect::<Vec<_>>(), expected);
}
