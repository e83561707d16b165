//! Finds the zips among loose files that hold further cases, without which a wrong answer could pass.

use std::path::Path;

use super::pairing;
use crate::problem::accessory::ends_in;
use crate::problem::archive;

/// Whether this is a zip with an input that has not been unpacked beside it, or into a folder of its name.
pub fn hides_cases(zip: &Path) -> bool {
    let Some(files) = ends_in(zip, &["zip"]).then(|| archive::list(zip)).flatten() else { return false };
    let (names, sizes): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    let is_unpacked = |file: usize| {
        let places = [zip.with_file_name(&names[file]), zip.with_extension("").join(&names[file])];
        places.iter().any(|place| place.metadata().is_ok_and(|found| found.len() == sizes[file]))
    };
    pairing::pair(&names).cases.iter().any(|case| !is_unpacked(case.inputs[0].file))
}
