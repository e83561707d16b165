//! `--shard` and `judge merge`.

use std::fs;

use super::*;

fn five_teams() -> Desk {
    let desk = contest(&[("idle/essay.txt", "")]);
    for (team, double) in [DOUBLE, TWO, DOUBLE, TWO].iter().enumerate() {
        desk.write(&format!("in/team {team}/double.sh"), format!("# by team {team}\n{double}"));
        desk.write(&format!("in/team {team}/negate.sh"), format!("# by team {team}\n{NEGATE}"));
    }
    desk
}

fn shard(desk: &Desk, share: &str, out: &str, flags: &str) {
    judge(desk, &format!("grade double negate --submissions in --shard {share} --out {out} {flags}"))
        .exits(0);
}

#[test]
fn merged_shards_are_an_unsharded_run() {
    let desk = five_teams();
    grade(&desk, "").exits(0);
    for number in 1..=3 {
        shard(&desk, &format!("{number}/3"), "shard", "");
        assert!(matches!(counts(&desk, "shard"), [4 | 6, 0]));
        desk.write(&format!("{number}/results.sqlite"), fs::read(desk.path("shard/results.sqlite")).unwrap());
        fs::remove_dir_all(desk.path("shard")).unwrap();
    }
    fs::rename(desk.path("in"), desk.path("away")).unwrap();
    judge(&desk, "merge 3 1 2 --out merged --feedback").exits(0).says("idle/essay.txt matches no problem");
    assert_eq!(desk.read("merged/scoreboard.csv"), desk.read("out/scoreboard.csv"));
    assert_eq!(counts(&desk, "merged"), [0, 16]);
    assert!(desk.read("merged/feedback/team 1.html").contains("# by team 1"));

    judge(&desk, "grade double negate --submissions away --out merged").exits(0).shows("No score changed");
    assert_eq!(counts(&desk, "merged"), [0, 16]);
}

#[test]
fn a_shard_may_have_nothing_to_do() {
    let desk = contest(&[("owls/double.sh", DOUBLE)]);
    shard(&desk, "1/2", "1", "");
    shard(&desk, "2/2", "2", "");
    judge(&desk, "merge 1 2 --out merged").exits(0);
    assert_eq!(rows(&desk, "merged"), ["1,owls,100,0,100"]);
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused_by_name() {
    let desk = contest(&[("owls/double.sh", DOUBLE), ("larks/double.sh", TWO)]);
    let refused = |shards: &str, words: &str| {
        judge(&desk, &format!("merge {shards} --out merged")).exits(2).says(words);
        assert!(!desk.path("merged").exists());
    };
    shard(&desk, "1/2", "a", "");
    shard(&desk, "2/2", "b", "");
    grade(&desk, "").exits(0);
    refused("a", "shard 2/2 is missing");
    refused("a b ./b", "shard 2/2 is repeated, in b and ./b");
    refused("a b in", "in has no results.sqlite");
    refused("a b out", "out is not a shard");
    judge(&desk, "merge a b --out b").exits(2).says("--out b is among the shards");

    let table = [
        ("2/3", "", "b does not match a: it is shard 2/3"),
        ("2/2", "--time-limit 3", "time limit for double is 3 s, not 2 s"),
        ("2/2", "--abs-tol 0.5", "checker or scoring for double differ"),
        ("2/2", "--fail-fast", "only one had --fail-fast"),
    ];
    for (share, flags, words) in table {
        shard(&desk, share, "b", flags);
        refused("a b", words);
    }
    desk.write("in/larks/double.sh", "echo 3");
    shard(&desk, "2/2", "b", "");
    refused("a b", "other submissions");
    add_case(&desk, "negate", 3, -3);
    shard(&desk, "2/2", "b", "");
    refused("a b", "for negate differ");
}

#[test]
fn a_shard_that_was_stopped_is_refused_though_it_once_finished() {
    let desk = contest(&[("owls/double.sh", DOUBLE)]);
    shard(&desk, "1/1", "a", "");
    desk.write("in/owls/double.sh", "read n; [ $n = 3 ] && sleep 60; echo 0");
    add_case(&desk, "double", 3, 6);
    let mut running = start(&desk, "grade double --submissions in --shard 1/1 --out a -j 1 --time-limit 30");
    await_a_result(&desk, "a");
    let while_running = judge(&desk, "merge a --out merged");
    running.kill().unwrap();
    running.wait().unwrap();
    while_running.exits(2).says("a is still being graded");
    judge(&desk, "merge a --out merged").exits(2).says("a was stopped before it finished");
}
