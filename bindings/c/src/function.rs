//! Calling, playing and solving a pack's functions.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;
use tiltyard::{Dice, Function, PlayOptions, Played, Value, tools};

use crate::options::{odds_options, play_options};
use crate::pack::TiltyardPack;
use crate::status::{Failure, TiltyardStatus};
use crate::value::TiltyardValue;
use crate::{give_handle, needed, text};

/// One of a pack's functions or battles, found once and cheap to call. Its `arguments` are a list, or NULL for none.
pub struct TiltyardFunction(pub(crate) Function);

/// A way to end `tiltyard_odds`, or a search, from another thread.
pub struct TiltyardCancel(pub(crate) Arc<AtomicBool>);

/// Gives a whole number from `low` to `high`, both included. It must return: no exception or `longjmp` may leave it.
pub type TiltyardRoll = Option<extern "C" fn(context: *mut c_void, low: i64, high: i64) -> i64>;

pub(crate) fn listed(arguments: Option<&TiltyardValue>) -> Result<Vec<Value>, Failure> {
    match arguments.map(|arguments| Value::of(&arguments.json)).transpose()? {
        None => Ok(Vec::new()),
        Some(Value::List(arguments)) => Ok(arguments),
        Some(_) => Err(Failure::input("`arguments` must be a list, such as [\"Warrior\", \"Wizard\"]".into())),
    }
}

fn with_all_fields(played: Played) -> TiltyardValue {
    let mut json = json!(played);
    played.value.into_iter().for_each(|value| json["value"] = json!(value));
    json["changed"] = json!(Value::Record(played.changed));
    json.into()
}

/// Finds the function or the battle of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_pack_function(
    pack: Option<&TiltyardPack>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<*mut TiltyardFunction>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    give_handle(out, || Ok(TiltyardFunction(needed(pack, "pack")?.0.function(unsafe { text(name, "name") }?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_function_free(function: Option<Box<TiltyardFunction>>) {
    drop(function);
}

/// Gives the value of a function that draws nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_call(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(json!(needed(function, "function")?.0.call(&listed(arguments)?)?).into()))
}

/// Plays a seed's battle `number`, from 0. Gives a record of its `events`, `tracks` and `outcome` as `play --json` has
/// them, the `value` that it gave, and its `var` arguments as they were left, by name under `changed`.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_play(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    seed: u64,
    number: u64,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    let options = PlayOptions::new(Dice::Seeded { seed, number });
    give_handle(out, || Ok(with_all_fields(needed(function, "function")?.0.play(&listed(arguments)?, &options)?)))
}

/// The same with the host's dice. `roll` is called on this thread, with `context`.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_play_with(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    roll: TiltyardRoll,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let (function, roll) = (needed(function, "function")?, needed(roll, "roll")?);
        Ok(with_all_fields(function.0.play_with(&listed(arguments)?, |low, high| roll(context, low, high))?))
    })
}

/// Either of those, with `options`: NULL, or a record of `seed`, `number`, `max_steps`, `players`, `goal`, and `choices`, a
/// list. Unless `roll` is NULL, it gives the dice, and the seed is for the computer's players alone.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_play_as(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    options: Option<&TiltyardValue>,
    roll: TiltyardRoll,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let (function, arguments) = (&needed(function, "function")?.0, &listed(arguments)?);
        let options = play_options(options, roll.is_some())?;
        let Some(roll) = roll else { return Ok(with_all_fields(function.play(arguments, &options)?)) };
        let mut roll = |low, high| roll(context, low, high);
        Ok(with_all_fields(match tools::live::has_choices(function, arguments)? || !options.choices.is_empty() {
            true => tools::live::play_with(&function.with_arguments(arguments)?, &options, &mut roll)?,
            false => function.play_with(arguments, roll)?,
        }))
    })
}

/// Gives a battle's odds as `odds --json` has them. This can take seconds. `options` is NULL, or a record of that
/// command's flags, such as `{"simulate": 10000, "threads": 1}`: `exact`, `simulate`, `seed`, `max_steps`, `threads`,
/// `players`, `goal`, and `detail`, a list. `cancel` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_odds(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    options: Option<&TiltyardValue>,
    cancel: Option<&TiltyardCancel>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let options = odds_options(options, cancel)?;
        Ok(json!(needed(function, "function")?.0.with_arguments(&listed(arguments)?)?.odds(&options)?).into())
    })
}

/// Gives all that a function can return, each with its probability, as `eval --json` has them. The rest is as for
/// `tiltyard_odds`.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_distribution(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    options: Option<&TiltyardValue>,
    cancel: Option<&TiltyardCancel>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let call = needed(function, "function")?.0.with_arguments(&listed(arguments)?)?;
        Ok(json!(call.distribution(&odds_options(options, cancel)?)?).into())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_cancel_new() -> Box<TiltyardCancel> {
    Box::new(TiltyardCancel(Arc::default()))
}

/// From any thread. All work that was or will be given this handle soon ends with TILTYARD_CANCELLED.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_cancel(cancel: Option<&TiltyardCancel>) {
    cancel.into_iter().for_each(|cancel| cancel.0.store(true, Relaxed));
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_cancel_free(cancel: Option<Box<TiltyardCancel>>) {
    drop(cancel);
}
