//! `run`, `verify`, `grade`, `stress`, `serve` and the library give one program the same verdict.

use crate::support::TestDir;

/// Doubles a number, after using `burn` ms of CPU time, sleeping for `nap` ms and then doing `rest`.
fn program(burn: u32, nap: u32, rest: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n\
         int main(void) {{ int n; if (scanf(\"%d\", &n) != 1) return 9;\n\
         while (clock() < {burn} * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 10000; i++) {{}}\n\
         usleep({nap} * 1000); {rest}; printf(\"%d\\n\", 2 * n); }}\n"
    )
}

const HOARD: &str = "for (;;) { char *volatile block = malloc(1 << 20); memset(block, 1, 1 << 20); }";
/// `verify` gives four times the limit, so that many of these programs end between the two.
const METADATA: &str =
    "languages: [c]\nlimits: {time_limit: 0.25, memory: 64, output: 1, time_safety_margin: 4}\n";
const INTERACTOR: &str = "cat \"$1\"; read -r reply; [ \"$reply\" = 42 ] && exit 42; exit 43";

fn assert_all_agree(is_interactive: bool, table: &[(&str, String, &str)]) {
    let validation = if is_interactive { "validation: custom interactive\n" } else { "" };
    let dir = TestDir::with(&[
        ("p/problem.yaml", &format!("{METADATA}{validation}")),
        ("p/data/secret/1.in", "21\n"),
        ("p/data/secret/1.ans", "42\n"),
        ("reference.c", &program(0, 0, "")),
    ]);
    if is_interactive {
        dir.script("p/output_validators/interactor.sh", INTERACTOR);
    }
    for (name, source, _) in table {
        dir.write(&format!("p/submissions/accepted/{name}"), source);
    }
    let (_, verified) = dir.json(&["verify", "p", "-j", "1"]);
    let (_, graded) =
        dir.json(&["grade", "p", "--submissions", "p/submissions/accepted", "--out", "out", "-j", "1"]);
    for (name, _, expected) in table {
        let path = format!("p/submissions/accepted/{name}");
        let among = |results: &serde_json::Value| {
            let is_it = |result: &&serde_json::Value| result["submission"].as_str().unwrap().ends_with(name);
            results.as_array().unwrap().iter().find(is_it).unwrap()["verdict"].clone()
        };
        let replay = ["--replay", "p/data/secret/1.in", "--reference", "reference.c"];
        let stressed = dir.json(&[&["stress", "p", &path], &replay[..]].concat()).1;
        let verdicts = [
            dir.json(&["run", "p", &path]).1["verdict"].clone(),
            among(&verified["problems"][0]["submissions"]),
            among(&graded["results"]),
            stressed["failure"].get("verdict").cloned().unwrap_or("AC".into()),
            domare::Run::new(dir.path("p")).judge(dir.path(&path)).unwrap().verdict().code().into(),
        ];
        assert_eq!(verdicts, [*expected; 5], "{name} under run, verify, grade, stress and the library");
    }
    let files = Vec::from_iter(table.iter().map(|(name, source, _)| (*name, source.as_str())));
    if let Some(served) = crate::serve::verdicts_of(&dir, &files) {
        assert_eq!(served, serde_json::Value::from_iter(table.iter().map(|row| row.2)), "under serve");
    }
}

#[test]
fn on_what_a_program_prints_and_how_it_ends() {
    let table = [
        ("right.c", program(0, 0, ""), "AC"),
        ("wrong.c", program(0, 0, "n++"), "WA"),
        ("fails-after-answering.c", program(0, 0, "puts(\"42\"); return 3"), "RTE"),
        ("hoards.c", program(0, 0, HOARD), "MLE"),
        ("floods.c", program(0, 0, "for (;;) printf(\"%999d\", 0)"), "OLE"),
        ("broken.c", "int main(".to_owned(), "CE"),
        ("not-allowed.sh", "echo 42".to_owned(), "CE"),
    ];
    assert_all_agree(false, &table);
}

#[test]
fn on_a_program_near_the_cpu_limit() {
    let table = [
        ("in-time.c", program(150, 0, ""), "AC"),
        ("near-miss.c", program(255, 0, ""), "TLE"),
        ("late.c", program(400, 0, ""), "TLE"),
        ("hoards-too-late.c", program(400, 0, HOARD), "TLE"),
        ("endless.c", program(9000, 0, ""), "TLE"),
    ];
    assert_all_agree(false, &table);
}

#[test]
fn on_a_program_that_computes_a_little_and_then_idles() {
    assert_all_agree(false, &[("idles.c", program(150, 1900, ""), "TLE")]);
}

#[test]
fn on_an_interactive_problem() {
    let table = [
        ("right.c", program(0, 0, ""), "AC"),
        ("wrong-then-endless.c", program(0, 0, "puts(\"1\"); fflush(stdout); for (;;) {}"), "WA"),
        ("wrong-too-late.c", program(400, 0, "n++"), "TLE"),
        ("idles.c", program(0, 1900, ""), "TLE"),
    ];
    assert_all_agree(true, &table);
}
