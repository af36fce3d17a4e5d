//! All that changes in a world. It is what a save holds, so its shape is part of the save's format.

use serde::{Deserialize, Serialize};

use super::census::Census;
use super::nature::{Look, Vitals};
use super::space::Point;
use crate::luck::Luck;

/// Steps since the world began.
pub type Tick = u64;

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub tick: Tick,
    pub luck: Luck,
    /// A dead animal keeps its place until a newborn takes it.
    pub animals: Vec<Animal>,
    pub last_id: u64,
    pub ponds: Vec<Point>,
    pub plants: Vec<Patch>,
    pub pickups: Vec<Patch>,
    /// So does one that is gone.
    pub carcasses: Vec<Carcass>,
    /// The place that the next carcass takes, if it is free.
    pub next_carcass: usize,
    pub player: Option<Who>,
    /// What killed the player's animal, if another did.
    #[serde(default)]
    pub killer: Option<Killer>,
    pub census: Census,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Killer {
    pub species: String,
    pub level: u8,
}

/// An animal's place in the list, and its id, which tells it from a later one in that place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Who(pub usize, pub u64);

#[derive(Clone, Serialize, Deserialize)]
pub struct Animal {
    pub id: u64,
    pub species: u16,
    pub death: Option<Cause>,
    pub at: Point,
    /// Its move in the last step.
    pub moved: Point,
    pub heading: Point,
    /// Where the grids last placed it.
    pub anchor: Point,
    pub task: Task,
    /// When its task ends, or is given up.
    pub until: Tick,
    /// Whether it is looking for prey as it walks.
    pub is_prowling: bool,
    pub swing: Option<Swing>,
    pub vitals: Vitals,
    /// The share that it has left.
    pub stamina: f64,
    pub is_winded: bool,
    /// Until when a pickup is healing it.
    pub boost: Tick,
    /// `None` for those that the world began with.
    pub born: Option<Tick>,
    pub last_meal: Option<Tick>,
    pub parent: Option<Who>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Rest,
    /// To a place, where it will see what there is to do.
    Walk(Point),
    Graze(usize),
    Drink,
    /// A carcass, and the kilograms eaten so far, whose EXP is still to come.
    Feed(usize, f64),
    Stalk(Who),
    Chase(Who),
    Fight(Who),
    Flee(Who),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Swing {
    pub began: Tick,
    /// `None` once it has hit, or if nothing was near.
    pub target: Option<Who>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Killed,
    Hunger,
    Thirst,
    Poison,
}

/// Where a plant or a pickup grows.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Patch {
    pub at: Point,
    /// When it is there again.
    pub ready: Tick,
    pub is_harmful: bool,
    /// The share of a plant that has been eaten so far.
    #[serde(default)]
    pub eaten: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Carcass {
    pub at: Point,
    pub species: u16,
    pub kg: f64,
    /// What it weighed at first, and when that was.
    pub whole: f64,
    pub since: Tick,
}

impl Animal {
    pub fn is_alive(&self) -> bool {
        self.death.is_none()
    }

    pub fn look(&self) -> Look {
        Look::of(self.species, &self.vitals)
    }
}

impl State {
    pub fn living(&self, Who(place, id): Who) -> Option<&Animal> {
        self.animals.get(place).filter(|animal| animal.id == id && animal.is_alive())
    }

    pub fn who(&self, place: usize) -> Who {
        Who(place, self.animals[place].id)
    }

    pub fn is_player(&self, place: usize) -> bool {
        self.player == Some(self.who(place))
    }

    /// Whether every number that is used as a place in a list has one, in a world of so many species and levels.
    pub fn is_sound(&self, species: usize, levels: usize) -> bool {
        let is_sound = |animal: &Animal| {
            let has_its_food = match animal.task {
                Task::Graze(plant) => plant < self.plants.len(),
                Task::Feed(carcass, _) => carcass < self.carcasses.len(),
                _ => true,
            };
            has_its_food && usize::from(animal.species) < species
        };
        self.tick < 1 << 53
            && self.animals.iter().all(is_sound)
            && self.carcasses.iter().all(|carcass| usize::from(carcass.species) < species)
            && self.player.is_none_or(|Who(place, _)| place < self.animals.len())
            && self.census.fits(species, levels)
    }
}
