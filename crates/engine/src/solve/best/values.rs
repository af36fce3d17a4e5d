//! Finds the positions and works out their worths, in one depth-first search.
//!
//! A position is settled as soon as all that it leads to are. Those that lead back to one another are found on the way, as
//! in Tarjan's search, and are handed to [`super::cycle`] together. So no transition is stored for longer than it is needed.

use super::cycle::{Cell, Cycle};
use super::pages::Pages;
use super::rule::{Judge, Rule};
use super::stencils::{Position, Stencil, Stencils};
use super::walker::{Tally, Walker};
use crate::routine::{Op, SiteId};
use crate::solve::basics::{Solved, Stop};

#[derive(Clone, Copy)]
pub struct Worth {
    /// The most that each side gains.
    pub most: [f64; 2],
    /// About how much longer the battle lasts.
    pub time: f32,
    /// The cell that is taken; or [`MIXED`] or [`OPEN`] with an index; or [`BEYOND`] or [`UNSEEN`].
    mark: u32,
}

const MIXED: u32 = 1 << 30;
const BEYOND: u32 = MIXED - 1;
const OPEN: u32 = 1 << 31;
const UNSEEN: u32 = u32::MAX;

impl Default for Worth {
    fn default() -> Worth {
        Worth { most: [0.0; 2], time: 0.0, mark: UNSEEN }
    }
}

/// A position that has been entered and is not yet settled.
struct Open {
    slot: u32,
    shape: u32,
    menu: u32,
    first_tally: u32,
    /// Its edges that lead to other open positions run from `first_edge` to `kept`. Those from `next` to `end` are still to
    /// be followed.
    first_edge: u32,
    kept: u32,
    next: u32,
    end: u32,
    /// The earliest open position that it is known to reach.
    earliest: u32,
    /// Its place in [`Values::left`].
    rank: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    chance: f64,
    tally: u32,
    /// Once it has been followed, the open position's index takes the place of its shape.
    to: Position,
}

#[derive(Default)]
pub struct Values {
    worths: Pages<Worth>,
    count: usize,
    mixes: Vec<f64>,
    /// Whether a position lay beyond the windows.
    pub is_cut_off: bool,
    pub cycle: Cycle,
    open: Vec<Open>,
    /// Those of them that the search is in, and those that it has left, in that order.
    path: Vec<u32>,
    left: Vec<u32>,
    tallies: Vec<Tally>,
    edges: Vec<Edge>,
    /// For each of a stencil's edges, whether it leads to a position that is not yet settled.
    are_open: Vec<bool>,
    scales: Scales,
    /// What has not yet been charged to the meter, and the memory that has.
    work: usize,
    bytes_taken: usize,
}

/// Room in which to weigh one position's options.
#[derive(Default)]
pub struct Scales {
    judge: Judge,
    cells: [Vec<f64>; 2],
    times: Vec<f64>,
    weights: Vec<f64>,
    mix: Vec<f64>,
    ties: Vec<bool>,
}

impl Scales {
    /// Gives the bounds and the time, and leaves the mix.
    fn weigh(&mut self, rule: &Rule, tallies: &[Tally]) -> ([f64; 2], f64) {
        let Scales { judge, cells: [first, second], times, weights, mix, ties } = self;
        [&mut *first, second, times, weights].into_iter().for_each(|list| list.resize(tallies.len(), 0.0));
        mix.resize(rule.mix_size(), 0.0);
        ties.resize(rule.mix_size(), false);
        for (cell, tally) in tallies.iter().enumerate() {
            ([first[cell], second[cell]], times[cell]) = (tally.bounds(), tally.time);
        }
        let most = judge.weigh(rule, [first, second], mix, ties);
        rule.hurry(times, ties, mix);
        rule.spread(mix, weights);
        (most, weights.iter().zip(times).map(|(weight, time)| weight * *time).sum())
    }
}

/// Gives the mark of a position at which this mix is played.
fn keep_mix(rule: &Rule, mix: &[f64], mixes: &mut Vec<f64>) -> u32 {
    let sure = |side: usize| mix[rule.part(side)].iter().position(|share| *share == 1.0);
    let is_pure = !rule.is_at_once() || mix.iter().all(|share| *share == 0.0 || *share == 1.0);
    if let Some((row, column)) = sure(0).zip(sure(1)).filter(|_| is_pure) {
        return rule.cell(0, row, column) as u32;
    }
    mixes.extend(mix);
    MIXED | (mixes.len() - mix.len()) as u32
}

impl Values {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Those that are settled, in one tile of every so many.
    pub fn positions(&self, apart: usize) -> impl Iterator<Item = Position> {
        self.worths.by_tile().step_by(apart).flatten().filter(|(_, worth)| worth.mark < OPEN).map(|(at, _)| at)
    }

    /// Forgets every worth.
    pub fn clear(&mut self, walker: &mut Walker) {
        walker.meter.give_back(std::mem::take(self).bytes_taken);
    }

    /// Fills in the mix that is played at a position of this worth, unless that lies beyond the windows.
    pub fn read_mix(&self, worth: &Worth, rule: &Rule, mix: &mut Vec<f64>) -> bool {
        mix.resize(rule.mix_size(), 0.0);
        match worth.mark as usize {
            _ if worth.mark == BEYOND => return false,
            cell if worth.mark < MIXED => {
                rule.take(0, cell / rule.sizes[1], mix);
                rule.take(1, cell % rule.sizes[1], mix);
            }
            mark => mix.copy_from_slice(&self.mixes[mark - MIXED as usize..][..rule.mix_size()]),
        }
        true
    }

    /// After an error, all that had been settled still stands.
    #[inline]
    pub fn worth(&mut self, stencils: &mut Stencils, at: Position) -> Solved<Worth> {
        let slot = self.worths.slot(at);
        if self.worths.slots[slot].mark == UNSEEN {
            self.search(stencils, at).inspect_err(|_| self.abandon())?;
        }
        Ok(self.worths.slots[slot])
    }

    fn abandon(&mut self) {
        self.open.drain(..).for_each(|open| self.worths.slots[open.slot as usize] = Worth::default());
        (self.path, self.left, self.tallies, self.edges) = Default::default();
    }

    fn search(&mut self, stencils: &mut Stencils, at: Position) -> Solved<()> {
        self.enter(stencils, at)?;
        'path: while let Some(&top) = self.path.last() {
            while self.open[top as usize].next < self.open[top as usize].end {
                let edge = self.edges[self.open[top as usize].next as usize];
                let slot = self.worths.find(edge.to);
                let worth = &self.worths.slots[slot];
                if worth.mark == UNSEEN {
                    self.enter(stencils, edge.to)?;
                    continue 'path;
                } else if worth.mark < OPEN {
                    self.tallies[edge.tally as usize].add(edge.chance, worth.most, worth.time.into());
                } else {
                    let index = worth.mark - OPEN;
                    let (reached, own) = (self.open[index as usize].earliest, &mut self.open[top as usize]);
                    self.edges[own.kept as usize] = Edge { to: Position { shape: index, ..edge.to }, ..edge };
                    (own.kept, own.earliest) = (own.kept + 1, own.earliest.min(reached));
                }
                self.open[top as usize].next += 1;
            }
            self.path.pop();
            self.leave(stencils, top as usize)?;
        }
        self.pay(&mut stencils.walker)
    }

    fn pay(&mut self, walker: &mut Walker) -> Solved<()> {
        let stacks =
            50 * self.open.len() + size_of::<Tally>() * self.tallies.len() + size_of::<Edge>() * self.edges.len();
        let bytes = self.worths.bytes() + 8 * self.mixes.len() + stacks;
        let more = (bytes + self.cycle.bytes()).saturating_sub(self.bytes_taken);
        // Each of these is numbered in 30 bits.
        if self.worths.slots.len().max(self.mixes.len()).max(self.edges.len()) > BEYOND as usize / 2 {
            return Err(Stop::TooLarge(Vec::new()));
        }
        walker.meter.take(more)?;
        self.bytes_taken += more;
        walker.meter.work(std::mem::take(&mut self.work) + 50 * std::mem::take(&mut self.worths.misses))
    }

    fn add(&mut self, at: Position, worth: Worth) -> usize {
        let slot = self.worths.slot(at);
        (self.worths.slots[slot], self.count) = (worth, self.count + 1);
        slot
    }

    fn enter(&mut self, stencils: &mut Stencils, at: Position) -> Solved<()> {
        if self.work > 50_000 {
            self.pay(&mut stencils.walker)?;
        }
        self.work += 40;
        if stencils.is_beyond(at) {
            self.is_cut_off = true;
            self.add(at, Worth { most: stencils.walker.most_in_unknown(), time: 0.0, mark: BEYOND });
            return Ok(());
        }
        let stencil = stencils.of(at)?;
        let menu = &stencils.walker.menus.all[stencil.menu as usize];
        if let Some(gain) = menu.ending {
            stencils.walker.may_be_undecided |= gain == 0.0;
            self.add(at, Worth { most: [gain, -gain], time: 0.0, mark: 0 });
            return Ok(());
        }
        let (first_tally, first_edge) = (self.tallies.len(), self.edges.len());
        self.follow(stencils, &stencil, at);
        if self.edges.len() == first_edge {
            let worth = self.settled(&menu.rule, first_tally);
            self.add(at, worth);
            return Ok(());
        }
        let (index, first_edge) = (self.open.len() as u32, first_edge as u32);
        let slot = self.add(at, Worth { mark: OPEN | index, ..Worth::default() });
        self.open.push(Open {
            slot: slot as u32,
            shape: at.shape,
            menu: stencil.menu,
            first_tally: first_tally as u32,
            first_edge,
            kept: first_edge,
            next: first_edge,
            end: self.edges.len() as u32,
            earliest: index,
            rank: 0,
        });
        self.path.push(index);
        Ok(())
    }

    /// Adds a tally for each arm, and an edge for each way that leads to a position which is not yet settled.
    ///
    /// Most of the time goes in waiting for memory. So no branch here hangs on what is fetched, and the fetches overlap: a
    /// position that is not yet settled holds zeros, which are added like any other.
    #[inline]
    fn follow(&mut self, stencils: &Stencils, stencil: &Stencil, at: Position) {
        let arms = &stencils.arms[stencil.arms.start as usize..stencil.arms.end as usize];
        let edges = &stencils.edges[arms[0].edges.start as usize..arms[arms.len() - 1].edges.end as usize];
        self.are_open.resize(self.are_open.len().max(edges.len()), false);
        let (first_tally, mut done, mut is_any_open) = (self.tallies.len(), 0, false);
        for arm in arms {
            let mut tally = stencils.walker.tallies[arm.branching as usize];
            tally.time += f64::from(stencil.beat);
            for (edge, is_open) in edges[done..].iter().zip(&mut self.are_open[done..][..arm.edges.len()]) {
                let slot = self.worths.find(edge.from(at));
                let worth = &self.worths.slots[slot];
                *is_open = worth.mark >= OPEN;
                is_any_open |= *is_open;
                tally.add(edge.chance, worth.most, worth.time.into());
            }
            done += arm.edges.len();
            self.tallies.push(tally);
        }
        self.work += 15 * arms.len() + 8 * edges.len();
        if !is_any_open {
            return;
        }
        let mut ways = edges.iter().zip(&self.are_open);
        for (tally, arm) in (first_tally as u32..).zip(arms) {
            let mut known = stencils.walker.tallies[arm.branching as usize].known;
            for (edge, is_open) in ways.by_ref().take(arm.edges.len()) {
                match is_open {
                    true => self.edges.push(Edge { chance: edge.chance, tally, to: edge.from(at) }),
                    false => known += edge.chance,
                }
            }
            self.tallies[tally as usize].known = known;
        }
    }

    /// The worth of a position whose tallies are the last, and are complete. They are taken away.
    #[inline]
    fn settled(&mut self, rule: &Rule, first_tally: usize) -> Worth {
        let (most, time, mark) = match &self.tallies[first_tally..] {
            [only] => (only.bounds(), only.time, 0),
            tallies => {
                let (most, time) = self.scales.weigh(rule, tallies);
                self.work += rule.work();
                (most, time, keep_mix(rule, &self.scales.mix, &mut self.mixes))
            }
        };
        self.tallies.truncate(first_tally);
        Worth { most, time: time as f32, mark }
    }

    fn leave(&mut self, stencils: &mut Stencils, index: usize) -> Solved<()> {
        self.open[index].rank = self.left.len() as u32;
        let Open { slot, menu, first_tally, first_edge, kept, earliest, .. } = self.open[index];
        if kept == first_edge {
            let worth = self.settled(&stencils.walker.menus.all[menu as usize].rule, first_tally as usize);
            self.worths.slots[slot as usize] = worth;
        } else {
            self.left.push(index as u32);
            if earliest < index as u32 {
                return Ok(());
            }
            self.settle_cycle(stencils, index)?;
        }
        self.open.truncate(index);
        self.tallies.truncate(first_tally as usize);
        self.edges.truncate(first_edge as usize);
        Ok(())
    }

    /// Settles the open positions from this one on.
    fn settle_cycle(&mut self, stencils: &mut Stencils, index: usize) -> Solved<()> {
        let (first, graph) = (self.left.len() - (self.open.len() - index), &mut self.cycle.graph);
        graph.clear();
        for open in self.left[first..].iter().map(|&index| &self.open[index as usize]) {
            let rule = stencils.walker.menus.all[open.menu as usize].rule;
            graph.add_node(rule);
            let mut edges = self.edges[open.first_edge as usize..open.kept as usize].iter().peekable();
            for (number, tally) in (open.first_tally..).zip(&self.tallies[open.first_tally as usize..][..rule.cells()])
            {
                let own = std::iter::from_fn(|| edges.next_if(|edge| edge.tally == number));
                let own = own.map(|edge| (self.open[edge.to.shape as usize].rank - first as u32, edge.chance));
                graph.add_cell(Cell::of(tally), own);
            }
        }
        if graph.nodes.len() > 1000 {
            self.pay(&mut stencils.walker)?;
        }
        self.cycle.solve(&mut stencils.walker.meter).map_err(|stop| match stop {
            Stop::Runaway(_) => Stop::Runaway(loop_around(stencils, self.open[index..].iter().map(|open| open.shape))),
            other => other,
        })?;
        for (at, index) in self.left.drain(first..).enumerate() {
            let (rule, most, time, mix) = self.cycle.found(at);
            let mark = if rule.cells() == 1 { 0 } else { keep_mix(rule, mix, &mut self.mixes) };
            self.worths.slots[self.open[index as usize].slot as usize] = Worth { most, time: time as f32, mark };
        }
        Ok(())
    }
}

/// The site of the innermost loop that holds all these shapes and adds to the goal.
fn loop_around(stencils: &Stencils, shapes: impl Iterator<Item = u32>) -> Option<SiteId> {
    let Walker { plan, region, .. } = &stencils.walker;
    let blocks: Vec<_> = shapes.filter_map(|shape| Some(region.points[stencils.location(shape)?].block)).collect();
    let (position, around) =
        plan.loops.all.iter().enumerate().rfind(|(_, it)| blocks.iter().all(|&block| it.contains(block)))?;
    let sites = around.blocks.iter().flat_map(|&block| {
        let sites =
            plan.routine.blocks[block].ops.iter().filter(|op| matches!(op, Op::Track { .. })).filter_map(Op::site);
        sites.map(move |site| (plan.loops.innermost[block] != Some(position), site))
    });
    sites.min().map(|(_, site)| site)
}
