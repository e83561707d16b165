//! Finds out whether the host gave a program less than the sandbox promises: disk, files, processes or memory.
//!
//! A program can print anything, so its stderr only says what to test. The host is then tested directly.

use std::path::Path;
use std::sync::RwLock;
use std::thread;

use rustix::process::{Resource, getrlimit};

use super::command::{Exit, MAX_PROCESSES, MAX_SCRATCH_BYTES, OPEN_FILES, Stop, Termination};
use super::error::Error;
use crate::base::folders;
use crate::base::units::{GIB, KIB, show_size};

const NO_DISK: &[&str] = &["No space left on device", "no space left on device", "uota exceeded", "ENOSPC"];
/// The dynamic loader gives only the number.
const NO_FILES: &[&str] = &["oo many open files", "Error 24"];
const NO_PROCESSES: &[&str] =
    &["esource temporarily unavailable", "annot fork", "native thread", "new thread", "new OS thread"];
const NO_ADDRESSES: &[&str] =
    &["annot allocate", "bad_alloc", "MemoryError", "ut of memory", "failed to map"];
/// The address space that runtimes reserve beyond what they use.
const RESERVED_BYTES: u64 = 4 * GIB;
const MAX_SEARCHED_BYTES: usize = 64 * KIB as usize;

/// `on_disk` are the folders where it could write to the host's disks, and `memory` is its limit.
pub fn check<'a>(exit: &Exit, memory: u64, mut on_disk: impl Iterator<Item = &'a Path>) -> Result<(), Error> {
    let end = &exit.stderr[exit.stderr.len().saturating_sub(MAX_SEARCHED_BYTES)..];
    let says = |texts: &[&str]| texts.iter().any(|text| memchr::memmem::find(end, text.as_bytes()).is_some());
    let below = |resource, promised| getrlimit(resource).maximum.filter(|&limit| limit < promised);
    let short = |what: String, flag: char| Err(Error::HostLimit { what, flag });
    match exit.termination {
        Termination::Stopped(Stop::Scratch) => {
            return below(Resource::Fsize, MAX_SCRATCH_BYTES)
                .map_or(Ok(()), |limit| short(format!("files of only {}", show_size(limit)), 'f'));
        }
        Termination::Stopped(Stop::Processes | Stop::Memory) => return Ok(()),
        _ if end.is_empty() => return Ok(()),
        _ => {}
    }
    if says(NO_DISK)
        && let Some(folder) = on_disk.find(|folder| folders::is_short_of(folder, MAX_SCRATCH_BYTES))
    {
        return Err(Error::DiskFull(folder.to_owned()));
    }
    if says(NO_FILES)
        && let Some(limit) = below(Resource::Nofile, OPEN_FILES)
    {
        return short(format!("only {limit} open files"), 'n');
    }
    if says(NO_ADDRESSES)
        && let Some(limit) = below(Resource::As, memory.saturating_add(RESERVED_BYTES))
    {
        return short(format!("only {} of address space", show_size(limit)), 'v');
    }
    if says(NO_PROCESSES) && !has_processes() {
        return short("too few processes".to_owned(), 'u');
    }
    Ok(())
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
