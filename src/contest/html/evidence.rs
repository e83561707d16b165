//! What shows one failure: its likely cause, and the texts with their first difference marked.

use maud::{Markup, html};

use super::widgets::block;
use crate::base::text::printable;
use crate::contest::listing::cut;
use crate::model::{CaseResult, Evidence, Mark, Verdict};

/// How much of a text is in view at once.
#[derive(Clone, Copy)]
struct Extent {
    lines: usize,
    chars: usize,
}

/// A longer text starts folded. The excerpts that the engine has already cut are shorter.
const UNFOLDED: Extent = Extent { lines: 25, chars: 1500 };
/// What a folded text shows on each side of its mark.
const BESIDE_MARK: Extent = Extent { lines: 6, chars: 160 };

/// `headline` is what is already shown of the message. Each text is cut at `max_bytes`.
pub fn view(case: &CaseResult, headline: &str, max_bytes: usize) -> Markup {
    let evidence = case.evidence.as_deref();
    let stderr = evidence.map_or("", |evidence| &evidence.stderr);
    let cause = evidence.and_then(|evidence| evidence.cause).map(|cause| cause.sentence());
    // The message repeats the cause and stderr, which have places of their own.
    let message = case.message.strip_suffix(stderr).unwrap_or(&case.message).trim_end();
    let message = Vec::from_iter(message.lines().filter(|&line| Some(line) != cause)).join("\n");
    let across = |caption: &str, text: &str| {
        html! { figure .across { figcaption { (caption) } (block(&cut(text, max_bytes))) } }
    };
    let column = |caption: &str, text: &str, mark: Option<Mark>| {
        html! { figure { figcaption { (caption) } (folded(text, mark, max_bytes)) } }
    };
    html! {
        div .evidence {
            @if let Some(cause) = cause { p .callout.part.across { (cause) } }
            @if message != headline && !message.is_empty() { (across("Message", &message)) }
            @if let Some(Evidence { input, transcript: Some(transcript), .. }) = evidence {
                (across("Input", input))
                (across("Transcript of a replay, which may differ from the run", transcript))
            } @else if let Some(Evidence { input, expected, output, expected_mark, output_mark, .. }) = evidence {
                (column("Input", input, None))
                // A case with no answer does not expect an empty output.
                @if case.verdict != Verdict::JudgeError || !expected.is_empty() {
                    (column("Expected", expected, *expected_mark))
                }
                (column("Output", output, *output_mark))
            }
            @if !stderr.is_empty() { (across("Standard error", stderr)) }
        }
    }
}

/// A long text shows its start or the place of its mark, and opens on all of it. That takes no script.
fn folded(text: &str, mark: Option<Mark>, max_bytes: usize) -> Markup {
    if text.is_empty() {
        return block(text);
    }
    let [before, inside, after] = mark.map_or(["", "", text], |mark| mark.split(text));
    let excerpt = |[start, marked, end]: [&str; 3]| {
        let is_mark_cut = marked.len() < inside.len();
        html! {
            pre {
                "\n"
                @if start.len() < before.len() { "…" }
                (printable(start))
                @if mark.is_some() { mark { (printable(marked)) } }
                @if !is_mark_cut { (printable(end)) }
                @if is_mark_cut || end.len() < after.len() { "…" }
            }
        }
    };
    // Whatever is cut, the mark stays.
    let share = if text.len() > max_bytes && mark.is_some() { max_bytes / 3 } else { max_bytes };
    let kept = [
        &before[before.ceil_char_boundary(before.len().saturating_sub(share))..],
        &inside[..inside.floor_char_boundary(share)],
        &after[..after.floor_char_boundary(share)],
    ];
    html! {
        @if UNFOLDED.start_of(text) == text {
            (excerpt(kept))
        } @else {
            (excerpt([BESIDE_MARK.end_of(before), BESIDE_MARK.start_of(inside), BESIDE_MARK.start_of(after)]))
            details { summary { "Show all" } (excerpt(kept)) }
        }
    }
}

impl Extent {
    fn start_of(self, text: &str) -> &str {
        let by_lines = text.match_indices('\n').nth(self.lines - 1).map_or(text.len(), |(at, _)| at + 1);
        let by_chars = text.char_indices().nth(self.chars).map_or(text.len(), |(at, _)| at);
        &text[..by_lines.min(by_chars)]
    }

    fn end_of(self, text: &str) -> &str {
        let by_lines = text.rmatch_indices('\n').nth(self.lines).map_or(0, |(at, _)| at);
        let by_chars = text.char_indices().nth_back(self.chars - 1).map_or(0, |(at, _)| at);
        &text[by_lines.max(by_chars)..]
    }
}
