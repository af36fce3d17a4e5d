//! Every battle is kept as its arguments and its dice, from which the save's own rules can play it again.

use serde::Serialize;
use tiltyard::{Outcome, PlayOptions, Played, Replay, Value};

use crate::Result;
use crate::error::refuse;
use crate::rules::arguments;
use crate::save::{Turn, from_json, to_json};

pub struct Replayed {
    pub played: Played,
    /// Whether it came out as the save says it did.
    pub is_verified: bool,
    /// The same battle as a file that stands alone.
    pub replay: Replay,
}

fn ending(played: &Played) -> (&'static str, String) {
    (played.outcome.map_or("", Outcome::name), to_json(&Value::Record(played.tracks.clone())))
}

impl Turn<'_> {
    /// Plays one of the pack's battles with fresh dice, and gives its number in the save too.
    pub fn fight(&self, name: &str, tuple: impl Serialize) -> Result<(i64, Played)> {
        let (arguments, roll) = (arguments(tuple), self.fresh_roll()?);
        let played = self.rules.play(name, &arguments, self.dice(roll))?;
        let (outcome, tracks) = ending(&played);
        let sql = "INSERT INTO battles (time, name, arguments, roll, outcome, tracks) VALUES (?, ?, ?, ?, ?, ?)";
        Ok((self.insert(sql, (self.time()?, name, to_json(&arguments), roll, outcome, tracks))?, played))
    }

    pub fn replay(&self, battle: i64) -> Result<Replayed> {
        let stored = self.first("SELECT name, arguments, roll, outcome, tracks FROM battles WHERE id = ?", [battle])?;
        let Some((name, arguments, roll, outcome, tracks)): Option<(String, String, i64, String, String)> = stored
        else {
            let advice = match self.number("SELECT max(id) FROM battles", ())? {
                0 => "none has been fought yet".into(),
                last => format!("they run from 1 to {last}"),
            };
            return refuse(format!("there is no battle {battle}"), advice);
        };
        let call = self.rules.pack.function(&name)?.with_arguments(&from_json::<Vec<Value>>(&arguments)?)?;
        let (replay, played) = Replay::record(&call, &PlayOptions::new(self.dice(roll)))?;
        Ok(Replayed { is_verified: ending(&played) == (&outcome, tracks), played, replay })
    }
}
