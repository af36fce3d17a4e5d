//! One line about all the columns of a pack's sheets that its rules do not use.

use rustc_hash::FxHashSet;

use super::{Sheet, shortened};
use crate::{Diagnostic, Sources};

/// So many columns and sheets are named.
const MOST_COLUMNS: usize = 5;
const MOST_SHEETS: usize = 3;

/// Several tables may read one sheet, and a column is used if any of them uses it.
pub fn unused_columns(sheets: &[&Sheet], sources: &Sources) -> Option<Diagnostic> {
    let file = |sheet: &Sheet| sheet.headings.first().map_or("", |heading| sources.name(heading.span));
    let used = sheets.iter().flat_map(|it| it.fields.iter().flatten().map(|at| (file(it), &*it.headings[*at].text)));
    let mut seen: FxHashSet<(&str, &str)> = used.collect();
    let all = sheets.iter().flat_map(|sheet| sheet.unused.iter().map(|heading| (file(sheet), &**heading)));
    let unused: Vec<(&str, &str)> = all.filter(|column| seen.insert(*column)).collect();
    let mut files: Vec<&str> = unused.iter().map(|(file, _)| *file).collect();
    files.dedup();
    let columns = some_of(unused.iter().map(|(_, heading)| format!("`{}`", shortened(heading))), MOST_COLUMNS)?;
    let (files, s) =
        (some_of(files.into_iter().map(String::from), MOST_SHEETS)?, if unused.len() > 1 { "s" } else { "" });
    let advice = "if that is meant, end the table's line with `ignore others`";
    Some(Diagnostic::warning(
        format!("the rules do not use the column{s} {columns} of {files}; {advice}").replace('\n', " "),
    ))
}

fn some_of(mut all: impl Iterator<Item = String>, most: usize) -> Option<String> {
    let mut shown: Vec<String> = all.by_ref().take(most).collect();
    shown.extend(Some(all.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    let last = shown.pop()?;
    Some(if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) })
}
