//! Values as people see them: in constants, logs and results.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::math::{Word, float, word};
use crate::{EnumType, Formula, RecordType, Type, decimal};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nothing,
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(Arc<str>),
    Enum(Arc<EnumType>, usize),
    Record(Arc<RecordType>, Arc<Vec<Value>>),
    List(Arc<Vec<Value>>),
    Formula(Arc<Formula>),
    /// A number that a claim has measured. Only the [`crate::evaluate::Referee`] that gave it can read it.
    Measured(Measured),
}

#[derive(Clone, Debug)]
pub struct Measured(pub Arc<dyn Any + Send + Sync>);

impl PartialEq for Measured {
    fn eq(&self, other: &Measured) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Value {
    pub fn list(items: Vec<Value>) -> Value {
        Value::List(Arc::new(items))
    }

    pub fn dice(count: i64, sides: i64, bonus: i64) -> Value {
        Value::Record(RecordType::dice(), Arc::new([count, sides, bonus].map(Value::Int).into()))
    }

    /// A number, a bool or an enum value, from its word.
    pub fn from_word(bits: Word, ty: &Type) -> Value {
        match ty {
            Type::Float => Value::Float(float(bits)),
            Type::Bool => Value::Bool(bits != 0),
            Type::Enum(of) => Value::Enum(of.clone(), bits as usize),
            _ => Value::Int(bits),
        }
    }

    /// The word of a number, a bool or an enum value.
    pub fn word(&self) -> Word {
        match self {
            Value::Int(number) => *number,
            Value::Float(number) => word(*number),
            Value::Bool(truth) => Word::from(*truth),
            Value::Enum(_, position) => *position as Word,
            _ => 0,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(*number as f64),
            Value::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// Whether it is a measured number, or holds one.
    pub fn is_measured(&self) -> bool {
        matches!(self, Value::Measured(_)) || self.parts().iter().any(Value::is_measured)
    }

    /// The fields of a record or the items of a list.
    pub fn parts(&self) -> &[Value] {
        match self {
            Value::Record(_, parts) | Value::List(parts) => parts,
            _ => &[],
        }
    }

    /// One of those, or one of a formula's numbers.
    pub fn part(&self, position: usize) -> Option<Value> {
        match self {
            Value::Formula(formula) => formula.numbers().into_iter().nth(position),
            _ => self.parts().get(position).cloned(),
        }
    }

    /// Visits each formula in it, with the type of its place. `ty` is its own.
    pub(crate) fn each_formula(&self, ty: &Type, visit: &mut dyn FnMut(Formula)) {
        match (self.present(), ty.present()) {
            _ if !ty.holds_formulas() => {}
            (Some(Value::Formula(it)), Type::Formula(ty)) => visit(Formula { ty: ty.clone(), text: it.text.clone() }),
            (Some(value), Type::Record(record)) => {
                value.parts().iter().zip(&record.fields).for_each(|(part, field)| part.each_formula(&field.ty, visit))
            }
            (Some(value), Type::List(list)) => value.parts().iter().for_each(|it| it.each_formula(&list.item, visit)),
            _ => {}
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut Vec<Value> {
        match self {
            Value::Record(_, parts) | Value::List(parts) => Arc::make_mut(parts),
            _ => unreachable!("the checker lets only records and lists be taken apart"),
        }
    }

    /// Whether its parts must be copied before one is changed.
    pub(crate) fn is_shared(&self) -> bool {
        matches!(self, Value::Record(_, parts) | Value::List(parts) if Arc::strong_count(parts) > 1)
    }

    /// Whether a list's items may have to change to become of this type.
    pub(crate) fn widens_as_an_item(ty: &Type) -> bool {
        matches!(ty, Type::Float | Type::List(_)) || ty.is_dice()
    }

    /// This value as one of a type that it fits.
    pub fn widened(self, ty: &Type) -> Value {
        match (&self, ty) {
            (Value::Int(number), Type::Float) => Value::Float(*number as f64),
            (Value::Int(_) | Value::Measured(_), _) if ty.is_dice() => {
                Value::Record(RecordType::dice(), Arc::new(vec![Value::Int(0), Value::Int(0), self]))
            }
            (Value::List(items), Type::List(list)) if Value::widens_as_an_item(&list.item) => {
                Value::list(items.iter().map(|item| item.clone().widened(&list.item)).collect())
            }
            _ => self,
        }
    }

    /// What `==` gives in Tilt, where floats need not have the same bits.
    pub fn equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Float(a), Value::Float(b)) => decimal::are_equal(*a, *b),
            (Value::Record(_, a) | Value::List(a), Value::Record(_, b) | Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.equals(b))
            }
            _ => self == other,
        }
    }

    /// Visits each float in it.
    pub fn each_float(&mut self, visit: &mut impl FnMut(&mut f64)) {
        match self {
            Value::Float(number) => visit(number),
            Value::Record(..) | Value::List(_) => self.parts_mut().iter_mut().for_each(|part| part.each_float(visit)),
            _ => {}
        }
    }

    /// Orders two values of one type.
    pub fn compare(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Float(a), Value::Float(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
            (Value::Text(a), Value::Text(b)) => a.cmp(b),
            (Value::Formula(a), Value::Formula(b)) => a.text.cmp(&b.text),
            (Value::Record(_, a) | Value::List(a), Value::Record(_, b) | Value::List(b)) => {
                let mut orders = a.iter().zip(b.iter()).map(|(a, b)| a.compare(b));
                orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
            }
            _ => self.word().cmp(&other.word()),
        }
    }
}

/// The value as a log shows it. Replays compare this text, so it must stay as it is.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Nothing => f.write_str("nothing"),
            Value::Measured(_) => f.write_str("a measured number"),
            Value::Int(number) => write!(f, "{number}"),
            Value::Float(number) => {
                // Twelve digits hide the noise in 0.1 + 0.2, and adding zero turns -0 into 0.
                let rounded = format!("{number:.11e}").parse().unwrap_or(*number) + 0.0;
                match rounded == 0.0 || (1e-7..1e16).contains(&rounded.abs()) {
                    true => write!(f, "{rounded}"),
                    false => write!(f, "{rounded:e}"),
                }
            }
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Text(text) => f.write_str(text),
            Value::Enum(of, position) => f.write_str(&of.values[*position]),
            Value::Formula(formula) => formula.fmt(f),
            _ if self.is_optional() => match self.present() {
                Some(value) => value.fmt(f),
                None => f.write_str("none"),
            },
            Value::Record(record, fields) if record.is_dice() => match [0, 1, 2].map(|field| fields[field].word()) {
                [0, _, bonus] => write!(f, "{bonus}"),
                [count, sides, 0] => write!(f, "{count}d{sides}"),
                [count, sides, bonus] => write!(f, "{count}d{sides}{bonus:+}"),
            },
            Value::Record(record, fields) => match record.name_field() {
                Some(name) => fields[name].fmt(f),
                None => {
                    let fields = record.names().zip(fields.iter()).map(|(name, value)| format!("{name}: {value}"));
                    write!(f, "{}({})", record.name, fields.collect::<Vec<_>>().join(", "))
                }
            },
            Value::List(items) => write!(f, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}
