//! Who opens and closes a FIFO, and in which order. Only Linux tells, so other systems are refused.

pub use system::FifoEvents;

/// A file was opened, or closed by one who could write it.
pub struct Event {
    /// The index of the folder through which that was done.
    pub side: usize,
    pub name: Vec<u8>,
    pub closed_for_writing: bool,
}

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::mem::MaybeUninit;
    use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
    use std::path::Path;

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;

    use super::Event;

    pub struct FifoEvents {
        inotify: OwnedFd,
        /// The watch on each folder.
        watches: Vec<i32>,
    }

    impl FifoEvents {
        pub fn in_folders(folders: &[&Path]) -> io::Result<Self> {
            let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
            let watch = |folder: &&Path| {
                inotify::add_watch(&inotify, *folder, WatchFlags::OPEN | WatchFlags::CLOSE_WRITE)
            };
            let watches = folders.iter().map(watch).collect::<Result<_, _>>()?;
            Ok(Self { inotify, watches })
        }

        /// Readable when there is something to take.
        pub fn as_fd(&self) -> BorrowedFd<'_> {
            self.inotify.as_fd()
        }

        /// What has happened since the last call.
        pub fn take(&self) -> io::Result<Vec<Event>> {
            let (mut buffer, mut events) = ([MaybeUninit::uninit(); 4096], Vec::new());
            let mut reader = inotify::Reader::new(&self.inotify, &mut buffer);
            loop {
                let event = match reader.next() {
                    Err(Errno::AGAIN) => return Ok(events),
                    event => event?,
                };
                let side = self.watches.iter().position(|&watch| watch == event.wd());
                let Some((side, name)) = side.zip(event.file_name()) else { continue };
                let closed_for_writing = event.events().contains(ReadFlags::CLOSE_WRITE);
                events.push(Event { side, name: name.to_bytes().into(), closed_for_writing });
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::os::fd::BorrowedFd;
    use std::path::Path;

    use super::Event;

    pub struct FifoEvents(std::convert::Infallible);

    impl FifoEvents {
        pub fn in_folders(_folders: &[&Path]) -> io::Result<Self> {
            Err(io::Error::other("a communication task needs Linux; judge it in a Linux virtual machine"))
        }

        pub fn as_fd(&self) -> BorrowedFd<'_> {
            match self.0 {}
        }

        pub fn take(&self) -> io::Result<Vec<Event>> {
            match self.0 {}
        }
    }
}
