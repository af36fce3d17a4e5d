//! Playing one battle, and finding one that goes a given way.

use serde::Serialize;
use tiltyard_engine::play::{Ending, Interpreter, MAX_STEPS, Player};
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::evaluate::{Evaluator, Halt};
use tiltyard_lang::suggest::counted;
use tiltyard_lang::tree::Log;
use tiltyard_lang::{Diagnostic, Type};

use crate::dice::throw_hosted;
use crate::value::{as_object, by_key};
use crate::{Call, Dice, Error, OddsOptions, PlayOptions, Value};

/// How a battle ends, for the first side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum Outcome {
    Win,
    Loss,
    Draw,
    /// The solver proved that it never ends.
    Stalemate,
    /// It met the step limit.
    Unfinished,
}

/// One line of a battle's log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// The word after `log`.
    pub kind: String,
    /// The text, with its values filled in.
    pub text: String,
    /// Each value under its source text, such as `attacker.name`.
    #[serde(serialize_with = "as_object")]
    pub values: Vec<(String, Value)>,
    /// The track `rounds` or `turns` at the time, once it has started counting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<i64>,
}

/// What happened in one battle, or in one run of an expression.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// `None` for an expression that finished and is not an `Outcome`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// What it gave, if it finished and gives anything.
    #[serde(skip)]
    pub value: Option<Value>,
    /// Each `var` argument of a [`crate::Function`] that finished, by name, as it was left.
    #[serde(skip)]
    pub changed: Vec<(String, Value)>,
    /// The tracks' last values, if it finished. One that has keys is a record of them.
    #[serde(serialize_with = "as_object")]
    pub tracks: Vec<(String, Value)>,
    /// The log, up to 100,000 events or 50 MB.
    pub events: Vec<Event>,
    /// How many events came after those.
    pub events_left_out: u64,
}

impl Outcome {
    /// Those that a battle can return, in the order of Tilt's `Outcome`.
    pub(crate) const RETURNED: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

    /// Its name in Tilt and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
            Outcome::Stalemate => "stalemate",
            Outcome::Unfinished => "unfinished",
        }
    }
}

/// A search gives up after this many battles, or this many steps in all.
const SEARCH: (u64, u64) = (10_000_000, 200_000_000);

impl Call {
    /// Plays it once, with its log.
    pub fn play(&self, options: &PlayOptions) -> Result<Played, Error> {
        let routine = self.routine(Purpose::Log)?;
        options.throw(|dice, max_steps| self.played(&routine, dice, max_steps))
    }

    /// Plays it once with the host's dice, as [`crate::Function::play_with`] does.
    pub fn play_with(&self, mut roll: impl FnMut(i64, i64) -> i64) -> Result<Played, Error> {
        let routine = self.routine(Purpose::Log)?;
        throw_hosted(&mut roll, |dice, max_steps| self.played(&routine, dice, max_steps))
    }

    fn played(&self, routine: &Routine, dice: &mut dyn DiceSource, max_steps: u64) -> Result<Played, Error> {
        let interpreter = Interpreter::new(routine);
        let mut player = interpreter.player();
        let is_finished = self.ended(player.play(dice, max_steps), &player)?;
        Ok(Played {
            outcome: outcome(routine, &player, is_finished),
            value: is_finished.then(|| Value::from_tilt(&player.result())),
            changed: Vec::new(),
            tracks: if is_finished { tracks(routine, &player) } else { Vec::new() },
            events: events(&player),
            events_left_out: player.events_left_out,
        })
    }

    /// Says whether the battle finished.
    pub(crate) fn run(&self, player: &mut Player, options: &PlayOptions) -> Result<bool, Error> {
        options.throw(|dice, max_steps| self.ended(player.play(dice, max_steps), player))
    }

    fn ended(&self, ending: Ending, player: &Player) -> Result<bool, Error> {
        match ending {
            Ending::Failed(failure) => Err(Error::met(&self.query.sources, failure.1.at(failure.0), events(player))),
            ending => Ok(ending == Ending::Finished),
        }
    }

    /// The number of the first of a seed's battles, from `first` on, of which `condition` holds.
    ///
    /// The condition is Tilt. It can read the tracks, and `win`, `loss`, `draw` and `unfinished`. Of the options it uses
    /// the seed, the step limit, the progress and the way to cancel.
    pub fn find(&self, condition: &str, first: u64, options: &OddsOptions) -> Result<u64, Error> {
        let &OddsOptions { seed, max_steps, .. } = options;
        // A battle that is played cannot prove a stalemate: it meets the step limit.
        let endings = [
            ("win", Outcome::Win),
            ("loss", Outcome::Loss),
            ("draw", Outcome::Draw),
            ("unfinished", Outcome::Unfinished),
            ("stalemate", Outcome::Unfinished),
        ];
        let routine = self.routine(Purpose::Run)?;
        let tracks = routine.tracks.iter().map(|track| (track.name.as_str(), track.ty.clone()));
        let given: Vec<_> = endings.iter().map(|(name, _)| (*name, Type::Bool)).chain(tracks).collect();
        let test = self.pack.program.condition("--until", condition, &given)?;
        let interpreter = Interpreter::new(&routine);
        let mut player = interpreter.player();
        let (mut battles, mut steps) = (0, 0u64);
        while battles < SEARCH.0 && steps < SEARCH.1 {
            options.go_on()?;
            options.progress.iter().filter(|_| battles % 4096 == 0).for_each(|progress| progress(battles, SEARCH.0));
            let number = first.wrapping_add(battles);
            let is_finished = self.run(&mut player, &PlayOptions { dice: Dice::Seeded { seed, number }, max_steps })?;
            let ended = outcome(&routine, &player, is_finished);
            let mut values: Vec<_> =
                endings.iter().map(|(_, outcome)| tiltyard_lang::Value::Bool(ended == Some(*outcome))).collect();
            values.extend(if is_finished {
                player.tracks()
            } else {
                routine.tracks.iter().map(|track| tiltyard_lang::Value::from_word(0, &track.ty)).collect()
            });
            let mut evaluator = Evaluator::new(MAX_STEPS, None);
            match evaluator.run(&test.function, values) {
                // An unfinished battle has no tracks to test, so it is found only by asking for it.
                Ok(holds)
                    if holds.word() != 0
                        && (is_finished || condition.contains("unfinished") || condition.contains("stalemate")) =>
                {
                    return Ok(number);
                }
                Err(Halt::Fault(span, fault)) if is_finished => return Err(Error::at(&test.sources, fault.at(span))),
                _ => {
                    (battles, steps) = (
                        battles + 1,
                        steps.saturating_add(player.steps).saturating_add(MAX_STEPS - evaluator.steps_left),
                    )
                }
            }
        }
        let label =
            format!("this held in none of {}, which is the limit of a search", counted(battles as usize, "battle"));
        let diagnostic = Diagnostic::error("no such battle was found").at(test.function.body.span, label);
        let note = format!(
            "`odds` says whether it can happen; to search on, start from battle {}",
            first.wrapping_add(battles)
        );
        Err(Error::at(&test.sources, diagnostic.note(note)))
    }
}

fn outcome(routine: &Routine, player: &Player, is_finished: bool) -> Option<Outcome> {
    match is_finished {
        true => (routine.result == Type::outcome()).then(|| Outcome::RETURNED[player.results[0] as usize]),
        false => Some(Outcome::Unfinished),
    }
}

fn tracks(routine: &Routine, player: &Player) -> Vec<(String, Value)> {
    let tracks = (0..).zip(&routine.tracks).zip(player.tracks()).map(|((position, track), total)| {
        let entries = player.keyed.entries.iter().filter(|((track, _), _)| *track == position);
        let keyed = |ty| {
            Value::Record(by_key(entries.map(|&((_, key), number)| {
                (routine.value(&[key], ty), Value::from_tilt(&routine.value(&[number], &track.ty)))
            })))
        };
        (track.name.clone(), track.key.as_ref().map_or_else(|| Value::from_tilt(&total), keyed))
    });
    tracks.collect()
}

fn events(player: &Player) -> Vec<Event> {
    player.events.iter().map(|it| event(&it.log, &it.values, it.round)).collect()
}

pub(crate) fn event(log: &Log, logged: &[tiltyard_lang::Value], round: i64) -> Event {
    let mut values: Vec<(String, Value)> = Vec::new();
    for (name, value) in log.names.iter().zip(logged) {
        if values.iter().all(|(earlier, _)| earlier != name) {
            values.push((name.clone(), Value::from_tilt(value)));
        }
    }
    Event { kind: log.kind.clone(), text: log.text(logged), values, round: Some(round).filter(|round| *round != 0) }
}
