//! Detects a file's type from its first bytes, and normalises source text for compilers.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::executable::{THIS_SYSTEM, system_of};
use crate::base::text::{self, Clean};

const MAX_SHEBANG_BYTES: u64 = 512;

/// The interpreter that a `#!` line names, skipping `env`.
#[derive(Debug, PartialEq, Eq)]
pub struct Shebang {
    pub program: PathBuf,
    pub args: Vec<String>,
}

impl Shebang {
    pub fn of(content: &[u8]) -> Option<Self> {
        let mut start = Vec::new();
        Clean::new(content).take(MAX_SHEBANG_BYTES).read_to_end(&mut start).ok()?;
        let start = text::decode(&start);
        let mut words = start.lines().next()?.strip_prefix("#!")?.split_whitespace();
        // Rust's `#![attribute]` is not a shebang.
        let mut program = words.next().filter(|word| !word.starts_with('['))?;
        if Path::new(program).ends_with("env") {
            program = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
        }
        Some(Self { program: program.into(), args: words.map(str::to_owned).collect() })
    }

    pub fn name(&self) -> &str {
        name_of(&self.program)
    }
}

pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The first bytes of a regular file. Empty if it cannot be read.
pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = text::open_regular(path).and_then(|file| file.take(MAX_SHEBANG_BYTES).read_to_end(&mut start));
    start
}

pub fn is_native(content: &[u8]) -> bool {
    system_of(content) == Some(THIS_SYSTEM)
}

/// The system that an executable is for, if that is not this one.
pub fn foreign_system(content: &[u8]) -> Option<&'static str> {
    system_of(content).filter(|system| *system != THIS_SYSTEM)
}

pub fn is_binary(content: &[u8]) -> bool {
    content.contains(&0) && !matches!(content, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Gives a source LF and no BOM, and replaces each `{{name}}` in `constants`. Only UTF-16 is decoded.
pub fn clean(content: Vec<u8>, constants: &BTreeMap<String, String>) -> Vec<u8> {
    let mut source = Vec::with_capacity(content.len() + 1);
    if is_binary(&content) || Clean::new(&content[..]).read_to_end(&mut source).is_err() {
        return content;
    }
    for (name, value) in constants {
        let placeholder = format!("{{{{{name}}}}}");
        let places = Vec::from_iter(memchr::memmem::find_iter(&source, &placeholder));
        for at in places.into_iter().rev() {
            source.splice(at..at + placeholder.len(), value.bytes());
        }
    }
    source
}

/// Decodes the bytes of a source that are not UTF-8, unless it declares a legacy encoding, as Python and Ruby can.
pub fn recode(source: &mut Vec<u8>) {
    let is_legacy = |name: &str| !name.to_lowercase().starts_with("utf");
    if !is_binary(source) && !declared_encoding(&text::decode(source)).is_some_and(is_legacy) {
        let parts =
            source.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), text::decode(chunk.invalid())]);
        *source = String::from_iter(parts).into_bytes();
    }
}

/// Starts a cleaned source with a BOM, if it would otherwise be misread as ASCII.
pub fn mark_as_utf8(source: &mut Vec<u8>) {
    if !source.is_ascii() && declared_encoding(&text::decode(source)).is_none() {
        source.splice(..0, "\u{feff}".bytes());
    }
}

/// What follows `coding:` in a comment on one of the first two lines.
fn declared_encoding(source: &str) -> Option<&str> {
    let mut comments = source.lines().take(2).filter(|line| line.trim_start().starts_with('#'));
    let (_, rest) = comments.find_map(|line| line.split_once("coding:").or(line.split_once("coding=")))?;
    Some(rest.trim_start())
}

/// Whether a name is one that inputs and answers usually have.
pub fn is_named_as_case(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["in", "ans", "out"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The words of a shell script that could name a program or a file.
pub fn words(script: &str) -> impl Iterator<Item = &str> {
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#') || line.starts_with("#!"));
    let bare = lines
        .clone()
        .flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"'`;|&()<>{}=:,!".contains(c)));
    let quoted = lines.flat_map(|line| line.split(['"', '\'']).skip(1).filter(|part| part.contains(' ')));
    bare.chain(quoted).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shebangs_are_read_however_they_were_saved() {
        let python = Some(Shebang { program: "python3".into(), args: vec!["-u".into()] });
        assert_eq!(Shebang::of(b"#!/usr/bin/env -S python3 -u\n"), python);
        assert_eq!(Shebang::of(b"\xef\xbb\xbf#! /usr/bin/env python3 -u\r\nx"), python);
        assert_eq!(Shebang::of(b"#!/bin/sh").unwrap().name(), "sh");
        assert_eq!([Shebang::of(b"#![allow(unused)]"), Shebang::of(b"#!\n/bin/sh")], [None, None]);
    }

    #[test]
    fn only_known_constants_are_replaced() {
        let constants = BTreeMap::from([("max_n".to_owned(), "5".to_owned())]);
        assert_eq!(clean(b"{{max_n}} {{1}} {{max_n}}\xe5\r\n".into(), &constants), b"5 {{1}} 5\xe5\n");
    }

    #[test]
    fn only_what_is_neither_utf_8_nor_declared_is_recoded() {
        let declared = b"# -*- coding: latin-1 -*-\nprint('\xe5')\n";
        for (source, expected) in [(&declared[..], &declared[..]), (b"\xc3\xa5 \xe4", "å ä".as_bytes())] {
            let mut source = source.to_vec();
            recode(&mut source);
            assert_eq!(source, expected);
        }
    }

    #[test]
    fn a_bom_is_added_only_where_nothing_else_tells_the_encoding() {
        for (source, mark) in [("# å\n", "\u{feff}"), ("# a\n", ""), ("# coding=latin-1\n# å\n", "")] {
            let mut marked = source.into();
            mark_as_utf8(&mut marked);
            assert_eq!(marked, format!("{mark}{source}").as_bytes());
        }
    }
}
