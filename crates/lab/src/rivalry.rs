//! Whose win a matrix shows, and whether its rows fight its columns.
//!
//! A battle's outcome is that of its first side. Its other arguments may be opponents, but also allies, weapons or
//! levels, and to rank those by the first side's wins would put the easiest encounter on top.

use tiltyard_lang::Type;

use crate::seating::{Seating, is_a_side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rivalry {
    /// The rows are not the side that wins, or the columns are not its opponent.
    None,
    /// The rows are the first side and the columns the only other, of another kind. Rows can be ranked, but nothing
    /// says that anyone picks the columns so as to beat them.
    Challenge,
    /// The two sides are of one kind, and each gains what the other loses.
    Players,
    /// The work was stopped before every matchup was played.
    Unknown,
}

/// Two that make under this share of the difference by changing seats are on one side.
const ALLIES: f64 = 0.01;

impl Seating {
    /// The places of the arguments that are sides. If none is a record or a list, enums may be, as in rock against paper.
    fn fighting_sides(&self) -> Vec<usize> {
        let of =
            |is_one: fn(&Type) -> bool| (0..self.parameters.len()).filter(move |&at| is_one(&self.parameters[at].ty));
        let sides: Vec<usize> = of(is_a_side).collect();
        if sides.is_empty() { of(|ty| matches!(ty, Type::Enum(_))).collect() } else { sides }
    }

    /// The places of the arguments that head the rows and the columns, whether they are seats or fixed.
    fn heading_places(&self) -> (usize, usize) {
        let (rows, columns) = self.sides();
        (rows.map_or(0, |seat| seat.position), columns.map_or(1, |seat| seat.position))
    }

    /// Whose win a grid of it shows, to stand in a sentence.
    pub(crate) fn first_side(&self) -> String {
        match (self.fighting_sides().first(), self.heading_places()) {
            (Some(&first), (rows, _)) if first == rows => "the row".into(),
            (Some(&first), (_, columns)) if first == columns => "the column".into(),
            (Some(&first), _) => self.arguments[first].to_string(),
            (None, _) => "the first side".into(),
        }
    }
}

impl Rivalry {
    /// `edges` are the first side's wins less its losses, along each row in turn.
    pub(crate) fn of(seating: &Seating, edges: &[f64]) -> Rivalry {
        let (sides, (rows, columns)) = (seating.fighting_sides(), seating.heading_places());
        let [first, second, ref others @ ..] = sides[..] else { return Rivalry::None };
        if first != rows || (second != columns && seating.sides().1.is_some()) {
            return Rivalry::None;
        }
        let are_alike = seating.parameters[first].ty == seating.parameters[second].ty;
        let swapping = seating.is_round_robin().then(|| share_of_swapping(edges, seating.shape().1)).flatten();
        // Two of a kind may be allies against a third, or against what the rules hold. Their results tell.
        match (are_alike, others.is_empty()) {
            (false, true) => Rivalry::Challenge,
            (true, true) if swapping.is_none_or(|share| share >= ALLIES) => Rivalry::Players,
            (true, false) if swapping.is_some_and(|share| share > 0.5) => Rivalry::Players,
            _ => Rivalry::None,
        }
    }
}

/// How much of the variance in a round robin comes from who has which seat, and not from which two meet. It is near 1
/// for rivals, and near 0 for allies. `None` if all matchups are alike.
fn share_of_swapping(edges: &[f64], width: usize) -> Option<f64> {
    let mean = edges.iter().sum::<f64>() / edges.len() as f64;
    let whole: f64 = edges.iter().map(|edge| (edge - mean).powi(2)).sum();
    let mirror = |cell: usize| edges[cell % width * width + cell / width];
    let swapping: f64 = edges.iter().enumerate().map(|(cell, edge)| ((edge - mirror(cell)) / 2.0).powi(2)).sum();
    (whole > 1e-12).then(|| swapping / whole)
}
