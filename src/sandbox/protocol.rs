//! The messages between the judge and a launcher: a length, JSON, and descriptors alongside.
//!
//! | The judge sends | With | The launcher answers |
//! |---|---|---|
//! | [`Setup`] | the cancel pipe, the stderr store | `Reply<()>`: the host can do it |
//! | [`Layout`](super::layout::Layout) | | `Reply<OsString>`: the scratch folder |
//! | [`Request::Run`], [`Request::RunAgain`] | stdin, stdout, and a pipe if it can be cancelled | `Reply<Report>` |
//! | [`Request::Stop`] | | no reply |

use std::ffi::{CString, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, send, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::command::Termination;
use crate::base::Level;
use crate::base::units::Usage;

const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(3));
/// macOS has neither flag. The judge ignores `SIGPIPE`, as Rust programs do, and the launcher blocks it.
const FLAGS: (SendFlags, RecvFlags) = cfg_select! {
    posix_backend => (SendFlags::empty(), RecvFlags::empty()),
    _ => (SendFlags::NOSIGNAL, RecvFlags::CMSG_CLOEXEC),
};

pub type Reply<T> = Result<T, String>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    /// The version of Landlock to use, or 0.
    #[cfg(not(posix_backend))]
    pub landlock: i32,
    /// Where scratch folders go at the levels that cannot mount one.
    pub temporary: OsString,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Run(RunSpec),
    /// The last [`RunSpec`], on new streams.
    RunAgain,
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct RunSpec {
    /// The program's possible paths, in the order to try them.
    pub paths: Vec<CString>,
    pub args: Vec<CString>,
    pub env: Vec<CString>,
    pub folder: CString,
    pub own_files: Option<OsString>,
    pub has_case_files: bool,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stack: Option<u64>,
    pub writable_space: u64,
}

impl RunSpec {
    /// Of the errors that trying its `paths` gave, the one to report.
    pub fn error_of_paths(errors: impl IntoIterator<Item = i32>) -> i32 {
        errors
            .into_iter()
            .find(|errno| ![libc::ENOENT, libc::ENOTDIR].contains(errno))
            .unwrap_or(libc::ENOENT)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Ended {
        termination: Termination,
        usage: Usage,
        starved: bool,
        waited: Duration,
        stderr_length: u64,
    },
    /// It ran, but how it ended may be due to the host's disk.
    DiskFull {
        folder: OsString,
    },
    /// It was within its CPU limit as far as that was counted, but may have passed it.
    UncountedTime,
    NoFolder {
        errno: i32,
    },
    NotStarted {
        errno: i32,
    },
}

pub struct Channel(pub UnixStream);

impl Channel {
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(1024);
        bytes.extend(0usize.to_ne_bytes());
        serde_json::to_writer(&mut bytes, message)?;
        let (length, body) = bytes.split_at_mut(size_of::<usize>());
        length.copy_from_slice(&body.len().to_ne_bytes());

        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        assert!(descriptors.is_empty() || control.push(SendAncillaryMessage::ScmRights(descriptors)));
        let (flags, _) = FLAGS;
        let mut sent = retry_on_intr(|| sendmsg(self, &[IoSlice::new(&bytes)], &mut control, flags))?;
        while sent < bytes.len() {
            sent += retry_on_intr(|| send(self, &bytes[sent..], flags))?;
        }
        Ok(())
    }

    /// Fails with [`io::ErrorKind::UnexpectedEof`] when the other end has gone.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; size_of::<usize>()];
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let (_, flags) = FLAGS;
        let got = retry_on_intr(|| recvmsg(self, &mut [IoSliceMut::new(&mut length)], &mut control, flags))?;
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                descriptors.extend(received);
            }
        }
        if cfg!(posix_backend) {
            // Only the supervisor and the launcher receive descriptors. Each has one thread, so none forks meanwhile.
            descriptors.iter().try_for_each(|received| fcntl_setfd(received, FdFlags::CLOEXEC))?;
        }
        (&self.0).read_exact(&mut length[got.bytes..])?;
        let mut body = vec![0; usize::from_ne_bytes(length)];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, descriptors))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The descriptors that came with a message, which must be `N`.
pub fn exactly<const N: usize>(descriptors: Vec<OwnedFd>) -> io::Result<[OwnedFd; N]> {
    descriptors.try_into().map_err(|_| io::Error::other("a message lost its descriptors; raise `ulimit -n`"))
}
