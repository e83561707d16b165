//! What a Polygon package loads as, and what is refused in one.

use std::time::Duration;

use crate::base::units::MIB;
use crate::formats::fixtures::{Package, assert_notice, case_names, jury_names};
use crate::model::{Convention, Scoring, Source, ValidatorKind};

const ASSETS: &str = r#"
<checker type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
<validators><validator><source path="files/bounds.cpp"/><testset>
  <input-path-pattern>files/tests/%d</input-path-pattern>
  <tests><test verdict="valid"/><test verdict="invalid" group="1"/></tests>
</testset></validator></validators>
<solutions>
  <solution tag="main"><source path="solutions/a.py" type="python.2"/></solution>
  <solution tag="time-limit-exceeded"><source path="solutions/b.cpp"/></solution>
  <solution tag="do-not-run"><source path="solutions/gone.cpp"/></solution>
  <solution tag="failed"><source path="solutions/b.cpp"/></solution>
</solutions>"#;

fn package() -> Package {
    let files = "files/check.cpp files/bounds.cpp files/testlib.h files/tests/1 files/tests/2 solutions/a.py solutions/b.cpp";
    let package =
        Package::polygon(&[r#"sample="true""#, r#"cmd="gen 5" method="generated" group="1""#], "", ASSETS);
    package.with_files("", files)
}

#[test]
fn tests_limits_and_programs_come_from_the_descriptor() {
    let package = package();
    let problem = package.load();
    assert_eq!((case_names(&problem).as_str(), problem.title.as_deref()), ("01 02", Some("Sum")));
    assert_eq!((problem.cases[0].is_sample, problem.cases[1].is_sample), (true, false));
    assert_eq!(problem.cases[1].answer, Some(package.path("tests/02.a")));
    assert_eq!(problem.cases[1].settings.validator_args, ["--testset", "tests", "--group", "1"]);
    assert_eq!((problem.limits.cpu, problem.limits.memory), (Duration::from_millis(1500), 256 * MIB));
    assert!(matches!(problem.scoring, Scoring::PassFail));

    let Source::Files(checker) = &problem.task.checkers()[0].program else { panic!() };
    assert_eq!(checker.resources, [package.path("files/testlib.h")]);
    assert_eq!(problem.task.checkers()[0].convention, Some(Convention::Testlib));
    assert!(matches!(problem.authoring.validators[0].kind, ValidatorKind::Program { passing: [0], .. }));
    let invalid: Vec<_> = problem.authoring.validator_tests.iter().map(|test| &test.case.name).collect();
    assert_eq!(invalid, ["files/tests/2"]);
    assert_eq!(jury_names(&problem), ["main/a.py", "time-limit-exceeded/b.cpp"]);
    assert_notice(&problem, "solutions/b.cpp is ignored: the tag `failed`");
}

#[test]
fn the_main_solution_stands_in_for_missing_answers() {
    let problem = package().without("tests/02.a").load();
    assert_eq!(problem.cases[1].answer, None);
    assert!(
        matches!(problem.authoring.reference, Some(Source::Files(files)) if files.prefer[0] == "python2")
    );
}

#[test]
fn judging_needs_no_solution_or_validator_and_takes_the_checkers_copy() {
    let stripped = package().without("files/check.cpp").without("files/bounds.cpp").without("solutions/a.py");
    let problem = stripped
        .edited("problem.xml", "</checker>", r#"<copy path="c.cpp"/></checker>"#)
        .with("c.cpp", "")
        .load();
    assert_eq!(problem.task.checkers()[0].program.name(), "c.cpp");
    assert!(problem.authoring.validators.is_empty() && problem.authoring.reference.is_none());
    assert_eq!(jury_names(&problem), ["time-limit-exceeded/b.cpp"]);
    assert_notice(&problem, "solutions/a.py is ignored: it is missing");
    assert_notice(&problem, "files/bounds.cpp is ignored: it is missing");
}

#[test]
fn the_width_of_a_pattern_is_only_a_minimum() {
    assert!(case_names(&Package::polygon(&[""; 100], "", "").load()).ends_with("98 99 100"));
}

#[test]
fn missing_tests_are_refused_with_the_remedy() {
    package().without("tests/02").is_refused("`gen 5`, whose generator is not among the executables");
    package().without("tests/01").is_refused("tests/01: problem.xml lists this test");
    package().without("files/check.cpp").is_refused("check.cpp: this program is missing");
    let interactor = r#"<assets><interactor><source path="files/check.cpp"/></interactor>"#;
    package()
        .edited("problem.xml", "<assets>", interactor)
        .without("tests/01.a")
        .without("solutions/a.py")
        .is_refused("interactive test");
}

#[test]
fn what_is_unsupported_or_wrong_is_refused_by_name() {
    let grader = r#"<files><resources><file path="files/grader.py"><assets><asset name="solution"/></assets>
                    </file></resources></files><assets>"#;
    let dependency =
        r#"<groups><group name="1"><dependencies><dependency group="0"/></dependencies></group>"#;
    let nested = r#"<a b="/>"><!-- </a> -->"#.repeat(100_000);
    for (old, new, refusal) in [
        (r#"input-file="""#, r#"input-file="a/sum.in""#, "a plain file name in `input-file`"),
        ("<judging", r#"<judging run-count="2""#, "run-count"),
        ("<assets>", grader, "the grader files/grader.py"),
        (r#"type="testlib""#, r#"type="pcms""#, "a checker of type `pcms`"),
        (">1500<", ">soon<", "<time-limit> on line 5 must be a number of milliseconds"),
        ("<test-count>2", "<test-count>3", "2 are listed"),
        ("tests/%02d<", "tests/all<", "a place for the test's number"),
        ("<groups>", dependency, "names `0`, which is not a group"),
        ("<groups>", r#"<groups><group name="1" points-policy="best"/>"#, "policy `best`"),
        ("sample=", r#"points="-1" sample="#, "`-1` for points"),
        ("files/check.cpp", "../check.cpp", "leads outside the package"),
        ("<groups>", &nested, "limit of 32 nested elements"),
        ("<problem", "<!DOCTYPE a [<!ENTITY b 'c'>]><problem", "not XML"),
    ] {
        package()
            .with("../check.cpp", "")
            .with("files/grader.py", "")
            .edited("problem.xml", old, new)
            .is_refused(refusal);
    }
}

#[test]
fn a_grader_that_calls_a_solution_by_name_is_used_if_the_name_is_known() {
    let loaded = |python: &str, java: &str| {
        let resource =
            |name| format!(r#"<file path="files/{name}"><assets><asset name="solution"/></assets></file>"#);
        let resources = ["grader.cpp", "sum.h", "grader.py", "grader.java"].map(resource).concat();
        let package = package().with_files("", "files/grader.cpp files/sum.h");
        let package = package.with("files/grader.py", python).with("files/grader.java", java);
        let listed = format!("<files><resources>{resources}</resources></files><assets>");
        package.edited("problem.xml", "<assets>", &listed).load()
    };
    for (python, java, name, files) in [
        ("import sys, solution", "int n = solution.add(1, 2);", "solution", 4),
        ("from sum import add", "sum solver = new sum();", "sum", 4),
        ("import solution", "new Other()", "solution", 3),
    ] {
        let grader = loaded(python, java).submissions.grader.unwrap();
        assert_eq!((&*grader.submission_name, grader.files.len()), (name, files));
    }
    assert_notice(&loaded("import solution", ""), "the grader files/grader.java");
}
