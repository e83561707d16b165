//! Keeps Node from losing output.
//!
//! Node makes a pipe non-blocking and queues what does not fit, which `process.exit` throws away. No seccomp
//! filter can stop that here, so Node loads a script that makes its streams blocking again.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io};

use crate::sandbox::error::Step;

const SCRIPT: &str = "for (const { _handle } of [process.stdout, process.stderr])
    if (_handle && _handle.setBlocking) _handle.setBlocking(true);";

/// Writes the script in the folder. Returns the entry for a program's environment.
pub fn keep_output_blocking(folder: &Path) -> io::Result<CString> {
    let script = folder.join("blocking.cjs");
    fs::write(&script, SCRIPT)
        .step(format_args!("write in {} (TMPDIR chooses the place)", folder.display()))?;
    let mut entry = b"NODE_OPTIONS=--require \"".to_vec();
    for &byte in script.as_os_str().as_bytes() {
        entry.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
        entry.push(byte);
    }
    entry.push(b'"');
    Ok(CString::new(entry)?)
}
