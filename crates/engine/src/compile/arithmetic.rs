//! Tilt's arithmetic in Cranelift's instructions. It must give the same bits as [`tiltyard_lang::math`], and calls
//! that for whatever is too rare to be worth writing twice.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use tiltyard_lang::decimal::SNAP;
use tiltyard_lang::math::{Binary, Comparison, INT_END, Rounding, Unary, Word, word};

use super::translate::{Translator, condition};
use crate::routine::{SiteId, Slot};

/// What a float function gives for an error. No finite float has these bits.
const NO_FLOAT: Word = -1;

fn or_no_float(result: Option<Word>) -> Word {
    result.unwrap_or(NO_FLOAT)
}

extern "C" fn exp(a: Word) -> Word {
    or_no_float(Unary::Exp.apply(a))
}

extern "C" fn ln(a: Word) -> Word {
    or_no_float(Unary::Ln.apply(a))
}

extern "C" fn float_mod(a: Word, b: Word) -> Word {
    or_no_float(Binary::FloatMod.apply(a, b))
}

extern "C" fn float_pow(a: Word, b: Word) -> Word {
    or_no_float(Binary::FloatPow.apply(a, b))
}

extern "C" fn has_pow(a: Word, b: Word) -> Word {
    Binary::Pow.apply(a, b).is_some().into()
}

extern "C" fn pow(a: Word, b: Word) -> Word {
    Binary::Pow.apply(a, b).unwrap_or(0)
}

fn float_condition(comparison: Comparison) -> FloatCC {
    match comparison {
        Comparison::Equal => FloatCC::Equal,
        Comparison::NotEqual => FloatCC::NotEqual,
        Comparison::Less => FloatCC::LessThan,
        Comparison::AtMost => FloatCC::LessThanOrEqual,
        Comparison::Greater => FloatCC::GreaterThan,
        Comparison::AtLeast => FloatCC::GreaterThanOrEqual,
    }
}

impl Translator<'_> {
    pub fn float(&mut self, slot: Slot) -> Value {
        if let Slot::Constant(bits) = slot {
            return self.code.ins().f64const(tiltyard_lang::math::float(bits));
        }
        let bits = self.get(slot);
        self.code.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    pub fn bits(&mut self, float: Value) -> Value {
        self.code.ins().bitcast(I64, MemFlagsData::new(), float)
    }

    pub fn compare_float(&mut self, condition: FloatCC, value: Value, with: f64) -> Value {
        let with = self.float(Slot::Constant(word(with)));
        self.code.ins().fcmp(condition, value, with)
    }

    pub fn finite(&mut self, float: Value, site: Option<SiteId>) -> Value {
        let size = self.code.ins().fabs(float);
        let is_finite = self.compare_float(FloatCC::LessThan, size, f64::INFINITY);
        self.require(is_finite, site);
        self.bits(float)
    }

    fn call_for_float(&mut self, function: *const (), arguments: &[Value], site: Option<SiteId>) -> Value {
        let result = self.call(function, arguments);
        let is_float = self.compare_with(IntCC::NotEqual, result, NO_FLOAT);
        self.require(is_float, site);
        result
    }

    pub fn unary(&mut self, op: Unary, a: Slot, site: Option<SiteId>) -> Value {
        let (whole, x) = (self.get(a), self.float(a));
        let float = match op {
            Unary::Negate | Unary::Abs => {
                let has_opposite = self.compare_with(IntCC::NotEqual, whole, Word::MIN);
                self.require(has_opposite, site);
                return if op == Unary::Abs { self.code.ins().iabs(whole) } else { self.code.ins().ineg(whole) };
            }
            Unary::Exp => return self.call_for_float(exp as *const (), &[whole], site),
            Unary::Ln => return self.call_for_float(ln as *const (), &[whole], site),
            Unary::ToInt(rounding) => return self.rounded(rounding, x, site),
            Unary::ToFloat => self.code.ins().fcvt_from_sint(F64, whole),
            Unary::FloatNegate => self.code.ins().fneg(x),
            Unary::FloatAbs => self.code.ins().fabs(x),
            Unary::Sqrt => self.code.ins().sqrt(x),
        };
        self.finite(float, site)
    }

    fn rounded(&mut self, rounding: Rounding, x: Value, site: Option<SiteId>) -> Value {
        let [half, one, snap] = [0.5, 1.0, SNAP].map(|number| self.code.ins().f64const(number));
        let twice = self.code.ins().fadd(x, x);
        let halves = self.code.ins().nearest(twice);
        let nearest = self.code.ins().fmul(halves, half);
        let gap = self.code.ins().fsub(x, nearest);
        let (gap, size) = (self.code.ins().fabs(gap), self.code.ins().fabs(x));
        let is_small = self.code.ins().fcmp(FloatCC::LessThan, size, one);
        let scale = self.choose_float(is_small, one, size);
        let allowed = self.code.ins().fmul(snap, scale);
        let is_near = self.code.ins().fcmp(FloatCC::LessThanOrEqual, gap, allowed);
        let x = self.choose_float(is_near, nearest, x);
        let whole = match rounding {
            Rounding::Floor => self.code.ins().floor(x),
            Rounding::Ceil => self.code.ins().ceil(x),
            Rounding::Trunc => self.code.ins().trunc(x),
            Rounding::Round => {
                // The largest float below a half takes halves away from zero, and nothing less than a half.
                let nearly_half = self.code.ins().f64const(0.5f64.next_down());
                let away = self.code.ins().fcopysign(nearly_half, x);
                let moved = self.code.ins().fadd(x, away);
                self.code.ins().trunc(moved)
            }
        };
        for (condition, end) in [(FloatCC::GreaterThanOrEqual, -INT_END), (FloatCC::LessThan, INT_END)] {
            let fits = self.compare_float(condition, whole, end);
            self.require(fits, site);
        }
        self.code.ins().fcvt_to_sint_sat(I64, whole)
    }

    pub fn binary(&mut self, op: Binary, left: Slot, right: Slot, site: Option<SiteId>) -> Value {
        let (a, b) = (self.get(left), self.get(right));
        let (result, overflows) = match op {
            Binary::Add if site.is_none() => return self.code.ins().iadd(a, b),
            Binary::Subtract if site.is_none() => return self.code.ins().isub(a, b),
            Binary::Multiply if site.is_none() => return self.code.ins().imul(a, b),
            Binary::Add => self.code.ins().sadd_overflow(a, b),
            Binary::Subtract => self.code.ins().ssub_overflow(a, b),
            Binary::Multiply => self.code.ins().smul_overflow(a, b),
            Binary::FloorDivide | Binary::Mod if right.constant().is_some_and(|divisor| divisor > 0) => {
                return self.divided_by_positive(op, a, b);
            }
            Binary::FloorDivide | Binary::Mod => return self.divided(op, a, b, site),
            Binary::Pow => {
                let has_value = self.call(has_pow as *const (), &[a, b]);
                self.require(has_value, site);
                return self.call(pow as *const (), &[a, b]);
            }
            Binary::Min => return self.code.ins().smin(a, b),
            Binary::Max => return self.code.ins().smax(a, b),
            Binary::Compare(comparison) => {
                let holds = self.code.ins().icmp(condition(comparison), a, b);
                return self.code.ins().uextend(I64, holds);
            }
            Binary::FloatMod => return self.call_for_float(float_mod as *const (), &[a, b], site),
            Binary::FloatPow => return self.call_for_float(float_pow as *const (), &[a, b], site),
            _ => return self.on_floats(op, left, right, site),
        };
        self.forbid(overflows, site);
        result
    }

    /// Flipping a negative number's bits, before and after, makes a division without signs round down.
    fn divided_by_positive(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let last_bit = self.constant(63);
        let sign = self.code.ins().sshr(a, last_bit);
        let size = self.code.ins().bxor(a, sign);
        let quotient = self.code.ins().udiv(size, b);
        let quotient = self.code.ins().bxor(quotient, sign);
        let whole = self.code.ins().imul(quotient, b);
        if op == Binary::Mod { self.code.ins().isub(a, whole) } else { quotient }
    }

    /// The processor's division rounds towards zero, and traps where Tilt has an error.
    fn divided(&mut self, op: Binary, a: Value, b: Value, site: Option<SiteId>) -> Value {
        self.require(b, site);
        if op == Binary::FloorDivide {
            let (is_least, is_minus_one) =
                (self.compare_with(IntCC::Equal, a, Word::MIN), self.compare_with(IntCC::Equal, b, -1));
            let overflows = self.code.ins().band(is_least, is_minus_one);
            self.forbid(overflows, site);
        }
        let remainder = self.code.ins().srem(a, b);
        let signs = self.code.ins().bxor(remainder, b);
        let (is_left, differ) =
            (self.compare_with(IntCC::NotEqual, remainder, 0), self.compare_with(IntCC::SignedLessThan, signs, 0));
        let is_off = self.code.ins().band(is_left, differ);
        let (plain, mend) =
            if op == Binary::Mod { (remainder, b) } else { (self.code.ins().sdiv(a, b), self.constant(-1)) };
        let mended = self.code.ins().iadd(plain, mend);
        self.code.ins().select(is_off, mended, plain)
    }

    fn on_floats(&mut self, op: Binary, a: Slot, b: Slot, site: Option<SiteId>) -> Value {
        let (x, y) = (self.float(a), self.float(b));
        let result = match op {
            Binary::FloatAdd => self.sum(x, y),
            Binary::FloatSubtract => {
                let opposite = self.code.ins().fneg(y);
                self.sum(x, opposite)
            }
            Binary::FloatMultiply => self.code.ins().fmul(x, y),
            Binary::FloatDivide => self.code.ins().fdiv(x, y),
            Binary::FloatCompare(comparison) => {
                // Nothing but 0 is equal to 0.
                let x = if a == Slot::ZERO || b == Slot::ZERO { x } else { self.snapped_to(x, y) };
                let holds = self.code.ins().fcmp(float_condition(comparison), x, y);
                return self.code.ins().uextend(I64, holds);
            }
            _ => {
                let takes_second = self.code.ins().fcmp(
                    if op == Binary::FloatMin { FloatCC::LessThan } else { FloatCC::GreaterThan },
                    y,
                    x,
                );
                self.choose_float(takes_second, y, x)
            }
        };
        self.finite(result, site)
    }
}
