//! One of a pack's functions, called with Python's values.

use pyo3::prelude::*;
use tiltyard::Value;
use tiltyard::tools;

use crate::battle::Battle;
use crate::errors::Result;
use crate::play::Throw;
use crate::values::{object, value};

#[pyclass(frozen, module = "tiltyard._native")]
pub struct Function(pub tiltyard::Function);

fn values(arguments: &[Bound<PyAny>]) -> Result<Vec<Value>> {
    (1..).zip(arguments).map(|(count, argument)| value(argument, || format!("argument {count}"))).collect()
}

impl Function {
    pub fn call_with(&self, arguments: &[Bound<PyAny>]) -> Result<tiltyard::Call> {
        Ok(self.0.with_arguments(&values(arguments)?)?)
    }
}

#[pymethods]
impl Function {
    fn call<'py>(&self, py: Python<'py>, arguments: Vec<Bound<PyAny>>) -> Result<Bound<'py, PyAny>> {
        let arguments = values(&arguments)?;
        Ok(object(py, &py.detach(|| self.0.call(&arguments))?)?)
    }

    fn play(&self, py: Python, arguments: Vec<Bound<PyAny>>, throw: Throw) -> Result<String> {
        let arguments = values(&arguments)?;
        if tools::live::has_choices(&self.0, &arguments)? {
            return throw.play_call(py, self.0.with_arguments(&arguments)?);
        }
        throw.play(
            py,
            (self.0.clone(), arguments),
            false,
            |(function, arguments), options| function.play(arguments, options),
            |(function, arguments), _, roll| function.play_with(arguments, roll),
        )
    }

    fn start(&self, py: Python, arguments: Vec<Bound<PyAny>>, throw: Throw) -> Result<Battle> {
        Battle::start(py, self.call_with(&arguments)?, &throw)
    }

    /// The call as a Tilt expression.
    fn written(&self, arguments: Vec<Bound<PyAny>>) -> Result<String> {
        Ok(tools::written_call(&self.0, &values(&arguments)?)?)
    }
}
