//! Makes records, copies them with changes, and reads their fields.

use std::sync::Arc;

use super::{Checker, Id};
use crate::syntax::ast::{Argument, DeclarationKind, FieldDeclaration, Name};
use crate::tree::{Expr, Function, Kind};
use crate::{RecordType, Span, Type, limits, suggest};

impl Checker<'_> {
    /// Checks all of a record's defaults and ranges, also those that nothing uses.
    pub(super) fn whole_record(&mut self, id: Id, fields: &[FieldDeclaration]) {
        let Some(Type::Record(record)) = self.declared_type(id, self.declaration(id).name.span) else { return };
        for (position, field) in fields.iter().enumerate() {
            self.limit(id, position, &record.fields[position].ty);
            if field.default.is_some() {
                self.default(&record, position, field.name.span);
            }
        }
    }

    /// A field's default, as a function of the fields before it.
    pub(super) fn default(&mut self, record: &RecordType, position: usize, used_at: Span) -> Option<Arc<Function>> {
        let (id, declaration) = self.declared(&record.name)?;
        let DeclarationKind::Record(fields) = &declaration.kind else { return None };
        let written = fields[position].default.as_ref()?;
        self.once(
            |scope| &mut scope.defaults,
            (id, (id, position)),
            used_at,
            |checker| {
                checker.afford(limits::WORK_TO_KEEP * position, written.span)?;
                for earlier in &record.fields[..position] {
                    checker.add_local(&earlier.name, earlier.ty.clone(), false, earlier.span);
                }
                let field = &record.fields[position];
                let body = checker.expr_as(written, &field.ty);
                checker.finish_function(&field.name, position, body).map(Arc::new)
            },
        )
    }

    pub(super) fn field_position(&mut self, ty: &Type, name: &Name) -> Option<(usize, Type)> {
        if let Type::Record(record) = ty {
            self.spend(record.fields.len() / 4);
        }
        self.expect_at(&name.text, |_| super::Expected::Member(ty.clone()));
        let label = match ty {
            Type::Unknown => return None,
            Type::Record(record) => match record.position(&name.text) {
                Some(position) => {
                    self.mention_field(&record.fields[position], name.span);
                    return Some((position, record.fields[position].ty.clone()));
                }
                None => suggest::hint(&name.text, record.names()),
            },
            Type::List(_) if matches!(name.text.as_str(), "length" | "size") => "did you mean `len()`?".into(),
            Type::List(_) if super::methods::is_method(&name.text) => format!("did you mean `{}()`?", name.text),
            _ => "only records have fields".into(),
        };
        let owner = if matches!(ty, Type::Record(_)) { format!("`{ty}`") } else { ty.described() };
        self.error(format!("{owner} has no field `{}`", name.text), name.span, label)
    }

    pub(super) fn construct(&mut self, record: Arc<RecordType>, arguments: &[Argument], span: Span) -> Expr {
        match self.given_fields(&record, arguments) {
            Some(given) => self.with_defaults(&record, given, span),
            None => self.stand_in(Type::Record(record), span),
        }
    }

    /// A record of these fields, and of the defaults of the others.
    pub(super) fn with_defaults(&mut self, record: &Arc<RecordType>, given: Vec<(usize, Expr)>, span: Span) -> Expr {
        let ty = Type::Record(record.clone());
        self.spend(record.fields.len() * (4 + given.len() / 8));
        let absent = (0..record.fields.len()).filter(|position| given.iter().all(|(given, _)| given != position));
        let (defaulted, missing): (Vec<usize>, Vec<usize>) =
            absent.partition(|&position| record.fields[position].has_default);
        if !missing.is_empty() {
            let names = suggest::listed(missing.iter().map(|&position| record.fields[position].name.as_str()));
            self.complain(format!("this `{ty}` needs {names}"), span, "give every field that has no default");
        }
        let mut defaults = Vec::new();
        for position in defaulted {
            if let Some(default) = self.default(record, position, span) {
                self.include_tracks(&default.tracks);
                defaults.push((position, default));
            }
        }
        self.made(Kind::Record { given, defaults }, ty, span)
    }

    pub(super) fn with(&mut self, base: Expr, record: &Arc<RecordType>, arguments: &[Argument], span: Span) -> Expr {
        let given = self.given_fields(record, arguments).unwrap_or_default();
        let copy = self.made(Kind::With(Box::new(base), given), Type::Record(record.clone()), span);
        self.refuse_left_behind(&copy);
        copy
    }

    pub(super) fn given_fields(
        &mut self,
        record: &Arc<RecordType>,
        arguments: &[Argument],
    ) -> Option<Vec<(usize, Expr)>> {
        self.report_repeats(arguments.iter().filter_map(|argument| argument.label.as_ref()));
        let given: Vec<_> =
            (0..).zip(arguments).map(|(count, argument)| self.given_field(record, count, argument)).collect();
        given.into_iter().collect()
    }

    fn given_field(&mut self, record: &Arc<RecordType>, count: usize, argument: &Argument) -> Option<(usize, Expr)> {
        let word = argument.label.as_ref().map(|label| label.text.as_str()).or(argument.value.as_name());
        self.expect_at(word.unwrap_or_default(), |_| super::Expected::Label(record.clone(), argument.label.is_none()));
        let Some(label) = &argument.label else {
            let example = &record.fields[count.min(record.fields.len() - 1)].name;
            return self.error(
                "this value needs its field's name",
                argument.value.span,
                format!("as in `{example}: ...`"),
            );
        };
        let (position, ty) = self.field_position(&Type::Record(record.clone()), label)?;
        self.apart(|checker| {
            let value = checker.expr_as(&argument.value, &ty);
            match checker.declared(&record.name).filter(|_| checker.body.is_outside && !record.is_dice()) {
                Some((id, _)) => Some((position, checker.admitted(id, position, value)?)),
                None => Some((position, value)),
            }
        })
    }
}
