//! A pack, and all that can be asked of it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::{Call, OddsOptions, Value, internal};
use tiltyard_lab::chart;

use crate::cluster::{Executor, Subject};
use crate::errors::Result;
use crate::function::Function;
use crate::lab::{Bench, Seats};
use crate::play::Throw;
use crate::values::{argument, object, value};
use crate::work::{Analysed, Chart, How, json, wait_for};

#[pyclass(frozen, module = "tiltyard._native")]
pub struct Pack(tiltyard::Pack);

impl Pack {
    fn battle(&self, name: Option<String>, arguments: &[Bound<PyAny>]) -> Result<Subject> {
        let (_, parameters) = internal::program(&self.0).parameters(name.as_deref())?;
        let arguments =
            arguments.iter().enumerate().map(|(at, given)| argument(&self.0, parameters.get(at), None, given));
        Ok(Subject::Battle(name, arguments.collect::<Result<_>>()?))
    }

    fn analyse(
        &self,
        py: Python,
        subject: Subject,
        (how, executor): (How, Option<Py<PyAny>>),
        work: impl FnOnce(&Call, OddsOptions) -> Result<(String, Vec<chart::Chart>)> + Send + 'static,
    ) -> Result<Analysed> {
        let pack = self.0.clone();
        wait_for(py, move |stop| {
            let (call, mut options) = (subject.call(&pack)?, how.options(stop));
            if let Some(executor) = executor {
                internal::share(&mut options, Executor::new(executor, &pack, how, Some(subject), stop));
            }
            work(&call, options).map(|(json, charts)| (json, Chart(charts), Vec::new()))
        })
    }

    fn bench(&self, how: How, executor: Option<Py<PyAny>>) -> Bench {
        Bench { pack: self.0.clone(), how, executor }
    }
}

#[pymethods]
impl Pack {
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Pack> {
        wait_for(py, |_| Ok(Pack(tiltyard::Pack::load(path)?)))
    }

    #[staticmethod]
    fn from_files(py: Python, files: BTreeMap<String, Vec<u8>>) -> Result<Pack> {
        wait_for(py, |_| Ok(Pack(tiltyard::Pack::from_files(files)?)))
    }

    #[staticmethod]
    fn new_seed() -> u64 {
        internal::new_seed()
    }

    fn with_settings(&self, py: Python, settings: Vec<String>) -> Result<Pack> {
        let pack = self.0.clone();
        wait_for(py, move |_| Ok(Pack(pack.with_settings(&settings)?)))
    }

    fn setting(&self, name: &str, given: Bound<PyAny>) -> Result<String> {
        Ok(internal::setting(&self.0, name, &value(&given, || name.into())?)?)
    }

    fn files(&self) -> BTreeMap<&str, &[u8]> {
        self.0.files().collect()
    }

    fn settings(&self) -> &[String] {
        self.0.settings()
    }

    fn warnings(&self) -> Option<String> {
        self.0.warnings(false)
    }

    fn battles(&self) -> String {
        json!(self.0.battles()).to_string()
    }

    fn tables<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let tables = internal::program(&self.0).tables().iter().map(|table| {
            (table.names.table.as_str(), Value::List(table.rows.iter().map(internal::host_value).collect()))
        });
        object(py, &Value::record(tables))
    }

    fn function(&self, name: &str) -> Result<Function> {
        Ok(Function(self.0.function(name)?))
    }

    fn play(
        &self,
        py: Python,
        battle: Option<String>,
        arguments: Vec<Bound<PyAny>>,
        mut throw: Throw,
        until: Option<String>,
    ) -> Result<String> {
        let call = self.battle(battle, &arguments)?.call(&self.0)?;
        if let Some(condition) = until {
            let (call, first, mut options) = (call.clone(), throw.number, OddsOptions::default());
            (options.seed, options.max_steps) = (throw.seed, throw.max_steps);
            throw.number = wait_for(py, move |stop| {
                options.cancel = Some(stop.cancel.clone());
                Ok(call.find(&condition, first, &options)?)
            })?;
        }
        throw.play(py, call, Call::play, |call, roll| call.play_with(roll))
    }

    fn odds(
        &self,
        py: Python,
        battle: Option<String>,
        arguments: Vec<Bound<PyAny>>,
        detail: Vec<String>,
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        self.analyse(py, self.battle(battle, &arguments)?, (how, executor), |call, mut options| {
            options.detail = detail;
            let odds = call.odds(&options)?;
            Ok((json(&odds), chart::of_odds(&call.to_string(), &odds)))
        })
    }

    fn eval(&self, py: Python, expression: String, how: How, executor: Option<Py<PyAny>>) -> Result<Analysed> {
        self.analyse(py, Subject::Expression(expression), (how, executor), |call, options| {
            let distribution = call.distribution(&options)?;
            Ok((json(&distribution), vec![chart::of_distribution(call.to_string(), "value", "run", &distribution)]))
        })
    }

    fn check(&self, py: Python, claims: Vec<String>, how: How) -> Result<Analysed> {
        self.bench(how, None).check(py, claims)
    }

    fn matrix(
        &self,
        py: Python,
        seats: Seats,
        both_seats: bool,
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        self.bench(how, executor).matrix(py, seats.lineup(&self.0)?, both_seats)
    }

    fn sweep(
        &self,
        py: Python,
        seats: Seats,
        vary: Vec<String>,
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        self.bench(how, executor).sweep(py, seats.lineup(&self.0)?, vary)
    }

    fn tune(
        &self,
        py: Python,
        vary: Vec<String>,
        claims: Vec<String>,
        tries: Option<usize>,
        write_to: Option<PathBuf>,
        how: How,
    ) -> Result<Analysed> {
        self.bench(how, None).tune(py, vary, claims, tries, write_to)
    }
}
