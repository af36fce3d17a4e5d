//! Follows every path from one state to the next states, merging equal paths before each draw.

use std::cmp::Reverse;

use tiltyard_lang::math::Word;

use super::context::Context;
use super::draws::DrawOdds;
use super::executor::{DRAWN, Margin, Term};
use super::frontier::{Frontier, Path, terms};
use super::region::{Action, Point, Region};
use super::successors::{Successors, Transition};
use super::trail::Fork;
use crate::routine::{BlockId, Exit, Slot};
use crate::solve::basics::{Interner, Mass, Sink, Solved, Suspect, peak_bytes};

/// Where this many paths would each fan out again, states are counted, so that their branches add up and do not
/// multiply.
const PATHS_FOR_A_LOCATION: usize = 6;
/// A loop with no draws that goes round this often may never end, and only counting its states can tell.
const LAPS_FOR_A_LOCATION: usize = 100_000;

enum Arrival {
    Point(usize),
    Sink(Sink),
}

impl Region {
    pub fn walk_from_entry(&mut self, context: &mut Context, inputs: &[Word]) -> Solved<Successors> {
        self.inputs.iter().zip(inputs).for_each(|(&register, &value)| self.executor.set(register, Term::fixed(value)));
        self.walk_with(context, |region, context, path| region.enter(context, region.entry, path))
    }

    /// Afterwards the executor's margins say which other states have the same successors, shifted.
    pub fn walk_from(&mut self, context: &mut Context, location: usize, state: &[Word]) -> Solved<Successors> {
        let state = self.executor.free(state);
        self.walk_with(context, |region, context, path| region.act(context, location, &state, &path))
    }

    /// The same from a pause, with this answer.
    pub fn walk_after(
        &mut self,
        context: &mut Context,
        location: usize,
        state: &[Word],
        answer: Word,
    ) -> Solved<Successors> {
        let (state, block) = (self.executor.free(state), self.points[location].block);
        self.walk_with(context, |region, context, path| {
            region.restore(location, &state);
            region.executor.set(context.plan.routine.blocks[block].ops[0].writes()[0], Term::fixed(answer));
            let arrival = region.run(context, block, 1)?;
            region.arrive(context, arrival, path)
        })
    }

    /// The words of some slots in a state. Afterwards the executor's margins say which other states have the same.
    pub fn read(&mut self, location: usize, state: &[Word], slots: &[Slot]) -> Vec<Word> {
        let state = self.executor.free(state);
        self.restore(location, &state);
        slots.iter().map(|slot| self.executor.pinned(*slot)).collect()
    }

    fn walk_with(
        &mut self,
        context: &mut Context,
        start: impl FnOnce(&mut Region, &mut Context, Path) -> Solved<()>,
    ) -> Solved<Successors> {
        self.executor.tracked.clear();
        let path = Path { mass: Mass::certain(), trail: self.frontier.trails.restart() };
        let mut successors = Successors::default();
        let walked = start(self, context, path).and_then(|()| self.drain(context, &mut successors));
        context.meter.give_back(std::mem::take(&mut self.frontier.bytes));
        let (sinks, absorbed) = (std::mem::take(&mut self.frontier.sinks), std::mem::take(&mut self.frontier.absorbed));
        if let Err(stop) = walked {
            let waiting = std::mem::replace(&mut self.frontier.waiting, Frontier::new(self.points.len()).waiting);
            self.frontier.queue.clear();
            return Err(stop.suspecting(
                waiting
                    .iter()
                    .zip(&self.points)
                    .flat_map(|(waiting, point)| Suspect::among(&waiting.keys, &point.kept)),
            ));
        }
        for (sink, path) in sinks.all.into_iter().zip(absorbed) {
            successors.sinks.push((sink, path.mass));
            successors.trails.extend(self.frontier.trails.is_kept.then_some(path.trail));
        }
        Ok(successors)
    }

    fn drain(&mut self, context: &mut Context, successors: &mut Successors) -> Solved<()> {
        let mut state = Vec::new();
        while let Some(Reverse(point)) = self.frontier.queue.pop() {
            let mut waiting = std::mem::take(&mut self.frontier.waiting[point]);
            self.consider_location(context, point, &waiting.keys);
            let count = self.points[point].kept.len();
            for (number, path) in waiting.paths.drain(..).enumerate() {
                let terms = terms(waiting.keys.get(number), count);
                if self.points[point].is_location {
                    // The transition's terms are copied once more, into its summary.
                    let bytes = 2 * peak_bytes(count * size_of::<Term>());
                    context
                        .meter
                        .take(bytes)
                        .map_err(|stop| stop.suspecting(Suspect::among(&waiting.keys, &self.points[point].kept)))?;
                    self.frontier.bytes += bytes;
                    successors.terms.extend(terms);
                    successors.transitions.push(Transition { location: point, mass: path.mass });
                    successors.trails.extend(self.frontier.trails.is_kept.then_some(path.trail));
                } else {
                    state.clear();
                    state.extend(terms);
                    if let Err(stop) = self.act(context, point, &state, &path) {
                        return Err(stop.suspecting(Suspect::among(&waiting.keys, &self.points[point].kept)));
                    }
                }
            }
            // Its memory is kept for the next walk, unless a path has come back here meanwhile.
            if self.frontier.waiting[point].paths.is_empty() {
                waiting.keys.clear();
                self.frontier.waiting[point] = waiting;
            }
        }
        Ok(())
    }

    /// Makes a point a location if many paths wait there, and they differ in what the loop around them carries.
    fn consider_location(&mut self, context: &Context, point: usize, waiting: &Interner) {
        let Point { block, kept, is_location, tries, .. } = &mut self.points[point];
        if *is_location || self.is_frozen || *tries == 0 || waiting.len() < PATHS_FOR_A_LOCATION {
            return;
        }
        *tries -= 1;
        let plan = context.plan;
        let Some(around) = plan.loops.around(*block).filter(|&around| plan.loops.all[around].head >= self.entry) else {
            return;
        };
        let carried: Vec<usize> =
            (0..kept.len()).filter(|&at| plan.carried[around].binary_search(&kept[at]).is_ok()).collect();
        let mut distinct = Interner::default();
        for key in (0..waiting.len()).map(|number| waiting.get(number)) {
            distinct.insert(&carried.iter().map(|&at| key[at]).collect::<Vec<_>>());
        }
        *is_location = 2 * distinct.len() > waiting.len();
    }

    fn restore(&mut self, point: usize, state: &[Term]) {
        self.points[point].kept.iter().zip(state).for_each(|(&register, &term)| self.executor.set(register, term));
    }

    /// Takes one path on from a point, along every way that it can go.
    fn act(&mut self, context: &mut Context, point: usize, state: &[Term], path: &Path) -> Solved<()> {
        self.decide(context.plan, &mut context.meter, point)?;
        self.restore(point, state);
        self.frontier.trails.latest = path.trail;
        match self.points[point].action {
            Action::Draw => self.draw(context, point, state, path),
            Action::Apart(_) => self.look_up(context, point, state, path),
            _ => self.go_on(context, self.points[point].block, path.clone()),
        }
    }

    fn draw(&mut self, context: &mut Context, point: usize, state: &[Term], path: &Path) -> Solved<()> {
        let (plan, block) = (context.plan, self.points[point].block);
        let op = &plan.routine.blocks[block].ops[0];
        let to = op.writes()[0];
        let mut matters =
            plan.routine.blocks[block].exit.successors().any(|next| plan.live.at(next).binary_search(&to).is_ok());
        plan.routine.blocks[block].each_read(|register| matters |= register == to);
        let odds = DrawOdds::of(op, matters, &mut self.executor, &mut context.sums_of_dice, &mut context.meter)
            .map_err(|stop| stop.suspecting([Suspect { register: to, values: 1000 }]))?;

        let (mut from, mut pieces) = (Some(odds.low), 0);
        while let Some(value) = from.filter(|value| *value <= odds.high) {
            let mut last = value;
            if odds.can_give(value) {
                pieces += 1;
                self.restore(point, state);
                self.executor.margins[DRAWN as usize] = Margin { down: 0, up: odds.high.abs_diff(value) };
                self.executor.set(to, Term { value, origin: DRAWN });
                let trail = self.frontier.trails.add(path.trail, || Fork::Answers(odds.answers(value)));
                let arrived = self.run(context, block, 1).and_then(|arrival| {
                    self.make_key(&arrival);
                    last = value.wrapping_add(self.executor.margins[DRAWN as usize].up as Word);
                    self.deposit(context, arrival, Path { mass: path.mass.then(&odds.mass(value, last)), trail })
                });
                arrived.map_err(|stop| stop.suspecting([Suspect { register: to, values: pieces }]))?;
            }
            from = last.checked_add(1);
        }
        Ok(())
    }

    fn look_up(&mut self, context: &mut Context, point: usize, state: &[Term], path: &Path) -> Solved<()> {
        let Action::Apart(inner) = &mut self.points[point].action else { return Ok(()) };
        let inputs: Vec<Word> =
            inner.inputs.iter().map(|&register| self.executor.pinned(Slot::Register(register))).collect();
        self.frontier.trails.add(path.trail, || Fork::Apart { point, inputs: inputs.clone(), sink: None });
        let absorption = context.solve_apart(inner, &inputs)?;
        for (sink, mass) in &absorption.sinks {
            let trail = self.frontier.trails.add(path.trail, || Fork::Apart {
                point,
                inputs: inputs.clone(),
                sink: Some(sink.clone()),
            });
            let path = Path { mass: path.mass.then(mass), trail };
            let Sink::Leave(block, values) = sink else {
                self.arrive(context, Arrival::Sink(sink.clone()), path)?;
                continue;
            };
            self.restore(point, state);
            if let Action::Apart(inner) = &self.points[point].action {
                let outputs = inner.point_at[*block].iter().flat_map(|&exit| &inner.points[exit as usize].kept);
                outputs.zip(values).for_each(|(&register, &value)| self.executor.set(register, Term::fixed(value)));
            }
            self.enter(context, *block, path)?;
        }
        Ok(())
    }

    fn enter(&mut self, context: &mut Context, block: BlockId, path: Path) -> Solved<()> {
        match self.arrival_at(block) {
            Some(arrival) => self.arrive(context, arrival, path),
            None => self.go_on(context, block, path),
        }
    }

    fn go_on(&mut self, context: &mut Context, block: BlockId, path: Path) -> Solved<()> {
        let arrival = self.run(context, block, 0)?;
        self.arrive(context, arrival, path)
    }

    /// Runs from an op of a block until the path must stop.
    fn run(&mut self, context: &mut Context, mut id: BlockId, mut first: usize) -> Solved<Arrival> {
        let mut laps = 0;
        loop {
            let block = &context.plan.routine.blocks[id];
            context.meter.work(10 + 8 * block.ops.len())?;
            block.ops[std::mem::take(&mut first)..].iter().try_for_each(|op| self.executor.run(op))?;
            let Some(next) = self.executor.way_on(&block.exit) else {
                return Ok(Arrival::Sink(match &block.exit {
                    Exit::Return(values) => {
                        Sink::Return(values.iter().map(|slot| self.executor.pinned(*slot)).collect())
                    }
                    _ => Sink::Stalemate,
                }));
            };
            if next <= id {
                laps += 1;
                if let Some(head) = self.point_at[next].filter(|_| laps > LAPS_FOR_A_LOCATION && !self.is_frozen) {
                    self.points[head as usize].is_location = true;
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
            Action::GoOn if !point.is_location => None,
            Action::Leave => Some(Arrival::Sink(Sink::Leave(
                block,
                point.kept.iter().map(|&register| self.executor.pinned(Slot::Register(register))).collect(),
            ))),
            _ => Some(Arrival::Point(position)),
        }
    }

    fn arrive(&mut self, context: &mut Context, arrival: Arrival, path: Path) -> Solved<()> {
        self.make_key(&arrival);
        self.deposit(context, arrival, path)
    }

    fn make_key(&mut self, arrival: &Arrival) {
        let Arrival::Point(point) = arrival else { return };
        let (kept, key) = (&self.points[*point].kept, &mut self.frontier.key);
        key.clear();
        key.resize(kept.len() + kept.len().div_ceil(8), 0);
        for (at, &register) in kept.iter().enumerate() {
            let term = self.executor.without_draw(register);
            key[at] = term.value;
            key[kept.len() + at / 8] |= Word::from(term.origin) << (at % 8 * 8);
        }
    }

    fn deposit(&mut self, context: &mut Context, arrival: Arrival, mut path: Path) -> Solved<()> {
        for (key, adds, amount) in self.executor.tracked.drain(..) {
            context.rewards.put(key, adds, amount, &mut path.mass);
        }
        let frontier = &mut self.frontier;
        let (paths, number, bytes) = match &arrival {
            Arrival::Point(point) => {
                let waiting = &mut frontier.waiting[*point];
                frontier.queue.extend(waiting.paths.is_empty().then_some(Reverse(*point)));
                (&mut waiting.paths, waiting.keys.insert(&frontier.key).0, 100 + 8 * frontier.key.len())
            }
            Arrival::Sink(sink) => (&mut frontier.absorbed, frontier.sinks.number(sink) as usize, sink.bytes()),
        };
        let bytes = bytes + 32 * path.mass.reward_count();
        context.meter.work(bytes + if paths.len() > 20_000 { 150 } else { 0 })?;
        if let Some(equal) = paths.get_mut(number) {
            equal.mass.merge(&path.mass);
            return Ok(());
        }
        paths.push(path);
        context.meter.take(peak_bytes(bytes))?;
        frontier.bytes += peak_bytes(bytes);
        Ok(())
    }
}
