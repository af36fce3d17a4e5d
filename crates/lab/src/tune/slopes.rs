//! Follows measured slopes to a point at which simulated claims hold, in dozens of tries where a blind search needs thousands.
//!
//! Each axis is nudged both ways, on the same dice, to see how it moves each [`Gauge`]. A linear program then finds the
//! smallest change that would bring them all within their bounds, if the slopes held that far (sequential linear
//! programming). That is repeated with few battles. Then the battles are multiplied, and only small corrections are made.

use std::collections::BTreeMap;

use super::goal::{Gauge, Goal};
use super::space::{Axis, Point};
use crate::cluster::{Job, Share};
use crate::lab::Sampling;
use crate::linear::{self, ComparisonOp, OptimizationDirection, Problem};
use crate::{Lab, Result};

pub struct Slopes<'s> {
    pub lab: &'s Lab,
    pub goal: &'s Goal,
    /// That of the nudges.
    pub sampling: Sampling,
    /// How many battles will decide whether the claims hold.
    pub most_battles: u64,
    /// Told of the tries as they are made, and of each point that is nearer. It says whether to go on.
    pub onlooker: &'s mut dyn FnMut(usize, Option<&Point>) -> bool,
}

/// Where one measured number is, and where it should be.
#[derive(Clone, Copy)]
struct Band {
    level: f64,
    noise: f64,
    /// Inside its bounds by the `margin` that it takes to prove that.
    low: f64,
    high: f64,
    margin: f64,
    scale: f64,
}

type Bands = BTreeMap<u64, Band>;

/// What one axis does around a point.
#[derive(Clone, Default)]
struct Slope {
    /// For each band that it surely moves, by how much for a change that costs 1.
    by_band: BTreeMap<u64, f64>,
    /// How far it was nudged, in the same units.
    nudge: f64,
}

const FIRST_NUDGE: f64 = 0.1;
/// A nudge that shows nothing is tripled, up to so many times.
const MOST_WIDENINGS: usize = 3;
/// The slopes are trusted for this many nudges.
const REACH: f64 = 4.0;
const MOST_ROUNDS: usize = 8;
const MOST_CORRECTIONS: usize = 4;
/// What missing a band by 1 costs, beside a change that costs 1.
const PENALTY: f64 = 1000.0;

impl Band {
    /// How far it is outside, beyond `slack`.
    fn miss(&self, slack: f64) -> f64 {
        ((self.low - self.level).max(self.level - self.high) - slack).max(0.0) / self.scale
    }
}

/// `sureness` is the share of their noise that will be left when they are judged.
fn bands(gauges: &[Gauge], sureness: f64) -> Bands {
    let mut bands = Bands::new();
    for &Gauge { key, level, noise, bound, wants_above, scale } in gauges {
        let margin = 1.5 * sureness * noise + 1e-6 * scale;
        let band = bands.entry(key).or_insert(Band {
            level,
            noise,
            low: f64::NEG_INFINITY,
            high: f64::INFINITY,
            margin,
            scale,
        });
        if wants_above {
            band.low = band.low.max(bound + margin)
        } else {
            band.high = band.high.min(bound - margin)
        }
        if band.low > band.high {
            (band.low, band.high) = (band.low.midpoint(band.high), band.low.midpoint(band.high));
        }
    }
    bands
}

/// Beyond what these battles could show, or what would still be proved.
fn miss(bands: &Bands) -> f64 {
    bands
        .values()
        .map(|band| band.miss((band.noise / 3.0).min(band.noise - band.margin / 2.0).max(band.margin / 5.0)))
        .sum()
}

/// In units of what costs 1.
fn place(axis: &Axis, index: i64) -> Option<f64> {
    axis.number(index).map(|number| number / axis.scale)
}

impl Slopes<'_> {
    /// `None` for a point at which the rules break, and for them all once it is time to stop.
    fn gauge(&mut self, points: &[Point], battles: u64) -> Result<Vec<Option<Bands>>> {
        let (lab, goal, sampling) = (self.lab, self.goal, Sampling { battles, ..self.sampling });
        let (sureness, mut all) = ((battles as f64 / self.most_battles as f64).sqrt(), Vec::new());
        let points: Vec<Vec<usize>> =
            points.iter().map(|point| point.iter().map(|index| *index as usize).collect()).collect();
        if (self.onlooker)(0, None) {
            let share = Share {
                task: "Slopes",
                total: points.len(),
                // A lone point's battles are shared out instead.
                errand: (points.len() > 1).then(|| goal.errand()),
                points: &points,
                sampling,
            };
            let shared = lab.share(
                share,
                |number| goal.job(lab, &points[number], sampling),
                |job| {
                    all.push(if let Job::Gauged(gauges) = job { Some(bands(&gauges, sureness)) } else { None });
                    Ok((self.onlooker)(1, None))
                },
            );
            lab.unless_stopped(shared)?;
        }
        all.resize(points.len(), None);
        Ok(all)
    }

    fn measure(&mut self, point: &Point, here: &Bands, slopes: &mut [Slope]) -> Result<()> {
        let axes = &self.goal.space.axes;
        let mut open: Vec<usize> =
            (0..axes.len()).filter(|at| axes[*at].len() > 1 && axes[*at].number(point[*at]).is_some()).collect();
        slopes.iter_mut().for_each(|slope| *slope = Slope { nudge: FIRST_NUDGE, ..Slope::default() });
        for _ in 0..=MOST_WIDENINGS {
            let nudged = |at: usize, sign: i64| {
                let (axis, mut nudged) = (&axes[at], point.clone());
                let index = axis
                    .nearest(axis.number(point[at]).unwrap_or_default() + sign as f64 * slopes[at].nudge * axis.scale);
                nudged[at] = if index == point[at] { (index + sign).clamp(0, axis.len() - 1) } else { index };
                nudged
            };
            let points: Vec<Point> = open.iter().flat_map(|at| [-1, 1].map(|sign| nudged(*at, sign))).collect();
            let gauged = self.gauge(&points, self.sampling.battles)?;
            for ((&at, points), gauged) in open.iter().zip(points.chunks(2)).zip(gauged.chunks(2)) {
                for (key, band) in here {
                    let end = |side: usize| {
                        Some((place(&axes[at], points[side][at])?, gauged[side].as_ref()?.get(key)?.level))
                    };
                    let [low, high] =
                        [0, 1].map(|side| end(side).or(place(&axes[at], point[at]).map(|it| (it, band.level))));
                    // A chance that is all but certain has a wide interval, and would hide the slope that leads away from it.
                    let noise = gauged
                        .iter()
                        .flatten()
                        .filter_map(|it| it.get(key))
                        .fold(band.noise, |least, it| least.min(it.noise));
                    let ends = low
                        .zip(high)
                        .filter(|(low, high)| high.0 > low.0 && (high.1 - low.1).abs() > noise + 1e-9 * band.scale);
                    slopes[at].by_band.extend(ends.map(|(low, high)| (*key, (high.1 - low.1) / (high.0 - low.0))));
                }
            }
            let spans_it = |at: usize, points: &[Point]| points[0][at] == 0 && points[1][at] == axes[at].len() - 1;
            let flat = open
                .iter()
                .zip(points.chunks(2))
                .filter(|(at, points)| slopes[**at].by_band.is_empty() && !spans_it(**at, points));
            open = flat.map(|(at, _)| *at).collect();
            open.iter().for_each(|at| slopes[*at].nudge *= 3.0);
        }
        Ok(())
    }

    /// The nearest point to `centre` that the slopes say would do. Axes that are `fixed` keep those indices.
    fn solve(
        &self,
        (point, here): (&Point, &Bands),
        slopes: &[Slope],
        centre: &Point,
        fixed: &[Option<i64>],
    ) -> Option<Vec<f64>> {
        let (axes, mut problem) = (&self.goal.space.axes, Problem::new(OptimizationDirection::Minimize));
        let mut moves = Vec::new();
        for (at, axis) in axes.iter().enumerate() {
            let from_here =
                |index: i64| place(axis, index).zip(place(axis, point[at])).map_or(0.0, |(to, from)| to - from);
            let reach = REACH * slopes[at].nudge;
            let free = (from_here(0).max(-reach).min(0.0), from_here(axis.len() - 1).min(reach).max(0.0));
            let moved = problem.add_var(0.0, fixed[at].map_or(free, |index| (from_here(index), from_here(index))));
            let [up, down] = [(); 2].map(|()| problem.add_var(1.0, (0.0, f64::INFINITY)));
            problem.add_constraint([(moved, 1.0), (up, -1.0), (down, 1.0)], ComparisonOp::Eq, from_here(centre[at]));
            moves.push(moved);
        }
        for (key, band) in here {
            for (end, sign) in [(band.low, 1.0), (band.high, -1.0)].into_iter().filter(|(end, _)| end.is_finite()) {
                let terms = moves
                    .iter()
                    .zip(slopes)
                    .filter_map(|(moved, slope)| Some((*moved, sign * slope.by_band.get(key)? / band.scale)));
                let terms: Vec<_> = terms.chain([(problem.add_var(PENALTY, (0.0, f64::INFINITY)), 1.0)]).collect();
                problem.add_constraint(terms, ComparisonOp::Ge, sign * (end - band.level) / band.scale);
            }
        }
        let solution = linear::solve(&problem)?;
        Some(moves.into_iter().map(|moved| solution[moved]).collect())
    }

    /// The same as a point. The axes with the coarsest steps are rounded first, so that the finer can make up for that.
    fn step(&self, (point, here): (&Point, &Bands), slopes: &[Slope], centre: &Point, frozen: &[bool]) -> Point {
        let axes = &self.goal.space.axes;
        let mut fixed: Vec<Option<i64>> =
            (0..axes.len()).map(|at| (frozen[at] || slopes[at].by_band.is_empty()).then_some(point[at])).collect();
        let grain = |at: &usize| {
            let width =
                place(&axes[*at], axes[*at].len() - 1).zip(place(&axes[*at], 0)).map_or(0.0, |(high, low)| high - low);
            slopes[*at].by_band.values().map(|slope| slope.abs()).sum::<f64>() * width / axes[*at].len() as f64
        };
        while let Some(moves) =
            fixed.contains(&None).then(|| self.solve((point, here), slopes, centre, &fixed)).flatten()
        {
            let index = |at: usize| {
                axes[at].nearest(axes[at].number(point[at]).unwrap_or_default() + moves[at] * axes[at].scale)
            };
            let is_moved = |at: &usize| {
                (place(&axes[*at], point[*at]).unwrap_or_default() + moves[*at]
                    - place(&axes[*at], centre[*at]).unwrap_or_default())
                .abs()
                    > 1e-9
            };
            let free = || (0..axes.len()).filter(|at| fixed[*at].is_none());
            match free().filter(is_moved).max_by(|a, b| grain(a).total_cmp(&grain(b))) {
                Some(at) => fixed[at] = Some(index(at)),
                None => return fixed.iter().zip(centre).map(|(fixed, centre)| fixed.unwrap_or(*centre)).collect(),
            }
        }
        fixed.iter().zip(point).map(|(fixed, own)| fixed.unwrap_or(*own)).collect()
    }

    /// The best point that it comes to.
    pub fn follow(mut self) -> Result<Point> {
        let (space, mut battles) = (&self.goal.space, self.sampling.battles);
        let (mut point, mut slopes) = (space.home(), vec![Slope::default(); space.axes.len()]);
        let Some(mut here) = self.gauge(&[point.clone()], battles)?.remove(0) else { return Ok(point) };
        let merit = |point: &Point, bands: &Bands| 100.0 * miss(bands) + space.cost(point);
        for _ in 0..MOST_ROUNDS {
            self.measure(&point, &here, &mut slopes)?;
            let next = self.step((&point, &here), &slopes, &space.home(), &vec![false; slopes.len()]);
            let part = |share: f64| {
                next.iter().zip(&point).map(|(to, from)| from + ((to - from) as f64 * share) as i64).collect()
            };
            let mut points = vec![next.clone(), part(0.6), part(0.3)];
            points.dedup();
            let tried = points
                .iter()
                .zip(self.gauge(&points, battles)?)
                .filter_map(|(point, bands)| Some((point.clone(), bands?)));
            let best = tried.min_by(|a, b| merit(&a.0, &a.1).total_cmp(&merit(&b.0, &b.1)));
            let Some(best) = best.filter(|(next, bands)| merit(next, bands) < 0.99 * merit(&point, &here)) else {
                break;
            };
            (point, here) = best;
            (self.onlooker)(0, Some(&point));
        }
        // More battles are wasted on a point that is plainly far off.
        while here.values().all(|band| band.miss(4.0 * band.noise) == 0.0) {
            let mut frozen = vec![false; slopes.len()];
            for _ in 0..MOST_CORRECTIONS {
                let next = self.step((&point, &here), &slopes, &point, &frozen);
                if miss(&here) == 0.0 || next == point {
                    break;
                }
                match self
                    .gauge(std::slice::from_ref(&next), battles)?
                    .remove(0)
                    .filter(|bands| miss(bands) < miss(&here))
                {
                    Some(bands) => (point, here) = (next, bands),
                    // The slopes have met a cliff, so the other axes must do it.
                    None => {
                        frozen.iter_mut().zip(next.iter().zip(&point)).for_each(|(it, (new, old))| *it |= new != old)
                    }
                }
                (self.onlooker)(0, Some(&point));
            }
            if battles >= self.most_battles {
                break;
            }
            battles = (8 * battles).min(self.most_battles);
            let Some(bands) = self.gauge(std::slice::from_ref(&point), battles)?.remove(0) else { break };
            here = bands;
        }
        Ok(point)
    }
}
