//! A battle's log, as a host reads it.

use serde::Serialize;
use tiltyard_engine::play::{self, Logged};
use tiltyard_lang::Program;

use crate::Value;
use crate::value::as_object;

/// One line of a battle's log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// The word after `log`, or `choice` for a player's.
    pub kind: String,
    /// The text, with its values filled in.
    pub text: String,
    /// Each value under its name. If the `log` names none, those in its text under their source, such as `attacker.name`.
    #[serde(serialize_with = "as_object")]
    pub values: Vec<(String, Value)>,
    /// The track `rounds` or `turns` at the time, once it has started counting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<i64>,
}

impl Event {
    pub(crate) fn of(event: play::Event, program: &Program) -> Event {
        let mut values = Vec::with_capacity(event.log.names.len());
        for (name, (value, _)) in event.log.names.iter().zip(event.values()).filter(|(_, (_, is_given))| *is_given) {
            let value = match value {
                Logged::Int(number) => Value::Int(number),
                Logged::Text(text) => Value::Text(text.into()),
                Logged::Other(value) if event.log.is_named => Value::with_rows_named(value, program),
                Logged::Other(value) => Value::from_tilt(value),
            };
            values.push((name.clone(), value));
        }
        let round = Some(event.round).filter(|round| *round != 0);
        Event { kind: event.log.kind.clone(), text: event.text(), values, round }
    }
}
