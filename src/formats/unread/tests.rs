//! Folders that are refused, judged with a notice, or left in peace.

use crate::formats::fixtures::{NEW, Package, assert_error, assert_notice};
use crate::formats::{Overrides, load};

fn cases() -> Package {
    Package::empty().with_files("tests/", "1.in 1.ans")
}

#[test]
fn another_formats_settings_are_refused_and_each_remedy_works() {
    for (marker, content, format) in [
        ("task.toml", "memory_limit = 256", "task-maker"),
        ("gen/GEN", "#ST: 10\n1", "CMS"),
        ("init.yml", "test_cases:\n- {in: 1.in}", "DMOJ"),
        ("config.yml", "scores: {1: 100}", "Sinol"),
        ("config.yaml", "time: 1s\nmemory: 256m", "Hydro"),
        ("task.yml", "time_limit: 1", "CMS"),
        ("problem.rbx.yml", "timeLimit: 1000", "rbx"),
        ("problem.conf", "n_tests 1", "UOJ"),
    ] {
        let task = cases().with(marker, content);
        assert_error(task.try_load(), &[marker, format, "problem.toml"]);
        assert_error(load(&task.path(".."), &Overrides::default()), &[marker, format]);
        assert_notice(&load(&task.path("tests"), &Overrides::default()).unwrap(), marker);
        assert_notice(&task.with("problem.toml", "").load(), marker);
    }
}

#[test]
fn a_tps_task_without_subtasks_is_refused_and_each_remedy_works() {
    let task = cases().with("problem.json", r#"{"type": "Batch"}"#);
    assert_error(task.try_load(), &["problem.json", "TPS", "problem.toml"]);
    assert_error(load(&task.path(".."), &Overrides::default()), &["problem.json", "own folder"]);
    assert_notice(&load(&task.path("tests"), &Overrides::default()).unwrap(), "problem.json");
    assert_notice(&task.with("problem.toml", "").load(), "problem.json");
}

#[test]
fn a_library_checker_problem_is_never_taken_for_loose_cases() {
    let task = cases().with("info.toml", "timelimit = 2.0");
    assert_error(task.try_load(), &["info.toml", "Library Checker"]);
    assert_error(load(&task.path(".."), &Overrides::default()), &["info.toml", "the problem's own folder"]);
    assert_notice(&load(&task.path("tests"), &Overrides::default()).unwrap(), "info.toml");
    assert_notice(&task.with("problem.toml", "").load(), "info.toml");
}

#[test]
fn files_of_the_same_names_from_other_tools_are_left_in_peace() {
    let folder = cases()
        .with("problem.json", r#"{"name": "Sum"}"#)
        .with("config.yaml", "theme: dark\nbuild:\n  time: 1\n  memory: 2")
        .with("task.yaml", "kind: Task\nspec:\n  timeout: 1h")
        .with("info.toml", "author = 'me'")
        .with("other/init.yml", "test_cases: []")
        .with_files("", "include/debug.h include/bits/stdc++.h main.cpp sol/main.cpp tests/1.py tests/1.png");
    assert_eq!(folder.load().notices, [""; 0]);
    assert_notice(&folder.with("problem.json", r#"{"timeLimit": 500}"#).load(), "problem.json is not read");
}

#[test]
fn a_grader_is_refused_and_what_may_be_one_gets_a_notice() {
    for grader in [
        "include/python3/main.py",
        "include/cpp/sum.h",
        "grader/cpp/grader.cpp",
        "sol/stub.c",
        "grader.cpp",
        "att/grader.cpp",
        "Grader/ruby/a.rb",
    ] {
        let task = cases().with(grader, "");
        assert_error(task.try_load(), &[grader, "name the folder `tests`"]);
        assert_error(load(&task.path(".."), &Overrides::default()), &[grader]);
        assert_notice(&load(&task.path("tests"), &Overrides::default()).unwrap(), grader);
        task.with("problem.toml", "").is_refused(grader);
    }
    assert_notice(&cases().with("grader.py", "import subprocess").load(), "grader.py is not built");
    assert_notice(&cases().with("include/tree.cpp", "").load(), "include/tree.cpp is not built");
    assert_notice(&cases().with("stub.py", "").load(), "stub.py is not built");
    assert_notice(
        &Package::kattis("", "secret/1").with("include/lib.h", "").load(),
        "include/lib.h is not built",
    );
    let own = cases().with("grader.cpp", "").with("problem.toml", "checker = 'grader.cpp'");
    assert_eq!(own.load().notices, [""; 0]);
}

#[test]
fn a_package_is_refused_if_it_lacks_cases_that_cannot_be_generated() {
    let list = "data:\n  secret:\n    data:\n    - small:\n        data:\n        - '': gen.py 1\n        \
        - random: {generate: 'gen.py {seed}', count: 2}\n    - large: {include: [small]}";
    let bapc = |cases| Package::kattis(NEW, cases).with("generators/generators.yaml", list);
    let some = "sample/1 secret/1-small/1 secret/1-small/2-random-1 secret/2-large/1";
    let masked = format!("{some} secret/1-small/mine");
    for lacking in ["sample/1", some, &masked] {
        assert_error(bapc(lacking).try_load(), &["generators/gen.py", "missing"]);
    }
    assert_error(bapc("sample/1").without("problem.yaml").try_load(), &["generators.yaml", "bt generate"]);
    assert_eq!(bapc(some).with_cases("secret/1-small/3-random-2").load().cases.len(), 5);

    let script = ". ../../testdata_tools/gen.sh\ngroup g1 30\ngroup g2 70\n";
    let kodsport = |cases| Package::kattis("", cases).with("data/generator.sh", script);
    for lacking in ["sample/1", "secret/g1/1"] {
        kodsport(lacking).is_refused("data/generator.sh");
    }
    assert_eq!(kodsport("secret/g1/1 secret/g2/1").load().cases.len(), 2);
}

#[test]
fn a_file_that_looks_like_part_of_a_case_gets_a_notice() {
    for file in ["tests/1.res", "tests/1.svar", "tests/2.ut", "tests/1.ans.new", "answer_big.txt"] {
        assert_notice(&cases().with(file, "2").load(), file);
    }
    for file in ["data/secret/1.out", "data/secret/1.yaml", "data/secret/1.res"] {
        assert_notice(&Package::kattis("", "secret/1").with(file, "2").load(), file);
    }
}

#[test]
fn a_misspelt_marker_is_refused_with_the_name_that_it_should_have() {
    for (file, content, meant) in [
        ("Task.yaml", "time_limit: 1", "task.yaml"),
        ("problem.json.txt", r#"{"type": "Batch"}"#, "problem.json"),
        ("INFO.toml", "timelimit = 2.0", "info.toml"),
    ] {
        assert_error(cases().with(file, content).try_load(), &[file, meant]);
    }
    assert_eq!(cases().with("Task.yaml", "kind: Task").load().notices, [""; 0]);
}

#[test]
fn a_package_is_refused_if_its_grader_is_outside_include() {
    Package::kattis("", "secret/1").with("grader/cpp/grader.cpp", "").is_refused("grader/cpp/grader.cpp");
}

#[test]
fn an_output_validator_beside_loose_cases_gets_a_notice() {
    let file = "output_validators/compare/main.cpp";
    let folder = cases().with(file, "");
    assert_notice(&load(&folder.path(""), &Overrides::default()).unwrap(), file);
}
