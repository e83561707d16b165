//! Finds out whether the host gave a program less than the sandbox promises: disk, files, processes, memory or time.
//!
//! A program can print anything, so its stderr only says what to test. The host is then tested directly.

use std::path::Path;
use std::sync::RwLock;
use std::thread;

use rustix::process::{Resource, getrlimit};

use super::command::{Exit, MAX_PROCESSES, MAX_SCRATCH_BYTES, OPEN_FILES, Stop, Termination};
use super::error::Error;
use crate::base::folders;
use crate::base::units::{GIB, KIB, MIB, show_size};

const NO_DISK: &[&str] = &["No space left on device", "no space left on device", "uota exceeded", "ENOSPC"];
/// What a program or its shell prints when a file passes the limit on its size.
pub const TOO_LARGE_MESSAGES: &[&str] =
    &["File size limit exceeded", "file size limit exceeded", "SIGXFSZ", "file too large"];
/// The dynamic loader gives only the number.
const NO_FILES: &[&str] = &["oo many open files", "Error 24"];
const NO_PROCESSES: &[&str] =
    &["esource temporarily unavailable", "annot fork", "native thread", "new thread", "new OS thread"];
const NO_ADDRESSES: &[&str] =
    &["annot allocate", "bad_alloc", "MemoryError", "ut of memory", "failed to map"];
const MEMORY_LIMITS: [(Resource, char); 2] = [(Resource::As, 'v'), (Resource::Data, 'd')];
/// The address space that runtimes reserve beyond what they use.
const RESERVED_BYTES: u64 = 4 * GIB;
/// With less room than this, the disk is blamed for any failure, whatever its message.
const MIN_SCRATCH_BYTES: u64 = 8 * MIB;
const MAX_SEARCHED_BYTES: usize = 64 * KIB as usize;

/// `memory` is its limit. It could write to the folders `writable`, and to `scratch` if that is on the host's disk.
pub fn check<'a>(
    exit: &Exit,
    memory: u64,
    writable: impl Iterator<Item = &'a Path>,
    scratch: Option<&'a Path>,
) -> Result<(), Error> {
    let end = &exit.stderr[exit.stderr.len().saturating_sub(MAX_SEARCHED_BYTES)..];
    let says = |texts: &[&str]| texts.iter().any(|text| memchr::memmem::find(end, text.as_bytes()).is_some());
    if (exit.termination == Termination::Stopped(Stop::Scratch) || says(TOO_LARGE_MESSAGES))
        && let Some(limit) = below(Resource::Fsize, MAX_SCRATCH_BYTES)
    {
        return short(format!("files of only {}", show_size(limit)), 'f');
    }
    match exit.termination {
        Termination::Stopped(Stop::Scratch | Stop::Processes | Stop::Memory) => return Ok(()),
        // 42 and 43 are a Kattis checker's verdicts.
        Termination::Exited(0 | 42 | 43) | Termination::Stopped(_) => {}
        _ => check_crash(exit, memory, scratch)?,
    }
    if end.is_empty() {
        return Ok(());
    }
    if says(NO_DISK)
        && let Some(folder) =
            writable.chain(scratch).find(|folder| folders::is_short_of(folder, MAX_SCRATCH_BYTES))
    {
        return Err(Error::DiskFull(folder.to_owned()));
    }
    if says(NO_FILES)
        && let Some(limit) = below(Resource::Nofile, OPEN_FILES)
    {
        return short(format!("only {limit} open files"), 'n');
    }
    for (resource, flag) in MEMORY_LIMITS {
        if says(NO_ADDRESSES)
            && let Some(limit) = below(resource, memory.saturating_add(RESERVED_BYTES))
        {
            return short(format!("only {} of address space", show_size(limit)), flag);
        }
    }
    if says(NO_PROCESSES) && !has_processes() {
        return short("too few processes".to_owned(), 'u');
    }
    Ok(())
}

/// The shortages that end a program with no message, or with one of its own.
fn check_crash(exit: &Exit, memory: u64, scratch: Option<&Path>) -> Result<(), Error> {
    // A stack that overflowed was resident, which tells it from other crashes.
    if exit.termination == Termination::Signalled(libc::SIGSEGV)
        && let Some(limit) = below(Resource::Stack, memory).filter(|&limit| exit.usage.memory >= limit / 2)
    {
        return short(format!("only {} of stack", show_size(limit)), 's');
    }
    // The kernel counts this limit in ticks, so the measured time says little about whether it was reached.
    if matches!(exit.termination, Termination::Signalled(libc::SIGKILL | libc::SIGXCPU))
        && let Some(limit) = getrlimit(Resource::Cpu).maximum
    {
        return short(format!("only {limit} s of CPU time"), 't');
    }
    for (resource, flag) in MEMORY_LIMITS {
        // Only a signal counts, since a compiler that rejects a source exits.
        if let (Termination::Signalled(_), Some(limit)) = (exit.termination, below(resource, memory)) {
            return short(format!("only {} of memory", show_size(limit)), flag);
        }
    }
    match scratch.filter(|folder| folders::is_short_of(folder, MIN_SCRATCH_BYTES)) {
        Some(folder) => Err(Error::DiskFull(folder.to_owned())),
        None => Ok(()),
    }
}

/// The hard limit, if it is less than `promised`.
fn below(resource: Resource, promised: u64) -> Option<u64> {
    getrlimit(resource).maximum.filter(|&limit| limit < promised)
}

fn short(what: String, flag: char) -> Result<(), Error> {
    Err(Error::HostLimit { what, flag })
}

/// Tries it, since a container's limit is no rlimit. Root is exempt from the rlimit, and its programs are not.
fn has_processes() -> bool {
    let gate = RwLock::new(());
    let can_start = || {
        thread::scope(|scope| {
            let _closed = gate.write();
            let builder = || thread::Builder::new().stack_size(64 * KIB as usize);
            (0..MAX_PROCESSES).all(|_| builder().spawn_scoped(scope, || drop(gate.read())).is_ok())
        })
    };
    getrlimit(Resource::Nproc).current.is_none_or(|limit| limit >= MAX_PROCESSES) && can_start()
}
