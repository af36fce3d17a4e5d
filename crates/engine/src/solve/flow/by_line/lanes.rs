//! Arithmetic on runs of cells, written so that the processor does several numbers at once. The order of every addition
//! is fixed, so the result is the same on any machine.

use std::array::from_fn;
use std::ops::Range;

/// The probability at a cell, and then the quantities that go with it. `N` is 1, 2 or 4.
pub type Lanes<const N: usize> = [f64; N];

const ABREAST: usize = 8;

/// What a transition does to what goes along it: a share of each lane is kept, and a quantity gains with the
/// probability.
#[derive(Clone, Copy)]
pub struct Transfer<const N: usize> {
    pub share: Lanes<N>,
    pub added: Lanes<N>,
}

impl<const N: usize> Transfer<N> {
    pub const NONE: Self = Transfer { share: [0.0; N], added: [0.0; N] };

    #[inline(always)]
    pub fn of(&self, lanes: &Lanes<N>) -> Lanes<N> {
        from_fn(|at| lanes[at] * self.share[at] + if N == 1 { -0.0 } else { lanes[0] * self.added[at] })
    }
}

/// Runs `work` with wider vectors if the processor has them. That takes it, and all that it calls, to be inlined.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn with_wide_vectors<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(always)]
pub fn plus<const N: usize>(a: Lanes<N>, b: Lanes<N>) -> Lanes<N> {
    from_fn(|at| a[at] + b[at])
}

/// Sends each of `cells` along a transition to `sums`, and gives the total of the new probabilities, which bounds the
/// rounding.
#[inline(always)]
pub fn send<const N: usize>(sums: &mut [Lanes<N>], cells: &[Lanes<N>], transfer: &Transfer<N>) -> f64 {
    let (mut totals, whole) = ([0.0; ABREAST], cells.len() - cells.len() % (ABREAST / N));
    let (sums, rest) = sums[..cells.len()].split_at_mut(whole);
    let chunks = sums.as_flattened_mut().as_chunks_mut::<ABREAST>().0.iter_mut();
    let chunks = chunks.zip(cells.as_flattened().as_chunks::<ABREAST>().0);
    let [share, added]: [[f64; ABREAST]; 2] =
        [from_fn(|at| transfer.share[at % N]), from_fn(|at| transfer.added[at % N])];
    if N == 1 || transfer.added == [0.0; N] {
        for (sums, cells) in chunks {
            *sums = from_fn(|at| sums[at] + cells[at] * share[at]);
            totals = plus(totals, *sums);
        }
    } else {
        for (sums, cells) in chunks {
            *sums = from_fn(|at| sums[at] + (cells[at] * share[at] + cells[at - at % N] * added[at]));
            totals = plus(totals, *sums);
        }
    }
    let mut total = if whole == 0 { 0.0 } else { totals.iter().step_by(N).sum() };
    for (sum, cell) in rest.iter_mut().zip(&cells[whole..]) {
        *sum = plus(*sum, transfer.of(cell));
        total += sum[0];
    }
    total
}

/// The sum of the sizes of their first lanes, with no care for its last digits.
#[inline(always)]
pub fn quick_sum<const N: usize>(cells: &[Lanes<N>]) -> f64 {
    let (whole, rest) = cells.as_flattened().as_chunks::<ABREAST>();
    let totals = whole.iter().fold([0.0; ABREAST], |totals, more| plus(totals, more.map(f64::abs)));
    rest.iter().step_by(N).map(|lane| lane.abs()).sum::<f64>()
        + if whole.is_empty() { 0.0 } else { totals.iter().step_by(N).sum() }
}

/// From the first cell whose first lane is at least `least` in size to the last.
#[inline(always)]
pub fn large_part<const N: usize>(cells: &[Lanes<N>], least: f64) -> Range<usize> {
    let is_large = |cell: &Lanes<N>| cell[0].abs() >= least;
    let is_small = |chunk: &&[Lanes<N>; ABREAST]| !chunk.iter().fold(false, |any, cell| any | is_large(cell));
    let skipped = ABREAST * cells.as_chunks().0.iter().take_while(is_small).count();
    let Some(first) = cells[skipped..].iter().position(is_large) else { return 0..0 };
    let end = cells.len() - ABREAST * cells.as_rchunks().1.iter().rev().take_while(is_small).count();
    skipped + first..cells[..end].iter().rposition(is_large).map_or(end, |last| last + 1)
}
