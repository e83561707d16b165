//! Handles the seccomp notifications at `basic`: the calls that Landlock cannot decide. Runs in the supervisor.
//!
//! - Modes and times may change only where the program may write. A linker needs that.
//! - `/dev/shm` and `/tmp` are shared with the whole host, so the files that `shm_open`, `sem_open` and
//!   `tmpfile` make there go to a folder in scratch space instead.
//! - Before Landlock governs signals, they may go only to the program's own processes.
//!
//! A program can change a path after the broker has read it. So the broker either acts on its own copy, or
//! lets the call go on to Landlock. It never approves a path and leaves the rest to the kernel.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, c_int, c_long, seccomp_notif};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::Pid;

use crate::sandbox::error::checked;
use crate::sandbox::layout::{Access, Layout};
use crate::sandbox::linux::files::path_of;
use crate::sandbox::linux::tree;

const SHARED_FOLDERS: [&str; 2] = ["/dev/shm", "/tmp"];

pub struct Broker {
    pub listener: OwnedFd,
    pub launcher: Pid,
    pub layout: Layout,
    /// The folder that holds all of scratch space.
    pub scratch: PathBuf,
    /// The folder that files in [`SHARED_FOLDERS`] are redirected to.
    pub shared: PathBuf,
}

enum Answer {
    /// The kernel carries the call out, under Landlock.
    Proceed,
    Return(c_int),
}

impl Broker {
    /// Answers calls until `event` is readable. Returns false if no filtered process is left.
    pub fn serve_until(&self, event: BorrowedFd) -> io::Result<bool> {
        loop {
            let mut polled = [PollFd::new(&self.listener, PollFlags::IN), PollFd::new(&event, PollFlags::IN)];
            retry_on_intr(|| poll(&mut polled, None))?;
            let [calls, event] = polled.map(|source| source.revents());
            if calls.contains(PollFlags::HUP) || !event.is_empty() {
                return Ok(!calls.contains(PollFlags::HUP));
            }
            if calls.contains(PollFlags::IN) {
                self.serve();
            }
        }
    }

    /// Answers the call that is waiting, if its caller still lives.
    fn serve(&self) {
        // SAFETY: all zeros is a valid notification, and the kernel demands them.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request writes one notification.
        if unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }.is_err() {
            return;
        }
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match self.decide(&call) {
            Ok(Answer::Proceed) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Answer::Return(value)) => response.val = value.into(),
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EINVAL),
        }
        // SAFETY: the request reads one response.
        let _ = unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    fn decide(&self, call: &seccomp_notif) -> io::Result<Answer> {
        let caller = Caller(call.pid as c_int);
        if caller.0 == self.launcher.as_raw_pid() {
            return Ok(Answer::Proceed);
        }
        let [a, b, c, d, ..] = call.data.args;
        match c_long::from(call.data.nr) {
            libc::SYS_fchmod => self.change_mode(caller.file(a as c_int, None, 0)?, b),
            libc::SYS_fchmodat => self.change_mode(caller.file(a as c_int, Some(b), 0)?, c),
            libc::SYS_utimensat => {
                let file = caller.file(a as c_int, (b != 0).then_some(b), d as c_int)?;
                let times = caller.times(c)?;
                rustix::fs::utimensat(CWD, self.if_writable(&file)?, &times, AtFlags::empty())?;
                Ok(Answer::Return(0))
            }
            libc::SYS_openat => self.open(call.id, self.redirected(caller, b), c, d),
            libc::SYS_linkat => link(self.redirected(caller, b), self.redirected(caller, d)),
            libc::SYS_unlinkat => unlink(self.redirected(caller, b)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => self.change_mode(caller.file(AT_FDCWD, Some(a), 0)?, b),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => self.open(call.id, self.redirected(caller, a), b, c),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => link(self.redirected(caller, a), self.redirected(caller, b)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => unlink(self.redirected(caller, a)),
            // The rest send signals, and name their target first.
            _ => self.signal(caller, a as c_int),
        }
    }

    fn change_mode(&self, file: OwnedFd, mode: u64) -> io::Result<Answer> {
        rustix::fs::chmod(self.if_writable(&file)?, Mode::from_raw_mode(mode as u32 & 0o777))?;
        Ok(Answer::Return(0))
    }

    /// A `/proc/self/fd` path for this file, or `EPERM` unless programs may write there.
    fn if_writable(&self, file: &OwnedFd) -> io::Result<PathBuf> {
        let place = fs::read_link(path_of(file))?;
        let in_scratch = place.starts_with(&self.scratch) && place != self.scratch;
        if in_scratch || self.layout.access_to(&place) == Access::Writable {
            Ok(path_of(file))
        } else {
            Err(Errno::PERM.into())
        }
    }

    /// The redirected path, if the argument names a file directly in one of [`SHARED_FOLDERS`].
    fn redirected(&self, caller: Caller, address: u64) -> Option<PathBuf> {
        let path = caller.path(address).ok()?;
        let (folder, name) = path.parent().zip(path.file_name())?;
        let is_shared = SHARED_FOLDERS.map(Path::new).contains(&folder);
        (is_shared && self.layout.access_to(&path) == Access::Hidden).then(|| self.shared.join(name))
    }

    fn open(&self, id: u64, path: Option<PathBuf>, flags: u64, mode: u64) -> io::Result<Answer> {
        let Some(path) = path else { return Ok(Answer::Proceed) };
        let asked = OFlags::from_bits_truncate(flags as u32);
        let flags = asked & (OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::APPEND);
        let mode = Mode::from_raw_mode(mode as u32 & 0o777);
        let file = rustix::fs::open(path, flags | OFlags::NOFOLLOW | OFlags::CLOEXEC, mode)?;
        let mut add_fd = libc::seccomp_notif_addfd {
            id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (asked & OFlags::CLOEXEC).bits(),
        };
        // SAFETY: the request reads one such structure.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut add_fd) }.map(Answer::Return)
    }

    fn signal(&self, caller: Caller, target: c_int) -> io::Result<Answer> {
        // A process group is checked by its leader. No outside process can join a group in the sandbox's sessions.
        let group_of_caller = || rustix::process::getpgid(Pid::from_raw(caller.0)).ok();
        let process =
            if target == 0 { group_of_caller() } else { target.checked_abs().and_then(Pid::from_raw) };
        match process.and_then(|process| tree::descends(process, self.launcher)) {
            Some(true) if target != -1 => Ok(Answer::Proceed),
            Some(_) => Err(Errno::PERM.into()),
            None => Err(Errno::SRCH.into()),
        }
    }

    /// # Safety
    /// `T` must be the structure that the request reads or writes.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<c_int> {
        // SAFETY: the caller vouches for the type, and the reference for the memory.
        checked(unsafe { libc::ioctl(self.listener.as_raw_fd(), request, std::ptr::from_mut(argument)) })
    }
}

fn link(original: Option<PathBuf>, link: Option<PathBuf>) -> io::Result<Answer> {
    let Some((original, link)) = original.zip(link) else { return Ok(Answer::Proceed) };
    fs::hard_link(original, link).map(|()| Answer::Return(0))
}

fn unlink(path: Option<PathBuf>) -> io::Result<Answer> {
    path.map_or(Ok(Answer::Proceed), |path| fs::remove_file(path).map(|()| Answer::Return(0)))
}

/// The thread whose system call is being decided.
#[derive(Clone, Copy)]
struct Caller(c_int);

impl Caller {
    fn memory(self) -> io::Result<File> {
        File::open(format!("/proc/{}/mem", self.0))
    }

    fn path(self, address: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self.memory()?.read_at(&mut bytes, address).map_err(|_| Errno::FAULT)?;
        let path = CStr::from_bytes_until_nul(&bytes[..length]).map_err(|_| Errno::NAMETOOLONG)?;
        Ok(OsStr::from_bytes(path.to_bytes()).into())
    }

    /// The file that the arguments of an `…at` call name.
    fn file(self, folder: c_int, address: Option<u64>, flags: c_int) -> io::Result<OwnedFd> {
        let own = PathBuf::from(format!("/proc/{}", self.0));
        let mut path = own.join(if folder == AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") });
        let mut how = OFlags::PATH | OFlags::CLOEXEC;
        if let Some(address) = address {
            let given = self.path(address)?;
            path.push(given.strip_prefix("/proc/self").map_or(given.clone(), |rest| own.join(rest)));
            how.set(OFlags::NOFOLLOW, flags & libc::AT_SYMLINK_NOFOLLOW != 0);
        }
        Ok(rustix::fs::open(path, how, Mode::empty())?)
    }

    fn times(self, address: u64) -> io::Result<Timestamps> {
        let mut numbers = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            self.memory()?.read_exact_at(numbers.as_flattened_mut(), address).map_err(|_| Errno::FAULT)?;
        }
        let numbers = numbers.map(i64::from_ne_bytes);
        let time = |at: usize| Timespec { tv_sec: numbers[at], tv_nsec: numbers[at + 1] };
        Ok(Timestamps { last_access: time(0), last_modification: time(2) })
    }
}
