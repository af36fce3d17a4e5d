//! Names the variables whose values multiply to more states than the budget allows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use tiltyard_lang::{Span, Type};

use crate::routine::Routine;
use crate::solve::basics::Suspect;

const MOST_SUSPECTS: usize = 300;
const MOST_CULPRITS: usize = 3;

/// A number, a whole list, or a draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// Such as `a.hp` or `hand`. A draw that is kept in no variable has none.
    pub name: Option<String>,
    pub span: Span,
    pub is_float: bool,
    /// For each item that varies, or else for the whole under `None`, how many values it takes at least.
    values: BTreeMap<Option<String>, u64>,
}

impl Culprit {
    /// The few that account for most of the states, with the worst first.
    pub(super) fn among(mut suspects: Vec<Suspect>, routine: &Routine) -> Vec<Culprit> {
        suspects.sort_by_key(|suspect| Reverse(suspect.values));
        let (mut seen, mut culprits) = (FxHashSet::default(), Vec::<Culprit>::new());
        let suspects = suspects.into_iter().filter(|suspect| seen.insert(suspect.register)).take(MOST_SUSPECTS);
        for new in suspects.filter_map(|suspect| Culprit::of(suspect, routine)) {
            match culprits.iter_mut().find(|known| (&known.name, known.span) == (&new.name, new.span)) {
                Some(known) => {
                    new.values.into_iter().for_each(|(item, count)| _ = known.values.entry(item).or_insert(count))
                }
                None => culprits.push(new),
            }
        }
        // A variable says more than a draw does, which may only be on its way there.
        let worst_named = culprits.iter().filter(|it| it.name.is_some()).map(Culprit::bits).fold(0.0, f64::max);
        culprits.retain(|it| it.name.is_some() || it.bits() > worst_named);
        culprits.sort_by(|a, b| b.bits().total_cmp(&a.bits()));
        let worst = culprits.first().map_or(0.0, Culprit::bits);
        culprits.into_iter().take_while(|it| 3.0 * it.bits() >= worst).take(MOST_CULPRITS).collect()
    }

    /// The variable or the draw that a register stands for.
    fn of(suspect: Suspect, routine: &Routine) -> Option<Culprit> {
        let whole = [(None, suspect.values)].into();
        let Some((variable, name, ty)) = routine.variable_in(suspect.register) else {
            let mut ops = routine.blocks.iter().flat_map(|block| &block.ops);
            let site = ops.find_map(|op| op.site().filter(|_| op.target() == Some(suspect.register)))?;
            return Some(Culprit {
                name: None,
                span: routine.sites[site as usize].span,
                is_float: false,
                values: whole,
            });
        };
        let item = name.split_once('[').and_then(|(list, rest)| Some((list, rest.split_once(']')?.0)));
        let (name, values) = match item {
            Some((list, item)) => (list, [(Some(item.into()), suspect.values)].into()),
            None if name.ends_with(".len()") => return None,
            None => (&name[..], whole),
        };
        Some(Culprit { name: Some(name.into()), span: variable.span, is_float: *ty == Type::Float, values })
    }

    fn bits(&self) -> f64 {
        self.values.values().map(|&count| (count as f64).log2()).sum()
    }

    /// How many of its items vary, if it is a list.
    pub fn items(&self) -> Option<usize> {
        (!self.values.contains_key(&None)).then_some(self.values.len())
    }

    /// It takes at least this many values, or one of its items does.
    pub fn values(&self) -> u64 {
        self.values.values().copied().max().unwrap_or(0)
    }
}
