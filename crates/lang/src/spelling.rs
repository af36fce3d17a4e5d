//! When two spellings of a name are the same name.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// What a text can pick up on its way through other programs, and nobody can see.
pub fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{ad}')
}

/// Without the blanks at its ends, and with each accent joined to its letter, as a keyboard writes it.
pub fn tidied(text: &str) -> Cow<'_, str> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || is_invisible(letter));
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// A name without its case and blanks, in any script.
pub fn folded(text: &str) -> String {
    let mut folded = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        // By way of capitals, so that `ß` is `ss` and both Greek sigmas are one. The dot is that of Turkish `İ`.
        false => {
            let small = text.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
            small.collect::<String>().replace("i\u{307}", "i").replace('’', "'").nfc().collect()
        }
    };
    folded.retain(|letter| !letter.is_whitespace() && !is_invisible(letter));
    folded
}

/// The same without what joins its words, so that `Max HP` and `max-hp` match `max_hp`.
pub fn simplified(text: &str) -> String {
    const HYPHENS: [char; 3] = ['-', '‐', '–'];
    let mut words = text.split(HYPHENS);
    let mut before = words.next().unwrap_or_default();
    let mut simplified = folded(before);
    for after in words {
        // That of `A-` or `Sword -1` is a minus.
        let is_sign = after.starts_with(|it: char| it.is_ascii_digit()) && !before.ends_with(char::is_alphanumeric);
        if is_sign || before.trim().is_empty() || after.trim().is_empty() {
            simplified.push('-');
        }
        simplified += &folded(after);
        before = after;
    }
    simplified.retain(|letter| letter != '_');
    simplified
}

/// The same without any punctuation, so that `Sp. Atk` matches `sp_atk`.
pub fn unpunctuated(text: &str) -> String {
    let mut letters = folded(text);
    letters.retain(|letter| letter.is_alphanumeric() || unicode_normalization::char::is_combining_mark(letter));
    letters
}

/// The names of a table's rows, or of an enum's values.
#[derive(Debug, Default)]
pub struct RowNames {
    pub table: String,
    pub names: Vec<Arc<str>>,
    /// Of the names that only one row has.
    pub positions: FxHashMap<Arc<str>, usize>,
    namesakes: FxHashMap<Arc<str>, Vec<usize>>,
    /// By their simplified names.
    alike: OnceLock<FxHashMap<String, Vec<usize>>>,
}

impl RowNames {
    pub fn new(table: String, names: Vec<Arc<str>>) -> RowNames {
        let (mut positions, mut namesakes) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (row, name) in names.iter().enumerate() {
            if let Some(earlier) = positions.insert(name.clone(), row) {
                namesakes.entry(name.clone()).or_insert_with(|| vec![earlier]).push(row);
            }
        }
        namesakes.keys().for_each(|name| _ = positions.remove(name));
        RowNames { table, positions, namesakes, names, alike: OnceLock::new() }
    }

    /// The rows that have just this name.
    pub fn named(&self, name: &str) -> &[usize] {
        let only = self.positions.get(name).map(std::slice::from_ref);
        only.or_else(|| self.namesakes.get(name).map(Vec::as_slice)).unwrap_or_default()
    }

    /// Whether each of so many rows has a name of its own.
    pub fn tells_apart(&self, rows: usize) -> bool {
        self.positions.len() == rows
    }

    /// The rows that have this name in any case or spacing.
    pub fn like(&self, name: &str) -> &[usize] {
        let alike = self.alike.get_or_init(|| {
            let mut alike = FxHashMap::<_, Vec<_>>::default();
            self.names.iter().enumerate().for_each(|(row, name)| alike.entry(simplified(name)).or_default().push(row));
            alike
        });
        alike.get(&simplified(name)).map_or(&[], Vec::as_slice)
    }

    /// The row of this name, or else the only one that is like it.
    pub fn meant_by(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied().or_else(|| <[usize; 1]>::try_from(self.like(name)).ok().map(|[only]| only))
    }
}
