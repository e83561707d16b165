//! Decoding and normalising text files, and escaping text for display.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::base::units::{self, MIB};

/// The size limit of a settings file.
const MAX_SETTINGS_BYTES: u64 = 16 * MIB;
/// Parsing TOML takes hundreds of bytes for each token, however short it is.
const MAX_TOML_TOKENS: usize = 200_000;
/// Ctrl-Z, with which DOS editors and `copy` end a text.
const CTRL_Z: &[u8] = b"\x1a";
const EXCERPT_BYTES: usize = 1000;
const EXCERPT_LINES: usize = 12;

/// Streams text with no BOM, UTF-8 for UTF-16, LF for CRLF or CR, no last Ctrl-Z, and a last newline.
pub struct Clean<R> {
    decoded: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The last byte read, before line endings were changed.
    last: u8,
}

impl<R: Read> Clean<R> {
    pub fn new(reader: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { decoded: BufReader::new(decoded), last: b'\n' }
    }
}

impl<R: Read> Read for Clean<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        if self.last == b'\r' && self.decoded.fill_buf()?.first() == Some(&b'\n') {
            self.decoded.consume(1);
            self.last = b'\n';
        }
        let mut length = self.decoded.read(buffer)?;
        if buffer[..length].ends_with(CTRL_Z) && self.decoded.fill_buf()?.is_empty() {
            length -= 1;
        }
        if length > 0 {
            self.last = buffer[length - 1];
            return Ok(unify_line_endings(&mut buffer[..length]));
        }
        let ends_a_line = matches!(std::mem::replace(&mut self.last, b'\n'), b'\n' | b'\r');
        buffer[0] = b'\n';
        Ok(usize::from(!ends_a_line))
    }
}

/// Returns the new length.
fn unify_line_endings(bytes: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while let Some(line) = memchr::memchr(b'\r', &bytes[read..]) {
        bytes.copy_within(read..read + line, written);
        read += line + 1;
        read += usize::from(bytes.get(read) == Some(&b'\n'));
        written += line;
        bytes[written] = b'\n';
        written += 1;
    }
    if read > 0 {
        bytes.copy_within(read.., written);
    }
    written + bytes.len() - read
}

#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    /// [`Clean`] would change nothing.
    Clean,
    Unclean,
    /// It holds NUL bytes, so cleaning would damage it.
    Binary,
    UnmarkedUtf16,
}

/// Reads a file through to see whether it needs cleaning.
pub fn form(mut reader: impl BufRead) -> io::Result<Form> {
    let mut unclean = match reader.fill_buf()? {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Ok(Form::Unclean),
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => return Ok(Form::UnmarkedUtf16),
        start => start.starts_with("\u{feff}".as_bytes()),
    };
    let mut last = b'\n';
    while let chunk @ [.., end] = reader.fill_buf()? {
        if memchr::memchr(0, chunk).is_some() {
            return Ok(Form::Binary);
        }
        unclean |= memchr::memchr(b'\r', chunk).is_some();
        last = *end;
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(if unclean || last != b'\n' { Form::Unclean } else { Form::Clean })
}

/// A hash of the normalised text, so that encoding and line endings do not change it.
pub fn digest(text: impl Read) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(Clean::new(text))?.finalize())
}

/// Whether two files can be read, and have the same [`digest`].
pub fn are_same(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| open_regular(path).and_then(digest).ok());
    a.is_some() && a == b
}

/// Reads a settings file in any encoding that [`Clean`] and [`decode`] accept.
pub fn read_settings(path: &Path) -> io::Result<String> {
    let (file, length) = open_sized(path)?;
    if length > MAX_SETTINGS_BYTES {
        let limit = units::show_size(MAX_SETTINGS_BYTES);
        return Err(io::Error::other(format!("it is larger than the limit of {limit} for settings")));
    }
    read_clean(file)
}

/// Like [`read_settings`], and refuses what would take much memory to parse as TOML.
pub fn read_toml(path: &Path) -> io::Result<String> {
    let text = read_settings(path)?;
    if toml_parser::Source::new(&text).lex().nth(MAX_TOML_TOKENS).is_some() {
        let cause = format!("it is past the limit of {MAX_TOML_TOKENS} keys, values and separators");
        return Err(io::Error::other(cause));
    }
    Ok(text)
}

/// Reads a whole text, normalised and decoded.
pub fn read_clean(text: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    Clean::new(text).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

/// Opens a file for reading, refusing what could block or never end, such as a pipe.
pub fn open_regular(path: &Path) -> io::Result<File> {
    Ok(open_sized(path)?.0)
}

/// Like [`open_regular`], and gives its length.
pub fn open_sized(path: &Path) -> io::Result<(File, u64)> {
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)?;
    let length = regular_length(&file)?;
    Ok((file, length))
}

pub fn regular_length(file: &File) -> io::Result<u64> {
    let found = file.metadata()?;
    if found.is_file() { Ok(found.len()) } else { Err(io::Error::other("it is not a regular file")) }
}

/// UTF-8, or failing that Windows-1252, in which every byte is valid.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// Escapes control, bidi and other characters that would affect a terminal or break XML. Newlines and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\r' => shown.push_str("\\r"),
            c if is_unsafe(c) && c.is_ascii() => _ = write!(shown, "\\x{:02x}", c as u8),
            c if is_unsafe(c) => shown.extend(c.escape_unicode()),
            c => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// Like [`printable`], for a name or message that must not start a line of its own.
pub fn printable_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// Shell-quotes a word, for a command that a message suggests.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(word.into())
}

/// The first lines of a file, ending in `…` if there is more.
pub fn excerpt(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.take(EXCERPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let line_end = memchr::memchr_iter(b'\n', &bytes).nth(EXCERPT_LINES - 1).map(|at| at + 1);
    let end = line_end.unwrap_or(bytes.len()).min(EXCERPT_BYTES);
    let start = String::from_utf8_lossy(&bytes[..end]).replace("\r\n", "\n");
    Ok(if end < bytes.len() { start + "…" } else { start })
}

/// The last lines of what a program wrote, starting with `…` if there is more.
pub fn last_lines(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii_end();
    let line_start = memchr::memrchr_iter(b'\n', bytes).nth(EXCERPT_LINES - 1).map_or(0, |at| at + 1);
    let start = line_start.max(bytes.len().saturating_sub(EXCERPT_BYTES));
    let end = String::from_utf8_lossy(&bytes[start..]);
    if start > 0 { format!("…\n{end}") } else { end.into_owned() }
}

/// Whether a file or folder is something that a system or an editor left, not a person's work.
pub fn is_junk(name: &str) -> bool {
    const NAMES: [&str; 7] = [
        "__MACOSX",
        "__pycache__",
        "Thumbs.db",
        "desktop.ini",
        "Icon\r",
        "$RECYCLE.BIN",
        "System Volume Information",
    ];
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.ends_with(":Zone.Identifier")
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.iter().any(|junk| junk.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean_in_steps(bytes: &[u8], step: usize) -> Vec<u8> {
        let (mut reader, mut buffer, mut all) = (Clean::new(bytes), vec![0; step], Vec::new());
        while let length @ 1.. = reader.read(&mut buffer).unwrap() {
            all.extend(&buffer[..length]);
        }
        all
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 =
            |order: fn(u16) -> [u8; 2]| "\u{feff}å 1\r\n\r\n2".encode_utf16().flat_map(order).collect();
        let saved: [Vec<u8>; 6] = [
            "å 1\n\n2\n".into(),
            "å 1\n\n2".into(),
            "\u{feff}å 1\r\n\r\n2\r\n".into(),
            "å 1\r\r2\r".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for (bytes, step) in saved.iter().flat_map(|bytes| [1, 2, 3, 5, 64].map(|step| (bytes, step))) {
            assert_eq!(clean_in_steps(bytes, step), "å 1\n\n2\n".as_bytes(), "{bytes:?} by {step}");
        }
        assert_eq!(clean_in_steps(b"", 8), b"");
        assert_eq!(clean_in_steps(b"\xe5\n", 8), b"\xe5\n");
    }

    #[test]
    fn only_text_that_needs_it_is_cleaned() {
        let form_of = |bytes: &[u8]| form(BufReader::with_capacity(4, bytes)).unwrap();
        assert_eq!([b"", &b"1 2 3\n"[..]].map(form_of), [Form::Clean, Form::Clean]);
        for unclean in [&b"1 2 3"[..], b"1 2 3\r\n", b"\xef\xbb\xbf1\n", b"\xff\xfe1\0\n\0"] {
            assert_eq!(form_of(unclean), Form::Unclean, "{unclean:?}");
        }
        assert_eq!(form_of(b"abc\r\n\0"), Form::Binary);
        assert_eq!(form_of(b"1\0\n\0"), Form::UnmarkedUtf16);
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("å\x1b[2J\r\0\u{9b}\u{202e}\n"), "å\\x1b[2J\\r\\x00\\u{9b}\\u{202e}\n");
        assert_eq!(printable_line("a\nb"), "a\\nb");
    }

    #[test]
    fn excerpts_say_that_they_are_cut() {
        let long = "7\n".repeat(100);
        assert_eq!(excerpt(&b"7\n"[..]).unwrap(), "7\n");
        assert_eq!(excerpt(long.as_bytes()).unwrap(), "7\n".repeat(12) + "…");
        assert_eq!(last_lines(long.as_bytes()), format!("…{}", "\n7".repeat(12)));
    }
}
