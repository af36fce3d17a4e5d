//! What could stand at the cursor.
//!
//! A line that is being typed seldom parses. So a word of our own is put at the cursor, the line is closed in whichever
//! way leaves the fewest mistakes, and the checker says what it expects when it comes to that word.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Analysis, Position, built_ins};
use crate::check::{CURSOR, Expected, Thing, usages};
use crate::syntax::ast::{Declaration, DeclarationKind};
use crate::syntax::{KEYWORDS, RESERVED, is_name, open_brackets, parse_file, words_and_texts};
use crate::{EnumType, Field, Span, Type, stack};

/// Of rows, where more would only slow an editor down. Those that start as the word at the cursor does come first.
pub const MOST_ROWS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Variable,
    Constant,
    Function,
    Method,
    Field,
    Record,
    Enum,
    /// An enum's value, or a row.
    Value,
    Keyword,
}

#[derive(Clone, Debug, Serialize)]
pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    /// Its type, or how it is called.
    pub detail: String,
    pub help: String,
}

impl From<&Declaration> for CompletionKind {
    fn from(declaration: &Declaration) -> CompletionKind {
        match declaration.kind {
            DeclarationKind::Enum(_) => CompletionKind::Enum,
            DeclarationKind::Record(_) => CompletionKind::Record,
            DeclarationKind::Function(_) | DeclarationKind::Claim(_) => CompletionKind::Function,
            _ => CompletionKind::Constant,
        }
    }
}

fn offer(text: &str, kind: CompletionKind, detail: impl ToString) -> Completion {
    Completion { text: text.into(), kind, detail: detail.to_string(), help: String::new() }
}

fn built_in(usage: &str, kind: CompletionKind) -> Completion {
    let name = built_ins::name_in(usage);
    Completion { help: built_ins::help(name).unwrap_or_default().into(), ..offer(name, kind, usage) }
}

fn keywords<'w>(words: impl IntoIterator<Item = &'w str>) -> impl Iterator<Item = Completion> {
    words.into_iter().map(|word| offer(word, CompletionKind::Keyword, ""))
}

fn values_of(of: &EnumType) -> impl Iterator<Item = Completion> {
    of.names().map(|name| offer(name, CompletionKind::Value, &of.name))
}

/// The text with the cursor's word in it, and with its line closed if that helps.
fn closed(before: &str, after: &str) -> String {
    let (start, end) = (before.rfind('\n').map_or(0, |at| at + 1), after.find(['\n', '#']).unwrap_or(after.len()));
    let (line, rest) = (format!("{}{CURSOR}{}", &before[start..], &after[..end]), &after[end..]);
    let (closers, so_far) = (open_brackets(&line), format!("{}{CURSOR}", &before[start..]));
    let cut = format!("{so_far}{}", open_brackets(&so_far));
    let endings = ["", " {}", " => 0", " = 0", "}\"", "\"]"];
    let lines =
        [line.clone(), line + &closers, cut, so_far].into_iter().flat_map(|line| endings.map(|it| line.clone() + it));
    let (mut best, mut fewest) = (String::new(), (true, usize::MAX));
    // The rest of a large file would take long to parse so often, and is the same for each.
    let from = KEYWORDS.iter().filter_map(|word| before.rfind(&format!("\n{word} "))).max().unwrap_or(0);
    let to = KEYWORDS.iter().filter_map(|word| rest.find(&format!("\n{word} "))).min().unwrap_or(rest.len());
    for line in lines {
        let (text, mut mistakes) = (format!("{}{line}{}", &before[from.min(start)..start], &rest[..to]), Vec::new());
        let is_lost = stack::to_check(|| parse_file(&text, Span::default(), &mut mistakes).is_empty());
        if (is_lost, mistakes.len()) < fewest {
            (best, fewest) = (line, (is_lost, mistakes.len()));
        }
    }
    format!("{}{best}{rest}", &before[..start])
}

impl Analysis {
    /// The likeliest come first.
    pub fn completions(&self, file: &str, position: Position) -> Vec<Completion> {
        let Some(&at) = self.offsets(file, position).first() else { return Vec::new() };
        let (before, after) = self.sources().whole_text(at).split_at(at.start as usize);
        let is_word_part = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (before, typed) = before.split_at(before.trim_end_matches(is_word_part).len());
        let after = after.trim_start_matches(is_word_part);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_sheet = self.sources().format(at).is_some();
        if typed.starts_with(|first: char| first.is_ascii_digit()) {
            return Vec::new();
        }
        let text = if is_sheet { format!("{before}{CURSOR}{after}") } else { closed(before, after) };
        let probed = self.with(&BTreeMap::from([(file, text)]));
        let so_far = format!("{line}{CURSOR}");
        let is_code = words_and_texts(&so_far, Span::default()).last().is_some_and(|(word, _)| *word == CURSOR);
        let mut all = match &probed.expected {
            Some(expected) => probed.offers(expected, typed),
            None if is_sheet || !is_code => Vec::new(),
            None if line.is_empty() => keywords(KEYWORDS).collect(),
            None => Vec::new(),
        };
        let mut seen = FxHashSet::default();
        all.retain(|it| !it.text.is_empty() && it.text != CURSOR && seen.insert(it.text.clone()));
        all
    }

    fn offers(&self, expected: &Expected, typed: &str) -> Vec<Completion> {
        let rows = |is_wanted: &dyn Fn(usize) -> bool| self.rows(is_wanted, typed);
        let of_type = |ty: &Type| match ty {
            Type::Enum(of) => values_of(of).collect(),
            Type::Record(record) => rows(&|table| {
                self.fields_of(table).first().map(|it| it.name.span) == record.fields.first().map(|it| it.span)
            }),
            Type::Bool => keywords(["true", "false"]).collect(),
            _ => Vec::new(),
        };
        match expected {
            Expected::Member(Type::Record(record)) => {
                let methods = built_ins::RECORD_METHODS.map(|usage| built_in(usage, CompletionKind::Method));
                record.fields.iter().map(|field| self.field_offer(field)).chain(methods).collect()
            }
            Expected::Member(Type::List(_)) => {
                usages()[1].iter().map(|it| built_in(it, CompletionKind::Method)).collect()
            }
            Expected::Member(_) => Vec::new(),
            Expected::Label(record, needs_colon) => {
                let labelled =
                    |it: Completion| Completion { text: it.text + if *needs_colon { ": " } else { "" }, ..it };
                record.fields.iter().map(|field| labelled(self.field_offer(field))).collect()
            }
            Expected::ValueOf(ty) | Expected::Cell(ty) => of_type(ty),
            Expected::RowOf(table) => rows(&|other| other == *table),
            Expected::Track => {
                self.scope.tracks.iter().map(|it| offer(&it.name, CompletionKind::Variable, "track")).collect()
            }
            Expected::Type => {
                let own =
                    self.declarations().filter(|it| matches!(it.kind, CompletionKind::Record | CompletionKind::Enum));
                own.chain(
                    ["int", "float", "bool", "text", "Dice", "Outcome", "Side"]
                        .map(|it| built_in(it, CompletionKind::Keyword)),
                )
                .collect()
            }
            Expected::Value(locals, hint) => {
                let mut all = hint.iter().flat_map(|ty| of_type(ty.present())).collect::<Vec<_>>();
                all.extend(locals.iter().map(|(name, ty)| offer(name, CompletionKind::Variable, ty)));
                all.extend(self.declarations());
                all.extend(usages()[0].iter().map(|usage| built_in(usage, CompletionKind::Function)));
                let enums = (0..self.written.declarations.len()).filter_map(|id| self.scope.declared_type(id));
                all.extend(enums.filter(|ty| matches!(ty, Type::Enum(_))).flat_map(of_type));
                all.extend(EnumType::built_in().into_iter().flat_map(|of| values_of(of)).chain(rows(&|_| true)));
                all.retain(|it| is_name(it.text.trim_start_matches('_')) || it.kind == CompletionKind::Keyword);
                all.extend(keywords(RESERVED.into_iter().chain(["log", "track", "expect", "none"])));
                all
            }
        }
    }

    fn field_offer(&self, field: &Field) -> Completion {
        let is_own = self.mentions.get(&field.span).is_some_and(|it| it.thing == Thing::Declared(field.span));
        let help = if is_own { self.help(field.span) } else { String::new() };
        Completion { help, ..offer(&field.name, CompletionKind::Field, &field.ty) }
    }

    fn declarations(&self) -> impl Iterator<Item = Completion> {
        let named = self
            .written
            .declarations
            .iter()
            .enumerate()
            .filter(|(_, it)| !matches!(it.kind, DeclarationKind::Claim(_)));
        named.map(|(id, declaration)| {
            let detail = match (&declaration.kind, self.scope.constant(id)) {
                (DeclarationKind::Function(_), _) => self.heading(id, declaration),
                (DeclarationKind::Constant { .. }, Some((_, ty))) => ty.to_string(),
                _ => declaration.noun().into(),
            };
            Completion {
                help: self.help(declaration.span),
                ..offer(&declaration.name.text, declaration.into(), detail)
            }
        })
    }

    fn rows(&self, is_wanted: &dyn Fn(usize) -> bool, typed: &str) -> Vec<Completion> {
        let tables = self.written.tables.iter().filter(|id| is_wanted(**id)).filter_map(|id| self.scope.row_names(*id));
        let mut rows: Vec<_> = tables.flat_map(|rows| rows.names.iter().map(|name| (&**name, &rows.table))).collect();
        if rows.len() > MOST_ROWS {
            let typed = crate::folded(typed);
            rows.sort_by_cached_key(|(name, _)| !crate::folded(name).starts_with(&typed));
        }
        let row = |(name, table)| offer(name, CompletionKind::Value, format!("a row of {table}"));
        rows.into_iter().take(MOST_ROWS).map(row).collect()
    }
}
