//! A list's methods, and picking from it.

use super::{Evaluator, Flow, binary, capacity, extent, fail, in_range, work_to_make};
use crate::draws::{Draw, are_valid_weights};
use crate::fault::Fault;
use crate::math::{Binary, Word};
use crate::tree::{Expr, ListChange, ListRead, Place};
use crate::{Span, Type, Value, decimal};

impl Evaluator<'_> {
    pub(super) fn pick(&mut self, list: &Expr, weights: Option<&Expr>, span: Span) -> Flow {
        let list = self.value(list)?;
        let count = list.parts().len() as Word;
        let Some(weights) = weights else {
            return Ok(list.parts()[self.draw(Draw::Pick, count, 0, span)? as usize].clone());
        };
        let weights: Vec<f64> = self.value(weights)?.parts().iter().filter_map(Value::number).collect();
        self.spend(weights.len())?;
        if weights.len() as Word != count {
            return fail(span, Fault::weight_count(count, weights.len() as Word));
        }
        if !are_valid_weights(&weights) {
            return fail(span, Fault::weights(&weights));
        }
        Ok(list.parts()[self.ask(span, |dice| dice.weighted(&weights))?].clone())
    }

    pub(super) fn change_list(&mut self, method: ListChange, place: &Place, arguments: &[Expr], span: Span) -> Flow {
        let indices = self.indices(place)?;
        let mut arguments = self.values(arguments)?;
        if matches!(method, ListChange::Insert | ListChange::Remove) {
            arguments[0] = self.settled(arguments[0].clone(), &Type::Int, span)?;
        }
        let length = self.reach(place, &indices)?.parts().len();
        let position = match method {
            ListChange::Push | ListChange::Insert if length == capacity(&place.ty) => {
                return fail(span, Fault::full(length as Word));
            }
            ListChange::Push | ListChange::Clear => length,
            ListChange::Insert => in_range(arguments[0].word(), length + 1, span)
                .or_else(|_| fail(span, Fault::insertion(arguments[0].word(), length as Word)))?,
            ListChange::Remove => in_range(arguments[0].word(), length, span)?,
            ListChange::Pop => length.checked_sub(1).map_or_else(|| fail(span, Fault::empty("pop")), Ok)?,
            ListChange::TakeRandom => self.draw(Draw::Pick, length as Word, 0, span)? as usize,
            ListChange::TakeUnseen => unreachable!("only the engine is given a tree that has been rewritten"),
        };
        let is_shared = self.reach(place, &indices)?.is_shared();
        self.spend(work_to_make(if is_shared { length } else { 0 }) + (length - position) / 8)?;
        let items = self.reach(place, &indices)?.parts_mut();
        match method {
            ListChange::Push | ListChange::Insert => items.insert(position, arguments.pop().unwrap_or_default()),
            ListChange::Clear => items.clear(),
            _ => return Ok(items.remove(position)),
        }
        Ok(Value::Nothing)
    }

    pub(super) fn read_list(&mut self, method: ListRead, written: &[Expr], expr: &Expr) -> Flow {
        let parts = self.values(written)?;
        if method != ListRead::Len {
            self.spend(extent(&parts[0], &written[0].ty))?;
            self.spend(expr.ty.as_list().map_or(0, |_| work_to_make(parts[0].parts().len())))?;
        }
        self.read_measured_list(method, &parts, expr)?.map_or_else(|| read(method, &parts, expr), Ok)
    }
}

fn read(method: ListRead, parts: &[Value], expr: &Expr) -> Flow {
    let items = parts[0].parts();
    let fold = |op: Binary, first: Value, rest: &[Value]| {
        rest.iter()
            .try_fold(first, |so_far, item| binary(op.on(&expr.ty), so_far.word(), item.word(), &expr.ty, expr.span))
    };
    match (method, items.split_first()) {
        (ListRead::Len, _) => Ok(Value::Int(items.len() as i64)),
        (ListRead::Sum, _) => fold(Binary::Add, Value::from_word(0, &expr.ty), items),
        (ListRead::Min, Some((first, rest))) => fold(Binary::Min, first.clone(), rest),
        (ListRead::Max, Some((first, rest))) => fold(Binary::Max, first.clone(), rest),
        (ListRead::Min | ListRead::Max, None) => fail(expr.span, Fault::empty("choose from")),
        (ListRead::Count, _) => Ok(Value::Int(items.iter().filter(|item| item.equals(&parts[1])).count() as i64)),
        (ListRead::Sorted, _) => {
            let mut items = items.to_vec();
            items.sort_by(Value::compare);
            Ok(Value::list(items))
        }
        (ListRead::Indices, _) => Ok(Value::list(
            (0..items.len())
                .map(|index| {
                    Value::from_word(index as Word, &expr.ty.as_list().map_or(Type::Int, |list| list.item.clone()))
                })
                .collect(),
        )),
        (ListRead::IndexOf, _) => match items.iter().position(|item| item.equals(&parts[1])) {
            Some(index) => Ok(Value::from_word(index as Word, &expr.ty)),
            None => fail(
                expr.span,
                Fault::absent(Some(&parts[1]).filter(|item| !matches!(item, Value::Record(..) | Value::List(_)))),
            ),
        },
        (ListRead::Order, _) => {
            let mut order: Vec<usize> = (0..items.len()).collect();
            let keys = match items.first() {
                Some(Value::Float(_)) => {
                    let numbers: Vec<f64> = items.iter().filter_map(Value::number).collect();
                    decimal::least_equals(&numbers).into_iter().map(Value::Float).collect()
                }
                _ => items.to_vec(),
            };
            order.sort_by(|a, b| keys[*a].compare(&keys[*b]));
            Ok(Value::list(order.into_iter().map(|index| Value::Int(index as i64)).collect()))
        }
        (ListRead::Reversed, _) => Ok(Value::list(items.iter().rev().cloned().collect())),
    }
}
