//! What is written to `--out` and the terminal.

use std::fs;

use super::*;

#[test]
fn the_scoreboard_is_marked_as_utf8_and_holds_no_formula() {
    let desk = contest(&[("=1+1/double.sh", DOUBLE), ("Åsnor, \"de\"/negate.sh", NEGATE), ("\x1b[2J/x", "")]);
    let ended = grade(&desk, "").exits(0);
    assert!(!(ended.stdout + &ended.stderr).contains('\x1b'));
    let start = "\u{feff}rank,contestant,double,negate,total\r\n\
        1,'=1+1,100,0,100\r\n1,\"Åsnor, \"\"de\"\"\",0,100,100\r\n3,";
    let scoreboard = desk.read("out/scoreboard.csv");
    assert!(scoreboard.starts_with(start) && !scoreboard.contains('\x1b'), "{scoreboard}");
    roxmltree::Document::parse(&desk.read("out/junit.xml")).unwrap();
}

#[test]
fn partial_scores_may_have_a_decimal_comma_and_failing_fast_keeps_them() {
    let desk = contest(&[("larks/double.sh", TWO)]);
    add_case(&desk, "double", 3, 6);
    let subtasks = "[[subtasks]]\nname = \"one\"\npoints = 12.5\nwhere = \"n <= 1\"\n\
        [[subtasks]]\nname = \"all\"\npoints = 87.5\n";
    desk.write("double/problem.toml", format!("version = 1\ninput = \"int n in 1..9\"\n{subtasks}"));
    grade(&desk, "--fail-fast --decimal-comma -j 1").exits(0);
    assert_eq!(
        (rows(&desk, "out"), counts(&desk, "out")),
        (vec![r#"1;larks;"12,5";0;"12,5""#.to_owned()], [2, 0])
    );
    grade(&desk, "").exits(0).shows("No score changed");
    assert_eq!((rows(&desk, "out"), counts(&desk, "out")), (vec!["1,larks,12.5,0,12.5".to_owned()], [1, 2]));
}

#[test]
fn a_result_is_that_of_judge_run_and_its_contestant() {
    let desk = contest(&[("larks/double.sh", TWO)]);
    let printed = grade(&desk, "--format json").exits(0).stdout;
    assert_eq!(printed, desk.read("out/results.json"));
    let mut graded = results(&desk, "out")["results"][0].take();
    let (_, mut run) = desk.json(&["run", "double", "in/larks/double.sh"]);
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
    let desk = contest(&[
        ("larks/double.sh", TWO),
        ("owls/double.sh", DOUBLE),
        ("owls/negate.sh", NEGATE),
        ("owls/negate.py", ""),
    ]);
    grade(&desk, "").exits(2);
    let xml = desk.read("out/junit.xml");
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
    let desk = contest(&[("owls/double.sh", DOUBLE), ("Owls/double.sh", TWO), ("larks/double.sh", TWO)]);
    let pages = || {
        let names = fs::read_dir(desk.path("out/feedback")).unwrap().map(|it| it.unwrap().file_name());
        std::collections::BTreeSet::from_iter(names.map(|name| name.into_string().unwrap().to_lowercase()))
    };
    grade(&desk, "").exits(0);
    assert!(!desk.path("out/feedback").exists());
    grade(&desk, "--feedback").exits(0);
    assert_eq!(pages().len(), 3, "no two names may differ in letter case alone");
    assert!(desk.read("out/feedback/larks.html").contains("larks"));

    desk.write("out/feedback/notes.html", "the teacher's");
    desk.write("in/owls/negate.sh", NEGATE);
    grade(&desk, "").exits(0).says("give --feedback");
    fs::remove_dir_all(desk.path("in/larks")).unwrap();
    fs::remove_dir_all(desk.path("in/Owls")).unwrap();
    grade(&desk, "--feedback").exits(0);
    assert_eq!(Vec::from_iter(pages()), ["notes.html", "owls.html"]);
}
