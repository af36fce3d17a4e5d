//! The dice stream in Cranelift's instructions. It must give the same answers as [`crate::dice::Stream`].

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64, I128};
use cranelift_codegen::ir::{BlockArg, InstBuilder, Value};
use tiltyard_lang::draws::{Draw, are_valid_weights};
use tiltyard_lang::limits;
use tiltyard_lang::math::{Word, float};

use super::translate::Translator;
use crate::dice::{FLIP, GRAIN, STEP, grains_below, weighted_index};
use crate::routine::{SiteId, Slot};

/// A roll of up to this many dice is written out.
const FEW_DICE: Word = 8;

/// The index that a fraction's bits land on, or -1 if the weights are not valid.
///
/// # Safety
/// `weights` must point to `count` floats.
unsafe extern "C" fn weighted(weights: *const f64, count: usize, fraction: Word) -> Word {
    // SAFETY: the compiled code passes spare words of its frame, with a count that is at most their number.
    let weights = unsafe { std::slice::from_raw_parts(weights, count) };
    if are_valid_weights(weights) { weighted_index(weights, float(fraction)) as Word } else { -1 }
}

impl Translator<'_> {
    fn step(&mut self) -> Value {
        let (state, step, flip) =
            (self.code.use_var(self.dice), self.constant(STEP as Word), self.constant(FLIP as Word));
        let state = self.code.ins().iadd(state, step);
        self.code.def_var(self.dice, state);
        let flipped = self.code.ins().bxor(state, flip);
        let [a, b] = [state, flipped].map(|half| self.code.ins().uextend(I128, half));
        let wide = self.code.ins().imul(a, b);
        let (low, high) = self.code.ins().isplit(wide);
        self.code.ins().bxor(low, high)
    }

    fn below(&mut self, count: Value) -> Value {
        let random = self.step();
        self.code.ins().umulhi(random, count)
    }

    fn grains(&mut self) -> Value {
        let random = self.step();
        self.code.ins().ushr_imm_u(random, 11)
    }

    fn fraction(&mut self) -> Value {
        let (grains, grain) = (self.grains(), self.code.ins().f64const(GRAIN));
        let grains = self.code.ins().fcvt_from_sint(F64, grains);
        self.code.ins().fmul(grains, grain)
    }

    pub fn draw(&mut self, draw: Draw, a: Slot, b: Slot, site: SiteId) -> Value {
        let is_valid = a.constant().zip(b.constant()).is_some_and(|(a, b)| draw.is_valid(a, b));
        let site = (!is_valid).then_some(site);
        match draw {
            Draw::Roll => self.roll(a, b, site),
            Draw::Dice => self.dice(a, b, site),
            Draw::Chance => self.chance(a, site),
            Draw::Pick => {
                let count = self.get(a);
                let has_items = self.compare_with(IntCC::SignedGreaterThan, count, 0);
                self.require(has_items, site);
                self.below(count)
            }
            Draw::Uniform => {
                let (low, high) = (self.float(a), self.float(b));
                let snapped = self.snapped_to(low, high);
                let is_ordered = self.code.ins().fcmp(FloatCC::LessThanOrEqual, snapped, high);
                self.require(is_ordered, site);
                let is_turned = self.code.ins().fcmp(FloatCC::LessThan, high, low);
                let high = self.code.ins().select(is_turned, low, high);
                let width = self.code.ins().fsub(high, low);
                self.finite(width, site);
                let fraction = self.fraction();
                let part = self.code.ins().fmul(width, fraction);
                let drawn = self.code.ins().fadd(low, part);
                self.bits(drawn)
            }
        }
    }

    fn roll(&mut self, a: Slot, b: Slot, site: Option<SiteId>) -> Value {
        let (low, high) = (self.get(a), self.get(b));
        let is_ordered = self.code.ins().icmp(IntCC::SignedLessThanOrEqual, low, high);
        self.require(is_ordered, site);
        let width = self.code.ins().isub(high, low);
        let (count, random) = (self.code.ins().iadd_imm_s(width, 1), self.step());
        let mut above = self.code.ins().umulhi(random, count);
        // The count of all ints wraps round to 0.
        if [a.constant().unwrap_or(Word::MIN), b.constant().unwrap_or(Word::MAX)] == [Word::MIN, Word::MAX] {
            above = self.code.ins().select(count, above, random);
        }
        self.code.ins().iadd(low, above)
    }

    fn chance(&mut self, probability: Slot, site: Option<SiteId>) -> Value {
        let holds = match probability.constant().filter(|_| site.is_none()) {
            Some(bits) => {
                let grains = self.grains();
                self.compare_with(IntCC::UnsignedLessThan, grains, grains_below(bits) as Word)
            }
            None => {
                let (probability, certain) = (self.float(probability), self.code.ins().f64const(1.0));
                let probability = self.snapped_to(probability, certain);
                for (condition, end) in [(FloatCC::GreaterThanOrEqual, 0.0), (FloatCC::LessThanOrEqual, 1.0)] {
                    let is_within = self.compare_float(condition, probability, end);
                    self.require(is_within, site);
                }
                let fraction = self.fraction();
                self.code.ins().fcmp(FloatCC::LessThan, fraction, probability)
            }
        };
        self.code.ins().uextend(I64, holds)
    }

    /// Each die gives 1 more than a number below its sides, so the total starts at the count.
    fn dice(&mut self, a: Slot, b: Slot, site: Option<SiteId>) -> Value {
        let (count, sides) = (self.get(a), self.get(b));
        if let Some(few @ ..=FEW_DICE) = a.constant().filter(|_| site.is_none()) {
            return (0..few).fold(count, |total, _| {
                let die = self.below(sides);
                self.code.ins().iadd(total, die)
            });
        }
        let (check, again, done) = (self.code.create_block(), self.code.create_block(), self.code.create_block());
        let (left, so_far) = (self.code.append_block_param(again, I64), self.code.append_block_param(again, I64));
        let total = self.code.append_block_param(done, I64);
        self.code.ins().brif(count, check, &[], done, &[BlockArg::Value(count)]);

        self.code.switch_to_block(check);
        for (condition, value, end) in
            [(IntCC::UnsignedLessThanOrEqual, count, limits::DICE), (IntCC::SignedGreaterThan, sides, 0)]
        {
            let is_within = self.compare_with(condition, value, end);
            self.require(is_within, site);
        }
        let (_, overflows) = self.code.ins().smul_overflow(count, sides);
        self.forbid(overflows, site);
        self.code.ins().jump(again, &[count, count].map(BlockArg::Value));

        self.code.switch_to_block(again);
        let die = self.below(sides);
        let (left, so_far) = (self.code.ins().iadd_imm_s(left, -1), self.code.ins().iadd(so_far, die));
        self.code.ins().brif(left, again, &[left, so_far].map(BlockArg::Value), done, &[BlockArg::Value(so_far)]);
        self.code.switch_to_block(done);
        total
    }

    /// As [`crate::alias::pick`].
    pub fn alias(&mut self, entries: &Arc<[Word]>) -> Value {
        let (random, mask) = (self.step(), self.constant(entries.len() as Word - 1));
        let column = self.code.ins().band(random, mask);
        let entry = self.fetch(entries, column);
        let chosen = self.code.ins().umin(random, entry);
        self.code.ins().band(chosen, mask)
    }

    pub fn weighted(&mut self, count: Slot, weights: &[Slot], site: SiteId) -> Value {
        let first = self.frame.spare(weights.len());
        for (position, weight) in weights.iter().enumerate() {
            match weight.constant() {
                Some(bits) => self.frame.words[first + position] = bits,
                None => {
                    let weight = self.get(*weight);
                    self.store(weight, self.base, first + position);
                }
            }
        }
        let (address, fraction) = (self.code.ins().iadd_imm_s(self.base, 8 * first as Word), self.fraction());
        let arguments = [address, self.get(count), self.bits(fraction)];
        let index = self.call(weighted as *const (), &arguments);
        let is_valid = self.compare_with(IntCC::SignedGreaterThanOrEqual, index, 0);
        self.require(is_valid, Some(site));
        index
    }
}
