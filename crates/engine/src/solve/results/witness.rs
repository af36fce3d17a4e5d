//! Finds dice that lead to an error which the solver has met, however unlikely they are.

use rustc_hash::FxHashSet;
use tiltyard_lang::math::Word;

use crate::dice::Answer;
use crate::solve::basics::{Sink, Solved, Stop};
use crate::solve::symbolic::{Action, Context, Fork, Region};

/// A state that the search has found, with the one before it and the forks between them, last to first.
struct Found {
    location: usize,
    state: Vec<Word>,
    before: Option<usize>,
    forks: Vec<Fork>,
}

impl Region {
    /// The answers that lead from these inputs to `goal`, or with no goal, to an error.
    pub fn witness(&mut self, context: &mut Context, inputs: &[Word], goal: Option<&Sink>) -> Solved<Vec<Answer>> {
        self.frontier.trails.is_kept = true;
        let forks = self.search(context, inputs, goal);
        self.frontier.trails.is_kept = false;
        let mut answers = Vec::new();
        for fork in forks?.into_iter().rev() {
            match fork {
                Fork::Answers(more) => answers.extend(more),
                Fork::Apart { point, inputs, sink } => {
                    if let Action::Apart(inner) = &mut self.points[point].action {
                        answers.extend(inner.witness(context, &inputs, sink.as_ref())?);
                    }
                }
            }
        }
        Ok(answers)
    }

    /// Goes breadth first, so that the battle is as short as it can be.
    fn search(&mut self, context: &mut Context, inputs: &[Word], goal: Option<&Sink>) -> Solved<Vec<Fork>> {
        let (mut found, mut seen) = (Vec::<Found>::new(), FxHashSet::default());
        let mut from = None;
        let trail = loop {
            let walked = match from.map(|at: usize| found.get(at)) {
                None => self.walk_from_entry(context, inputs),
                Some(Some(Found { location, state, .. })) => self.walk_from(context, *location, state),
                Some(None) => return Err(Stop::TooFine),
            };
            let successors = match walked {
                Err(Stop::Fails) if goal.is_none() => break self.frontier.trails.latest,
                other => other?,
            };
            if let Some(position) = successors.sinks.iter().position(|(sink, _)| Some(sink) == goal) {
                break successors.trails[successors.transitions.len() + position];
            }
            let mut terms = successors.terms.iter();
            for (transition, trail) in successors.transitions.iter().zip(&successors.trails) {
                let state: Vec<Word> =
                    terms.by_ref().take(self.points[transition.location].kept.len()).map(|term| term.value).collect();
                if seen.insert((transition.location, state.clone())) {
                    let forks = self.frontier.trails.last_to_first(*trail);
                    context.meter.take(200 + 16 * state.len() + 100 * forks.len())?;
                    found.push(Found { location: transition.location, state, before: from, forks });
                }
            }
            from = Some(from.map_or(0, |at| at + 1));
        };
        let mut forks = self.frontier.trails.last_to_first(trail);
        for at in std::iter::successors(from, |&at| found[at].before) {
            forks.extend(found[at].forks.iter().cloned());
        }
        Ok(forks)
    }
}
