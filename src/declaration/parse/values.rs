//! Parses one item of a line: `TYPE NAMES in RANGE OPTIONS`.

use super::formula::Type;
use super::scanner::{Parsed, Scanner};
use super::{Parser, words};
use crate::declaration::spec::{Form, Graph, Group, Kind, Step};

pub const MAX_DECIMALS: u32 = 18;

impl Parser {
    pub(super) fn values(&mut self, scanner: &mut Scanner) -> Parsed<Vec<Step>> {
        let type_name = (["int", "real", "word", "edge"].into_iter().find(|name| scanner.take_keyword(name)))
            .ok_or_else(|| scanner.expected("int, real, word, edge, repeat, if or require"))?;
        let mut names = Vec::new();
        let mut is_list = false;
        while names.is_empty() || !is_list && scanner.take(",") {
            names.push(scanner.name().ok_or_else(|| scanner.expected("a name"))?);
            is_list = scanner.take("[");
        }
        if is_list {
            self.open_repeat(scanner)?;
            scanner.expect("]")?;
            if names.len() > 1 || scanner.take(",") {
                return Err("a list has to be declared by itself; end the item before it with `;`".into());
            }
            if scanner.take("[") {
                return Err("write a grid as rows of lists: `repeat h: int row[w] in 0..9`".into());
            }
        }
        if !scanner.take_keyword("in") {
            return Err(scanner.expected("`in` and the allowed values"));
        }
        let (mut kind, low, high) = match type_name {
            "word" => words::pattern(scanner, &mut self.spec, &self.scope)
                .map(|(pattern, low, high)| (Kind::Word(pattern), low, high))?,
            "real" => self
                .range(scanner, Type::Real)
                .map(|(low, high)| (Kind::Real { decimals: None }, low, high))?,
            _ => self.range(scanner, Type::Integer).map(|(low, high)| (Kind::Integer, low, high))?,
        };
        let mut group = Group { graph: (type_name == "edge").then(Graph::default), ..Group::default() };
        while let Some(option) = scanner.name() {
            apply(option, scanner, &mut kind, &mut group)?;
        }
        for name in names {
            group.variables.push(self.declare(name, kind.clone(), low.clone(), high.clone())?);
        }
        self.check(&group)?;
        let steps = vec![Step::Values(group)];
        Ok(if is_list { self.close_repeat(steps).into_iter().collect() } else { steps })
    }

    fn check(&self, group: &Group) -> Parsed<()> {
        let first = &self.spec.variables[group.variables[0]];
        let mut bounds =
            first.low.expression.variables().into_iter().chain(first.high.expression.variables());
        let graph = group.graph.unwrap_or_default();
        let cause = if !group.spans_rounds() {
            return Ok(());
        } else if self.scope.is_empty() {
            "`distinct`, `sorted` and `edge` need a list or a repeat; for single values write `require x < y`"
        } else if self.scope.last().is_some_and(|&repeat| self.spec.repeats[repeat].form == Form::If) {
            "under an `if`, `distinct`, `sorted` and `edge` need a list or a repeat of their own"
        } else if bounds.any(|variable| self.spec.variables[variable].scope == self.scope) {
            "`distinct`, `sorted` and `edge` need bounds that are the same in every round; move the rest to a `require`"
        } else if group.graph.is_some() && group.variables.len() != 2 {
            "an edge has two ends: `edge u, v in 1..n`"
        } else if group.sorted && group.variables.len() > 1 {
            "`sorted` takes one variable"
        } else if graph.acyclic && (!graph.directed || graph.loops) {
            "`acyclic` goes with `directed`, and not with `loops`"
        } else if graph.tree && (graph.loops || graph.parallel) {
            "a tree has no loops or parallel edges"
        } else {
            return Ok(());
        };
        Err(cause.into())
    }
}

fn apply(option: &str, scanner: &mut Scanner, kind: &mut Kind, group: &mut Group) -> Parsed<()> {
    match (option, kind, &mut group.graph) {
        ("distinct", _, None) => group.distinct = true,
        ("sorted", _, None) => group.sorted = true,
        ("anycase", Kind::Word(pattern), _) => pattern.any_case = true,
        ("decimals", Kind::Real { decimals }, _) => {
            let count = scanner.numeral().and_then(|numeral| numeral.parse().ok());
            let wanted = format!("`decimals` takes a count from 0 to {MAX_DECIMALS}");
            *decimals = Some(count.filter(|&count| count <= MAX_DECIMALS).ok_or(wanted)?);
        }
        ("tree", _, Some(graph)) => (graph.tree, graph.connected) = (true, true),
        ("connected", _, Some(graph)) => graph.connected = true,
        ("directed", _, Some(graph)) => graph.directed = true,
        ("acyclic", _, Some(graph)) => graph.acyclic = true,
        ("loops", _, Some(graph)) => graph.loops = true,
        ("parallel", _, Some(graph)) => graph.parallel = true,
        (_, kind, graph) => {
            let options = match kind {
                _ if graph.is_some() => "tree, connected, directed, acyclic, loops, parallel",
                Kind::Word(_) => "distinct, sorted, anycase",
                Kind::Real { .. } => "distinct, sorted, decimals",
                Kind::Integer | Kind::Index | Kind::Count => "distinct, sorted",
            };
            return Err(format!(
                "`{option}` is not an option here ({options}); a new item needs a `;` before it"
            ));
        }
    }
    Ok(())
}
