//! Writes a zip.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

/// Each entry is its name in the zip, and a file or folder. A link is stored as what it leads to.
pub fn write(entries: impl Iterator<Item = io::Result<(String, PathBuf)>>, to: &Path) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(io::BufWriter::new(File::create(to)?));
    for entry in entries {
        let (name, path) = entry?;
        let metadata = fs::metadata(&path)?;
        let options = SimpleFileOptions::default()
            .unix_permissions(metadata.permissions().mode())
            .large_file(metadata.len() >= u64::from(u32::MAX));
        if metadata.is_dir() {
            zip.add_directory(name, options)?;
        } else {
            zip.start_file(name, options)?;
            io::copy(&mut File::open(&path)?, &mut zip)?;
        }
    }
    zip.finish()?.flush()
}
