//! What is written to `--out` and the terminal.

use std::fs;

use super::*;

#[test]
fn the_scoreboard_is_marked_as_utf8_and_holds_no_formula() {
    let dir = contest(&[("=1+1/double.sh", DOUBLE), ("Åsnor, \"de\"/negate.sh", NEGATE), ("\x1b[2J/x", "")]);
    let ended = grade(&dir, "").exits(0);
    assert!(!(ended.stdout + &ended.stderr).contains('\x1b'));
    let start = "\u{feff}rank,contestant,double,negate,total\r\n\
        1,'=1+1,100,0,100\r\n1,\"Åsnor, \"\"de\"\"\",0,100,100\r\n3,";
    let scoreboard = dir.read("out/scoreboard.csv");
    assert!(scoreboard.starts_with(start) && !scoreboard.contains('\x1b'), "{scoreboard}");
    roxmltree::Document::parse(&dir.read("out/junit.xml")).unwrap();
}

#[test]
fn partial_scores_may_have_a_decimal_comma_and_failing_fast_keeps_them() {
    let dir = contest(&[("larks/double.sh", TWO)]);
    add_case(&dir, "double", 3, 6);
    let subtasks = "[[subtasks]]\nname = \"one\"\npoints = 12.5\nwhere = \"n <= 1\"\n\
        [[subtasks]]\nname = \"all\"\npoints = 87.5\n";
    dir.write("double/problem.toml", format!("version = 1\ninput = \"int n in 1..9\"\n{subtasks}"));
    grade(&dir, "--fail-fast --decimal-comma -j 1").exits(0);
    assert_eq!(
        (rows(&dir, "out"), counts(&dir, "out")),
        (vec![r#"1;larks;"12,5";0;"12,5""#.to_owned()], [2, 0])
    );
    grade(&dir, "").exits(0).stdout_has("No score changed");
    assert_eq!((rows(&dir, "out"), counts(&dir, "out")), (vec!["1,larks,12.5,0,12.5".to_owned()], [1, 2]));
}

#[test]
fn a_result_is_that_of_judge_run_and_its_contestant() {
    let dir = contest(&[("larks/double.sh", TWO)]);
    let printed = grade(&dir, "--format json").exits(0).stdout;
    assert_eq!(printed, dir.read("out/results.json"));
    let mut graded = results(&dir, "out")["results"][0].take();
    let (_, mut run) = dir.json(&["run", "double", "in/larks/double.sh"]);
    for case in [&mut graded, &mut run].into_iter().flat_map(|report| report["cases"].as_array_mut().unwrap())
    {
        ["cpu_s", "wall_s", "memory_kib"]
            .iter()
            .for_each(|figure| case[figure] = case[figure].is_number().into());
    }
    (run["contestant"], run["submission"]) = ("larks".into(), "larks/double.sh".into());
    run["incomplete"] = false.into();
    assert_eq!(graded, run);
}

#[test]
fn junit_has_a_test_for_each_contestant_and_problem() {
    let dir = contest(&[
        ("larks/double.sh", TWO),
        ("owls/double.sh", DOUBLE),
        ("owls/negate.sh", NEGATE),
        ("owls/negate.py", ""),
    ]);
    grade(&dir, "").exits(2);
    let xml = dir.read("out/junit.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let tests = xml.descendants().filter(|node| node.has_tag_name("testcase")).map(|test| {
        let status = test.first_element_child().map_or("passed", |status| status.tag_name().name());
        [test.attribute("classname").unwrap(), test.attribute("name").unwrap(), status].join(" ")
    });
    assert_eq!(
        Vec::from_iter(tests),
        ["owls double passed", "owls negate error", "larks double failure", "larks negate skipped"]
    );
}

#[test]
fn feedback_pages_follow_the_contestants() {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("Owls/double.sh", TWO), ("larks/double.sh", TWO)]);
    let pages = || {
        let names = fs::read_dir(dir.path("out/feedback")).unwrap().map(|it| it.unwrap().file_name());
        std::collections::BTreeSet::from_iter(names.map(|name| name.into_string().unwrap().to_lowercase()))
    };
    grade(&dir, "").exits(0);
    assert!(!dir.path("out/feedback").exists());
    grade(&dir, "--feedback").exits(0);
    assert_eq!(pages().len(), 3, "no two names may differ in letter case alone");
    assert!(dir.read("out/feedback/larks.html").contains("larks"));

    dir.write("out/feedback/notes.html", "the teacher's");
    dir.write("in/owls/negate.sh", NEGATE);
    grade(&dir, "").exits(0).stderr_has("give --feedback");
    fs::remove_dir_all(dir.path("in/larks")).unwrap();
    fs::remove_dir_all(dir.path("in/Owls")).unwrap();
    grade(&dir, "--feedback").exits(0);
    assert_eq!(Vec::from_iter(pages()), ["notes.html", "owls.html"]);
}
