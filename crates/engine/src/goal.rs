//! A track that the players play for, in place of winning.

use tiltyard_lang::math::Word;
use tiltyard_lang::{Type, Value};

use crate::Routine;
use crate::keyed::{Key, Keyed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// Among the routine's tracks.
    pub track: usize,
    /// With none, a track that has keys counts by their total.
    pub key: Option<Word>,
    /// Whether the first side wants it low.
    pub is_turned: bool,
}

impl Goal {
    /// The word of a key, or one that no key has.
    pub fn word_of(routine: &Routine, key: &Value) -> Word {
        match key {
            Value::Text(text) => routine.texts.iter().position(|other| other == text).map_or(-1, |at| at as Word),
            other => other.word(),
        }
    }

    /// What one more on the track is worth to the first side.
    pub fn sign(self) -> f64 {
        if self.is_turned { -1.0 } else { 1.0 }
    }

    pub fn counts(self, (track, key): Key) -> bool {
        track as usize == self.track && self.key.is_none_or(|wanted| wanted == key)
    }

    /// What the first side has of it, where `word` is its register's.
    pub(crate) fn amount(self, ty: &Type, word: Word, keyed: &Keyed) -> f64 {
        let words = keyed.entries.iter().filter(|(key, _)| self.counts(*key)).map(|(_, word)| *word).chain([word]);
        self.sign() * words.filter_map(|word| Value::from_word(word, ty).number()).sum::<f64>()
    }
}
