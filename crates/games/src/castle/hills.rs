//! Building castles, attacking them and taking them down.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard::{Outcome, Played, Value};

use super::{Monster, Realm, Trainer};
use crate::error::refuse;
use crate::{Currency, Money, Result};

#[derive(Clone, Debug, Serialize)]
pub struct Team {
    /// In the order in which they fight.
    pub battlers: Vec<Monster>,
    pub supporters: Vec<Monster>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hill {
    pub hill: i64,
    pub castle: Option<Castle>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Castle {
    #[serde(skip)]
    id: i64,
    pub hill: i64,
    pub owner: Trainer,
    /// Those that are left, honor bricks among them.
    pub bricks: i64,
    #[serde(flatten)]
    pub tally: Tally,
    pub earned: Money,
    /// The day on which it was built.
    pub built: i64,
    #[serde(flatten)]
    pub team: Team,
}

/// A castle as the pack knows it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tally {
    pub bought: i64,
    pub wins: i64,
    pub losses: i64,
}

/// What a castle's wins can still bring, up to [`Prospects::FURTHEST`] of them.
#[derive(Clone, Copy, Debug)]
pub struct Prospects {
    pub paid_wins: i64,
    /// For all of those.
    pub pay: Money,
    pub wins_to_a_brick: Option<i64>,
}

impl Prospects {
    pub const FURTHEST: i64 = 1000;
}

#[derive(Deserialize)]
struct Settlement {
    castle: Tally,
    owner_emon: f64,
    challenger_emon: f64,
    standing: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Attack {
    pub battle: i64,
    /// Whether the challenger won.
    pub won: bool,
    /// The castle as it stood before.
    pub castle: Castle,
    /// Its bricks now, and whether it still stands.
    pub bricks: i64,
    pub standing: bool,
    pub owner_prize: Money,
    pub challenger_prize: Money,
    /// The match, whose outcome is the castle's.
    pub played: Played,
}

pub const BATTLERS: usize = 3;
pub(super) const SUPPORTERS: usize = 3;

impl Team {
    /// As the pack's match takes it.
    pub(super) fn fighters(&self) -> serde_json::Value {
        let [battlers, supporters] =
            [&self.battlers, &self.supporters].map(|side| side.iter().map(Monster::fighter).collect::<Vec<_>>());
        json!({"name": self.battlers.first().map(|first| &first.owner), "battlers": battlers, "supporters": supporters})
    }

    fn members(&self) -> impl Iterator<Item = &Monster> {
        self.battlers.iter().chain(&self.supporters)
    }

    pub fn power(&self) -> i64 {
        self.battlers.iter().map(|battler| battler.card.power).sum()
    }
}

impl Realm<'_> {
    /// Three battlers and up to three supporters, all different and all the trainer's own.
    pub fn team(self, owner: &Trainer, battlers: &[i64], supporters: &[i64]) -> Result<Team> {
        if battlers.len() != BATTLERS || supporters.len() > SUPPORTERS {
            let title = format!("a team has {BATTLERS} battlers and up to {SUPPORTERS} supporters");
            return refuse(title, format!("this one has {} and {}", battlers.len(), supporters.len()));
        }
        let own = |ids: &[i64]| ids.iter().map(|id| self.own_monster(owner, *id)).collect::<Result<Vec<_>>>();
        let team = Team { battlers: own(battlers)?, supporters: own(supporters)? };
        let twice =
            team.members().find(|one| team.members().filter(|other| other.id == one.id).count() > 1).map(Monster::name);
        twice.map_or(Ok(team), |name| refuse(format!("{name} is in the team twice"), "each monster can have one place"))
    }

    /// The team again as it is now, since it may have been chosen before this action began.
    fn mustered(self, owner: &Trainer, team: &Team) -> Result<Team> {
        let [battlers, supporters] =
            [&team.battlers, &team.supporters].map(|side| side.iter().map(|it| it.id).collect::<Vec<_>>());
        self.team(owner, &battlers, &supporters)
    }

    pub(super) fn hill_count(self) -> Result<i64> {
        self.0.rules.constant("hills")
    }

    pub fn hills(self) -> Result<Vec<Hill>> {
        (1..=self.hill_count()?).map(|hill| Ok(Hill { hill, castle: self.castle_on(hill)? })).collect()
    }

    /// Each hill that has a castle, with the id of its owner.
    pub(super) fn held_hills(self) -> Result<Vec<(i64, i64)>> {
        self.0.all("SELECT hill, owner FROM castles WHERE ended IS NULL ORDER BY hill", ())
    }

    pub(super) fn free_hills(self) -> Result<Vec<i64>> {
        let held = self.held_hills()?;
        Ok((1..=self.hill_count()?).filter(|hill| held.iter().all(|(taken, _)| taken != hill)).collect())
    }

    /// The hill of a trainer's castle.
    pub fn hill_of(self, owner: &Trainer) -> Result<Option<i64>> {
        Ok(self.held_hills()?.into_iter().find(|(_, id)| *id == owner.id).map(|(hill, _)| hill))
    }

    pub fn castle_on(self, hill: i64) -> Result<Option<Castle>> {
        let count = self.hill_count()?;
        if !(1..=count).contains(&hill) {
            return refuse(format!("there is no hill {hill}"), format!("they run from 1 to {count}"));
        }
        let sql = "SELECT castles.id, name, bought, wins, losses, earned, built FROM castles JOIN trainers ON trainers.id = owner
            WHERE hill = ? AND ended IS NULL";
        let Some((id, owner, bought, wins, losses, earned, built)): Option<(i64, String, _, _, _, _, _)> =
            self.0.first(sql, [hill])?
        else {
            return Ok(None);
        };
        let guards = self.0.all("SELECT monster FROM guards WHERE castle = ? ORDER BY place", [id])?;
        let mut battlers = guards.into_iter().map(|(monster,)| self.monster(monster)).collect::<Result<Vec<_>>>()?;
        if battlers.len() < BATTLERS {
            return Err(crate::Error::damaged(format!("the castle on hill {hill} has lost its guards")));
        }
        let (team, tally) =
            (Team { supporters: battlers.split_off(BATTLERS), battlers }, Tally { bought, wins, losses });
        let (owner, bricks) = (self.trainer(&owner)?, self.0.rules.call("bricks", [tally])?);
        Ok(Some(Castle { id, hill, owner, bricks, tally, earned: Currency::Emon.units(earned), built, team }))
    }

    /// The castle on a hill, if this trainer may attack it.
    pub fn target(self, challenger: &Trainer, hill: i64) -> Result<Castle> {
        match self.castle_on(hill)? {
            None => refuse(format!("there is no castle on hill {hill}"), "`castle hills` shows where they are"),
            Some(castle) if castle.owner == *challenger => {
                refuse("you cannot attack your own castle", "choose another hill")
            }
            Some(castle) => Ok(castle),
        }
    }

    pub fn least_bricks(self) -> Result<i64> {
        self.0.rules.constant("least_bricks")
    }

    pub fn brick_price(self, currency: Currency) -> Result<Money> {
        match currency {
            Currency::Emon => currency.coins(self.0.rules.constant("brick_emon")?),
            _ => self.price_in(self.0.rules.constant("brick_ether")?, currency),
        }
    }

    pub fn castle_price(self, bricks: i64, currency: Currency) -> Result<Money> {
        let least = self.least_bricks()?;
        if bricks < least {
            return refuse(
                format!("a castle needs at least {least} bricks"),
                format!("{bricks} is too few, and none can be added later"),
            );
        }
        self.brick_price(currency)?.times(bricks)
    }

    /// On the first free hill, if none is named. Gives the castle and what it cost.
    pub fn build(
        self,
        owner: &Trainer,
        hill: Option<i64>,
        team: &Team,
        bricks: i64,
        currency: Currency,
    ) -> Result<(Castle, Money)> {
        if let Some(own) = self.hill_of(owner)? {
            return refuse(
                format!("{} has a castle already, on hill {own}", owner.name),
                "a trainer may hold one; take it down first",
            );
        }
        let Some(&free) = self.free_hills()?.first() else {
            return refuse(
                format!("all {} hills are taken", self.hill_count()?),
                "attack a castle until it falls, or wait for one to",
            );
        };
        let hill = hill.unwrap_or(free);
        if let Some(castle) = self.castle_on(hill)? {
            return refuse(
                format!("hill {hill} has {}'s castle on it", castle.owner.name),
                format!("hill {free} is free"),
            );
        }
        let (cost, team) = (self.castle_price(bricks, currency)?, self.mustered(owner, team)?);
        self.0.charge(owner.id, cost, &format!("a castle of {bricks} bricks"))?;
        let row = (owner.id, hill, bricks, self.day()?);
        let id = self.0.insert(
            "INSERT INTO castles (owner, hill, bought, wins, losses, earned, built) VALUES (?, ?, ?, 0, 0, 0, ?)",
            row,
        )?;
        for (place, guard) in (0..).zip(team.members()) {
            self.drop_offers(guard.id)?;
            self.0.run("INSERT INTO guards VALUES (?, ?, ?)", [guard.id, id, place])?;
        }
        Ok((self.castle_on(hill)?.ok_or_else(|| crate::Error::damaged("the new castle is not there"))?, cost))
    }

    /// There is no refund.
    pub fn take_down(self, owner: &Trainer) -> Result<Castle> {
        let Some(castle) = self.hill_of(owner)?.map(|hill| self.castle_on(hill)).transpose()?.flatten() else {
            return refuse(format!("{} has no castle", owner.name), "`castle build` makes one");
        };
        self.end(&castle)?;
        Ok(castle)
    }

    fn end(self, castle: &Castle) -> Result<()> {
        self.0.run("DELETE FROM guards WHERE castle = ?", [castle.id])?;
        self.0.run("UPDATE castles SET ended = ? WHERE id = ?", [self.day()?, castle.id])
    }

    pub fn attack(self, challenger: &Trainer, hill: i64, team: &Team) -> Result<Attack> {
        let (castle, team) = (self.target(challenger, hill)?, self.mustered(challenger, team)?);
        let (battle, played) = self.0.fight("siege", (castle.team.fighters(), team.fighters()))?;
        for (side, track) in [(&castle.team, "castle_exp"), (&team, "challenger_exp")] {
            let gains = played.tracks.iter().find(|(name, _)| name == track).map(|(_, gains)| gains);
            for (place, battler) in (1usize..).zip(&side.battlers) {
                let gain =
                    gains.and_then(|gains| gains.field(&place.to_string())).and_then(Value::number).unwrap_or(0.0);
                self.0.run(
                    "UPDATE monsters SET exp = ? WHERE id = ?",
                    [battler.exp.saturating_add(gain as i64), battler.id],
                )?;
            }
        }

        let held = played.outcome != Some(Outcome::Loss);
        let Settlement { castle: tally, owner_emon, challenger_emon, standing } =
            self.0.rules.call("settle", (castle.tally, held))?;
        let (owner_prize, challenger_prize) =
            (Currency::Emon.coins(owner_emon)?, Currency::Emon.coins(challenger_emon)?);
        self.0.award(castle.owner.id, owner_prize, "holding a castle", Some(battle))?;
        self.0.award(challenger.id, challenger_prize, "winning an attack", Some(battle))?;
        let row = [tally.wins, tally.losses, owner_prize.units, castle.id];
        self.0.run("UPDATE castles SET wins = ?, losses = ?, earned = earned + ? WHERE id = ?", row)?;
        self.0
            .run("INSERT INTO matches VALUES (?, ?, ?, ?, ?)", (battle, castle.id, challenger.id, held, !standing))?;
        if !standing {
            self.end(&castle)?;
        }
        let bricks = self.0.rules.call("bricks", [tally])?;
        let attack = Attack { battle, won: !held, castle, bricks, standing, owner_prize, challenger_prize, played };
        self.tell_owner(challenger, &attack).map(|()| attack)
    }

    /// Found by settling one win after another, so that it is true of a changed pack too.
    pub fn prospects(self, mut tally: Tally) -> Result<Prospects> {
        let bricks: i64 = self.0.rules.call("bricks", [tally])?;
        let mut prospects = Prospects { paid_wins: 0, pay: Currency::Emon.units(0), wins_to_a_brick: None };
        for wins in 1..=Prospects::FURTHEST {
            let Settlement { castle, owner_emon, .. } = self.0.rules.call("settle", (tally, true))?;
            tally = castle;
            prospects.paid_wins += i64::from(owner_emon > 0.0);
            prospects.pay.units += Currency::Emon.coins(owner_emon)?.units;
            if prospects.wins_to_a_brick.is_none() && self.0.rules.call::<i64>("bricks", [tally])? > bricks {
                prospects.wins_to_a_brick = Some(wins);
            }
            if owner_emon == 0.0 && prospects.wins_to_a_brick.is_some() {
                break;
            }
        }
        Ok(prospects)
    }
}
