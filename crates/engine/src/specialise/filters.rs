//! Takes one item from a `filter` without making its list.

use std::sync::Arc;

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Binary, Comparison, Word};
use tiltyard_lang::shapes::Filter;
use tiltyard_lang::tree::{Effects, Expr, Kind, ListRead, LocalId};
use tiltyard_lang::{Span, Type, Value};

use super::Lowering;
use super::control::Count;
use super::layout::{field_of, list_of};
use super::lists::SHORT;
use super::places::View;
use crate::routine::{Slot, Test};

/// Keys are looked up in one step if they fill this share of their range.
const DENSE: u64 = 16;

/// A row's field, or the item of a constant `column` at that index, as it is for [`tiltyard_lang::numbering`].
struct Key<'q> {
    field: usize,
    column: Option<&'q Expr>,
}

/// The two sides of a test `row.field == value`, if that value can as well be worked out just once.
fn key_test(test: &Expr, row: LocalId) -> Option<(Key<'_>, &Expr)> {
    let (Kind::Equal(a, b) | Kind::Binary(Binary::Compare(Comparison::Equal), a, b)) = &test.kind else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(own, sought)| {
        let (column, read) = match &own.kind {
            Kind::Index(column, number) if matches!(column.kind, Kind::Constant(_)) => (Some(&**column), &**number),
            _ => (None, &**own),
        };
        let Kind::Field(record, field) = &read.kind else { return None };
        let mut fits = matches!(record.kind, Kind::Local(local) if local == row)
            && !record.ty.may_lack(*field)
            && matches!(own.ty, Type::Int | Type::Text | Type::Bool | Type::Enum(_));
        sought.each_node(&mut |node| {
            use Kind::*;
            fits &= matches!(node.kind, Local(local) if local != row)
                || matches!(node.kind, Constant(_) | Field(..) | Index(..) | Unary(..) | Binary(..));
        });
        fits.then_some((Key { field: *field, column }, &**sought))
    })
}

impl<'q> Lowering<'q> {
    /// `pick(xs.filter(...))` on a short list. The items that pass are the bits of one number, which tables take apart.
    pub(super) fn pick_passing(&mut self, items: &'q Expr, span: Span) -> Option<Vec<Slot>> {
        let Filter { list: items, item, test } = items.as_filter()?;
        let (items, wants_index) = match &items.kind {
            Kind::Read(ListRead::Indices, of) => (&of[0], true),
            _ => (items, false),
        };
        let list = list_of(&items.ty);
        if !(1..=SHORT).contains(&list.capacity) || test.effects.has(Effects::CHOOSES) {
            return None;
        }
        let (view, room) = (self.view(items), list.capacity as Word);
        let at = |lowering: &mut Self, index| {
            if wants_index { vec![index] } else { lowering.item_value(&view, list, index) }
        };
        let (length, passed) = (self.length(&view, list), self.code.variable(Slot::ZERO));
        self.count(Count::below(length), test.bulk, &mut |lowering, index, _| {
            let value = at(lowering, index);
            lowering.bind(item, value);
            let (passes, bit) =
                (lowering.word(test), lowering.code.fetch(index, (0..room).map(|at| 1 << at).collect()));
            let bit = lowering.code.select(Test::is_true(passes), bit, Slot::ZERO);
            let more = lowering.code.safely(Binary::Add, passed, bit);
            lowering.code.assign(passed, more);
        });
        let sets = || (0..1 << room).map(|set: Word| (0..room).filter(move |at| set >> at & 1 == 1));
        let count = self.code.fetch(passed, sets().map(|set| set.count() as Word).collect());
        let drawn = self.draw(Draw::Pick, count, Slot::ZERO, span);
        let start = self.code.safely(Binary::Multiply, passed, Slot::Constant(room));
        let cell = self.code.safely(Binary::Add, start, drawn);
        let index = self.code.fetch(cell, sets().flat_map(|set| set.chain([0; SHORT]).take(list.capacity)).collect());
        Some(at(self, index))
    }

    /// `rows.filter(row => row.id == id)[0]` on a table, whose keys can be put in order beforehand.
    pub(super) fn first_with_key(&mut self, items: &'q Expr, index: &'q Expr) -> Option<View> {
        let filter = items.as_filter().filter(|_| matches!(index.kind, Kind::Constant(Value::Int(0))))?;
        let (Kind::Constant(table), list) = (&filter.list.kind, list_of(&filter.list.ty)) else { return None };
        let (Key { field, column }, sought) =
            key_test(filter.test, filter.item).filter(|_| !table.parts().is_empty())?;
        let (slots, size) = (self.constants.slots(table, &filter.list.ty), list.item.size());
        let first = usize::from(!list.exact) + field_of(&list.item, field).0;
        let column = match column.map(|column| (&column.kind, &column.ty)) {
            Some((Kind::Constant(keys), ty)) if list_of(ty).exact => Some(self.constants.slots(keys, ty)),
            Some(_) => return None,
            None => None,
        };
        let key = |row: usize| {
            let own = slots[first + row * size].constant()?;
            let key = column.as_ref().map_or(Some(own), |column| column.get(usize::try_from(own).ok()?)?.constant())?;
            Some((key, row as Word))
        };
        let mut rows: Vec<(Word, Word)> = (0..table.parts().len()).map(key).collect::<Option<_>>()?;
        rows.sort_unstable();
        rows.dedup_by_key(|(key, _)| *key);

        let sought = self.word(sought);
        let near = self.last_not_above(sought, &rows);
        let key = self.code.fetch(near, rows.iter().map(|(key, _)| *key).collect());
        let found = self.code.safely(Binary::Compare(Comparison::Equal), key, sought);
        self.code.require_index(Slot::ZERO, found, index.span);
        let row = self.code.fetch(near, rows.iter().map(|(_, row)| *row).collect());
        Some(self.item(&View::of(slots), list, row))
    }

    /// The position of the last key that is at most `sought`, or else of the first. They are in ascending order.
    fn last_not_above(&mut self, sought: Slot, rows: &[(Word, Word)]) -> Slot {
        let (least, greatest) = (rows[0].0, rows[rows.len() - 1].0);
        if greatest.abs_diff(least) <= DENSE * rows.len() as u64 {
            let above = self.code.safely(Binary::Max, sought, Slot::Constant(least));
            let within = self.code.safely(Binary::Min, above, Slot::Constant(greatest));
            let cell = self.code.safely(Binary::Subtract, within, Slot::Constant(least));
            let position = |sought| rows.partition_point(|(key, _)| *key <= sought) as Word - 1;
            return self.code.fetch(cell, (least..=greatest).map(position).collect());
        }
        let keys: Arc<[Word]> = rows.iter().map(|(key, _)| *key).collect();
        let (mut low, mut left) = (Slot::ZERO, rows.len());
        while left > 1 {
            let middle = self.code.safely(Binary::Add, low, Slot::count(left / 2));
            let key = self.code.fetch(middle, keys.clone());
            low = self.code.select(Test::new(key, Comparison::AtMost, sought), middle, low);
            left -= left / 2;
        }
        low
    }
}
