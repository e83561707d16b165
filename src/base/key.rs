//! Cache keys: hashes of values in an explicit encoding, so that no rename in the code changes one.
//!
//! A number is 8 bytes, little-endian. Text, bytes and lists start with their length, and an `Option` is a list of
//! at most one. A tuple is its parts in order. An enum encodes a tag or a number that its code spells out.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use blake3::{Hash as Key, Hasher};

use crate::base::text;
use crate::base::units::Limits;

pub trait Encode {
    fn encode(&self, hasher: &mut Hasher);
}

/// `kind` keeps keys for different things apart.
pub fn of(kind: &str, value: impl Encode) -> Key {
    let mut hasher = Hasher::new();
    (kind, value).encode(&mut hasher);
    hasher.finalize()
}

pub fn of_file(path: &Path) -> io::Result<Key> {
    Ok(Hasher::new().update_reader(text::open_regular(path)?)?.finalize())
}

/// Implements [`Encode`] for types by naming the value that each is encoded as.
macro_rules! encode_as {
    ($($(for<$($generic:ident),+>)? |$value:ident: &$type:ty| $parts:expr;)+) => {$(
        impl$(<$($generic: $crate::base::key::Encode),+>)? $crate::base::key::Encode for $type {
            fn encode(&self, hasher: &mut $crate::base::key::Hasher) {
                let $value = self;
                $crate::base::key::Encode::encode(&$parts, hasher);
            }
        }
    )+};
}
pub(crate) use encode_as;

impl Encode for u64 {
    fn encode(&self, hasher: &mut Hasher) {
        hasher.update(&self.to_le_bytes());
    }
}

impl Encode for [u8] {
    fn encode(&self, hasher: &mut Hasher) {
        self.len().encode(hasher);
        hasher.update(self);
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, hasher: &mut Hasher) {
        self.len().encode(hasher);
        self.iter().for_each(|item| item.encode(hasher));
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, hasher: &mut Hasher) {
        (**self).encode(hasher);
    }
}

encode_as! {
    |flag: &bool| u64::from(*flag);
    |number: &u32| u64::from(*number);
    |number: &usize| *number as u64;
    |number: &i32| *number as u64;
    |number: &f64| number.to_bits();
    |time: &Duration| (time.as_secs(), time.subsec_nanos());
    |limits: &Limits| (limits.cpu, limits.memory, limits.output);
    |key: &Key| key.as_slice();
    |bytes: &Vec<u8>| bytes.as_slice();
    |text: &str| text.as_bytes();
    |text: &String| text.as_bytes();
    |text: &OsString| text.as_encoded_bytes();
    |path: &Path| path.as_os_str().as_encoded_bytes();
    |path: &PathBuf| path.as_path();
    for<T> |items: &Vec<T>| items.as_slice();
    for<T> |item: &Option<T>| item.as_slice();
    for<T> |range: &Range<T>| (&range.start, &range.end);
    for<T> |range: &RangeInclusive<T>| (range.start(), range.end());
    for<K, V> |map: &BTreeMap<K, V>| Vec::from_iter(map);
}

macro_rules! encode_tuples {
    ($first:ident $(, $rest:ident)*) => {
        impl<$first: Encode $(, $rest: Encode)*> Encode for ($first, $($rest),*) {
            #[expect(non_snake_case)]
            fn encode(&self, hasher: &mut Hasher) {
                let ($first, $($rest),*) = self;
                $first.encode(hasher);
                $($rest.encode(hasher);)*
            }
        }
        encode_tuples!($($rest),*);
    };
    () => {};
}
encode_tuples!(A, B, C, D, E, F, G, H);

#[cfg(test)]
mod tests {
    #[test]
    fn the_bytes_are_as_documented() {
        let number = |number: u64| number.to_le_bytes().to_vec();
        let text = |text: &str| [number(text.len() as u64), text.into()].concat();
        let bytes = [text("kind"), number(7), number(2), text("a"), text("bc"), number(0), number(1 << 62)];
        let key = super::of("kind", (7_u32, vec!["a", "bc"], None::<bool>, 2.0));
        assert_eq!(key, blake3::hash(&bytes.concat()));
    }
}
