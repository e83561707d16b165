//! Kattis packages that are refused.

use super::{NEW, Package};

#[test]
fn bad_metadata_is_refused_by_name() {
    for (metadata, refusal) in [
        ("validaton: custom", "problem.yaml: unknown key `validaton`; did you mean `validation`?"),
        ("limits: {memroy: 5}", "did you mean `memory`?"),
        ("limits: {memory: lots}", "`memory` must be a number of MiB, up to 1024 GiB, not `lots`"),
        ("limits: {time_limit: -1}", "`time_limit` must be a number of seconds"),
        ("limits: 5", "`limits` must be lines of `key: value`"),
        ("just words", "the file must be lines of `key: value`"),
        ("name: [", "not YAML"),
        ("limits:\n\tmemory: 1\n  code: 2", "not YAML"),
        ("problem_format_version: 2031-01", "`problem_format_version: 2031-01` is not supported"),
        ("type: [submit-answer, interactive]", "`type` cannot be submit-answer and also interactive"),
        ("type: scored", "`type` has `scored`, which is not one of"),
        ("validation: custom", "output_validators holds no program"),
        ("validator_flags: float_tolerence 1e-6", "float_tolerence"),
    ] {
        Package::kattis(metadata, "secret/1").is_refused(refusal);
    }
}

#[test]
fn bad_group_settings_are_refused_by_name() {
    for (settings, refusal) in [
        ("on_reject: stop", "`on_reject` must be one of break, continue"),
        ("range: 100 0", "the lowest and the highest score"),
        ("accept_score: nan", "`accept_score` must be a number"),
        ("grading: custom", "graders: `grading: custom` needs exactly one program"),
    ] {
        Package::kattis("type: scoring", "secret/1").with("data/testdata.yaml", settings).is_refused(refusal);
    }
    let scored = || {
        Package::kattis(&format!("{NEW}type: scoring"), "sample/1 secret/a/1 secret/b/1")
            .with("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: sum")
            .with("data/secret/b/test_group.yaml", "max_score: 60")
    };
    scored().load();
    for (folder, settings, refusal) in [
        ("secret/b", "", "a pass-fail group needs a `max_score`"),
        ("secret/b", "score_aggregation: min", "as that of `secret` is bounded"),
        ("secret/b", "max_scor: 5", "did you mean `max_score`?"),
        ("secret/b", "max_score: 60\nrequire_pass: secret/a", "not a pass-fail group"),
        ("secret/a", "max_score: 40\nrequire_pass: secret/b", "neither `sample` nor an earlier"),
        ("secret/a", "scoring: {score: 40, aggregation: sum}", "drafts disagree"),
        ("secret", "score_aggregation: pass-fail", "must be pass-fail, as `secret` is"),
        ("secret", "static_validation_score: 5", "`static_validation_score` is not supported"),
        ("sample", "max_score: 5", "belongs only in data/secret"),
    ] {
        scored().with(&format!("data/{folder}/test_group.yaml"), settings).is_refused(refusal);
    }
    scored().with_cases("secret/1").is_refused("both groups and other cases");
}

#[test]
fn unsupported_parts_are_refused_by_name() {
    for (file, content, refusal) in [
        ("static_validator/check.py", "", "a static validator is not supported"),
        ("domjudge-problem.ini", "special_compare = float", "`special_compare`"),
        (".timelimit", "1,5", ".timelimit: `1,5` is not a time"),
        ("submissions/submissions.yaml", "'**/a.c': {permitted: [AC]}", "the pattern `**/a.c`"),
        ("submissions/submissions.yaml", "accepted: {permited: [AC]}", "did you mean `permitted`?"),
        ("submissions/submissions.yaml", "accepted: {permitted: [OK]}", "one of AC, WA, TLE, RTE"),
        ("submissions/submissions.yaml", "accepted: {secret/g: {score: 5}}", "matches no test data group"),
    ] {
        Package::kattis(NEW, "secret/1").with(file, content).is_refused(refusal);
    }
}

#[test]
fn a_link_out_of_the_package_is_refused_wherever_it_would_be_read() {
    let linked = |name: &str, target: &str| {
        let package = Package::kattis(NEW, "secret/1").with("../sum2/1.in", "").with("data/secret/2.in", "");
        let target = package.path("../sum2").join(target);
        package.with_link(name, target.to_str().unwrap())
    };
    let files = "data/secret/3.in data/secret/2.ans data/secret/1.yaml data/secret/test_group.yaml .timelimit \
                 data/secret/1.files/list include/c/a.h submissions/accepted/a.c input_validators/a.py";
    for name in files.split(' ') {
        linked(name, "1.in").is_refused("leads outside the package");
    }
    for name in ["data/sample", "data/secret/group", "include", "output_validator", "submissions"] {
        linked(name, "").is_refused("leads outside the package");
    }
    linked("data/generate.sh", "1.in").load();
}

#[test]
fn yaml_and_folders_past_their_limits_are_refused() {
    let doubling: String = (1..40).map(|n| format!("  - &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (metadata, refusal) in [
        (format!("name: {}", "a".repeat(1 << 20)), "larger than the limit of 1 MiB"),
        (format!("name: {}{}", "[".repeat(33), "]".repeat(33)), "32 levels"),
        (format!("name: {}", "[".repeat(100_000)), "32 levels"),
        (format!("keywords:\n  - &a0 x\n{doubling}"), "100000 values"),
        (format!("keywords: [&a x{}]", ", *a".repeat(1001)), "1000 aliases"),
    ] {
        Package::kattis(&metadata, "secret/1").is_refused(refusal);
    }
    Package::kattis(&format!("keywords: [&a x{}]", ", *a".repeat(1000)), "secret/1").load();
    Package::kattis(&format!("{NEW}constants: {{n: {}}}", "9".repeat(10_000)), "secret/1")
        .with("data/secret/test_group.yaml", "# {{n}}\n".repeat(1000))
        .is_refused("larger than the limit");
    Package::kattis("", &format!("secret/{}1", "a/".repeat(40))).is_refused("32 nested folders");
}
