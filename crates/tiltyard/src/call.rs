//! Something to run, and the routines that the engine makes of it.

use std::fmt;
use std::sync::Arc;

use tiltyard_engine::{Options, Purpose, Routine};
use tiltyard_lang::{Argument, Query, Type, Value, suggest};

use crate::cast::Cast;
use crate::runner::Playable;
use crate::{Error, Pack};

/// A battle with its arguments, or an expression: ready to be played, solved or simulated.
#[derive(Clone, Debug)]
pub struct Call {
    pub(crate) pack: Pack,
    /// If it is a battle, whose name is then its query's.
    pub(crate) arguments: Option<Vec<Argument>>,
    pub(crate) query: Arc<Query>,
    pub(crate) playable: Arc<Playable>,
    /// Who plays while it is being solved or simulated.
    pub(crate) cast: Arc<Cast>,
}

/// A track, and perhaps one of its keys.
pub(crate) struct Detail {
    /// Among the tracks that the call can write.
    pub track: usize,
    pub key: Option<Value>,
    /// As it was asked for.
    pub text: String,
}

impl Call {
    pub(crate) fn new(pack: &Pack, arguments: Option<Vec<Argument>>, query: Arc<Query>) -> Call {
        Call::of(pack, arguments, Arc::new(Playable::new(pack.program.clone(), query)))
    }

    pub(crate) fn of(pack: &Pack, arguments: Option<Vec<Argument>>, playable: Arc<Playable>) -> Call {
        Call { pack: pack.clone(), arguments, query: playable.query.clone(), playable, cast: Arc::default() }
    }

    /// Whether a player has a say in it.
    pub fn has_choices(&self) -> bool {
        self.query.has_choices()
    }

    /// For each side, whether it may ever have to choose.
    pub fn choosers(&self) -> Result<[bool; 2], Error> {
        if self.has_choices() { Ok(self.playable.live()?.game.choosers()) } else { Ok([false; 2]) }
    }

    /// Does the engine's work on a stack that is large enough for it.
    pub(crate) fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        tiltyard_lang::stack::to_run(self.query.function.body.depth, work)
    }

    pub(crate) fn routine(&self, purpose: Purpose, detail: Option<&Detail>) -> Result<Routine, Error> {
        let chosen = detail.and_then(|detail| Some((detail.track, detail.key.as_ref()?)));
        self.playable.routine(purpose, Options { chosen, rates: self.cast.rates(), ..Options::default() })
    }

    /// As [`Call::track`], but a track that has keys must be given one.
    pub(crate) fn detail(&self, text: &str) -> Result<Detail, Error> {
        let detail = self.track(text)?;
        if detail.key.is_none() && self.query.tracks[self.query.function.tracks[detail.track]].key.is_some() {
            let advice = format!("it keeps a number for each key: name one, as in `{text}[KEY]`");
            return Err(Error::plain(format!("`{text}` has no distribution"), advice));
        }
        Ok(detail)
    }

    /// Reads `rounds` or `dealt[Imp]`.
    pub(crate) fn track(&self, text: &str) -> Result<Detail, Error> {
        let (name, key) = text
            .strip_suffix(']')
            .and_then(|text| text.split_once('['))
            .map_or((text, None), |(name, key)| (name, Some(key.trim_matches('"'))));
        let tracks = || self.query.function.tracks.iter().map(|&track| &self.query.tracks[track]);
        let Some((track, found)) = tracks().enumerate().find(|(_, track)| track.name == name) else {
            return Err(Error::plain(
                format!("this battle has no track `{name}`"),
                suggest::hint(name, tracks().map(|track| track.name.as_str())),
            ));
        };
        let key = match (&found.key, key) {
            (_, None) => Ok(None),
            (None, Some(_)) => Err(format!("it has no keys: write `{name}`")),
            (Some(Type::Enum(of)), Some(key)) => of
                .position(key)
                .map(|position| Some(Value::Enum(of.clone(), position)))
                .ok_or_else(|| suggest::hint(key, of.names())),
            (Some(Type::Int), Some(key)) => {
                key.parse().map(|number| Some(Value::Int(number))).map_err(|_| "its keys are whole numbers".into())
            }
            (Some(_), Some(key)) => Ok(Some(Value::Text(key.into()))),
        };
        key.map(|key| Detail { track, key, text: text.into() })
            .map_err(|advice| Error::plain(format!("this battle has no track `{text}`"), advice))
    }
}

/// As it would be written in Tilt, such as `duel(Warrior, Wizard)`.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.query.function.name)?;
        self.arguments.iter().try_for_each(|arguments| write!(f, "({})", arguments.join(", ")))
    }
}
