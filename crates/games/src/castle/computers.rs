//! The computer trainers. They play by the same moves as people do. Their habits are ours.

use super::hills::BATTLERS;
use super::{MOST_COMPUTERS, Realm, Species, Terms, Trainer};
use crate::error::refuse;
use crate::luck::Luck;
use crate::{Currency, Money, Result};

const FIRST_NAMES: [&str; 10] = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Rowan", "Yew"];
const LAST_NAMES: [&str; 7] = ["moor", "ford", "wick", "dale", "holt", "mere", "crag"];

/// How often, in percent of days, a computer trainer does each of these if it can.
const CAPTURES: usize = 25;
const BUILDS: usize = 60;
const TRANSFORMS: usize = 10;
const SELLS: usize = 5;
/// It keeps no more monsters than this, buys up to this many bricks more than it must, and attacks the weakest of this
/// many castles.
const MOST_MONSTERS: usize = 9;
const EXTRA_BRICKS: usize = 5;
const CASTLES_SEEN: usize = 3;
/// Its attacks in a day of a world that people play.
const ATTACKS: usize = 2;
/// A wait is one action, and keeps every other player out until it is over.
const LONGEST_WAIT: i64 = 100;

fn name(number: usize) -> String {
    let round = number / (FIRST_NAMES.len() * LAST_NAMES.len());
    let name = format!("{}{}", FIRST_NAMES[number % FIRST_NAMES.len()], LAST_NAMES[number % LAST_NAMES.len()]);
    if round == 0 { name } else { format!("{name} {}", round + 1) }
}

impl Realm<'_> {
    /// Day 1 begins with each of them having captured some monsters, and built a castle if there is room for people too.
    pub(super) fn settle_computers(self, count: usize) -> Result<()> {
        if count > MOST_COMPUTERS {
            return refuse("that is too many computer trainers", format!("the limit is {MOST_COMPUTERS}"));
        }
        self.0.set_time(1)?;
        let (species, hills) = (self.species()?, self.free_hills()?.len());
        for number in 0..count {
            let (trainer, mut luck) = (self.enrol(&name(number), true)?, Luck::of(&[self.0.seed, 0, number as u64]));
            (0..1 + luck.below(4)).try_for_each(|_| self.go_capturing(&trainer, &species, &mut luck))?;
            if number < hills.div_ceil(2) {
                self.go_building(&trainer, &mut luck)?;
            }
        }
        Ok(())
    }

    /// Lets so many days go by, in which the computer trainers play.
    pub fn wait(self, days: i64) -> Result<()> {
        if !(1..=LONGEST_WAIT).contains(&days) {
            return refuse("that is no time to wait", format!("wait from 1 to {LONGEST_WAIT} days"));
        }
        (0..days).try_for_each(|_| self.play_day(ATTACKS))
    }

    /// Each computer trainer tends its monsters and its castle, and then they take turns to attack.
    pub(super) fn play_day(self, attacks: usize) -> Result<()> {
        let (day, species) = (self.day()?, self.species()?);
        let mut luck = Luck::of(&[self.0.seed, day as u64]);
        let mut trainers: Vec<Trainer> = self.trainers()?.into_iter().filter(|trainer| trainer.computer).collect();
        luck.shuffle(&mut trainers);
        for trainer in &trainers {
            self.tend(trainer, &species, &mut luck)?;
        }
        let mut ready = Vec::new();
        for trainer in &trainers {
            if self.monster_count(trainer)? >= BATTLERS {
                ready.push((trainer, self.usual_team(trainer)?));
            }
        }
        for (trainer, team) in (0..attacks).flat_map(|_| &ready) {
            let mut hills: Vec<i64> =
                self.held_hills()?.into_iter().filter(|(_, owner)| *owner != trainer.id).map(|it| it.0).collect();
            luck.shuffle(&mut hills);
            let seen =
                hills.iter().take(CASTLES_SEEN).map(|hill| self.target(trainer, *hill)).collect::<Result<Vec<_>>>()?;
            if let Some(weakest) = seen.iter().min_by_key(|castle| castle.team.power()) {
                self.attack(trainer, weakest.hill, team)?;
            }
        }
        self.0.set_time(day.saturating_add(1))
    }

    fn monster_count(self, trainer: &Trainer) -> Result<usize> {
        Ok(self.0.number("SELECT count(*) FROM monsters WHERE owner = ?", [trainer.id])? as usize)
    }

    fn tend(self, trainer: &Trainer, species: &[Species], luck: &mut Luck) -> Result<()> {
        let mut free = self.monsters(trainer)?;
        let has_spare = free.len() > 2 * BATTLERS;
        free.retain(|monster| monster.guards.is_none());
        if let Some(grown) = free.iter().find(|monster| monster.card.can_transform).filter(|_| luck.percent(TRANSFORMS))
        {
            self.transform(trainer, grown.id)?;
        } else if let Some(spare) =
            free.iter().min_by_key(|it| it.card.power).filter(|_| has_spare && luck.percent(SELLS))
        {
            let price = Some(self.price_in(spare.card.worth, Currency::Emon)?);
            self.offer(trainer, spare.id, &Terms { price, ..Terms::default() })?;
        }
        if luck.percent(CAPTURES) && self.monster_count(trainer)? < MOST_MONSTERS && !self.go_shopping(trainer)? {
            self.go_capturing(trainer, species, luck)?;
        }
        if luck.percent(BUILDS) { self.go_building(trainer, luck) } else { Ok(()) }
    }

    /// Whether it can pay this and still have enough for a castle.
    fn can_spare(self, trainer: &Trainer, price: Money) -> Result<bool> {
        let castle = self.brick_price(price.currency)?.times(self.least_bricks()?)?;
        Ok(self.0.balance(trainer.id, price.currency)?.units >= price.units + castle.units)
    }

    /// Says whether it bought anything.
    fn go_shopping(self, trainer: &Trainer) -> Result<bool> {
        for offer in self.offers()?.iter().filter(|offer| offer.buyer.is_none() && offer.monster.owner != trainer.name)
        {
            if self.is_bargain(offer)? && offer.price.map_or(Ok(true), |price| self.can_spare(trainer, price))? {
                return self.accept(trainer, offer.monster.id).map(|_| true);
            }
        }
        Ok(false)
    }

    fn go_capturing(self, trainer: &Trainer, species: &[Species], luck: &mut Luck) -> Result<()> {
        let wild: Vec<&Species> = species.iter().filter(|species| species.price > 0.0).collect();
        let Some(species) = luck.pick(&wild) else { return Ok(()) };
        for currency in [Currency::Ether, Currency::Emon] {
            if self.can_spare(trainer, self.price_in(species.price, currency)?)? {
                return self.capture(trainer, &species.name, currency).map(drop);
            }
        }
        Ok(())
    }

    fn go_building(self, trainer: &Trainer, luck: &mut Luck) -> Result<()> {
        let (free, least) = (self.free_hills()?, self.least_bricks()?);
        let (hill, wish) = (luck.pick(&free).copied(), least + luck.below(EXTRA_BRICKS + 1) as i64);
        if hill.is_none() || self.hill_of(trainer)?.is_some() || self.monster_count(trainer)? < BATTLERS {
            return Ok(());
        }
        for currency in [Currency::Emon, Currency::Ether] {
            let within_means =
                self.0.balance(trainer.id, currency)?.units.checked_div(self.brick_price(currency)?.units);
            let bricks = within_means.unwrap_or(wish).min(wish);
            if bricks >= least {
                return self.build(trainer, hill, &self.usual_team(trainer)?, bricks, currency).map(drop);
            }
        }
        Ok(())
    }
}
