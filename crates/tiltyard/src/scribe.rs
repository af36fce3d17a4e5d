//! Keeps the events and the tracks of a function that is being played, as they come.

use std::collections::BTreeMap;

use tiltyard_lang::evaluate::Reported;
use tiltyard_lang::math::{Binary, Word};
use tiltyard_lang::tree::{Kept, ROUND_TRACKS, TrackId};
use tiltyard_lang::{Diagnostic, Query, Type, Value as Tilt};

use crate::play::event;
use crate::value::by_key;
use crate::{Error, Event, Played, Value};

pub(crate) struct Scribe<'q> {
    query: &'q Query,
    rounds: Option<TrackId>,
    /// By track and by the text of the key.
    kept: BTreeMap<(TrackId, Option<String>), (Option<Tilt>, Word)>,
    events: Vec<Event>,
    logged: Kept,
    events_left_out: u64,
    overflowed: Option<TrackId>,
}

impl<'q> Scribe<'q> {
    pub fn new(query: &'q Query) -> Self {
        let (own, all) = (&query.function.tracks, &query.tracks);
        let counts_rounds =
            |name: &&str| own.iter().copied().find(|&it| all[it].name == *name && all[it].ty == Type::Int);
        let rounds = ROUND_TRACKS.iter().find_map(counts_rounds);
        Scribe {
            query,
            rounds,
            kept: BTreeMap::new(),
            events: Vec::new(),
            logged: Kept::default(),
            events_left_out: 0,
            overflowed: None,
        }
    }

    pub fn note(&mut self, reported: Reported) {
        match reported {
            _ if self.overflowed.is_some() => {}
            Reported::Log(..) if self.logged.is_full() => self.events_left_out += 1,
            Reported::Log(log, values) => {
                let round = self.rounds.and_then(|track| self.kept.get(&(track, None))).map_or(0, |(_, word)| *word);
                self.logged.add(&log, &values);
                self.events.push(event(&log, &values, round));
            }
            Reported::Track { track, key, adds, value } => {
                let ty = &self.query.tracks[track].ty;
                let (_, word) = self.kept.entry((track, key.as_ref().map(Tilt::to_string))).or_insert((key, 0));
                let new = value.widened(ty).word();
                match if adds { Binary::Add.on(ty).apply(*word, new) } else { Some(new) } {
                    Some(new) => *word = new,
                    None => self.overflowed = Some(track),
                }
            }
        }
    }

    /// With just the tracks and the events.
    pub fn finish(self) -> Result<Played, Error> {
        let Scribe { query, kept, events, events_left_out, .. } = self;
        let all = &query.tracks;
        if let Some(track) = self.overflowed {
            let diagnostic = Diagnostic::error(format!("overflow: the track `{}` is too large", all[track].name));
            return Err(Error::met(&query.sources, diagnostic.note("cap what is added with `min`"), events));
        }
        let tracks = query.function.tracks.iter().map(|&track| {
            let number = |word: Word| Value::from_tilt(&Tilt::from_word(word, &all[track].ty));
            let entries = kept.iter().filter(|((own, _), _)| *own == track).map(|(_, entry)| entry);
            let value = match all[track].key {
                Some(_) => Value::Record(by_key(entries.filter_map(|(key, word)| Some((key.clone()?, number(*word)))))),
                None => number(kept.get(&(track, None)).map_or(0, |(_, word)| *word)),
            };
            (all[track].name.clone(), value)
        });
        Ok(Played {
            outcome: None,
            value: None,
            changed: Vec::new(),
            tracks: tracks.collect(),
            events,
            events_left_out,
        })
    }
}
