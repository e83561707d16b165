//! Reads a package's YAML files, with errors that name the file and the key.

mod parse;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::base::units::show_size;
use crate::base::{spelling, text};
use crate::formats::Error;
use crate::formats::package::Contents;
use parse::{MAX_YAML_BYTES, Node, explain, parse};

#[derive(Debug, Clone)]
pub struct Document {
    path: PathBuf,
    root: Node,
}

/// A part of a document, with its file and key for error messages.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub path: &'a Path,
    pub key: &'a str,
    node: &'a Node,
}

impl Document {
    /// Reads a file of keys and values, with `{{name}}` replaced by its constant.
    pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Self, Error> {
        let too_large =
            || Error::invalid(path, format!("it is larger than the limit of {}", show_size(MAX_YAML_BYTES)));
        let text = text::read_settings(path).map_err(Error::reading(path))?;
        let text = substitute(&text, constants).ok_or_else(too_large)?;
        let root = parse(&text).map_err(|cause| Error::invalid(path, explain(&cause)))?;
        let document = Self { path: path.to_owned(), root };
        document.root().entries()?;
        Ok(document)
    }

    /// Reads a file of the package, or gives an empty document if there is none.
    pub fn read_or_empty(contents: &Contents, name: &str) -> Result<Self, Error> {
        match contents.find_settings(name)? {
            Some(path) => Self::read(&path, &BTreeMap::new()),
            None => Ok(Self { path: contents.root.join(name), root: Node::Null }),
        }
    }

    pub fn root(&self) -> Value<'_> {
        Value { path: &self.path, key: "", node: &self.root }
    }
}

/// `None` if the result is too large.
pub fn substitute(text: &str, constants: &BTreeMap<String, String>) -> Option<String> {
    crate::base::constants::fill_in(text, constants, MAX_YAML_BYTES)
}

/// `None` if a text becomes too large.
fn substitute_in(node: &Node, constants: &BTreeMap<String, String>) -> Option<Node> {
    let inner = |node| substitute_in(node, constants);
    Some(match node {
        Node::Null => Node::Null,
        Node::Text(text) => Node::Text(substitute(text, constants)?),
        Node::List(items) => Node::List(items.iter().map(inner).collect::<Option<_>>()?),
        Node::Map(entries) => Node::Map(
            entries.iter().map(|(key, node)| Some((key.clone(), inner(node)?))).collect::<Option<_>>()?,
        ),
    })
}

impl<'a> Value<'a> {
    /// The value of a key. An empty one counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        let Node::Map(entries) = self.node else { return None };
        let (key, node) = entries.iter().rfind(|(name, _)| name == key)?;
        (!matches!(node, Node::Null)).then_some(Self { key, node, ..self })
    }

    /// Like [`Self::get`], but an absent key gives an empty map.
    pub fn section(self, key: &str) -> Self {
        self.get(key).unwrap_or(Self { node: &Node::Null, ..self })
    }

    /// Reads a key if it is there.
    pub fn read<T>(self, key: &str, read: impl FnOnce(Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.get(key).map(read).transpose()
    }

    pub fn is_map(self) -> bool {
        matches!(self.node, Node::Map(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.node, Node::List(_))
    }

    /// Whether its key has no value.
    pub fn is_empty(self) -> bool {
        matches!(self.node, Node::Null)
    }

    /// The file whose content this is, as a map or as text, with `{{name}}` replaced by its constant.
    pub fn embedded(self, constants: &BTreeMap<String, String>) -> Result<Document, Error> {
        let root = match substitute_in(self.node, constants).ok_or_else(|| self.invalid("is too large"))? {
            Node::Text(text) => {
                parse(&text).map_err(|cause| self.invalid(format!("is wrong: {}", explain(&cause))))?
            }
            root => root,
        };
        Value { node: &root, ..self }.entries()?;
        Ok(Document { path: self.path.to_owned(), root })
    }

    pub fn entries(self) -> Result<Vec<Self>, Error> {
        match self.node {
            Node::Null => Ok(Vec::new()),
            Node::Map(entries) => Ok(entries.iter().map(|(key, node)| Self { key, node, ..self }).collect()),
            _ => Err(self.must_be("lines of `key: value`")),
        }
    }

    /// A list's items, or else the value alone.
    pub fn items(self) -> Vec<Self> {
        match self.node {
            Node::List(items) => items.iter().map(|node| Self { node, ..self }).collect(),
            _ => vec![self],
        }
    }

    pub fn text(self) -> Result<&'a str, Error> {
        match self.node {
            Node::Text(text) => Ok(text),
            _ => Err(self.must_be("a word or a number")),
        }
    }

    /// A list's items, or the words of a text.
    pub fn words(self) -> Result<Vec<String>, Error> {
        match self.node {
            Node::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            _ => self.items().into_iter().map(|item| item.text().map(str::to_owned)).collect(),
        }
    }

    /// Parses the text. If `parse` gives `None`, the error says that it must be `expected`.
    pub fn parse<T>(self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
        self.text().ok().and_then(parse).ok_or_else(|| self.must_be(expected))
    }

    pub fn number(self) -> Result<f64, Error> {
        self.parse("a number", |text| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, Error> {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let find = |text: &str| choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        self.parse(&format!("one of {}", names.join(", ")), find).map(|(_, choice)| *choice)
    }

    /// Describes the first key that is not among `known`.
    pub fn unknown_key(self, known: &[&str]) -> Result<Option<String>, Error> {
        let unknown = self.entries()?.into_iter().find(|entry| !known.contains(&entry.key));
        Ok(unknown.map(|Self { key, .. }| match spelling::nearest(key, known.iter().copied()) {
            Some(meant) => format!("unknown key `{key}`; did you mean `{meant}`?"),
            None => format!("unknown key `{key}`; remove it"),
        }))
    }

    pub fn refuse_unknown_keys(self, known: &[&str]) -> Result<(), Error> {
        self.unknown_key(known)?.map_or(Ok(()), |fault| Err(Error::invalid(self.path, fault)))
    }

    pub fn must_be(self, expected: &str) -> Error {
        match self.node {
            Node::Text(text) if !self.key.is_empty() => {
                self.invalid(format!("must be {expected}, not `{text:.80}`"))
            }
            _ => self.invalid(format!("must be {expected}")),
        }
    }

    /// An error whose text follows the key's name.
    pub fn invalid(self, fault: impl fmt::Display) -> Error {
        match self.key {
            "" => Error::invalid(self.path, format!("the file {fault}")),
            key => Error::invalid(self.path, format!("`{key}` {fault}")),
        }
    }
}
