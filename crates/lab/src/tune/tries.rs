//! Tries points for the search, by hearing the claims at each, and keeps count of what that has cost.

use super::goal::{Goal, Turns};
use super::search::{self, Tried, Trier};
use super::space::Point;
use super::{Onlooker, changes};
use crate::claims::Hearing;
use crate::judge::Memory;
use crate::{Lab, Result, Verdict};

pub(super) struct Tries<'t> {
    lab: &'t Lab,
    pub goal: &'t Goal,
    onlooker: &'t dyn Onlooker,
    pub hearing: Hearing<'t>,
    /// How many were asked for.
    asked: Option<usize>,
    pub count: usize,
    pub broken: usize,
    work: u64,
    /// Whether any try has rested on a simulation.
    pub has_simulated: bool,
    least_miss: f64,
}

const USUAL_TRIES: usize = 20_000;
/// In the solver's units: some minutes on one core.
const USUAL_WORK: f64 = 2e11;

/// With the work that it took.
fn try_point(
    (lab, goal, hearing): (&Lab, &Goal, Hearing),
    point: &Point,
    near: &Memory,
) -> Result<(Tried<Memory>, u64)> {
    let (pack, hearing) = (goal.pack_at(point)?, Hearing { inherited: Some(near), ..hearing });
    let (mut fresh, mut misses, mut used) = (Memory::default(), Vec::new(), Vec::new());
    for (number, claim) in goal.claims(&pack)?.iter().enumerate() {
        let heard = lab.hear(&pack, claim, hearing, &mut fresh)?;
        let (mut turns, known) = (Turns::default(), misses.len());
        for expected in &heard.expected {
            let key = turns.key(number, expected.span);
            misses.extend((expected.verdict != Verdict::Holds).then(|| (key, expected.miss.max(1e-15))));
        }
        misses.extend((heard.verdict != Verdict::Holds && misses.len() == known).then_some((number as u64, 1.0)));
        used.extend(heard.trials.iter().map(|trial| trial.fingerprint()));
    }
    let work = fresh.values().flatten().map(|reading| reading.work()).sum();
    for key in used {
        fresh.extend(near.get(&key).filter(|_| !fresh.contains_key(&key)).map(|reading| (key, reading.clone())));
    }
    Ok((Tried { point: point.clone(), misses, kept: fresh }, work))
}

impl<'t> Tries<'t> {
    pub fn new(
        (lab, goal, onlooker): (&'t Lab, &'t Goal, &'t dyn Onlooker),
        hearing: Hearing<'t>,
        asked: Option<usize>,
    ) -> Self {
        Tries {
            lab,
            goal,
            onlooker,
            hearing,
            asked,
            count: 1,
            broken: 0,
            work: 0,
            has_simulated: false,
            least_miss: 0.0,
        }
    }

    pub fn most(&self) -> usize {
        self.asked.unwrap_or(USUAL_TRIES)
    }

    pub fn is_stopped(&self) -> bool {
        self.lab.has_stopped() || self.onlooker.has_had_enough()
    }

    /// The pack as it stands.
    pub fn home(&mut self, near: &Memory) -> Result<Tried<Memory>> {
        let (home, _) =
            self.lab.run(|| try_point((self.lab, self.goal, self.hearing), &self.goal.space.home(), near))?;
        self.least_miss = home.plain_miss();
        Ok(home)
    }

    /// Counts tries that were made for their slopes, and says whether there is time for more.
    pub fn count_slopes(&mut self, count: usize, nearer: Option<&Point>) -> bool {
        (self.count, self.has_simulated) = (self.count + count, true);
        nearer.into_iter().for_each(|point| self.show(point));
        self.spent() < 1.0
    }

    fn show(&self, point: &Point) {
        let changes = changes(&self.goal.space, point);
        self.lab.tell_so_far(changes.iter().map(|it| format!("{}={}", it.name, it.to)).collect::<Vec<_>>().join(", "));
        self.onlooker.see_nearer(&changes);
    }
}

impl Trier for Tries<'_> {
    type Kept = Memory;

    fn try_all(&mut self, points: &[Point], near: &Memory, take: &mut dyn FnMut(Tried<Memory>) -> bool) -> Result<()> {
        let (how @ (lab, ..), onlooker) = ((self.lab, self.goal, self.hearing), self.onlooker);
        let is_stopped = || lab.has_stopped() || onlooker.has_had_enough();
        let attempt = |number: usize| Ok((!is_stopped()).then(|| try_point(how, &points[number], near).ok()));
        let streamed = lab.stream(None, points.len(), attempt, |tried| {
            let Some(tried) = tried else { return Ok(true) };
            if let Some((tried, _)) = tried.as_ref().filter(|(tried, _)| tried.plain_miss() < self.least_miss) {
                self.least_miss = tried.plain_miss();
                self.show(&tried.point);
            }
            (self.count, self.broken) = (self.count + 1, self.broken + usize::from(tried.is_none()));
            self.work += tried.as_ref().map_or(0, |(_, work)| *work);
            let mut readings = tried.iter().flat_map(|(tried, _)| tried.kept.values().flatten());
            self.has_simulated = self.has_simulated || readings.any(|reading| reading.sample().is_some());
            // Of the tries and the work, whichever runs out first ends the search.
            lab.tell(
                "Searching, in thousandths of the budget",
                (1000.0 * self.spent() / search::ALL).min(1000.0) as usize,
                1000,
            );
            Ok(tried.is_none_or(|(tried, _)| take(tried)))
        });
        lab.unless_stopped(streamed).map(drop)
    }

    fn spent(&self) -> f64 {
        if self.is_stopped() {
            return search::ALL;
        }
        let by_work = if self.asked.is_none() { self.work as f64 / USUAL_WORK } else { 0.0 };
        (self.count as f64 / self.most() as f64).max(by_work)
    }
}
