//! What the lab, the studio and the command line need from behind the public interface. None of it is promised to stay.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltyard_engine::simulate::FailedBattle;
use tiltyard_engine::solve::Unsolved;
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::{Diagnostic, Dial, Program, Query, Sources, Value};

pub use crate::analysis::{Z, wilson};
use crate::call::Subject;
use crate::files::Folder;
use crate::{Call, Error, OddsOptions, Pack};

pub fn program(pack: &Pack) -> &Program {
    &pack.program
}

/// As [`Pack::with_settings`], with nothing to parse.
pub fn with_values(pack: &Pack, values: &[(&Dial, Value)]) -> Result<Pack, Error> {
    let (program, settings) = pack.program.with_values(values)?;
    let mut pack = pack.clone();
    pack.program = Arc::new(program);
    pack.settings.extend(settings);
    Ok(pack)
}

/// The folder that holds the pack at this path, unless the path names a built-in pack.
pub fn folder(path: &Path) -> Option<PathBuf> {
    Folder::find(path).ok().map(|folder| folder.path)
}

pub fn call(pack: &Pack, query: Arc<Query>) -> Call {
    Call::new(pack, Subject::Expression, query)
}

pub fn routine(call: &Call, purpose: Purpose) -> Result<Routine, Error> {
    call.routine(purpose)
}

/// Why a call was not solved, or the error in the rules that the solver met.
pub fn reason(call: &Call, unsolved: Unsolved, options: &OddsOptions) -> Result<String, Error> {
    call.reason(unsolved, options)
}

pub fn error_in(call: &Call, failed: FailedBattle, options: &OddsOptions) -> Error {
    call.error_in(failed, options)
}

pub fn error_at(sources: &Sources, diagnostic: Diagnostic) -> Error {
    Error::at(sources, diagnostic)
}

pub fn host_value(value: &Value) -> crate::Value {
    crate::Value::of(value)
}

pub fn with_note(error: Error, note: String) -> Error {
    error.with_note(note)
}

/// An error if the work has been cancelled.
pub fn go_on(options: &OddsOptions) -> Result<(), Error> {
    options.go_on()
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

/// A short seed is easy to type again.
pub fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

pub fn search(call: &Call, condition: &str, first: u64, options: &OddsOptions) -> Result<u64, Error> {
    call.search(condition, first, options)
}
