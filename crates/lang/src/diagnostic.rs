//! Errors and warnings: a short title, the marked source, and what to do.

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error as FilesError, Files};
use codespan_reporting::term::{self, termcolor::Buffer};
use std::ops::Range;

use crate::{Sources, Span, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub title: String,
    /// The first is the place of the fault; the others explain it.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(title: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Error, title: title.into(), labels: Vec::new(), notes: Vec::new() }
    }

    pub fn warning(title: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(title) }
    }

    pub fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        self.labels.push((span, label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|(span, _)| *span)
    }
}

/// Diagnostics, with the texts that they point into.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Puts errors first, each kind in reading order, and drops repeats.
    pub fn new(sources: &Sources, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span()));
        diagnostics.dedup();
        Report { sources: sources.clone(), diagnostics }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn render(&self, colour: bool) -> String {
        let shown = self.diagnostics.iter().take(limits::MESSAGES);
        let mut parts: Vec<String> = shown.map(|diagnostic| render(&self.sources, diagnostic, colour)).collect();
        if self.diagnostics.len() > parts.len() {
            parts.push(format!("... and at least {} more. Mend these first.", self.diagnostics.len() - parts.len()));
        }
        parts.join("\n\n")
    }
}

/// A longer line would bury the message, so its place is named without showing it.
const LONGEST_LINE_SHOWN: usize = 400;

/// Whether it follows a `//` on its line, or comes right before one. Whatever is wrong, it may be a comment's doing.
fn is_by_slashes(sources: &Sources, span: Span) -> bool {
    let (before, after) = sources.whole_text(span).split_at(span.end as usize);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let starts_words =
        |text: &str| text.strip_prefix("//").is_some_and(|rest| rest.trim_start().starts_with(char::is_alphabetic));
    let is_after = |at: usize| at + (before.len() - line.len()) < span.start as usize;
    line.find("//")
        .is_some_and(|at| is_after(at) && starts_words(&line[at..]) && line[..at].matches('"').count() % 2 == 0)
        || starts_words(after.trim_start_matches([' ', '\t']))
}

/// Its own, after any that follow from where it stands.
pub(crate) fn all_notes(sources: &Sources, diagnostic: &Diagnostic) -> impl Iterator<Item = String> {
    let of_its_place = diagnostic.span().and_then(|span| match sources.cell(span, 0) {
        Some(cell) => Some(format!("in {cell}")),
        None => (diagnostic.severity == Severity::Error && is_by_slashes(sources, span))
            .then(|| "`//` divides; a comment starts with `#`".into()),
    });
    of_its_place.into_iter().chain(diagnostic.notes.clone())
}

fn render(sources: &Sources, diagnostic: &Diagnostic, colour: bool) -> String {
    let mut shown = match diagnostic.severity {
        Severity::Error => codespan::Diagnostic::error(),
        Severity::Warning => codespan::Diagnostic::warning(),
    };
    shown.message = diagnostic.title.clone();
    for (position, (span, label)) in diagnostic.labels.iter().enumerate() {
        let text = sources.whole_text(*span);
        let start = span.start as usize;
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        if line_end - line_start > LONGEST_LINE_SHOWN {
            shown.notes.push(format!("at {}:{}: {label}", sources.place(*span), sources.column(*span)));
            continue;
        }
        let style = if position == 0 { codespan::LabelStyle::Primary } else { codespan::LabelStyle::Secondary };
        let range = start..line_end.min(span.end as usize);
        shown.labels.push(codespan::Label::new(style, *span, range).with_message(label));
    }
    // Labels in one file must share one id to be drawn together.
    shown.labels.iter_mut().for_each(|label| label.file_id = Span { file: label.file_id.file, start: 0, end: 0 });
    shown.notes.extend(all_notes(sources, diagnostic));

    let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
    if term::emit_to_write_style(&mut buffer, &term::Config::default(), sources, &shown).is_err() {
        return diagnostic.title.clone();
    }
    let text = String::from_utf8_lossy(buffer.as_slice());
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

impl<'a> Files<'a> for Sources {
    type FileId = Span;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: Span) -> Result<&'a str, FilesError> {
        Ok(Sources::name(self, file))
    }

    fn source(&'a self, file: Span) -> Result<&'a str, FilesError> {
        Ok(self.whole_text(file))
    }

    fn line_index(&'a self, file: Span, byte: usize) -> Result<usize, FilesError> {
        Ok(self.whole_text(file).bytes().take(byte).filter(|&byte| byte == b'\n').count())
    }

    fn line_number(&'a self, file: Span, line: usize) -> Result<usize, FilesError> {
        Ok(self.lines_before(file) + line + 1)
    }

    fn line_range(&'a self, file: Span, line: usize) -> Result<Range<usize>, FilesError> {
        let mut lengths = self.whole_text(file).split_inclusive('\n').map(str::len);
        let start: usize = lengths.by_ref().take(line).sum();
        Ok(start..start + lengths.next().unwrap_or(0))
    }
}
