//! Whether rules know a record by its whole value, as `hand.count(Strike)` does, so that a changed copy is a stranger.

use rustc_hash::FxHashSet;

use crate::tree::{Function, Kind, ListRead};
use crate::{RecordType, Type};

impl Type {
    /// Whether a value of this type is such a record, or has one inside it.
    pub fn holds(&self, wanted: &RecordType) -> bool {
        let (mut open, mut seen) = (vec![self], FxHashSet::default());
        while let Some(ty) = open.pop() {
            match ty {
                Type::Record(record) if **record == *wanted => return true,
                Type::Record(record) if seen.insert(&record.name) => open.extend(record.fields.iter().map(|it| &it.ty)),
                Type::List(list) => open.push(&list.item),
                _ => {}
            }
        }
        false
    }
}

impl Function {
    /// Whether it, or anything that it calls, compares records of this type or values that hold them.
    pub fn compares(&self, record: &RecordType) -> bool {
        let (mut open, mut seen, mut compares) = (vec![self], FxHashSet::default(), false);
        while let Some(function) = open.pop().filter(|_| !compares) {
            if !seen.insert(std::ptr::from_ref(function)) {
                continue;
            }
            function.body.each_node(&mut |node| match &node.kind {
                Kind::Equal(value, _) => compares |= value.ty.holds(record),
                Kind::Read(ListRead::Count | ListRead::IndexOf, parts) => compares |= parts[0].ty.holds(record),
                Kind::Choose(_, offers) => compares |= offers.iter().any(|offer| offer.option_type().holds(record)),
                Kind::Call(callee, _) => open.push(callee),
                Kind::Record { defaults, .. } => open.extend(defaults.iter().map(|(_, default)| &**default)),
                _ => {}
            });
        }
        compares
    }
}
