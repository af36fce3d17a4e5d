//! The lab's analyses.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Argument, Value, split_at_commas};
use tiltyard::{Dice, Pack, PlayOptions};
use tiltyard_lab::choices::Inquiry;
use tiltyard_lab::sweep::Plan;
use tiltyard_lab::{DiffError, Lab, Lineup, Quest, Rows, Stats, Tuning, Vary, Verdict, chart};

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
        self.lineup_varying(pack, &[])
    }

    /// An argument that is varied may be left out.
    pub fn lineup_varying(self, pack: &Pack, vary: &[Vary]) -> Result<Lineup> {
        let program = pack.program();
        let stand_in = |given: &Bound<PyAny>| Argument::written(given.extract().unwrap_or_default());
        let outline = Lineup {
            battle: self.battle.clone(),
            arguments: self.arguments.iter().map(stand_in).collect(),
            ..Lineup::default()
        };
        // A metric may need no battle, and the lab says what is wrong with one that is missing.
        let parameters = outline.parameters_given(program, vary);
        // Which parameter a value is for, and so its type, depends only on how many there are and on the seats.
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

/// What a tuner is asked for.
#[derive(FromPyObject)]
pub struct Aims {
    claims: Vec<String>,
    targets: Vec<String>,
    tries: Option<usize>,
    write_to: Option<PathBuf>,
}

/// What a search for the best is asked for.
#[derive(FromPyObject)]
pub struct Wishes {
    conditions: Vec<String>,
    top: usize,
    lowest: bool,
    tries: Option<usize>,
}

impl Wishes {
    pub fn quest(self, lineup: Lineup, vary: Vec<Vary>) -> Quest {
        Quest { lineup, vary, conditions: self.conditions, top: self.top, is_lowest: self.lowest, tries: self.tries }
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
        crate::machine_code::ask_for_the_lab();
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

    pub fn best(self, py: Python, quest: Quest) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let best = lab.best(pack, &quest)?;
            Ok((json(&(lab.naming_players(&best), best.notes())), vec![best.chart()]))
        })
    }

    pub fn weights(self, py: Python, lineup: Lineup, stats: Stats) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let weights = lab.weights(pack, &lineup, &stats)?;
            Ok((json(&lab.naming_players(&weights)), weights.all().flat_map(|it| it.charts(lab.seed())).collect()))
        })
    }

    pub fn worths(self, py: Python, lineup: Lineup, rows: Rows) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let worths = lab.worths(pack, &lineup, &rows)?;
            Ok((json(&lab.naming_players(&worths)), vec![worths.chart(lab.seed())]))
        })
    }

    /// Its own pack is the old one.
    pub fn diff(self, py: Python, new: Pack, lineup: Lineup) -> Result<Analysed> {
        self.run(py, move |lab, old| {
            let diff = lab.diff(old, &new, &lineup).map_err(|DiffError { is_of_the_old, mut error }| {
                let note = format!("in the {} pack", if is_of_the_old { "old" } else { "new" });
                *error.cause = tiltyard::tools::words::with_note(*error.cause, note);
                error
            })?;
            Ok((json(&lab.naming_players(&diff)), Vec::new()))
        })
    }

    pub fn report(self, py: Python, lineup: Lineup, name: String) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let report = lab.report(pack, &lineup)?;
            Ok((json(&(lab.naming_players(&report), report.page(&name))), Vec::new()))
        })
    }

    pub fn tune(self, py: Python, (lineup, vary): (Lineup, Vec<Vary>), aims: Aims) -> Result<Analysed> {
        self.run(py, move |lab, pack| {
            let Aims { claims, targets, tries, write_to } = &aims;
            let tuning = Tuning { vary: &vary, claims, targets, lineup, tries: *tries, write_to: write_to.as_deref() };
            let mut tuned = lab.tune(pack, &tuning)?;
            write_to.iter().try_for_each(|path| tuned.write(path, pack))?;
            Ok((json(&(lab.naming_players(&tuned), tuned.heading())), Vec::new()))
        })
    }
}
