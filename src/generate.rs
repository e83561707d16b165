//! Writes the generated cases and any missing answers.
