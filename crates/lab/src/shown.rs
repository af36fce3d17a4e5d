//! Simulated figures with their intervals, for the lab's grids, tables and JSON.

use serde::Serialize;

use crate::{Chances, Figure, Unit};

/// The low and the high end of each of a matchup's figures.
#[derive(Serialize)]
pub(crate) struct Intervals {
    win: [f64; 2],
    loss: [f64; 2],
    draw: [f64; 2],
    stalemate: [f64; 2],
    length: Option<[f64; 2]>,
}

impl Figure {
    /// Short enough for a grid. A simulated one is marked `~`, and has the reach of its interval.
    pub fn with_interval(&self) -> String {
        match self.unit {
            _ if self.is_exact() || self.is_missing() => self.brief(),
            Unit::Points => format!("~{}", self.signed()),
            Unit::Share | Unit::Plain => format!("~{self}"),
        }
    }
}

impl Chances {
    pub(crate) fn intervals(&self) -> Intervals {
        let ends = |figure: &Figure| [figure.low, figure.high];
        let [win, loss, draw, stalemate] = [&self.win, &self.loss, &self.draw, &self.stalemate].map(ends);
        Intervals { win, loss, draw, stalemate, length: self.length.as_ref().map(ends) }
    }
}
