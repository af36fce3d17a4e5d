//! Finds dice that lead to an error which the solver has met, however unlikely they are.

use rustc_hash::FxHashSet;
use tiltyard_lang::math::Word;

use super::Solver;
use super::budget::{Solved, Stop};
use super::region::{Action, Region};
use super::table::End;
use crate::dice::Answer;

#[derive(Clone)]
pub enum Choice {
    Answers(Vec<Answer>),
    /// A way out of the region at a point, or with no `end`, its error.
    Table {
        point: usize,
        inputs: Vec<Word>,
        end: Option<End>,
    },
}

/// The last choice on a path, which leads back through the others.
pub type Trail = Option<u32>;

/// The choices of one walk. They are kept only while a witness is sought.
#[derive(Default)]
pub struct Trails {
    pub is_kept: bool,
    /// That of the path that is being run.
    pub latest: Trail,
    choices: Vec<(Trail, Choice)>,
}

impl Trails {
    pub fn restart(&mut self) -> Trail {
        self.choices.clear();
        self.latest = None;
        None
    }

    #[inline]
    pub fn add(&mut self, before: Trail, choice: impl FnOnce() -> Choice) -> Trail {
        if self.is_kept {
            self.choices.push((before, choice()));
            self.latest = Some(self.choices.len() as u32 - 1);
        }
        self.latest
    }

    fn last_to_first(&self, trail: Trail) -> Vec<Choice> {
        let step = |trail: Trail| trail.map(|at| &self.choices[at as usize]);
        std::iter::successors(step(trail), |(before, _)| step(*before)).map(|(_, choice)| choice.clone()).collect()
    }
}

/// A state that the search has found, with the one before it and the choices between them, last to first.
struct Found {
    node: usize,
    state: Vec<Word>,
    before: Option<usize>,
    choices: Vec<Choice>,
}

impl Region {
    /// The answers that lead from these inputs to `goal`, or with no goal, to an error.
    pub fn witness(&mut self, solver: &mut Solver, inputs: &[Word], goal: Option<&End>) -> Solved<Vec<Answer>> {
        self.walk.trails.is_kept = true;
        let choices = self.search(solver, inputs, goal);
        self.walk.trails.is_kept = false;
        let mut answers = Vec::new();
        for choice in choices?.into_iter().rev() {
            match choice {
                Choice::Answers(more) => answers.extend(more),
                Choice::Table { point, inputs, end } => {
                    if let Action::Apart(inner) = &mut self.points[point].action {
                        answers.extend(inner.witness(solver, &inputs, end.as_ref())?);
                    }
                }
            }
        }
        Ok(answers)
    }

    /// Goes breadth first, so that the battle is as short as it can be.
    fn search(&mut self, solver: &mut Solver, inputs: &[Word], goal: Option<&End>) -> Solved<Vec<Choice>> {
        let (mut found, mut seen) = (Vec::<Found>::new(), FxHashSet::default());
        let mut from = None;
        let trail = loop {
            let walked = match from.map(|at: usize| found.get(at)) {
                None => self.walk_from_entry(solver, inputs),
                Some(Some(Found { node, state, .. })) => self.walk_from(solver, *node, state),
                Some(None) => return Err(Stop::TooFine),
            };
            let fan = match walked {
                Err(Stop::Fails) if goal.is_none() => break self.walk.trails.latest,
                other => other?,
            };
            if let Some(position) = fan.ends.iter().position(|(end, _)| Some(end) == goal) {
                break fan.trails[fan.edges.len() + position];
            }
            let mut terms = fan.terms.iter();
            for (edge, trail) in fan.edges.iter().zip(&fan.trails) {
                let state: Vec<Word> =
                    terms.by_ref().take(self.points[edge.node].kept.len()).map(|term| term.value).collect();
                if seen.insert((edge.node, state.clone())) {
                    let choices = self.walk.trails.last_to_first(*trail);
                    solver.meter.take(200 + 16 * state.len() + 100 * choices.len())?;
                    found.push(Found { node: edge.node, state, before: from, choices });
                }
            }
            from = Some(from.map_or(0, |at| at + 1));
        };
        let mut choices = self.walk.trails.last_to_first(trail);
        for at in std::iter::successors(from, |&at| found[at].before) {
            choices.extend(found[at].choices.iter().cloned());
        }
        Ok(choices)
    }
}
