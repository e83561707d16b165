//! Stores a contestant's page compressed, as text that a browser passes over until the script asks for it.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use maud::{Markup, PreEscaped, html};

use super::address;

/// The fastest zlib level that uses dynamic Huffman codes.
const LEVEL: Compression = Compression::new(2);

pub fn pack(contestant: &str, page: &Markup) -> io::Result<Markup> {
    let mut encoder = ZlibEncoder::new(Vec::new(), LEVEL);
    encoder.write_all(page.0.as_bytes())?;
    let packed = BASE64_STANDARD.encode(encoder.finish()?);
    Ok(html! { script type="text/plain" id={ "pack/" (address::part(contestant)) } { (PreEscaped(packed)) } })
}
