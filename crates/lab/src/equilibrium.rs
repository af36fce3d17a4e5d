//! Solves a zero-sum game: the mixes of rows and of columns from which neither player gains by leaving.
//!
//! Most units of a large roster are never picked, so it starts with one row and one column, solves that small game as a
//! linear program, and adds each side's best reply until there is no better one (McMahan, Gordon and Blum's double
//! oracle). The last replies prove how near the answer is.

use crate::linear::{self, ComparisonOp, OptimizationDirection, Problem};

pub struct Solved {
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
    /// What the rows' player can expect.
    pub value: f64,
    /// The most that either player could gain against the other's mix.
    pub gap: f64,
}

const NEAR_ENOUGH: f64 = 1e-9;
/// A share below this is the linear program's rounding.
const LEAST_SHARE: f64 = 1e-7;

/// `payoffs`, each from -1 to 1, go to the rows' player.
pub fn solve(payoffs: &[Vec<f64>]) -> Option<Solved> {
    let (height, width) = (payoffs.len(), payoffs.first()?.len());
    let (mut some_rows, mut some_columns) = (vec![0], vec![0]);
    loop {
        let columns = safest_mix(&some_columns, width, &some_rows, |column, row| payoffs[row][column])?;
        let rows = safest_mix(&some_rows, height, &some_columns, |row, column| -payoffs[row][column])?;
        let gains: Vec<f64> = payoffs.iter().map(|row| row.iter().zip(&columns).map(|(a, b)| a * b).sum()).collect();
        let losses: Vec<f64> =
            (0..width).map(|at| payoffs.iter().zip(&rows).map(|(row, b)| -row[at] * b).sum()).collect();
        let ((row, most), (column, least)) = (best(&gains), best(&losses));
        let known = (some_rows.len(), some_columns.len());
        some_rows.extend(Some(row).filter(|row| !some_rows.contains(row)));
        some_columns.extend(Some(column).filter(|column| !some_columns.contains(column)));
        if most + least <= NEAR_ENOUGH || known == (some_rows.len(), some_columns.len()) {
            return Some(Solved { rows, columns, value: (most - least) / 2.0, gap: (most + least).max(0.0) });
        }
    }
}

fn best(gains: &[f64]) -> (usize, f64) {
    gains
        .iter()
        .copied()
        .enumerate()
        .fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// The mix of `own` choices, out of `count`, whose worst cost against the `other` side's choices is least.
fn safest_mix(own: &[usize], count: usize, other: &[usize], cost: impl Fn(usize, usize) -> f64) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let amounts: Vec<_> = own.iter().map(|_| problem.add_var(1.0, (0.0, f64::INFINITY))).collect();
    for &reply in other {
        // With every cost made positive, the largest total that costs at most 1 is the mix, scaled.
        let terms: Vec<_> =
            amounts.iter().zip(own).map(|(amount, &choice)| (*amount, cost(choice, reply) + 2.0)).collect();
        problem.add_constraint(terms, ComparisonOp::Le, 1.0);
    }
    let solution = linear::solve(&problem)?;
    let mut mix = vec![0.0; count];
    for (amount, &choice) in amounts.iter().zip(own) {
        mix[choice] = Some(solution[*amount]).filter(|share| *share > LEAST_SHARE).unwrap_or(0.0);
    }
    let total: f64 = mix.iter().sum();
    (total > 0.0).then(|| mix.iter().map(|share| share / total).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loaded_rock_paper_scissors_has_its_known_mix() {
        // Each is played in proportion to the stake between the other two.
        let solved = solve(&[vec![0.0, -0.1, 0.3], vec![0.1, 0.0, -0.6], vec![-0.3, 0.6, 0.0]]).unwrap();
        for (share, known) in solved.rows.iter().chain(&solved.columns).zip([0.6, 0.3, 0.1].repeat(2)) {
            assert!((share - known).abs() < 1e-9, "{:?}", solved.rows);
        }
        assert!(solved.value.abs() < 1e-9);
    }

    #[test]
    fn the_double_oracle_agrees_with_one_linear_program_over_the_whole_game() {
        let mut random = fastrand::Rng::with_seed(4);
        for game in 0..200 {
            let (height, width) = (random.usize(1..12), random.usize(1..12));
            // Every other game has only sure wins, losses and ties, which makes many mixes equally good.
            let mut payoff = || if game % 2 == 0 { 2.0 * random.f64() - 1.0 } else { random.i32(-1..=1).into() };
            let payoffs: Vec<Vec<f64>> = (0..height).map(|_| (0..width).map(|_| payoff()).collect()).collect();
            let (rows, columns): (Vec<_>, Vec<_>) = ((0..height).collect(), (0..width).collect());
            let plain = safest_mix(&columns, width, &rows, |column, row| payoffs[row][column]).unwrap();
            let gain = |row: &Vec<f64>| row.iter().zip(&plain).map(|(payoff, share)| payoff * share).sum::<f64>();
            let solved = solve(&payoffs).unwrap();
            assert!((solved.value - payoffs.iter().map(gain).fold(-1.0, f64::max)).abs() < 1e-6, "{payoffs:?}");
            assert!(solved.gap < 1e-6, "{payoffs:?}");
        }
    }
}
