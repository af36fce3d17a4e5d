//! A pack as a replay, a save or a pickle holds it.
//!
//! Nobody can edit it there, so it must mean the same for ever. It is kept as [`Contents`]: the text of its rules, and its
//! sheets' values as they were read. No later change to the sheet reader can reach those.
//!
//! Version 1 of each format, which Tiltyard 0.1.0 wrote, held the sheets' own bytes. To migrate one, they are read once
//! more as that release read them: see [`Origin::FirstRelease`] and [`as_first_released`].

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    /// The text of each `.tilt` file, by its name.
    pub rules: BTreeMap<String, String>,
    pub sheets: Sheets,
}

/// By the name of each table and chart that has a sheet, its columns. A table's go by their fields. A chart's go by its
/// enum's values, and the one with the empty name has those of its rows.
pub type Sheets = BTreeMap<String, BTreeMap<String, Vec<Datum>>>;

/// What one cell was read as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Datum {
    /// It takes its field's default.
    Blank,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A text, an enum's value, dice, a formula, a row's name, or an int of over 53 bits.
    Text(String),
    /// With no items, also a `none`.
    List(Vec<Datum>),
}

/// Where a pack comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    /// From somebody who can mend it, or who could when it was stored.
    #[default]
    Author,
    /// From a replay, a save or a pickle that Tiltyard 0.1.0 made. What is in doubt, in a sheet or in a `with`, is read
    /// as that release read it.
    FirstRelease,
}

thread_local! {
    static IS_AS_FIRST_RELEASED: Cell<bool> = const { Cell::new(false) };
}

/// Does `work` with the faults of Tiltyard 0.1.0, on which a stored battle may hang: floats are plain binary, any `with`
/// is a plain copy, and each setting is worked out from the files alone and changes nothing but its own target.
///
/// It holds for this thread alone, and not for compiled code, so it is only good for checking a pack and playing it.
pub fn as_first_released<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_AS_FIRST_RELEASED.set(self.0);
        }
    }
    let _restore = Restore(IS_AS_FIRST_RELEASED.replace(true));
    work()
}

#[inline(always)]
pub fn is_as_first_released() -> bool {
    IS_AS_FIRST_RELEASED.get()
}
