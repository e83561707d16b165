//! The problems that are part of the binary.

use std::fs;
use std::path::PathBuf;

use super::{Error, copies, native};

/// Every file below `problems/` and `testdata/`, by its path.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// The name of each, and its problem.toml.
pub fn problems() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(|(path, content)| {
        let (name, file) = path.strip_prefix("problems/")?.split_once('/')?;
        (file == native::SETTINGS).then_some((name, *content))
    })
}

/// The problem's folder, in a copy that has its test data in the usual place.
pub fn unpack(name: &str) -> Result<PathBuf, Error> {
    let copy = copies::get(&format!("{name}-{}", env!("DOMARE_BUNDLE_DIGEST")), |folder| {
        for (path, content) in FILES.iter().filter(|(path, _)| path.split('/').nth(1) == Some(name)) {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(Error::Cache)?;
            fs::write(path, content).map_err(Error::Cache)?;
        }
        Ok(())
    })?;
    Ok(copy.join("problems").join(name))
}
