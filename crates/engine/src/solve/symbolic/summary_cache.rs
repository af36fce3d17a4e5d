//! Keeps the summaries of one location, and finds the one whose guard holds for a state.

use std::sync::Arc;

use tiltyard_lang::math::Word;

use super::summary::StepSummary;
use crate::solve::basics::Interner;

/// The summaries that pin the same variables, by those variables' values.
struct Family {
    pinned: Vec<usize>,
    values: Interner,
    summaries: Vec<Vec<Arc<StepSummary>>>,
}

/// The summaries of one location. Past these sizes, looking would cost more than walking.
#[derive(Default)]
pub struct SummaryCache {
    families: Vec<Family>,
    key: Vec<Word>,
}

const MOST_FAMILIES: usize = 24;
const MOST_ALIKE: usize = 64;

impl SummaryCache {
    /// Adds to `work` what the search cost.
    pub fn find(&mut self, state: &[Word], work: &mut usize) -> Option<Arc<StepSummary>> {
        self.families.iter().find_map(|family| {
            self.key.clear();
            self.key.extend(family.pinned.iter().map(|&at| state[at]));
            *work += 25 + 2 * self.key.len();
            let alike = &family.summaries[family.values.find(&self.key)?];
            alike.iter().rev().take(MOST_ALIKE).inspect(|_| *work += 10).find(|summary| summary.covers(state)).cloned()
        })
    }

    /// Says whether the summary was worth keeping.
    pub fn keep(&mut self, summary: &Arc<StepSummary>) -> bool {
        let pinned: Vec<usize> =
            (0..summary.guard.len()).filter(|&at| summary.guard[at].0 == summary.guard[at].1).collect();
        let position = self.families.iter().position(|family| family.pinned == pinned).unwrap_or(self.families.len());
        if pinned.len() == summary.guard.len() || position == MOST_FAMILIES {
            return false;
        }
        let key: Vec<Word> = pinned.iter().map(|&at| summary.guard[at].0).collect();
        if position == self.families.len() {
            self.families.push(Family { pinned, values: Interner::default(), summaries: Vec::new() });
        }
        let family = &mut self.families[position];
        let (number, is_new) = family.values.insert(&key);
        family.summaries.extend(is_new.then(Vec::new));
        family.summaries[number].push(summary.clone());
        true
    }
}
