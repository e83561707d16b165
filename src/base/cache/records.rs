//! Many small values in one entry of the cache, in a file that is only appended to.
//!
//! A line is a key, a checksum and JSON, and a later line replaces an earlier one. So any number of judges can write
//! at once, and a line that a killed one left unfinished is ignored. A failure to write only makes a later run slower.

use std::collections::{HashMap, VecDeque};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Cache, Entry, clear_for_file, make_folder};
use crate::base::folders;
use crate::base::key::{self, Key};

/// A value is written only once the judge has lived this much longer. Whoever ends a job may kill its programs first,
/// and they then seem to fail by themselves.
const DELAY: Duration = Duration::from_secs(1);
/// Once the lines that a run had no use for take more than this, they are dropped.
const MAX_UNUSED_BYTES: usize = 16 << 20;
const CHECKSUM_DIGITS: usize = 16;
/// The bytes of a line beside its JSON.
const LINE_OVERHEAD: usize = 2 * blake3::OUT_LEN + CHECKSUM_DIGITS + 3;

pub struct Records {
    entry: Entry,
    /// The file's size when it was read.
    bytes_read: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// From the file, and not asked for yet: each key's checksum and JSON.
    unused: HashMap<Key, String>,
    used: HashMap<Key, Record>,
    unwritten: VecDeque<(Instant, String)>,
}

#[derive(Clone)]
pub struct Record {
    pub json: String,
    /// Whether it was in the file when that was read.
    pub is_earlier: bool,
    is_kept: bool,
}

impl Records {
    /// Another build of the judge may find other values, so it starts with none.
    pub fn open(cache: &Cache, name: Key) -> io::Result<Self> {
        let size = std::env::current_exe().and_then(fs::metadata).map_or(0, |file| file.len());
        let entry = cache.entry(&key::of("records", (env!("CARGO_PKG_VERSION"), size, name)))?;
        let bytes = fs::read(path(&entry)).unwrap_or_default();
        let parse = |line: &[u8]| {
            let (key, rest) = std::str::from_utf8(line).ok()?.split_once(' ')?;
            Some((Key::from_hex(key).ok()?, rest.to_owned()))
        };
        let unused = bytes.split(|&byte| byte == b'\n').filter_map(parse).collect();
        Ok(Self { entry, bytes_read: bytes.len(), state: Mutex::new(State { unused, ..State::default() }) })
    }

    pub fn get(&self, key: &Key) -> Option<Record> {
        let mut state = self.state.lock();
        if let Some(rest) = state.unused.remove(key)
            && let Some((sum, json)) = rest.split_once(' ')
            && sum == checksum(key, json)
        {
            state.used.insert(*key, Record { json: json.to_owned(), is_earlier: true, is_kept: true });
        }
        state.used.get(key).cloned()
    }

    /// Removes the value that an earlier run left under this key.
    pub fn remove_earlier(&self, key: &Key) {
        let mut state = self.state.lock();
        if state.unused.remove(key).is_some() {
            state.unwritten.push_back((Instant::now(), format!("\n{key} ")));
        }
    }

    /// Unless it `is_kept`, only this run finds the value.
    pub fn put(&self, key: &Key, json: String, is_kept: bool) {
        let mut state = self.state.lock();
        if is_kept {
            state.unwritten.push_back((Instant::now(), line(key, &json)));
        }
        state.unused.remove(key);
        state.used.insert(*key, Record { json, is_earlier: false, is_kept });
        self.append(&mut state, DELAY);
    }

    /// Writes the last values. A run that was interrupted leaves this out.
    pub fn finish(&self) {
        let mut state = self.state.lock();
        self.append(&mut state, Duration::ZERO);
        let reused = state.used.values().filter(|record| record.is_earlier);
        let reused: usize = reused.map(|record| record.json.len() + LINE_OVERHEAD).sum();
        if self.bytes_read.saturating_sub(reused) > MAX_UNUSED_BYTES {
            let mut kept = state.used.iter().filter(|(_, record)| record.is_kept);
            _ = folders::write_atomic(&path(&self.entry), |file| {
                kept.try_for_each(|(key, record)| file.write_all(line(key, &record.json).as_bytes()))
            });
        }
    }

    /// Appends the lines that have waited so long, in one write.
    fn append(&self, state: &mut State, age: Duration) {
        let due = state.unwritten.partition_point(|(since, _)| since.elapsed() >= age);
        let text = String::from_iter(state.unwritten.drain(..due).map(|(_, line)| line));
        let write = || {
            let path = path(&self.entry);
            make_folder(&self.entry.files()).and_then(|()| clear_for_file(&path))?;
            File::options().append(true).create(true).open(path)?.write_all(text.as_bytes())
        };
        if !text.is_empty() && write().is_ok() {
            self.entry.cache.count(text.len() as u64);
        }
    }
}

fn path(entry: &Entry) -> PathBuf {
    entry.files().join("records")
}

/// The newline comes first, so that it ends a line that was left unfinished.
fn line(key: &Key, json: &str) -> String {
    format!("\n{key} {} {json}", checksum(key, json))
}

fn checksum(key: &Key, json: &str) -> String {
    key::of("record", (key, json)).to_hex()[..CHECKSUM_DIGITS].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &tempfile::TempDir) -> Records {
        Records::open(&Cache::at(folder.path().to_owned()), name(0)).unwrap()
    }

    fn name(number: u32) -> Key {
        key::of("test", number)
    }

    fn values<const N: usize>(records: &Records, numbers: [u32; N]) -> [String; N] {
        numbers.map(|number| records.get(&name(number)).map(|record| record.json).unwrap_or_default())
    }

    #[test]
    fn two_runs_at_once_both_keep_their_values_and_the_later_wins() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (open(&folder), open(&folder));
        for (records, number, json) in
            [(&first, 1, "a"), (&second, 2, "b"), (&first, 3, "c"), (&second, 3, "d")]
        {
            records.put(&name(number), json.into(), true);
        }
        first.put(&name(4), "e".into(), false);
        assert_eq!(values(&first, [4]), ["e"]);
        first.finish();
        second.finish();
        assert_eq!(values(&open(&folder), [1, 2, 3, 4]), ["a", "b", "d", ""]);
    }

    #[test]
    fn a_line_that_is_cut_changed_or_removed_is_lost_alone() {
        let folder = tempfile::tempdir().unwrap();
        let records = open(&folder);
        (1..=4).for_each(|number| records.put(&name(number), format!("[{number}]"), true));
        records.finish();
        let text = fs::read_to_string(path(&records.entry)).unwrap().replace("[2]", "[7]");
        fs::write(path(&records.entry), &text[..text.len() - 1]).unwrap();

        let records = open(&folder);
        records.remove_earlier(&name(3));
        records.put(&name(5), "[5]".into(), true);
        records.finish();
        assert_eq!(values(&open(&folder), [1, 2, 3, 4, 5]), ["[1]", "", "", "", "[5]"]);
    }

    #[test]
    fn unused_lines_are_dropped_once_they_are_large() {
        let folder = tempfile::tempdir().unwrap();
        let records = open(&folder);
        records.put(&name(1), "a".into(), true);
        records.finish();
        let mut file = File::options().append(true).open(path(&records.entry)).unwrap();
        file.write_all(line(&name(2), &"b".repeat(MAX_UNUSED_BYTES + 999)).as_bytes()).unwrap();

        let records = open(&folder);
        assert_eq!(values(&records, [1]), ["a"]);
        records.finish();
        assert_eq!(values(&open(&folder), [1, 2]), ["a", ""]);
    }
}
