//! The player's animal. Inputs take the place of its habits, and every other rule is the same.

use serde::{Deserialize, Serialize};

use super::meals::AT_HAND;
use super::senses::NEARBY;
use super::state::{Swing, Task};
use super::tidings::Topic;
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
    /// With an attack, it runs at its quarry and strikes when in reach. With the other two, it walks to what is nearby.
    pub close_in: bool,
    /// Q. It changes nothing but what is shown.
    pub sense: bool,
}

impl Input {
    /// With all that the other presses too.
    pub fn and(self, other: Input) -> Input {
        Input {
            way: if self.way == Point::default() { other.way } else { self.way },
            run: self.run || other.run,
            attack: self.attack || other.attack,
            eat: self.eat || other.eat,
            drink: self.drink || other.drink,
            close_in: self.close_in || other.close_in,
            sense: self.sense || other.sense,
        }
    }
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
        self.state.killer = None;
        self.fill_grids();
        self.look_out()
    }

    /// The player's animal goes wild.
    pub fn leave(&mut self) {
        self.state.player = None;
    }

    pub(super) fn obey(&mut self, place: usize, input: &Input) -> Result<()> {
        self.look_out()?;
        self.chew(place)?;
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
        let errand = if is_free && !is_busy { self.start_meal(place, input) } else { None };
        // A meal that is asked for in the middle of a blow begins after it.
        self.lookout.is_on_an_errand = errand.is_some() || (!is_free && (input.eat || input.drink));
        self.pick_up(place);
        if let Some(quarry) = self.lookout.quarry.filter(|_| input.attack && input.close_in) {
            self.state.animals[place].task = Task::Chase(quarry);
            self.close_in(place, quarry, true);
            return Ok(());
        }
        match errand.map(|goal| goal - self.state.animals[place].at) {
            Some(line) => self.go(place, line.direction(), line.length(), input.run),
            None => self.go(place, way, f64::INFINITY, input.run),
        }

        let own = &self.state.animals[place];
        if input.attack && own.swing.is_none() {
            let others = self.state.animals.iter().enumerate().filter(|(other, it)| *other != place && it.is_alive());
            let ahead = others
                .map(|(other, it)| (other, it.at - own.at))
                .filter(|(_, line)| line.dot(own.heading) > 0.0 && line.length() <= AIM && !input.close_in);
            let target =
                ahead.min_by(|a, b| a.1.length().total_cmp(&b.1.length())).map(|(other, _)| self.state.who(other));
            self.state.animals[place].swing = Some(Swing { began: self.state.tick, target });
            if target.is_none() {
                self.tell(place, Topic::Miss, |_| "You swing at nothing. Get nearer to some prey.".into());
            }
        }
        Ok(())
    }

    /// Starts to eat or drink, or gives the place to walk to first, or says why it cannot.
    fn start_meal(&mut self, place: usize, input: &Input) -> Option<Point> {
        let (own, body) = (&self.state.animals[place], *self.body(place));
        let (at, is_walking, is_quenched) = (own.at, own.moved != Point::default(), own.vitals.water >= body.water);
        let nearby = |goal: Option<Point>| goal.filter(|goal| input.close_in && goal.distance(at) <= NEARBY);
        let food = nearby(input.eat.then(|| self.nearest_food(place)).flatten()).filter(|_| !self.is_full(place));
        // On its way to a good plant, it does not stop at a harmful one.
        let is_passing = is_walking && food.is_some_and(|goal| goal.distance(at) > AT_HAND);
        if (input.eat && !is_passing && self.start_eating(place))
            || (input.drink && !is_quenched && self.start_drinking(place))
        {
            return None;
        }
        let errand =
            food.or_else(|| nearby((input.drink && !is_quenched).then(|| self.nearest_water(place)).flatten()));
        let why_not = match () {
            _ if errand.is_some() => return errand,
            _ if input.eat && self.is_full(place) => "Your stomach is full. It empties as the day goes by.",
            _ if input.eat => "There is no food within reach now.",
            _ if input.drink && is_quenched => "You have drunk your fill.",
            _ if input.drink => "There is no water here.",
            _ => return None,
        };
        self.tell(place, Topic::Refusal, |_| why_not.into());
        None
    }
}
