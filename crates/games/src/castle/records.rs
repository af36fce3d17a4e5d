//! The ranking, and past matches.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Realm, Trainer};
use crate::{Currency, Money, Result};

#[derive(Clone, Debug, Serialize)]
pub struct Rank {
    #[serde(flatten)]
    pub trainer: Trainer,
    pub attacks_won: i64,
    pub attacks: i64,
    pub defences_won: i64,
    pub defences: i64,
    /// All that the trainer's matches have paid.
    pub earned: Money,
    pub hill: Option<i64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Match {
    pub battle: i64,
    pub day: i64,
    pub hill: i64,
    pub owner: String,
    pub challenger: String,
    /// Whether the castle won, and whether it fell.
    pub held: bool,
    pub fell: bool,
}

impl Realm<'_> {
    /// Ours: by matches won, and then by EMON earned.
    pub fn ranking(self) -> Result<Vec<Rank>> {
        let rows = self.0.all(
            "SELECT id, name, is_computer, coalesce(attacks_won, 0), coalesce(attacks, 0), coalesce(defences_won, 0),
                coalesce(defences, 0), coalesce(earned, 0), (SELECT hill FROM castles WHERE owner = trainers.id AND ended IS NULL)
            FROM trainers
            LEFT JOIN (SELECT challenger, sum(NOT held) AS attacks_won, count(*) AS attacks FROM matches GROUP BY 1) ON challenger = id
            LEFT JOIN (SELECT owner, sum(wins) AS defences_won, sum(wins + losses) AS defences FROM castles GROUP BY 1) ON owner = id
            LEFT JOIN (SELECT payee, sum(units) AS earned FROM ledger WHERE battle IS NOT NULL GROUP BY 1) ON payee = id
            ORDER BY coalesce(attacks_won, 0) + coalesce(defences_won, 0) DESC, earned DESC, id",
            (),
        )?;
        let ranks =
            rows.into_iter().map(|(id, name, computer, attacks_won, attacks, defences_won, defences, earned, hill)| {
                let (trainer, earned) = (Trainer { id, name, computer }, Currency::Emon.units(earned));
                Rank { trainer, attacks_won, attacks, defences_won, defences, earned, hill }
            });
        Ok(ranks.collect())
    }

    /// The day on which a trainer's last castle fell or was taken down.
    pub fn last_castle_ended(self, owner: &Trainer) -> Result<Option<i64>> {
        Ok(Some(self.0.number("SELECT max(ended) FROM castles WHERE owner = ?", [owner.id])?).filter(|day| *day > 0))
    }

    /// Its number, or 0.
    pub fn last_battle(self) -> Result<i64> {
        self.0.number("SELECT max(id) FROM battles", ())
    }

    /// The last so many after some battle that one trainer had a part in, or anyone. Oldest first.
    pub fn matches(self, trainer: Option<&Trainer>, after: i64, most: i64) -> Result<Vec<Match>> {
        self.matches_among(trainer, after.saturating_add(1)..=i64::MAX, most)
    }

    pub fn match_of(self, battle: i64) -> Result<Option<Match>> {
        Ok(self.matches_among(None, battle..=battle, 1)?.pop())
    }

    /// What a battle paid a trainer.
    pub fn prize(self, battle: i64, trainer: &Trainer) -> Result<Option<Money>> {
        let paid =
            self.0.first("SELECT currency, units FROM ledger WHERE battle = ? AND payee = ?", [battle, trainer.id])?;
        Ok(paid.map(|(currency, units)| Money { currency, units }))
    }

    fn matches_among(self, trainer: Option<&Trainer>, battles: RangeInclusive<i64>, most: i64) -> Result<Vec<Match>> {
        let rows = self.0.all(
            "SELECT battle, time, hill, owners.name, challengers.name, held, fell
            FROM matches JOIN battles ON battles.id = battle JOIN castles ON castles.id = castle
            JOIN trainers AS owners ON owners.id = owner JOIN trainers AS challengers ON challengers.id = challenger
            WHERE (?1 IS NULL OR ?1 IN (owner, challenger)) AND battle BETWEEN ?2 AND ?3 ORDER BY battle DESC LIMIT ?4",
            (trainer.map(|trainer| trainer.id), battles.start(), battles.end(), most),
        )?;
        let matches = rows.into_iter().rev();
        Ok(matches
            .map(|(battle, day, hill, owner, challenger, held, fell)| Match {
                battle,
                day,
                hill,
                owner,
                challenger,
                held,
                fell,
            })
            .collect())
    }
}
