//! The lab's analyses.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::{Pack, internal};
use tiltyard_lab::sweep::Plan;
use tiltyard_lab::{Lab, Lineup, Tuning, Verdict, chart};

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
        let program = internal::program(pack);
        // A metric may need no battle, and the lab says what is wrong with one that is missing.
        let parameters = program.parameters(self.battle.as_deref()).map(|(_, all)| all).unwrap_or_default();
        // Which argument a value is, and so its type, shows once those that are missing are filled in.
        let stand_in = |(at, given): (usize, &Bound<PyAny>)| given.extract().unwrap_or_else(|_| format!("#{at}"));
        let stand_ins: Vec<String> = self.arguments.iter().enumerate().map(stand_in).collect();
        let filled = Lineup { arguments: stand_ins.clone(), ..Lineup::default() }.filled_in(program, &parameters);
        let taking = |word: &str| -> Vec<_> {
            filled.iter().zip(&parameters).filter(|it| it.0 == word).map(|it| it.1).collect()
        };
        let arguments =
            self.arguments.iter().zip(&stand_ins).map(|(given, word)| argument(pack, taking(word).pop(), None, given));
        let seats = taking("_");
        let entrants = |keyword: &str, given: &[Bound<PyAny>], seat| {
            let entrant = |(at, given)| argument(pack, seat, Some(&format!("{keyword}[{at}]")), given);
            given.iter().enumerate().map(entrant).collect::<Result<_>>()
        };
        Ok(Lineup {
            arguments: arguments.collect::<Result<_>>()?,
            rows: entrants("rows", &self.rows, seats.first().copied())?,
            columns: entrants("columns", &self.columns, seats.last().copied())?,
            battle: self.battle,
            metric: self.metric,
        })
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
            let mut lab = Lab::new(&self.how.options(stop))?;
            if let Some(executor) = self.executor {
                lab = lab.shared_with(Executor::new(executor, &self.pack, self.how, None, stop));
            }
            let (json, charts) = work(&lab, &self.pack)?;
            Ok((json, Chart(charts), lab.remarks()))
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
            Ok((json(&(result, lines.join("\n"))), Vec::new()))
        })
    }

    pub fn matrix(self, py: Python, lineup: Lineup, has_both_seats: bool) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let matrix = lab.matrix(pack, &lineup, has_both_seats)?;
            Ok((json(&matrix), vec![matrix.chart(lab.seed())]))
        })
    }

    pub fn sweep(self, py: Python, lineup: Lineup, vary: Vec<String>) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let mut points = Vec::new();
            let sweep = lab.sweep(&Plan::new(pack, &lineup, &vary)?, &mut |point| {
                points.push(json(point));
                Ok(())
            })?;
            let rest = json(&sweep);
            Ok((format!("{{\"points\":[{}],{}", points.join(","), &rest[1..]), vec![sweep.chart(lab.seed())]))
        })
    }

    pub fn tune(
        self,
        py: Python,
        vary: Vec<String>,
        claims: Vec<String>,
        tries: Option<usize>,
        write_to: Option<PathBuf>,
    ) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let mut tuned =
                lab.tune(pack, &Tuning { vary: &vary, claims: &claims, tries, write_to: write_to.as_deref() })?;
            write_to.iter().try_for_each(|path| tuned.write(path, pack))?;
            Ok((json(&(&tuned, tuned.heading())), Vec::new()))
        })
    }
}
