//! Why a battle was not solved, in terms of its source.

use tiltyard_lang::Span;

use crate::dice::Answer;
use crate::routine::{Routine, SiteId};
use crate::solve::basics::{Stop, Suspect};

#[derive(Clone, Debug, PartialEq)]
pub enum Unsolved {
    /// The rules can reach an error. These dice lead to it; if there are none, try [`crate::Purpose::Witness`].
    Fails(Option<Vec<Answer>>),
    /// Past the budget, most of all because of this variable or draw.
    TooLarge(Option<Culprit>),
    /// The draw here is a `uniform` whose value matters.
    Continuous(Span),
    /// Past the budget, in a cycle of this many states that drains too slowly.
    SlowCycle(usize),
    /// A cycle lasts so long that its odds cannot be bounded in floats.
    TooFine,
    /// The players' goal can be run up without end, in this loop.
    Runaway(Option<Span>),
    /// The goal is the total of a track whose keys are set one by one.
    KeyedGoal,
}

impl Unsolved {
    pub(in crate::solve) fn of(stop: Stop, routine: &Routine) -> Unsolved {
        let span = |site: SiteId| routine.sites[site as usize].span;
        match stop {
            Stop::Fails => Unsolved::Fails(None),
            Stop::TooLarge(suspect) => Unsolved::TooLarge(suspect.and_then(|suspect| Culprit::of(suspect, routine))),
            Stop::SlowCycle(states) => Unsolved::SlowCycle(states),
            Stop::Continuous(site) => Unsolved::Continuous(span(site)),
            Stop::TooFine | Stop::OffGrid => Unsolved::TooFine,
            Stop::Runaway(site) => Unsolved::Runaway(site.map(span)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// Such as `a.hp`. A draw that is kept in no variable has none.
    pub name: Option<String>,
    pub span: Span,
    /// It takes at least this many values.
    pub values: u64,
}

impl Culprit {
    /// The variable or the draw that a register stands for.
    fn of(suspect: Suspect, routine: &Routine) -> Option<Culprit> {
        let named = routine.variable_in(suspect.register).map(|(variable, name, _)| (Some(name), variable.span));
        let writers =
            routine.blocks.iter().flat_map(|block| &block.ops).filter(|op| op.target() == Some(suspect.register));
        let (name, span) = named.or_else(|| {
            writers.filter_map(|op| op.site()).map(|site| (None, routine.sites[site as usize].span)).next()
        })?;
        Some(Culprit { name, span, values: suspect.values })
    }
}
