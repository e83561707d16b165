//! How strongly programs are confined.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How strongly programs are confined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Namespaces, a read-only minimal root and seccomp.
    Full,
    /// Landlock and seccomp.
    Basic,
    /// Limits and clean-up only.
    Off,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Full => "full",
            Self::Basic => "basic",
            Self::Off => "off",
        })
    }
}
