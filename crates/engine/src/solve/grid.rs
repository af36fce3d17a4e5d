//! Numbers states by their place in a table, where every variable has a known range. Nothing is hashed or stored.

use tiltyard_lang::math::Word;

use super::blame::Blame;
use super::chain::State;
use super::habits::Habits;
use super::region::Point;
use crate::optimise::range::Range;
use crate::routine::Register;

/// A range with more values than this has, in effect, no end.
const ENDLESS: u64 = 1 << 40;

/// The tables of all the nodes, one after another, after the start state.
pub struct Grid {
    /// For each point; empty where it is not a node.
    sheets: Vec<Sheet>,
    pub cells: u64,
    /// A line is the cells that differ only along the inner axis. The start is a line of its own.
    pub lines: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Line {
    pub first_cell: State,
    pub cells: u32,
    /// A cell's number less this is its *depth*, which is the same in all lines for the same value of their variable.
    pub base: i64,
}

#[derive(Default)]
struct Sheet {
    first: u64,
    first_line: u32,
    /// How many cells each of its lines has.
    line: u32,
    /// The greatest value along a line, in steps. Only its differences from other sheets' matter.
    top: i64,
    axes: Vec<Axis>,
    /// The axis along which neighbours have consecutive numbers.
    inner: Option<usize>,
}

#[derive(Clone, Copy)]
struct Axis {
    register: Register,
    range: Range,
    /// How far apart two states' numbers are if they are one step apart on this axis.
    stride: u64,
}

impl Axis {
    /// Its value in the cell that lies so far into its sheet.
    fn value(&self, cell: u64) -> Word {
        self.range.high.wrapping_sub((cell / self.stride % self.range.count() * self.range.step) as Word)
    }

    /// Counted from the top, since most things in a battle run down.
    #[inline]
    fn position(&self, value: Word) -> u64 {
        match self.range.step {
            0 => 0,
            1 => self.range.high.abs_diff(value),
            step => self.range.high.abs_diff(value) / step,
        }
    }
}

impl Grid {
    /// `range` gives that of a node's variable, by its position. `None` if one has no end.
    pub fn new(points: &[Point], habits: &Habits, range: impl Fn(usize, usize) -> Range) -> Option<Grid> {
        let axes = |(node, point): (usize, &Point)| -> Vec<Axis> {
            let kept = if point.is_node { &point.kept[..] } else { &[] };
            kept.iter()
                .enumerate()
                .map(|(at, &register)| Axis { register, range: range(node, at), stride: 0 })
                .collect()
        };
        let mut sheets: Vec<Sheet> =
            points.iter().enumerate().map(|point| Sheet { axes: axes(point), ..Sheet::default() }).collect();
        let all = || sheets.iter().flat_map(|sheet| &sheet.axes);
        if all().any(|axis| axis.range.count() > ENDLESS) {
            return None;
        }
        // All nodes take the same inner axis where they can, so that a run of states leads to a run of states.
        let inner = habits.best_inner(&all().map(|axis| (axis.register, axis.range.count())).collect::<Vec<_>>());
        let (mut cells, mut lines) = (1u64, 1u64);
        for (sheet, point) in sheets.iter_mut().zip(points) {
            sheet.first = cells;
            sheet.inner = (0..sheet.axes.len())
                .max_by_key(|&at| (Some(sheet.axes[at].register) == inner, sheet.axes[at].range.count()));
            let mut stride = u64::from(point.is_node);
            for at in sheet.inner.into_iter().chain((0..sheet.axes.len()).filter(|at| Some(*at) != sheet.inner)) {
                sheet.axes[at].stride = stride;
                stride = stride.saturating_mul(sheet.axes[at].range.count());
            }
            let line = sheet.inner.map_or(1, |inner| sheet.axes[inner].range.count());
            let range = sheet.inner.map_or(Range::only(0), |inner| sheet.axes[inner].range);
            sheet.top = i64::from(range.high.div_euclid(range.step.clamp(1, 1 << 62) as Word) as i32);
            (sheet.first_line, sheet.line) = (lines as u32, line as u32);
            (cells, lines) = (cells.saturating_add(stride), lines.saturating_add(stride / line));
        }
        Some(Grid { sheets, cells, lines: lines as usize })
    }

    /// `None` if the state is outside a range that was only a guess.
    #[inline]
    pub fn number(&self, node: usize, state: impl Iterator<Item = Word>) -> Option<State> {
        let sheet = &self.sheets[node];
        let places = sheet.axes.iter().zip(state).map(|(axis, value)| {
            (axis.range.low..=axis.range.high).contains(&value).then(|| axis.position(value) * axis.stride)
        });
        Some((sheet.first + places.sum::<Option<u64>>()?) as State)
    }

    /// Puts a state's values into `state`, and gives its node.
    pub fn decode(&self, number: State, state: &mut Vec<Word>) -> usize {
        let node = self.sheets.partition_point(|sheet| sheet.first <= u64::from(number)) - 1;
        let sheet = &self.sheets[node];
        state.clear();
        state.extend(sheet.axes.iter().map(|axis| axis.value(u64::from(number) - sheet.first)));
        node
    }

    /// A cell's line, and its number.
    #[inline]
    pub fn line(&self, number: State) -> (u32, Line) {
        let Some(node) = self.sheets.partition_point(|sheet| sheet.first <= u64::from(number)).checked_sub(1) else {
            return (0, Line { cells: 1, ..Line::default() });
        };
        let sheet = &self.sheets[node];
        let (line, position) = ((number - sheet.first as u32) / sheet.line, (number - sheet.first as u32) % sheet.line);
        let first_cell = number - position;
        (sheet.first_line + line, Line { first_cell, cells: sheet.line, base: i64::from(first_cell) + sheet.top })
    }

    /// The node's inner variable, and its step.
    pub fn inner(&self, node: usize) -> Option<(usize, u64)> {
        let sheet = &self.sheets[node];
        sheet.inner.map(|inner| (inner, sheet.axes[inner].range.step))
    }

    /// How many states before and after one, along the inner axis, lie within `bounds` and within the grid.
    pub fn neighbours(&self, node: usize, value: Word, (low, high): (Word, Word)) -> (u64, u64) {
        let Some((inner, step)) = self.inner(node).filter(|(_, step)| *step > 0) else { return (0, 0) };
        let range = self.sheets[node].axes[inner].range;
        (high.min(range.high).abs_diff(value) / step, low.max(range.low).abs_diff(value) / step)
    }

    pub fn suspects(&self) -> impl Iterator<Item = Blame> {
        self.sheets
            .iter()
            .flat_map(|sheet| &sheet.axes)
            .map(|axis| Blame { register: axis.register, values: axis.range.count() })
    }
}

/// A range with an open end closed at the furthest of some values, if the later of them have not gone further.
/// Armies that only ever shrink are often beyond proof, but plain to see.
pub fn guessed(range: Range, values: &[Word]) -> Range {
    let ends = |values: &[Word]| values.iter().copied().min().zip(values.iter().copied().max());
    let Some((early, all)) = ends(&values[..values.len() / 4]).zip(ends(values)) else { return range };
    let is_open = |end: Word, seen: Word| end.abs_diff(seen) > ENDLESS;
    let low = if is_open(range.low, all.0) && early.0 == all.0 { all.0 } else { range.low };
    range.stretched(low, if is_open(range.high, all.1) && early.1 == all.1 { all.1 } else { range.high })
}
