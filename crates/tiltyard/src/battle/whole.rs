//! Plays a battle that has choices from its start to its end, with a script or with computer players.

use std::sync::Arc;

use tiltyard_engine::dice::{NotedDice, Stream};
use tiltyard_engine::game::Offer;
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::suggest::listed;
use tiltyard_lang::{Term, limits};

use super::course::Course;
use crate::cast::refuse_human;
use crate::dice::{blamed, left_over, throw_hosted};
use crate::{Call, Dice, Error, ErrorKind, Event, Outcome, PlayOptions, Played, Value};

/// Gives the position of the option that is taken, or `None` to stop there.
pub type Picker<'p, D> = &'p mut dyn FnMut(&Course, &mut D) -> Result<Option<usize>, Error>;

/// An error in the rules comes with the choices that led to it, as a reproduction that has no dice yet.
pub fn play<D: DiceSource + ?Sized>(
    call: Arc<Call>,
    stream: &Stream,
    mut dice: &mut D,
    max_steps: u64,
    picker: Picker<D>,
) -> Result<(Course, Played), Error> {
    let (mut course, mut events) = Course::start(call, stream, &mut dice, max_steps, true)?;
    let (mut choices, mut left_out) = (Vec::new(), 0);
    while let Some(waiting) = course.waiting.clone() {
        let Some(position) = picker(&course, dice).map_err(|error| error.after(events.clone()))? else { break };
        choices.push(waiting.options[position].to_string());
        match course.pick(position, &mut dice) {
            Ok(more) => left_out += keep(&mut events, more),
            Err(error) => {
                let choices = choices.into_iter().map(Value::Text).collect();
                let again = PlayOptions { choices, max_steps, ..PlayOptions::new(Dice::Scripted(Vec::new())) };
                return Err(error.after(events).reproduced_by(Some(again)));
            }
        }
    }
    let mut played = course.runner().report(&course.table.run, course.is_finished());
    if course.waiting.is_some() {
        played.outcome = course.table.is_long().then_some(Outcome::Unfinished);
    }
    let left = course.variables().into_iter().filter(|(.., is_argument)| *is_argument && course.is_finished());
    played.changed = left.map(|(variable, value, _)| (variable.name.clone(), Value::from_tilt(&value))).collect();
    let events_left_out = course.events_left_out + left_out;
    Ok((course, Played { events, events_left_out, choices, ..played }))
}

/// Gives how many there was no room for.
fn keep(events: &mut Vec<Event>, more: Vec<Event>) -> u64 {
    let room = limits::EVENTS.saturating_sub(events.len());
    let left_out = more.len().saturating_sub(room);
    events.extend(more.into_iter().take(room));
    left_out as u64
}

impl Call {
    pub(crate) fn play_with_players(&self, options: &PlayOptions, dice: &mut dyn DiceSource) -> Result<Played, Error> {
        let players = options.players.clone().or_else(|| options.choices.is_empty().then(Default::default));
        players.iter().try_for_each(refuse_human)?;
        let cast = players.map(|players| self.picked_by(&players)).transpose()?;
        let mut computer = cast.as_ref().map(|call| call.contest().computer());
        let played = cast.as_ref().unwrap_or(self).play_scripted(options, dice, &mut |course| match &mut computer {
            Some(computer) => Ok((!computer.gives_up(&course.table)).then(|| computer.pick(&course.table))),
            None => Err(self.ran_out(course)),
        })?;
        Ok(Played { played_by: cast.as_ref().map(|call| call.cast.played_by()), ..played })
    }

    /// Stops where the script does.
    pub(crate) fn play_script_alone(&self, options: &PlayOptions) -> Result<Played, Error> {
        match self.has_choices() {
            true => options.throw(|dice, _| self.play_scripted(options, dice, &mut |_| Ok(None))),
            false => self.play(options),
        }
    }

    /// Of the options' dice it uses only the seed, for the computer's players.
    pub(crate) fn play_hosted(
        &self,
        options: &PlayOptions,
        roll: &mut dyn FnMut(i64, i64) -> i64,
    ) -> Result<Played, Error> {
        throw_hosted(roll, |dice, _| self.play_with_players(options, dice))
    }

    fn play_scripted(
        &self,
        options: &PlayOptions,
        dice: &mut dyn DiceSource,
        afterwards: &mut dyn FnMut(&Course) -> Result<Option<usize>, Error>,
    ) -> Result<Played, Error> {
        let (mut script, (seed, number)) = (options.choices.iter(), options.seed());
        let mut picker = |course: &Course, _: &mut _| match script.next() {
            Some(option) => course
                .position_of(option)
                .map(Some)
                .map_err(|error| error.with_note(format!("it is scripted as choice {}", course.picks.len() + 1))),
            None => afterwards(course),
        };
        let (_, played) =
            play(Arc::new(self.clone()), &Stream::new(seed, number), dice, options.max_steps, &mut picker)?;
        let left = script.len();
        script.next().map_or(Ok(played), |first| Err(left_over(left, "scripted choice", first)))
    }

    fn ran_out(&self, course: &Course) -> Error {
        let names: Vec<String> = course.waiting.iter().flat_map(|it| &it.options).map(Value::to_string).collect();
        let title = format!(
            "the scripted choices ran out: choice {} needs one of {}",
            course.picks.len() + 1,
            listed(names.iter().map(String::as_str)).replace(" and ", " or ")
        );
        let rated = self.pack.program.vocabulary().giving(Term::Players, "rated");
        Error::plain(title, format!("script more, or name who goes on from there, as with {rated}"))
    }

    /// The error that is met if these dice answer the battle's draws and those of its random players alike, as they do in
    /// a routine that chooses by itself. Its reproduction has the two apart.
    pub(crate) fn error_unmixed(&self, mixed: &mut dyn DiceSource, max_steps: u64) -> Option<Error> {
        let (mut dice, rates) = (NotedDice { dice: mixed, answers: Vec::new() }, self.cast.rates());
        let mut picker = |course: &Course, dice: &mut NotedDice<&mut dyn DiceSource>| {
            let mut drawn = |offer: &Offer| dice.dice.pick(offer.indices.len() as i64).ok().map(|at| at as usize);
            Ok(course
                .table
                .offer()
                .and_then(|offer| offer.favourite.filter(|_| rates[offer.side]).or_else(|| drawn(offer))))
        };
        let error = play(Arc::new(self.clone()), &Stream::new(0, 0), &mut dice, max_steps, &mut picker).err()?;
        let choices = error.reproduction().map(|it| it.choices.clone()).unwrap_or_default();
        let again = PlayOptions { choices, max_steps, ..PlayOptions::new(Dice::Scripted(dice.answers)) };
        // Dice that ran out are no error of the rules.
        let is_real = self.play(&again).is_err_and(|error| error.kind() == ErrorKind::Rules);
        is_real.then(|| blamed(error, Some(again), false))
    }
}
