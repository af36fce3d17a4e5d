//! Lines that could be rows of their table, or could be something else. Only the designer knows, so each is an error
//! until it starts with `# `, or the table's `keep` names it.

use rustc_hash::FxHashSet;

use super::cell::is_unticked;
use super::columns::{Column, Line};
use super::totals::Totals;
use super::{Cell, error_code, shortened};
use crate::spelling::simplified;
use crate::syntax::ast::Keep;
use crate::syntax::text_literal;
use crate::{Diagnostic, limits};

/// What else a line could be, and the cell by which `keep` can name it.
type Doubt<'l> = (&'static str, &'l Cell);

pub fn doubts(lines: &[Line], columns: &[Column], keep: &Keep) -> Vec<Diagnostic> {
    let Keep::Named(kept) = keep else { return Vec::new() };
    let kept: FxHashSet<String> = kept.iter().map(|name| simplified(&name.text)).collect();
    let (usual, mut totals, mut found) = (Usual::of(lines, columns), Totals::new(lines, columns), Vec::new());
    for (at, line) in lines.iter().enumerate() {
        let doubt = usual.stray(line, columns).or_else(|| Some(("sum up the other rows", totals.label(at)?)));
        let doubt = doubt.filter(|(_, label)| !kept.contains(&simplified(&label.text)));
        totals.pass(at, doubt.is_none());
        found.extend(doubt.and_then(|doubt| refusal(doubt, line, columns, !kept.is_empty())));
        if found.len() > limits::MISTAKES {
            break;
        }
    }
    found
}

fn refusal((other, label): Doubt, line: &Line, columns: &[Column], has_keep: bool) -> Option<Diagnostic> {
    let name = text_literal(&label.text);
    let keep = match has_keep {
        true => format!("add `{name}` to the table's `keep`"),
        false => format!("end the table's line in the rules with `keep {name}`"),
    };
    let title = format!("`{}` could be a row, or could {other}", shortened(&label.text));
    // A mark counts in the first cell that is read, wherever the label is.
    let (_, first) = line.filled(columns).next()?;
    let error =
        Diagnostic::error(title).at(first.span, "if it is not a row, start this cell with `# `, or delete the row");
    Some(error.note(format!("if it is a row, {keep}")))
}

/// What a table's rows are like, for a line to stand out against.
struct Usual {
    /// For each column, whether it is of checkboxes. A spreadsheet fills those in on every line, whatever else is there.
    is_of_boxes: Vec<bool>,
    /// The most cells that a line has filled in, besides those.
    fullest: usize,
    has_plain_names: bool,
}

impl Usual {
    fn of(lines: &[Line], columns: &[Column]) -> Usual {
        let is_box = |text: &str| text.len() > 3 && text.bytes().all(|letter| letter.is_ascii_uppercase());
        let is_of_boxes = |at: usize| columns[at].is_bool() && lines.iter().all(|line| is_box(&line.cells[at].text));
        let is_of_boxes: Vec<bool> = (0..columns.len()).map(is_of_boxes).collect();
        let filled = |line: &Line| {
            (0..columns.len())
                .filter(|at| columns[*at].is_used && !is_of_boxes[*at] && !line.cells[*at].text.is_empty())
                .count()
        };
        let name = columns.iter().position(Column::is_name);
        Usual {
            fullest: lines.iter().map(filled).max().unwrap_or(0),
            has_plain_names: name.is_some_and(|at| lines.iter().any(|line| !is_like_a_comment(&line.cells[at].text))),
            is_of_boxes,
        }
    }

    fn stray<'l>(&self, line: &'l Line, columns: &'l [Column]) -> Option<Doubt<'l>> {
        // It is no row as it stands, and the message about its blank cell says how to make it a remark.
        if line.is_incomplete(columns) {
            return None;
        }
        let name = columns.iter().position(Column::is_name).map(|at| &line.cells[at]);
        let cells = (0..columns.len()).filter(|at| columns[*at].is_used && !line.cells[*at].text.is_empty());
        let mut typed = cells.filter(|at| !(self.is_of_boxes[*at] && is_unticked(&line.cells[*at].text)));
        match (typed.next(), typed.next()) {
            // In a table of nothing but checkboxes, that is a row like any other.
            (None, _) if self.fullest > 0 => Some(("be an empty line with checkboxes", line.filled(columns).next()?.1)),
            (Some(only), None) if self.fullest > 1 => {
                let is_plain_value = name.is_none() && (columns[only].is_number() || columns[only].is_bool());
                // Where all the rest may be `none`, a name alone is what a row often is.
                let mut others = (0..columns.len()).filter(|at| *at != only && columns[*at].is_used);
                let is_all_none =
                    others.all(|at| line.cells[at].beyond == 0 && columns[at].wanted.is_some_and(|it| it.is_optional));
                let is_row = columns[only].is_name()
                    && (is_all_none || line.has_dashes)
                    && line.cells[only].text.contains(char::is_alphanumeric);
                (!is_plain_value && !is_row).then_some(("be a section's label or a remark", &line.cells[only]))
            }
            _ => Some(("be a remark", name.filter(|name| self.has_plain_names && is_like_a_comment(&name.text))?)),
        }
    }
}

/// As when `#Imp` or `// Imp` is meant to take a row out. `#1 Fan` is a name.
fn is_like_a_comment(name: &str) -> bool {
    let is_hashed = name.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()));
    (is_hashed && !error_code(name)) || name.starts_with("//")
}
