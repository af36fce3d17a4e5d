//! Decides one `expect`, and for the tuner, how far it is from holding.

use std::sync::Arc;

use serde::Serialize;
use tiltyard_lang::Span;
use tiltyard_lang::evaluate::{Condition, Halt, Turn};

use super::{Judge, Traced};
use crate::figure::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    Undecided,
    Fails,
}

/// One `expect`, in one turn of the loops around it.
pub(crate) struct Expected {
    pub span: Span,
    pub verdict: Verdict,
    /// 0 if it holds, and otherwise larger the further it is from holding.
    pub miss: f64,
    pub detail: Option<Box<Detail>>,
}

/// Why an `expect` does not hold.
pub(crate) struct Detail {
    pub turns: Vec<Turn>,
    /// The comparisons that decided it, last first.
    pub deciding: Vec<Seen>,
}

impl Expected {
    pub fn worse_first(&self, other: &Expected) -> std::cmp::Ordering {
        other.verdict.cmp(&self.verdict).then(other.miss.total_cmp(&self.miss))
    }
}

#[derive(Clone)]
pub(crate) struct Seen {
    pub answer: Answer,
    pub sides: [(Arc<Traced>, Span); 2],
    pub turns: Vec<Turn>,
}

/// One run of a condition, in which the comparisons with these numbers get the less likely answer.
#[derive(Default)]
pub(super) struct Attempt {
    flipped: Vec<usize>,
    seen: Vec<Seen>,
}

/// An `expect` that has more ways to go than this stays undecided.
const MOST_ATTEMPTS: usize = 64;
/// Comparisons of plain numbers serve only to explain a miss, so after this many they are not kept.
const MOST_PLAIN_SEEN: usize = 10_000;
/// The miss of an `expect` whose comparisons give no hint of how to mend it.
const BLIND_MISS: f64 = 1.0;

impl Verdict {
    pub fn mark(self) -> &'static str {
        match self {
            Verdict::Holds => "✓",
            Verdict::Undecided => "?",
            Verdict::Fails => "✗",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Verdict::Holds => "holds",
            Verdict::Undecided => "undecided",
            Verdict::Fails => "fails",
        }
    }
}

impl Seen {
    pub fn is_measured(&self) -> bool {
        self.sides.iter().any(|(traced, _)| !traced.sources.is_empty())
    }
}

impl Attempt {
    pub fn answer(&mut self, seen: Seen) -> bool {
        if self.seen.len() >= MOST_PLAIN_SEEN && seen.answer.is_clear && !seen.is_measured() {
            return seen.answer.is_true;
        }
        let answer = seen.answer.is_true != self.flipped.contains(&self.seen.len());
        self.seen.push(seen);
        answer
    }

    /// The comparisons after the last that was flipped, with their numbers.
    fn later(&self) -> impl DoubleEndedIterator<Item = (usize, &Seen)> {
        self.seen.iter().enumerate().skip(self.flipped.last().map_or(0, |last| last + 1))
    }

    fn and_flip(&self, number: usize) -> Vec<usize> {
        [&self.flipped[..], &[number]].concat()
    }
}

impl Judge<'_> {
    fn attempt(&mut self, flipped: Vec<usize>, condition: Condition) -> (Result<bool, Halt>, Attempt) {
        self.attempt = Some(Attempt { flipped, seen: Vec::new() });
        let holds = condition(self);
        (holds, self.attempt.take().unwrap_or_default())
    }

    /// An attempt that may take a way which the claim guards against, so that an error on it means nothing.
    fn guess(&mut self, flipped: Vec<usize>, condition: Condition) -> (Option<bool>, Attempt) {
        let before = (self.shaky, self.sound);
        let (holds, attempt) = self.attempt(flipped, condition);
        let is_sound = before.0 == self.shaky;
        ((self.shaky, self.sound), self.error) = (before, None);
        (holds.ok().filter(|_| is_sound), attempt)
    }

    pub(super) fn weigh(&mut self, span: Span, turns: &[Turn], condition: Condition) -> Result<Expected, Halt> {
        let (holds, first) = self.attempt(Vec::new(), condition);
        let holds = holds?;
        self.comparisons.iter_mut().for_each(|all| all.push((holds, first.seen.clone())));
        let verdict = match (self.is_gathering || self.is_decided(holds, &first, condition), holds) {
            (false, _) => Verdict::Undecided,
            (true, true) => Verdict::Holds,
            (true, false) => Verdict::Fails,
        };
        if verdict == Verdict::Holds || self.is_gathering {
            return Ok(Expected { span, verdict, miss: 0.0, detail: None });
        }
        let doubt: f64 = first.seen.iter().map(|seen| seen.answer.to_clear).sum();
        let miss = if holds { doubt.max(1e-9) } else { self.cheapest_mending(&first, condition) };
        let is_telling = |seen: &Seen| verdict == Verdict::Fails || !seen.answer.is_clear;
        let deciding = first.seen.into_iter().rev().filter(is_telling).take(4).collect();
        Ok(Expected { span, verdict, miss, detail: Some(Box::new(Detail { turns: turns.to_vec(), deciding })) })
    }

    /// Whether the condition comes out the same however its doubtful comparisons do. If not, they join the doubts.
    fn is_decided(&mut self, holds: bool, first: &Attempt, condition: Condition) -> bool {
        let (mut open, mut doubtful) = (Vec::new(), Vec::new());
        let mut branch = |attempt: &Attempt, open: &mut Vec<Vec<usize>>| {
            for (number, seen) in attempt.later().filter(|(_, seen)| !seen.answer.is_clear) {
                open.push(attempt.and_flip(number));
                doubtful.extend(seen.sides.iter().map(|(traced, _)| traced.clone()));
            }
        };
        branch(first, &mut open);
        let mut agree = true;
        for count in 1.. {
            let Some(flipped) = open.pop().filter(|_| agree) else { break };
            let (also_holds, attempt) = self.guess(flipped, condition);
            branch(&attempt, &mut open);
            agree = also_holds == Some(holds) && (count < MOST_ATTEMPTS || open.is_empty());
        }
        doubtful.iter().filter(|_| !agree).for_each(|traced| self.doubts.include(traced));
        agree
    }

    /// The least distance that figures must move for the condition to hold: by mending the comparison that failed and
    /// then each that fails after it, as `and` needs, or by turning a single earlier one, as `or` allows.
    fn cheapest_mending(&mut self, first: &Attempt, condition: Condition) -> f64 {
        let (mut cost, mut cheapest) = (0.0, None);
        let mut next = first.later().next_back().map(|(number, seen)| (vec![number], seen.answer.to_flip));
        for _ in 0..MOST_ATTEMPTS {
            let Some((flipped, distance)) = next.take() else { break };
            cost += distance;
            let (holds, attempt) = self.guess(flipped, condition);
            if holds == Some(true) {
                cheapest = Some(cost);
                break;
            }
            next = attempt.later().next_back().map(|(number, seen)| (attempt.and_flip(number), seen.answer.to_flip));
        }
        for (number, seen) in first.later().rev().skip(1).filter(|(_, seen)| seen.is_measured()).take(MOST_ATTEMPTS) {
            let distance = seen.answer.to_flip;
            if cheapest.is_none_or(|cost| distance < cost) && self.guess(vec![number], condition).0 == Some(true) {
                cheapest = Some(distance);
            }
        }
        cheapest.unwrap_or(cost + BLIND_MISS)
    }
}
