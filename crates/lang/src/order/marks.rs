//! What is known of the order of each list in a value.
//!
//! A value has a row of marks. A record's are its fields', and a list's are its own and then its items'. The items of a
//! long list share one set of marks.

use crate::{ListType, Type, Value};

/// Some shuffles, or some places in the rules that copy a list. Past its room they share members, which errs on the side
/// of refusing.
pub type Set = u128;

/// Up to this many items of a list have marks of their own.
pub const FEW: usize = 8;

pub fn only(member: usize) -> Set {
    1 << (member % Set::BITS as usize)
}

pub fn each_in(set: Set) -> impl Iterator<Item = usize> {
    (0..Set::BITS as usize).filter(move |member| set & only(*member) != 0)
}

/// All that may be true of one list. The default is that of a list with no order to tell, such as an empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mark {
    /// Those that its order may come from.
    pub shuffles: Set,
    /// Those of them that a choice may have followed.
    pub before_a_choice: Set,
    /// Whether the players may know something of its order.
    pub is_partly_known: bool,
    /// The copyings of which it is the original, and those of which it is the copy.
    pub original_of: Set,
    pub copy_of: Set,
}

impl Mark {
    pub const KNOWN: Mark = Mark { shuffles: 0, before_a_choice: 0, is_partly_known: true, original_of: 0, copy_of: 0 };

    pub fn join(&mut self, other: Mark) {
        self.shuffles |= other.shuffles;
        self.before_a_choice |= other.before_a_choice;
        self.is_partly_known |= other.is_partly_known;
        self.original_of |= other.original_of;
        self.copy_of |= other.copy_of;
    }

    /// Whether the two may hold one order, so that a take from either tells of the other.
    pub fn is_twin_of(&self, other: &Mark) -> bool {
        self.original_of & other.copy_of != 0 || self.copy_of & other.original_of != 0
    }
}

pub fn join(into: &mut [Mark], other: &[Mark]) {
    into.iter_mut().zip(other).for_each(|(mark, other)| mark.join(*other));
}

/// How many sets of marks a list has for its items.
pub fn slots(list: &ListType) -> usize {
    if list.capacity <= FEW { list.capacity } else { 1 }
}

/// How many marks a value has.
pub fn width(ty: &Type) -> usize {
    match ty {
        Type::Record(record) if ty.depth() > 1 => record.fields.iter().map(|field| width(&field.ty)).sum(),
        Type::List(list) => 1 + slots(list) * width(&list.item),
        _ => 0,
    }
}

/// Where a field's marks start among its record's, and its type.
pub fn field_of(record: &Type, field: usize) -> (usize, &Type) {
    let Type::Record(record) = record else { unreachable!("only a record has fields") };
    (record.fields[..field].iter().map(|field| width(&field.ty)).sum(), &record.fields[field].ty)
}

pub fn of_constant(value: &Value, ty: &Type) -> Vec<Mark> {
    match ty {
        Type::Record(record) if ty.depth() > 1 => {
            value.parts().iter().zip(&record.fields).flat_map(|(part, field)| of_constant(part, &field.ty)).collect()
        }
        Type::List(_) if ty.depth() == 1 => of_items(value.parts().len(), std::iter::empty(), ty),
        Type::List(list) => {
            of_items(value.parts().len(), value.parts().iter().map(|item| of_constant(item, &list.item)), ty)
        }
        _ => Vec::new(),
    }
}

/// Those of a list of so many items in a known order.
pub fn of_items(count: usize, items: impl Iterator<Item = Vec<Mark>>, ty: &Type) -> Vec<Mark> {
    let mut marks = vec![Mark::default(); width(ty)];
    let Some(list) = ty.as_list() else { return marks };
    marks[0].is_partly_known = count > 1;
    for (at, item) in items.enumerate().take_while(|_| ty.depth() > 1 && list.capacity > 0) {
        join(&mut marks[1 + at.min(slots(list) - 1) * item.len()..], &item);
    }
    marks
}

/// Those of whichever item of a list.
pub fn of_any_item(marks: &[Mark], ty: &Type) -> Vec<Mark> {
    let mut item = vec![Mark::default(); ty.as_list().map_or(0, |list| width(&list.item))];
    let size = item.len();
    marks.get(1..).unwrap_or_default().chunks(size.max(1)).for_each(|slot| join(&mut item, slot));
    item
}

/// Those of a list whose own mark is `own`, and any item of which may be like `item`.
pub fn of_list(own: Mark, item: &[Mark], ty: &Type) -> Vec<Mark> {
    std::iter::once(own).chain(item.repeat(ty.as_list().map_or(0, slots))).collect()
}

/// Those of the same value as a wider type.
pub fn widened(marks: &[Mark], from: &Type, to: &Type) -> Vec<Mark> {
    match (from.as_list(), to.as_list()) {
        (Some(narrow), Some(wide)) if from != to => {
            of_list(marks[0], &widened(&of_any_item(marks, from), &narrow.item, &wide.item), to)
        }
        _ if marks.len() == width(to) => marks.to_vec(),
        _ => vec![Mark::default(); width(to)],
    }
}
