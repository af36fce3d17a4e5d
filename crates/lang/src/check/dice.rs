//! `Dice` as data: dice that stay unrolled until `roll` is given them.

use super::{Checker, int, operators};
use crate::draws::Draw;
use crate::math::Binary;
use crate::syntax::ast::{self, Operator};
use crate::tree::{Expr, Kind};
use crate::{Span, Type};

const COUNT: usize = 0;
const SIDES: usize = 1;
const BONUS: usize = 2;

impl Checker<'_> {
    pub(super) fn unrolled(&mut self, count: Expr, sides: Expr, span: Span) -> Expr {
        let given = vec![(COUNT, count), (SIDES, sides), (BONUS, int(0, span))];
        self.made(Kind::Record { given, defaults: Vec::new() }, Type::dice(), span)
    }

    fn part_of(&mut self, dice: Expr, field: usize) -> Expr {
        let span = dice.span;
        self.made(Kind::Field(Box::new(dice), field), Type::Int, span)
    }

    pub(super) fn bonus_of(&mut self, dice: Expr) -> Expr {
        self.part_of(dice, BONUS)
    }

    /// `dice + n`, `n + dice` or `dice - n`.
    pub(super) fn dice_with_bonus(&mut self, op: Operator, a: Expr, b: Expr, span: Span) -> Option<Expr> {
        if b.ty.is_dice() && (a.ty.is_dice() || op == Operator::Subtract) {
            return self.error(
                "unrolled dice can only have a number added or taken away",
                span,
                "roll each with `roll(...)`, and work with the results",
            );
        }
        let [(keep_a, a), (keep_b, b)] = [a, b].map(|side| {
            let side = if side.ty.is_dice() { side } else { self.fit(side, &Type::Int) };
            self.kept(side)
        });
        let (dice, number) = if a.ty.is_dice() { (a, b) } else { (b, a) };
        let old = self.bonus_of(dice.clone());
        let new = self.made(Kind::Binary(operators::arithmetic(op), Box::new(old), Box::new(number)), Type::Int, span);
        let changed = self.made(Kind::With(Box::new(dice), vec![(BONUS, new)]), Type::dice(), span);
        Some(self.made(Kind::Block(vec![keep_a, keep_b, changed]), Type::dice(), span))
    }

    pub(super) fn roll_dice(&mut self, written: &ast::Expr, span: Span) -> Option<Expr> {
        let dice = self.value(written, Some(&Type::dice()));
        let dice = self.present(dice);
        if dice.ty == Type::Int {
            // As dice, `6` always gives 6, which nobody who writes `roll(6)` means.
            return self.error(
                "`roll` takes dice, or a low and a high end",
                span,
                "as in `roll(2d6 + 1)` or `roll(1, 6)`",
            );
        }
        let dice = self.fit(dice, &Type::dice());
        let (keep, dice) = self.kept(dice);
        let [count, sides, bonus] = [COUNT, SIDES, BONUS].map(|field| Box::new(self.part_of(dice.clone(), field)));
        let rolled = self.made(Kind::Draw(Draw::Dice, count, sides), Type::Int, span);
        let total = self.made(Kind::Binary(Binary::Add, Box::new(rolled), bonus), Type::Int, span);
        Some(self.made(Kind::Block(vec![keep, total]), Type::Int, span))
    }
}

/// Whether a number is made from a roll that is written in it, as `2 * 1d6` is. A test or a callee may draw freely.
pub fn is_rolled(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Draw(..) => true,
        Kind::Unary(_, a) | Kind::Widen(a) => is_rolled(a),
        Kind::Binary(_, a, b) => is_rolled(a) || is_rolled(b),
        Kind::Block(statements) => statements.last().is_some_and(is_rolled),
        Kind::If(branches, otherwise) => branches.iter().any(|(_, branch)| is_rolled(branch)) || is_rolled(otherwise),
        _ => false,
    }
}
