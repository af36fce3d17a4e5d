//! The one error type.

use std::fmt;

use tiltyard_lang::{Diagnostic, Report, Sources};

use crate::{Event, PlayOptions};

/// Bad input, an error in the rules, or input past a limit. It shows as one or more messages with the marked source.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    report: Box<Report>,
    reproduction: Option<Box<PlayOptions>>,
    events: Vec<Event>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The pack's files cannot be read, or have a mistake in them.
    Pack,
    /// What was asked for is wrong or past a limit: a name, an argument, a setting or the dice.
    Input,
    /// The rules met an error while they ran, such as a division by zero.
    Rules,
    /// The work was cancelled.
    Cancelled,
}

/// Where in a file, or in a text that was given, a mistake is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// A file's name within its pack, or what the text was, such as `argument 1`.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Error {
    pub(crate) fn plain(title: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::at(&Sources::default(), Diagnostic::error(title).note(advice))
    }

    pub(crate) fn at(sources: &Sources, diagnostic: Diagnostic) -> Error {
        Report::new(sources, vec![diagnostic]).into()
    }

    /// What the rules met while they ran, after these events.
    pub(crate) fn met(sources: &Sources, diagnostic: Diagnostic, events: Vec<Event>) -> Error {
        Error { kind: ErrorKind::Rules, events, ..Error::at(sources, diagnostic) }
    }

    pub(crate) fn reproduced_by(self, options: Option<PlayOptions>) -> Error {
        Error { reproduction: options.map(Box::new), ..self }
    }

    /// With the events that came before its own.
    pub(crate) fn after(mut self, mut events: Vec<Event>) -> Error {
        events.append(&mut self.events);
        Error { events, ..self }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Error {
        Error { kind, ..self }
    }

    pub(crate) fn with_note(mut self, note: String) -> Error {
        self.report.diagnostics.iter_mut().take(1).for_each(|first| first.notes.push(note.clone()));
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The first message in one line, with no marked source.
    pub fn title(&self) -> &str {
        self.report.diagnostics.first().map_or("", |first| &first.title)
    }

    /// What the first message marks, if it marks anything.
    pub fn place(&self) -> Option<Place> {
        let (sources, span) = (&self.report.sources, self.report.diagnostics.first()?.span()?);
        Some(Place { file: sources.name(span).into(), line: sources.line(span), column: sources.column(span) })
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
        Error { kind: ErrorKind::Input, report: Box::new(report), reproduction: None, events: Vec::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}
