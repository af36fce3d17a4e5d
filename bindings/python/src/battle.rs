//! A live battle.

use pyo3::prelude::*;
use tiltyard::{Call, Event, Pack, Value};
use tiltyard_lab::chart;

use crate::errors::{Failure, Result};
use crate::play::{Throw, rolled};
use crate::values::{object, value};
use crate::work::{Analysed, Chart, How, Stop, json, wait_for};

#[pyclass(module = "tiltyard._native")]
pub struct Battle {
    battle: tiltyard::Battle,
    /// Keeps what Python's dice have raised.
    dice: Stop,
}

/// Python's dice as a host's.
fn host_roll(roll: Py<PyAny>, stop: Stop) -> impl FnMut(i64, i64) -> i64 + Send + 'static {
    // A number that is out of range ends the battle's step.
    move |low, high| {
        Python::attach(|py| {
            rolled(roll.bind(py), low, high).map_err(|it| stop.raise(it)).unwrap_or(low.wrapping_sub(1))
        })
    }
}

fn event(Event { kind, text, values, round, .. }: Event) -> Value {
    let fields = [("kind", kind.into()), ("text", text.into()), ("values", Value::Record(values))];
    Value::record(fields.into_iter().chain(round.map(|round| ("round", round.into()))))
}

impl Battle {
    pub fn start(py: Python, call: Call, throw: &Throw) -> Result<Battle> {
        let (options, dice, seed) = (throw.options()?, Stop::default(), throw.seed);
        let roll =
            throw.dice.clone().filter(|dice| dice.is_callable()).map(|roll| host_roll(roll.unbind(), dice.clone()));
        let started = py.detach(|| roll.map_or_else(|| call.start(&options), |roll| call.start_with(roll, seed)));
        Ok(Battle { battle: dice.or(started.map_err(Failure::from))?, dice })
    }

    pub fn resume(py: Python, pack: &Pack, saved: &str, roll: Option<Py<PyAny>>) -> Result<Battle> {
        let dice = Stop::default();
        let roll = roll.map(|roll| host_roll(roll, dice.clone()));
        Ok(Battle {
            battle: py.detach(|| roll.map_or_else(|| pack.resume(saved), |roll| pack.resume_with(saved, roll)))?,
            dice,
        })
    }
}

#[pymethods]
impl Battle {
    fn waiting<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let fields = self.battle.waiting().map(|it| {
            vec![
                it.side.name().into(),
                it.name.as_str().into(),
                it.options.clone().into(),
                it.other_options.clone().into(),
            ]
        });
        fields.map(|fields| object(py, &Value::List(fields))).transpose()
    }

    fn outcome(&self) -> Option<&'static str> {
        self.battle.outcome().map(|outcome| outcome.name())
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        object(py, &self.battle.state())
    }

    fn played(&self) -> String {
        json(&self.battle.played())
    }

    fn choose<'py>(&mut self, py: Python<'py>, option: Bound<PyAny>) -> Result<Bound<'py, PyAny>> {
        let (option, battle) = (value(&option, || "option".into())?, &mut self.battle);
        let events = self.dice.or(py.detach(|| battle.choose(option)).map_err(Failure::from))?;
        Ok(object(py, &Value::List(events.into_iter().map(event).collect()))?)
    }

    fn suggest<'py>(&self, py: Python<'py>, how: How) -> Result<Bound<'py, PyAny>> {
        let battle = self.battle.clone();
        Ok(object(py, &wait_for(py, move |stop| Ok(battle.suggest_unless(&how.options(stop)?)?))?)?)
    }

    fn advice(&self, py: Python, how: How) -> Result<String> {
        let battle = self.battle.clone();
        wait_for(py, move |stop| Ok(json(&battle.advice(&how.options(stop)?)?)))
    }

    fn odds(&self, py: Python, detail: Vec<String>, how: How) -> Result<Analysed> {
        let battle = self.battle.clone();
        wait_for(py, move |stop| {
            let mut options = how.options(stop)?;
            options.detail = detail;
            let odds = battle.odds(&options)?;
            Ok((json(&odds), Chart(chart::of_odds("The odds from here", &odds)), Vec::new()))
        })
    }

    fn copy(&self) -> Battle {
        Battle { battle: self.battle.clone(), dice: self.dice.clone() }
    }

    fn undo(&mut self) -> bool {
        self.battle.undo()
    }

    fn save(&self) -> Result<String> {
        Ok(self.battle.save()?)
    }
}
