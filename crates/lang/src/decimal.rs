//! Makes binary floats agree with arithmetic on paper.
//!
//! A float cannot hold 0.1, so left to itself `0.1 + 0.2` is 0.30000000000000004, and ten steps of 10% down from 100%
//! stop at 1.4e-16. Two rules mend that:
//!
//! - **Floats that agree to 14 digits are equal.** That covers products and quotients, which are only ever off in their
//!   last digits. It goes by their own size, so 1e-20 is still above 0.
//! - **A sum that is a short decimal but for rounding becomes that decimal.** Sums need more, because their errors
//!   pile up over a battle, and because a small difference keeps the whole error of the large numbers that it came
//!   from. So each sum is mended at once, while the size of its terms is known.

use crate::stored::is_as_first_released;

/// How near two numbers must be, for their size, to count as equal.
pub const SNAP: f64 = 1e-14;
/// The rounding that a sum and its terms may hold, for the size of the larger term.
pub const ROUNDING: f64 = 1e-15;
/// A sum that is under this share of its larger term may be nothing but the rounding of earlier sums.
pub const CANCELLED: f64 = 1e-12;
/// 2^53. Up to here a float holds every whole number, and no two of those are equal.
pub const WHOLE_END: f64 = 9_007_199_254_740_992.0;

/// For each exponent of a float, the power of ten that brings 12 or 13 of its digits before the point.
pub static SCALES: [f64; 2048] = {
    let (mut scales, mut scale, mut exponent) = ([1.0; 2048], 1.0, 2046);
    while exponent > 0 {
        exponent -= 1;
        let above = f64::from_bits((exponent as u64 + 1) << 52);
        // No higher power of ten is exact.
        if scale < 1e22 && above * scale <= 1e12 {
            scale *= 10.0;
        }
        scales[exponent] = scale;
    }
    scales
};

#[inline(always)]
pub fn are_equal(a: f64, b: f64) -> bool {
    let (gap, size) = ((a - b).abs(), a.abs().min(b.abs()));
    gap <= SNAP * size && (gap < 1.0 || size > WHOLE_END) && (gap == 0.0 || !is_as_first_released())
}

/// The nearest decimal whose last digit is the 12th or 13th of `size`.
#[inline(always)]
fn nearest(number: f64, size: f64) -> f64 {
    let scale = SCALES[(size.to_bits() >> 52) as usize % SCALES.len()];
    // Adding zero turns -0 into 0.
    (number * scale).round_ties_even() / scale + 0.0
}

/// A result that was worked out from a number of this `size`, less any rounding that keeps it from a short decimal.
#[inline(always)]
pub fn mended(number: f64, size: f64) -> f64 {
    let decimal = nearest(number, size);
    if (decimal - number).abs() <= ROUNDING * size && !is_as_first_released() { decimal } else { number }
}

#[inline(always)]
pub fn sum(a: f64, b: f64) -> f64 {
    let (sum, size) = (a + b, a.abs().max(b.abs()));
    if sum != 0.0 && sum.abs() <= CANCELLED * size && is_nothing_left(a, b, size) { 0.0 } else { mended(sum, size) }
}

/// Steps such as 1/97 have no decimal to be mended to, so their rounding piles up until the last one is taken.
#[cold]
fn is_nothing_left(a: f64, b: f64, size: f64) -> bool {
    are_equal(a, -b) || (nearest(a, size) != a && nearest(b, size) != b && !is_as_first_released())
}

/// Whether it is the float for a decimal of 12 or 13 digits at most.
pub fn is_short(number: f64) -> bool {
    nearest(number, number.abs()) == number
}

/// The short decimal that a number is equal to, or else the number itself.
pub fn plainest(number: f64) -> f64 {
    let decimal = nearest(number, number.abs());
    if are_equal(decimal, number) { decimal } else { number }
}

/// For each of these numbers, the least of them that it is equal to. Unlike the numbers, those can be sorted by.
pub fn least_equals(numbers: &[f64]) -> Vec<f64> {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    let least = |&number: &f64| sorted[sorted.partition_point(|&other| other < number && !are_equal(other, number))];
    numbers.iter().map(least).collect()
}
