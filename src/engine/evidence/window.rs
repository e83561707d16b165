//! Cuts an excerpt from a text, and finds a marked place in it.

use std::io::{self, Read};
use std::ops::Range;

use crate::engine::Spool;
use crate::model::Mark;

const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 6;
/// Characters shown of a line, and in the marked line on each side of the mark.
const WIDTH: usize = 100;
const SIDE: usize = 40;
/// How far from the mark lines are looked for.
const REACH_BYTES: u64 = 8 << 10;

type Excerpt = (String, Option<Mark>);

pub fn whole(text: &Spool, place: Option<Range<u64>>) -> io::Result<Excerpt> {
    let Some(place) = place else { return Ok((read(text, 0..text.len(), 0..0)?.concat(), None)) };
    let [before, marked, after] = read(text, 0..text.len(), place)?;
    Ok(joined(before, &marked, &after))
}

/// With no place, it is the start of the text.
pub fn around(text: &Spool, place: Option<Range<u64>>) -> io::Result<Excerpt> {
    let Some(place) = place else { return Ok((text.excerpt(), None)) };
    let range = place.start.saturating_sub(REACH_BYTES)..text.len().min(place.start + REACH_BYTES);
    let [before, marked, after] = read(text, range.clone(), place)?;

    let mut lines = Vec::from_iter(before.split('\n'));
    let own = lines.pop().unwrap_or_default();
    // The first line that was read may lack its start.
    let first = lines.len().saturating_sub(LINES_BEFORE).max(usize::from(range.start > 0)).min(lines.len());
    let mut shown = String::from(if first > 0 { "…\n" } else { "" });
    lines[first..].iter().for_each(|line| shown += &(start_of(line, WIDTH) + "\n"));
    shown += &end_of(own, SIDE);

    let is_mark_cut = marked.chars().count() > SIDE;
    let marked = String::from_iter(marked.chars().take(SIDE));
    let mut lines = after.split_inclusive('\n');
    let mut rest = String::new();
    for (line, number) in lines.by_ref().take(LINES_AFTER + 1).zip(0..) {
        let text = line.trim_end_matches('\n');
        rest += &match number {
            0 if is_mark_cut => "…".to_owned(),
            0 => start_of(text, SIDE),
            _ => start_of(text, WIDTH),
        };
        rest += &line[text.len()..];
    }
    if (lines.next().is_some() || range.end < text.len()) && !rest.ends_with('…') {
        rest.push('…');
    }
    Ok(joined(shown, &marked, &rest))
}

/// The text of a range: before the place, in it and after it.
fn read(text: &Spool, range: Range<u64>, place: Range<u64>) -> io::Result<[String; 3]> {
    let (mut reader, mut bytes) = (text.reader()?, Vec::new());
    io::copy(&mut reader.by_ref().take(range.start), &mut io::sink())?;
    reader.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes)?;
    let index = |offset: u64| (offset.saturating_sub(range.start) as usize).min(bytes.len());
    // A difference may lie inside a character, and then the whole of that is marked.
    let is_inside = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let start =
        (0..=index(place.start)).rev().take(4).find(|at| !is_inside(at)).unwrap_or(index(place.start));
    let end = index(place.end).max(start);
    Ok([0..start, start..end, end..bytes.len()]
        .map(|part| String::from_utf8_lossy(&bytes[part]).replace("\r\n", "\n")))
}

fn joined(before: String, marked: &str, after: &str) -> Excerpt {
    let start = before.chars().count();
    (before + marked + after, Some(Mark { start, end: start + marked.chars().count() }))
}

pub fn start_of(line: &str, width: usize) -> String {
    line.char_indices().nth(width).map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

fn end_of(line: &str, width: usize) -> String {
    match line.char_indices().nth_back(width - 1) {
        Some((start @ 1.., _)) => format!("…{}", &line[start..]),
        _ => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, word: &str) -> String {
        let start = text.find(word).unwrap() as u64;
        let (excerpt, mark) =
            around(&Spool::Memory(text.into()), Some(start..start + word.len() as u64)).unwrap();
        mark.unwrap().split(&excerpt).join("|")
    }

    #[test]
    fn a_window_has_the_lines_around_the_mark() {
        let lines = String::from_iter((1..=30).map(|number| format!("{number}\r\n")));
        assert_eq!(shown(&lines, "15"), "…\n10\n11\n12\n13\n14\n|15|\n16\n17\n18\n19\n20\n21\n…");
        assert_eq!(shown("å b\n", "b"), "å |b|\n");
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides_of_the_mark() {
        let side = "ö ".repeat(20_000);
        assert_eq!(
            shown(&format!("{side}x {side}"), "x"),
            format!("…{}|x|{}…", "ö ".repeat(20), " ö".repeat(20))
        );
    }
}
