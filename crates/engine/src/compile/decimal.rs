//! [`tiltyard_lang::decimal`] in Cranelift's instructions. It must give the same bits.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, MemFlagsData, Value};
use tiltyard_lang::decimal::{self, CANCELLED, ROUNDING, SCALES, SNAP, WHOLE_END};
use tiltyard_lang::math::{Word, float, word};

use super::translate::Translator;

/// Adding this and taking it away again rounds a small float to sixteenths.
const TO_SIXTEENTHS: f64 = (3u64 << 47) as f64;
/// Below this, a number of sixteenths has at most 12 digits.
const SHORT_SIXTEENTHS: f64 = 1e8;

extern "C" fn sum(a: Word, b: Word) -> Word {
    word(decimal::sum(float(a), float(b)))
}

impl Translator<'_> {
    fn distance(&mut self, a: Value, b: Value) -> Value {
        let difference = self.code.ins().fsub(a, b);
        self.code.ins().fabs(difference)
    }

    /// The bits of two floats' sizes, which are in the same order as the sizes.
    fn sizes(&mut self, a: Value, b: Value) -> [Value; 2] {
        [a, b].map(|number| {
            let size = self.code.ins().fabs(number);
            self.bits(size)
        })
    }

    /// Whether `gap` is at most `share` of the size with these bits.
    fn is_within(&mut self, gap: Value, share: f64, size: Value) -> Value {
        let (share, size) = (self.code.ins().f64const(share), self.code.ins().bitcast(F64, MemFlagsData::new(), size));
        let allowed = self.code.ins().fmul(share, size);
        self.code.ins().fcmp(FloatCC::LessThanOrEqual, gap, allowed)
    }

    /// `other` if `number` is equal to it, and otherwise `number`.
    pub fn snapped_to(&mut self, number: Value, other: Value) -> Value {
        let (gap, [a, b]) = (self.distance(number, other), self.sizes(number, other));
        let size = self.code.ins().umin(a, b);
        let is_near = self.is_within(gap, SNAP, size);
        let is_fraction = self.compare_float(FloatCC::LessThan, gap, 1.0);
        let is_huge = self.compare_with(IntCC::UnsignedGreaterThan, size, word(WHOLE_END));
        let may_be_rounding = self.code.ins().bor(is_fraction, is_huge);
        let is_equal = self.code.ins().band(is_near, may_be_rounding);
        self.choose_float(is_equal, other, number)
    }

    /// Chooses between the bits, since a choice between floats is a branch on x86.
    pub fn choose_float(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let (yes, no) = (self.bits(yes), self.bits(no));
        let chosen = self.code.ins().select(condition, yes, no);
        self.code.ins().bitcast(F64, MemFlagsData::new(), chosen)
    }

    /// Most sums need no mending. Those leave by a branch, so that what follows need not wait for a division.
    pub fn sum(&mut self, a: Value, b: Value) -> Value {
        let (plain, [first, second]) = (self.code.ins().fadd(a, b), self.sizes(a, b));
        let (size, zero) = (self.code.ins().umax(first, second), self.code.ins().f64const(0.0));
        let done = self.code.create_block();
        let result = self.code.append_block_param(done, F64);

        let shift = self.code.ins().f64const(TO_SIXTEENTHS);
        let shifted = self.code.ins().fadd(plain, shift);
        let sixteenths = self.code.ins().fsub(shifted, shift);
        let is_whole = self.code.ins().fcmp(FloatCC::Equal, sixteenths, plain);
        let is_short = self.compare_with(IntCC::UnsignedLessThan, size, word(SHORT_SIXTEENTHS));
        let is_exact = self.code.ins().band(is_whole, is_short);
        self.leave_if(is_exact, done, sixteenths);

        let (left, cancelled, usual) =
            (self.code.ins().fabs(plain), self.code.create_block(), self.code.create_block());
        let is_tiny = self.is_within(left, CANCELLED, size);
        self.code.ins().brif(is_tiny, cancelled, &[], usual, &[]);
        self.code.set_cold_block(cancelled);
        self.code.switch_to_block(cancelled);
        let terms = [self.bits(a), self.bits(b)];
        let bits = self.call(sum as *const (), &terms);
        let rare = self.code.ins().bitcast(F64, MemFlagsData::new(), bits);
        self.code.ins().jump(done, &[BlockArg::Value(rare)]);

        self.code.switch_to_block(usual);
        let exponent = self.code.ins().ushr_imm_u(size, 52);
        let scales = self.constant(SCALES.as_ptr().expose_provenance() as Word);
        let address = self.stepped(scales, exponent, 1);
        let scale = self.code.ins().load(F64, MemFlagsData::trusted(), address, 0);
        let scaled = self.code.ins().fmul(plain, scale);
        let digits = self.code.ins().nearest(scaled);
        // Twice the allowance covers the rounding of the scaling itself.
        let (gap, allowance) = (self.distance(digits, scaled), self.code.ins().f64const(2.0 * ROUNDING));
        let larger = self.code.ins().bitcast(F64, MemFlagsData::new(), size);
        let allowance = self.code.ins().fmul(allowance, larger);
        let allowance = self.code.ins().fmul(allowance, scale);
        let is_far = self.code.ins().fcmp(FloatCC::GreaterThan, gap, allowance);
        self.leave_if(is_far, done, plain);

        let decimal = self.code.ins().fdiv(digits, scale);
        let decimal = self.code.ins().fadd(decimal, zero);
        let gap = self.distance(decimal, plain);
        let is_rounding = self.is_within(gap, ROUNDING, size);
        let mended = self.choose_float(is_rounding, decimal, plain);
        self.code.ins().jump(done, &[BlockArg::Value(mended)]);
        self.code.switch_to_block(done);
        result
    }

    fn leave_if(&mut self, condition: Value, to: Block, result: Value) {
        let next = self.code.create_block();
        self.code.ins().brif(condition, to, &[BlockArg::Value(result)], next, &[]);
        self.code.switch_to_block(next);
    }
}
