//! Eating and drinking, which are the same for the player as for the rest.
//!
//! Food and water count as they go down. EXP comes as a meal ends, since the pack values a meal by its whole size. A
//! harmful plant does nothing until it is finished, so there is time to think better of it.

use super::state::Task;
use super::tidings::{Topic, of_health};
use super::{Cause, Diet, Point, STEPS_A_SECOND, Vitals, World, ticks};
use crate::Result;

/// How near, beyond its own size, an animal must be to eat something or pick it up.
pub const AT_HAND: f64 = 1.5;

impl World {
    fn swallow(&mut self, place: usize, kg: f64) -> Result<()> {
        let animal = &mut self.state.animals[place];
        if kg > 0.0 {
            let Vitals { level, exp, .. } = animal.vitals;
            animal.vitals = Vitals { level, exp, ..self.nature.fed(animal.species, animal.vitals, kg, false)? };
        }
        Ok(())
    }

    /// Swallows what it has grazed since it last did. Hundreds graze at once, so it is done only when it matters.
    pub(super) fn chew(&mut self, place: usize) -> Result<()> {
        let Task::Graze(plant) = self.state.animals[place].task else { return Ok(()) };
        let (share, plant) = (self.progress(place).unwrap_or(0.0), &mut self.state.plants[plant]);
        let before = std::mem::replace(&mut plant.eaten, share);
        if plant.is_harmful { Ok(()) } else { self.swallow(place, (share - before) * self.nature.numbers.plant_kg) }
    }

    fn end_meal(&mut self, place: usize, kg: f64, is_harmful: bool) -> Result<()> {
        let animal = &mut self.state.animals[place];
        let before = animal.vitals;
        let fed = self.nature.fed(animal.species, before, kg, is_harmful)?;
        animal.vitals = if is_harmful { fed } else { Vitals { level: fed.level, exp: fed.exp, ..before } };
        self.count_meal(place, before.level);
        self.tell(place, Topic::Gain, |_| {
            format!("You finish a meal of {kg:.1} kg, for {:.1} EXP.", fed.exp - before.exp)
        });
        if fed.level > before.level {
            let is_grown = (before.level + 1..=fed.level).contains(&self.nature.adult);
            let more = if is_grown { " You have grown up, which is the game's goal." } else { "" };
            self.tell(place, Topic::Level, |_| format!("Level {}!{more}", fed.level));
        }
        if is_harmful {
            self.tell(place, Topic::Harm, |_| {
                format!("The poison costs you {}.", of_health(before.health - fed.health))
            });
            if fed.health <= 0.0 {
                self.die(place, Cause::Poison);
            }
        }
        Ok(())
    }

    /// How far through its plant, its drink or its meat an animal is, from 0 to 1.
    pub(super) fn progress(&self, place: usize) -> Option<f64> {
        let (animal, numbers) = (&self.state.animals[place], &self.nature.numbers);
        let timed =
            |seconds: f64| 1.0 - animal.until.saturating_sub(self.state.tick) as f64 / ticks(seconds).max(1) as f64;
        match animal.task {
            Task::Graze(_) => Some(timed(numbers.graze_seconds)),
            Task::Drink => Some(timed(numbers.drink_seconds)),
            Task::Feed(carcass, eaten) => {
                let left = self.state.carcasses[carcass].kg.min(self.body(place).capacity - animal.vitals.food);
                Some(if left > 0.0 { eaten / (eaten + left) } else { 1.0 })
            }
            _ => None,
        }
    }

    pub(super) fn is_full(&self, place: usize) -> bool {
        self.state.animals[place].vitals.food >= self.body(place).capacity - 1e-9
    }

    /// Starts on a plant or a carcass that is at hand and that it can eat. Says whether there was one.
    pub(super) fn start_eating(&mut self, place: usize) -> bool {
        let (at, state) = (self.state.animals[place].at, &self.state);
        let (range, diet) = (self.body(place).size + AT_HAND, self.diet(place));
        if self.is_full(place) {
            return false;
        }
        let carcass = self.carcass_near(at, range).filter(|_| diet != Diet::Plants);
        let plant = self.grids.plants.nearest(at, range, |it| state.plants[it].ready <= state.tick);
        match (carcass, plant.filter(|_| diet != Diet::Meat)) {
            (Some(carcass), _) => self.set_task(place, Task::Feed(carcass, 0.0), 1.0),
            (_, Some(plant)) => {
                // It is spoken for from the first bite, and starts to regrow at the last.
                let (numbers, patch) = (&self.nature.numbers, &mut self.state.plants[plant]);
                let (seconds, is_harmful) = (numbers.graze_seconds * (1.0 - patch.eaten), patch.is_harmful);
                patch.ready = self.state.tick + ticks(seconds + numbers.regrow_seconds);
                self.set_task(place, Task::Graze(plant), seconds);
                if is_harmful {
                    self.tell(place, Topic::Harm, |_| {
                        "This plant is poisonous. Walk away, or it will cost you health.".into()
                    });
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn carcass_near(&self, at: Point, range: f64) -> Option<usize> {
        let second = self.state.tick - self.state.tick % STEPS_A_SECOND;
        self.grids
            .carcasses
            .nearest(at, range, |it| self.state.carcasses[it].kg > 0.0 && self.state.carcasses[it].since < second)
    }

    /// Says whether it is at a pond.
    pub(super) fn start_drinking(&mut self, place: usize) -> bool {
        let range = self.nature.numbers.pond_radius + self.body(place).size + AT_HAND;
        let is_there = self.grids.ponds.near(self.state.animals[place].at, range).next().is_some();
        if is_there {
            let room = 1.0 - self.state.animals[place].vitals.water / self.body(place).water;
            self.set_task(place, Task::Drink, room * self.nature.numbers.drink_seconds);
        }
        is_there
    }

    /// Goes on eating or drinking, and says whether there is more of it to do.
    pub(super) fn carry_on(&mut self, place: usize) -> Result<bool> {
        let (body, share) = (*self.body(place), self.progress(place).unwrap_or(0.0));
        let animal = &mut self.state.animals[place];
        let is_due = self.state.tick >= animal.until;
        match animal.task {
            Task::Drink => {
                (animal.vitals.water, animal.vitals.thirst) = (animal.vitals.water.max(share * body.water), 0.0);
                animal.task = if is_due { Task::Rest } else { Task::Drink };
                return Ok(!is_due);
            }
            Task::Graze(_) | Task::Feed(..) if !is_due => return Ok(true),
            Task::Graze(plant) => {
                self.chew(place)?;
                (self.state.animals[place].task, self.state.plants[plant].eaten) = (Task::Rest, 0.0);
                self.end_meal(place, self.nature.numbers.plant_kg, self.state.plants[plant].is_harmful)?;
            }
            Task::Feed(carcass, eaten) => {
                let left = &mut self.state.carcasses[carcass].kg;
                let bite = body.bite.min(*left).min(body.capacity - animal.vitals.food).max(0.0);
                *left -= bite;
                self.swallow(place, bite)?;
                self.set_task(place, Task::Feed(carcass, eaten + bite), 1.0);
                if bite >= body.bite && bite > 0.0 {
                    return Ok(true);
                }
                self.leave_off(place)?;
            }
            _ => {}
        }
        Ok(false)
    }

    /// Stops eating or drinking. The meat so far is a meal, and what is left of a plant stays.
    pub(super) fn leave_off(&mut self, place: usize) -> Result<()> {
        self.chew(place)?;
        self.state.animals[place].until = 0;
        match std::mem::replace(&mut self.state.animals[place].task, Task::Rest) {
            Task::Graze(plant) => self.state.plants[plant].ready = self.state.tick,
            Task::Feed(_, kg) if kg > 0.0 => self.end_meal(place, kg, false)?,
            _ => {}
        }
        Ok(())
    }

    /// In a save of version 1, the meat of a meal that is under way has not been counted yet.
    pub(super) fn migrate_meals(&mut self) -> Result<()> {
        (0..self.state.animals.len()).try_for_each(|place| match self.state.animals[place].task {
            Task::Feed(_, kg) if self.state.animals[place].is_alive() => self.swallow(place, kg),
            _ => Ok(()),
        })
    }
}
