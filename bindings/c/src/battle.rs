//! A live battle, which waits for its players.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use serde_json::json;
use tiltyard::{Battle, Dice, PlayOptions, Value};

use crate::function::{TiltyardCancel, TiltyardFunction, TiltyardRoll, listed};
use crate::options::odds_options;
use crate::pack::TiltyardPack;
use crate::status::{Failure, TiltyardStatus, guarded};
use crate::value::TiltyardValue;
use crate::{give, give_handle, needed, text};

/// A battle that stops at each choice. Only one thread at a time may use it.
pub struct TiltyardBattle(Battle);

fn host_roll(
    roll: extern "C" fn(*mut c_void, i64, i64) -> i64,
    context: *mut c_void,
) -> impl FnMut(i64, i64) -> i64 + Send {
    // The pointer is only handed back, on whichever thread the host calls from.
    let address = context.expose_provenance();
    move |low, high| roll(std::ptr::with_exposed_provenance_mut(address), low, high)
}

/// Takes an option in a copy, so that not even a panic leaves the battle half changed.
fn choose(
    battle: Option<&mut TiltyardBattle>,
    events: Option<&mut MaybeUninit<*mut TiltyardValue>>,
    option: impl FnOnce(&Battle) -> Result<Value, Failure>,
) -> TiltyardStatus {
    let events = events.map(|events| events.write(std::ptr::null_mut()));
    guarded(|| {
        let battle = &mut needed(battle, "battle")?.0;
        let mut next = battle.clone();
        let happened = next.choose(option(battle)?)?;
        events.into_iter().for_each(|events| *events = Box::into_raw(Box::new(json!(happened).into())));
        *battle = next;
        Ok(())
    })
}

/// Plays a seed's battle `number` up to its first choice.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_start(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    seed: u64,
    number: u64,
    out: Option<&mut MaybeUninit<*mut TiltyardBattle>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let call = needed(function, "function")?.0.with_arguments(&listed(arguments)?)?;
        Ok(TiltyardBattle(call.start(&PlayOptions::new(Dice::Seeded { seed, number }))?))
    })
}

/// The same with the host's dice. `context` must last as long as the battle and its copies. `seed` is for the computer's
/// players alone.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_start_with(
    function: Option<&TiltyardFunction>,
    arguments: Option<&TiltyardValue>,
    roll: TiltyardRoll,
    context: *mut c_void,
    seed: u64,
    out: Option<&mut MaybeUninit<*mut TiltyardBattle>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let call = needed(function, "function")?.0.with_arguments(&listed(arguments)?)?;
        Ok(TiltyardBattle(call.start_with(host_roll(needed(roll, "roll")?, context), seed)?))
    })
}

/// Loads the text that `tiltyard_battle_save` gave. `roll` is NULL, unless the battle had the host's dice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_resume(
    pack: Option<&TiltyardPack>,
    saved: *const c_char,
    roll: TiltyardRoll,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut TiltyardBattle>>,
) -> TiltyardStatus {
    give_handle(out, || {
        // SAFETY: the header asks for text that ends in a NUL.
        let (pack, saved) = (&needed(pack, "pack")?.0, unsafe { text(saved, "saved") }?);
        Ok(TiltyardBattle(
            roll.map_or_else(|| pack.resume(saved), |roll| pack.resume_with(saved, host_roll(roll, context)))?,
        ))
    })
}

/// Gives a record of the `side` that must choose, the choice's `name`, its `options`, and the `other_options` of a side
/// that chooses at the same time. Once the battle is over, it gives NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_waiting(
    battle: Option<&TiltyardBattle>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give(out, || {
        let waiting = needed(battle, "battle")?.0.waiting();
        Ok(waiting.map_or(std::ptr::null_mut(), |waiting| Box::into_raw(Box::new(json!(waiting).into()))))
    })
}

/// Takes the option at this index, from 0, and gives the list of events up to the next choice, unless `events` is NULL.
/// After a failure the battle is as it was.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_choose(
    battle: Option<&mut TiltyardBattle>,
    index: usize,
    events: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    choose(battle, events, |battle| match battle.waiting().map(|waiting| &waiting.options) {
        Some(options) => options.get(index).cloned().ok_or_else(|| {
            Failure::input(format!("there is no option {index}: the indices run from 0 to {}", options.len() - 1))
        }),
        None => Err(Failure::input("there is nothing to choose: the battle is over".into())),
    })
}

/// The same for the option that is written so, such as "strike" or "3".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_battle_choose_named(
    battle: Option<&mut TiltyardBattle>,
    option: *const c_char,
    events: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    choose(battle, events, |_| Ok(unsafe { text(option, "option") }?.into()))
}

/// The same for the option that has this value.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_choose_value(
    battle: Option<&mut TiltyardBattle>,
    option: Option<&TiltyardValue>,
    events: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    choose(battle, events, |_| Ok(Value::of(&needed(option, "option")?.json)?))
}

/// Gives a record of the `var` arguments and of the battle's own variables, by name.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_state(
    battle: Option<&TiltyardBattle>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(json!(needed(battle, "battle")?.0.state()).into()))
}

/// Gives a record of all the `events` so far, and once it is over its `outcome` and its `tracks`.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_played(
    battle: Option<&TiltyardBattle>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(json!(needed(battle, "battle")?.0.played()).into()))
}

/// Gives the index of the option that a computer player would take. `options` and `cancel` are as for `tiltyard_odds`,
/// such as `{"players": "search:1000"}`.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_suggest(
    battle: Option<&TiltyardBattle>,
    options: Option<&TiltyardValue>,
    cancel: Option<&TiltyardCancel>,
    out: Option<&mut MaybeUninit<usize>>,
) -> TiltyardStatus {
    give(out, || {
        let battle = &needed(battle, "battle")?.0;
        let option = battle.suggest_unless(&odds_options(options, cancel)?)?;
        Ok(battle.waiting().iter().flat_map(|waiting| &waiting.options).take_while(|other| **other != option).count())
    })
}

/// Gives a record whose `options` each have the `option`, its `worth` to the side that chooses, and the `error` in that.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_advice(
    battle: Option<&TiltyardBattle>,
    options: Option<&TiltyardValue>,
    cancel: Option<&TiltyardCancel>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(json!(needed(battle, "battle")?.0.advice(&odds_options(options, cancel)?)?).into()))
}

/// As `tiltyard_odds`, from where the battle stands.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_odds(
    battle: Option<&TiltyardBattle>,
    options: Option<&TiltyardValue>,
    cancel: Option<&TiltyardCancel>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(json!(needed(battle, "battle")?.0.odds(&odds_options(options, cancel)?)?).into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_copy(
    battle: Option<&TiltyardBattle>,
    out: Option<&mut MaybeUninit<*mut TiltyardBattle>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(TiltyardBattle(needed(battle, "battle")?.0.clone())))
}

/// Takes the last pick back. It fails if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_undo(battle: Option<&mut TiltyardBattle>) -> TiltyardStatus {
    guarded(|| match needed(battle, "battle")?.0.undo() {
        true => Ok(()),
        false => Err(Failure::input("there is nothing to take back".into())),
    })
}

/// Gives a value that is a short text. Read it with `tiltyard_get_text` and the path "".
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_save(
    battle: Option<&TiltyardBattle>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || Ok(json!(needed(battle, "battle")?.0.save()?).into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_battle_free(battle: Option<Box<TiltyardBattle>>) {
    drop(battle);
}
