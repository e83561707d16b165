//! The keys under which results are stored and shards are matched.
//!
//! A changed key makes users judge everything again. Change the snapshot only together with `RULES_VERSION`.

use super::*;

const POLYGON: &str = r#"<problem><judging><testset name="tests"><time-limit>1000</time-limit>
<memory-limit>268435456</memory-limit><input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test points="7" group="1"/></tests>
<groups><group name="1" points="7" points-policy="complete-group"/></groups></testset></judging></problem>"#;

#[test]
fn keys_are_as_pinned() {
    let dir = TestDir::with(&[
        (
            "toml/problem.toml",
            "rel_tol = 1e-9\ntime_factor = { python = 3 }\n[[subtasks]]\nname = 'a'\npoints = 5",
        ),
        ("legacy/problem.yaml", "type: scoring\nvalidator_flags: case_sensitive\nlimits: {time_limit: 1}"),
        ("legacy/data/secret/testdata.yaml", "grader_flags: min first_error\naccept_score: 9"),
        ("newer/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}"),
        ("newer/data/secret/test_group.yaml", "max_score: 8\nscore_aggregation: min\nargs: [x]"),
        ("polygon/problem.xml", POLYGON),
        ("polygon/tests/01", "1\n"),
        ("polygon/tests/01.a", "2\n"),
    ]);
    for folder in ["loose", "toml", "legacy/data/secret", "newer/data/secret"] {
        add_case(&dir, folder, 1, 2);
    }
    let problems = ["loose", "toml", "legacy", "newer", "polygon"];
    for problem in problems {
        // A script that no toolchain's version is part of.
        dir.write(&format!("in/owls/{problem}/main"), "#!/bin/cat\n");
    }
    let flags = "--submissions in --out out --shard 1/1 --sandbox off";
    judge(&dir, &format!("grade {} {flags}", problems.join(" "))).exits(0);

    let database = rusqlite::Connection::open(dir.path("out/results.sqlite")).unwrap();
    let query = |sql| database.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
    insta::assert_snapshot!(format!(
        "problems:\n{}\nsubmissions:\n{}\nresults:\n{}",
        query("SELECT group_concat(value, char(10)) FROM contest, json_each(manifest, '$.share.problems')"),
        query("SELECT json_extract(manifest, '$.share.submissions') FROM contest"),
        query("SELECT group_concat(lower(hex(key)), char(10) ORDER BY key) FROM results"),
    ));
}
