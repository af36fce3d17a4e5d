//! Numbers states by their place in a table, where every variable has a known range. Nothing is hashed or stored.

use tiltyard_lang::math::Word;

use super::blame::Blame;
use super::chain::State;
use super::plan::Plan;
use super::region::Point;
use crate::optimise::range::{FAR, Range};
use crate::routine::Register;

/// The tables of all the nodes, one after another, after the start state.
pub struct Grid {
    /// For each point; empty where it is not a node.
    sheets: Vec<Sheet>,
    pub cells: u64,
}

#[derive(Default)]
struct Sheet {
    first: u64,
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
    /// `None` if some variable has no known end.
    pub fn new(plan: &Plan, points: &[Point]) -> Option<Grid> {
        let axes = |point: &Point| -> Vec<Axis> {
            let kept = if point.is_node { &point.kept[..] } else { &[] };
            kept.iter()
                .map(|&register| Axis { register, range: plan.range(point.block, register), stride: 0 })
                .collect()
        };
        let mut sheets: Vec<Sheet> =
            points.iter().map(|point| Sheet { axes: axes(point), ..Sheet::default() }).collect();
        let all = || sheets.iter().flat_map(|sheet| &sheet.axes);
        if all().any(|axis| axis.range.count() > FAR as u64 >> 20) {
            return None;
        }
        // All nodes take the same inner axis where they can, so that a run of states leads to a run of states.
        let longest = all().max_by_key(|axis| axis.range.count()).map(|axis| axis.register);
        let mut cells = 1u64;
        for (sheet, point) in sheets.iter_mut().zip(points) {
            sheet.first = cells;
            sheet.inner = (0..sheet.axes.len())
                .max_by_key(|&at| (Some(sheet.axes[at].register) == longest, sheet.axes[at].range.count()));
            let mut stride = u64::from(point.is_node);
            for at in sheet.inner.into_iter().chain((0..sheet.axes.len()).filter(|at| Some(*at) != sheet.inner)) {
                sheet.axes[at].stride = stride;
                stride = stride.saturating_mul(sheet.axes[at].range.count());
            }
            cells = cells.saturating_add(stride);
        }
        Some(Grid { sheets, cells })
    }

    #[inline]
    pub fn number(&self, node: usize, state: impl Iterator<Item = Word>) -> State {
        let sheet = &self.sheets[node];
        let places = sheet.axes.iter().zip(state).map(|(axis, value)| {
            debug_assert!(axis.range.within(value, value).is_some(), "{value} is outside {:?}", axis.range);
            axis.position(value) * axis.stride
        });
        (sheet.first + places.sum::<u64>()) as State
    }

    /// Puts a state's values into `state`, and gives its node.
    pub fn decode(&self, number: State, state: &mut Vec<Word>) -> usize {
        let node = self.sheets.partition_point(|sheet| sheet.first <= u64::from(number)) - 1;
        let sheet = &self.sheets[node];
        let place = |axis: &Axis| (u64::from(number) - sheet.first) / axis.stride % axis.range.count();
        state.clear();
        state.extend(
            sheet.axes.iter().map(|axis| axis.range.high.wrapping_sub((place(axis) * axis.range.step) as Word)),
        );
        node
    }

    /// The node's inner variable, and its step.
    pub fn inner(&self, node: usize) -> Option<(usize, u64)> {
        let sheet = &self.sheets[node];
        sheet.inner.map(|inner| (inner, sheet.axes[inner].range.step))
    }

    /// How many of the states before and after this one, along the inner axis, lie within `bounds`.
    pub fn neighbours(&self, node: usize, state: &[Word], bounds: &[(Word, Word)]) -> (u64, u64) {
        let Some((inner, step)) = self.inner(node).filter(|(_, step)| *step > 0) else { return (0, 0) };
        let (range, (low, high), value) = (self.sheets[node].axes[inner].range, bounds[inner], state[inner]);
        (high.min(range.high).abs_diff(value) / step, low.max(range.low).abs_diff(value) / step)
    }

    pub fn suspects(&self) -> impl Iterator<Item = Blame> {
        self.sheets
            .iter()
            .flat_map(|sheet| &sheet.axes)
            .map(|axis| Blame { register: axis.register, values: axis.range.count() })
    }
}
