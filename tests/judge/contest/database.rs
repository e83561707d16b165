//! `results.sqlite` across versions of the judge.

use std::fs;

use rusqlite::Connection;

use super::*;

/// Shard 1/1 of a contest, as version 1 of the schema held it. Every later judge must open it.
const VERSION_1: &str = include_str!("version-1.sql");
/// The same for version 2, of a timed contest in which one submission was judged twice and one withdrawn.
const VERSION_2: &str = include_str!("version-2.sql");

fn database(dir: &TestDir, out: &str, sql: &str) -> Connection {
    fs::create_dir_all(dir.path(out)).unwrap();
    let database = Connection::open(dir.path(out).join("results.sqlite")).unwrap();
    database.execute_batch(sql).unwrap();
    database
}

fn contents(dir: &TestDir, out: &str) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = fs::read_dir(dir.path(out)).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn version_1_is_reported_from_and_graded_into() {
    let dir = contest(&[("larks/double.sh", DOUBLE)]);
    database(&dir, "out", VERSION_1);
    judge(&dir, "merge out --out merged").exits(2).stderr_has("each match negate");
    assert_eq!(rows(&dir, "merged"), ["1,owls,100,100,200", "2,larks,0,incomplete,incomplete"]);
    let failure = &results(&dir, "merged")["results"][2]["cases"][1];
    assert_eq!([&failure["verdict"], &failure["expected"], &failure["output"]], ["WA", "4\n", "2\n"]);

    grade(&dir, "").exits(0).stdout_has("larks, double: 0 -> 100");
}

#[test]
fn version_2_is_reported_from_and_graded_into() {
    let dir = contest(&[("double.sh", DOUBLE)]);
    database(&dir, "out", VERSION_2);
    judge(&dir, "merge out --out merged").exits(0);
    // Owls: minute 30 and one rejection. Larks: minute 250, in the freeze.
    assert_eq!(rows(&dir, "merged"), ["1,owls,100,100,1,50", "2,larks,100,100,1,250"]);
    assert!(dir.read("merged/standings.html").contains("0 + 1"));
    assert!(dir.read("merged/event-feed.ndjson").contains("2027-03-01T14:10:00.000+01:00"));

    dir.write("contest.toml", "scoring = 'icpc'\nproblems = ['double']");
    dir.write("in/log.csv", "contestant,time,file\nowls,0:30:00,double.sh");
    let graded = judge(&dir, "grade --contest contest.toml --submissions in/log.csv --out out");
    graded.exits(0).stdout_has("larks, double: 100 -> no submission");
    assert_eq!(rows(&dir, "out"), ["1,owls,100,100,1,30"]);
}

#[test]
fn a_shard_of_version_1_is_not_mixed_with_one_judged_by_other_rules() {
    let dir = contest(&[("larks/double.sh", DOUBLE)]);
    database(&dir, "old", VERSION_1);
    grade(&dir, "--shard 1/1").exits(0);
    judge(&dir, "merge old out --out merged").exits(2).stderr_has("graded by another version of domare");
}

#[test]
fn a_newer_or_foreign_database_is_refused_untouched() {
    let table = [
        (format!("{VERSION_1} PRAGMA user_version = 3; PRAGMA journal_mode = WAL;"), "schema version 3"),
        ("CREATE TABLE marks (name TEXT)".to_owned(), "not a database of this judge's"),
    ];
    for (sql, words) in table {
        let dir = contest(&[("owls/double.sh", DOUBLE)]);
        database(&dir, "out", &sql);
        let before = contents(&dir, "out");
        grade(&dir, "--rejudge").exits(2).stderr_has(words);
        judge(&dir, "merge out --out merged").exits(2).stderr_has(words);
        assert!(contents(&dir, "out") == before);
    }
}

#[test]
fn a_damaged_database_is_named_with_its_remedy() {
    let dir = contest(&[("owls/double.sh", DOUBLE)]);
    database(&dir, "out", VERSION_1);
    let mut bytes = fs::read(dir.path("out/results.sqlite")).unwrap();
    bytes[4096..].fill(0xff);
    dir.write("out/results.sqlite", bytes);
    grade(&dir, "").exits(2).stderr_has("out/results.sqlite is damaged").stderr_has("delete it");
}

#[test]
fn the_cases_can_be_queried() {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("larks/double.sh", TWO)]);
    grade(&dir, "").exits(0);
    let failures = "SELECT group_concat(contestant || ' ' || problem || ' ' || name) FROM cases
        WHERE verdict = 'WA' AND wall_s > 0 AND memory_kib > 0 AND message LIKE 'expected 4%'";
    let found: String = database(&dir, "out", "").query_row(failures, [], |row| row.get(0)).unwrap();
    assert_eq!(found, "larks double 2");
}

fn ask(database: &Connection, query: &str) -> String {
    database.query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn version_1_is_migrated_whole_and_read_without_a_change() {
    let dir = contest(&[("larks/double.sh", DOUBLE)]);
    let all =
        "SELECT group_concat(contestant || problem || verdict || ifnull(score, '?') || outcome || files)";
    let before = ask(&database(&dir, "out", VERSION_1), &format!("{all} FROM submissions"));
    let untouched = contents(&dir, "out");
    judge(&dir, "merge out --out merged").exits(2);
    assert!(contents(&dir, "out") == untouched);

    grade(&dir, "").exits(0);
    let migrated = database(&dir, "out", "");
    let first = "FROM log JOIN judgements ON submission = log.id AND judgements.id <= 4";
    assert_eq!(ask(&migrated, &format!("{all} {first}")), before);
    assert_eq!(
        ask(&migrated, "SELECT group_concat(contestant || ' ' || verdict) FROM submissions"),
        "larks AC"
    );
    assert_eq!(ask(&migrated, "SELECT 'version ' || user_version FROM pragma_user_version"), "version 2");
}

#[test]
fn results_are_only_ever_added() {
    let dir = contest(&[("owls/double.sh", TWO)]);
    let history = || {
        grade(&dir, "").exits(0);
        ask(&database(&dir, "out", ""), "SELECT group_concat(ifnull(verdict, 'gone')) FROM judgements")
    };
    assert_eq!([history(), history()], ["WA", "WA"]);
    dir.write("in/owls/double.sh", DOUBLE);
    assert_eq!(history(), "WA,AC");
    fs::rename(dir.path("in/owls"), dir.path("in/larks")).unwrap();
    assert_eq!(history(), "WA,AC,AC,gone");
}

#[test]
fn the_database_can_be_read_while_it_is_written() {
    let dir = contest(&[("owls/double.sh", DOUBLE), ("larks/negate.sh", "sleep 100\n")]);
    let mut running = start(&dir, "grade double negate --submissions in --out out -j 4 --time-limit 60");
    await_a_result(&dir, "out");
    let (reader, deadline) = (database(&dir, "out", ""), Instant::now() + Duration::from_secs(100));
    while ask(&reader, "SELECT ifnull(group_concat(verdict), '') FROM submissions") != "AC" {
        assert!(Instant::now() < deadline, "the finished submission is not to be seen");
        std::thread::sleep(Duration::from_millis(10));
    }
    judge(&dir, "merge out --out merged").exits(2).stderr_has("still being graded");
    assert_eq!(running.try_wait().unwrap(), None);
    running.kill().unwrap();
    running.wait().unwrap();
}
