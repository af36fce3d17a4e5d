//! What each kind of draw can give, and how likely each value is.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::draws::{Draw, are_valid_weights, chances};
use tiltyard_lang::math::{Word, float};

use super::executor::SymbolicExecutor;
use crate::dice::Answer;
use crate::routine::Op;
use crate::solve::basics::{Mass, Meter, ROUNDOFF, Solved, Stop, sum};

/// The chances of each total, from the least up, by count and sides.
pub type SumsOfDice = FxHashMap<(Word, Word), Arc<[f64]>>;

/// One draw, with its operands known.
pub struct DrawOdds {
    pub low: Word,
    pub high: Word,
    chances: Chances,
    /// How a script answers it. A weighted pick is answered as a plain one is.
    scripted_as: (Draw, Word, Word),
}

enum Chances {
    Even,
    /// Every total can happen, also one whose chance has underflowed to 0.
    Totals(Arc<[f64]>, f64),
    /// A value whose weight is 0 cannot happen.
    Weighted(Vec<f64>, f64),
}

impl DrawOdds {
    /// `matters` says whether anything reads the value. If not, one value stands for them all.
    pub fn of(
        op: &Op,
        matters: bool,
        executor: &mut SymbolicExecutor,
        sums: &mut SumsOfDice,
        meter: &mut Meter,
    ) -> Solved<DrawOdds> {
        let (draw, a, b, site) = match op {
            Op::Draw { draw, a, b, site, .. } => (*draw, executor.pinned(*a), executor.pinned(*b), *site),
            Op::Weighted { count, weights, .. } => {
                let weights: Vec<f64> = weights[..executor.pinned(*count) as usize]
                    .iter()
                    .map(|weight| float(executor.pinned(*weight)))
                    .collect();
                meter.work(8 * weights.len())?;
                return if are_valid_weights(&weights) {
                    Ok(DrawOdds::weighted(weights, Draw::Pick))
                } else {
                    Err(Stop::Fails)
                };
            }
            _ => unreachable!("a point of drawing starts with a draw"),
        };
        if !draw.is_valid(a, b) {
            return Err(Stop::Fails);
        }
        let (low, high, chances) = match draw {
            Draw::Chance => return Ok(DrawOdds::weighted(chances(a).into(), draw)),
            Draw::Uniform if matters && float(a) < float(b) => return Err(Stop::Continuous(site)),
            Draw::Uniform => (a, a, Chances::Even),
            Draw::Roll => (a, b, Chances::Even),
            Draw::Pick => (0, a - 1, Chances::Even),
            Draw::Dice if a <= 1 || !matters => (a, a * b, Chances::Even),
            Draw::Dice => {
                (a, a * b, Chances::Totals(totals(a, b, sums, meter)?, (a as f64) * (b as f64 + 2.0) * ROUNDOFF))
            }
        };
        Ok(DrawOdds { low, high, chances, scripted_as: (draw, a, b) })
    }

    fn weighted(weights: Vec<f64>, draw: Draw) -> DrawOdds {
        let (high, total) = (weights.len() as Word - 1, sum(weights.iter().copied()));
        DrawOdds { low: 0, high, chances: Chances::Weighted(weights, total), scripted_as: (draw, 0, 0) }
    }

    pub fn can_give(&self, value: Word) -> bool {
        !matches!(&self.chances, Chances::Weighted(weights, _) if weights[value as usize] == 0.0)
    }

    /// The chance of a value from `from` to `to`.
    pub fn mass(&self, from: Word, to: Word) -> Mass {
        let added =
            |chances: &[f64]| sum(chances[(from - self.low) as usize..=(to - self.low) as usize].iter().copied());
        match &self.chances {
            _ if (from, to) == (self.low, self.high) => Mass::certain(),
            Chances::Even => {
                Mass::of((to.abs_diff(from) as f64 + 1.0) / (self.high.abs_diff(self.low) as f64 + 1.0), 5.0 * ROUNDOFF)
            }
            Chances::Totals(chances, relative_error) => Mass::of(added(chances), relative_error + ROUNDOFF),
            Chances::Weighted(weights, total) => Mass::of(added(weights) / total, 5.0 * ROUNDOFF),
        }
    }

    /// The answers that make a script give `value`.
    pub fn answers(&self, value: Word) -> Vec<Answer> {
        match self.scripted_as {
            (Draw::Chance, ..) => vec![Answer::Truth(value != 0)],
            (Draw::Uniform, ..) => vec![Answer::Fraction(float(value))],
            (Draw::Dice, count, sides) => {
                let above_ones = |die: Word| (value - count - die * (sides - 1)).clamp(0, sides - 1);
                (0..count).map(|die| Answer::Whole(1 + above_ones(die))).collect()
            }
            (Draw::Roll | Draw::Pick, ..) => vec![Answer::Whole(value)],
        }
    }
}

fn totals(count: Word, sides: Word, sums: &mut SumsOfDice, meter: &mut Meter) -> Solved<Arc<[f64]>> {
    if let Some(known) = sums.get(&(count, sides)) {
        return Ok(known.clone());
    }
    let most = (count * sides) as usize;
    meter.work(most.saturating_mul(most) / 3)?;
    meter.take(8 * most)?;
    let mut chances = vec![1.0];
    for _ in 0..count {
        let mut more = vec![0.0; chances.len() + sides as usize - 1];
        for face in 0..sides as usize {
            more[face..].iter_mut().zip(&chances).for_each(|(total, chance)| *total += chance);
        }
        // Numbers near the least float are slow to add, and far below the error.
        chances = more.into_iter().map(|total| if total < 1e-300 { 0.0 } else { total / sides as f64 }).collect();
    }
    Ok(sums.entry((count, sides)).or_insert(chances.into()).clone())
}
