//! Finds where a param or a cell is written, and what to write there to give it a new value.

use crate::literal::number_literal;
use crate::sheet::{Cell, Sheet, simplified};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Rows, SheetName};
use crate::{Diagnostic, Dial, Program, Report, Span, Type, Value};

/// Bytes to replace in one of a pack's files, counted from after any byte-order mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub file: String,
    pub range: std::ops::Range<usize>,
    pub text: String,
}

struct Found {
    span: Span,
    text: String,
    /// For a cell past the end of a short row: how far past, and what separates cells.
    beyond: Option<(usize, &'static str)>,
}

/// Where something cannot be rewritten, and what to do about it.
type Refusal = (Span, String);

impl Program {
    /// The edits that give these dials these values and change nothing else, in order.
    pub fn edits(&self, changes: &[(&Dial, Value)]) -> Result<Vec<Edit>, Report> {
        let (mut found, mut refusals) = (Vec::new(), Vec::new());
        for (dial, value) in changes {
            match self.find(dial, value) {
                Ok(edit) => found.push(edit),
                Err((span, advice)) => refusals
                    .push(Diagnostic::error(format!("a new `{}` cannot be written back", dial.name)).at(span, advice)),
            }
        }
        if !refusals.is_empty() {
            return Err(Report::new(self.sources(), refusals));
        }
        found.sort_by_key(|edit| (edit.span, edit.beyond));
        let edits = found.iter().enumerate().map(|(count, Found { span, text, beyond })| {
            let earlier = found[..count].last().filter(|earlier| earlier.span == *span).and_then(|it| it.beyond);
            let gap = beyond.map(|(cells, separator)| separator.repeat(cells - earlier.map_or(0, |(cells, _)| cells)));
            let (file, range) = (self.sources().name(*span).into(), span.start as usize..span.end as usize);
            Edit { file, range, text: gap.unwrap_or_default() + text }
        });
        Ok(edits.collect())
    }

    fn find(&self, dial: &Dial, value: &Value) -> Result<Found, Refusal> {
        let declaration = &self.written().declarations[dial.constant()];
        let (path, ty) = (dial.path(), self.type_of_constant(dial.constant()));
        let elsewhere = || {
            (
                declaration.name.span,
                "only a number, dice, a bool or an enum's value can be; change this one by hand".to_owned(),
            )
        };
        if !matches!(value, Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Enum(..)) && !dial.ty.is_dice() {
            return Err(elsewhere());
        }
        let item = ty.as_list().map(|list| &list.item);
        match (&declaration.kind, path, item) {
            (DeclarationKind::Constant { value: written, .. }, ..) => self.in_rules(written, ty, path, value),
            (DeclarationKind::Table { rows: Rows::Written(rows), .. }, [row, rest @ ..], Some(item)) => {
                self.in_rules(&rows[*row], item, rest, value)
            }
            (
                DeclarationKind::Table { rows: Rows::Sheet(name), .. },
                [row, field, rest @ ..],
                Some(Type::Record(record)),
            ) => {
                let (sheet, field) = (self.sheet(name), &record.fields[*field]);
                let column = sheet.column(&field.name).ok_or_else(|| {
                    (name.file.span, format!("add a column `{}` to this sheet; its cells may be blank", field.name))
                })?;
                let above = sheet.rows.iter().map(|row| &row[column]);
                let is_percent = above.clone().any(|cell| cell.text.ends_with('%'));
                self.in_cell(name, &sheet.rows[*row][column], (&field.ty, rest), value, is_percent)
            }
            (DeclarationKind::Chart { rows, columns, sheet: name, .. }, [row, column, rest @ ..], Some(item)) => {
                let sheet = self.sheet(name);
                let heading = |of: &ast::Name, at: usize, headings: Vec<&Cell>| {
                    let wanted = &self.enum_values(&of.text).swap_remove(at);
                    let exact = headings.iter().position(|cell| cell.text == *wanted);
                    exact.or_else(|| headings.iter().position(|cell| simplified(&cell.text) == simplified(wanted)))
                };
                let row = heading(rows, *row, sheet.rows.iter().map(|row| &row[0]).collect()).ok_or_else(elsewhere)?;
                let column = heading(columns, *column, sheet.headings[1..].iter().collect()).ok_or_else(elsewhere)?;
                let ty = item.as_list().map_or(item, |list| &list.item);
                self.in_cell(name, &sheet.rows[row][column + 1], (ty, rest), value, false)
            }
            _ => Err(elsewhere()),
        }
    }

    fn sheet(&self, name: &SheetName) -> &Sheet {
        &self.written().sheets[&name.file.text]
    }

    fn in_rules(&self, written: &ast::Expr, ty: &Type, path: &[usize], value: &Value) -> Result<Found, Refusal> {
        let formula = || (written.span, "this is worked out, and would be lost; vary what it is made from".to_owned());
        match (&written.kind, ty, path) {
            (_, _, []) if is_plain(written, ty) => {
                let text = in_style(value, self.sources().text(written.span), false);
                let is_qualified = matches!(written.kind, ExprKind::Field(..));
                let text = if is_qualified { self.literal(value) } else { text };
                Ok(Found { span: written.span, text, beyond: None })
            }
            (ExprKind::List(items), Type::List(list), [at, rest @ ..]) if *at < items.len() => {
                self.in_rules(&items[*at], &list.item, rest, value)
            }
            (
                ExprKind::Call(name, fields) | ExprKind::Method(_, name, fields),
                Type::Record(record),
                [at, rest @ ..],
            ) if name.text == record.name || name.text == "with" => {
                let field = &record.fields[*at];
                let given = fields.iter().find(|given| given.label.as_ref().is_some_and(|it| it.text == field.name));
                let (end, comma) = fields.last().map_or((written.span.end - 1, ""), |last| (last.value.span.end, ", "));
                match given {
                    Some(given) => self.in_rules(&given.value, &field.ty, rest, value),
                    None if rest.is_empty() => Ok(Found {
                        span: Span { start: end, end, ..written.span },
                        text: format!("{comma}{}: {}", field.name, number_literal(value, false)),
                        beyond: None,
                    }),
                    None => Err(formula()),
                }
            }
            _ => Err(formula()),
        }
    }

    fn in_cell(
        &self,
        sheet: &SheetName,
        cell: &Cell,
        (ty, path): (&Type, &[usize]),
        value: &Value,
        is_percent_column: bool,
    ) -> Result<Found, Refusal> {
        let raw = self.sources().text(cell.span);
        let inner = if raw.starts_with('"') { cell.span.part(1, raw.len() - 1) } else { cell.span };
        let part = match (ty, path) {
            (_, []) => Some(inner),
            (Type::List(_), [at]) if !cell.text.is_empty() => {
                let lengths: Vec<usize> = self.sources().text(inner).split(',').map(str::len).collect();
                let start = lengths.iter().take(*at).map(|length| length + 1).sum();
                lengths.get(*at).map(|length| inner.part(start, start + length))
            }
            _ => None,
        };
        let span =
            part.ok_or((cell.span, "it is only a part of what this cell holds; change it by hand".to_owned()))?;
        let span = self.sources().trimmed(span);
        let old = self.sources().text(span);
        let text = in_style(value, old, old.is_empty() && is_percent_column);
        // A sheet's column has its type from the record, so a float there need not look like one.
        let text = text.strip_suffix(".0").filter(|_| !old.contains('.')).map_or(text.clone(), String::from);
        let separator = if sheet.file.text.to_lowercase().ends_with(".tsv") { "\t" } else { "," };
        Ok(Found { span, text, beyond: (cell.beyond > 0).then_some((cell.beyond, separator)) })
    }
}

fn is_plain(written: &ast::Expr, ty: &Type) -> bool {
    match (&written.kind, ty) {
        (ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Bool(_), _) => true,
        (ExprKind::Dice(..), _) => ty.is_dice(),
        (ExprKind::Binary(_, dice, bonus), _) if ty.is_dice() => is_plain(dice, ty) && is_plain(bonus, ty),
        (ExprKind::Negate(size), _) => is_plain(size, ty),
        (ExprKind::Name(name) | ExprKind::Field(_, ast::Name { text: name, .. }), Type::Enum(of)) => {
            of.position(name).is_some()
        }
        _ => false,
    }
}

/// The value written as the old one was: as a percentage, or with its thousands marked.
fn in_style(value: &Value, old: &str, as_percent: bool) -> String {
    match value {
        Value::Int(number) if old.contains('_') => {
            let sign = if *number < 0 { "-" } else { "" };
            format!("{sign}{}", crate::suggest::grouped(number.unsigned_abs()).replace(',', "_"))
        }
        _ => number_literal(value, as_percent || old.ends_with('%')),
    }
}
