//! The passes that drop rounds, letters and vertices, or put rounds in order.

use super::edit::{Cut, Edit};
use super::graph::{self, Edges};
use super::{Shrinker, Simplified, Stop, scales};
use crate::declaration::number::Number;
use crate::declaration::spec::{Kind, Value};

/// A cut this short is tried at every position, since a size may have to stay even, say.
const SHORT_CUT: i128 = 3;
/// Only inputs up to this weight are reordered, since order makes only a short input easier to read.
const MAX_REORDER_WEIGHT: usize = 60;

impl Shrinker<'_> {
    /// Tries to lower each count and length. A cut does not move earlier cells, so the index stays valid.
    pub(super) fn cut_sizes(&mut self) -> Result<(), Stop> {
        let (mut at, mut uncut) = (0, 0);
        while let Some(cell) = self.input.cells.get(at).filter(|_| uncut < self.breadth()) {
            let (excess, before) = (cell.excess(), self.successes);
            if excess > 0 && cell.can_be_cut(self.spec, &self.is_size) {
                let long = scales(excess).filter(|&length| length > SHORT_CUT);
                for length in [excess].into_iter().chain(long).chain((1..=SHORT_CUT).rev()) {
                    self.sweep(at, length)?;
                }
                uncut += usize::from(self.successes == before);
            }
            at += 1;
        }
        Ok(())
    }

    /// Tries cuts of one length, from the end to the start.
    fn sweep(&mut self, at: usize, length: i128) -> Result<(), Stop> {
        let mut start = i128::MAX;
        while self.input.cells[at].excess() >= length {
            let last = (self.input.cells[at].whole() - length).max(0);
            start = start.min(last);
            self.cut(at, start, length)?;
            if start == 0 {
                break;
            }
            let stride = if length <= SHORT_CUT { 1 } else { length };
            start = (start - stride.max(last / self.breadth() as i128)).max(0);
        }
        Ok(())
    }

    /// Tries one cut. The spec does not say whether a value bounded by a size is a position, so each reading
    /// is tried.
    fn cut(&mut self, at: usize, start: i128, length: i128) -> Simplified {
        let spec = self.spec;
        let has_graph = spec.columns().any(|group| group.graph.is_some());
        let has_positions = (spec.variables.iter()).any(|variable| {
            matches!(variable.kind, Kind::Integer) && variable.high.expression.constant().is_none()
        });
        let readings = [
            (true, Some(0), Edges::Contracted),
            (has_graph, Some(0), Edges::Deleted),
            (has_positions, None, Edges::Contracted),
            (has_positions && !has_graph, Some(1), Edges::Contracted),
        ];
        for (_, positions_from, edges) in readings.into_iter().filter(|(applies, ..)| *applies) {
            let (cut, cell) = (Cut { start, length, positions_from }, &self.input.cells[at]);
            let mut edit = Edit { cut: Some(cut), ..Edit::default() };
            let value = match &cell.value {
                Value::Word(word) => edit.shortened(word, (cell.whole() - length) as usize),
                Value::Number(size) => Value::Number(size.minus(&Number::Small(length))),
            };
            edit.values.insert(at, value);
            if has_graph {
                graph::remove_vertices(spec, &self.input, &mut edit, at, cut, edges);
            }
            if self.attempt(edit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn normalise_graphs(&mut self) -> Result<(), Stop> {
        for list in 0..self.input.lists.len().min(self.breadth()) {
            for edit in graph::normalised(self.spec, &self.input, list) {
                // Stops at a success, since the other edits were made for the previous input.
                if self.attempt(edit)? {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn reorder(&mut self) -> Result<(), Stop> {
        if self.input.weight > MAX_REORDER_WEIGHT {
            return Ok(());
        }
        let lists = self.input.lists.iter().enumerate();
        let neighbours = lists.flat_map(|(at, list)| (1..list.rounds.len()).map(move |round| (at, round)));
        for (at, round) in Vec::from_iter(neighbours.take(MAX_REORDER_WEIGHT)) {
            let Some(list) = self.input.lists.get(at).filter(|list| round < list.rounds.len()) else {
                continue;
            };
            let mut rounds = list.rounds.clone();
            rounds.swap(round - 1, round);
            self.attempt(Edit { rounds: [(at, rounds)].into(), ..Edit::default() })?;
        }
        Ok(())
    }
}
