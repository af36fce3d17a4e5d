//! The days of a world that people play, in which the computer trainers keep the hills manned. Their habits are ours.
//!
//! By the published rules a brick costs more than it pays out, so every castle that falls leaves the world poorer. The
//! computer trainers therefore save up, and fight their equals. When that is not enough, another joins, as anyone may.

use super::hills::BATTLERS;
use super::{Castle, MOST_COMPUTERS, Monster, Realm, Species, Team, Trainer};
use crate::error::refuse;
use crate::luck::Luck;
use crate::{Currency, Result};

/// A wait is one action, and keeps every other player out until it is over.
const LONGEST_WAIT: i64 = 100;
/// A computer trainer buys a monster only if that leaves it the price of so many castles.
const RESERVE: i64 = 3;
/// They leave alone so many castles that a newcomer beats this often or more, and look for them among the weakest few.
const KEPT_FOR_NEWCOMERS: usize = 2;
const WITHIN_REACH: f64 = 0.5;
const WEAKEST: usize = 4;

impl Realm<'_> {
    /// Lets so many days go by, in which the computer trainers play.
    pub fn wait(self, days: i64) -> Result<()> {
        if !(1..=LONGEST_WAIT).contains(&days) {
            return refuse("that is no time to wait", format!("wait from 1 to {LONGEST_WAIT} days"));
        }
        let starters = self.0.rules.constant::<Vec<Species>>("starters")?;
        let newcomer = starters.iter().map(|it| self.specimen(&it.name)).collect::<Result<Vec<_>>>()?;
        (0..days).try_for_each(|_| self.pass_day(&newcomer))
    }

    /// `newcomer` has the monsters that a new trainer can expect.
    fn pass_day(self, newcomer: &[Monster]) -> Result<()> {
        let (day, species, manned) = (self.day()?, self.species()?, self.hills_to_man()?);
        let mut luck = Luck::of(&[self.0.seed, day as u64]);
        let computers = self.computers(&mut luck)?;
        computers.iter().try_for_each(|trainer| self.tend(trainer, &species, RESERVE, &mut luck))?;

        // The guards of those castles stay at home, or they would soon outgrow a newcomer.
        let easy = self.within_reach(newcomer)?;
        let spared: Vec<i64> = easy.iter().map(|castle| castle.hill).collect();
        let abroad = computers.iter().filter(|trainer| easy.iter().all(|castle| castle.owner != **trainer));
        let raiders = self.raiders(abroad.take(manned.max(1)))?;
        for (trainer, team) in &raiders {
            let seen = self.scout(trainer, &spared, &mut luck)?;
            if let Some(equal) = seen.iter().min_by_key(|castle| castle.team.power().abs_diff(team.power())) {
                self.attack(trainer, equal.hill, team)?;
            }
        }
        for castle in self.castles_of(false)? {
            // In a small world there may be nobody else to visit a person's castle.
            let visitors = if raiders.is_empty() { &self.raiders(&computers)? } else { &raiders };
            if let Some((trainer, _)) = luck.pick(visitors) {
                self.attack(trainer, castle.hill, &self.match_for(trainer, &castle)?)?;
            }
        }

        self.0.set_time(day.saturating_add(1))?;
        for trainer in &computers {
            if self.hills_of(true)?.len() < manned {
                self.go_building(trainer, &mut luck)?;
            }
        }
        let standing = self.hills_of(true)?.len();
        let is_wanted = 4 * standing < 3 * manned || (easy.is_empty() && standing < manned + KEPT_FOR_NEWCOMERS);
        if is_wanted && manned > 0 && computers.len() < MOST_COMPUTERS && self.could_build(newcomer)? {
            self.go_building(&self.enrol_computer()?, &mut luck)?;
        }
        Ok(())
    }

    /// As many as they began with, which leaves half the hills for people.
    fn hills_to_man(self) -> Result<usize> {
        let sql = "SELECT count(DISTINCT owner) FROM castles JOIN trainers ON trainers.id = owner WHERE is_computer AND built = 1";
        Ok(self.0.number(sql, ())?.min((self.hill_count()? + 1) / 2) as usize)
    }

    /// Those of the computer trainers, or those of people.
    fn hills_of(self, computers: bool) -> Result<Vec<(i64,)>> {
        let sql = "SELECT hill FROM castles JOIN trainers ON trainers.id = owner WHERE is_computer = ? AND ended IS NULL ORDER BY hill";
        self.0.all(sql, [computers])
    }

    fn castles_of(self, computers: bool) -> Result<Vec<Castle>> {
        self.hills_of(computers)?.into_iter().filter_map(|(hill,)| self.castle_on(hill).transpose()).collect()
    }

    /// The three of a trainer's monsters that are the fairest match for a castle.
    fn match_for(self, trainer: &Trainer, castle: &Castle) -> Result<Team> {
        let monsters = self.squad(trainer)?;
        let teams = monsters.windows(BATTLERS).map(|three| Team { battlers: three.into(), supporters: Vec::new() });
        teams.min_by_key(|team| team.power().abs_diff(castle.team.power())).map_or_else(|| self.usual_team(trainer), Ok)
    }

    fn within_reach(self, newcomer: &[Monster]) -> Result<Vec<Castle>> {
        if newcomer.len() < BATTLERS {
            return Ok(Vec::new());
        }
        let (mut castles, mut easy) = (self.castles_of(true)?, Vec::new());
        castles.sort_by_key(|castle| castle.team.power());
        for castle in castles.into_iter().take(WEAKEST) {
            if easy.len() < KEPT_FOR_NEWCOMERS && self.best_of(newcomer, &castle)?.1 >= WITHIN_REACH {
                easy.push(castle);
            }
        }
        Ok(easy)
    }

    /// Whether a new trainer would have the monsters, the money and a hill for a castle.
    fn could_build(self, newcomer: &[Monster]) -> Result<bool> {
        let can_pay = |currency: Currency| -> Result<bool> {
            Ok(self.first_purse(currency)?.units >= self.castle_price(self.least_bricks()?, currency)?.units)
        };
        Ok(newcomer.len() >= BATTLERS
            && !self.free_hills()?.is_empty()
            && (can_pay(Currency::Ether)? || can_pay(Currency::Emon)?))
    }
}
