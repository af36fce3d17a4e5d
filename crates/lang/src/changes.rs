//! Which records the rules change as they run. One that they never change is only ever looked up, as a skill or a card is.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Function, Kind, Step};
use crate::{Program, RecordType, Type, Value};

/// By each record's name, the positions of its fields that are changed.
#[derive(Clone, Debug, Default)]
pub struct Changes(FxHashMap<String, FxHashSet<usize>>);

impl Changes {
    fn of<'f>(functions: impl Iterator<Item = &'f Function>) -> Changes {
        let (mut changes, mut seen, mut open) = (Changes::default(), FxHashSet::default(), Vec::from_iter(functions));
        while let Some(function) = open.pop() {
            if seen.insert(std::ptr::from_ref(function)) {
                crate::stack::to_run(function.body.depth, || changes.include(function, &mut open));
            }
        }
        changes
    }

    fn include<'f>(&mut self, function: &'f Function, callees: &mut Vec<&'f Function>) {
        function.body.each_change(&mut |place| {
            place.path.iter().fold(&function.locals[place.local].ty, |ty, step| match (ty, step) {
                (Type::Record(record), Step::Field(field)) => {
                    self.0.entry(record.name.clone()).or_default().insert(*field);
                    &record.fields[*field].ty
                }
                _ => ty.as_list().map_or(ty, |list| &list.item),
            });
        });
        function.body.each_node(&mut |node| match (&node.kind, &node.ty) {
            (Kind::With(_, given), Type::Record(record)) => {
                self.0.entry(record.name.clone()).or_default().extend(given.iter().map(|(field, _)| field))
            }
            (Kind::Call(callee, _), _) => callees.push(callee),
            _ => {}
        });
    }
}

impl Program {
    fn changed_fields(&self, record: &RecordType) -> Option<&FxHashSet<usize>> {
        self.changes.get_or_init(|| Changes::of(self.scope().all_functions())).0.get(&record.name)
    }

    pub fn changes_field(&self, record: &RecordType, field: usize) -> bool {
        self.changed_fields(record).is_some_and(|fields| fields.contains(&field))
    }

    /// Whether it is a table's row, of a kind that the rules never change. So one that is wounded in one round and not in
    /// another is a row in neither, and a host always gets the same shape.
    pub fn is_fixed_row(&self, value: &Value) -> bool {
        let Value::Record(record, _) = value else { return false };
        let has_own_name =
            |(table, row): (&crate::Table, usize)| table.names.positions.contains_key(&table.names.names[row]);
        self.row_equal_to(value).is_some_and(has_own_name) && self.changed_fields(record).is_none()
    }
}
