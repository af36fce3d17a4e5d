//! A value that may be `none`, as in `status: Status?`.
//!
//! It is a built-in record of whether there is a value, and of that value, so everything that can hold or compare a
//! record can do so with it. A `none` holds a blank, so that any two are equal. Reading [`Optional::VALUE`] of one is an error.

use std::sync::Arc;

use crate::{Formula, RecordType, Type, Value};

/// The positions of that record's fields.
pub struct Optional;

impl Optional {
    pub const IS_THERE: usize = 0;
    pub const VALUE: usize = 1;
}

impl Type {
    /// With `Never` inside, the type of a bare `none`.
    pub fn optional(inner: Type) -> Type {
        Type::Record(RecordType::optional(inner))
    }

    /// The `T` of `T?`.
    pub fn inside(&self) -> Option<&Type> {
        match self {
            Type::Record(record) if record.is_optional() => Some(&record.fields[Optional::VALUE].ty),
            _ => None,
        }
    }

    /// Itself, without any `?`.
    pub fn present(&self) -> &Type {
        self.inside().unwrap_or(self)
    }

    /// Whether reading this field of it is an error where it is `none`.
    pub fn may_lack(&self, field: usize) -> bool {
        field == Optional::VALUE && self.inside().is_some()
    }

    fn blank(&self) -> Value {
        match self {
            Type::Text => Value::Text("".into()),
            Type::Formula(ty) => Formula { ty: ty.clone(), text: "".into() }.into(),
            Type::Record(record) => {
                Value::Record(record.clone(), Arc::new(record.fields.iter().map(|field| field.ty.blank()).collect()))
            }
            Type::List(list) => {
                Value::list(if list.exact { vec![list.item.blank(); list.capacity] } else { Vec::new() })
            }
            Type::Nothing | Type::Never | Type::Unknown => Value::Nothing,
            _ => Value::from_word(0, self),
        }
    }

    /// Its `none`, if it has one.
    pub fn none(&self) -> Option<Value> {
        self.inside().map(|_| self.blank())
    }

    /// A value of [`Type::present`] as one of this type.
    pub fn holding(&self, value: Value) -> Value {
        match self {
            Type::Record(record) if record.is_optional() => {
                Value::Record(record.clone(), Arc::new(vec![Value::Bool(true), value]))
            }
            _ => value,
        }
    }
}

impl Value {
    /// Itself, or what it holds if it may be `none`, unless it is.
    pub fn present(&self) -> Option<&Value> {
        match self {
            Value::Record(record, fields) if record.is_optional() => {
                (fields[Optional::IS_THERE].word() != 0).then(|| &fields[Optional::VALUE])
            }
            _ => Some(self),
        }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Value::Record(record, _) if record.is_optional())
    }
}
