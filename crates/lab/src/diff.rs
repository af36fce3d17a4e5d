//! What a patch does: the numbers that changed, the matchups that moved, and the claims that flipped.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tiltyard::{Pack, internal};
use tiltyard_lang::{Program, Table, Value};

use crate::{Bout, Checked, Figure, Lab, Lineup, Matrix, Result, Setting, Sureness, Unit, Verdict};

/// One version of a pack, with its claims and its matchups.
pub struct Survey {
    pub pack: Pack,
    pub claims: Vec<Checked>,
    /// `None` if the pack has no battle that can be played without being told its arguments.
    pub matrix: Option<Matrix>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    #[serde(flatten)]
    pub sureness: Sureness,
    pub metric: String,
    /// Params, consts and cells. What is new has no `from`, and what is gone has no `to`.
    pub numbers: Vec<Changed<Setting>>,
    /// The functions and battles whose text differs, other than in its spacing and comments.
    pub rules: Vec<Changed<String>>,
    /// How many matchups both versions have.
    pub compared: usize,
    /// Those that surely moved, furthest first. One that only mirrors another is left out.
    pub matchups: Vec<Moved>,
    /// Those whose verdict differs.
    pub claims: Vec<Changed<Verdict>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Changed<T> {
    pub name: String,
    pub from: Option<T>,
    pub to: Option<T>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Moved {
    pub row: String,
    pub column: String,
    #[serde(flatten)]
    pub metric: Shift,
    /// Unless a metric was asked for, the chance to lose.
    pub loss: Option<Shift>,
}

/// Both versions are simulated on the same seeds, so the change is surer than either.
#[derive(Clone, Debug, Serialize)]
pub struct Shift {
    pub from: Figure,
    pub to: Figure,
    pub change: Figure,
}

/// A probability that moves less than this has not moved for any player.
const LEAST_MOVE: f64 = 1e-9;

impl Lineup {
    /// Refuses now what a survey of this pack would refuse.
    pub fn admit(&self, pack: &Pack) -> Result<()> {
        if self.is_default() && self.metric.is_none() { Ok(()) } else { self.question(pack).map(drop) }
    }
}

impl Lab {
    pub fn survey(&self, pack: &Pack, lineup: &Lineup) -> Result<Survey> {
        lineup.admit(pack)?;
        let claims = self.check(pack, &[])?;
        self.be_patient();
        let matrix = lineup.question(pack).ok().map(|question| match question.seating {
            Some(seating) => self.matrix_of(pack, seating, question.metric, false),
            None => Ok(Matrix::of_one(question.title(), self.answer_at_once("Metric", pack, &question)?)),
        });
        Ok(Survey { pack: pack.clone(), claims, matrix: matrix.transpose()? })
    }
}

/// What differs, in the new version's order and then the old one's.
fn changes<T: Clone>(
    old: Vec<(String, T)>,
    new: Vec<(String, T)>,
    is_same: impl Fn(&T, &T) -> bool,
) -> Vec<Changed<T>> {
    // Two claims may have the same text, so each name keeps all that had it, in order.
    let mut left: FxHashMap<&str, std::collections::VecDeque<&T>> = FxHashMap::default();
    old.iter().for_each(|(name, from)| left.entry(name).or_default().push_back(from));
    let mut changes = Vec::new();
    for (name, to) in new {
        let from = left.get_mut(name.as_str()).and_then(|all| all.pop_front());
        if from.is_none_or(|from| !is_same(from, &to)) {
            changes.push(Changed { name, from: from.cloned(), to: Some(to) });
        }
    }
    for (name, _) in &old {
        let from = left.get_mut(name.as_str()).and_then(|all| all.pop_front());
        changes.extend(from.map(|from| Changed { name: name.clone(), from: Some(from.clone()), to: None }));
    }
    changes
}

/// For values of two versions, in which records of one name may have different fields.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Record(a, _), Value::Record(b, _)) if !a.names().eq(b.names()) => false,
        (Value::Record(_, a), Value::Record(_, b)) | (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}

/// A record is written out in full, unless it is a table's row, whose changes show under its own name.
fn comparable(program: &Program, value: Value) -> Setting {
    fn has_record(value: &Value) -> bool {
        matches!(value, Value::Record(..)) || value.parts().iter().any(has_record)
    }
    Setting::plain(if has_record(&value) { Value::Text(program.argument(&value).into()) } else { value })
}

impl Shift {
    fn of(from: &Figure, to: &Figure) -> Shift {
        Shift { from: from.clone(), to: to.clone(), change: to.minus(from) }
    }

    /// 0 unless it has surely moved. A figure that has come or gone has moved furthest of all.
    fn size(&self) -> f64 {
        match self.change.side_of(0.0) {
            _ if self.from.is_missing() != self.to.is_missing() => f64::INFINITY,
            0 => 0.0,
            _ if self.change.unit == Unit::Points && self.change.value.abs() < LEAST_MOVE => 0.0,
            _ => self.change.value.abs(),
        }
    }
}

impl Moved {
    fn size(&self) -> f64 {
        self.metric.size() + self.loss.as_ref().map_or(0.0, Shift::size)
    }
}

impl Diff {
    pub fn between(old: &Survey, new: &Survey) -> Diff {
        let [from, to] = [old, new].map(|survey| internal::program(&survey.pack));
        let numbers = [(from, to), (to, from)].map(|(program, other)| {
            let twins: FxHashMap<&str, &Table> =
                other.tables().iter().map(|it| (it.names.table.as_str(), it)).collect();
            let may_differ = |table: &Table, row: usize| {
                let twin = twins.get(table.names.table.as_str());
                let twin = twin.and_then(|twin| Some(&twin.rows[*twin.names.positions.get(&table.names.names[row])?]));
                twin.is_none_or(|twin| !is_same(twin, &table.rows[row]))
            };
            program.dials_among(&may_differ).into_iter().map(|it| (it.name, comparable(program, it.value))).collect()
        });
        let rules = [from, to].map(|program| {
            program.functions().into_iter().map(|(name, text)| (name.into(), text.to_owned())).collect()
        });
        let claims =
            [old, new].map(|survey| survey.claims.iter().map(|claim| (claim.text.clone(), claim.verdict)).collect());
        let ([old_numbers, new_numbers], [old_rules, new_rules], [old_claims, new_claims]) = (numbers, rules, claims);

        let mut matchups =
            old.matrix.as_ref().zip(new.matrix.as_ref()).map(|(old, new)| moves(old, new)).unwrap_or_default();
        let (compared, sureness) = (matchups.len(), Sureness::of(matchups.iter().map(|moved| &moved.metric.change)));
        matchups.retain(|moved| moved.size() > 0.0);
        matchups.sort_by(|a, b| b.size().total_cmp(&a.size()));
        Diff {
            sureness,
            metric: new.matrix.as_ref().and_then(|matrix| matrix.metric.clone()).unwrap_or("win".into()),
            numbers: changes(old_numbers, new_numbers, |a: &Setting, b| a.to_string() == b.to_string()),
            rules: changes(old_rules, new_rules, |a: &String, b| tiltyard_lang::are_same_rules(a, b)),
            compared,
            matchups,
            claims: changes(old_claims, new_claims, Verdict::eq),
        }
    }
}

fn moves(old: &Matrix, new: &Matrix) -> Vec<Moved> {
    let places = |old: &[String], new: &[String]| -> Vec<(usize, usize)> {
        let known: FxHashMap<&String, usize> = old.iter().zip(0..).collect();
        new.iter().enumerate().filter_map(|(at, name)| Some((*known.get(name)?, at))).collect()
    };
    let skips_mirrors = new.metric.is_none() && old.is_symmetric() && new.is_symmetric();
    let columns = places(&old.columns, &new.columns);
    let mut moves = Vec::new();
    for (old_row, row) in places(&old.names, &new.names) {
        for &(old_column, column) in columns.iter().filter(|(_, column)| !skips_mirrors || *column >= row) {
            let (from, to): (&Bout, &Bout) = (old.cell(old_row, old_column), new.cell(row, column));
            let losses = from.chances.as_ref().zip(to.chances.as_ref()).filter(|_| new.metric.is_none());
            moves.push(Moved {
                row: new.names[row].clone(),
                column: new.columns[column].clone(),
                metric: Shift::of(&from.figure, &to.figure),
                loss: losses.map(|(from, to)| Shift::of(&from.loss, &to.loss)),
            });
        }
    }
    moves
}
