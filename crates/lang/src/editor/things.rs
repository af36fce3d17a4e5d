//! Where each thing that has a name is declared, and what it is.

use super::Analysis;
use crate::check::{Mention, Thing};
use crate::syntax::ast::{Declaration, DeclarationKind, ExprKind, FieldDeclaration, Name, Rows, TypeName};
use crate::{Span, Type};

/// What a [`Thing::Declared`] is.
pub enum Declared<'w> {
    Whole(usize, &'w Declaration),
    Field(&'w Declaration, &'w FieldDeclaration),
    EnumValue(&'w Declaration),
    Variable,
}

impl Analysis {
    pub(super) fn declared_at(&self, name: Span) -> Declared<'_> {
        let all = &self.written.declarations;
        let id = all.partition_point(|it| (it.span.file, it.span.start) <= (name.file, name.start)).saturating_sub(1);
        match all.get(id).map(|it| (it, &it.kind)) {
            Some((it, _)) if it.name.span == name => Declared::Whole(id, it),
            Some((it, DeclarationKind::Enum(_))) if it.span.file == name.file => Declared::EnumValue(it),
            Some((it, DeclarationKind::Record(fields))) => fields
                .iter()
                .find(|field| field.name.span == name)
                .map_or(Declared::Variable, |field| Declared::Field(it, field)),
            _ => Declared::Variable,
        }
    }

    /// The fields of a table's rows.
    pub(super) fn fields_of(&self, table: usize) -> &[FieldDeclaration] {
        let DeclarationKind::Table { row: TypeName::Named(row), .. } = &self.written.declarations[table].kind else {
            return &[];
        };
        match self.written.by_name.get(&row.text).map(|id| &self.written.declarations[*id].kind) {
            Some(DeclarationKind::Record(fields)) => fields,
            _ => &[],
        }
    }

    pub(super) fn field_type(&self, record: &Declaration, field: &str) -> Option<&Type> {
        let Type::Record(record) = self.scope.declared_type(*self.written.by_name.get(&record.name.text)?)? else {
            return None;
        };
        Some(&record.fields[record.position(field)?].ty)
    }

    /// Without its quotes.
    fn inside(&self, span: Span) -> Span {
        let span = self.sources().trimmed(span);
        let is_quoted = self.sources().text(span).strip_prefix('"').is_some_and(|rest| rest.ends_with('"'));
        if is_quoted { self.sources().trimmed(Span { start: span.start + 1, end: span.end - 1, ..span }) } else { span }
    }

    /// Where a row's name is written, unless it is worked out.
    fn name_of_row(&self, table: usize, row: usize) -> Option<Span> {
        let DeclarationKind::Table { rows, .. } = &self.written.declarations[table].kind else { return None };
        let span = match rows {
            Rows::Sheet(_) => {
                let (sheet, fields) = (self.written.sheets.get(&table)?, self.fields_of(table));
                sheet.rows.get(row)?[sheet.fields[fields.iter().position(|it| it.name.text == "name")?]?].span
            }
            Rows::Written(rows) => {
                let (ExprKind::Call(_, given) | ExprKind::Method(_, _, given)) = &rows.get(row)?.kind else {
                    return None;
                };
                let name = &given.iter().find(|it| it.label.as_ref().is_some_and(|label| label.text == "name"))?.value;
                matches!(name.kind, ExprKind::Text(_)).then_some(name.span)?
            }
            Rows::Computed(_) => return None,
        };
        Some(self.inside(span))
    }

    pub(super) fn definition_of(&self, thing: &Thing) -> Option<Span> {
        match thing {
            Thing::Declared(name) => Some(*name),
            Thing::Row(table, row) => {
                self.name_of_row(*table, *row).or(Some(self.written.declarations[*table].name.span))
            }
            Thing::Track(_) => {
                self.mentions_of(thing).find(|span| self.text_before(*span).trim_end().ends_with("track"))
            }
            Thing::BuiltIn(_) | Thing::Dice(..) => None,
        }
    }

    /// On its own line.
    pub(super) fn text_before(&self, span: Span) -> &str {
        self.sources().whole_text(span)[..span.start as usize].rsplit('\n').next().unwrap_or_default()
    }

    /// The checker has noted the uses. These are the names themselves, and the headings that stand for fields.
    pub(super) fn mention_definitions(&mut self) {
        let own = |name: &Name| (name.span, Thing::Declared(name.span));
        let mut found = Vec::new();
        for (id, declaration) in self.written.declarations.iter().enumerate() {
            match &declaration.kind {
                DeclarationKind::Claim(_) => continue,
                DeclarationKind::Enum(values) => found.extend(values.iter().map(own)),
                DeclarationKind::Record(fields) => found.extend(fields.iter().map(|field| own(&field.name))),
                _ => {}
            }
            found.push(own(&declaration.name));
            let fields = self.fields_of(id);
            for name in declaration.sheet().iter().flat_map(|sheet| &sheet.without) {
                found.extend(fields.iter().find(|it| it.name.text == name.text).map(|it| (name.span, own(&it.name).1)));
            }
            if let Some(sheet) = self.written.sheets.get(&id) {
                let headings =
                    fields.iter().zip(&sheet.fields).filter_map(|(field, at)| Some((field, &sheet.headings[(*at)?])));
                found.extend(headings.map(|(field, heading)| (self.inside(heading.span), own(&field.name).1)));
            }
            let rows = 0..self.scope.row_names(id).map_or(0, |rows| rows.names.len());
            found.extend(rows.filter_map(|row| Some((self.name_of_row(id, row)?, Thing::Row(id, row)))));
        }
        for (span, thing) in found {
            self.mentions.entry(span).or_insert(Mention { thing, ty: None });
        }
    }
}
