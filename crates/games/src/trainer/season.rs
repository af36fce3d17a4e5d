//! A season played by computer trainers, and what its designer would ask of it.
//!
//! Their habits are ours: at each visit a player spends all the stamina that there is on the enemies that pay best, and
//! then buys a bunicorn if that leaves half the purse.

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
const MOST_PLAYERS: usize = 10_000;
const MOST_DAYS: i64 = 10_000;
const MOST_VISITS: i64 = 288;
/// A player stops buying bunicorns at this many.
const MOST_BUNICORNS: usize = 30;
/// A changed pack could make fights free, and a visit must still end.
const MOST_FIGHTS_A_VISIT: usize = 1000;

impl Season {
    /// `progress` is told how many players are done.
    pub fn play(pack: &Pack, plan: SeasonPlan, progress: &mut dyn FnMut(i64)) -> Result<Season> {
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
        let (mut days, mut players) =
            ((1..=plan.days).map(|day| Day { day, ..Day::default() }).collect::<Vec<_>>(), Vec::new());
        for number in 0..plan.players {
            let element = elements.iter().cycle().nth(number).map_or("", String::as_str);
            let seed = Luck::of(&[plan.seed, number as u64]).next();
            let (mut world, mut bur_made) =
                (World::in_memory(pack, Start { name: "A player", element, seed, clock: 0 })?, 0.0);
            for day in &mut days {
                let (midnight, mut level) = ((day.day - 1) * DAY, 0);
                for visit in 0..plan.visits {
                    level = world.act(midnight + visit * DAY / plan.visits, |camp| camp.visit(day, &mut bur_made))?;
                }
                (day.mean_level, day.top_level) = (day.mean_level + level as f64, day.top_level.max(level));
            }
            players.push(world.look(0, |camp| {
                let (level, bunicorns) = (camp.trainer()?.level, camp.bunicorns()?.len() as i64);
                Ok(Player {
                    element: element.into(),
                    level,
                    stars: camp.bunicorn(None)?.traits.stars,
                    bunicorns,
                    bur_made,
                })
            })?);
            progress(number as i64 + 1);
        }
        days.iter_mut().for_each(|day| day.mean_level /= plan.players as f64);
        Ok(Season { days, players })
    }
}

impl Camp<'_> {
    /// Adds what happens to the day's counts and the player's own, and gives the level that is reached.
    fn visit(self, day: &mut Day, bur_made: &mut f64) -> Result<i64> {
        let (mut trainer, bunicorn) = (self.trainer()?, self.bunicorn(None)?.id);
        for _ in 0..MOST_FIGHTS_A_VISIT {
            if trainer.ready_in > 0 {
                break;
            }
            let fought = self.fight(None, Some(bunicorn), None)?;
            (day.fights, day.wins) = (day.fights + 1, day.wins + i64::from(fought.fight.won));
            day.bur_made += fought.fight.bur.coins();
            *bur_made += fought.fight.bur.coins();
            trainer = fought.trainer;
        }
        let price = self.bunicorn_price()?;
        if trainer.bur.units >= 2 * price.units && self.bunicorns()?.len() < MOST_BUNICORNS {
            self.buy_bunicorn()?;
            day.bur_spent += price.coins();
        }
        Ok(trainer.level)
    }
}
