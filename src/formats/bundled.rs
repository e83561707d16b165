//! The problems that are part of the binary.

use std::fs;
use std::path::Path;

use super::{Error, native};
use crate::base::key::{self, Key};

/// Every file below `problems/` and `testdata/`, by its path.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// The name of each, and its problem.toml.
pub fn problems() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(|(path, content)| {
        let (name, file) = path.strip_prefix("problems/")?.split_once('/')?;
        (file == native::SETTINGS).then_some((name, *content))
    })
}

/// Changes when any bundled file does.
pub fn key(name: &str) -> Key {
    key::of("bundled problem", (name, env!("DOMARE_BUNDLE_DIGEST")))
}

/// Writes `problems/NAME` and `testdata/NAME` in a folder.
pub fn unpack(name: &str, folder: &Path) -> Result<(), Error> {
    for (path, content) in FILES.iter().filter(|(path, _)| path.split('/').nth(1) == Some(name)) {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, content)?;
    }
    Ok(())
}
