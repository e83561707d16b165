//! `judge listen`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{TestDir, judge_in};

const FROM_CHROME: &str = "Host: localhost:10043\r\nContent-Type: application/json\r\n\
    Origin: chrome-extension://abcdefghijklmnopabcdefghijklmnop";

struct Listener {
    dir: TestDir,
    judge: Child,
    address: String,
}

impl Listener {
    fn start() -> Self {
        let dir = TestDir::new();
        let mut command = judge_in(dir.root(), &["listen", "--port", "0", "--out", "out"]);
        let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(judge.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.split_once("http://").unwrap().1.trim_end_matches(['/', '\n']).to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Self { dir, judge, address }
    }

    /// Gives the status.
    fn send(&self, method: &str, headers: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!("{method} / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n", body.len());
        stream.write_all((head + body).as_bytes()).unwrap();
        let mut start = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut start).unwrap();
        std::str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }

    /// Posts [`task`] with some keys replaced.
    fn post(&self, changes: Value) {
        let mut task = task();
        task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        assert_eq!(self.send("POST", FROM_CHROME, &task.to_string()), 200);
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.dir.path(folder)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// Ends it, and gives its stdout and stderr.
    fn said(&mut self) -> String {
        self.judge.kill().unwrap();
        let streams = self.judge.stdout.take().unwrap().chain(self.judge.stderr.take().unwrap());
        std::io::read_to_string(streams).unwrap()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = self.judge.kill();
        _ = self.judge.wait();
    }
}

fn task() -> Value {
    json!({
        "name": "A. Double", "group": "Some judge - Round 1", "url": "https://example.org/1/A",
        "interactive": false, "memoryLimit": 256, "timeLimit": 1500,
        "tests": [{"input": "1\n", "output": "2\n"}, {"input": "21\n", "output": "42\n"}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "ADouble"}}, "batch": {"id": "1", "size": 1},
    })
}

#[test]
fn a_posted_problem_is_ready_to_judge_under_its_limits() {
    let mut listener = Listener::start();
    listener.post(json!({}));
    listener.dir.script("out/a-double/sol.sh", "read n; echo $((2 * n))");
    let (code, report) = listener.dir.json(&["run", "out/a-double", "out/a-double/sol.sh"]);
    assert_eq!((code, &report["notices"]), (0, &json!([])), "{report}");
    assert_eq!([&report["time_limit_s"], &report["memory_limit_mib"]], [&json!(1.5), &json!(256)]);
    assert_eq!([0, 1].map(|case| &report["cases"][case]["name"]), ["sample/1", "sample/2"]);
    let said = listener.said();
    assert!(said.contains("judge run out/a-double ") && !said.contains("warning"), "{said}");
}

#[test]
fn named_files_are_used() {
    let listener = Listener::start();
    let file = |name| json!({"type": "file", "fileName": name});
    listener.post(json!({"input": file("double.in"), "output": file("double.out")}));
    listener.dir.script("sol", "read n < double.in; echo $((2 * n)) > double.out");
    listener.dir.judge(&["run", "out/a-double", "sol"]).assert().success();
}

#[test]
fn an_interactive_sample_is_kept_but_is_no_case() {
    let mut listener = Listener::start();
    listener.post(json!({"interactive": true}));
    assert_eq!(listener.dir.read("out/a-double/attachments/2.ans"), "42\n");
    listener.dir.judge(&["run", "out/a-double", "--", "cat"]).assert().code(2).stderr(contains("no cases"));
    assert!(listener.said().contains("it is interactive"));
}

#[test]
fn what_cannot_be_used_is_named_and_the_rest_is_kept() {
    let mut listener = Listener::start();
    listener.post(json!({
        "timeLimit": null, "memoryLimit": -1, "checker": "yes-no",
        "input": {"type": "file", "fileName": "../../in"}, "output": {"type": "printer"},
    }));
    listener.post(
        json!({"name": "B", "tests": [], "memoryLimit": 1, "input": {"type": "regex", "pattern": "b.*"}}),
    );
    listener.dir.script("sol", "read n; echo $((2 * n))");
    listener.dir.judge(&["run", "out/a-double", "sol"]).assert().success();
    let said = listener.said();
    for named in [
        "time limit",
        "memory limit",
        "checker",
        "`../../in`",
        "`printer`",
        "no samples",
        "limit of 1 MiB",
        "to download",
    ] {
        assert!(said.contains(named), "{named}: {said}");
    }
}

#[test]
fn a_name_is_no_path_no_setting_and_no_terminal_command() {
    let mut listener = Listener::start();
    let outside = listener.dir.path("outside");
    for name in ["../up", "..", "x\"\nchecker = \"y\u{1b}[2J", outside.to_str().unwrap()] {
        listener.post(json!({"name": name}));
    }
    assert_eq!(listener.names_in("."), ["out"]);
    assert_eq!(listener.names_in("out").len(), 4);
    listener.dir.judge(&["run", "out/x-checker-y-2j", "--", "cat"]).assert().code(1);
    assert!(!listener.said().contains('\u{1b}'));
}

#[test]
fn nothing_is_overwritten() {
    let mut listener = Listener::start();
    listener.post(json!({}));
    let edited = listener.dir.read("out/a-double/problem.toml") + "abs_tol = 0.1\n";
    listener.dir.write("out/a-double/problem.toml", &edited);
    listener.post(json!({}));
    assert_eq!(listener.names_in("out"), ["a-double"]);

    listener.dir.write("out/a-double-2", "a file");
    std::os::unix::fs::symlink(listener.dir.path("elsewhere"), listener.dir.path("out/a-double-3")).unwrap();
    listener.post(json!({"url": "https://example.org/2/A"}));
    listener.post(json!({"tests": [{"input": "5\n", "output": "10\n"}]}));
    assert_eq!(listener.names_in("out").len(), 5);
    assert_eq!(listener.names_in("."), ["out"]);
    let files = ["a-double/problem.toml", "a-double/sample/1.in", "a-double-2", "a-double-5/sample/1.in"];
    assert_eq!(
        files.map(|file| listener.dir.read(&format!("out/{file}"))),
        [&edited, "1\n", "a file", "5\n"]
    );
    assert!(listener.said().contains("already here"));
}

#[test]
fn a_web_page_cannot_post_but_either_browsers_extension_and_a_program_can() {
    let (listener, body) = (Listener::start(), task().to_string());
    let json = "Content-Type: application/json";
    for (method, headers, status) in [
        ("POST", format!("Host: localhost\r\n{json}\r\nOrigin: https://example.org"), 403),
        ("POST", format!("Host: localhost\r\n{json}\r\nOrigin: http://localhost"), 403),
        ("POST", format!("Host: localhost\r\n{json}\r\nOrigin: null"), 403),
        ("POST", format!("{FROM_CHROME}\r\nOrigin: https://example.org"), 403),
        ("POST", format!("Host: localhost.example.org:10043\r\n{json}"), 403),
        ("POST", "Host: localhost\r\nContent-Type: text/plain; application/json".to_owned(), 415),
        ("POST", "Host: localhost".to_owned(), 415),
        ("OPTIONS", "Host: localhost\r\nOrigin: https://example.org".to_owned(), 403),
        ("GET", format!("Host: localhost\r\n{json}"), 405),
    ] {
        assert_eq!(listener.send(method, &headers, &body), status, "{method} {headers}");
    }
    assert!(listener.names_in("out").is_empty());
    for headers in [
        format!(
            "Host: localhost:1\r\n{json}\r\nOrigin: moz-extension://0b8c7e1a-9d0f-4c55-8e2b-6a1f3d4c5b6a"
        ),
        format!("Host: {}\r\n{json}; charset=utf-8", listener.address),
    ] {
        assert_eq!(listener.send("POST", &headers, &body), 200, "{headers}");
    }
}

#[test]
fn a_bad_or_huge_post_leaves_nothing_and_the_next_is_taken() {
    let mut listener = Listener::start();
    for body in ["", "[]", r#"{"name": "A"}"#, r#"{"name": "A", "tests": [{"input": "1"}]}"#] {
        assert_eq!(listener.send("POST", FROM_CHROME, body), 400, "{body}");
    }
    assert_eq!(listener.send("POST", FROM_CHROME, &" ".repeat((32 << 20) + 1)), 413);
    assert!(listener.names_in("out").is_empty());
    listener.post(json!({}));
    let said = listener.said();
    assert!(said.contains("missing field `tests`") && said.contains("larger than 32 MiB"), "{said}");
}

#[test]
fn a_taken_port_and_an_unusable_folder_are_named() {
    let listener = Listener::start();
    let port = listener.address.split_once(':').unwrap().1;
    listener.dir.judge(&["listen", "--port", port]).assert().code(2).stderr(contains("--port"));
    listener.dir.write("file", "");
    listener
        .dir
        .judge(&["listen", "--port", "0", "--out", "file"])
        .assert()
        .code(2)
        .stderr(contains("--out"));
}
