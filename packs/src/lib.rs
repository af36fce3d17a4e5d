//! The files of the packs that are built into the program.
//!
//! This crate is internal to Tiltyard and may change in any release. Use the `tiltyard` crate.

pub struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    /// Arguments that make a good first battle.
    pub example: &'static str,
    /// Each file's name and text.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($file:literal),+) => {
        &[$(($file, include_str!(concat!("../", $folder, "/", $file)))),+]
    };
}

pub const PACKS: &[BuiltIn] = &[BuiltIn {
    name: "duel",
    about: "two fighters strike at once until one falls",
    example: "Warrior Wizard",
    files: files!("duel": "duel.tilt", "fighters.csv"),
}];
