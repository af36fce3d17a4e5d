//! A recorded battle: one JSON file with its own rules and sheets, its dice, and all that happened.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tiltyard_lang::suggest::grouped;

use crate::call::Subject;
use crate::{Answer, Call, Dice, Error, Pack, PlayOptions, Played};

const FORMAT: &str = "tiltyard replay";
const VERSION: u64 = 1;

/// A recorded battle, which can be checked long after its pack has changed.
#[derive(Clone, Debug)]
pub struct Replay(Stored);

/// Version 1 of the format. `docs/commands.md` describes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u64,
    battle: String,
    arguments: Vec<String>,
    settings: Vec<String>,
    dice: StoredDice,
    max_steps: String,
    outcome: Json,
    tracks: Json,
    events: Vec<Json>,
    events_left_out: u64,
    files: BTreeMap<String, StoredFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredFile {
    Text(String),
    /// A workbook, or text that is not UTF-8.
    Bytes {
        base64: String,
    },
}

impl StoredFile {
    fn of(bytes: &[u8]) -> StoredFile {
        String::from_utf8(bytes.into())
            .map_or_else(|_| StoredFile::Bytes { base64: STANDARD.encode(bytes) }, StoredFile::Text)
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>, Error> {
        match self {
            StoredFile::Text(text) => Ok(text.clone().into()),
            StoredFile::Bytes { base64 } => STANDARD
                .decode(base64)
                .map_err(|_| Error::plain("this replay is damaged", format!("its `{name}` is not base64"))),
        }
    }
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

impl Replay {
    /// Plays a battle, and gives its record too.
    pub fn record(call: &Call, options: &PlayOptions) -> Result<(Replay, Played), Error> {
        let Subject::Battle { name, arguments } = &call.subject else {
            return Err(Error::plain("only a battle can be recorded", "this is an expression"));
        };
        refuse_long(options.max_steps)?;
        let played = call.play(options)?;
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            battle: name.clone(),
            arguments: arguments.clone(),
            settings: call.pack.settings.clone(),
            dice: match &options.dice {
                Dice::Seeded { seed, number } => {
                    StoredDice::Seeded { seed: seed.to_string(), number: number.to_string() }
                }
                Dice::Scripted(answers) => {
                    StoredDice::Scripted { script: answers.iter().map(Answer::to_string).collect() }
                }
            },
            max_steps: options.max_steps.to_string(),
            outcome: json(&played.outcome),
            tracks: tracks(&played),
            events: played.events.iter().map(json).collect(),
            events_left_out: played.events_left_out,
            files: call.pack.files().map(|(name, bytes)| (name.into(), StoredFile::of(bytes))).collect(),
        };
        let replay = Replay(stored);
        refuse_large(replay.to_json().as_bytes(), "this battle's record")?;
        Ok((replay, played))
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", json(&self.0))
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
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        refuse_large(bytes, name)?;
        let foreign = |why: String| {
            Error::plain(
                format!("{name} is not a replay"),
                format!("{why}; a replay is written by `play --record FILE`"),
            )
        };
        match serde_json::from_slice(bytes).map_err(|error| foreign(error.to_string()))? {
            Label { format, .. } if format != FORMAT => Err(foreign(format!("its `format` is not \"{FORMAT}\""))),
            Label { version: VERSION, .. } => serde_json::from_slice(bytes)
                .map(Replay)
                .map_err(|error| Error::plain(format!("{name} is a damaged replay"), error.to_string())),
            Label { version, .. } => Err(Error::plain(
                format!("{name} is a replay of version {version}"),
                format!("this Tiltyard reads version {VERSION}; a newer file needs a newer Tiltyard"),
            )),
        }
    }

    /// The battle's arguments, as they were given.
    pub fn arguments(&self) -> &[String] {
        &self.0.arguments
    }

    /// Plays the battle again by the file's own rules and dice, and compares the two.
    pub fn verify(&self) -> Result<Result<Played, Difference>, Error> {
        let stored = &self.0;
        let dice = match &stored.dice {
            StoredDice::Seeded { seed, number } => {
                Dice::Seeded { seed: parsed(seed, "seed")?, number: parsed(number, "number")? }
            }
            StoredDice::Scripted { script } => {
                Dice::Scripted(script.iter().map(|answer| parsed(answer, "script")).collect::<Result<_, _>>()?)
            }
        };
        let options = PlayOptions { dice, max_steps: parsed(&stored.max_steps, "max_steps")? };
        refuse_long(options.max_steps)?;
        let files = stored.files.iter().map(|(name, file)| Ok((name, file.bytes(name)?)));
        let call = Pack::from_files(files.collect::<Result<Vec<_>, Error>>()?)?
            .with_settings(&stored.settings)?
            .battle(Some(&stored.battle), &stored.arguments)?;
        let played = match call.play(&options) {
            Ok(played) => played,
            // Only a battle that met no error is ever recorded.
            Err(error) => {
                let played = error.to_string().lines().next().unwrap_or_default().into();
                return Ok(Err(Difference {
                    what: "the outcome".into(),
                    event: None,
                    recorded: shown(&stored.outcome),
                    played,
                }));
            }
        };
        Ok(self.difference(&played).map_or(Ok(played), Err))
    }

    fn difference(&self, played: &Played) -> Option<Difference> {
        let stored = &self.0;
        for position in 0..stored.events.len().max(played.events.len()) {
            let (recorded, actual) =
                (stored.events.get(position).unwrap_or(&Json::Null), json(&played.events.get(position)));
            if !same(recorded, &actual) {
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
            ("the outcome", stored.outcome.clone(), json(&played.outcome)),
            ("the tracks", stored.tracks.clone(), tracks(played)),
            ("the count of events left out", json(&stored.events_left_out), json(&played.events_left_out)),
        ];
        let (what, recorded, played) = rest.into_iter().find(|(_, recorded, played)| !same(recorded, played))?;
        Some(Difference { what: what.into(), event: None, recorded: shown(&recorded), played: shown(&played) })
    }
}

const LARGEST: u64 = 128 << 20;
/// A value takes far more memory than it does text. A list or an object counts as five.
const MOST_VALUES: usize = 5_000_000;
/// The file says how long to play for, and it may come from anyone.
const MOST_STEPS: u64 = 100_000_000;

fn refuse_long(max_steps: u64) -> Result<(), Error> {
    let why = || format!("the most is {} steps, and this is {}", grouped(MOST_STEPS), grouped(max_steps));
    if max_steps <= MOST_STEPS { Ok(()) } else { Err(Error::plain("this step limit is too high for a replay", why())) }
}

fn refuse_large(json: &[u8], name: &str) -> Result<(), Error> {
    let (mut values, mut is_text, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_text = !is_text,
            b',' if !is_text => values += 1,
            b'[' | b'{' if !is_text => values += 5,
            _ => {}
        }
    }
    if values <= MOST_VALUES && json.len() as u64 <= LARGEST {
        return Ok(());
    }
    let why = format!("the limit is {} MB, or {} values", LARGEST >> 20, grouped(MOST_VALUES as u64));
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

/// Equality, except that `2.0` and `2` are one number: a tool that reformats JSON may write either.
fn same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}
