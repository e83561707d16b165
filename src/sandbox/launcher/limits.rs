//! The kernel's limits on a program. Samples enforce those on time and memory.

use std::io;

use rustix::process::{self, Resource, Rlimit};

use crate::base::units::MIB;
use crate::sandbox::command::{MAX_PROCESSES, OPEN_FILES};
use crate::sandbox::measure::system;
use crate::sandbox::protocol::RunSpec;

/// The stack limit is this far above the memory limit, so that endless recursion exceeds memory and does not crash.
const EXTRA_STACK_BYTES: u64 = 16 * MIB;

/// Sets the limits that every program inherits from the launcher. `others` count against the one on processes too.
pub fn set_inherited(others: u64) -> io::Result<()> {
    // Turns off core dumps. A limit of 0 would not stop a dump through a pipe, as to systemd or apport; 1 does.
    set(Resource::Core, 1)?;
    set(Resource::Nofile, OPEN_FILES)?;
    // Lifts soft limits inherited from the user's shell, which would otherwise crash a program.
    for resource in [Resource::Cpu, Resource::As, Resource::Data, Resource::Fsize] {
        set(resource, u64::MAX)?;
    }
    // Samples enforce the limit on processes; this only bounds what happens between two of them.
    set(Resource::Nproc, others + MAX_PROCESSES + MAX_PROCESSES / 8)
}

/// What runs on the machine now, plus room for the programs that the judge may run beside this one.
pub fn tasks_of_others(processors: u64) -> u64 {
    system::tasks_on_host() + processors.max(4) * MAX_PROCESSES
}

/// Sets the soft and hard limit to `value`, or to the current hard limit if that is lower.
fn set(resource: Resource, value: u64) -> io::Result<()> {
    let value = Some(value.min(ceiling(resource)));
    Ok(process::setrlimit(resource, Rlimit { current: value, maximum: value })?)
}

fn ceiling(resource: Resource) -> u64 {
    process::getrlimit(resource).maximum.unwrap_or(libc::RLIM_INFINITY)
}

/// The most that the host can give a program.
pub struct Ceilings {
    soft_stack: u64,
    hard_stack: u64,
    file: u64,
}

impl Ceilings {
    pub fn of_caller() -> Self {
        // Caps the stack at half the RAM: glibc reserves the limit for every thread, and the kernel refuses
        // more than it has.
        let hard_stack = ceiling(Resource::Stack);
        Self { soft_stack: (system::ram() / 2).min(hard_stack), hard_stack, file: ceiling(Resource::Fsize) }
    }

    /// The soft and hard limits that differ from run to run.
    pub fn limits_for(&self, job: &RunSpec, max_file_bytes: u64) -> [(Resource, [u64; 2]); 2] {
        // Keeps the hard limit high: solutions often raise their stack, and fail if refused. Memory bounds it anyway.
        let stack = job.stack.unwrap_or(job.memory.saturating_add(EXTRA_STACK_BYTES));
        let stack = [stack.min(self.soft_stack), self.hard_stack];
        [(Resource::Stack, stack), (Resource::Fsize, [max_file_bytes.min(self.file); 2])]
    }
}
