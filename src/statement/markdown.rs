//! Reads the setter's Markdown into events that are safe to write as HTML.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};
use regex_lite::Regex;

use super::outline::{Addition, Outline, strip_sample_marks};
use super::raw_html::RawHtml;
use super::{Notices, escape, is_safe_link, math, pictures, prepass, words};
use crate::model::Problem;

const OPTIONS: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

/// A dollar sign with a formula's notation after it, or a common command that is not the start of a Windows path.
static STRAY_LATEX: LazyLock<Regex> = LazyLock::new(|| {
    let command = r"\\(?:[lgn]eq?|[lc]?dots|cdot|times|frac|sqrt|sum|begin)(?:\b|_)";
    Regex::new(&format!(r"^\$\$|\$[^$]*(?:[\^{{}}]|\w_\w|\\[a-zA-Z])|{command}"))
        .expect("the pattern is valid")
});

pub struct Document {
    /// The heading that it starts with.
    pub title: Option<Title>,
    pub outline: Outline,
    events: Vec<Event<'static>>,
}

pub struct Title {
    pub html: String,
    pub text: String,
}

/// Makes the parts that Markdown and raw HTML have in common.
pub struct Parts<'a, 'b> {
    problem: &'a Problem,
    /// Where links to pictures start from.
    folder: &'a Path,
    notices: &'a mut Notices<'b>,
    /// The line that is being read, from 1.
    pub line: usize,
}

pub fn read(markdown: &str, problem: &Problem, folder: &Path, notices: &mut Notices) -> Document {
    let markdown = prepass::mend(markdown, OPTIONS);
    let line_ends = Vec::from_iter(markdown.match_indices('\n').map(|(at, _)| at));
    let locate = |(event, range): (Event, Range<usize>)| {
        (event.into_static(), 1 + line_ends.partition_point(|&end| end < range.start))
    };
    let events = TextMergeWithOffset::new(Parser::new_ext(&markdown, OPTIONS).into_offset_iter());
    let parsed = Vec::from_iter(events.map(locate));
    let mut reader = Reader { parts: Parts { problem, folder, notices, line: 1 }, raw: RawHtml::default() };
    let mut document = Document { title: None, outline: Outline::default(), events: Vec::new() };
    let mut rest = &parsed[..];
    while !rest.is_empty() {
        let block = take_element(&mut rest);
        let text = plain_text(block);
        let level = match block[0].0 {
            Event::Start(Tag::Heading { level, .. }) => Some(level),
            _ => None,
        };
        let is_first = document.title.is_none() && document.events.iter().all(is_blank);
        if is_first && level.is_some_and(|level| is_title(level, &text, problem)) {
            let html = to_html(reader.convert(content(block))) + &reader.raw.close_all();
            document.title = Some(Title { html, text });
            continue;
        }
        if let Some(level) = level {
            // What is added before a heading must not land in an element that was left open.
            document.events.push(Event::Html(reader.raw.close_all().into()));
            let start = document.events.len();
            document.events.extend(reader.convert(block));
            document.outline.start_section(start..document.events.len(), level as usize, &text);
        } else if block[0].0 == Event::Start(Tag::Paragraph)
            && let Some(prose) = without_sample_marks(block)
        {
            document.events.extend(reader.convert(&prose));
            document.outline.note_block([].iter(), &text);
            document.outline.note_sample_marks(document.events.len(), block.iter().map(|(event, _)| event));
        } else {
            document.outline.note_block(block.iter().map(|(event, _)| event), &text);
            document.events.extend(reader.convert(block));
        }
    }
    document.events.push(Event::Html(reader.raw.close_all().into()));
    document.outline.end = document.events.len();
    document
}

impl Document {
    pub fn into_html(mut self, mut additions: Vec<Addition>) -> String {
        additions.sort_by_key(|addition| addition.at);
        for Addition { at, html } in additions.into_iter().rev() {
            self.events.insert(at, Event::Html(html.into_string().into()));
        }
        to_html(self.events)
    }
}

/// An event, and the line on which it starts.
type Located = (Event<'static>, usize);

struct Reader<'a, 'b> {
    parts: Parts<'a, 'b>,
    raw: RawHtml,
}

impl Reader<'_, '_> {
    fn convert(&mut self, mut rest: &[Located]) -> Vec<Event<'static>> {
        let (mut events, mut is_link_kept) = (Vec::new(), true);
        let html = |html: String| Event::InlineHtml(html.into());
        while let Some((event, line)) = rest.first() {
            self.parts.line = *line;
            if let Event::Start(tag @ (Tag::Image { .. } | Tag::HtmlBlock | Tag::CodeBlock(_))) = event {
                events.push(html(self.whole_element(tag, &plain_text(take_element(&mut rest)))));
                continue;
            }
            rest = &rest[1..];
            events.push(match event.clone() {
                // GitHub also takes $`x`$.
                Event::InlineMath(latex) => html(self.parts.formula(latex.trim_matches('`'), false)),
                Event::DisplayMath(latex) => html(self.parts.formula(&latex, true)),
                Event::Html(raw) | Event::InlineHtml(raw) => html(self.raw.clean(&raw, &mut self.parts)),
                Event::Start(Tag::Link { link_type, ref dest_url, .. }) => {
                    is_link_kept = link_type == LinkType::Email || self.parts.keeps_link(dest_url);
                    if is_link_kept { event.clone() } else { continue }
                }
                Event::End(TagEnd::Link) if !is_link_kept => continue,
                // The title is the only top heading.
                Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => html("<h2>".into()),
                Event::End(TagEnd::Heading(HeadingLevel::H1)) => html("</h2>\n".into()),
                Event::Text(text) => {
                    self.parts.check_prose(&text);
                    Event::Text(text)
                }
                other => other,
            });
        }
        events
    }

    fn whole_element(&mut self, tag: &Tag, text: &str) -> String {
        match tag {
            Tag::Image { dest_url, .. } => self.parts.picture(dest_url, text, ""),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) if &**language == "math" => {
                self.parts.formula(text, true)
            }
            Tag::CodeBlock(_) => format!("<pre><code>{}</code></pre>\n", escape(text)),
            _ => self.raw.clean(text, &mut self.parts),
        }
    }
}

impl Parts<'_, '_> {
    pub fn warn(&mut self, message: &str) {
        self.notices.at_line(self.line, message);
    }

    pub fn formula(&mut self, latex: &str, is_display: bool) -> String {
        math::to_mathml(latex, is_display).unwrap_or_else(|cause| {
            self.warn(&format!("a formula does not parse, so it is shown as written: {cause}"));
            let dollars = if is_display { "$$" } else { "$" };
            format!("<code class=\"unparsed\">{dollars}{}{dollars}</code>", escape(latex))
        })
    }

    /// `attributes` is HTML.
    pub fn picture(&mut self, link: &str, description: &str, attributes: &str) -> String {
        match pictures::inline(self.problem, self.folder, link) {
            Ok(data) => format!("<img src=\"{data}\" alt=\"{}\"{attributes}>", escape(description)),
            Err(cause) => {
                let name = String::from_iter(link.chars().take(100));
                self.warn(&format!("the picture {name} is left out: {cause}"));
                escape(description)
            }
        }
    }

    pub fn keeps_link(&mut self, link: &str) -> bool {
        let is_safe = is_safe_link(link);
        if !is_safe {
            self.warn(&format!("the link to {link} is left as text, since it is not a web address"));
        }
        is_safe
    }

    fn check_prose(&mut self, text: &str) {
        if strip_sample_marks(text) != text {
            self.warn(
                "no sample can go here; ask for it in a paragraph of its own, outside lists and quotes",
            );
        }
        if STRAY_LATEX.is_match(text) {
            self.warn(
                "a formula does not parse, so it is shown as written: it needs paired braces, and $ signs with no \
                 space just inside them; in a table, write | as \\vert",
            );
        }
    }
}

/// `None` if the paragraph has no mark. A mark in code is text.
fn without_sample_marks(paragraph: &[Located]) -> Option<Vec<Located>> {
    let strip = |(event, line): &Located| match event {
        Event::Text(text) => (Event::Text(strip_sample_marks(text).into()), *line),
        other => (other.clone(), *line),
    };
    Some(Vec::from_iter(paragraph.iter().map(strip))).filter(|stripped| stripped != paragraph)
}

/// A top heading that names no usual section, or any heading that repeats the problem's title.
fn is_title(level: HeadingLevel, text: &str, problem: &Problem) -> bool {
    problem.title.as_ref().is_some_and(|title| title.to_lowercase() == text.to_lowercase())
        || (level == HeadingLevel::H1 && words::section_kind(text).is_none())
}

/// Takes the first event, and if it starts an element, all up to its end.
fn take_element<'a>(rest: &mut &'a [Located]) -> &'a [Located] {
    let mut depth = 0;
    let last = rest.iter().position(|(event, _)| {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    });
    let (element, after) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
    *rest = after;
    element
}

fn content(element: &[Located]) -> &[Located] {
    &element[1..element.len() - 1]
}

fn plain_text(events: &[Located]) -> String {
    let texts = events.iter().map(|(event, _)| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) | Event::Html(text) => &**text,
        Event::SoftBreak
        | Event::HardBreak
        | Event::End(TagEnd::TableCell | TagEnd::Item | TagEnd::Paragraph) => " ",
        _ => "",
    });
    texts.collect()
}

/// What a comment leaves.
fn is_blank(event: &Event) -> bool {
    matches!(event, Event::InlineHtml(html) if html.trim().is_empty())
}

fn to_html(events: Vec<Event>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
