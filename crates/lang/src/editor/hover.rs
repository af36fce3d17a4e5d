//! What a name is, in a few lines.

use super::things::Declared;
use super::{Analysis, Location, Position, built_ins};
use crate::check::{Mention, Thing};
use crate::suggest::counted;
use crate::syntax::ast::{Declaration, DeclarationKind, FieldDeclaration};
use crate::{Span, Value};

const MOST_LINES: usize = 30;
const LONGEST_LINE: usize = 160;

#[derive(Debug)]
pub struct Hover {
    pub location: Location,
    /// In Tilt, or near enough to be coloured as that.
    pub code: String,
    /// Plain text, with code between backticks.
    pub help: String,
    /// The count, the sides and the bonus, if it is some dice.
    pub dice: Option<[i64; 3]>,
}

fn shortened(text: &str) -> String {
    let cut = |line: &str| match line.char_indices().nth(LONGEST_LINE) {
        Some((at, _)) => format!("{}...", &line[..at]),
        None => line.into(),
    };
    let more = text.lines().nth(MOST_LINES).map(|_| "  ...".into());
    text.lines().take(MOST_LINES).map(cut).chain(more).collect::<Vec<_>>().join("\n")
}

fn as_dice(value: &Value) -> Option<[i64; 3]> {
    let Value::Record(record, parts) = value.present()? else { return None };
    record.is_dice().then(|| [0, 1, 2].map(|at| parts[at].word()))
}

impl Analysis {
    pub fn hover(&self, file: &str, position: Position) -> Option<Hover> {
        let (span, mention) = self.mention_at(file, position)?;
        let (code, help) = self.described(span, mention)?;
        let dice = match &mention.thing {
            Thing::Dice(count, sides, bonus) => Some([*count, *sides, *bonus]),
            Thing::Declared(name) if let Declared::Whole(id, _) = self.declared_at(*name) => {
                self.scope.constant(id).and_then(|(value, _)| as_dice(value))
            }
            _ => None,
        };
        Some(Hover { location: self.location(span), code: shortened(&code), help, dice })
    }

    fn described(&self, span: Span, Mention { thing, ty }: &Mention) -> Option<(String, String)> {
        let text = self.sources().text(span);
        let typed = ty.as_ref().filter(|ty| !ty.is_unknown()).map_or(text.into(), |ty| format!("{text}: {ty}"));
        Some(match thing {
            Thing::Declared(name) => match self.declared_at(*name) {
                Declared::Whole(id, declaration) => (self.heading(id, declaration), self.help(declaration.span)),
                Declared::Field(record, field) => (self.field(record, field), self.help(*name)),
                Declared::EnumValue(of) => {
                    (format!("{}.{}", of.name.text, self.sources().text(*name)), self.help(*name))
                }
                Declared::Variable => {
                    let keyword = self.text_before(*name).trim_end().rsplit(|it: char| !it.is_alphabetic()).next();
                    let keyword = keyword.filter(|word| matches!(*word, "let" | "var"));
                    keyword.map_or((typed.clone(), String::new()), |word| {
                        (format!("{word} {typed}"), self.sources().comment_above(*name))
                    })
                }
            },
            Thing::Row(table, row) => self.row(*table, *row, thing)?,
            Thing::Track(name) => {
                let track = self.scope.tracks.iter().find(|track| track.name == *name)?;
                let key = track.key.as_ref().map_or(String::new(), |key| format!("[{key}]"));
                (format!("track {name}{key}: {}", track.ty), built_ins::help("track")?.into())
            }
            Thing::BuiltIn(name) => {
                let usage = built_ins::usage(name, self.text_before(span).ends_with('.')).filter(|_| ty.is_none());
                (usage.unwrap_or(typed), built_ins::help(name).or(ty.as_ref().map(|_| ""))?.into())
            }
            Thing::Dice(..) => (text.into(), String::new()),
        })
    }

    /// The comment above it, if it starts its line.
    pub(super) fn help(&self, span: Span) -> String {
        if self.text_before(span).trim().is_empty() { self.sources().comment_above(span) } else { String::new() }
    }

    pub(super) fn heading(&self, id: usize, declaration: &Declaration) -> String {
        let (text, name) = (|span| self.sources().text(span), &declaration.name.text);
        match (&declaration.kind, self.scope.constant(id)) {
            (DeclarationKind::Function(function), _) => {
                text(Span { end: function.body.span.start, ..declaration.span }).trim_end().into()
            }
            (DeclarationKind::Constant { is_param, limit, value: written, .. }, Some((value, ty))) => {
                let limit = limit.as_ref().map_or(String::new(), |limit| format!(" in {}", text(limit.span)));
                let is_plain = written.operands().is_empty() && written.as_name().is_none();
                let worked_out = if is_plain || text(written.span) == value.to_string() {
                    String::new()
                } else {
                    format!("  # {value}")
                };
                format!(
                    "{} {name}: {ty}{limit} = {}{worked_out}",
                    if *is_param { "param" } else { "const" },
                    text(written.span)
                )
            }
            (DeclarationKind::Table { row, .. }, Some((rows, _))) => {
                let from =
                    declaration.sheet().map_or(String::new(), |sheet| format!(" from {}", text(sheet.file.span)));
                format!("table {name}: {}{from}  # {}", text(row.span()), counted(rows.parts().len(), "row"))
            }
            _ => text(declaration.span).into(),
        }
    }

    fn field(&self, record: &Declaration, field: &FieldDeclaration) -> String {
        let parts = [field.limit.as_ref(), field.default.as_ref()].map(|it| it.map(|it| it.span));
        let last = parts.into_iter().flatten().chain(field.column.as_ref().map(|it| it.span)).chain([field.ty.span()]);
        let last = last.max_by_key(|span| span.end).unwrap_or(field.name.span);
        format!("{}.{}", record.name.text, self.sources().text(field.name.span.to(last)))
    }

    fn row(&self, table: usize, row: usize, thing: &Thing) -> Option<(String, String)> {
        let (names, place) = (self.scope.row_names(table)?, self.definition_of(thing)?);
        let code = match self.scope.constant(table).and_then(|(rows, _)| rows.parts().get(row)) {
            Some(Value::Record(record, values)) => {
                let line = |(name, value): (&str, &Value)| match value {
                    Value::Text(text) => format!("  {name}: {},\n", crate::syntax::text_literal(text)),
                    other => format!("  {name}: {other},\n"),
                };
                format!("{}(\n{})", record.name, record.names().zip(values.iter()).map(line).collect::<String>())
            }
            _ => names.names.get(row)?.to_string(),
        };
        Some((code, format!("A row of `{}`, at {}.", names.table, self.place(place))))
    }
}
