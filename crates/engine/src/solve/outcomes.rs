//! What each kind of draw can give, and how likely each value is.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tiltyard_lang::draws::{Draw, are_valid_weights};
use tiltyard_lang::math::{Word, float};

use super::budget::{Meter, Solved, Stop};
use super::machine::Machine;
use super::weight::{ULP, Weight, sum};
use crate::dice::Answer;
use crate::routine::Op;

/// The chances of each total, from the least up, by count and sides.
pub type SumsOfDice = FxHashMap<(Word, Word), Rc<[f64]>>;

/// One draw, with its operands known.
pub struct Outcomes {
    pub low: Word,
    pub high: Word,
    chances: Chances,
    /// How a script answers it. A weighted pick is answered as a plain one is.
    scripted_as: (Draw, Word, Word),
}

enum Chances {
    Even,
    /// Every total can happen, also one whose chance has underflowed to 0.
    Totals(Rc<[f64]>, f64),
    /// A value whose weight is 0 cannot happen.
    Weighted(Vec<f64>, f64),
}

impl Outcomes {
    /// `matters` says whether anything reads the value. If not, one outcome stands for them all.
    pub fn of(
        op: &Op,
        matters: bool,
        machine: &mut Machine,
        sums: &mut SumsOfDice,
        meter: &mut Meter,
    ) -> Solved<Outcomes> {
        let (draw, a, b, site) = match op {
            Op::Draw { draw, a, b, site, .. } => (*draw, machine.pinned(*a), machine.pinned(*b), *site),
            Op::Weighted { count, weights, .. } => {
                let weights: Vec<f64> = weights[..machine.pinned(*count) as usize]
                    .iter()
                    .map(|weight| float(machine.pinned(*weight)))
                    .collect();
                meter.work(8 * weights.len())?;
                return if are_valid_weights(&weights) {
                    Ok(Outcomes::weighted(weights, Draw::Pick))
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
            Draw::Chance => return Ok(Outcomes::weighted(vec![1.0 - float(a), float(a)], draw)),
            Draw::Uniform if matters && float(a) != float(b) => return Err(Stop::Continuous(site)),
            Draw::Uniform => (a, a, Chances::Even),
            Draw::Roll => (a, b, Chances::Even),
            Draw::Pick => (0, a - 1, Chances::Even),
            Draw::Dice if a <= 1 || !matters => (a, a * b, Chances::Even),
            Draw::Dice => (a, a * b, Chances::Totals(totals(a, b, sums, meter)?, (a as f64) * (b as f64 + 2.0) * ULP)),
        };
        Ok(Outcomes { low, high, chances, scripted_as: (draw, a, b) })
    }

    fn weighted(weights: Vec<f64>, draw: Draw) -> Outcomes {
        let (high, total) = (weights.len() as Word - 1, sum(weights.iter().copied()));
        Outcomes { low: 0, high, chances: Chances::Weighted(weights, total), scripted_as: (draw, 0, 0) }
    }

    pub fn can_give(&self, value: Word) -> bool {
        !matches!(&self.chances, Chances::Weighted(weights, _) if weights[value as usize] == 0.0)
    }

    /// The chance of a value from `from` to `to`.
    pub fn weight(&self, from: Word, to: Word) -> Weight {
        let added =
            |chances: &[f64]| sum(chances[(from - self.low) as usize..=(to - self.low) as usize].iter().copied());
        match &self.chances {
            _ if (from, to) == (self.low, self.high) => Weight::certain(),
            Chances::Even => {
                Weight::of((to.abs_diff(from) as f64 + 1.0) / (self.high.abs_diff(self.low) as f64 + 1.0), 5.0 * ULP)
            }
            Chances::Totals(chances, drift) => Weight::of(added(chances), drift + ULP),
            Chances::Weighted(weights, total) => Weight::of(added(weights) / total, 5.0 * ULP),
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

fn totals(count: Word, sides: Word, sums: &mut SumsOfDice, meter: &mut Meter) -> Solved<Rc<[f64]>> {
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
