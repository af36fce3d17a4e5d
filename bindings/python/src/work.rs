//! Long work: it runs on a thread of its own, while the caller waits without the GIL and listens for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use serde::{Deserialize, Serialize};
use tiltyard::{Effort, OddsOptions, Players};
use tiltyard_lab::chart;

use crate::errors::Result;

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// Work that has not stopped this long after Ctrl-C is left to end by itself.
const GRACE: Duration = Duration::from_secs(1);

/// The keywords that every analysis takes.
#[derive(Clone, FromPyObject, Serialize, Deserialize)]
pub struct How {
    exact: bool,
    simulate: Option<u64>,
    seed: u64,
    max_steps: u64,
    #[serde(skip)]
    threads: usize,
    who: Who,
}

/// The keywords `players` and `goal`.
#[derive(Clone, FromPyObject, Serialize, Deserialize)]
pub struct Who {
    players: Option<String>,
    goal: Option<String>,
}

impl Who {
    /// `None` if neither is given.
    pub fn players(&self) -> Result<Option<Players>> {
        Ok(tiltyard::tools::live::players(self.players.as_deref(), self.goal.as_deref())?)
    }
}

impl How {
    pub fn options(&self, stop: &Stop) -> Result<OddsOptions> {
        let mut options = OddsOptions::default();
        options.players = self.who.players()?.unwrap_or_default();
        options.effort = self.simulate.map_or(if self.exact { Effort::Exact } else { Effort::Usual }, Effort::Simulate);
        (options.seed, options.max_steps, options.threads) = (self.seed, self.max_steps, self.threads);
        options.cancel = Some(stop.cancel.clone());
        Ok(options)
    }
}

/// Ends a piece of work early, and keeps the exception that is why.
#[derive(Clone, Default)]
pub struct Stop {
    pub cancel: Arc<AtomicBool>,
    cause: Arc<Mutex<Option<PyErr>>>,
}

impl Stop {
    pub fn raise(&self, error: PyErr) {
        self.cause.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        self.cancel.store(true, Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.cancel.load(Relaxed)
    }

    /// The exception, if one was raised, in place of the result.
    pub fn or<T>(&self, result: Result<T>) -> Result<T> {
        self.cause.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(result, |cause| Err(cause.into()))
    }
}

pub fn wait_for<T: Send + 'static>(py: Python, work: impl FnOnce(&Stop) -> Result<T> + Send + 'static) -> Result<T> {
    let (stop, (sender, receiver)) = (Stop::default(), channel());
    let theirs = stop.clone();
    std::thread::Builder::new()
        .stack_size(tiltyard::tools::model::limits::STACK)
        .spawn(move || sender.send(work(&theirs)).is_ok())
        .map_err(PyErr::from)?;
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time));
    loop {
        match wait(BETWEEN_LOOKS) {
            Ok(result) => return stop.or(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("Tiltyard has a fault; please report what it printed").into());
            }
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                stop.cancel.store(true, Relaxed);
                _ = wait(GRACE);
            })?,
        }
    }
}

/// A result's picture, drawn only when `str` asks for its SVG.
#[pyclass(frozen, module = "tiltyard._native")]
pub struct Chart(pub Vec<chart::Chart>);

#[pymethods]
impl Chart {
    fn __str__(&self) -> String {
        chart::svg(&self.0).into_string()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<PyString>(), (self.__str__(),))
    }
}

/// A result as the command's JSON has it, its picture, and any warnings.
pub type Analysed = (String, Chart, Vec<String>);

pub fn json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("results have only text for keys")
}
