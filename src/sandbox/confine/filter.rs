//! The system calls that a confined program may not make.
//!
//! A refusal is an error that the call could give anyway, so a runtime that probes for a feature carries on.
//! The launcher installs the filter once, on itself, and programs inherit it.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::bpf::Action::{Allow, Ask, Fail, Pretend};
use super::bpf::{Program, Test};
use super::rules::{GOVERNS_SIGNALS, GOVERNS_TRUNCATION};
use crate::sandbox::error::{Step, checked};

/// The calls up to this one have been weighed. Every library copes with a kernel that lacks later ones.
const NEWEST: c_long = SYS_futex_waitv;

#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_process_mrelease,
    SYS_pidfd_getfd, SYS_migrate_pages, SYS_move_pages, SYS_ioprio_set,
    // Other views of the file system.
    SYS_unshare, SYS_setns, SYS_chroot, SYS_pivot_root, SYS_mount, SYS_umount2, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_open_by_handle_at,
    // The kernel's own affairs.
    SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog, SYS_fanotify_init, SYS_quotactl, SYS_quotactl_fd,
];

#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    // A filter cannot see their arguments.
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    // Memory that is in no process, or that would outlive the run.
    SYS_memfd_create, SYS_memfd_secret, SYS_add_key, SYS_request_key, SYS_keyctl, SYS_mq_open, SYS_mq_unlink,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    // It would tell what others do with a file.
    SYS_inotify_add_watch,
];

/// Attributes would outlive the run, and `fallocate` can take disk space past the limit on a file's size.
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_fallocate,
];

const NAMESPACES: c_int =
    CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;

/// With `local_sockets`, programs may connect to each other, as Python's `forkserver` does.
pub fn install_for_full(local_sockets: bool) -> io::Result<()> {
    at_both_levels(local_sockets).install(0).map(drop).step("install a seccomp filter")
}

/// Returns the descriptor on which the broker hears of the calls that are left to it.
pub fn install_for_basic(landlock: i32) -> io::Result<OwnedFd> {
    let mut program = at_both_levels(false);
    guard_files(&mut program, landlock);
    if landlock < GOVERNS_SIGNALS {
        program.always(&[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo], Ask);
        program.always(&[SYS_pidfd_send_signal], Fail(ENOSYS));
    }
    install_with_listener(&program)
}

/// Whether this kernel has the filters that `full` needs.
pub fn try_plain() -> io::Result<()> {
    let action = SECCOMP_RET_KILL_PROCESS;
    // SAFETY: the call only reads the action.
    let result = unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) };
    checked(result).map(drop).step("use seccomp")
}

/// Whether a broker can listen here. It cannot if a container's manager already does.
pub fn try_broker() -> io::Result<()> {
    // A filter binds only the thread that installs it.
    let trial = std::thread::Builder::new().spawn(|| {
        rustix::thread::set_no_new_privs(true)?;
        install_with_listener(&Program::up_to(NEWEST)).map(drop)
    })?;
    trial.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn install_with_listener(program: &Program) -> io::Result<OwnedFd> {
    // The second flag, from Linux 5.19, keeps a signal from restarting a call that the broker has carried out.
    let listener = program
        .install(SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| program.install(SECCOMP_FILTER_FLAG_NEW_LISTENER))
        .step("install a seccomp filter with a listener")?;
    // SAFETY: with that flag the call returns a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as c_int) })
}

fn at_both_levels(local_sockets: bool) -> Program {
    let mut program = Program::up_to(NEWEST);
    program.always(FORBIDDEN, Fail(EPERM));
    program.always(ABSENT, Fail(ENOSYS));
    program.always(UNSUPPORTED, Fail(EOPNOTSUPP));
    program.when(SYS_clone, &[Test::has_any(0, NAMESPACES)], Fail(EPERM));
    // It would hide the process's memory from the launcher.
    program.when(SYS_prctl, &[Test::is(0, PR_SET_DUMPABLE)], Fail(EPERM));

    guard_sockets(&mut program, local_sockets);

    // These reach any process of the same user, such as the launcher. Pid 0 is the caller.
    for call in [SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setattr] {
        program.when(call, &[Test::is(0, 0).negated()], Fail(EPERM));
    }
    // Threads name themselves by id in these, and Mono complains of a refusal on stdout.
    for call in [SYS_sched_setscheduler, SYS_sched_setparam] {
        program.when(call, &[Test::is(0, 0).negated()], Pretend);
    }
    program.when(SYS_setpriority, &[Test::is(0, PRIO_PROCESS as c_int), Test::is(1, 0)], Allow);
    program.always(&[SYS_setpriority], Fail(EPERM));

    // A lock on a shared file would reach other sandboxes and the judge. Toolchains insist on getting theirs.
    program.always(&[SYS_flock, SYS_sync, SYS_syncfs], Pretend);
    for command in [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW] {
        program.when(SYS_fcntl, &[Test::is(1, command)], Pretend);
    }
    // A lease would block the judge's next `open`, and the owner of a file is sent signals.
    const F_SETOWN_EX: c_int = 15;
    for command in [F_SETLEASE, F_NOTIFY, F_SETOWN, F_SETOWN_EX] {
        program.when(SYS_fcntl, &[Test::is(1, command)], Fail(EINVAL));
    }

    // Requests of type `T` are the ones for terminals and pipes. Others change files that are open for reading.
    program.when(SYS_ioctl, &[Test::masked(1, 0xFF00, c_int::from(b'T') << 8).negated()], Fail(ENOTTY));
    program
}

/// A read-only mount does not stop a connection to a socket in it, nor a network namespace one over vsock.
fn guard_sockets(program: &mut Program, local_sockets: bool) {
    // No datagrams: even one of a pair can be sent to any address.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let local = [Test::is(0, AF_UNIX), Test::masked(1, !(SOCK_CLOEXEC | SOCK_NONBLOCK), kind)];
        program.when(SYS_socketpair, &local, Allow);
        if local_sockets {
            program.when(SYS_socket, &local, Allow);
        }
    }
    program.always(&[SYS_socket, SYS_socketpair], Fail(EACCES));
    if !local_sockets {
        program.always(&[SYS_connect, SYS_bind], Fail(EACCES));
    }
}

/// Closes what Landlock leaves open in the host's file system.
fn guard_files(program: &mut Program, landlock: i32) {
    program.always(&[SYS_fchmod, SYS_fchmodat, SYS_utimensat], Ask);
    program.always(&[SYS_fchown, SYS_fchownat], Fail(EPERM));
    if landlock < GOVERNS_TRUNCATION {
        program.always(&[SYS_truncate], Fail(EACCES));
    }
    guard_opening(program, SYS_openat, 2);
    program.when(SYS_linkat, &[Test::is(0, AT_FDCWD), Test::is(2, AT_FDCWD)], Ask);
    program.when(SYS_unlinkat, &[Test::is(0, AT_FDCWD), Test::is(2, 0)], Ask);
    #[cfg(target_arch = "x86_64")]
    {
        program.always(&[SYS_chmod, SYS_link, SYS_unlink], Ask);
        program.always(&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat], Fail(EPERM));
        guard_opening(program, SYS_open, 1);
    }
}

fn guard_opening(program: &mut Program, call: c_long, flags: usize) {
    // Truncating without opening for writing, which early versions of Landlock let through.
    for access in [O_RDONLY, O_WRONLY | O_RDWR] {
        program.when(
            call,
            &[Test::masked(flags, O_WRONLY | O_RDWR | O_TRUNC, access | O_TRUNC)],
            Fail(EACCES),
        );
    }
    // How `shm_open`, `sem_open` and `tmpfile` open their files.
    program.when(
        call,
        &[Test::has_any(flags, O_EXCL | O_NOFOLLOW), Test::masked(flags, O_DIRECTORY, 0)],
        Ask,
    );
}
