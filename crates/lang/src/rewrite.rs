//! Finds where a param or a cell is written, and what to write there to give it a new value.

use crate::encoding::decode;
use crate::formula::number_like;
use crate::sheet::number::Habit;
use crate::sheet::{self, Cell, Format, Sheet, json, notation, plain_value};
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Rows};
use crate::syntax::{number_literal, numbers_in};
use crate::{Diagnostic, Dial, Program, Report, Span, Type, Value};

/// Text to replace in one of a pack's files.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub file: String,
    /// Which of the changes it makes.
    pub change: usize,
    /// Whether a person must make it, because it is in a workbook, or needs a new key in a JSON file.
    pub is_by_hand: bool,
    span: Span,
    beyond: usize,
    pub text: String,
}

struct Found {
    span: Span,
    text: String,
    /// For a cell past the end of a short row: how far past, and what separates cells.
    beyond: Option<(usize, char)>,
    is_by_hand: bool,
}

impl Found {
    fn in_rules(span: Span, text: String) -> Found {
        Found { span, text, beyond: None, is_by_hand: false }
    }

    /// For the JSON object that `span` lies in.
    fn new_key(span: Span, value: &Value) -> Found {
        Found { is_by_hand: true, ..Found::in_rules(span, value.to_string()) }
    }
}

/// A file with its own edits made, in its own encoding. `None` if that would change any other part of it.
pub fn edited(name: &str, bytes: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let mut own = edits.iter().filter(|edit| edit.file == name).peekable();
    if own.peek().is_none() {
        return Some(bytes.into());
    }
    let (decoded, mut text, mut done) = (decode(bytes).ok()?, String::new(), 0);
    for edit in own {
        text += decoded.text.get(done..edit.span.start as usize)?;
        text += &edit.text;
        done = edit.span.end as usize;
    }
    // Some code pages have two ways to write a letter, of which only one is ever written.
    decoded.encoded(&decoded.text).filter(|same| same == bytes)?;
    decoded.encoded(&(text + &decoded.text[done..]))
}

/// Where something cannot be rewritten, and what to do about it.
type Refusal = (Span, String);

impl Program {
    /// The edits that give these dials these values and change nothing else, in order.
    pub fn edits(&self, changes: &[(&Dial, Value)]) -> Result<Vec<Edit>, Report> {
        let (mut found, mut refusals) = (Vec::new(), Vec::new());
        for (change, (dial, value)) in changes.iter().enumerate() {
            match self.find(dial, value) {
                Ok(edit) => found.push((change, edit)),
                Err((span, advice)) => refusals
                    .push(Diagnostic::error(format!("a new `{}` cannot be written back", dial.name)).at(span, advice)),
            }
        }
        if !refusals.is_empty() {
            return Err(Report::new(self.sources(), refusals));
        }
        found.sort_by_key(|(_, edit)| (edit.span.start, edit.span.end, edit.beyond));
        let edits = found.iter().enumerate().map(|(count, (change, Found { span, text, beyond, is_by_hand }))| {
            let earlier = found[..count]
                .iter()
                .rev()
                .take_while(|(_, it)| it.span.start == span.start)
                .find(|(_, it)| it.span == *span);
            let earlier = earlier.and_then(|(_, it)| it.beyond).map_or(0, |(cells, _)| cells);
            let gap = beyond.map(|(cells, separator)| String::from(separator).repeat(cells - earlier));
            let (file, text) = (self.sources().name(*span).into(), gap.unwrap_or_default() + text);
            Edit {
                file,
                change: *change,
                is_by_hand: *is_by_hand,
                span: *span,
                beyond: beyond.map_or(0, |(cells, _)| cells),
                text,
            }
        });
        Ok(edits.collect())
    }

    /// Such as `duel.tilt:12`, or `book.xlsx[Units], row 3, column B`.
    pub fn place_of(&self, edit: &Edit) -> String {
        let cell = self.sources().cell(edit.span, edit.beyond);
        cell.map_or_else(|| self.sources().place(edit.span), |cell| format!("{}, {cell}", edit.file))
    }

    fn find(&self, dial: &Dial, value: &Value) -> Result<Found, Refusal> {
        let declaration = &self.written().declarations[dial.constant()];
        let (path, ty) = (dial.path(), self.type_of_constant(dial.constant()));
        let elsewhere = || {
            (
                declaration.name.span,
                "a text, a list or a record that is no row cannot be; change this one by hand".to_owned(),
            )
        };
        let value = value.present().unwrap_or(value);
        if matches!(value, Value::Text(_) | Value::List(_))
            || matches!(value, Value::Record(record, _) if record.has_own_fields() && self.row_equal_to(value).is_none())
        {
            return Err(elsewhere());
        }
        let item = ty.as_list().map(|list| &list.item);
        match (&declaration.kind, path, item) {
            (DeclarationKind::Constant { value: written, .. }, ..) => self.in_rules(written, ty, path, value),
            (DeclarationKind::Table { rows: Rows::Computed(written), .. }, ..) => Err(worked_out(written)),
            (DeclarationKind::Table { rows: Rows::Written(rows), .. }, [row, rest @ ..], Some(item)) => {
                self.in_rules(&rows[*row], item, rest, value)
            }
            (
                DeclarationKind::Table { rows: Rows::Sheet(name), .. },
                [row, field, rest @ ..],
                Some(Type::Record(record)),
            ) => {
                let sheet = &self.written().sheets[&dial.constant()];
                match (sheet.fields[*field], &record.fields[*field]) {
                    (Some(column), field) => self.in_cell(sheet, (*row, column), (&field.ty, rest), value),
                    (None, _) if sheet.dialect.format == Format::Json => {
                        Ok(Found::new_key(sheet.rows[*row][0].span, value))
                    }
                    (None, field) => Err((
                        name.file.span,
                        format!("add a column for `{}` to this sheet; its cells may be blank", field.name),
                    )),
                }
            }
            (DeclarationKind::Chart { rows, columns, .. }, [row, column, rest @ ..], Some(item)) => {
                let sheet = &self.written().sheets[&dial.constant()];
                let heading = |of: &ast::Name, at: usize, headings: Vec<&Cell>| {
                    let of = Type::Enum(self.enum_named(&of.text));
                    headings
                        .iter()
                        .position(|cell| plain_value(&cell.text, &of).is_ok_and(|it| it.word() as usize == at))
                };
                let row = heading(rows, *row, sheet.rows.iter().map(|row| &row[0]).collect()).ok_or_else(elsewhere)?;
                let column = heading(columns, *column, sheet.headings[1..].iter().collect()).ok_or_else(elsewhere)?;
                let ty = item.as_list().map_or(item, |list| &list.item);
                self.in_cell(sheet, (row, column + 1), (ty, rest), value)
            }
            _ => Err(elsewhere()),
        }
    }

    fn in_rules(&self, written: &ast::Expr, ty: &Type, path: &[usize], value: &Value) -> Result<Found, Refusal> {
        let (ty, path) = inside(ty, path);
        match (&written.kind, ty, path) {
            (ExprKind::Lambda(..), _, []) => Ok(Found::in_rules(written.span, self.literal(value))),
            (ExprKind::Lambda(..), _, [at]) => {
                let number = self.number_in(written.span, self.sources().text(written.span), *at, value);
                number.map(|(span, text)| Found::in_rules(span, text)).ok_or_else(|| worked_out(written))
            }
            (_, _, []) if is_plain(written, ty) => {
                let text = in_style(value, self.sources().text(written.span));
                let is_qualified = matches!(written.kind, ExprKind::Field(..));
                let text = if is_qualified { self.literal(value) } else { text };
                Ok(Found::in_rules(written.span, text))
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
                    None if inside(&field.ty, rest).1.is_empty() && value.name().is_none() => {
                        let text = format!(
                            "{comma}{}: {}",
                            field.name,
                            if let Value::Formula(it) = value {
                                it.text.to_string()
                            } else {
                                number_literal(value, false)
                            }
                        );
                        Ok(Found::in_rules(Span { start: end, end, ..written.span }, text))
                    }
                    None => Err(worked_out(written)),
                }
            }
            _ => Err(worked_out(written)),
        }
    }

    /// The place of one of a formula's numbers, and its new text. `within` may spell `formula` with escapes.
    fn number_in(&self, within: Span, formula: &str, position: usize, new: &Value) -> Option<(Span, String)> {
        let (place, old) = numbers_in(formula).into_iter().nth(position)?;
        let text = &formula[place.clone()];
        let earlier = formula.match_indices(text).take_while(|(start, _)| *start < place.start).count();
        let start = without_escapes(self.sources().text(within)).match_indices(text).nth(earlier)?.0;
        Some((within.part(start, start + text.len()), number_like(new, (&old, text))))
    }

    fn in_cell(
        &self,
        sheet: &Sheet,
        (row, column): (usize, usize),
        (ty, path): (&Type, &[usize]),
        value: &Value,
    ) -> Result<Found, Refusal> {
        let (mut cell, mut ty, mut path) = (sheet.rows[row][column].clone(), ty, path);
        let (whole, is_json) = (cell.span, sheet.dialect.format == Format::Json);
        let by_hand = || (whole, "it is only a part of what this cell holds; change it by hand".to_owned());
        while let (true, Type::List(list), [at, rest @ ..]) = (is_json, ty, path)
            && let Some(Ok(items)) = json::items(&cell, false)
        {
            (cell, ty, path) = (items.get(*at).ok_or_else(by_hand)?.clone(), &list.item, rest);
        }
        let (ty, mut path) = inside(ty, path);
        if let (Type::Formula(_), [at]) = (ty, path) {
            // A formula that is just a number is written as a number is, with any decimal comma.
            if !sheet::number::is_number(&cell.text)
                || !(cell.text.contains(',') || sheet.habit(column, &cell).is_in_percent)
            {
                let number = self.number_in(cell.span, &cell.text, *at, value);
                let (span, text) =
                    number.ok_or((cell.span, "this has its field's default; write a formula here first".into()))?;
                return Ok(Found { is_by_hand: sheet.dialect.is_workbook(), ..Found::in_rules(span, text) });
            }
            path = &[];
        }
        let (raw, habit) = (self.sources().text(cell.span), sheet.habit(column, &cell));
        if is_json && raw == "{" {
            return Ok(Found::new_key(cell.span, value));
        }
        let is_quoted = raw.starts_with('"');
        let inner = if is_quoted { cell.span.part(1, raw.len() - 1) } else { cell.span };
        let content = self.sources().text(inner);
        let part = match (ty, path) {
            (_, []) => Some(self.sources().trimmed(inner)),
            (Type::List(list), [at]) if !cell.is_blank => sheet::items(content, list, habit).ok().and_then(|items| {
                let start = items.get(*at)?.as_ptr().addr() - content.as_ptr().addr();
                Some(inner.part(start, start + items[*at].len()))
            }),
            _ => None,
        };
        let span = part.ok_or_else(by_hand)?;
        let old = if cell.is_blank || cell.is_dash() { "" } else { self.sources().text(span) };
        let others = sheet.rows.iter().enumerate().filter(|(at, _)| *at != row && path.is_empty());
        let others: Vec<&str> = others.map(|(_, row)| &*row[column].text).take(MOST_MODELS).collect();
        let is_bare_json = is_json && !is_quoted;
        let text = match value {
            Value::Int(_) | Value::Float(_) if is_bare_json => {
                let habit = Habit { mark: Some('.'), ..habit };
                let text = notation::write(value, if old.contains(['e', 'E']) { "" } else { old }, &[], habit, false);
                if text.ends_with('%') { format!("\"{text}\"") } else { text }
            }
            Value::Int(_) | Value::Float(_) => notation::write(value, old, &others, habit, sheet.marks.are_needed),
            Value::Bool(truth) => {
                let mut models = [old].into_iter().chain(others.into_iter().filter(|_| !is_json));
                sheet::truth_like(*truth, models.find(|it| !it.is_empty()).unwrap_or_default())
            }
            _ if is_json => {
                let text = value.present().map(Value::to_string);
                return Ok(Found::in_rules(cell.span, serde_json::json!(text).to_string()));
            }
            _ => value.to_string().replace('"', "\"\""),
        };
        let separator = char::from(sheet.dialect.separator);
        let needs_quotes = text.contains([separator, '"', '\n']) && !is_quoted && !is_json;
        let text = if needs_quotes { format!("\"{text}\"") } else { text };
        let beyond = (cell.beyond > 0).then_some((cell.beyond.into(), separator));
        Ok(Found { span, text, beyond, is_by_hand: sheet.dialect.is_workbook() })
    }
}

/// With the digits of each `\u002B` hidden, and every byte where it was.
fn without_escapes(text: &str) -> String {
    let mut parts = text.split("\\u");
    let first = String::from(parts.next().unwrap_or_default());
    parts.fold(first, |text, part| text + "\\u" + &part.get(4..).map_or(part.into(), |rest| format!("____{rest}")))
}

fn worked_out(written: &ast::Expr) -> Refusal {
    (written.span, "this is worked out, and would be lost; vary what it is made from".into())
}

/// A type and a path into it, past any `?`.
fn inside<'t, 'p>(ty: &'t Type, path: &'p [usize]) -> (&'t Type, &'p [usize]) {
    ty.inside().map_or((ty, path), |inner| (inner, path.get(1..).unwrap_or_default()))
}

/// How many of a column's cells are looked at for its style.
const MOST_MODELS: usize = 200;

fn is_plain(written: &ast::Expr, ty: &Type) -> bool {
    match (&written.kind, ty) {
        (ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Bool(_), _) => true,
        (ExprKind::Name(name), _) if name == "none" => true,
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
fn in_style(value: &Value, old: &str) -> String {
    match value {
        Value::Int(number) if old.contains('_') => {
            let sign = if *number < 0 { "-" } else { "" };
            format!("{sign}{}", crate::suggest::grouped(number.unsigned_abs()).replace(',', "_"))
        }
        _ => number_literal(value, old.ends_with('%')),
    }
}
