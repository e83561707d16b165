//! A cursor over one line of the notation.

/// The error says what is wrong with a line, and how to correct it.
pub type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Whether only a comment, or nothing, is left.
    pub fn is_done(&self) -> bool {
        self.rest.trim_start().chars().next().is_none_or(|next| next == '#')
    }

    /// Takes this punctuation if it comes next.
    pub fn take(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    /// Takes this word if it comes next, and not as the start of a longer one.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.name() == Some(keyword);
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn name(&mut self) -> Option<&'a str> {
        let starts = self.rest.trim_start().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        starts.then(|| self.take_while(|c| c.is_ascii_alphanumeric() || c == '_'))
    }

    /// Digits, which `_` may group, with any fraction and exponent. The `..` of a range is left.
    pub fn numeral(&mut self) -> Option<&'a str> {
        let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let start = *self;
        for openings in [&[""][..], &["."], &["e-", "e+", "e"]] {
            let text = if openings == [""] { self.rest.trim_start() } else { self.rest };
            let opened = openings.iter().find_map(|opening| text.strip_prefix(opening));
            match opened.filter(|rest| starts_with_digit(rest)) {
                Some(rest) => self.rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'),
                None if openings == [""] => return None,
                None => {}
            }
        }
        Some(self.since(start))
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = *self;
        self.rest = self.rest.trim_start().trim_start_matches(wanted);
        self.since(start)
    }

    pub fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// The text taken since `start`.
    pub fn since(&self, start: Self) -> &'a str {
        start.rest[..start.rest.len() - self.rest.len()].trim()
    }

    pub fn expected(&self, wanted: &str) -> String {
        if self.is_done() {
            format!("expected {wanted} at the end of the line")
        } else {
            format!("expected {wanted} at `{}`", self.rest.trim().chars().take(30).collect::<String>())
        }
    }
}
