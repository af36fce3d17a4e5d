//! Python's values as Tilt's, and back.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use tiltyard::Value;
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Argument, Parameter, limits};

use crate::errors::{Failure, Result};

/// Why a part of a value has no Tilt value, and the way to that part.
struct Unfit {
    path: String,
    why: String,
}

impl Unfit {
    fn within(self, step: String) -> Unfit {
        Unfit { path: step + &self.path, ..self }
    }
}

impl From<PyErr> for Unfit {
    fn from(error: PyErr) -> Unfit {
        Unfit { path: String::new(), why: error.to_string() }
    }
}

/// `name` says in a message what it was given for.
pub fn value(thing: &Bound<PyAny>, name: impl FnOnce() -> String) -> Result<Value> {
    // This also ends a list that holds itself, or never ends.
    let mut room = 2 * limits::VALUE_SIZE;
    convert(thing, 2 * limits::TYPE_DEPTH + 2, &mut room).map_err(|Unfit { path, why }| {
        let path: String = path.chars().take(80).collect();
        Failure::input(format!("in `{}{path}`: {why}", name()), "give numbers, bools, text, lists and dicts")
    })
}

/// A battle's argument. A plain `str` is Tilt. `name` is its name in a message, if not the battle's own.
pub fn argument(
    pack: &tiltyard::Pack,
    parameter: Option<&Parameter>,
    name: Option<&str>,
    thing: &Bound<PyAny>,
) -> Result<Argument> {
    match (thing.cast_exact::<PyString>(), parameter) {
        (Ok(text), _) => Ok(text.to_str()?.into()),
        (_, Some(parameter)) => {
            let name = name.unwrap_or(&parameter.name);
            Ok(pack.argument(parameter, name, &value(thing, || name.into())?)?)
        }
        // One too many, which whoever counts them will say.
        (_, None) => Ok("0".into()),
    }
}

fn convert(thing: &Bound<PyAny>, depth: usize, room: &mut usize) -> std::result::Result<Value, Unfit> {
    let (py, refuse) = (thing.py(), |why: String| Err(Unfit { path: String::new(), why }));
    if depth == 0 || *room == 0 {
        return refuse("this is too large, or holds itself".into());
    }
    *room -= 1;
    if thing.is_none() {
        return Ok(Value::None);
    } else if let Ok(truth) = thing.cast::<PyBool>() {
        return Ok(Value::Bool(truth.is_true()));
    } else if thing.is_exact_instance_of::<PyInt>() {
        // One too large for an `int` is refused, with its field's name, if an `int` is wanted.
        return Ok(thing.extract().map(Value::Int).or_else(|_| thing.extract().map(Value::Float))?);
    } else if let Ok(number) = thing.cast::<PyFloat>() {
        return Ok(Value::Float(number.value()));
    } else if let Ok(text) = thing.cast_exact::<PyString>() {
        return Ok(Value::Text(text.to_str()?.into()));
    } else if let Ok(fields) = thing.cast::<PyDict>() {
        let fields = fields
            .items()
            .iter()
            .map(|pair| pair.extract())
            .collect::<PyResult<Vec<(Bound<PyAny>, Bound<PyAny>)>>>()?;
        let fields = fields.into_iter().map(|(name, field)| {
            let name = name.str()?.to_string();
            let field = convert(&field, depth - 1, room).map_err(|unfit| unfit.within(format!(".{name}")))?;
            Ok((name, field))
        });
        return fields.collect::<std::result::Result<_, _>>().map(Value::Record);
    } else if thing.is_exact_instance_of::<PyList>() || thing.is_exact_instance_of::<PyTuple>() {
        let items = thing
            .try_iter()?
            .enumerate()
            .map(|(at, item)| convert(&item?, depth - 1, room).map_err(|unfit| unfit.within(format!("[{at}]"))));
        return items.collect::<std::result::Result<_, _>>().map(Value::List);
    }
    let plain = py.import(intern!(py, "tiltyard._arguments"))?.call_method1(intern!(py, "plain"), (thing,))?;
    match plain.is_none() {
        true => refuse(format!("Tilt has nothing like a `{}`", thing.get_type().name()?)),
        false => convert(&plain, depth - 1, room),
    }
}

pub fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Int(number) => number.into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::List(items) => {
            items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Record(fields) => {
            let dict = PyDict::new(py);
            fields.iter().try_for_each(|(name, field)| dict.set_item(name, object(py, field)?))?;
            Ok(dict.into_any())
        }
        Value::None => Ok(py.None().into_bound(py)),
        text => text.to_string().into_bound_py_any(py),
    }
}
