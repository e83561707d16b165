//! Draws trees and graphs, in time that grows with the edges alone.

use std::collections::{HashMap, HashSet};

use super::random::{Deck, Random};
use crate::declaration::form::Graph;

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

type Edge = [i128; 2];

/// Edges between the vertices from 0. `None` if so many do not fit.
pub fn draw(
    random: &mut Random,
    graph: Graph,
    vertices: i128,
    count: usize,
    layout: Layout,
) -> Option<Vec<Edge>> {
    // So that a pair of vertices fits one integer.
    let vertices = vertices.min(1 << 62);
    let is_cyclic = graph.directed && !graph.acyclic && !graph.tree;
    let is_random = matches!(layout, Layout::Random { .. });
    let has_backbone = graph.connected || !is_random || random.one_in(3);
    let mut edges =
        if has_backbone { tree(random, (vertices - 1).min(count as i128), layout) } else { Vec::new() };
    for edge in edges.iter_mut().filter(|_| is_cyclic && is_random) {
        random.shuffle(edge);
    }
    if vertices == 1 && !graph.loops && count > 0 {
        return None;
    }
    let mut used: HashSet<Edge> =
        if edges.len() < count { edges.iter().copied().collect() } else { HashSet::new() };
    let mut pairs = Deck::new(vertices * vertices);
    while edges.len() < count {
        let pair =
            if graph.parallel { random.between(0, vertices * vertices - 1) } else { pairs.deal(random)? };
        let (from, to) = (pair / vertices, pair % vertices);
        let edge = if is_cyclic { [from, to] } else { [from.min(to), from.max(to)] };
        if (from != to || graph.loops) && (graph.parallel || used.insert(edge)) {
            edges.push(edge);
        }
    }
    if let Layout::Random { is_ordered } = layout {
        disguise(random, &mut edges, vertices, graph.directed)?;
        edges.iter_mut().filter(|_| is_ordered).for_each(|edge| edge.sort_unstable());
    }
    Some(edges)
}

/// Hangs each of the vertices 1 to `last` below an earlier one.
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
    (1..=last).map(|child| [parent(random, child), child]).collect()
}

/// Hides the order in which the graph was built.
fn disguise(random: &mut Random, edges: &mut [Edge], vertices: i128, is_directed: bool) -> Option<()> {
    let (mut labels, mut deck) = (HashMap::new(), Deck::new(vertices));
    for edge in edges.iter_mut() {
        for end in edge.iter_mut() {
            let label = labels.get(end).copied().or_else(|| deck.deal(random))?;
            labels.insert(std::mem::replace(end, label), label);
        }
        if !is_directed {
            random.shuffle(edge);
        }
    }
    random.shuffle(edges);
    Some(())
}
