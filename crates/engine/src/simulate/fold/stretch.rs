//! Everything that can happen between two blocks, for a box of states.

use tiltyard_lang::math::Word;

use super::trails::{Trail, Trails};
use crate::routine::BlockId;
use crate::solve::basics::{Interner, Meter};
use crate::solve::symbolic::{FIXED, Origin};

/// A larger table would not stay in the processor's cache.
pub const MOST_ROWS: usize = 4096;
/// A path that is less likely than this is left out. One step of the dice could not tell it from 0.
pub const NEGLIGIBLE: f64 = 1e-20;

/// The least and the greatest value of each register that is live at a stretch's entry.
pub type Bounds = Vec<(Word, Word)>;

pub fn covers(bounds: &Bounds, state: &[Word]) -> bool {
    bounds.iter().zip(state).all(|((low, high), value)| low <= value && value <= high)
}

#[derive(Clone)]
pub struct Stretch {
    pub entry: BlockId,
    pub exit: BlockId,
    /// How often it reaches its exit. This is 1 unless it goes round a loop.
    pub laps: usize,
    pub bounds: Bounds,
    pub rows: Vec<Row>,
    /// For each row, one for each register that is live at the exit.
    pub shifts: Vec<Shift>,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub chance: f64,
    pub steps: Word,
    pub trail: Trail,
}

/// The value that a register had at the entry plus a constant, or a constant alone.
#[derive(Clone, Copy, PartialEq)]
pub struct Shift {
    pub origin: Origin,
    pub by: Word,
}

impl Stretch {
    fn width(&self) -> usize {
        self.shifts.len() / self.rows.len()
    }

    /// How one register ends up, row by row.
    pub fn column(&self, at: usize) -> impl Iterator<Item = Shift> {
        self.shifts.iter().copied().skip(at).step_by(self.width())
    }

    /// The rows that fill up an alias table are copies of the first.
    pub fn trail(&self, row: usize) -> Trail {
        self.rows.get(row).unwrap_or(&self.rows[0]).trail
    }

    /// How many words must be looked up for a row.
    pub fn look_ups(&self) -> usize {
        let varies =
            |at: usize, part: fn(Shift) -> Word| self.column(at).any(|shift| part(shift) != part(self.shifts[at]));
        let parts: [fn(Shift) -> Word; 2] = [|shift| shift.by, |shift| shift.origin.into()];
        let registers = (0..self.width()).flat_map(|at| parts.map(|part| varies(at, part))).filter(|varies| *varies);
        registers.count() + usize::from(self.rows.iter().any(|row| row.steps != self.rows[0].steps))
    }

    /// These laps of a loop and then another, for the states from which every path stays within that lap's box.
    pub fn then(&self, lap: &Stretch, trails: &mut Trails, meter: &mut Meter) -> Option<Stretch> {
        let width = self.width();
        meter.work(self.rows.len() * lap.rows.len() * (25 + 5 * width)).ok()?;
        let mut both = Stretch { laps: self.laps + lap.laps, rows: Vec::new(), shifts: Vec::new(), ..self.clone() };
        let (mut keys, mut key) = (Interner::default(), Vec::new());
        for (number, first) in self.rows.iter().enumerate() {
            let reached = &self.shifts[number * width..][..width];
            reached.iter().zip(&lap.bounds).try_for_each(|(shift, allowed)| both.confine(*shift, *allowed))?;
            for (number, second) in lap.rows.iter().enumerate() {
                let (chance, steps) = (first.chance * second.chance, first.steps.checked_add(second.steps)?);
                if chance < NEGLIGIBLE {
                    continue;
                }
                key.clear();
                for shift in &lap.shifts[number * width..][..width] {
                    let before = reached.get(shift.origin as usize).unwrap_or(&Shift { origin: FIXED, by: 0 });
                    key.extend([before.origin.into(), before.by.checked_add(shift.by)?]);
                }
                key.push(steps);
                match keys.insert(&key) {
                    (known, false) => both.rows[known].chance += chance,
                    (MOST_ROWS, true) => return None,
                    (_, true) => {
                        both.rows.push(Row { chance, steps, trail: trails.joined(first.trail, second.trail) });
                        both.shifts
                            .extend(key.chunks_exact(2).map(|pair| Shift { origin: pair[0] as Origin, by: pair[1] }));
                    }
                }
            }
        }
        Some(both)
    }

    /// Shrinks the box to the states for which `shift` gives an allowed value, if there are any.
    fn confine(&mut self, shift: Shift, (least, greatest): (Word, Word)) -> Option<()> {
        let Some((low, high)) = self.bounds.get_mut(shift.origin as usize) else {
            return (least..=greatest).contains(&shift.by).then_some(());
        };
        let before = |end: Word| i128::from(end) - i128::from(shift.by);
        *low = before(least).max((*low).into()).try_into().ok()?;
        *high = before(greatest).min((*high).into()).try_into().ok()?;
        (low <= high).then_some(())
    }
}
