//! Takes problems from the Competitive Companion browser extension, and writes each as a folder.

mod folder;
mod guard;
mod posted;
mod server;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

pub use folder::Saved;

use crate::base::temporary::Maker;

/// One of the ports that the extension posts to unasked.
pub const DEFAULT_PORT: u16 = 10043;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot listen on port {port}: {cause}; stop the program that has it, or choose another with --port \
         and add that to the extension's custom ports"
    )]
    Port { port: u16, cause: io::Error },
    #[error("cannot write in {}: {cause}; choose another --out", folder.display())]
    Folder { folder: PathBuf, cause: io::Error },
    #[error("cannot take requests: {0}")]
    Server(#[from] io::Error),
}

/// Why a request left no folder.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it comes from the web page {0}, and only a browser extension or a program may post")]
    Origin(String),
    #[error("it is addressed to `{0}`, and not to localhost")]
    Host(String),
    #[error("it is not a POST; this port only takes problems from Competitive Companion")]
    Method,
    #[error("its content type is `{0}`, and not application/json")]
    ContentType(String),
    #[error("it is larger than {}", crate::base::units::show_size(server::MAX_BODY_BYTES as u64))]
    TooLarge,
    #[error("it is not a problem as Competitive Companion sends it: {0}")]
    Malformed(String),
    #[error("{0}")]
    NotWritten(Error),
}

pub struct Listener {
    socket: TcpListener,
    out: PathBuf,
}

impl Listener {
    /// Binds to the loopback address, and makes `out` if it is missing. Port 0 takes any.
    pub fn bind(port: u16, out: &Path) -> Result<Self, Error> {
        let socket =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| Error::Port { port, cause })?;
        // The extension shows no errors, so a folder that cannot be written is better found now.
        std::fs::create_dir_all(out)
            .and_then(|()| folder::staging(out))
            .map_err(|cause| Error::Folder { folder: out.to_owned(), cause })?;
        Maker::current().remove_abandoned(out);
        Ok(Self { socket, out: out.to_owned() })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Takes requests until the judge is interrupted, and tells what became of each.
    pub fn run(self, tell: fn(Result<&Saved, &Refusal>)) -> Result<(), Error> {
        Ok(server::run(self.socket, self.out, tell)?)
    }
}
