//! Reads `problem.xml`, with errors that name the line and the element.

use std::fmt::Display;
use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::formats::Error;

const MAX_DEPTH: usize = 32;
const MAX_NODES: u32 = 500_000;

pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>, Error> {
    if nests_too_deeply(text) {
        return Err(Error::invalid(path, format!("it is past the limit of {MAX_DEPTH} nested elements")));
    }
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|cause| {
        Error::invalid(path, format!("it is not XML within the limit of {MAX_NODES} nodes: {cause}"))
    })
}

/// Measures the nesting before parsing, since the parser recurses with no depth limit.
fn nests_too_deeply(mut text: &str) -> bool {
    let mut depth = 0_usize;
    while let Some((_, tag)) = text.split_once('<') {
        let enclosures = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((rest, end)) =
            enclosures.iter().find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)))
        {
            text = rest.split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let end = tag.find(|c| {
            quote = match (quote, c) {
                (None, '"' | '\'') => Some(c),
                (open, _) => open.filter(|&open| open != c),
            };
            quote.is_none() && c == '>'
        });
        let (tag, rest) = tag.split_at(end.unwrap_or(tag.len()));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!tag.ends_with('/'))
        };
        if depth > MAX_DEPTH {
            return true;
        }
        text = rest;
    }
    false
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub path: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    pub fn root(path: &'a Path, document: &'a Document<'a>) -> Self {
        Self { path, node: document.root_element() }
    }

    /// The elements at the end of a route such as `tests/test`.
    pub fn all(self, route: &str) -> Vec<Self> {
        route.split('/').fold(vec![self], |found, name| {
            let children = found.iter().flat_map(|parent| parent.node.children());
            children.filter(|node| node.has_tag_name(name)).map(|node| Self { node, ..self }).collect()
        })
    }

    pub fn first(self, route: &str) -> Option<Self> {
        self.all(route).first().copied()
    }

    pub fn require(self, route: &str) -> Result<Self, Error> {
        self.first(route).ok_or_else(|| self.invalid(format!("has no <{route}>")))
    }

    /// An empty attribute counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn require_attribute(self, name: &str) -> Result<&'a str, Error> {
        self.attribute(name).ok_or_else(|| self.invalid(format!("has no `{name}`")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An error whose text follows the element's name.
    pub fn invalid(self, fault: impl Display) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        Error::invalid(self.path, format!("<{}> on line {line} {fault}", self.node.tag_name().name()))
    }
}
