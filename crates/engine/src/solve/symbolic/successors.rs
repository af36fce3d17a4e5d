//! What one walk finds.

use super::executor::Term;
use super::trail::Trail;
use crate::solve::basics::{Mass, Sink};

/// Where the paths from one state lead.
#[derive(Default)]
pub struct Successors {
    pub transitions: Vec<Transition>,
    /// The variables' values after all the transitions, one after another.
    pub terms: Vec<Term>,
    pub sinks: Vec<(Sink, Mass)>,
    /// A trail to each transition and then to each sink, while trails are kept.
    pub trails: Vec<Trail>,
}

pub struct Transition {
    pub location: usize,
    pub mass: Mass,
}
