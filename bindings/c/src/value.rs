//! Arguments and results: trees in the shape of JSON, whose parts are read and written by their paths.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

use serde_json::{Number, Value as Json};

use crate::status::{Failure, TiltyardStatus, guarded};
use crate::{give, give_handle, needed, text};

/// A number, a bool, a text, a list or a record: arguments, or a result.
///
/// A `path` leads to a part of it by fields' names and items' indices, as "events/0/text" does. "" is the whole. A name
/// has `~1` for a `/` in it, and `~0` for a `~`. Text that is got from a value lasts until that is changed or freed.
pub struct TiltyardValue {
    pub(crate) json: Json,
    /// The texts that the host has been given.
    lent: Mutex<HashSet<CString>>,
}

/// What a part of a value is.
#[derive(Clone, Copy, Default)]
#[repr(i32)]
#[expect(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum TiltyardKind {
    #[default]
    TiltyardNone = 0,
    TiltyardBool = 1,
    TiltyardInt = 2,
    TiltyardFloat = 3,
    TiltyardText = 4,
    TiltyardList = 5,
    TiltyardRecord = 6,
}

/// Deeper than any of Tilt's types.
const LONGEST_PATH: usize = 64;

impl From<Json> for TiltyardValue {
    fn from(json: Json) -> TiltyardValue {
        TiltyardValue { json, lent: Mutex::default() }
    }
}

impl TiltyardValue {
    fn lend(&self, text: &str) -> Option<*const c_char> {
        let (text, mut lent) = (CString::new(text).ok()?, self.lent.lock().unwrap_or_else(PoisonError::into_inner));
        if !lent.contains(&text) {
            lent.insert(text.clone());
        }
        lent.get(&text).map(|kept| kept.as_ptr())
    }
}

fn parsed(json: &str) -> Result<Json, Failure> {
    serde_json::from_str(json).map_err(|why| Failure::input(format!("this is not JSON: {why}")))
}

fn steps(path: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let steps = path.strip_prefix('/').unwrap_or(path).split_terminator('/');
    steps.map(|step| if step.contains('~') { step.replace("~1", "/").replace("~0", "~").into() } else { step.into() })
}

fn described(json: &Json) -> String {
    match json {
        Json::Array(items) => format!("a list of {}", items.len()),
        Json::Object(fields) => {
            format!("a record of ({})", fields.keys().map(String::as_str).collect::<Vec<_>>().join(", "))
        }
        other => format!("`{other}`"),
    }
}

fn no_part(path: &str, step: &str, json: &Json) -> Failure {
    Failure::input(format!("there is no `{step}` for the path `{path}`: what comes before it is {}", described(json)))
}

/// `path` is as [`text`] wants it.
unsafe fn get<T: Default>(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<T>>,
    wanted: &str,
    read: impl FnOnce(&TiltyardValue, &Json) -> Option<T>,
) -> TiltyardStatus {
    give(out, || {
        // SAFETY: the caller vouches for it.
        let (value, path) = (needed(value, "value")?, unsafe { text(path, "path") }?);
        let part = steps(path).try_fold(&value.json, |json, step| {
            let part =
                if json.is_array() { step.parse().ok().and_then(|at: usize| json.get(at)) } else { json.get(&*step) };
            part.ok_or_else(|| no_part(path, &step, json))
        })?;
        read(value, part).ok_or_else(|| Failure::input(format!("`{path}` is {}, not {wanted}", described(part))))
    })
}

/// Changes nothing if it fails.
fn put(json: &mut Json, path: &str, steps: &[Cow<str>], new: Json) -> Result<(), Failure> {
    let Some((step, rest)) = steps.split_first() else {
        *json = new;
        return Ok(());
    };
    let made = |new| {
        let mut made = Json::Null;
        put(&mut made, path, rest, new).map(|()| made)
    };
    match (&mut *json, step.parse::<usize>()) {
        (Json::Object(fields), _) => match fields.get_mut(&**step) {
            Some(field) => put(field, path, rest, new)?,
            None => drop(fields.insert(step.to_string(), made(new)?)),
        },
        (Json::Array(items), Ok(at)) if at < items.len() => put(&mut items[at], path, rest, new)?,
        (Json::Array(items), Ok(at)) if at == items.len() => items.push(made(new)?),
        (Json::Null, Ok(0)) => *json = Json::Array(vec![made(new)?]),
        (Json::Null, Err(_)) => *json = Json::from_iter([(step.to_string(), made(new)?)]),
        _ => return Err(no_part(path, step, json)),
    }
    Ok(())
}

/// `path` is as [`text`] wants it.
unsafe fn set(
    value: Option<&mut TiltyardValue>,
    path: *const c_char,
    new: impl FnOnce(&str) -> Result<Json, Failure>,
) -> TiltyardStatus {
    guarded(|| {
        // SAFETY: the caller vouches for it.
        let (value, path) = (needed(value, "value")?, unsafe { text(path, "path") }?);
        let steps: Vec<_> = steps(path).collect();
        if steps.len() > LONGEST_PATH {
            return Err(Failure::input(format!("this path is too long: the limit is {LONGEST_PATH} steps")));
        }
        put(&mut value.json, path, &steps, new(path)?)?;
        value.lent = Mutex::default();
        Ok(())
    })
}

/// Makes a value of its JSON, such as `["Warrior", {"name": "Ogre", "hp": 200}]`, or `[]` to be filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_value_parse(
    json: *const c_char,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    give_handle(out, || Ok(parsed(unsafe { text(json, "json") }?)?.into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_value_free(value: Option<Box<TiltyardValue>>) {
    drop(value);
}

/// Each setter adds the field, or a list's next item, if it is missing, and likewise the records and lists on its path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_set_int(
    value: Option<&mut TiltyardValue>,
    path: *const c_char,
    number: i64,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { set(value, path, |_| Ok(number.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_set_float(
    value: Option<&mut TiltyardValue>,
    path: *const c_char,
    number: f64,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe {
        set(value, path, |path| {
            Number::from_f64(number)
                .map(Json::Number)
                .ok_or_else(|| Failure::input(format!("`{path}` cannot be {number}")))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_set_bool(
    value: Option<&mut TiltyardValue>,
    path: *const c_char,
    truth: bool,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { set(value, path, |_| Ok(truth.into())) }
}

/// Sets any part, such as `null` or `[]`, by its JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_set_json(
    value: Option<&mut TiltyardValue>,
    path: *const c_char,
    json: *const c_char,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { set(value, path, |_| parsed(text(json, "json")?)) }
}

/// Text also stands for an enum's value, for dice such as "2d6+1", and for a table's row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_set_text(
    value: Option<&mut TiltyardValue>,
    path: *const c_char,
    words: *const c_char,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { set(value, path, |_| Ok(text(words, "words")?.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_kind(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<TiltyardKind>>,
) -> TiltyardStatus {
    let kind = |part: &Json| match part {
        Json::Null => TiltyardKind::TiltyardNone,
        Json::Bool(_) => TiltyardKind::TiltyardBool,
        Json::Number(number) if number.is_i64() => TiltyardKind::TiltyardInt,
        Json::Number(_) => TiltyardKind::TiltyardFloat,
        Json::String(_) => TiltyardKind::TiltyardText,
        Json::Array(_) => TiltyardKind::TiltyardList,
        Json::Object(_) => TiltyardKind::TiltyardRecord,
    };
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "anything", |_, part| Some(kind(part))) }
}

/// Gives a list of the names of a record's fields, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_names(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    let names = |part: &Json| Some(Json::from_iter(part.as_object()?.keys().cloned()));
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "a record", |_, part| Some(Box::into_raw(Box::new(names(part)?.into())))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_int(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<i64>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "a whole number", |_, part| part.as_i64()) }
}

/// A whole number will do too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_float(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<f64>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "a number", |_, part| part.as_f64()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_bool(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<bool>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "true or false", |_, part| part.as_bool()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_text(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "text that C can hold", |value, part| value.lend(part.as_str()?)) }
}

/// How many items a list has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_length(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "a list", |_, part| part.as_array().map(Vec::len)) }
}

/// Any part, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_get_json(
    value: Option<&TiltyardValue>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    unsafe { get(value, path, out, "JSON", |value, part| value.lend(&part.to_string())) }
}
