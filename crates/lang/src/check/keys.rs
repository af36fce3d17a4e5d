//! Lists that have an item for each row of a table, as `[int; statuses]` does.

use std::sync::Arc;

use super::remade::name_given;
use super::{Checker, Id};
use crate::syntax::ast::{self, DeclarationKind, Rows, TypeName};
use crate::syntax::is_name;
use crate::tree::{Expr, Kind, ListRead, RowNames};
use crate::{EnumType, ListType, Span, Type, Value};

impl Checker<'_> {
    /// They are found without the type of the table's rows, which may itself have such a list.
    pub(super) fn row_keys(&mut self, id: Id, used_at: Span) -> Option<Arc<EnumType>> {
        let ast::Declaration { name, kind: DeclarationKind::Table { row, rows }, .. } = self.declaration(id) else {
            return None;
        };
        self.once(
            |scope| &mut scope.row_keys,
            (id, id),
            used_at,
            |checker| {
                let record = if let TypeName::Named(row) = row { checker.declared(&row.text) } else { None };
                let Some((_, ast::Declaration { kind: DeclarationKind::Record(fields), .. })) = record else {
                    let advice = "for a plain list of some length, give a number or a `const`";
                    return checker.error("only a table of records can index a list", used_at, advice);
                };
                let names: Vec<Arc<str>> = match rows {
                    Rows::Sheet(_) => {
                        let sheet = checker.written.sheets.get(&id)?;
                        let column =
                            fields.iter().position(|it| it.name.text == "name").and_then(|at| sheet.fields[at]);
                        sheet.rows.iter().map(|row| column.map_or("", |at| &row[at].text).into()).collect()
                    }
                    Rows::Written(rows) => {
                        rows.iter().map(|it| name_given(it).map_or("", |(name, _)| name).into()).collect()
                    }
                    Rows::Computed(_) => {
                        let rows = checker.constant(id, used_at)?.value;
                        rows.parts().iter().map(|row| row.name().cloned().unwrap_or_default()).collect()
                    }
                };
                let rows = RowNames::new(name.text.clone(), names);
                let is_clear =
                    |name: &str| is_name(name) && rows.positions.contains_key(name) && checker.declared(name).is_none();
                let key =
                    |(at, name): (usize, &Arc<str>)| if is_clear(name) { name.to_string() } else { at.to_string() };
                Some(Arc::new(EnumType::of_rows(name.text.clone(), rows.names.iter().enumerate().map(key).collect())))
            },
        )
    }

    /// The table whose rows index it, if one does.
    pub(super) fn table_of_keys(&self, list: &ListType) -> Option<Id> {
        self.declared(&list.keys.as_ref().filter(|keys| keys.is_table)?.name).map(|(id, _)| id)
    }

    /// A row, its name or its position, as that position. A changed copy of a row still goes by its name.
    pub(super) fn position_in_table(&mut self, table: Id, written: &ast::Expr) -> Option<Expr> {
        let DeclarationKind::Table { row, .. } = &self.declaration(table).kind else { return None };
        let (ty, span) = (self.type_of(row), written.span);
        let index = self.value(written, Some(&ty));
        let index = self.present(index);
        match index.ty {
            Type::Int => return Some(index),
            Type::Text => return self.row_index(table, written, index),
            _ => {}
        }
        let (row, names, count) =
            (self.fit(index, &ty), self.row_names(table, span)?, self.row_keys(table, span)?.values.len());
        if let (Type::Record(record), true) = (&ty, names.tells_apart(count))
            && let Some(field) = record.name_field()
        {
            let name = self.made(Kind::Field(Box::new(row), field), Type::Text, span);
            return Some(self.made(Kind::RowNamed(names, Box::new(name)), Type::Int, span));
        }
        let rows = self.constant(table, span)?;
        let mut sorted: Vec<&Value> = rows.value.parts().iter().collect();
        self.spend(16 * rows.ty.size());
        sorted.sort_by(|a, b| a.compare(b));
        if let Some(twins) = sorted.windows(2).find(|pair| pair[0].equals(pair[1])) {
            let title = format!("`{}` has two rows that are just alike: {}", names.table, twins[0]);
            return self.error(title, span, "so this could mean either; give each row a name of its own");
        }
        Some(self.made(Kind::Read(ListRead::IndexOf, vec![rows.at(span), row]), Type::Int, span))
    }
}
