//! New candidates for a search: at random, near the leaders, or made of two of them.

use fastrand::Rng;

use super::race::Point;
use crate::vary::{Values, Varied};

pub struct Moves<'m> {
    pub axes: &'m [Varied],
    pub random: Rng,
}

/// Of a longer axis, only so many values are tried in place of a winner's own.
const MOST_OTHERS: usize = 64;

impl Moves<'_> {
    pub fn anywhere(&mut self) -> Point {
        self.axes.iter().map(|axis| self.random.u64(..axis.values.len() as u64) as usize).collect()
    }

    /// The least of everything, and the most, one of which may be all that a budget allows.
    pub fn corners(&self) -> [Point; 2] {
        [vec![0; self.axes.len()], self.axes.iter().map(|axis| axis.values.len() - 1).collect()]
    }

    /// Another value of an axis. A number moves by any amount, each power of two as likely as the next, and a choice of
    /// items changes one of them.
    fn other(&mut self, axis: usize, index: usize) -> usize {
        let (values, random) = (&self.axes[axis].values, &mut self.random);
        match values {
            Values::Taken(_, all) if all.taken < all.of => {
                let mut positions = all.positions(index);
                let new = (0..all.of).filter(|at| !positions.contains(at)).nth(random.usize(..all.of - all.taken));
                positions[random.usize(..all.taken)] = new.unwrap_or_default();
                positions.sort_unstable();
                all.number(&positions)
            }
            _ if values.get(0).number().is_some() && random.f64() < 0.8 => {
                let by = (random.f64() * (values.len() as f64).log2()).exp2() as usize;
                if random.bool() { index.saturating_sub(by) } else { (index + by).min(values.len() - 1) }
            }
            _ => random.u64(..values.len() as u64) as usize,
        }
    }

    /// Those that differ from it on one axis.
    pub fn neighbours(&mut self, point: &Point) -> Vec<Point> {
        let mut all = Vec::new();
        for (axis, size) in self.axes.iter().map(|axis| axis.values.len()).enumerate() {
            let others = (0..size.min(MOST_OTHERS))
                .map(|at| if size <= MOST_OTHERS { at } else { self.other(axis, point[axis]) });
            all.extend(others.map(|index| [&point[..axis], &[index], &point[axis + 1..]].concat()));
        }
        all
    }

    /// One that is made of the leaders, which are in order, with up to so many changes.
    pub fn child(&mut self, leaders: &[Point], most_changes: usize) -> Point {
        let mut parent = || &leaders[(self.random.f64().powi(2) * leaders.len() as f64) as usize];
        let (mut child, mate) = (parent().clone(), parent());
        match self.random.f64() {
            ..0.05 => return self.anywhere(),
            ..0.15 => child.iter_mut().zip(mate).filter(|_| self.random.bool()).for_each(|(own, other)| *own = *other),
            _ => {
                for _ in 0..self.random.usize(most_changes.div_ceil(2)..=most_changes) {
                    let [axis, payer] = [(); 2].map(|()| self.random.usize(..self.axes.len()));
                    let (old, new) = (child[axis], self.other(axis, child[axis]));
                    child[axis] = new;
                    // Within a budget of points, what one number gains another must give.
                    let is_number = |axis: usize| self.axes[axis].values.get(0).number().is_some();
                    if payer != axis && is_number(axis) && is_number(payer) && self.random.bool() {
                        child[payer] = (child[payer] + old).saturating_sub(new).min(self.axes[payer].values.len() - 1);
                    }
                }
            }
        }
        child
    }
}
