//! Turns a source into a program, cached by content.
