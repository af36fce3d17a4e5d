//! Numbers states by their place in an array with an axis for each variable, which needs a known range for each.
//! Nothing is hashed or stored.

use tiltyard_lang::math::Word;

use super::inner_axis::AxisChooser;
use super::matrix::State;
use crate::optimise::range::{ENDLESS, Range};
use crate::routine::Register;
use crate::solve::basics::Suspect;
use crate::solve::symbolic::Point;

/// The subgrids of all the locations, one after another, after the start state.
pub struct Grid {
    /// For each point; empty where it is not a location.
    subgrids: Vec<Subgrid>,
    pub cells: u64,
    /// A line is the cells that differ only along the inner axis. The start is a line of its own.
    pub lines: usize,
}

#[derive(Clone, Copy, Default)]
pub struct GridLine {
    pub first_cell: State,
    pub cells: u32,
    /// A cell's number less this is its *coordinate*, which is the same in all lines for the same value of their
    /// variable.
    pub base: i64,
}

/// The cells of one location.
#[derive(Default)]
struct Subgrid {
    first: u64,
    first_line: u32,
    /// How many cells each of its lines has.
    line: u32,
    /// The greatest value along a line, in steps. Only its differences from other subgrids' matter.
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
    /// Its value in the cell that lies so far into its subgrid.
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
    /// `range` gives that of a location's variable, by its position. `None` if one has no end.
    pub fn new(points: &[Point], chooser: &AxisChooser, range: impl Fn(usize, usize) -> Range) -> Option<Grid> {
        let axes = |(location, point): (usize, &Point)| -> Vec<Axis> {
            let kept = if point.is_location { &point.kept[..] } else { &[] };
            kept.iter()
                .enumerate()
                .map(|(at, &register)| Axis { register, range: range(location, at), stride: 0 })
                .collect()
        };
        let mut subgrids: Vec<Subgrid> =
            points.iter().enumerate().map(|point| Subgrid { axes: axes(point), ..Subgrid::default() }).collect();
        let all = || subgrids.iter().flat_map(|subgrid| &subgrid.axes);
        if all().any(|axis| axis.range.count() > ENDLESS) {
            return None;
        }
        // All locations take the same inner axis where they can, so that a run of states leads to a run of states.
        let inner = chooser.best_inner(&all().map(|axis| (axis.register, axis.range.count())).collect::<Vec<_>>());
        let (mut cells, mut lines) = (1u64, 1u64);
        for (subgrid, point) in subgrids.iter_mut().zip(points) {
            subgrid.first = cells;
            subgrid.inner = (0..subgrid.axes.len())
                .max_by_key(|&at| (Some(subgrid.axes[at].register) == inner, subgrid.axes[at].range.count()));
            let mut stride = u64::from(point.is_location);
            for at in subgrid.inner.into_iter().chain((0..subgrid.axes.len()).filter(|at| Some(*at) != subgrid.inner)) {
                subgrid.axes[at].stride = stride;
                stride = stride.saturating_mul(subgrid.axes[at].range.count());
            }
            let line = subgrid.inner.map_or(1, |inner| subgrid.axes[inner].range.count());
            let range = subgrid.inner.map_or(Range::only(0), |inner| subgrid.axes[inner].range);
            subgrid.top = i64::from(range.high.div_euclid(range.step.clamp(1, 1 << 62) as Word) as i32);
            (subgrid.first_line, subgrid.line) = (lines as u32, line as u32);
            (cells, lines) = (cells.saturating_add(stride), lines.saturating_add(stride / line));
        }
        Some(Grid { subgrids, cells, lines: lines as usize })
    }

    /// `None` if the state is outside a range that was only a guess.
    #[inline]
    pub fn number(&self, location: usize, state: impl Iterator<Item = Word>) -> Option<State> {
        let subgrid = &self.subgrids[location];
        let places = subgrid.axes.iter().zip(state).map(|(axis, value)| {
            (axis.range.low..=axis.range.high).contains(&value).then(|| axis.position(value) * axis.stride)
        });
        Some((subgrid.first + places.sum::<Option<u64>>()?) as State)
    }

    /// Puts a state's values into `state`, and gives its location.
    pub fn decode(&self, number: State, state: &mut Vec<Word>) -> usize {
        let location = self.subgrids.partition_point(|subgrid| subgrid.first <= u64::from(number)) - 1;
        let subgrid = &self.subgrids[location];
        state.clear();
        state.extend(subgrid.axes.iter().map(|axis| axis.value(u64::from(number) - subgrid.first)));
        location
    }

    /// A cell's line, and its number.
    #[inline]
    pub fn line(&self, number: State) -> (u32, GridLine) {
        let Some(location) = self.subgrids.partition_point(|subgrid| subgrid.first <= u64::from(number)).checked_sub(1)
        else {
            return (0, GridLine { cells: 1, ..GridLine::default() });
        };
        let subgrid = &self.subgrids[location];
        let (line, position) =
            ((number - subgrid.first as u32) / subgrid.line, (number - subgrid.first as u32) % subgrid.line);
        let first_cell = number - position;
        (
            subgrid.first_line + line,
            GridLine { first_cell, cells: subgrid.line, base: i64::from(first_cell) + subgrid.top },
        )
    }

    /// The location's inner variable, and its step.
    pub fn inner(&self, location: usize) -> Option<(usize, u64)> {
        let subgrid = &self.subgrids[location];
        subgrid.inner.map(|inner| (inner, subgrid.axes[inner].range.step))
    }

    /// How many states before and after one, along the inner axis, lie within `bounds` and within the grid.
    pub fn neighbours(&self, location: usize, value: Word, (low, high): (Word, Word)) -> (u64, u64) {
        let Some((inner, step)) = self.inner(location).filter(|(_, step)| *step > 0) else { return (0, 0) };
        let range = self.subgrids[location].axes[inner].range;
        (high.min(range.high).abs_diff(value) / step, low.max(range.low).abs_diff(value) / step)
    }

    pub fn suspects(&self) -> impl Iterator<Item = Suspect> {
        self.subgrids
            .iter()
            .flat_map(|subgrid| &subgrid.axes)
            .map(|axis| Suspect { register: axis.register, values: axis.range.count() })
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
