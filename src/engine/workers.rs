//! Spreads work over the judge's threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Error, Judge};
use crate::sandbox;

/// What a progress bar needs to know.
pub enum Progress {
    /// A stage of so many steps begins.
    Start(&'static str, usize),
    Step,
    End,
}

impl Judge {
    /// Does `work` on each item, on every worker, and gives the results in order. Each worker has a
    /// state of its own, such as a sandbox that is [`started`] when first needed.
    pub fn each<Item: Sync, State: Default, T: Send>(
        &self,
        stage: &'static str,
        items: &[Item],
        work: impl Fn(&mut State, &Item) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let next = AtomicUsize::new(0);
        (self.on_progress)(Progress::Start(stage, items.len()));
        let shares = on_workers(self.jobs.min(items.len()), || {
            let (mut state, mut done) = (State::default(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index).filter(|_| !sandbox::is_interrupted()) else { return done };
                done.push((index, work(&mut state, item)));
                (self.on_progress)(Progress::Step);
            }
        });
        (self.on_progress)(Progress::End);
        check_interrupt()?;
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, done)| done).collect())
    }
}

/// A worker's state, which is started on first use.
pub fn started<T, E>(state: &mut Option<T>, start: impl FnOnce() -> Result<T, E>) -> Result<&mut T, E> {
    Ok(match state {
        Some(state) => state,
        None => state.insert(start()?),
    })
}

/// Counts cores and not hardware threads: two threads of one core slow each other down, which shows as CPU time.
pub fn physical_cores() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    let siblings = std::fs::read_to_string("/sys/devices/system/cpu/cpu0/topology/thread_siblings_list");
    let shares_cores = siblings.map_or(true, |list| list.contains([',', '-']));
    // Counting cores means reading /proc/cpuinfo, which is slow on a large machine.
    if shares_cores { available.min(num_cpus::get_physical()) } else { available }
}

/// Runs `work` on this many threads, of which the caller's is one.
pub fn on_workers<T: Send>(count: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..count).filter_map(spawn).collect();
        let own = work();
        let joined = others.into_iter().map(|other| other.join());
        joined
            .map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .chain([own])
            .collect()
    })
}

pub fn check_interrupt() -> Result<(), Error> {
    if sandbox::is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
}
