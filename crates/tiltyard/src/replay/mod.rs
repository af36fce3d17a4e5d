//! A recorded battle: one JSON file with its own rules and sheets, its dice, and all that happened.

mod version_1;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use tiltyard_lang::suggest::grouped;

use crate::battle::refuse_long;
use crate::stored::StoredPack;
use crate::{Answer, Battle, Call, Dice, Error, Pack, PlayOptions, Played};

const FORMAT: &str = "tiltyard replay";
const VERSION: u64 = 2;

/// A recorded battle, which can be checked long after its pack has changed.
#[derive(Clone, Debug)]
pub struct Replay {
    stored: Stored<StoredPack>,
    /// For one that was migrated: its pack as the same sheets are read now, if they are.
    reread: Option<StoredPack>,
}

/// The format, which `docs/commands.md` describes. Its versions differ in how they hold the pack.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored<P> {
    format: String,
    version: u64,
    battle: String,
    arguments: Vec<String>,
    settings: Vec<String>,
    dice: StoredDice,
    /// What the players chose, in order.
    #[serde(default)]
    choices: Vec<String>,
    max_steps: String,
    outcome: Json,
    tracks: Json,
    events: Vec<Json>,
    events_left_out: u64,
    #[serde(alias = "files")]
    pack: P,
}

/// Numbers are text here, since a tool that reformats JSON may round those of 64 bits.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredDice {
    Seeded { seed: String, number: String },
    Scripted { script: Vec<String> },
}

/// The first thing in a replay that is not what its rules and dice give.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `event 3` or `the outcome`.
    pub what: String,
    /// Which event, from 1, if it is one.
    pub event: Option<usize>,
    /// What the file says.
    pub recorded: String,
    /// What really happens.
    pub played: String,
}

/// What playing a replay again has shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Its rules and dice give exactly this battle.
    Verified(Played),
    /// They gave this battle when it was recorded, but it hung on a fault that has since been mended, such as a
    /// float's rounding. The difference is the first thing that goes another way now.
    Mended(Played, Difference),
    /// They do not give it, and never did.
    Altered(Difference),
}

impl Replay {
    /// Plays a battle, and gives its record too.
    pub fn record(call: &Call, options: &PlayOptions) -> Result<(Replay, Played), Error> {
        if call.arguments.is_none() {
            return Err(Error::plain("only a battle can be recorded", "this is an expression"));
        }
        refuse_long(options.max_steps, "a replay")?;
        let played = call.play(options)?;
        Ok((Replay::of_played(call, options, &played)?, played))
    }

    /// The record of a live battle as far as it has been played. It holds the choices, so it needs no player to be verified.
    pub fn of(battle: &Battle) -> Result<Replay, Error> {
        Replay::of_played(battle.call(), &battle.options(), &battle.played())
    }

    fn of_played(call: &Call, options: &PlayOptions, played: &Played) -> Result<Replay, Error> {
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            battle: call.query.function.name.clone(),
            arguments: call.arguments.iter().flatten().map(ToString::to_string).collect(),
            settings: call.pack.settings.clone(),
            dice: match &options.dice {
                Dice::Seeded { seed, number } => {
                    StoredDice::Seeded { seed: seed.to_string(), number: number.to_string() }
                }
                Dice::Scripted(answers) => {
                    StoredDice::Scripted { script: answers.iter().map(Answer::to_string).collect() }
                }
            },
            choices: played.choices.clone(),
            max_steps: options.max_steps.to_string(),
            outcome: json(&played.outcome),
            tracks: tracks(played),
            events: played.events.iter().map(json).collect(),
            events_left_out: played.events_left_out,
            pack: StoredPack::of(&call.pack)?,
        };
        let replay = Replay { stored, reread: None };
        refuse_large(replay.to_json().as_bytes(), "this battle's record")?;
        Ok(replay)
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", json(&self.stored))
    }

    /// Reads a replay from the disk.
    pub fn load(path: impl AsRef<Path>) -> Result<Replay, Error> {
        let path = path.as_ref();
        let bytes = crate::files::read_file(path, LARGEST)
            .map_err(|why| Error::plain(format!("cannot read `{}`", path.display()), why))?;
        Replay::parse(&bytes, &format!("`{}`", path.display()))
    }

    /// Reads a replay from its text.
    pub fn from_json(text: &str) -> Result<Replay, Error> {
        Replay::parse(text.as_bytes(), "this")
    }

    fn parse(bytes: &[u8], name: &str) -> Result<Replay, Error> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let damaged = |why: serde_json::Error| Error::plain(format!("{name} is a damaged replay"), why.to_string());
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        refuse_large(bytes, name)?;
        let foreign = |why: String| {
            Error::plain(
                format!("{name} is not a replay"),
                format!("{why}; a replay is the record of one battle that was played"),
            )
        };
        match serde_json::from_slice(bytes).map_err(|error| foreign(error.to_string()))? {
            Label { format, .. } if format != FORMAT => Err(foreign(format!("its `format` is not \"{FORMAT}\""))),
            Label { version: 1, .. } => version_1::migrated(serde_json::from_slice(bytes).map_err(damaged)?),
            Label { version: VERSION, .. } => {
                Ok(Replay { stored: serde_json::from_slice(bytes).map_err(damaged)?, reread: None })
            }
            Label { version, .. } => Err(Error::plain(
                format!("{name} is a replay of version {version}"),
                format!("this Tiltyard reads up to version {VERSION}; a newer file needs a newer Tiltyard"),
            )),
        }
    }

    /// The battle's arguments, as they were given.
    pub fn arguments(&self) -> &[String] {
        &self.stored.arguments
    }

    /// Gives the battle if it really went as the file says, and otherwise the first thing that was altered.
    pub fn verify(&self) -> Result<Result<Played, Difference>, Error> {
        Ok(match self.verdict()? {
            Verdict::Verified(played) | Verdict::Mended(played, _) => Ok(played),
            Verdict::Altered(difference) => Err(difference),
        })
    }

    /// Plays the battle again by the file's own rules and dice, and compares the two.
    pub fn verdict(&self) -> Result<Verdict, Error> {
        let Stored { pack, settings, .. } = &self.stored;
        let compare_now = |are_same| self.compare(&self.reread.as_ref().unwrap_or(pack).open(settings)?, are_same);
        let first = match compare_now(same_bits) {
            Ok(Ok(played)) => return Ok(Verdict::Verified(played)),
            other => other,
        };
        let Some(Ok(Ok(recorded))) = pack.as_first_played(settings, |pack| self.compare(pack, same_bits)) else {
            return Ok(first?.map_or_else(Verdict::Altered, Verdict::Verified));
        };
        Ok(match compare_now(same_digits).unwrap_or_else(|error| Err(self.ended_by(&error))) {
            Ok(_) => Verdict::Verified(recorded),
            Err(difference) => Verdict::Mended(recorded, difference),
        })
    }

    fn compare(&self, pack: &Pack, are_same: SameNumbers) -> Result<Result<Played, Difference>, Error> {
        let stored = &self.stored;
        let dice = match &stored.dice {
            StoredDice::Seeded { seed, number } => {
                Dice::Seeded { seed: parsed(seed, "seed")?, number: parsed(number, "number")? }
            }
            StoredDice::Scripted { script } => {
                Dice::Scripted(script.iter().map(|answer| parsed(answer, "script")).collect::<Result<_, _>>()?)
            }
        };
        let choices = stored.choices.iter().map(|option| option.as_str().into()).collect();
        let options =
            PlayOptions { choices, max_steps: parsed(&stored.max_steps, "max_steps")?, ..PlayOptions::new(dice) };
        refuse_long(options.max_steps, "a replay")?;
        let call = pack.battle(Some(&stored.battle), &stored.arguments)?;
        let played = call.play_script_alone(&options).map_err(|error| self.ended_by(&error));
        Ok(played.and_then(|played| self.difference(&played, are_same).map_or(Ok(played), Err)))
    }

    /// Only a battle that met no error is ever recorded.
    fn ended_by(&self, error: &Error) -> Difference {
        let played = format!("error: {}", error.title());
        Difference { what: "the outcome".into(), event: None, recorded: shown(&self.stored.outcome), played }
    }

    fn difference(&self, played: &Played, are_same: SameNumbers) -> Option<Difference> {
        let stored = &self.stored;
        for position in 0..stored.events.len().max(played.events.len()) {
            let (recorded, actual) =
                (stored.events.get(position).unwrap_or(&Json::Null), json(&played.events.get(position)));
            if !same(recorded, &actual, are_same) {
                // The text alone is the plainest way to show it, unless the change is elsewhere.
                let [recorded, played] = [recorded, &actual]
                    .map(|event| if recorded["text"] == actual["text"] { shown(event) } else { shown(&event["text"]) });
                return Some(Difference {
                    what: format!("event {}", position + 1),
                    event: Some(position + 1),
                    recorded,
                    played,
                });
            }
        }
        let rest = [
            ("the choices", json(&stored.choices), json(&played.choices)),
            ("the outcome", stored.outcome.clone(), json(&played.outcome)),
            ("the tracks", stored.tracks.clone(), tracks(played)),
            ("the count of events left out", json(&stored.events_left_out), json(&played.events_left_out)),
        ];
        let (what, recorded, played) =
            rest.into_iter().find(|(_, recorded, played)| !same(recorded, played, are_same))?;
        Some(Difference { what: what.into(), event: None, recorded: shown(&recorded), played: shown(&played) })
    }
}

const LARGEST: u64 = 128 << 20;
/// A value takes far more memory than it does text. A list or an object counts as five.
const MOST_VALUES: usize = 5_000_000;
/// The pack is counted apart, since a list of its cells takes no more than one of them.
const MOST_IN_THE_PACK: usize = 6_000_000;

/// About how many values a text of JSON has, if a list counts as so many.
fn values_in(json: &[u8], list: usize) -> usize {
    let (mut values, mut is_text, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_text = !is_text,
            b',' if !is_text => values += 1,
            b'[' if !is_text => values += list,
            b'{' if !is_text => values += 5,
            _ => {}
        }
    }
    values
}

fn refuse_large(json: &[u8], name: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Outline<'j> {
        #[serde(borrow)]
        pack: &'j RawValue,
    }
    let pack = serde_json::from_slice::<Outline>(json).map_or(&[][..], |outline| outline.pack.get().as_bytes());
    let rest = values_in(json, 5) - values_in(pack, 5);
    if rest <= MOST_VALUES && values_in(pack, 1) <= MOST_IN_THE_PACK && json.len() as u64 <= LARGEST {
        return Ok(());
    }
    let [log, sheets] = [MOST_VALUES, MOST_IN_THE_PACK].map(|most| grouped(most as u64));
    let why = format!(
        "the limit is {} MB, {log} values in the log, and {sheets} in the sheets; log less, or use smaller sheets",
        LARGEST >> 20
    );
    Err(Error::plain(format!("{name} is too large for a replay"), why))
}

fn json(thing: &impl Serialize) -> Json {
    serde_json::to_value(thing).unwrap_or_default()
}

fn tracks(played: &Played) -> Json {
    Json::Object(played.tracks.iter().map(|(name, value)| (name.clone(), json(value))).collect())
}

fn parsed<T: std::str::FromStr>(text: &str, field: &str) -> Result<T, Error> {
    text.parse().map_err(|_| Error::plain("this replay is damaged", format!("its `{field}` cannot be \"{text}\"")))
}

fn shown(json: &Json) -> String {
    match json {
        Json::Null => "nothing".into(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

type SameNumbers = fn(f64, f64) -> bool;

fn same_bits(a: f64, b: f64) -> bool {
    a == b
}

/// Whether a log shows them alike.
fn same_digits(a: f64, b: f64) -> bool {
    tiltyard_lang::Value::Float(a).to_string() == tiltyard_lang::Value::Float(b).to_string()
}

/// `2.0` and `2` are one number, since a tool that reformats JSON may write either.
fn same(a: &Json, b: &Json, are_same: SameNumbers) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| are_same(a, b))
        }
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b, are_same)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| same(a, b, are_same)))
        }
        _ => a == b,
    }
}
