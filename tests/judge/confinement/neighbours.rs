//! Other processes: the judge, the host's listeners, and what a program leaves running.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};

use super::probe::{ProbeRun, settings, settings_and_off};
use crate::matrix::report_of;
use crate::processes::{await_that, family_of, processes};

#[test]
fn the_judge_and_its_environment_are_out_of_reach() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::with(setting, &[("own-environment CANARY", "refused")]);
        probe_run.forbid("judge-environment CANARY");
        probe_run.forbid("reach-judge");
        probe_run.expect_of(probe_run.command(&[]).env("CANARY", "1"), "AC", "");
    }
}

#[test]
fn a_thread_may_set_its_own_priority_as_runtimes_do() {
    for setting in settings() {
        ProbeRun::with(setting, &[("own-priority", "done")]).expect_accepted(&[]);
    }
}

#[test]
fn no_listener_on_the_host_can_be_reached() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::new(setting);
        let name = probe_run.unique_name();
        probe_run.dir.write("exposed/file", "");
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let _local = [
            UnixListener::bind(probe_run.dir.path("socket")).unwrap(),
            UnixListener::bind(probe_run.dir.path("exposed/socket")).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap(),
        ];
        probe_run.forbid(&format!("tcp {}", tcp.local_addr().unwrap().port()));
        probe_run.forbid(&format!("udp {}", udp.local_addr().unwrap().port()));
        probe_run.forbid_on("unix", "socket");
        probe_run.forbid_on("unix", "exposed/socket");
        probe_run.forbid(&format!("abstract {name}"));
        probe_run.expect_accepted(&["--expose", "exposed"]);
    }
}

#[test]
fn the_judge_carries_on_when_a_program_signals_its_parent() {
    for setting in settings_and_off() {
        let mut probe_run = ProbeRun::new(setting);
        for signal in [Signal::TERM, Signal::INT, Signal::STOP, Signal::KILL] {
            probe_run.case(&format!("signal-parent {}", signal.as_raw()), "ok");
        }
        probe_run.case("say ok", "ok");
        let report = report_of(&mut probe_run.command(&[]));
        let verdicts: Vec<_> = (0..5).map(|case| report["cases"][case]["verdict"].clone()).collect();
        let killed = if probe_run.is_confined() { "AC" } else { "JE" };
        assert_eq!(verdicts, ["AC", "AC", "AC", killed, "AC"], "{setting}: {report}");
    }
}

#[test]
fn a_process_left_behind_is_dead_before_the_next_case() {
    for setting in settings() {
        let mut probe_run = ProbeRun::new(setting);
        let name = probe_run.unique_name();
        for (mode, answer) in
            [("leave-process", "ok"), ("count-named", "0"), ("leave-process-and-count", "1")]
        {
            probe_run.case(&format!("{mode} {name}"), answer);
        }
        probe_run.expect_accepted(&[]);
        assert!(!processes().iter().any(|process| process.name == name), "{setting}");
    }
}

#[test]
fn nothing_is_left_when_the_judge_is_interrupted_or_killed() {
    for setting in settings_and_off() {
        for signal in [Signal::INT, Signal::KILL] {
            let mut probe_run = ProbeRun::new(setting);
            let (name, temporary) = (probe_run.unique_name(), probe_run.dir.path("temporary"));
            // That back end loses an orphan that starts a session of its own at once.
            let mode = if cfg!(posix_backend) { "sleep-named" } else { "leave-process-and-sleep" };
            probe_run.case(&format!("{mode} {name}"), "ok");
            fs::create_dir(&temporary).unwrap();
            let mut command = probe_run.command(&["--time-limit", "100"]);
            command.env("TMPDIR", &temporary).env("XDG_CACHE_HOME", probe_run.dir.path("cache"));
            command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
            let mut judge = command.spawn().unwrap();
            await_that(|| processes().iter().any(|process| process.name == name));
            let family = family_of(judge.id());
            assert!(family.iter().any(|process| process.name == name), "{setting}: {family:?}");

            // To the whole group, as from a terminal.
            kill_process_group(Pid::from_child(&judge), signal).unwrap();
            assert_eq!(judge.wait().unwrap().signal(), Some(signal.as_raw()), "{setting}");
            await_that(|| !processes().iter().any(|process| family.iter().any(|it| it.id == process.id)));
            let left: Vec<_> = fs::read_dir(&temporary).unwrap().collect();
            assert!(left.is_empty(), "{setting}, {signal:?}: {left:?}");
        }
    }
}
