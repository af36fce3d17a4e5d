//! A battle that goes from choice to choice, with whatever dice it is handed.

use std::sync::Arc;

use tiltyard_engine::dice::Stream;
use tiltyard_engine::game::Table;
use tiltyard_engine::play::Ending;
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::tree::{Kind, Local, Log};
use tiltyard_lang::{Value as Tilt, suggest};

use super::{Side, Waiting, options};
use crate::runner::{Live, Runner};
use crate::{Call, Error, Event, Outcome, Value};

#[derive(Clone)]
pub struct Course {
    pub call: Arc<Call>,
    pub live: Arc<Live>,
    pub table: Table,
    /// The position of each option that has been taken.
    pub picks: Vec<u16>,
    pub waiting: Option<Arc<Waiting>>,
    /// The first side's pick in a `choose_both`, until the second's is in.
    held: Option<Arc<Event>>,
    /// Whether the limit on a log is for the whole battle, and not for what lies between two choices.
    pub keeps_whole_log: bool,
    pub events_left_out: u64,
}

impl Course {
    /// Also gives the events up to the first choice. `stream` seeds the computer's players.
    pub fn start(
        call: Arc<Call>,
        stream: &Stream,
        dice: &mut dyn DiceSource,
        max_steps: u64,
        keeps_whole_log: bool,
    ) -> Result<(Course, Vec<Event>), Error> {
        let mut live = call.playable.live()?.clone();
        // Only a battle of the game that was solved can be looked up.
        if let Some(best) = call.cast.contest.as_ref().and_then(|contest| contest.best.as_ref()) {
            live = Arc::new(Live { game: best.game().clone(), hidden: live.hidden.clone() });
        }
        let table = live.game.start(true, stream, dice, max_steps);
        let (picks, waiting, held) = Default::default();
        let mut course = Course { call, live, table, picks, waiting, held, keeps_whole_log, events_left_out: 0 };
        course.arrive(Vec::new()).map(|events| (course, events))
    }

    pub fn runner(&self) -> Runner<'_> {
        self.call.playable.runner_of(self.table.interpreter(&self.live.game))
    }

    pub fn is_finished(&self) -> bool {
        self.table.ending == Some(Ending::Finished)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.table.ending.as_ref().and_then(|_| self.runner().outcome(&self.table.run, self.is_finished()))
    }

    pub fn holds_a_pick(&self) -> bool {
        self.held.is_some()
    }

    pub fn waited_for(&self) -> Result<&Waiting, Error> {
        self.waiting.as_deref().ok_or_else(|| {
            let ending =
                self.outcome().map_or("over".into(), |outcome| format!("over, with the outcome `{}`", outcome.name()));
            Error::plain("there is nothing to choose", format!("the battle is {ending}"))
        })
    }

    pub fn position_of(&self, option: &Value) -> Result<usize, Error> {
        let waiting = self.waited_for()?;
        let by_value = || {
            let values = self.table.options(&self.live.game, self.table.offers().1);
            options::position_by_value(
                &values,
                option,
                self.table.option_type(&self.live.game),
                &self.call.pack.program,
            )
        };
        options::position_by_name(&waiting.options, option).or_else(by_value).ok_or_else(|| {
            let names: Vec<String> = waiting.options.iter().map(Value::to_string).collect();
            let title =
                format!("`{option}` is not an option of \"{}\" for the {} side", waiting.name, waiting.side.name());
            let quotes = if names.iter().any(|name| name.contains(',')) {
                "; in a list of choices, put one that has a comma in double quotes"
            } else {
                ""
            };
            Error::plain(
                title,
                format!("the options are {}{quotes}", suggest::listed(names.iter().map(String::as_str))),
            )
        })
    }

    /// Gives the events up to the next choice. After an error it cannot be played on.
    pub fn pick(&mut self, position: usize, dice: &mut dyn DiceSource) -> Result<Vec<Event>, Error> {
        let (event, is_last) = (self.event_of(position)?, self.table.is_last_pick());
        self.picks.push(position as u16);
        self.table.pick(&self.live.game, position, dice);
        if !is_last {
            self.held = Some(Arc::new(event));
            return self.arrive(Vec::new());
        }
        let events = self.held.take().map(Arc::unwrap_or_clone).into_iter().chain([event]).collect();
        self.arrive(events)
    }

    fn event_of(&self, position: usize) -> Result<Event, Error> {
        let Waiting { side, name, options, .. } = self.waited_for()?;
        let option = options[position].clone();
        let text = format!("The {} side chooses {option} ({name})", side.name());
        let values =
            vec![("side".into(), side.name().into()), ("name".into(), name.as_str().into()), ("option".into(), option)];
        let round = Some(self.table.choice(&self.live.game).1).filter(|round| *round != 0);
        Ok(Event { kind: Log::CHOICE.into(), text, values, round })
    }

    /// Takes in where the table now stands, and adds its events to these.
    fn arrive(&mut self, mut events: Vec<Event>) -> Result<Vec<Event>, Error> {
        if let Some(ending @ Ending::Failed(_)) = self.table.ending.clone() {
            return self
                .runner()
                .has_finished(&self.table.run, ending)
                .map(|_| Vec::new())
                .map_err(|it| it.after(events));
        }
        events.append(&mut self.runner().events(&self.table.run));
        self.events_left_out += self.table.run.events_left_out();
        self.table.run.forget_events(!self.keeps_whole_log);
        let (game, program, (offers, own)) = (&*self.live.game, &*self.call.pack.program, self.table.offers());
        let listed = |menu: usize| match offers[menu].indices.len() {
            0 => Vec::new(),
            _ => options::for_host(&self.table.options(game, menu), program),
        };
        self.waiting = self.table.offer().map(|offer| {
            let (side, name) = ([Side::First, Side::Second][offer.side], self.table.choice(game).0.into());
            Arc::new(Waiting { side, name, options: listed(own), other_options: listed(1 - own) })
        });
        Ok(events)
    }

    /// The battle's own, each with its value and whether it is one of its arguments.
    pub fn variables(&self) -> Vec<(&Local, Tilt, bool)> {
        let arguments = match &self.call.query.function.body.kind {
            Kind::Call(battle, _) => &battle.locals[..battle.arguments],
            _ => &[],
        };
        let each = self.table.variables(&self.live.game).into_iter().map(|(variable, value)| {
            let is_argument = arguments.iter().any(|argument| argument.span == variable.span);
            (variable, self.live.hidden.veiled(variable, value), is_argument)
        });
        each.collect()
    }
}
