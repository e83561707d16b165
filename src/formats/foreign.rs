//! Tells the settings of formats that the judge does not read from other files of the same name.

use std::path::Path;

use super::files::has_match;

/// Whether a YAML or TOML file has one of the `|`-separated keys at its top level.
fn has_key(file: &Path, keys: &str) -> bool {
    has_match(file, &format!(r#"(?m)(^|^\{{(.*, *)?)["']?({keys})["']?[ \t]*[:=]"#))
}

fn has_any(folder: &Path, parts: &[&str]) -> bool {
    parts.iter().any(|part| folder.join(part).exists())
}

pub fn is_cms(folder: &Path, file: &Path) -> bool {
    has_key(
        file,
        "time_limit|memory_limit|memlimit|nome_breve|infile|outfile|n_input|score_type|output_only|public_testcases",
    ) || (has_key(file, "name|title")
        && has_any(folder, &["input/input0.txt", "gen/GEN", "gen/cases.gen", "gen/gen.toml", "sol", "cor"]))
}

pub fn is_terry(folder: &Path, _: &Path) -> bool {
    ["managers", "solutions"].iter().all(|part| folder.join(part).is_dir())
}

pub fn lists_subtasks(_: &Path, file: &Path) -> bool {
    has_match(file, r"(?m)^(# *ST:|: *SUBTASK)")
}

pub fn is_tps(folder: &Path, file: &Path) -> bool {
    has_match(
        file,
        r#"(?i)"(task_type|has_grader|has_checker)"|"type"\s*:\s*"(batch|communication|output-?only|two-?steps)""#,
    ) || has_any(folder, &["subtasks.json", "solutions.json", "tests/mapping"])
        || (has_match(file, r#""time_limit""#)
            && has_any(folder, &["subtasks", "grader", "graders", "checker"]))
}

pub fn is_library_checker(_: &Path, file: &Path) -> bool {
    has_key(file, "timelimit")
        || (has_match(file, r"(?m)^\[\[tests\]\]") && has_match(file, r"(?m)^\s*number\s*="))
}

pub fn is_dmoj(_: &Path, file: &Path) -> bool {
    has_key(file, "test_cases|pretest_test_cases|archive|checker|custom_judge|signature_grader|interactive")
}

pub fn is_sinol(folder: &Path, file: &Path) -> bool {
    has_key(file, r"sinol_\w+|scores|time_limits|memory_limits|extra_compilation_files")
        || (has_key(file, "time_limit|memory_limit") && has_any(folder, &["prog", "in"]))
}

pub fn is_hydro(_: &Path, file: &Path) -> bool {
    has_key(file, "subtasks|checker_type|interactor|user_extra_files|specialJudge|inputFile")
        || (has_key(file, "time") && has_key(file, "memory"))
        || has_match(file, r"(?m)^type: *(interactive|communication|submit_answer|objective)\b")
}

pub fn is_uoj(_: &Path, file: &Path) -> bool {
    has_match(file, r"(?m)^(n_tests|use_builtin_judger|use_builtin_checker)\s")
}

/// Whether a file of no known format seems to say how to judge.
pub fn mentions_judging(file: &Path) -> bool {
    has_match(file, "(?i)(time|memory).?limit|checker|tolerance")
}
