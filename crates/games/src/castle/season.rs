//! A season played by computer trainers alone, and what its designer would ask of it.

use serde::Serialize;
use tiltyard::Pack;

use super::{Realm, World};
use crate::error::refuse;
use crate::luck::Luck;
use crate::{Currency, Money, Result};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct SeasonPlan {
    pub players: usize,
    pub days: i64,
    /// For each player, each day.
    pub attacks: usize,
    #[serde(skip)]
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Season {
    pub days: Vec<Day>,
    /// Every castle that was built.
    pub castles: Vec<Life>,
    /// The price of a brick.
    pub brick: Money,
    /// All the ether that was spent.
    pub ether_spent: Money,
}

/// The world as a day ends.
#[derive(Clone, Debug, Serialize)]
pub struct Day {
    pub day: i64,
    pub castles: i64,
    /// That day's, and how many of them the castle won.
    pub matches: i64,
    pub held: i64,
    /// That day's prizes and spending, and all that the players have.
    pub emon_made: f64,
    pub emon_spent: f64,
    pub emon_held: f64,
    /// Of each player's best monster: the mean, and the highest.
    pub mean_level: f64,
    pub top_level: i64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Life {
    pub bought: i64,
    pub matches: i64,
    /// Counting the one on which it was built.
    pub days: i64,
    pub earned: Money,
    pub standing: bool,
}

/// How often, in percent of days, a trainer builds a castle if it can.
const BUILDS: usize = 60;
const MOST_DAYS: i64 = 10_000;
const MOST_ATTACKS: usize = 1000;

impl Season {
    /// `progress` is called as each day ends.
    pub fn play(pack: &Pack, plan: SeasonPlan, progress: &(dyn Fn() + Sync)) -> Result<Season> {
        if plan.players < 2 || !(1..=MOST_DAYS).contains(&plan.days) || !(1..=MOST_ATTACKS).contains(&plan.attacks) {
            let advice =
                format!("it takes 2 players or more, 1 to {MOST_DAYS} days, and 1 to {MOST_ATTACKS} attacks a day");
            return refuse("that season cannot be played", advice);
        }
        World::in_memory(pack, plan.seed, plan.players)?.act(|realm| {
            let days = (1..=plan.days).map(|day| {
                let marks = (realm.0.number("SELECT max(id) FROM ledger", ())?, realm.last_battle()?);
                realm.play_day(plan.attacks)?;
                progress();
                realm.evening(day, if day == 1 { (0, 0) } else { marks })
            });
            let days = days.collect::<Result<_>>()?;
            let sql = "SELECT bought, wins + losses, coalesce(ended, ?) - built + 1, earned, ended IS NULL FROM castles ORDER BY id";
            let lives = realm.0.all(sql, [plan.days])?.into_iter();
            let lives = lives.map(|(bought, matches, days, earned, standing)| Life { bought, matches, days, earned: Currency::Emon.units(earned), standing });
            let spent = realm.0.number("SELECT sum(units) FROM ledger WHERE payee = 0 AND currency = ?", [Currency::Ether])?;
            Ok(Season { days, castles: lives.collect(), brick: realm.brick_price(Currency::Emon)?, ether_spent: Currency::Ether.units(spent) })
        })
    }
}

impl Realm<'_> {
    /// Each trainer is out for itself: it tends its monsters and its castle, and then attacks the weakest that it sees.
    fn play_day(self, attacks: usize) -> Result<()> {
        let (day, species) = (self.day()?, self.species()?);
        let mut luck = Luck::of(&[self.0.seed, day as u64]);
        let trainers = self.computers(&mut luck)?;
        for trainer in &trainers {
            self.tend(trainer, &species, 1, &mut luck)?;
            if luck.percent(BUILDS) {
                self.go_building(trainer, &mut luck)?;
            }
        }
        let raiders = self.raiders(&trainers)?;
        for (trainer, team) in (0..attacks).flat_map(|_| &raiders) {
            if let Some(weakest) = self.scout(trainer, &[], &mut luck)?.iter().min_by_key(|castle| castle.team.power())
            {
                self.attack(trainer, weakest.hill, team)?;
            }
        }
        self.0.set_time(day.saturating_add(1))
    }

    /// Given the last entry in the ledger and the last battle before this day.
    fn evening(self, day: i64, (entry, battle): (i64, i64)) -> Result<Day> {
        let emon = |test: &str| -> Result<f64> {
            let sql = format!("SELECT sum(units) FROM ledger WHERE id > ? AND currency = ? AND {test}");
            Ok(Currency::Emon.units(self.0.number(&sql, (entry, Currency::Emon))?).coins())
        };
        let best: Vec<(i64, i64)> = self.0.all("SELECT id, max(exp) FROM monsters GROUP BY owner", ())?;
        let levels = best.iter().map(|(id, _)| Ok(self.monster(*id)?.card.level)).collect::<Result<Vec<i64>>>()?;
        Ok(Day {
            day,
            castles: self.held_hills()?.len() as i64,
            matches: self.0.number("SELECT count(*) FROM matches WHERE battle > ?", [battle])?,
            held: self.0.number("SELECT sum(held) FROM matches WHERE battle > ?", [battle])?,
            emon_made: emon("battle IS NOT NULL")?,
            emon_spent: emon("payee = 0")?,
            emon_held: -self.0.balance(crate::ledger::GAME, Currency::Emon)?.coins(),
            mean_level: levels.iter().sum::<i64>() as f64 / levels.len().max(1) as f64,
            top_level: levels.into_iter().max().unwrap_or(0),
        })
    }
}
