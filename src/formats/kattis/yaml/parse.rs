//! Parses YAML within limits, keeping every scalar as it was written.

use std::fmt;

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::base::units::MIB;

pub const MAX_YAML_BYTES: u64 = MIB;
const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 1000;
/// Counted after aliases are expanded.
const MAX_VALUES: usize = 100_000;

#[derive(Debug, Clone)]
pub enum Node {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// Parses twice. Asked for "anything", the parser turns `10.0` and `007` into numbers, which would
/// change a constant or an argument. So the first pass finds the shape, and the second asks for text.
pub fn parse(text: &str) -> Result<Node, serde_saphyr::Error> {
    let options = || {
        serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_depth: MAX_DEPTH,
                max_aliases: MAX_ALIASES,
                max_nodes: MAX_VALUES,
                max_total_scalar_bytes: 4 * MAX_YAML_BYTES as usize,
                enforce_alias_anchor_ratio: false,
            },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_VALUES },
            // As in the Python tools that packages are made with.
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
            with_snippet: false,
        }
    };
    match serde_saphyr::from_str_with_options(text, options())? {
        Shape::Null => Ok(Node::Null),
        shape => serde_saphyr::with_deserializer_from_str_with_options(text, options(), |parser| {
            (&shape).deserialize(parser)
        }),
    }
}

/// Says whether a file is too large or malformed. The parser has many errors for each, so this matches their text.
pub fn explain(cause: &serde_saphyr::Error) -> String {
    let cause = cause.to_string();
    if ["budget", "limit"].iter().any(|word| cause.contains(word)) {
        format!("it is past the limits of {MAX_DEPTH} levels, {MAX_ALIASES} aliases and {MAX_VALUES} values")
    } else {
        format!("it is not YAML: {cause}")
    }
}

enum Shape {
    Null,
    Scalar,
    List(Vec<Shape>),
    Map(Vec<Shape>),
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(AnyShape)
    }
}

struct AnyShape;

macro_rules! scalars {
    ($($visit:ident: $kind:ty),*) => {
        $(fn $visit<E>(self, _: $kind) -> Result<Shape, E> { Ok(Shape::Scalar) })*
    };
}

impl<'de> Visitor<'de> for AnyShape {
    type Value = Shape;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text, a list or a map")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    scalars!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Shape, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry::<Option<String>, Shape>().transpose());
        entries.map(|entry| Ok(entry?.1)).collect::<Result<_, _>>().map(Shape::Map)
    }
}

impl<'de> DeserializeSeed<'de> for &Shape {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        match self {
            Shape::Null => IgnoredAny::deserialize(parser).map(|_| Node::Null),
            Shape::Scalar => String::deserialize(parser).map(Node::Text),
            Shape::List(shapes) => parser.deserialize_seq(Known(shapes)),
            Shape::Map(shapes) => parser.deserialize_map(Known(shapes)),
        }
    }
}

/// The shapes of a list's items or a map's values.
struct Known<'a>(&'a [Shape]);

impl<'de> Visitor<'de> for Known<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.0.get(items.len()).unwrap_or(&Shape::Null))? {
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        // BAPCtools lets a numbered case have no key.
        while let Some(key) = map.next_key::<Option<String>>()? {
            let shape = self.0.get(entries.len()).ok_or_else(|| de::Error::custom("a key is repeated"))?;
            entries.push((key.unwrap_or_default(), map.next_value_seed(shape)?));
        }
        Ok(Node::Map(entries))
    }
}
