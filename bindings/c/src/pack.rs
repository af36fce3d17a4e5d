//! Loading a pack, and changing its numbers.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use serde_json::json;
use tiltyard::{Pack, Value};

use crate::status::{Failure, TiltyardStatus};
use crate::value::TiltyardValue;
use crate::{give_handle, needed, text};

/// A game's rules and sheets, read and checked.
pub struct TiltyardPack(pub(crate) Pack);

/// One of a pack's files, in memory.
#[repr(C)]
pub struct TiltyardFile {
    /// Such as "duel.tilt".
    pub name: *const c_char,
    pub bytes: *const u8,
    pub length: usize,
}

/// Loads a `.tilt` file, a folder of them, or, if there is no such folder, the built-in pack of that name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_pack_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut TiltyardPack>>,
) -> TiltyardStatus {
    // SAFETY: the header asks for text that ends in a NUL.
    give_handle(out, || Ok(TiltyardPack(Pack::load(unsafe { text(path, "path") }?)?)))
}

/// Makes a pack of `count` files, which are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tiltyard_pack_from_files(
    files: *const TiltyardFile,
    count: usize,
    out: Option<&mut MaybeUninit<*mut TiltyardPack>>,
) -> TiltyardStatus {
    give_handle(out, || {
        // SAFETY: the header asks for `count` files.
        let files = unsafe { items(files, count, "files") }?.iter().map(|file| {
            // SAFETY: the header asks for text that ends in a NUL, and for `length` bytes.
            unsafe { Ok((text(file.name, "name")?, items(file.bytes, file.length, "bytes")?)) }
        });
        Ok(TiltyardPack(Pack::from_files(files.collect::<Result<Vec<_>, Failure>>()?)?))
    })
}

/// `first` is NULL, or points to `count` things that outlive the call.
pub(crate) unsafe fn items<'i, T>(first: *const T, count: usize, name: &str) -> Result<&'i [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    needed((!first.is_null()).then_some(()), name)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// Gives another pack, with params or cells changed by a record such as `{"crit_chance": 0.1, "Warrior.atk": 30}`.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_pack_with_values(
    pack: Option<&TiltyardPack>,
    values: Option<&TiltyardValue>,
    out: Option<&mut MaybeUninit<*mut TiltyardPack>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let (pack, values) = (&needed(pack, "pack")?.0, &needed(values, "values")?.json);
        let Value::Record(values) = Value::of(values)? else {
            return Err(Failure::input("`values` must be a record, such as {\"Warrior.atk\": 30}".into()));
        };
        Ok(TiltyardPack(pack.with_values(values)?))
    })
}

/// Gives a record of its `battles`, each with its `name`, `arguments` and `help`; the names of its tables' `rows`, by table;
/// and its `warnings`, which are text or null.
#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_pack_contents(
    pack: Option<&TiltyardPack>,
    out: Option<&mut MaybeUninit<*mut TiltyardValue>>,
) -> TiltyardStatus {
    give_handle(out, || {
        let pack = &needed(pack, "pack")?.0;
        let rows = serde_json::Value::from_iter(pack.rows());
        Ok(json!({"battles": pack.battles(), "rows": rows, "warnings": pack.warnings(false)}).into())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tiltyard_pack_free(pack: Option<Box<TiltyardPack>>) {
    drop(pack);
}
