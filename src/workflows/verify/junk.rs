//! Texts that no validator or checker should accept, made from one that it should.

/// No problem's input or output looks like this.
const GARBAGE: &[u8] = b"\x01\x02 }{ -- \x7f\n\n\t@@ 1e+ \x1f\n";
/// It fits 64 bits, so it is read without an error, and then breaks whatever uses it as an index or a size.
const HUGE_NUMBER: &str = "4000000000000000000";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Junk {
    Empty,
    Garbage,
    NotText,
    Half,
    LacksLastToken,
    Extended,
    HugeNumbers,
    NegativeNumbers,
}

impl Junk {
    pub const ALL: [Self; 8] = [
        Self::Empty,
        Self::Garbage,
        Self::NotText,
        Self::Half,
        Self::LacksLastToken,
        Self::Extended,
        Self::HugeNumbers,
        Self::NegativeNumbers,
    ];

    /// `None` if it would be the good text itself, or an empty one under another name.
    pub fn made_from(self, good: &str) -> Option<Vec<u8>> {
        let tokens = Vec::from_iter(good.split_inclusive(char::is_whitespace));
        let is_word = |token: &&str| !token.trim().is_empty();
        let first = |count: usize| {
            let end =
                tokens.iter().enumerate().filter(|(_, token)| is_word(token)).nth(count.checked_sub(1)?)?.0;
            Some(format!("{}\n", tokens[..=end].concat().trim_end()))
        };
        let with_numbers = |number: &str| {
            let replaced = |token: &&str| match token.trim_end().parse::<i64>() {
                Ok(_) => token.replacen(token.trim_end(), number, 1),
                Err(_) => (*token).to_owned(),
            };
            tokens.iter().map(replaced).collect::<String>()
        };
        let words = tokens.iter().copied().filter(is_word).count();
        let text = match self {
            Self::Garbage => return Some(GARBAGE.to_vec()),
            Self::NotText => return Some(b"a\xff\xc3(\n".to_vec()),
            Self::Empty => String::new(),
            Self::Half => first(words / 2)?,
            Self::LacksLastToken => first(words.checked_sub(1)?)?,
            Self::Extended => format!("{}\njunk 7\n", good.trim_end()),
            Self::HugeNumbers => with_numbers(HUGE_NUMBER),
            Self::NegativeNumbers => with_numbers("-1000000007"),
        };
        (text.trim() != good.trim()).then(|| text.into_bytes())
    }

    /// `noun` is `input` or `output`.
    pub fn describe(self, noun: &str) -> String {
        match self {
            Self::Empty => format!("an empty {noun}"),
            Self::Garbage => "random bytes".to_owned(),
            Self::NotText => "bytes that are not UTF-8".to_owned(),
            Self::Half => format!("an {noun} that is truncated to its first half"),
            Self::LacksLastToken => format!("an {noun} that is truncated before its last token"),
            Self::Extended => format!("an {noun} with junk after its end"),
            Self::HugeNumbers => format!("an {noun} with huge numbers"),
            Self::NegativeNumbers => format!("an {noun} with negative numbers"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Junk;

    #[test]
    fn junk_differs_from_the_good_text() {
        let made = |junk: Junk, good| junk.made_from(good).map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(made(Junk::Half, "3\n1  2 3\n").unwrap(), "3\n1\n");
        assert_eq!(made(Junk::LacksLastToken, "3\n1  2 3\n\n").unwrap(), "3\n1  2\n");
        assert_eq!(made(Junk::NegativeNumbers, "YES\n1 2").unwrap(), "YES\n-1000000007 -1000000007");
        for (junk, good) in [
            (Junk::Empty, "\n"),
            (Junk::Half, "7\n"),
            (Junk::LacksLastToken, ""),
            (Junk::HugeNumbers, "NO\n"),
        ] {
            assert_eq!(made(junk, good), None);
        }
    }
}
