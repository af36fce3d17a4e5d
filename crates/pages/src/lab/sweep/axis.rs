//! One of a sweep's two axes: its number, and the values that it goes through.

use tiltyard::tools::model::{Argument, Program, Type};
use tiltyard_lab::{Vary, round_step};

use crate::address::Address;
use crate::lab::dials::{Knob, Reach};
use crate::lab::spelling::in_tilt;
use crate::problem::{Problem, Result};

pub struct Axis {
    pub label: &'static str,
    /// The name in the address of its number.
    pub name: &'static str,
    /// Those of its two ends and its step, in the order of [`FIELDS`].
    pub fields: [&'static str; 3],
}

pub const AXES: [Axis; 2] = [
    Axis { label: "Vary", name: "x", fields: ["x0", "x1", "xstep"] },
    Axis { label: "And", name: "y", fields: ["y0", "y1", "ystep"] },
];
pub const FIELDS: [&str; 3] = ["from", "to", "step"];
/// The command line takes so many steps through floats.
const FLOAT_STEPS: f64 = 20.0;

/// The ends and the step to take when none is given. The steps meet the present value, and the ends keep clear of 0, at
/// which many a formula has no meaning.
pub fn usual(knob: &Knob, reach: Reach, step: Option<f64>, most_steps: f64) -> [f64; 3] {
    let now = knob.value.number().unwrap_or_default();
    let (low, high) = (if now > 0.0 { now / 2.0 } else { reach.low }, if now < 0.0 { now / 2.0 } else { reach.high });
    let (low, high) = (low.max(reach.low), high.min(reach.high));
    let step = step.unwrap_or_else(|| match knob.dial.ty {
        Type::Int => round_step((high - low) / most_steps).ceil(),
        _ => round_step((high - low).max(reach.step) / most_steps.min(2.0 * FLOAT_STEPS)),
    });
    let end = |end: f64| tidy(now + ((end - now) / step * (1.0 + 1e-12)).trunc() * step);
    [end(low), end(high), step]
}

fn tidy(number: f64) -> f64 {
    format!("{number:.12e}").parse().unwrap_or(number)
}

impl Axis {
    /// What is typed into its fields.
    fn given(&self, address: &Address, program: &Program, ty: &Type) -> Result<[Option<f64>; 3]> {
        let number = |at: usize| {
            let Some(text) = address.get(self.fields[at]) else { return Ok(None) };
            let number = program
                .fixed_value(None, &in_tilt(program, text, ty).as_str().into(), ty)
                .ok()
                .and_then(|it| it.number());
            number.filter(|number| at < 2 || *number > 0.0).map(Some).ok_or_else(|| {
                let kind = if *ty == Type::Int { "a whole number" } else { "a number such as 1.5 or 50%" };
                let title = format!("The field “{}” cannot be `{text}`", FIELDS[at]);
                Problem::new(
                    title,
                    format!("Give it {kind}{}, or leave it empty.", if at < 2 { "" } else { ", above 0" }),
                )
            })
        };
        Ok([number(0)?, number(1)?, number(2)?])
    }

    /// As the command line would take it, unless no step is given and that would be more than `most_steps`.
    pub fn vary(&self, address: &Address, program: &Program, knob: &Knob, most_steps: f64) -> Result<Vary> {
        let (name, Some(reach)) = (&knob.dial.name, knob.reach) else { return Ok(Vary::written(&knob.dial.name)) };
        let [from, to, step] = self.given(address, program, &knob.dial.ty)?;
        let usual = usual(knob, reach, step, most_steps);
        let (low, high, is_whole) = (from.unwrap_or(usual[0]), to.unwrap_or(usual[1]), knob.dial.ty == Type::Int);
        if low > high {
            let title = format!("This would run from {} down to {}", knob.number(low), knob.number(high));
            return Err(Problem::new(title, "Fill in both “from” and “to”, with the lower in “from”."));
        }
        let step = match step {
            None if from.is_none() && to.is_none() => Some(usual[2]),
            None if is_whole && high - low > most_steps => {
                let least = ((high - low) / most_steps).ceil();
                let Some(even) = (0..100)
                    .map(|more| least + f64::from(more))
                    .find(|it| *it <= 2.0 * least && (high - low) % it == 0.0)
                else {
                    let values = (0..most_steps as u32).map(|at| low + least * f64::from(at)).filter(|it| *it < high);
                    return Ok(Vary::listed(name, values.chain([high]).map(Argument::number).collect()));
                };
                Some(even)
            }
            None if !is_whole && most_steps < FLOAT_STEPS && high > low => Some((high - low) / most_steps),
            given => given,
        };
        let step = step.map(|step| format!(":{}", knob.number(step))).unwrap_or_default();
        Ok(Vary::through(name, &format!("{}..{}{step}", knob.number(low), knob.number(high))))
    }
}
