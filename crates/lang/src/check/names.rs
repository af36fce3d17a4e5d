//! Finds what a bare name means: a variable, a constant, an enum value or a table's row, in that order.

use super::budget::GUESS;
use super::{Checker, Expected, Id, Progress, types};
use crate::syntax::ast::{self, DeclarationKind, Name};
use crate::tree::{Expr, Kind, LocalId};
use crate::{EnumType, Span, Type, Value, suggest};
use std::sync::Arc;

fn has_value(kind: &DeclarationKind) -> bool {
    matches!(kind, DeclarationKind::Constant { .. } | DeclarationKind::Table { .. })
}

impl<'a> Checker<'a> {
    pub(super) fn enum_value(&mut self, of: &Arc<EnumType>, name: &str, span: Span) -> Option<Expr> {
        let position = of.position(name)?;
        self.mention_value(of, position, name, span);
        Some(Expr::constant(Value::Enum(of.clone(), position), Type::Enum(of.clone()), span))
    }

    pub(super) fn local_named(&self, name: &str) -> Option<LocalId> {
        self.body.visible.iter().rev().copied().find(|&local| self.body.locals[local].name == name)
    }

    /// The declaration that `written` names, unless a variable hides it.
    pub(super) fn declaration_named(&self, written: &ast::Expr) -> Option<(Id, &'a ast::Declaration)> {
        self.declared(written.as_name().filter(|name| self.local_named(name).is_none())?)
    }

    /// Whether `written` is a bare name that may need the expected type to make it clear.
    pub(super) fn needs_hint(&self, written: &ast::Expr) -> bool {
        written.as_name().is_some_and(|name| {
            self.local_named(name).is_none() && self.declared(name).is_none_or(|(_, d)| !has_value(&d.kind))
        })
    }

    /// The enum that `written` names, as in `Element.fire` or `for e in Element`.
    pub(super) fn enum_named(&mut self, written: &ast::Expr) -> Option<Type> {
        match self.declaration_named(written) {
            Some((id, ast::Declaration { kind: DeclarationKind::Enum(_), .. })) => {
                self.mention_declaration(id, written.span);
                Some(self.declared_type(id, written.span).unwrap_or(Type::Unknown))
            }
            None => {
                let name = written.as_name().filter(|name| self.local_named(name).is_none())?;
                // A row named `Side` is the pack's own, and so hides the enum.
                let is_row = name == "Side" && self.has_row(name, written.span);
                EnumType::built_in_named(name).filter(|_| !is_row).cloned().map(Type::Enum)
            }
            _ => None,
        }
    }

    pub(super) fn value_of_enum(&mut self, ty: &Type, name: &Name, span: Span) -> Option<Expr> {
        let Type::Enum(of) = ty else { return None };
        let title = || format!("`{}` has no value `{}`", of.name, name.text);
        self.expect_at(&name.text, |_| Expected::ValueOf(ty.clone()));
        self.enum_value(of, &name.text, Span { start: name.span.start, ..span })
            .map(|value| Expr { span, ..value })
            .or_else(|| self.error(title(), name.span, suggest::hint(&name.text, of.names())))
    }

    #[inline(never)]
    pub(super) fn name(&mut self, name: &str, hint: Option<&Type>, span: Span) -> Option<Expr> {
        self.expect_value(name, hint);
        if let Some(local) = self.local_named(name) {
            self.mention_local(local, span);
            if let Some(item) = self.body.aliases.get(&local).cloned() {
                return Some(self.alias_at(item, span));
            }
            self.body.copies.read(local, span);
            return Some(self.made(Kind::Local(local), self.body.locals[local].ty.clone(), span));
        }
        if let Some(amount) = self.watched_name(name, hint, span) {
            return Some(amount);
        }
        if let Some((id, _)) = self.declared(name).filter(|(_, declaration)| has_value(&declaration.kind)) {
            self.mention_declaration(id, span);
            return Some(self.constant(id, span)?.at(span));
        }
        if name == "none" && hint.is_some_and(|ty| ty.inside().is_some()) {
            return Some(super::optionals::none(hint, span));
        }
        let hint = hint.map(Type::present);
        if let Some(measure) = self.shorthand(name, hint, span) {
            return Some(measure);
        }
        match hint {
            Some(Type::Enum(of)) if of.position(name).is_some() => return self.enum_value(of, name, span),
            Some(Type::Record(_)) => {
                if let Some(row) = self.row_named(name, hint, span) {
                    return Some(self.row_value(row, span)?.at(span));
                }
            }
            _ => {}
        }
        match *self.written.enums_by_value.get(name).map_or(&[][..], Vec::as_slice) {
            [] => {}
            [id] => {
                return self
                    .declared_type(id, span)
                    .and_then(|ty| self.value_of_enum(&ty, &Name { text: name.into(), span }, span));
            }
            _ if hint == Some(&Type::Unknown) => return None,
            [first, second, ..] => {
                let [first, second] = [first, second].map(|id| &self.declaration(id).name.text);
                return self.error(
                    format!("`{name}` is a value of both `{first}` and `{second}`"),
                    span,
                    format!("say which, as in `{first}.{name}`"),
                );
            }
        }
        match self.row_named(name, None, span) {
            Some(row) => Some(self.row_value(row, span)?.at(span)),
            None => {
                let built_in = EnumType::built_in().into_iter().find_map(|of| self.enum_value(of, name, span));
                let built_in = built_in.or_else(|| (name == "none").then(|| super::optionals::none(None, span)));
                built_in.or_else(|| self.unknown_name(name, hint, span))
            }
        }
    }

    fn has_row(&mut self, name: &str, span: Span) -> bool {
        self.named_tables(None, span).iter().any(|(_, rows)| !rows.named(name).is_empty())
    }

    fn unknown_name(&mut self, name: &str, hint: Option<&Type>, span: Span) -> Option<Expr> {
        if let Some((id, declaration)) = self.declared(name) {
            self.mention_declaration(id, span);
            let label = match &declaration.kind {
                DeclarationKind::Chart { .. } => format!("read a cell with `{name}[row, column]`"),
                DeclarationKind::Enum(_) => format!("name one of its values, as in `{name}.value`"),
                kind if types::is_type(kind) => format!("make one with `{name}(field: value)`"),
                _ => format!("call it with `{name}(...)`"),
            };
            return self.error(format!("`{name}` is {}, not a value", declaration.noun()), span, label);
        }
        if self.scope.row_names.values().any(|names| matches!(names, Progress::Done(None))) {
            // It may well be a row of the table that could not be read.
            return None;
        }
        let label = self.guess(name, hint, span);
        self.error(format!("there is nothing named `{name}`"), span, label)
    }

    fn is_track(&self, name: &str) -> bool {
        self.scope.tracks.iter().any(|track| track.name == name)
    }

    fn guess(&mut self, name: &str, hint: Option<&Type>, span: Span) -> String {
        let tables = self.tables_to_guess_from(None, span);
        self.spend(GUESS * self.written.enums_by_value.len());
        let locals = || self.body.visible.iter().rev().map(|&local| &self.body.locals[local]);
        let has_field = |ty: &Type| matches!(ty, Type::Record(record) if record.position(name).is_some());
        if let Some(owner) = locals().rfind(|local| has_field(&local.ty)) {
            return format!("did you mean `{}.{name}`?", owner.name);
        }
        if name.strip_prefix('d').is_some_and(|sides| sides.parse::<u32>().is_ok()) {
            return format!("did you mean `1{name}`?");
        }
        if let Some(meant) = suggest::nearest(name, self.shorthands().iter().map(String::as_str)) {
            return format!("did you mean `{meant}`?");
        }
        if self.body.refuses_expect && self.body.is_outside && self.body.battle.is_none() && self.is_track(name) {
            return "to measure a battle's track, give the battle's arguments too".into();
        }
        if self.is_track(name) && (self.body.refuses_expect || self.body.is_in_claim) {
            return format!("measure a track as in `mean(BATTLE, {name})` or `probability(BATTLE, {name} > 5)`");
        }
        if self.is_track(name) {
            return "the rules cannot read a track back; keep the number in a `var` too".into();
        }
        if self.body.locals.iter().any(|local| local.name == name) {
            return "that variable ended with its block; declare it before the block".into();
        }
        let mut choices: Vec<&str> = locals().map(|local| local.name.as_str()).collect();
        for (_, declaration) in self.declarations() {
            match &declaration.kind {
                DeclarationKind::Enum(values) => choices.extend(values.iter().map(|value| value.text.as_str())),
                kind if has_value(kind) => choices.push(&declaration.name.text),
                _ => {}
            }
        }
        choices
            .extend(tables.iter().flat_map(|(_, rows)| rows.names.iter().map(|name| &**name)).chain(["true", "false"]));
        match (hint, suggest::nearest(name, choices)) {
            (Some(Type::Enum(of)), None) => suggest::hint(name, of.names()),
            (_, Some(row)) if row.contains(' ') => {
                format!("did you mean the row \"{row}\"? Write it as `its_table[\"{row}\"]`")
            }
            (_, Some(meant)) => format!("did you mean `{meant}`?"),
            _ => String::new(),
        }
    }
}
