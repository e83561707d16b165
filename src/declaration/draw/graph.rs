//! Draws trees and graphs, in time that grows with the edges alone.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::random::{LazyShuffle, Random};
use crate::declaration::spec::Graph;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Starts with 0–1, 1–2 and so on.
    Path,
    /// Starts with 0–1, 0–2 and so on.
    Star,
    Random {
        /// Whether each edge names its lower end first.
        is_ordered: bool,
    },
}

type Edge = [i64; 2];

/// Edges between the vertices from 0. `None` if so many do not fit.
pub fn draw(
    random: &mut Random,
    graph: Graph,
    vertices: i128,
    count: usize,
    layout: Layout,
) -> Option<Vec<Edge>> {
    // Caps the count so that a vertex fits an `i64`, and a pair of them an `i128`.
    let vertices = vertices.min(1 << 62);
    let is_cyclic = graph.directed && !graph.acyclic && !graph.tree;
    let is_random = matches!(layout, Layout::Random { .. });
    let has_tree = graph.connected || !is_random || random.one_in(3);
    let mut edges =
        if has_tree { tree(random, (vertices - 1).min(count as i128), layout) } else { Vec::new() };
    for edge in edges.iter_mut().filter(|_| is_cyclic && is_random) {
        random.shuffle(edge);
    }
    if vertices == 1 && !graph.loops && count > 0 {
        return None;
    }
    let mut used = HashSet::<Edge>::new();
    if edges.len() < count && !graph.parallel {
        used.reserve(count);
        used.extend(&edges);
    }
    let mut pairs = LazyShuffle::new(vertices * vertices, count - edges.len());
    while edges.len() < count {
        let pair =
            if graph.parallel { random.between(0, vertices * vertices - 1) } else { pairs.take(random)? };
        let (from, to) = ((pair / vertices) as i64, (pair % vertices) as i64);
        let edge = if is_cyclic { [from, to] } else { [from.min(to), from.max(to)] };
        if (from != to || graph.loops) && (graph.parallel || used.insert(edge)) {
            edges.push(edge);
        }
    }
    if let Layout::Random { is_ordered } = layout {
        relabel(random, &mut edges, vertices, graph.directed)?;
        edges.iter_mut().filter(|_| is_ordered).for_each(|edge| edge.sort_unstable());
    }
    Some(edges)
}

/// Gives each of the vertices 1 to `last` an earlier one as its parent.
fn tree(random: &mut Random, last: i128, layout: Layout) -> Vec<Edge> {
    type Parent = fn(&mut Random, i128) -> i128;
    let path: Parent = |_, child| child - 1;
    let star: Parent = |_, _| 0;
    let binary: Parent = |_, child| (child - 1) / 2;
    let bushy: Parent = |random, child| random.between(0, child - 1);
    let deep: Parent = |random, child| random.between((child - 3).max(0), child - 1);
    let parent = match layout {
        Layout::Path => path,
        Layout::Star => star,
        Layout::Random { .. } => *random.pick(&[path, star, binary, bushy, bushy, bushy, deep, deep]),
    };
    (1..=last).map(|child| [parent(random, child) as i64, child as i64]).collect()
}

/// Relabels the vertices and shuffles the edges, to hide the order in which the graph was built.
fn relabel(random: &mut Random, edges: &mut [Edge], vertices: i128, is_directed: bool) -> Option<()> {
    let (mut labels, mut shuffle) = (HashMap::default(), LazyShuffle::new(vertices, edges.len()));
    for edge in edges.iter_mut() {
        for end in edge.iter_mut() {
            *end = match labels.entry(*end) {
                Entry::Occupied(label) => *label.get(),
                Entry::Vacant(place) => *place.insert(shuffle.take(random)? as i64),
            };
        }
        if !is_directed {
            random.shuffle(edge);
        }
    }
    random.shuffle(edges);
    Some(())
}
