//! Finding the processes of a judge that a test has started, and signalling them.

use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

/// Well short of the two minutes after which the fixtures' processes end by themselves.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn await_that(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(20));
    }
}

#[derive(Debug, Clone)]
pub struct Process {
    /// The pid and the start time.
    pub id: (u32, u64),
    pub parent: u32,
    pub name: String,
}

/// All on the machine that have not ended.
pub fn processes() -> Vec<Process> {
    let read = |folder: &Path| {
        let stat = fs::read_to_string(folder.join("stat")).ok()?;
        let (pid, rest) = stat.split_once(" (")?;
        let (name, rest) = rest.rsplit_once(") ").filter(|(_, rest)| !rest.starts_with('Z'))?;
        let fields: Vec<_> = rest.split(' ').collect();
        let id = (pid.parse().ok()?, fields[19].parse().ok()?);
        Some(Process { id, parent: fields[1].parse().ok()?, name: name.to_owned() })
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| read(&entry.path())).collect()
}

pub fn family_of(ancestor: u32) -> Vec<Process> {
    let (all, mut parents, mut family) = (processes(), vec![ancestor], Vec::new());
    while let Some(parent) = parents.pop() {
        for child in all.iter().filter(|process| process.parent == parent) {
            parents.push(child.id.0);
            family.push(child.clone());
        }
    }
    family
}

/// Waits for a `sleep` below the judge, other than the `earlier` one.
#[track_caller]
pub fn await_sleeper(judge: &Child, earlier: Option<&Process>) -> Process {
    let is_new = |process: &Process| process.name == "sleep" && earlier.is_none_or(|it| it.id != process.id);
    let find = || family_of(judge.id()).into_iter().find(is_new);
    await_that(|| find().is_some());
    find().unwrap()
}

pub fn send(signal: Signal, pid: u32) {
    kill_process(Pid::from_raw(pid.try_into().unwrap()).unwrap(), signal).unwrap();
}
