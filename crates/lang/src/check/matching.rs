//! Checks that a `match` covers every case, and turns it into a chain of `if`.

use super::control::Want;
use super::{Checker, truth};
use crate::draws::Draw;
use crate::math::{Binary, Comparison};
use crate::syntax::ast::{self, ExprKind};
use crate::tree::{Effects, Expr, Kind};
use crate::{Diagnostic, Optional, Span, Type, Value, suggest};

/// The cases that no arm has covered yet, as ranges of whole numbers. Floats and texts have one endless case, which
/// only `_` covers.
struct Uncovered(Vec<(i64, i64)>);

/// The case of `none`, among those of a bool or an enum.
const NONE: i64 = -1;

impl Uncovered {
    fn cover(&mut self, low: i64, high: i64) {
        let pieces = self.0.iter().flat_map(|&(from, to)| {
            let below = (from < low).then(|| (from, to.min(low - 1)));
            let above = (to > high).then(|| (from.max(high + 1), to));
            below.into_iter().chain(above)
        });
        self.0 = pieces.collect();
    }
}

impl Checker<'_> {
    pub(super) fn matching(&mut self, subject: &ast::Expr, arms: &[ast::Arm], want: Want, span: Span) -> Option<Expr> {
        let value = self.value(subject, None);
        let first = if value.ty.inside().is_some() { NONE } else { 0 };
        let mut uncovered = Uncovered(vec![match value.ty.present() {
            Type::Bool => (first, 1),
            Type::Enum(of) => (first, of.values.len() as i64 - 1),
            _ => self.plain_range(&value).unwrap_or((i64::MIN, i64::MAX)),
        }]);
        let (keep, value) = self.kept(value);
        let (mut conditions, mut blocks) = (Vec::new(), Vec::new());
        let mut is_clear = !value.ty.is_unknown();
        for arm in arms {
            if uncovered.0.is_empty() && arm.patterns[0].as_name() != Some("_") {
                self.report(
                    Diagnostic::warning("this arm is never reached")
                        .at(arm.patterns[0].span, "the arms above cover every case"),
                );
            }
            let tests: Vec<_> =
                arm.patterns.iter().map(|pattern| self.pattern(&value, pattern, &mut uncovered)).collect();
            is_clear &= tests.iter().all(Option::is_some);
            let any = tests
                .into_iter()
                .flatten()
                .reduce(|a, b| self.made(Kind::Or(Box::new(a), Box::new(b)), Type::Bool, span));
            conditions.push(any.unwrap_or_else(|| self.stand_in(Type::Bool, span)));
            blocks.push(self.branch(&arm.body, want, &blocks));
        }
        if is_clear && !uncovered.0.is_empty() {
            self.report_uncovered(&value.ty, &uncovered, subject.span);
        }
        // The arms cover every case, so the last needs no test.
        conditions.pop();
        let choice = self.choice(conditions, blocks, span)?;
        let ty = choice.ty.clone();
        Some(self.made(Kind::Block(vec![keep, choice]), ty, span))
    }

    fn report_uncovered(&mut self, ty: &Type, uncovered: &Uncovered, span: Span) {
        let bounded = uncovered.0.iter().all(|&(low, high)| low > i64::MIN && high < i64::MAX);
        let cases: Vec<String> = match ty.present() {
            Type::Bool | Type::Enum(_) => uncovered
                .0
                .iter()
                .flat_map(|&(low, high)| low..=high)
                .map(|case| if case == NONE { "none".into() } else { Value::from_word(case, ty.present()).to_string() })
                .collect(),
            _ if bounded => uncovered
                .0
                .iter()
                .map(|(low, high)| if low == high { low.to_string() } else { format!("{low}..{high}") })
                .collect(),
            _ => {
                return self.complain("this `match` does not cover every value", span, "end it with an arm `_ => ...`");
            }
        };
        let title = format!("this `match` does not cover {}", suggest::listed(cases.iter().map(String::as_str)));
        self.complain(title, span, "add the missing arms, or end it with `_ => ...`");
    }

    /// The test of one pattern.
    fn pattern(&mut self, value: &Expr, pattern: &ast::Expr, uncovered: &mut Uncovered) -> Option<Expr> {
        let span = pattern.span;
        if pattern.as_name() == Some("_") {
            uncovered.0.clear();
            return Some(truth(true, span));
        }
        let (test, low, high) = if let ExprKind::Range { low, high, inclusive } = &pattern.kind {
            let ty = value.ty.present();
            let (low, high) = (self.case(low, ty)?, self.case(high, ty)?);
            let ends = (plain_word(&low), plain_word(&high).and_then(|high| high.checked_sub(i64::from(!inclusive))));
            let mut test = self.between(value.clone(), low, high, *inclusive, span)?;
            if value.ty.inside().is_some() {
                let is_there = self.made(Kind::Field(Box::new(value.clone()), Optional::IS_THERE), Type::Bool, span);
                test = self.made(Kind::And(Box::new(is_there), Box::new(test)), Type::Bool, span);
            }
            (Some(test), ends.0, ends.1)
        } else {
            let case = self.case(pattern, &value.ty)?;
            let word = plain_word(&case);
            (self.compare(Comparison::Equal, value.clone(), case, span), word, word)
        };
        if let Some((low, high)) = low.zip(high).filter(|(low, high)| low <= high) {
            self.spend(uncovered.0.len());
            uncovered.cover(low, high);
        }
        test
    }

    fn case(&mut self, written: &ast::Expr, ty: &Type) -> Option<Expr> {
        // In a pattern, an enum's value wins over a variable of the same name.
        if let (Type::Enum(of), Some(name)) = (ty.present(), written.as_name())
            && let Some(position) = of.position(name)
        {
            self.mention_value(of, position, name, written.span);
            return Some(Expr::constant(ty.holding(Value::Enum(of.clone(), position)), ty.clone(), written.span));
        }
        let (value, effects) = self.fixed(written, ty, "a pattern")?;
        Some(Expr { effects, ..Expr::constant(value, ty.clone(), written.span) })
    }

    /// The least and the most that a whole number can be, where that is plain to see, as it is for `2d6 + 1`.
    pub(super) fn plain_range(&self, expr: &Expr) -> Option<(i64, i64)> {
        match &expr.kind {
            _ if expr.ty != Type::Int => None,
            Kind::Constant(_) => {
                plain_word(expr).filter(|_| !expr.effects.has(Effects::TUNABLE)).map(|number| (number, number))
            }
            Kind::Local(local) => self.body.ranges.get(local).copied(),
            Kind::Draw(_, a, b) | Kind::Binary(_, a, b) => {
                let (a, b) = (self.plain_range(a), self.plain_range(b)?);
                match &expr.kind {
                    Kind::Binary(Binary::Mod, ..) if b.0 > 0 => Some((0, b.1 - 1)),
                    Kind::Binary(Binary::Add, ..) => a?.0.checked_add(b.0).zip(a?.1.checked_add(b.1)),
                    Kind::Binary(Binary::Subtract, ..) => a?.0.checked_sub(b.1).zip(a?.1.checked_sub(b.0)),
                    Kind::Draw(Draw::Roll, ..) => Some((a?.0, b.1)),
                    Kind::Draw(Draw::Dice, ..) => Some((a?.0, a?.1.checked_mul(b.1)?)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// The word of a constant that is a whole number, a bool or an enum's value.
fn plain_word(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        Kind::Constant(value @ (Value::Int(_) | Value::Bool(_) | Value::Enum(..))) => Some(value.word()),
        Kind::Constant(value) if matches!(expr.ty.inside(), Some(Type::Bool | Type::Enum(_))) => {
            Some(value.present().map_or(NONE, Value::word))
        }
        _ => None,
    }
}
