//! Gives something another name, in the rules and in the sheets, or else says why it cannot.
//!
//! No rule about hiding and clashing is kept here. The pack is checked again with the new name, and every name in it must
//! then mean what it meant before.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::things::Declared;
use super::{Analysis, Location, Position};
use crate::check::Thing;
use crate::sheet::Format;
use crate::syntax::{is_name, text_literal, words_and_texts};
use crate::{Severity, Span, Type};

#[derive(Debug, PartialEq)]
pub struct Change {
    pub location: Location,
    pub text: String,
}

type Edits = Vec<(Span, String)>;

impl Analysis {
    /// The name at this place, if it is the pack's own.
    pub fn renamable(&self, file: &str, position: Position) -> Result<Location, String> {
        self.own_name_at(file, position).map(|(span, _)| self.location(span))
    }

    fn own_name_at(&self, file: &str, position: Position) -> Result<(Span, &Thing), String> {
        match self.mention_at(file, position).map(|(span, it)| (span, &it.thing)) {
            None | Some((_, Thing::Dice(..))) => Err("There is no name here to change.".into()),
            Some((span, Thing::BuiltIn(_))) => {
                Err(format!("`{}` is built in, so it keeps its name.", self.sources().text(span)))
            }
            Some(own) => Ok(own),
        }
    }

    pub fn rename(&self, file: &str, position: Position, new: &str) -> Result<Vec<Change>, String> {
        let (span, thing) = self.own_name_at(file, position)?;
        let old = self.sources().text(self.definition_of(thing).unwrap_or(span));
        let refusal = |why: String| format!("`{old}` was not renamed, because {why}.");
        let mut edits = self.edits(thing, old, new.trim()).map_err(refusal)?;
        // Two tables that read one file have the same cells.
        let place = |span: Span| (self.sources().name(span), span.start);
        edits.sort_by_key(|(span, _)| place(*span));
        edits.dedup_by_key(|(span, _)| place(*span));
        self.refuse_doubtful(thing, old, &edits).map_err(refusal)?;
        self.refuse_other_meaning(&edits, new).map_err(refusal)?;
        if matches!(thing, Thing::Row(..)) {
            self.refuse_doubtful(thing, new.trim(), &edits).map_err(refusal)?;
        }
        let locations = self.locations(edits.iter().map(|(span, _)| *span));
        Ok(locations.into_iter().zip(edits).map(|(location, (_, text))| Change { location, text }).collect())
    }

    fn edits(&self, thing: &Thing, old: &str, new: &str) -> Result<Edits, String> {
        let (sources, mut spans) = (self.sources(), self.mentions_of(thing).collect::<Vec<_>>());
        let (mut edits, is_row) = (Edits::new(), matches!(thing, Thing::Row(..)));
        if !(is_name(new.trim_start_matches('_')) || (is_row && !new.is_empty())) {
            return Err(format!(
                "`{new}` is no name: one has letters, digits and `_`, and is none of Tilt's own words"
            ));
        } else if is_row && !spans.contains(&self.definition_of(thing).unwrap_or_default()) {
            return Err("its rows are worked out, and their names with them".into());
        }
        let is_bare = |span: &&Span| sources.format(**span).is_none() && !self.text_before(**span).ends_with('"');
        if let Some(&span) = spans.iter().find(is_bare).filter(|_| is_row && !is_name(new)) {
            let place = self.place(span);
            return Err(format!(
                "`{new}` cannot stand without quotes at {place}; write `TABLE[\"{old}\"]` there first"
            ));
        }
        if let Thing::Declared(name) = thing
            && let Declared::Field(record, field) = self.declared_at(*name)
        {
            if old == "name" && self.field_type(record, old) == Some(&Type::Text) {
                return Err("rows and logs know a record by its field `name`".into());
            }
            // A heading in the designer's own words stays, and so does a key that some other program writes.
            let stays =
                |span: &Span| sources.format(*span).is_some_and(|it| it != Format::Text || sources.text(*span) != old);
            let is_heading =
                |span: &Span| self.written.all_sheets().flat_map(|it| &it.headings).any(|it| covers(it.span, *span));
            let staying = spans.iter().copied().find(|span| is_heading(span) && stays(span));
            if field.column.is_some() || staying.is_some() {
                spans.retain(|span| !is_heading(span));
            }
            if staying.is_some() && field.column.is_none() {
                let end = field.limit.as_ref().map_or(field.ty.span(), |limit| limit.span);
                edits.push((Span { start: end.end, ..end }, format!(" from {}", text_literal(old))));
            }
        }
        if let Some(&cell) = spans.iter().find(|span| self.is_in_workbook(**span)) {
            return Err(format!("it is in a workbook, at {}, which only a spreadsheet can change", self.place(cell)));
        }
        edits.extend(spans.into_iter().map(|span| (span, new.into())));
        Ok(edits)
    }

    /// A row's name may be compared with a plain text, or with that of another table's row. A second table may read a cell
    /// as plain text. And in rules that have a mistake, not every word has been understood.
    fn refuse_doubtful(&self, thing: &Thing, name: &str, edits: &Edits) -> Result<(), String> {
        let (sources, is_row) = (self.sources(), matches!(thing, Thing::Row(..)));
        let edited: FxHashSet<_> = edits.iter().map(|(span, _)| (sources.name(*span), span.start)).collect();
        let is_edited = |span: Span| {
            // It may start with a quote.
            [0, 1].iter().any(|quote| edited.contains(&(sources.name(span), span.start + quote)))
        };
        let words = self.written.rules.iter().flat_map(|file| words_and_texts(sources.text(*file), *file));
        let is_text = |span: Span| self.text_before(span).ends_with('"');
        let words =
            words.filter(|(word, span)| *word == name && if is_text(*span) { is_row } else { self.mistakes() > 0 });
        let cells = self.written.all_sheets().flat_map(|sheet| sheet.rows.iter().flatten());
        let cells =
            cells.filter(|cell| ((is_row || self.mistakes() > 0) && *cell.text == *name) || is_edited(cell.span));
        let is_known = |span: &Span| {
            let next = self.mentions.range(Span { end: 0, ..*span }..).next();
            next.is_some_and(|(mention, it)| {
                covers(*span, *mention) && (!is_row || !matches!(it.thing, Thing::Row(..)) || is_edited(*mention))
            })
        };
        let mut spans = words.map(|(_, span)| span).chain(cells.map(|cell| cell.span));
        let Some(span) = spans.find(|span| !is_known(span)) else { return Ok(()) };
        let advice = if self.mistakes() > 0 {
            "mend the pack's mistakes first"
        } else if sources.format(span).is_none() {
            "write `ROW.name` there instead, or change it by hand"
        } else {
            "change it by hand"
        };
        Err(format!("the `{name}` at {} may or may not mean it; {advice}", self.place(span)))
    }

    fn refuse_other_meaning(&self, edits: &Edits, new: &str) -> Result<(), String> {
        let (sources, mut texts) = (self.sources(), BTreeMap::new());
        for (span, new) in edits.iter().rev() {
            let text = texts.entry(sources.name(*span)).or_insert_with(|| sources.whole_text(*span).to_owned());
            text.replace_range(span.start as usize..span.end as usize, new);
        }
        let after = self.with(&texts);
        if after.mistakes() > self.mistakes() {
            let is_new = |it: &&crate::Diagnostic| {
                it.severity == Severity::Error && self.diagnostics.iter().all(|old| old.title != it.title)
            };
            let mistake = after.diagnostics.iter().find(is_new).or(after.diagnostics.first());
            let place =
                mistake.and_then(|it| it.span()).map_or(String::new(), |span| format!(" at {}", after.place(span)));
            return Err(format!("there would be a mistake{place}: {}", mistake.map_or("", |it| &it.title)));
        }
        let (before, now) = (self.meanings(), after.meanings());
        let differing = now.iter().zip(&before).find(|(now, before)| now.1 != before.1).map(|(now, _)| now.0);
        match differing.or((now.len() != before.len()).then(|| edits[0].0)) {
            Some(span) => {
                Err(format!("`{new}` would change what a name means, near {}; choose another", after.place(span)))
            }
            None => Ok(()),
        }
    }

    /// Each mention, with the position of the first that means the same.
    fn meanings(&self) -> Vec<(Span, usize)> {
        let mut first = FxHashMap::default();
        self.mentions
            .iter()
            .enumerate()
            .map(|(at, (span, it))| (*span, *first.entry(&it.thing).or_insert(at)))
            .collect()
    }
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
