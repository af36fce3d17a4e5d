//! Takes out of the tuner's answer each change whose effect cannot be told from chance.
//!
//! Turning any dial may deal the dice differently. Among thousands of tries some then come nearer by luck alone, and
//! the search cannot help choosing those. So each change is tried again, on dice that the search has not seen.

use rustc_hash::FxHashMap;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::Span;

use super::space::{Point, Space};
use super::{SEARCH_BATTLES, Tuning};
use crate::claims::chosen_claims;
use crate::figure::Confidence;
use crate::judge::{Judge, Memory};
use crate::lab::Sampling;
use crate::{Figure, Lab, Result, Verdict};

/// How one `expect` came out.
struct Outcome {
    verdict: Verdict,
    miss: f64,
    /// For each comparison that it made, where that is written and how far its left side is above its right.
    gaps: Vec<(Span, Figure)>,
}

/// By the claim, the place of the `expect`, and the turn of the loops around it.
type Outcomes = FxHashMap<(usize, Span, usize), Outcome>;

impl Outcome {
    /// Whether it is nearer to holding than `other`, by more than chance would explain.
    fn is_surely_better_than(&self, other: &Outcome) -> bool {
        let has_moved = |((place, own), (twin, other)): (&(Span, Figure), &(Span, Figure))| {
            place == twin && (own.is_missing() != other.is_missing() || own.minus(other).side_of(0.0) != 0)
        };
        let is_measured = self.gaps.iter().chain(&other.gaps).any(|(_, gap)| !gap.is_exact());
        // A claim that was undecided has left its bound if it now holds for certain, whatever moved.
        let has_flipped = self.verdict == Verdict::Holds && (other.verdict == Verdict::Fails || !is_measured);
        self.miss < other.miss && (has_flipped || self.gaps.iter().zip(&other.gaps).any(has_moved))
    }
}

impl Lab {
    /// The point with only the changes that surely bring some `expect` nearer to holding, and the names of the others.
    pub(super) fn without_noise(
        &self,
        pack: &Pack,
        (space, tuning): (&Space, &Tuning),
        mut point: Point,
    ) -> Result<(Point, Vec<String>)> {
        let mut order: Vec<usize> = (0..point.len()).filter(|&at| point[at] != space.axes[at].home).collect();
        order.sort_by(|a, b| space.axes[*b].cost(point[*b]).total_cmp(&space.axes[*a].cost(point[*a])));
        let (mut memory, mut noise) = (Memory::default(), Vec::new());
        let mut outcomes = |point: &Point| {
            let tried = pack.with_dials(&space.values(point)).ok()?;
            self.outcomes(&tried, tuning, &mut memory).ok()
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

    fn outcomes(&self, pack: &Pack, tuning: &Tuning, memory: &mut Memory) -> Result<Outcomes> {
        let battles = self.asked_battles().unwrap_or(SEARCH_BATTLES);
        // The search has the lab's seed, and the verdicts have the next.
        let sampling = Sampling { battles, seed: self.seed().wrapping_add(2), confidence: Confidence::CLAIMS };
        let mut outcomes = Outcomes::default();
        for (number, claim) in chosen_claims(pack, tuning.claims)?.iter().enumerate() {
            let mut judge = Judge::new(self, pack, &claim.query, sampling, memory);
            judge.gaps = Some(Vec::new());
            self.run(|| judge.run())?;
            let mut turns = FxHashMap::default();
            for (expected, gaps) in judge.expected.iter().zip(judge.gaps.into_iter().flatten()) {
                let turn = turns.entry(expected.span).and_modify(|turn| *turn += 1).or_insert(0);
                let outcome = Outcome { verdict: expected.verdict, miss: expected.miss, gaps };
                outcomes.insert((number, expected.span, *turn), outcome);
            }
        }
        Ok(outcomes)
    }
}
