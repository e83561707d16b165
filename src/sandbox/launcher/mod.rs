//! The sandbox's two helper processes, the supervisor and the launcher, and how they start.
//!
//! They are the judge's executable, run again with `DOMARE_LAUNCHER` set. An `.init_array` constructor sees
//! the variable and takes over before `main`. So any program that links this library can start them, and they
//! share no memory, lock or thread with it.

mod monitor;
mod program_files;
pub mod serve;

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io};

use super::linux::{supervisor, syscall_list};
use super::protocol::Channel;

const MARKER_VARIABLE: &str = "DOMARE_LAUNCHER";

#[used]
#[unsafe(link_section = ".init_array.00101")]
static CONSTRUCTOR: extern "C" fn() = take_over_if_marked;

/// The command that starts a supervisor. Its stdin must be the socket to the judge.
pub fn command() -> io::Result<Command> {
    if !is_in_executable(std::hint::black_box(&CONSTRUCTOR)) {
        return Err(io::Error::other("domare must be linked into the executable, not into a shared library"));
    }
    let mut command = Command::new("/proc/self/exe");
    command.arg0("domare-sandbox").env_clear().envs([(MARKER_VARIABLE, "1"), syscall_list::ENVIRONMENT]);
    // The executable may need it to load at all.
    command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    Ok(command)
}

fn is_in_executable<T>(item: &T) -> bool {
    let base_of = |address: *const libc::c_void| {
        // SAFETY: all zeros is a valid `Dl_info`, and the call only compares the address.
        unsafe {
            let mut found: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &raw mut found);
            found.dli_fbase
        }
    };
    // SAFETY: the call only reads the auxiliary vector.
    let headers = unsafe { libc::getauxval(libc::AT_PHDR) };
    base_of(std::ptr::from_ref(item).cast()) == base_of(headers as _)
}

extern "C" fn take_over_if_marked() {
    // SAFETY: the call only reads the auxiliary vector.
    let has_gained_privileges = || unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    if std::env::var_os(MARKER_VARIABLE).is_none() {
        return;
    }
    if !has_gained_privileges()
        && let Ok(channel) = take_socket()
    {
        supervisor::run(channel);
    }
    exit();
}

/// Moves the socket off stdin, and closes all else that the judge's own parent may have leaked.
fn take_socket() -> io::Result<Channel> {
    // SAFETY: nothing in this process has opened a descriptor yet.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } != 0 {
        let names: Vec<_> = fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name()).collect();
        for descriptor in names.iter().filter_map(|name| name.to_str()?.parse().ok()).filter(|&fd| fd > 2) {
            // SAFETY: as above. The listing's own descriptor is already closed, which does no harm.
            unsafe { libc::close(descriptor) };
        }
    }
    let socket = rustix::io::fcntl_dupfd_cloexec(rustix::stdio::stdin(), 3)?;
    rustix::stdio::dup2_stdin(rustix::stdio::stdout())?;
    Ok(Channel(socket.into()))
}

/// Exits without running the executable's `atexit` handlers.
pub fn exit() -> ! {
    // SAFETY: the call has no preconditions.
    unsafe { libc::_exit(0) }
}
