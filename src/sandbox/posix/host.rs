//! The one level that this back end offers.

use std::io;

use crate::base::{Level, folders};
use crate::sandbox::connection::Connection;
use crate::sandbox::protocol::Setup;

pub fn why_unavailable(level: Level) -> Option<&'static str> {
    let reason = if cfg!(target_os = "linux") {
        "the judge was built with the feature `posix`"
    } else {
        "it needs Linux"
    };
    (level != Level::Off).then_some(reason)
}

pub fn remedy(_level: Level) -> &'static str {
    if cfg!(target_os = "linux") {
        "Build it without that feature, or use `--sandbox off` for programs that you trust"
    } else {
        "Judge in a Linux virtual machine, or use `--sandbox off` for programs that you trust"
    }
}

pub fn setup(level: Level) -> Setup {
    Setup { level, temporary: folders::temp_dir().into() }
}

pub fn connect(setup: &Setup) -> io::Result<Connection> {
    Connection::start(setup)?.wait_until_ready()
}
