//! Etheremon Castle: trainers, their monsters, and the castles on the hills. Its time is counted in days.

mod advice;
mod computers;
mod days;
mod hills;
mod market;
mod monsters;
mod news;
mod records;
mod season;

use std::path::Path;

use serde::Serialize;
use tiltyard::Pack;

use crate::error::refuse;
use crate::save::{Game, Save, Turn};
use crate::{Currency, Ledger, Money, Replayed, Result};
pub use advice::Forecast;
pub use hills::{Attack, BATTLERS, Castle, Hill, Prospects, Tally, Team};
pub use market::{Offer, Terms};
pub use monsters::{Card, Monster, STATS, Species};
pub use news::News;
pub use records::{Match, Rank};
pub use season::{Day, Life, Season, SeasonPlan};

const GAME: Game = Game {
    name: "castle",
    start: "start",
    functions: &["siege", "bout", "battler", "match_chance", "card", "fresh_rolls", "bricks", "settle"],
    tables: "
        CREATE TABLE monsters (
            id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER NOT NULL REFERENCES trainers, species TEXT NOT NULL,
            rolls TEXT NOT NULL, exp INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX monsters_by_owner ON monsters (owner);
        CREATE TABLE castles (
            id INTEGER PRIMARY KEY, owner INTEGER NOT NULL REFERENCES trainers, hill INTEGER NOT NULL, bought INTEGER NOT NULL,
            wins INTEGER NOT NULL, losses INTEGER NOT NULL, earned INTEGER NOT NULL, built INTEGER NOT NULL, ended INTEGER
        ) STRICT;
        CREATE UNIQUE INDEX one_castle_a_hill ON castles (hill) WHERE ended IS NULL;
        CREATE UNIQUE INDEX one_castle_a_trainer ON castles (owner) WHERE ended IS NULL;
        CREATE TABLE guards (
            monster INTEGER PRIMARY KEY REFERENCES monsters, castle INTEGER NOT NULL REFERENCES castles, place INTEGER NOT NULL,
            UNIQUE (castle, place)
        ) STRICT;
        CREATE TABLE matches (
            battle INTEGER PRIMARY KEY REFERENCES battles, castle INTEGER NOT NULL REFERENCES castles,
            challenger INTEGER NOT NULL REFERENCES trainers, held INTEGER NOT NULL, fell INTEGER NOT NULL
        ) STRICT;
        CREATE TABLE offers (
            monster INTEGER PRIMARY KEY REFERENCES monsters, buyer INTEGER REFERENCES trainers,
            wanted INTEGER REFERENCES monsters, currency TEXT, units INTEGER
        ) STRICT;
    ",
    later_tables: "
        CREATE TABLE news (
            id INTEGER PRIMARY KEY AUTOINCREMENT, trainer INTEGER NOT NULL REFERENCES trainers, day INTEGER NOT NULL,
            text TEXT NOT NULL, is_good INTEGER NOT NULL, battle INTEGER REFERENCES battles
        ) STRICT;
    ",
};

/// How many computer trainers a world can have.
pub const MOST_COMPUTERS: usize = 500;
pub const USUAL_COMPUTERS: u16 = 12;

/// Whether a pack has all the functions that this game calls.
pub fn fits(pack: &Pack) -> bool {
    GAME.fits(pack)
}

pub struct World(Save);

/// The world during one action, or one look.
#[derive(Clone, Copy)]
pub struct Realm<'r>(Turn<'r>);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trainer {
    #[serde(skip)]
    id: i64,
    pub name: String,
    pub computer: bool,
}

impl World {
    /// A new world in a new file, in which so many computer trainers have already settled.
    pub fn start(path: &Path, pack: &Pack, seed: u64, computers: usize) -> Result<World> {
        Save::create(path, &GAME, pack, seed, |turn| Realm(turn).settle_computers(computers)).map(World)
    }

    pub fn in_memory(pack: &Pack, seed: u64, computers: usize) -> Result<World> {
        let mut world = World(Save::in_memory(&GAME, pack, seed)?);
        world.act(|realm| realm.settle_computers(computers))?;
        Ok(world)
    }

    pub fn open(path: &Path) -> Result<World> {
        Save::open(path, &GAME).map(World)
    }

    /// Does all of an action or none of it.
    pub fn act<T>(&mut self, action: impl FnOnce(Realm) -> Result<T>) -> Result<T> {
        self.0.act(|turn| action(Realm(turn)))
    }

    pub fn look<T>(&mut self, look: impl FnOnce(Realm) -> Result<T>) -> Result<T> {
        self.0.look(|turn| look(Realm(turn)))
    }
}

impl<'r> Realm<'r> {
    /// The rules that it was started with.
    pub fn pack(self) -> &'r Pack {
        &self.0.rules.pack
    }

    pub fn seed(self) -> u64 {
        self.0.seed
    }

    pub fn day(self) -> Result<i64> {
        self.0.time()
    }

    /// A new trainer, with a first purse and first monsters.
    pub fn join(self, name: &str) -> Result<Trainer> {
        self.enrol(name, false)
    }

    fn enrol(self, name: &str, computer: bool) -> Result<Trainer> {
        let (rules, trainer) =
            (self.0.rules, Trainer { id: self.0.enrol(name, computer)?, name: name.into(), computer });
        for currency in [Currency::Ether, Currency::Emon] {
            self.0.award(trainer.id, self.first_purse(currency)?, "a first purse", None)?;
        }
        for species in rules.constant::<Vec<Species>>("starters")? {
            self.hatch(&trainer, &species.name)?;
        }
        Ok(trainer)
    }

    fn first_purse(self, currency: Currency) -> Result<Money> {
        currency.coins(self.0.rules.constant(if currency == Currency::Ether { "first_ether" } else { "first_emon" })?)
    }

    /// In the order in which they joined.
    pub fn trainers(self) -> Result<Vec<Trainer>> {
        let rows = self.0.all("SELECT id, name, is_computer FROM trainers ORDER BY id", ())?;
        Ok(rows.into_iter().map(|(id, name, computer)| Trainer { id, name, computer }).collect())
    }

    /// Any trainer, by name.
    pub fn trainer(self, name: &str) -> Result<Trainer> {
        match self.0.trainer_like(name)? {
            Some((id, name, computer)) => Ok(Trainer { id, name, computer }),
            None => refuse(
                format!("there is no trainer named {name}"),
                "`castle ranking` lists them, and `castle join` adds one",
            ),
        }
    }

    /// The person who is playing: the one who is named, or the only one.
    pub fn player(self, name: Option<&str>) -> Result<Trainer> {
        let people: Vec<Trainer> = match name {
            Some(name) => vec![self.trainer(name)?],
            None => self.trainers()?.into_iter().filter(|trainer| !trainer.computer).collect(),
        };
        match &people[..] {
            [] => refuse("nobody has joined this world yet", "join it with `tiltyard castle join NAME`"),
            [only] if only.computer => {
                refuse(format!("{} is a computer trainer", only.name), "play as one who has joined")
            }
            [only] => Ok(only.clone()),
            [first, ..] => {
                refuse("several people play this world", format!("say who you are, as in `--as {}`", first.name))
            }
        }
    }

    /// The ether and the EMON.
    pub fn purse(self, trainer: &Trainer) -> Result<[Money; 2]> {
        Ok([self.0.balance(trainer.id, Currency::Ether)?, self.0.balance(trainer.id, Currency::Emon)?])
    }

    /// The last so many entries of one trainer, or of all.
    pub fn ledger(self, trainer: Option<&Trainer>, most: i64) -> Result<Ledger> {
        self.0.ledger(trainer.map(|trainer| trainer.id), most)
    }

    pub fn replay(self, battle: i64) -> Result<Replayed> {
        self.0.replay(battle)
    }

    /// What so much ether comes to in the currency that is chosen.
    pub fn price_in(self, ether: f64, currency: Currency) -> Result<Money> {
        match currency {
            Currency::Ether => currency.coins(ether),
            Currency::Emon => currency.coins(ether * self.0.rules.constant::<f64>("emon_for_an_ether")?),
            Currency::Bur => refuse("BUR is another game's money", "pay with ether or EMON"),
        }
    }
}
