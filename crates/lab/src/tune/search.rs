//! Finds a point at which the claims hold, and then the nearest such point to where the pack stands.
//!
//! A small space is tried in order of cost, which proves the answer smallest. A large one is climbed: each generation
//! tries some neighbours of one point and moves to the best, even if it is only as good, which walks across flats.
//! When that stalls, the expects that still fail get more weight, which tilts the ground until there is a way on
//! (Morris's breakout method). Generations have a fixed size, so the answer does not depend on the threads.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use tiltyard_lang::Value;

use super::space::{Point, Space};
use crate::Result;

/// How a point did. `K` is what is kept of it to make its neighbours cheaper to try.
pub struct Tried<K> {
    pub point: Point,
    /// Each expect that does not hold, by a number that is the same at every point, and by how much.
    pub misses: Vec<(u64, f64)>,
    pub kept: K,
}

pub trait Trier {
    type Kept;
    /// Tries points in order until `take` says to stop. A point at which the rules break is left out.
    fn try_all(
        &mut self,
        points: &[Point],
        near: &Self::Kept,
        take: &mut dyn FnMut(Tried<Self::Kept>) -> bool,
    ) -> Result<()>;
    /// How much of the budget has been used, from 0. Searching ends at 1, and making the change smaller at [`ALL`].
    fn spent(&self) -> f64;
}

pub struct Best {
    pub point: Point,
    pub is_solved: bool,
    /// Whether every smaller change was tried, or every change if none solves it.
    pub is_proven: bool,
}

pub const ALL: f64 = 1.5;
const GENERATION: usize = 16;
/// Generations without a gain before the weights change, before a fresh start, and before trading gives up.
const STALL: usize = 4;
const RESTART: usize = 150;
const LAST_TRADE: usize = 40;
/// The first looks at a space of one or two axes have about this many points.
const FIRST_LOOKS: [f64; 2] = [16.0, 400.0];

pub struct Search<'s, T: Trier> {
    space: &'s Space,
    trier: &'s mut T,
    random: Rng,
    here: Tried<T::Kept>,
    /// The point with the least total miss, and then the least cost.
    nearest: (f64, f64, Point),
    seen: FxHashSet<Point>,
}

impl<K> Tried<K> {
    pub fn plain_miss(&self) -> f64 {
        self.miss(&FxHashMap::default())
    }

    fn miss(&self, weights: &FxHashMap<u64, f64>) -> f64 {
        self.misses.iter().map(|(key, miss)| miss * weights.get(key).unwrap_or(&1.0)).sum()
    }
}

impl<'s, T: Trier> Search<'s, T> {
    pub fn new(space: &'s Space, trier: &'s mut T, home: Tried<T::Kept>, seed: u64) -> Self {
        let (nearest, seen) = ((home.plain_miss(), 0.0, space.home()), [space.home()].into_iter().collect());
        Search { space, trier, random: Rng::with_seed(seed), here: home, nearest, seen }
    }

    /// Starts from a guess, if that is nearer, and says whether the claims hold there.
    pub fn guess(&mut self, point: Point) -> Result<bool> {
        let tried = self.best_of(vec![point], &FxHashMap::default(), false)?;
        tried.filter(|it| it.plain_miss() < self.here.plain_miss()).into_iter().for_each(|tried| self.here = tried);
        Ok(self.is_solved())
    }

    /// Where it stands, with no more searching.
    pub fn settle(self) -> Best {
        Best { is_solved: self.is_solved(), point: self.here.point, is_proven: false }
    }

    /// A space that `is_small` is tried in full.
    pub fn run(mut self, is_small: bool) -> Result<Best> {
        let axes = self.space.axes.len() as f64;
        if !self.is_solved() && (is_small || axes <= 2.0) {
            let sizes = if is_small {
                vec![i64::MAX]
            } else {
                FIRST_LOOKS.map(|points| points.powf(1.0 / axes) as i64 + 1).into()
            };
            let grids: Vec<_> = sizes.into_iter().map(|size| self.space.grid(size)).collect();
            for some in grids.iter().flat_map(|grid| grid.chunks(2 * GENERATION)) {
                if self.is_solved() || self.trier.spent() >= 1.0 {
                    break;
                }
                let plain = FxHashMap::default();
                let best = self.best_of(some.to_vec(), &plain, true)?;
                best.filter(|best| best.miss(&plain) < self.here.miss(&plain))
                    .into_iter()
                    .for_each(|best| self.here = best);
            }
        }
        let is_proven = self.here.point == self.space.home() && self.is_solved()
            || is_small && (self.is_solved() || self.seen.len() as f64 == self.space.size());
        if !is_proven {
            self.climb()?;
            if self.is_solved() {
                self.shrink()?;
            }
        }
        let is_solved = self.is_solved();
        Ok(Best { point: if is_solved { self.here.point } else { self.nearest.2 }, is_solved, is_proven })
    }

    fn is_solved(&self) -> bool {
        self.here.misses.is_empty()
    }

    /// The point with the least miss and then the least cost, of those not seen before.
    fn best_of(
        &mut self,
        mut points: Vec<Point>,
        weights: &FxHashMap<u64, f64>,
        stops_at_first: bool,
    ) -> Result<Option<Tried<T::Kept>>> {
        points.retain(|point| self.seen.insert(point.clone()));
        let (mut best, space, nearest) = (None::<((f64, f64), Tried<T::Kept>)>, self.space, &mut self.nearest);
        self.trier.try_all(&points, &self.here.kept, &mut |tried| {
            let (cost, plain, is_solved) = (space.cost(&tried.point), tried.plain_miss(), tried.misses.is_empty());
            if (plain, cost) < (nearest.0, nearest.1) {
                *nearest = (plain, cost, tried.point.clone());
            }
            let rank = (tried.miss(weights), cost);
            if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                best = Some((rank, tried));
            }
            !(is_solved && stops_at_first)
        })?;
        Ok(best.map(|(_, tried)| tried))
    }

    /// Up to a generation of new points, made by `make`.
    fn generation(&mut self, mut make: impl FnMut(&Point, &mut Rng) -> Option<Point>) -> Vec<Point> {
        let made = (0..40 * GENERATION).filter_map(|_| make(&self.here.point, &mut self.random));
        made.filter(|point| !self.seen.contains(point)).take(GENERATION).collect()
    }

    fn climb(&mut self) -> Result<()> {
        let (space, mut weights) = (self.space, FxHashMap::default());
        let (mut stride, mut stalled, mut since_nearer, mut barren) = (vec![0; space.axes.len()], 0, 0, 0);
        while !self.is_solved() && self.trier.spent() < 1.0 && barren < 3 {
            let is_restart = since_nearer >= RESTART || barren > 0;
            let points = match is_restart {
                true => {
                    self.generation(|_, random| Some(space.axes.iter().map(|axis| random.i64(0..axis.len())).collect()))
                }
                false => self.generation(|point, random| Some(space.neighbour(point, &stride, random))),
            };
            barren = if points.is_empty() { barren + 1 } else { 0 };
            let (before, nearest) = (self.here.miss(&weights), self.nearest.0);
            let best = self.best_of(points, &weights, false)?;
            let after = best.as_ref().map_or(f64::INFINITY, |best| best.miss(&weights));
            if let Some(best) = best.filter(|_| after <= before || is_restart) {
                stride = best.point.iter().zip(&self.here.point).map(|(new, old)| new - old).collect();
                self.here = best;
            }
            stalled = if after < 0.99 * before { 0 } else { stalled + 1 };
            since_nearer = if self.nearest.0 < 0.99 * nearest || is_restart { 0 } else { since_nearer + 1 };
            if is_restart {
                weights.clear();
            } else if stalled >= STALL {
                stalled = 0;
                weights.values_mut().for_each(|weight: &mut f64| *weight = 1.0 + (*weight - 1.0) * 0.95);
                self.here.misses.iter().for_each(|(key, _)| *weights.entry(*key).or_insert(1.0) += 1.0);
            }
        }
        Ok(())
    }

    /// Moves to the cheapest of these at which the claims hold, if there is one.
    fn adopt(&mut self, points: Vec<Point>) -> Result<bool> {
        let solved = self.best_of(points, &FxHashMap::default(), false)?.filter(|best| best.misses.is_empty());
        Ok(solved.map(|solved| self.here = solved).is_some())
    }

    fn shrink(&mut self) -> Result<()> {
        let space = self.space;
        self.pull_home()?;
        let mut idle = 0;
        while space.axes.len() > 1 && idle < LAST_TRADE && self.trier.spent() < ALL {
            let (cost, still) = (space.cost(&self.here.point), vec![0; space.axes.len()]);
            // One number goes some way home, and another may pay for it.
            let points = self.generation(|point, random| {
                let mut next = if random.f64() < 0.7 { space.neighbour(point, &still, random) } else { point.clone() };
                let (at, share) =
                    (random.usize(..point.len()), if random.f64() < 0.3 { 1.0 } else { random.f64().powi(2) });
                let gap = space.axes[at].home - next[at];
                next[at] += (gap.abs() as f64 * share).ceil() as i64 * gap.signum();
                (space.cost(&next) < cost).then_some(next)
            });
            self.adopt(points)?;
            idle = if space.cost(&self.here.point) < 0.999 * cost { 0 } else { idle + 1 };
        }
        self.pull_home()?;
        self.round_floats()
    }

    /// Takes each number in turn, dearest first, as near to its present value as the claims allow.
    fn pull_home(&mut self) -> Result<()> {
        let space = self.space;
        let mut order: Vec<usize> = (0..space.axes.len()).collect();
        let cost = |at: &usize| space.axes[*at].cost(self.here.point[*at]);
        order.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        for at in order {
            let (axis, mut from) = (&space.axes[at], space.axes[at].home);
            let near_enough = if axis.is_continuous && space.axes.len() > 1 { axis.len() / 100_000 } else { 0 };
            while (self.here.point[at] - from).abs() > near_enough && self.trier.spent() < ALL {
                let gap = self.here.point[at] - from;
                let indices: Vec<i64> = (0..4).map(|quarter| from + gap * quarter / 4).collect();
                let with = |index: &i64| [&self.here.point[..at], &[*index], &self.here.point[at + 1..]].concat();
                self.adopt(indices.iter().map(with).collect())?;
                let nearer = indices.iter().rfind(|index| (*index - from).abs() < (self.here.point[at] - from).abs());
                from = nearer.map_or(self.here.point[at], |failed| failed + gap.signum());
            }
        }
        Ok(())
    }

    /// Gives each float as few digits as will do: from six if it is alone, and from three if not.
    fn round_floats(&mut self) -> Result<()> {
        let space = self.space;
        for (at, axis) in space.axes.iter().enumerate().filter(|(_, axis)| axis.is_continuous) {
            let value =
                axis.value(self.here.point[at]).number().filter(|it| *it != 0.0 && self.here.point[at] != axis.home);
            let Some(value) = value else { continue };
            for digits in if space.axes.len() == 1 { 6 } else { 3 }..10 {
                let unit = 10f64.powi(value.abs().log10().floor() as i32 + 1 - digits);
                let rounded = [(value / unit + 1e-6).floor(), (value / unit - 1e-6).ceil()]
                    .map(|it| crate::vary::number(it * unit, false));
                let with = |value: &Value| {
                    [&self.here.point[..at], &[axis.index_of(value)], &self.here.point[at + 1..]].concat()
                };
                let points: Vec<Point> = rounded.iter().map(with).collect();
                points.iter().for_each(|point| _ = self.seen.remove(point));
                if self.adopt(points)? {
                    break;
                }
            }
        }
        Ok(())
    }
}
