//! Holds the paths that a walk has not yet followed to their end, with equal ones merged.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tiltyard_lang::math::Word;

use super::executor::{Origin, Term};
use super::trail::{Trail, Trails};
use crate::solve::basics::{Interner, Mass, Sinks};

/// The paths that wait at one point. A key is the kept values, and then their origins, eight to a word.
#[derive(Default)]
pub struct Waiting {
    pub keys: Interner,
    pub paths: Vec<Path>,
}

#[derive(Clone)]
pub struct Path {
    pub mass: Mass,
    pub trail: Trail,
}

/// The paths of a walk that are still under way. A region keeps it from one walk to the next, for its memory.
#[derive(Default)]
pub struct Frontier {
    pub waiting: Vec<Waiting>,
    pub queue: BinaryHeap<Reverse<usize>>,
    pub sinks: Sinks,
    pub absorbed: Vec<Path>,
    pub key: Vec<Word>,
    pub bytes: usize,
    pub trails: Trails,
}

impl Frontier {
    pub fn new(points: usize) -> Frontier {
        Frontier { waiting: (0..points).map(|_| Waiting::default()).collect(), ..Frontier::default() }
    }
}

pub fn terms(key: &[Word], count: usize) -> impl Iterator<Item = Term> {
    (0..count).map(move |at| Term { value: key[at], origin: (key[count + at / 8] >> (at % 8 * 8)) as Origin })
}
