//! Stops the checker once it has done too much work or found too many mistakes, so that no pack can hang it.

use super::Checker;
use crate::suggest::grouped;
use crate::{Diagnostic, Span, limits};

/// Checking one expression or statement, which also takes this much memory.
pub const NODE: usize = 64;
/// Holding a misspelt name against one that it might have meant.
pub const GUESS: usize = 48;

pub struct Budget {
    pub steps: u64,
    pub work: u64,
    /// Numbers that constants, tables and charts may still hold.
    pub size: usize,
    pub mistakes: usize,
    pub is_spent: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Budget {
            steps: limits::CONSTANT_STEPS,
            work: limits::WORK,
            size: limits::CONSTANT_SIZE,
            mistakes: 0,
            is_spent: false,
        }
    }
}

impl Checker<'_> {
    /// Whether looking for more mistakes is a waste. At least one has been reported.
    pub(super) fn has_had_enough(&mut self) -> bool {
        let is_enough = self.budget.is_spent || self.budget.mistakes > limits::MISTAKES;
        self.body.is_broken |= is_enough;
        is_enough
    }

    /// Counts work that has been done. The next [`Checker::afford`] sees if it was too much.
    pub(super) fn spend(&mut self, work: usize) {
        self.budget.work = self.budget.work.saturating_sub(work as u64);
    }

    /// Counts work that is about to be done at `span`, unless it is time to stop.
    pub(super) fn afford(&mut self, work: usize, span: Span) -> Option<()> {
        self.spend(work);
        // With mistakes to mend, the work has most likely gone on guessing what they meant.
        if self.budget.work == 0 && self.budget.mistakes == 0 {
            let label = format!("the limit is {} operations, and it was met here", grouped(limits::WORK));
            self.report(Diagnostic::error("this pack takes too long to check").at(span, label));
        }
        self.budget.is_spent |= self.budget.work == 0;
        (!self.has_had_enough()).then_some(())
    }

    /// Makes room for a constant, a table or a chart of so many numbers.
    pub(super) fn keep(&mut self, size: usize, span: Span) -> Option<()> {
        let Some(left) = self.budget.size.checked_sub(size) else {
            let label = format!(
                "the limit is {} numbers in all of them, counting each list as full",
                grouped(limits::CONSTANT_SIZE as u64)
            );
            self.complain("this pack's constants and tables are too large", span, label);
            self.budget.is_spent = true;
            return None;
        };
        self.budget.size = left;
        Some(())
    }
}
