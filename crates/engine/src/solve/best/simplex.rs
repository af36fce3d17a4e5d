//! The best mixes in a table of gains, by the simplex method.
//!
//! With all gains above 0, the column side's mix is the `y` with the greatest sum for which no row's `gains · y` is above
//! 1, scaled to a sum of 1. The row side's is the dual. No bound rests on these being right: the caller works out what each
//! mix really guarantees.

#[derive(Default)]
pub struct Simplex {
    /// A row for each row of the table and then the objective, each with the right-hand side last.
    tableau: Vec<f64>,
    /// Whose variable stands at each row and then at each column, as a position in the mix.
    labels: Vec<usize>,
}

/// Anything smaller is rounding, once the gains lie from 1 to 2.
const NOTHING: f64 = 1e-14;
const LEAST_PIVOT: f64 = 1e-11;
const LEAST_SHARE: f64 = 1e-14;

impl Simplex {
    /// `gains` are the row side's, or if `is_turned` the column side's.
    pub fn solve(&mut self, gains: &[f64], [rows, columns]: [usize; 2], is_turned: bool, mix: &mut [f64]) {
        let sign = if is_turned { -1.0 } else { 1.0 };
        let gain = |row: usize, column: usize| sign * gains[row * columns + column];
        mix.fill(0.0);
        let floors = (0..rows).map(|row| ((0..columns).map(|it| gain(row, it)).fold(f64::MAX, f64::min), row));
        let ceilings =
            (0..columns).map(|column| ((0..rows).map(|it| gain(it, column)).fold(f64::MIN, f64::max), column));
        let (floor, row) = floors.fold((f64::MIN, 0), |best, it| if it.0 > best.0 { it } else { best });
        let (ceiling, column) = ceilings.fold((f64::MAX, 0), |best, it| if it.0 < best.0 { it } else { best });
        if floor < ceiling {
            let (least, most) =
                gains.iter().fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(sign * it), b.max(sign * it)));
            self.tableau.clear();
            for row in 0..rows {
                self.tableau.extend((0..columns).map(|column| 1.0 + (gain(row, column) - least) / (most - least)));
                self.tableau.push(1.0);
            }
            self.tableau.extend((0..=columns).map(|column| if column < columns { -1.0 } else { 0.0 }));
            self.optimise(rows, columns, mix);
        }
        let (first, second) = mix.split_at_mut(rows);
        for (shares, safest) in [(first, row), (second, column)] {
            shares.iter_mut().filter(|share| !(LEAST_SHARE..f64::INFINITY).contains(*share)).for_each(|it| *it = 0.0);
            match shares.iter().sum::<f64>() {
                0.0 => shares[safest] = 1.0,
                total => shares.iter_mut().for_each(|share| *share /= total),
            }
        }
    }

    fn optimise(&mut self, rows: usize, columns: usize, mix: &mut [f64]) {
        let (tableau, labels, width) = (&mut self.tableau[..], &mut self.labels, columns + 1);
        labels.clear();
        labels.extend(0..rows + columns);
        for turn in 0..50 * (rows + columns) {
            let costs = &tableau[rows * width..][..columns];
            let gaining = (0..columns).filter(|&column| costs[column] < -NOTHING);
            // The steepest is quickest, but only Bland's rule is sure not to go round in circles.
            let entering = match turn < 3 * (rows + columns) {
                true => gaining.reduce(|a, b| if costs[b] < costs[a] { b } else { a }),
                false => gaining.min_by_key(|column| labels[rows + column]),
            };
            let Some(column) = entering else { break };
            let limits = (0..rows).filter(|row| tableau[row * width + column] > LEAST_PIVOT);
            let limits =
                limits.map(|row| (tableau[row * width + columns] / tableau[row * width + column], labels[row], row));
            let Some((.., row)) = limits.reduce(|a, b| if b < a { b } else { a }) else { break };
            pivot(tableau, width, row, column);
            labels.swap(row, rows + column);
        }
        (0..rows).filter(|&row| labels[row] >= rows).for_each(|row| mix[labels[row]] = tableau[row * width + columns]);
        for (column, &label) in labels[rows..].iter().enumerate().filter(|(_, label)| **label < rows) {
            mix[label] = tableau[rows * width + column];
        }
    }
}

fn pivot(tableau: &mut [f64], width: usize, row: usize, column: usize) {
    let (above, rest) = tableau.split_at_mut(row * width);
    let (own, below) = rest.split_at_mut(width);
    let inverse = 1.0 / std::mem::replace(&mut own[column], 1.0);
    own.iter_mut().for_each(|entry| *entry *= inverse);
    for other in above.chunks_exact_mut(width).chain(below.chunks_exact_mut(width)) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&*own).for_each(|(entry, own)| *entry -= factor * own);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Stream;

    /// Any reply is a pure one, so trying them all is the plain twin. Few different gains make many ties.
    #[test]
    fn no_reply_gains_against_the_mixes() {
        for seed in 0..20_000 {
            let mut dice = Stream::new(seed, 0);
            let most = if seed % 100 == 0 { 30 } else { 6 };
            let (rows, columns, kinds) = (1 + dice.below(most), 1 + dice.below(most), [2, 3, 1000][dice.below(3)]);
            let gains: Vec<f64> = (0..rows * columns).map(|_| dice.below(kinds) as f64 / kinds as f64).collect();
            let mut mix = vec![0.0; rows + columns];
            Simplex::default().solve(&gains, [rows, columns], false, &mut mix);
            let gain = |row: usize, column: usize| gains[row * columns + column];
            let most = (0..rows).map(|row| (0..columns).map(|it| mix[rows + it] * gain(row, it)).sum());
            let least = (0..columns).map(|column| (0..rows).map(|it| mix[it] * gain(it, column)).sum());
            let gap = most.fold(0.0, f64::max) - least.fold(1.0, f64::min);
            assert!(gap.abs() < 1e-12, "{gains:?} in {columns} columns leaves {gap}");
        }
    }
}
