//! The solver in a pipe and on a terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::{self, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use assert_cmd::Command;
use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;

use crate::answer;
use crate::support::{SOLVER, TestDir, has};

const ANSWER: &str = "0.581917856218\n";

#[test]
fn football_is_the_default() {
    Command::new(SOLVER).write_stdin("17 0.75 0.3\n").assert().success().stdout(ANSWER).stderr("");
}

#[test]
fn takes_what_people_type_and_save() {
    let inputs = [
        "17\n0.75\n0.3",
        "17\r\n0.75\r\n0.3\r\n",
        "17\r0.75\r0.3\r",
        "\u{feff}17 0.75 0.3\n",
        "17 0,75 0,3",
        "\n  17\t.75\u{a0}3e-1 \n\n",
        "+17 0.750000000000000000000000000000000000000000000000 0.30",
    ];
    for input in inputs {
        assert_eq!(answer("football", input), ANSWER, "{input:?}");
    }
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16: Vec<u8> = "\u{feff}17 0.75 0.3\r\n".encode_utf16().flat_map(bytes).collect();
        assert_eq!(answer("football", utf16), ANSWER);
    }
    assert_eq!(answer("memory-match", "10 6 \u{2212}6"), answer("memory-match", "10 6 -6"));
}

#[test]
fn zero_has_no_sign() {
    assert_eq!(answer("football", "3 -0 -0.0"), "0.000000000000\n");
    assert_eq!(crate::output::decimal(-1e-17), "0.000000000000");
}

#[test]
fn help_lists_the_problems() {
    let run = Command::new(SOLVER).arg("--help").assert().success();
    run.stdout(contains("Usage: solver [PROBLEM]")).stdout(contains("darts         x y h v t"));
}

fn sample_on_stdin() -> process::Command {
    let mut solver = process::Command::new(SOLVER);
    solver.stdin(File::open(TestDir::new().write("1.in", "17 0.75 0.3")).unwrap());
    solver
}

#[test]
fn a_reader_that_has_left_is_no_error() {
    let (_, writer) = io::pipe().unwrap();
    sample_on_stdin().stdout(writer).output().unwrap().assert().success().stderr("");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let run = sample_on_stdin().stdout(File::create("/dev/full").unwrap()).output().unwrap();
    run.assert().code(2).stderr(predicates::str::starts_with("solver: cannot write the answer: "));
}

/// Runs a shell command on a terminal, typing each line once it is asked for and never ending the input.
/// Gives the exit code and what the screen shows.
fn converse(dir: &TestDir, command: &str, lines: &[&str]) -> (i32, String) {
    let mut script = process::Command::new("script");
    if cfg!(target_os = "linux") {
        script.args(["-qec", command, "/dev/null"]);
    } else {
        script.args(["-q", "/dev/null", "sh", "-c", command]);
    }
    script.env("SHELL", "/bin/sh").env("SOLVER", SOLVER).current_dir(dir.root());
    let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keyboard, terminal) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, shown) = mpsc::channel();
    thread::spawn(move || {
        io::BufReader::new(terminal).bytes().try_for_each(|byte| sender.send(byte.unwrap()))
    });

    let (mut screen, mut lines) = (String::new(), lines.iter());
    while let Ok(byte) = shown.recv_timeout(Duration::from_secs(60)) {
        screen.push(char::from(byte));
        if screen.ends_with(" ? ") {
            keyboard.write_all(lines.next().unwrap_or(&"not expected to ask\n").as_bytes()).unwrap();
        }
    }
    assert_eq!(shown.try_recv(), Err(mpsc::TryRecvError::Disconnected), "still waiting after {screen:?}");
    (child.wait().unwrap().code().unwrap(), screen.replace("\r\n", "\n"))
}

#[test]
fn on_a_terminal_it_asks_and_replies() {
    if !has(&["script"]) {
        return;
    }
    let dialogues: [(&[&str], i32, &str); 5] = [
        (&["17\n", "0,75\n", "0.3\n"], 0, "n ? 17\nP1 ? 0,75\nP2 ? 0.3\nSvar: 0.581917856218\n"),
        (&["\n", "17 0.75 0.3\n"], 0, "n ? \nn ? 17 0.75 0.3\nSvar: 0.581917856218\n"),
        (&["17\n", "75\n"], 2, "n ? 17\nP1 ? 75\nsolver: P1 must be a number from 0 to 1, not '75'\n"),
        (&["1 1 1 1\n"], 2, "n ? 1 1 1 1\nsolver: '1' is left over; the input ends with P2\n"),
        (&["17\n", "\x04"], 2, "n ? 17\nP1 ? \nsolver: P1 is missing; it must be a number from 0 to 1\n"),
    ];
    for (lines, code, screen) in dialogues {
        assert_eq!(converse(&TestDir::new(), r#""$SOLVER""#, lines), (code, screen.to_owned()));
    }
}

#[test]
fn on_a_terminal_a_pipe_still_gets_the_bare_answer() {
    if !has(&["script"]) {
        return;
    }
    let dir = TestDir::new();
    assert_eq!(converse(&dir, r#"echo 17 0.75 0.3 | "$SOLVER""#, &[]), (0, ANSWER.to_owned()));
    let typed = converse(&dir, r#""$SOLVER" > 1.ans"#, &["17 0.75\n", "0.3\n"]);
    assert_eq!(typed, (0, "n ? 17 0.75\nP2 ? 0.3\n".to_owned()));
    assert_eq!(dir.read("1.ans"), ANSWER);
}
