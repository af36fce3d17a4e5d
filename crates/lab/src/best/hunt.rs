//! Decides who races: every candidate if the budget allows, and otherwise those that a search comes to.

use fastrand::Rng;
use rustc_hash::FxHashSet;
use tiltyard::tools::PackTools;
use tiltyard_lang::Term;
use tiltyard_lang::suggest::grouped;

use super::Field;
use super::moves::Moves;
use super::race::{MOST_FIRST_BATTLES, Point, Price, Race};
use crate::lab::{Manner, Sampling};
use crate::notes::{Cost, affordable};
use crate::vary::point_numbered;
use crate::{Error, Lab, Onlooker, Result};

pub struct Hunt<'h> {
    lab: &'h Lab,
    field: &'h Field<'h>,
    moves: Moves<'h>,
    /// Those that have been looked at, by a search.
    seen: FxHashSet<Point>,
    /// The first error that a condition met.
    error: Option<Error>,
}

/// What a hunt comes to.
pub struct Found<'h> {
    pub race: Race<'h>,
    /// Best first. There may be more than were wanted, if they could not be told apart.
    pub leaders: Vec<usize>,
    /// How many candidates meet the conditions, if all were looked at.
    pub candidates: Option<usize>,
    pub is_searched: bool,
}

/// For all but measuring the winners: most of a minute on one core.
pub const BUDGET: u64 = 48 * Cost::SECOND;
/// More would take too much memory.
const MOST_LISTED: usize = 200_000;
const MOST_LOOKED_AT: f64 = 2e6;
/// So many are raced whatever they cost.
const ALWAYS_LISTED: usize = 64;
const FEWEST_BATTLES: u64 = 8;
/// A search breeds from so many leaders, and starts with generations of this size.
const PARENTS: usize = 8;
const GENERATION: usize = 256;
/// Each generation that finds nothing surely better is followed by one that is larger and looks further.
const MOST_STALLS: usize = 5;
/// It looks at so many points for each that it wants, since the conditions may allow few.
const LOOKS: usize = 40;

impl<'h> Hunt<'h> {
    pub fn new(lab: &'h Lab, field: &'h Field<'h>) -> Hunt<'h> {
        let moves = Moves { axes: &field.axes.all, random: Rng::with_seed(lab.seed()) };
        Hunt { lab, field, moves, seen: FxHashSet::default(), error: None }
    }

    fn spent(&self) -> Cost {
        self.lab.notes().cost
    }

    /// Those of so many points that meet the conditions. One at which a condition or the pack has an error does not.
    fn admitted(&mut self, total: usize, point: impl Fn(usize) -> Point + Sync, most: usize) -> Result<Vec<Point>> {
        let (lab, field, mut admitted) = (self.lab, self.field, Vec::new());
        if field.quest.conditions.is_empty() {
            return Ok((0..total.min(most)).map(point).collect());
        }
        let look = |number| Ok((number, field.admits(lab, &point(number))));
        lab.stream(Some("Candidates"), total, look, |(number, admits)| {
            match admits {
                Ok(admits) => admitted.extend(admits.then(|| point(number))),
                Err(error) => _ = self.error.get_or_insert(error),
            }
            Ok(admitted.len() < most)
        })?;
        Ok(admitted)
    }

    /// Up to so many candidates that are new.
    fn generation(&mut self, size: usize, mut make: impl FnMut(&mut Moves) -> Point) -> Result<Vec<Point>> {
        let (mut points, mut new) = (Vec::new(), FxHashSet::default());
        let looks = if self.field.quest.conditions.is_empty() { 0 } else { (size * LOOKS).min(50_000) }.max(size);
        for _ in 0..4 * looks {
            let point = make(&mut self.moves);
            points.extend(
                (points.len() < looks && !self.seen.contains(&point) && new.insert(point.clone())).then_some(point),
            );
        }
        let admitted = self.admitted(points.len(), |number| points[number].clone(), size)?;
        let last = admitted.last().filter(|_| admitted.len() == size);
        self.seen.extend(points.iter().take_while(|point| Some(*point) != last).chain(last).cloned());
        Ok(admitted)
    }

    /// The pack as it stands, if that is a candidate.
    fn home(&self) -> Option<Point> {
        self.field.home().filter(|home| self.field.admits(self.lab, home).unwrap_or(false))
    }

    /// So many to start a search with. The designer's own choice is likely to be a good one, so it is among them, and a third of
    /// them are near it. However few can be tried, the winner is then no worse than that.
    fn first_generation(&mut self, others: Vec<Point>, size: usize) -> Result<Vec<Point>> {
        let home = Vec::from_iter(self.home());
        let mut points = home.clone();
        self.seen = home.iter().cloned().collect();
        if !home.is_empty() {
            points.extend(self.generation(size / 3, |moves| moves.child(&home, 2))?);
        }
        let room = size.saturating_sub(points.len());
        points.extend(others.into_iter().filter(|point| !self.seen.contains(point)).take(room));
        self.seen.extend(points.iter().cloned());
        Ok(points)
    }

    /// Every candidate, if there is time to look at them all; and otherwise the first of a search.
    pub fn first_candidates(&mut self) -> Result<(Vec<Point>, bool)> {
        let (field, sizes) = (self.field, self.field.axes.sizes());
        // A slip in a condition shows at any point.
        let before = self.spent();
        let first: Vec<_> = self.moves.corners().into_iter().map(|point| field.admits(self.lab, &point)).collect();
        let each = self.spent().since(before).setup.max(1) as f64 / 2.0;
        if first.iter().all(Result::is_err) {
            field.quest.conditions.iter().try_for_each(|condition| field.try_condition(condition))?;
        }
        let most = match (field.quest.conditions.is_empty(), field.quest.tries) {
            (true, _) => MOST_LISTED as f64,
            (false, tries) => (BUDGET as f64 / 2.0 / each).max(tries.unwrap_or(0) as f64).min(MOST_LOOKED_AT),
        };
        let (mut points, are_all) = match field.size() <= most {
            true => (self.admitted(field.size() as usize, |number| point_numbered(number, &sizes), usize::MAX)?, true),
            false => {
                let mut starts = self.moves.corners().into_iter();
                (self.generation(4 * GENERATION, |moves| starts.next().unwrap_or_else(|| moves.anywhere()))?, false)
            }
        };
        if points.is_empty() && !are_all {
            points.extend(self.home());
        }
        if points.is_empty() {
            let (words, condition) = (field.axes.pack.program().vocabulary(), field.quest.conditions.join(" and "));
            let title = match are_all {
                true => format!("none of the {} candidates meets this", grouped(field.size() as u64)),
                false => format!(
                    "none of {} candidates that were drawn at random meets this",
                    grouped(self.seen.len() as u64)
                ),
            };
            let advice =
                "loosen it, or vary other values; a list may be narrowed first, as in `gear.filter(g => g.cost < 5)`";
            return Err(self
                .error
                .take()
                .unwrap_or_else(|| Error::in_given(words, (Term::Where, &condition), title, advice)));
        }
        Ok((points, are_all))
    }

    /// How the first heat and the later ones are run, and what a candidate costs in them.
    fn manners(&self, points: &[Point]) -> Result<([Manner; 2], Price)> {
        let (lab, field) = (self.lab, self.field);
        let priced = |point: &Point, battles: u64, manner: Manner| -> Result<_> {
            let (before, sampling) = (self.spent(), Sampling { battles, manner, ..lab.sampling() });
            let (pack, question) = field.axes.case(&field.question, &field.axes.values(point))?;
            let figure = lab.answer_at_once_with("Matchups", (&pack, &question), sampling)?.figure;
            let Cost { setup, playing } = self.spent().since(before);
            let setup = setup + Cost::of_checking(pack.program()).setup * question.len() as u64;
            Ok((figure.is_exact(), Price { setup: setup as f64, battle: playing as f64 / battles as f64 }))
        };
        // If the first few all meet an error, the rules have a mistake.
        let mut tried =
            points.iter().take(8).map(|point| priced(point, FEWEST_BATTLES, Manner::Whole).map(|it| (point, it)));
        let first = tried.next().expect("there is a candidate");
        let (point, (is_exact, price)) = first.or_else(|error| tried.find(Result::is_ok).unwrap_or(Err(error)))?;
        lab.lose_patience();
        let has_stand_ins = !lab.players().stand_ins().is_empty();
        let rough = Manner::Rough { has_stand_ins };
        if is_exact && price.setup * points.len() as f64 <= BUDGET as f64 / 8.0 {
            return Ok(([Manner::Whole, rough], price));
        }
        let (_, simulated) = priced(point, FEWEST_BATTLES, rough)?;
        let is_worth_solving = is_exact && price.setup <= simulated.setup + simulated.battle * 4096.0;
        Ok(if is_worth_solving { ([Manner::Whole, rough], price) } else { ([rough; 2], simulated) })
    }

    pub fn run(mut self, (mut points, are_all): (Vec<Point>, bool), onlooker: &'h dyn Onlooker) -> Result<Found<'h>> {
        let (lab, field, wanted) = (self.lab, self.field, self.field.quest.top);
        // If it is stopped, those that have run are then a fair sample.
        if are_all {
            self.moves.random.shuffle(&mut points);
        }
        let (manners, price) = self.manners(&points)?;
        let affordable_count = (0.6 * BUDGET as f64 / (price.setup + price.battle * FEWEST_BATTLES as f64)) as usize;
        let most = field.quest.tries.unwrap_or(affordable_count.max(ALWAYS_LISTED)).min(MOST_LISTED);
        let (candidates, is_searched) = (are_all.then_some(points.len()), !are_all || points.len() > most);
        let (allowance, count) = if is_searched { (BUDGET / 64, GENERATION) } else { (BUDGET / 2, points.len()) };
        let first_battles = affordable(allowance / count as u64, price.battle, (FEWEST_BATTLES, MOST_FIRST_BATTLES));
        let mut race = Race::new((lab, field, onlooker), manners, first_battles, price);
        let leaders = match is_searched {
            true => self.search(&mut race, points, most)?,
            false => {
                let all = points.into_iter().map(|point| race.enter(point)).collect();
                let leaders = race.run(all, wanted, BUDGET / 12)?;
                if race.has_cut && !race.is_stopped() { self.second_chance(&mut race, leaders)? } else { leaders }
            }
        };
        Ok(Found { race, leaders, candidates, is_searched })
    }

    /// One that was dropped by bad luck is most likely a neighbour of a winner, so those race again.
    fn second_chance(&mut self, race: &mut Race, leaders: Vec<usize>) -> Result<Vec<usize>> {
        let near = leaders.iter().take(4).flat_map(|at| self.moves.neighbours(&race.entrants[*at].point));
        let mut all: Vec<usize> =
            near.filter_map(|point| race.number_of(&point)).chain(leaders.iter().copied()).collect();
        all.sort_unstable();
        all.dedup();
        let again = race.run(all, self.field.quest.top, BUDGET / 12)?;
        Ok(if race.is_stopped() { leaders } else { again })
    }

    /// Generations race against the leaders so far. It tries at most so many candidates.
    fn search(&mut self, race: &mut Race, others: Vec<Point>, most: usize) -> Result<Vec<usize>> {
        let (quest, start, mut stalls) = (self.field.quest, self.spent(), 0);
        let (kept, mut leaders) = (quest.top.max(PARENTS), Vec::<usize>::new());
        let mut new = self.first_generation(others, (4 * GENERATION).min(most.div_ceil(4)))?;
        loop {
            let all = new.into_iter().map(|point| race.enter(point)).chain(leaders.iter().copied()).collect();
            let mut next = race.run(all, kept, BUDGET / 128)?;
            if race.is_stopped() {
                return Ok(if leaders.is_empty() { next } else { leaders });
            }
            let has_gained = next.first().zip(leaders.first()).is_none_or(|(new, old)| race.is_ahead(*new, *old));
            next.truncate(4 * kept);
            (leaders, stalls) = (next, if has_gained { 0 } else { stalls + 1 });
            let left = most.saturating_sub(race.entrants.len());
            let is_spent = quest.tries.is_none() && self.spent().since(start).total() > BUDGET * 3 / 4;
            if leaders.is_empty() || stalls > MOST_STALLS || left == 0 || is_spent {
                let winners = race.run(leaders.clone(), quest.top, BUDGET / 12)?;
                return Ok(if race.is_stopped() { leaders } else { winners });
            }
            let parents: Vec<Point> = leaders.iter().take(PARENTS).map(|at| race.entrants[*at].point.clone()).collect();
            let size = (GENERATION << stalls).min(most.div_ceil(16) << stalls.min(2)).min(left);
            let made = self.generation(size, |moves| moves.child(&parents, (1 + stalls).min(4)));
            let Some(made) = self.lab.unless_stopped(made)? else { return Ok(leaders) };
            new = made;
        }
    }
}
