//! Something to run, and the routines that the engine makes of it.

use std::fmt;
use std::sync::Arc;

use tiltyard_engine::{Purpose, Routine, specialise_for_key};
use tiltyard_lang::{Query, Type, Value, suggest};

use crate::{Error, Pack};

/// A battle with its arguments, or an expression: ready to be played, solved or simulated.
#[derive(Clone, Debug)]
pub struct Call {
    pub(crate) pack: Pack,
    pub(crate) subject: Subject,
    pub(crate) query: Arc<Query>,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Battle { name: String, arguments: Vec<String> },
    Expression,
}

/// The track, and for one that has keys the key, whose distribution is wanted.
pub(crate) struct Detail {
    /// Among the tracks that the call can write.
    pub track: usize,
    pub key: Option<Value>,
    /// As it was asked for.
    pub text: String,
}

impl Call {
    pub(crate) fn new(pack: &Pack, subject: Subject, query: impl Into<Arc<Query>>) -> Call {
        Call { pack: pack.clone(), subject, query: query.into() }
    }

    pub(crate) fn routine(&self, purpose: Purpose) -> Result<Routine, Error> {
        self.detailed_routine(purpose, None)
    }

    pub(crate) fn detailed_routine(&self, purpose: Purpose, detail: Option<&Detail>) -> Result<Routine, Error> {
        let chosen = detail.and_then(|detail| Some((detail.track, detail.key.as_ref()?)));
        specialise_for_key(&self.query, purpose, chosen)
            .map_err(|diagnostic| Error::at(&self.query.sources, diagnostic))
    }

    /// Reads `rounds` or `dealt[Imp]`.
    pub(crate) fn detail(&self, text: &str) -> Result<Detail, Error> {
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
            (None, None) => Ok(None),
            (None, Some(_)) => Err(format!("it has no keys: write `{name}`")),
            (Some(_), None) => Err(format!("it keeps a number for each key: name one, as in `{name}[KEY]`")),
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
            .map_err(|advice| Error::plain(format!("`{text}` has no distribution"), advice))
    }
}

/// As it would be written in Tilt, such as `duel(Warrior, Wizard)`.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.subject {
            Subject::Battle { name, arguments } => write!(f, "{name}({})", arguments.join(", ")),
            Subject::Expression => f.write_str(&self.query.function.name),
        }
    }
}
