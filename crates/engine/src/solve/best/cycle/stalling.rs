//! Best play in a cycle in which a side can wait for ever, by strategy iteration.
//!
//! Waiting is always "as good as" the position that it leaves unchanged, so the worths alone do not say what to do. Instead
//! one side's mix is fixed, and the other's best reply is bounded. That bound holds for the game, whatever the mix. The mix
//! is then improved until no change lowers the bound.

use super::graph::Graph;
use super::newton::Newton;
use super::reply::best_reply;
use crate::solve::basics::{Meter, Solved, Stop};
use crate::solve::best::rule::Rule;

pub struct Strategist<'a> {
    pub graph: &'a Graph,
    pub newton: &'a mut Newton,
    pub meter: &'a mut Meter,
    /// The side whose part of `mixes` is being improved.
    pub side: usize,
    pub mixes: &'a mut [f64],
}

/// Where both choose at once, there may be no best mix but only ever better ones.
const MOST_ROUNDS: usize = 400;
const FIRST_SWEEPS: usize = 4;
/// As shares: a smaller gain is rounding, and what differs by less than the second may be a tie.
const GAIN: f64 = 2e-14;
const TIE: f64 = 1e-11;

/// Whether meaning a cell may, with any slips, lead to one that is hit.
pub fn may_hit(rule: &Rule, side: usize, own: usize, other: usize, hits: &[bool]) -> bool {
    let possible =
        |side: usize, meant: usize| if rule.slips[side] > 0.0 { 0..rule.sizes[side] } else { meant..meant + 1 };
    possible(side, own).any(|own| possible(1 - side, other).any(|other| hits[rule.cell(side, own, other)]))
}

impl Strategist<'_> {
    /// What the other side gains in each of a node's cells, slips and all, if it gains these values at each node.
    fn conceded(&self, at: usize, values: &[f64]) -> Vec<f64> {
        let (graph, node) = (self.graph, &self.graph.nodes[at]);
        let cells =
            graph.cells[node.cells.clone()].iter().map(|cell| cell.most[1 - self.side] + graph.onward(cell, values));
        let mut cells: Vec<f64> = cells.collect();
        node.rule.slip(&mut cells);
        cells
    }

    /// The least that a node need concede, and the mix that does.
    fn safest(&mut self, at: usize, cells: &mut [f64]) -> (f64, Vec<f64>) {
        let rule = Rule { slips: [0.0; 2], ..self.graph.nodes[at].rule };
        let mut mix = vec![0.0; rule.mix_size()];
        (self.newton.judge.most(&rule, 1 - self.side, cells, &mut mix), mix)
    }

    fn adopt(&mut self, at: usize, mix: &[f64]) {
        let (node, part) = (&self.graph.nodes[at], self.graph.nodes[at].rule.part(self.side));
        self.mixes[node.mix.clone()][part.clone()].copy_from_slice(&mix[part]);
    }

    fn take(&mut self, at: usize, own: usize) {
        let node = &self.graph.nodes[at];
        node.rule.take(self.side, own, &mut self.mixes[node.mix.clone()]);
    }

    /// Starts with what looks best a few moves ahead.
    pub fn start(&mut self) -> Solved<()> {
        let (graph, mut values) = (self.graph, vec![0.0; self.graph.nodes.len()]);
        self.meter.work(20 * FIRST_SWEEPS * graph.work())?;
        for at in (0..FIRST_SWEEPS).flat_map(|_| 0..graph.nodes.len()) {
            let (least, mix) = self.safest(at, &mut self.conceded(at, &values));
            values[at] = least;
            self.adopt(at, &mix);
        }
        let is_dear = |cell: usize| graph.cells[cell].out == 0.0 && graph.cells[cell].most[1 - self.side] > 0.0;
        let dear: Vec<bool> = (0..graph.cells.len()).map(is_dear).collect();
        if dear.contains(&true) { self.avoid_paying_for_ever(&dear) } else { Ok(()) }
    }

    /// Wherever it can, it heads for a way out, or else for a place where it can wait at no cost.
    fn avoid_paying_for_ever(&mut self, dear: &[bool]) -> Solved<()> {
        let (graph, side, mut is_safe) = (self.graph, self.side, vec![false; self.graph.nodes.len()]);
        loop {
            self.meter.work(40 * graph.work())?;
            let (drawn, progresses) =
                graph.attractor(|cell| graph.cells[cell].out > 0.0, |at, hits| is_safe[at] || self.head_for(at, hits));
            let free_option = |at: usize, hits: &[bool]| {
                let (rule, cells) = (&graph.nodes[at].rule, graph.nodes[at].cells.clone());
                let is_free = |own, other| {
                    !may_hit(rule, side, own, other, hits)
                        || may_hit(rule, side, own, other, &progresses[cells.clone()])
                };
                (0..rule.sizes[side]).find(|&own| (0..rule.sizes[1 - side]).all(|other| is_free(own, other)))
            };
            let (pays, hits) =
                graph.attractor(|cell| dear[cell], |at, hits| !drawn[at] && free_option(at, hits).is_none());
            for at in (0..graph.nodes.len()).filter(|&at| !drawn[at] && !pays[at]) {
                free_option(at, &hits[graph.nodes[at].cells.clone()]).into_iter().for_each(|own| self.take(at, own));
            }
            is_safe = pays.into_iter().map(|pays| !pays).collect();
            if is_safe == drawn {
                return Ok(());
            }
        }
    }

    /// Plays so that some cell that is hit may follow whatever the other side does, and says whether it can.
    fn head_for(&mut self, at: usize, hits: &[bool]) -> bool {
        let (rule, side) = (&self.graph.nodes[at].rule, self.side);
        let (owns, others) = (0..rule.sizes[side], 0..rule.sizes[1 - side]);
        let can = others.clone().all(|other| owns.clone().any(|own| may_hit(rule, side, own, other, hits)));
        match owns.clone().find(|&own| others.clone().all(|other| may_hit(rule, side, own, other, hits))) {
            Some(own) => self.take(at, own),
            None if can => self.adopt(at, &vec![1.0 / owns.len() as f64; rule.mix_size()]),
            None => {}
        }
        can
    }

    /// Gives the most that the other side gains at each node, against the mix that it leaves.
    pub fn improve(&mut self, base: f64) -> Solved<Vec<f64>> {
        let mut values = best_reply(self.newton, self.graph, 1 - self.side, self.mixes, base, self.meter)?;
        for _ in 0..MOST_ROUNDS {
            let before = self.mixes.to_vec();
            self.meter.work(40 * self.graph.work())?;
            if !self.switch(&values) && !self.stall(&values) {
                break;
            }
            let is_lower = |(new, old): (&f64, &f64)| *new < old - GAIN * old.abs().max(1.0);
            match best_reply(self.newton, self.graph, 1 - self.side, self.mixes, base, self.meter) {
                Ok(lower) if lower.iter().zip(&values).any(is_lower) => values = lower,
                Ok(_) | Err(Stop::TooFine) => {
                    self.mixes.copy_from_slice(&before);
                    break;
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(values)
    }

    /// Takes a better mix wherever there is one, and says whether there was.
    fn switch(&mut self, values: &[f64]) -> bool {
        let (graph, other, mut has_switched) = (self.graph, 1 - self.side, false);
        for (at, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.rule.thinks(1 - other)) {
            let (mut cells, own) = (self.conceded(at, values), &self.mixes[node.mix.clone()]);
            let now = (0..node.rule.sizes[other])
                .map(|it| node.rule.against(other, it, own, &cells))
                .fold(f64::MIN, f64::max);
            let (least, mix) = self.safest(at, &mut cells);
            if least < now - GAIN * now.abs().max(1.0) {
                self.adopt(at, &mix);
                has_switched = true;
            }
        }
        has_switched
    }

    /// No single switch shows that it is better to wait for ever than to lose. So this finds the nodes where the side is
    /// losing, and can keep the other waiting unless that settles for less. It says whether there were any.
    fn stall(&mut self, values: &[f64]) -> bool {
        let (graph, side) = (self.graph, self.side);
        let tie = |at: usize| TIE * values[at].abs().max(1.0);
        let is_losing = |at: usize| values[at] > tie(at);
        if !(0..graph.nodes.len()).any(|at| is_losing(at) && graph.nodes[at].rule.thinks(side)) {
            return false;
        }
        let conceded: Vec<Vec<f64>> = (0..graph.nodes.len()).map(|at| self.conceded(at, values)).collect();
        // `None` stands for the mix as it is.
        let waiting_option = |at: usize, hits: &[bool], mixes: &[f64]| {
            let (rule, mix) = (&graph.nodes[at].rule, &mixes[graph.nodes[at].mix.clone()]);
            let waits = |option: &Option<usize>| {
                let is_taken = |own: &usize| option.map_or(mix[rule.part(side).start + own] > 0.0, |it| it == *own);
                (0..rule.sizes[1 - side]).all(|other| {
                    let gained = option.map_or_else(
                        || rule.against(1 - side, other, mix, &conceded[at]),
                        |own| conceded[at][rule.cell(side, own, other)],
                    );
                    let may_end =
                        (0..rule.sizes[side]).filter(is_taken).any(|own| may_hit(rule, side, own, other, hits));
                    gained < values[at] - tie(at) || (gained <= values[at] + tie(at) && !may_end)
                })
            };
            [None].into_iter().chain((0..rule.sizes[side]).map(Some)).find(waits)
        };
        let ends = |at: usize, hits: &[bool]| !is_losing(at) || waiting_option(at, hits, self.mixes).is_none();
        let (drawn, hits) = graph.attractor(|cell| !graph.cells[cell].is_idle(), ends);
        let mut has_switched = false;
        for at in (0..graph.nodes.len()).filter(|&at| !drawn[at]) {
            if let Some(Some(own)) = waiting_option(at, &hits[graph.nodes[at].cells.clone()], self.mixes) {
                self.take(at, own);
                has_switched = true;
            }
        }
        has_switched
    }
}
