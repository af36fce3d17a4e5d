//! Checks an expression, by handing each kind to the part of the checker that knows it.

use super::control::Want;
use super::{Checker, Expected, int, truth, types};
use crate::draws::Draw;
use crate::math::Unary;
use crate::syntax::ast::{self, ExprKind, Name, TypeName};
use crate::tree::{Expr, Kind};
use crate::{Span, Type, Value};

impl Checker<'_> {
    /// `hint` is the type that is expected, if one is. It only makes names clear: the result may be of any type.
    pub(super) fn expr(&mut self, written: &ast::Expr, hint: Option<&Type>) -> Expr {
        let expr = self.deeper(written.span, |checker| checker.by_kind(written, hint)).flatten();
        self.mention_expr(written, expr.as_ref());
        expr.unwrap_or_else(|| self.stand_in(Type::Unknown, written.span))
    }

    pub(super) fn expr_as(&mut self, written: &ast::Expr, ty: &Type) -> Expr {
        let expr = self.expr(written, Some(ty));
        self.fit(expr, ty)
    }

    /// An expression that must give a value, of whatever type.
    pub(super) fn value(&mut self, written: &ast::Expr, hint: Option<&Type>) -> Expr {
        let expr = self.expr(written, hint);
        if !matches!(expr.ty, Type::Nothing | Type::Never) {
            return expr;
        }
        self.report(types::no_value(&expr));
        self.stand_in(Type::Unknown, expr.span)
    }

    pub(super) fn number(&mut self, written: &ast::Expr) -> Option<Expr> {
        let expr = self.value(written, None);
        self.as_number(expr)
    }

    pub(super) fn as_number(&mut self, expr: Expr) -> Option<Expr> {
        let expr = self.present(expr);
        let hint = match &expr.ty {
            Type::Int | Type::Float => return Some(expr),
            Type::Formula(_) => "call it, with its arguments in brackets",
            Type::Unknown => return None,
            Type::Text => "text is never built while the rules run; a `log` can show values",
            Type::Bool => "write `if ... { 1 } else { 0 }`",
            dice if dice.is_dice() => "roll them first, with `roll(...)`",
            Type::Record(_) => "name one of its fields",
            Type::List(_) => "take one item, or use a method such as `.sum()` or `.max()`",
            _ => "",
        };
        self.error(format!("expected a number, but this is {}", expr.ty.described()), expr.span, hint)
    }

    /// The value that a variable or a constant starts with, which settles its type if none is declared.
    pub(super) fn first_value(&mut self, ty: Option<&TypeName>, written: &ast::Expr) -> Expr {
        if let Some(ty) = ty {
            let ty = self.type_of(ty);
            return self.expr_as(written, &ty);
        }
        let value = self.value(written, None);
        if value.ty.as_list().map_or(&value.ty, |list| &list.item).inside() == Some(&Type::Never) {
            self.complain("`none` needs its type", value.span, "declare it, as in `var target: int? = none`");
            return self.stand_in(Type::Unknown, value.span);
        } else if value.ty.as_list().is_none_or(|list| list.item != Type::Never) {
            return value;
        }
        self.complain("an empty list needs its type", value.span, "declare it, as in `var hand: [int; ..5] = []`");
        self.stand_in(Type::Unknown, value.span)
    }

    /// What it calls is never inlined. Each level of the rules would hold all their frames, and JavaScript's stack is small.
    fn by_kind(&mut self, written: &ast::Expr, hint: Option<&Type>) -> Option<Expr> {
        let span = written.span;
        let may_be_none =
            matches!(written.kind, ExprKind::Name(_) | ExprKind::None | ExprKind::If(..) | ExprKind::Match(..));
        let hint = if may_be_none { hint } else { hint.map(Type::present) };
        match &written.kind {
            ExprKind::None => Some(super::optionals::none(hint, span)),
            ExprKind::Int(number) => Some(int(*number, span)),
            ExprKind::Float(number) => Some(Expr::constant(Value::Float(*number), Type::Float, span)),
            ExprKind::Bool(value) => Some(truth(*value, span)),
            ExprKind::Text(text) => Some(Expr::constant(Value::Text(text.as_str().into()), Type::Text, span)),
            ExprKind::Dice(count, sides) if hint.is_some_and(Type::is_dice) => {
                Some(Expr::constant(Value::dice(*count, *sides, 0), Type::dice(), span))
            }
            ExprKind::Dice(count, sides) => Some(self.made(
                Kind::Draw(Draw::Dice, Box::new(int(*count, span)), Box::new(int(*sides, span))),
                Type::Int,
                span,
            )),
            ExprKind::Name(name) => self.name(name, hint, span),
            ExprKind::Field(base, name) => self.field(base, name, span),
            ExprKind::Index(base, _) if self.is_keyed_shorthand(base) => self.keyed_shorthand(written),
            ExprKind::Index(base, keys) if self.is_watched(base) => self.watched_key(base, keys, span),
            ExprKind::Index(base, indices) => self.index(base, indices, span),
            ExprKind::Call(name, arguments) => self.call(name, arguments, hint, span),
            ExprKind::Method(base, name, arguments) => self.method(base, name, arguments, hint, span),
            ExprKind::List(items) => self.list_literal(items, hint, span),
            ExprKind::Repeat(item, count) => self.repeat(item, count, hint, span),
            ExprKind::Negate(number) => self.signed(number, Unary::Negate, Unary::FloatNegate, span),
            ExprKind::Not(condition) => {
                let condition = self.expr_as(condition, &Type::Bool);
                Some(self.made(Kind::Not(Box::new(condition)), Type::Bool, span))
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, hint, span),
            ExprKind::Range { .. } => self.error(
                "a range is not a value",
                span,
                "it goes after `in`; for a random number, write `roll(low, high)`",
            ),
            ExprKind::Lambda(names, body) => self.written_formula(names, body, hint, span),
            ExprKind::Apply(callee, arguments) => {
                let callee = self.value(callee, None);
                self.apply(callee, arguments, span)
            }
            ExprKind::If(branches, otherwise) => self.branches(branches, otherwise.as_ref(), Want::Value(hint), span),
            ExprKind::Match(subject, arms) => self.matching(subject, arms, Want::Value(hint), span),
        }
    }

    #[inline(never)]
    fn field(&mut self, base: &ast::Expr, name: &Name, span: Span) -> Option<Expr> {
        if let Some(ty) = self.enum_named(base) {
            return self.value_of_enum(&ty, name, span);
        }
        let base = self.value(base, None);
        self.field_of(base, name, span)
    }

    fn field_of(&mut self, base: Expr, name: &Name, span: Span) -> Option<Expr> {
        let base = self.present(base);
        let (position, ty) = self.field_position(&base.ty, name)?;
        if let Kind::Local(_) = base.kind {
            self.body.copies.narrow_last_read(position);
        }
        Some(self.made(Kind::Field(Box::new(base), position), ty, span))
    }

    #[inline(never)]
    fn method(
        &mut self,
        base: &ast::Expr,
        name: &Name,
        arguments: &[ast::Argument],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        if matches!(base.as_name(), Some("math" | "Math")) && self.needs_hint(base) {
            return self.error("Tilt's functions need no `math.`", span, format!("write `{}(...)`", name.text));
        }
        let keeps_type = matches!(name.text.as_str(), "with" | "remade" | "shuffled" | "reversed" | "filter");
        let (written, base) = (base, self.value(base, hint.filter(|_| keeps_type)));
        let base = self.present(base);
        let is_formula =
            |field: &crate::Field| field.name == name.text && matches!(field.ty.present(), Type::Formula(_));
        self.expect_at(&name.text, |_| Expected::Member(base.ty.clone()));
        match base.ty.clone() {
            Type::Unknown => None,
            Type::Record(record) if record.fields.iter().any(is_formula) => {
                let callee = self.field_of(base, name, written.span.to(name.span))?;
                self.apply(callee, arguments, span)
            }
            Type::List(list) => self.list_method(base, &list, name, arguments, hint, span),
            Type::Record(record) if name.text == "with" => {
                self.mention_built_in(name);
                Some(self.with(base, &record, arguments, span))
            }
            Type::Record(record) if name.text == "remade" => {
                self.mention_built_in(name);
                Some(self.remade((base, written), &record, arguments, span))
            }
            other => {
                let is_function = self.declared(&name.text).is_some() || super::builtins::usage(&name.text).is_some();
                let hint = match &other {
                    _ if is_function => format!("write `{}({}, ...)`", name.text, self.source(base.span)),
                    Type::Record(record) if let Some(meant) = crate::suggest::nearest(&name.text, record.names()) => {
                        if meant == name.text {
                            "this field is not a formula; leave out the brackets".into()
                        } else {
                            format!("did you mean `{meant}`?")
                        }
                    }
                    Type::Record(_) => "a record has only `with` and `remade`".into(),
                    _ => String::new(),
                };
                self.error(format!("{} has no method `{}`", other.described(), name.text), name.span, hint)
            }
        }
    }
}
