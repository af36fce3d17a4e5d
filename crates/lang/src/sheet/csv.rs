//! Reads comma- and tab-separated text.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Cell, Sheet};
use crate::suggest::counted;
use crate::{Diagnostic, Span};

pub fn read_csv(text: &str, span: Span, separator: u8) -> Result<Sheet, Diagnostic> {
    let mut rows = cells(text, span, separator)?.into_iter().filter(|row| row.iter().any(|cell| !cell.text.is_empty()));
    let Some(headings) = rows.next() else {
        return Err(
            Diagnostic::error("this sheet is empty").at(span.part(0, 0), "its first row should name the columns")
        );
    };
    let squared = |mut row: Vec<Cell>| {
        // A row that is too long has most likely slipped, and its numbers would be misread.
        let spills = row.iter().skip(headings.len()).any(|cell| !cell.text.is_empty());
        let last = row[row.len() - 1].span;
        if spills {
            let title = format!(
                "this row has {}, but there are {}",
                counted(row.len(), "cell"),
                counted(headings.len(), "column")
            );
            return Err(
                Diagnostic::error(title).at(row[0].span.to(last), "a cell with a comma in it needs double quotes")
            );
        }
        row.truncate(headings.len());
        let (span, missing) = (Span { start: last.end, ..last }, headings.len() - row.len());
        row.extend((1..=missing).map(|beyond| Cell { text: String::new(), span, beyond }));
        Ok(row)
    };
    let rows = rows.map(squared).collect::<Result<_, _>>()?;
    Ok(Sheet { headings, rows })
}

fn cells(text: &str, span: Span, separator: u8) -> Result<Vec<Vec<Cell>>, Diagnostic> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut content = vec![0; text.len() + 1];
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let (mut start, mut at, mut filled) = (0, 0, 0);
    loop {
        let (result, read, written) = reader.read_field(&text.as_bytes()[at..], &mut content[filled..]);
        (at, filled) = (at + read, filled + written);
        let record_end = match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::End => return Ok(rows),
            ReadFieldResult::Field { record_end } => record_end,
        };
        let raw = &text[start..at - usize::from(!record_end)];
        let trimmed = raw.trim();
        let lead = if trimmed.is_empty() {
            raw.len() - raw.trim_start_matches(['\r', '\n']).len()
        } else {
            raw.len() - raw.trim_start().len()
        };
        let lead = if record_end && trimmed.is_empty() { 0 } else { lead };
        let place = span.part(start + lead, start + lead + trimmed.len());
        if trimmed.starts_with('"') && (trimmed.len() == 1 || !trimmed.ends_with('"')) {
            let label = "a quoted cell starts and ends with \", with no blank before it";
            return Err(Diagnostic::error("this cell's quotes do not match").at(place, label));
        }
        // The reader leaves the quotes on a cell that has a blank before them.
        let kept = String::from_utf8_lossy(&content[..filled]);
        let unquoted = if raw.trim_start_matches(['\r', '\n']).starts_with([' ', '\t']) {
            kept.trim().trim_matches('"')
        } else {
            &kept
        };
        row.push(Cell { text: unquoted.trim().into(), span: place, beyond: 0 });
        (start, filled) = (at, 0);
        if record_end {
            rows.push(std::mem::take(&mut row));
        }
    }
}
