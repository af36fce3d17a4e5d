//! A routine as text, for people who work on the engine. `tiltyard routine` prints it.

use std::fmt;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, float};

use super::{Exit, Op, Routine, Slot, Test};

/// No int in real rules is this large, so such a constant is shown as the float that it stands for.
const FLOAT_BITS: u64 = 1 << 53;

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Slot::Register(register) => write!(f, "r{register}"),
            Slot::Constant(word) if word.unsigned_abs() > FLOAT_BITS && float(word).is_normal() => {
                write!(f, "{:?}", float(word))
            }
            Slot::Constant(word) => write!(f, "{word}"),
        }
    }
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.a, sign(self.comparison), self.b)
    }
}

fn listed(slots: impl IntoIterator<Item = Slot>) -> String {
    slots.into_iter().map(|slot| slot.to_string()).collect::<Vec<_>>().join(", ")
}

impl Routine {
    fn written(&self, op: &Op) -> String {
        match op {
            Op::Move { from, .. } => from.to_string(),
            Op::Unary { op, a, .. } => format!("{op:?}({a})"),
            Op::Binary { op: Binary::Add, a, b, .. } => format!("{a} + {b}"),
            Op::Binary { op: Binary::Subtract, a, b, .. } => format!("{a} - {b}"),
            Op::Binary { op: Binary::Multiply, a, b, .. } => format!("{a} * {b}"),
            Op::Binary { op: Binary::Compare(comparison), a, b, .. } => format!("{a} {} {b}", sign(*comparison)),
            Op::Binary { op, a, b, .. } => format!("{op:?}({a}, {b})"),
            Op::Select { test, yes, no, .. } => format!("if {test} then {yes} else {no}"),
            Op::Load { index, from, .. } => format!("[{}][{index}]", listed(from.iter().copied())),
            Op::Fetch { index, from, .. } => format!("[{}][{index}]", listed(from.iter().copied().map(Slot::Constant))),
            Op::Store { into, index, value } => {
                format!("[{}][{index}] = {value}", listed(into.iter().copied().map(Slot::Register)))
            }
            Op::Draw { draw: Draw::Chance, a, .. } => format!("draw Chance({a})"),
            Op::Draw { draw, a, b, .. } => format!("draw {draw:?}({a}, {b})"),
            Op::Weighted { count, weights, .. } => format!("draw by {count} of [{}]", listed(weights.iter().copied())),
            Op::Alias { fold, .. } => format!("draw a row of fold {fold}"),
            Op::Mode { mode, .. } => format!("mode {mode:?}"),
            Op::Pause { pause, values, .. } => format!("pause {pause} with {}", listed(values.iter().copied())),
            Op::Require { test, .. } => format!("require {test}"),
            Op::Steps { count, in_log } => format!("step {count}{}", if *in_log { " in a log" } else { "" }),
            Op::Log { log, values, .. } => {
                format!("log {}({})", self.logs[*log as usize].log.kind, listed(values.iter().copied()))
            }
            Op::Track { track, key, adds, value, .. } => {
                let track = &self.tracks[*track as usize];
                let key = if track.key.is_some() { format!("[{key}]") } else { String::new() };
                format!("track {}{key} {} {value}", track.name, if *adds { "+=" } else { "=" })
            }
        }
    }
}

/// Arithmetic that may fail is marked `checked`.
impl fmt::Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (id, block) in self.blocks.iter().enumerate() {
            writeln!(f, "block {id}")?;
            for op in &block.ops {
                let target = op.target().map(|to| format!("r{to} = ")).unwrap_or_default();
                let is_checked = matches!(op, Op::Unary { .. } | Op::Binary { .. }) && op.site().is_some();
                writeln!(f, "  {target}{}{}", self.written(op), if is_checked { ", checked" } else { "" })?;
            }
            match &block.exit {
                Exit::Jump(next) => writeln!(f, "  go to {next}")?,
                Exit::Branch { test, yes, no } => writeln!(f, "  if {test} go to {yes}, else to {no}")?,
                Exit::Return(words) => writeln!(f, "  return {}", listed(words.iter().copied()))?,
                Exit::Never => writeln!(f, "  never end")?,
            }
        }
        Ok(())
    }
}
