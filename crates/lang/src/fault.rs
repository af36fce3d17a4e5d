//! Errors in the rules that show only when they run. Each names its values and says what to do.

use crate::draws::Draw;
use crate::math::{Binary, Unary, Word, float};
use crate::suggest::{counted, grouped};
use crate::tree::{Bounds, RowNames};
use crate::{Diagnostic, Span, Value, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub title: String,
    pub hint: String,
}

const INT_RANGE: &str = "whole numbers reach about 9.2e18; cap it with `min`";
const FLOAT_RANGE: &str = "floats reach about 1.8e308; cap it with `min`";

fn fault(title: impl Into<String>, hint: impl Into<String>) -> Fault {
    Fault { title: title.into(), hint: hint.into() }
}

fn shown(bits: Word) -> Value {
    Value::Float(float(bits))
}

impl Fault {
    pub fn at(self, span: Span) -> Diagnostic {
        Diagnostic::error(self.title).at(span, self.hint)
    }

    pub fn unary(op: Unary, a: Word) -> Fault {
        let x = shown(a);
        match op {
            Unary::Sqrt => fault(format!("`sqrt({x})` has no value"), "a negative number has no square root"),
            Unary::Ln => fault(format!("`ln({x})` has no value"), "the number must be above 0"),
            Unary::Exp => fault(format!("overflow: `exp({x})` is too large"), FLOAT_RANGE),
            Unary::ToInt(_) => fault(format!("overflow: {x} is too large for a whole number"), INT_RANGE),
            _ => fault(format!("overflow: {a} is too large to change its sign"), INT_RANGE),
        }
    }

    pub fn binary(op: Binary, a: Word, b: Word) -> Fault {
        let on_floats = op == op.on_floats();
        let (x, y) = if on_floats { (shown(a), shown(b)) } else { (Value::Int(a), Value::Int(b)) };
        let sum = match op.on_floats() {
            _ if op == Binary::FloorDivide => format!("{x} // {y}"),
            Binary::FloatAdd => format!("{x} + {y}"),
            Binary::FloatSubtract => format!("{x} - {y}"),
            Binary::FloatDivide => format!("{x} / {y}"),
            Binary::FloatMod => format!("mod({x}, {y})"),
            Binary::FloatPow => format!("pow({x}, {y})"),
            _ => format!("{x} * {y}"),
        };
        let (x, y) = (x.number().unwrap_or(0.0), y.number().unwrap_or(0.0));
        match op.on_floats() {
            Binary::FloatDivide | Binary::FloatMod if y == 0.0 => {
                fault(format!("division by zero: `{sum}`"), "test for 0 first, or keep the divisor up with `max`")
            }
            _ if op == Binary::Pow && b < 0 => {
                fault(format!("`{sum}` is not a whole number"), format!("for a fraction, write `pow({a}.0, {b})`"))
            }
            Binary::FloatPow if x == 0.0 => fault(format!("division by zero: `{sum}`"), "0 has no negative power"),
            Binary::FloatPow if x < 0.0 && y.fract() != 0.0 => {
                fault(format!("`{sum}` has no value"), "a negative number has only whole powers")
            }
            _ => fault(format!("overflow: `{sum}` is too large"), if on_floats { FLOAT_RANGE } else { INT_RANGE }),
        }
    }

    pub fn draw(draw: Draw, a: Word, b: Word) -> Fault {
        let (x, y) = (shown(a), shown(b));
        let dice = format!("cannot roll `dice({a}, {b})`");
        match draw {
            Draw::Roll => fault(format!("`roll({a}, {b})` has nothing to roll"), "the low end comes first"),
            Draw::Dice if a < 0 => fault(dice, "the count of dice is negative; try `max(count, 0)`"),
            Draw::Dice if b < 1 => fault(dice, "a die needs at least one side"),
            Draw::Dice if a > limits::DICE => {
                fault(dice, format!("the limit is {} dice", grouped(limits::DICE as u64)))
            }
            Draw::Dice => fault(format!("overflow: {dice}"), INT_RANGE),
            Draw::Chance => {
                let hint = match float(a) {
                    p if (2.0..=100.0).contains(&p) => format!("did you mean `{x}%`?"),
                    _ => "keep it inside with `clamp(p, 0, 1)`".into(),
                };
                fault(format!("`chance({x})` needs a probability from 0 to 1"), hint)
            }
            Draw::Pick => Fault::empty("pick from"),
            Draw::Uniform if float(a) > float(b) => {
                fault(format!("`uniform({x}, {y})` has nothing to draw"), "the low end comes first")
            }
            Draw::Uniform => fault(format!("overflow: `uniform({x}, {y})` is too wide"), FLOAT_RANGE),
        }
    }

    pub fn weights(weights: &[f64]) -> Fault {
        let list = Value::list(weights.iter().copied().map(Value::Float).collect());
        let hint = match weights {
            [] => return Fault::empty("pick from"),
            _ if weights.iter().any(|weight| *weight < 0.0) => "no weight may be negative",
            _ if weights.iter().all(|weight| *weight == 0.0) => "at least one weight must be above 0",
            _ => "their sum is too large",
        };
        fault(format!("cannot pick with the weights {list}"), hint)
    }

    pub fn weight_count(items: Word, weights: Word) -> Fault {
        let (items, weights) = (counted(items as usize, "item"), counted(weights as usize, "weight"));
        fault(format!("`pick` has {items} but {weights}"), "give one weight for each item")
    }

    pub fn index(index: Word, length: Word) -> Fault {
        let hint = match length {
            0 => "the list is empty".into(),
            _ => format!("its indices run from 0 to {}", length - 1),
        };
        fault(format!("index {index} is out of range for a list of {}", counted(length as usize, "item")), hint)
    }

    pub fn full(capacity: Word) -> Fault {
        let title = format!("the list is full, with {}", counted(capacity as usize, "item"));
        fault(title, format!("give its type more room than `..{capacity}`, or test `len()` first"))
    }

    pub fn empty(action: &str) -> Fault {
        fault(format!("cannot {action} an empty list"), "test `len() > 0` first")
    }

    pub fn negative_count(method: &str) -> Fault {
        fault(format!("`{method}` cannot keep fewer than 0 items"), "try `max(count, 0)`")
    }

    pub fn absent(item: Option<&Value>) -> Fault {
        let item = item.map_or("the item".into(), Value::to_string);
        fault(format!("`index_of` did not find {item}"), "test with `in` first")
    }

    pub fn insertion(index: Word, length: Word) -> Fault {
        fault(
            format!("cannot insert at {index} in a list of {}", counted(length as usize, "item")),
            format!("the index may be from 0 to {length}"),
        )
    }

    pub fn no_options(choice: &str) -> Fault {
        fault(format!("the choice \"{choice}\" has no options"), "test for that first, or offer a way to pass")
    }

    pub fn many_options(choice: &str, low: Word, high: Word) -> Fault {
        let hint = format!("the limit is {}; offer them in larger steps", grouped(limits::OPTIONS as u64));
        fault(format!("the choice \"{choice}\" has too many options, from {low} to {high}"), hint)
    }

    pub fn overlap() -> Fault {
        fault("two `var` arguments are the same item", "their indices are equal; make sure that they differ")
    }

    pub fn no_row(rows: &RowNames, name: &str) -> Fault {
        let table = &rows.table;
        match rows.named(name) {
            [first, second, more @ ..] => fault(
                format!("`{table}` has {} rows named \"{name}\"", 2 + more.len()),
                format!("rename one, or take one by its position, as in `{table}[{first}]` or `{table}[{second}]`"),
            ),
            _ => fault(format!("`{table}` has no row named \"{name}\""), "names must match exactly"),
        }
    }

    pub fn none() -> Fault {
        fault("this is `none`, so it has no value to use", "test it first, with `!= none`")
    }

    pub fn out_of_bounds(bounds: &Bounds, value: &Value) -> Fault {
        fault(format!("`{}` cannot be {value}", bounds.name), format!("it must be in {bounds}"))
    }

    pub fn percentile(share: f64) -> Fault {
        let x = Value::Float(share);
        let hint = if (1.0..=100.0).contains(&share) { format!("did you mean `{x}%`?") } else { "as in `90%`".into() };
        fault(format!("`percentile` needs a share from 0 to 1, not {x}"), hint)
    }

    /// The dice could not answer, as when a script has run out.
    pub fn dice(why: String) -> Fault {
        fault(why, "at this draw")
    }
}
