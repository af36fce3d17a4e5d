//! Warns of a copy that is changed and never read, as in `var m = moves[i]` and then `m.pp -= 1`.
//!
//! In most languages that would change the list. Here it changes nothing, and the odds would be quietly wrong.

use super::Checker;
use crate::tree::{LocalId, Place, Step};
use crate::{Diagnostic, Span};

#[derive(Default)]
pub struct Copies {
    /// Each variable that began as a copy, and what it was copied from.
    origins: Vec<(LocalId, Span)>,
    reads: Vec<Use>,
    changes: Vec<Use>,
    loops: Vec<Span>,
}

struct Use {
    local: LocalId,
    /// `None` for all of it.
    field: Option<usize>,
    span: Span,
}

impl Copies {
    pub fn copied(&mut self, local: LocalId, from: Span) {
        self.origins.push((local, from));
    }

    pub fn read(&mut self, local: LocalId, span: Span) {
        self.reads.push(Use { local, field: None, span });
    }

    pub fn narrow_last_read(&mut self, field: usize) {
        if let Some(read) = self.reads.last_mut() {
            read.field = Some(field);
        }
    }

    pub fn changed(&mut self, place: &Place) {
        // Naming the variable in order to change it is no read.
        if let Some(named) = self.reads.iter().rposition(|read| read.span.start == place.span.start) {
            self.reads.remove(named);
        }
        let field = match place.path.first() {
            Some(Step::Field(field)) => Some(*field),
            _ => None,
        };
        self.changes.push(Use { local: place.local, field, span: place.span });
    }

    pub fn looped(&mut self, span: Span) {
        self.loops.push(span);
    }

    /// Whether anything reads the variable after this change, also by going round a loop that began after the copy.
    fn is_read(&self, change: &Use, copied_at: Span) -> bool {
        let around = self
            .loops
            .iter()
            .filter(|body| body.start > copied_at.start && (body.start..body.end).contains(&change.span.start));
        let from = around.map(|body| body.start).min().unwrap_or(change.span.end);
        let overlaps = |read: &Use| {
            read.local == change.local && (read.field.is_none() || change.field.is_none() || read.field == change.field)
        };
        self.reads.iter().any(|read| read.span.start >= from && overlaps(read))
    }
}

impl Checker<'_> {
    pub(super) fn warn_of_lost_changes(&mut self) {
        let copies = std::mem::take(&mut self.body.copies);
        for &(local, from) in copies.origins.iter().filter(|_| !self.body.is_broken).collect::<Vec<_>>() {
            let changes = || copies.changes.iter().filter(|change| change.local == local);
            let is_lost = |change: &&Use| {
                changes().filter(|other| other.field == change.field).all(|other| !copies.is_read(other, from))
            };
            if let Some(change) = changes().find(is_lost) {
                let (name, origin) = (&self.body.locals[local].name, self.source(from));
                let diagnostic =
                    Diagnostic::warning(format!("`{name}` is a copy, and this change to it is never read"));
                self.report(diagnostic.at(change.span, format!("`{origin}` stays as it was")).at(from, "copied here"));
            }
        }
    }
}
