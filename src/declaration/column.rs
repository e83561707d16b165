//! Checks what a group promises across the rounds of its repeat: distinct, sorted, or a graph.

use std::collections::{HashMap, HashSet};

use super::form::{Graph, Group, Value};
use super::number::Number;

/// The values of one group so far.
#[derive(Default)]
pub struct Column {
    rows: HashSet<Vec<Value>>,
    previous: Option<Vec<Value>>,
    /// Vertices are numbered as they appear, so that a wide range costs nothing.
    vertices: HashMap<Value, usize>,
    /// A union-find forest over the vertices.
    parents: Vec<usize>,
    joins: usize,
    edges: Vec<[usize; 2]>,
    edge_set: HashSet<[usize; 2]>,
}

impl Column {
    /// Takes the next round's values, or says what they break.
    pub fn add(&mut self, group: &Group, row: &[Value]) -> Result<(), &'static str> {
        if let Some(graph) = group.graph {
            let edge = [self.vertex(&row[0]), self.vertex(&row[1])];
            return self.add_edge(graph, edge);
        }
        if group.sorted && self.previous.replace(row.to_vec()).is_some_and(|previous| *row < *previous) {
            return Err("less than the one before, but they have to be sorted");
        }
        if group.distinct && !self.rows.insert(row.to_vec()) {
            return Err("a repeat of an earlier one, but they have to be distinct");
        }
        Ok(())
    }

    /// Says what the finished graph breaks, given how many vertices it should have.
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

    fn vertex(&mut self, label: &Value) -> usize {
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
        self.edges.push([from, to]);
        Ok(())
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Peels off the vertices that nothing points to. A cycle is what remains.
    fn has_directed_cycle(&self) -> bool {
        let mut targets = vec![Vec::new(); self.parents.len()];
        let mut arrivals = vec![0_usize; self.parents.len()];
        for &[from, to] in &self.edges {
            targets[from].push(to);
            arrivals[to] += 1;
        }
        let mut free: Vec<usize> = (0..arrivals.len()).filter(|&vertex| arrivals[vertex] == 0).collect();
        while let Some(vertex) = free.pop() {
            for &target in &targets[vertex] {
                arrivals[target] -= 1;
                if arrivals[target] == 0 {
                    free.push(target);
                }
            }
        }
        arrivals.iter().any(|&count| count > 0)
    }
}
