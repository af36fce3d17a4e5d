//! Finds what the rules do with each record type.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::tree::{Argument, Expr, Function, Kind, ListRead, Place, Step};
use crate::{Type, Value, stack};

/// Record types are known by their names.
pub type Records<'f> = FxHashSet<&'f str>;

#[derive(Default)]
pub struct Survey<'f> {
    /// Those of which the rules make, change or return a value.
    pub made: Records<'f>,
    pub compared: Records<'f>,
    /// Those inside a `var`, and those inside a `var` list whose length can change.
    pub in_variables: Records<'f>,
    pub in_piles: Records<'f>,
    pub fields_read: FxHashSet<(&'f str, usize)>,
    pub constants: Vec<(&'f Value, &'f Type)>,
    functions: FxHashSet<*const Function>,
    variable_types: FxHashSet<*const ()>,
}

/// Adds every record type in a value of this type. `found` has all that is inside those that it has.
fn add_all<'f>(ty: &'f Type, found: &mut Records<'f>) {
    match ty {
        Type::List(list) => add_all(&list.item, found),
        Type::Record(record) if !record.has_own_fields() || found.insert(&record.name) => {
            record.fields.iter().for_each(|field| add_all(&field.ty, found))
        }
        _ => {}
    }
}

impl<'f> Survey<'f> {
    pub fn of(query: &'f Function) -> Survey<'f> {
        let mut survey = Survey::default();
        add_all(&query.result, &mut survey.made);
        survey.function(query);
        survey
    }

    fn function(&mut self, function: &'f Function) {
        if self.functions.insert(function) {
            function.locals.iter().filter(|local| local.changeable).for_each(|local| self.variable(&local.ty));
            self.visit(&function.body, function);
        }
    }

    fn variable(&mut self, ty: &'f Type) {
        add_all(ty, &mut self.in_variables);
        match ty {
            Type::List(list) if list.exact => self.variable(&list.item),
            Type::List(list) => add_all(&list.item, &mut self.in_piles),
            Type::Record(record) if self.variable_types.insert(Arc::as_ptr(record).cast()) => {
                record.fields.iter().for_each(|field| self.variable(&field.ty))
            }
            _ => {}
        }
    }

    fn make(&mut self, ty: &'f Type) {
        if let Type::Record(record) = ty {
            self.made.insert(&record.name);
        }
    }

    fn change(&mut self, place: &Place, function: &'f Function) {
        place.path.iter().fold(&function.locals[place.local].ty, |ty, step| {
            self.make(ty);
            match (ty, step) {
                (Type::Record(record), Step::Field(field)) => &record.fields[*field].ty,
                _ => ty.as_list().map_or(ty, |list| &list.item),
            }
        });
    }

    fn visit(&mut self, expr: &'f Expr, function: &'f Function) {
        match &expr.kind {
            Kind::Log(..) => return,
            Kind::Constant(value) => self.constants.push((value, &expr.ty)),
            Kind::Field(of, field) => {
                if let Type::Record(record) = &of.ty {
                    self.fields_read.insert((&record.name, *field));
                }
            }
            Kind::Record { defaults, .. } => {
                self.make(&expr.ty);
                defaults.iter().for_each(|(_, default)| self.function(default));
            }
            Kind::With(..) => self.make(&expr.ty),
            Kind::Assign(place, ..) | Kind::Change(_, place, _) => self.change(place, function),
            Kind::Call(callee, arguments) => {
                arguments.iter().filter_map(Argument::shared).for_each(|place| self.change(place, function));
                self.function(callee);
            }
            Kind::Equal(value, _) => add_all(&value.ty, &mut self.compared),
            Kind::Read(ListRead::Count | ListRead::IndexOf, parts) => add_all(&parts[0].ty, &mut self.compared),
            Kind::Choose(_, offers) => {
                offers.iter().for_each(|offer| add_all(offer.option_type(), &mut self.compared));
                if offers.len() > 1 {
                    self.make(&expr.ty);
                }
            }
            _ => {}
        }
        stack::to_descend(expr.depth, || expr.kind.each_part(&mut |part| self.visit(part, function)));
    }
}
