//! `combinations(xs, n)`: every way to take `n` of a list's items, each in the list's own order.

use super::{Checker, int};
use crate::math::{Binary, Comparison};
use crate::suggest::{counted, grouped};
use crate::syntax::ast;
use crate::tree::{Expr, Kind, ListRead};
use crate::{Span, Type, Value, limits};

/// The ways to take so many positions of a list, numbered in a dictionary's order.
#[derive(Clone, Copy, Debug)]
pub struct Combinations {
    pub of: usize,
    pub taken: usize,
}

impl Combinations {
    /// It stops at the largest number that it can give.
    pub fn count(self) -> usize {
        let Some(left) = self.of.checked_sub(self.taken) else { return 0 };
        let step =
            |count: usize, at: usize| usize::try_from(count as u128 * (self.of - at) as u128 / (at as u128 + 1)).ok();
        (0..self.taken.min(left)).try_fold(1, step).unwrap_or(usize::MAX)
    }

    /// How many go on from a position, with so many still to take after it.
    fn after(self, position: usize, taken: usize) -> usize {
        Combinations { of: self.of - position - 1, taken }.count()
    }

    /// The positions that the one with this number takes.
    pub fn positions(self, mut number: usize) -> Vec<usize> {
        let (mut positions, mut next) = (Vec::with_capacity(self.taken), 0);
        while let Some(left) = self.taken.checked_sub(positions.len() + 1) {
            match number.checked_sub(self.after(next, left)) {
                Some(later) => number = later,
                None => positions.push(next),
            }
            next += 1;
        }
        positions
    }

    /// The number of the one that takes these positions, which are in order.
    pub fn number(self, positions: &[usize]) -> usize {
        let starts = [0].into_iter().chain(positions.iter().map(|position| position + 1));
        let skipped = positions.iter().zip(starts).zip((0..self.taken).rev());
        skipped.flat_map(|((&position, start), left)| (start..position).map(move |it| self.after(it, left))).sum()
    }
}

impl Checker<'_> {
    pub(super) fn combinations(&mut self, given: &[&ast::Expr], hint: Option<&Type>, span: Span) -> Option<Expr> {
        if let ast::ExprKind::Range { .. } = given[0].kind {
            return self.error("`combinations` takes a list", given[0].span, "write its items out, as in `[1, 2, 3]`");
        }
        let (mut items, mut list) = self.list(given[0], hint.and_then(Type::as_list).map(|all| &all.item))?;
        let (taken, tunable) = self.fixed(given[1], &Type::Int, "the number to take")?;
        let Ok(taken @ 1..) = usize::try_from(taken.word()) else {
            return self.error(format!("`combinations` cannot take {taken} items"), given[1].span, "take 1 or more");
        };
        let effects = items.effects | tunable;
        // A filter of a table has room for all its rows, whose combinations would be far more than it has.
        if items.is_constant() && !list.exact {
            let value = self.work_out(&items, "this list")?;
            let ty = Type::list(list.item.clone(), value.parts().len(), true);
            (list, items) = (ty.as_list()?.clone().into(), Expr { effects, ..Expr::constant(value, ty, items.span) });
        }
        let all = Combinations { of: list.capacity, taken };
        if !(1..=limits::LIST_CAPACITY).contains(&all.count()) {
            let (title, advice) = match all.count() {
                0 => (format!("this list has no {} to take", counted(taken, "item")), "take fewer".into()),
                _ => (
                    "these combinations are too many".into(),
                    format!("the limit is {}", grouped(limits::LIST_CAPACITY as u64)),
                ),
            };
            return self.error(title, span, advice);
        }
        let one = self.list_type(list.item.clone(), taken, true, span)?;
        let ty = self.list_type(one.clone(), all.count(), list.exact, span)?;
        self.afford(limits::WORK_TO_KEEP * all.count() * (taken + list.capacity), span)?;
        let whole =
            |positions: Vec<usize>| Value::list(positions.into_iter().map(|at| Value::Int(at as i64)).collect());
        let (row, table) = (Type::list(Type::Int, taken, true), (0..all.count()).map(|at| whole(all.positions(at))));
        let table = Expr::constant(Value::list(table.collect()), Type::list(row.clone(), all.count(), true), span);

        let ((keep, items), (start, gathered)) = (self.kept(items), self.empty_list(&one, all.count(), span));
        let positions = self.add_local("", row, false, span);
        let position = |checker: &mut Self, at: usize| {
            let positions = checker.local_at(positions, span);
            checker.item(positions, int(at as i64, span), span)
        };
        let own = (0..taken).map(|at| position(self, at).and_then(|position| self.item(items.clone(), position, span)));
        let own = own.collect::<Option<_>>()?;
        let own = self.made(Kind::List(own), one, span);
        let (last, length) =
            (position(self, taken - 1)?, self.made(Kind::Read(ListRead::Len, vec![items]), Type::Int, span));
        let is_there =
            self.made(Kind::Binary(Binary::Compare(Comparison::Less), last.into(), length.into()), Type::Bool, span);
        let push = self.pushed(&gathered, own, span);
        let step = self.when(is_there, push, span);
        let each = self.each(positions, table, step, span);
        Some(Expr { effects, ..self.giving(vec![keep, start, each], &gathered, ty, span) })
    }
}

#[test]
fn combinations_are_numbered_as_a_dictionary_has_them() {
    for (of, taken) in [(1, 1), (5, 2), (7, 4), (6, 6), (3, 4)] {
        let sets = (0..1usize << of).filter(|set| set.count_ones() as usize == taken);
        let mut listed: Vec<Vec<usize>> = sets.map(|set| (0..of).filter(|at| set >> at & 1 == 1).collect()).collect();
        listed.sort();
        let all = Combinations { of, taken };
        assert_eq!((0..all.count()).map(|number| all.positions(number)).collect::<Vec<_>>(), listed);
        assert!(listed.iter().enumerate().all(|(number, positions)| all.number(positions) == number));
    }
    assert_eq!(Combinations { of: 52, taken: 5 }.count(), 2_598_960);
    assert_eq!(Combinations { of: 1000, taken: 500 }.count(), usize::MAX);
}
