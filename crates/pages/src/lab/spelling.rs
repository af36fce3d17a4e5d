//! A field takes a value as a sheet spells it, or as Tilt does. An address holds Tilt, as a command would.

use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Program, Type, Value, number_literal, split_setting};
use tiltyard::tools::words::Term;

use crate::page::Visit;

/// What is neither is left as it is, for its message.
pub fn in_tilt(program: &Program, text: &str, ty: &Type) -> String {
    if program.fixed_value(None, &text.into(), ty).is_ok() {
        return text.into();
    }
    match program.cell_value(text, ty) {
        Some(number @ Value::Float(_)) => number_literal(&number, text.contains('%')),
        Some(value) => program.argument(&value),
        None => text.into(),
    }
}

/// The type of the param or the cells that a name stands for.
pub fn type_of(program: &Program, name: &str) -> Option<Type> {
    Some(program.dials(Term::Setting, name).ok()?.pop()?.ty)
}

/// The trial changes, each in Tilt.
pub fn settings(visit: &Visit) -> Vec<String> {
    let program = visit.files.pack.program();
    let spelt = |setting: &str| {
        let (name, value) = split_setting(setting)?;
        Some(format!("{name}={}", in_tilt(program, value, &type_of(program, name)?)))
    };
    visit.address.all("set").into_iter().map(|setting| spelt(&setting).unwrap_or(setting)).collect()
}
