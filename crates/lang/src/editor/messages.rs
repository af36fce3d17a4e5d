//! Errors and warnings, as an editor shows them.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Analysis, Location};
use crate::diagnostic::all_notes;
use crate::syntax::words_and_texts;
use crate::{Diagnostic, Severity, Span};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    pub location: Location,
    pub is_error: bool,
    /// What is wrong, and on further lines what to do.
    pub text: String,
    pub related: Vec<(Location, String)>,
}

impl Analysis {
    /// Where some rules could not be parsed, the checker has gone on without them. So what it says of them, or of a name
    /// that they have in them, may only follow from that.
    pub(super) fn add_sure_ones(&mut self, checked: Vec<Diagnostic>) {
        let (sources, declarations) = (&self.scope.sources, &self.written.declarations);
        let whole: Vec<Span> =
            declarations.iter().filter(|it| !it.is_damaged || it.sheet().is_some()).map(|it| it.span).collect();
        let is_sound = |span: Span| {
            let before = whole[..whole.partition_point(|it| (it.file, it.start) <= (span.file, span.start))].last();
            sources.format(sources.in_file(span)).is_some()
                || before.is_some_and(|it| it.file == span.file && span.start <= it.end)
        };
        let words = self.written.rules.iter().flat_map(|file| words_and_texts(sources.text(*file), *file));
        let lost: FxHashSet<&str> = words.filter(|(_, span)| !is_sound(*span)).map(|(word, _)| word).collect();
        let is_sure = |it: &Diagnostic| {
            let names_a_lost_word = it.title.split('`').skip(1).step_by(2).any(|word| lost.contains(word));
            lost.is_empty() || (it.severity == Severity::Error && it.span().is_none_or(is_sound) && !names_a_lost_word)
        };
        let sure: Vec<Diagnostic> = checked.into_iter().filter(is_sure).collect();
        self.diagnostics.extend(sure);
    }

    pub fn mistakes(&self) -> usize {
        self.diagnostics.iter().filter(|it| it.severity == Severity::Error).count()
    }

    /// A sheet may not be open, so its worst message is also put where the rules name it.
    pub fn messages(&self) -> Vec<Message> {
        let (sources, mut echoed, mut messages) = (self.sources(), FxHashSet::default(), Vec::new());
        let mut diagnostics: Vec<&Diagnostic> = self.diagnostics.iter().collect();
        diagnostics.sort_by_key(|it| (it.severity, it.span()));
        for diagnostic in diagnostics.into_iter().take(2 * crate::limits::MISTAKES) {
            let (label, others) = diagnostic.labels.split_first().map_or(("", &[][..]), |((_, it), rest)| (it, rest));
            let lines = [diagnostic.title.clone(), label.into()].into_iter().chain(all_notes(sources, diagnostic));
            let mut message = Message {
                location: diagnostic.span().map_or_else(|| self.start(), |span| self.location(span)),
                is_error: diagnostic.severity == Severity::Error,
                text: lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"),
                related: others.iter().map(|(span, label)| (self.location(*span), label.clone())).collect(),
            };
            let cell =
                diagnostic.span().map(|span| sources.in_file(span)).filter(|span| sources.format(*span).is_some());
            let with_sheet = |cell: Span| format!("{}: {}", sources.name(cell), message.text);
            match cell.zip(cell.and_then(|cell| self.origin_of(cell))) {
                Some((cell, _)) if self.is_in_workbook(cell) => message.text = with_sheet(cell),
                Some((cell, origin)) if echoed.insert(origin) => messages.push(Message {
                    location: self.location(origin),
                    text: with_sheet(cell),
                    related: vec![(message.location.clone(), "it is here".into())],
                    ..message
                }),
                _ => {}
            }
            messages.push(message);
        }
        messages
    }

    /// For a message that has no place.
    fn start(&self) -> Location {
        let unread = self.rules.iter().find(|name| self.texts_of(name).is_empty());
        let file = unread.or(self.rules.first()).cloned().unwrap_or_default();
        Location { file, start: Default::default(), end: Default::default() }
    }
}
