//! Forks the launcher, and kills what is left of its session when it ends.

use std::io;

use rustix::process::{self, Pid, WaitOptions};

use super::spawn::Spawner;
use super::{node, tree};
use crate::base::temporary::Maker;
use crate::sandbox::error::{Step, checked};
use crate::sandbox::launcher::limits;
use crate::sandbox::launcher::serve::{self, JudgeLink, Place};
use crate::sandbox::launcher::supervisor::{become_launcher, create_in_scratch, has_ended, with_scratch};
use crate::sandbox::protocol::Setup;

pub fn supervise(judge: &JudgeLink, setup: &Setup) -> io::Result<()> {
    let layout = judge.ask_for_layout(|| Ok(()))?;
    with_scratch(&Maker::current(), setup, |scratch| {
        let work = scratch.join("work");
        create_in_scratch(&work)?;
        let place = Place { layout: &layout, scratch: &[&work], mounted: false, is_broker_awake: &|| false };
        let spawner = Spawner::new(node::keep_output_blocking(scratch)?);
        // SAFETY: the process has one thread, so no lock is held across the call.
        let pid = checked(unsafe { libc::fork() }).step("start a process")?;
        let Some(launcher) = Pid::from_raw(pid) else {
            become_launcher(judge, || launch(judge, &place, spawner))
        };
        while !has_ended(launcher, WaitOptions::empty())? {}
        tree::kill_session(launcher, drop);
        Ok(())
    })
}

fn launch(judge: &JudgeLink, place: &Place, spawner: Spawner) -> io::Result<()> {
    process::setsid().step("start a session")?;
    limits::set_inherited(limits::tasks_of_others(num_cpus::get() as u64))?;
    let result = serve::serve(judge, place, spawner);
    // The supervisor does not know of the processes that have left the session.
    tree::kill_and_reap_all(drop);
    result
}
