//! The sandbox through its own interface. What a submission can and cannot do is tested through `judge run`.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::*;
use crate::base::Level;
use crate::base::units::{Limits, MIB};

const ALL: &[Level] =
    if cfg!(posix_backend) { &[Level::Off] } else { &[Level::Full, Level::Basic, Level::Off] };
const CONFINING: &[Level] = &[Level::Full, Level::Basic];

fn offered(levels: &[Level]) -> impl Iterator<Item = Level> {
    let skip = |reason: &Error| {
        assert!(std::env::var_os("DOMARE_NO_SKIPS").is_none(), "{reason}");
        writeln!(io::stderr(), "SKIPPED a level: {reason}").unwrap();
    };
    levels.iter().filter_map(move |level| level.require().inspect_err(skip).ok())
}

fn sandboxes(levels: &[Level], view: &View) -> impl Iterator<Item = Sandbox> {
    offered(levels).map(|level| Sandbox::start(level, view).unwrap())
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh", Limits::GENEROUS);
    command.args = vec!["-c".into(), script.into()];
    command
}

fn shell_in(folder: &Path, script: &str) -> Command {
    Command { folder: Some(folder.into()), ..shell(script) }
}

fn run(sandbox: &mut Sandbox, command: &Command) -> (Exit, String) {
    let mut output = Vec::new();
    let exit = sandbox.run(command, Input::Empty, &mut output).unwrap();
    (exit, String::from_utf8(output).unwrap())
}

/// A private folder of private files, each holding its own name.
fn folder_with(names: &[&str]) -> TempDir {
    let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir().unwrap();
    for name in names {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("{name} ")).unwrap();
        fs::set_permissions(path, Permissions::from_mode(0o600)).unwrap();
    }
    folder
}

fn below(folder: &TempDir, names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| folder.path().join(name)).collect()
}

fn writable(folder: &TempDir) -> View {
    View { writable: vec![folder.path().into()], ..View::default() }
}

#[test]
fn an_input_file_is_read_whole_and_cannot_be_changed() {
    let mut file = tempfile::tempfile().unwrap();
    let text = "1 2\n".repeat(50_000);
    file.write_all(text.as_bytes()).unwrap();
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let mut output = Vec::new();
        // Without seals, Linux lets a program reopen its own copy for writing.
        let reopen = if cfg!(posix_backend) { "" } else { "echo x 1<>/dev/stdin; true >/dev/stdin;" };
        let command = shell(&format!("echo x >&0; {reopen} cat /dev/stdin"));
        sandbox.run(&command, Input::File(&file), &mut output).unwrap();
        assert!(output == text.as_bytes());
    }
    file.rewind().unwrap();
    assert!(io::read_to_string(file).unwrap() == text);
}

#[test]
fn each_run_has_its_own_command_and_input_whatever_came_before() {
    let [a, b, unsendable] = ["echo a $(cat)", "echo b $(cat)", "\0"].map(shell);
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let mut output = Vec::new();
        for (number, command) in [&a, &a, &b, &unsendable, &unsendable, &b, &a].into_iter().enumerate() {
            let ended = sandbox.run(command, Input::Bytes(number.to_string().as_bytes()), &mut output);
            assert_eq!(matches!(ended, Err(Error::CannotStart { .. })), *command == unsendable);
        }
        assert_eq!(String::from_utf8(output).unwrap(), "a 0\na 1\nb 2\nb 5\na 6\n");
    }
}

#[test]
fn output_may_reach_its_limit_but_not_pass_it() {
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let stopped = Termination::Stopped(Stop::Output);
        for (script, termination) in
            [("printf abcd", Termination::Exited(0)), ("printf abcde", stopped), ("yes abcd", stopped)]
        {
            let mut command = shell(script);
            command.limits.output = 4;
            let (exit, output) = run(&mut sandbox, &command);
            assert_eq!((exit.termination, output.as_str()), (termination, "abcd"));
        }
    }
}

#[test]
fn stderr_is_whole_up_to_eight_mebibytes_and_then_loses_its_middle() {
    let mut sandbox = Sandbox::start(Level::best(), &View::default()).unwrap();
    let half = 4 * MIB as usize;
    let (_, numbers) = run(&mut sandbox, &shell("seq 2000000"));
    let (exit, _) = run(&mut sandbox, &shell("seq 2000000 >&2"));
    let gap = format!("\n[{} bytes left out]\n", numbers.len() - 2 * half);
    assert!(exit.stderr == [&numbers[..half], &gap, &numbers[numbers.len() - half..]].concat().as_bytes());
    let (exit, _) = run(&mut sandbox, &shell(&format!("seq 2000000 | head -c {} >&2", 2 * half)));
    assert!(exit.stderr == numbers.as_bytes()[..2 * half]);
    assert_eq!(run(&mut sandbox, &shell("echo short >/dev/stderr")).0.stderr, b"short\n");
}

#[test]
fn what_cannot_start_is_named_and_the_sandbox_carries_on() {
    let missing = Path::new("/no/such/thing");
    let with_nul = Command { args: vec!["\0".into()], ..shell("") };
    for mut sandbox in sandboxes(ALL, &View::default()) {
        for (command, words) in [
            (Command::new(missing, Limits::default()), "cannot start /no/such/thing: No such file"),
            (Command::new("no-such-program", Limits::default()), "no-such-program: No such file"),
            (Command::new("/dev/null", Limits::default()), "Permission denied"),
            (shell_in(missing, ""), "cannot enter /no/such/thing"),
            (with_nul.clone(), "nul byte"),
        ] {
            let error = sandbox.run(&command, Input::Empty, &mut io::sink()).unwrap_err();
            assert!(
                matches!(error, Error::CannotStart { .. }) && error.to_string().contains(words),
                "{error}"
            );
        }
        assert_eq!(run(&mut sandbox, &shell("exit 7")).0.termination, Termination::Exited(7));
    }
}

#[test]
fn the_nearest_listed_ancestor_decides_what_is_seen() {
    let files = [
        "outside",
        "seen/a",
        "seen/answer",
        "seen/deep/b",
        "seen/deep/data/c",
        "seen/deep/data/mine",
        "both/d",
    ];
    let folder = folder_with(&files);
    symlink("answer", folder.path().join("seen/link")).unwrap();
    let view = View {
        readable: below(&folder, &["seen", "seen/deep/data/mine", "both", "missing"]),
        hidden: below(&folder, &["seen/answer", "seen/deep/data", "both", "missing"]),
        ..View::default()
    };
    for mut sandbox in sandboxes(CONFINING, &view) {
        let (_, seen) =
            run(&mut sandbox, &shell_in(folder.path(), &format!("cat seen/link {}", files.join(" "))));
        assert_eq!(seen, "seen/a seen/deep/b seen/deep/data/mine ");
    }
}

#[test]
fn a_path_through_links_is_seen_under_the_name_it_was_given() {
    let folder = folder_with(&["versions/3/tool", "versions/3/other", "project/notes"]);
    symlink("versions/3", folder.path().join("current")).unwrap();
    symlink(folder.path().join("current/../3/tool"), folder.path().join("project/tool")).unwrap();
    let view = View {
        readable: below(&folder, &["project/tool"]),
        listable: below(&folder, &["project"]),
        ..View::default()
    };
    for mut sandbox in sandboxes(CONFINING, &view) {
        let command = shell_in(&folder.path().join("project"), "cat t* notes ../current/other");
        assert_eq!(run(&mut sandbox, &command).1, "versions/3/tool ");
    }
}

#[test]
fn an_invalid_view_is_refused_by_name() {
    let folder = folder_with(&["file"]);
    symlink("loop", folder.path().join("loop")).unwrap();
    for (view, words) in [
        (View { readable: vec!["/usr/..".into()], ..View::default() }, "whole machine"),
        (
            View { readable: below(&folder, &["loop"]), ..View::default() },
            "loop to a confined program: Too many",
        ),
        (
            View { writable: below(&folder, &["file"]), ..View::default() },
            "file to a confined program: not a dir",
        ),
    ] {
        let error = Sandbox::start(Level::Off, &view).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_writable_folder_is_left_safe_to_read() {
    for level in offered(ALL) {
        let folder = folder_with(&["script"]);
        let script = "set -e; mkdir sub; echo made >sub/file; mkfifo sub/fifo; chmod +x script; touch script
            ln -s /etc/passwd out; ln -s ../.. sub/up; ln -s sub/file down; chmod 4000 sub/file; chmod 0 sub";
        let (exit, _) =
            run(&mut Sandbox::start(level, &writable(&folder)).unwrap(), &shell_in(folder.path(), script));
        assert_eq!(exit.termination, Termination::Exited(0), "{}", String::from_utf8_lossy(&exit.stderr));
        let left = walkdir::WalkDir::new(folder.path()).min_depth(1).sort_by_file_name().into_iter();
        let left: Vec<_> = left.map(|entry| entry.unwrap().into_path()).collect();
        assert_eq!(left, below(&folder, &["down", "script", "sub", "sub/file"]));
        assert_eq!(fs::read_to_string(&left[0]).unwrap(), "made\n");
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o7777;
        assert_eq!((mode(&left[1]), mode(&left[3])), (0o711, 0o400));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU truncate")]
fn a_writable_folder_is_bounded() {
    let stopped = Termination::Stopped(Stop::Scratch);
    for level in offered(ALL) {
        for (script, termination) in [
            ("head -c 1048576 /dev/zero >a", Termination::Exited(0)),
            ("head -c 1048576 /dev/zero >a; echo >b", stopped),
            ("truncate -s 2M sparse; sleep 60", stopped),
            ("exec truncate -s 1T sparse", stopped),
            ("exec 3>deleted; rm deleted; truncate -s 260M /dev/fd/3; sleep 60", stopped),
        ] {
            // That back end cannot see a deleted file.
            if cfg!(posix_backend) && script.contains("deleted") {
                continue;
            }
            let folder = folder_with(&[]);
            let command = Command { writable_space: MIB, ..shell_in(folder.path(), script) };
            let (exit, _) = run(&mut Sandbox::start(level, &writable(&folder)).unwrap(), &command);
            assert_eq!(exit.termination, termination, "{level}: {script}");
        }
    }
}

#[test]
fn a_spawned_program_talks_over_pipes_of_which_no_copy_is_kept() {
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let ((stdin, to_program), (from_program, stdout)) = (pipe().unwrap(), pipe().unwrap());
        let command =
            shell("head -c 1000000 /dev/zero >&2; cat /dev/stdin >/dev/stdout; exec >&-; exec sleep 60");
        let running = sandbox.spawn(&command, stdin.as_fd(), stdout.as_fd()).unwrap();
        drop((stdin, stdout));
        let (mut to_program, mut from_program) = (File::from(to_program), File::from(from_program));
        to_program.write_all(b"ping").unwrap();
        from_program.read_exact(&mut [0; 4]).unwrap();
        drop(to_program);
        assert_eq!(io::read_to_string(from_program).unwrap(), "");
        running.stop();
        let exit = running.wait().unwrap();
        assert_eq!((exit.termination, exit.stderr.len()), (Termination::Stopped(Stop::Asked), 1_000_000));
    }
}

#[test]
fn a_late_stop_or_a_dropped_run_does_not_touch_the_next() {
    let (stdin, stdout) = pipe().unwrap();
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let running = sandbox.spawn(&shell("exit 3"), stdin.as_fd(), stdout.as_fd()).unwrap();
        assert_eq!(readable([running.as_fd()], None).unwrap(), [true]);
        running.stop();
        assert_eq!(running.wait().unwrap().termination, Termination::Exited(3));
        drop(sandbox.spawn(&shell("sleep 60"), stdin.as_fd(), stdout.as_fd()).unwrap());
        assert_eq!(run(&mut sandbox, &shell("sleep 0.02; exit 4")).0.termination, Termination::Exited(4));
    }
}

#[test]
fn a_cancellation_ends_only_the_runs_that_it_covers() {
    let (stdin, stdout) = pipe().unwrap();
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let cancellation = Cancellation::default();
        let endless = Command { wall: Duration::from_secs(1000), ..shell("sleep 1000") };
        cancellation.applied_to(|| {
            let running = sandbox.spawn(&endless, stdin.as_fd(), stdout.as_fd()).unwrap();
            cancellation.cancel();
            assert!(matches!(running.wait(), Err(Error::Interrupted)));
            assert!(matches!(sandbox.run(&endless, Input::Empty, &mut io::sink()), Err(Error::Interrupted)));
        });
        assert_eq!(run(&mut sandbox, &shell("sleep 0.02; echo alive")).1, "alive\n");
    }
}

#[test]
fn a_sandbox_outlives_the_thread_that_started_it() {
    for level in offered(ALL) {
        let mut sandbox =
            std::thread::spawn(move || Sandbox::start(level, &View::default())).join().unwrap().unwrap();
        assert_eq!(run(&mut sandbox, &shell("echo alive")).1, "alive\n");
    }
}

#[test]
fn a_launcher_that_is_killed_or_stopped_leaves_the_sandbox_working() {
    let mut sandbox = Sandbox::start(Level::Off, &View::default()).unwrap();
    let error = sandbox.run(&shell("kill -KILL $PPID; sleep 60"), Input::Empty, &mut io::sink()).unwrap_err();
    assert_eq!(error.to_string(), "the sandbox failed: its launcher was killed");
    let command = Command { wall: Duration::from_millis(100), ..shell("kill -STOP $PPID; sleep 60") };
    assert_eq!(run(&mut sandbox, &command).0.termination, Termination::Stopped(Stop::Wall));
    assert_eq!(run(&mut sandbox, &shell("rmdir $HOME")).0.termination, Termination::Exited(0));
    assert_eq!(run(&mut sandbox, &shell("echo x >file; cat file")).1, "x\n");
}

#[test]
fn an_orphan_is_measured_and_killed() {
    for mut sandbox in sandboxes(ALL, &View::default()) {
        // The shell ends only when the orphan does, which holds its pipe.
        let mut command = shell("(sh -c 'i=0; while [ $((i += 1)) -lt 50000000 ]; do :; done' &) | cat");
        command.limits.cpu = Duration::from_millis(50);
        assert_eq!(run(&mut sandbox, &command).0.termination, Termination::Stopped(Stop::Cpu));

        let ((stdin, _), (from_program, stdout)) = (pipe().unwrap(), pipe().unwrap());
        let running = sandbox.spawn(&shell("(sleep 60; echo survived) &"), stdin.as_fd(), stdout.as_fd());
        assert_eq!(running.unwrap().wait().unwrap().termination, Termination::Exited(0));
        drop(stdout);
        assert_eq!(io::read_to_string(File::from(from_program)).unwrap(), "");
    }
}

#[test]
fn a_program_that_waits_for_the_sandbox_itself_is_starved() {
    // The broker in the supervisor decides `chmod`. The launcher notices the program's end.
    for (last_act, stopped) in [("chmod 700 .", 1), ("exit", 2)] {
        for mut sandbox in sandboxes(&[Level::Basic], &View::default()) {
            let ((stdin, to_program), (from_program, stdout)) = (pipe().unwrap(), pipe().unwrap());
            let script =
                format!("read _ _ _ parent _ </proc/$PPID/stat; echo $parent $PPID; read _; {last_act}");
            let start = Instant::now();
            let running = sandbox.spawn(&shell(&script), stdin.as_fd(), stdout.as_fd()).unwrap();
            drop((stdin, stdout));
            let line = BufReader::new(File::from(from_program)).lines().next().unwrap().unwrap();
            let pids =
                || line.split(' ').take(stopped).map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap());
            pids().for_each(|pid| kill_process(pid, Signal::STOP).unwrap());
            drop(to_program);
            std::thread::sleep(Duration::from_millis(300) + start.elapsed());
            pids().for_each(|pid| kill_process(pid, Signal::CONT).unwrap());
            let exit = running.wait().unwrap();
            assert!(exit.starved, "{last_act}: {exit:?}");
        }
    }
}

#[test]
fn the_memory_of_the_judge_is_not_the_programs() {
    let ballast = std::hint::black_box(vec![1u8; 64 * MIB as usize]);
    for mut sandbox in sandboxes(ALL, &View::default()) {
        let exit =
            sandbox.run(&shell(""), Input::Bytes(&ballast[..16 * MIB as usize]), &mut io::sink()).unwrap();
        // After a plain `fork`, Linux counts the pages of the launcher that the child held until its `exec`.
        let most = if cfg!(posix_backend) { 32 } else { 4 };
        assert!((1..most * MIB).contains(&exit.usage.memory), "{exit:?}");
    }
}

#[test]
#[cfg(not(posix_backend))]
fn seccomp_covers_what_older_landlock_lacks() {
    use super::layout::Layout;
    use super::protocol::Setup;

    let script = r#"
        sleep 60 & kill $! && echo child
        kill -0 $PPID && echo launcher
        kill -0 "$1" && echo judge
        perl -e 'truncate "file", 0; sysopen FILE, "file", 01000' # O_RDONLY | O_TRUNC
        echo new >$HOME/own; echo newer >$HOME/own; cat $HOME/own
        kill -TERM 0"#;
    for level in offered(&[Level::Basic]) {
        let folder = folder_with(&["file"]);
        let layout = Layout::of(&View { readable: vec![folder.path().into()], ..View::default() }).unwrap();
        for landlock in 1..=host::setup(level).landlock {
            let mut sandbox =
                Sandbox::with_setup(Setup { landlock, ..host::setup(level) }, layout.clone()).unwrap();
            let mut command = shell_in(folder.path(), script);
            command.args.extend(["sh".into(), std::process::id().to_string().into()]);
            let (exit, output) = run(&mut sandbox, &command);
            assert_eq!(
                (exit.termination, output.as_str()),
                (Termination::Signalled(libc::SIGTERM), "child\nnewer\n")
            );
            assert_eq!(
                fs::read_to_string(folder.path().join("file")).unwrap(),
                "file ",
                "version {landlock}"
            );
        }
    }
}
