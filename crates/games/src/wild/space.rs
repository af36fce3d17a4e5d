//! Places on the map, in metres, and a grid that finds what is near one.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

use crate::luck::Luck;

/// A place or a direction. In JSON it is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "two numbers, as in [1, 0]")]
pub struct Point(pub f64, pub f64);

impl Point {
    pub fn dot(self, other: Point) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Point) -> f64 {
        (self - other).length()
    }

    /// The same direction with a length of 1, if it has one.
    pub fn direction(self) -> Option<Point> {
        Some(self.length()).filter(|length| *length > 1e-9 && length.is_finite()).map(|length| self * (1.0 / length))
    }

    /// `libm` gives the same bits on every platform, which the system's sines do not.
    pub fn turned(self, radians: f64) -> Point {
        let (sine, cosine) = libm::sincos(radians);
        Point(self.0 * cosine - self.1 * sine, self.0 * sine + self.1 * cosine)
    }

    pub(super) fn inside(self, side: f64) -> Point {
        Point(self.0.clamp(0.0, side), self.1.clamp(0.0, side))
    }

    pub(super) fn anywhere(side: f64, luck: &mut Luck) -> Point {
        Point(luck.share() * side, luck.share() * side)
    }

    pub(super) fn any_direction(luck: &mut Luck) -> Point {
        Point(1.0, 0.0).turned(luck.share() * std::f64::consts::TAU)
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, times: f64) -> Point {
        Point(self.0 * times, self.1 * times)
    }
}

/// Numbered things, sorted by the square that each is in, so that the cost of a search does not grow with the map.
pub struct Grid {
    cell: f64,
    width: usize,
    /// Where each square's things start.
    starts: Vec<u32>,
    things: Vec<(u32, Point)>,
}

impl Grid {
    pub fn new(side: f64, cell: f64) -> Grid {
        let width = (side / cell) as usize + 1;
        Grid { cell, width, starts: vec![0; width * width + 2], things: Vec::new() }
    }

    fn line(&self, metres: f64) -> usize {
        ((metres / self.cell) as usize).min(self.width - 1)
    }

    pub fn fill(&mut self, things: impl Iterator<Item = (usize, Point)> + Clone) {
        self.starts.fill(0);
        for (_, at) in things.clone() {
            let square = self.line(at.1) * self.width + self.line(at.0);
            self.starts[square + 2] += 1;
        }
        (2..self.starts.len()).for_each(|square| self.starts[square] += self.starts[square - 1]);
        self.things.resize(self.starts[self.starts.len() - 1] as usize, (0, Point::default()));
        for (number, at) in things {
            let square = self.line(at.1) * self.width + self.line(at.0);
            self.things[self.starts[square + 1] as usize] = (number as u32, at);
            self.starts[square + 1] += 1;
        }
    }

    /// Those that were within this range when it was filled, with the squares of their distances.
    pub fn near(&self, at: Point, range: f64) -> impl Iterator<Item = (usize, f64)> {
        let (left, right) = (self.line(at.0 - range), self.line(at.0 + range));
        let rows = (self.line(at.1 - range)..=self.line(at.1 + range)).flat_map(move |row| {
            let [from, to] = [left, right.max(left) + 1].map(|column| self.starts[row * self.width + column] as usize);
            &self.things[from..to]
        });
        rows.map(move |(number, there)| (*number as usize, (*there - at).dot(*there - at)))
            .filter(move |(_, square)| *square <= range * range)
    }

    pub fn nearest(&self, at: Point, range: f64, fits: impl Fn(usize) -> bool) -> Option<usize> {
        self.near(at, range)
            .filter(|(number, _)| fits(*number))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(number, _)| number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_finds_what_looking_at_everything_finds() {
        let mut luck = Luck::of(&[1]);
        let corners = [Point(0.0, 0.0), Point(500.0, 500.0)];
        let things: Vec<Point> = (0..300).map(|_| Point::anywhere(500.0, &mut luck)).chain(corners).collect();
        let mut grid = Grid::new(500.0, 50.0);
        grid.fill(things.iter().copied().enumerate());
        for _ in 0..300 {
            let (at, range) = (Point::anywhere(600.0, &mut luck) - Point(50.0, 50.0), 200.0 * luck.share());
            let mut found: Vec<usize> = grid.near(at, range).map(|(number, _)| number).collect();
            found.sort_unstable();
            assert_eq!(
                found,
                (0..things.len()).filter(|number| things[*number].distance(at) <= range).collect::<Vec<_>>()
            );
        }
    }
}
