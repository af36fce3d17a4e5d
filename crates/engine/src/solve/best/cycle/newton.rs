//! Proves a bound on what one side gains in a cycle.
//!
//! Guess a bound for each cut, and work the others out from those, with the rounding allowed for. If every cut then
//! comes out *below* its guess, the guesses were bounds. For the other side can see to it that the bound never rises on
//! average, and it falls at each cut, so play cannot go round for ever. Newton's method finds the least such guesses. With
//! one player it is Howard's policy iteration.

use super::graph::Graph;
use super::linear::{Linear, Played};
use crate::solve::basics::{Meter, ROUNDOFF, Solved, UNDERFLOW};
use crate::solve::best::rule::Judge;

#[derive(Default)]
pub struct Newton {
    pub judge: Judge,
    pub linear: Linear,
    pub weights: Vec<f64>,
    cells: Vec<f64>,
    mix: Vec<f64>,
    /// By cut: what the last pass gave, the margin by which that is to fall short, and the correction.
    passed: Vec<f64>,
    margins: Vec<f64>,
    steps: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Proved,
    /// The picks that looked best would never leave the cycle.
    Stalled,
    Lost,
}

const MOST_ROUNDS: usize = 60;
/// The first margin, in roundings. It grows if the passes turn out to be noisier.
const MARGIN: f64 = 8.0;

impl Newton {
    /// Must come before it is used on a graph other than the last.
    pub fn turn_to(&mut self, graph: &Graph) {
        self.weights.clear();
        self.weights.resize(graph.cells.len(), 0.0);
        self.linear.forget();
    }

    /// `values` has a guess for each cut, and gets a bound for each node.
    ///
    /// All are worked out as distances from `base`. In a cycle that drains slowly they are nearly equal, so that keeps
    /// the rounding of its many laps small.
    pub fn bound(
        &mut self,
        graph: &Graph,
        side: usize,
        base: f64,
        values: &mut [f64],
        meter: &mut Meter,
    ) -> Solved<Ending> {
        let size = graph.cells.iter().fold(0.0, |size: f64, cell| size.max((cell.most[side] - base * cell.out).abs()));
        let (floor, mut margin, mut misses) = (size.clamp(UNDERFLOW, 1.0), MARGIN * ROUNDOFF, 0);
        [&mut self.passed, &mut self.margins, &mut self.steps]
            .into_iter()
            .for_each(|it| it.resize(graph.cuts.len(), 0.0));
        graph.cuts.iter().for_each(|&cut| values[cut as usize] -= base);
        for _ in 0..MOST_ROUNDS {
            let work = self.pass(graph, side, base, values);
            meter.work(work)?;
            let (mut is_proved, mut is_near) = (true, true);
            for (at, &cut) in graph.cuts.iter().enumerate() {
                let (guess, passed) = (values[cut as usize], self.passed[at]);
                self.margins[at] = margin * (passed.abs() + floor);
                self.steps[at] = passed - guess + self.margins[at];
                is_proved &= passed < guess && guess - passed <= 4.0 * self.margins[at];
                is_near &= self.steps[at].abs() <= 1e4 * self.margins[at];
            }
            if is_proved {
                graph.cuts.iter().zip(&self.passed).for_each(|(&cut, passed)| values[cut as usize] = *passed);
                values.iter_mut().filter(|_| base != 0.0).for_each(|value| *value = (*value + base).next_up());
                return Ok(Ending::Proved);
            }
            misses = if is_near { misses + 1 } else { 0 };
            margin *= if misses > 2 { 4.0 } else { 1.0 };
            let played = Played { graph, weights: &self.weights, leak: 0.0 };
            if !self.linear.solve(&played, &mut self.steps, &self.margins, meter)? {
                return Ok(Ending::Stalled);
            }
            graph.cuts.iter().zip(&self.steps).for_each(|(&cut, step)| values[cut as usize] += step);
            if !self.steps.iter().all(|step| step.is_finite()) {
                break;
            }
        }
        Ok(Ending::Lost)
    }

    /// Gives its work.
    fn pass(&mut self, graph: &Graph, side: usize, base: f64, values: &mut [f64]) -> usize {
        let mut work = graph.work();
        for (at, node) in graph.nodes.iter().enumerate() {
            let mut each = graph.cells[node.cells.clone()].iter().map(|cell| most_in(graph, cell, side, base, values));
            let weights = &mut self.weights[node.cells.clone()];
            let most = if node.rule.is_plain() {
                let sign = if node.rule.chooser() == side { 1.0 } else { -1.0 };
                let first = (0, each.next().unwrap_or_default());
                let (best, most) =
                    (1..).zip(each).fold(first, |best, it| if sign * it.1 > sign * best.1 { it } else { best });
                if weights[best] != 1.0 {
                    weights.iter_mut().enumerate().for_each(|(at, weight)| *weight = f64::from(at == best));
                    self.linear.forget();
                }
                most
            } else {
                self.cells.clear();
                self.cells.extend(each);
                self.mix.resize(node.rule.mix_size(), 0.0);
                let most = self.judge.most(&node.rule, side, &mut self.cells, &mut self.mix);
                // The cells are no longer needed, and have just the room.
                node.rule.spread(&self.mix, &mut self.cells);
                if self.cells != weights {
                    weights.copy_from_slice(&self.cells);
                    self.linear.forget();
                }
                work += node.rule.work();
                most
            };
            *node.cut.map_or(&mut values[at], |cut| &mut self.passed[cut as usize]) = most;
        }
        work
    }
}

/// The most that a side gains in a cell, less `base`, if it gains at most these values more than that at each node.
#[inline]
pub fn most_in(graph: &Graph, cell: &super::Cell, side: usize, base: f64, values: &[f64]) -> f64 {
    let (mut sum, mut size) = (cell.most[side] - base * cell.out, base.abs() * cell.out);
    for &(to, chance) in graph.edges_of(cell) {
        (sum, size) = (sum + chance * values[to as usize], size + chance * values[to as usize].abs());
    }
    sum + cell.rounding * size
}
