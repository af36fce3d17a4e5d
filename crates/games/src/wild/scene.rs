//! A moment of the world, as a screen needs it.

use serde::Serialize;

use super::state::{Animal, Killer, Patch, Task, Who};
use super::{Body, Cause, Diet, Point, Senses, Tiding, Vitals, World};

#[derive(Clone, Debug, Serialize)]
pub struct Scene<'w> {
    pub seconds: f64,
    /// From 0 at dawn to 1.
    pub time_of_day: f64,
    pub night: bool,
    /// Of the map, and of each pond, in metres.
    pub side: f64,
    pub pond_radius: f64,
    pub ponds: Vec<Point>,
    pub plants: Vec<Plant>,
    pub pickups: Vec<Point>,
    pub carcasses: Vec<Remains<'w>>,
    pub animals: Vec<Beast<'w>>,
    pub player: Option<Player<'w>>,
    /// While the player's animal lives.
    pub senses: Option<Senses<'w>>,
    /// The last few.
    pub tidings: &'w [Tiding],
}

/// What Q shows: plants and herbivores are green, and carnivores red. Ours: poison is purple, and carrion amber.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Glow {
    Green,
    Red,
    Purple,
    Amber,
}

#[derive(Clone, Debug, Serialize)]
pub struct Plant {
    pub at: Point,
    pub harmful: bool,
    /// The share that is gone.
    pub eaten: f64,
    pub glow: Option<Glow>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Remains<'w> {
    pub at: Point,
    pub species: &'w str,
    pub kg: f64,
    pub glow: Option<Glow>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Beast<'w> {
    pub id: u64,
    pub species: &'w str,
    pub at: Point,
    pub heading: Point,
    pub size: f64,
    pub level: u8,
    pub health: f64,
    pub doing: &'static str,
    /// Where its paw is, during an attack, and the paw's own size.
    pub paw: Option<Point>,
    pub paw_size: f64,
    pub glow: Option<Glow>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Player<'w> {
    #[serde(flatten)]
    pub beast: Beast<'w>,
    pub death: Option<Cause>,
    pub killer: Option<&'w Killer>,
    /// Its bars, each from 0 to 1.
    pub stamina: f64,
    pub food: f64,
    pub water: f64,
    pub exp: f64,
    /// The EXP at which its next level starts.
    pub next_level: f64,
    pub body: Body,
}

impl World {
    fn beast(&self, animal: &Animal, glow: Option<Glow>) -> Beast<'_> {
        let doing = match animal.task {
            Task::Rest if animal.moved == Point::default() => "resting",
            Task::Rest | Task::Walk(_) => "moving",
            Task::Graze(_) => "grazing",
            Task::Drink => "drinking",
            Task::Feed(..) => "feeding",
            Task::Stalk(_) => "stalking",
            Task::Chase(_) => "chasing",
            Task::Fight(_) => "fighting",
            Task::Flee(_) => "fleeing",
        };
        let (&Animal { id, at, heading, vitals: Vitals { level, health, .. }, .. }, paw) = (animal, self.paw(animal));
        let (species, body) = (&self.nature.kind(animal.species).name, self.nature.body(animal.species, level));
        Beast { id, species, at, heading, size: body.size, level, health, doing, paw, paw_size: body.paw, glow }
    }

    /// The player's animal, alive or dead, if anyone has joined.
    pub fn player(&self) -> Option<Player<'_>> {
        let Who(place, _) = self.state.player?;
        let (animal, body) = (&self.state.animals[place], *self.body(place));
        let Vitals { level, exp, food, water, .. } = animal.vitals;
        let (food, water) = ((food / body.capacity).min(1.0), (water / body.water).min(1.0));
        let next_level = self.nature.body(animal.species, level.saturating_add(1)).exp;
        Some(Player {
            beast: self.beast(animal, None),
            death: animal.death,
            killer: self.state.killer.as_ref(),
            stamina: animal.stamina,
            food,
            water,
            exp,
            next_level,
            body,
        })
    }

    /// The animal with this id while it lives, or else one of this species, or else any. With where it is.
    pub fn find(&self, id: Option<u64>, species: &str) -> Option<(u64, Point)> {
        let living = self.state.animals.iter().filter(|animal| animal.is_alive());
        let found = living.min_by_key(|it| (Some(it.id) != id, self.nature.kind(it.species).name != species));
        found.map(|animal| (animal.id, animal.at))
    }

    /// All that is within this range of a place. With `is_sensing`, what is near the player glows.
    pub fn scene(&self, middle: Point, range: f64, is_sensing: bool) -> Scene<'_> {
        let (state, numbers, player) = (&self.state, &self.nature.numbers, self.player());
        let nose = player.as_ref().filter(|player| is_sensing && player.death.is_none()).map(|player| &player.beast);
        let glow =
            |at: Point, glow: Glow| nose.filter(|nose| nose.at.distance(at) <= numbers.sense_range).map(|_| glow);
        let is_near = |at: Point| at.distance(middle) <= range;
        let is_there = |patch: &&Patch| patch.ready <= state.tick && is_near(patch.at);
        let animals = state.animals.iter().filter(|animal| animal.is_alive() && is_near(animal.at)).map(|animal| {
            let colour = if self.nature.kind(animal.species).diet == Diet::Plants { Glow::Green } else { Glow::Red };
            self.beast(animal, glow(animal.at, colour).filter(|_| nose.is_some_and(|nose| nose.id != animal.id)))
        });
        // A plant that is being eaten is still there to be seen.
        let grazed = state.animals.iter().filter_map(|animal| match animal.task {
            Task::Graze(plant) if animal.is_alive() => Some(&state.plants[plant]).filter(|plant| is_near(plant.at)),
            _ => None,
        });
        let plants = state.plants.iter().filter(is_there).chain(grazed);
        let carcasses = state.carcasses.iter().filter(|carcass| carcass.kg > 0.0 && is_near(carcass.at));
        Scene {
            seconds: self.seconds(),
            time_of_day: self.time_of_day(),
            night: self.is_night(),
            side: self.side,
            pond_radius: numbers.pond_radius,
            ponds: state
                .ponds
                .iter()
                .copied()
                .filter(|pond| pond.distance(middle) <= range + numbers.pond_radius)
                .collect(),
            plants: plants
                .map(|it| Plant {
                    at: it.at,
                    harmful: it.is_harmful,
                    eaten: it.eaten,
                    glow: glow(it.at, if it.is_harmful { Glow::Purple } else { Glow::Green }),
                })
                .collect(),
            pickups: state.pickups.iter().filter(is_there).map(|pickup| pickup.at).collect(),
            carcasses: carcasses
                .map(|it| Remains {
                    at: it.at,
                    species: &self.nature.kind(it.species).name,
                    kg: it.kg,
                    glow: glow(it.at, Glow::Amber),
                })
                .collect(),
            animals: animals.collect(),
            player: player.clone(),
            senses: self.senses(),
            tidings: &self.tidings,
        }
    }
}
