//! Finds the variable that made a battle too large to solve.

use rustc_hash::FxHashSet;
use tiltyard_lang::Type;

use super::Culprit;
use super::budget::Stop;
use super::keys::Keys;
use crate::routine::{Register, Routine, Slot};

#[derive(Clone, Copy, Debug)]
pub struct Blame {
    pub register: Register,
    pub values: u64,
}

/// No more words than this are looked at.
const SAMPLE: usize = 1_000_000;

impl Blame {
    /// The register that takes the most values among some states.
    pub fn among(states: &Keys, registers: &[Register]) -> Option<Blame> {
        let step = states.len() * registers.len() / SAMPLE + 1;
        let count = |position: usize| {
            (0..states.len()).step_by(step).map(|state| states.get(state)[position]).collect::<FxHashSet<_>>().len()
        };
        let blames = registers
            .iter()
            .enumerate()
            .map(|(position, &register)| Blame { register, values: count(position) as u64 });
        blames.rev().max_by_key(|blame| blame.values)
    }

    pub fn culprit(self, routine: &Routine) -> Option<Culprit> {
        let named = routine.variables.iter().find_map(|variable| {
            let word = variable.slots.iter().position(|slot| *slot == Slot::Register(self.register))?;
            Some((Some(format!("{}{}", variable.name, path_to(word, &variable.ty))), variable.span))
        });
        let writers =
            routine.blocks.iter().flat_map(|block| &block.ops).filter(|op| op.target() == Some(self.register));
        let (name, span) = named.or_else(|| {
            writers.filter_map(|op| op.site()).map(|site| (None, routine.sites[site as usize].span)).next()
        })?;
        Some(Culprit { name, span, values: self.values })
    }
}

impl Stop {
    /// If the budget ran out, blames whichever of the suspects so far and the new ones takes the most values.
    pub fn suspecting(self, suspects: impl IntoIterator<Item = Blame>) -> Stop {
        match self {
            Stop::TooLarge(so_far) => Stop::TooLarge(
                so_far.into_iter().chain(suspects).filter(|blame| blame.values > 1).max_by_key(|blame| blame.values),
            ),
            other => other,
        }
    }
}

/// Such as `[2].hp`.
fn path_to(mut word: usize, ty: &Type) -> String {
    match ty {
        Type::Record(record) => {
            for field in &record.fields {
                match word.checked_sub(field.ty.size()) {
                    Some(rest) => word = rest,
                    None => return format!(".{}{}", field.name, path_to(word, &field.ty)),
                }
            }
            String::new()
        }
        Type::List(list) => match word.checked_sub(usize::from(!list.exact)) {
            Some(word) => format!("[{}]{}", word / list.item.size(), path_to(word % list.item.size(), &list.item)),
            None => ".len()".into(),
        },
        _ => String::new(),
    }
}
