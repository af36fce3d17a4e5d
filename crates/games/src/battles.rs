//! Every battle is kept as its arguments and its dice, from which the save's own rules can play it again.

use serde::Serialize;
use tiltyard::tools::stored::StoredPack;
use tiltyard::{Outcome, Pack, PlayOptions, Played, Replay, Value, Verdict};

use crate::Result;
use crate::error::refuse;
use crate::rules::arguments;
use crate::save::{Turn, from_json, to_json};

pub struct Replayed {
    pub played: Played,
    pub arguments: Vec<Value>,
    /// Whether it came out as the save says it did.
    pub is_verified: bool,
    /// Whether it hung on a fault that has since been mended, and so would go another way now.
    pub is_mended: bool,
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
        let (arguments, options) = (from_json::<Vec<Value>>(&arguments)?, PlayOptions::new(self.dice(roll)));
        let record = |pack: &Pack| -> Result<Replayed> {
            let (replay, played) = Replay::record(&pack.function(&name)?.with_arguments(&arguments)?, &options)?;
            let (own_outcome, own_tracks) = ending(&played);
            Ok(Replayed {
                is_verified: own_outcome == outcome && own_tracks == tracks,
                is_mended: false,
                played,
                arguments: arguments.clone(),
                replay,
            })
        };
        let now = record(&self.rules.pack);
        if now.as_ref().is_ok_and(|now| now.is_verified) {
            return now;
        }
        // The battle may hang on a fault of the release that played it, and so may its pack's constants.
        let pack = &self.rules.pack;
        match StoredPack::of(pack)?.as_first_played(pack.settings(), record) {
            Some(Ok(then)) if then.is_verified => {
                Ok(Replayed { is_mended: matches!(then.replay.verdict()?, Verdict::Mended(..)), ..then })
            }
            _ => now,
        }
    }
}
