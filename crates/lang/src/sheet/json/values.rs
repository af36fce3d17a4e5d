//! A JSON value that has not been taken apart yet, with its place in its file.

use std::fmt;

use serde::Deserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::sheet::Cell;
use crate::sheet::csv::too_long;
use crate::spelling::tidied;
use crate::{Diagnostic, Span, limits};

#[derive(Clone, Copy)]
pub struct Json<'t> {
    pub text: &'t str,
    pub span: Span,
}

type Visit<'v, 't> = &'v mut dyn FnMut(Option<Json<'t>>, Json<'t>) -> Result<(), Diagnostic>;

/// Hands over a list's items or an object's members one by one, so that no size of file has to be held twice.
struct Parts<'v, 't> {
    whole: Json<'t>,
    visit: Visit<'v, 't>,
    failure: Option<Diagnostic>,
}

impl<'t> Json<'t> {
    /// The one value that a file is.
    pub fn whole(text: &'t str, span: Span) -> Result<Json<'t>, Diagnostic> {
        let file = Json { text, span };
        serde_json::from_str(text).map(|raw| file.part(raw)).map_err(|error| file.malformed(&error))
    }

    fn part(self, raw: &'t RawValue) -> Json<'t> {
        let (text, start) = (raw.get(), raw.get().as_ptr().addr() - self.text.as_ptr().addr());
        Json { text, span: self.span.part(start, start + text.len()) }
    }

    fn malformed(self, error: &serde_json::Error) -> Diagnostic {
        let line: usize = self.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = self.text.floor_char_boundary(line + error.column().saturating_sub(1));
        let why = error.to_string();
        let why = why.rsplit_once(" at line ").map_or(&*why, |(why, _)| why);
        let diagnostic = Diagnostic::error("this is not well-formed JSON");
        let advice = "JSON has double quotes round keys and texts, no comments, and no comma after the last item";
        diagnostic.at(self.span.part(at, self.text.ceil_char_boundary(at + 1)), why).note(advice)
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    /// Where a text is wanted, `""` is one. Elsewhere it is a blank.
    pub fn cell(self, wants_text: bool) -> Result<Cell, Diagnostic> {
        match self.text.as_bytes() {
            bytes if bytes.len() > limits::CELL => Err(too_long(self.span)),
            b"null" => Ok(Cell::new("", self.span)),
            [b'"', ..] => {
                let text: String = serde_json::from_str(self.text).map_err(|error| self.malformed(&error))?;
                let cell = Cell::new(&tidied(&text), self.span);
                Ok(Cell { is_blank: cell.is_blank && !wants_text, ..cell })
            }
            _ => Ok(Cell { is_typed: true, ..Cell::new(self.text, self.span) }),
        }
    }

    fn each_part(self, visit: Visit<'_, 't>) -> Result<(), Diagnostic> {
        let mut parts = Parts { whole: self, visit, failure: None };
        let read = serde_json::Deserializer::from_str(self.text).deserialize_any(&mut parts);
        read.map_err(|error| parts.failure.unwrap_or_else(|| self.malformed(&error)))
    }

    pub fn each_item(self, mut visit: impl FnMut(Json<'t>) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        self.each_part(&mut |_, item| visit(item))
    }

    /// An object's members. A list's items have their positions for keys.
    pub fn each_member(
        self,
        mut visit: impl FnMut(Cell, Json<'t>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut positions = 0usize..;
        self.each_part(&mut |key, value| match key {
            Some(key) => visit(key.cell(true)?, value),
            None => visit(Cell::new(&positions.next().unwrap_or(0).to_string(), value.span), value),
        })
    }
}

impl<'t> Parts<'_, 't> {
    fn hand_over<E: Error>(&mut self, key: Option<&'t RawValue>, value: &'t RawValue) -> Result<(), E> {
        self.failure = (self.visit)(key.map(|key| self.whole.part(key)), self.whole.part(value)).err();
        if self.failure.is_some() { Err(E::custom("stopped")) } else { Ok(()) }
    }
}

impl<'t> Visitor<'t> for &mut Parts<'_, 't> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.hand_over(None, item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'t>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.hand_over(Some(key), value)?;
        }
        Ok(())
    }
}
