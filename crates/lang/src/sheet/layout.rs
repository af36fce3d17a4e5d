//! Finds a table in its sheet: the separator, the row of headings, and the rows under it.
//!
//! The headings are the row near the top that names the most of what the rules want, under whichever separator lets it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::columns::{Column, Line, Shape, Wanted};
use super::csv::{Row, Rows, declared_separator, letters, misquoted};
use super::headings::Review;
use super::{Cell, Dialect, Marks, Sheet, doubts, error_code, first_release, lettered, strays};
use crate::spelling::simplified;
use crate::stored::Origin;
use crate::suggest::{self, counted, grouped};
use crate::{Diagnostic, Span, limits};

/// The room that a pack's sheets still have.
pub struct Left {
    pub rows: usize,
    pub cells: usize,
}

impl Left {
    /// Makes room for the row at `span`, of so many cells.
    pub(super) fn take_row(&mut self, cells: usize, span: Span) -> Result<(), Diagnostic> {
        let too_large = |what: &str, limit: usize| {
            Diagnostic::error("this sheet is too large")
                .at(span, format!("the limit is {} {what} in all of a pack's sheets", grouped(limit as u64)))
        };
        self.cells = self.cells.checked_sub(cells).ok_or_else(|| too_large("cells", limits::CELLS))?;
        self.rows = self.rows.checked_sub(1).ok_or_else(|| too_large("rows", limits::ROWS))?;
        Ok(())
    }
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
    /// Whether it is a row of letters, which is not in the file.
    is_made_up: bool,
    goes_by_letters: bool,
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
        let names: FxHashSet<String> = self.columns.iter().map(|wanted| simplified(wanted.heading())).collect();
        let spellings = self.spellings();
        let is_wanted = |text: &str| !spellings.fields_for(text).is_empty();
        let score = |at: usize| {
            // Under a heading of two rows, a blank has its column's name above it.
            let upper = |column: usize| top[..at].last().map(|above| above.text(column)).filter(|it| is_wanted(it));
            let heading =
                |column: usize| Some(top[at].text(column)).filter(|own| !own.is_empty()).or_else(|| upper(column));
            let columns = side.map_or(0, |side| side + 1)..top[at].cells.len();
            let texts: FxHashSet<String> = columns.filter_map(heading).map(simplified).collect();
            let may_slip = texts.len().max(names.len()) <= MOST_COMPARED;
            let is_near = |text: &str| may_slip && suggest::nearest(text, names.iter().map(String::as_str)).is_some();
            let points = |text: &String| match () {
                _ if names.contains(text) => 4,
                _ if is_wanted(text) => 3,
                _ => 2 * usize::from(is_near(text)),
            };
            texts.iter().map(points).sum::<usize>()
        };
        let (row, score) =
            (0..top.len()).map(score).enumerate().rev().max_by_key(|(_, score)| *score).unwrap_or_default();
        Head { dialect, top, row, side, score, is_made_up: false, goes_by_letters: false }
    }

    fn head_of_letters(&self, Head { dialect, mut top, .. }: Head, span: Span) -> Head {
        let score = 1 + self.cells_that_fit(&top);
        let is_made_up = !self.is_row_of_names(&top[0]);
        if is_made_up {
            top.insert(0, lettered::row_of_letters(&top, span));
        }
        Head { dialect, top, row: 0, side: None, score, is_made_up, goes_by_letters: true }
    }

    /// The columns that have headings, and each field's among them. One under a heading of two rows may have its name in
    /// the upper, and one with no heading goes by its letter if a field calls it that.
    fn headed(&self, head: &Head) -> Result<(Vec<Column<'_>>, Vec<Option<usize>>), Diagnostic> {
        let (own, above, spellings) = (&head.top[head.row], head.top[..head.row].last(), self.spellings());
        let wanted = |cell: &Cell| spellings.fields_for(&cell.text).first().map(|(field, _)| &self.columns[*field]);
        let is_taken = |text: &str| own.filled().any(|other| simplified(&other.text) == simplified(text));
        let lettered: FxHashSet<usize> =
            self.columns.iter().filter_map(|it| it.letter().filter(|_| !is_taken(it.heading()))).collect();
        let columns = (head.side.unwrap_or(0)..own.cells.len()).filter_map(|position| {
            let upper =
                above.and_then(|row| row.cells.get(position)).filter(|it| wanted(it).is_some() && !is_taken(&it.text));
            let is_side = head.side == Some(position);
            let heading = own.cells.get(position).filter(|cell| !cell.text.is_empty() || is_side).or(upper).cloned();
            let letter =
                || lettered.contains(&position).then(|| Cell::new(&letters(position), own.cells[position].span));
            let heading = heading.or_else(letter)?;
            let wanted = wanted(&heading).filter(|_| !is_side && self.rows.is_some());
            Some(Column { position, wanted, is_used: is_side || wanted.is_some(), drops_dashes: false, heading })
        });
        let mut columns: Vec<Column> = columns.collect();
        let fields = match head.goes_by_letters {
            _ if self.rows.is_some() => Vec::new(),
            true => {
                self.columns.iter().map(|it| columns.iter().position(|own| Some(own.position) == it.letter())).collect()
            }
            false => self.fields_in(&columns)?,
        };
        self.claim(&mut columns, &fields);
        Ok((columns, fields))
    }

    /// Notes in each column what the fields want of it.
    pub(super) fn claim<'w>(&'w self, columns: &mut [Column<'w>], fields: &[Option<usize>]) {
        let claims = || self.columns.iter().zip(fields).filter_map(|(wanted, at)| Some((wanted, (*at)?)));
        for (wanted, at) in claims() {
            columns[at].is_used = true;
            columns[at].wanted.get_or_insert(wanted);
        }
        columns.iter_mut().for_each(|it| it.drops_dashes = it.wanted.is_some_and(Wanted::drops_dashes));
        claims().for_each(|(wanted, at)| columns[at].drops_dashes &= wanted.drops_dashes());
    }
}

/// `usual` is the separator that the file's name suggests. Gives the dialect too if it fails, to say where.
pub fn lay_out(
    text: &str,
    span: Span,
    usual: Dialect,
    shape: &Shape,
    left: &mut Left,
) -> (Dialect, Result<Sheet, Diagnostic>) {
    let separators = match declared_separator(text) {
        _ if usual.is_workbook() => vec![usual.separator],
        Some((declared, _)) => vec![declared],
        None => {
            [usual.separator].into_iter().chain(b",;\t|".iter().copied().filter(|it| *it != usual.separator)).collect()
        }
    };
    let heads = || separators.iter().map(|&separator| shape.head(text, span, Dialect { separator, ..usual }));
    let has_no_headings = shape.may_go_by_letters() && !heads().any(|it| shape.has_headings(&it.top));
    let heads =
        heads().map(|it| if has_no_headings && !it.top.is_empty() { shape.head_of_letters(it, span) } else { it });
    let head =
        heads.reduce(|best, next| if next.score > best.score { next } else { best }).expect("there is a separator");
    (head.dialect, read(text, span, &head, shape, left))
}

fn read(text: &str, span: Span, head: &Head, shape: &Shape, left: &mut Left) -> Result<Sheet, Diagnostic> {
    let mut rows = Rows::new(text, span, head.dialect).skip(head.row);
    let empty =
        || Diagnostic::error("this sheet is empty").at(span.part(0, 0), "it needs a row that names the columns");
    if !head.is_made_up {
        rows.next().ok_or_else(empty)??;
    }
    let (header, (columns, fields)) = (&head.top[head.row], shape.headed(head)?);
    if let Some(heading) = header.filled().find(|heading| error_code(&heading.text)) {
        let title = format!("this heading is the spreadsheet's error `{}`", heading.text);
        return Err(Diagnostic::error(title).at(heading.span, "mend it in the spreadsheet, and save again"));
    } else if head.score == 0 || columns.is_empty() {
        let names = suggest::listed(shape.columns.iter().map(Wanted::heading));
        let side = if shape.rows.is_some() { ", to the right of a column that names the rows" } else { "" };
        let label = format!("one of its first {TOP} rows must name the columns{side}: {names}");
        let error = Diagnostic::error("this sheet has none of the headings that it needs").at(header.span(), label);
        let advice = "a field can name its column by its heading, or by its letter if there are none, as in `hp: int from \"B\"`";
        return Err(if shape.rows.is_some() { error } else { error.note(advice) });
    } else if let Some(span) = header.misquoted {
        return Err(misquoted(span));
    }

    let (mut lines, unheaded) = lines(rows, head, (shape, &columns), left)?;
    let is_table = shape.rows.is_none();
    let headings: Vec<Cell> = columns.iter().map(|column| column.heading.clone()).collect();
    let mut review =
        if is_table { shape.review(&headings, &unheaded, &fields, head.dialect.format) } else { Review::default() };
    match shape.origin {
        // It is not known what the rows are until the columns are right.
        _ if review.has_errors() => {}
        Origin::Author => {
            review.remarks.extend(strays::above(&head.top[..head.row], &columns));
            review.remarks.extend(if is_table {
                doubts::doubts(&lines, &columns, &shape.sheet.keep)
            } else {
                Vec::new()
            });
            review.remarks.extend(strays::lost_percent_signs(&lines, &columns, is_table));
        }
        Origin::FirstRelease if is_table => first_release::leave_out_totals(&mut lines, &columns),
        Origin::FirstRelease => {}
    }
    let Review { mut remarks, unused } = review;
    let beside_a_chart = unheaded.first().filter(|_| !is_table);
    remarks.extend(
        beside_a_chart.map(|it| Diagnostic::warning("this cell's column has no heading").at(it.span, "it is left out")),
    );
    let rows: Vec<Vec<Cell>> = lines.into_iter().map(|line| line.cells).collect();
    let marks = Marks::of(&rows, &columns)?;
    Ok(Sheet { headings, rows, fields, unused, dialect: head.dialect, marks, remarks, stored: None })
}

/// The lines that could be rows. Also gives, under its letter, the first cell of each column that has no heading.
fn lines(
    rows: impl Iterator<Item = Result<Row, Diagnostic>>,
    head: &Head,
    (shape, columns): (&Shape, &[Column]),
    left: &mut Left,
) -> Result<(Vec<Line>, Vec<Cell>), Diagnostic> {
    let mut is_headed = vec![false; limits::COLUMNS];
    columns.iter().for_each(|column| is_headed[column.position] = true);
    let (header, mut lines, mut unheaded) = (&head.top[head.row], Vec::new(), BTreeMap::new());
    let others_fit = head.top[head.row + 1..].iter().any(|row| row.cells.len() <= header.cells.len());
    for row in rows {
        let row = row?;
        if strays::is_comment(&row, columns)? {
            continue;
        } else if let Some(span) = row.misquoted {
            return Err(misquoted(span));
        } else if !head.dialect.is_workbook() {
            refuse_slipped(&row, header.cells.len(), head.dialect, others_fit)?;
        }
        if let Some(doubt) = (head.is_made_up && lines.is_empty()).then(|| shape.doubtful_first_row(&row)).flatten() {
            return Err(doubt);
        }
        let is_used = |column: &Column| column.is_used && !row.text(column.position).is_empty();
        let is_repeat = columns.iter().all(|column| row.text(column.position) == header.text(column.position));
        if is_repeat || !columns.iter().any(is_used) {
            continue;
        }
        let beside = || {
            let cells = row.cells.iter().enumerate().skip(head.side.unwrap_or(0));
            cells.filter(|(at, cell)| !is_headed[*at] && !cell.text.is_empty())
        };
        let line = Line {
            cells: columns.iter().map(|column| column.read(row.cell(column.position))).collect(),
            number: row.number,
            has_dashes: columns
                .iter()
                .any(|it| it.drops_dashes && row.cells.get(it.position).is_some_and(Cell::is_dash)),
            margin: beside().next().map(|(_, cell)| Box::new(cell.clone())),
        };
        // A column of checkboxes runs on below the last row.
        if line.has_only_unticked_boxes(columns) && line.is_incomplete(columns) {
            continue;
        }
        left.take_row(columns.len().max(shape.columns.len()), row.span())?;
        beside().for_each(|(at, cell)| _ = unheaded.entry(at).or_insert_with(|| Cell::new(&letters(at), cell.span)));
        lines.push(line);
    }
    Ok((lines, unheaded.into_values().collect()))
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
