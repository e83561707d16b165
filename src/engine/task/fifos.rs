//! The FIFOs between a manager and the copies of a submission.
//!
//! Opening a FIFO blocks until its other end is opened, so the judge holds each open until both sides have it. They may
//! therefore open them in any order and direction. Each side has its own hard link in its own folder, and inotify tells
//! through which one a FIFO was opened or closed.

use std::fs::{self, File};
use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode};

use super::fifo_events::{Event, FifoEvents};
use crate::base::folders;
use crate::base::temporary::TempFolder;

/// Sides are numbered: the manager is 0, and copy `i` is `i + 1`.
pub const MANAGER: usize = 0;

pub struct Fifos {
    fifos: Vec<Fifo>,
    events: FifoEvents,
    /// The sides in the order in which they first closed a FIFO that they wrote, or ended.
    hung_up: Vec<usize>,
    ended: Vec<usize>,
    _own_links: TempFolder,
}

struct Fifo {
    name: String,
    /// The judge's own link, which nobody watches.
    path: PathBuf,
    sides: [usize; 2],
    /// The sides that have neither opened it nor ended.
    awaited: Vec<usize>,
    holder: Option<File>,
}

/// The FIFO that a copy writes, and the one that it reads.
pub fn names(copy: usize) -> [String; 2] {
    [format!("up_{copy}"), format!("down_{copy}")]
}

impl Fifos {
    /// Makes them in the folders of all the sides.
    pub fn new(folders: &[&Path]) -> io::Result<Self> {
        let (own_links, mut fifos) = (folders::temporary("fifos")?, Vec::new());
        for side in 1..folders.len() {
            for name in names(side - 1) {
                let (path, sides) = (own_links.path().join(&name), [MANAGER, side]);
                rustix::fs::mkfifoat(CWD, &path, Mode::from_raw_mode(0o600))?;
                sides.iter().try_for_each(|&side| fs::hard_link(&path, folders[side].join(&name)))?;
                fifos.push(Fifo {
                    holder: Some(open_both_ends(&path)?),
                    name,
                    path,
                    sides,
                    awaited: sides.into(),
                });
            }
        }
        let events = FifoEvents::in_folders(folders)?;
        Ok(Self { fifos, events, hung_up: Vec::new(), ended: Vec::new(), _own_links: own_links })
    }

    /// Readable when there is something for [`Fifos::update`] to learn.
    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.events.as_fd()
    }

    /// Learns what was opened and closed, and lets go of each FIFO that nobody is still to open.
    ///
    /// The kernel reports a close before the other side can notice it, so the order of `hung_up` is that of the causes.
    pub fn update(&mut self, newly_ended: &[usize]) -> io::Result<()> {
        for Event { side, name, closed_for_writing } in self.events.take()? {
            let Some(fifo) = self.fifos.iter_mut().find(|fifo| fifo.name.as_bytes() == name) else {
                continue;
            };
            fifo.awaited.retain(|&awaited| awaited != side);
            if closed_for_writing && !self.hung_up.contains(&side) {
                self.hung_up.push(side);
            }
        }
        self.ended.extend(newly_ended);
        self.hung_up.extend(Vec::from_iter(newly_ended.iter().filter(|side| !self.hung_up.contains(side))));
        for fifo in &mut self.fifos {
            fifo.awaited.retain(|side| !self.ended.contains(side));
            fifo.holder.take_if(|_| fifo.awaited.is_empty());
            // A side that opens it again would wait for ever for one that has ended. Opening it for a moment frees it.
            if fifo.holder.is_none() && fifo.sides.iter().any(|side| self.ended.contains(side)) {
                open_both_ends(&fifo.path)?;
            }
        }
        Ok(())
    }

    /// Whether a side hung up or ended while the manager had done neither.
    pub fn hung_up_before_manager(&self, side: usize) -> bool {
        self.hung_up.iter().take_while(|&&earlier| earlier != MANAGER).any(|&earlier| earlier == side)
    }
}

/// On Linux this never blocks.
fn open_both_ends(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}
