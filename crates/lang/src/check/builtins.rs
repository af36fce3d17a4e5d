//! The built-in functions: arithmetic, draws and choices.

use super::calls::usage_of;
use super::{Checker, int};
use crate::draws::Draw;
use crate::fault::Fault;
use crate::math::{Binary, Rounding, Unary, word};
use crate::syntax::ast::{self, ExprKind, Name};
use crate::tree::{Expr, Kind};
use crate::{Span, Type};

pub const USAGES: [&str; 21] = [
    "min(a, b, ...)",
    "max(a, b, ...)",
    "abs(x)",
    "clamp(x, low, high)",
    "mod(a, b)",
    "pow(base, exponent)",
    "sqrt(x)",
    "exp(x)",
    "ln(x)",
    "floor(x)",
    "ceil(x)",
    "round(x)",
    "trunc(x)",
    "combinations(list, count)",
    "roll(low, high?)",
    "dice(count, sides)",
    "chance(probability)",
    "pick(list, weights?)",
    "uniform(low, high)",
    "choose(side, \"name\", options, rating?)",
    "choose_both(\"name\", options, options, rating?, rating?)",
];

pub fn usage(name: &str) -> Option<&'static str> {
    usage_of(&USAGES, name)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    USAGES.into_iter().filter_map(|usage| usage.split('(').next())
}

impl Checker<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &Name,
        arguments: &[ast::Argument],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        self.refuse_choice_without_side(name, arguments)?;
        let given = self.plain_arguments(usage(&name.text)?, arguments, span)?;
        match name.text.as_str() {
            "min" => self.folded(&given, |_| Binary::Min, span),
            "max" => self.folded(&given, |_| Binary::Max, span),
            "clamp" => self.folded(&given, |count| if count == 0 { Binary::Max } else { Binary::Min }, span),
            "mod" => self.folded(&given, |_| Binary::Mod, span),
            "pow" => self.folded(&given, |_| Binary::Pow, span),
            "abs" => self.signed(given[0], Unary::Abs, Unary::FloatAbs, span),
            "sqrt" => self.on_float(given[0], Unary::Sqrt, span),
            "exp" => self.on_float(given[0], Unary::Exp, span),
            "ln" => self.on_float(given[0], Unary::Ln, span),
            "floor" => self.rounded(given[0], Rounding::Floor, span),
            "ceil" => self.rounded(given[0], Rounding::Ceil, span),
            "round" => self.rounded(given[0], Rounding::Round, span),
            "trunc" => self.rounded(given[0], Rounding::Trunc, span),
            "combinations" => self.combinations(&given, hint, span),
            "roll" if given.len() == 1 => self.roll_dice(given[0], span),
            "dice" if hint.is_some_and(Type::is_dice) => {
                let [count, sides] = [given[0], given[1]].map(|written| self.expr_as(written, &Type::Int));
                Some(self.unrolled(count, sides, span))
            }
            "roll" => self.draw(Draw::Roll, &given, Type::Int, span),
            "dice" => self.draw(Draw::Dice, &given, Type::Int, span),
            "uniform" => self.draw(Draw::Uniform, &given, Type::Float, span),
            "chance" => self.chance(given[0], span),
            "choose" => self.choose(&given, hint, span),
            "choose_both" => self.choose_both(&given, span),
            _ => self.pick(&given, hint, span),
        }
    }

    /// Combines the numbers from left to right, as floats if any of them is one.
    fn folded(&mut self, given: &[&ast::Expr], op: fn(usize) -> Binary, span: Span) -> Option<Expr> {
        let numbers: Vec<_> = given.iter().map(|written| self.number(written)).collect();
        let (numbers, ty) = self.unify(numbers.into_iter().collect::<Option<_>>()?, "these numbers")?;
        let mut numbers = numbers.into_iter();
        let first = numbers.next()?;
        Some(numbers.enumerate().fold(first, |a, (count, b)| {
            self.made(Kind::Binary(op(count).on(&ty), Box::new(a), Box::new(b)), ty.clone(), span)
        }))
    }

    pub(super) fn signed(&mut self, written: &ast::Expr, on_ints: Unary, on_floats: Unary, span: Span) -> Option<Expr> {
        let number = self.number(written)?;
        let ty = number.ty.clone();
        Some(self.made(Kind::Unary(if ty == Type::Int { on_ints } else { on_floats }, Box::new(number)), ty, span))
    }

    fn on_float(&mut self, written: &ast::Expr, op: Unary, span: Span) -> Option<Expr> {
        let number = self.number(written)?;
        let number = self.fit(number, &Type::Float);
        Some(self.made(Kind::Unary(op, Box::new(number)), Type::Float, span))
    }

    fn rounded(&mut self, written: &ast::Expr, rounding: Rounding, span: Span) -> Option<Expr> {
        Some(match self.number(written)? {
            whole if whole.ty == Type::Int => whole,
            number => self.made(Kind::Unary(Unary::ToInt(rounding), Box::new(number)), Type::Int, span),
        })
    }

    fn draw(&mut self, draw: Draw, given: &[&ast::Expr], ty: Type, span: Span) -> Option<Expr> {
        let (a, b) = (self.expr_as(given[0], &ty), self.expr_as(given[1], &ty));
        Some(self.made(Kind::Draw(draw, Box::new(a), Box::new(b)), ty, span))
    }

    fn chance(&mut self, written: &ast::Expr, span: Span) -> Option<Expr> {
        // A branch that is not taken raises no error, so this slip can be no more than a warning here.
        if let ExprKind::Int(percent @ 2..=100) = written.kind {
            let Fault { title, hint } = Fault::draw(Draw::Chance, word(percent as f64), 0);
            self.report(crate::Diagnostic::warning(title).at(span, hint));
        }
        let probability = self.expr_as(written, &Type::Float);
        Some(self.made(Kind::Draw(Draw::Chance, Box::new(probability), Box::new(int(0, span))), Type::Bool, span))
    }

    fn pick(&mut self, given: &[&ast::Expr], hint: Option<&Type>, span: Span) -> Option<Expr> {
        if let ExprKind::Range { .. } = given[0].kind {
            return self.error(
                "`pick` takes a list",
                given[0].span,
                "for a number in a range, write `roll(low, high)`",
            );
        }
        let hint = hint.map(|item| Type::list(item.clone(), 0, false));
        let (items, list) = self.list(given[0], hint.as_ref())?;
        if list.item == Type::Never {
            return self.error("there is nothing to pick", items.span, "this list is empty");
        }
        let mut weights = None;
        if let Some(written) = given.get(1) {
            let (numbers, of) = self.list(written, None)?;
            if list.exact && of.exact && list.capacity != of.capacity {
                return self.refuse(Fault::weight_count(list.capacity as i64, of.capacity as i64).at(span));
            }
            weights = Some(Box::new(self.fit(numbers, &Type::list(Type::Float, of.capacity, of.exact))));
        }
        Some(self.made(Kind::Pick(Box::new(items), weights), list.item.clone(), span))
    }
}
