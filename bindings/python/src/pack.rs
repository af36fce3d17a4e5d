//! A pack, and all that can be asked of it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::json;
use tiltyard::Side;
use tiltyard::tools::model::{Argument, Setting};
use tiltyard::tools::stored::StoredPack;
use tiltyard::tools::{self, PackTools};
use tiltyard::{Call, OddsOptions, Value};
use tiltyard_lab::chart;
use tiltyard_lab::choices::Inquiry;
use tiltyard_lab::{Lineup, Rows, Stats, Vary};

use crate::battle::Battle;
use crate::cluster::{Executor, Subject};
use crate::errors::Result;
use crate::function::Function;
use crate::lab::{Aims, Bench, Seats, Varied, Wishes};
use crate::play::Throw;
use crate::values::{argument, object, value};
use crate::vocabulary::KEYWORDS;
use crate::work::{Analysed, Chart, How, json, wait_for};

#[pyclass(frozen, module = "tiltyard._native")]
pub struct Pack(tiltyard::Pack);

impl Pack {
    fn of(pack: tiltyard::Pack) -> Pack {
        Pack(pack.worded(KEYWORDS))
    }

    fn battle(&self, name: Option<String>, arguments: &[Bound<PyAny>]) -> Result<Subject> {
        let given = |name: Option<&str>| -> Result<Vec<_>> {
            let (_, parameters) = self.0.program().parameters(name)?;
            arguments.iter().enumerate().map(|(at, given)| argument(&self.0, parameters.get(at), None, given)).collect()
        };
        let fits = |name: &str| given(Some(name)).is_ok_and(|arguments| self.0.call(Some(name), &arguments).is_ok());
        let program = self.0.program();
        let name = match name {
            None if program.first_battles().len() > 1 => {
                program.default_battle(fits)?.filter(|it| fits(it)).map(String::from)
            }
            name => name,
        };
        let arguments = given(name.as_deref())?;
        Ok(Subject::Battle(name, arguments))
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
            let (call, mut options) = (subject.call(&pack)?, how.options(stop)?);
            if let Some(executor) = executor {
                tools::cluster::share(&mut options, Executor::new(executor, &pack, how, Some(subject), stop)?);
            }
            work(&call, options).map(|(json, charts)| (json, Chart(charts), Vec::new()))
        })
    }

    fn odds_of(
        &self,
        py: Python,
        subject: Subject,
        detail: Vec<String>,
        way: (How, Option<Py<PyAny>>),
    ) -> Result<Analysed> {
        self.analyse(py, subject, way, |call, mut options| {
            options.detail = detail;
            let odds = call.odds(&options)?;
            Ok((json(&odds), chart::of_odds(&call.to_string(), &odds)))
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
        wait_for(py, |_| Ok(Pack::of(tiltyard::Pack::load(path)?)))
    }

    #[staticmethod]
    fn from_files(py: Python, files: BTreeMap<String, Vec<u8>>) -> Result<Pack> {
        wait_for(py, |_| Ok(Pack::of(tiltyard::Pack::from_files(files)?)))
    }

    #[staticmethod]
    fn from_stored(py: Python, stored: String, settings: Vec<String>) -> Result<Pack> {
        wait_for(py, move |_| Ok(Pack::of(crate::cluster::opened(&stored, &settings)?)))
    }

    #[staticmethod]
    fn from_version_1(py: Python, files: Vec<(String, Vec<u8>)>, settings: Vec<String>) -> Result<Pack> {
        wait_for(py, move |_| Ok(Pack::of(StoredPack::migrated(&files)?.open(&settings)?)))
    }

    #[staticmethod]
    fn new_seed() -> u64 {
        tools::new_seed()
    }

    /// A plain `str` is Tilt.
    fn with_settings(&self, py: Python, settings: Vec<(String, Bound<PyAny>)>) -> Result<Pack> {
        let settings = settings.iter().map(|(name, given)| match given.cast_exact::<PyString>() {
            Ok(text) => Ok(Setting::new(name, &Argument::written(text.to_str()?))),
            Err(_) => Ok(self.0.setting(name, &value(given, || name.clone())?)?),
        });
        let (pack, settings) = (self.0.clone(), settings.collect::<Result<Vec<_>>>()?);
        wait_for(py, move |_| Ok(Pack(pack.with(&settings)?)))
    }

    fn stored(&self) -> Result<String> {
        Ok(json(&StoredPack::of(&self.0)?))
    }

    fn file_names(&self) -> Vec<&str> {
        self.0.files().map(|(name, _)| name).collect()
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
        let tables = self.0.program().tables().iter().map(|table| {
            (table.names.table.as_str(), Value::List(table.rows.iter().map(tools::model::for_host).collect()))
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
            options.players = throw.who.players()?.unwrap_or_default();
            throw.number = wait_for(py, move |stop| {
                options.cancel = Some(stop.cancel.clone());
                Ok(call.find(&condition, first, &options)?)
            })?;
        }
        throw.play_call(py, call)
    }

    fn start(&self, py: Python, battle: Option<String>, arguments: Vec<Bound<PyAny>>, throw: Throw) -> Result<Battle> {
        Battle::start(py, self.battle(battle, &arguments)?.call(&self.0)?, &throw)
    }

    fn resume(&self, py: Python, saved: &str, roll: Option<Py<PyAny>>) -> Result<Battle> {
        Battle::resume(py, &self.0, saved, roll)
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
        self.odds_of(py, self.battle(battle, &arguments)?, detail, (how, executor))
    }

    fn eval(&self, py: Python, expression: String, how: How, executor: Option<Py<PyAny>>) -> Result<Analysed> {
        self.analyse(py, Subject::Expression(expression), (how, executor), |call, options| {
            let distribution = call.distribution(&options)?;
            Ok((json(&distribution), vec![chart::of_distribution(call.to_string(), "value", "run", &distribution)]))
        })
    }

    fn function_odds(
        &self,
        py: Python,
        called: (PyRef<Function>, Vec<Bound<PyAny>>),
        detail: Vec<String>,
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        let call = called.0.call_with(&called.1)?;
        let subject = match tools::as_battle(&call) {
            Some((name, arguments)) => Subject::Battle(Some(name.into()), arguments.into()),
            None => Subject::Expression(call.to_string()),
        };
        self.odds_of(py, subject, detail, (how, executor))
    }

    fn diff(&self, py: Python, new: &Pack, seats: Seats, how: How) -> Result<Analysed> {
        self.bench(how, None).diff(py, new.0.clone(), seats.lineup(&new.0)?)
    }

    fn report(&self, py: Python, seats: Seats, name: String, how: How) -> Result<Analysed> {
        self.bench(how, None).report(py, seats.lineup(&self.0)?, name)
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

    fn choices(
        &self,
        py: Python,
        seats: Seats,
        side: Option<&str>,
        picture: Vec<String>,
        at: Vec<String>,
        how: How,
    ) -> Result<Analysed> {
        let Lineup { battle, arguments, .. } = seats.lineup(&self.0)?;
        let side = [Side::First, Side::Second].into_iter().find(|it| side == Some(it.name()));
        self.bench(how, None).choices(py, Inquiry { battle, arguments, side, picture, at })
    }

    fn sweep(
        &self,
        py: Python,
        seats: Seats,
        vary_and_by: (Vec<Varied>, Vec<Varied>),
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        let (vary, by) = vary_and_by;
        let vary: Vec<_> =
            Varied::all(vary).into_iter().chain(Varied::all(by).into_iter().map(Vary::in_lines)).collect();
        self.bench(how, executor).sweep(py, seats.lineup_varying(&self.0, &vary)?, vary)
    }

    fn best(
        &self,
        py: Python,
        seats: Seats,
        asked: (Vec<Varied>, Wishes),
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        let (vary, wishes) = (Varied::all(asked.0), asked.1);
        self.bench(how, executor).best(py, wishes.quest(seats.lineup_varying(&self.0, &vary)?, vary))
    }

    fn weights(&self, py: Python, seats: Seats, names: Vec<String>, steps: Vec<String>, how: How) -> Result<Analysed> {
        self.bench(how, None).weights(py, seats.lineup(&self.0)?, Stats { names, steps })
    }

    fn worths(
        &self,
        py: Python,
        seats: Seats,
        rows: (String, bool, Vec<String>),
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        let (table, adds, lists) = rows;
        self.bench(how, executor).worths(py, seats.lineup(&self.0)?, Rows { table, adds, lists })
    }

    fn tune(
        &self,
        py: Python,
        seats: Seats,
        asked: (Vec<Varied>, Aims),
        how: How,
        executor: Option<Py<PyAny>>,
    ) -> Result<Analysed> {
        self.bench(how, executor).tune(py, (seats.lineup(&self.0)?, Varied::all(asked.0)), asked.1)
    }
}
