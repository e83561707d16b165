//! Nothing is lost, and nothing is run twice.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Command;

use rustix::process::Signal;

use super::*;
use crate::processes::{await_sleeper, send};
use crate::support::JUDGE;

const GRADE_DOUBLE: &str = "grade double --submissions in --out out -j 1";

fn two_teams() -> TestDir {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("owls/negate.sh", NEGATE), ("larks/double.sh", TWO)]);
    grade(&dir, "").exits(0);
    assert_eq!(counts(&dir, "out"), [6, 0]);
    dir
}

#[test]
fn only_what_changed_is_run_and_the_summary_says_whose_score_moved() {
    let dir = two_teams();
    grade(&dir, "").exits(0).stdout_has("No score changed");
    assert_eq!(counts(&dir, "out"), [0, 6]);

    dir.write("in/larks/double.sh", "read n; echo $((n == 3 ? 0 : n + n))");
    grade(&dir, "").exits(0).stdout_has("1 score changed:\n  larks, double: 0 -> 100\n");
    assert_eq!(counts(&dir, "out"), [2, 4]);

    add_case(&dir, "double", 3, 6);
    grade(&dir, "").exits(0).stdout_has("1 score changed:\n  larks, double: 100 -> 0\n");
    assert_eq!(counts(&dir, "out"), [2, 6]);

    dir.write("negate/2.ans", "5\n");
    grade(&dir, "").exits(0).stdout_has("owls, negate: 100 -> 0");
    assert_eq!(counts(&dir, "out"), [1, 7]);

    fs::remove_dir_all(dir.path("in/larks")).unwrap();
    fs::rename(dir.path("in/owls"), dir.path("in/wrens")).unwrap();
    grade(&dir, "").exits(0).stdout_has("larks, double: 0 -> no submission");
    assert_eq!((counts(&dir, "out"), rows(&dir, "out")), ([0, 5], vec!["1,wrens,100,0,100".to_owned()]));
}

#[test]
#[cfg_attr(posix_backend, ignore = "needs a second sandbox level")]
fn every_setting_that_decides_a_verdict_is_in_the_key() {
    let dir = two_teams();
    for flag in ["--time-limit 3", "--memory-limit 300", "--abs-tol 0.1", "--checker exact", "--sandbox off"]
    {
        grade(&dir, flag).exits(0);
        assert_eq!(counts(&dir, "out"), [6, 0], "{flag}");
    }
    grade(&dir, "-j 1").exits(0);
    assert_eq!(counts(&dir, "out"), [0, 6]);
}

#[test]
fn a_rejudge_covers_all_or_whom_it_names() {
    let dir = two_teams();
    let table = [
        ("--rejudge", [6, 0]),
        ("--rejudge=Larks", [2, 4]),
        ("--rejudge=larks --rejudge=negate", [4, 2]),
        ("", [0, 6]),
    ];
    for (flags, expected) in table {
        grade(&dir, flags).exits(0);
        assert_eq!(counts(&dir, "out"), expected, "{flags}");
    }
}

#[test]
fn a_judge_error_is_incomplete_and_is_never_stored() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    dir.script("checker.sh", "read n < $1; [ $n = 2 ] && exit 9; exit 42");
    let line = format!("{GRADE_DOUBLE} --checker checker.sh --checker-convention kattis");
    for expected in [[2, 0], [1, 1]] {
        judge(&dir, &line).exits(2).stderr_has("double is incomplete for owls");
        assert_eq!(counts(&dir, "out"), expected);
        assert_eq!(rows(&dir, "out"), ["1,owls,incomplete,incomplete"]);
    }
    judge(&dir, GRADE_DOUBLE).exits(0).stdout_has("owls, double: incomplete -> 100");
}

#[test]
fn a_killed_run_resumes() {
    // The third case holds the run until it is killed, and is then replaced.
    let dir = contest(&[("owls/double.sh", "read n; [ $n = 3 ] && sleep 60; echo $((n * 2))")]);
    add_case(&dir, "double", 3, 6);
    let line = format!("{GRADE_DOUBLE} --time-limit 30");
    let mut killed = start(&dir, &line);
    await_a_result(&dir, "out");
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(!dir.path("out/scoreboard.csv").exists());
    dir.write("out/.domare-draft-half", "of a report");
    dir.write("double/3.in", "4");
    dir.write("double/3.ans", "8");

    judge(&dir, &line).exits(0);
    // The kill may have come between writing the second result and committing it.
    assert!(matches!(counts(&dir, "out"), [1, 2] | [2, 1]));
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100"]);
    let left = fs::read_dir(dir.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut left = Vec::from_iter(left);
    left.sort();
    assert_eq!(left, ["junit.xml", "report.html", "results.json", "results.sqlite", "scoreboard.csv"]);
}

/// Slurm kills a job's processes one by one, the judge last.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn what_a_kill_did_to_a_program_on_its_way_to_the_judge_is_not_kept() {
    let line = format!("{GRADE_DOUBLE} --time-limit 30");
    let swept_quickly = |signal| {
        let dir = contest(&[("owls/double.sh", "sleep 100; echo 0")]);
        let mut judge = start(&dir, &line);
        let (first, since) = (await_sleeper(&judge, None), Instant::now());
        send(Signal::KILL, first.id.0);
        await_sleeper(&judge, Some(&first));
        send(signal, judge.id());
        judge.wait().unwrap();
        // A failure that the judge outlives by a second is rightly kept, so a slower try shows nothing.
        (since.elapsed() < Duration::from_secs(1)).then_some(dir)
    };
    for signal in [Signal::KILL, Signal::TERM] {
        let dir = (0..20).find_map(|_| swept_quickly(signal)).unwrap();
        let stored = rusqlite::Connection::open(dir.path("out/results.sqlite")).unwrap();
        let mut select = stored.prepare("SELECT result ->> 'verdict' FROM results").unwrap();
        let verdicts = select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap);
        assert_eq!(verdicts.collect::<Vec<String>>(), ["AC"], "only the build is stored after {signal:?}");
    }
}

#[test]
fn runs_that_start_together_take_turns() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    let runs = [(); 3].map(|()| start(&dir, GRADE_DOUBLE));
    let ended = runs.map(|run| Ended::from(run.wait_with_output().unwrap()).exits(0));
    assert_eq!(ended.iter().filter(|run| run.stdout.contains("0 cases run, 2 reused")).count(), 2);
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100"]);
}

#[test]
fn a_run_that_has_to_wait_says_so() {
    let dir = two_teams();
    let holder = rusqlite::Connection::open(dir.path("out/results.sqlite")).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut waiting = start(&dir, GRADE_DOUBLE);
    let mut said = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting for it"));
    drop(holder);
    assert!(waiting.wait().unwrap().success());
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
#[test]
fn a_run_that_could_not_write_keeps_the_old_reports_and_resumes() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    judge(&dir, GRADE_DOUBLE).exits(0);
    let old_results = dir.read("out/results.json");
    (3..=40).for_each(|number| add_case(&dir, "double", number, number * 2));

    let usual = judge_in(dir.root(), &Vec::from_iter(GRADE_DOUBLE.split(' ')));
    let mut limited = Command::new("sh");
    limited.current_dir(dir.root()).envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited.args(["-c", "trap '' XFSZ; ulimit -S -f 256; exec \"$0\" \"$@\"", JUDGE]).args(usual.get_args());
    Ended::from(limited.output().unwrap()).exits(2).stderr_has("out/results.sqlite cannot be written");
    assert_eq!(dir.read("out/results.json"), old_results);

    judge(&dir, GRADE_DOUBLE).exits(0);
    let [run, reused] = counts(&dir, "out");
    assert!(run > 0 && reused > 2 && run + reused == 40, "{run} run, {reused} reused");
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100"]);
}
