//! Values as rows of words, and back.
//!
//! A record is its fields in order. A list is its length, unless that is fixed, and then room for all its items, with
//! zeros in what is unused. A text or a formula is its position among the routine's texts, or past those, among the texts that were
//! *given* with the inputs.

use std::sync::Arc;

use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::{Word, float};
use tiltyard_lang::{Formula, Type, Value};

use super::{Cause, Routine, SiteId};

/// Writes a value at the start of `words`, which are zeros.
pub fn lay_out(value: &Value, ty: &Type, mut words: &mut [Word], word_of: &mut impl FnMut(&Arc<str>) -> Word) {
    match (value, ty) {
        (Value::Text(text), _) => words[0] = word_of(text),
        (Value::Formula(formula), _) => words[0] = word_of(&formula.text),
        (_, Type::Record(record)) => {
            for (part, field) in value.parts().iter().zip(&record.fields) {
                lay_out(part, &field.ty, words, word_of);
                words = &mut words[field.ty.size()..];
            }
        }
        (_, Type::List(list)) => {
            if !list.exact {
                words[0] = value.parts().len() as Word;
            }
            for (at, item) in value.parts().iter().enumerate() {
                lay_out(item, &list.item, &mut words[usize::from(!list.exact) + at * list.item.size()..], word_of);
            }
        }
        (_, Type::Nothing | Type::Never | Type::Unknown) => {}
        _ => words[0] = value.word(),
    }
}

impl Routine {
    #[inline]
    pub(crate) fn text<'t>(&'t self, given: &'t [Arc<str>], word: Word) -> &'t Arc<str> {
        self.texts.get(word as usize).unwrap_or_else(|| &given[word as usize - self.texts.len()])
    }

    /// The value of type `ty` that `words` start with, for a routine that has no inputs.
    pub fn value(&self, words: &[Word], ty: &Type) -> Value {
        self.value_with(&[], words, ty)
    }

    pub(crate) fn value_with(&self, given: &[Arc<str>], words: &[Word], ty: &Type) -> Value {
        match ty {
            Type::Text => Value::Text(self.text(given, words[0]).clone()),
            Type::Formula(ty) => Formula { ty: ty.clone(), text: self.text(given, words[0]).clone() }.into(),
            Type::Record(record) => {
                let fields = self.values_with(given, words, record.fields.iter().map(|field| &field.ty));
                Value::Record(record.clone(), Arc::new(fields.collect()))
            }
            Type::List(list) => {
                let (length, items) =
                    if list.exact { (list.capacity, words) } else { (words[0] as usize, &words[1..]) };
                Value::list(self.values_with(given, items, std::iter::repeat_n(&list.item, length)).collect())
            }
            Type::Nothing | Type::Never | Type::Unknown => Value::Nothing,
            _ => Value::from_word(words[0], ty),
        }
    }

    /// The values that stand one after another in `words`.
    fn values_with<'t>(
        &self,
        given: &[Arc<str>],
        mut words: &[Word],
        types: impl Iterator<Item = &'t Type>,
    ) -> impl Iterator<Item = Value> {
        types.map(move |ty| {
            let value = self.value_with(given, words, ty);
            words = &words[ty.size()..];
            value
        })
    }

    /// What went wrong at a site, given the values that its op was working on.
    pub(crate) fn fault(&self, site: SiteId, given: &[Arc<str>], values: &[Word]) -> Fault {
        match &self.sites[site as usize].cause {
            Cause::Unary(op) => Fault::unary(*op, values[0]),
            Cause::Binary(op) => Fault::binary(*op, values[0], values[1]),
            Cause::Draw(draw) => Fault::draw(*draw, values[0], values[1]),
            Cause::Weights => Fault::weights(&values.iter().copied().map(float).collect::<Vec<_>>()),
            Cause::WeightCount => Fault::weight_count(values[0], values[1]),
            Cause::Index => Fault::index(values[0], values[1]),
            Cause::Full => Fault::full(values[0]),
            Cause::Empty(action) => Fault::empty(action),
            Cause::Insertion => Fault::insertion(values[0], values[1]),
            Cause::Absent(ty) => Fault::absent(
                (!matches!(ty, Type::Record(_) | Type::List(_))).then(|| self.value_with(given, values, ty)).as_ref(),
            ),
            Cause::Overlap => Fault::overlap(),
            Cause::NoOptions(choice) => Fault::no_options(choice),
            Cause::ManyOptions(choice) => Fault::many_options(choice, values[0], values[1]),
            Cause::Fixed(fault) => Fault::clone(fault),
            Cause::NoRow(rows) => Fault::no_row(rows, self.text(given, values[0])),
            Cause::Bounds(bounds, ty) => Fault::out_of_bounds(bounds, &Value::from_word(values[0], ty)),
        }
    }
}
