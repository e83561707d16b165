//! Links that are broken or were saved as text, and files that would go unread.

use super::{NEW, Package, assert_notice, case_names};

const VALIDATOR: &str = "#!/bin/sh\nexit 42\n";

#[test]
fn a_link_to_a_folder_that_was_saved_as_text_is_followed() {
    let problem = Package::kattis(NEW, "secret/g1/1 secret/g1/2 secret/g2/2")
        .with("data/secret/g2/1.small", "../g1")
        .with("data/secret/g1/1.files/table", "")
        .with("data/secret/g1/2.files", "1.files")
        .with("data/secret/g1/1.desc", "..")
        .with("tools/check.sh", VALIDATOR)
        .with("output_validator", "tools")
        .load();
    assert_eq!(
        case_names(&problem),
        "secret/g1/1 secret/g1/2 secret/g2/1.small/1 secret/g2/1.small/2 secret/g2/2"
    );
    assert_eq!(problem.cases[1].settings.files, problem.cases[0].settings.files);
    assert_eq!(problem.task.checkers()[0].program.name(), "tools");
}

#[test]
fn a_program_is_found_through_a_saved_link() {
    let problem = Package::kattis("validation: custom", "secret/1")
        .with("tools/check.sh", VALIDATOR)
        .with("output_validators/lenient.sh", VALIDATOR)
        .with("output_validators/strict", "../tools")
        .with("submissions/accepted/linked", "../../tools")
        .load();
    assert_eq!((problem.task.checkers().len(), problem.authoring.jury_submissions.len()), (2, 1));
}

#[test]
fn a_saved_link_among_the_files_that_a_submission_gets_is_refused() {
    let package = || Package::kattis(NEW, "secret/1").with("include/c/grader.h", "");
    package().with("include/cpp", "c").is_refused("saved as text");
    package().with("include/cpp/grader.h", "../c/grader.h").is_refused("saved as text");
    let with_path = || package().with("data/secret/1.files/path.txt", "../table.txt");
    with_path().with("data/secret/table.txt", "").is_refused("saved as text");
    assert_eq!(with_path().with("data/secret/1.files/grid", "..").load().notices, [""; 0]);
}

#[test]
fn a_validator_that_was_switched_off_leaves_the_default_one() {
    for folder in ["output_validator.disabled", "output_validator/v.disabled", "output_validators.old"] {
        let problem = Package::kattis(NEW, "secret/1").with(&format!("{folder}/check.sh"), VALIDATOR).load();
        assert!(problem.task.checkers().is_empty(), "{folder}");
    }
}

#[test]
fn settings_are_found_through_a_chain_of_saved_links() {
    let problem = Package::kattis("", "secret/a/1 secret/b/1 secret/c/1")
        .with("data/secret/a/testdata.yaml", "output_validator_flags: case_sensitive")
        .with("data/secret/b/testdata.yaml", "../a/testdata.yaml")
        .with("data/secret/c/testdata.yaml", "../b/testdata.yaml")
        .load();
    assert_eq!(problem.cases[2].settings.checker_args, ["case_sensitive"]);
}

#[test]
fn a_broken_link_that_affects_verdicts_is_refused() {
    let package = || Package::kattis(NEW, "sample/1 secret/g1/1");
    for link in ["data/secret/g2", "data/secret/g1/1.files", "include", "include/cpp", "output_validators/v"]
    {
        package().with_link(link, "gone").is_refused("leads nowhere");
    }
    package().with_link("include/cpp/grader.cpp", "gone").is_refused("leads nowhere");
    for link in ["data/secret/g2", "output_validators/v"] {
        package().with(link, "../gone").is_refused("leads nowhere");
    }
    for link in ["data/secret/g1/1.files", "include"] {
        package().with(link, "gone").is_refused("leads nowhere");
    }
    Package::kattis(NEW, "sample/1").with_link("data/secret", "gone").is_refused("leads nowhere");
    package().with_link("output_validator", "gone").is_refused("no program is found here");
    package().with("output_validator/check", b"\x7fELF").is_refused("no program is found here");
    package().with("output_validator.py", VALIDATOR).is_refused("no program is found here");
}

#[test]
fn a_broken_link_that_affects_no_verdict_is_allowed() {
    let problem = Package::kattis(NEW, "secret/1")
        .with_link("data/secret/gen.sh", "gone")
        .with_link("data/secret/README", "gone")
        .with_link("include/cpp/.#grader.cpp", "lock")
        .with_link("data/tools", "gone")
        .with_link("submissions", "gone")
        .with("output_validator/README.md", "")
        .load();
    assert_notice(&problem, "gen.sh is ignored: it is a link that leads nowhere");
}

#[test]
fn settings_that_would_go_unread_are_named() {
    let both =
        Package::kattis("", "secret/1").with("data/testdata.yaml", "").with("data/test_group.yaml", "");
    assert_notice(&both.load(), "test_group.yaml is ignored: testdata.yaml beside it is read instead");
    let misnamed = Package::kattis("", "secret/1").without("problem.yaml").with("problem.yml", "");
    misnamed.is_refused("rename it to problem.yaml");
}

#[test]
fn a_rule_that_matches_nothing_is_named() {
    let rules = "accepted/okk.sh: {permitted: [AC]}\naccepted: {secret/g22: {permitted: [AC]}}";
    let problem = Package::kattis(NEW, "secret/g2/1")
        .with("submissions/accepted/ok.sh", "")
        .with("submissions/submissions.yaml", rules)
        .load();
    assert_notice(&problem, "`accepted/okk.sh` in submissions.yaml matches no submission");
    assert_notice(&problem, "`secret/g22` under `accepted` in submissions.yaml matches no case");
}
