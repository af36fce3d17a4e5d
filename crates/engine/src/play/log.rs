//! A run's log. It is kept as words, and nothing is made of them until somebody reads it.

use std::sync::Arc;

use tiltyard_lang::math::Word;
use tiltyard_lang::tree::{Kept, Log};
use tiltyard_lang::{Type, Value};

use crate::Routine;
use crate::routine::LogSite;

/// Room for a short battle, in a block that is still small enough for an allocator's quick path.
const FIRST_ROOM: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct RunLog {
    /// For each event: its place among the routine's logs, its round, and a word for each value. That of anything but an
    /// int or a text is its place in `others`.
    words: Vec<Word>,
    /// A list is kept as a value, since its words would take all its room, used or not.
    others: Vec<Value>,
    count: usize,
    kept: Kept,
    /// How many events came after those that there was room for.
    pub left_out: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Event<'r> {
    pub log: &'r Log,
    /// The track `rounds` or `turns` at the time, or 0.
    pub round: i64,
    site: &'r LogSite,
    words: &'r [Word],
    whole: &'r RunLog,
    routine: &'r Routine,
    texts: &'r [Arc<str>],
}

/// One of an event's values. Most are of the first two kinds.
#[derive(Clone, Copy, Debug)]
pub enum Logged<'r> {
    Int(i64),
    Text(&'r str),
    Other(&'r Value),
}

impl RunLog {
    pub fn clear(&mut self) {
        self.forget();
        self.kept = Kept::default();
    }

    /// Drops the events, but they still count towards the limit.
    pub fn forget(&mut self) {
        self.words.clear();
        self.others.clear();
        (self.count, self.left_out) = (0, 0);
    }

    /// `texts` are those that came with the inputs.
    #[inline(never)]
    pub fn add(
        &mut self,
        routine: &Routine,
        texts: &[Arc<str>],
        log: u32,
        round: Word,
        mut words: impl Iterator<Item = Word>,
    ) {
        if self.kept.is_full() {
            self.left_out += 1;
            return;
        }
        let site = &routine.logs[log as usize];
        let mut size = site.size;
        self.words.reserve(if self.count == 0 { FIRST_ROOM } else { 0 });
        self.words.extend([log.into(), round]);
        for ty in &site.types {
            let word = match ty {
                Type::Int | Type::Text => words.next().unwrap_or_default(),
                _ => {
                    let own: Vec<Word> = words.by_ref().take(ty.size()).collect();
                    self.others.push(routine.value_with(texts, &own, ty));
                    self.others.len() as Word - 1
                }
            };
            size += match ty {
                Type::Int => 0,
                Type::Text => routine.text(texts, word).len(),
                _ => Log::size_within(&self.others[word as usize]),
            };
            self.words.push(word);
        }
        self.kept.add(size);
        self.count += 1;
    }

    pub fn events<'r>(
        &'r self,
        routine: &'r Routine,
        texts: &'r [Arc<str>],
    ) -> impl ExactSizeIterator<Item = Event<'r>> {
        let mut rest = &self.words[..];
        (0..self.count).map(move |_| {
            let (site, round) = (&routine.logs[rest[0] as usize], rest[1]);
            let words;
            (words, rest) = rest[2..].split_at(site.types.len());
            Event { log: &site.log, round, site, words, whole: self, routine, texts }
        })
    }
}

impl<'r> Event<'r> {
    /// Each with whether a host gets it.
    #[inline]
    pub fn values(self) -> impl ExactSizeIterator<Item = (Logged<'r>, bool)> {
        let values = self.words.iter().zip(&self.site.types).map(move |(&word, ty)| match ty {
            Type::Int => Logged::Int(word),
            Type::Text => Logged::Text(self.routine.text(self.texts, word)),
            _ => Logged::Other(&self.whole.others[word as usize]),
        });
        values.zip(self.site.are_given.iter().copied())
    }

    /// Its words, with its values filled in.
    pub fn text(self) -> String {
        let mut text = String::with_capacity(self.site.length);
        text.push_str(&self.log.words[0]);
        for ((value, _), words) in self.values().zip(&self.log.words[1..]) {
            match value {
                Logged::Int(number) => text.push_str(itoa::Buffer::new().format(number)),
                Logged::Text(own) => text.push_str(own),
                Logged::Other(value) => text.push_str(&value.to_string()),
            }
            text.push_str(words);
        }
        text
    }
}

impl From<Logged<'_>> for Value {
    fn from(logged: Logged) -> Value {
        match logged {
            Logged::Int(number) => Value::Int(number),
            Logged::Text(text) => Value::Text(text.into()),
            Logged::Other(value) => value.clone(),
        }
    }
}
