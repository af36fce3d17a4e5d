//! The mixes that cannot be exploited in a table of gains, by regret matching plus (Tammelin).
//!
//! Each side plays every option in proportion to how much it regrets not having played it so far. The mean of those
//! mixes, with the later ones counting for more, comes ever nearer to an equilibrium.

/// A table's gains are only estimates, so a mix that is right to a thousandth of their spread is more than enough.
const ROUNDS: usize = 300;

/// What [`mixes`] costs for so many cells, in steps of a simple battle.
pub fn work(cells: usize) -> u64 {
    (ROUNDS * cells / 2) as u64
}

/// `gains` are the first side's, row by row. Each side plays at random so often, and its mix is for the other times.
pub fn mixes(gains: &[f64], columns: usize, slips: [f64; 2]) -> [Vec<f64>; 2] {
    let sizes = [gains.len() / columns, columns];
    let gain = |side: usize, own: usize, other: usize| match side {
        0 => gains[own * columns + other],
        _ => -gains[other * columns + own],
    };
    let mut regrets = sizes.map(|size| vec![0.0; size]);
    let (mut sums, mut worths) = (regrets.clone(), Vec::new());
    let mut mixes = sizes.map(|size| vec![1.0 / size as f64; size]);
    for round in 1..=ROUNDS {
        for side in 0..2 {
            let (slip, theirs) = (slips[1 - side], &mixes[1 - side]);
            let played = |other: usize| (1.0 - slip) * theirs[other] + slip / theirs.len() as f64;
            worths.clear();
            worths.extend(
                (0..sizes[side]).map(|own| (0..theirs.len()).map(|it| played(it) * gain(side, own, it)).sum::<f64>()),
            );
            let mean: f64 = worths.iter().zip(&mixes[side]).map(|(worth, share)| worth * share).sum();
            regrets[side]
                .iter_mut()
                .zip(&worths)
                .for_each(|(regret, worth)| *regret = (*regret + worth - mean).max(0.0));
            let total: f64 = regrets[side].iter().sum();
            for ((share, regret), sum) in mixes[side].iter_mut().zip(&regrets[side]).zip(&mut sums[side]) {
                *share = if total > 0.0 { regret / total } else { *share };
                *sum += (round * round) as f64 * *share;
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Stream;

    /// Any reply is a pure one, so trying them all is the plain twin.
    #[test]
    fn no_reply_gains_much_against_the_mixes() {
        for seed in 0..300 {
            let mut dice = Stream::new(seed, 0);
            let (rows, columns) = (1 + dice.below(6), 1 + dice.below(6));
            let gains: Vec<f64> = (0..rows * columns).map(|_| dice.below(5) as f64 / 4.0).collect();
            let [first, second] = mixes(&gains, columns, [0.0; 2]);
            let against = |mix: &[f64], gain: &dyn Fn(usize) -> f64| {
                (0..mix.len()).map(|at| mix[at] * gain(at)).sum::<f64>() / mix.iter().sum::<f64>()
            };
            let most =
                (0..rows).map(|row| against(&second, &|column| gains[row * columns + column])).fold(0.0, f64::max);
            let least = (0..columns).map(|at| against(&first, &|row| gains[row * columns + at])).fold(1.0, f64::min);
            assert!(most - least < 0.01, "{gains:?} in {columns} columns gives {least} to {most}");
        }
    }
}
