//! Which system an executable is for.

/// The system that the judge runs on.
pub const THIS_SYSTEM: &str = if cfg!(target_os = "macos") { "macOS" } else { "Linux" };

/// The system that a file with this start is an executable for.
pub fn system_of(start: &[u8]) -> Option<&'static str> {
    match start {
        [0x7f, b'E', b'L', b'F', ..] => Some("Linux"),
        [b'M', b'Z', rest @ ..] if rest.contains(&0) => Some("Windows"),
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] => Some("macOS"),
        // One for several processors, which it counts. A Java class starts the same, but has its version there, from 45 up.
        [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..45, ..] => Some("macOS"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_universal_binary_is_told_from_a_java_class() {
        assert_eq!(system_of(b"\xca\xfe\xba\xbe\0\0\0\x02\x01\0\0\x07"), Some("macOS"));
        assert_eq!(system_of(b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x1d"), None);
    }

    #[test]
    fn the_tests_are_for_this_system() {
        let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(system_of(&own), Some(THIS_SYSTEM));
    }
}
