//! A live battle: one that waits for its players.

mod advice;
mod course;
mod dice;
mod memo;
mod options;
mod save;
mod summary;
mod whole;

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use tiltyard_engine::game::{Contest, Table};
use tiltyard_lang::{Player, Type};

pub use advice::{Advice, Worth};
use course::Course;
use dice::{BattleDice, Source};
pub(crate) use memo::Memo;
pub use options::{joined_options, position_by_name, split_options};
pub use summary::summary;

use crate::cast::Wanted;
use crate::{Call, Error, Event, OddsOptions, Outcome, PlayOptions, Played, Players, Value};

/// One of a battle's two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The one whose win the outcome `win` is.
    First,
    /// The other.
    Second,
}

/// The choice that a [`Battle`] waits for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Waiting {
    /// Who must choose.
    pub side: Side,
    /// The choice's name in the rules.
    pub name: String,
    /// At least two, all different. A record that has a name is given by that name.
    pub options: Vec<Value>,
    /// If the other side chooses at the same time, its options.
    pub other_options: Vec<Value>,
}

/// A battle that stops at each choice. It is a plain value, and needs no thread, file or executable memory.
///
/// ```
/// use tiltyard::{Pack, PlayOptions, Players};
///
/// let rules = r#"
///     battle nim(var stones: int) {
///       loop {
///         for side in Side {
///           stones -= choose(side, "take", 1..min(stones, 3))
///           if stones == 0 { return if side == first { win } else { loss } }
///         }
///       }
///     }"#;
/// let pack = Pack::from_files([("nim.tilt", rules)])?;
/// let mut battle = pack.battle(None, &["6"])?.start(&PlayOptions::seeded(7))?;
/// battle.choose(1)?;
///
/// let computer = Players::named("search:1000")?;
/// assert_eq!(battle.suggest(&computer)?, 1.into());
/// while battle.waiting().is_some() {
///     battle.choose(battle.suggest(&computer)?)?;
/// }
/// assert_eq!(battle.outcome(), Some(tiltyard::Outcome::Loss));
/// # Ok::<(), tiltyard::Error>(())
/// ```
#[derive(Clone)]
pub struct Battle {
    course: Course,
    dice: BattleDice,
}

/// A save or a replay says how long to play for, and it may come from anyone.
pub(crate) const MOST_STEPS: u64 = 100_000_000;

pub(crate) fn refuse_long(max_steps: u64, what: &str) -> Result<(), Error> {
    use tiltyard_lang::suggest::grouped;
    let why = || format!("the most is {} steps, and this is {}", grouped(MOST_STEPS), grouped(max_steps));
    if max_steps <= MOST_STEPS {
        Ok(())
    } else {
        Err(Error::plain(format!("this step limit is too high for {what}"), why()))
    }
}

impl Side {
    /// Its name in Tilt and in JSON.
    pub fn name(self) -> &'static str {
        if self == Side::First { "first" } else { "second" }
    }
}

impl Call {
    /// Plays the battle up to its first choice, and through any that the options script. It makes no use of their players.
    pub fn start(&self, options: &PlayOptions) -> Result<Battle, Error> {
        let mut battle = Battle::start(self, BattleDice::of(options), options.max_steps)?;
        options.choices.iter().try_for_each(|option| battle.choose(option).map(drop))?;
        Ok(battle)
    }

    /// The same with the host's dice, which are as for [`crate::Function::play_with`], and which its copies share. The
    /// seed is for the computer's players alone.
    pub fn start_with(&self, roll: impl FnMut(i64, i64) -> i64 + Send + 'static, seed: u64) -> Result<Battle, Error> {
        let source = Source::Listed { answers: Vec::new(), used: 0, roll: Some(Arc::new(Mutex::new(roll))) };
        Battle::start(self, BattleDice { seed, number: 0, source }, PlayOptions::seeded(seed).max_steps)
    }
}

impl Battle {
    fn start(call: &Call, mut dice: BattleDice, max_steps: u64) -> Result<Battle, Error> {
        if call.arguments.is_none() || call.query.function.result != Type::outcome() {
            return Err(Error::plain("only a battle can be started", "play a function or an expression instead"));
        }
        refuse_long(max_steps, "a live battle")?;
        let (call, stream) = (Arc::new(call.clone()), dice.stream());
        let started = dice.throw(|source| Course::start(call, &stream, source, max_steps, false));
        Ok(Battle { course: started.map_err(|failure| dice.blamed(failure, Vec::new(), max_steps))?.0, dice })
    }

    /// The choice that it waits for. There is none once it has an outcome.
    pub fn waiting(&self) -> Option<&Waiting> {
        self.course.waiting.as_deref()
    }

    /// `None` while it waits.
    pub fn outcome(&self) -> Option<Outcome> {
        self.course.outcome()
    }

    /// Takes one of the options that it waits with, and gives the events up to the next choice. The first of them tells of
    /// the choice itself. Where both sides choose at once, there are none until both picks are in.
    ///
    /// After an error, whether in the option, the dice or the rules, the battle is as it was before.
    pub fn choose(&mut self, option: impl Into<Value>) -> Result<Vec<Event>, Error> {
        let position = self.course.position_of(&option.into())?;
        self.pick(position)
    }

    fn pick(&mut self, position: usize) -> Result<Vec<Event>, Error> {
        let made = self.course.picks.len();
        self.dice.throw(|dice| self.course.pick(position, dice)).map_err(|failure| {
            let (failed, max_steps) = (self.dice.clone(), self.course.table.max_steps);
            let Played { events, mut choices, .. } = self.replayed(made).1;
            self.go_back_to(made);
            choices.extend(self.waiting().map(|waiting| waiting.options[position].to_string()));
            failed.blamed(failure, choices, max_steps).after(events)
        })
    }

    /// A record of the `var` arguments and of the battle's own variables that are in reach, by name. Once it is over, they
    /// are as it left them. A list whose order the players cannot know is given sorted.
    pub fn state(&self) -> Value {
        let program = &self.course.call.pack.program;
        let named = self.course.variables().into_iter().map(|(variable, value, is_argument)| {
            let value = if is_argument {
                Value::with_parts_named(&value, program)
            } else {
                Value::with_rows_named(&value, program)
            };
            (variable.name.clone(), value)
        });
        Value::Record(named.collect())
    }

    /// The option that a computer player would take for the side that is waited for. It changes nothing, and the same
    /// battle always gets the same answer. A side that is named `human` is taken to play well.
    pub fn suggest(&self, players: &Players) -> Result<Value, Error> {
        self.suggest_unless(&OddsOptions { players: players.clone(), ..OddsOptions::default() })
    }

    /// The same for the players of these options, with their way to cancel.
    pub fn suggest_unless(&self, options: &OddsOptions) -> Result<Value, Error> {
        let waiting = self.course.waited_for()?;
        if options.players.sides[waiting.side as usize] == Player::Human {
            let title = format!("the {} side is `human`, so the computer cannot choose for it", waiting.side.name());
            return Err(Error::plain(title, "name a computer player, such as `search:1000`"));
        }
        let call = self.call().cast_as(options, Wanted::Picks)?;
        let position = call.contest().computer().pick(&self.table_in(call.contest()));
        options.go_on().map(|()| waiting.options[position].clone())
    }

    /// Where it stands in a contest's game. One that has been solved is not its own, so the battle is played again in that.
    pub(crate) fn table_in(&self, contest: &Contest) -> Cow<'_, Table> {
        let Course { live, table, picks, .. } = &self.course;
        if Arc::ptr_eq(&contest.game, &live.game) {
            return Cow::Borrowed(table);
        }
        let again = self.dice.rewound().throw(|dice| {
            let mut again = contest.game.start(false, &self.dice.stream(), dice, table.max_steps);
            picks.iter().for_each(|&position| again.pick(&contest.game, position.into(), dice));
            Ok(again)
        });
        Cow::Owned(again.map_err(|(error, _)| error).expect("nothing here fails"))
    }

    /// Takes the last pick back, and says whether there was one. A seed's dice then fall as they did, and a host's are
    /// rolled afresh.
    pub fn undo(&mut self) -> bool {
        self.course.picks.len().checked_sub(1).map(|made| self.go_back_to(made)).is_some()
    }

    /// How many picks have been made.
    pub fn picks(&self) -> usize {
        self.course.picks.len()
    }

    /// All that has happened so far: the events, the choices, and once it is over the outcome and the tracks.
    pub fn played(&self) -> Played {
        let (_, mut played) = self.replayed(self.picks());
        played.choices.truncate(self.picks() - usize::from(self.course.holds_a_pick()));
        played
    }

    /// The options with which [`Call::play`] or [`Call::start`] comes to where it stands.
    pub fn options(&self) -> PlayOptions {
        let choices = self.replayed(self.picks()).1.choices.into_iter().map(Value::Text).collect();
        PlayOptions { choices, max_steps: self.course.table.max_steps, ..PlayOptions::new(self.dice.so_far()) }
    }

    pub(crate) fn call(&self) -> &Call {
        &self.course.call
    }

    fn go_back_to(&mut self, picks: usize) {
        *self = self.replayed(picks).0;
        self.course.keeps_whole_log = false;
    }

    /// The battle as it was after so many of its picks. Only the dice and the picks are kept, so it is played again.
    fn replayed(&self, picks: usize) -> (Battle, Played) {
        let (mut dice, stream) = (self.dice.rewound(), self.dice.stream());
        let mut picks = self.course.picks[..picks].iter().map(|&position| Ok(Some(position.into())));
        let (call, max_steps) = (self.course.call.clone(), self.course.table.max_steps);
        let again = dice
            .throw(|dice| whole::play(call, &stream, dice, max_steps, &mut |_, _| picks.next().unwrap_or(Ok(None))));
        let (course, played) = again.map_err(|(error, _)| error).expect("the same dice and picks played before");
        (Battle { course, dice: dice.carried_on_from(&self.dice) }, played)
    }
}

impl std::fmt::Debug for Battle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Battle")
            .field("waiting", &self.waiting())
            .field("outcome", &self.outcome())
            .finish_non_exhaustive()
    }
}
