//! What a world counts as it runs. Nothing here changes what happens.
//!
//! Levels are counted only for the animals that were born in the run, since the first ones start grown up. The player's
//! animal is not counted at all.

use serde::{Deserialize, Serialize};

use super::state::{Animal, Who};
use super::{Cause, STEP, World, ticks};

pub const HOURS: usize = 24;
/// Ages are counted in steps of this share of a day.
pub const AGES_A_DAY: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Census {
    pub species: Vec<Record>,
    /// By the hour of the day, where the light is centred on noon.
    pub hunts: [u64; HOURS],
    pub kills: [u64; HOURS],
    pub night_kills: u64,
}

/// One species'.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// At the start and at each check.
    pub alive: Vec<u32>,
    /// As the census is handed out.
    #[serde(skip)]
    pub alive_now: u32,
    /// To a parent, or put there because no grown one was left.
    pub born: u64,
    pub restocked: u64,
    /// How many of those two reached the adult level.
    pub grown: u64,
    /// In the order of [`Cause`].
    pub deaths: [u64; 4],
    /// The gaps between meals: how many, their seconds in all, and the longest, which may be one that no meal ended.
    pub gaps: (u64, f64, f64),
    /// By age: how many were seen at it, and their levels in all.
    pub by_age: Vec<(u64, u64)>,
    /// How many ended at each level, of those that lived past infancy.
    pub reached: Vec<u64>,
}

impl Census {
    pub(super) fn new(species: usize, levels: usize) -> Census {
        let species = vec![Record { reached: vec![0; levels], ..Record::default() }; species];
        Census { species, hunts: [0; HOURS], kills: [0; HOURS], night_kills: 0 }
    }

    pub(super) fn fits(&self, species: usize, levels: usize) -> bool {
        let checks = self.species.first().map_or(0, |first| first.alive.len());
        self.species.len() == species
            && self.species.iter().all(|it| it.reached.len() == levels && it.alive.len() == checks)
    }

    /// Counts an animal's last fast, and its last level if it was born in the run and is this many steps old.
    fn count_ending(&mut self, animal: &Animal, now: u64, infancy: u64) {
        let Record { reached, gaps, .. } = &mut self.species[usize::from(animal.species)];
        gaps.2 = gaps.2.max(now.saturating_sub(animal.last_meal.or(animal.born).unwrap_or(0)) as f64 * STEP);
        if animal.born.is_some_and(|born| now.saturating_sub(born) >= infancy) {
            let last = reached.len() - 1;
            reached[usize::from(animal.vitals.level).min(last)] += 1;
        }
    }
}

impl World {
    pub(super) fn hour(&self) -> usize {
        let dawn = (1.0 - self.nature.numbers.light_share) / 2.0;
        ((self.time_of_day() + dawn) * HOURS as f64) as usize % HOURS
    }

    pub(super) fn take_census(&mut self) {
        let (day, state) = (self.steps_a_day(), &mut self.state);
        state.census.species.iter_mut().for_each(|record| record.alive.push(0));
        let player = state.player.map(|Who(_, id)| id);
        for animal in state.animals.iter().filter(|animal| animal.is_alive() && Some(animal.id) != player) {
            let record = &mut state.census.species[usize::from(animal.species)];
            record.alive.last_mut().into_iter().for_each(|count| *count += 1);
            if let Some(born) = animal.born {
                let age = (state.tick.saturating_sub(born + 1) * AGES_A_DAY as u64 / day).min(100_000) as usize;
                record.by_age.resize(record.by_age.len().max(age + 1), (0, 0));
                record.by_age[age] = (record.by_age[age].0 + 1, record.by_age[age].1 + u64::from(animal.vitals.level));
            }
        }
    }

    pub(super) fn count_death(&mut self, place: usize, cause: Cause) {
        if self.state.is_player(place) {
            return;
        }
        let (hour, is_night, infancy) = (self.hour(), self.is_night(), ticks(self.nature.numbers.infancy_seconds));
        let (animal, census) = (&self.state.animals[place], &mut self.state.census);
        census.species[usize::from(animal.species)].deaths[cause as usize] += 1;
        census.count_ending(animal, self.state.tick, infancy);
        if cause == Cause::Killed {
            census.kills[hour] += 1;
            census.night_kills += u64::from(is_night);
        }
    }

    pub(super) fn count_meal(&mut self, place: usize, level_before: u8) {
        if self.state.is_player(place) {
            return;
        }
        let (now, animal) = (self.state.tick, &mut self.state.animals[place]);
        let record = &mut self.state.census.species[usize::from(animal.species)];
        record.grown += u64::from(level_before < self.nature.adult && animal.vitals.level >= self.nature.adult);
        if let Some(last) = animal.last_meal.replace(now) {
            let (seconds, (count, total, longest)) = (now.saturating_sub(last) as f64 * STEP, record.gaps);
            record.gaps = (count + 1, total + seconds, longest.max(seconds));
        }
    }

    /// As it stands, with the living counted at the levels that they have reached so far.
    pub fn census(&self) -> Census {
        let (mut census, infancy) = (self.state.census.clone(), ticks(self.nature.numbers.infancy_seconds));
        for (_, animal) in
            self.state.animals.iter().enumerate().filter(|(place, it)| it.is_alive() && !self.state.is_player(*place))
        {
            census.count_ending(animal, self.state.tick, infancy);
            census.species[usize::from(animal.species)].alive_now += 1;
        }
        census
    }
}
