//! The enemies on offer, and fighting one.

use serde::{Deserialize, Serialize};
use tiltyard::{Dice, Method, Outcome, Played};

use super::{ACCOUNT, Bunicorn, Camp, Stamina, Trainer};
use crate::error::refuse;
use crate::luck::Luck;
use crate::{Currency, Money, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    pub element: String,
    pub power: i64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    pub bunicorn: Bunicorn,
    /// The stamina that the prizes are for.
    pub stamina: i64,
    pub enemies: Vec<Choice>,
    /// The numbers, from 1, of the enemies that can be expected to pay the most BUR, and the most XP.
    pub best_for_bur: usize,
    pub best_for_xp: usize,
    /// Seconds until they change, if there is no fight first.
    pub changes_in: i64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    #[serde(flatten)]
    pub enemy: Enemy,
    #[serde(flatten)]
    pub method: Method,
    pub win: f64,
    /// What a win pays.
    pub xp: i64,
    pub bur: Money,
}

/// A fight as the save keeps it.
#[derive(Clone, Debug, Serialize)]
pub struct Fight {
    pub battle: i64,
    /// Seconds from the trainer's start.
    pub time: i64,
    pub bunicorn: i64,
    pub enemy: Enemy,
    pub stamina: i64,
    pub won: bool,
    pub xp: i64,
    pub bur: Money,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fought {
    #[serde(flatten)]
    pub fight: Fight,
    pub levels_gained: i64,
    /// As they are now.
    pub trainer: Trainer,
    pub played: Played,
}

#[derive(Deserialize)]
struct Prize {
    xp: i64,
    bur: f64,
}

#[derive(Serialize, Deserialize)]
struct Progress {
    level: i64,
    xp: i64,
}

impl Camp<'_> {
    /// The usual stamina for a fight, and its whole multiples.
    pub fn all_stakes(self) -> Result<Vec<i64>> {
        let (one, most): (i64, i64) =
            (self.turn.rules.constant("fight_stamina")?, self.turn.rules.constant("most_stakes")?);
        Ok((1..=most.min(1000)).map(|times| times.saturating_mul(one)).collect())
    }

    fn stakes(self, stamina: Option<i64>) -> Result<i64> {
        let allowed = self.all_stakes()?;
        match stamina.unwrap_or(self.turn.rules.constant("fight_stamina")?) {
            stamina if allowed.contains(&stamina) => Ok(stamina),
            stamina => {
                let allowed = allowed.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
                refuse(format!("a fight cannot take {stamina} stamina"), format!("spend one of {allowed}"))
            }
        }
    }

    /// With the seconds until they change. Their dice depend only on the hour and on the number of fights so far, so
    /// looking again, or with another bunicorn, draws no new ones.
    fn enemies(self, trainer: &Trainer, bunicorn: &Bunicorn) -> Result<(Vec<Enemy>, i64)> {
        let (age, period) = (self.age(self.now)?, self.turn.rules.constant::<i64>("offer_seconds")?.max(1));
        let fights = self.turn.number("SELECT max(battle) FROM fights", ())?;
        let dice =
            Dice::Seeded { seed: Luck::of(&[self.turn.seed, (age / period) as u64]).next(), number: fights as u64 };
        Ok((self.turn.rules.draw("offer", (trainer.fighter(), &bunicorn.traits), dice)?, period - age % period))
    }

    fn prize(self, trainer: &Trainer, bunicorn: &Bunicorn, enemy: &Enemy, stamina: i64) -> Result<(i64, Money)> {
        let Prize { xp, bur } = self.turn.rules.call("prize", (trainer.fighter(), &bunicorn.traits, enemy, stamina))?;
        Ok((xp, Currency::Bur.coins(bur)?))
    }

    pub fn offer(self, bunicorn: Option<i64>, stamina: Option<i64>) -> Result<Offer> {
        let (trainer, bunicorn, stamina) = (self.trainer()?, self.bunicorn(bunicorn)?, self.stakes(stamina)?);
        let (enemies, changes_in) = self.enemies(&trainer, &bunicorn)?;
        let enemies = enemies.into_iter().map(|enemy| {
            let (win, method) =
                self.turn.rules.chance("fight", (trainer.fighter(), &bunicorn.traits, &enemy), Outcome::Win)?;
            let (xp, bur) = self.prize(&trainer, &bunicorn, &enemy, stamina)?;
            Ok(Choice { enemy, method, win, xp, bur })
        });
        let enemies = enemies.collect::<Result<Vec<_>>>()?;
        let best = |pay: fn(&Choice) -> f64| {
            let expected =
                (1..=enemies.len()).rev().map(|number| (number, enemies[number - 1].win * pay(&enemies[number - 1])));
            expected.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(number, _)| number)
        };
        let (best_for_bur, best_for_xp) = (best(|choice| choice.bur.coins()), best(|choice| choice.xp as f64));
        Ok(Offer { bunicorn, stamina, enemies, best_for_bur, best_for_xp, changes_in })
    }

    /// The offer, which a fight by number will then hold to: if it has changed by that time, the fight is refused.
    pub fn look_over(self, bunicorn: Option<i64>, stamina: Option<i64>) -> Result<Offer> {
        let offer = self.offer(bunicorn, stamina)?;
        self.turn.run("UPDATE trainer SET seen = ?", [self.now + offer.changes_in]).map(|()| offer)
    }

    /// Fights the enemy with this number, from 1, or else the best for BUR.
    pub fn fight(self, enemy: Option<usize>, bunicorn: Option<i64>, stamina: Option<i64>) -> Result<Fought> {
        if enemy.is_some() && self.turn.number("SELECT seen <= ? FROM trainer", [self.now])? != 0 {
            return refuse("the enemies have changed since you looked", "see them again with `trainer enemies`");
        }
        let number = enemy.map_or_else(|| self.offer(bunicorn, stamina).map(|offer| offer.best_for_bur), Ok)?;
        self.turn.run("UPDATE trainer SET seen = NULL", ())?;
        self.fight_in_sight(number, bunicorn, stamina)
    }

    /// For a screen that keeps its own track of what it showed. Whoever has looked the enemies over must look again.
    pub fn fight_in_sight(self, number: usize, bunicorn: Option<i64>, stamina: Option<i64>) -> Result<Fought> {
        let (trainer, bunicorn, stamina) = (self.trainer()?, self.bunicorn(bunicorn)?, self.stakes(stamina)?);
        let (enemies, _) = self.enemies(&trainer, &bunicorn)?;
        let Some(enemy) = number.checked_sub(1).and_then(|at| enemies.get(at)) else {
            return refuse(format!("there is no enemy {number}"), format!("they run from 1 to {}", enemies.len()));
        };
        let rested = self.stamina()?;
        if rested.points < stamina {
            let minutes = (self.seconds_until(stamina)? + 59) / 60;
            let advice = format!(
                "{} has {} and this takes {stamina}; there will be enough in {minutes} min, which `trainer wait {minutes}m` skips",
                trainer.name, rested.points
            );
            return refuse("there is too little stamina", advice);
        }
        self.keep_stamina(Stamina { points: rested.points - stamina, ..rested })?;

        let (battle, played) = self.turn.fight("fight", (trainer.fighter(), &bunicorn.traits, enemy))?;
        let won = played.outcome == Some(Outcome::Win);
        let (xp, bur) =
            if won { self.prize(&trainer, &bunicorn, enemy, stamina)? } else { (0, Currency::Bur.units(0)) };
        let progress: Progress =
            self.turn.rules.call("trained", (Progress { level: trainer.level, xp: trainer.xp }, xp))?;
        self.turn.run("UPDATE trainer SET level = ?, xp = ?, seen = min(seen, 0)", [progress.level, progress.xp])?;
        self.turn.award(ACCOUNT, bur, "winning a fight", Some(battle))?;
        let row = (battle, bunicorn.id, &enemy.element, enemy.power, stamina, won, xp, bur.units);
        self.turn.run("INSERT INTO fights VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        let fight = Fight {
            battle,
            time: self.age(self.now)?,
            bunicorn: bunicorn.id,
            enemy: enemy.clone(),
            stamina,
            won,
            xp,
            bur,
        };
        Ok(Fought { fight, levels_gained: progress.level - trainer.level, trainer: self.trainer()?, played })
    }

    /// The last so many, oldest first.
    pub fn fights(self, most: i64) -> Result<Vec<Fight>> {
        let sql = "SELECT battle, time, bunicorn, element, power, stamina, won, xp, bur FROM fights JOIN battles ON id = battle
            ORDER BY battle DESC LIMIT ?";
        let fights = self.turn.all(sql, [most])?.into_iter().rev().map(
            |(battle, time, bunicorn, element, power, stamina, won, xp, bur)| {
                let (enemy, bur) = (Enemy { element, power }, Currency::Bur.units(bur));
                Ok(Fight { battle, time: self.age(time)?, bunicorn, enemy, stamina, won, xp, bur })
            },
        );
        fights.collect()
    }
}
