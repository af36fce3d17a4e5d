//! A JSON file as a sheet: each object of a list is a row, and each field that the rules want is a column.
//!
//! `serde_json` does the reading. It hands over each value as a slice of the file's text, which gives every cell its
//! place for a message, and for a number to be written back to.

mod paths;
mod values;

use rustc_hash::FxHashSet;

use self::paths::Paths;
use self::values::Json;
use super::columns::{Column, Holds, Line, Shape, Wanted};
use super::headings::{Review, meant_by};
use super::{Cell, Dialect, Format, Left, Marks, Sheet, strays};
use crate::spelling::simplified;
use crate::suggest::{self, grouped};
use crate::{Diagnostic, Span, limits};

pub const DIALECT: Dialect = Dialect { separator: b',', format: Format::Json };

/// What has been found in the objects so far.
struct Found {
    /// For each field, the first key that it was read from.
    keys: Vec<Option<Cell>>,
    /// The keys that no field takes, each by its path, in the order met.
    others: Vec<Cell>,
    known: FxHashSet<Box<str>>,
    /// For each of those, which fields are blank in the first object that has it.
    blanks: Vec<Vec<bool>>,
}

pub fn read(text: &str, span: Span, shape: &Shape, table: &str, left: &mut Left) -> Result<Sheet, Diagnostic> {
    if shape.rows.is_some() {
        let advice = "save it as a .csv file, with headings along the top and down the left";
        return Err(Diagnostic::error("a chart cannot be read from JSON").at(shape.sheet.file.span, advice));
    }
    let list = chosen_list(Json::whole(text, span)?, shape, table)?;
    let (paths, width) = (Paths::of(&shape.columns), shape.columns.len());
    let mut found =
        Found { keys: vec![None; width], others: Vec::new(), known: Default::default(), blanks: Vec::new() };
    let mut lines = Vec::new();
    list.each_item(|item| {
        if item.is_null() {
            return Ok(());
        } else if !item.is_object() {
            let advice = "each row is an object, such as {\"name\": \"Imp\", \"hp\": 12}";
            return Err(Diagnostic::error("this item of the list is not an object").at(item.span, advice));
        }
        left.take_row(width, item.span)?;
        let cells = found.cells_of(item, &paths, &shape.columns)?;
        lines.push(Line { cells, number: lines.len() + 1, margin: None, has_dashes: false });
        Ok(())
    })?;

    // With no objects, nothing says that a key is missing.
    let stand_in = |wanted: &Wanted| lines.is_empty().then(|| Cell::new(wanted.heading(), list.span));
    let keys: Vec<Option<Cell>> =
        found.keys.iter().zip(&shape.columns).map(|(key, wanted)| key.clone().or_else(|| stand_in(wanted))).collect();
    let mut count = 0..;
    let fields: Vec<Option<usize>> = keys.iter().map(|key| key.as_ref().and_then(|_| count.next())).collect();
    let column = |heading| Column { position: 0, heading, wanted: None, is_used: false, drops_dashes: false };
    let mut columns: Vec<Column> = keys.into_iter().flatten().map(column).collect();
    shape.claim(&mut columns, &fields);
    for line in &mut lines {
        let own = std::mem::take(&mut line.cells).into_iter().zip(&fields);
        line.cells = own.filter_map(|(cell, at)| Some(columns[(*at)?].read(cell))).collect();
    }
    let mut headings: Vec<Cell> = columns.iter().map(|column| column.heading.clone()).collect();
    let all = [&headings[..], &found.others].concat();
    let mut review = shape.review(&all, &[], &fields, Format::Json);
    if !review.has_errors() {
        found.warn_of_slips(shape, &fields, &mut review);
        review.remarks.extend(strays::lost_percent_signs(&lines, &columns, true));
    }
    let mut rows: Vec<Vec<Cell>> = lines.into_iter().map(|line| line.cells).collect();
    let marks = Marks::of(&rows, &columns)?;
    // A sheet has at least one column, by which its rows are counted and marked.
    if headings.is_empty() {
        headings.push(Cell::new("", list.span));
        rows.iter_mut().for_each(|row| row.push(Cell::new("", list.span)));
    }
    let Review { remarks, unused } = review;
    Ok(Sheet { headings, rows, fields, unused, dialect: DIALECT, marks, remarks, stored: None })
}

/// The whole file, or in an object the list that is named, or else the only one, or else the one with the table's name.
fn chosen_list<'t>(whole: Json<'t>, shape: &Shape, table: &str) -> Result<Json<'t>, Diagnostic> {
    let tab = shape.sheet.tab.as_ref();
    if whole.is_list() {
        let error = |span| Diagnostic::error("this file is one list, with no name").at(span, "leave this out");
        return tab.map_or(Ok(whole), |tab| Err(error(tab.span)));
    }
    let mut lists = Vec::new();
    if whole.is_object() {
        whole.each_member(|key, value| {
            lists.extend((value.is_list() && lists.len() < limits::COLUMNS).then_some((key, value)));
            Ok(())
        })?;
    }
    let wanted = tab.map_or(table, |tab| &tab.text);
    let named: Vec<_> = lists.iter().filter(|(key, _)| simplified(&key.text) == simplified(wanted)).collect();
    let names = || lists.iter().map(|(key, _)| &*key.text);
    let (span, advice) = match (&lists[..], &named[..], tab) {
        (_, [(_, list)], _) | ([(_, list)], _, None) => return Ok(*list),
        ([], ..) => (whole.span, "it should look like [{\"name\": \"Imp\", \"hp\": 12}, ...]".into()),
        (.., Some(tab)) => (tab.span, suggest::hint(wanted, names())),
        ([(first, _), ..], _, None) => {
            let all = suggest::listed(names());
            (
                shape.sheet.file.span,
                format!("it has the lists {all}; name one after it, as in `sheet \"{}\"`", first.text),
            )
        }
    };
    Err(Diagnostic::error(format!("cannot find the list of rows in `{}`", shape.sheet.file.text)).at(span, advice))
}

impl Found {
    /// One for each field. A key that is missing is a blank at the start of its object.
    fn cells_of(&mut self, object: Json, paths: &Paths, wanted: &[Wanted]) -> Result<Vec<Cell>, Diagnostic> {
        let mut cells = vec![Cell::new("", object.span.part(0, 1)); wanted.len()];
        let known = self.others.len();
        paths.follow(object, "", &mut |key, read| {
            match read {
                Some((field, value)) => {
                    let is_none = value.is_null() && wanted[field].is_optional;
                    cells[field] = if is_none {
                        Cell::new("-", value.span)
                    } else {
                        value.cell(wanted[field].holds == Holds::Text)?
                    };
                    self.keys[field].get_or_insert_with(|| key.clone());
                }
                None if self.known.contains(&key.text) => {}
                None if self.others.len() == limits::COLUMNS => {
                    let label = format!("the limit is {} different keys", grouped(limits::COLUMNS as u64));
                    return Err(Diagnostic::error("this file has too many keys").at(key.span, label));
                }
                None => {
                    self.known.insert(key.text.clone());
                    self.others.push(key.clone());
                }
            }
            Ok(())
        })?;
        let blanks = || cells.iter().map(|cell| cell.is_blank).collect();
        self.blanks.extend(std::iter::repeat_with(blanks).take(self.others.len() - known));
        Ok(cells)
    }

    /// Each object spells its keys for itself, so one may have a slip that the others do not.
    fn warn_of_slips(&self, shape: &Shape, fields: &[Option<usize>], review: &mut Review) {
        let is_ignored =
            |key: &Cell| shape.sheet.ignore.named.iter().any(|it| simplified(&it.text) == simplified(&key.text));
        for (key, blanks) in
            self.others.iter().zip(&self.blanks).filter(|(key, _)| !is_ignored(key)).take(limits::FIELDS)
        {
            let lacks = |at: &usize| blanks[*at] && fields[*at].is_some();
            let lacking: Vec<&Wanted> = (0..fields.len()).filter(lacks).map(|at| &shape.columns[at]).collect();
            if let Some(meant) = meant_by(&key.text, &lacking).map(|at| lacking[at]) {
                let title = format!("the key `{}` matches no field of `{}`", key.text, shape.record);
                let label = format!("did you mean `{}`? This object has none", meant.heading());
                let advice = format!("if not, end the table's line in the rules with `ignore \"{}\"`", key.text);
                review.remarks.push(Diagnostic::warning(title).at(key.span, label).note(advice));
                review.unused.retain(|unused| *unused != key.text);
            }
        }
    }
}

/// The items of a cell that holds a list, or `None` if it holds something else.
pub fn items(cell: &Cell, are_texts: bool) -> Option<Result<Vec<Cell>, Diagnostic>> {
    let (list, mut items) = (Json { text: &cell.text, span: cell.span }, Vec::new());
    let mut keep = |item: Json| item.cell(are_texts).map(|item| items.push(item));
    (cell.is_typed && list.is_list()).then(|| list.each_item(&mut keep)).map(|read| read.map(|()| items))
}

/// Such as "object 3, at `speed.fly`". Objects are counted from 1 in the first list on the way, without its nulls.
pub fn position(text: &str, span: Span) -> Option<String> {
    let (mut around, mut number, mut keys) = (Json::whole(text, Span { start: 0, ..span }).ok()?, None, Vec::new());
    let holds = |value: &Json| value.span.start <= span.start && span.end <= value.span.end;
    for _ in 0..limits::TYPE_DEPTH {
        let (mut inner, mut count) = (None, 0);
        let read = match number {
            None if around.is_list() => around.each_item(|item| {
                count += usize::from(!item.is_null());
                if holds(&item) {
                    (inner, number) = (Some(item), Some(count));
                }
                Ok(())
            }),
            _ if around.is_object() => around.each_member(|key, value| {
                if holds(&value) {
                    inner = Some(value);
                    keys.extend(number.map(|_| key.text));
                }
                Ok(())
            }),
            _ => break,
        };
        let Some(inner) = inner.filter(|_| read.is_ok()) else { break };
        around = inner;
    }
    Some(if keys.is_empty() {
        format!("object {}", number?)
    } else {
        format!("object {}, at `{}`", number?, keys.join("."))
    })
}
