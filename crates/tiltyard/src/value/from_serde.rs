//! Makes a [`Value`] of a host's own type.
//!
//! Going by way of JSON would turn a NaN into a null, and so into the field's default without a word.

use std::fmt::{self, Display};

use serde::ser::{self, Impossible, Serialize};

use crate::{Error, Value};

pub fn value(thing: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
    thing.serialize(Maker).map_err(|Unfit { path, why }| {
        let place = if path.is_empty() { String::new() } else { format!("in `{}`: ", path.trim_start_matches('.')) };
        Error::plain(place + &why, "Tilt has numbers, bools, text, enums with no data, lists and records")
    })
}

#[derive(Debug)]
struct Unfit {
    path: String,
    why: String,
}

impl Unfit {
    fn within(self, step: String) -> Unfit {
        Unfit { path: step + &self.path, ..self }
    }

    fn variant<T>(name: &str, variant: &str) -> Result<T, Unfit> {
        Err(ser::Error::custom(format!("`{name}::{variant}` holds data")))
    }
}

impl Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.why.fmt(f)
    }
}

impl std::error::Error for Unfit {}

impl ser::Error for Unfit {
    fn custom<T: Display>(why: T) -> Unfit {
        Unfit { path: String::new(), why: why.to_string() }
    }
}

type Made = Result<Value, Unfit>;

struct Maker;
struct Items(Vec<Value>);
struct Fields {
    fields: Vec<(String, Value)>,
    key: String,
}

/// One too large for an `int` becomes a float, which is refused, with its field's name, if an `int` is wanted.
macro_rules! whole_numbers {
    ($($method:ident: $ty:ty),+) => {$(
        fn $method(self, number: $ty) -> Made {
            Ok(TryInto::<i64>::try_into(number).map_or(Value::Float(number as f64), Value::Int))
        }
    )+};
}

impl ser::Serializer for Maker {
    type Ok = Value;
    type Error = Unfit;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeMap = Fields;
    type SerializeStruct = Fields;
    type SerializeTupleVariant = Impossible<Value, Unfit>;
    type SerializeStructVariant = Impossible<Value, Unfit>;

    whole_numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    whole_numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);

    fn serialize_bool(self, truth: bool) -> Made {
        Ok(truth.into())
    }

    /// By its digits, so that the host's `0.1` is the rules' `10%`.
    fn serialize_f32(self, number: f32) -> Made {
        self.serialize_f64(number.to_string().parse().unwrap_or(number.into()))
    }

    fn serialize_f64(self, number: f64) -> Made {
        Ok(number.into())
    }

    fn serialize_char(self, letter: char) -> Made {
        Ok(letter.to_string().into())
    }

    fn serialize_str(self, text: &str) -> Made {
        Ok(text.into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Made {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Made {
        Ok(Value::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, thing: &T) -> Made {
        thing.serialize(self)
    }

    fn serialize_unit(self) -> Made {
        Ok(Value::None)
    }

    fn serialize_unit_struct(self, _: &str) -> Made {
        Ok(Value::None)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Made {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, thing: &T) -> Made {
        thing.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, name: &str, _: u32, variant: &str, _: &T) -> Made {
        Unfit::variant(name, variant)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items, Unfit> {
        Ok(Items(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_tuple(self, length: usize) -> Result<Items, Unfit> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Items, Unfit> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant, Unfit> {
        Unfit::variant(name, variant)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Fields, Unfit> {
        Ok(Fields { fields: Vec::with_capacity(length.unwrap_or(0)), key: String::new() })
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Fields, Unfit> {
        self.serialize_map(Some(length))
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, Unfit> {
        Unfit::variant(name, variant)
    }
}

macro_rules! lists {
    ($($kind:ident: $method:ident),+) => {$(
        impl ser::$kind for Items {
            type Ok = Value;
            type Error = Unfit;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Unfit> {
                let item = item.serialize(Maker).map_err(|unfit| unfit.within(format!("[{}]", self.0.len())))?;
                self.0.push(item);
                Ok(())
            }

            fn end(self) -> Made {
                Ok(Value::List(self.0))
            }
        }
    )+};
}

lists!(SerializeSeq: serialize_element, SerializeTuple: serialize_element, SerializeTupleStruct: serialize_field);

impl Fields {
    fn add<T: Serialize + ?Sized>(&mut self, name: String, thing: &T) -> Result<(), Unfit> {
        let value = thing.serialize(Maker).map_err(|unfit| unfit.within(format!(".{name}")))?;
        self.fields.push((name, value));
        Ok(())
    }
}

impl ser::SerializeMap for Fields {
    type Ok = Value;
    type Error = Unfit;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Unfit> {
        self.key = key.serialize(Maker)?.to_string();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, thing: &T) -> Result<(), Unfit> {
        let name = std::mem::take(&mut self.key);
        self.add(name, thing)
    }

    fn end(self) -> Made {
        Ok(Value::Record(self.fields))
    }
}

impl ser::SerializeStruct for Fields {
    type Ok = Value;
    type Error = Unfit;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, thing: &T) -> Result<(), Unfit> {
        self.add(name.into(), thing)
    }

    fn end(self) -> Made {
        ser::SerializeMap::end(self)
    }
}
