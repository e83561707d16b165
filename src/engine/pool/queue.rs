//! Which waiting job starts next.
//!
//! The owner with the fewest running jobs goes first, and among those the one who has waited longest since a job of
//! theirs started or ended. So nobody waits for two of another owner's jobs in a row. Rejudgings come last, in order.

use std::collections::{BTreeMap, HashMap};

/// Names a job, while it waits and while it runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ticket {
    /// `None` for a rejudging, which is the jury's doing.
    owner: Option<String>,
    number: u64,
}

pub struct Queue<T> {
    /// Only those with a job that waits or runs.
    owners: HashMap<Option<String>, Owner<T>>,
    /// Counts events, to number tickets and turns.
    clock: u64,
}

struct Owner<T> {
    waiting: BTreeMap<u64, T>,
    running: usize,
    turn: u64,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { owners: HashMap::new(), clock: 0 }
    }
}

impl<T> Queue<T> {
    /// A rejudging has no `owner`.
    pub fn push(&mut self, owner: Option<String>, job: T) -> Ticket {
        let number = self.tick();
        let new = || Owner { waiting: BTreeMap::new(), running: 0, turn: number };
        self.owners.entry(owner.clone()).or_insert_with(new).waiting.insert(number, job);
        Ticket { owner, number }
    }

    /// The next job, which counts as running until [`Self::finish`].
    pub fn start(&mut self) -> Option<(Ticket, T)> {
        let now = self.tick();
        let waiting = self.owners.iter_mut().filter(|(_, owner)| !owner.waiting.is_empty());
        let (name, owner) =
            waiting.min_by_key(|(name, owner)| (name.is_none(), owner.running, owner.turn))?;
        let (number, job) = owner.waiting.pop_first()?;
        (owner.running, owner.turn) = (owner.running + 1, now);
        Some((Ticket { owner: name.clone(), number }, job))
    }

    pub fn finish(&mut self, ticket: &Ticket) {
        let now = self.tick();
        if let Some(owner) = self.owners.get_mut(&ticket.owner) {
            (owner.running, owner.turn) = (owner.running - 1, now);
        }
        self.forget_if_idle(ticket);
    }

    /// Takes a job out, if it still waits.
    pub fn remove(&mut self, ticket: &Ticket) -> Option<T> {
        let job = self.owners.get_mut(&ticket.owner)?.waiting.remove(&ticket.number);
        self.forget_if_idle(ticket);
        job
    }

    fn forget_if_idle(&mut self, ticket: &Ticket) {
        if self.owners.get(&ticket.owner).is_some_and(|owner| owner.running == 0 && owner.waiting.is_empty())
        {
            self.owners.remove(&ticket.owner);
        }
    }

    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Named = Queue<&'static str>;

    /// A job's first letter is its owner, and `r` is for a rejudging.
    fn push(queue: &mut Named, jobs: &'static str) -> Vec<Ticket> {
        let owner = |job: &str| Some(job[..1].to_owned()).filter(|owner| owner != "r");
        jobs.split(' ').map(|job| queue.push(owner(job), job)).collect()
    }

    /// The order in which one worker takes all that waits.
    fn drain(queue: &mut Named) -> String {
        let next = || queue.start().inspect(|(ticket, _)| queue.finish(ticket));
        Vec::from_iter(std::iter::from_fn(next).map(|(_, job)| job)).join(" ")
    }

    #[test]
    fn owners_take_turns_and_each_keeps_their_order() {
        let mut queue = Named::default();
        push(&mut queue, "a1 a2 a3 b1 b2 c1");
        assert_eq!(drain(&mut queue), "a1 b1 c1 a2 b2 a3");
    }

    #[test]
    fn a_newcomer_waits_only_for_the_job_that_runs() {
        let mut queue = Named::default();
        push(&mut queue, "a1 a2 a3");
        let (running, _) = queue.start().unwrap();
        push(&mut queue, "b1");
        queue.finish(&running);
        assert_eq!(drain(&mut queue), "b1 a2 a3");
    }

    #[test]
    fn an_owner_gets_a_second_worker_only_while_nobody_is_without_one() {
        let mut queue = Named::default();
        push(&mut queue, "a1 a2 a3 a4");
        let [(first, _), _second] = [(); 2].map(|()| queue.start().unwrap());
        push(&mut queue, "b1 b2 c1");
        queue.finish(&first);
        assert_eq!(drain(&mut queue), "b1 c1 b2 a3 a4");
    }

    #[test]
    fn rejudgings_wait_behind_every_first_judging() {
        let mut queue = Named::default();
        push(&mut queue, "r1 r2 a1 a2 r3");
        let (_, running) = queue.start().unwrap();
        assert_eq!((running, &*drain(&mut queue)), ("a1", "a2 r1 r2 r3"));
    }

    #[test]
    fn only_a_waiting_job_is_removed_and_nothing_is_left_of_an_idle_owner() {
        let mut queue = Named::default();
        let tickets = push(&mut queue, "a1 a2 b1 r1 a3");
        let (running, _) = queue.start().unwrap();
        let removed = [0, 1, 1, 2, 3].map(|index| queue.remove(&tickets[index]));
        assert_eq!(removed, [None, Some("a2"), None, Some("b1"), Some("r1")]);
        queue.finish(&running);
        assert_eq!(drain(&mut queue), "a3");
        assert!(queue.owners.is_empty());
    }
}
