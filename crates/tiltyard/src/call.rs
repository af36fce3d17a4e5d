//! Something to run, and the routines that the engine makes of it.

use std::fmt;
use std::sync::Arc;

use tiltyard_engine::{Purpose, Routine, specialise};
use tiltyard_lang::{Query, suggest};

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

impl Call {
    pub(crate) fn new(pack: &Pack, subject: Subject, query: Query) -> Call {
        Call { pack: pack.clone(), subject, query: Arc::new(query) }
    }

    pub(crate) fn routine(&self, purpose: Purpose) -> Result<Routine, Error> {
        specialise(&self.query, purpose).map_err(|diagnostic| Error::at(&self.query.sources, diagnostic))
    }

    /// A track's position among those that this call can write.
    pub(crate) fn track(&self, name: &str) -> Result<usize, Error> {
        let names = || self.query.function.tracks.iter().map(|&track| self.query.tracks[track].name.as_str());
        names()
            .position(|track| track == name)
            .ok_or_else(|| Error::plain(format!("this battle has no track `{name}`"), suggest::hint(name, names())))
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
