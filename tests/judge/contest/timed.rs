//! `judge grade --contest`: many timed submissions.

use serde_json::json;

use super::*;

const GRADE: &str = "grade --contest cup/contest.toml --submissions in/log.csv";
const ICPC: &str = "start = 2027-03-01T10:00:00+01:00\nduration = '5h'\nfreeze = '1h'\nscoring = 'icpc'";
const LOG: &str = "contestant,problem,time,file
owls,double,0:30:59.999,double.sh
owls,double,0:10:00,two.sh
owls,double,0:20:00,broken.c
owls,double,0:40:00,two.sh
larks,double,2027-03-01T09:25:00Z,double.sh
owls,negate,4:00:00,negate.sh
larks,negate,5:00:00,negate.sh
wrens,negate,-0:00:01,negate.sh
";
/// Owls: minute 30 and one rejection, and minute 240. Larks: minute 25.
const BOARD: [&str; 3] = ["1,owls,100,100,200,2,290", "2,larks,100,0,100,1,25", "3,wrens,0,0,0,0,0"];

fn timed(keys: &str, log: &str) -> TestDir {
    let files =
        [("double.sh", DOUBLE), ("negate.sh", NEGATE), ("two.sh", TWO), ("broken.c", "int main( {\n")];
    let dir = contest(&files);
    dir.write("cup/contest.toml", format!("version = 1\nproblems = ['../double', '../negate']\n{keys}\n"));
    dir.write("in/log.csv", log);
    dir
}

fn grade_to(dir: &TestDir, out: &str) -> Ended {
    judge(dir, &format!("{GRADE} --out {out}"))
}

fn events(dir: &TestDir, kind: &str) -> Vec<Value> {
    let feed = dir.read("out/event-feed.ndjson");
    let all = feed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    all.filter(|event| event["type"] == kind).map(|event| event["data"].clone()).collect()
}

fn fields(objects: &[Value], name: &str) -> Value {
    objects.iter().map(|object| object[name].clone()).collect()
}

#[test]
fn an_icpc_contest_is_scored_and_every_submission_is_listed() {
    let dir = timed(ICPC, LOG);
    grade_to(&dir, "out").exits(0).stdout_has("2/30").stderr_has("2 submissions outside the contest's time");
    assert_eq!(rows(&dir, "out"), BOARD);
    let results = results(&dir, "out");
    let leader = &results["scoreboard"][0];
    assert_eq!([&leader["solved"], &leader["penalty"], &leader["problems"][0]["tries"]], [2, 290, 2]);
    let listed = results["results"].as_array().unwrap();
    assert_eq!(fields(listed, "verdict"), json!(["WA", "CE", "AC", "WA", "AC", "AC", "AC", "AC"]));
    assert_eq!(fields(listed, "counts"), json!([true, true, true, true, true, true, false, false]));

    grade_to(&dir, "out").exits(0).stdout_has("No score changed");
    assert_eq!(counts(&dir, "out")[0], 0);
    judge(&dir, &format!("{GRADE} --out out --rejudge=larks")).exits(0);
    assert_eq!(counts(&dir, "out")[0], 4);
}

#[test]
fn under_icpc_judging_stops_at_the_first_failing_case() {
    for (scoring, second) in [("icpc", "SKIP"), ("best", "WA")] {
        let dir = timed(
            &format!("scoring = '{scoring}'"),
            "contestant,problem,time,file\nowls,negate,0:00:00,two.sh",
        );
        grade_to(&dir, "out").exits(0);
        assert_eq!(results(&dir, "out")["results"][0]["cases"][1]["verdict"], second);
    }
}

#[test]
fn the_feed_has_what_counts_and_is_final_only_when_all_is_judged() {
    let dir = timed(ICPC, LOG);
    grade_to(&dir, "out").exits(0);
    assert_eq!(
        fields(&events(&dir, "judgements"), "judgement_type_id"),
        json!(["WA", "CE", "AC", "AC", "WA", "AC"])
    );
    let third = &events(&dir, "submissions")[2];
    assert_eq!([&third["time"], &third["contest_time"]], ["2027-03-01T10:25:00.000+01:00", "0:25:00.000"]);
    assert_eq!(fields(&events(&dir, "languages"), "id"), json!(["bash", "c"]));
    let state = events(&dir, "state").pop().unwrap();
    assert_eq!(
        [&state["frozen"], &state["finalized"]],
        ["2027-03-01T14:00:00.000+01:00", "2027-03-01T15:00:00.000+01:00"]
    );

    dir.write("in/notes.pdf", "%PDF");
    dir.write("in/log.csv", format!("{LOG}larks,double,0:01:00,notes.pdf"));
    grade_to(&dir, "out").exits(2).stderr_has("double is incomplete for larks");
    assert_eq!(rows(&dir, "out")[1], "2,larks,incomplete,0,incomplete,1,25");
    assert_eq!(events(&dir, "state").pop().unwrap()["finalized"], Value::Null);
}

#[test]
fn the_public_standings_are_the_same_whatever_happens_in_the_freeze() {
    let pages = |file: &str| {
        let dir = timed(ICPC, &LOG.replace("4:00:00,negate.sh", &format!("4:00:00,{file}")));
        ["", "--thaw"].map(|flag| {
            grade_to(&dir, &format!("out {flag}"));
            dir.read("out/standings.html")
        })
    };
    let [frozen, thawed] = pages("negate.sh");
    assert!(frozen.contains("is frozen") && !thawed.contains("is frozen") && !thawed.contains("echo"));
    for file in ["two.sh", "broken.c", "log.csv"] {
        let [other_frozen, other_thawed] = pages(file);
        assert!(other_frozen == frozen && other_thawed != thawed, "{file}");
    }
}

/// The first submission earns 30, the second the other 70, and the third does not compile.
fn with_subtasks() -> TestDir {
    let log = "contestant,time,file\nowls,0:01:00,two.sh\nowls,0:02:00,four.sh\nowls,0:03:00,broken.c";
    let dir = timed("", log);
    dir.write("in/four.sh", "echo 4\n");
    let subtask =
        |case, points| format!("[[subtasks]]\nname = 's{case}'\npoints = {points}\ncases = ['{case}']\n");
    dir.write("problems/double/problem.toml", format!("version = 1\n{}{}", subtask(1, 30), subtask(2, 70)));
    (1..=2).for_each(|number| add_case(&dir, "testdata/double", number, number * 2));
    dir
}

#[test]
fn ioi_takes_the_best_of_each_subtask() {
    let dir = with_subtasks();
    for (scoring, row) in [("ioi", "1,owls,100,100"), ("best", "1,owls,70,70"), ("last", "1,owls,0,0")] {
        dir.write(
            "cup/contest.toml",
            format!("scoring = '{scoring}'\nproblems = ['double']\ncontestants = ['wrens']"),
        );
        grade_to(&dir, "out").exits(0);
        assert_eq!(rows(&dir, "out")[0], row);
        assert!(rows(&dir, "out")[1].ends_with(",wrens,0,0"));
    }
}

/// The resolver takes the best score among the judgements that are `AC`.
#[test]
fn the_feed_gives_the_resolver_partial_scores() {
    let dir = with_subtasks();
    for (scoring, scores) in [("ioi", [30, 100, 0]), ("best", [30, 70, 0])] {
        dir.write("cup/contest.toml", format!("scoring = '{scoring}'\nproblems = ['double']"));
        grade_to(&dir, "out").exits(0);
        let judgements = events(&dir, "judgements");
        assert_eq!(fields(&judgements, "judgement_type_id"), json!(["AC", "AC", "CE"]));
        assert_eq!(fields(&judgements, "score"), json!(scores));
    }
}

#[test]
fn a_change_of_the_penalty_alone_is_reported() {
    let dir = timed(ICPC, LOG);
    grade_to(&dir, "out").exits(0);
    dir.write("in/two.sh", DOUBLE);
    grade_to(&dir, "out").exits(0).stdout_has("1 score changed").stdout_has("owls, penalty time: 290 -> 250");
}

#[test]
#[cfg_attr(posix_backend, ignore = "needs confinement")]
fn among_many_files_in_an_exposed_folder_none_can_be_read() {
    let rows = String::from_iter((0..40).map(|n| format!("owls,double,0:00:{n:02},runs/{n}.sh\n")));
    let dir = timed("", &format!("contestant,problem,time,file\n{rows}larks,double,0:01:00,copy.sh\n"));
    (0..40).for_each(|n| _ = dir.write(&format!("in/runs/{n}.sh"), DOUBLE));
    dir.write("in/library.sh", DOUBLE);
    // Started as root, programs run under another id.
    std::fs::set_permissions(dir.root(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    for (file, verdict) in [("runs/7.sh", "RTE"), ("library.sh", "AC")] {
        dir.write("in/copy.sh", format!(". '{}'\n", dir.path("in").join(file).display()));
        grade_to(&dir, "out --expose in").exits(0);
        let results = results(&dir, "out");
        let copy = results["results"].as_array().unwrap().iter().find(|it| it["contestant"] == "larks");
        assert_eq!(copy.unwrap()["verdict"], verdict, "{file}");
    }
}

#[test]
fn shards_merge_into_the_same_files() {
    let dir = timed(ICPC, &format!("{LOG}wrens,double,0:50:00,two.sh\nwrens,double,0:50:00,double.sh"));
    grade_to(&dir, "whole").exits(0);
    assert_eq!(rows(&dir, "whole")[2], "3,wrens,100,0,100,1,70");
    (1..=3).for_each(|shard| _ = grade_to(&dir, &format!("s{shard} --shard {shard}/3")).exits(0));
    judge(&dir, "merge s1 s2 s3 --out merged").exits(0);
    for file in ["scoreboard.csv", "standings.html", "event-feed.ndjson"] {
        assert!(dir.read(&format!("merged/{file}")) == dir.read(&format!("whole/{file}")), "{file}");
    }
    assert!(!dir.path("s1/standings.html").exists());

    dir.write("in/log.csv", dir.read("in/log.csv").replace("0:40:00", "0:29:00"));
    grade_to(&dir, "s1 --shard 1/3").exits(0);
    judge(&dir, "merge s1 s2 s3 --out merged").exits(2).stderr_has("other submissions");
    dir.write("cup/contest.toml", dir.read("cup/contest.toml") + "penalty = 5");
    grade_to(&dir, "s1 --shard 1/3").exits(0);
    judge(&dir, "merge s1 s2 s3 --out merged").exits(2).stderr_has("contest.toml differs");
}

#[test]
fn a_log_as_a_spreadsheet_saves_it_gives_the_same() {
    let saved = LOG.replace(',', " ;").replace("59.999", "59,999").replace("contestant", "Contestant");
    let dir = timed(ICPC, &format!("\u{feff}{saved};;;\n").replace('\n', "\r\n"));
    grade_to(&dir, "out").exits(0);
    assert_eq!(rows(&dir, "out"), BOARD);
}

#[test]
fn a_bad_row_is_named_and_nothing_is_written() {
    let table = [
        ("owls,double,0:01:00,gone.sh", "cannot open in/gone.sh"),
        ("owls,triple,0:01:00,two.sh", "`triple` is not a problem"),
        ("owls,double,01:00.5,two.sh", "cannot read the time `01:00.5`"),
        ("owls,double,2027-03-01 10:00:00,two.sh", "with its time zone"),
        ("owls,double,2027-03-01T10:00:00Z,two.sh", "needs a `start`"),
        (",double,0:01:00,two.sh", "needs both"),
    ];
    for (row, words) in table {
        let dir = timed("", &format!("contestant,problem,time,file\nowls,double,0:00:00,two.sh\n{row}\n"));
        grade_to(&dir, "out").exits(2).stderr_has("in/log.csv: row 3: ").stderr_has(words);
        assert!(!dir.path("out").exists());
    }
}

#[test]
fn a_submission_is_judged_without_its_neighbours() {
    let dir = timed(
        "",
        "contestant,problem,time,file\nowls,double,0:00:00,a.c\nlarks,double,0:01:00,b.c\nwrens,double,0:02:00,c.zip",
    );
    let right = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";
    dir.write("in/a.c", right);
    dir.write("in/b.c", "#include \"a.c\"\n");
    dir.write("in/c.zip", zip(&[("main.c", b"#include \"all.h\"\n"), ("all.h", right.as_bytes())]));
    grade_to(&dir, "out").exits(0);
    assert_eq!(
        fields(results(&dir, "out")["results"].as_array().unwrap(), "verdict"),
        json!(["AC", "AC", "CE"])
    );
}
