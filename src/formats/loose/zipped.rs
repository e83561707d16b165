//! Finds the archives among loose files that hold more cases. Missing those could pass a wrong answer.

use std::io;
use std::path::Path;

use super::pairing;
use crate::base::text;
use crate::formats::archive::{self, Member};
use crate::formats::files::has_extension;

/// Whether this is a zip with an input that has not been unpacked beside it, or into a folder of its name.
pub fn has_packed_cases(zip: &Path) -> bool {
    let Some(files) = has_extension(zip, &["zip"]).then(|| archive::list(zip)).flatten() else {
        return false;
    };
    let names = Vec::from_iter(files.iter().map(|file| file.name.clone()));
    let is_unpacked = |file: &Member| {
        let places = [zip.with_file_name(&file.name), zip.with_extension("").join(&file.name)];
        places.iter().any(|place| is_copy(place, file).unwrap_or(false))
    };
    pairing::pair(&names).cases.iter().any(|case| !is_unpacked(&files[case.inputs[0].file]))
}

/// Whether this is an archive that the judge cannot read, with no folder of its name beside it.
pub fn is_other_archive(path: &Path) -> bool {
    let inner = path.with_extension("");
    let is_tar = has_extension(&inner, &["tar"]);
    let unpacked = if is_tar { inner.with_extension("") } else { inner };
    (is_tar || has_extension(path, &["tar", "tgz", "7z", "rar"])) && !unpacked.is_dir()
}

fn is_copy(path: &Path, of: &Member) -> io::Result<bool> {
    let file = text::open_regular(path)?;
    if file.metadata()?.len() != of.size {
        return Ok(false);
    }
    let mut reader = flate2::CrcReader::new(file);
    io::copy(&mut reader, &mut io::sink())?;
    Ok(reader.crc().sum() == of.crc)
}
