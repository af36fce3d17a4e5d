//! Wild: a survival world on a map, in real time.
//!
//! It steps ten times a second. In each step every animal chooses a move, then paws are swept against their targets,
//! and then all move at once. An animal thinks once a second, each in its own tenth, or at once when it is struck.

mod census;
mod findings;
mod habits;
mod life;
mod meals;
mod motion;
mod nature;
mod paw;
mod player;
mod scene;
mod senses;
mod space;
mod state;
#[cfg(test)]
mod tests;
mod tidings;

use std::path::Path;

use tiltyard::Pack;

use crate::luck::Luck;
use crate::save::{Game, Save, from_json, to_json};
use crate::{Error, Result, are_alike};
pub use census::{AGES_A_DAY, Census, HOURS};
pub use findings::{Fate, Finding, Levels, Report};
use nature::Nature;
pub use nature::{Body, Diet, Species, Vitals};
pub use player::{Cue, Input};
pub use scene::{Glow, Scene};
use senses::Lookout;
pub use senses::Senses;
use space::Grid;
pub use space::Point;
pub use state::Cause;
use state::{Patch, State, Task, Tick};
pub use tidings::{Tiding, Topic};

pub const STEPS_A_SECOND: u64 = 10;
const STEP: f64 = 1.0 / STEPS_A_SECOND as f64;

const GAME: Game = Game {
    name: "wild",
    start: "run --save FILE",
    functions: nature::FUNCTIONS,
    tables: "CREATE TABLE wild (state TEXT NOT NULL) STRICT;",
    later_tables: "",
};

/// Whether a pack has all the functions that this game calls.
pub fn fits(pack: &Pack) -> bool {
    GAME.fits(pack)
}

pub struct World {
    nature: Nature,
    seed: u64,
    state: State,
    /// In metres.
    side: f64,
    grids: Grids,
    /// Those that are in the middle of an attack, and those that move in this step.
    swinging: Vec<usize>,
    moving: Vec<usize>,
    /// Which animals will do nothing until they next think. Most are so at any time, and skipping them keeps a large
    /// world from being read in full ten times a second.
    is_still: Vec<bool>,
    lookout: Lookout,
    tidings: Vec<Tiding>,
}

/// The first three are filled once a second, and the others once.
struct Grids {
    animals: Grid,
    hunters: Grid,
    carcasses: Grid,
    plants: Grid,
    pickups: Grid,
    ponds: Grid,
}

fn ticks(seconds: f64) -> Tick {
    (seconds * STEPS_A_SECOND as f64).round().clamp(0.0, 1e15) as Tick
}

impl World {
    /// A world at dawn, whose first animals are all grown up.
    pub fn new(pack: &Pack, seed: u64) -> Result<World> {
        let (nature, mut luck) = (Nature::of(pack)?, Luck::of(&[seed]));
        let (numbers, side) = (&nature.numbers, nature.numbers.side * nature.numbers.scale.sqrt());
        let across = (side / numbers.pond_spacing).round().max(1.0) as usize;
        let ponds = (0..across * across).map(|square| {
            let corner = Point((square % across) as f64 + 0.2, (square / across) as f64 + 0.2);
            (corner + Point::anywhere(0.6, &mut luck)) * (side / across as f64)
        });
        let ponds = ponds.collect();
        let mut scatter = |a_hectare: f64, harmful: f64| -> Vec<Patch> {
            let patches = (0..(a_hectare * side * side / 10_000.0) as usize)
                .map(|_| (Point::anywhere(side, &mut luck), luck.share()));
            patches.map(|(at, share)| Patch { at, ready: 0, is_harmful: share < harmful, eaten: 0.0 }).collect()
        };
        let (plants, pickups) =
            (scatter(numbers.plants_a_hectare, numbers.harmful_share), scatter(numbers.pickups_a_hectare, 0.0));
        let (census, animals, carcasses) = (Census::new(nature.species.len(), nature.levels()), Vec::new(), Vec::new());
        let state = State {
            tick: 0,
            luck,
            animals,
            last_id: 0,
            ponds,
            plants,
            pickups,
            carcasses,
            next_carcass: 0,
            player: None,
            killer: None,
            census,
        };
        let mut world = World::of(nature, seed, state);
        world.found();
        Ok(world)
    }

    fn of(nature: Nature, seed: u64, state: State) -> World {
        let side = nature.numbers.side * nature.numbers.scale.sqrt();
        let [animals, hunters, carcasses, plants, pickups, ponds] =
            [80.0, 160.0, 250.0, 40.0, 100.0, 300.0].map(|cell| Grid::new(side, cell));
        let mut grids = Grids { animals, hunters, carcasses, plants, pickups, ponds };
        grids.plants.fill(state.plants.iter().map(|plant| plant.at).enumerate());
        grids.pickups.fill(state.pickups.iter().map(|pickup| pickup.at).enumerate());
        grids.ponds.fill(state.ponds.iter().copied().enumerate());
        let (swinging, moving, is_still, lookout, tidings) = Default::default();
        let mut world = World { nature, seed, state, side, grids, swinging, moving, is_still, lookout, tidings };
        world.fill_grids();
        world
    }

    /// The grids hold only what was there as the second began, so that a world saved in the middle of one resumes alike.
    fn fill_grids(&mut self) {
        let (State { animals, carcasses, tick, .. }, nature) = (&self.state, &self.nature);
        let second = tick - tick % STEPS_A_SECOND;
        let living =
            animals.iter().enumerate().filter(|(_, it)| it.is_alive() && it.born.is_none_or(|born| born <= second));
        let hunters = living.clone().filter(|(_, animal)| nature.kind(animal.species).diet == Diet::Meat);
        self.grids.animals.fill(living.map(|(place, animal)| (place, animal.anchor)));
        self.grids.hunters.fill(hunters.map(|(place, animal)| (place, animal.anchor)));
        let lying = carcasses.iter().enumerate().filter(|(_, carcass)| carcass.kg > 0.0 && carcass.since < second);
        self.grids.carcasses.fill(lying.map(|(place, carcass)| (place, carcass.at)));
    }

    pub fn species(&self) -> &[Species] {
        &self.nature.species
    }

    /// The rules that it was started with.
    pub fn pack(&self) -> &Pack {
        &self.nature.rules.pack
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn seconds(&self) -> f64 {
        self.state.tick as f64 * STEP
    }

    pub fn steps_a_day(&self) -> u64 {
        ticks(self.nature.numbers.day_seconds)
    }

    /// How far through the day it is, from 0 at dawn to 1.
    fn time_of_day(&self) -> f64 {
        (self.state.tick % self.steps_a_day()) as f64 / self.steps_a_day() as f64
    }

    pub fn is_night(&self) -> bool {
        self.time_of_day() >= self.nature.numbers.light_share
    }

    /// One step, with what the player is pressing. The same seed and inputs always give the same world.
    pub fn step(&mut self, input: &Input) -> Result<()> {
        self.swinging.clear();
        self.moving.clear();
        self.is_still.resize(self.state.animals.len(), false);
        for place in 0..self.state.animals.len() {
            let is_its_turn = (self.state.tick + place as u64).is_multiple_of(STEPS_A_SECOND);
            if (self.is_still[place] && !is_its_turn) || !self.state.animals[place].is_alive() {
                continue;
            }
            if is_its_turn {
                self.recover(place);
            }
            if self.state.is_player(place) {
                self.obey(place, input)?;
            } else {
                if is_its_turn {
                    self.think(place)?;
                }
                self.steer(place);
            }
            let animal = &self.state.animals[place];
            let is_settled = matches!(animal.task, Task::Rest | Task::Graze(_) | Task::Drink | Task::Feed(..));
            self.is_still[place] = is_settled && animal.swing.is_none() && !self.state.is_player(place);
            self.swinging.extend(animal.swing.map(|_| place));
            self.moving.extend((animal.moved != Point::default()).then_some(place));
        }
        for number in 0..self.swinging.len() {
            self.sweep(self.swinging[number])?;
        }
        for place in &self.moving {
            let animal = &mut self.state.animals[*place];
            animal.at = animal.at + animal.moved;
        }
        self.state.tick += 1;
        if self.state.tick.is_multiple_of(STEPS_A_SECOND) {
            self.pass_second()?;
            self.state.animals.iter_mut().for_each(|animal| animal.anchor = animal.at);
            self.fill_grids();
        }
        Ok(())
    }

    /// So many steps, with each cue held from its second until the next one's. They are in order.
    pub fn run(&mut self, steps: u64, cues: &[Cue]) -> Result<()> {
        let (idle, mut begun) = (Input::default(), 0);
        for _ in 0..steps {
            begun += cues[begun..].iter().take_while(|cue| ticks(cue.second) <= self.state.tick).count();
            self.step(cues[..begun].last().map_or(&idle, |cue| &cue.input))?;
        }
        Ok(())
    }

    /// Writes a new save, or over an earlier one of this same world's rules and seed.
    pub fn save(&self, path: &Path) -> Result<()> {
        let (pack, state) = (&self.nature.rules.pack, to_json(&self.state));
        if path.symlink_metadata().is_err() {
            return Save::create(path, &GAME, pack, self.seed, |turn| {
                turn.run("INSERT INTO wild VALUES (?)", [&state])
            })
            .map(drop);
        }
        self.writable(path)?.act(|turn| turn.run("UPDATE wild SET state = ?", [&state]))
    }

    /// Refuses now a file that [`World::save`] would refuse.
    pub fn can_save(&self, path: &Path) -> Result<()> {
        if path.symlink_metadata().is_err() { Save::admit_new(path) } else { self.writable(path).map(drop) }
    }

    fn writable(&self, path: &Path) -> Result<Save> {
        let (mut save, own) = (Save::open(path, &GAME)?, &self.nature.rules.pack);
        let is_own = save.look(|turn| {
            let (pack, tick) = (&turn.rules.pack, turn.number("SELECT state ->> 'tick' FROM wild", ())?);
            Ok(turn.seed == self.seed && are_alike(pack, own)? && tick as u64 <= self.state.tick)
        })?;
        if is_own {
            return Ok(save);
        }
        let title = format!("`{}` holds another world, or a later day of this one", path.display());
        Err(Error::Save { title, advice: "name another file, or delete that one".into() })
    }

    pub fn resume(path: &Path) -> Result<World> {
        Save::open(path, &GAME)?.look(|turn| {
            let (text,): (String,) =
                turn.first("SELECT state FROM wild", ())?.ok_or_else(|| Error::damaged("it has no world"))?;
            let (nature, state): (_, State) = (Nature::of(&turn.rules.pack)?, from_json(&text)?);
            if !state.is_sound(nature.species.len(), nature.levels()) {
                return Err(Error::damaged("its world does not fit its rules"));
            }
            let mut world = World::of(nature, turn.seed, state);
            if turn.is_of_version_1()? {
                world.migrate_meals()?;
            }
            world.look_out().map(|()| world)
        })
    }
}
