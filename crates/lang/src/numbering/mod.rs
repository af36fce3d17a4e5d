//! Gives the rules in which a row that nothing changes is its number, and not a copy of its fields.
//!
//! If the rules never make or change a `Card`, then every card is one of the constants. So it can be a record of one
//! number, and `card.cost` can be `[1, 1, 2][card's number]`. A hand is then far less to copy, to sort and to keep in a state.
//! The draws, the steps and the errors are as they were, but the log is gone.

mod rows;
mod survey;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::math::Word;
use crate::tree::{Argument, Expr, Function, Kind, Local};
use crate::{Type, Value, stack};
use rows::Rows;
use survey::{Records, Survey};

/// Which rows are worth numbering.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kept {
    InVariables,
    /// In lists whose length changes. Elsewhere the solver does better with a copy, of which it keeps only the live fields.
    InPiles,
}

/// The number of each row of the types that are numbered: by the type's name, and then by the row's fingerprint.
#[derive(Default)]
pub(crate) struct Numbers(FxHashMap<String, FxHashMap<u128, Word>>);

/// For each of a template's members, the values of its open constants.
type Members<'m> = &'m [Vec<(&'m Value, &'m Type)>];

/// `query` takes no arguments.
pub fn numbered(query: &Arc<Function>, kept: Kept) -> Arc<Function> {
    let survey = Survey::of(query);
    match rows(&survey, kept, &[]) {
        Some(rows) => Rewriter { rows, functions: FxHashMap::default() }.function(query),
        None => query.clone(),
    }
}

/// The same for a [`crate::template`], with what the types of its open constants become. No type is numbered of which the
/// `spare` members have a new row.
pub(crate) fn with_open(
    template: &Arc<Function>,
    open: &[Type],
    (members, spare): (Members, Members),
) -> (Arc<Function>, Vec<Type>, Numbers) {
    let mut survey = Survey::of(template);
    survey.constants.extend(members.iter().flatten());
    let Some(mut rows) = rows(&survey, Kept::InVariables, spare) else {
        return (template.clone(), open.into(), Numbers::default());
    };
    let (open, numbers) = (open.iter().map(|ty| rows.ty(ty)).collect(), rows.numbers());
    (Rewriter { rows, functions: FxHashMap::default() }.function(template), open, numbers)
}

fn rows<'f>(survey: &'f Survey<'f>, kept: Kept, spare: Members) -> Option<Rows<'f>> {
    let candidates = if kept == Kept::InPiles { &survey.in_piles } else { &survey.in_variables };
    let mut chosen: Records = candidates.difference(&survey.made).copied().collect();
    while !chosen.is_empty() {
        let mut rows = Rows::of(survey, &chosen);
        rows.doubt_new(spare.iter().flatten());
        if rows.doubtful.is_empty() {
            return Some(rows);
        }
        rows.doubtful.iter().for_each(|name| _ = chosen.remove(name));
    }
    None
}

impl Numbers {
    /// With each such row as a record of its number, unless one has none.
    pub fn value(&self, value: &Value) -> Option<Value> {
        let parts = || value.parts().iter().map(|part| self.value(part)).collect::<Option<Vec<_>>>().map(Arc::new);
        Some(match value {
            _ if self.0.is_empty() => value.clone(),
            Value::Record(record, _)
                if let Some(rows) = self.0.get(&record.name).filter(|_| record.has_own_fields()) =>
            {
                Value::Record(record.clone(), Arc::new(vec![Value::Int(*rows.get(&value.fingerprint())?)]))
            }
            Value::Record(record, _) => Value::Record(record.clone(), parts()?),
            Value::List(_) => Value::List(parts()?),
            _ => value.clone(),
        })
    }
}

struct Rewriter<'f> {
    rows: Rows<'f>,
    functions: FxHashMap<*const Function, Arc<Function>>,
}

impl Rewriter<'_> {
    fn function(&mut self, function: &Arc<Function>) -> Arc<Function> {
        if let Some(known) = self.functions.get(&Arc::as_ptr(function)) {
            return known.clone();
        }
        let mut body = stack::to_run(function.body.depth, || function.body.clone());
        self.rewrite(&mut body);
        let locals =
            function.locals.iter().map(|local| Local { ty: self.rows.ty(&local.ty), ..local.clone() }).collect();
        let mut new = function.with_body(body);
        (new.locals, new.result) = (locals, self.rows.ty(&function.result));
        let new = Arc::new(new);
        self.functions.insert(Arc::as_ptr(function), new.clone());
        new
    }

    fn rewrite(&mut self, expr: &mut Expr) {
        let mut column = None;
        match &mut expr.kind {
            Kind::Log(_, values) => values.clear(),
            Kind::Constant(value) => *value = self.rows.value(value, &expr.ty),
            Kind::Field(of, field) => {
                if let Type::Record(record) = &of.ty {
                    column = self.rows.column(record, *field);
                }
            }
            Kind::Record { defaults, .. } => defaults.iter_mut().for_each(|(_, it)| *it = self.function(it)),
            Kind::Assign(place, ..) | Kind::Change(_, place, _) => place.ty = self.rows.ty(&place.ty),
            Kind::Call(callee, arguments) => {
                *callee = self.function(callee);
                for argument in arguments {
                    if let Argument::Shared(place) = argument {
                        place.ty = self.rows.ty(&place.ty);
                    }
                }
            }
            _ => {}
        }
        expr.ty = self.rows.ty(&expr.ty);
        stack::to_descend(expr.depth, || expr.kind.each_part_mut(&mut |part| self.rewrite(part)));
        if let Some((column, ty)) = column
            && let Kind::Field(row, _) = std::mem::replace(&mut expr.kind, Kind::Break)
        {
            let number = Expr::new(Kind::Field(row, 0), Type::Int, expr.span);
            expr.kind = Kind::Index(Box::new(Expr::constant(column, ty, expr.span)), Box::new(number));
        }
    }
}
