//! Remembers the forks that a path has made, so that the way to an error can be told as dice.

use tiltyard_lang::math::Word;

use crate::dice::Answer;
use crate::solve::basics::Sink;

#[derive(Clone)]
pub enum Fork {
    Answers(Vec<Answer>),
    /// A way out of the region at a point, or with no `sink`, its error.
    Apart {
        point: usize,
        inputs: Vec<Word>,
        sink: Option<Sink>,
    },
}

/// The last fork on a path, which leads back through the others.
pub type Trail = Option<u32>;

/// The forks of one walk. They are kept only while a witness is sought.
#[derive(Default)]
pub struct Trails {
    pub is_kept: bool,
    /// That of the path that is being run.
    pub latest: Trail,
    forks: Vec<(Trail, Fork)>,
}

impl Trails {
    pub fn restart(&mut self) -> Trail {
        self.forks.clear();
        self.latest = None;
        None
    }

    #[inline]
    pub fn add(&mut self, before: Trail, fork: impl FnOnce() -> Fork) -> Trail {
        if self.is_kept {
            self.forks.push((before, fork()));
            self.latest = Some(self.forks.len() as u32 - 1);
        }
        self.latest
    }

    pub fn last_to_first(&self, trail: Trail) -> Vec<Fork> {
        let step = |trail: Trail| trail.map(|at| &self.forks[at as usize]);
        std::iter::successors(step(trail), |(before, _)| step(*before)).map(|(_, fork)| fork.clone()).collect()
    }
}
