//! The linear step: if each visit to a cut gains some amount, what does each cut come to in all before the cycle is left?
//!
//! A few cuts are solved directly. Many are swept, or eliminated if the cycle drains slowly. The answer need not be exact,
//! since it only corrects a guess that is then checked.

use super::graph::Graph;
use crate::solve::basics::{Meter, Solved, Stop, UNDERFLOW};
use crate::solve::flow::SparseMatrix;

#[derive(Default)]
pub struct Linear {
    rows: Vec<f64>,
    /// Whether the rows are those of the present weights, with the cuts eliminated.
    is_eliminated: bool,
    /// Whether sweeping this graph has been too slow.
    pub is_slow: bool,
}

/// A graph in which each cell is taken with a known chance.
pub struct Played<'g> {
    pub graph: &'g Graph,
    pub weights: &'g [f64],
    /// A further chance of leaving at each cut.
    pub leak: f64,
}

const FIRST_SWEEPS: usize = 300;
/// Sweeping goes on until it has taken the amounts down by this factor.
const PROGRESS: f64 = 1e-5;

impl Played<'_> {
    /// Gives a node's chance of leaving, and calls `each` with each of its edges.
    #[inline]
    fn edges_of(&self, node: usize, mut each: impl FnMut(usize, f64)) -> f64 {
        let (cells, mut out) = (self.graph.nodes[node].cells.clone(), 0.0);
        for (cell, &weight) in self.graph.cells[cells.clone()].iter().zip(&self.weights[cells]).filter(|it| *it.1 > 0.0)
        {
            out += weight * cell.out;
            self.graph.edges_of(cell).iter().for_each(|&(to, chance)| each(to as usize, weight * chance));
        }
        out
    }

    fn is_left(&self) -> bool {
        let Played { graph, weights, .. } = self;
        let is_drawn = |at: usize, hits: &[bool]| {
            graph.nodes[at].cells.clone().zip(hits).any(|(it, hit)| *hit && weights[it] > 0.0)
        };
        !graph.attractor(|cell| graph.cells[cell].out > 0.0, is_drawn).0.contains(&false)
    }
}

impl Linear {
    /// Must be called whenever the graph or the weights change. A leak is too small to matter unless the cycle is slow.
    #[inline]
    pub fn forget(&mut self) {
        self.is_eliminated = false;
    }

    /// Turns the amounts into the totals, and says whether there are any: there are none if the cycle may never be left.
    /// No amount that is smaller than its `noise` matters.
    pub fn solve(&mut self, played: &Played, amounts: &mut [f64], noise: &[f64], meter: &mut Meter) -> Solved<bool> {
        meter.work(played.graph.work() * (1 + amounts.len().min(32) / 4))?;
        match amounts.len() {
            ..2 => Ok(self.directly::<2>(played, amounts)),
            2..4 => Ok(self.directly::<4>(played, amounts)),
            4..8 => Ok(self.directly::<8>(played, amounts)),
            8..32 if played.graph.nodes.len() < 50_000 => Ok(self.directly::<32>(played, amounts)),
            _ => self.by_sweeps(played, amounts, noise, meter),
        }
    }

    fn directly<const WIDTH: usize>(&mut self, played: &Played, amounts: &mut [f64]) -> bool {
        let (nodes, count) = (played.graph.nodes.len(), amounts.len());
        if !self.is_eliminated {
            self.rows.resize(WIDTH * (nodes + count), 0.0);
            self.is_eliminated = eliminate::<WIDTH>(played, self.rows.as_chunks_mut().0);
        }
        let cuts = &self.rows.as_chunks::<WIDTH>().0[nodes..][..count];
        for (turn, row) in cuts.iter().enumerate() {
            amounts[turn] =
                (0..turn).fold(amounts[turn], |sum, earlier| sum + row[earlier] * amounts[earlier]) * row[turn];
        }
        for (turn, row) in cuts.iter().enumerate().rev() {
            amounts[turn] = (turn + 1..count).fold(amounts[turn], |sum, later| sum + row[later] * amounts[later]);
        }
        self.is_eliminated
    }

    fn by_sweeps(&mut self, played: &Played, amounts: &mut [f64], noise: &[f64], meter: &mut Meter) -> Solved<bool> {
        let (graph, mut sweeper) = (played.graph, Sweeper::new(played, amounts, noise));
        let slow = |stop| if matches!(stop, Stop::TooLarge(_)) { Stop::SlowCycle(graph.nodes.len()) } else { stop };
        // With a leak, a rough answer will do.
        if !sweeper.sweep(if self.is_slow { 0 } else { FIRST_SWEEPS }, meter)? && (played.leak == 0.0 || self.is_slow) {
            meter.work(20 * graph.work())?;
            if played.leak == 0.0 && !played.is_left() {
                return Ok(false);
            }
            let matrix = SparseMatrix::by_rows(graph.nodes.len(), meter, |at, edges| {
                let leak = if graph.nodes[at].cut.is_some() { played.leak } else { 0.0 };
                played.edges_of(at, |to, share| edges.push((to, share))) + leak
            })?;
            let is_affordable = matrix.work < meter.work_left / 8 && matrix.bytes < meter.bytes_left;
            let sweeps = if is_affordable { matrix.work as usize / sweeper.work() } else { usize::MAX };
            if !sweeper.sweep(if self.is_slow && is_affordable { 0 } else { sweeps }, meter).map_err(slow)? {
                meter.work(matrix.work as usize).map_err(slow)?;
                (self.is_slow, sweeper.totals) = (true, std::mem::take(&mut sweeper.amounts));
                matrix.eliminate()?.totals(&mut sweeper.totals);
            }
        }
        amounts.iter_mut().zip(&graph.cuts).for_each(|(amount, &node)| *amount = sweeper.totals[node as usize]);
        Ok(true)
    }
}

/// Each node gets a row: its chance of coming next to each cut, and last that of leaving. The cuts' own rows follow, and are
/// eliminated without a subtraction, as in `flow/dense`. Each is left with 1 over its chance of leaving on the diagonal.
/// Says whether each has such a chance.
fn eliminate<const WIDTH: usize>(played: &Played, rows: &mut [[f64; WIDTH]]) -> bool {
    let graph = played.graph;
    let (rows, cuts) = rows.split_at_mut(graph.nodes.len());
    for (cut, &node) in graph.cuts.iter().enumerate() {
        rows[node as usize] = std::array::from_fn(|at| f64::from(at == cut));
    }
    for (at, node) in graph.nodes.iter().enumerate() {
        let mut row = [0.0; WIDTH];
        let out = played.edges_of(at, |to, share| row = std::array::from_fn(|it| row[it] + share * rows[to][it]));
        let out = out + if node.cut.is_some() { played.leak } else { 0.0 };
        let row = std::array::from_fn(|it| if it == WIDTH - 1 { row[it] + out } else { row[it] });
        *node.cut.map_or(&mut rows[at], |cut| &mut cuts[cut as usize]) = row;
    }
    for turn in 0..cuts.len() {
        let (own, later) = cuts[turn..].split_first_mut().expect("there is a row for each cut");
        let leaving: f64 = own[turn + 1..].iter().sum();
        if leaving < UNDERFLOW {
            return false;
        }
        own[turn] = 1.0 / leaving;
        (turn + 1..WIDTH).for_each(|column| own[column] *= own[turn]);
        for row in later {
            (turn + 1..WIDTH).for_each(|column| row[column] += row[turn] * own[column]);
        }
    }
    true
}

/// Gauss-Seidel iteration. Its lists are by node.
struct Sweeper {
    /// Where each node's edges end.
    ends: Vec<u32>,
    edges: Vec<(u32, f64)>,
    amounts: Vec<f64>,
    /// How far a total may still move in the last sweep.
    enough: Vec<f64>,
    totals: Vec<f64>,
}

impl Sweeper {
    fn new(played: &Played, amounts: &[f64], noise: &[f64]) -> Sweeper {
        let (count, mut edges) = (played.graph.nodes.len(), Vec::new());
        let ends = (0..count).map(|at| {
            played.edges_of(at, |to, share| edges.push((to as u32, share)));
            edges.len() as u32
        });
        let (ends, zeros) = (ends.collect(), vec![0.0; count]);
        let mut sweeper = Sweeper { ends, edges, amounts: zeros.clone(), enough: vec![f64::MAX; count], totals: zeros };
        let loudest = amounts.iter().zip(noise).map(|(amount, noise)| amount.abs() / noise).fold(0.0, f64::max);
        for ((&node, amount), noise) in played.graph.cuts.iter().zip(amounts).zip(noise) {
            sweeper.amounts[node as usize] = *amount;
            sweeper.enough[node as usize] = noise * (loudest * PROGRESS).max(0.1);
        }
        sweeper
    }

    fn work(&self) -> usize {
        3 * self.ends.len() + self.edges.len()
    }

    /// Says whether so many sweeps were enough.
    fn sweep(&mut self, sweeps: usize, meter: &mut Meter) -> Solved<bool> {
        for _ in 0..sweeps {
            meter.work(self.work())?;
            let (mut start, mut is_enough) = (0, true);
            for (at, &end) in self.ends.iter().enumerate() {
                let edges = &self.edges[std::mem::replace(&mut start, end as usize)..end as usize];
                let total =
                    edges.iter().fold(self.amounts[at], |sum, &(to, share)| sum + share * self.totals[to as usize]);
                is_enough &= (total - std::mem::replace(&mut self.totals[at], total)).abs() <= self.enough[at];
            }
            if is_enough {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
