//! What an animal decides to do, once a second: first about danger, then about its needs.

use super::meals::AT_HAND;
use super::state::{Task, Who};
use super::{Diet, Point, STEP, World};
use crate::Result;

/// The grids are up to a second old, and nothing runs further than this in one.
const STALE: f64 = 25.0;
/// A walk is given up after this long.
const LONGEST_WALK: f64 = 600.0;

impl World {
    pub(super) fn sight(&self, place: usize) -> f64 {
        let kind = self.nature.kind(self.state.animals[place].species);
        if self.is_night() { kind.night_sight } else { kind.day_sight }
    }

    /// The distance to another animal, if that is within this range and in the field of sight.
    fn sees(&self, place: usize, other: usize, range: f64) -> Option<f64> {
        let (own, other) = (&self.state.animals[place], &self.state.animals[other]);
        let (line, field) = (other.at - own.at, self.nature.fields[usize::from(own.species)]);
        Some(line.length())
            .filter(|distance| other.is_alive() && *distance <= range && line.dot(own.heading) >= field * distance)
    }

    pub(super) fn think(&mut self, place: usize) -> Result<()> {
        if let Some(danger) = self.danger(place)? {
            return self.face(place, danger);
        }
        if self.carry_on(place)? || !self.state.animals[place].is_alive() || self.keeps_at_it(place)? {
            return Ok(());
        }
        self.choose(place)
    }

    /// The nearest hunter in sight that would hunt it. One that stalks, or is not hunting, must be nearer to count.
    fn danger(&mut self, place: usize) -> Result<Option<Who>> {
        let (own, sight, mut nearest) = (&self.state.animals[place], self.sight(place), None::<(f64, usize)>);
        for (hunter, _) in self.grids.hunters.near(own.at, sight + STALE).filter(|(hunter, _)| *hunter != place) {
            let (other, numbers) = (&self.state.animals[hunter], &self.nature.numbers);
            let share = match other.task {
                Task::Chase(_) | Task::Fight(_) => 1.0,
                Task::Stalk(_) => numbers.stealth,
                // The player has no such tasks, and is judged by how it moves.
                _ if self.state.is_player(hunter) && other.moved != Point::default() => {
                    if other.moved.length() > 1.01 * STEP * self.body(hunter).walk { 1.0 } else { numbers.stealth }
                }
                _ => numbers.wariness,
            };
            let distance =
                self.sees(place, hunter, share * sight).filter(|it| nearest.is_none_or(|(least, _)| *it < least));
            if let Some(distance) = distance
                && self.nature.judge(other.look(), own.look())?.would_hunt
            {
                nearest = Some((distance, hunter));
            }
        }
        Ok(nearest.map(|(_, hunter)| self.state.who(hunter)))
    }

    /// Fights or runs from an animal that it has seen, or that has struck it.
    pub(super) fn face(&mut self, place: usize, other: Who) -> Result<()> {
        let Some(theirs) = self.state.living(other) else { return Ok(()) };
        let own = &self.state.animals[place];
        let task = match (self.nature.judge(own.look(), theirs.look())?.stands_ground, own.task) {
            (true, Task::Chase(prey)) if prey == other => return Ok(()),
            (true, _) => Task::Fight(other),
            (false, _) => Task::Flee(other),
        };
        self.leave_off(place)?;
        self.set_task(place, task, self.nature.numbers.flight_seconds);
        Ok(())
    }

    /// Whether its task is still worth going on with. A stalk turns into a chase here.
    fn keeps_at_it(&mut self, place: usize) -> Result<bool> {
        let (own, sight) = (&self.state.animals[place], self.sight(place));
        if self.state.tick >= own.until {
            return Ok(false);
        }
        Ok(match own.task {
            Task::Stalk(who) | Task::Chase(who) => {
                let Some(prey) = self.state.living(who) else { return Ok(false) };
                let distance = prey.at.distance(own.at);
                if own.is_winded || distance > sight || !self.nature.judge(own.look(), prey.look())?.would_hunt {
                    self.set_task(place, Task::Rest, self.nature.numbers.nap_seconds);
                } else if distance <= self.nature.numbers.pounce || matches!(prey.task, Task::Flee(_)) {
                    self.state.animals[place].task = Task::Chase(who);
                }
                true
            }
            Task::Fight(who) | Task::Flee(who) => self.state.living(who).is_some(),
            // A hunter on the prowl breaks off its walk for the first prey that it sees.
            Task::Walk(goal) => {
                let is_on_the_way = goal.distance(own.at) > AT_HAND / 2.0;
                (own.is_prowling && self.seek_prey(place)?) || is_on_the_way
            }
            Task::Rest | Task::Graze(_) | Task::Drink | Task::Feed(..) => true,
        })
    }

    fn walk(&mut self, place: usize, goal: Point) {
        self.set_task(place, Task::Walk(goal.inside(self.side)), LONGEST_WALK);
    }

    fn choose(&mut self, place: usize) -> Result<()> {
        self.pick_up(place);
        self.state.animals[place].is_prowling = false;
        let (own, body, numbers, diet) =
            (&self.state.animals[place], self.body(place), &self.nature.numbers, self.diet(place));
        let (at, is_night, fullness) = (own.at, self.is_night(), own.vitals.food / body.capacity);
        let is_hungry = fullness < numbers.hungry_below;
        // By day a hunter takes carrion, but waits for the dark to hunt unless it is all but empty.
        let would_prowl = diet == Diet::Meat && is_hungry && (is_night || fullness < numbers.day_hunger);
        let (is_thirsty, is_hurt) =
            (own.vitals.water < numbers.thirsty_below * body.water, own.vitals.health < numbers.hurt_below);

        if (is_thirsty && self.seek_water(place))
            || (is_hungry && (self.start_eating(place) || self.seek_still_food(place)))
        {
            return Ok(());
        }
        if would_prowl && self.seek_prey(place)? {
            return Ok(());
        }
        if let Some(pickup) = is_hurt.then(|| self.pickup_near(place, self.sight(place))).flatten() {
            self.walk(place, self.state.pickups[pickup].at);
            return Ok(());
        }

        let (own, numbers) = (&self.state.animals[place], &self.nature.numbers);
        let parent =
            own.parent.filter(|_| own.vitals.level < self.nature.adult).and_then(|parent| self.state.living(parent));
        let parent =
            parent.map(|parent| parent.at).filter(|_| !is_hungry || diet == Diet::Meat && own.vitals.level == 0);
        let restless = match (diet, is_night) {
            _ if would_prowl || (is_hungry && diet != Diet::Meat) => 1.0,
            (Diet::Meat, true) => numbers.hunter_night,
            (Diet::Meat, false) => numbers.hunter_day,
            (_, true) => numbers.grazer_night,
            (_, false) => numbers.grazer_day,
        };
        let (leash, stroll, nap) = (numbers.leash, numbers.stroll, numbers.nap_seconds);
        let aside = Point::any_direction(&mut self.state.luck) * (0.5 + 0.5 * self.state.luck.share());
        match parent {
            Some(parent) if parent.distance(at) > leash => self.walk(place, parent + aside * (leash / 2.0)),
            None if self.state.luck.share() < restless => self.walk(place, at + aside * stroll),
            _ => self.set_task(place, Task::Rest, nap),
        }
        self.state.animals[place].is_prowling = would_prowl;
        Ok(())
    }

    /// Every animal knows the way to the nearest pond.
    fn seek_water(&mut self, place: usize) -> bool {
        if self.start_drinking(place) {
            return true;
        }
        let (at, numbers) = (self.state.animals[place].at, &self.nature.numbers);
        let Some(pond) =
            self.grids.ponds.nearest(at, 2.5 * numbers.pond_spacing, |_| true).map(|it| self.state.ponds[it])
        else {
            return false;
        };
        self.walk(place, pond + (at - pond).direction().unwrap_or_default() * numbers.pond_radius);
        true
    }

    /// Sets out for a carcass that it can smell, or a plant that it can see or remembers from the day.
    fn seek_still_food(&mut self, place: usize) -> bool {
        let (state, at, diet) = (&self.state, self.state.animals[place].at, self.diet(place));
        let sight = self.nature.kind(state.animals[place].species).day_sight;
        let plant = || {
            self.grids
                .plants
                .nearest(at, sight, |it| state.plants[it].ready <= state.tick)
                .map(|it| state.plants[it].at)
        };
        let carcass = |range: f64| self.carcass_near(at, range).map(|it| state.carcasses[it].at);
        let goal = match diet {
            Diet::Meat => carcass(self.nature.numbers.smell),
            Diet::Both => carcass(sight).or_else(plant),
            Diet::Plants => plant(),
        };
        goal.filter(|goal| goal.distance(at) > AT_HAND).map(|goal| self.walk(place, goal)).is_some()
    }

    /// Starts to stalk the animal in sight that gives the most food for the least trouble.
    fn seek_prey(&mut self, place: usize) -> Result<bool> {
        let (own, sight, room) = (&self.state.animals[place], self.sight(place), self.body(place).capacity);
        let mut best = None::<(f64, usize)>;
        for (other, _) in self.grids.animals.near(own.at, sight).filter(|_| !own.is_winded) {
            let Some(distance) = self.sees(place, other, sight) else { continue };
            let prey = &self.state.animals[other];
            let judgement = self.nature.judge(own.look(), prey.look())?;
            let worth = self.body(other).weight.min(room) / (distance + sight / 4.0)
                * judgement.wound.min(prey.vitals.health).sqrt();
            if judgement.would_hunt && other != place && best.is_none_or(|(most, _)| worth > most) {
                best = Some((worth, other));
            }
        }
        let Some((_, prey)) = best else { return Ok(false) };
        self.set_task(place, Task::Stalk(self.state.who(prey)), self.nature.numbers.hunt_seconds);
        let hour = self.hour();
        self.state.census.hunts[hour] += 1;
        Ok(true)
    }
}
