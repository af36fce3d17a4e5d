//! Settles positions that lead back to one another. Gets their [`Graph`], and gives each one's bounds, time and mix.
//!
//! Most cycles are left sooner or later whatever the players do, such as a round in which both may miss. For those,
//! [`newton`] proves each side's bound in a few passes. If a side can wait for ever, [`stalling`] takes over.

mod graph;
mod linear;
mod newton;
mod reply;
mod stalling;

pub use graph::Cell;
use graph::{Graph, Node};
use linear::Played;
use newton::{Ending, Newton, most_in};
use reply::is_above;
use stalling::{Strategist, may_hit};

use crate::solve::basics::{Meter, Solved, Stop};
use crate::solve::best::rule::Rule;
use crate::solve::best::walker::NEVER;

#[derive(Default)]
pub struct Cycle {
    pub graph: Graph,
    /// Whether a side could wait for ever in any cycle so far, and whether both chose at once in such a one.
    pub has_stalled: bool,
    pub has_stalled_at_once: bool,
    newton: Newton,
    /// By node.
    most: [Vec<f64>; 2],
    times: Vec<f64>,
    /// As the graph lays them out. `ties` marks the options that are as good as the mix.
    mixes: Vec<f64>,
    ties: Vec<bool>,
    /// By cell, and by cut.
    cells: [Vec<f64>; 2],
    steps: Vec<f64>,
    noise: Vec<f64>,
}

/// Bounds that are further apart than this share are worth working out again from a better base.
const LOOSE: f64 = 1e-11;
/// Times are worked out to this share, or for so many rounds.
const TIMELY: f64 = 3e-7;
/// An answer that loses less than this share may lose nothing.
const FREE: f64 = 1e-8;
const MOST_ROUNDS: usize = 12;

impl Cycle {
    pub fn bytes(&self) -> usize {
        let Graph { nodes, cells, edges, .. } = &self.graph;
        // Strategy iteration holds three more graphs.
        (170 * nodes.len() + 90 * cells.len() + 32 * edges.len()) * if self.has_stalled { 3 } else { 1 }
    }

    /// A node's rule, bounds, time and mix.
    #[inline]
    pub fn found(&self, at: usize) -> (&Rule, [f64; 2], f64, &[f64]) {
        let node = &self.graph.nodes[at];
        (&node.rule, [self.most[0][at], self.most[1][at]], self.times[at], &self.mixes[node.mix.clone()])
    }

    pub fn solve(&mut self, meter: &mut Meter) -> Solved<()> {
        self.graph.find_cuts();
        let (graph, last) = (&self.graph, self.graph.nodes.len() - 1);
        self.most.iter_mut().chain([&mut self.times]).for_each(|list| list.resize(graph.nodes.len(), 0.0));
        self.cells.iter_mut().for_each(|list| list.resize(graph.cells.len(), 0.0));
        self.mixes.resize(graph.mix_size, 0.0);
        self.ties.resize(graph.mix_size, false);
        self.newton.linear.is_slow = false;
        self.solve_from(0.0, meter)?;
        let [most, least] = [self.most[0][last], -self.most[1][last]];
        if most - least > LOOSE * most.abs().max(1.0) {
            let exits = self.graph.cells.iter().filter(|cell| cell.out > 0.0);
            if exits.map(|cell| (cell.most[0] + cell.most[1]) / cell.out).all(|width| 4.0 * width < most - least) {
                self.solve_from(most.midpoint(least), meter)?;
            }
        }
        Ok(())
    }

    fn solve_from(&mut self, base: f64, meter: &mut Meter) -> Solved<()> {
        let is_swamped =
            |cycle: &Cycle, side: usize| base != 0.0 && is_above(&cycle.most[side], cycle.graph.ceiling(side));
        if self.bound(base, meter)? && !is_swamped(self, 0) && !is_swamped(self, 1) {
            self.weigh(meter)?;
            // A share that is only there to keep the other side from waiting may be so small that it was lost.
            let may_lack_a_share = |node: &Node| node.rule.is_at_once() && self.mixes[node.mix.clone()].contains(&0.0);
            let is_in_doubt = self.graph.nodes.iter().any(may_lack_a_share);
            if !(self.hurry(meter)? || is_in_doubt) || self.cannot_stall(meter)? {
                return Ok(());
            }
        }
        self.has_stalled = true;
        self.has_stalled_at_once |= self.graph.nodes.iter().any(|node| node.rule.is_at_once());
        for side in 0..2 {
            self.most[1 - side] = self.improve(side, base, true, meter)?;
        }
        let proved = self.mixes.clone();
        self.weigh(meter)?;
        self.mixes.clone_from(&proved);
        // The quickest way may rest on the other side's hurrying too, so it is put to the same test.
        if self.hurry(meter)? {
            (0..2).try_for_each(|side| self.keep_if_as_safe(side, base, &proved, meter))?;
            self.ties.fill(false);
            self.hurry(meter)?;
        }
        Ok(())
    }

    /// Improves a side's mix, and goes back to the one that was proved if it still concedes more.
    fn keep_if_as_safe(&mut self, side: usize, base: f64, proved: &[f64], meter: &mut Meter) -> Solved<()> {
        if !self.graph.nodes.iter().any(|node| node.rule.thinks(side)) {
            return Ok(());
        }
        let found = match self.improve(side, base, false, meter) {
            Err(Stop::TooFine | Stop::Runaway(_)) => vec![f64::INFINITY; self.graph.nodes.len()],
            found => found?,
        };
        let mut is_as_safe = true;
        for (most, found) in self.most[1 - side].iter_mut().zip(found) {
            is_as_safe &= found <= *most + LOOSE * most.abs().max(1.0);
            *most = found.min(*most);
        }
        for node in self.graph.nodes.iter().filter(|_| !is_as_safe) {
            let part = node.rule.part(side);
            self.mixes[node.mix.clone()][part.clone()].copy_from_slice(&proved[node.mix.clone()][part]);
        }
        Ok(())
    }

    /// Says whether both bounds were proved.
    fn bound(&mut self, base: f64, meter: &mut Meter) -> Solved<bool> {
        let (graph, [first, second]) = (&self.graph, &mut self.most);
        let (gain, out) =
            graph.cells.iter().fold((0.0, 0.0), |(gain, out), cell| (gain + cell.most[0], out + cell.out));
        let guess = Some(gain / out).filter(|guess| guess.abs() <= 1.0 && base == 0.0).unwrap_or(base);
        graph.cuts.iter().for_each(|&cut| first[cut as usize] = guess);
        self.newton.turn_to(graph);
        if self.newton.bound(graph, 0, base, first, meter)? != Ending::Proved {
            return Ok(false);
        }
        graph.cuts.iter().for_each(|&cut| second[cut as usize] = -first[cut as usize]);
        Ok(self.newton.bound(graph, 1, -base, second, meter)? == Ending::Proved)
    }

    /// Gives the most that the other side gains at each node, against the mix that it leaves.
    fn improve(&mut self, side: usize, base: f64, starts_afresh: bool, meter: &mut Meter) -> Solved<Vec<f64>> {
        let Cycle { graph, newton, mixes, .. } = self;
        let mut strategist = Strategist { graph, newton, meter, side, mixes };
        if starts_afresh {
            strategist.start()?;
        }
        let most = strategist.improve(if side == 0 { -base } else { base });
        self.newton.turn_to(&self.graph);
        most
    }

    /// Finds the mixes and the ties that the bounds give.
    fn weigh(&mut self, meter: &mut Meter) -> Solved<()> {
        let (graph, mut work) = (&self.graph, 2 * self.graph.work());
        for node in &graph.nodes {
            let (mix, ties) = (&mut self.mixes[node.mix.clone()], &mut self.ties[node.mix.clone()]);
            if node.cells.len() == 1 {
                mix.fill(1.0);
                ties.fill(false);
                continue;
            }
            let mut cells = self.cells.each_mut().map(|cells| &mut cells[node.cells.clone()]);
            for (at, cell) in graph.cells[node.cells.clone()].iter().enumerate() {
                (0..2).for_each(|side| cells[side][at] = most_in(graph, cell, side, 0.0, &self.most[side]));
            }
            self.newton.judge.weigh(&node.rule, cells, mix, ties);
            work += 2 * node.rule.work();
        }
        meter.work(work)
    }

    /// Works out the times, with each side taking the soonest of its ties. Says whether that changed a mix.
    fn hurry(&mut self, meter: &mut Meter) -> Solved<bool> {
        let Cycle { graph, newton: Newton { linear, weights, .. }, times, cells: [cells, _], steps, noise, .. } = self;
        [&mut *steps, noise].into_iter().for_each(|list| list.resize(graph.cuts.len(), 0.0));
        graph.cuts.iter().for_each(|&cut| times[cut as usize] = 0.0);
        // The leak makes waiting for ever take a time that is long but finite.
        let (leak, mut has_changed) = (1.0 / NEVER, false);
        for round in 0..MOST_ROUNDS {
            meter.work(2 * graph.work())?;
            let mut is_steady = true;
            for (at, node) in graph.nodes.iter().enumerate() {
                let (cells, weights) = (&mut cells[node.cells.clone()], &mut weights[node.cells.clone()]);
                for (time, cell) in cells.iter_mut().zip(&graph.cells[node.cells.clone()]) {
                    *time = cell.time + graph.onward(cell, times);
                }
                let (mut time, mut changes) = (cells[0], false);
                if cells.len() > 1 || weights[0] != 1.0 {
                    let (rule, mix) = (&node.rule, &mut self.mixes[node.mix.clone()]);
                    changes = rule.hurry(cells, &self.ties[node.mix.clone()], mix);
                    let are_in_step = || rule.is_plain() && weights.iter().eq(&mix[rule.part(rule.chooser())]);
                    if changes || (round == 0 && !are_in_step()) {
                        rule.spread(mix, weights);
                        linear.forget();
                    }
                    time = weights.iter().zip(cells).map(|(weight, time)| weight * *time).sum();
                }
                has_changed |= changes;
                let Some(cut) = node.cut.map(|cut| cut as usize) else {
                    times[at] = time;
                    continue;
                };
                (steps[cut], noise[cut]) = (time - (1.0 + leak) * times[at], (TIMELY * time).max(f64::MIN_POSITIVE));
                is_steady &= round > 0 && !changes && steps[cut].abs() <= noise[cut];
            }
            if is_steady || !linear.solve(&Played { graph, weights, leak }, steps, noise, meter)? {
                break;
            }
            graph.cuts.iter().zip(&*steps).for_each(|(&cut, step)| times[cut as usize] += step);
        }
        Ok(has_changed)
    }

    /// Whether the cycle is left however a side answers the other's mix, as long as that costs it nothing.
    fn cannot_stall(&self, meter: &mut Meter) -> Solved<bool> {
        let graph = &self.graph;
        if !(0..2).all(|side| graph.nodes.iter().any(|node| node.rule.thinks(side))) {
            return Ok(true);
        }
        meter.work(10 * graph.work())?;
        let is_drawn = |at: usize, hits: &[bool]| {
            let (node, rule) = (&graph.nodes[at], &graph.nodes[at].rule);
            let (mix, ties) = (&self.mixes[node.mix.clone()], &self.ties[node.mix.clone()]);
            let is_free = |side: usize, own: usize| {
                if !rule.is_at_once() {
                    return ties[rule.part(side).start + own] || mix[rule.part(side).start + own] > 0.0;
                }
                let (seconds, sign) = (&self.cells[1][node.cells.clone()], if side == 0 { -1.0 } else { 1.0 });
                let worth = sign * self.most[1][at];
                sign * rule.against(side, own, mix, seconds) >= worth - FREE * worth.abs().max(1.0)
            };
            (0..2).all(|side| {
                let mixed = || (0..rule.sizes[1 - side]).filter(|other| mix[rule.part(1 - side).start + other] > 0.0);
                let mut answers = (0..rule.sizes[side]).filter(|&own| is_free(side, own));
                answers.all(|own| mixed().any(|other| may_hit(rule, side, own, other, hits)))
            })
        };
        Ok(!graph.attractor(|cell| graph.cells[cell].out > 0.0, is_drawn).0.contains(&false))
    }
}
