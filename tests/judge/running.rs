//! Time limits: what is run again, and what is flagged. Other limits are tested with the confinement.

use serde_json::Value;

use crate::support::TestDir;

/// Uses as many milliseconds of CPU as its input says, then answers.
const BURNER: &str = r#"
#include <stdio.h>
#include <time.h>
int main(void) {
    long milliseconds;
    if (scanf("%ld", &milliseconds) != 1) return 1;
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 10000; i++) {}
    puts("done");
}"#;

fn burn(milliseconds: &[u32]) -> Vec<Value> {
    let dir = TestDir::with(&[("burner.c", BURNER)]);
    for (case, time) in milliseconds.iter().enumerate() {
        dir.write(&format!("cases/{case}.in"), time.to_string());
        dir.write(&format!("cases/{case}.ans"), "done");
    }
    let (_, report) = dir.json(&["run", "cases", "burner.c", "--time-limit", "0.5", "-j", "1"]);
    report["cases"].as_array().unwrap().clone()
}

#[test]
fn an_accepted_case_close_to_the_limit_is_flagged() {
    let cases = burn(&[10, 410]);
    assert_eq!([&cases[0]["verdict"], &cases[1]["verdict"]], ["AC", "AC"]);
    assert_eq!([&cases[0]["near_limit"], &cases[1]["near_limit"]], [&Value::Null, &true.into()]);
}

#[test]
fn a_near_miss_is_run_again_but_only_until_one_is_confirmed() {
    let cases = burn(&[505, 506]);
    assert_eq!([&cases[0]["verdict"], &cases[1]["verdict"]], ["TLE", "TLE"]);
    assert!(cases[0]["rerun"].is_string() && cases[1]["rerun"].is_null(), "{cases:?}");
}
