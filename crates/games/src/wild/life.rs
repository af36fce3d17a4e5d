//! Being born, healing, going short and dying. These are the same for the player as for the rest.

use super::meals::AT_HAND;
use super::state::{Animal, Carcass, Task, Who};
use super::tidings::{Topic, of_health};
use super::{Body, Cause, Diet, Point, STEPS_A_SECOND, Vitals, World, ticks};
use crate::Result;

impl World {
    pub(super) fn body(&self, place: usize) -> &Body {
        let animal = &self.state.animals[place];
        self.nature.body(animal.species, animal.vitals.level)
    }

    pub(super) fn diet(&self, place: usize) -> Diet {
        self.nature.kind(self.state.animals[place].species).diet
    }

    pub(super) fn set_task(&mut self, place: usize, task: Task, seconds: f64) {
        let animal = &mut self.state.animals[place];
        (animal.task, animal.until) = (task, self.state.tick + ticks(seconds));
        self.is_still.get_mut(place).into_iter().for_each(|is_still| *is_still = false);
    }

    /// A healthy animal. A newborn has little in its stomach, and a grown one any amount.
    fn animal(&mut self, species: u16, level: u8, at: Point) -> Animal {
        let (body, state) = (self.nature.body(species, level), &mut self.state);
        let (food, water) = (
            body.capacity * if level == 0 { 0.1 } else { 0.3 + 0.7 * state.luck.share() },
            body.water * (0.5 + 0.5 * state.luck.share()),
        );
        state.last_id += 1;
        Animal {
            id: state.last_id,
            species,
            death: None,
            at,
            moved: Point::default(),
            heading: Point::any_direction(&mut state.luck),
            anchor: at,
            task: Task::Rest,
            until: 0,
            is_prowling: false,
            swing: None,
            vitals: Vitals { level, exp: body.exp, health: 1.0, food, water, hunger: 0.0, thirst: 0.0 },
            stamina: 1.0,
            is_winded: false,
            boost: 0,
            born: None,
            last_meal: None,
            parent: None,
        }
    }

    pub(super) fn found(&mut self) {
        for species in 0..self.nature.species.len() as u16 {
            for _ in 0..(f64::from(self.nature.count(species)) * self.nature.numbers.first_share).ceil() as u32 {
                let at = Point::anywhere(self.side, &mut self.state.luck);
                let animal = self.animal(species, self.nature.adult, at);
                self.state.animals.push(animal);
            }
        }
        // Neighbours on the map are put side by side in the list, which makes a large world much quicker to step.
        self.state.animals.sort_by_key(|animal| ((animal.at.1 / 200.0) as u32, animal.at.0 as u32));
        self.fill_grids();
        self.take_census();
    }

    /// Beside its parent, or anywhere. It takes one of the `free` places in the list if there is one.
    pub(super) fn bear(&mut self, species: u16, parent: Option<usize>, free: &mut Vec<usize>) -> Who {
        let at =
            parent.map_or(Point::anywhere(self.side, &mut self.state.luck), |parent| self.state.animals[parent].at);
        let (born, parent) = (Some(self.state.tick), parent.map(|parent| self.state.who(parent)));
        let newborn = Animal { born, parent, ..self.animal(species, 0, at) };
        let place = free.pop().unwrap_or(self.state.animals.len());
        match self.state.animals.get_mut(place) {
            Some(old) => *old = newborn,
            None => self.state.animals.push(newborn),
        }
        self.state.who(place)
    }

    /// One second's health and stamina.
    pub(super) fn recover(&mut self, place: usize) {
        let (numbers, tick, body) = (&self.nature.numbers, self.state.tick, *self.body(place));
        let animal = &mut self.state.animals[place];
        if animal.vitals.hunger + animal.vitals.thirst == 0.0 {
            let times = if tick < animal.boost { numbers.pickup_times } else { 1.0 };
            animal.vitals.health = (animal.vitals.health + numbers.healing * times).min(1.0);
        }
        if animal.stamina < 1.0 {
            let speed = animal.moved.length() * STEPS_A_SECOND as f64;
            let ease = if speed == 0.0 {
                1.0
            } else if speed <= 1.01 * body.walk {
                numbers.walking_rest
            } else {
                0.0
            };
            animal.stamina = (animal.stamina + ease / numbers.rest_seconds).min(1.0);
            animal.is_winded &= animal.stamina < numbers.second_wind;
        }
    }

    pub(super) fn pass_second(&mut self) -> Result<()> {
        let numbers = &self.nature.numbers;
        self.state.carcasses.iter_mut().for_each(|it| it.kg = (it.kg - it.whole / numbers.rot_seconds).max(0.0));
        let checks = |second: u64| (second as f64 * numbers.checks_a_day / numbers.day_seconds).floor();
        let second = self.state.tick / STEPS_A_SECOND;
        if checks(second) > checks(second - 1) {
            self.check_needs()?;
            self.take_census();
            self.breed();
        }
        Ok(())
    }

    fn check_needs(&mut self) -> Result<()> {
        for place in 0..self.state.animals.len() {
            if self.state.animals[place].is_alive() {
                self.chew(place)?;
                let animal = &mut self.state.animals[place];
                animal.vitals = self.nature.checked(animal.species, animal.vitals)?;
                let Vitals { health, hunger, thirst, .. } = animal.vitals;
                for (need, cost) in [("Hunger", hunger), ("Thirst", thirst)].into_iter().filter(|it| it.1 > 0.0) {
                    self.tell(place, Topic::Harm, |_| format!("{need} costs you {}.", of_health(cost)));
                }
                if health <= 0.0 {
                    self.die(place, if thirst > hunger { Cause::Thirst } else { Cause::Hunger });
                }
            }
        }
        Ok(())
    }

    fn breed(&mut self) {
        let (mut counts, mut adults) =
            (vec![0; self.nature.species.len()], vec![Vec::new(); self.nature.species.len()]);
        let mut free = Vec::new();
        for (place, animal) in self.state.animals.iter().enumerate().filter(|(place, _)| !self.state.is_player(*place))
        {
            free.extend((!animal.is_alive()).then_some(place));
            counts[usize::from(animal.species)] += u32::from(animal.is_alive());
            adults[usize::from(animal.species)]
                .extend((animal.is_alive() && animal.vitals.level >= self.nature.adult).then_some(place));
        }
        for ((species, count), mut parents) in (0..).zip(counts).zip(adults) {
            let (room, numbers, state) =
                (self.nature.count(species).saturating_sub(count) as usize, &self.nature.numbers, &mut self.state);
            let is_restocked = room > 0 && parents.is_empty();
            parents.retain(|it| {
                state.animals[*it].vitals.health >= numbers.hurt_below && state.luck.share() < numbers.birth_chance
            });
            state.luck.shuffle(&mut parents);
            let record = &mut state.census.species[usize::from(species)];
            (record.born, record.restocked) =
                (record.born + parents.len().min(room) as u64, record.restocked + u64::from(is_restocked));
            for parent in parents.into_iter().map(Some).take(room).chain(is_restocked.then_some(None)) {
                self.bear(species, parent, &mut free);
            }
        }
    }

    pub(super) fn die(&mut self, place: usize, cause: Cause) {
        self.count_death(place, cause);
        let (kg, since, animal) = (self.body(place).weight, self.state.tick, &mut self.state.animals[place]);
        (animal.death, animal.vitals.health, animal.moved, animal.swing) = (Some(cause), 0.0, Point::default(), None);
        let (carcass, carcasses) =
            (Carcass { at: animal.at, species: animal.species, kg, whole: kg, since }, &mut self.state.carcasses);
        // The oldest place is used again once all that lay there must have rotted, and so nobody can be eating it.
        let next = self.state.next_carcass;
        let is_free = carcasses
            .get(next)
            .is_some_and(|old| old.kg == 0.0 && since > old.since + ticks(self.nature.numbers.rot_seconds + 2.0));
        self.state.next_carcass = (next + 1) % carcasses.len().max(1);
        if is_free {
            carcasses[next] = carcass;
        } else {
            carcasses.push(carcass);
        }
    }

    pub(super) fn pickup_near(&self, place: usize, range: f64) -> Option<usize> {
        self.grids
            .pickups
            .nearest(self.state.animals[place].at, range, |it| self.state.pickups[it].ready <= self.state.tick)
    }

    /// Takes a pickup that is at hand, if it is hurt.
    pub(super) fn pick_up(&mut self, place: usize) {
        let (numbers, tick) = (&self.nature.numbers, self.state.tick);
        if let Some(pickup) = self
            .pickup_near(place, self.body(place).size + AT_HAND)
            .filter(|_| self.state.animals[place].vitals.health < 1.0)
        {
            self.state.pickups[pickup].ready = tick + ticks(numbers.pickup_return_seconds);
            self.state.animals[place].boost = tick + ticks(numbers.pickup_seconds);
            self.tell(place, Topic::Gain, |world| {
                format!("A pickup: you heal quickly for {} seconds.", world.nature.numbers.pickup_seconds)
            });
        }
    }
}
