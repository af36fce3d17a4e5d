//! Makes values from what a host program gives, with the same defaults and ranges as a sheet has.

use std::sync::Arc;

use crate::evaluate::{Evaluator, Halt};
use crate::fault::Fault;
use crate::sheet::plain_value;
use crate::{Argument, Given, Program, RecordType, Table, Type, Value, suggest};

const STEPS_FOR_A_DEFAULT: u64 = 1_000_000;

impl Program {
    /// What a text stands for as a value of this type: itself, an enum's value, dice, or a table's row.
    pub fn named_value(&self, text: &str, ty: &Type) -> Result<Value, Fault> {
        let fault = |hint| Fault { title: format!("\"{text}\" is not {}", ty.described()), hint };
        match ty {
            Type::Record(record) if !record.is_dice() => {
                let tables = || self.tables().iter().filter(|table| table.record == *record);
                let row = tables().find_map(|table| Some(table.rows[*table.names.positions.get(text)?].clone()));
                let row =
                    row.or_else(|| tables().find_map(|table| Some(table.rows[table.names.meant_by(text)?].clone())));
                row.ok_or_else(|| fault(suggest::hint(text, tables().flat_map(|it| &it.names.names).map(|it| &**it))))
            }
            Type::Text | Type::Enum(_) | Type::Record(_) => plain_value(text, ty).map_err(fault),
            _ => Err(fault("give it as a value of that kind, and not as text".into())),
        }
    }

    pub fn row_argument(&self, table: &Table, row: usize) -> Argument {
        Argument::new(self.argument(&table.rows[row]), Given::Row { table: table.names.table.clone(), position: row })
    }

    pub fn fixed_argument(&self, value: &Value) -> Argument {
        Argument::new(self.argument(value), Given::fixed(value))
    }

    /// The row that is this very record.
    pub fn row_of(&self, record: &Value) -> Option<Given> {
        let name: Arc<str> = record.to_string().into();
        self.tables().iter().find_map(|table| {
            let position = *table.names.positions.get(&name).filter(|row| table.rows[**row] == *record)?;
            Some(Given::Row { table: table.names.table.clone(), position })
        })
    }

    /// What is wrong with a value for a record's field, by its `in ...`.
    pub fn fault_in_field(&self, record: &RecordType, field: usize, value: &Value) -> Option<Fault> {
        self.scope().fault_in(self.written().by_name[&record.name], field, value)
    }

    /// A record with a value for some of its fields, in their order.
    pub fn record(&self, record: &Arc<RecordType>, given: Vec<Option<Value>>) -> Result<Value, Fault> {
        let (id, mut fields) = (self.written().by_name[&record.name], Vec::with_capacity(given.len()));
        for (position, (value, field)) in given.into_iter().zip(&record.fields).enumerate() {
            let missing = |hint: &str| Fault {
                title: format!("this `{}` needs `{}`", record.name, field.name),
                hint: hint.into(),
            };
            fields.push(match (value, self.scope().default_of(id, position)) {
                (Some(value), _) => value,
                (None, None) => return Err(missing("give every field that has no default")),
                (None, Some(default)) => match Evaluator::new(STEPS_FOR_A_DEFAULT, None).run(default, fields.clone()) {
                    Ok(value) => value,
                    Err(Halt::Fault(_, fault)) => {
                        return Err(missing(&format!("its default failed: {}", fault.title)));
                    }
                    Err(_) => return Err(missing("its default takes too long")),
                },
            });
        }
        Ok(Value::Record(record.clone(), Arc::new(fields)))
    }
}
