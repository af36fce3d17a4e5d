//! Which dials to turn in one pack, or which of a battle's arguments to change, and through which values.

mod axes;
mod lists;
mod request;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard::tools::{self, PackTools};
use tiltyard_lang::suggest::grouped;
use tiltyard_lang::tree::Bounds;
use tiltyard_lang::{Argument, Combinations, Dial, Parameter, Program, Term, Type, Value, Vocabulary, number_literal};

use crate::{Error, Result};
pub(crate) use axes::{Axes, point_numbered};
pub use request::Vary;
use request::Wanted;

/// What a [`Vary`] comes to.
#[derive(Clone, Debug)]
pub(crate) struct Varied {
    pub request: Vary,
    vocabulary: Vocabulary,
    /// With its `+=` or `*=`, if it has one.
    pub name: String,
    /// Several for a column, and none for an argument.
    pub dials: Vec<Dial>,
    /// Its place among the battle's, if it is one.
    pub argument: Option<usize>,
    pub way: Way,
    pub values: Values,
    /// Whether its numbers were written as percentages.
    pub is_percent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Way {
    Set,
    Add,
    Multiply,
}

#[derive(Clone, Debug)]
pub(crate) enum Values {
    /// Both ends are included. Floats with no step are continuous.
    Range {
        low: f64,
        high: f64,
        step: Option<f64>,
        is_whole: bool,
    },
    List(Vec<Value>),
    /// Every way to take so many of these. They are never listed, so they may be very many.
    Taken(Vec<Value>, Combinations),
}

/// A dial's value, as it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct DialValue {
    pub(crate) value: Value,
    pub(crate) is_percent: bool,
    /// Whether its JSON has only the name of a row, and not its fields.
    pub(crate) is_named: bool,
}

/// Whole numbers up to this are exact in a float.
const LARGEST: f64 = 1e15;
const MOST_STEPS: f64 = 1e15;

impl Varied {
    /// Reads them all, and refuses two that turn the same dial.
    pub fn read_all(pack: &Pack, requests: &[Vary]) -> Result<Vec<Varied>> {
        Varied::each_once(requests.iter().map(|request| Varied::read(pack.program(), request, None)))
    }

    fn each_once(each: impl Iterator<Item = Result<Varied>>) -> Result<Vec<Varied>> {
        let mut all: Vec<Varied> = Vec::new();
        for vary in each {
            let (vary, earlier) = (vary?, || all.iter().flat_map(|earlier| &earlier.dials));
            let dial = vary.dials.iter().find(|dial| earlier().any(|other| dial.overlaps(other))).map(|it| &it.name);
            let is_again = vary.argument.is_some() && all.iter().any(|earlier| earlier.argument == vary.argument);
            if let Some(twice) = dial.or(is_again.then_some(&vary.name)) {
                let advice = format!("an earlier {} has it too", vary.vocabulary.name(Term::Vary));
                return Err(vary.error(format!("`{twice}` is varied twice"), advice));
            }
            all.push(vary);
        }
        Ok(all)
    }

    pub fn error(&self, title: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::in_given(self.vocabulary, (self.request.term(), &self.request.text), title, advice)
    }

    /// With a parameter and its place, it varies that argument.
    fn read(program: &Program, request: &Vary, parameter: Option<(usize, &Parameter)>) -> Result<Varied> {
        let (&Vary { name: ref bare, way, is_percent, .. }, term) = (request, request.term());
        let mut dials = if parameter.is_some() { Vec::new() } else { program.dials(term, bare)? };
        // The 3 of `a.atk * 3` goes in whole steps, unless it is asked to take fractions.
        let is_fraction = |given: &Argument| program.fixed_value(Some(term), given, &Type::Int).is_err();
        if let Some(dial) = dials.first_mut().filter(|dial| dial.is_in_formula() && way != Way::Multiply)
            && request.values.given().into_iter().any(is_fraction)
        {
            (dial.ty, dial.value) = (Type::Float, dial.value.clone().widened(&Type::Float));
        }
        let name = match way {
            Way::Set => bare.clone(),
            Way::Add => format!("{bare}+="),
            Way::Multiply => format!("{bare}*="),
        };
        let (own, bounds) = match parameter {
            Some((_, parameter)) => (parameter.ty.clone(), parameter.bounds.clone()),
            None => (dials[0].ty.clone(), dials[0].bounds.clone()),
        };
        let (vocabulary, values, argument) = (program.vocabulary(), Values::List(Vec::new()), parameter.map(|it| it.0));
        let mut vary = Varied { request: request.clone(), vocabulary, name, dials, argument, way, values, is_percent };
        if argument.is_some() && way != Way::Set {
            let title = format!("`{bare}` is the battle's argument, so it has no value of its own to change");
            return Err(vary.error(title, format!("give its values, as in `{bare}=1..10`")));
        }
        if !own.is_number() && (way != Way::Set || matches!(request.values, Wanted::Range { .. })) {
            let title = format!("`{bare}` is {}, not a number", own.described());
            return Err(vary.error(title, "list its values after `=`, with commas between them"));
        }
        let lists_none =
            argument.is_none() && way == Way::Set && request.values.given().iter().any(|given| &***given == "none");
        let ty = match way {
            Way::Multiply => Type::Float,
            _ if lists_none => program.type_of_setting(bare)?,
            _ => own,
        };
        let number =
            |given: &Argument| program.fixed_value(Some(term), given, &ty).map(|it| it.number().unwrap_or_default());
        vary.values = match &request.values {
            Wanted::Dashed(low, high) => {
                return Err(vary.error("a range has two dots", format!("write `{low}..{high}`")));
            }
            _ if ty == Type::Int && is_percent => {
                let advice = format!("for a share of what it is now, write `{bare}*=...`");
                return Err(vary.error(format!("`{bare}` is a whole number"), advice));
            }
            Wanted::Usual => return vary.with_usual_values(program, &ty, bounds),
            Wanted::Range { low, high, step, is_inclusive } => {
                let (low, high, step) = (number(low)?, number(high)?, step.as_ref().map(number).transpose()?);
                vary.range(low, high, step, *is_inclusive, ty == Type::Int)?
            }
            Wanted::List(items) => vary.listed(program, items, &ty)?,
            Wanted::Incomplete => {
                return Err(vary.error("this range is not complete", "write it as `10..40`, `10..40:5` or `10,20,40`"));
            }
        };
        vary.within(bounds)
    }

    fn range(&self, low: f64, high: f64, step: Option<f64>, is_inclusive: bool, is_whole: bool) -> Result<Values> {
        if step.is_some_and(|step| step <= 0.0) {
            return Err(self.error("a step must be above 0", "as in `10..40:5`"));
        }
        if low > high || (low == high && !is_inclusive) {
            return Err(self.error("this range is empty", "the low end comes first"));
        }
        let step = step.or(is_whole.then_some(1.0));
        if low.abs().max(high.abs()) > LARGEST || step.is_some_and(|step| (high - low) / step > MOST_STEPS) {
            let limit = grouped(LARGEST as u64);
            return Err(self.error("this range is too large", format!("its ends and its count of steps reach {limit}")));
        }
        let short = step.map_or((high - low) * 1e-9, |step| step * if is_whole { 0.5 / step } else { 1e-6 });
        Ok(Values::Range { low, high: if is_inclusive { high } else { high - short }, step, is_whole })
    }

    /// From half of a number to twice it, or every value of an enum, or every row of its type.
    fn with_usual_values(mut self, program: &Program, ty: &Type, bounds: Option<Arc<Bounds>>) -> Result<Varied> {
        let rows: Vec<Value> = crate::lineup::tables_of(program, ty).flat_map(|table| table.rows.clone()).collect();
        self.values = match (&self.dials[..], ty) {
            (_, Type::Enum(of)) => Values::List((0..of.values.len()).map(|at| Value::Enum(of.clone(), at)).collect()),
            (_, Type::Bool) => Values::List(vec![Value::Bool(false), Value::Bool(true)]),
            _ if !rows.is_empty() => Values::List(rows),
            ([], Type::Int | Type::Float) if let Some(bounds) = bounds => {
                let [low, high] = [&bounds.low, &bounds.high].map(|end| end.number().unwrap_or_default());
                self.range(low, high, None, bounds.inclusive, *ty == Type::Int)?
            }
            ([dial], Type::Int | Type::Float)
                if dial.value.number().is_some_and(|it| it != 0.0 && it.abs() < LARGEST / 2.0) =>
            {
                Way::Multiply.range_for(dial, 0.5, 2.0)
            }
            ([_, _, ..], Type::Int | Type::Float) => {
                (self.way, self.is_percent, self.name) = (Way::Multiply, true, format!("{}*=", self.name));
                Values::Range { low: 0.5, high: 2.0, step: None, is_whole: false }
            }
            _ => {
                return Err(
                    self.error("this needs a range or a list of values", format!("as in `{}=0..10`", self.name))
                );
            }
        };
        Ok(self)
    }

    fn within(self, bounds: Option<Arc<Bounds>>) -> Result<Varied> {
        let ends = match &self.values {
            Values::List(values) => values.clone(),
            range => vec![range.get(0), range.get(range.len() - 1)],
        };
        let Some(bounds) = bounds.filter(|_| self.way == Way::Set) else { return Ok(self) };
        match ends.iter().find(|value| value.number().is_some() && !bounds.contains(value)) {
            Some(value) => {
                Err(self.error(format!("`{}` cannot be {value}", self.name), format!("it must be in {bounds}")))
            }
            None => Ok(self),
        }
    }

    /// Each dial with its value at one of this one's values.
    pub fn turned(&self, value: &Value) -> impl Iterator<Item = (&Dial, Value)> {
        self.dials.iter().map(move |dial| (dial, self.way.apply(dial, value)))
    }

    pub fn setting(&self, value: Value) -> DialValue {
        DialValue { value, is_percent: self.is_percent, is_named: self.argument.is_some() || self.request.is_by }
    }
}

impl Way {
    /// What is added or multiplied stops at the ends of the dial's declared range.
    pub fn apply(self, dial: &Dial, value: &Value) -> Value {
        let (old, by) = (dial.value.number().unwrap_or_default(), value.number().unwrap_or_default());
        let new = match self {
            Way::Set => return value.clone(),
            Way::Add => number(old + by, dial.ty == Type::Int),
            Way::Multiply => number(old * by, dial.ty == Type::Int),
        };
        match &dial.bounds {
            Some(bounds) if new.compare(&bounds.low).is_lt() => bounds.low.clone(),
            Some(bounds) if !bounds.contains(&new) => match (&bounds.high, bounds.inclusive) {
                (Value::Int(high), false) => Value::Int(high - 1),
                (Value::Float(high), false) => Value::Float(high.next_down()),
                (high, _) => high.clone(),
            },
            _ => new,
        }
    }

    /// Every value that a dial can reach by amounts from `low` to `high`.
    pub fn range_for(self, dial: &Dial, low: f64, high: f64) -> Values {
        let [a, b] = [low, high]
            .map(|by| self.apply(dial, &Value::Float(by)).number().unwrap_or_default().clamp(-LARGEST, LARGEST));
        let is_whole = dial.ty == Type::Int;
        Values::Range { low: a.min(b), high: a.max(b), step: is_whole.then_some(1.0), is_whole }
    }
}

pub(crate) fn example(pack: &Pack) -> String {
    format!("as in {}", pack.program().vocabulary().giving(Term::Vary, "Warrior.atk=10..40"))
}

/// Fourteen digits hide the noise in 0.1 + 0.2.
pub(crate) fn number(number: f64, is_whole: bool) -> Value {
    match is_whole {
        true => Value::Int(number.round() as i64),
        false => Value::Float(format!("{number:.13e}").parse().unwrap_or(number) + 0.0),
    }
}

impl Values {
    /// A continuous range counts as its two ends.
    pub fn len(&self) -> usize {
        match *self {
            Values::List(ref values) => values.len(),
            Values::Taken(_, all) => all.count(),
            Values::Range { low, high, step: Some(step), .. } => {
                ((high - low) / step * (1.0 + 4.0 * f64::EPSILON) + 1e-9) as usize + 1
            }
            Values::Range { low, high, .. } => 1 + usize::from(high > low),
        }
    }

    pub fn get(&self, index: usize) -> Value {
        match *self {
            Values::List(ref values) => values[index].clone(),
            Values::Taken(ref items, all) => {
                Value::list(all.positions(index).into_iter().map(|at| items[at].clone()).collect())
            }
            Values::Range { low, high, step, is_whole } => {
                let step = step.unwrap_or(high - low);
                let value = low + step * index as f64;
                // Rounding can leave a speck where a range that starts below 0 should meet it.
                let value = if value.abs() < (low.abs() * 1e-13).min(step / 2.0) { 0.0 } else { value };
                match number(value, is_whole) {
                    Value::Float(tidy) => Value::Float(tidy.clamp(low, high)),
                    whole => whole,
                }
            }
        }
    }

    pub fn is_continuous(&self) -> bool {
        matches!(*self, Values::Range { low, high, step: None, .. } if high > low)
    }

    /// The same, in about so many round steps if it is continuous.
    pub fn in_steps(&self, count: f64) -> Values {
        match *self {
            Values::Range { low, high, is_whole, .. } if self.is_continuous() => {
                let (width, round) = (high - low, round_step((high - low) / count));
                let is_even = (width / round - (width / round).round()).abs() < 1e-6;
                Values::Range { low, high, step: Some(if is_even { round } else { width / count }), is_whole }
            }
            _ => self.clone(),
        }
    }
}

/// The least of 1, 2, 2.5 and 5 times a power of ten that reaches `size`.
pub fn round_step(size: f64) -> f64 {
    let power = 10f64.powf(size.max(1e-300).log10().floor());
    [1.0, 2.0, 2.5, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|step| *step >= size * (1.0 - 1e-9))
        .unwrap_or(10.0 * power)
}

impl DialValue {
    pub(crate) fn plain(value: Value) -> DialValue {
        DialValue { value, is_percent: false, is_named: false }
    }

    pub fn number(&self) -> Option<f64> {
        self.value.number()
    }
}

impl std::fmt::Display for DialValue {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.value {
            Value::Float(_) => f.write_str(number_literal(&self.value, self.is_percent).trim_end_matches(".0")),
            _ => self.value.fmt(f),
        }
    }
}

impl Serialize for DialValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        fn named(value: &Value) -> Value {
            match value.present().unwrap_or(value) {
                Value::List(items) => Value::list(items.iter().map(named).collect()),
                value => value.name().cloned().map_or_else(|| value.clone(), Value::Text),
            }
        }
        tools::model::for_host(&if self.is_named { named(&self.value) } else { self.value.clone() })
            .serialize(serializer)
    }
}
