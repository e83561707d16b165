//! Puts a picture into the page as a `data:` address. An SVG that is shown so can neither run nor load anything.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

use crate::base::text;
use crate::base::units::{MIB, show_size};
use crate::model::Problem;

const MAX_BYTES: u64 = 16 * MIB;

/// An error is the reason, for a warning.
pub fn inline(problem: &Problem, folder: &Path, link: &str) -> Result<String, String> {
    let bytes = match link.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        Some((_, encoded)) => BASE64_STANDARD.decode(encoded).map_err(|_| "it is not valid Base64")?,
        None => read(&locate(problem, folder, link)?)?,
    };
    let kind = media_type(&bytes).ok_or("it is not a PNG, JPEG, GIF, WebP or SVG picture")?;
    Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}

fn locate(problem: &Problem, folder: &Path, link: &str) -> Result<PathBuf, String> {
    const OUTSIDE: &str = "it is not in the problem's folder; copy it there";
    if link.contains("://") || link.starts_with("//") {
        return Err(OUTSIDE.to_owned());
    }
    let decoded = percent_decode_str(link).decode_utf8_lossy().replace('\\', "/");
    let as_written = folder.join(link);
    let path = if as_written.exists() { as_written } else { folder.join(decoded) };
    let (root, path) = (real(&problem.root), path.canonicalize().map_err(|cause| cause.to_string())?);
    if !path.starts_with(&root) {
        return Err(OUTSIDE.to_owned());
    }
    if is_secret(problem, &root, &path) {
        return Err(
            "it is among the secret test data; copy it elsewhere if contestants may see it".to_owned()
        );
    }
    Ok(path)
}

/// Whether it is named after a secret case, is in a folder of those, or is in the test data apart from the samples.
fn is_secret(problem: &Problem, root: &Path, picture: &Path) -> bool {
    let (folder, data) = (picture.parent().unwrap_or(root), real(&problem.data));
    let mut is_with_samples = false;
    for case in &problem.cases {
        for file in [&case.input].into_iter().chain(&case.answer).map(|file| real(file)) {
            if file.parent() != Some(folder) {
                continue;
            }
            if !case.is_sample && (folder != root || file.file_stem() == picture.file_stem()) {
                return true;
            }
            is_with_samples |= case.is_sample;
        }
    }
    data != root && picture.starts_with(data) && !is_with_samples
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let (mut file, length) = text::open_sized(path).map_err(|cause| cause.to_string())?;
    if length > MAX_BYTES {
        return Err(format!("it is larger than {}", show_size(MAX_BYTES)));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    Ok(bytes)
}

/// By content, so that no other file gets into the page under a picture's name.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xff, 0xd8, 0xff, ..] => Some("jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        _ => {
            let text = text::read_clean(bytes).ok()?;
            (text.trim_start().starts_with('<') && text.contains("<svg")).then_some("svg+xml")
        }
    }
}
