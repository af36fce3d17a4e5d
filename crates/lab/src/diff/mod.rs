//! What a patch does: the numbers that changed, the matchups that moved, and the claims that flipped.

mod matchups;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Claim, Program, Table, Value};

use crate::judge::Memory;
use crate::reach::is_same;
use crate::{Coverage, DialValue, Error, Lab, Lineup, Sureness, Verdict};
pub use matchups::{Moved, Shift};

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    #[serde(flatten)]
    pub sureness: Sureness,
    pub metric: String,
    /// Params, consts and cells. What is new has no `from`, and what is gone has no `to`.
    pub numbers: Vec<Changed<DialValue>>,
    /// The functions and battles whose text differs, other than in its spacing and comments.
    pub rules: Vec<Changed<String>>,
    /// How many matchups were played in both versions, or shown to be out of the change's reach.
    pub compared: usize,
    /// How many seem to have moved, but by no more than chance would move some among so many.
    pub unclear: usize,
    #[serde(flatten)]
    pub coverage: Coverage,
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

/// An error, and which version it is of.
#[derive(Debug)]
pub struct DiffError {
    pub is_of_the_old: bool,
    pub error: Error,
}

type Result<T> = std::result::Result<T, DiffError>;

fn in_old(error: Error) -> DiffError {
    DiffError { is_of_the_old: true, error }
}

fn in_new(error: Error) -> DiffError {
    DiffError { is_of_the_old: false, error }
}

impl Lab {
    pub fn diff(&self, old: &Pack, new: &Pack, lineup: &Lineup) -> Result<Diff> {
        let matchups::Compared { moved, compared, unclear, sureness, coverage } = self.compare(old, new, lineup)?;
        let [from, to] = [old, new].map(Pack::program);
        let [old_rules, new_rules] = [from, to].map(|program| {
            program.functions().into_iter().map(|(name, text)| (name.into(), text.to_owned())).collect()
        });
        Ok(Diff {
            sureness,
            metric: lineup.metric.as_deref().unwrap_or("win").trim().into(),
            numbers: changes(numbers(from, to), numbers(to, from), |a, b| a.to_string() == b.to_string()),
            rules: changes(old_rules, new_rules, |a: &String, b| tiltyard_lang::are_same_rules(a, b)),
            compared,
            unclear,
            coverage,
            matchups: moved,
            claims: self.flipped_claims(old, new)?,
        })
    }

    /// A claim that the change cannot reach is not run.
    fn flipped_claims(&self, old: &Pack, new: &Pack) -> Result<Vec<Changed<Verdict>>> {
        let [from, to] = [old, new].map(Pack::program);
        let (mut before, mut after) = (from.claims(), to.claims());
        // A claim's fingerprint has the numbers of the tracks that it measures, and not their names.
        let tracks =
            |claims: &[Claim]| claims.first().map(|it| it.query.tracks.iter().map(|it| it.name.clone()).collect());
        let has_same_tracks = tracks(&before) == tracks(&after) as Option<Vec<String>>;
        let key = |claim: &Claim| (claim.query.function.name.clone(), claim.query.fingerprint());
        after.retain(|claim| {
            let twin = before.iter().position(|twin| has_same_tracks && key(twin) == key(claim));
            twin.map(|twin| before.remove(twin)).is_none()
        });
        let mut memory = Memory::default();
        let verdicts = |pack: &Pack, claims: &[Claim], memory: &mut Memory| {
            let checked = self.check_remembering(pack, claims, self.seed(), memory)?;
            Ok(checked.into_iter().map(|claim| (claim.text, claim.verdict)).collect())
        };
        let before = verdicts(old, &before, &mut memory).map_err(in_old)?;
        // Under the same rules, a battle that one version's claims have measured need not be measured again.
        memory.retain(|_, reading| reading.is_ok());
        if !from.rules().eq(to.rules()) {
            memory.clear();
        }
        Ok(changes(before, verdicts(new, &after, &mut memory).map_err(in_new)?, Verdict::eq))
    }
}

/// Every param, const and cell, but for the rows that the other version has just as they are.
fn numbers(program: &Program, other: &Program) -> Vec<(String, DialValue)> {
    let twins: FxHashMap<&str, &Table> = other.tables().iter().map(|it| (it.names.table.as_str(), it)).collect();
    let may_differ = |table: &Table, row: usize| {
        let twin = twins.get(table.names.table.as_str());
        let twin = twin.and_then(|twin| Some(&twin.rows[*twin.names.positions.get(&table.names.names[row])?]));
        twin.is_none_or(|twin| !is_same(twin, &table.rows[row]))
    };
    program.dials_among(&may_differ).into_iter().map(|it| (it.name, comparable(program, it.value))).collect()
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

/// A record is written out in full, unless it is a table's row, whose changes show under its own name.
fn comparable(program: &Program, value: Value) -> DialValue {
    fn has_record(value: &Value) -> bool {
        matches!(value, Value::Record(..)) || value.parts().iter().any(has_record)
    }
    DialValue::plain(if has_record(&value) { Value::Text(program.argument(&value).into()) } else { value })
}
