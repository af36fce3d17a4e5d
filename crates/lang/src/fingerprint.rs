//! A number that stands for all that a function does, so that a battle that has been solved is not solved again, and
//! one that a change cannot reach is not played.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use crate::template::Parts;
use crate::tree::{Argument, Expr, Function, Kind, Offer, Options, Place, Step};
use crate::{Query, Type, Value};

/// With `Parts`, a function's constants and its callees are gathered there, and not written.
#[derive(Default)]
struct Bytes(Vec<u8>, Option<Parts>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

impl Function {
    /// The same for two functions only if they run alike, and write the tracks of the same numbers.
    pub fn fingerprint(&self) -> u128 {
        *self.memo.fingerprint.get_or_init(|| Bytes::default().function(self))
    }

    pub(crate) fn parts(&self) -> &Parts {
        self.memo.parts.get_or_init(|| {
            let mut bytes = Bytes(Vec::new(), Some(Parts::default()));
            let shape = crate::stack::to_run(self.body.depth, || bytes.function(self));
            Parts { shape, ..bytes.1.unwrap_or_default() }
        })
    }
}

/// The same for two things only if they hash alike.
pub(crate) fn of(thing: impl Hash) -> u128 {
    let mut bytes = Bytes::default();
    thing.hash(&mut bytes);
    xxhash_rust::xxh3::xxh3_128(&bytes.0)
}

impl Value {
    /// The same for two values of one type only if every bit of them is.
    pub(crate) fn fingerprint(&self) -> u128 {
        let mut bytes = Bytes::default();
        bytes.value(self);
        xxhash_rust::xxh3::xxh3_128(&bytes.0)
    }
}

impl Query {
    /// As [`Function::fingerprint`], but also for two versions of a pack, which may name their tracks differently,
    /// and for the players that it wishes for.
    pub fn fingerprint(&self) -> u128 {
        self.fingerprint_of(&self.function)
    }

    /// The same for the battle that it calls, whatever the arguments are.
    pub fn fingerprint_of_callee(&self) -> u128 {
        match &self.function.body.kind {
            Kind::Call(callee, _) => self.fingerprint_of(callee),
            _ => self.fingerprint(),
        }
    }

    fn fingerprint_of(&self, function: &Function) -> u128 {
        let mut bytes = Bytes::default();
        function.fingerprint().hash(&mut bytes);
        function.tracks.iter().for_each(|&track| self.tracks[track].name.hash(&mut bytes));
        if self.has_choices() {
            (self.wishes.players.map(|players| players.map(|it| it.to_string())), &self.wishes.goal).hash(&mut bytes);
        }
        xxhash_rust::xxh3::xxh3_128(&bytes.0)
    }
}

impl Expr {
    pub(crate) fn fingerprint(&self) -> u128 {
        let mut bytes = Bytes::default();
        bytes.expr(self);
        xxhash_rust::xxh3::xxh3_128(&bytes.0)
    }
}

impl Bytes {
    fn function(&mut self, function: &Function) -> u128 {
        function.tracks.hash(self);
        function.locals[..function.arguments].iter().for_each(|argument| self.ty(&argument.ty));
        self.expr(&function.body);
        xxhash_rust::xxh3::xxh3_128(&self.0)
    }

    fn callee(&mut self, function: &Arc<Function>) {
        match &mut self.1 {
            Some(parts) => parts.callees.push(function.clone()),
            None => function.fingerprint().hash(self),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        discriminant(&expr.kind).hash(self);
        self.ty(&expr.ty);
        if self.1.is_some() && matches!(expr.kind, Kind::Constant(_)) {
            self.layout(&expr.ty);
        }
        self.detail(&expr.kind);
        let mut parts = 0usize;
        expr.kind.each_part(&mut |_| parts += 1);
        parts.hash(self);
        expr.kind.each_part(&mut |part| self.expr(part));
    }

    /// All that a node holds besides the expressions inside it. Every kind is named, so that a new one is not missed.
    fn detail(&mut self, kind: &Kind) {
        use Kind::*;
        match kind {
            Constant(value) => match &mut self.1 {
                Some(parts) => parts.constants.push(value.clone()),
                None => self.value(value),
            },
            Open(position) | Local(position) | Field(_, position) | Let(position, _) => position.hash(self),
            RowNamed(rows, _) => rows.names.hash(self),
            Unary(op, _) => op.hash(self),
            Binary(op, ..) => op.hash(self),
            Record { given, defaults } => {
                given.iter().for_each(|(field, _)| field.hash(self));
                for (field, default) in defaults {
                    field.hash(self);
                    self.callee(default);
                }
            }
            With(_, given) => given.iter().for_each(|(field, _)| field.hash(self)),
            Within(bounds, _) => {
                [&bounds.low, &bounds.high].into_iter().for_each(|end| self.value(end));
                bounds.inclusive.hash(self);
            }
            Read(method, _) => method.hash(self),
            Change(method, place, _) => {
                method.hash(self);
                self.place(place);
            }
            Draw(draw, ..) => draw.hash(self),
            Call(function, arguments) => {
                self.callee(function);
                for argument in arguments {
                    discriminant(argument).hash(self);
                    if let Argument::Shared(place) = argument {
                        self.place(place);
                    }
                }
            }
            Assign(place, op, _) => {
                op.hash(self);
                self.place(place);
            }
            ForRange { counter, inclusive, .. } => (counter, inclusive).hash(self),
            ForList { item, takes_steps, .. } => (item, takes_steps).hash(self),
            Track { track, adds, .. } => (track, adds).hash(self),
            Index(..) | Widen(_) | Equal(..) | Not(_) | And(..) | Or(..) | List(_) | Repeat(_) | Pick(..) => {}
            Block(_) | If(..) | While(..) | Break | Continue | Return(_) | Log(..) => {}
            Watch { track, .. } => track.hash(self),
            Shuffle { .. } | Expect(_) | Fail(_) => {}
            Choose(_, offers) => offers.iter().for_each(|Offer { options, rating, .. }| {
                let inclusive = if let Options::Range { inclusive, .. } = options { Some(inclusive) } else { None };
                (inclusive, rating.as_ref().map(|(option, _)| option)).hash(self);
            }),
            PlayedBy { players, .. } => players.is_some().hash(self),
            Measure(measure, _) => measure.hash(self),
        }
    }

    fn place(&mut self, place: &Place) {
        (place.local, place.path.len()).hash(self);
        for step in &place.path {
            match step {
                Step::Field(field) => Some(field).hash(self),
                Step::Index(_) => None::<usize>.hash(self),
            }
        }
    }

    fn ty(&mut self, ty: &Type) {
        discriminant(ty).hash(self);
        match ty {
            Type::Enum(of) => of.name.hash(self),
            Type::Record(record) => (&record.name, ty.size()).hash(self),
            Type::List(list) => {
                (list.capacity, list.exact).hash(self);
                self.ty(&list.item);
            }
            _ => {}
        }
    }

    /// A param may set the room of a list inside a record, which only the record's values would show.
    fn layout(&mut self, ty: &Type) {
        self.ty(ty);
        match ty {
            Type::Record(record) => record.fields.iter().for_each(|field| self.layout(&field.ty)),
            Type::List(list) => self.layout(&list.item),
            _ => {}
        }
    }

    fn value(&mut self, value: &Value) {
        (discriminant(value), value.word(), value.parts().len()).hash(self);
        match value {
            Value::Text(text) => text.hash(self),
            Value::Formula(formula) => formula.text.hash(self),
            _ => {}
        }
        value.parts().iter().for_each(|part| self.value(part));
    }
}
