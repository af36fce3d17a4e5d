//! Makes an expression of an argument or a setting's value, whether that was written in Tilt or given as a value.

use std::sync::Arc;

use super::Checker;
use super::functions::Parameter;
use super::remade::Making;
use crate::sheet::plain_value;
use crate::tree::{Expr, Kind};
use crate::{Argument, Formula, Given, RecordType, Span, Term, Type, Value, suggest};

impl Checker<'_> {
    /// The value of something that draws nothing, such as the end of a range. With no `term`, it is a battle's argument.
    pub fn fixed_value(&mut self, term: Option<Term>, argument: &Argument, ty: &Type) -> Option<Value> {
        let span = match term {
            Some(term) => self.scope.sources.add_given(term, argument),
            None => self.scope.sources.add("argument", argument),
        };
        let value = self.given_value(argument.given(), span, ty)?;
        self.work_out(&value, "this value")
    }

    pub fn fixed_items(&mut self, term: Term, list: &str, item: &Type) -> Option<Vec<Value>> {
        let span = self.scope.sources.add_given(term, list);
        let written = self.parse(span)?;
        let (items, of) = self.list(&written, Some(&Type::list(item.clone(), 0, false)))?;
        // A list with no room stands for one of any length.
        let item = match item.as_list().zip(of.item.as_list()) {
            Some((any, own)) if any.capacity == 0 => Type::list(any.item.clone(), own.capacity, own.exact),
            _ => item.clone(),
        };
        let items = self.fit(items, &Type::list(item, of.capacity, of.exact));
        Some(self.work_out(&items, "this list")?.parts().to_vec())
    }

    /// `count` is its place among the arguments, from 1.
    pub(super) fn argument(&mut self, count: usize, argument: &Argument, parameter: &Parameter) -> Option<Expr> {
        let span = self.scope.sources.add(&format!("argument {count}"), argument);
        match (argument.given(), parameter.ty.as_list().filter(|_| parameter.any_length)) {
            (Given::Written, Some(_)) => self.parse(span).map(|written| self.copied_argument(&written, parameter)),
            (Given::Row { table, position }, Some(_)) => {
                self.given_row(table, *position, span).map(|row| self.fit_argument(row, parameter))
            }
            (Given::List(items), Some(list)) => self.given_list(items, span, &list.item),
            (given, _) => self.given_value(given, span, &parameter.ty),
        }
    }

    pub fn argument_fingerprints(&mut self, battle: &str, position: usize, all: &[Argument]) -> Option<Vec<u128>> {
        let id = self.chosen_battle(Some(battle))?;
        let signature = self.signature(id, self.declaration(id).name.span)?;
        let fingerprint = |argument| {
            (self.body, self.budget) = Default::default();
            let argument = self.argument(position + 1, argument, signature.parameters.get(position)?)?;
            (!self.body.is_broken).then(|| argument.fingerprint())
        };
        all.iter().map(fingerprint).collect()
    }

    /// `span` is that of its text.
    pub(super) fn given_value(&mut self, given: &Given, span: Span, ty: &Type) -> Option<Expr> {
        let value = match (given, ty) {
            (Given::Written, _) => return self.written_value(span, ty),
            (Given::Remade { base, path, part }, _) => self.given_remade(base, (path, part), ty)?,
            (Given::None, _) => super::optionals::none(Some(ty), span),
            _ if let Some(inner) = ty.inside() => self.given_value(given, span, inner)?,
            (Given::Text(text), Type::Formula(of)) => {
                Expr::constant(self.formula_at(Formula::read(of, text), span), ty.clone(), span)
            }
            (Given::Int(number), _) => Expr::constant(Value::Int(*number), Type::Int, span),
            (Given::Float(number), _) => Expr::constant(Value::Float(*number), Type::Float, span),
            (Given::Bool(truth), _) => Expr::constant(Value::Bool(*truth), Type::Bool, span),
            (Given::Text(name), Type::Enum(_)) => match plain_value(name, ty) {
                Ok(value) => Expr::constant(value, ty.clone(), span),
                Err(hint) => return self.error(format!("`{name}` is not {}", ty.described()), span, hint),
            },
            (Given::Text(text), _) => Expr::constant(Value::Text(text.clone()), Type::Text, span),
            (Given::Row { table, position }, _) => self.given_row(table, *position, span)?,
            (Given::List(items), Type::List(list)) => self.given_list(items, span, &list.item)?,
            (Given::Record(fields), Type::Record(record)) => self.given_record(fields, span, record)?,
            _ => return self.error(format!("this is not {}", ty.described()), span, "give a value of that type"),
        };
        Some(self.fit(value, ty))
    }

    /// The text at `span` as a value of type `ty`. A shell eats quotes, so a row's name or a text needs none.
    fn written_value(&mut self, span: Span, ty: &Type) -> Option<Expr> {
        let text = self.source(span).to_owned();
        let is_words = !text.contains(['(', '[', '"', '{']) && self.declared(&text).is_none();
        match ty {
            _ if let Some(inner) =
                ty.inside().filter(|it| text != "none" && (is_words || matches!(it, Type::Formula(_)))) =>
            {
                let is_plain = !text.contains('.') || matches!(inner, Type::Formula(_) | Type::Text);
                if is_plain || matches!(inner, Type::Record(_)) && self.loosely_named_row(&text, inner, span).is_some()
                {
                    return self.written_value(span, inner).map(|value| self.fit(value, ty));
                }
            }
            Type::Formula(of) => {
                return Some(Expr::constant(self.formula_at(Formula::read(of, &text), span), ty.clone(), span));
            }
            Type::Text if is_words => return Some(Expr::constant(Value::Text(text.into()), Type::Text, span)),
            Type::Record(record) if record.has_own_fields() && self.declared(&text).is_none() => {
                if let Some(row) = self.loosely_named_row(&text, ty, span) {
                    return Some(self.row_value(row, span)?.at(span));
                }
                let tables = self.named_tables(Some(ty), span);
                if is_words && !text.contains('.') && !tables.is_empty() {
                    let names = tables.iter().flat_map(|(_, rows)| rows.names.iter().map(|name| &**name));
                    return self.error(format!("there is no `{ty}` named `{text}`"), span, suggest::hint(&text, names));
                }
            }
            _ => {}
        }
        let written = self.parse(span)?;
        Some(self.expr_as(&written, ty))
    }

    fn given_row(&mut self, table: &str, position: usize, span: Span) -> Option<Expr> {
        match self.declared(table).filter(|(id, _)| self.written.tables.contains(id)) {
            Some((id, _)) => Some(self.row_value((id, position), span)?.at(span)),
            None => self.error(format!("`{table}` has no such row"), span, "this is a row of another pack"),
        }
    }

    fn given_list(&mut self, items: &[Given], span: Span, item: &Type) -> Option<Expr> {
        let items: Vec<Expr> = items.iter().map(|it| self.given_value(it, span, item)).collect::<Option<_>>()?;
        let ty = Type::list(item.clone(), items.len(), true);
        Some(self.made(Kind::List(items), ty, span))
    }

    fn given_record(&mut self, fields: &[(String, Given)], span: Span, record: &Arc<RecordType>) -> Option<Expr> {
        let given = fields.iter().map(|(name, value)| match record.position(name) {
            Some(at) => Some((at, self.given_value(value, span, &record.fields[at].ty)?)),
            None => {
                let title = format!("`{}` has no field `{name}`", record.name);
                self.error(title, span, suggest::hint(name, record.names()))
            }
        });
        let given = given.collect::<Option<_>>()?;
        Some(self.with_defaults(record, given, span))
    }

    fn given_remade(&mut self, base: &Argument, change: (&[usize], &Given), ty: &Type) -> Option<Expr> {
        let span = self.scope.sources.add("argument", base);
        let old = self.given_value(base.given(), span, ty)?;
        let old = self.work_out(&old, "an argument")?;
        let written = base.as_written().filter(|text| text.contains('(')).and_then(|_| self.parse(span));
        let making = match (base.given(), &written, ty) {
            (Given::Record(fields), ..) => Making::of_fields(fields.iter().map(|(name, _)| name.as_str())),
            (_, Some(written), Type::Record(record)) => Making::of(written, record),
            _ => Making::default(),
        };
        self.changed(Expr::constant(old, ty.clone(), span), change, &making)
    }

    /// `old` is a constant.
    fn changed(&mut self, old: Expr, (path, new): (&[usize], &Given), making: &Making) -> Option<Expr> {
        let (Some((&at, rest)), Kind::Constant(whole), span) = (path.split_first(), &old.kind, old.span) else {
            return self.given_value(new, old.span, &old.ty);
        };
        let part = |at: usize, ty: &Type| Some(Expr::constant(whole.parts().get(at)?.clone(), ty.clone(), span));
        match old.ty.clone() {
            Type::Record(record) if record.is_optional() => {
                let inner = self.changed(part(at, &record.fields.get(at)?.ty)?, (rest, new), making)?;
                Some(self.fit(inner, &old.ty))
            }
            Type::Record(record) => {
                let field = self.changed(part(at, &record.fields.get(at)?.ty)?, (rest, new), &Making::default())?;
                let field = self.admitted(self.declared(&record.name)?.0, at, field)?;
                Some(self.remade_with(old, &record, vec![(at, field)], making, span))
            }
            Type::List(list) => {
                let mut items: Vec<Expr> = (0..whole.parts().len()).filter_map(|at| part(at, &list.item)).collect();
                *items.get_mut(at)? = self.changed(part(at, &list.item)?, (rest, new), &Making::default())?;
                let ty = Type::list(list.item.clone(), items.len(), true);
                let items = self.made(Kind::List(items), ty, span);
                Some(self.fit(items, &old.ty))
            }
            _ => None,
        }
    }
}
