//! A live battle as text: which rules it is for, its arguments, its dice and its choices. `docs/saves.md` has the format.
//!
//! It holds no registers, so it means the same whatever a later release makes of the rules. Loading plays it again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tiltyard_lang::stored::Datum;
use tiltyard_lang::{bare_rules, suggest};
use xxhash_rust::xxh3::Xxh3;

use super::Battle;
use super::dice::{BattleDice, Roll, Source};
use crate::{Answer, Error, Pack};

const FORMAT: &str = "tiltyard battle";
const VERSION: u64 = 1;

/// A hash of each rules file and of each table's sheet, by its name.
pub type Identity = BTreeMap<String, String>;

/// Numbers are text here, since a tool that reformats JSON may round those of 64 bits.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: String,
    version: u64,
    rules: Identity,
    settings: Vec<String>,
    battle: String,
    arguments: Vec<String>,
    /// `seeded`, `scripted`, or `hosted`.
    dice: String,
    seed: String,
    number: String,
    /// The script, or all that the host's dice have given.
    answers: Vec<String>,
    max_steps: String,
    choices: Vec<String>,
    /// A hash of all the rest.
    check: String,
}

/// Hashes texts one after another, each after its length.
#[derive(Default)]
struct Digest(Xxh3);

impl Digest {
    fn text(&mut self, text: &str) {
        self.0.update(&(text.len() as u64).to_le_bytes());
        self.0.update(text.as_bytes());
    }

    fn texts<'t>(&mut self, texts: impl ExactSizeIterator<Item = &'t String>) {
        self.text(&texts.len().to_string());
        texts.for_each(|text| self.text(text));
    }

    fn data(&mut self, data: &[Datum]) {
        self.text(&data.len().to_string());
        data.iter().for_each(|datum| match datum {
            Datum::Blank => self.text("blank"),
            Datum::Bool(truth) => self.text(&format!("bool {truth}")),
            Datum::Int(number) => self.text(&format!("float {}", (*number as f64).to_bits())),
            Datum::Float(number) => self.text(&format!("float {}", (number + 0.0).to_bits())),
            Datum::Text(text) => self.text(&format!("text {text}")),
            Datum::List(items) => self.data(items),
        });
    }

    fn of(write: impl FnOnce(&mut Digest)) -> String {
        let mut digest = Digest::default();
        write(&mut digest);
        format!("{:016x}", digest.0.digest())
    }
}

impl Saved {
    fn digest(&self) -> String {
        Digest::of(|digest| {
            digest.texts(self.rules.keys());
            digest.texts(self.rules.values());
            [&self.settings, &self.arguments, &self.answers, &self.choices]
                .into_iter()
                .for_each(|it| digest.texts(it.iter()));
            digest.texts([&self.battle, &self.dice, &self.seed, &self.number, &self.max_steps].into_iter());
        })
    }

    fn read(text: &str) -> Result<Saved, Error> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let saved: Saved = match serde_json::from_str(text) {
            Ok(Label { format, .. }) if format != FORMAT => {
                return Err(Error::plain("this is not a saved battle", format!("its `format` is not \"{FORMAT}\"")));
            }
            Ok(Label { version, .. }) if version > VERSION => {
                let advice =
                    format!("this Tiltyard reads up to version {VERSION}; a newer save needs a newer Tiltyard");
                return Err(Error::plain(format!("this saved battle is of version {version}"), advice));
            }
            _ => serde_json::from_str(text).map_err(|why| damaged(why.to_string()))?,
        };
        match saved.version == VERSION && saved.check == saved.digest() {
            true => Ok(saved),
            false => Err(damaged("it has been changed since it was saved")),
        }
    }

    fn refuse_other_rules(&self, pack: &Pack) -> Result<(), Error> {
        let refuse = |why: String| {
            Err(Error::plain(
                "this battle was saved for other rules",
                format!("{why}; load it with the pack that it was saved with"),
            ))
        };
        // A file may have been renamed.
        let lacking = |these: &Identity, those: &Identity| {
            let names = these
                .iter()
                .filter(|(_, hash)| those.values().all(|other| other != *hash))
                .map(|(name, _)| name.as_str());
            Some(suggest::listed(names)).filter(|names| !names.is_empty())
        };
        let own = pack.identity()?;
        let settings = |all: &[String]| {
            if all.is_empty() { "none".into() } else { suggest::listed(all.iter().map(String::as_str)) }
        };
        match (lacking(&self.rules, own), lacking(own, &self.rules)) {
            (Some(names), _) => refuse(format!("this pack's {names} differs, or is missing")),
            (_, Some(names)) => refuse(format!("its pack did not have {names}")),
            _ if self.settings != pack.settings => refuse(format!(
                "its settings were {}, and this pack's are {}",
                settings(&self.settings),
                settings(&pack.settings)
            )),
            _ => Ok(()),
        }
    }
}

fn damaged(why: impl Into<String>) -> Error {
    Error::plain("this saved battle is damaged", why)
}

fn parsed<T: std::str::FromStr>(text: &str) -> Result<T, Error> {
    text.parse().map_err(|_| damaged(format!("\"{text}\" has no place in it")))
}

impl Battle {
    /// The battle as a short text of JSON, which [`Pack::resume`] loads in this release and in every later one. It holds
    /// the dice and any pick that is held, so keep it from the players.
    pub fn save(&self) -> Result<String, Error> {
        let (call, BattleDice { seed, number, source }) = (self.call(), &self.dice);
        let (dice, answers) = match source {
            Source::Stream(_) => ("seeded", &[][..]),
            Source::Listed { answers, roll, .. } => (if roll.is_some() { "hosted" } else { "scripted" }, &answers[..]),
        };
        let mut saved = Saved {
            format: FORMAT.into(),
            version: VERSION,
            rules: call.pack.identity()?.clone(),
            settings: call.pack.settings.clone(),
            battle: call.query.function.name.clone(),
            arguments: call.arguments.iter().flatten().map(ToString::to_string).collect(),
            dice: dice.into(),
            seed: seed.to_string(),
            number: number.to_string(),
            answers: answers.iter().map(Answer::to_string).collect(),
            max_steps: self.course.table.max_steps.to_string(),
            choices: self.replayed(self.picks()).1.choices,
            check: String::new(),
        };
        saved.check = saved.digest();
        Ok(serde_json::to_string(&saved).expect("it has only text for keys"))
    }
}

impl Pack {
    /// Loads what [`Battle::save`] gave. The pack must have the same rules, sheets and settings, but for their comments
    /// and their layout.
    pub fn resume(&self, saved: &str) -> Result<Battle, Error> {
        self.resumed(saved, None)
    }

    /// The same for a battle that has the host's dice. `roll` is asked only for what is still to come.
    pub fn resume_with(
        &self,
        saved: &str,
        roll: impl FnMut(i64, i64) -> i64 + Send + 'static,
    ) -> Result<Battle, Error> {
        self.resumed(saved, Some(Arc::new(Mutex::new(roll))))
    }

    fn resumed(&self, saved: &str, roll: Option<Roll>) -> Result<Battle, Error> {
        let saved = Saved::read(saved)?;
        saved.refuse_other_rules(self)?;
        let (seed, number) = (parsed(&saved.seed)?, parsed(&saved.number)?);
        let source = match (saved.dice.as_str(), &roll) {
            ("hosted", None) => {
                return Err(Error::plain("this battle was saved with the host's dice", "give them again to load it"));
            }
            ("seeded" | "scripted", Some(_)) => {
                return Err(Error::plain("this battle was saved with dice of its own", "load it without the host's"));
            }
            ("seeded", _) => Source::Stream(tiltyard_engine::dice::Stream::new(seed, number)),
            ("hosted" | "scripted", _) => Source::Listed {
                answers: saved.answers.iter().map(|it| parsed(it)).collect::<Result<_, _>>()?,
                used: 0,
                roll: None,
            },
            (other, _) => return Err(damaged(format!("there are no dice called \"{other}\""))),
        };
        let astray = |error: Error| error.with_note("the saved battle cannot be played up to where it stood".into());
        let call = self.battle(Some(&saved.battle), &saved.arguments).map_err(astray)?;
        let mut battle =
            Battle::start(&call, BattleDice { seed, number, source }, parsed(&saved.max_steps)?).map_err(astray)?;
        saved.choices.into_iter().try_for_each(|option| battle.choose(option).map(drop)).map_err(astray)?;
        roll.into_iter().for_each(|roll| battle.dice.hand_to(roll));
        Ok(battle)
    }

    fn identity(&self) -> Result<&Identity, Error> {
        let identity = self.memo.identity.get_or_init(|| {
            let contents = self.program.contents()?;
            let rules =
                contents.rules.into_iter().map(|(name, text)| (name, Digest::of(|it| it.text(&bare_rules(&text)))));
            let sheets = contents.sheets.into_iter().map(|(name, columns)| {
                let hash = Digest::of(|digest| {
                    digest.text(&name);
                    digest.texts(columns.keys());
                    columns.values().for_each(|cells| digest.data(cells));
                });
                (name, hash)
            });
            Ok(rules.chain(sheets).collect())
        });
        identity.as_ref().map_err(Error::clone)
    }
}
