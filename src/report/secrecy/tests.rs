//! Real C programs try to carry a grader's secret out. Other compilers are represented by what they printed.

use std::fs;

use super::*;
use crate::base::Level;
use crate::engine::{Job, Judge, Prepared, Settings, Stage};
use crate::formats;
use crate::model::{Grader, Source, SubmissionRules};

const SECRET: &str = "hemligt";
const GRADER: &str = r#"#include <stdio.h>
#define WORD "hemligt"
#define NUMBER 731942
#define CALL(n) hemligt_call(n)
const char hemligt_key[] = WORD;
int twice(int hemligt_argument);
int main(void) { int n; return scanf("%d", &n) != 1 || printf("%d\n", twice(n)) < 0; }
"#;

struct Task {
    folder: tempfile::TempDir,
    judge: Judge,
    prepared: Prepared,
}

impl Task {
    /// Its first case is a sample, and its second is secret.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("twice");
        fs::create_dir_all(root.join("grader")).unwrap();
        let settings = "version = 1\ntime_limit = 10\ngrader = \"grader\"\n";
        let cases = [("1.in", "2\n"), ("1.ans", "4\n"), ("2.in", "4001\n"), ("2.ans", "8002\n")];
        for (name, text) in [("problem.toml", settings), ("grader/grader.c", GRADER)].iter().chain(&cases) {
            fs::write(root.join(name), text).unwrap();
        }
        let mut problem = formats::load(&root, &Default::default()).unwrap();
        (problem.cases[0].is_sample, problem.cases[1].is_sample) = (true, false);
        // What is tested here is in the build's own folder, which no sandbox hides.
        let judge = Judge::new(Settings { sandbox: Some(Level::Off), ..Settings::default() }).unwrap();
        Self { prepared: judge.prepare(problem, Stage::ALL).unwrap(), folder, judge }
    }

    fn outcome(&self, source: &str) -> Outcome {
        let path = self.folder.path().join("mine.c");
        fs::write(&path, source).unwrap();
        self.judge.judge_one(Job::new(&self.prepared, Source::at(path)), |_| {}).unwrap()
    }

    /// What the contestant sees of a source that does get `secret` into the jury's outcome.
    fn shown(&self, source: &str, secret: &str) -> Outcome {
        let outcome = self.outcome(source);
        assert!(format!("{outcome:?}").contains(secret), "{source} gives {outcome:?}");
        let shown = for_contestant(outcome, &self.prepared.problem, false);
        assert!(!format!("{shown:?}").contains(secret), "{source} shows {shown:?}");
        shown
    }
}

#[test]
fn no_diagnostic_quotes_the_grader() {
    let task = Task::new();
    let after_grader = |rest: &str| format!("#define main unused\n#include \"grader.c\"\n{rest}\n");
    for source in [
        "#define char void\n#include \"grader.c\"\n".to_owned(),
        "#line 5 \"grader.c\"\nint x = y;\n#line 1 \"twice.c\"\n".to_owned() + &after_grader("int x = WORD;"),
        after_grader("int x = CALL(1);"),
        after_grader("_Static_assert(0, WORD);"),
        after_grader("#line 1 WORD\nint x = y;"),
        after_grader("#include WORD"),
        after_grader("long twice(void);"),
        after_grader("int twice(int n) { return n; }"),
        after_grader("__asm__(\".error \\\"\" WORD \"\\\"\");"),
        after_grader("_Static_assert(0, \"\\ntwice.c:1:1: error: \" WORD);"),
    ] {
        assert_eq!(task.shown(&source, SECRET).verdict, Verdict::CompileError, "{source}");
    }
    task.shown(&after_grader("#line NUMBER\nint x = y;"), "731942");
    let warns = "#define hemligt_key copy\n".to_owned()
        + &after_grader("#pragma message WORD\nint twice(int n) { return 2 * n; }");
    assert_eq!(task.shown(&warns, SECRET).verdict, Verdict::Accepted);
}

#[test]
fn no_result_holds_what_the_program_printed_or_used() {
    let task = Task::new();
    let program = |body| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nextern char hemligt_key[];\nint twice(int n) {{ {body}; }}"
        )
    };
    for (body, secret, verdict) in [
        ("return puts(hemligt_key)", SECRET, Verdict::WrongAnswer),
        ("fputs(hemligt_key, stderr); exit(1)", SECRET, Verdict::RunTimeError),
        ("exit(hemligt_key[0])", "code 104", Verdict::RunTimeError),
    ] {
        let shown = task.shown(&program(body), secret);
        assert_eq!(shown.cases, ["1", "secret case 1"].map(|name| CaseResult::new(name, verdict, "")));
    }
}

#[test]
fn a_plain_mistake_is_still_placed_and_named() {
    let task = Task::new();
    let shown = |source| for_contestant(task.outcome(source), &task.prepared.problem, false).compile_message;
    let message = shown("int twice(int n) {\n  int k = m;\n  return 2 * n\n}\n");
    assert!(message.starts_with("line 2: a name is not declared\nline 3: expected `;`\n"), "{message}");
    let message = shown("int thrice(int n) { return 3 * n; }\n");
    assert!(message.contains("defines what the statement asks for"), "{message}");
}

#[test]
fn samples_are_open_without_a_grader_or_if_the_jury_says_so() {
    let task = Task::new();
    let (outcome, problem) = (task.outcome("int twice(int n) { return n; }"), &task.prepared.problem);
    let plain = Problem { submissions: SubmissionRules::default(), ..problem.clone() };
    for (problem, shows_grader_output) in [(problem, true), (&plain, false)] {
        let shown = for_contestant(outcome.clone(), problem, shows_grader_output);
        assert_eq!(shown.cases[0], outcome.cases[0]);
        assert_eq!(shown.cases[1], CaseResult::new("secret case 1", Verdict::WrongAnswer, ""));
    }

    // The jury has since added a case at the start, which puts a sample in the secret case's place.
    let mut newer = plain.clone();
    newer.cases.insert(0, plain.cases[1].clone());
    let shown = for_contestant(outcome.clone(), &newer, false);
    assert_eq!(shown.cases[0], outcome.cases[0]);
    assert_eq!(shown.cases[1].evidence, None);

    let submissions = SubmissionRules { include: Some("include".into()), ..SubmissionRules::default() };
    assert_eq!(for_contestant(outcome, &Problem { submissions, ..plain }, false).cases[0].evidence, None);
}

#[test]
fn the_errors_of_other_compilers_are_retold_for_own_files_only() {
    let files = ["Grader.java", "grader.py", "grader.cpp", "twice.h", "twice.py"].map(Into::into).into();
    let grader =
        Grader { files, entry_names: Vec::new(), submission_name: "twice".into(), is_optional: false };
    let rules = SubmissionRules { grader: Some(grader), ..SubmissionRules::default() };
    for (message, expected) in [
        (
            "twice.cpp:3:25: error: ‘class std::vector<int>’ has no member named ‘foo’",
            "line 3: this type has no such member",
        ),
        ("mine.c:7:1: error: stray ‘@’ in program", "mine.c, line 7: a character that is not allowed here"),
        (
            "  File \"twice.py\", line 1\n    def twice(n)\n                ^\nSyntaxError: expected ':'",
            "line 1: expected `:`",
        ),
        ("twice.java:2: error: ';' expected\n static int twice(int n){ return 2 }\n", "line 2: expected `;`"),
        (
            "error[E0425]: cannot find value `m` in this scope\n --> twice.rs:2:12\n",
            "line 2: a name is not declared",
        ),
        ("# command-line-arguments\n./twice.go:3:9: undefined: m", "line 3: a name is not declared"),
        ("twice.js:1\nlet = = 1\n      ^\n\nSyntaxError: Unexpected token '='", "line 1: a syntax error"),
        ("Grader.java:1: error: cannot find symbol", ""),
        ("twice.h:1:5: error: conflicting types for ‘twice’", ""),
        ("/usr/include/stdio.h:9:1: error: expected ‘;’", ""),
    ] {
        let retold = diagnostics::retell(message, "mine.c", &rules);
        assert_eq!(String::from_iter(retold.lines().filter(|line| line.contains("line "))), expected);
    }
    let many = String::from_iter((1..100).map(|line| format!("twice.c:{line}:1: error: expected ‘;’\n")));
    assert_eq!(diagnostics::retell(&many, "mine.c", &rules).matches("line ").count(), 3);
}
