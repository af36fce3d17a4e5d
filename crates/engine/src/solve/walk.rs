//! Follows every path from one state to the next states, merging equal paths before each draw.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tiltyard_lang::math::Word;

use super::Solver;
use super::blame::Blame;
use super::budget::{Solved, room_for};
use super::keys::Keys;
use super::machine::{DRAWN, Origin, Room, Term};
use super::outcomes::Outcomes;
use super::region::{Action, Point, Region};
use super::table::{End, Ends};
use super::weight::Weight;
use super::witness::{Choice, Trail, Trails};
use crate::routine::{BlockId, Exit, Slot};

/// Where this many paths would each fan out again, states are counted, so that their fans add up and do not multiply.
const PATHS_FOR_A_NODE: usize = 6;
/// A loop with no draws that goes round this often may never end, and only counting its states can tell.
const LAPS_FOR_A_NODE: usize = 100_000;

/// Where the paths from one state lead.
#[derive(Default)]
pub struct Fan {
    pub edges: Vec<Edge>,
    /// The values at the ends of all the edges, one after another.
    pub terms: Vec<Term>,
    pub ends: Vec<(End, Weight)>,
    /// A trail to each edge and then to each end, while trails are kept.
    pub trails: Vec<Trail>,
}

pub struct Edge {
    pub node: usize,
    pub weight: Weight,
}

/// The paths that wait at one point. A key is the kept values, and then their origins, eight to a word.
#[derive(Default)]
struct Waiting {
    keys: Keys,
    paths: Vec<Path>,
}

#[derive(Clone)]
struct Path {
    weight: Weight,
    trail: Trail,
}

enum Arrival {
    Point(usize),
    End(End),
}

/// The scratch space of a region's walks.
#[derive(Default)]
pub struct Walk {
    waiting: Vec<Waiting>,
    queue: BinaryHeap<Reverse<usize>>,
    ends: Ends,
    ended: Vec<Path>,
    key: Vec<Word>,
    bytes: usize,
    pub trails: Trails,
}

impl Walk {
    pub fn new(points: usize) -> Walk {
        Walk { waiting: (0..points).map(|_| Waiting::default()).collect(), ..Walk::default() }
    }
}

fn terms(key: &[Word], count: usize) -> impl Iterator<Item = Term> {
    (0..count).map(move |at| Term { value: key[at], origin: (key[count + at / 8] >> (at % 8 * 8)) as Origin })
}

impl Region {
    pub fn walk_from_entry(&mut self, solver: &mut Solver, inputs: &[Word]) -> Solved<Fan> {
        self.inputs.iter().zip(inputs).for_each(|(&register, &value)| self.machine.set(register, Term::fixed(value)));
        self.walk_with(solver, |region, solver, path| region.enter(solver, region.entry, path))
    }

    /// Afterwards the machine's rooms say for which other states the same fan holds.
    pub fn walk_from(&mut self, solver: &mut Solver, node: usize, state: &[Word]) -> Solved<Fan> {
        let state = self.machine.free(state);
        self.walk_with(solver, |region, solver, path| region.act(solver, node, &state, &path))
    }

    fn walk_with(
        &mut self,
        solver: &mut Solver,
        start: impl FnOnce(&mut Region, &mut Solver, Path) -> Solved<()>,
    ) -> Solved<Fan> {
        self.machine.tracked.clear();
        let path = Path { weight: Weight::certain(), trail: self.walk.trails.restart() };
        let mut fan = Fan::default();
        let walked = start(self, solver, path).and_then(|()| self.drain(solver, &mut fan));
        solver.meter.give_back(std::mem::take(&mut self.walk.bytes));
        let (ends, ended) = (std::mem::take(&mut self.walk.ends), std::mem::take(&mut self.walk.ended));
        if let Err(stop) = walked {
            let waiting = std::mem::replace(&mut self.walk.waiting, Walk::new(self.points.len()).waiting);
            self.walk.queue.clear();
            return Err(stop.suspecting(
                waiting
                    .iter()
                    .zip(&self.points)
                    .filter_map(|(waiting, point)| Blame::among(&waiting.keys, &point.kept)),
            ));
        }
        for (end, path) in ends.all.into_iter().zip(ended) {
            fan.ends.push((end, path.weight));
            fan.trails.extend(self.walk.trails.is_kept.then_some(path.trail));
        }
        Ok(fan)
    }

    fn drain(&mut self, solver: &mut Solver, fan: &mut Fan) -> Solved<()> {
        let mut state = Vec::new();
        while let Some(Reverse(point)) = self.walk.queue.pop() {
            let mut waiting = std::mem::take(&mut self.walk.waiting[point]);
            self.consider_node(solver, point, &waiting.keys);
            let count = self.points[point].kept.len();
            for (number, path) in waiting.paths.drain(..).enumerate() {
                let terms = terms(waiting.keys.get(number), count);
                if self.points[point].is_node {
                    // The edge's terms are copied once more, into its rule.
                    let bytes = 2 * room_for(count * size_of::<Term>());
                    solver
                        .meter
                        .take(bytes)
                        .map_err(|stop| stop.suspecting(Blame::among(&waiting.keys, &self.points[point].kept)))?;
                    self.walk.bytes += bytes;
                    fan.terms.extend(terms);
                    fan.edges.push(Edge { node: point, weight: path.weight });
                    fan.trails.extend(self.walk.trails.is_kept.then_some(path.trail));
                } else {
                    state.clear();
                    state.extend(terms);
                    if let Err(stop) = self.act(solver, point, &state, &path) {
                        return Err(stop.suspecting(Blame::among(&waiting.keys, &self.points[point].kept)));
                    }
                }
            }
            // Its room is kept for the next walk, unless a path has come back here meanwhile.
            if self.walk.waiting[point].paths.is_empty() {
                waiting.keys.clear();
                self.walk.waiting[point] = waiting;
            }
        }
        Ok(())
    }

    /// Makes a point a node if many paths wait there, and they differ in what the loop around them carries.
    fn consider_node(&mut self, solver: &Solver, point: usize, waiting: &Keys) {
        let Point { block, kept, is_node, tries, .. } = &mut self.points[point];
        if *is_node || self.is_frozen || *tries == 0 || waiting.len() < PATHS_FOR_A_NODE {
            return;
        }
        *tries -= 1;
        let plan = solver.plan;
        let Some(around) = plan.loops.around(*block).filter(|&around| plan.loops.all[around].head >= self.entry) else {
            return;
        };
        let carried: Vec<usize> =
            (0..kept.len()).filter(|&at| plan.carried[around].binary_search(&kept[at]).is_ok()).collect();
        let mut distinct = Keys::default();
        for key in (0..waiting.len()).map(|number| waiting.get(number)) {
            distinct.insert(&carried.iter().map(|&at| key[at]).collect::<Vec<_>>());
        }
        *is_node = 2 * distinct.len() > waiting.len();
    }

    fn restore(&mut self, point: usize, state: &[Term]) {
        self.points[point].kept.iter().zip(state).for_each(|(&register, &term)| self.machine.set(register, term));
    }

    /// Takes one path on from a point, along every way that it can go.
    fn act(&mut self, solver: &mut Solver, point: usize, state: &[Term], path: &Path) -> Solved<()> {
        self.decide(solver, point)?;
        self.restore(point, state);
        self.walk.trails.latest = path.trail;
        match self.points[point].action {
            Action::Draw => self.draw(solver, point, state, path),
            Action::Apart(_) => self.look_up(solver, point, state, path),
            _ => self.go_on(solver, self.points[point].block, path.clone()),
        }
    }

    fn draw(&mut self, solver: &mut Solver, point: usize, state: &[Term], path: &Path) -> Solved<()> {
        let (plan, block) = (solver.plan, self.points[point].block);
        let op = &plan.routine.blocks[block].ops[0];
        let to = op.writes()[0];
        let mut matters =
            plan.routine.blocks[block].exit.successors().any(|next| plan.live.at(next).binary_search(&to).is_ok());
        plan.routine.blocks[block].each_read(|register| matters |= register == to);
        let outcomes = Outcomes::of(op, matters, &mut self.machine, &mut solver.sums_of_dice, &mut solver.meter)
            .map_err(|stop| stop.suspecting([Blame { register: to, values: 1000 }]))?;

        let (mut from, mut pieces) = (Some(outcomes.low), 0);
        while let Some(value) = from.filter(|value| *value <= outcomes.high) {
            let mut last = value;
            if outcomes.can_give(value) {
                pieces += 1;
                self.restore(point, state);
                self.machine.rooms[DRAWN as usize] = Room { down: 0, up: outcomes.high.abs_diff(value) };
                self.machine.set(to, Term { value, origin: DRAWN });
                let trail = self.walk.trails.add(path.trail, || Choice::Answers(outcomes.answers(value)));
                let arrived = self.run(solver, block, 1).and_then(|arrival| {
                    self.make_key(&arrival);
                    last = value.wrapping_add(self.machine.rooms[DRAWN as usize].up as Word);
                    self.deposit(
                        solver,
                        arrival,
                        Path { weight: path.weight.then(&outcomes.weight(value, last)), trail },
                    )
                });
                arrived.map_err(|stop| stop.suspecting([Blame { register: to, values: pieces }]))?;
            }
            from = last.checked_add(1);
        }
        Ok(())
    }

    fn look_up(&mut self, solver: &mut Solver, point: usize, state: &[Term], path: &Path) -> Solved<()> {
        let Action::Apart(inner) = &mut self.points[point].action else { return Ok(()) };
        let inputs: Vec<Word> =
            inner.inputs.iter().map(|&register| self.machine.pinned(Slot::Register(register))).collect();
        self.walk.trails.add(path.trail, || Choice::Table { point, inputs: inputs.clone(), end: None });
        let table = inner.table(solver, &inputs)?;
        for (end, weight) in &table.ends {
            let trail = self.walk.trails.add(path.trail, || Choice::Table {
                point,
                inputs: inputs.clone(),
                end: Some(end.clone()),
            });
            let path = Path { weight: path.weight.then(weight), trail };
            let End::Leave(block, values) = end else {
                self.arrive(solver, Arrival::End(end.clone()), path)?;
                continue;
            };
            self.restore(point, state);
            if let Action::Apart(inner) = &self.points[point].action {
                let outputs = inner.point_at[*block].iter().flat_map(|&exit| &inner.points[exit as usize].kept);
                outputs.zip(values).for_each(|(&register, &value)| self.machine.set(register, Term::fixed(value)));
            }
            self.enter(solver, *block, path)?;
        }
        Ok(())
    }

    fn enter(&mut self, solver: &mut Solver, block: BlockId, path: Path) -> Solved<()> {
        match self.arrival_at(block) {
            Some(arrival) => self.arrive(solver, arrival, path),
            None => self.go_on(solver, block, path),
        }
    }

    fn go_on(&mut self, solver: &mut Solver, block: BlockId, path: Path) -> Solved<()> {
        let arrival = self.run(solver, block, 0)?;
        self.arrive(solver, arrival, path)
    }

    /// Runs from an op of a block until the path must stop.
    fn run(&mut self, solver: &mut Solver, mut id: BlockId, mut first: usize) -> Solved<Arrival> {
        let mut laps = 0;
        loop {
            let block = &solver.plan.routine.blocks[id];
            solver.meter.work(10 + 8 * block.ops.len())?;
            block.ops[std::mem::take(&mut first)..].iter().try_for_each(|op| self.machine.run(op))?;
            let Some(next) = self.machine.way_on(&block.exit) else {
                return Ok(Arrival::End(match &block.exit {
                    Exit::Return(values) => End::Return(values.iter().map(|slot| self.machine.pinned(*slot)).collect()),
                    _ => End::Stalemate,
                }));
            };
            if next <= id {
                laps += 1;
                if let Some(head) = self.point_at[next].filter(|_| laps > LAPS_FOR_A_NODE && !self.is_frozen) {
                    self.points[head as usize].is_node = true;
                }
            }
            if let Some(arrival) = self.arrival_at(next) {
                return Ok(arrival);
            }
            id = next;
        }
    }

    /// Whether a path stops on reaching this block, and how.
    fn arrival_at(&mut self, block: BlockId) -> Option<Arrival> {
        let position = self.point_at[block]? as usize;
        let point = &self.points[position];
        match point.action {
            Action::Pass if !point.is_node => None,
            Action::Leave => Some(Arrival::End(End::Leave(
                block,
                point.kept.iter().map(|&register| self.machine.pinned(Slot::Register(register))).collect(),
            ))),
            _ => Some(Arrival::Point(position)),
        }
    }

    fn arrive(&mut self, solver: &mut Solver, arrival: Arrival, path: Path) -> Solved<()> {
        self.make_key(&arrival);
        self.deposit(solver, arrival, path)
    }

    fn make_key(&mut self, arrival: &Arrival) {
        let Arrival::Point(point) = arrival else { return };
        let (kept, key) = (&self.points[*point].kept, &mut self.walk.key);
        key.clear();
        key.resize(kept.len() + kept.len().div_ceil(8), 0);
        for (at, &register) in kept.iter().enumerate() {
            let term = self.machine.without_draw(register);
            key[at] = term.value;
            key[kept.len() + at / 8] |= Word::from(term.origin) << (at % 8 * 8);
        }
    }

    fn deposit(&mut self, solver: &mut Solver, arrival: Arrival, mut path: Path) -> Solved<()> {
        for (key, adds, amount) in self.machine.tracked.drain(..) {
            let (track, is_new) = solver.tracks.insert(&[key.0.into(), key.1]);
            solver.amounts.extend(is_new.then(super::solution::Amounts::default));
            path.weight.track(track, adds, amount);
            solver.amounts[track].include(adds, amount);
        }
        let walk = &mut self.walk;
        let (paths, number, bytes) = match &arrival {
            Arrival::Point(point) => {
                let waiting = &mut walk.waiting[*point];
                walk.queue.extend(waiting.paths.is_empty().then_some(Reverse(*point)));
                (&mut waiting.paths, waiting.keys.insert(&walk.key).0, 100 + 8 * walk.key.len())
            }
            Arrival::End(end) => (&mut walk.ended, walk.ends.number(end) as usize, end.bytes()),
        };
        let bytes = bytes + 32 * path.weight.tracks();
        solver.meter.work(bytes + if paths.len() > 20_000 { 150 } else { 0 })?;
        if let Some(equal) = paths.get_mut(number) {
            equal.weight.merge(&path.weight);
            return Ok(());
        }
        paths.push(path);
        solver.meter.take(room_for(bytes))?;
        walk.bytes += room_for(bytes);
        Ok(())
    }
}
