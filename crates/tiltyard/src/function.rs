//! Calling a pack's functions with the host's own values.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use tiltyard_engine::play::MAX_STEPS;
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::suggest::{counted, grouped};
use tiltyard_lang::tree::Effects;
use tiltyard_lang::{Diagnostic, Formula, Type, Value as Tilt, limits};

use crate::dice::throw_hosted;
use crate::runner::Playable;
use crate::tools::PackTools;
use crate::{Call, Dice, Error, Pack, PlayOptions, Played, Value};

/// One of a pack's functions or battles, found once and cheap to call. It can be shared between threads.
///
/// An argument that is a record may leave out the fields that have defaults. [`Value::Text`] stands for an enum's
/// value, for dice, for a formula, or for the table's row of that name. Declared ranges apply, as they do to a sheet.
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
    name: String,
    /// The positions of its arguments that take a list of any length.
    open_lists: Vec<usize>,
    /// As it is checked for any arguments, if it has no such lists.
    usual: Option<Arc<Playable>>,
    /// As it is checked for other lengths, and for formulas of the host's own.
    known: Arc<Mutex<BTreeMap<Version, Arc<Playable>>>>,
    has_limits: bool,
}

type Version = (Vec<usize>, Vec<Arc<str>>);

/// So many versions are remembered.
const MOST_KNOWN: usize = 256;
/// Far more than a step of any real battle does on average. It keeps a game's frame from hanging on strange rules.
const OPERATIONS_IN_A_STEP: u64 = 1_000;

impl Pack {
    /// The function or the battle of this name.
    pub fn function(&self, name: &str) -> Result<Function, Error> {
        let (program, open_lists) = (&self.program, self.program.open_lists(name)?);
        let usual = open_lists.is_empty().then(|| program.function(name, &[], &[])).transpose()?;
        let usual = usual.map(|query| Arc::new(Playable::taking_inputs(program.clone(), query)));
        let (known, has_limits) = (Arc::default(), program.has_limits(name));
        Ok(Function { pack: self.clone(), name: name.into(), open_lists, usual, known, has_limits })
    }
}

impl Function {
    /// The value of a function that draws nothing.
    pub fn call(&self, arguments: &[Value]) -> Result<Value, Error> {
        let (playable, values) = self.fitted(arguments)?;
        let (query, function, name) = (&playable.query, &playable.query.function, &self.name);
        let at_body = |title: String, advice: &str| Diagnostic::error(title).at(function.body.span, advice);
        if function.body.effects.has(Effects::DRAWS) {
            let does = if query.has_choices() { "has a choice in it" } else { "draws" };
            let title = format!("`{name}` {does}, but was given no dice");
            return Err(Error::at(&query.sources, at_body(title, "play it instead")));
        }
        if function.result == Type::Nothing {
            let advice = "play it instead, to get its log and the `var` arguments that it changed";
            return Err(Error::at(&query.sources, at_body(format!("`{name}` gives no value"), advice)));
        }
        let runner = playable.without_log()?;
        PlayOptions::new(Dice::Scripted(Vec::new())).throw(|dice, max_steps| {
            let mut run = runner.interpreter.start(&values, max_steps);
            if runner.finishes(&mut run, dice, most_operations(max_steps))? {
                return Ok(Value::from_tilt(&runner.interpreter.result(&run)));
            }
            let advice = format!("the limit is {} steps, of a thousand operations each", grouped(MAX_STEPS));
            Err(Error::met(&query.sources, at_body(format!("`{name}` does not finish"), &advice), Vec::new()))
        })
    }

    /// Plays it once, with its log. The same dice play the same battle as they do for a [`Call`].
    ///
    /// ```
    /// use tiltyard::{Pack, PlayOptions};
    ///
    /// let strike = Pack::load("duel")?.function("strike")?;
    /// let played = strike.play(&["Wizard".into(), "Warrior".into()], &PlayOptions::seeded(7))?;
    /// assert_eq!(played.events[0].kind, "hit");
    /// let (_, defender) = &played.changed[0];
    /// assert_eq!(defender.field("hp"), Some(&70.into()));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn play(&self, arguments: &[Value], options: &PlayOptions) -> Result<Played, Error> {
        let (playable, values) = self.fitted(arguments)?;
        if playable.query.has_choices() {
            return self.with_arguments(arguments)?.play(options);
        }
        options.refuse_choices()?;
        options.throw(|dice, max_steps| play(&playable, &values, dice, max_steps))
    }

    /// Plays it once with the host's dice, and the usual step limit.
    ///
    /// `roll(low, high)` gives a whole number from `low` to `high`, both included. The odds hold if each is as likely as
    /// the next. A die or a `pick` takes one roll. A `chance`, a `uniform` or a weighted `pick` takes two, below 2^26 and
    /// below 2^27, as the high and the low bits of a fraction.
    ///
    /// ```
    /// let duel = tiltyard::Pack::load("duel")?.function("duel")?;
    /// let mut dice = fastrand::Rng::new();
    /// let played = duel.play_with(&["Archer".into(), "Rogue".into()], |low, high| dice.i64(low..=high))?;
    /// assert!(played.events.len() >= 4);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn play_with(&self, arguments: &[Value], mut roll: impl FnMut(i64, i64) -> i64) -> Result<Played, Error> {
        let (playable, values) = self.fitted(arguments)?;
        if playable.query.has_choices() {
            return self.with_arguments(arguments)?.play_with(roll);
        }
        throw_hosted(&mut roll, |dice, max_steps| play(&playable, &values, dice, max_steps))
    }

    /// The function with its arguments, to be solved, simulated, recorded, or started as a [`crate::Battle`].
    pub fn with_arguments(&self, arguments: &[Value]) -> Result<Call, Error> {
        let (name, program) = (&self.name, &self.pack.program);
        if !program.battles().iter().any(|battle| battle.name == *name) {
            return self.pack.expression(&self.written(arguments)?);
        }
        let (_, values) = self.fitted(arguments)?;
        let arguments = arguments.iter().zip(&values).map(|(given, value)| given.argument(value, program));
        self.pack.call(Some(name), &arguments.collect::<Vec<_>>())
    }

    pub(crate) fn has_choices(&self, arguments: &[Value]) -> Result<bool, Error> {
        Ok(self.playable(arguments, &[])?.query.has_choices())
    }

    /// The call as a Tilt expression.
    pub(crate) fn written(&self, arguments: &[Value]) -> Result<String, Error> {
        let (_, values) = self.fitted(arguments)?;
        let literals = arguments.iter().zip(&values).map(|(given, value)| given.literal(value, &self.pack.program));
        Ok(format!("{}({})", self.name, literals.collect::<Vec<_>>().join(", ")))
    }

    fn playable(&self, given: &[Value], formulas: &[Formula]) -> Result<Cow<'_, Arc<Playable>>, Error> {
        if let Some(usual) = self.usual.as_ref().filter(|_| formulas.is_empty()) {
            return Ok(Cow::Borrowed(usual));
        }
        let lengths = self.open_lists.iter().map(|&at| given.get(at).map_or(0, Value::length)).collect();
        let version: Version = (lengths, formulas.iter().map(Formula::key).collect());
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&version) {
            let (program, query) =
                (self.pack.program.clone(), self.pack.program.function(&self.name, &version.0, formulas)?);
            if known.len() == MOST_KNOWN {
                known.pop_last();
            }
            known.insert(version.clone(), Arc::new(Playable::taking_inputs(program, query)));
        }
        Ok(Cow::Owned(known[&version].clone()))
    }

    /// The function as it is checked for these arguments, and the arguments as it takes them.
    fn fitted(&self, given: &[Value]) -> Result<(Cow<'_, Arc<Playable>>, Vec<Tilt>), Error> {
        let (playable, program) = (self.playable(given, &[])?, &self.pack.program);
        let query = &playable.query;
        let (name, parameters) = (&self.name, &query.function.locals[..query.function.arguments]);
        if given.len() != parameters.len() {
            let title =
                format!("`{name}` takes {}, but was given {}", counted(parameters.len(), "argument"), given.len());
            let names = parameters.iter().map(|it| it.name.as_str());
            return Err(Error::plain(title, format!("it is `{name}({})`", names.collect::<Vec<_>>().join(", "))));
        }
        let (mut values, mut formulas) = (Vec::with_capacity(parameters.len()), Vec::new());
        for (position, (value, parameter)) in given.iter().zip(parameters).enumerate() {
            let fitted = value.as_tilt(&parameter.ty, program).and_then(|value| {
                let fault = self.has_limits.then(|| program.fault_in(name, position, &value)).flatten();
                fault.map_or(Ok(value), |fault| Err(fault.into()))
            });
            values.push(fitted.map_err(|misfit| {
                let diagnostic = misfit.diagnostic(&parameter.name).at(parameter.span, "in what was given for this");
                Error::at(&query.sources, diagnostic)
            })?);
            if parameter.ty.holds_formulas() {
                formulas.extend(program.new_formulas(&values[position], &parameter.ty));
            }
        }
        Ok((if formulas.is_empty() { playable } else { self.playable(given, &formulas)? }, values))
    }
}

fn most_operations(max_steps: u64) -> u64 {
    max_steps.saturating_mul(OPERATIONS_IN_A_STEP).max(limits::WORK)
}

fn play(function: &Playable, arguments: &[Tilt], dice: &mut dyn DiceSource, max_steps: u64) -> Result<Played, Error> {
    let runner = function.with_log()?;
    runner.played(runner.interpreter.start(arguments, max_steps), dice, most_operations(max_steps))
}
