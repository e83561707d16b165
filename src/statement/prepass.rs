//! Mends what the Markdown parser would misread. Every line keeps its number.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag};
use regex_lite::Regex;

static FRONT_MATTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^---\n[\w-]+:.*\n(?:.*\n)*?---\n").expect("the pattern is valid"));

pub fn mend(markdown: &str, options: Options) -> String {
    let blank = |found: &regex_lite::Captures| "\n".repeat(found[0].lines().count());
    escape_prices(&fence_formulas(&FRONT_MATTER.replace(markdown, blank), options), options)
}

/// Makes a `math` block of what lies between two lines of `$$`, where `+ b` would otherwise start a list.
fn fence_formulas(markdown: &str, options: Options) -> String {
    let is_verbatim = |event: &Event| {
        matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) | Event::DisplayMath(_))
    };
    let events = Parser::new_ext(markdown, options).into_offset_iter();
    let verbatim = Vec::from_iter(events.filter(|(event, _)| is_verbatim(event)).map(|(_, range)| range));
    let (mut fenced, mut later) = (markdown.to_owned(), None);
    let mut end = markdown.len();
    // From the end, so that an edit moves nothing that is still to be read.
    for line in markdown.split_inclusive('\n').rev() {
        end -= line.len();
        let at = end + line.len() - line.trim_start().len();
        if line.trim() != "$$" || verbatim.iter().any(|range| range.contains(&at)) {
            continue;
        }
        match later.take() {
            None => later = Some(at),
            Some(closing) => {
                fenced.replace_range(closing..closing + 2, "```");
                fenced.replace_range(at..at + 2, "```math");
            }
        }
    }
    fenced
}

fn escape_prices(markdown: &str, options: Options) -> String {
    let (mut mended, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        if matches!(event, Event::InlineMath(_)) && is_two_prices(markdown, range.clone()) {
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
