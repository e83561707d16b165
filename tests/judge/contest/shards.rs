//! `--shard` and `judge merge`.

use std::fs;

use super::*;

fn five_teams() -> TestDir {
    let dir = contest(&[("idle/essay.txt", "")]);
    for (team, double) in [DOUBLE, TWO, DOUBLE, TWO].iter().enumerate() {
        dir.write(&format!("in/team {team}/double.sh"), format!("# by team {team}\n{double}"));
        dir.write(&format!("in/team {team}/negate.sh"), format!("# by team {team}\n{NEGATE}"));
    }
    dir
}

fn shard(dir: &TestDir, share: &str, out: &str, flags: &str) {
    judge(dir, &format!("grade double negate --submissions in --shard {share} --out {out} {flags}")).exits(0);
}

#[test]
fn merged_shards_are_an_unsharded_run() {
    let dir = five_teams();
    grade(&dir, "").exits(0);
    for number in 1..=3 {
        shard(&dir, &format!("{number}/3"), "shard", "");
        assert!(matches!(counts(&dir, "shard"), [4 | 6, 0]));
        dir.write(&format!("{number}/results.sqlite"), fs::read(dir.path("shard/results.sqlite")).unwrap());
        fs::remove_dir_all(dir.path("shard")).unwrap();
    }
    fs::rename(dir.path("in"), dir.path("away")).unwrap();
    judge(&dir, "merge 3 1 2 --out merged --feedback")
        .exits(0)
        .stderr_has("idle/essay.txt matches no problem");
    assert_eq!(dir.read("merged/scoreboard.csv"), dir.read("out/scoreboard.csv"));
    assert_eq!(counts(&dir, "merged"), [0, 16]);
    assert!(dir.read("merged/feedback/team 1.html").contains("# by team 1"));

    judge(&dir, "grade double negate --submissions away --out merged")
        .exits(0)
        .stdout_has("No score changed");
    assert_eq!(counts(&dir, "merged"), [0, 16]);
}

#[test]
fn a_shard_may_have_nothing_to_do() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    shard(&dir, "1/2", "1", "");
    shard(&dir, "2/2", "2", "");
    judge(&dir, "merge 1 2 --out merged").exits(0);
    assert_eq!(rows(&dir, "merged"), ["1,owls,100,0,100"]);
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused_by_name() {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("larks/double.sh", TWO)]);
    let refused = |shards: &str, words: &str| {
        judge(&dir, &format!("merge {shards} --out merged")).exits(2).stderr_has(words);
        assert!(!dir.path("merged").exists());
    };
    shard(&dir, "1/2", "a", "");
    shard(&dir, "2/2", "b", "");
    grade(&dir, "").exits(0);
    refused("a", "shard 2/2 is missing");
    refused("a b ./b", "shard 2/2 is repeated, in b and ./b");
    refused("a b in", "in has no results.sqlite");
    refused("a b out", "out is not a shard");
    judge(&dir, "merge a b --out b").exits(2).stderr_has("--out b is among the shards");

    let table = [
        ("2/3", "", "b does not match a: it is shard 2/3"),
        ("2/2", "--time-limit 3", "time limit for double is 3 s, not 2 s"),
        ("2/2", "--abs-tol 0.5", "checker or scoring for double differ"),
        ("2/2", "--fail-fast", "only one had --fail-fast"),
    ];
    for (share, flags, words) in table {
        shard(&dir, share, "b", flags);
        refused("a b", words);
    }
    dir.write("in/larks/double.sh", "echo 3");
    shard(&dir, "2/2", "b", "");
    refused("a b", "other submissions");
    add_case(&dir, "negate", 3, -3);
    shard(&dir, "2/2", "b", "");
    refused("a b", "for negate differ");
}

#[test]
fn a_shard_that_was_stopped_is_refused_though_it_once_finished() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    shard(&dir, "1/1", "a", "");
    dir.write("in/owls/double.sh", "read n; [ $n = 3 ] && sleep 60; echo 0");
    add_case(&dir, "double", 3, 6);
    let mut running = start(&dir, "grade double --submissions in --shard 1/1 --out a -j 1 --time-limit 30");
    await_a_result(&dir, "a");
    let while_running = judge(&dir, "merge a --out merged");
    running.kill().unwrap();
    running.wait().unwrap();
    while_running.exits(2).stderr_has("a is still being graded");
    judge(&dir, "merge a --out merged").exits(2).stderr_has("a was stopped before it finished");
}
