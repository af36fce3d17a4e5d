//! Takes the values out of a pack's sheets to be stored, and reads stored ones back.

use std::collections::BTreeMap;

use super::{Checker, Id};
use crate::decimal::WHOLE_END;
use crate::sheet::{Sheet, plain_value};
use crate::stored::{Datum, Sheets};
use crate::syntax::ast::DeclarationKind;
use crate::{Span, Type, Value, limits};

type Columns = BTreeMap<String, Vec<Datum>>;

impl Checker<'_> {
    pub fn stored_sheets(&mut self) -> Option<Sheets> {
        let sheets = self.written.sheets.iter();
        sheets.map(|(&id, sheet)| Some((self.declaration(id).name.text.clone(), self.columns(id, sheet)?))).collect()
    }

    fn datum(&mut self, value: &Value) -> Datum {
        match value {
            // A tool that reformats JSON may round a larger one.
            Value::Int(number) if number.unsigned_abs() <= WHOLE_END as u64 => Datum::Int(*number),
            Value::Float(number) => Datum::Float(*number),
            Value::Bool(truth) => Datum::Bool(*truth),
            Value::List(items) => Datum::List(items.iter().map(|item| self.datum(item)).collect()),
            _ if value.is_optional() => value.present().map_or(Datum::List(Vec::new()), |value| self.datum(value)),
            Value::Record(record, _) if !record.is_dice() => Datum::Text(self.name_of_row(value).unwrap_or_default()),
            // As it is shown, `0d6+1` would lose its sides.
            Value::Record(_, dice) if dice[0].word() == 0 && dice[1].word() != 0 => {
                Datum::Text(format!("0d{}{:+}", dice[1], dice[2].word()))
            }
            other => Datum::Text(other.to_string()),
        }
    }

    /// The name by which its table knows it. A row that a function made may hold another in its `name`.
    fn name_of_row(&self, row: &Value) -> Option<String> {
        let own = row.to_string();
        let tables = || {
            let all = self.written.tables.iter();
            all.filter_map(|&id| Some((self.scope.row_names(id)?, self.scope.constant(id)?.0.parts())))
        };
        if tables().any(|(names, rows)| names.positions.get(own.as_str()).is_some_and(|at| rows[*at] == *row)) {
            return Some(own);
        }
        tables().find_map(|(names, rows)| Some(names.names[rows.iter().position(|it| it == row)?].to_string()))
    }

    fn columns(&mut self, id: Id, sheet: &Sheet) -> Option<Columns> {
        if let DeclarationKind::Chart { rows, columns, cell, .. } = &self.declaration(id).kind {
            let (grid, down, across) =
                (self.chart(id, rows, columns, cell)?.value, self.heading_enum(rows)?, self.heading_enum(columns)?);
            let mut column = |at: usize| grid.parts().iter().map(|row| self.datum(&row.parts()[at])).collect();
            let headings = (String::new(), down.names().map(|name| Datum::Text(name.into())).collect());
            return Some(
                across.names().enumerate().map(|(at, name)| (name.into(), column(at))).chain([headings]).collect(),
            );
        }
        let Type::Record(record) = self.scope.constant(id)?.1.as_list()?.item.clone() else { return None };
        let given = record.fields.iter().enumerate().filter_map(|(field, it)| Some((field, it, sheet.fields[field]?)));
        let columns = given.map(|(position, field, at)| {
            let cells =
                sheet.rows.iter().enumerate().map(|(row, cells)| match self.is_blank(&cells[at], &record, position) {
                    true if field.has_default => Some(Datum::Blank),
                    is_blank => self.field_cell(sheet, (row, at), field, is_blank).map(|value| self.datum(&value)),
                });
            Some((field.name.clone(), cells.collect::<Option<_>>()?))
        });
        let mut columns: Columns = columns.collect::<Option<_>>()?;
        // With no column at all, nothing would say how many rows there are.
        if columns.is_empty() {
            columns.insert(record.fields[0].name.clone(), vec![Datum::Blank; sheet.rows.len()]);
        }
        Some(columns)
    }

    pub(super) fn stored_cell(&mut self, stored: &Datum, ty: &Type, span: Span) -> Option<Value> {
        let value = match (stored, ty) {
            (Datum::List(items), _) if items.is_empty() && ty.inside().is_some() => ty.none(),
            _ if let Some(inner) = ty.inside() => return Some(ty.holding(self.stored_cell(stored, inner, span)?)),
            (Datum::Text(text), Type::Formula(ty)) => Some(self.formula_at(crate::Formula::read(ty, text), span)),
            (Datum::Int(number), Type::Int | Type::Float) => Some(Value::Int(*number).widened(ty)),
            (Datum::Text(digits), Type::Int) => digits.parse().ok().map(Value::Int),
            (Datum::Float(number), Type::Float) => Some(Value::Float(*number)),
            (Datum::Bool(truth), Type::Bool) => Some(Value::Bool(*truth)),
            (Datum::Text(name), Type::Record(record)) if !record.is_dice() => {
                self.loosely_named_row(name, ty, span).and_then(|row| self.row_value(row, span)).map(|row| row.value)
            }
            (Datum::Text(text), Type::Text | Type::Enum(_) | Type::Record(_)) => plain_value(text, ty).ok(),
            (Datum::List(items), Type::List(list)) if Type::list(list.item.clone(), items.len(), true).fits(ty) => {
                self.afford(limits::WORK_TO_KEEP * (items.len() + 4), span)?;
                let items = items.iter().map(|item| self.stored_cell(item, &list.item, span));
                return items.collect::<Option<_>>().map(Value::list);
            }
            _ => None,
        };
        value.or_else(|| self.error("a stored sheet is damaged", span, format!("a cell is not {}", ty.described())))
    }
}
