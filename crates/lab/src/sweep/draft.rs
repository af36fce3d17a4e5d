//! A sweep that is still being worked out. Its points come in any order.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{Plan, Point, Sweep};
use crate::chart::Chart;
use crate::cluster::Job;
use crate::{Bout, Sureness};

pub struct Draft<'d> {
    plan: &'d Plan<'d>,
    base: &'d Bout,
    points: Mutex<BTreeMap<usize, Point>>,
}

impl<'d> Draft<'d> {
    pub(super) fn new(plan: &'d Plan<'d>, base: &'d Bout) -> Draft<'d> {
        Draft { plan, base, points: Mutex::default() }
    }

    pub(super) fn add(&self, number: usize, job: Job) {
        let point = self.plan.point(number, job, self.base);
        self.points.lock().unwrap_or_else(PoisonError::into_inner).insert(number, point);
    }

    /// Of the points so far, or of a grid's whole rows, once there are enough to draw.
    pub fn chart(&self, seed: u64) -> Option<Chart> {
        let (width, mut rows) = (self.plan.across().len(), BTreeMap::<usize, Vec<Point>>::new());
        for (number, point) in self.points.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            rows.entry(number / width).or_default().push(point.clone());
        }
        let least = if !self.plan.is_grid() || self.plan.has_lines() {
            2
        } else {
            (0..width).filter(|at| self.plan.shows(*at)).count()
        };
        let shown: Vec<Vec<Point>> = rows.into_values().filter(|row| row.len() >= least).collect();
        let sureness = Sureness::of(shown.iter().flatten().map(|point| &point.bout.figure));
        (!shown.is_empty()).then(|| Sweep { shown, sureness, ..self.plan.sweep_from(self.base.clone()) }.chart(seed))
    }
}
