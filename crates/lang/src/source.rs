//! The texts that messages point into: rules, sheets and what a user gives.

use std::sync::Arc;

use crate::sheet::{self, Dialect};
use crate::{Term, Vocabulary};

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    /// A part of this span, in bytes from its start.
    pub fn part(self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: self.start + start as u32, end: self.start + end as u32 }
    }
}

#[derive(Debug)]
struct Source {
    name: String,
    text: Arc<str>,
    /// If it is a sheet.
    dialect: Option<Dialect>,
    /// The cell or the setting that it stands for, if it is a formula that is not written there just as it is.
    within: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Arc<Vec<Arc<Source>>>,
    pub vocabulary: Vocabulary,
}

impl Sources {
    /// Adds a text and gives the span of all of it.
    pub fn add(&mut self, name: &str, text: &str) -> Span {
        self.add_source(Source { name: name.into(), text: text.into(), dialect: None, within: None })
    }

    fn add_source(&mut self, source: Source) -> Span {
        let span = self.next_span(&source.text);
        Arc::make_mut(&mut self.files).push(Arc::new(source));
        span
    }

    /// Where a text stands in a span, or else a span of its own that messages say is there.
    pub(crate) fn find_or_add(&mut self, text: &str, within: Span) -> Span {
        match self.text(within).rfind(text) {
            Some(start) => within.part(start, start + text.len()),
            None => self.add_source(Source {
                name: self.name(within).into(),
                text: text.into(),
                dialect: None,
                within: Some(within),
            }),
        }
    }

    /// The span as its file has it: itself, or the cell that it stands for.
    pub(crate) fn in_file(&self, span: Span) -> Span {
        self.files[span.file as usize].within.unwrap_or(span)
    }

    /// `None` for rules.
    pub(crate) fn format(&self, span: Span) -> Option<sheet::Format> {
        self.files[span.file as usize].dialect.map(|dialect| dialect.format)
    }

    /// How many lines of its file come before the text that a span is in.
    pub(crate) fn lines_before(&self, span: Span) -> usize {
        self.files[span.file as usize].within.map_or(0, |within| self.line(within) - 1)
    }

    /// The same for a text that a user gave, which goes by the front end's name for it.
    pub fn add_given(&mut self, term: Term, text: &str) -> Span {
        self.add(self.vocabulary.name(term).trim_matches('`'), text)
    }

    /// The span of a text that is about to be added.
    pub(crate) fn next_span(&self, text: &str) -> Span {
        Span { file: self.files.len() as u32, start: 0, end: text.len() as u32 }
    }

    pub(crate) fn add_sheet(&mut self, name: String, text: Arc<str>, dialect: Dialect) {
        self.add_source(Source { name, text, dialect: Some(dialect), within: None });
    }

    /// Such as "row 3, column B", if it is in a sheet. The cell may lie `beyond` the end of a short row.
    pub fn cell(&self, span: Span, beyond: usize) -> Option<String> {
        let span = self.in_file(span);
        sheet::position(self.whole_text(span), self.files[span.file as usize].dialect?, span, beyond)
    }

    pub fn name(&self, span: Span) -> &str {
        &self.files[span.file as usize].name
    }

    pub fn whole_text(&self, span: Span) -> &str {
        &self.files[span.file as usize].text
    }

    pub fn text(&self, span: Span) -> &str {
        &self.whole_text(span)[span.start as usize..span.end as usize]
    }

    /// The line on which a span starts, from 1.
    pub fn line(&self, span: Span) -> usize {
        self.whole_text(span)[..span.start as usize].matches('\n').count() + 1 + self.lines_before(span)
    }

    /// The character of its line at which a span starts, from 1.
    pub fn column(&self, span: Span) -> usize {
        self.whole_text(span)[..span.start as usize].chars().rev().take_while(|letter| *letter != '\n').count() + 1
    }

    /// Such as `duel.tilt:16`.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.name(span), self.line(span))
    }

    /// The comment lines right above a span, joined into one line.
    pub fn comment_above(&self, span: Span) -> String {
        let before = &self.whole_text(span)[..span.start as usize];
        let lines = before.rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix('#'));
        let mut lines: Vec<&str> = lines.map(str::trim).collect();
        lines.reverse();
        lines.join(" ")
    }

    /// The span without the blanks at its ends.
    pub fn trimmed(&self, span: Span) -> Span {
        let text = self.text(span);
        let start = text.len() - text.trim_start().len();
        span.part(start, start + text.trim().len())
    }
}
