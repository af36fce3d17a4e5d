//! Why the lab could not answer, and the way to see a battle for oneself.

use std::fmt;

use tiltyard::{PlayOptions, Players, tools};
use tiltyard_lang::{Diagnostic, Report, Sources, Term, Vocabulary, Wording};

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
    /// If it has choices.
    pub players: Option<Players>,
    /// The outcome to look for.
    pub until: Option<&'static str>,
    /// The dice to play it with, if only these will do.
    pub dice: Option<PlayOptions>,
}

impl Error {
    pub(crate) fn plain(title: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::at(&Sources::default(), Diagnostic::error(title).note(advice))
    }

    pub(crate) fn at(sources: &Sources, diagnostic: Diagnostic) -> Error {
        Report::new(sources, vec![diagnostic]).into()
    }

    /// Says where among many battles and settings it was met, unless a command will show that.
    pub(crate) fn noting(self, place: &str) -> Error {
        match self.showing.is_some() || place.is_empty() {
            true => self,
            false => tools::words::with_note(*self.cause, format!("with {place}")).into(),
        }
    }

    /// An error that marks the whole of a text that the user gave.
    pub(crate) fn in_given(
        vocabulary: Vocabulary,
        (term, text): (Term, &str),
        title: impl Into<String>,
        advice: impl Into<String>,
    ) -> Error {
        let mut sources = Sources::default();
        sources.vocabulary = vocabulary;
        let span = sources.add_given(term, text);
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
