//! All the settings that the tuner may try. A point has one index for each dial, so whole numbers, floats and lists
//! of values are searched alike.

use fastrand::Rng;
use tiltyard_lang::{Dial, Type, Value};

use crate::vary::{Values, Varied, Way};
use crate::{DialValue, Result};

pub type Point = Vec<i64>;

pub struct Axis {
    pub dial: Dial,
    values: Values,
    /// The index of the dial's present value, which is slipped in among the others if it is not one of them.
    pub home: i64,
    is_slipped_in: bool,
    pub is_continuous: bool,
    is_percent: bool,
    /// The change that costs 1.
    pub scale: f64,
}

pub struct Space {
    pub axes: Vec<Axis>,
}

/// A range of floats is searched in steps of about this share of its width.
const FINEST: f64 = 1e-9;
const MOST_LISTED: usize = 100_000;

impl Axis {
    fn new(vary: &Varied, dial: &Dial) -> Result<Axis> {
        let mut values = match (vary.way, &vary.values) {
            (Way::Set, range @ Values::Range { .. }) => range.clone(),
            (way, &Values::Range { low, high, step: None, .. }) => way.range_for(dial, low, high),
            (Way::Add, &Values::Range { low, high, step: Some(1.0), is_whole: true }) => {
                Way::Add.range_for(dial, low, high.floor())
            }
            (_, values) if values.len() > MOST_LISTED => {
                return Err(vary.error("this has too many steps", "give a larger one, or none"));
            }
            (way, values) => {
                let mut values: Vec<Value> = (0..values.len()).map(|at| way.apply(dial, &values.get(at))).collect();
                values.sort_by(Value::compare);
                values.dedup();
                Values::List(values)
            }
        };
        let is_continuous = values.is_continuous();
        if let Values::Range { low, high, step: step @ None, .. } = &mut values {
            *step = Some(
                10f64
                    .powf(((*high - *low) * FINEST).max(high.abs().max(low.abs()) * 1e-13).max(1e-300).log10().floor()),
            );
        }
        let home = first_at_least(&values, &dial.value);
        let is_slipped_in = home == values.len() || values.get(home) != dial.value;
        let width = values.get(values.len() - 1).number().zip(values.get(0).number()).map(|(high, low)| high - low);
        let scale =
            [dial.value.number().map(f64::abs), width].into_iter().flatten().find(|it| *it > 0.0).unwrap_or(1.0);
        let is_percent = vary.is_percent && vary.way != Way::Multiply;
        Ok(Axis { dial: dial.clone(), values, home: home as i64, is_slipped_in, is_continuous, is_percent, scale })
    }

    pub fn len(&self) -> i64 {
        self.values.len() as i64 + i64::from(self.is_slipped_in)
    }

    pub fn value(&self, index: i64) -> Value {
        match index {
            _ if index == self.home => self.dial.value.clone(),
            _ => self.values.get((index - i64::from(self.is_slipped_in && index > self.home)) as usize),
        }
    }

    pub fn setting(&self, index: i64) -> DialValue {
        DialValue { value: self.value(index), is_percent: self.is_percent, is_named: false }
    }

    /// The index of the first value that is at least this one, or of the last.
    pub fn index_of(&self, value: &Value) -> i64 {
        let index = first_at_least(&self.values, value) as i64;
        (index + i64::from(self.is_slipped_in && index >= self.home && *value != self.dial.value)).min(self.len() - 1)
    }

    pub fn number(&self, index: i64) -> Option<f64> {
        self.value(index).number()
    }

    /// The index of the number that is nearest to this one.
    pub fn nearest(&self, number: f64) -> i64 {
        let above = self.index_of(&crate::vary::number(number, self.dial.ty == Type::Int));
        let distance = |index: &i64| self.number(*index).map_or(f64::INFINITY, |own| (own - number).abs());
        let near = [above, above - 1, above + 1].into_iter().filter(|index| (0..self.len()).contains(index));
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(above)
    }

    /// A change counts as a share of the number, or of its range if the number is 0.
    pub fn cost(&self, index: i64) -> f64 {
        match self.value(index).number().zip(self.dial.value.number()) {
            Some((new, old)) => (new - old).abs() / self.scale,
            None => f64::from(index != self.home),
        }
    }

    /// A move of any size from one index to the whole range, each power of two as likely as the next. Small moves
    /// find the way along a slope, and large ones get off a flat.
    fn leap(&self, random: &mut Rng) -> i64 {
        let widest = (self.len() as f64).log2();
        // Of a float's thirty powers of two, only the top ten or so often matter.
        let narrowest = if self.is_continuous && random.f64() < 0.7 { (widest - 10.0).max(0.0) } else { 0.0 };
        let size = (narrowest + random.f64() * (widest - narrowest)).exp2() as i64;
        if random.bool() { size } else { -size }
    }

    fn moved(&self, index: i64, by: i64) -> i64 {
        (index + by).clamp(0, self.len() - 1)
    }
}

fn first_at_least(values: &Values, value: &Value) -> usize {
    let (mut low, mut high) = (0, values.len());
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if values.get(middle).compare(value).is_lt() { (middle + 1, high) } else { (low, middle) };
    }
    low
}

impl Space {
    /// Each cell of a column moves on its own.
    pub fn new(varied: &[Varied]) -> Result<Space> {
        let axes = varied.iter().flat_map(|vary| vary.dials.iter().map(move |dial| Axis::new(vary, dial)));
        Ok(Space { axes: axes.collect::<Result<_>>()? })
    }

    pub fn home(&self) -> Point {
        self.axes.iter().map(|axis| axis.home).collect()
    }

    pub fn size(&self) -> f64 {
        self.axes.iter().map(|axis| axis.len() as f64).product()
    }

    pub fn cost(&self, point: &Point) -> f64 {
        self.changed(point).map(|(axis, index)| axis.cost(index)).sum()
    }

    pub fn changed<'s>(&'s self, point: &'s Point) -> impl Iterator<Item = (&'s Axis, i64)> {
        self.axes.iter().zip(point.iter().copied()).filter(|(axis, index)| *index != axis.home)
    }

    pub fn values(&self, point: &Point) -> Vec<(&Dial, Value)> {
        let changed = self.axes.iter().zip(point).filter(|(axis, index)| **index != axis.home);
        changed.map(|(axis, index)| (&axis.dial, axis.value(*index))).collect()
    }

    /// Every point with at most so many evenly spread values on each axis, cheapest first.
    pub fn grid(&self, most: i64) -> Vec<Point> {
        let mut points = vec![Point::new()];
        for axis in &self.axes {
            let count = axis.len().min(most);
            let spread =
                |at: i64| (i128::from(at) * i128::from(axis.len() - 1) / i128::from((count - 1).max(1))) as i64;
            points = points
                .iter()
                .flat_map(|point| (0..count).map(move |at| [&point[..], &[spread(at)]].concat()))
                .collect();
        }
        let mut costed: Vec<(f64, Point)> = points.into_iter().map(|point| (self.cost(&point), point)).collect();
        costed.sort_by(|a, b| a.0.total_cmp(&b.0));
        costed.into_iter().map(|(_, point)| point).collect()
    }

    /// A point near this one. `stride` is the last move that did well, which is often worth making again at some scale.
    pub fn neighbour(&self, point: &Point, stride: &Point, random: &mut Rng) -> Point {
        let mut next = point.clone();
        if random.f64() < 0.2 && stride.iter().any(|by| *by != 0) {
            let scale = (6.0 * random.f64() - 5.0).exp2() * if random.f64() < 0.7 { 1.0 } else { -1.0 };
            for ((index, axis), by) in next.iter_mut().zip(&self.axes).zip(stride) {
                *index = axis.moved(*index, (*by as f64 * scale).round() as i64);
            }
            return next;
        }
        let first = random.usize(..self.axes.len());
        let peers: Vec<usize> = (0..self.axes.len())
            .filter(|&other| other != first && self.axes[other].dial.shares_column_with(&self.axes[first].dial))
            .collect();
        if let Some(&peer) = random.choice(&peers).filter(|_| random.f64() < 0.2) {
            // Balance is easiest among units that are alike, so a stat is drawn towards another unit's.
            let goal = self.axes[first].index_of(&self.axes[peer].value(point[peer]));
            next[first] += ((goal - point[first]) as f64 * random.f64().sqrt()).round() as i64;
        } else {
            next[first] = self.axes[first].moved(point[first], self.axes[first].leap(random));
        }
        // A cliff in one stat can often be crossed only by paying for it with another, most of all the same unit's.
        while self.axes.len() > 1 && random.f64() < 0.4 {
            let mates: Vec<usize> = (0..self.axes.len())
                .filter(|&it| it != first && self.axes[it].dial.shares_row_with(&self.axes[first].dial))
                .collect();
            let other = random
                .choice(&mates)
                .copied()
                .filter(|_| random.f64() < 0.7)
                .unwrap_or_else(|| random.usize(..self.axes.len()));
            next[other] = self.axes[other].moved(next[other], self.axes[other].leap(random));
        }
        next
    }
}
