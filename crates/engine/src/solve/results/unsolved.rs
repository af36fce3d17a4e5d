//! Why a battle was not solved, in terms of its source.

use tiltyard_lang::Span;

use super::culprits::Culprit;
use crate::dice::Answer;
use crate::routine::{Routine, SiteId};
use crate::solve::basics::Stop;

#[derive(Clone, Debug, PartialEq)]
pub enum Unsolved {
    /// The rules can reach an error. These dice lead to it; if there are none, try [`crate::Purpose::Witness`].
    Fails(Option<Vec<Answer>>),
    /// Past the budget, most of all because of these variables or draws. The worst comes first.
    TooLarge(Vec<Culprit>),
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
            Stop::TooLarge(suspects) => Unsolved::TooLarge(Culprit::among(suspects, routine)),
            Stop::SlowCycle(states) => Unsolved::SlowCycle(states),
            Stop::Continuous(site) => Unsolved::Continuous(span(site)),
            Stop::TooFine | Stop::OffGrid => Unsolved::TooFine,
            Stop::Runaway(site) => Unsolved::Runaway(site.map(span)),
        }
    }
}
