//! Carries orders to an executor's workers as bytes, and fills them there.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tiltyard::internal::{Battles, Cluster, Player};
use tiltyard::{Call, Pack};
use tiltyard_lab::Order;

use crate::errors::Result;
use crate::work::{How, Stop, wait_for};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What is simulated.
#[derive(Clone, Serialize, Deserialize)]
pub enum Subject {
    Battle(Option<String>, Vec<String>),
    Expression(String),
}

impl Subject {
    pub fn call(&self, pack: &Pack) -> Result<Call> {
        Ok(match self {
            Subject::Battle(name, arguments) => pack.battle(name.as_deref(), arguments)?,
            Subject::Expression(text) => pack.expression(text)?,
        })
    }
}

/// What all the orders of one analysis share. It follows the version, which any release can read.
#[derive(Serialize, Deserialize)]
struct Job {
    files: Vec<(String, Vec<u8>)>,
    settings: Vec<String>,
    how: How,
    /// The lab's orders name their own.
    subject: Option<Subject>,
}

fn encode(thing: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(thing).expect("every list that is sent knows its length")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    let advice = "install the same build of tiltyard on every machine";
    postcard::from_bytes(bytes).map_err(|why| PyRuntimeError::new_err(format!("cannot read a chunk ({why}): {advice}")))
}

pub struct Executor {
    executor: Py<PyAny>,
    job: Vec<u8>,
    stop: Stop,
}

impl Executor {
    pub fn new(executor: Py<PyAny>, pack: &Pack, how: How, subject: Option<Subject>, stop: &Stop) -> Arc<Executor> {
        let files = pack.files().map(|(name, bytes)| (name.into(), bytes.into())).collect();
        let job = encode(&(VERSION, Job { files, settings: pack.settings().into(), how, subject }));
        Arc::new(Executor { executor, job, stop: stop.clone() })
    }

    fn attempt<T>(&self, work: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        Python::attach(work).map_err(|error| self.stop.raise(error)).ok()
    }
}

impl<O: Serialize, A: DeserializeOwned> Cluster<O, A> for Executor {
    fn send(&self, orders: Vec<O>) -> Box<dyn Iterator<Item = A> + '_> {
        let batch = self.attempt(|py| {
            let orders: Vec<_> = orders.iter().map(|order| PyBytes::new(py, &encode(order))).collect();
            let given = (&self.executor, PyBytes::new(py, &self.job), orders);
            Ok(py.import("tiltyard._cluster")?.call_method1("Batch", given)?.unbind())
        });
        let batch = batch.map(|batch| Batch { batch, executor: self });
        Box::new(std::iter::from_fn(move || batch.as_ref()?.next()))
    }
}

struct Batch<'e> {
    batch: Py<PyAny>,
    executor: &'e Executor,
}

impl Batch<'_> {
    fn next<A: DeserializeOwned>(&self) -> Option<A> {
        while !self.executor.stop.is_raised() {
            let answer = self.executor.attempt(|py| {
                let answer = self.batch.bind(py).call_method0("next_if_ready")?;
                answer.extract::<Option<&[u8]>>()?.map(decode).transpose()
            });
            if let Some(Some(answer)) = answer {
                return Some(answer);
            }
        }
        None
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.executor.attempt(|py| self.batch.call_method0(py, "cancel"));
    }
}

/// Fills the orders of one job.
#[pyclass(frozen, module = "tiltyard._native")]
pub struct Worker(Arc<Ready>);

struct Ready {
    pack: Pack,
    how: How,
    subject: Option<Subject>,
    /// Folding the rules takes a while, so the last run's are kept.
    player: Mutex<Option<Arc<Player>>>,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python, job: &[u8]) -> Result<Worker> {
        let version: String = decode(job)?;
        if version != VERSION {
            let why =
                format!("this worker has tiltyard {VERSION}, and the work is for {version}: install the same on both");
            return Err(PyRuntimeError::new_err(why).into());
        }
        let (_, Job { files, settings, how, subject }): (String, Job) = decode(job)?;
        let pack = wait_for(py, move |_| Ok(Pack::from_files(files)?.with_settings(&settings)?))?;
        Ok(Worker(Arc::new(Ready { pack, how, subject, player: Mutex::default() })))
    }

    fn fill(&self, py: Python, order: Vec<u8>) -> Result<Vec<u8>> {
        let ready = self.0.clone();
        wait_for(py, move |stop| ready.fill(&order, stop))
    }
}

impl Ready {
    fn fill(&self, order: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let mut options = self.how.options(stop);
        // How many orders run at once is the executor's choice.
        options.threads = 1;
        let Some(subject) = &self.subject else {
            return Ok(encode(&decode::<Order>(order)?.fill(&self.pack, &options)));
        };
        let (order, kept) = (decode::<Battles>(order)?, || self.player.lock().unwrap_or_else(PoisonError::into_inner));
        let last = kept().clone();
        if let Some(tallies) = last.and_then(|player| player.play(&order)) {
            return Ok(encode(&tallies));
        }
        let player = Arc::new(Player::new(&subject.call(&self.pack)?, &options, &order)?);
        *kept() = Some(player.clone());
        Ok(encode(&player.play(&order).unwrap_or_default()))
    }
}
