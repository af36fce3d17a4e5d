//! Takes out of the tuner's answer each change whose effect cannot be told from chance.
//!
//! Turning any dial may deal the dice differently. Among thousands of tries some then come nearer by luck alone, and
//! the search cannot help choosing those. So each change is tried again, on dice that the search has not seen.

use tiltyard_lang::Span;

use super::goal::{Goal, Outcome};
use super::space::Point;
use crate::judge::{Memory, Seen};
use crate::lab::Sampling;
use crate::{Figure, Lab, Result, Verdict};

impl Outcome {
    /// For each comparison that it made, where that is written and how far its left side is above its right.
    fn gaps(&self) -> Vec<(Span, Figure)> {
        let gap = |Seen { sides: [(left, place), (right, _)], .. }: &Seen| (*place, left.figure.minus(&right.figure));
        self.comparisons.iter().map(gap).collect()
    }

    /// Whether it is nearer to holding than `other`, by more than chance would explain.
    fn is_surely_better_than(&self, other: &Outcome) -> bool {
        let has_moved = |((place, own), (twin, other)): (&(Span, Figure), &(Span, Figure))| {
            place.start == twin.start && (own.is_missing() != other.is_missing() || own.minus(other).side_of(0.0) != 0)
        };
        let [own, others] = [self, other].map(Outcome::gaps);
        let is_measured = own.iter().chain(&others).any(|(_, gap)| !gap.is_exact());
        // A claim that was undecided has left its bound if it now holds for certain, whatever moved.
        let has_flipped = self.verdict == Verdict::Holds && (other.verdict == Verdict::Fails || !is_measured);
        self.miss < other.miss && (has_flipped || own.iter().zip(&others).any(has_moved))
    }
}

impl Lab {
    /// The point with only the changes that surely bring some `expect` nearer to holding, and the names of the others.
    pub(super) fn without_noise(
        &self,
        goal: &Goal,
        mut point: Point,
        sampling: Sampling,
    ) -> Result<(Point, Vec<String>)> {
        // The search has the lab's seed, and the verdicts have the next.
        let (space, sampling) = (&goal.space, Sampling { seed: self.seed().wrapping_add(2), ..sampling });
        let mut order: Vec<usize> = (0..point.len()).filter(|&at| point[at] != space.axes[at].home).collect();
        order.sort_by(|a, b| space.axes[*b].cost(point[*b]).total_cmp(&space.axes[*a].cost(point[*a])));
        let (mut memory, mut noise) = (Memory::default(), Vec::new());
        let mut outcomes = |point: &Point| {
            let all = goal.outcomes(self, point, sampling, &mut memory).ok()?;
            Some(all.into_iter().map(|outcome| (outcome.key, outcome)).collect::<rustc_hash::FxHashMap<_, _>>())
        };
        let mut with = if order.is_empty() { None } else { outcomes(&point) };
        for (done, &at) in order.iter().enumerate() {
            self.go_on()?;
            self.tell("Changes", done, order.len());
            let mut reverted = point.clone();
            reverted[at] = space.axes[at].home;
            // A change is needed if the rules break without it.
            let Some((now, without)) = with.as_ref().zip(outcomes(&reverted)) else { continue };
            let mut misses = without.iter().filter(|(_, outcome)| outcome.verdict != Verdict::Holds);
            let helps = misses.any(|(key, worse)| now.get(key).is_none_or(|own| own.is_surely_better_than(worse)));
            if !helps && now.keys().all(|key| without.contains_key(key)) {
                noise.push(space.axes[at].dial.name.clone());
                (point, with) = (reverted, Some(without));
            }
        }
        self.go_on().map(|()| (point, noise))
    }
}
