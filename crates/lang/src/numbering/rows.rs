//! Gives each row its number, and each type and constant its form with numbers in place of rows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Numbers;
use super::survey::{Records, Survey};
use crate::math::Word;
use crate::types::Field;
use crate::{ListType, Optional, RecordType, Span, Type, Value};

pub struct Rows<'f> {
    survey: &'f Survey<'f>,
    tables: FxHashMap<&'f str, Table>,
    /// These two are by the addresses of the originals.
    types: FxHashMap<*const RecordType, Type>,
    values: FxHashMap<(*const Value, usize), Value>,
    texts: FxHashMap<Arc<str>, Word>,
    /// Types that are compared, and have rows which differ only in floats. Those may be equal on paper.
    pub doubtful: Vec<&'f str>,
}

/// The rows of one type that the rules can tell apart.
struct Table {
    numbered: Arc<RecordType>,
    /// By what a row holds but for its floats, and then by those.
    numbers: FxHashMap<Vec<Word>, FxHashMap<Vec<Word>, Word>>,
    count: Word,
    /// Each row that has been met, with its number.
    met: Vec<(Value, Word)>,
    /// For each field that is read, its value in each row.
    columns: FxHashMap<usize, Arc<Vec<Value>>>,
}

impl<'f> Rows<'f> {
    pub fn of(survey: &'f Survey<'f>, chosen: &Records<'f>) -> Rows<'f> {
        let table = |name: &str| {
            let number = Field { name: String::new(), ty: Type::Int, has_default: false, span: Span::default() };
            let (numbered, (numbers, columns)) =
                (RecordType::new(name.into(), vec![number]).into(), Default::default());
            Table { numbered, numbers, count: 0, met: Vec::new(), columns }
        };
        let (tables, (types, values, texts)) =
            (chosen.iter().map(|&name| (name, table(name))).collect(), Default::default());
        let mut rows = Rows { survey, tables, types, values, texts, doubtful: Vec::new() };
        survey.constants.iter().for_each(|(value, ty)| _ = rows.value(value, ty));
        rows
    }

    pub fn numbers(&self) -> Numbers {
        let rows = |table: &Table| table.met.iter().map(|(row, number)| (row.fingerprint(), *number)).collect();
        Numbers(self.tables.iter().map(|(name, table)| ((*name).into(), rows(table))).collect())
    }

    /// Takes in more constants, and doubts each type of which they have a new row.
    pub fn doubt_new<'c>(&mut self, constants: impl Iterator<Item = &'c (&'c Value, &'c Type)>) {
        let mut constants = constants.peekable();
        let Some(before) = constants.peek().map(|_| self.numbers()) else { return };
        constants.for_each(|(value, ty)| _ = self.value(value, ty));
        let after = self.numbers();
        self.doubtful.extend(self.tables.keys().filter(|name| after.0[**name].len() > before.0[**name].len()));
    }

    fn table(&self, record: &RecordType) -> Option<&Table> {
        self.tables.get(record.name.as_str()).filter(|_| record.has_own_fields())
    }

    /// A field's value in each row, with the type of that list, if these rows are numbered.
    pub fn column(&mut self, record: &RecordType, field: usize) -> Option<(Value, Type)> {
        let column = self.table(record)?.columns.get(&field).cloned().unwrap_or_default();
        let ty = Type::list(self.ty(&record.fields[field].ty), column.len(), true);
        Some((Value::List(column), ty))
    }

    pub fn ty(&mut self, ty: &Type) -> Type {
        let record = match ty {
            Type::List(list) => {
                return Type::List(Arc::new(ListType { item: self.ty(&list.item), ..(**list).clone() }));
            }
            Type::Record(record) if !record.is_dice() => record,
            _ => return ty.clone(),
        };
        if let Some(known) = self.table(record).map(|table| Type::Record(table.numbered.clone())) {
            return known;
        }
        if let Some(known) = self.types.get(&Arc::as_ptr(record)) {
            return known.clone();
        }
        let new = if record.is_optional() {
            Type::optional(self.ty(&record.fields[Optional::VALUE].ty))
        } else {
            let fields =
                record.fields.iter().map(|field| Field { name: field.name.clone(), ty: self.ty(&field.ty), ..*field });
            Type::Record(Arc::new(RecordType::new(record.name.clone(), fields.collect())))
        };
        self.types.insert(Arc::as_ptr(record), new.clone());
        new
    }

    pub fn value(&mut self, value: &Value, ty: &Type) -> Value {
        let (parts, address) = (value.parts(), (value.parts().as_ptr(), ty.size()));
        if parts.is_empty() {
            return value.clone();
        }
        if let Some(known) = self.values.get(&address) {
            return known.clone();
        }
        let new = match (ty, self.ty(ty)) {
            (Type::List(list), _) => Value::list(parts.iter().map(|item| self.value(item, &list.item)).collect()),
            (Type::Record(record), Type::Record(new)) if self.table(record).is_some() => {
                let number = self.number(record, parts);
                self.tables
                    .get_mut(record.name.as_str())
                    .into_iter()
                    .for_each(|it| it.met.push((value.clone(), number)));
                Value::Record(new, Arc::new(vec![Value::Int(number)]))
            }
            (Type::Record(record), Type::Record(new)) => {
                let fields = parts.iter().zip(&record.fields).map(|(part, field)| self.value(part, &field.ty));
                Value::Record(new, Arc::new(fields.collect()))
            }
            _ => value.clone(),
        };
        self.values.insert(address, new.clone());
        new
    }

    /// Rows that differ only in fields which nothing reads get one number, as the suits of cards often do.
    fn number(&mut self, record: &RecordType, parts: &[Value]) -> Word {
        let (survey, name) = (self.survey, record.name.as_str());
        let is_compared = survey.compared.contains(name);
        let seen = (0..parts.len()).filter(|&field| is_compared || survey.fields_read.contains(&(name, field)));
        let fields: Vec<_> = seen.map(|at| (at, self.value(&parts[at], &record.fields[at].ty))).collect();
        let mut key = Default::default();
        fields.iter().for_each(|(_, value)| self.add_words(value, &mut key));
        let ([others, floats], table) = (key, self.tables.get_mut(name).expect("only a table's rows are numbered"));
        let alike = table.numbers.entry(others).or_default();
        let number = *alike.entry(floats).or_insert(table.count);
        if number == table.count {
            self.doubtful.extend(survey.compared.get(name).filter(|_| alike.len() > 1));
            table.count += 1;
            fields.into_iter().for_each(|(at, value)| Arc::make_mut(table.columns.entry(at).or_default()).push(value));
        }
        number
    }

    /// Adds a value's floats to the second list, and all else to the first.
    fn add_words(&mut self, value: &Value, words: &mut [Vec<Word>; 2]) {
        let mut of_text = |text: &Arc<str>| {
            let next = self.texts.len() as Word;
            *self.texts.entry(text.clone()).or_insert(next)
        };
        words[usize::from(matches!(value, Value::Float(_)))].push(match value {
            Value::Text(text) => of_text(text),
            Value::Formula(formula) => of_text(&formula.text),
            Value::List(items) => items.len() as Word,
            _ => value.word(),
        });
        value.parts().iter().for_each(|part| self.add_words(part, words));
    }
}
