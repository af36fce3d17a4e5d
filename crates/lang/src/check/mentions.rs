//! Notes what each name turns out to mean, for an editor. Without one, each function here does nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::outside::Limit;
use super::{Checker, Id};
use crate::sheet::Cell;
use crate::syntax::ast::{self, DeclarationKind, ExprKind, Name, Operator, TypeName};
use crate::syntax::{parse_type, words_and_texts};
use crate::tree::{Expr, LocalId};
use crate::{EnumType, Field, Formula, RecordType, Span, Type, Value};

/// The word that an editor puts where it wants to know what could stand.
pub const CURSOR: &str = "tiltyardcursor";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    /// A declaration, a field, an enum's value, an argument or a variable, by the name where it is declared.
    Declared(Span),
    /// By table and position.
    Row(Id, usize),
    Track(String),
    BuiltIn(String),
    /// Such as `2d6 + 1`.
    Dice(i64, i64, i64),
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub thing: Thing,
    pub ty: Option<Type>,
}

/// What could stand at the [`CURSOR`].
pub enum Expected {
    /// With the variables in reach, and the type that is wanted.
    Value(Vec<(String, Type)>, Option<Type>),
    /// After a dot.
    Member(Type),
    ValueOf(Type),
    /// A field that is being given, and whether its colon is still to come.
    Label(Arc<RecordType>, bool),
    Type,
    Track,
    RowOf(Id),
    Cell(Type),
}

#[derive(Default)]
pub struct Mentions {
    pub all: BTreeMap<Span, Mention>,
    pub expected: Option<Expected>,
    /// The expressions that have been checked.
    seen: BTreeSet<Span>,
    /// Each place where a formula is written, with its arguments' names if they are written there too.
    formulas: BTreeMap<Span, (Formula, Vec<Span>)>,
    /// Where the arguments of the formula that is being gone through again are declared.
    arguments: Vec<Span>,
    /// Where the last name was looked for, and how far in it ended, so that a long cell is not read again for each item.
    last_found: (Span, usize),
}

/// `2d6`, `2d6 + 1` or `2d6 - 1`.
fn dice_in(written: &ast::Expr) -> Option<Thing> {
    match &written.kind {
        ExprKind::Dice(count, sides) => Some(Thing::Dice(*count, *sides, 0)),
        ExprKind::Binary(op @ (Operator::Add | Operator::Subtract), dice, bonus) => match (&dice.kind, &bonus.kind) {
            (&ExprKind::Dice(count, sides), &ExprKind::Int(bonus)) => {
                Some(Thing::Dice(count, sides, if *op == Operator::Add { bonus } else { -bonus }))
            }
            _ => None,
        },
        _ => None,
    }
}

impl Checker<'_> {
    /// `name` stands somewhere in the span, which may take in brackets, quotes or a cell's other items too.
    fn mention(&mut self, name: &str, within: Span, thing: impl FnOnce() -> Thing, ty: Option<&Type>) {
        let Some(mentions) = self.mentions.as_mut().filter(|_| !name.is_empty()) else { return };
        let (text, thing) = (self.scope.sources.text(within), thing());
        let is_word_part = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_whole =
            |at: &usize| !text[..*at].ends_with(is_word_part) && !text[at + name.len()..].starts_with(is_word_part);
        let places_from = |from: usize| text[from..].match_indices(name).map(move |(at, _)| from + at);
        let resumed = if mentions.last_found.0 == within { mentions.last_found.1 } else { text.len() };
        let mut places = places_from(resumed).chain(places_from(0)).filter(is_whole);
        let span_at = |at: usize| within.part(at, at + name.len());
        // A cell's items are met in order, and `Fire` may be a part of one that has been met, such as `Fire Wall`.
        let is_free = |span: Span| {
            let before = mentions.all.range(..=Span { end: u32::MAX, ..span }).next_back();
            before.is_none_or(|(other, _)| other.file != span.file || other.end <= span.start)
        };
        if let Some(at) = places.find(|at| is_free(span_at(*at))) {
            mentions.all.insert(span_at(at), Mention { thing, ty: ty.cloned() });
            mentions.last_found = (within, at + name.len());
        }
    }

    pub(super) fn expect_at(&mut self, word: &str, expected: impl FnOnce(&Self) -> Expected) {
        if word == CURSOR && self.mentions.as_ref().is_some_and(|it| it.expected.is_none()) {
            let expected = Some(expected(self));
            if let Some(mentions) = &mut self.mentions {
                mentions.expected = expected;
            }
        }
    }

    pub(super) fn expect_value(&mut self, word: &str, hint: Option<&Type>) {
        self.expect_at(word, |checker| {
            let locals = checker.body.visible.iter().rev().map(|&local| &checker.body.locals[local]);
            Expected::Value(locals.map(|it| (it.name.clone(), it.ty.clone())).collect(), hint.cloned())
        });
    }

    pub(super) fn mention_declaration(&mut self, id: Id, span: Span) {
        let name = &self.declaration(id).name;
        self.mention(&name.text, span, || Thing::Declared(name.span), None);
    }

    pub(super) fn mention_built_in(&mut self, name: &Name) {
        self.mention(&name.text, name.span, || Thing::BuiltIn(name.text.clone()), None);
    }

    pub(super) fn mention_track(&mut self, name: &str, span: Span) {
        self.expect_at(name, |_| Expected::Track);
        self.mention(name, span, || Thing::Track(name.into()), None);
    }

    pub(super) fn mention_local(&mut self, id: LocalId, span: Span) {
        let Some(mentions) = &self.mentions else { return };
        let local = self.body.locals[id].clone();
        // A formula's arguments have its whole body for their place.
        let is_argument = self.open_formulas.last().is_some_and(|(body, _)| *body == local.span);
        if let Some(place) = if is_argument { mentions.arguments.get(id).copied() } else { Some(local.span) } {
            let span = if is_argument && span == local.span && self.source(span) != local.name { place } else { span };
            self.mention(&local.name, span, || Thing::Declared(place), Some(&local.ty));
        }
    }

    pub(super) fn mention_field(&mut self, field: &Field, span: Span) {
        let is_built_in = field.span == Span::default();
        let thing =
            || if is_built_in { Thing::BuiltIn(format!(".{}", field.name)) } else { Thing::Declared(field.span) };
        self.mention(&field.name, span, thing, Some(&field.ty));
    }

    /// `name` is as it is spelt there.
    pub(super) fn mention_value(&mut self, of: &Arc<EnumType>, position: usize, name: &str, span: Span) {
        if self.mentions.is_some() {
            let thing = match self.declared(&of.name).map(|(_, declaration)| &declaration.kind) {
                Some(DeclarationKind::Enum(values))
                    if values.get(position).is_some_and(|it| it.text == of.values[position]) =>
                {
                    Thing::Declared(values[position].span)
                }
                _ => Thing::BuiltIn(name.into()),
            };
            self.mention(name, span, || thing, Some(&Type::Enum(of.clone())));
        }
    }

    pub(super) fn mention_row(&mut self, (table, row): (Id, usize), name: &str, span: Span) {
        self.mention(name, span, || Thing::Row(table, row), None);
    }

    pub(super) fn mention_cell(&mut self, cell: &Cell, value: &Value) {
        match value {
            Value::Enum(of, position) => self.mention_value(of, *position, &cell.text, cell.span),
            Value::Record(record, parts) if record.is_dice() => {
                self.mention(
                    &cell.text,
                    cell.span,
                    || Thing::Dice(parts[0].word(), parts[1].word(), parts[2].word()),
                    None,
                );
            }
            _ => {}
        }
    }

    /// Those in a cell whose field is `text in TABLE`.
    pub(super) fn mention_named_rows(&mut self, limit: &Limit, value: &Value, span: Span) {
        let (Limit::Names(rows), Some(_), Some(value)) = (limit, &self.mentions, value.present()) else { return };
        match (value, self.declared(&rows.table)) {
            (Value::Text(name), Some((table, _))) => {
                self.expect_at(name, |_| Expected::RowOf(table));
                rows.positions.get(name).into_iter().for_each(|row| self.mention_row((table, *row), name, span));
            }
            _ => value.parts().iter().for_each(|item| self.mention_named_rows(limit, item, span)),
        }
    }

    pub(super) fn mention_labels(&mut self, function: Id, arguments: &[ast::Argument]) {
        let DeclarationKind::Function(function) = &self.declaration(function).kind else { return };
        for (argument, ast::Parameter { name, .. }) in arguments.iter().zip(&function.parameters) {
            argument.label.iter().for_each(|it| self.mention(&name.text, it.span, || Thing::Declared(name.span), None));
        }
    }

    pub(super) fn mention_formula(&mut self, Formula { ty, text }: &Formula, span: Span, arguments: Vec<Span>) {
        if let Some(mentions) = &mut self.mentions {
            mentions.formulas.entry(span).or_insert((Formula { ty: ty.clone(), text: text.clone() }, arguments));
        }
    }

    /// After a mistake the checker may have passed over some operands, and one of those is likely to be under the cursor.
    pub(super) fn mention_expr(&mut self, written: &ast::Expr, checked: Option<&Expr>) {
        let Some(mentions) = &mut self.mentions else { return };
        mentions.seen.insert(written.span);
        if let Some(thing) = dice_in(written) {
            written.operands().first().into_iter().for_each(|dice| _ = mentions.all.remove(&dice.span));
            mentions.all.insert(written.span, Mention { thing, ty: None });
        }
        if checked.is_none() || self.body.is_broken {
            let visible = self.body.visible.len();
            if let ExprKind::Lambda(names, _) = &written.kind {
                if checked.is_some() {
                    return;
                }
                names.iter().for_each(|name| _ = self.add_local(&name.text, Type::Unknown, false, name.span));
            }
            written.operands().into_iter().for_each(|operand| self.look_through(operand, None));
            self.body.visible.truncate(visible);
        }
    }

    /// Checks an expression for its names alone, unless some of it has been checked.
    pub(super) fn look_through(&mut self, written: &ast::Expr, hint: Option<&Type>) {
        let inside = Span { end: 0, ..written.span }..Span { start: written.span.end, end: 0, ..written.span };
        let is_new =
            |it: &Mentions| it.seen.range(inside.clone()).chain(it.all.range(inside).map(|it| it.0)).next().is_none();
        if self.mentions.as_deref().is_some_and(is_new) {
            self.forgiving(written.span, |checker| drop(checker.expr(written, hint)));
        }
    }

    /// Drops the mistakes that it finds inside the span. Those in a declaration that it needs would not be found again.
    fn forgiving(&mut self, span: Span, work: impl FnOnce(&mut Self)) {
        let (known, mistakes) = (self.diagnostics.len(), self.budget.mistakes);
        work(self);
        let is_inside = |it: Span| it.file == span.file && (span.start..=span.end).contains(&it.start);
        let found = self.diagnostics.split_off(known).into_iter();
        self.diagnostics.extend(found.filter(|it| !it.span().is_some_and(is_inside)));
        self.budget.mistakes = mistakes + self.diagnostics.len() - known;
    }

    /// Alike formulas are checked only once, so each is gone through again where it stands.
    pub(crate) fn mention_all_formulas(&mut self) {
        let formulas = self.mentions.as_mut().map(|it| std::mem::take(&mut it.formulas)).unwrap_or_default();
        let known = self.diagnostics.len();
        for (span, (formula, mut arguments)) in formulas {
            let (names, body) = formula.parts();
            let Some(start) = self.source(span).rfind(body).filter(|_| !self.budget.is_spent) else { continue };
            if let (true, Some(TypeName::Formula { parameters, .. })) = (
                arguments.is_empty() && names == formula.ty.names,
                parse_type(self.source(formula.ty.home), formula.ty.home),
            ) {
                arguments = parameters.iter().map(|it| it.name.span).collect();
            } else if arguments.is_empty() {
                let heading = words_and_texts(&self.source(span)[..start], span).into_iter();
                arguments = heading.map(|(_, span)| span).collect();
            }
            let body = span.part(start, start + body.len());
            self.mentions.iter_mut().for_each(|mentions| mentions.arguments = arguments.clone());
            self.open_formulas.push((body, 0));
            self.forgiving(body, |checker| drop(checker.formula_body(&formula, body)));
            self.open_formulas.pop();
        }
        self.diagnostics.truncate(known);
    }
}
