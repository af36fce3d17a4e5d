//! Carries orders to an executor's workers as bytes, and fills them there.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tiltyard::tools::PackTools;
use tiltyard::tools::cluster::{Battles, Cluster, Simulator};
use tiltyard::tools::model::Argument;
use tiltyard::tools::stored::StoredPack;
use tiltyard::{Call, Pack};
use tiltyard_lab::Workshop;

use crate::errors::{Failure, Result};
use crate::vocabulary::KEYWORDS;
use crate::work::{How, Stop, json, wait_for};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What is simulated.
#[derive(Clone, Serialize, Deserialize)]
pub enum Subject {
    Battle(Option<String>, Vec<Argument>),
    Expression(String),
}

impl Subject {
    pub fn call(&self, pack: &Pack) -> Result<Call> {
        Ok(match self {
            Subject::Battle(name, arguments) => pack.call(name.as_deref(), arguments)?,
            Subject::Expression(text) => pack.expression(text)?,
        })
    }
}

/// What all the orders of one analysis share. It follows the version, which any release can read.
#[derive(Serialize, Deserialize)]
struct Job {
    /// As JSON, since its cells do not say what kind they are.
    pack: String,
    settings: Vec<String>,
    how: How,
    /// The lab's orders name their own.
    subject: Option<Subject>,
}

/// The pack that was stored as this JSON.
pub fn opened(stored: &str, settings: &[String]) -> Result<Pack> {
    let damaged = |why: serde_json::Error| Failure::input("this stored pack is damaged".into(), &why.to_string());
    Ok(serde_json::from_str::<StoredPack>(stored).map_err(damaged)?.open(settings)?)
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
    pub fn new(
        executor: Py<PyAny>,
        pack: &Pack,
        how: How,
        subject: Option<Subject>,
        stop: &Stop,
    ) -> Result<Arc<Executor>> {
        let (settings, pack) = (pack.settings().into(), json(&StoredPack::of(pack)?));
        let job = encode(&(VERSION, Job { pack, settings, how, subject }));
        Ok(Arc::new(Executor { executor, job, stop: stop.clone() }))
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
    simulator: Mutex<Option<Arc<Simulator>>>,
    workshop: Workshop,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python, job: &[u8]) -> Result<Worker> {
        crate::machine_code::ask_for_the_lab();
        let version: String = decode(job)?;
        if version != VERSION {
            let why =
                format!("this worker has tiltyard {VERSION}, and the work is for {version}: install the same on both");
            return Err(PyRuntimeError::new_err(why).into());
        }
        let (_, Job { pack, settings, how, subject }): (String, Job) = decode(job)?;
        let pack = wait_for(py, move |_| Ok(opened(&pack, &settings)?.worded(KEYWORDS)))?;
        Ok(Worker(Arc::new(Ready { pack, how, subject, simulator: Mutex::default(), workshop: Workshop::default() })))
    }

    fn fill(&self, py: Python, order: Vec<u8>) -> Result<Vec<u8>> {
        let ready = self.0.clone();
        wait_for(py, move |stop| ready.fill(&order, stop))
    }
}

impl Ready {
    fn fill(&self, order: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let mut options = self.how.options(stop)?;
        // How many orders run at once is the executor's choice.
        options.threads = 1;
        let Some(subject) = &self.subject else {
            return Ok(encode(&self.workshop.fill(&decode(order)?, &self.pack, &options)));
        };
        let (order, kept) =
            (decode::<Battles>(order)?, || self.simulator.lock().unwrap_or_else(PoisonError::into_inner));
        let last = kept().clone();
        if let Some(tallies) = last.and_then(|simulator| simulator.play(&order)) {
            return Ok(encode(&tallies));
        }
        let simulator = Arc::new(Simulator::new(&subject.call(&self.pack)?, &options, &order)?);
        *kept() = Some(simulator.clone());
        Ok(encode(&simulator.play(&order).unwrap_or_default()))
    }
}
