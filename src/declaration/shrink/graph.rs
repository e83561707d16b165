//! Takes vertices out of the graphs whose size is cut, and writes graphs so that they are easy to read.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::ops::Range;

use super::edit::{Cut, Edit};
use super::input::{Input, List};
use crate::declaration::number::Number;
use crate::declaration::spec::{Graph, Group, Spec, Value};

/// What happens to the edges of a removed vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    /// They are contracted into the nearest remaining vertex, which keeps a tree a tree.
    Contracted,
    Deleted,
}

/// Adds to `edit` what a cut of the cell `size` does to each graph that has that many vertices.
pub fn remove_vertices(spec: &Spec, input: &Input, edit: &mut Edit, size: usize, cut: Cut, edges: Edges) {
    let variable = input.cells[size].variable;
    let next = input.cells.iter().skip(size + 1).position(|cell| cell.variable == variable);
    let in_force = size + 1..=next.map_or(usize::MAX, |next| size + 1 + next);
    for (at, list) in input.lists.iter().enumerate().filter(|(_, list)| in_force.contains(&list.cells_before))
    {
        let repeat = &spec.repeats[list.repeat];
        let has_size =
            |group: &&Group| spec.variables[group.variables[0]].high.expression.variables() == [variable];
        let Some((group, graph)) =
            repeat.columns().filter(has_size).find_map(|group| Some((group, group.graph?)))
        else {
            continue;
        };
        let kept = rewire(input, edit, list, (group, graph), cut.start..cut.start + cut.length, edges);
        let counter = repeat.count.expression.variables().into_iter().rfind(|&other| other != variable);
        let before = &input.cells[..list.cells_before];
        if let Some(counter) = before.iter().rposition(|cell| Some(cell.variable) == counter) {
            let count = before[counter].whole() - (list.rounds.len() - kept.len()) as i128;
            edit.values.insert(counter, Value::Number(Number::Small(count)));
        }
        edit.rounds.insert(at, kept);
    }
}

/// Renumbers the ends of the edges, and gives the rounds that stay.
fn rewire(
    input: &Input,
    edit: &mut Edit,
    list: &List,
    (group, graph): (&Group, Graph),
    gone: Range<i128>,
    edges: Edges,
) -> Vec<Range<usize>> {
    let (cells, old) = ends(input, list, group);
    let replacements = if edges == Edges::Contracted { replacements(&old, &gone) } else { HashMap::new() };
    let renumbered = |vertex: i128| {
        let vertex = if gone.contains(&vertex) { *replacements.get(&vertex)? } else { vertex };
        Some(if vertex < gone.start { vertex } else { vertex - (gone.end - gone.start) })
    };
    let (mut kept, mut used) = (Vec::new(), HashSet::new());
    for ((round, cells), [old_from, old_to]) in list.rounds.iter().zip(cells).zip(old) {
        let Some((from, to)) = renumbered(old_from).zip(renumbered(old_to)) else { continue };
        let ordered = [from.min(to), from.max(to)];
        let is_new = graph.parallel || used.insert(if graph.directed { [from, to] } else { ordered });
        if is_new && (from != to || old_from == old_to) {
            // Keeps the lower end first, since a condition may ask for that.
            let ends = if old_from < old_to && !graph.directed { ordered } else { [from, to] };
            set_ends(input, edit, cells, ends);
            kept.push(round.clone());
        }
    }
    kept
}

/// For each removed vertex, the nearest remaining one.
fn replacements(edges: &[[i128; 2]], gone: &Range<i128>) -> HashMap<i128, i128> {
    let (mut neighbours, mut waiting) = (HashMap::<i128, Vec<i128>>::new(), VecDeque::new());
    for (from, to) in edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).filter(|(_, to)| gone.contains(to)) {
        if gone.contains(&from) {
            neighbours.entry(from).or_default().push(to);
        } else {
            waiting.push_back((to, from));
        }
    }
    let mut replacements = HashMap::new();
    while let Some((vertex, replacement)) = waiting.pop_front() {
        replacements.entry(vertex).or_insert(replacement);
        waiting.extend(neighbours.remove(&vertex).into_iter().flatten().map(|next| (next, replacement)));
    }
    replacements
}

/// Edits that sort a list's edges: with the vertices as they are, and renumbered breadth-first from the first
/// vertex and from the one of highest degree.
pub fn normalised(spec: &Spec, input: &Input, at: usize) -> Vec<Edit> {
    let Some(list) = input.lists.get(at) else { return Vec::new() };
    let Some((group, graph)) =
        spec.repeats[list.repeat].columns().find_map(|group| Some((group, group.graph?)))
    else {
        return Vec::new();
    };
    let (cells, edges) = ends(input, list, group);
    let mut neighbours = BTreeMap::<i128, Vec<i128>>::new();
    for (from, to) in edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        neighbours.entry(from).or_default().push(to);
    }
    let hub = neighbours.iter().rev().max_by_key(|(_, others)| others.len()).map(|(&vertex, _)| vertex);
    let edit = |root: Option<i128>| {
        let numbers = root.map(|root| numbered_by_bfs(&neighbours, root)).unwrap_or_default();
        let mut rounds = Vec::from_iter(edges.iter().zip(0..).map(|(edge, round): (_, usize)| {
            let [from, to] = edge.map(|vertex| numbers.get(&vertex).copied().unwrap_or(vertex));
            (if graph.directed { [from, to] } else { [from.min(to), from.max(to)] }, round)
        }));
        rounds.sort_unstable();
        let order = rounds.iter().map(|&(_, round)| list.rounds[round].clone());
        let mut edit = Edit { rounds: [(at, order.collect())].into(), ..Edit::default() };
        rounds.into_iter().for_each(|(edge, round)| set_ends(input, &mut edit, cells[round], edge));
        edit
    };
    [hub, Some(0), None].map(edit).into()
}

fn numbered_by_bfs(neighbours: &BTreeMap<i128, Vec<i128>>, root: i128) -> HashMap<i128, i128> {
    let mut numbers = HashMap::new();
    for &start in [root].iter().chain(neighbours.keys()) {
        let mut waiting = VecDeque::from([start]);
        while let Some(vertex) = waiting.pop_front() {
            if !numbers.contains_key(&vertex) {
                numbers.insert(vertex, numbers.len() as i128);
                waiting.extend(neighbours.get(&vertex).into_iter().flatten());
            }
        }
    }
    numbers
}

/// For each round, the cells of its edge, and their vertices counted from 0.
fn ends(input: &Input, list: &List, group: &Group) -> (Vec<[usize; 2]>, Vec<[i128; 2]>) {
    let of_round =
        |round| Some([input.cell_of(group.variables[0], round)?, input.cell_of(group.variables[1], round)?]);
    let cells: Vec<[usize; 2]> = list.rounds.iter().filter_map(of_round).collect();
    let edges = cells.iter().map(|ends| ends.map(|cell| input.cells[cell].excess())).collect();
    (cells, edges)
}

fn set_ends(input: &Input, edit: &mut Edit, cells: [usize; 2], edge: [i128; 2]) {
    for (cell, end) in cells.into_iter().zip(edge) {
        edit.values.insert(cell, Value::Number(input.cells[cell].low.plus(&Number::Small(end))));
    }
}
