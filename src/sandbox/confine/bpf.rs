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
    /// Succeed without doing anything.
    Pretend,
    /// Leave it to the broker.
    Ask,
}

/// A test of the low 32 bits of an argument. The kernel ignores the rest in every argument that is tested.
#[derive(Clone, Copy)]
pub struct Test {
    argument: usize,
    mask: u32,
    value: u32,
    equal: bool,
}

impl Test {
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

/// The first rule that fits a call decides. A call that none fits is allowed.
pub struct Program(Vec<sock_filter>);

impl Program {
    /// Calls numbered above `newest` do not exist; that covers the x32 ones. A call through another
    /// architecture's entry, where the numbers mean other things, kills the program.
    pub fn up_to(newest: c_long) -> Self {
        Self(vec![
            load(offset_of!(seccomp_data, arch)),
            jump(BPF_JEQ, NATIVE, 1, 0),
            statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS),
            load(offset_of!(seccomp_data, nr)),
            jump(BPF_JGT, newest as u32, 0, 1),
            finish(Action::Fail(libc::ENOSYS)),
        ])
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        for &call in calls {
            self.0.extend([jump(BPF_JEQ, call as u32, 0, 1), finish(action)]);
        }
    }

    /// A rule for a call whose arguments pass all the tests.
    pub fn when(&mut self, call: c_long, tests: &[Test], action: Action) {
        const STEPS_OF_A_TEST: usize = 3;
        self.0.push(jump(BPF_JEQ, call as u32, 0, tests.len() * STEPS_OF_A_TEST + 2));
        for (index, test) in tests.iter().enumerate() {
            let past_the_action = (tests.len() - index - 1) * STEPS_OF_A_TEST + 1;
            let (if_equal, if_not) = if test.equal { (0, past_the_action) } else { (past_the_action, 0) };
            self.0.extend([
                // Both architectures put the low half first.
                load(offset_of!(seccomp_data, args) + test.argument * size_of::<u64>()),
                statement(BPF_ALU | BPF_AND, test.mask),
                jump(BPF_JEQ, test.value, if_equal, if_not),
            ]);
        }
        self.0.extend([finish(action), load(offset_of!(seccomp_data, nr))]);
    }

    /// Binds the calling thread and all that it starts. Returns what the `seccomp` call does.
    pub fn install(&self, flags: c_ulong) -> io::Result<c_long> {
        let mut steps = [self.0.as_slice(), &[finish(Action::Allow)]].concat();
        let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
        // Older kernels would otherwise slow a filtered program down with speculation barriers.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` describes `steps`, which the kernel copies during the call.
        checked(unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
        })
    }
}

fn finish(action: Action) -> sock_filter {
    let verdict = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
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
