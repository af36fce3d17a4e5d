//! Sweeps as JSON. The points are written as they come, one to a line, and the rest of each object after them.

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::SerializeMap;

use super::{Plan, Point, Sweep};
use crate::{Error, Lab, Result};

pub(super) fn unwritten(error: io::Error) -> Error {
    Error::plain("cannot write the result", error.to_string())
}

impl Lab {
    /// Runs the plans. The first is the object that is written, and the rest are its `others`.
    pub fn sweeps_as_json(&self, plans: &[Plan], out: &mut dyn Write) -> Result<Vec<Sweep>> {
        let mut sweeps = Vec::new();
        for (number, plan) in plans.iter().enumerate() {
            let mut before = if number > 1 { ", {\n  \"points\": [" } else { "{\n  \"points\": [" };
            let sweep = self.sweep(plan, &mut |point| {
                write!(out, "{}\n    ", std::mem::replace(&mut before, ","))?;
                Ok(serde_json::to_writer(&mut *out, point)?)
            })?;
            let rest =
                serde_json::to_string_pretty(&self.naming_players(&sweep)).map_err(|error| unwritten(error.into()))?;
            let end = if number == 0 { ",\n  \"others\": [" } else { "\n}" };
            write!(out, "\n  ],{}{end}", rest[1..rest.len() - 1].trim_end()).map_err(unwritten)?;
            sweeps.push(sweep);
            if self.has_stopped() {
                break;
            }
        }
        writeln!(out, "]\n}}").map_err(unwritten).map(|()| sweeps)
    }
}

impl Serialize for Point {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("at", &self.settings)?;
        self.bout.figure.serialize_into(&mut map)?;
        if let Some(chances) = &self.bout.chances {
            map.serialize_entry("win", &chances.win.value)?;
            map.serialize_entry("loss", &chances.loss.value)?;
            map.serialize_entry("draw", &chances.draw.value)?;
            map.serialize_entry("stalemate", &chances.stalemate.value)?;
            map.serialize_entry("length", &chances.length.as_ref().map(|length| length.value))?;
            if !self.bout.figure.is_exact() {
                map.serialize_entry("intervals", &chances.intervals())?;
            }
        }
        map.serialize_entry("change", &self.change)?;
        map.end()
    }
}

/// All but the points, which are handed on one by one.
impl Serialize for Sweep {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.sureness.serialize_into(&mut map)?;
        map.serialize_entry("battle", &self.battle)?;
        map.serialize_entry("metric", &self.metric)?;
        map.serialize_entry("names", &self.names)?;
        map.serialize_entry("base", &self.base.figure)?;
        map.serialize_entry("break_even", &self.landmarks.break_even)?;
        map.serialize_entry("breakpoints", &self.landmarks.breakpoints)?;
        map.serialize_entry("played", &self.coverage.played)?;
        map.serialize_entry("left_out", &self.coverage.left_out)?;
        map.end()
    }
}
