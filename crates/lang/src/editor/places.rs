//! Between spans and the lines and columns of an editor.

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::Span;
use crate::sheet::Format;

/// Both count from 0, and `character` in units of UTF-16, as editors do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    /// Its name in the pack.
    pub file: String,
    pub start: Position,
    pub end: Position,
}

impl Position {
    /// Where this text ends, if it starts here.
    pub fn after(self, text: &str) -> Position {
        let (lines, last) = (text.matches('\n').count() as u32, text.rsplit('\n').next().unwrap_or_default());
        let start = if lines == 0 { self.character } else { 0 };
        Position { line: self.line + lines, character: start + last.encode_utf16().count() as u32 }
    }

    /// In bytes. One that is past the end of its line or of the text is at that end.
    pub(super) fn offset_in(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line as usize).map(str::len).sum();
        let (line, mut units) = (text[start..].lines().next().unwrap_or_default(), 0);
        let is_past = |letter: char| {
            units += letter.len_utf16();
            units > self.character as usize
        };
        start + line.find(is_past).unwrap_or(line.len())
    }
}

impl Analysis {
    /// The whole of each source that is this file. A sheet is one for each table that reads it.
    pub(super) fn texts_of(&self, file: &str) -> Vec<Span> {
        let sheets = self.written.all_sheets().filter_map(|sheet| Some(sheet.headings.first()?.span));
        let all = self.written.rules.iter().copied().chain(sheets).filter(|span| self.sources().name(*span) == file);
        all.map(|span| Span { start: 0, end: self.sources().whole_text(span).len() as u32, ..span }).collect()
    }

    pub(super) fn offsets(&self, file: &str, position: Position) -> Vec<Span> {
        let at = |whole: Span| position.offset_in(self.sources().text(whole));
        self.texts_of(file).into_iter().map(|whole| whole.part(at(whole), at(whole))).collect()
    }

    pub(super) fn is_in_workbook(&self, span: Span) -> bool {
        self.sources().format(span) == Some(Format::Workbook)
    }

    /// The name of a sheet's file, where the rules give it.
    pub(super) fn origin_of(&self, span: Span) -> Option<Span> {
        let name = self.sources().name(span);
        let is_it = |file: &str| name.strip_prefix(file).is_some_and(|tab| tab.is_empty() || tab.starts_with('['));
        let files = self.written.declarations.iter().enumerate().filter_map(|(id, it)| Some((id, &it.sheet()?.file)));
        let is_another = |id: usize| {
            self.written.sheets.get(&id).and_then(|it| it.headings.first()).is_some_and(|it| it.span.file != span.file)
        };
        files.filter(|(_, file)| is_it(&file.text)).min_by_key(|(id, _)| is_another(*id)).map(|(_, file)| file.span)
    }

    /// Such as `duel.tilt:12`, or `units.csv, row 3, column B`.
    pub(super) fn place(&self, span: Span) -> String {
        let sources = self.sources();
        sources.cell(span, 0).map_or_else(|| sources.place(span), |cell| format!("{}, {cell}", sources.name(span)))
    }

    pub(super) fn location(&self, span: Span) -> Location {
        self.locations([span].into_iter()).remove(0)
    }

    /// An editor cannot show a workbook, so a place in one is given as the place in the rules that names it. Spans that come
    /// in order take one pass through their text.
    pub(super) fn locations(&self, spans: impl Iterator<Item = Span>) -> Vec<Location> {
        let (sources, mut last) = (self.sources(), (Span::default(), Position::default()));
        let each = spans.map(|span| {
            let span = sources.in_file(span);
            let span = self.is_in_workbook(span).then(|| self.origin_of(span)).flatten().unwrap_or(span);
            let (from, known) =
                if last.0.file == span.file && last.0.start <= span.start { last } else { Default::default() };
            let start = known.after(sources.text(Span { start: from.start, end: span.start, ..span }));
            last = (span, start);
            Location { file: sources.name(span).into(), start, end: start.after(sources.text(span)) }
        });
        each.collect()
    }
}
