//! Checks a column's property: that it is distinct, sorted, or a graph.

use foldhash::{HashMap, HashSet};

use super::number::Number;
use super::spec::{Graph, Group, Value};

/// The values of one group in the rounds so far.
///
/// Permutations and graphs are mostly of integers no larger than their length. Those index an array,
/// which stays in the processor's cache long after a hash table has outgrown it.
#[derive(Default)]
pub struct Column {
    /// The integers from 0 up to this one, which it excludes, are their own indices.
    direct: usize,
    previous: Vec<Value>,
    /// Each row is in the first of these three that can hold it.
    seen_direct: Vec<bool>,
    seen_pairs: HashSet<[i64; 2]>,
    seen_rows: HashSet<Vec<Value>>,
    /// The other vertices get their indices as they appear, so that a wide range costs nothing.
    vertices: HashMap<Value, usize>,
    /// A union-find forest over the vertices.
    parents: Vec<usize>,
    joins: usize,
    /// Kept only to look for a cycle.
    edges: Vec<[usize; 2]>,
    edge_set: HashSet<[usize; 2]>,
}

impl Column {
    /// Allocates for `rounds` at once, so that should be no more than the input can hold.
    pub fn new(group: &Group, rounds: usize) -> Self {
        let direct = rounds + 2;
        match group.graph {
            Some(_) => Self { direct, parents: (0..direct).collect(), ..Self::default() },
            None => Self { direct, seen_direct: vec![false; direct], ..Self::default() },
        }
    }

    /// Adds the next round's values, or returns the property that they violate.
    pub fn add(&mut self, group: &Group, row: &[Value]) -> Result<(), &'static str> {
        if let Some(graph) = group.graph {
            let edge = [self.vertex(&row[0]), self.vertex(&row[1])];
            return self.add_edge(graph, edge);
        }
        if group.sorted && *row < *self.previous {
            return Err("less than the one before, but they have to be sorted");
        }
        let is_new = if group.sorted { *row != *self.previous } else { self.insert(row) };
        if group.distinct && !is_new {
            return Err("a repeat of an earlier one, but they have to be distinct");
        }
        if group.sorted {
            row.clone_into(&mut self.previous);
        }
        Ok(())
    }

    /// Checks the finished graph, given how many vertices it should have.
    pub fn finish(&self, graph: Graph, vertices: &Number) -> Result<(), String> {
        let parts = vertices.minus(&self.joins.into());
        if graph.connected && parts > Number::ONE {
            return Err(format!("leave the graph in {parts} parts, but it has to be connected"));
        }
        if graph.acyclic && self.has_directed_cycle() {
            return Err("form a cycle, but the graph has to be acyclic".into());
        }
        Ok(())
    }

    /// Gives whether the row is new.
    fn insert(&mut self, row: &[Value]) -> bool {
        if let [value] = row
            && let Some(index) = self.direct_index(value)
        {
            return !std::mem::replace(&mut self.seen_direct[index], true);
        }
        match (row.len(), integer(&row[0]), integer(&row[row.len() - 1])) {
            (1 | 2, Some(first), Some(last)) => self.seen_pairs.insert([first, last]),
            _ => self.seen_rows.insert(row.to_vec()),
        }
    }

    fn direct_index(&self, value: &Value) -> Option<usize> {
        usize::try_from(integer(value)?).ok().filter(|&index| index < self.direct)
    }

    fn vertex(&mut self, label: &Value) -> usize {
        if let Some(index) = self.direct_index(label) {
            return index;
        }
        *self.vertices.entry(label.clone()).or_insert_with(|| {
            self.parents.push(self.parents.len());
            self.parents.len() - 1
        })
    }

    fn add_edge(&mut self, graph: Graph, [from, to]: [usize; 2]) -> Result<(), &'static str> {
        if from == to && !graph.loops {
            return Err("a loop, which the graph may not have");
        }
        let key = if graph.directed { [from, to] } else { [from.min(to), from.max(to)] };
        if !graph.parallel && !graph.tree && !self.edge_set.insert(key) {
            return Err("a repeat of an earlier edge, which the graph may not have");
        }
        let (from_root, to_root) = (self.root(from), self.root(to));
        if from_root == to_root && graph.tree {
            return Err("an edge that closes a cycle, but the graph has to be a tree");
        }
        self.joins += usize::from(from_root != to_root);
        self.parents[from_root.max(to_root)] = from_root.min(to_root);
        self.edges.extend(graph.acyclic.then_some([from, to]));
        Ok(())
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Kahn's algorithm: removes vertices of in-degree 0. Any that remain lie on or after a cycle.
    fn has_directed_cycle(&self) -> bool {
        let mut targets = vec![Vec::new(); self.parents.len()];
        let mut in_degree = vec![0_usize; self.parents.len()];
        for &[from, to] in &self.edges {
            targets[from].push(to);
            in_degree[to] += 1;
        }
        let mut free: Vec<usize> = (0..in_degree.len()).filter(|&vertex| in_degree[vertex] == 0).collect();
        while let Some(vertex) = free.pop() {
            for &target in &targets[vertex] {
                in_degree[target] -= 1;
                if in_degree[target] == 0 {
                    free.push(target);
                }
            }
        }
        in_degree.iter().any(|&count| count > 0)
    }
}

fn integer(value: &Value) -> Option<i64> {
    let Value::Number(number) = value else { return None };
    number.small()?.try_into().ok()
}
