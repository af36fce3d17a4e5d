//! Makes values from what a host program gives, with the same defaults and ranges as a sheet has.

use std::sync::Arc;

use crate::evaluate::{Evaluator, Halt};
use crate::fault::Fault;
use crate::sheet::plain_value;
use crate::syntax::ast::DeclarationKind;
use crate::{Argument, Formula, Given, Program, RecordType, Type, Value, suggest};

const STEPS_FOR_A_DEFAULT: u64 = 1_000_000;

impl Program {
    /// What a text stands for as a value of this type: itself, an enum's value, dice, a formula, or a table's row.
    pub fn named_value(&self, text: &str, ty: &Type) -> Result<Value, Fault> {
        let fault = |hint| Fault { title: format!("\"{text}\" is not {}", ty.described()), hint };
        match ty {
            Type::Record(record) if !record.is_dice() => {
                let tables = || self.tables().iter().filter(|table| table.item == *ty);
                if let Some(table) = tables().find(|table| !table.names.named(text).is_empty()) {
                    let row = table.names.positions.get(text).ok_or_else(|| Fault::no_row(&table.names, text))?;
                    return Ok(table.rows[*row].clone());
                }
                let row = tables().find_map(|table| Some(table.rows[table.names.meant_by(text)?].clone()));
                row.ok_or_else(|| fault(suggest::hint(text, tables().flat_map(|it| &it.names.names).map(|it| &**it))))
            }
            Type::Text | Type::Enum(_) | Type::Record(_) | Type::Formula(_) => plain_value(text, ty).map_err(fault),
            _ => Err(fault("give it as a value of that kind, and not as text".into())),
        }
    }

    /// The formulas in a value that the pack itself never puts where they are.
    pub fn new_formulas(&self, value: &Value, ty: &Type) -> Vec<Formula> {
        let mut new = Vec::new();
        value.each_formula(ty, &mut |formula| new.extend((!self.scope().has_formula(&formula)).then_some(formula)));
        new
    }

    pub fn fixed_argument(&self, value: &Value) -> Argument {
        Argument::new(self.argument(value), Given::fixed(value))
    }

    /// What is wrong with a value for a record's field or a function's argument, by its `in ...`.
    pub fn fault_in(&self, record_or_function: &str, position: usize, value: &Value) -> Option<Fault> {
        self.scope().fault_in(self.written().by_name[record_or_function], position, value)
    }

    pub fn has_limits(&self, function: &str) -> bool {
        let declaration = &self.written().declarations[self.written().by_name[function]];
        matches!(&declaration.kind, DeclarationKind::Function(it) if it.parameters.iter().any(|it| it.limit.is_some()))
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
