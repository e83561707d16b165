//! Nothing is lost, and nothing is run twice.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Command;

use rustix::process::Signal;

use super::*;
use crate::processes::{await_sleeper, send};
use crate::support::JUDGE;

const GRADE_DOUBLE: &str = "grade double --submissions in --out out -j 1";

fn two_teams() -> Desk {
    let desk = contest(&[("owls/double.sh", DOUBLE), ("owls/negate.sh", NEGATE), ("larks/double.sh", TWO)]);
    grade(&desk, "").exits(0);
    assert_eq!(counts(&desk, "out"), [6, 0]);
    desk
}

#[test]
fn only_what_changed_is_run_and_the_summary_says_whose_score_moved() {
    let desk = two_teams();
    grade(&desk, "").exits(0).shows("No score changed");
    assert_eq!(counts(&desk, "out"), [0, 6]);

    desk.write("in/larks/double.sh", "read n; echo $((n == 3 ? 0 : n + n))");
    grade(&desk, "").exits(0).shows("1 score changed:\n  larks, double: 0 -> 100\n");
    assert_eq!(counts(&desk, "out"), [2, 4]);

    add_case(&desk, "double", 3, 6);
    grade(&desk, "").exits(0).shows("1 score changed:\n  larks, double: 100 -> 0\n");
    assert_eq!(counts(&desk, "out"), [2, 6]);

    desk.write("negate/2.ans", "5\n");
    grade(&desk, "").exits(0).shows("owls, negate: 100 -> 0");
    assert_eq!(counts(&desk, "out"), [1, 7]);

    fs::remove_dir_all(desk.path("in/larks")).unwrap();
    fs::rename(desk.path("in/owls"), desk.path("in/wrens")).unwrap();
    grade(&desk, "").exits(0).shows("larks, double: 0 -> no submission");
    assert_eq!((counts(&desk, "out"), rows(&desk, "out")), ([0, 5], vec!["1,wrens,100,0,100".to_owned()]));
}

#[test]
fn every_setting_that_decides_a_verdict_is_in_the_key() {
    let desk = two_teams();
    for flag in ["--time-limit 3", "--memory-limit 300", "--abs-tol 0.1", "--checker exact", "--sandbox off"]
    {
        grade(&desk, flag).exits(0);
        assert_eq!(counts(&desk, "out"), [6, 0], "{flag}");
    }
    grade(&desk, "-j 1").exits(0);
    assert_eq!(counts(&desk, "out"), [0, 6]);
}

#[test]
fn a_rejudge_covers_all_or_whom_it_names() {
    let desk = two_teams();
    let table = [
        ("--rejudge", [6, 0]),
        ("--rejudge=Larks", [2, 4]),
        ("--rejudge=larks --rejudge=negate", [4, 2]),
        ("", [0, 6]),
    ];
    for (flags, expected) in table {
        grade(&desk, flags).exits(0);
        assert_eq!(counts(&desk, "out"), expected, "{flags}");
    }
}

#[test]
fn a_judge_error_is_incomplete_and_is_never_stored() {
    let desk = contest(&[("owls/double.sh", DOUBLE)]);
    desk.script("checker.sh", "read n < $1; [ $n = 2 ] && exit 9; exit 42");
    let line = format!("{GRADE_DOUBLE} --checker checker.sh --checker-convention kattis");
    for expected in [[2, 0], [1, 1]] {
        judge(&desk, &line).exits(2).says("double is incomplete for owls");
        assert_eq!(counts(&desk, "out"), expected);
        assert_eq!(rows(&desk, "out"), ["1,owls,incomplete,incomplete"]);
    }
    judge(&desk, GRADE_DOUBLE).exits(0).shows("owls, double: incomplete -> 100");
}

#[test]
fn a_killed_run_resumes() {
    // The third case holds the run until it is killed, and is then replaced.
    let desk = contest(&[("owls/double.sh", "read n; [ $n = 3 ] && sleep 60; echo $((n * 2))")]);
    add_case(&desk, "double", 3, 6);
    let line = format!("{GRADE_DOUBLE} --time-limit 30");
    let mut killed = start(&desk, &line);
    await_a_result(&desk, "out");
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(!desk.path("out/scoreboard.csv").exists());
    desk.write("out/.domare-draft-half", "of a report");
    desk.write("double/3.in", "4");
    desk.write("double/3.ans", "8");

    judge(&desk, &line).exits(0);
    // The kill may have come between writing the second result and committing it.
    assert!(matches!(counts(&desk, "out"), [1, 2] | [2, 1]));
    assert_eq!(rows(&desk, "out"), ["1,owls,100,100"]);
    let left = fs::read_dir(desk.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut left = Vec::from_iter(left);
    left.sort();
    assert_eq!(left, ["junit.xml", "report.html", "results.json", "results.sqlite", "scoreboard.csv"]);
}

/// Slurm kills a job's processes one by one, the judge last.
#[test]
fn what_a_kill_did_to_a_program_on_its_way_to_the_judge_is_not_kept() {
    let line = format!("{GRADE_DOUBLE} --time-limit 30");
    let swept_quickly = |signal| {
        let desk = contest(&[("owls/double.sh", "sleep 100; echo 0")]);
        let mut judge = start(&desk, &line);
        let (first, since) = (await_sleeper(&judge, None), Instant::now());
        send(Signal::KILL, first.id.0);
        await_sleeper(&judge, Some(&first));
        send(signal, judge.id());
        judge.wait().unwrap();
        // A failure that the judge outlives by a second is rightly kept, so a slower try shows nothing.
        (since.elapsed() < Duration::from_secs(1)).then_some(desk)
    };
    for signal in [Signal::KILL, Signal::TERM] {
        let desk = (0..20).find_map(|_| swept_quickly(signal)).unwrap();
        let stored = rusqlite::Connection::open(desk.path("out/results.sqlite")).unwrap();
        let mut select = stored.prepare("SELECT result ->> 'verdict' FROM results").unwrap();
        let verdicts = select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap);
        assert_eq!(verdicts.collect::<Vec<String>>(), ["AC"], "only the build is stored after {signal:?}");
    }
}

#[test]
fn runs_that_start_together_take_turns() {
    let desk = contest(&[("owls/double.sh", DOUBLE)]);
    let runs = [(); 3].map(|()| start(&desk, GRADE_DOUBLE));
    let ended = runs.map(|run| Ended::from(run.wait_with_output().unwrap()).exits(0));
    assert_eq!(ended.iter().filter(|run| run.stdout.contains("0 cases run, 2 reused")).count(), 2);
    assert_eq!(rows(&desk, "out"), ["1,owls,100,100"]);
}

#[test]
fn a_run_that_has_to_wait_says_so() {
    let desk = two_teams();
    let holder = rusqlite::Connection::open(desk.path("out/results.sqlite")).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut waiting = start(&desk, GRADE_DOUBLE);
    let mut said = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting for it"));
    drop(holder);
    assert!(waiting.wait().unwrap().success());
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
#[test]
fn a_run_that_could_not_write_keeps_the_old_reports_and_resumes() {
    let desk = contest(&[("owls/double.sh", DOUBLE)]);
    judge(&desk, GRADE_DOUBLE).exits(0);
    let old_results = desk.read("out/results.json");
    (3..=40).for_each(|number| add_case(&desk, "double", number, number * 2));

    let usual = judge_in(desk.root(), &[]);
    let mut limited = Command::new("sh");
    limited.current_dir(desk.root()).envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited.args(["-c", &format!("trap '' XFSZ; ulimit -S -f 256; exec \"$0\" {GRADE_DOUBLE}"), JUDGE]);
    Ended::from(limited.output().unwrap()).exits(2).says("out/results.sqlite cannot be written");
    assert_eq!(desk.read("out/results.json"), old_results);

    judge(&desk, GRADE_DOUBLE).exits(0);
    let [run, reused] = counts(&desk, "out");
    assert!(run > 0 && reused > 2 && run + reused == 40, "{run} run, {reused} reused");
    assert_eq!(rows(&desk, "out"), ["1,owls,100,100"]);
}
