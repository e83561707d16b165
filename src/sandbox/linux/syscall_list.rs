//! Spawns a child that has almost no memory, and has it make a prepared list of system calls.
//!
//! The kernel counts what a process held before `exec` towards its peak RSS. After `fork` or `vfork` that is
//! the launcher's memory, several times that of a small program. So the launcher marks all its memory
//! `MADV_DONTFORK`, except the list and the few instructions that run it. The child has not even a stack.

use std::arch::naked_asm;
use std::ffi::{CStr, c_int, c_long, c_void};
use std::mem::offset_of;
use std::{fs, io, ptr};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};
use rustix::process::Pid;

use crate::sandbox::error::Step;

/// Turns off glibc's rseq in the launcher. Otherwise the kernel would write to each child's thread-local
/// memory, which is not mapped.
pub const ENVIRONMENT: [(&str, &str); 1] = [("GLIBC_TUNABLES", "glibc.pthread.rseq=0")];

/// More than the kernel accepts of arguments and environment.
const CAPACITY: usize = 8 << 20;
/// More than the length of `fork_and_run`.
const CODE_LENGTH: usize = 256;
const WORD: usize = size_of::<usize>();
/// The result of a call that has not returned. No system call returns this value.
const UNFINISHED: isize = isize::MAX;

#[repr(C)]
#[derive(Clone, Copy)]
struct Call {
    number: c_long,
    args: [usize; 4],
    /// If it is not 0, the process ends when the call fails.
    required: usize,
    result: isize,
}

/// The outcome of one system call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed(c_int),
    /// It was not reached, or it did not return, as `execve` does not.
    Unfinished,
}

pub struct SyscallList {
    /// Shared with the child, which leaves its results here. The data comes first, and then the calls.
    shared: *mut u8,
    data: Vec<u8>,
    calls: Vec<Call>,
}

impl SyscallList {
    /// The calling process can never `fork` in the usual way again.
    pub fn new() -> io::Result<Self> {
        exclude_memory_from_fork().step("mark the launcher's memory MADV_DONTFORK")?;
        let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED | MapFlags::NORESERVE);
        // SAFETY: the kernel chooses an unused address.
        let shared = unsafe { mmap_anonymous(ptr::null_mut(), CAPACITY, access, flags) }?.cast();
        Ok(Self { shared, data: Vec::new(), calls: Vec::new() })
    }

    pub fn clear(&mut self) {
        self.data.clear();
        self.calls.clear();
    }

    /// Copies a string into the list's data, and returns its address in the child.
    pub fn text(&mut self, text: &CStr) -> usize {
        let address = self.next_address();
        self.data.extend(text.to_bytes_with_nul());
        self.data.resize(self.data.len().next_multiple_of(WORD), 0);
        address
    }

    /// The same for an array of words.
    pub fn words(&mut self, words: &[usize]) -> usize {
        let address = self.next_address();
        words.iter().for_each(|word| self.data.extend(word.to_ne_bytes()));
        address
    }

    fn next_address(&self) -> usize {
        self.shared.addr() + self.data.len()
    }

    /// Adds a call whose failure ends the process.
    pub fn require(&mut self, number: c_long, args: [usize; 4]) {
        self.calls.push(Call { number, args, required: 1, result: UNFINISHED });
    }

    /// Adds a call whose failure is ignored.
    pub fn attempt(&mut self, number: c_long, args: [usize; 4]) {
        self.calls.push(Call { number, args, required: 0, result: UNFINISHED });
    }

    pub fn fits(&self) -> bool {
        self.data.len() + (self.calls.len() + 1) * size_of::<Call>() <= CAPACITY
    }

    /// Has a new child make the calls. Returns once it has called `exec` or ended.
    ///
    /// # Safety
    /// No call may write to the list or change what the child shares with the caller, such as open files.
    pub unsafe fn spawn(&self) -> io::Result<(Pid, Vec<Outcome>)> {
        assert!(self.fits());
        let exit = Call { number: libc::SYS_exit, args: [1, 0, 0, 0], required: 1, result: UNFINISHED };
        // SAFETY: all fits in the mapping, and the data is whole words, which aligns the calls. This thread
        // sleeps for as long as the child has the mapping.
        let (pid, results) = unsafe {
            let calls = self.shared.add(self.data.len()).cast::<Call>();
            self.shared.copy_from(self.data.as_ptr(), self.data.len());
            calls.copy_from(self.calls.as_ptr(), self.calls.len());
            calls.add(self.calls.len()).write(exit);
            let pid = fork_and_run((libc::CLONE_VFORK | libc::SIGCHLD).into(), calls);
            (pid, std::slice::from_raw_parts(calls, self.calls.len()))
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(|| io::Error::from_raw_os_error(-pid))?;
        let outcome = |call: &Call| match call.result {
            UNFINISHED => Outcome::Unfinished,
            ..0 => Outcome::Failed(-call.result as c_int),
            _ => Outcome::Succeeded,
        };
        Ok((pid, results.iter().map(outcome).collect()))
    }
}

/// Marks all current mappings `MADV_DONTFORK`, except the code of `fork_and_run`.
fn exclude_memory_from_fork() -> io::Result<()> {
    let advise = |start: usize, end: usize, advice| {
        // SAFETY: this advice changes nothing in the calling process.
        unsafe { madvise(ptr::without_provenance_mut::<c_void>(start), end - start, advice) }
    };
    for line in String::from_utf8_lossy(&fs::read("/proc/self/maps")?).lines() {
        let mut bounds = line.split(['-', ' ']).map(|address| usize::from_str_radix(address, 16));
        if let (Some(Ok(start)), Some(Ok(end))) = (bounds.next(), bounds.next()) {
            // The kernel's own mappings refuse the advice, but do not count towards RSS.
            let _ = advise(start, end, Advice::LinuxDontFork);
        }
    }
    let code = (fork_and_run as *const ()).addr();
    Ok(advise(code - code % rustix::param::page_size(), code + CODE_LENGTH, Advice::LinuxDoFork)?)
}

/// Calls `clone`, and returns the child's pid or a negated error. The child makes `calls` until one ends it.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn fork_and_run(flags: c_long, calls: *mut Call) -> c_int {
    naked_asm!(
        "mov r9, rsi",
        "xor esi, esi",
        "mov eax, {clone}",
        "syscall",
        "test rax, rax",
        "jz 3f",
        "ret",
        "2:",
        "add r9, {size}",
        "3:",
        "mov rax, [r9]",
        "mov rdi, [r9 + {args}]",
        "mov rsi, [r9 + {args} + 8]",
        "mov rdx, [r9 + {args} + 16]",
        "mov r10, [r9 + {args} + 24]",
        "syscall",
        "mov [r9 + {result}], rax",
        "test rax, rax",
        "jns 2b",
        "cmp qword ptr [r9 + {required}], 0",
        "je 2b",
        "mov edi, 1",
        "mov eax, {exit}",
        "syscall",
        clone = const libc::SYS_clone,
        exit = const libc::SYS_exit,
        size = const size_of::<Call>(),
        args = const offset_of!(Call, args),
        required = const offset_of!(Call, required),
        result = const offset_of!(Call, result),
    )
}

/// The same for ARM64.
#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
unsafe extern "C" fn fork_and_run(flags: c_long, calls: *mut Call) -> c_int {
    naked_asm!(
        "mov x9, x1",
        "mov x1, #0",
        "mov x8, #{clone}",
        "svc #0",
        "cbz x0, 3f",
        "ret",
        "2:",
        "add x9, x9, #{size}",
        "3:",
        "ldr x8, [x9]",
        "ldp x0, x1, [x9, #{args}]",
        "ldp x2, x3, [x9, #{args} + 16]",
        "svc #0",
        "str x0, [x9, #{result}]",
        "tbz x0, #63, 2b",
        "ldr x0, [x9, #{required}]",
        "cbz x0, 2b",
        "mov x0, #1",
        "mov x8, #{exit}",
        "svc #0",
        clone = const libc::SYS_clone,
        exit = const libc::SYS_exit,
        size = const size_of::<Call>(),
        args = const offset_of!(Call, args),
        required = const offset_of!(Call, required),
        result = const offset_of!(Call, result),
    )
}
