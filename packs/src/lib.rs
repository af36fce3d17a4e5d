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

pub const PACKS: &[BuiltIn] = &[
    BuiltIn {
        name: "duel",
        about: "two fighters strike at once until one falls",
        example: "Warrior Wizard",
        files: files!("duel": "duel.tilt", "fighters.csv"),
    },
    BuiltIn {
        name: "bunicorn",
        about: "a trainer and a bunicorn roll against an enemy; play it with `tiltyard trainer`",
        example: "Scorch Kindle Mudling",
        files: files!("bunicorn": "claims.tilt", "fight.tilt", "training.tilt", "bunicorns.csv", "enemies.csv", "grades.csv", "trainers.csv"),
    },
    BuiltIn {
        name: "etheremon",
        about: "three monsters guard a castle against three; play it with `tiltyard castle`",
        example: "Storm Scales",
        files: files!("etheremon": "battle.tilt", "castles.tilt", "claims.tilt", "monsters.tilt", "monsters.csv", "species.csv", "teams.csv"),
    },
    BuiltIn {
        name: "wild",
        about: "ten species hunt, graze and grow up; run their world with `tiltyard wild`",
        example: "Lion Zebra",
        files: files!("wild": "animals.tilt", "claims.tilt", "fight.tilt", "needs.tilt", "world.tilt", "animals.csv", "species.csv"),
    },
];
