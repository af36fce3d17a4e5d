//! Turns written types into types, and fits a value to the type that is expected of it.

use std::sync::Arc;

use super::{Checker, Id};
use crate::suggest::{self, counted, grouped};
use crate::syntax::ast::{self, DeclarationKind, Name, TypeName};
use crate::tree::{Effects, Expr, Kind};
use crate::{Diagnostic, EnumType, Field, RecordType, Span, Type, limits};

const BUILT_IN: [&str; 7] = ["int", "float", "bool", "text", "Outcome", "Side", "Dice"];

impl Checker<'_> {
    pub(super) fn type_of(&mut self, written: &TypeName) -> Type {
        let ty = match written {
            TypeName::Named(name) => self.named_type(name),
            TypeName::Optional(inner, span) => self.optional_type(inner, *span),
            TypeName::Formula { parameters, result, span } => self.formula_type(parameters, result, *span),
            TypeName::List { item, capacity: Some(capacity), exact, span } => {
                let item = self.type_of(item);
                self.sized_list(item, capacity, *exact, *span)
            }
            TypeName::List { item, span, .. } => {
                let item = self.source(item.span());
                let label = format!("write `[{item}; 3]` for exactly three, or `[{item}; ..3]` for up to three");
                self.error("this list needs a length", *span, label)
            }
        };
        self.body.is_broken |= ty.is_none();
        ty.unwrap_or(Type::Unknown)
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Option<Type> {
        let declared = self.declared(&name.text);
        if let Some((id, _)) = declared.filter(|(_, declaration)| is_type(&declaration.kind)) {
            self.mention_declaration(id, name.span);
            return self.declared_type(id, name.span);
        }
        self.expect_at(&name.text, |_| super::Expected::Type);
        self.mention_built_in(name);
        let label = match (name.text.as_str(), declared) {
            ("int", _) => return Some(Type::Int),
            ("float", _) => return Some(Type::Float),
            ("bool", _) => return Some(Type::Bool),
            ("text", _) => return Some(Type::Text),
            ("Outcome", _) => return Some(Type::outcome()),
            ("Side", _) => return Some(Type::side()),
            ("Dice", _) => return Some(Type::dice()),
            (_, Some((_, declaration))) => format!("this is {}", declaration.noun()),
            ("string" | "String" | "str", _) => "did you mean `text`?".into(),
            ("integer" | "i32" | "i64", _) => "did you mean `int`?".into(),
            ("number" | "double" | "real" | "f32" | "f64", _) => "did you mean `float`?".into(),
            ("boolean", _) => "did you mean `bool`?".into(),
            (word, _) => {
                let own = self.declarations().filter(|(_, declaration)| is_type(&declaration.kind));
                suggest::hint(word, own.map(|(_, declaration)| declaration.name.text.as_str()).chain(BUILT_IN))
            }
        };
        self.error(format!("there is no type `{}`", name.text), name.span, label)
    }

    pub(super) fn declared_type(&mut self, id: Id, used_at: Span) -> Option<Type> {
        let declaration = self.declaration(id);
        let name = &declaration.name;
        self.once(
            |scope| &mut scope.types,
            (id, id),
            used_at,
            |checker| match &declaration.kind {
                DeclarationKind::Enum(values) if !values.is_empty() => {
                    checker.report_repeats(values);
                    let values = values.iter().map(|value| value.text.clone()).collect();
                    Some(Type::Enum(Arc::new(EnumType::new(name.text.clone(), values))))
                }
                DeclarationKind::Record(fields) if !fields.is_empty() => {
                    checker.report_repeats(fields.iter().map(|field| &field.name));
                    let fields = fields.iter().map(|field| Field {
                        name: field.name.text.clone(),
                        ty: checker.type_of(&field.ty),
                        has_default: field.default.is_some(),
                        span: field.name.span,
                    });
                    let record = Type::Record(Arc::new(RecordType::new(name.text.clone(), fields.collect())));
                    if checker.body.is_broken { Some(record) } else { checker.within_limits(record, name.span) }
                }
                _ => checker.error(
                    format!("`{}` is empty", name.text),
                    name.span,
                    "put at least one name between its braces",
                ),
            },
        )
    }

    /// The type of `[int; 3]`, `[0; 3]`, `[0; Stat]` or `[0; statuses]`.
    pub(super) fn sized_list(&mut self, item: Type, size: &ast::Expr, exact: bool, span: Span) -> Option<Type> {
        if let Some((id, ast::Declaration { kind: DeclarationKind::Table { .. }, .. })) = self.declaration_named(size) {
            self.mention_declaration(id, size.span);
            let keys = self.row_keys(id, size.span)?;
            let plain = self.list_type(item.clone(), keys.values.len(), exact, span)?;
            return Some(if exact { Type::keyed_list(item, keys) } else { plain });
        }
        match self.enum_named(size) {
            Some(Type::Enum(keys)) if exact => {
                self.list_type(item.clone(), keys.values.len(), true, span).map(|_| Type::keyed_list(item, keys))
            }
            Some(Type::Enum(_)) => {
                self.error("a list that is indexed by an enum is always full", span, "remove the `..`")
            }
            Some(_) => None,
            None => self.capacity(size).and_then(|capacity| self.list_type(item, capacity, exact, span)),
        }
    }

    fn capacity(&mut self, written: &ast::Expr) -> Option<usize> {
        let (length, effects) = self.fixed(written, &Type::Int, "a list's length")?;
        if effects.has(Effects::TUNABLE) {
            return self.error(
                "a list's length cannot depend on a param or a table",
                written.span,
                "use a `const`; for an item for each row, name the table, as in `[int; statuses]`",
            );
        }
        let length = length.word();
        usize::try_from(length)
            .ok()
            .or_else(|| self.error("a list's length cannot be negative", written.span, format!("this is {length}")))
    }

    pub(super) fn list_type(&mut self, item: Type, capacity: usize, exact: bool, span: Span) -> Option<Type> {
        if capacity > limits::LIST_CAPACITY {
            let title = format!("a list of {} is too long", counted(capacity, "item"));
            return self.error(title, span, format!("the limit is {}", grouped(limits::LIST_CAPACITY as u64)));
        }
        if item.as_list().is_some() && item.size() == 0 && !item.is_unknown() {
            return self.error(
                "the lists inside this list have no room",
                span,
                "declare its type, as in `[[int; ..3]; 2]`",
            );
        }
        self.within_limits(Type::list(item, capacity, exact), span)
    }

    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Option<Type> {
        if ty.depth() > limits::TYPE_DEPTH {
            return self.error(
                "too many lists and records lie inside one another",
                span,
                format!("the limit is {}", limits::TYPE_DEPTH),
            );
        }
        if ty.size() > limits::VALUE_SIZE {
            let title = format!("this would hold {}", counted(ty.size(), "number"));
            return self.error(title, span, format!("the limit is {}", grouped(limits::VALUE_SIZE as u64)));
        }
        if matches!(ty, Type::Record(_)) && ty.size() == 0 {
            return self.error("this record has no room for anything", span, "give one of its lists a length");
        }
        Some(ty)
    }

    /// Whether two types are lists that differ at most in their lengths, while lengths are being ignored.
    pub(super) fn differ_only_in_ignored_lengths(&self, a: &Type, b: &Type) -> bool {
        self.ignores_lengths && a.as_list().zip(b.as_list()).is_some_and(|(a, b)| a.item.fits(&b.item))
    }

    /// `expr` as a value of type `wanted`.
    pub(super) fn fit(&mut self, expr: Expr, wanted: &Type) -> Expr {
        let span = expr.span;
        if expr.ty == *wanted {
            expr
        } else if wanted.inside().is_some() && !expr.ty.fits(wanted) && expr.ty.present().fits(wanted.present()) {
            self.as_optional(expr, wanted)
        } else if expr.ty.inside().is_some_and(|inner| inner.fits(wanted)) && !expr.ty.fits(wanted) {
            let plain = self.present(expr);
            self.fit(plain, wanted)
        } else if wanted.is_dice() && expr.ty == Type::Int && super::dice::is_rolled(&expr) {
            self.complain(
                "this would be rolled now, and not kept as dice",
                span,
                "dice are `NdS`, plus or minus a number; to keep a roll, name it with `let`",
            );
            self.stand_in(wanted.clone(), span)
        } else if expr.ty.fits(wanted) || self.differ_only_in_ignored_lengths(&expr.ty, wanted) {
            self.let_flow(&expr.ty, wanted);
            self.made(Kind::Widen(Box::new(expr)), wanted.clone(), span)
        } else {
            let diagnostic = self.mismatch(&expr, wanted);
            self.report(diagnostic);
            self.stand_in(wanted.clone(), span)
        }
    }

    fn mismatch(&self, expr: &Expr, wanted: &Type) -> Diagnostic {
        if expr.ty == Type::Nothing {
            return no_value(expr);
        }
        let text = self.source(expr.span);
        let hint = match (expr.ty.present(), wanted.present()) {
            (Type::Formula(_), Type::Formula(_)) => "their types must be written alike".into(),
            (Type::Formula(ty), _) => format!("call it, as in `{text}({})`", ty.names.join(", ")),
            (_, Type::Formula(ty)) => format!("write `({}) => {text}`", ty.names.join(", ")),
            (Type::Int, Type::Enum(of)) if of.position(text).is_none() => suggest::hint(text, of.names()),
            (_, Type::Enum(of)) if of.position(text.trim_matches('"')).is_some() => {
                format!("did you mean `{}.{}`?", of.name, text.trim_matches('"'))
            }
            (given, Type::Int | Type::Float) if given.is_dice() => format!("roll them: `roll({text})`"),
            (Type::Float, Type::Int) if text.contains('/') => {
                "`/` gives a float: use `//`, or `floor`, `ceil` or `round`".into()
            }
            (Type::Float, Type::Int) => "say how to round it, with `floor`, `ceil` or `round`".into(),
            (Type::Float, Type::Bool) if text.ends_with('%') && !text.contains(' ') => {
                format!("did you mean `chance({text})`?")
            }
            (Type::Int | Type::Float, Type::Bool) => "compare it with something, as in `x > 0`".into(),
            (Type::Bool, Type::Int | Type::Float) => "write `if ... { 1 } else { 0 }`".into(),
            (Type::Text, Type::Record(_)) => format!("a row is written without quotes, or as `its_table[{text}]`"),
            (Type::List(given), Type::List(wanted))
                if given.item.fits(&wanted.item) && (given.keys.is_none() || wanted.keys.is_none()) =>
            {
                let length = |list: &crate::ListType| {
                    format!("{} {}", if list.exact { "exactly" } else { "up to" }, list.capacity)
                };
                let advice = if text.contains(" + ") {
                    "; `+` adds the lists' room, but `list += more` adds only the items"
                } else {
                    ""
                };
                format!("this holds {}, and must hold {}{advice}", length(given), length(wanted))
            }
            _ => String::new(),
        };
        Diagnostic::error(format!("expected {}, but this is {}", wanted.described(), expr.ty.described()))
            .at(expr.span, hint)
    }

    /// Fits all of `exprs` to the narrowest type that holds them. `what` names them in a message.
    pub(super) fn unify(&mut self, exprs: Vec<Expr>, what: &str) -> Option<(Vec<Expr>, Type)> {
        let mut common = Type::Never;
        for expr in &exprs {
            let Some(wider) = super::optionals::common(&common, &expr.ty) else {
                let label = format!("this is {}, after {}", expr.ty.described(), common.described());
                return self.error(format!("{what} must be of one type"), expr.span, label);
            };
            common = wider;
        }
        Some((exprs.into_iter().map(|expr| self.fit(expr, &common)).collect(), common))
    }
}

pub(super) fn no_value(expr: &Expr) -> Diagnostic {
    let hint = match &expr.kind {
        Kind::If(..) => "every branch needs a value, and there must be an `else`".into(),
        Kind::Call(function, _) => format!("`{}` has no `-> TYPE`, so it gives nothing", function.name),
        _ => String::new(),
    };
    Diagnostic::error("this gives no value").at(expr.span, hint)
}

pub(super) fn is_type(kind: &DeclarationKind) -> bool {
    matches!(kind, DeclarationKind::Enum(_) | DeclarationKind::Record(_))
}
