//! Capturing monsters, seeing them and transforming them.

use serde::{Deserialize, Serialize};
use tiltyard::Dice;

use super::{Realm, Trainer};
use crate::error::refuse;
use crate::save::{from_json, to_json};
use crate::{Currency, Money, Result};

/// In the order of [`Card::stats`].
pub const STATS: [&str; 6] = ["HP", "PA", "PD", "SA", "SD", "SP"];
/// Middling rolls are the mean of so many.
const SPECIMENS: u64 = 100;

/// As the pack has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Species {
    pub name: String,
    pub types: Vec<String>,
    pub base: Vec<i64>,
    pub step: Vec<i64>,
    pub ancestors: Vec<String>,
    pub gason: bool,
    pub legendary: bool,
    pub transforms_at: i64,
    /// Its next form, or nothing.
    pub becomes: String,
    /// In ether. One with no price cannot be captured.
    pub price: f64,
    /// Whether it was invented for this pack.
    #[serde(default)]
    pub ours: bool,
}

/// What the pack makes of a monster's species, rolls and EXP.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub types: Vec<String>,
    pub level: i64,
    pub stats: Vec<i64>,
    pub power: i64,
    /// The EXP at which its next level starts, or 0 at the last.
    pub next_level: i64,
    pub can_transform: bool,
    /// To a computer trainer, in ether.
    pub worth: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Monster {
    pub id: i64,
    pub owner: String,
    pub species: String,
    pub rolls: Vec<i64>,
    pub exp: i64,
    #[serde(flatten)]
    pub card: Card,
    /// The hill on which it stands guard.
    pub guards: Option<i64>,
}

/// A monster as the pack's battles take it.
#[derive(Clone, Serialize)]
pub(super) struct Fighter<'f> {
    name: String,
    species: &'f str,
    level: i64,
    rolls: &'f [i64],
    exp: i64,
}

impl Monster {
    /// Such as `Pudde #12`.
    pub fn name(&self) -> String {
        format!("{} #{}", self.species, self.id)
    }

    pub(super) fn fighter(&self) -> Fighter<'_> {
        Fighter { name: self.name(), species: &self.species, level: self.card.level, rolls: &self.rolls, exp: self.exp }
    }
}

impl Realm<'_> {
    pub fn species(self) -> Result<Vec<Species>> {
        self.0.rules.constant("species")
    }

    /// Those that fit a test of one number, in the order in which they were captured.
    fn monsters_where(self, test: &str, number: i64) -> Result<Vec<Monster>> {
        let sql = format!(
            "SELECT monsters.id, name, species, rolls, exp, hill FROM monsters JOIN trainers ON trainers.id = monsters.owner
            LEFT JOIN guards ON monster = monsters.id LEFT JOIN castles ON castles.id = castle WHERE {test} ORDER BY monsters.id"
        );
        let rows: Vec<(i64, String, String, String, i64, Option<i64>)> = self.0.all(&sql, [number])?;
        let monsters = rows.into_iter().map(|(id, owner, species, rolls, exp, guards)| {
            let rolls: Vec<i64> = from_json(&rolls)?;
            Ok(Monster {
                card: self.0.rules.call("card", (&species, &rolls, exp))?,
                id,
                owner,
                species,
                rolls,
                exp,
                guards,
            })
        });
        monsters.collect()
    }

    pub fn monsters(self, owner: &Trainer) -> Result<Vec<Monster>> {
        self.monsters_where("monsters.owner = ?", owner.id)
    }

    pub fn monster(self, id: i64) -> Result<Monster> {
        let found = self.monsters_where("monsters.id = ?", id)?.pop();
        found.map_or_else(|| refuse(format!("there is no monster #{id}"), "`castle monsters` lists yours"), Ok)
    }

    pub(super) fn own_monster(self, owner: &Trainer, id: i64) -> Result<Monster> {
        match self.monster(id)? {
            monster if monster.owner == owner.name => Ok(monster),
            other => refuse(
                format!("{} belongs to {}", other.name(), other.owner),
                format!("choose one of {}'s own", owner.name),
            ),
        }
    }

    /// A trainer's monster that is not on guard, and so can be `moved`: traded or transformed.
    pub(super) fn free_monster(self, owner: &Trainer, id: i64, moved: &str) -> Result<Monster> {
        let monster = self.own_monster(owner, id)?;
        match monster.guards {
            Some(hill) => refuse(
                format!("{} is on guard on hill {hill}, so it cannot be {moved}", monster.name()),
                "it is free once that castle falls or is taken down",
            ),
            None => Ok(monster),
        }
    }

    /// As one of a species would be when captured, with middling rolls. It belongs to nobody.
    pub fn specimen(self, species: &str) -> Result<Monster> {
        let mut totals = vec![0; STATS.len()];
        for number in 0..SPECIMENS {
            let rolls: Vec<i64> = self.0.rules.draw("fresh_rolls", [0; 0], Dice::Seeded { seed: 0, number })?;
            totals.iter_mut().zip(rolls).for_each(|(total, roll)| *total += roll);
        }
        let rolls: Vec<i64> = totals.into_iter().map(|total| total / SPECIMENS as i64).collect();
        let exp = self.0.rules.constant("first_exp")?;
        let card = self.0.rules.call("card", (species, &rolls, exp))?;
        Ok(Monster { id: 0, owner: String::new(), species: species.into(), rolls, exp, card, guards: None })
    }

    /// A new individual, with fresh rolls.
    pub(super) fn hatch(self, owner: &Trainer, species: &str) -> Result<Monster> {
        let rolls: Vec<i64> = self.0.rules.draw("fresh_rolls", [0; 0], self.0.dice(self.0.fresh_roll()?))?;
        let row = (owner.id, species, to_json(&rolls), self.0.rules.constant::<i64>("first_exp")?);
        self.monster(self.0.insert("INSERT INTO monsters (owner, species, rolls, exp) VALUES (?, ?, ?, ?)", row)?)
    }

    /// Gives the monster and what it cost.
    pub fn capture(self, owner: &Trainer, species: &str, currency: Currency) -> Result<(Monster, Money)> {
        let all = self.species()?;
        let found = all
            .iter()
            .find(|it| it.name == species)
            .or_else(|| all.iter().find(|it| it.name.to_lowercase() == species.to_lowercase()));
        let Some(species) = found else {
            let start: String = species.to_lowercase().chars().take(3).collect();
            let meant = all
                .iter()
                .find(|it| it.name.to_lowercase().starts_with(&start))
                .map(|it| format!("did you mean {}? ", it.name));
            return refuse(
                format!("there is no species named {species}"),
                meant.unwrap_or_default() + "`castle species` lists them",
            );
        };
        if species.price == 0.0 {
            let earlier = all.iter().find(|earlier| earlier.becomes == species.name);
            let advice = earlier.map_or("it has no price".into(), |it| {
                format!("{} transforms into it at level {}", it.name, it.transforms_at)
            });
            return refuse(format!("{} cannot be captured", species.name), advice);
        }
        let price = self.price_in(species.price, currency)?;
        self.0.charge(owner.id, price, &format!("capturing {}", species.name))?;
        Ok((self.hatch(owner, &species.name)?, price))
    }

    /// The monster is gone, and a new individual of its next form takes its place.
    pub fn transform(self, owner: &Trainer, id: i64) -> Result<Monster> {
        let monster = self.free_monster(owner, id, "transformed")?;
        let species = self.species()?.into_iter().find(|it| it.name == monster.species && !it.becomes.is_empty());
        let Some(Species { becomes, transforms_at, .. }) = species else {
            return refuse(format!("{} has no next form", monster.species), "`castle species` shows which have one");
        };
        if !monster.card.can_transform {
            let title = format!("{} is only level {}", monster.name(), monster.card.level);
            return refuse(title, format!("it can transform into {becomes} from level {transforms_at}"));
        }
        self.drop_offers(id)?;
        self.0.run("DELETE FROM monsters WHERE id = ?", [id])?;
        self.hatch(owner, &becomes)
    }
}
