//! How constants, records and lists lie in a row of slots.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Unary, Word};
use tiltyard_lang::{ListType, Span, Type, Value};

use super::Lowering;
use crate::routine::{Slot, lay_out};

#[derive(Default)]
pub struct Constants {
    pub texts: Vec<Arc<str>>,
    positions: FxHashMap<Arc<str>, Word>,
    /// By the address of their parts, so that a large table is laid out once however often it is named.
    laid_out: FxHashMap<(usize, usize), Arc<[Slot]>>,
}

impl Constants {
    pub fn text(&mut self, text: &Arc<str>) -> Word {
        *self.positions.entry(text.clone()).or_insert_with(|| {
            self.texts.push(text.clone());
            self.texts.len() as Word - 1
        })
    }

    pub fn known_text(&self, text: &Arc<str>) -> Option<Word> {
        self.positions.get(text).copied()
    }

    pub fn slots(&mut self, value: &Value, ty: &Type) -> Arc<[Slot]> {
        let key = (!value.parts().is_empty()).then(|| (value.parts().as_ptr().addr(), ty.size()));
        if let Some(slots) = key.and_then(|key| self.laid_out.get(&key)) {
            return slots.clone();
        }
        let mut words = vec![0; ty.size()];
        lay_out(value, ty, &mut words, &mut |text| self.text(text));
        let slots: Arc<[Slot]> = words.into_iter().map(Slot::Constant).collect();
        self.laid_out.extend(key.map(|key| (key, slots.clone())));
        slots
    }
}

/// Where a field starts in its record, and its type.
pub fn field_of(record: &Type, field: usize) -> (usize, &Type) {
    let Type::Record(record) = record else { unreachable!("only a record has fields") };
    (record.fields[..field].iter().map(|field| field.ty.size()).sum(), &record.fields[field].ty)
}

pub fn list_of(ty: &Type) -> &ListType {
    ty.as_list().expect("the checker gives lists to what needs them")
}

/// A list's length, and the slots of all its items, used or not.
pub fn split<'v>(value: &'v [Slot], list: &ListType) -> (Slot, &'v [Slot]) {
    if list.exact { (Slot::count(list.capacity), value) } else { (value[0], &value[1..]) }
}

pub fn joined(length: Slot, items: impl IntoIterator<Item = Slot>, list: &ListType) -> Vec<Slot> {
    (!list.exact).then_some(length).into_iter().chain(items).collect()
}

/// Adds the type of each of a value's words. A list's length counts as an int.
pub fn word_types<'t>(ty: &'t Type, types: &mut Vec<&'t Type>) {
    match ty {
        Type::Record(record) => record.fields.iter().for_each(|field| word_types(&field.ty, types)),
        Type::List(list) => {
            types.extend((!list.exact).then_some(&Type::Int));
            (0..list.capacity).for_each(|_| word_types(&list.item, types));
        }
        _ => types.extend((ty.size() == 1).then_some(ty)),
    }
}

impl Lowering<'_> {
    /// A value of type `from` as one of the wider type `to`.
    pub(super) fn widened(&mut self, value: &[Slot], from: &Type, to: &Type) -> Vec<Slot> {
        let mut wide = match (from, to) {
            (Type::Int, Type::Float) => vec![self.code.unary(Unary::ToFloat, value[0], Span::default())],
            (Type::Int, _) if to.is_dice() => vec![Slot::ZERO, Slot::ZERO, value[0]],
            (Type::List(from), Type::List(to)) => {
                let (length, items) = split(value, from);
                let items = items.chunks(from.item.size().max(1)).enumerate().flat_map(|(position, item)| {
                    let mut item = self.widened(item, &from.item, &to.item);
                    // An inner list gains a length of its own, which must be zero where the item is unused.
                    if !from.exact && from.item.as_list().is_some() {
                        item.iter_mut().for_each(|slot| *slot = self.if_used(position, length, *slot, Slot::ZERO));
                    }
                    item
                });
                joined(length, items.collect::<Vec<_>>(), to)
            }
            _ => value.to_vec(),
        };
        wide.resize(to.size(), Slot::ZERO);
        wide
    }
}
