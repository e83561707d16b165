//! Zips as tools make them, and as they must not be.

use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;
use crate::formats::fixtures::{assert_error, seeded};

/// Offsets into an entry of the zip's index (APPNOTE 4.3.12).
const FLAGS: usize = 8;
const METHOD: usize = 10;
const CHECKSUM: usize = 16;
const SIZE: usize = 24;

/// An entry is a link, `NAME -> TARGET`, or the name of a file that holds `content`.
fn zipped(entries: &[&str]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for entry in entries {
        if let Some((name, target)) = entry.split_once(" -> ") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            let mode = if entry.ends_with("run") { 0o777 } else { 0o400 };
            zip.start_file(*entry, options.unix_permissions(mode)).unwrap();
            zip.write_all(b"content").unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites what lies `offset` bytes past each `mark`.
fn patched(mut zip: Vec<u8>, mark: &[u8], offset: usize, value: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&zip.clone(), mark) {
        zip[at + offset..][..value.len()].copy_from_slice(value);
    }
    zip
}

fn with_field(entries: &[&str], offset: usize, value: &[u8]) -> Vec<u8> {
    patched(zipped(entries), b"PK\x01\x02", offset, value)
}

/// Unpacks into `into`, and checks that nothing else was written or can be reached.
fn unpacked(zip: &[u8]) -> Result<TempDir, String> {
    let temp = TempDir::new().unwrap();
    let (path, into) = (temp.path().join("cases.zip"), temp.path().canonicalize().unwrap().join("into"));
    fs::write(&path, zip).unwrap();
    let result = unpack(&path, &into);
    assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 1 + usize::from(into.exists()));
    let mut reached = WalkDir::new(&into).into_iter().flatten().flat_map(|entry| entry.path().canonicalize());
    assert_eq!(reached.find(|path| !path.starts_with(&into)), None);
    result.map(|()| temp).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(zip: &[u8], words: &str) {
    assert_error(unpacked(zip), &["cases.zip", words]);
}

#[test]
fn names_from_windows_and_a_mac_become_plain_ones() {
    let zip = zipped(&[
        "a\\1.in",
        "./b//la\u{308}tt.in",
        "__MACOSX/._1.in",
        "dos-?.in",
        "c/2.in -> ../a/1.in",
        "run",
    ]);
    // This is `å` in code page 850.
    let temp = unpacked(&patched(zip, b"dos-?", 4, &[0x86])).unwrap();
    let path = |name| temp.path().join("into").join(name);
    for name in ["a/1.in", "b/l\u{e4}tt.in", "dos-\u{e5}.in", "c/2.in"] {
        assert_eq!(fs::read_to_string(path(name)).unwrap(), "content");
    }
    assert!(path("c/2.in").is_symlink() && !path("__MACOSX").exists());
    let own_mode = |name| path(name).metadata().unwrap().permissions().mode() & 0o700;
    assert_eq!(["run", "a/1.in"].map(own_mode), [0o700, 0o600]);
}

#[test]
fn a_name_or_link_that_leads_outside_is_refused() {
    for entries in [
        &["../1.in"][..],
        &["a/../../1.in"],
        &["..\\1.in"],
        &["/no/such/1.in"],
        &["C:\\1.in"],
        &["1.in -> ../cases.zip"],
        &["1.in -> /no/such"],
        &["a/up -> ..", "out -> a/up/.."],
    ] {
        assert_refused(&zipped(entries), "leads outside the zip");
    }
    assert_refused(&zipped(&["a -> ..", "a/1.in"]), "two entries are named `a`");
}

#[test]
fn two_entries_of_one_name_are_refused() {
    assert_refused(&patched(zipped(&["1.in", "2.in"]), b"2.in", 0, b"1"), "two entries are named `1.in`");
    assert_refused(&zipped(&["a/1.in", "a\\1.in"]), "two entries are named `a/1.in`");
}

#[test]
fn a_zip_past_a_limit_is_refused_by_its_index() {
    assert_refused(&with_field(&["1", "2", "3"], SIZE, &(3_u32 << 30).to_le_bytes()), "limit of 8 GiB");
    assert!(unpacked(&zipped(&[&("a/".repeat(32) + "1.in")])).is_ok());
    assert_refused(&zipped(&[&("a/".repeat(33) + "1.in")]), "limit of 32 folders");
    // Each stands for 33 entries, as its folders count.
    let names: Vec<_> = (0..7600).map(|number| format!("{number}{}", "/a".repeat(32))).collect();
    assert_refused(&zipped(&Vec::from_iter(names.iter().map(String::as_str))), "limit of 250000 entries");
}

#[test]
fn a_damaged_or_unreadable_zip_is_refused_with_the_cause() {
    assert_refused(b"", "damaged or not a zip");
    assert_refused(&zipped(&["1.in"])[..50], "damaged or not a zip");
    assert_refused(&with_field(&["1.in"], FLAGS, &[1]), "`1.in` is encrypted");
    assert_refused(&with_field(&["1.in"], METHOD, &[14]), "other than deflate");
    for (offset, value) in [(CHECKSUM, 0), (SIZE, 2), (SIZE, 200)] {
        assert_refused(&with_field(&["1.in"], offset, &[value]), "`1.in`");
    }
}

#[test]
fn a_name_that_is_not_utf8_is_in_code_page_850() {
    assert_eq!(
        normalize_name(b"S\x9bren \x9ddeg\x86rd\\Jos\x82 \xb5lvarez\xff"),
        "Søren Ødegård/José Álvarez\u{a0}"
    );
}

#[test]
fn unpack_partially_marks_each_faulty_entry_and_keeps_the_rest() {
    let long = format!("d/{}.c", "x".repeat(300));
    let zip =
        zipped(&["ok", "d/out -> /no/such", "d/1.in", "d/2.in", &long, "d/../../up", "e -> ..", "e/ok"]);
    let temp = TempDir::new().unwrap();
    let (path, into) = (temp.path().join("class.zip"), temp.path().join("into"));
    fs::write(&path, patched(zip, b"2.in", 0, b"1")).unwrap();
    let failures = unpack_partially(&path, &into, &mut 1000).unwrap();
    let reasons = ["two entries", "no file can have", "leads outside", "two entries", "leads outside"];
    assert_eq!(failures.len(), reasons.len(), "{failures:?}");
    for (failure, words) in failures.iter().zip(reasons) {
        assert!(
            failure.reason.contains(words) && failure.path.is_symlink() && !failure.path.exists(),
            "{failure:?}"
        );
    }
    assert_eq!(["ok", "e/ok"].map(|name| fs::read(into.join(name)).unwrap()), [b"content"; 2]);
    assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 2);
    assert_refused(&zipped(&[&long]), "no file can have");
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn no_chain_of_links_leads_outside(
        links in prop::collection::btree_map("(d/){0,2}[abc]", r"(\.\.|\.|[a-d])(/(\.\.|[a-d])){0,2}", 1..4)
    ) {
        let entries: Vec<_> = links.iter().map(|(name, target)| format!("{name} -> {target}")).collect();
        if let Err(refusal) = unpacked(&zipped(&Vec::from_iter(entries.iter().map(String::as_str)))) {
            prop_assert!(refusal.contains("leads outside") && refusal.contains(".."), "{refusal}");
        }
    }

    #[test]
    fn damage_never_gives_other_content(at: prop::sample::Index, byte: u8) {
        let mut zip = zipped(&["a/1.in", "a/1.ans"]);
        *at.get_mut(&mut zip) = byte;
        if let Ok(temp) = unpacked(&zip) {
            let files = WalkDir::new(temp.path().join("into")).into_iter().flatten();
            for file in files.filter(|entry| entry.file_type().is_file()) {
                prop_assert_eq!(fs::read(file.path()).unwrap(), b"content");
            }
        }
    }
}
