//! Mends what the Markdown parser would misread. Every line keeps its number.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use regex_lite::Regex;

static FRONT_MATTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^---\n[\w-]+:.*\n(?:.*\n)*?---\n").expect("the pattern is valid"));

pub fn mend(markdown: &str, options: Options) -> String {
    let markdown =
        FRONT_MATTER.replace(markdown, |found: &regex_lite::Captures| "\n".repeat(found[0].lines().count()));
    let (mut mended, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new_ext(&markdown, options).into_offset_iter() {
        if matches!(event, Event::InlineMath(_)) && is_two_prices(&markdown, range.clone()) {
            for dollar in [range.start, range.end - 1] {
                mended += &markdown[copied..dollar];
                mended.push('\\');
                copied = dollar;
            }
        }
    }
    mended + &markdown[copied..]
}

/// Whether the dollar signs at the ends of this range are those of `$5-$10` or `5$/10$`.
pub fn is_two_prices(text: &str, range: Range<usize>) -> bool {
    let (before, inside, after) =
        (&text[..range.start], &text[range.start + 1..range.end - 1], &text[range.end..]);
    let digit = |c: char| c.is_ascii_digit();
    (inside.starts_with(digit) && after.starts_with(digit))
        || (before.ends_with(digit)
            && inside.ends_with(digit)
            && inside.starts_with([',', '.', '/', '-', ')', '*']))
}
