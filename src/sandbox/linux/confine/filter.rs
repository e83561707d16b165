//! The system calls that a confined program may not make.
//!
//! A refusal is an error that the call could give anyway, so a runtime that probes for a feature carries on.
//! The launcher installs the filter once, on itself, and programs inherit it.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::bpf::Action::{Allow, Fail, Notify, Skip};
use super::bpf::{ArgTest, Filter};
use super::rules::{GOVERNS_SIGNALS, GOVERNS_TRUNCATION};
use crate::sandbox::error::{Step, checked};

/// The newest call that these lists were reviewed for. Later ones get `ENOSYS`, which every library handles.
const NEWEST_SYSCALL: c_long = SYS_futex_waitv;

#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_process_mrelease,
    SYS_pidfd_getfd, SYS_migrate_pages, SYS_move_pages, SYS_ioprio_set,
    // Namespaces and mounts.
    SYS_unshare, SYS_setns, SYS_chroot, SYS_pivot_root, SYS_mount, SYS_umount2, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_open_by_handle_at,
    // Kernel administration and tracing.
    SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog, SYS_fanotify_init, SYS_quotactl, SYS_quotactl_fd,
];

#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    // A filter cannot see their arguments.
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    // Memory that is charged to no process, or that would outlive the run.
    SYS_memfd_create, SYS_memfd_secret, SYS_add_key, SYS_request_key, SYS_keyctl, SYS_mq_open, SYS_mq_unlink,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    // It would reveal other processes' accesses to a file.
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
    common_filter(local_sockets).install(0).map(drop).step("install a seccomp filter")
}

/// Returns the seccomp listener, on which the broker receives its notifications.
pub fn install_for_basic(landlock: i32) -> io::Result<OwnedFd> {
    let mut filter = common_filter(false);
    guard_files(&mut filter, landlock);
    if landlock < GOVERNS_SIGNALS {
        filter.always(&[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo], Notify);
        filter.always(&[SYS_pidfd_send_signal], Fail(ENOSYS));
    }
    install_with_listener(&filter)
}

/// Forbids nothing, and only keeps the output streams blocking.
pub fn install_for_off() -> io::Result<()> {
    let mut filter = Filter::lenient();
    keep_output_blocking(&mut filter);
    rustix::thread::set_no_new_privs(true)?;
    filter.install(0).map(drop)
}

/// Whether this kernel has the filters that `full` needs.
pub fn probe_seccomp() -> io::Result<()> {
    let action = SECCOMP_RET_KILL_PROCESS;
    // SAFETY: the call only reads the action.
    let result = unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) };
    checked(result).map(drop).step("use seccomp")
}

/// Whether a seccomp listener can be installed. It cannot if a container runtime already has one.
pub fn probe_listener() -> io::Result<()> {
    // Probes on a throwaway thread, since a filter applies only to the thread that installs it.
    let probe = std::thread::Builder::new().spawn(|| {
        rustix::thread::set_no_new_privs(true)?;
        install_with_listener(&Filter::up_to(NEWEST_SYSCALL)).map(drop)
    })?;
    probe.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn install_with_listener(filter: &Filter) -> io::Result<OwnedFd> {
    // The second flag, from Linux 5.19, keeps a signal from restarting a call that the broker has carried out.
    let listener = filter
        .install(SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| filter.install(SECCOMP_FILTER_FLAG_NEW_LISTENER))
        .step("install a seccomp filter with a listener")?;
    // SAFETY: with that flag the call returns a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as c_int) })
}

fn common_filter(local_sockets: bool) -> Filter {
    let mut filter = Filter::up_to(NEWEST_SYSCALL);
    filter.always(FORBIDDEN, Fail(EPERM));
    filter.always(ABSENT, Fail(ENOSYS));
    filter.always(UNSUPPORTED, Fail(EOPNOTSUPP));
    filter.when(SYS_clone, &[ArgTest::has_any(0, NAMESPACES)], Fail(EPERM));
    // A process that is not dumpable hides its memory maps from the launcher.
    filter.when(SYS_prctl, &[ArgTest::is(0, PR_SET_DUMPABLE)], Fail(EPERM));

    guard_sockets(&mut filter, local_sockets);
    keep_output_blocking(&mut filter);

    // Allowed only on the caller (pid 0): they could target any process of the same user, such as the launcher.
    for call in [SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setattr] {
        filter.when(call, &[ArgTest::is(0, 0).negated()], Fail(EPERM));
    }
    // Faked, not refused: threads pass their own id here, and Mono prints a refusal to stdout.
    for call in [SYS_sched_setscheduler, SYS_sched_setparam] {
        filter.when(call, &[ArgTest::is(0, 0).negated()], Skip);
    }
    filter.when(SYS_setpriority, &[ArgTest::is(0, PRIO_PROCESS as c_int), ArgTest::is(1, 0)], Allow);
    filter.always(&[SYS_setpriority], Fail(EPERM));

    // Faked: a lock on a shared file could block other sandboxes or the judge, but toolchains fail if refused.
    filter.always(&[SYS_flock, SYS_sync, SYS_syncfs], Skip);
    for command in [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW] {
        filter.when(SYS_fcntl, &[ArgTest::is(1, command)], Skip);
    }
    // A lease would block the judge's next `open`, and the owner of a file is sent signals.
    const F_SETOWN_EX: c_int = 15;
    for command in [F_SETLEASE, F_NOTIFY, F_SETOWN, F_SETOWN_EX] {
        filter.when(SYS_fcntl, &[ArgTest::is(1, command)], Fail(EINVAL));
    }

    // Allows only terminal and pipe requests (type `T`). Others can change a file that is open read-only.
    filter.when(SYS_ioctl, &[ArgTest::masked(1, 0xFF00, c_int::from(b'T') << 8).negated()], Fail(ENOTTY));
    filter
}

/// Makes the pipes on stdout and stderr take every write whole, as a file does, however slowly they are read.
///
/// Node makes a pipe non-blocking and queues what does not fit, so it would lose output at `process.exit`.
fn keep_output_blocking(filter: &mut Filter) {
    for stream in [STDOUT_FILENO, STDERR_FILENO].map(|stream| ArgTest::is(0, stream)) {
        filter.when(SYS_ioctl, &[stream, ArgTest::is(1, FIONBIO as c_int)], Skip);
        filter.when(SYS_fcntl, &[stream, ArgTest::is(1, F_SETFL), ArgTest::has_any(2, O_NONBLOCK)], Skip);
        // A pipe refuses these, which some programs call to flush.
        filter.when(SYS_fsync, &[stream], Skip);
        filter.when(SYS_fdatasync, &[stream], Skip);
    }
}

/// Allows only Unix sockets. A read-only mount does not block connecting to one, nor a network namespace vsock.
fn guard_sockets(filter: &mut Filter, local_sockets: bool) {
    // No datagram sockets: even one from `socketpair` can send to any address.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let local = [ArgTest::is(0, AF_UNIX), ArgTest::masked(1, !(SOCK_CLOEXEC | SOCK_NONBLOCK), kind)];
        filter.when(SYS_socketpair, &local, Allow);
        if local_sockets {
            filter.when(SYS_socket, &local, Allow);
        }
    }
    filter.always(&[SYS_socket, SYS_socketpair], Fail(EACCES));
    if !local_sockets {
        filter.always(&[SYS_connect, SYS_bind], Fail(EACCES));
    }
}

/// Restricts the file operations that Landlock does not govern.
fn guard_files(filter: &mut Filter, landlock: i32) {
    filter.always(&[SYS_fchmod, SYS_fchmodat, SYS_utimensat], Notify);
    filter.always(&[SYS_fchown, SYS_fchownat], Fail(EPERM));
    if landlock < GOVERNS_TRUNCATION {
        filter.always(&[SYS_truncate], Fail(EACCES));
    }
    guard_opening(filter, SYS_openat, 2);
    filter.when(SYS_linkat, &[ArgTest::is(0, AT_FDCWD), ArgTest::is(2, AT_FDCWD)], Notify);
    filter.when(SYS_unlinkat, &[ArgTest::is(0, AT_FDCWD), ArgTest::is(2, 0)], Notify);
    #[cfg(target_arch = "x86_64")]
    {
        filter.always(&[SYS_chmod, SYS_link, SYS_unlink], Notify);
        filter.always(&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat], Fail(EPERM));
        guard_opening(filter, SYS_open, 1);
    }
}

fn guard_opening(filter: &mut Filter, call: c_long, flags: usize) {
    // Refuses `O_TRUNC` without write access, which early versions of Landlock let through.
    for access in [O_RDONLY, O_WRONLY | O_RDWR] {
        filter.when(
            call,
            &[ArgTest::masked(flags, O_WRONLY | O_RDWR | O_TRUNC, access | O_TRUNC)],
            Fail(EACCES),
        );
    }
    // Sends the broker the flags with which `shm_open`, `sem_open` and `tmpfile` open their files.
    filter.when(
        call,
        &[ArgTest::has_any(flags, O_EXCL | O_NOFOLLOW), ArgTest::masked(flags, O_DIRECTORY, 0)],
        Notify,
    );
}
