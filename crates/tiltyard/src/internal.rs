//! What the lab, the studio, the command line and the bindings need from behind the public interface. None of it is promised to stay.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltyard_engine::simulate::FailedBattle;
use tiltyard_engine::solve::Unsolved;
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::{Diagnostic, Dial, Parameter, Program, Query, Sources, Type, Value};

pub use crate::analysis::{Z, wilson};
use crate::call::Subject;
pub use crate::cluster::{Battles, Cluster, Player, Tallies};
use crate::files::Folder;
use crate::{Call, Error, Function, OddsOptions, Pack};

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

/// An error that the rules met while they ran.
pub fn error_met(sources: &Sources, diagnostic: Diagnostic) -> Error {
    Error::met(sources, diagnostic, Vec::new())
}

pub fn host_value(value: &Value) -> crate::Value {
    crate::Value::from_tilt(value)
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

/// Has large simulations played there.
pub fn share(options: &mut OddsOptions, cluster: Arc<dyn Cluster<Battles, Tallies>>) {
    options.cluster = Some(cluster);
}

/// The `NAME=VALUE` that [`Pack::with_values`] makes.
pub fn setting(pack: &Pack, name: &str, value: &crate::Value) -> Result<String, Error> {
    pack.setting(name, value)
}

/// A host's value as the text of a battle's argument. `name` is its name in a message.
pub fn argument(pack: &Pack, parameter: &Parameter, name: &str, value: &crate::Value) -> Result<String, Error> {
    let ty = match parameter.ty.as_list().filter(|_| parameter.any_length) {
        Some(list) => Type::list(list.item.clone(), value.length(), true),
        None => parameter.ty.clone(),
    };
    let fitted = value.as_tilt(&ty, &pack.program).map_err(|misfit| misfit.error(name))?;
    Ok(if matches!(value, crate::Value::Text(_)) {
        pack.program.argument(&fitted)
    } else {
        value.literal(&fitted, &pack.program)
    })
}

/// A call of a function as a Tilt expression.
pub fn written(function: &Function, arguments: &[crate::Value]) -> Result<String, Error> {
    function.written(arguments)
}
