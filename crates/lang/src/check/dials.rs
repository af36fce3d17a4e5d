//! The numbers that the lab can turn: params, and the cells of tables and charts.

use std::sync::Arc;

use super::settings::Applied;
use super::targets::Target;
use super::{Checker, Id, Scope};
use crate::syntax::ast::DeclarationKind;
use crate::tree::Bounds;
use crate::{Optional, Program, Table, Term, Type, Value};

/// One param or cell, with its value in the pack that it came from.
#[derive(Clone, Debug)]
pub struct Dial {
    /// As a setting names it.
    pub name: String,
    /// The row, or else the table or the chart, that it is a part of. A param has none.
    pub holder: Option<String>,
    pub value: Value,
    pub ty: Type,
    /// Its declared range.
    pub bounds: Option<Arc<Bounds>>,
    /// False for a `const`, which can be compared but not turned.
    pub is_tunable: bool,
    target: Target,
}

impl Dial {
    pub(crate) fn constant(&self) -> Id {
        self.target.constant
    }

    pub(crate) fn path(&self) -> &[usize] {
        &self.target.path
    }

    /// Whether turning one turns the other.
    pub fn overlaps(&self, other: &Dial) -> bool {
        self.constant() == other.constant() && self.path().iter().zip(other.path()).all(|(a, b)| a == b)
    }

    /// Whether both are the same field of rows of one table.
    pub fn shares_column_with(&self, other: &Dial) -> bool {
        self.constant() == other.constant() && self.path().len() > 1 && other.path().get(1..) == self.path().get(1..)
    }

    /// Whether both are parts of one row or one record.
    pub fn shares_row_with(&self, other: &Dial) -> bool {
        self.constant() == other.constant() && self.path().len() > 1 && other.path().first() == self.path().first()
    }

    /// Whether it is one of a formula's numbers, which may become a fraction though it is written whole.
    pub fn is_in_formula(&self) -> bool {
        self.target.is_in_formula
    }

    /// Whether it is a whole param, and not a part of one or a cell.
    pub fn is_param(&self) -> bool {
        self.is_tunable && self.path().is_empty()
    }
}

impl Scope {
    /// `before` is the pack that the dial and the value come from.
    pub fn turn(&mut self, before: &Program, dial: &Dial, value: Value, setting: &str) {
        let span = self.sources.add_given(Term::Setting, setting);
        let rows = before.scope().rows_named_by(&value, before.written());
        let mut target = dial.target.clone();
        if let Value::Record(optional, _) = &value
            && optional.is_optional()
            && dial.ty.is_number()
        {
            target.path.pop();
            target.ty = Type::Record(optional.clone());
        }
        let layout = before.scope().layout_of(&target, before.written());
        Arc::make_mut(&mut self.settings).add(Applied { target, value, rows, layout, span });
    }
}

impl Checker<'_> {
    /// The one dial that a name stands for, or one for each row if it names a column.
    pub fn dials(&mut self, program: &Program, term: Term, name: &str) -> Option<Vec<Dial>> {
        let span = self.scope.sources.add_given(term, name.trim());
        let targets = self.targets(span)?;
        let mut dials: Vec<Dial> =
            targets.into_iter().map(|target| self.dial(program, target)).collect::<Option<_>>()?;
        // In a column of numbers, a `none` has nothing to turn.
        if dials.iter().any(|dial| dial.ty.is_number()) {
            dials.retain(|dial| dial.ty.is_number());
        }
        Some(dials)
    }

    /// Every param, const and cell. A record is taken field by field, unless it is another table's row.
    pub fn all_dials(&mut self, program: &Program, is_wanted: &dyn Fn(&Table, usize) -> bool) -> Option<Vec<Dial>> {
        let mut open: Vec<(Target, usize)> = Vec::new();
        for (constant, declaration) in self.declarations() {
            let lists = match declaration.kind {
                DeclarationKind::Table { .. } => 1,
                DeclarationKind::Chart { .. } => 2,
                _ => 0,
            };
            let whole = self.scope.constant(constant).map(|(_, ty)| Target::whole(constant, ty.clone()));
            open.extend(whole.map(|whole| (whole, lists)));
        }
        open.reverse();
        let mut dials = Vec::new();
        while let Some((target, lists)) = open.pop() {
            let is_table = matches!(self.declaration(target.constant).kind, DeclarationKind::Table { .. });
            let is_own_row = target.path.len() == usize::from(is_table);
            match &target.ty {
                Type::List(list) if lists > 0 => {
                    let name = &self.declaration(target.constant).name.text;
                    let table = program.tables().iter().find(|table| table.names.table == *name);
                    let rows = (0..list.capacity).rev().filter(|row| table.is_none_or(|table| is_wanted(table, *row)));
                    open.extend(rows.map(|at| (target.item(at, list.item.clone()), lists - 1)));
                }
                Type::Record(record) if record.has_own_fields() && (is_own_row || record.name_field().is_none()) => {
                    let fields = (0..record.fields.len()).rev().filter(|at| record.name_field() != Some(*at));
                    open.extend(fields.map(|at| (self.field_target(&target, at, record.fields[at].ty.clone()), 0)));
                }
                _ => dials.push(self.dial(program, target)?),
            }
        }
        Some(dials)
    }

    /// The number at `path` in the row that a record is a copy of. With `looks_everywhere`, that may also be a row with
    /// no name, a param or a const, which a record could be equal to by chance.
    pub fn dial_in(&mut self, program: &Program, copy: &Value, path: &[usize], looks_everywhere: bool) -> Option<Dial> {
        let constants = || self.declarations().filter_map(|(id, it)| Some((id, it, self.scope.constant(id)?)));
        let item = |id, ty: &Type, at| Some(Target::whole(id, ty.clone()).item(at, ty.as_list()?.item.clone()));
        let named =
            self.scope.row_equal_to(copy, self.written).and_then(|(id, row)| item(id, self.scope.constant(id)?.1, row));
        let listed = |in_tables: bool| {
            let mut lists =
                constants().filter(|(_, it, _)| matches!(it.kind, DeclarationKind::Table { .. }) == in_tables);
            lists.find_map(|(id, _, (all, ty))| item(id, ty, all.parts().iter().position(|it| it == copy)?))
        };
        let whole = || {
            constants().find(|(.., (value, _))| *value == copy).map(|(id, _, (_, ty))| Target::whole(id, ty.clone()))
        };
        let mut target = match named {
            None if looks_everywhere => whole().or_else(|| listed(true)).or_else(|| listed(false))?,
            named => named?,
        };
        for &at in path {
            target = match &target.ty {
                Type::Record(record) => self.field_target(&target, at, record.fields[at].ty.clone()),
                other => target.item(at, other.as_list()?.item.clone()),
            };
        }
        self.dial(program, target)
    }

    fn dial(&mut self, program: &Program, target: Target) -> Option<Dial> {
        let (id, field, ty) = &target.limited_by;
        let bounds = self.limit(*id, *field, ty)?.bounds();
        let declaration = self.declaration(target.constant);
        let (mut value, mut ty) = self.scope.constant(target.constant).map(|(value, ty)| (value.clone(), ty))?;
        let mut name = declaration.name.text.clone();
        let mut holder = (!matches!(declaration.kind, DeclarationKind::Constant { .. })).then(|| name.clone());
        for (depth, &at) in target.path.iter().enumerate() {
            let table = program.all_tables().iter().find(|table| depth == 0 && table.names.table == name);
            let keys = match (&declaration.kind, ty.as_list()) {
                (DeclarationKind::Chart { rows, columns, .. }, _) if depth < 2 => {
                    Some(program.enum_named(&[rows, columns][depth].text).values[at].clone())
                }
                (_, list) => list.map(|list| list.key(at)),
            };
            let is_second_key = depth == 1 && matches!(declaration.kind, DeclarationKind::Chart { .. });
            (name, ty) = match (ty, table) {
                _ if let Some(inner) = ty.inside() => (name, inner),
                (Type::Formula(_), _) => (format!("{name}[{at}]"), &target.ty),
                (Type::Record(record), _) => (format!("{name}.{}", record.fields[at].name), &record.fields[at].ty),
                (_, Some(table)) => (program.row_literal(table, at), &ty.as_list()?.item),
                _ if is_second_key => (format!("{}, {}]", name.trim_end_matches(']'), keys?), &ty.as_list()?.item),
                _ => (format!("{name}[{}]", keys?), &ty.as_list()?.item),
            };
            holder = table.filter(|table| table.has_names()).map(|_| name.clone()).or(holder);
            value = value.part(at)?;
        }
        let is_tunable = !matches!(declaration.kind, DeclarationKind::Constant { is_param: false, .. });
        // A number that might have been `none` is turned as any other is.
        let (target, value) = match (target.ty.inside().filter(|inner| inner.is_number()), value.present()) {
            (Some(inner), Some(number)) => (target.item(Optional::VALUE, inner.clone()), number.clone()),
            _ => (target, value),
        };
        Some(Dial { name, holder, value, ty: target.ty.clone(), bounds, is_tunable, target })
    }
}
