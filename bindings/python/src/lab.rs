//! The lab's analyses.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Argument, Value, split_at_commas};
use tiltyard::{Dice, Pack, PlayOptions};
use tiltyard_lab::choices::Inquiry;
use tiltyard_lab::sweep::Plan;
use tiltyard_lab::{Lab, Lineup, Tuning, Vary, Verdict, chart};

use crate::cluster::Executor;
use crate::errors::Result;
use crate::values::argument;
use crate::work::{Analysed, Chart, How, json, wait_for};

/// A [`Lineup`] of Python's values.
#[derive(FromPyObject)]
pub struct Seats<'py> {
    battle: Option<String>,
    arguments: Vec<Bound<'py, PyAny>>,
    rows: Vec<Bound<'py, PyAny>>,
    columns: Vec<Bound<'py, PyAny>>,
    metric: Option<String>,
}

impl Seats<'_> {
    pub fn lineup(self, pack: &Pack) -> Result<Lineup> {
        let program = pack.program();
        // A metric may need no battle, and the lab says what is wrong with one that is missing.
        let parameters = program.parameters(self.battle.as_deref()).map(|(_, all)| all).unwrap_or_default();
        // Which parameter a value is for, and so its type, depends only on how many there are and on the seats.
        let stand_in = |given: &Bound<PyAny>| Argument::written(given.extract().unwrap_or_default());
        let outline = Lineup { arguments: self.arguments.iter().map(stand_in).collect(), ..Lineup::default() };
        let [own, seats] = outline
            .positions(program, &parameters)
            .map(|all| all.into_iter().map(|at| parameters.get(at)).collect::<Vec<_>>());
        let arguments = self
            .arguments
            .iter()
            .enumerate()
            .map(|(at, given)| argument(pack, own.get(at).copied().flatten(), None, given));
        let entrants = |keyword: &str, given: &[Bound<PyAny>], seat| {
            let entrant = |(at, given)| argument(pack, seat, Some(&format!("{keyword}[{at}]")), given);
            given.iter().enumerate().map(entrant).collect::<Result<_>>()
        };
        Ok(Lineup {
            arguments: arguments.collect::<Result<_>>()?,
            rows: entrants("rows", &self.rows, seats.first().copied().flatten())?,
            columns: entrants("columns", &self.columns, seats.last().copied().flatten())?,
            battle: self.battle,
            metric: self.metric,
        })
    }
}

/// A [`Vary`], in the shapes that `_arguments.py` gives it.
#[derive(FromPyObject)]
pub enum Varied {
    Written(String),
    Through(String, String),
    Steps(String, f64, f64, f64),
    Listed(String, Vec<Item>),
}

#[derive(FromPyObject)]
pub enum Item {
    Bool(bool),
    Int(i64),
    Float(f64),
    Written(String),
}

impl Varied {
    pub fn all(all: Vec<Varied>) -> Vec<Vary> {
        let arguments = |item| match item {
            Item::Bool(truth) => vec![Argument::plain(&Value::Bool(truth))],
            Item::Int(number) => vec![Argument::plain(&Value::Int(number))],
            Item::Float(number) => vec![Argument::number(number)],
            Item::Written(text) => split_at_commas(&text).into_iter().map(Argument::written).collect(),
        };
        let vary = |varied| match varied {
            Varied::Written(text) => Vary::written(&text),
            Varied::Through(name, values) => Vary::through(&name, &values),
            Varied::Steps(name, low, high, step) => Vary::in_steps(&name, low, high, step),
            Varied::Listed(name, items) => match &items[..] {
                [Item::Written(values)] => Vary::through(&name, values),
                _ => Vary::listed(&name, items.into_iter().flat_map(arguments).collect()),
            },
        };
        all.into_iter().map(vary).collect()
    }
}

/// A lab's whole job.
pub struct Bench {
    pub pack: Pack,
    pub how: How,
    pub executor: Option<Py<PyAny>>,
}

impl Bench {
    fn run(
        self,
        py: Python,
        work: impl FnOnce(&Lab, &Pack) -> Result<(String, Vec<chart::Chart>)> + Send + 'static,
    ) -> Result<Analysed> {
        wait_for(py, move |stop| {
            let mut lab = Lab::new(&self.how.options(stop)?)?;
            if let Some(executor) = self.executor {
                lab = lab.shared_with(Executor::new(executor, &self.pack, self.how, None, stop)?);
            }
            let (json, charts) = work(&lab, &self.pack)?;
            Ok((json, Chart(lab.captioned(charts)), lab.remarks()))
        })
    }

    pub fn check(self, py: Python, words: Vec<String>) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let claims = lab.check(pack, &words)?;
            let findings = if words.is_empty() { lab.findings(pack)? } else { Vec::new() };
            let lines = claims.iter().flat_map(|claim| {
                let misses = claim.worst_misses().0.into_iter().flatten().filter(|_| claim.verdict != Verdict::Holds);
                let heading = format!("{}: {} ({})", claim.verdict.name(), claim.text, claim.summary());
                [heading].into_iter().chain(misses.map(|miss| format!("  {}", miss.sentence())))
            });
            let lines: Vec<String> = lines.chain(findings.iter().map(|it| format!("noticed: {}", it.text))).collect();
            let result = json!({"claims": claims, "findings": findings, "battles": pack.battles(), "warnings": pack.warnings(false)});
            Ok((json(&(lab.naming_players(&result), lines.join("\n"))), Vec::new()))
        })
    }

    pub fn matrix(self, py: Python, lineup: Lineup, has_both_seats: bool) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let matrix = lab.matrix(pack, &lineup, has_both_seats)?;
            Ok((json(&lab.naming_players(&matrix)), vec![matrix.chart(lab.seed())]))
        })
    }

    pub fn choices(self, py: Python, inquiry: Inquiry) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let choices = lab.choices(pack, &inquiry)?;
            let to_each = choices.mistakes.iter().map(|it| it.showing.as_ref().and_then(|it| it.dice.as_ref()));
            let mut result = json!(lab.naming_players(&choices));
            for (at, options) in to_each.enumerate() {
                let Some(PlayOptions { dice: Dice::Seeded { seed, number }, choices, .. }) = options else { continue };
                result["mistakes"][at]["start"] = json!({"seed": seed, "number": number, "choices": choices});
            }
            Ok((json(&result), choices.charts()))
        })
    }

    pub fn sweep(self, py: Python, lineup: Lineup, vary: Vec<Vary>) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let mut written = Vec::new();
            let sweeps = lab.sweeps_as_json(&Plan::all(pack, &lineup, &vary)?, &mut written)?;
            Ok((String::from_utf8_lossy(&written).into(), sweeps.iter().map(|sweep| sweep.chart(lab.seed())).collect()))
        })
    }

    pub fn tune(
        self,
        py: Python,
        vary: Vec<Vary>,
        claims: Vec<String>,
        tries: Option<usize>,
        write_to: Option<PathBuf>,
    ) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let mut tuned =
                lab.tune(pack, &Tuning { vary: &vary, claims: &claims, tries, write_to: write_to.as_deref() })?;
            write_to.iter().try_for_each(|path| tuned.write(path, pack))?;
            Ok((json(&(lab.naming_players(&tuned), tuned.heading())), Vec::new()))
        })
    }
}
