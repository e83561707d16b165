//! Turns a list of rules about system calls into a seccomp program.

use std::io;
use std::mem::offset_of;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
use libc::{c_int, c_long, c_ulong, seccomp_data, sock_filter};

use crate::sandbox::error::checked;

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`.
const NATIVE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Fail(c_int),
    /// Return 0 without making the call.
    Skip,
    /// Send the call to the broker, by seccomp user notification.
    Notify,
}

/// A test of the low 32 bits of an argument. The kernel ignores the rest in every argument that is tested.
#[derive(Clone, Copy)]
pub struct ArgTest {
    argument: usize,
    mask: u32,
    value: u32,
    equal: bool,
}

impl ArgTest {
    pub fn is(argument: usize, value: c_int) -> Self {
        Self::masked(argument, -1, value)
    }

    pub fn masked(argument: usize, mask: c_int, value: c_int) -> Self {
        Self { argument, mask: mask as u32, value: value as u32, equal: true }
    }

    pub fn has_any(argument: usize, bits: c_int) -> Self {
        Self::masked(argument, bits, 0).negated()
    }

    pub fn negated(self) -> Self {
        Self { equal: !self.equal, ..self }
    }
}

/// A seccomp filter. The first rule that matches a call decides, and a call that matches none is allowed.
pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// Calls numbered above `newest` fail with `ENOSYS`; that covers the x32 ones. A call through another
    /// architecture's ABI, where the numbers differ, kills the program.
    pub fn up_to(newest: c_long) -> Self {
        Self(vec![
            load(offset_of!(seccomp_data, arch)),
            jump(BPF_JEQ, NATIVE, 1, 0),
            statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS),
            load(offset_of!(seccomp_data, nr)),
            jump(BPF_JGT, newest as u32, 0, 1),
            ret(Action::Fail(libc::ENOSYS)),
        ])
    }

    /// Allows every call through another architecture's ABI.
    pub fn lenient() -> Self {
        Self(vec![
            load(offset_of!(seccomp_data, arch)),
            jump(BPF_JEQ, NATIVE, 1, 0),
            ret(Action::Allow),
            load(offset_of!(seccomp_data, nr)),
        ])
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        for &call in calls {
            self.0.extend([jump(BPF_JEQ, call as u32, 0, 1), ret(action)]);
        }
    }

    /// A rule for a call whose arguments pass all the tests.
    pub fn when(&mut self, call: c_long, tests: &[ArgTest], action: Action) {
        const INSTRUCTIONS_PER_TEST: usize = 3;
        self.0.push(jump(BPF_JEQ, call as u32, 0, tests.len() * INSTRUCTIONS_PER_TEST + 2));
        for (index, test) in tests.iter().enumerate() {
            let past_the_action = (tests.len() - index - 1) * INSTRUCTIONS_PER_TEST + 1;
            let (if_equal, if_not) = if test.equal { (0, past_the_action) } else { (past_the_action, 0) };
            self.0.extend([
                // Both architectures are little-endian, so this loads the low 32 bits.
                load(offset_of!(seccomp_data, args) + test.argument * size_of::<u64>()),
                statement(BPF_ALU | BPF_AND, test.mask),
                jump(BPF_JEQ, test.value, if_equal, if_not),
            ]);
        }
        self.0.extend([ret(action), load(offset_of!(seccomp_data, nr))]);
    }

    /// Installs it on the calling thread and its future children. Returns the result of the `seccomp` call.
    pub fn install(&self, flags: c_ulong) -> io::Result<c_long> {
        let mut steps = [self.0.as_slice(), &[ret(Action::Allow)]].concat();
        let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
        // Turns off the speculation mitigations with which older kernels slow a filtered program down.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `filter` describes `steps`, which the kernel copies during the call.
        checked(unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const filter)
        })
    }
}

fn ret(action: Action) -> sock_filter {
    let verdict = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Skip => libc::SECCOMP_RET_ERRNO,
        Action::Notify => libc::SECCOMP_RET_USER_NOTIF,
    };
    statement(BPF_RET, verdict)
}

fn load(offset: usize) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn jump(comparison: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { code: (BPF_JMP | comparison) as u16, jt: if_true as u8, jf: if_false as u8, k }
}
