//! What a statement already holds, and so where the subtask table and the samples go.

use maud::{Markup, html};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::samples::Sample;
use super::words::{self, SectionKind, Words};

/// A statement asks for samples with these, as in a Kattis package.
const NEXT_SAMPLE: &str = "{{nextsample}}";
const REMAINING_SAMPLES: &str = "{{remainingsamples}}";

pub fn strip_sample_marks(text: &str) -> String {
    text.replace(NEXT_SAMPLE, "").replace(REMAINING_SAMPLES, "")
}

/// Places are indices into the document's events.
#[derive(Default)]
pub struct Outline {
    sections: Vec<Section>,
    code_blocks: Vec<CodeBlock>,
    /// The text of the scoring section, with its subheadings.
    scoring_text: String,
    has_scoring_table: bool,
    /// Where it asks for samples, and for how many.
    sample_marks: Vec<(usize, usize)>,
    pub end: usize,
}

struct Section {
    kind: Option<SectionKind>,
    level: usize,
    heading: usize,
    /// Where its content starts.
    content: usize,
}

struct CodeBlock {
    text: String,
    is_in_samples: bool,
}

pub struct Addition {
    pub at: usize,
    pub html: Markup,
}

impl Outline {
    /// `heading` is the place of the heading's events.
    pub fn start_section(&mut self, heading: std::ops::Range<usize>, level: usize, title: &str) {
        let kind = words::section_kind(title);
        self.sections.push(Section { kind, level, heading: heading.start, content: heading.end });
        self.note_block([].iter(), title);
    }

    pub fn note_block<'a>(&mut self, events: impl Iterator<Item = &'a Event<'static>>, text: &str) {
        let (is_in_samples, is_in_scoring) =
            (self.is_in(SectionKind::Samples), self.is_in(SectionKind::Scoring));
        if is_in_scoring {
            self.scoring_text += &format!("{text}\n");
        }
        let mut code = None;
        for event in events {
            match (event, &mut code) {
                (Event::Start(Tag::Table(_)), _) => self.has_scoring_table |= is_in_scoring,
                (Event::Start(Tag::CodeBlock(_)), _) => code = Some(String::new()),
                (Event::Text(text), Some(code)) => code.push_str(text),
                (Event::End(TagEnd::CodeBlock), code) => {
                    self.code_blocks.extend(code.take().map(|text| CodeBlock { text, is_in_samples }));
                }
                _ => {}
            }
        }
    }

    /// The samples that a paragraph asks for go `after` it.
    pub fn note_sample_marks<'a>(&mut self, after: usize, events: impl Iterator<Item = &'a Event<'static>>) {
        self.sample_marks.extend(events.filter_map(|event| match event {
            Event::Text(text) if text.contains(REMAINING_SAMPLES) => Some((after, usize::MAX)),
            Event::Text(text) => Some((after, text.matches(NEXT_SAMPLE).count())),
            _ => None,
        }));
    }

    /// Whether the latest section, or one that encloses it, is of this kind.
    fn is_in(&self, kind: SectionKind) -> bool {
        let mut level = usize::MAX;
        self.sections.iter().rev().any(|section| {
            let encloses = section.level < level;
            level = level.min(section.level);
            encloses && section.kind == Some(kind)
        })
    }

    pub fn has_scoring_table(&self) -> bool {
        self.has_scoring_table
    }

    /// The numbers that the scoring section mentions.
    pub fn scoring_numbers(&self) -> Vec<f64> {
        let words = self.scoring_text.split(|c: char| !c.is_ascii_digit() && !".,".contains(c));
        words.filter_map(|word| word.trim_matches(['.', ',']).replace(',', ".").parse().ok()).collect()
    }

    /// Whether a block of code is this text, or one in the samples' section holds its lines.
    fn shows(&self, text: &str) -> bool {
        let wanted = lines(text);
        wanted.is_empty()
            || self.code_blocks.iter().any(|block| {
                let shown = lines(&block.text);
                shown == wanted || (block.is_in_samples && shown.windows(wanted.len()).any(|it| it == wanted))
            })
    }

    /// The subtask table ends the scoring section, and the samples start theirs. Each gets a section if it has none.
    pub fn place(&self, subtasks: Option<Markup>, samples: &[Sample], words: &Words) -> Vec<Addition> {
        let first = |kinds: &[SectionKind]| {
            self.sections.iter().position(|section| section.kind.is_some_and(|kind| kinds.contains(&kind)))
        };
        // Notes that come before the input's description do not explain the samples.
        let format = self.sections.iter().rposition(|section| section.kind == Some(SectionKind::Format));
        let before = |kinds: &[SectionKind]| {
            let mut later = self.sections[format.unwrap_or(0)..].iter();
            let next = later.find(|section| section.kind.is_some_and(|kind| kinds.contains(&kind)));
            next.map_or(self.end, |section| section.heading)
        };
        let mut additions = Vec::from_iter(subtasks.map(|table| match first(&[SectionKind::Scoring]) {
            Some(own) => Addition { at: self.end_of(own), html: table },
            None => Addition {
                at: before(&[SectionKind::Samples, SectionKind::Notes]),
                html: html! { h2 { (words.scoring) } (table) },
            },
        }));

        let mut numbered = samples.iter().zip(1..);
        for &(at, count) in &self.sample_marks {
            let html = html! { @for (sample, number) in numbered.by_ref().take(count) { (sample.table(number, words)) } };
            additions.push(Addition { at, html });
        }

        let is_missing = |(sample, _): &(&Sample, usize)| !sample.texts().all(|text| self.shows(text));
        let missing = Vec::from_iter(numbered.filter(is_missing));
        let tables = html! { @for (sample, number) in &missing { (sample.table(*number, words)) } };
        let has_own = self.code_blocks.iter().any(|block| block.is_in_samples);
        let last_own = self.sections.iter().rposition(|section| section.kind == Some(SectionKind::Samples));
        additions.extend(match (first(&[SectionKind::Samples]), last_own) {
            _ if missing.is_empty() => None,
            _ if !self.sample_marks.is_empty() => Some(Addition { at: self.end, html: tables }),
            (_, Some(last)) if has_own => Some(Addition { at: self.end_of(last), html: tables }),
            (Some(own), _) => Some(Addition { at: self.sections[own].content, html: tables }),
            _ => Some(Addition {
                at: before(&[SectionKind::Notes]),
                html: html! { h2 { (words.samples) } (tables) },
            }),
        });
        additions
    }

    fn end_of(&self, section: usize) -> usize {
        let next =
            self.sections[section + 1..].iter().find(|next| next.level <= self.sections[section].level);
        next.map_or(self.end, |next| next.heading)
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}
