//! Finds a table in its sheet: the separator, the row of headings, and the rows under it.
//!
//! The headings are the row near the top that names the most of what the rules want, under whichever separator lets it.

use rustc_hash::FxHashSet;

use super::columns::{Column, Line, Shape, Wanted};
use super::csv::{Row, Rows, declared_separator, misquoted};
use super::{Cell, Dialect, Marks, Sheet, doubts, error_code, first_release, strays};
use crate::spelling::simplified;
use crate::stored::Origin;
use crate::suggest::{self, counted, grouped};
use crate::{Diagnostic, Span, limits};

/// The room that a pack's sheets still have.
pub struct Left {
    pub rows: usize,
    pub cells: usize,
}

/// The headings are among this many rows that are not blank.
const TOP: usize = 100;
/// A heading may be a slip for a field's name only if there are few enough of both to compare them all.
const MOST_COMPARED: usize = 200;

struct Head {
    dialect: Dialect,
    top: Vec<Row>,
    /// Which of those it is.
    row: usize,
    /// A chart's column of row headings.
    side: Option<usize>,
    score: usize,
}

impl Shape<'_> {
    fn head(&self, text: &str, span: Span, dialect: Dialect) -> Head {
        let top: Vec<Row> = Rows::new(text, span, dialect).map_while(Result::ok).take(TOP).collect();
        let side = self.rows.as_ref().map(|names| {
            let names: FxHashSet<String> = names.iter().map(|name| simplified(name)).collect();
            let count = |column: usize| {
                top.iter().filter_map(|row| names.get(&simplified(row.text(column)))).collect::<FxHashSet<_>>().len()
            };
            (0..TOP).rev().max_by_key(|column| count(*column)).unwrap_or(0)
        });
        let names: FxHashSet<String> = self.columns.iter().map(|wanted| simplified(wanted.name)).collect();
        let score = |at: usize| {
            // Under a heading of two rows, a blank has its column's name above it.
            let upper = |column: usize| {
                top[..at].last().map(|above| above.text(column)).filter(|it| names.contains(&simplified(it)))
            };
            let heading =
                |column: usize| Some(top[at].text(column)).filter(|own| !own.is_empty()).or_else(|| upper(column));
            let columns = side.map_or(0, |side| side + 1)..top[at].cells.len();
            let texts: FxHashSet<String> = columns.filter_map(heading).map(simplified).collect();
            let may_slip = texts.len().max(names.len()) <= MOST_COMPARED;
            let is_near = |text: &str| may_slip && suggest::nearest(text, names.iter().map(String::as_str)).is_some();
            texts.iter().map(|text| if names.contains(text) { 2 } else { usize::from(is_near(text)) }).sum::<usize>()
        };
        let (row, score) =
            (0..top.len()).map(score).enumerate().rev().max_by_key(|(_, score)| *score).unwrap_or_default();
        Head { dialect, top, row, side, score }
    }

    /// The columns that have headings. One under a heading of two rows may have its name in the upper.
    fn headed(&self, head: &Head) -> Vec<Column<'_>> {
        let names: rustc_hash::FxHashMap<String, &Wanted> =
            self.columns.iter().map(|it| (simplified(it.name), it)).collect();
        let (own, above) = (&head.top[head.row], head.top[..head.row].last());
        let wanted = |cell: &Cell| names.get(&simplified(&cell.text)).copied();
        let is_taken = |cell: &Cell| own.filled().any(|other| simplified(&other.text) == simplified(&cell.text));
        let columns = (head.side.unwrap_or(0)..own.cells.len()).filter_map(|position| {
            let upper =
                above.and_then(|row| row.cells.get(position)).filter(|it| wanted(it).is_some() && !is_taken(it));
            let heading = own.cells.get(position).filter(|cell| !cell.text.is_empty() || head.side == Some(position));
            let heading = heading.or(upper)?.clone();
            let is_side = head.side == Some(position);
            let wanted = wanted(&heading).filter(|_| !is_side);
            Some(Column { position, wanted, is_used: is_side || wanted.is_some(), heading })
        });
        columns.collect()
    }
}

/// `usual` is the separator that the file's name suggests. Gives the dialect too if it fails, to say where.
pub fn lay_out(
    text: &str,
    span: Span,
    usual: Dialect,
    (shape, origin): (&Shape, Origin),
    left: &mut Left,
) -> (Dialect, Result<Sheet, Diagnostic>) {
    let separators = match declared_separator(text) {
        _ if usual.is_workbook => vec![usual.separator],
        Some((declared, _)) => vec![declared],
        None => {
            [usual.separator].into_iter().chain(b",;\t|".iter().copied().filter(|it| *it != usual.separator)).collect()
        }
    };
    let heads = separators.into_iter().map(|separator| shape.head(text, span, Dialect { separator, ..usual }));
    let head =
        heads.reduce(|best, next| if next.score > best.score { next } else { best }).expect("there is a separator");
    (head.dialect, read(text, span, &head, (shape, origin), left))
}

fn read(
    text: &str,
    span: Span,
    head: &Head,
    (shape, origin): (&Shape, Origin),
    left: &mut Left,
) -> Result<Sheet, Diagnostic> {
    let mut all = Rows::new(text, span, head.dialect).skip(head.row);
    let empty =
        || Diagnostic::error("this sheet is empty").at(span.part(0, 0), "it needs a row that names the columns");
    let header = all.next().ok_or_else(empty)??;
    let columns = shape.headed(head);
    if let Some(heading) = header.filled().find(|heading| error_code(&heading.text)) {
        let title = format!("this heading is the spreadsheet's error `{}`", heading.text);
        return Err(Diagnostic::error(title).at(heading.span, "mend it in the spreadsheet, and save again"));
    } else if head.score == 0 || columns.is_empty() {
        let names = suggest::listed(shape.columns.iter().map(|wanted| wanted.name));
        let side = if shape.rows.is_some() { ", to the right of a column that names the rows" } else { "" };
        let label = format!("one of its first {TOP} rows must name the columns{side}: {names}");
        return Err(Diagnostic::error("this sheet has none of the headings that it needs").at(header.span(), label));
    }

    let mut is_headed = vec![false; limits::COLUMNS];
    columns.iter().for_each(|column| is_headed[column.position] = true);
    let mut lines = Vec::new();
    let others_fit = head.top[head.row + 1..].iter().any(|row| row.cells.len() <= header.cells.len());
    for row in [Ok(header)].into_iter().chain(all) {
        let (row, header) = (row?, &head.top[head.row]);
        if row.number != header.number && strays::is_comment(&row, &columns)? {
            continue;
        } else if let Some(span) = row.misquoted {
            return Err(misquoted(span));
        } else if !head.dialect.is_workbook {
            refuse_slipped(&row, header.cells.len(), head.dialect, others_fit)?;
        }
        let is_used = |column: &Column| column.is_used && !row.text(column.position).is_empty();
        let is_repeat = columns.iter().all(|column| row.text(column.position) == header.text(column.position));
        if is_repeat || !columns.iter().any(is_used) {
            continue;
        }
        let mut unheaded = row.cells.iter().zip(&is_headed).skip(head.side.unwrap_or(0));
        let margin = unheaded.find(|(cell, is_headed)| !**is_headed && !cell.text.is_empty());
        let line = Line {
            cells: columns.iter().map(|column| row.cell(column.position)).collect(),
            number: row.number,
            margin: margin.map(|(cell, _)| Box::new(cell.clone())),
        };
        // A column of checkboxes runs on below the last row.
        if line.has_only_unticked_boxes(&columns) && line.is_incomplete(&columns) {
            continue;
        }
        let too_large = |what: &str, limit: usize| {
            Diagnostic::error("this sheet is too large")
                .at(row.span(), format!("the limit is {} {what} in all of a pack's sheets", grouped(limit as u64)))
        };
        let size = columns.len().max(shape.columns.len());
        left.cells = left.cells.checked_sub(size).ok_or_else(|| too_large("cells", limits::CELLS))?;
        left.rows = left.rows.checked_sub(1).ok_or_else(|| too_large("rows", limits::ROWS))?;
        lines.push(line);
    }
    let is_table = shape.rows.is_none();
    let mut remarks = Vec::new();
    match origin {
        Origin::Author => {
            remarks.extend(strays::above(&head.top[..head.row], &columns));
            remarks.extend(if is_table { doubts::doubts(&lines, &columns, shape.keep) } else { Vec::new() });
            remarks.extend(strays::lost_percent_signs(&lines, &columns, is_table));
        }
        Origin::FirstRelease if is_table => first_release::leave_out_totals(&mut lines, &columns),
        Origin::FirstRelease => {}
    }
    let margin = lines.iter().find_map(|line| line.margin.as_ref());
    remarks.extend(
        margin.map(|it| Diagnostic::warning("this cell's column has no heading").at(it.span, "it is left out")),
    );
    let rows: Vec<Vec<Cell>> = lines.into_iter().map(|line| line.cells).collect();
    let marks = Marks::of(&rows, &columns)?;
    let headings = columns.into_iter().map(|column| column.heading).collect();
    Ok(Sheet { headings, rows, dialect: head.dialect, marks, remarks, stored: None })
}

/// A row that is too long has most likely slipped, and its numbers would be misread.
fn refuse_slipped(row: &Row, width: usize, dialect: Dialect, others_fit: bool) -> Result<(), Diagnostic> {
    let is_split_number = |pair: &[Cell]| {
        let are_digits = pair.iter().all(|cell| cell.text.bytes().all(|byte| byte.is_ascii_digit()));
        are_digits && (1..=3).contains(&pair[0].text.len()) && pair[1].text.len() == 3
    };
    let spills = row.cells.iter().skip(width).any(|cell| !cell.text.is_empty());
    let may_hide_it = others_fit && dialect.separator == b',' && row.cells.windows(2).any(is_split_number);
    if row.cells.len() <= width || !(spills || may_hide_it) {
        return Ok(());
    }
    let title =
        format!("this row has {}, but the sheet has {}", counted(row.cells.len(), "cell"), counted(width, "column"));
    let name = match dialect.separator {
        b'\t' => "tab".into(),
        other => format!("`{}`", char::from(other)),
    };
    let label = format!("a cell with a {name} in it needs double quotes, and every column needs a heading");
    Err(Diagnostic::error(title).at(row.span(), label))
}
