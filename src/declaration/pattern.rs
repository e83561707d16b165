//! What a word may look like, apart from its length.

#[derive(Debug, Clone)]
pub struct Pattern {
    pub shape: Shape,
    /// Whether a to z and A to Z stand for each other.
    pub any_case: bool,
    pub text: String,
}

#[derive(Debug, Clone)]
pub enum Shape {
    OneOf(Vec<String>),
    /// An alphabet for each position. The last one serves the rest of the word.
    Letters(Vec<Vec<char>>),
}

impl Pattern {
    /// How many characters into the word it first breaks the pattern.
    pub fn mismatch(&self, word: &str) -> Option<usize> {
        match &self.shape {
            Shape::OneOf(_) => self.choice(word).is_none().then_some(0),
            Shape::Letters(alphabets) => {
                word.chars().zip(by_position(alphabets)).position(|(letter, alphabet)| {
                    !(alphabet.contains(&letter)
                        || self.any_case && alphabet.iter().any(|other| other.eq_ignore_ascii_case(&letter)))
                })
            }
        }
    }

    /// The listed words. A pattern of letters has none.
    pub fn words(&self) -> &[String] {
        if let Shape::OneOf(words) = &self.shape { words } else { &[] }
    }

    /// Which of the listed words it is.
    pub fn choice(&self, word: &str) -> Option<usize> {
        self.words()
            .iter()
            .position(|other| other == word || self.any_case && other.eq_ignore_ascii_case(word))
    }

    /// The case-folded spelling by which words are compared and ordered.
    pub fn fold(&self, word: &str) -> String {
        if self.any_case { word.to_ascii_uppercase() } else { word.to_owned() }
    }
}

/// The alphabet of each position, without end.
pub fn by_position(alphabets: &[Vec<char>]) -> impl Iterator<Item = &Vec<char>> {
    alphabets.iter().chain(alphabets.last().into_iter().cycle())
}
