//! Finds the registers that make good counters, by playing a few battles at random.
//!
//! A good counter takes many values and is seldom pinned, as HP is. This decides only the speed.

use rustc_hash::{FxHashMap, FxHashSet};
use tiltyard_lang::math::Word;

use super::walker::Walker;
use crate::dice::{Stream, weighted_index};
use crate::routine::Register;
use crate::solve::basics::Solved;
use crate::solve::symbolic::StepSummary;

const STEPS: usize = 1000;
const STEPS_IN_A_BATTLE: usize = 200;
const FEWEST_VALUES: usize = 5;
/// No counter goes further from 0 than this, so two can be added.
pub const FURTHEST: Word = 1 << 29;

#[derive(Default)]
struct Seen {
    values: FxHashSet<Word>,
    times: u32,
    pinned: u32,
}

/// The best is first.
pub fn ranked(walker: &mut Walker, way_in: &StepSummary) -> Solved<Vec<Register>> {
    let (mut seen, mut dice) = (FxHashMap::<Register, Seen>::default(), Stream::new(0, 0));
    let mut at: Option<(usize, Vec<Word>)> = None;
    for step in 0..STEPS {
        let Some((location, state)) = at.take().filter(|_| step % STEPS_IN_A_BATTLE != 0) else {
            at = next(walker, way_in, &[], &mut dice);
            continue;
        };
        let menu = walker.menu(location, &state)?;
        let answers = &walker.menus.all[menu.as_ref().map_or(0, |menu| menu.branching as usize)].answers;
        let summary = walker.summary(location, answers[dice.below(answers.len())], &state)?;
        for (position, register) in walker.kept(location).iter().enumerate() {
            let is_pinned = |summary: &StepSummary| summary.guard[position].0 == summary.guard[position].1;
            let seen = seen.entry(*register).or_default();
            seen.values.insert(state[position]);
            seen.times += 1;
            seen.pinned += u32::from(is_pinned(&summary) || menu.as_deref().is_some_and(is_pinned));
        }
        at = next(walker, &summary, &state, &mut dice);
    }
    let is_small = |value: &Word| value.unsigned_abs() < FURTHEST as u64 / 1000;
    let fit = seen.iter().filter(|(_, seen)| seen.values.len() >= FEWEST_VALUES && seen.values.iter().all(is_small));
    let merits = fit.map(|(register, seen)| {
        let free = 1.0 - f64::from(seen.pinned) / f64::from(seen.times);
        (seen.values.len() as f64 * free * free * free, *register)
    });
    let mut merits: Vec<_> = merits.filter(|(merit, _)| *merit >= 2.0).collect();
    merits.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    Ok(merits.into_iter().map(|(_, register)| register).collect())
}

fn next(walker: &Walker, summary: &StepSummary, state: &[Word], dice: &mut Stream) -> Option<(usize, Vec<Word>)> {
    let first = walker.chain.branchings[summary.branching as usize].first_chance as usize;
    let chances = &walker.chain.chances[first..][..summary.locations.len()];
    let taken = chances.iter().any(|chance| *chance > 0.0).then(|| weighted_index(chances, dice.fraction()))?;
    let skipped: usize = summary.locations[..taken].iter().map(|&location| walker.kept(location).len()).sum();
    let updates = &summary.updates[skipped..][..walker.kept(summary.locations[taken]).len()];
    Some((summary.locations[taken], updates.iter().map(|update| update.apply(state)).collect()))
}
