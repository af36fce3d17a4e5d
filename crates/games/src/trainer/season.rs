//! A season played by computer trainers, and what its designer would ask of it.
//!
//! Their habits are ours: at each visit a player spends all the stamina that there is on the enemies that pay best, and
//! then buys a bunicorn if that leaves half the purse.

use rayon::prelude::*;
use serde::Serialize;
use tiltyard::Pack;

use super::{Camp, Start, World};
use crate::Result;
use crate::error::refuse;
use crate::luck::Luck;
use crate::rules::Rules;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct SeasonPlan {
    pub players: usize,
    pub days: i64,
    /// How often a player comes to play, evenly through each day.
    pub visits: i64,
    #[serde(skip)]
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Season {
    pub days: Vec<Day>,
    pub players: Vec<Player>,
}

/// One day, over all the players.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Day {
    pub day: i64,
    pub fights: i64,
    pub wins: i64,
    pub bur_made: f64,
    pub bur_spent: f64,
    /// As it ends.
    pub mean_level: f64,
    pub top_level: i64,
}

/// A player as the season ends.
#[derive(Clone, Debug, Serialize)]
pub struct Player {
    pub element: String,
    pub level: i64,
    /// Those of their best bunicorn.
    pub stars: i64,
    pub bunicorns: i64,
    pub bur_made: f64,
}

const DAY: i64 = 86_400;
const AT_ONCE: usize = 64;
const MOST_PLAYERS: usize = 10_000;
const MOST_DAYS: i64 = 10_000;
const MOST_VISITS: i64 = 288;
/// A player stops buying bunicorns at this many.
const MOST_BUNICORNS: usize = 30;
/// A changed pack could make fights free, and a visit must still end.
const MOST_FIGHTS_A_VISIT: usize = 1000;

impl Season {
    /// `progress` is called as each day of each player ends.
    pub fn play(pack: &Pack, plan: SeasonPlan, progress: &(dyn Fn() + Sync)) -> Result<Season> {
        if !(1..=MOST_PLAYERS).contains(&plan.players)
            || !(1..=MOST_DAYS).contains(&plan.days)
            || !(1..=MOST_VISITS).contains(&plan.visits)
        {
            let advice = format!(
                "it takes 1 to {MOST_PLAYERS} players, 1 to {MOST_DAYS} days, and 1 to {MOST_VISITS} visits a day"
            );
            return refuse("that season cannot be played", advice);
        }
        let elements: Vec<String> = Rules::new(pack.clone(), super::GAME.functions)?.constant("ring")?;
        let (mut days, mut players) = (vec![Day::default(); plan.days as usize], Vec::new());
        // Players never meet, so they play on all cores, and are added up in order.
        for first in (0..plan.players).step_by(AT_ONCE) {
            let play = |number: usize| {
                career(pack, plan, number, elements.iter().cycle().nth(number).map_or("", String::as_str), progress)
            };
            let careers: Vec<_> = (first..plan.players.min(first + AT_ONCE)).into_par_iter().map(play).collect();
            for career in careers {
                let (own, player) = career?;
                days.iter_mut().zip(own).for_each(|(day, own)| day.include(&own));
                players.push(player);
            }
        }
        days.iter_mut().for_each(|day| day.mean_level /= plan.players as f64);
        Ok(Season { days, players })
    }
}

impl Day {
    fn include(&mut self, other: &Day) {
        (self.day, self.fights, self.wins) = (other.day, self.fights + other.fights, self.wins + other.wins);
        (self.bur_made, self.bur_spent) = (self.bur_made + other.bur_made, self.bur_spent + other.bur_spent);
        (self.mean_level, self.top_level) = (self.mean_level + other.mean_level, self.top_level.max(other.top_level));
    }
}

/// One player's season.
fn career(
    pack: &Pack,
    plan: SeasonPlan,
    number: usize,
    element: &str,
    progress: &(dyn Fn() + Sync),
) -> Result<(Vec<Day>, Player)> {
    let seed = Luck::of(&[plan.seed, number as u64]).next();
    let mut world = World::in_memory(pack, Start { name: "A player", element, seed, clock: 0 })?;
    let mut days: Vec<Day> = (1..=plan.days).map(|day| Day { day, ..Day::default() }).collect();
    for day in &mut days {
        for visit in 0..plan.visits {
            world.act((day.day - 1) * DAY + visit * DAY / plan.visits, |camp| camp.visit(day))?;
        }
        progress();
    }
    let player = world.look(0, |camp| {
        let (level, bunicorns, stars) =
            (camp.trainer()?.level, camp.bunicorns()?.len() as i64, camp.bunicorn(None)?.traits.stars);
        Ok(Player {
            element: element.into(),
            level,
            stars,
            bunicorns,
            bur_made: days.iter().map(|day| day.bur_made).sum(),
        })
    })?;
    Ok((days, player))
}

impl Camp<'_> {
    fn visit(self, day: &mut Day) -> Result<()> {
        let (mut trainer, bunicorn) = (self.trainer()?, self.bunicorn(None)?.id);
        for _ in 0..MOST_FIGHTS_A_VISIT {
            if trainer.ready_in > 0 {
                break;
            }
            let fought = self.fight(None, Some(bunicorn), None)?;
            (day.fights, day.wins) = (day.fights + 1, day.wins + i64::from(fought.fight.won));
            day.bur_made += fought.fight.bur.coins();
            trainer = fought.trainer;
        }
        let price = self.bunicorn_price()?;
        if trainer.bur.units >= 2 * price.units && self.bunicorns()?.len() < MOST_BUNICORNS {
            self.buy_bunicorn()?;
            day.bur_spent += price.coins();
        }
        (day.mean_level, day.top_level) = (trainer.level as f64, trainer.level);
        Ok(())
    }
}
