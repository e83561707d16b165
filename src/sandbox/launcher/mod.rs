//! The sandbox's two helper processes, the supervisor and the launcher, and how they start.
//!
//! They are the judge's executable, run again with `DOMARE_LAUNCHER` set. A constructor sees
//! the variable and takes over before `main`. So any program that links this library can start them, and they
//! share no memory, lock or thread with it.

mod executable;
pub mod limits;
mod monitor;
mod program_files;
pub mod serve;
pub mod supervisor;

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io};

use super::backend::spawn;
use super::protocol::Channel;

const MARKER_VARIABLE: &str = "DOMARE_LAUNCHER";

#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array.00101"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
static CONSTRUCTOR: extern "C" fn() = take_over_if_marked;

/// The command that starts a supervisor. Its stdin must be the socket to the judge.
pub fn command() -> io::Result<Command> {
    if !executable::holds(std::hint::black_box(&CONSTRUCTOR)) {
        return Err(io::Error::other("domare must be linked into the executable, not into a shared library"));
    }
    let mut command = Command::new(executable::path()?);
    command.arg0("domare-sandbox").env_clear().env(MARKER_VARIABLE, "1").envs(spawn::ENVIRONMENT);
    // The executable may need it to load at all.
    command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    Ok(command)
}

extern "C" fn take_over_if_marked() {
    if std::env::var_os(MARKER_VARIABLE).is_none() {
        return;
    }
    if !executable::has_gained_privileges()
        && let Ok(channel) = take_socket()
    {
        supervisor::run(channel);
    }
    exit();
}

/// Moves the socket off stdin, and closes all else that the judge's own parent may have leaked.
fn take_socket() -> io::Result<Channel> {
    let (is_closed, listing) = cfg_select! {
        // SAFETY: nothing in this process has opened a descriptor yet.
        target_os = "linux" => (unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } == 0, "/proc/self/fd"),
        _ => (false, "/dev/fd"),
    };
    if !is_closed {
        let names: Vec<_> = fs::read_dir(listing)?.flatten().map(|entry| entry.file_name()).collect();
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
