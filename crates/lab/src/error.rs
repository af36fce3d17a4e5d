//! Why the lab could not answer, and the way to see a battle for oneself.

use std::fmt;

use tiltyard::{Pack, PlayOptions, internal};
use tiltyard_lang::{Diagnostic, Query, Report, Sources, Wording};

#[derive(Clone, Debug)]
pub struct Error {
    pub cause: Box<tiltyard::Error>,
    /// For an error that the rules met while they ran: what was running.
    pub showing: Option<Box<Showing>>,
}

pub type Result<T> = std::result::Result<T, Error>;

/// A battle or an expression, with all that a command needs to run it again.
#[derive(Clone, Debug)]
pub struct Showing {
    pub wording: Wording,
    /// Each `NAME=VALUE` by which the pack differed from its files.
    pub settings: Vec<String>,
    /// The outcome to look for.
    pub until: Option<&'static str>,
    /// The dice to play it with, if only these will do.
    pub dice: Option<PlayOptions>,
}

impl Showing {
    pub(crate) fn of(pack: &Pack, trial: &Query) -> Option<Showing> {
        let wording = internal::program(pack).wording(trial)?;
        Some(Showing { wording, settings: pack.settings().to_vec(), until: None, dice: None })
    }
}

impl Error {
    pub(crate) fn plain(title: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::at(&Sources::default(), Diagnostic::error(title).note(advice))
    }

    pub(crate) fn at(sources: &Sources, diagnostic: Diagnostic) -> Error {
        internal::error_at(sources, diagnostic).into()
    }

    /// Says where among many battles and settings it was met, unless a command will show that.
    pub(crate) fn noting(self, place: &str) -> Error {
        match self.showing.is_some() || place.is_empty() {
            true => self,
            false => internal::with_note(*self.cause, format!("with {place}")).into(),
        }
    }

    /// An error that marks the whole of a flag's value.
    pub(crate) fn in_flag(flag: &str, text: &str, title: impl Into<String>, advice: impl Into<String>) -> Error {
        let mut sources = Sources::default();
        let span = sources.add(flag, text);
        Error::at(&sources, Diagnostic::error(title).at(span, advice))
    }
}

impl From<tiltyard::Error> for Error {
    fn from(cause: tiltyard::Error) -> Error {
        Error { cause: Box::new(cause), showing: None }
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Error {
        tiltyard::Error::from(report).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}
