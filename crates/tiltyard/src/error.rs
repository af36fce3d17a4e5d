//! The one error type.

use std::fmt;

use tiltyard_lang::{Diagnostic, Report, Sources};

use crate::{Event, PlayOptions};

/// Bad input, an error in the rules, or input past a limit. It shows as one or more messages with the marked source.
#[derive(Clone, Debug)]
pub struct Error {
    report: Box<Report>,
    reproduction: Option<Box<PlayOptions>>,
    events: Vec<Event>,
}

impl Error {
    pub(crate) fn plain(title: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::at(&Sources::default(), Diagnostic::error(title).note(advice))
    }

    pub(crate) fn at(sources: &Sources, diagnostic: Diagnostic) -> Error {
        Report::new(sources, vec![diagnostic]).into()
    }

    pub(crate) fn reproduced_by(self, options: PlayOptions, events: Vec<Event>) -> Error {
        Error { reproduction: Some(Box::new(options)), events, ..self }
    }

    pub(crate) fn with_note(mut self, note: String) -> Error {
        self.report.diagnostics.iter_mut().take(1).for_each(|first| first.notes.push(note.clone()));
        self
    }

    /// The messages, with or without a terminal's colours.
    pub fn render(&self, colour: bool) -> String {
        self.report.render(colour)
    }

    /// For an error that the rules met while they ran: how to play the battle that meets it.
    pub fn reproduction(&self) -> Option<&PlayOptions> {
        self.reproduction.as_deref()
    }

    /// For an error in a battle that was played: its log up to the error.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

#[doc(hidden)]
impl From<Report> for Error {
    fn from(report: Report) -> Error {
        Error { report: Box::new(report), reproduction: None, events: Vec::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}
