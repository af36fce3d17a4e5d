//! What Tiltyard's own tools need beyond the public interface. None of it is promised to stay.
//!
//! The command line, the studio, the games and the Python package reach the language through this module alone, and
//! the engine not at all.
//!
//! | module | is for |
//! | --- | --- |
//! | [`PackTools`] | looking inside a pack, and putting typed requests to it |
//! | [`model`] | what is found there: types, values, dials and tables |
//! | [`words`] | messages in a front end's own words |
//! | [`editor`] | errors, help, completion, renaming and formatting, as an editor asks for them |
//! | [`live`] | playing with a person |
//! | [`files`] | where a pack comes from, and writing files safely |
//! | [`stored`] | packs inside saves and pickles |
//! | [`measure`] | the lab's way to solve or simulate many battles |
//! | [`cluster`] | having battles simulated on other machines |
#![allow(missing_docs)]

pub mod editor;
pub mod measure;
mod pack;

pub use pack::{PackTools, as_battle, written_call};

pub mod model {
    pub use tiltyard_lang::tree::ROUND_TRACKS;
    pub use tiltyard_lang::{
        Argument, Dial, Parameter, Program, Setting, Shade, Type, Value, Wording, highlighted, limits, number_literal,
        split_at_commas, split_setting, stack,
    };

    /// A value as the public interface gives it.
    pub fn for_host(value: &Value) -> crate::Value {
        crate::Value::from_tilt(value)
    }
}

pub mod words {
    pub use tiltyard_lang::suggest::{counted, grouped, hint, listed};
    use tiltyard_lang::{Diagnostic, Sources};
    pub use tiltyard_lang::{Report, Term, Vocabulary, folded};

    use crate::Error;

    /// Bad input that has no place in any text.
    pub fn error(title: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::plain(title, advice)
    }

    /// An error that the rules met while they ran.
    pub fn error_in_rules(sources: &Sources, diagnostic: Diagnostic) -> Error {
        Error::met(sources, diagnostic, Vec::new())
    }

    pub fn with_note(error: Error, note: String) -> Error {
        error.with_note(note)
    }
}

pub mod live {
    pub use crate::battle::{joined_options, position_by_name, split_options, summary};
    use crate::cast::Wanted;
    use crate::{Battle, Call, Error, Function, OddsOptions, PlayOptions, Played, PlayedBy, Players, Value};

    /// Those that a user has named, or `None` if neither names nor a goal were given.
    pub fn players(names: Option<&str>, goal: Option<&str>) -> Result<Option<Players>, Error> {
        let named = names.map(Players::named).transpose()?;
        Ok(goal.map(|goal| named.clone().unwrap_or_default().with_goal(goal)).or(named))
    }

    pub fn has_choices(function: &Function, arguments: &[Value]) -> Result<bool, Error> {
        function.has_choices(arguments)
    }

    /// As [`Call::play_with`], with the players, the choices and the seed of these options.
    pub fn play_with(
        call: &Call,
        options: &PlayOptions,
        roll: &mut dyn FnMut(i64, i64) -> i64,
    ) -> Result<Played, Error> {
        match call.has_choices() {
            true => call.play_hosted(options, roll),
            false => options.refuse_choices().and_then(|()| call.play_with(roll)),
        }
    }

    /// Those to go on with in a hint: the same, but a person or a search is taken to play its best.
    pub fn advisers(players: &Players) -> Players {
        players.as_solved()
    }

    /// Whether a battle's advice and odds are looked up in a solution, and so cost next to nothing.
    pub fn is_solved(battle: &Battle, options: &OddsOptions) -> Result<bool, Error> {
        Ok(battle.onward(options)?.contest().best.is_some())
    }

    /// Who really plays a live battle for their players. It is an error if they cannot.
    pub fn played_by(battle: &Battle, options: &OddsOptions) -> Result<PlayedBy, Error> {
        Ok(battle.call().cast_as(options, Wanted::Picks)?.cast.played_by())
    }
}

pub mod files {
    use std::path::{Path, PathBuf};

    pub use tiltyard_lang::sheets_named;

    pub use crate::files::{Folder, is_rules};
    pub use crate::write::{Draft, Replacement, Unwritten, folder_of, replace_together};
    use crate::{Error, Pack};

    /// The folder that holds the pack at this path, unless the path names a built-in pack.
    pub fn folder(path: &Path) -> Option<PathBuf> {
        Folder::find(path).ok().map(|folder| folder.path)
    }

    /// As [`Pack::load`], but a built-in pack never stands in for a folder that has gone.
    pub fn load_from_disk(path: &Path) -> Result<Pack, Error> {
        Pack::in_folder(&Folder::find(path)?)
    }

    /// As [`Pack::load`], but a folder that has the built-in pack's name does not take its place.
    pub fn built_in(name: &str) -> Result<Pack, Error> {
        let own = tiltyard_packs::PACKS.iter().filter(|pack| pack.name == name);
        Pack::from_files(own.flat_map(|pack| pack.files.iter().copied()))
    }
}

pub mod stored {
    pub use crate::stored::StoredPack;
}

pub mod cluster {
    pub use crate::cluster::{Battles, Cluster, Simulator, Tallies, share};
}

/// Where the truth lies for each of a battle's outcomes, if a small budget is enough to solve it.
pub fn intervals_if_cheap(call: &crate::Call, options: &crate::OddsOptions) -> Option<crate::Outcomes<(f64, f64)>> {
    call.intervals_if_cheap(options)
}

/// The chance of an outcome. If it was solved, it is 0 or 1 only where that is proved.
pub fn chance_of(odds: &crate::Odds, outcome: crate::Outcome) -> f64 {
    let each = odds.outcomes.each().into_iter().zip(odds.intervals.each());
    let own = each.filter(|((it, _), _)| *it == outcome).map(|((_, share), (_, (least, most)))| match odds.method {
        crate::Method::Exact { .. } if least < 1.0 && most > 0.0 => share.clamp(f64::MIN_POSITIVE, 1f64.next_down()),
        _ => share,
    });
    own.sum()
}

/// A fresh seed that is short enough to type again.
pub fn new_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000
}
