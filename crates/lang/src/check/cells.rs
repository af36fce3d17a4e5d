//! Reads a sheet's cell as a value of its field's type.

use std::sync::Arc;

use super::Checker;
use super::outside::Limit;
use crate::sheet::{self, Cell, Format, Misread, Sheet, json};
use crate::suggest::{self, counted};
use crate::{Diagnostic, Field, Formula, FormulaType, ListType, RecordType, Type, Value, limits};

/// Where a cell stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    pub sheet: &'p Sheet,
    pub column: usize,
    /// The cell's, in a message.
    pub name: &'p str,
}

impl Checker<'_> {
    /// Where a field names rows, a `-` or an `N/A` is a blank unless a row is called that.
    pub(super) fn is_blank(&mut self, cell: &Cell, record: &RecordType, field: usize) -> bool {
        let ty = &record.fields[field].ty;
        if !cell.is_dash() || ty.inside().is_some() {
            return cell.is_blank || (cell.text.is_empty() && *ty != Type::Text);
        }
        match (
            ty.as_list().map_or(ty, |list| &list.item).present(),
            self.limit(self.written.by_name[&record.name], field, ty),
        ) {
            (_, Some(Limit::Names(rows))) => rows.like(&cell.text).is_empty(),
            (row @ Type::Record(_), _) => {
                self.named_tables(Some(row), cell.span).iter().all(|(_, rows)| rows.like(&cell.text).is_empty())
            }
            _ => false,
        }
    }

    /// Whether it says `none`, and that is neither a text nor the name of a row.
    fn is_none(&mut self, cell: &Cell, ty: &Type) -> bool {
        let says_none = cell.is_dash() || (cell.text.eq_ignore_ascii_case("none") && *ty != Type::Text);
        cell.is_blank
            || (says_none
                && self.named_tables(Some(ty), cell.span).iter().all(|(_, rows)| rows.like(&cell.text).is_empty()))
    }

    fn formula_cell(&mut self, cell: &Cell, ty: &Arc<FormulaType>, place: Place) -> Result<Value, Misread> {
        let habit = place.sheet.habit(place.column, cell);
        let text = sheet::formula::text(cell, ty.shape.rsplit(", ").next().unwrap_or_default(), habit)?;
        Ok(self.formula_at(Formula::read(ty, &text), cell.span))
    }

    pub(super) fn field_cell(
        &mut self,
        sheet: &Sheet,
        at: (usize, usize),
        field: &Field,
        is_blank: bool,
    ) -> Option<Value> {
        let (cell, name) = (&sheet.rows[at.0][at.1], &field.name);
        match is_blank && sheet.stored.is_none() {
            true => self.cell_value(&cell.clone().blanked(), &field.ty, Place { sheet, column: at.1, name }),
            false => self.cell(sheet, at, &field.ty, name),
        }
    }

    /// `name` is the cell's in a message.
    pub(super) fn cell(
        &mut self,
        sheet: &Sheet,
        (row, column): (usize, usize),
        ty: &Type,
        name: &str,
    ) -> Option<Value> {
        let cell = &sheet.rows[row][column];
        if let Some(stored) = &sheet.stored {
            return self.stored_cell(&stored[column][row], ty, cell.span);
        }
        if name == "name" && cell.is_date() {
            let advice = "if the spreadsheet changed it, format the cell as text, and type it again";
            self.report(Diagnostic::warning("this name is a date").at(cell.span, advice));
        }
        self.cell_value(cell, ty, Place { sheet, column, name })
    }

    fn cell_value(&mut self, cell: &Cell, ty: &Type, place: Place) -> Option<Value> {
        if let Some(flaw) = cell.flaw(ty, place.sheet.dialect.format) {
            return self.error(flaw.title.unwrap_or_default(), cell.span, flaw.hint);
        }
        let Some(list) = ty.as_list() else { return self.cell_item(cell, ty, place) };
        let items = self.items(cell, list, place)?;
        if !Type::list(list.item.clone(), items.len(), true).fits(ty) {
            let how = if list.exact { "exactly" } else { "up to" };
            let label = format!("it takes {how} {}, with commas between them", list.capacity);
            return self.error(format!("this `{}` has {}", place.name, counted(items.len(), "item")), cell.span, label);
        }
        self.afford(limits::WORK_TO_KEEP * (items.len() + 4), cell.span)?;
        let values = items.iter().map(|item| match is_nested(item, place) {
            true => self.cell_value(item, &list.item, place),
            false => self.cell_item(item, &list.item, place),
        });
        values.collect::<Option<_>>().map(Value::list)
    }

    fn items(&mut self, cell: &Cell, list: &ListType, place: Place) -> Option<Vec<Cell>> {
        if is_nested(cell, place) {
            let items = json::items(cell, list.item == Type::Text).unwrap_or_else(|| Err(has_parts(cell, place)));
            return items.map_err(|diagnostic| self.report(diagnostic)).ok();
        }
        let plain = ListType { item: list.item.present().clone(), ..list.clone() };
        let items = sheet::items(&cell.text, &plain, place.sheet.habit(place.column, cell));
        let items = items.map_err(|it| self.complain(it.title.unwrap_or_default(), cell.span, it.hint)).ok()?;
        Some(items.into_iter().map(|item| Cell { is_typed: cell.is_typed, ..Cell::new(item, cell.span) }).collect())
    }

    fn cell_item(&mut self, cell: &Cell, ty: &Type, place: Place) -> Option<Value> {
        let (Cell { text, span, .. }, name) = (cell, place.name);
        self.expect_at(text, |_| super::Expected::Cell(ty.present().clone()));
        if is_nested(cell, place) {
            return self.refuse(has_parts(cell, place));
        } else if let Some(inner) = ty.inside() {
            return if self.is_none(cell, inner) {
                ty.none()
            } else {
                Some(ty.holding(self.cell_item(cell, inner, place)?))
            };
        } else if cell.is_blank {
            let (title, advice) = match place.sheet.dialect.format {
                Format::Json => (format!("there is no `{name}` here"), "give it one, or give the field a default"),
                _ => (
                    format!("this `{name}` is blank"),
                    "fill it in, or give the field a default; if this row is only a remark, start it with `# `",
                ),
            };
            return self.error(title, *span, advice);
        }
        let Misread { title, hint } = match ty {
            Type::Record(record) if !record.is_dice() => match self.loosely_named_row(text, ty, *span) {
                Some(row) => return self.row_value(row, *span).map(|row| row.value),
                None => {
                    self.afford(1, *span)?;
                    let tables = self.tables_to_guess_from(Some(ty), *span);
                    suggest::hint(text, tables.iter().flat_map(|(_, rows)| rows.names.iter().map(|name| &**name)))
                        .into()
                }
            },
            Type::Formula(ty) => match self.formula_cell(cell, ty, place) {
                Ok(value) => return Some(value),
                Err(misread) => misread,
            },
            _ => match sheet::value(text, ty, place.sheet.habit(place.column, cell)) {
                Ok(value) => {
                    self.mention_cell(cell, &value);
                    return Some(value);
                }
                Err(misread) => misread,
            },
        };
        let text = sheet::shortened(text);
        self.error(title.unwrap_or_else(|| format!("`{name}` must be {}, not `{text}`", ty.described())), *span, hint)
    }
}

/// Whether it is a JSON list or object.
fn is_nested(cell: &Cell, place: Place) -> bool {
    place.sheet.dialect.format == Format::Json && cell.is_typed && cell.text.starts_with(['[', '{'])
}

fn has_parts(cell: &Cell, place: Place) -> Diagnostic {
    let key = &place.sheet.headings[place.column].text;
    let (what, advice) = match cell.text.starts_with('[') {
        true => ("a list", format!("make the field a list, or take one item, as in `from \"{key}[0]\"`")),
        false => ("an object", format!("give each part that you need a field of its own, as in `from \"{key}.part\"`")),
    };
    Diagnostic::error(format!("`{}` cannot hold {what}", place.name)).at(cell.span, advice)
}
