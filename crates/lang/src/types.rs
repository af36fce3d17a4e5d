//! Tilt's types. Every one has a fixed size, which is what makes a battle's state a fixed set of numbers.

use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::spelling::RowNames;
use crate::{FormulaType, Optional, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Int,
    Float,
    Bool,
    Text,
    Enum(Arc<EnumType>),
    Record(Arc<RecordType>),
    List(Arc<ListType>),
    Formula(Arc<FormulaType>),
    /// What a statement gives.
    Nothing,
    /// What `return` gives, and the item of `[]`. It fits anywhere, since no value ever arrives.
    Never,
    /// Stands in after a reported mistake, so that one mistake gives one message.
    Unknown,
}

#[derive(Debug)]
pub struct EnumType {
    pub name: String,
    pub values: Vec<String>,
    /// Whether it only stands for a table's rows, as the keys of `[int; statuses]`. No value is then of this type.
    pub is_table: bool,
    spellings: RowNames,
}

#[derive(Debug)]
pub struct RecordType {
    pub name: String,
    pub fields: Vec<Field>,
    size: usize,
    depth: usize,
    holds_formulas: bool,
    is_optional: bool,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub has_default: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListType {
    pub item: Type,
    pub capacity: usize,
    /// Whether the list is always full: `[int; 3]` as against `[int; ..3]`.
    pub exact: bool,
    /// The enum or the table that indexes it, as in `[int; Stat]`. Such a list is exact.
    pub keys: Option<Arc<EnumType>>,
}

static OUTCOME: LazyLock<Arc<EnumType>> =
    LazyLock::new(|| Arc::new(EnumType::new("Outcome".into(), ["win", "loss", "draw"].map(String::from).into())));

static SIDE: LazyLock<Arc<EnumType>> =
    LazyLock::new(|| Arc::new(EnumType::new("Side".into(), ["first", "second"].map(String::from).into())));

/// Unrolled dice are a record, so that everything that can hold or compare a record can do so with them.
static DICE: LazyLock<Arc<RecordType>> =
    LazyLock::new(|| RecordType::built_in("Dice", &["count", "sides", "bonus"], Type::Int));

impl PartialEq for EnumType {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.name == other.name && self.values == other.values)
    }
}

impl EnumType {
    pub fn new(name: String, values: Vec<String>) -> Self {
        let spellings = RowNames::new(name.clone(), values.iter().map(|value| value.as_str().into()).collect());
        EnumType { name, values, is_table: false, spellings }
    }

    /// Each key is a row's name where that can stand as an index, and otherwise its position.
    pub(crate) fn of_rows(table: String, keys: Vec<String>) -> Self {
        EnumType { is_table: true, ..EnumType::new(table, keys) }
    }

    pub fn outcome() -> Arc<EnumType> {
        OUTCOME.clone()
    }

    /// Those that every pack has, unless its own names hide them.
    pub(crate) fn built_in() -> [&'static Arc<EnumType>; 2] {
        [&OUTCOME, &SIDE]
    }

    pub(crate) fn built_in_named(name: &str) -> Option<&'static Arc<EnumType>> {
        EnumType::built_in().into_iter().find(|of| of.name == name)
    }

    pub fn position(&self, value: &str) -> Option<usize> {
        self.spellings.positions.get(value).copied()
    }

    /// The same, or else the only value that is like it in any case or spacing.
    pub(crate) fn meant_by(&self, value: &str) -> Option<usize> {
        self.spellings.meant_by(value)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(String::as_str)
    }
}

impl RecordType {
    pub fn new(name: String, fields: Vec<Field>) -> Self {
        let size = fields.iter().fold(0, |size: usize, field| size.saturating_add(field.ty.size()));
        let depth = 1 + fields.iter().map(|field| field.ty.depth()).max().unwrap_or(0);
        let holds_formulas = fields.iter().any(|field| field.ty.holds_formulas());
        RecordType { name, fields, size, depth, holds_formulas, is_optional: false }
    }

    pub(crate) fn optional(inner: Type) -> Arc<RecordType> {
        let name = match inner {
            Type::Never => "none".into(),
            Type::Formula(_) => format!("({inner})?"),
            _ => format!("{inner}?"),
        };
        let field = |ty| Field { name: String::new(), ty, has_default: false, span: Span::default() };
        Arc::new(RecordType { is_optional: true, ..RecordType::new(name, vec![field(Type::Bool), field(inner)]) })
    }

    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// Whether a designer sees it as a record, and not as dice or as a value that may be `none`.
    pub fn has_own_fields(&self) -> bool {
        !self.is_dice() && !self.is_optional
    }

    pub(crate) fn built_in(name: &str, fields: &[&str], ty: Type) -> Arc<RecordType> {
        let field =
            |name: &&str| Field { name: (*name).into(), ty: ty.clone(), has_default: false, span: Span::default() };
        Arc::new(RecordType::new(name.into(), fields.iter().map(field).collect()))
    }

    /// What `choose_both` gives.
    pub(crate) fn picks(types: [Type; 2]) -> Arc<RecordType> {
        let name = format!("choose_both({}, {})", types[0], types[1]);
        let field =
            |(name, ty): (&str, Type)| Field { name: name.into(), ty, has_default: false, span: Span::default() };
        Arc::new(RecordType::new(name, SIDE.names().zip(types).map(field).collect()))
    }

    pub fn dice() -> Arc<RecordType> {
        DICE.clone()
    }

    /// Whether it is the built-in `Dice`, and not a designer's record of that name.
    pub fn is_dice(&self) -> bool {
        std::ptr::eq(self, &**DICE)
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|candidate| candidate.name == field)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// The position of the `name: text` field, by which rows are known.
    pub fn name_field(&self) -> Option<usize> {
        self.position("name").filter(|&position| self.fields[position].ty == Type::Text)
    }
}

impl ListType {
    pub fn index_type(&self) -> Type {
        self.keys.clone().filter(|keys| !keys.is_table).map_or(Type::Int, Type::Enum)
    }

    /// What stands between the brackets that read this item.
    pub fn key(&self, position: usize) -> String {
        self.keys.as_ref().map_or(position.to_string(), |keys| keys.values[position].clone())
    }
}

impl PartialEq for RecordType {
    fn eq(&self, other: &Self) -> bool {
        let is_alike =
            !self.is_optional || other.fields.last().is_some_and(|it| it.ty == self.fields[Optional::VALUE].ty);
        self.name == other.name && self.is_dice() == other.is_dice() && is_alike
    }
}

impl Type {
    pub fn outcome() -> Type {
        Type::Enum(EnumType::outcome())
    }

    pub fn side() -> Type {
        Type::Enum(SIDE.clone())
    }

    pub fn list(item: Type, capacity: usize, exact: bool) -> Type {
        Type::List(Arc::new(ListType { item, capacity, exact, keys: None }))
    }

    pub fn keyed_list(item: Type, keys: Arc<EnumType>) -> Type {
        Type::List(Arc::new(ListType { item, capacity: keys.values.len(), exact: true, keys: Some(keys) }))
    }

    pub fn dice() -> Type {
        Type::Record(RecordType::dice())
    }

    pub fn is_dice(&self) -> bool {
        matches!(self, Type::Record(record) if record.is_dice())
    }

    pub fn as_list(&self) -> Option<&ListType> {
        match self {
            Type::List(list) => Some(list),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Type::Int | Type::Float)
    }

    pub fn holds_formulas(&self) -> bool {
        match self {
            Type::Record(record) => record.holds_formulas,
            Type::List(list) => list.item.holds_formulas(),
            other => matches!(other, Type::Formula(_)),
        }
    }

    /// Whether a mistake was already reported about this type or its items.
    pub fn is_unknown(&self) -> bool {
        *self == Type::Unknown || self.as_list().is_some_and(|list| list.item.is_unknown())
    }

    /// How many numbers a value takes. A list that may be part full keeps its length in the first.
    pub fn size(&self) -> usize {
        match self {
            Type::Nothing | Type::Never | Type::Unknown => 0,
            Type::Record(record) => record.size,
            Type::List(list) => list.item.size().saturating_mul(list.capacity).saturating_add(usize::from(!list.exact)),
            _ => 1,
        }
    }

    /// How many records and lists lie inside one another.
    pub fn depth(&self) -> usize {
        match self {
            Type::Record(record) => record.depth,
            Type::List(list) => 1 + list.item.depth(),
            _ => 0,
        }
    }

    /// Whether a value of this type may be used where `wanted` is expected.
    pub fn fits(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Never | Type::Unknown, _) | (_, Type::Unknown) | (Type::Int, Type::Float) => true,
            (Type::List(given), Type::List(wanted)) => {
                let room = match wanted.exact {
                    true => given.exact && given.capacity == wanted.capacity,
                    false => given.capacity <= wanted.capacity,
                };
                let same_keys = given.keys.is_none() || wanted.keys.is_none() || given.keys == wanted.keys;
                room && same_keys && given.item.fits(&wanted.item)
            }
            (Type::Int, _) if wanted.is_dice() => true,
            (Type::Formula(given), Type::Formula(wanted)) => given.shape == wanted.shape,
            _ if let (Some(given @ Type::Formula(_)), Some(wanted)) = (self.inside(), wanted.inside()) => {
                given.fits(wanted)
            }
            _ => self == wanted,
        }
    }

    /// The narrowest type that both fit.
    pub fn common(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Type::Unknown, _) | (_, Type::Unknown) => Some(Type::Unknown),
            (Type::List(a), Type::List(b)) => {
                let exact = a.exact && b.exact && a.capacity == b.capacity;
                let keys = a
                    .keys
                    .clone()
                    .or(b.keys.clone())
                    .filter(|keys| exact && b.keys.as_ref().is_none_or(|others| keys == others));
                Some(Type::List(Arc::new(ListType {
                    item: a.item.common(&b.item)?,
                    capacity: a.capacity.max(b.capacity),
                    exact,
                    keys,
                })))
            }
            _ if self.fits(other) => Some(other.clone()),
            _ if other.fits(self) => Some(self.clone()),
            _ => None,
        }
    }

    /// The type in a designer's words, to stand in a sentence.
    pub fn described(&self) -> String {
        match self {
            Type::Int => "a whole number".into(),
            Type::Float => "a float".into(),
            Type::Bool => "true or false".into(),
            Type::Text => "text".into(),
            _ if self.is_dice() => "unrolled dice".into(),
            _ if self.inside() == Some(&Type::Never) => "`none`".into(),
            _ if let Some(inner) = self.inside() => format!("{} or `none`", inner.described()),
            Type::List(_) => format!("a list `{self}`"),
            Type::Formula(_) => format!("a formula `{self}`"),
            Type::Nothing | Type::Never | Type::Unknown => "no value".into(),
            Type::Enum(_) | Type::Record(_) => {
                let name = self.to_string();
                let vowel = name.starts_with(['A', 'E', 'I', 'O', 'a', 'e', 'i', 'o']);
                format!("{} `{name}`", if vowel { "an" } else { "a" })
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int => f.write_str("int"),
            Type::Float => f.write_str("float"),
            Type::Bool => f.write_str("bool"),
            Type::Text => f.write_str("text"),
            Type::Enum(of) => f.write_str(&of.name),
            Type::Record(record) => f.write_str(&record.name),
            Type::Formula(ty) => f.write_str(&ty.written),
            Type::List(list) if list.item == Type::Never => f.write_str("[]"),
            Type::List(list) => match &list.keys {
                Some(keys) => write!(f, "[{}; {}]", list.item, keys.name),
                None => write!(f, "[{}; {}{}]", list.item, if list.exact { "" } else { ".." }, list.capacity),
            },
            Type::Nothing | Type::Never | Type::Unknown => f.write_str("?"),
        }
    }
}
