//! `run --format gradescope`.

use super::*;

fn results_of(dir: &TestDir, file: &str, source: &str, code: i32) -> Value {
    dir.write(file, source);
    let ended = judge(dir, &format!("run p {file} --format gradescope --scoring sum -v")).exits(code);
    assert!(!ended.stdout.contains("4711") && !ended.stdout.contains("tricky"), "{}", ended.stdout);
    serde_json::from_str(&ended.stdout).unwrap()
}

fn problem() -> TestDir {
    TestDir::with(&[
        ("p/sample/1.in", "1\n"),
        ("p/sample/1.ans", "2\n"),
        ("p/secret/tricky.in", "4711\n"),
        ("p/secret/tricky.ans", "9422\n"),
    ])
}

#[test]
fn there_is_a_score_and_only_samples_are_shown() {
    let dir = problem();
    assert_eq!(results_of(&dir, "right.sh", DOUBLE, 0)["score"], 100);

    let results = results_of(&dir, "echo.sh", "read n; echo $n >&2; echo \"<b>$n\"", 1);
    assert_eq!((&results["score"], &results["output_format"]), (&0.into(), &"text".into()));
    let [sample, secret] = [0, 1].map(|index| &results["tests"][index]);
    assert_eq!(
        [&sample["name"], &sample["status"], &sample["output_format"]],
        ["sample/1", "failed", "text"]
    );
    assert!(sample["output"].as_str().unwrap().contains("<b>1"));
    assert_eq!([&secret["name"], &secret["output"]], ["secret case 1", "wrong answer\n"]);

    let results = results_of(&dir, "broken.c", "int main( {", 1);
    assert_eq!(results["score"], 0);
    assert!(results["output"].as_str().unwrap().contains("broken.c:1"));
}

#[test]
fn a_fault_of_the_judge_gives_no_score() {
    let dir = problem();
    std::fs::remove_file(dir.path("p/secret/tricky.ans")).unwrap();
    let results = results_of(&dir, "right.sh", DOUBLE, 2);
    assert_eq!([results.get("score"), results.get("tests")], [None, None]);
}
