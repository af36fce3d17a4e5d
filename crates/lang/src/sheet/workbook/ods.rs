//! OpenDocument's workbooks, as LibreOffice saves them.

use super::grid::{Content, Grid};
use super::xml::{Attributes, LONGEST_TEXT, Part, append};
use super::{Package, Result, Room, Tab};
use crate::sheet::{error_code, number};

pub const CONTENT: &str = "content.xml";

#[derive(Default)]
struct Cell {
    kind: String,
    is_error: bool,
    value: Option<String>,
    formula: Option<String>,
    /// Its paragraphs, if it has any.
    shown: Option<String>,
    repeats: u32,
    /// The rows and the columns that it is merged over.
    spans: (u32, u32),
}

fn count(text: &str) -> u32 {
    text.parse::<u64>().map_or(1, |count| count.clamp(1, u32::MAX.into()) as u32)
}

/// Whether 5 shows as 5%. A percent format of the user's own is saved as a plain number too, but shows it as 500%.
fn is_unscaled(number: &str, shown: &str) -> bool {
    let is_near = |share: f64| number.parse().is_ok_and(|number: f64| (0.5..=2.0).contains(&(100.0 * share / number)));
    number::readings(shown).all(is_near) && number::is_number(shown)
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
                "number-columns-repeated" => cell.repeats = count(&value),
                "number-rows-spanned" => cell.spans.0 = count(&value),
                "number-columns-spanned" => cell.spans.1 = count(&value),
                _ => {}
            }
        }
        cell
    }

    fn written(&self) -> Result<String> {
        let shown = self.shown.as_deref().unwrap_or_default();
        match (&*self.kind, self.value.as_deref(), &self.formula) {
            (.., Some(_)) if error_code(shown) && !shown.starts_with("##") => Content::Other(shown),
            _ if self.is_error => Content::Other("#ERROR!"),
            (_, None, Some(formula)) if self.shown.is_none() => Content::Other(formula),
            ("float", Some(number), _) if shown.ends_with('%') && is_unscaled(number, shown) => {
                Content::Percent(number)
            }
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

pub fn tabs(package: &mut Package, room: &mut Room) -> Result<Vec<Tab>> {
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
                let written = if tag == "table-cell" { own.written()? } else { String::new() };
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
            (Part::Open("table-row", tag), None) => {
                (rows, at.1) = (tag.get("number-rows-repeated").map_or(1, |it| count(&it)), 0)
            }
            (Part::Close("table-row"), None) => at.0 = at.0.saturating_add(rows),
            (Part::Open("table", tag), None) => (name, at) = (tag.get("name").unwrap_or_default().into(), (0, 0)),
            (Part::Close("table"), None) => {
                room.take(1, 100 + name.len())?;
                tabs.push(Tab { name: std::mem::take(&mut name), text: std::mem::take(&mut grid).text(room)? });
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(tabs)
}
