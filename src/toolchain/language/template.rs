//! Fills in the `{placeholders}` of the table's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::base::units::{GIB, KIB, MIB};

pub const PLACEHOLDERS: [&str; 15] = [
    "sources",
    "main",
    "class",
    "folder",
    "out",
    "temporary",
    "home",
    "flags",
    "prepared",
    "memory_mib",
    "heap_mib",
    "heap_kib",
    "initial_heap_mib",
    "nursery_mib",
    "stack_kib",
];

/// The JVM refuses a larger stack, and V8 overflows at twice this.
const MAX_STACK_BYTES: u64 = GIB;
const MIN_HEAP_BYTES: u64 = 16 * MIB;
/// A runtime commits its initial heap, and the kernel refuses more than the host has.
const MAX_INITIAL_HEAP_BYTES: u64 = GIB;
/// A collector's own tables grow with the heap, so one part in this many is kept for them.
const COLLECTOR_SHARE: u64 = 32;
/// The space for new objects grows with the limit too, up to this. A larger one gains little.
const MAX_NURSERY_MIB: u64 = 16;

/// What each placeholder stands for: any number of words.
#[derive(Debug, Clone, Default)]
pub struct Values(BTreeMap<&'static str, Vec<OsString>>);

impl Values {
    pub fn with(self, name: &'static str, word: impl Into<OsString>) -> Self {
        self.with_all(name, [word])
    }

    pub fn with_all(mut self, name: &'static str, words: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.0.insert(name, words.into_iter().map(Into::into).collect());
        self
    }

    /// Sets the heap sizes, so that a runtime collects garbage before the process reaches `memory`.
    pub fn with_heap(self, memory: u64, reserve_mib: u32) -> Self {
        let reserve = u64::from(reserve_mib) * MIB + memory / COLLECTOR_SHARE;
        let heap = memory.saturating_sub(reserve).max(memory / 2).max(MIN_HEAP_BYTES);
        self.with("memory_mib", (memory / MIB).to_string())
            .with("heap_mib", (heap / MIB).to_string())
            .with("heap_kib", (heap / KIB).to_string())
            .with("initial_heap_mib", ((heap / 2).min(MAX_INITIAL_HEAP_BYTES) / MIB).to_string())
            .with("nursery_mib", (memory / COLLECTOR_SHARE / MIB).clamp(1, MAX_NURSERY_MIB).to_string())
    }

    /// Lets the stack fill `memory`, so that endless recursion exceeds the limit and does not crash.
    pub fn with_stack(self, memory: u64) -> Self {
        self.with("stack_kib", (memory.clamp(MIB, MAX_STACK_BYTES) / KIB).to_string())
    }

    /// A placeholder that is a whole word becomes all of its words.
    pub fn fill_all(&self, words: &[String]) -> Vec<OsString> {
        let fill = |word: &String| match split(word) {
            Some(("", name, "")) => self.0.get(name).cloned().unwrap_or_default(),
            _ => vec![self.fill(word)],
        };
        words.iter().flat_map(fill).collect()
    }

    pub fn fill_variables(&self, variables: &BTreeMap<String, String>) -> Vec<(OsString, OsString)> {
        variables.iter().map(|(name, value)| (name.into(), self.fill(value))).collect()
    }

    pub fn fill(&self, mut text: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some((before, name, after)) = split(text) {
            filled.push(before);
            filled.push(self.0.get(name).map(|words| words.join(" ".as_ref())).unwrap_or_default());
            text = after;
        }
        filled.push(text);
        filled
    }
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(split(text), |(_, _, after)| split(after)).map(|(_, name, _)| name)
}

/// The text before the first placeholder, its name, and the text after. A shell's `${name}` is skipped.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(at, _)| {
        let (before, (name, after)) = (&text[..at], text[at + 1..].split_once('}')?);
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        (is_name && !before.ends_with('$')).then_some((before, name, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_become_words_and_other_braces_stay() {
        let values = Values::default().with_all("sources", ["a b.c", "{out}.c"]).with("out", "/o");
        let words = ["{sources}", "{flags}", "-o{out}/x:{out}", "{ ${out}; }"].map(String::from);
        assert_eq!(values.fill_all(&words), ["a b.c", "{out}.c", "-o/o/x:/o", "{ ${out}; }"]);
    }

    #[test]
    fn sizes_leave_room_for_the_runtime_and_stay_in_its_range() {
        let sizes = |memory| {
            let values = Values::default().with_heap(memory, 48).with_stack(memory);
            values.fill("{heap_mib} {initial_heap_mib} {nursery_mib} {stack_kib}")
        };
        assert_eq!(sizes(KIB), "16 8 1 1024");
        assert_eq!(sizes(64 * MIB), "32 16 2 65536");
        assert_eq!(sizes(256 * MIB), "200 100 8 262144");
        assert_eq!(sizes(1024 * GIB), "1015760 1024 16 1048576");
    }
}
