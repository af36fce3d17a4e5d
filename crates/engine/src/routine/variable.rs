//! The names that the rules give to registers, so that the solver can speak of them.

use std::sync::Arc;

use tiltyard_lang::{Span, Type};

use super::{Register, Routine, Slot};

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub slots: Arc<[Slot]>,
}

impl Routine {
    /// The first variable that has a register in it, with the name of that part, such as `foes[2].hp`, and its type.
    pub fn variable_in(&self, register: Register) -> Option<(&Variable, String, &Type)> {
        self.variables.iter().find_map(|variable| {
            let word = variable.slots.iter().position(|slot| *slot == Slot::Register(register))?;
            let mut name = variable.name.clone();
            let ty = follow(word, &variable.ty, &mut name);
            Some((variable, name, ty))
        })
    }
}

/// Adds the way to one of a value's words to its name.
fn follow<'t>(mut word: usize, ty: &'t Type, name: &mut String) -> &'t Type {
    match ty {
        Type::Record(record) => {
            for field in &record.fields {
                let Some(rest) = word.checked_sub(field.ty.size()) else {
                    *name += &if field.name.is_empty() { String::new() } else { format!(".{}", field.name) };
                    return follow(word, &field.ty, name);
                };
                word = rest;
            }
            ty
        }
        Type::List(list) => {
            let Some(word) = word.checked_sub(usize::from(!list.exact)) else {
                *name += ".len()";
                return &Type::Int;
            };
            let at = word / list.item.size();
            *name += &format!("[{}]", list.key(at));
            follow(word % list.item.size(), &list.item, name)
        }
        _ => ty,
    }
}
