//! Checks a problem itself.
