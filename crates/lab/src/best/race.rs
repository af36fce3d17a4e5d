//! Races candidates in *heats*. In each, all that are left play the same battles, four times as many as in the last.
//!
//! After a heat, those that are surely worse than the ones that are wanted are dropped. If the rest are still too many to
//! pay for, only the most promising go on, as in successive halving (Karnin, Koren and Somekh).

use rustc_hash::FxHashMap;

use super::Field;
use crate::cluster::{Errand, Share};
use crate::lab::{Manner, Sampling, USUAL_BATTLES};
use crate::{Error, Figure, Lab, Onlooker, Result};

pub type Point = Vec<usize>;

pub struct Entrant {
    pub point: Point,
    /// Its figure in each heat that it has run, higher being better. One that is exact needs no second.
    heats: Vec<Figure>,
    pub is_broken: bool,
}

/// What a candidate costs, in the units of [`crate::notes::Cost`].
#[derive(Clone, Copy)]
pub struct Price {
    pub setup: f64,
    /// For a battle of each of its matchups.
    pub battle: f64,
}

pub struct Race<'r> {
    lab: &'r Lab,
    pub field: &'r Field<'r>,
    onlooker: &'r dyn Onlooker,
    pub entrants: Vec<Entrant>,
    numbers: FxHashMap<Point, usize>,
    /// Of the first heat, and of the later ones.
    manners: [Manner; 2],
    first_battles: u64,
    pub price: Price,
    /// Whether any has been dropped for want of battles, without being surely worse.
    pub has_cut: bool,
}

/// However dear they are, the leaders play at least so many battles, unless the user says how many.
pub const LEAST_BATTLES: u64 = 32;
/// However cheap they are, the first heat has no more.
pub const MOST_FIRST_BATTLES: u64 = 256;
/// In a field of this many, what each value does elsewhere says something of a candidate.
const CROWD: usize = 1000;
/// That guess counts as so many battles.
const GUESS: f64 = 16.0;

impl Entrant {
    fn figure(&self, heat: usize) -> &Figure {
        &self.heats[heat.min(self.heats.len() - 1)]
    }

    fn has_run(&self, heat: usize) -> bool {
        self.heats.len() > heat || self.is_exact()
    }

    pub fn is_exact(&self) -> bool {
        self.heats.last().is_some_and(Figure::is_exact)
    }

    /// Its mean over the heats up to this one, and their battles.
    fn score(&self, heat: usize) -> (f64, f64) {
        let heats = self.heats.iter().take(heat + 1).filter_map(|it| Some((it.value, it.battles()? as f64)));
        let (sum, battles) = heats.fold((0.0, 0.0), |(sum, all), (value, own)| (sum + value * own, all + own));
        let score = if self.figure(heat).is_exact() { self.figure(heat).simplest() } else { sum / battles };
        (if score.is_nan() { f64::NEG_INFINITY } else { score }, battles)
    }
}

impl<'r> Race<'r> {
    pub fn new(
        (lab, field, onlooker): (&'r Lab, &'r Field<'r>, &'r dyn Onlooker),
        manners: [Manner; 2],
        first_battles: u64,
        price: Price,
    ) -> Race<'r> {
        let (entrants, numbers) = Default::default();
        Race { lab, field, onlooker, entrants, numbers, manners, first_battles, price, has_cut: false }
    }

    pub fn is_stopped(&self) -> bool {
        self.lab.has_stopped() || self.onlooker.has_had_enough()
    }

    pub fn number_of(&self, point: &Point) -> Option<usize> {
        self.numbers.get(point).copied()
    }

    /// Gives its number.
    pub fn enter(&mut self, point: Point) -> usize {
        *self.numbers.entry(point).or_insert_with_key(|point| {
            self.entrants.push(Entrant { point: point.clone(), heats: Vec::new(), is_broken: false });
            self.entrants.len() - 1
        })
    }

    /// How many have run at all.
    pub fn tried(&self) -> usize {
        self.entrants.iter().filter(|it| it.is_broken || !it.heats.is_empty()).count()
    }

    /// Whether one is surely better than another, in the last heat that both have run.
    pub fn is_ahead(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|at| &self.entrants[at]);
        let heat = [one, other].iter().filter(|it| !it.is_exact()).map(|it| it.heats.len() - 1).min().unwrap_or(0);
        one.figure(heat).minus(other.figure(heat)).sure_side() > 0
    }

    /// That which it met.
    pub fn error_of(&self, entrant: &Entrant) -> Option<Error> {
        self.lab.run(|| self.field.measure(self.lab, &entrant.point, self.sampling(entrant.heats.len()))).err()
    }

    fn sampling(&self, heat: usize) -> Sampling {
        // The winners are measured with the seed after the lab's.
        let seed = self.lab.seed().wrapping_add(2 + heat as u64);
        Sampling { battles: self.battles(heat), seed, manner: self.manners[heat.min(1)], ..self.lab.sampling() }
    }

    fn battles(&self, heat: usize) -> u64 {
        let most = self.lab.asked_battles().unwrap_or(USUAL_BATTLES);
        self.first_battles.saturating_mul(4u64.saturating_pow(heat as u32)).min(most)
    }

    /// Gives those that are left, best first. It ends when only so many are, or when another heat would cost more than the
    /// `allowance` even for a few.
    pub fn run(&mut self, mut left: Vec<usize>, wanted: usize, allowance: u64) -> Result<Vec<usize>> {
        let least = self.lab.asked_battles().map_or(LEAST_BATTLES, |asked| asked.min(MOST_FIRST_BATTLES));
        for heat in 0.. {
            self.run_heat(&left, heat)?;
            let is_whole = left.iter().all(|at| self.entrants[*at].is_broken || self.entrants[*at].has_run(heat));
            left.retain(|at| !self.entrants[*at].is_broken && self.entrants[*at].has_run(0));
            if !is_whole && heat > 0 {
                break;
            }
            self.sort(&mut left, heat);
            if let Some(leader) = left.first().map(|at| self.field.words(&self.entrants[*at].point)) {
                self.onlooker.see_leader(&leader);
                self.lab.tell_so_far(leader);
            }
            let Some(last_wanted) = left.get(wanted - 1).map(|at| self.entrants[*at].figure(heat)) else { break };
            let mut places = 0..;
            left.retain(|at| {
                places.next() < Some(wanted) || last_wanted.minus(self.entrants[*at].figure(heat)).sure_side() <= 0
            });
            let (battles, is_settled) = (self.battles(heat + 1), left.iter().all(|at| self.entrants[*at].is_exact()));
            let (room, few) =
                (allowance as f64 / (self.price.setup + self.price.battle * battles as f64), 2 * wanted + 2);
            let is_too_dear = room < few.min(left.len()) as f64 && battles > least;
            if left.len() == wanted || is_settled || is_too_dear || battles == self.battles(heat) || self.is_stopped() {
                break;
            }
            self.has_cut |= left.len() > few.max(room as usize);
            left.truncate(few.max(room as usize));
        }
        Ok(left)
    }

    fn run_heat(&mut self, entrants: &[usize], heat: usize) -> Result<()> {
        let due: Vec<usize> = entrants
            .iter()
            .copied()
            .filter(|at| !self.entrants[*at].is_broken && !self.entrants[*at].has_run(heat))
            .collect();
        let points: Vec<Point> = due.iter().map(|at| self.entrants[*at].point.clone()).collect();
        let sampling = self.sampling(heat);
        let (lab, field, task) = (self.lab, self.field, format!("Heat {}", heat + 1));
        let share = Share {
            task: &task,
            total: due.len(),
            errand: Some(Errand::Candidates(field.quest.clone())),
            points: &points,
            sampling,
        };
        let (mut due, mut is_any_known) = (due.into_iter(), self.tried() > 0);
        let shared = lab.share(
            share,
            |number| field.job(lab, &points[number], sampling),
            |job| {
                let Some(entrant) = due.next().map(|at| &mut self.entrants[at]) else { return Ok(false) };
                match job.bout().map(|bout| bout.figure) {
                    Some(figure) => entrant.heats.push(if field.quest.is_lowest {
                        Figure::given(0.0).minus(&figure)
                    } else {
                        figure
                    }),
                    None => entrant.is_broken = true,
                }
                is_any_known = true;
                Ok(!self.onlooker.has_had_enough())
            },
        );
        lab.keep(is_any_known, shared)
    }

    /// Best first. In a crowd each has played few battles, so one that was unlucky is helped by how its values did in the
    /// others. None is harmed by that, since it may be good only as a whole.
    fn sort(&self, left: &mut Vec<usize>, heat: usize) {
        let mut scored: Vec<_> = left.iter().map(|&at| (self.entrants[at].score(heat), at)).collect();
        if scored.len() >= CROWD && heat == 0 {
            let known = || {
                scored.iter().map(|((score, _), at)| (*score, &self.entrants[*at].point)).filter(|it| it.0.is_finite())
            };
            let (mean, best) = (
                known().map(|it| it.0).sum::<f64>() / known().count() as f64,
                known().map(|it| it.0).fold(f64::MIN, f64::max),
            );
            let mut effects = FxHashMap::<(usize, usize), (f64, f64)>::default();
            for (score, value) in
                known().flat_map(|(score, point)| point.iter().copied().enumerate().map(move |it| (score, it)))
            {
                let (sum, count) = effects.entry(value).or_default();
                (*sum, *count) = (*sum + score - mean, *count + 1.0);
            }
            for ((score, battles), at) in
                scored.iter_mut().filter(|((score, battles), _)| score.is_finite() && *battles > 0.0)
            {
                let values = self.entrants[*at].point.iter().copied().enumerate();
                let guess = mean + values.map(|value| effects[&value].0 / effects[&value].1).sum::<f64>();
                let helped = (*score * *battles + guess.min(best) * GUESS) / (*battles + GUESS);
                // The guess also settles ties, of which there are many among so few battles.
                *score = score.max(helped) + 1e-6 * (guess - mean);
            }
        }
        let point = |at: &usize| &self.entrants[*at].point;
        scored.sort_by(|((a, _), one), ((b, _), other)| b.total_cmp(a).then_with(|| point(one).cmp(point(other))));
        *left = scored.into_iter().map(|(_, at)| at).collect();
    }
}
