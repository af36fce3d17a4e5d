//! The computer trainers, and what one does with its monsters and its money. They play by the same moves as people do.
//! Their habits are ours.

use super::hills::BATTLERS;
use super::{Castle, MOST_COMPUTERS, Realm, Species, Team, Terms, Trainer};
use crate::error::refuse;
use crate::luck::Luck;
use crate::{Currency, Money, Result};

const FIRST_NAMES: [&str; 10] = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Rowan", "Yew"];
const LAST_NAMES: [&str; 7] = ["moor", "ford", "wick", "dale", "holt", "mere", "crag"];

/// How often, in percent of days, a computer trainer does each of these if it can.
const CAPTURES: usize = 25;
const TRANSFORMS: usize = 10;
const SELLS: usize = 5;
/// It keeps no more monsters than this, and buys up to this many bricks more than it must.
const MOST_MONSTERS: usize = 9;
const EXTRA_BRICKS: usize = 5;
/// It chooses among this many castles to attack.
const CASTLES_SEEN: usize = 3;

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
            (0..1 + luck.below(4)).try_for_each(|_| self.go_capturing(&trainer, &species, 1, &mut luck))?;
            if number < hills.div_ceil(2) {
                self.go_building(&trainer, &mut luck)?;
            }
        }
        Ok(())
    }

    /// One more, under the first name that is free.
    pub(super) fn enrol_computer(self) -> Result<Trainer> {
        let mut number = 0;
        while self.0.trainer_like(&name(number))?.is_some() {
            number += 1;
        }
        self.enrol(&name(number), true)
    }

    /// In an order of their own for each day.
    pub(super) fn computers(self, luck: &mut Luck) -> Result<Vec<Trainer>> {
        let mut trainers: Vec<Trainer> = self.trainers()?.into_iter().filter(|trainer| trainer.computer).collect();
        luck.shuffle(&mut trainers);
        Ok(trainers)
    }

    /// Each of these that has enough monsters, with its strongest team.
    pub(super) fn raiders<'t>(
        self,
        trainers: impl IntoIterator<Item = &'t Trainer>,
    ) -> Result<Vec<(&'t Trainer, Team)>> {
        let mut ready = Vec::new();
        for trainer in trainers {
            if self.monster_count(trainer)? >= BATTLERS {
                ready.push((trainer, self.usual_team(trainer)?));
            }
        }
        Ok(ready)
    }

    /// A few of the castles that it could attack, but for those on the `spared` hills.
    pub(super) fn scout(self, trainer: &Trainer, spared: &[i64], luck: &mut Luck) -> Result<Vec<Castle>> {
        let others =
            self.held_hills()?.into_iter().filter(|(hill, owner)| *owner != trainer.id && !spared.contains(hill));
        let mut hills: Vec<i64> = others.map(|(hill, _)| hill).collect();
        luck.shuffle(&mut hills);
        hills.iter().take(CASTLES_SEEN).map(|hill| self.target(trainer, *hill)).collect()
    }

    fn monster_count(self, trainer: &Trainer) -> Result<usize> {
        Ok(self.0.number("SELECT count(*) FROM monsters WHERE owner = ?", [trainer.id])? as usize)
    }

    /// It keeps back the price of `reserve` castles.
    pub(super) fn tend(self, trainer: &Trainer, species: &[Species], reserve: i64, luck: &mut Luck) -> Result<()> {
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
        if luck.percent(CAPTURES)
            && self.monster_count(trainer)? < MOST_MONSTERS
            && !self.go_shopping(trainer, reserve)?
        {
            self.go_capturing(trainer, species, reserve, luck)?;
        }
        Ok(())
    }

    fn can_spare(self, trainer: &Trainer, price: Money, reserve: i64) -> Result<bool> {
        let castle = self.castle_price(self.least_bricks()?, price.currency)?;
        Ok(self.0.balance(trainer.id, price.currency)?.units >= price.units + reserve * castle.units)
    }

    /// Says whether it bought anything.
    fn go_shopping(self, trainer: &Trainer, reserve: i64) -> Result<bool> {
        for offer in self.offers()?.iter().filter(|offer| offer.buyer.is_none() && offer.monster.owner != trainer.name)
        {
            if self.is_bargain(offer)?
                && offer.price.map_or(Ok(true), |price| self.can_spare(trainer, price, reserve))?
            {
                return self.accept(trainer, offer.monster.id).map(|_| true);
            }
        }
        Ok(false)
    }

    fn go_capturing(self, trainer: &Trainer, species: &[Species], reserve: i64, luck: &mut Luck) -> Result<()> {
        let wild: Vec<&Species> = species.iter().filter(|species| species.price > 0.0).collect();
        let Some(species) = luck.pick(&wild) else { return Ok(()) };
        for currency in [Currency::Ether, Currency::Emon] {
            if self.can_spare(trainer, self.price_in(species.price, currency)?, reserve)? {
                return self.capture(trainer, &species.name, currency).map(drop);
            }
        }
        Ok(())
    }

    pub(super) fn go_building(self, trainer: &Trainer, luck: &mut Luck) -> Result<()> {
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
