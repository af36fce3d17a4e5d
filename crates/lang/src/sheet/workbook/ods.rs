//! OpenDocument's workbooks, as LibreOffice saves them.

use super::grid::{Content, Grid};
use super::percents::Formats;
use super::xml::{Attributes, LONGEST_TEXT, Part, append};
use super::{LOCKED, Package, Result, Room, Tab};
use crate::sheet::error_code;
use crate::stored::Origin;

const CONTENT: &str = "content.xml";
const STYLES: &str = "styles.xml";
const MANIFEST: &str = "META-INF/manifest.xml";
/// All the rest, in a workbook that is encrypted as one piece.
const ENCRYPTED: &str = "encrypted-package";

#[derive(Default)]
struct Cell {
    kind: String,
    is_error: bool,
    value: Option<String>,
    formula: Option<String>,
    style: Option<String>,
    /// Its paragraphs, if it has any.
    shown: Option<String>,
    repeats: u32,
    /// The rows and the columns that it is merged over.
    spans: (u32, u32),
}

fn count(text: &str) -> u32 {
    text.parse::<u64>().map_or(1, |count| count.clamp(1, u32::MAX.into()) as u32)
}

impl Cell {
    fn of(tag: Attributes) -> Cell {
        let mut cell = Cell { repeats: 1, spans: (1, 1), ..Cell::default() };
        for (name, value) in tag.each() {
            match name {
                "value-type" if value == "error" => cell.is_error = true,
                "value-type" => cell.kind = value.into(),
                "value" | "boolean-value" | "date-value" | "time-value" | "string-value" => {
                    cell.value = Some(value.into())
                }
                "formula" => cell.formula = Some(format!("={}", value.split_once('=').unwrap_or_default().1)),
                "style-name" => cell.style = Some(value.into()),
                "number-columns-repeated" => cell.repeats = count(&value),
                "number-rows-spanned" => cell.spans.0 = count(&value),
                "number-columns-spanned" => cell.spans.1 = count(&value),
                _ => {}
            }
        }
        cell
    }

    /// `usual` is the style of a cell in its place that has none of its own.
    fn written(&self, formats: &Formats, usual: Option<&str>) -> Result<String> {
        let shown = self.shown.as_deref().unwrap_or_default();
        let style = self.style.as_deref().or(usual);
        match (&*self.kind, self.value.as_deref(), &self.formula) {
            (.., Some(_)) if error_code(shown) && !shown.starts_with("##") => Content::Other(shown),
            _ if self.is_error => Content::Other("#ERROR!"),
            (_, None, Some(formula)) if self.shown.is_none() => Content::Other(formula),
            ("float", Some(number), _) if formats.only_adds_sign(number, shown, style) => Content::Percent(number),
            ("float" | "currency", Some(number), _) => Content::Number(number),
            ("percentage", Some(number), _) => Content::Percentage(number),
            ("boolean", Some(truth), _) => Content::Other(if matches!(truth, "true" | "1") { "TRUE" } else { "FALSE" }),
            ("date", Some(date), _) => Content::Other(date),
            ("time", Some(time), _) => {
                let clock = time.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":");
                return Content::Other(&clock).written();
            }
            (_, value, _) => Content::Text(value.filter(|value| !value.is_empty()).unwrap_or(shown)),
        }
        .written()
    }
}

pub fn is_one(package: &Package) -> bool {
    package.has(CONTENT) || package.has(ENCRYPTED)
}

pub fn tabs(package: &mut Package, origin: Origin, room: &mut Room) -> Result<Vec<Tab>> {
    sheets(package, origin, room).map_err(|why| if is_locked(package) { LOCKED.into() } else { why })
}

fn is_locked(package: &mut Package) -> bool {
    let mut is_locked = package.has(ENCRYPTED);
    _ = package.walk(MANIFEST, |part| {
        is_locked |= matches!(part, Part::Open("encryption-data", _));
        Ok(())
    });
    is_locked
}

fn sheets(package: &mut Package, origin: Origin, room: &mut Room) -> Result<Vec<Tab>> {
    let mut formats = Formats::new(origin);
    if package.has(STYLES) {
        package.walk(STYLES, |part| formats.see(&part, room))?;
    }
    // The usual style of the cells in each run of columns, with the column after the run, and of those in the row.
    let (mut column_styles, mut row_style) = (Vec::<(u32, Option<String>)>::new(), None::<String>);
    let usual_style = |tag: Attributes| tag.get("default-cell-style-name").map(String::from);
    let (mut tabs, mut name, mut grid) = (Vec::new(), String::new(), Grid::default());
    let (mut at, mut rows, mut cell) = ((0u32, 0u32), 1, None::<Cell>);
    // How deep it is inside the cell, and inside one of the cell's own paragraphs. A comment's paragraphs lie deeper.
    let (mut depth, mut is_in_paragraph) = (0, false);
    package.walk(CONTENT, |part| {
        match (part, &mut cell) {
            (Part::Open(tag, attributes), Some(Cell { shown, .. })) => {
                depth += 1;
                is_in_paragraph |= depth == 1 && tag == "p";
                let more = match tag {
                    _ if !is_in_paragraph => return Ok(()),
                    "p" if shown.is_some() => "\n".into(),
                    "line-break" => "\n".into(),
                    "tab" => "\t".into(),
                    "s" => {
                        " ".repeat((attributes.get("c").map_or(1, |it| count(&it)) as usize).min(LONGEST_TEXT / 1024))
                    }
                    _ => String::new(),
                };
                append(shown.get_or_insert_default(), &more)?;
            }
            (Part::Text(text), Some(Cell { shown: Some(shown), .. })) if is_in_paragraph => append(shown, text)?,
            (Part::Close(_), Some(_)) if depth > 0 => {
                depth -= 1;
                is_in_paragraph &= depth > 0;
            }
            (Part::Close(tag), Some(own)) => {
                let column = column_styles.get(column_styles.partition_point(|(end, _)| *end <= at.1));
                let usual = row_style.as_deref().or_else(|| column?.1.as_deref());
                let written = if tag == "table-cell" { own.written(&formats, usual)? } else { String::new() };
                let last = |first: u32, count: u32| first.saturating_add(count - 1);
                for row in (at.0..=last(at.0, rows)).take_while(|_| !written.is_empty()) {
                    (at.1..=last(at.1, own.repeats)).try_for_each(|column| grid.put((row, column), &written, room))?;
                }
                if own.spans != (1, 1) {
                    grid.merge(at, (last(at.0, own.spans.0), last(at.1, own.spans.1)), room)?;
                }
                at.1 = at.1.saturating_add(own.repeats);
                cell = None;
            }
            (Part::Open("table-cell" | "covered-table-cell", tag), None) => cell = Some(Cell::of(tag)),
            (Part::Open("table-column", tag), None) => {
                let (start, style) = (column_styles.last().map_or(0, |(end, _)| *end), usual_style(tag));
                room.take(0, 32 + style.as_ref().map_or(0, String::len))?;
                let width = tag.get("number-columns-repeated").map_or(1, |it| count(&it));
                column_styles.push((start.saturating_add(width), style));
            }
            (Part::Open("table-row", tag), None) => {
                row_style = usual_style(tag);
                (rows, at.1) = (tag.get("number-rows-repeated").map_or(1, |it| count(&it)), 0)
            }
            (Part::Close("table-row"), None) => at.0 = at.0.saturating_add(rows),
            (Part::Open("table", tag), None) => (name, at) = (tag.get("name").unwrap_or_default().into(), (0, 0)),
            (Part::Close("table"), None) => {
                column_styles.clear();
                room.take(1, 100 + name.len())?;
                tabs.push(Tab { name: std::mem::take(&mut name), text: std::mem::take(&mut grid).text(room)? });
            }
            (part, None) => formats.see(&part, room)?,
            _ => {}
        }
        Ok(())
    })?;
    Ok(tabs)
}
