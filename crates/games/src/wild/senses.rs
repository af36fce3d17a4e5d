//! What the player's animal knows, as every wild one does: the way to water and food, its prey, and who is after it.

use serde::Serialize;

use super::meals::AT_HAND;
use super::nature::Look;
use super::state::{Task, Who};
use super::{Diet, Point, World};
use crate::Result;

/// An animal closes in on what is within this many metres.
pub const NEARBY: f64 = 25.0;

#[derive(Clone, Debug, Serialize)]
pub struct Senses<'w> {
    pub diet: Diet,
    /// The level at which it has grown up.
    pub adult: u8,
    /// The nearest pond's edge, the nearest carrion that it smells or good plant that it sees, and a hunter that is after it.
    pub water: Option<Point>,
    pub food: Option<Point>,
    pub danger: Option<Point>,
    /// Whether a wild one would look for each now.
    pub is_hungry: bool,
    pub is_thirsty: bool,
    /// The animal that an attack would close in on.
    pub quarry: Option<u64>,
    pub prey: &'w [Prey],
    /// How far through a plant, a drink or its meat it is.
    pub progress: Option<f64>,
    /// Whether it is eating or drinking, or about to.
    pub is_busy: bool,
    pub is_healing: bool,
    pub is_winded: bool,
}

/// A species that a wild one of its size would hunt, up to some level.
#[derive(Clone, Debug, Serialize)]
pub struct Prey {
    pub species: String,
    pub level: u8,
}

/// What has to be asked of the pack, and so is worked out as the world steps.
#[derive(Default)]
pub struct Lookout {
    pub quarry: Option<Who>,
    pub is_on_an_errand: bool,
    prey: Vec<Prey>,
    /// The id and the level for which `prey` holds.
    of: Option<(u64, u8)>,
}

impl World {
    pub(super) fn look_out(&mut self) -> Result<()> {
        let Some(Who(place, id)) = self.state.player else { return Ok(()) };
        let (species, level) = (self.state.animals[place].species, self.state.animals[place].vitals.level);
        if self.lookout.of.replace((id, level)) != Some((id, level)) {
            self.lookout.prey.clear();
            for other in
                (0..self.nature.species.len() as u16).filter(|other| self.nature.count(*other) > 0).collect::<Vec<_>>()
            {
                let mut highest = None;
                for theirs in 0..=self.nature.adult {
                    let judgement = self.nature.judge(Look::healthy(species, level), Look::healthy(other, theirs))?;
                    highest = judgement.would_hunt.then_some(theirs).or(highest);
                }
                self.lookout
                    .prey
                    .extend(highest.map(|level| Prey { species: self.nature.kind(other).name.clone(), level }));
            }
        }
        self.lookout.quarry = self.quarry(place)?;
        Ok(())
    }

    /// The one that it is chasing or touching, or else the nearest that it would hunt, or that it can hurt, or any. It
    /// leaves its own kind alone, unless one attacks it.
    fn quarry(&mut self, place: usize) -> Result<Option<Who>> {
        let (own, mut best) = (&self.state.animals[place], None);
        // The grid is up to a second old.
        for (other, _) in self.grids.animals.near(own.at, 2.0 * NEARBY).filter(|(other, _)| *other != place) {
            let (theirs, who) = (&self.state.animals[other], self.state.who(other));
            let distance = theirs.at.distance(own.at);
            let is_friend = theirs.species == own.species && theirs.task != Task::Fight(self.state.who(place));
            if theirs.is_alive() && distance <= NEARBY && !is_friend {
                let judgement = self.nature.judge(own.look(), theirs.look())?;
                let is_touching = distance <= AT_HAND + self.body(place).reach + self.body(other).size;
                let flaws = [own.task != Task::Chase(who), !is_touching, !judgement.would_hunt, judgement.wound == 0.0];
                if best.is_none_or(|(least, _)| (flaws, distance) < least) {
                    best = Some(((flaws, distance), who));
                }
            }
        }
        Ok(best.map(|(_, who)| who))
    }

    pub(super) fn nearest_water(&self, place: usize) -> Option<Point> {
        let at = self.state.animals[place].at;
        let pond = nearest(at, f64::INFINITY, self.state.ponds.iter().copied())?;
        Some(
            pond + (at - pond).direction().unwrap_or_default() * self.nature.numbers.pond_radius.min(pond.distance(at)),
        )
    }

    pub(super) fn nearest_food(&self, place: usize) -> Option<Point> {
        let (state, own) = (&self.state, &self.state.animals[place]);
        let sight = self.nature.kind(own.species).day_sight;
        let carrion = |range| nearest(own.at, range, state.carcasses.iter().filter(|it| it.kg > 0.0).map(|it| it.at));
        let is_good = |it: usize| state.plants[it].ready <= state.tick && !state.plants[it].is_harmful;
        let plant = || self.grids.plants.nearest(own.at, sight, is_good).map(|it| state.plants[it].at);
        match self.diet(place) {
            Diet::Meat => carrion(self.nature.numbers.smell),
            Diet::Both => nearest(own.at, sight, carrion(sight).into_iter().chain(plant())),
            Diet::Plants => plant(),
        }
    }

    /// Where the nearest animal is that has been seen to be after the player's. One that stalks is seen later.
    pub fn danger_to_player(&self) -> Option<Point> {
        let (player @ Who(place, _), numbers) = (self.state.player?, &self.nature.numbers);
        let (at, sight) = (self.state.living(player)?.at, self.sight(place));
        let seen = self.state.animals.iter().filter(|other| match other.task {
            Task::Chase(who) | Task::Fight(who) => who == player && other.is_alive(),
            Task::Stalk(who) => who == player && other.is_alive() && other.at.distance(at) <= numbers.stealth * sight,
            _ => false,
        });
        nearest(at, sight, seen.map(|other| other.at))
    }

    pub(super) fn senses(&self) -> Option<Senses<'_>> {
        let player @ Who(place, _) = self.state.player?;
        let (own, body, numbers) = (self.state.living(player)?, self.body(place), &self.nature.numbers);
        Some(Senses {
            diet: self.diet(place),
            adult: self.nature.adult,
            water: self.nearest_water(place),
            food: self.nearest_food(place),
            danger: self.danger_to_player(),
            is_hungry: own.vitals.food < numbers.hungry_below * body.capacity,
            is_thirsty: own.vitals.water < numbers.thirsty_below * body.water,
            quarry: self.lookout.quarry.map(|Who(_, id)| id),
            prey: &self.lookout.prey,
            progress: self.progress(place),
            is_busy: self.lookout.is_on_an_errand || self.progress(place).is_some(),
            is_healing: self.state.tick < own.boost,
            is_winded: own.is_winded,
        })
    }
}

fn nearest(at: Point, range: f64, places: impl Iterator<Item = Point>) -> Option<Point> {
    places.filter(|it| it.distance(at) <= range).min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
}
