//! One routine for all the members of a [`Template`], so that they are written out and compiled just once.
//!
//! Of an open constant, only the words that differ among the sample members become inputs. The rest fold away as ever. A
//! member draws, steps and ends just as its own routine would, so using this one decides only the speed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard_lang::math::Word;
use tiltyard_lang::template::{Outline, Template};
use tiltyard_lang::{Query, Value};

use super::builder::Builder;
use super::layout::Constants;
use super::{Options, Purpose, lowered, specialise_with};
use crate::intervals::{Swing, Swings};
use crate::routine::{Routine, Slot, lay_out};
use crate::simulate::{self, Machine, Simulator};

/// With more, little would be gained, and the registers would not stay in the cache.
const MOST_INPUTS: usize = 5_000;

pub struct Shared {
    template: Template,
    open: Open,
    /// Each text of the routine.
    texts: Constants,
    machine: Machine<'static>,
    /// Those that hold for every member, and the first member's own.
    swings: [Swings; 2],
}

/// The words of a template's open constants, each `None` if it is an input.
pub(super) struct Open {
    words: Vec<Vec<Option<Word>>>,
    texts: Vec<Arc<str>>,
}

/// What makes the shared routine one member's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    words: Vec<Word>,
    /// Those that the routine does not have. Their words follow those of its own. Only reading a result needs them.
    #[serde(skip)]
    texts: Vec<Arc<str>>,
}

fn with_texts(texts: &[Arc<str>]) -> Constants {
    let mut constants = Constants::default();
    texts.iter().for_each(|text| _ = constants.text(text));
    constants
}

impl Open {
    pub fn laid_out(&self, code: &mut Builder) -> (Constants, Vec<Arc<[Slot]>>) {
        let slots = |words: &Vec<Option<Word>>| {
            words.iter().map(|it| it.map_or_else(|| code.input(), Slot::Constant)).collect()
        };
        (with_texts(&self.texts), self.words.iter().map(slots).collect())
    }
}

/// The words of each open constant in a query, if that is a member.
fn words_in(
    template: &Template,
    query: &Outline,
    word_of: &mut impl FnMut(&Arc<str>) -> Word,
) -> Option<Vec<Vec<Word>>> {
    let words = template.values_in(query)?.into_iter().zip(&template.open).map(|(value, ty)| {
        let mut words = vec![0; ty.size()];
        lay_out(&value, ty, &mut words, word_of);
        words
    });
    Some(words.collect())
}

impl Shared {
    /// `first` is the query of the first of the members, which are as for [`Template::of`].
    pub fn of(first: &Query, members: &[Outline], spare: usize, rates: [bool; 2]) -> Option<Shared> {
        let (template, mut texts) = (Template::of(members, spare), Constants::default());
        let mut all = members.iter().map(|member| words_in(&template, member, &mut |text| texts.text(text)));
        let mut words: Vec<Vec<_>> = all.next()??.into_iter().map(|own| own.into_iter().map(Some).collect()).collect();
        for own in all {
            let pairs = words.iter_mut().flatten().zip(own?.into_iter().flatten());
            pairs.for_each(|(shared, own)| *shared = shared.filter(|word| *word == own));
        }
        if words.iter().flatten().filter(|word| word.is_none()).count() > MOST_INPUTS {
            return None;
        }
        let (open, options) = (Open { words, texts: texts.texts }, Options { rates, ..Options::default() });
        let routine = |purpose| {
            let function = (&*template.function, Some(&open));
            lowered(first, function, purpose, options, &mut Default::default(), &mut Default::default()).ok()
        };
        let solved = [routine(Purpose::Solve), specialise_with(first, Purpose::Solve, options).ok()];
        let (swings, routine) =
            (solved.map(|it| it.as_ref().map(Swings::of).unwrap_or_default()), routine(Purpose::Run)?);
        Some(Shared { texts: with_texts(routine.texts()), machine: Machine::compiled(routine), template, open, swings })
    }

    pub fn routine(&self) -> &Routine {
        self.machine.routine()
    }

    /// `None` if the query is no member.
    pub fn inputs(&self, query: &Outline) -> Option<Inputs> {
        let mut more = Constants::default();
        let mut word_of = |text: &Arc<str>| {
            self.texts.known_text(text).unwrap_or_else(|| self.texts.texts.len() as Word + more.text(text))
        };
        let (own, mut words) = (words_in(&self.template, query, &mut word_of)?, Vec::new());
        for (shared, own) in self.open.words.iter().flatten().zip(own.into_iter().flatten()) {
            match *shared {
                None => words.push(own),
                Some(shared) if shared == own => {}
                Some(_) => return None,
            }
        }
        Some(Inputs { words, texts: more.texts })
    }

    pub fn simulator<'s>(&'s self, inputs: &'s Inputs, options: simulate::Options) -> Simulator<'s> {
        Simulator::sharing(&self.machine, &inputs.words, options)
    }

    /// A swing that holds for every member, and whether the inputs seem to have made it no wider.
    pub fn swing(&self, of: impl Fn(&Swings) -> Swing) -> (Swing, bool) {
        let [shared, own] = self.swings.each_ref().map(of);
        (shared, shared == own)
    }

    /// What a key of one of its tracks stands for in a member's battles.
    pub fn key(&self, inputs: &Inputs, track: usize, word: Word) -> Option<Value> {
        let routine = self.routine();
        routine.tracks[track].key.as_ref().map(|ty| routine.value_with(&inputs.texts, &[word], ty))
    }
}
