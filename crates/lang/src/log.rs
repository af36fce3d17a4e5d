//! A `log` statement, and how much of a battle's log is kept.

use crate::{Value, limits};

#[derive(Debug)]
pub struct Log {
    pub kind: String,
    /// The words around the values that its text shows, which come first: one more than there are of those.
    pub words: Vec<String>,
    /// Each value's name, or its source text.
    pub names: Vec<String>,
    /// Whether it names its values, as in `log hit(amount: dealt)`. A host then gets those, and not the text's.
    pub is_named: bool,
}

const VALUE_SIZE: usize = 32;

impl Log {
    /// The kind of the event that tells of a player's choice.
    pub const CHOICE: &str = "choice";

    /// The positions of the values that a host gets.
    pub fn given(&self) -> impl Iterator<Item = usize> {
        let mut seen = rustc_hash::FxHashSet::default();
        let first = if self.is_named { self.words.len() - 1 } else { 0 };
        (first..self.names.len()).filter(move |&at| seen.insert(&self.names[at]))
    }

    /// About how many bytes an event takes, less the [`Log::size_within`] of each value. The two decide which events a
    /// replay holds, so they must stay as they are.
    pub fn size(&self) -> usize {
        let words = self.words.iter().chain(&self.names).map(String::len);
        self.kind.len() + words.sum::<usize>() + VALUE_SIZE * self.names.len()
    }

    pub fn size_within(value: &Value) -> usize {
        let own = match value {
            Value::Text(text) => text.len(),
            Value::Enum(of, position) => of.values[*position].len(),
            Value::Record(record, _) => record.name.len() + record.names().map(str::len).sum::<usize>(),
            _ => 0,
        };
        own + value.parts().iter().map(|part| VALUE_SIZE + Log::size_within(part)).sum::<usize>()
    }
}

/// How much of a battle's log has been kept.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kept {
    events: usize,
    size: usize,
}

impl Kept {
    pub fn is_full(&self) -> bool {
        self.events >= limits::EVENTS || self.size >= limits::LOG
    }

    pub fn add(&mut self, size: usize) {
        (self.events, self.size) = (self.events + 1, self.size + size);
    }
}
