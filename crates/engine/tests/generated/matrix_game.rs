//! One choice, in exact fractions: how a player's picks come out, and the linear program of a choice that is made at once.

use num_traits::{One, Signed, Zero};
use tiltyard_lang::Player;

use crate::enumerate::{Fraction, fraction};

/// How often each option is taken.
pub type Mix = Vec<Fraction>;

/// For each option that a player may mean, what is really taken. One that does not think has only one.
pub fn ways_to_play(player: Player, count: usize, favourite: Option<usize>) -> Vec<Mix> {
    let meaning = |meant: usize, slip: f64| -> Mix {
        let (slip, all) = (fraction(slip), Fraction::from_integer(count.into()));
        (0..count)
            .map(|at| &slip / &all + if at == meant { Fraction::one() - &slip } else { Fraction::zero() })
            .collect()
    };
    match (player, favourite) {
        (Player::Rated, Some(favourite)) => vec![meaning(favourite, 0.0)],
        (Player::Rated | Player::Random, _) => vec![meaning(0, 1.0)],
        (Player::Sloppy(slip), _) => (0..count).map(|meant| meaning(meant, slip)).collect(),
        _ => (0..count).map(|meant| meaning(meant, 0.0)).collect(),
    }
}

pub fn mean<'v>(mix: &[Fraction], values: impl IntoIterator<Item = &'v Fraction>) -> Fraction {
    mix.iter().zip(values).filter(|(share, _)| !share.is_zero()).map(|(share, value)| share * value).sum()
}

/// What a table is worth to the side that picks the row, where each side has these ways to play.
pub fn worth_of_table(cells: &[Vec<Fraction>], [rows, columns]: [&[Mix]; 2]) -> Fraction {
    let cell = |row: &Mix, column: &Mix| mean(row, &Vec::from_iter(cells.iter().map(|line| mean(column, line))));
    let table: Vec<Vec<Fraction>> = rows.iter().map(|row| columns.iter().map(|it| cell(row, it)).collect()).collect();
    match (rows.len(), columns.len()) {
        (_, 1) => table.into_iter().flatten().max().unwrap(),
        (1, _) => table.into_iter().flatten().min().unwrap(),
        _ => by_simplex(&table),
    }
}

/// With every cell made positive, the worth is 1 over the largest sum of `y` for which no row times `y` passes 1.
fn by_simplex(table: &[Vec<Fraction>]) -> Fraction {
    let (height, width) = (table.len(), table[0].len());
    let shift = Fraction::one() - table.iter().flatten().min().unwrap();
    let unit = |is_one: bool| Fraction::from_integer(i32::from(is_one).into());
    let constraint = |(at, row): (usize, &Vec<Fraction>)| {
        let slack = (0..height).map(|other| unit(other == at));
        row.iter().map(|cell| cell + &shift).chain(slack).chain([Fraction::one()]).collect()
    };
    let mut rows: Vec<Vec<Fraction>> = table.iter().enumerate().map(constraint).collect();
    rows.push((0..=width + height).map(|column| -unit(column < width)).collect());
    let mut basis: Vec<usize> = (width..width + height).collect();
    // Bland's rule, which cannot go round in circles.
    while let Some(column) = rows[height].iter().position(Signed::is_negative) {
        let limits = (0..height).filter(|&row| rows[row][column].is_positive());
        let pivot = limits.min_by_key(|&row| (&rows[row][width + height] / &rows[row][column], basis[row])).unwrap();
        eliminate(&mut rows, pivot, column);
        basis[pivot] = column;
    }
    rows[height][width + height].recip() - shift
}

/// Leaves a 1 at this place, and 0 in the rest of its column.
pub fn eliminate(rows: &mut [Vec<Fraction>], pivot: usize, column: usize) {
    let scaled: Vec<Fraction> = rows[pivot].iter().map(|cell| cell / &rows[pivot][column]).collect();
    for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
        let factor = row[column].clone();
        row.iter_mut().zip(&scaled).filter(|(_, it)| !it.is_zero()).for_each(|(cell, it)| *cell -= &factor * it);
    }
    rows[pivot] = scaled;
}

#[test]
fn the_twin_knows_the_tables_of_the_textbooks() {
    let worth = |cells: &[&[f64]]| {
        by_simplex(&Vec::from_iter(cells.iter().map(|row| row.iter().copied().map(fraction).collect())))
    };
    assert_eq!(worth(&[&[0.0, -1.0, 1.0], &[1.0, 0.0, -1.0], &[-1.0, 1.0, 0.0]]), Fraction::zero());
    assert_eq!(worth(&[&[2.0, -3.0], &[-3.0, 4.0]]), Fraction::new((-1).into(), 12.into()));
    assert_eq!(worth(&[&[4.0, 3.0, 8.0], &[9.0, 2.0, 1.0]]), fraction(3.0));
}
