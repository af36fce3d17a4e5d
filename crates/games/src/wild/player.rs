//! The player's animal. Inputs take the place of its habits, and every other rule is the same.

use serde::{Deserialize, Serialize};

use super::state::{Swing, Task};
use super::{Point, World};
use crate::Result;
use crate::error::refuse;

/// What is being pressed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The way to go. Its length does not matter, and `[0, 0]` stands still.
    #[serde(rename = "move")]
    pub way: Point,
    pub run: bool,
    pub attack: bool,
    /// These two must be held until they are done.
    pub eat: bool,
    pub drink: bool,
    /// Q. It changes nothing but what is shown.
    pub sense: bool,
}

/// An input, from a second of the world's time on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cue {
    pub second: f64,
    #[serde(flatten)]
    pub input: Input,
}

/// An attack is aimed at the nearest animal in front within this many metres.
const AIM: f64 = 10.0;

impl World {
    /// Puts the player in a newborn of this species, beside a grown one if there is any. An earlier one goes wild.
    pub fn join(&mut self, species: &str) -> Result<()> {
        let names = || self.nature.species.iter().map(|kind| kind.name.as_str());
        let Some(kind) = names()
            .position(|name| name == species)
            .or_else(|| names().position(|name| name.to_lowercase() == species.to_lowercase()))
        else {
            let names: Vec<&str> = names().collect();
            return refuse(
                format!("there is no species named {species}"),
                format!("choose one of {}", names.join(", ")),
            );
        };
        let animals = self.state.animals.iter().enumerate();
        let grown = animals
            .filter(|(_, it)| it.is_alive() && usize::from(it.species) == kind && it.vitals.level >= self.nature.adult);
        let grown: Vec<usize> = grown.map(|(place, _)| place).collect();
        let parent = self.state.luck.pick(&grown).copied();
        self.state.player = Some(self.bear(kind as u16, parent, &mut Vec::new()));
        self.fill_grids();
        Ok(())
    }

    /// The player's animal goes wild.
    pub fn leave(&mut self) {
        self.state.player = None;
    }

    pub(super) fn obey(&mut self, place: usize, input: &Input) -> Result<()> {
        let way = input.way.direction();
        let is_free = way.is_none() && !input.attack && self.state.animals[place].swing.is_none();
        let is_held = match self.state.animals[place].task {
            Task::Graze(_) | Task::Feed(..) => input.eat,
            Task::Drink => input.drink,
            _ => false,
        };
        let is_busy = if is_free && is_held { self.carry_on(place)? } else { self.leave_off(place).map(|()| false)? };
        if !self.state.animals[place].is_alive() {
            return Ok(());
        }
        if is_free && !is_busy && !(input.eat && self.start_eating(place)) && input.drink {
            self.start_drinking(place);
        }
        self.pick_up(place);
        self.go(place, way, f64::INFINITY, input.run);

        let own = &self.state.animals[place];
        if input.attack && own.swing.is_none() {
            let others = self.state.animals.iter().enumerate().filter(|(other, it)| *other != place && it.is_alive());
            let ahead = others
                .map(|(other, it)| (other, it.at - own.at))
                .filter(|(_, line)| line.dot(own.heading) > 0.0 && line.length() <= AIM);
            let target =
                ahead.min_by(|a, b| a.1.length().total_cmp(&b.1.length())).map(|(other, _)| self.state.who(other));
            self.state.animals[place].swing = Some(Swing { began: self.state.tick, target });
        }
        Ok(())
    }
}
