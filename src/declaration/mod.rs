//! One declaration of a problem's input gives its validation, edge cases, random cases and shrinking.

#[derive(Debug, Clone)]
pub struct Declaration {}
