//! Rewrites the HTML in a statement. No byte of it is copied: known tags are written anew, and the rest is text.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{Event, Options, Parser};

use super::markdown::Parts;
use super::{escape, prepass};

const KEPT: [&str; 48] = [
    "a",
    "abbr",
    "b",
    "big",
    "blockquote",
    "caption",
    "center",
    "cite",
    "code",
    "dd",
    "del",
    "details",
    "div",
    "dl",
    "dt",
    "em",
    "figcaption",
    "figure",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "i",
    "ins",
    "kbd",
    "li",
    "mark",
    "ol",
    "p",
    "pre",
    "s",
    "samp",
    "small",
    "span",
    "strong",
    "sub",
    "summary",
    "sup",
    "table",
    "tbody",
    "td",
    "th",
    "thead",
    "tr",
    "tt",
    "u",
    "ul",
];
const EMPTY: [&str; 3] = ["br", "hr", "img"];
/// The content of these is code, and goes with them.
const CODE: [&str; 2] = ["script", "style"];
const KEPT_ATTRIBUTES: [&str; 7] = ["align", "colspan", "height", "rowspan", "start", "title", "width"];

#[derive(Default)]
pub struct RawHtml {
    /// The elements that are open, outermost first.
    open: Vec<&'static str>,
    /// The names of the elements that were left out, whose end tags are too.
    left_out: Vec<String>,
}

impl RawHtml {
    pub fn clean(&mut self, raw: &str, parts: &mut Parts) -> String {
        let (mut html, mut is_code, first_line) = (String::new(), false, parts.line);
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let (mut counted, bytes) = (0, raw.as_bytes());
        for Ok(token) in Tokenizer::new_with_emitter(raw, emitter) {
            let span = match &token {
                Token::StartTag(tag) => tag.span,
                Token::EndTag(tag) => tag.span,
                Token::String(text) => text.span,
                _ => continue,
            };
            parts.line +=
                memchr::memchr_iter(b'\n', bytes.get(counted..span.start).unwrap_or_default()).count();
            counted = counted.max(span.start);
            let as_text = || escape(raw.get(span.start..span.end).unwrap_or_default());
            match token {
                Token::StartTag(tag) => {
                    is_code = CODE.iter().any(|name| name.as_bytes() == &tag.name[..]);
                    html += &self.start(&tag, parts).unwrap_or_else(as_text);
                }
                Token::EndTag(tag) => {
                    is_code = false;
                    html += &self.end(&String::from_utf8_lossy(&tag.name)).unwrap_or_else(as_text);
                }
                Token::String(text) if !is_code => html += &self.text(&String::from_utf8_lossy(&text), parts),
                _ => {}
            }
        }
        parts.line = first_line;
        html
    }

    pub fn close_all(&mut self) -> String {
        self.close_from(0)
    }

    fn close_from(&mut self, depth: usize) -> String {
        self.open.drain(depth..).rev().map(|name| format!("</{name}>")).collect()
    }

    /// `None` if it only looks like a tag, as in `vector<int>` and `a<b and c>d`.
    fn start(&mut self, tag: &StartTag<usize>, parts: &mut Parts) -> Option<String> {
        let name = String::from_utf8_lossy(&tag.name);
        let value = |key: &str| tag.attributes.get(key.as_bytes()).map(|it| String::from_utf8_lossy(it));
        let has_values = tag.attributes.values().any(|value| !value.is_empty());
        let Some(known) = known(&name) else {
            if !has_values && !CODE.contains(&&*name) {
                return None;
            }
            parts.warn(&format!("<{name}> is left out; only HTML for text, tables and pictures is kept"));
            self.left_out.push(name.into_owned());
            return Some(String::new());
        };
        if !tag.attributes.is_empty() && !has_values && known != "details" {
            return None;
        }
        let attribute = |key: &&str| Some(format!(" {key}=\"{}\"", escape(&value(key)?)));
        let mut attributes = String::from_iter(KEPT_ATTRIBUTES.iter().filter_map(attribute));
        match known {
            "img" => {
                let [link, description] = ["src", "alt"].map(|key| value(key).unwrap_or_default());
                return Some(parts.picture(&link, &description, &attributes));
            }
            "a" if value("href").is_some_and(|link| parts.keeps_link(&link)) => {
                attributes.extend(attribute(&"href"));
            }
            // A closed one would not be printed.
            "details" => attributes += " open",
            _ => {}
        }
        if !EMPTY.contains(&known) {
            self.open.push(known);
        }
        Some(format!("<{known}{attributes}>"))
    }

    fn end(&mut self, name: &str) -> Option<String> {
        let Some(known) = known(name) else {
            return self.left_out.iter().any(|it| it == name).then(String::new);
        };
        let depth = self.open.iter().rposition(|&open| open == known);
        Some(self.close_from(depth.unwrap_or(self.open.len())))
    }

    /// The text between tags, in which formulas count as they do in Markdown.
    fn text(&self, text: &str, parts: &mut Parts) -> String {
        if !text.contains('$') || self.open.iter().any(|name| matches!(*name, "pre" | "code")) {
            return escape(text);
        }
        // On one line and after a letter, nothing can start a block of Markdown.
        let line = format!("x {}", text.replace('\n', " "));
        let (mut html, mut copied) = (String::new(), "x ".len());
        for (event, range) in Parser::new_ext(&line, Options::ENABLE_MATH).into_offset_iter() {
            let formula = match event {
                Event::InlineMath(latex) if !prepass::is_two_prices(&line, range.clone()) => {
                    parts.formula(&latex, false)
                }
                Event::DisplayMath(latex) => parts.formula(&latex, true),
                _ => continue,
            };
            html += &(escape(&line[copied..range.start]) + &formula);
            copied = range.end;
        }
        html + &escape(&line[copied..])
    }
}

fn known(name: &str) -> Option<&'static str> {
    let name = if name == "h1" { "h2" } else { name };
    KEPT.into_iter().chain(EMPTY).find(|known| *known == name)
}
