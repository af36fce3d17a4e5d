//! The positions of one cycle, written out.

use std::ops::Range;

use crate::solve::best::rule::Rule;
use crate::solve::best::walker::Tally;

/// Each edge leads to an earlier node or to a *cut*. So if the cuts' worths are known, one pass gives all the others.
#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub cells: Vec<Cell>,
    /// Each with the node that it leads to, and its chance.
    pub edges: Vec<(u32, f64)>,
    pub cuts: Vec<u32>,
    /// Of all the nodes' mixes together.
    pub mix_size: usize,
}

#[derive(Clone)]
pub struct Node {
    pub rule: Rule,
    pub cells: Range<usize>,
    pub mix: Range<usize>,
    /// Its position among the cuts, if it is one.
    pub cut: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// For each side, the most that it gains on the way and by leaving the cycle.
    pub most: [f64; 2],
    pub time: f64,
    /// The chance of leaving.
    pub out: f64,
    /// As in [`Tally`].
    pub rounding: f64,
    pub edges: Range<u32>,
}

impl Cell {
    pub fn of(tally: &Tally) -> Cell {
        Cell { most: tally.bounds(), time: tally.time, out: tally.known, rounding: tally.rounding, edges: 0..0 }
    }

    /// Whether it can be taken for ever at no cost to either side, as far as it alone can tell.
    pub fn is_idle(&self) -> bool {
        self.out == 0.0 && self.most == [0.0; 2]
    }
}

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.cells.clear();
        self.edges.clear();
        self.mix_size = 0;
    }

    /// Its cells must follow.
    #[inline]
    pub fn add_node(&mut self, rule: Rule) {
        let (cell, mix) = (self.cells.len(), self.mix_size);
        self.mix_size += rule.mix_size();
        self.nodes.push(Node { rule, cells: cell..cell + rule.cells(), mix: mix..self.mix_size, cut: None });
    }

    #[inline]
    pub fn add_cell(&mut self, cell: Cell, edges: impl Iterator<Item = (u32, f64)>) {
        let first = self.edges.len() as u32;
        edges.for_each(|edge| self.edges.push(edge));
        self.cells.push(Cell { edges: first..self.edges.len() as u32, ..cell });
    }

    /// Must follow the last cell.
    pub fn find_cuts(&mut self) {
        self.cuts.clear();
        for at in 0..self.nodes.len() {
            let cells = self.nodes[at].cells.clone();
            let edges = self.cells[cells.start].edges.start as usize..self.cells[cells.end - 1].edges.end as usize;
            for &(to, _) in self.edges[edges].iter().filter(|(to, _)| *to as usize >= at) {
                self.nodes[to as usize].cut.get_or_insert_with(|| {
                    self.cuts.push(to);
                    self.cuts.len() as u32 - 1
                });
            }
        }
    }

    #[inline]
    pub fn edges_of(&self, cell: &Cell) -> &[(u32, f64)] {
        &self.edges[cell.edges.start as usize..cell.edges.end as usize]
    }

    /// The sum over a cell's edges of their chances times these values.
    #[inline]
    pub fn onward(&self, cell: &Cell, values: &[f64]) -> f64 {
        self.edges_of(cell).iter().fold(0.0, |sum, &(to, chance)| sum + chance * values[to as usize])
    }

    /// The most that a side could gain from any node: what the best way out gives, or 0. There is none if a lap can pay.
    pub fn ceiling(&self, side: usize) -> f64 {
        let paying = self.cells.iter().filter(|cell| cell.most[side] > 0.0);
        paying.map(|cell| cell.most[side] / cell.out * (1.0 + 2.0 * cell.rounding + f64::EPSILON)).fold(0.0, f64::max)
    }

    /// About what one pass costs.
    pub fn work(&self) -> usize {
        4 * self.nodes.len() + 3 * self.cells.len() + self.edges.len()
    }

    /// The nodes that are *drawn in*, and the cells that are *hit*. A cell is hit if it starts so, or if it may lead to a
    /// node that has been drawn in. `is_drawn` is asked about a node, with its cells' hits, until it says yes.
    pub fn attractor(
        &self,
        starts_hit: impl Fn(usize) -> bool,
        mut is_drawn: impl FnMut(usize, &[bool]) -> bool,
    ) -> (Vec<bool>, Vec<bool>) {
        let mut sources: Vec<(u32, u32, u32)> = Vec::with_capacity(self.edges.len());
        for (at, node) in self.nodes.iter().enumerate() {
            for cell in node.cells.clone() {
                sources.extend(self.edges_of(&self.cells[cell]).iter().map(|&(to, _)| (to, at as u32, cell as u32)));
            }
        }
        sources.sort_unstable();
        let (mut drawn, mut hits) =
            (vec![false; self.nodes.len()], Vec::from_iter((0..self.cells.len()).map(starts_hit)));
        let mut queue: std::collections::VecDeque<usize> = (0..self.nodes.len()).collect();
        while let Some(at) = queue.pop_front() {
            if drawn[at] || !is_drawn(at, &hits[self.nodes[at].cells.clone()]) {
                continue;
            }
            drawn[at] = true;
            let first = sources.partition_point(|(to, ..)| (*to as usize) < at);
            for &(_, node, cell) in sources[first..].iter().take_while(|(to, ..)| *to as usize == at) {
                queue.extend((!std::mem::replace(&mut hits[cell as usize], true)).then_some(node as usize));
            }
        }
        (drawn, hits)
    }
}
