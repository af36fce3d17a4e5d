//! Calling a pack's functions with the host's own values.

use std::collections::BTreeMap;
use std::sync::Arc;

use tiltyard_engine::dice::{Script, Stream};
use tiltyard_engine::play::{MAX_EVENTS, MAX_STEPS};
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::evaluate::{Evaluator, Halt, Reported};
use tiltyard_lang::math::Binary;
use tiltyard_lang::suggest::{counted, grouped};
use tiltyard_lang::tree::{Effects, ROUND_TRACKS};
use tiltyard_lang::{Diagnostic, Query, Type, Value as Tilt};

use crate::play::{event, refuse_unused};
use crate::value::by_key;
use crate::{Call, Dice, Error, Outcome, Pack, PlayOptions, Played, Value};

/// One of a pack's functions or battles, found once and cheap to call.
///
/// An argument that is a record may leave out the fields that have defaults. [`Value::Text`] stands for an enum's
/// value, for dice, or for the table's row of that name. Declared ranges apply, as they do to a sheet.
///
/// ```
/// use tiltyard::{Pack, Value};
///
/// let damage = Pack::load("duel")?.function("damage")?;
/// let ogre = Value::record([("name", "Ogre".into()), ("hp", 200.into()), ("atk", 40.into())]);
/// assert_eq!(damage.call(&[ogre, "Warrior".into()])?, Value::Int(15));
/// # Ok::<(), tiltyard::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Function {
    pack: Pack,
    query: Arc<Query>,
}

impl Pack {
    /// The function or the battle of this name.
    pub fn function(&self, name: &str) -> Result<Function, Error> {
        Ok(Function { pack: self.clone(), query: Arc::new(self.program.function(name)?) })
    }
}

impl Function {
    /// The value of a function that draws nothing.
    pub fn call(&self, arguments: &[Value]) -> Result<Value, Error> {
        let function = &self.query.function;
        let refuse = |title: String, advice: String| {
            Err(Error::at(&self.query.sources, Diagnostic::error(title).at(function.body.span, advice)))
        };
        if function.body.effects.has(Effects::DRAWS) {
            return refuse(format!("`{}` draws, but was given no dice", function.name), "play it instead".into());
        }
        match self.run(&mut Evaluator::new(MAX_STEPS, None), arguments)? {
            Some(value) => Ok(Value::of(&value)),
            None => refuse(
                format!("`{}` does not finish", function.name),
                format!("the limit is {} steps", grouped(MAX_STEPS)),
            ),
        }
    }

    /// Plays it once, with its log. The same dice play the same battle as they do for a [`Call`].
    pub fn play(&self, arguments: &[Value], options: &PlayOptions) -> Result<Played, Error> {
        let play = |dice: &mut dyn DiceSource| {
            // A `Call` takes one step to call the function.
            let mut evaluator = Evaluator::new(options.max_steps.saturating_sub(1), Some(dice));
            evaluator.reads_log = true;
            let value = self.run(&mut evaluator, arguments)?;
            self.played(value, evaluator.reported)
        };
        match &options.dice {
            Dice::Seeded { seed, number } => play(&mut Stream::new(*seed, *number)),
            Dice::Scripted(answers) => {
                let mut script = Script::new(answers);
                play(&mut script).and_then(|played| refuse_unused(script.unused()).map(|()| played))
            }
        }
    }

    /// The function with its arguments, to be solved, simulated or recorded.
    pub fn with_arguments(&self, arguments: &[Value]) -> Result<Call, Error> {
        let (name, program) = (&self.query.function.name, &self.pack.program);
        let values = self.arguments(arguments)?;
        if program.battles().iter().any(|battle| battle.name == *name) {
            return self.pack.battle(Some(name), &values.iter().map(|it| program.argument(it)).collect::<Vec<_>>());
        }
        self.pack.expression(&format!(
            "{name}({})",
            values.iter().map(|it| program.literal(it)).collect::<Vec<_>>().join(", ")
        ))
    }

    fn arguments(&self, given: &[Value]) -> Result<Vec<Tilt>, Error> {
        let function = &self.query.function;
        let parameters = &function.locals[..function.arguments];
        if given.len() != parameters.len() {
            let title = format!(
                "`{}` takes {}, but was given {}",
                function.name,
                counted(parameters.len(), "argument"),
                given.len()
            );
            let names = parameters.iter().map(|it| format!("{}: {}", it.name, it.ty));
            return Err(Error::plain(
                title,
                format!("it is `{}({})`", function.name, names.collect::<Vec<_>>().join(", ")),
            ));
        }
        let values = given.iter().zip(parameters).map(|(value, parameter)| {
            value.as_tilt(&parameter.ty, &self.pack.program).map_err(|fault| {
                let diagnostic = Diagnostic::error(fault.title).at(parameter.span, "in what was given for this");
                Error::at(&self.query.sources, diagnostic.note(fault.hint))
            })
        });
        values.collect()
    }

    /// `None` if it met the step limit.
    fn run(&self, evaluator: &mut Evaluator, arguments: &[Value]) -> Result<Option<Tilt>, Error> {
        match evaluator.run(&self.query.function, self.arguments(arguments)?) {
            Ok(value) => Ok(Some(value)),
            Err(Halt::Fault(span, fault)) => Err(Error::at(&self.query.sources, fault.at(span))),
            Err(_) => Ok(None),
        }
    }

    fn played(&self, value: Option<Tilt>, reported: Vec<Reported>) -> Result<Played, Error> {
        let (own, all) = (&self.query.function.tracks, &self.query.tracks);
        let counts_rounds =
            |name: &&str| own.iter().copied().find(|&it| all[it].name == *name && all[it].ty == Type::Int);
        let rounds = ROUND_TRACKS.iter().find_map(counts_rounds);
        // By track and by the text of the key.
        let mut kept: BTreeMap<(usize, Option<String>), (Option<Tilt>, i64)> = BTreeMap::new();
        let (mut events, mut events_left_out) = (Vec::new(), 0);
        for report in reported {
            match report {
                Reported::Log(..) if events.len() >= MAX_EVENTS => events_left_out += 1,
                Reported::Log(log, values) => {
                    let round = rounds.and_then(|track| kept.get(&(track, None))).map_or(0, |(_, word)| *word);
                    events.push(event(&log, &values, round));
                }
                Reported::Track { track, key, adds, value } => {
                    let (ty, (_, word)) =
                        (&all[track].ty, kept.entry((track, key.as_ref().map(Tilt::to_string))).or_insert((key, 0)));
                    let new = value.widened(ty).word();
                    let overflow = || {
                        Error::plain(
                            format!("overflow: the track `{}` is too large", all[track].name),
                            "cap what is added with `min`",
                        )
                    };
                    *word = if adds { Binary::Add.on(ty).apply(*word, new).ok_or_else(overflow)? } else { new };
                }
            }
        }
        let tracks = own.iter().filter(|_| value.is_some()).map(|&track| {
            let number = |word: i64| Value::of(&Tilt::from_word(word, &all[track].ty));
            let entries = kept.iter().filter(|((own, _), _)| *own == track).map(|(_, entry)| entry);
            let value = match all[track].key {
                Some(_) => Value::Record(by_key(entries.filter_map(|(key, word)| Some((key.clone()?, number(*word)))))),
                None => number(kept.get(&(track, None)).map_or(0, |(_, word)| *word)),
            };
            (all[track].name.clone(), value)
        });
        let is_outcome = self.query.function.result == Type::outcome();
        let outcome = value
            .as_ref()
            .map_or(Some(Outcome::Unfinished), |it| is_outcome.then(|| Outcome::RETURNED[it.word() as usize]));
        Ok(Played { outcome, value: value.as_ref().map(Value::of), tracks: tracks.collect(), events, events_left_out })
    }
}
