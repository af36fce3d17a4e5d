//! Bunicorn: one trainer, their bunicorns, and the enemies on offer. Its time is counted in seconds.

mod fights;
mod season;

use std::path::Path;

use serde::{Deserialize, Serialize};
use tiltyard::Pack;

use crate::error::refuse;
use crate::rules::Rules;
use crate::save::{Game, Save, Turn, from_json, to_json};
use crate::{Currency, Error, Ledger, Money, Replayed, Result};
pub use fights::{Choice, Enemy, Fight, Fought, Offer};
pub use season::{Day, Player, Season, SeasonPlan};

const GAME: Game = Game {
    name: "trainer",
    start: "start",
    functions: &["fight", "offer", "prize", "base_power", "power_at", "level_cost", "trained", "rested", "seconds_until", "new_bunicorn"],
    tables: "
        CREATE TABLE trainer (
            element TEXT NOT NULL, level INTEGER NOT NULL, xp INTEGER NOT NULL, stamina INTEGER NOT NULL,
            stamina_seconds INTEGER NOT NULL, started INTEGER NOT NULL, skipped INTEGER NOT NULL, seen INTEGER
        ) STRICT;
        CREATE TABLE bunicorns (id INTEGER PRIMARY KEY, traits TEXT NOT NULL) STRICT;
        CREATE TABLE fights (
            battle INTEGER PRIMARY KEY REFERENCES battles, bunicorn INTEGER NOT NULL REFERENCES bunicorns, element TEXT NOT NULL,
            power INTEGER NOT NULL, stamina INTEGER NOT NULL, won INTEGER NOT NULL, xp INTEGER NOT NULL, bur INTEGER NOT NULL
        ) STRICT;
    ",
    later_tables: "",
};

/// The trainer's own.
const ACCOUNT: i64 = 1;
/// About 3,000 years. No clock runs past it, so that sums of times cannot overflow.
pub const LAST_SECOND: i64 = 100_000_000_000;

/// Whether a pack has all the functions that this game calls.
pub fn fits(pack: &Pack) -> bool {
    GAME.fits(pack)
}

/// Those that a trainer can have.
pub fn elements(pack: &Pack) -> Result<Vec<String>> {
    Rules::new(pack.clone(), GAME.functions)?.constant("ring")
}

/// A length of time, rounded up to a minute.
pub fn span(seconds: i64) -> String {
    let minutes = (seconds + 59) / 60;
    let parts = [(minutes / 1440, "d"), (minutes / 60 % 24, "h"), (minutes % 60, "min")];
    let parts: Vec<String> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, unit)| format!("{count} {unit}")).collect();
    if parts.is_empty() { "no time".into() } else { parts.join(" ") }
}

pub struct World(Save);

/// The world during one action or one look, at one moment.
#[derive(Clone, Copy)]
pub struct Camp<'c> {
    turn: Turn<'c>,
    now: i64,
}

/// Who a new trainer is, and when they start.
#[derive(Clone, Copy, Debug)]
pub struct Start<'s> {
    pub name: &'s str,
    pub element: &'s str,
    pub seed: u64,
    pub clock: i64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Trainer {
    pub name: String,
    pub element: String,
    pub level: i64,
    pub power: i64,
    /// Towards the next level, and what that takes: 0 at the last.
    pub xp: i64,
    pub next_level: i64,
    pub stamina: i64,
    pub most_stamina: i64,
    /// Seconds until there is enough for a fight, and until it is full.
    pub ready_in: i64,
    pub full_in: i64,
    pub bur: Money,
}

#[derive(Clone, Debug, Serialize)]
pub struct Bunicorn {
    pub id: i64,
    #[serde(flatten)]
    pub traits: Traits,
    /// The Player Base Power that it gives the trainer.
    pub base_power: f64,
}

/// A bunicorn as the pack knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Traits {
    pub element: String,
    pub stars: i64,
    pub attributes: Vec<Attribute>,
    pub bonus: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribute {
    pub element: String,
    pub value: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Stamina {
    points: i64,
    seconds: i64,
}

impl Bunicorn {
    /// Rounded down, as the game shows it.
    pub fn whole_power(&self) -> f64 {
        (self.base_power + 1e-9).floor()
    }
}

impl Trainer {
    /// As the pack's fight takes it.
    fn fighter(&self) -> serde_json::Value {
        serde_json::json!({"name": self.name, "element": self.element, "level": self.level})
    }
}

impl World {
    /// A new trainer in a new file, with full stamina and a first bunicorn.
    pub fn start(path: &Path, pack: &Pack, start: Start) -> Result<World> {
        Save::create(path, &GAME, pack, start.seed, |turn| begin(turn, start)).map(World)
    }

    pub fn in_memory(pack: &Pack, start: Start) -> Result<World> {
        let mut save = Save::in_memory(&GAME, pack, start.seed)?;
        save.act(|turn| begin(turn, start))?;
        Ok(World(save))
    }

    pub fn open(path: &Path) -> Result<World> {
        Save::open(path, &GAME).map(World)
    }

    /// Does all of an action or none of it. `clock` is the time in seconds, from any start that stays the same.
    pub fn act<T>(&mut self, clock: i64, action: impl FnOnce(Camp) -> Result<T>) -> Result<T> {
        self.0.act(|turn| {
            let camp = Camp::at(turn, clock)?;
            camp.keep_stamina(camp.stamina()?)?;
            action(camp)
        })
    }

    pub fn look<T>(&mut self, clock: i64, look: impl FnOnce(Camp) -> Result<T>) -> Result<T> {
        self.0.look(|turn| look(Camp::at(turn, clock)?))
    }
}

fn begin(turn: Turn, Start { name, element, clock, .. }: Start) -> Result<()> {
    let elements: Vec<String> = turn.rules.constant("ring")?;
    let Some(element) = elements.iter().find(|known| known.eq_ignore_ascii_case(element)) else {
        return refuse(
            format!("a trainer's element cannot be {element}"),
            format!("choose one of {}", elements.join(", ")),
        );
    };
    let (now, stamina) = (clock.clamp(0, LAST_SECOND), turn.rules.constant::<i64>("most_stamina")?);
    if turn.rules.constant::<i64>("fight_stamina")? > stamina {
        return refuse(
            "a trainer could never have the stamina for a fight",
            "keep `fight_stamina` within `most_stamina`",
        );
    }
    turn.enrol(name, false)?;
    turn.run("INSERT INTO trainer VALUES (?, 1, 0, ?, 0, ?, 0, NULL)", (element, stamina, now))?;
    turn.set_time(now)?;
    let camp = Camp { turn, now };
    // Looking at the first enemies calls most of the pack, so one that does not fit the game is refused now.
    camp.offer(Some(camp.hatch()?.id), None).map(drop)
}

impl<'c> Camp<'c> {
    /// The world's time never goes back, whatever the clock does.
    fn at(turn: Turn<'c>, clock: i64) -> Result<Camp<'c>> {
        let skipped = turn.number("SELECT skipped FROM trainer", ())?;
        Ok(Camp { turn, now: clock.saturating_add(skipped).max(turn.time()?).clamp(0, LAST_SECOND) })
    }

    /// The rules that it was started with.
    pub fn pack(self) -> &'c Pack {
        &self.turn.rules.pack
    }

    pub fn seed(self) -> u64 {
        self.turn.seed
    }

    /// Seconds since the trainer started.
    fn age(self, time: i64) -> Result<i64> {
        Ok(time.saturating_sub(self.turn.number("SELECT started FROM trainer", ())?))
    }

    fn stamina(self) -> Result<Stamina> {
        let (points, seconds) = self.turn.first("SELECT stamina, stamina_seconds FROM trainer", ())?.unwrap_or((0, 0));
        self.turn.rules.call("rested", (Stamina { points, seconds }, self.now.saturating_sub(self.turn.time()?)))
    }

    fn keep_stamina(self, Stamina { points, seconds }: Stamina) -> Result<()> {
        self.turn.run("UPDATE trainer SET stamina = ?, stamina_seconds = ?", [points, seconds])?;
        self.turn.set_time(self.now)
    }

    /// How long it takes to have so much stamina.
    pub fn seconds_until(self, points: i64) -> Result<i64> {
        self.turn.rules.call("seconds_until", (self.stamina()?, points))
    }

    pub fn trainer(self) -> Result<Trainer> {
        let row = self.turn.first("SELECT name, element, level, xp FROM trainers, trainer", ())?;
        let (name, element, level, xp): (_, _, i64, _) = row.ok_or_else(|| Error::damaged("it has no trainer"))?;
        let (rules, most_stamina) = (self.turn.rules, self.turn.rules.constant("most_stamina")?);
        Ok(Trainer {
            name,
            element,
            level,
            xp,
            power: rules.call("power_at", [level])?,
            next_level: rules.call("level_cost", [level])?,
            stamina: self.stamina()?.points,
            most_stamina,
            ready_in: self.seconds_until(rules.constant("fight_stamina")?)?,
            full_in: self.seconds_until(most_stamina)?,
            bur: self.turn.balance(ACCOUNT, Currency::Bur)?,
        })
    }

    /// Moves the world's clock on by so many seconds, or until there is stamina for a fight. Gives the seconds, and the
    /// trainer after them.
    pub fn wait(self, seconds: Option<i64>) -> Result<(i64, Trainer)> {
        let seconds = seconds.map_or_else(|| self.trainer().map(|trainer| trainer.ready_in), Ok)?;
        if !(0..=LAST_SECOND - self.now).contains(&seconds) {
            return refuse("that is too long to wait", "the world's clock ends after some 3,000 years");
        }
        self.turn.run("UPDATE trainer SET skipped = skipped + ?", [seconds])?;
        let later = Camp { now: self.now + seconds, ..self };
        later.keep_stamina(later.stamina()?)?;
        Ok((seconds, later.trainer()?))
    }

    pub fn bunicorns(self) -> Result<Vec<Bunicorn>> {
        self.bunicorns_numbered(None)
    }

    /// The one with this number, or all.
    fn bunicorns_numbered(self, id: Option<i64>) -> Result<Vec<Bunicorn>> {
        let sql = "SELECT id, traits FROM bunicorns WHERE ?1 IS NULL OR id = ?1 ORDER BY id";
        let (trainer, rows) = (self.trainer()?.fighter(), self.turn.all(sql, [id])?);
        let bunicorns = rows.into_iter().map(|(id, traits): (i64, String)| {
            let traits: Traits = from_json(&traits)?;
            Ok(Bunicorn { id, base_power: self.turn.rules.call("base_power", (&trainer, &traits))?, traits })
        });
        bunicorns.collect()
    }

    /// The one with this number, or else the one with the most stars and then the most power.
    pub fn bunicorn(self, id: Option<i64>) -> Result<Bunicorn> {
        let fitting = self.bunicorns_numbered(id)?.into_iter();
        match fitting.max_by(|a, b| a.traits.stars.cmp(&b.traits.stars).then(a.base_power.total_cmp(&b.base_power))) {
            Some(bunicorn) => Ok(bunicorn),
            None => refuse(
                format!("there is no bunicorn #{}", id.unwrap_or(1)),
                format!("yours run from 1 to {}", self.bunicorns()?.len()),
            ),
        }
    }

    fn hatch(self) -> Result<Bunicorn> {
        let traits: Traits = self.turn.rules.draw("new_bunicorn", [0; 0], self.turn.dice(self.turn.fresh_roll()?))?;
        self.bunicorn(Some(self.turn.insert("INSERT INTO bunicorns (traits) VALUES (?)", [to_json(&traits)])?))
    }

    pub fn bunicorn_price(self) -> Result<Money> {
        Currency::Bur.coins(self.turn.rules.constant("bunicorn_bur")?)
    }

    pub fn buy_bunicorn(self) -> Result<Bunicorn> {
        self.turn.charge(ACCOUNT, self.bunicorn_price()?, "a bunicorn")?;
        self.hatch()
    }

    /// Its last so many entries, with their times counted from the trainer's start.
    pub fn ledger(self, most: i64) -> Result<Ledger> {
        let mut ledger = self.turn.ledger(None, most)?;
        for entry in &mut ledger.entries {
            entry.time = self.age(entry.time)?;
        }
        Ok(ledger)
    }

    pub fn replay(self, battle: i64) -> Result<Replayed> {
        self.turn.replay(battle)
    }
}
