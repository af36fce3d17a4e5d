//! Checks a call: of a designer's function, of a record's name, or of a built-in.

use super::functions::{Parameter, Signature};
use super::{Checker, Id, builtins, claims};
use crate::suggest::{self, counted};
use crate::syntax::ast::{self, DeclarationKind, Name, TypeName};
use crate::tree::{Argument, Expr, Kind, Place};
use crate::{Diagnostic, Span, Type};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &[ast::Argument],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Expr> {
        let declared = self.declared(&name.text);
        let is_formula = |ty: &Type| matches!(ty.present(), Type::Formula(_));
        let may_be_formula = |ty: &TypeName| matches!(ty, TypeName::Formula { .. } | TypeName::Optional(..));
        let names_formula = match (self.local_named(&name.text), declared.map(|(_, it)| &it.kind)) {
            (Some(local), _) => is_formula(&self.body.locals[local].ty),
            (_, Some(DeclarationKind::Constant { ty: Some(ty), .. })) => may_be_formula(ty),
            (_, Some(DeclarationKind::Constant { .. })) => {
                builtins::usage(&name.text).or(claims::usage(&name.text)).is_none()
            }
            _ => false,
        };
        if names_formula {
            let callee = self.name(&name.text, None, name.span)?;
            return self.apply(callee, arguments, span);
        }
        self.expect_value(&name.text, hint);
        match declared.filter(|(_, it)| matches!(it.kind, DeclarationKind::Function(_) | DeclarationKind::Record(_))) {
            Some((id, _)) => self.mention_declaration(id, name.span),
            None => self.mention_built_in(name),
        }
        match declared.map(|(id, declaration)| (id, &declaration.kind)) {
            Some((id, DeclarationKind::Function(_))) => self.call_function(id, arguments, span),
            Some((id, DeclarationKind::Record(_))) => match self.declared_type(id, name.span)? {
                Type::Record(record) => Some(self.construct(record, arguments, span)),
                _ => None,
            },
            _ if builtins::usage(&name.text).is_some() => self.builtin(name, arguments, hint, span),
            _ if claims::usage(&name.text).is_some() => self.apart(|checker| checker.measure(name, arguments, span)),
            _ => {
                let label = match (declared, name.text.as_str()) {
                    (Some((_, declaration)), _) => format!("this is {}", declaration.noun()),
                    (_, "random" | "rand" | "randint" | "randi") => "try `roll(low, high)` or `chance(25%)`".into(),
                    (_, "log") => "for a logarithm, write `ln(x)`; for an event, `log hit \"...\"`".into(),
                    (_, "print") => "write `log note \"...\"`".into(),
                    (_, "int") => "say how to round, with `floor`, `ceil` or `round`".into(),
                    (_, word) if super::methods::is_method(word) => {
                        format!("this is a list's method: write `list.{word}(...)`")
                    }
                    (_, word) => {
                        let own = self.declarations().filter(|(_, d)| {
                            matches!(d.kind, DeclarationKind::Function(_) | DeclarationKind::Record(_))
                        });
                        let names = own.map(|(_, declaration)| declaration.name.text.as_str()).chain(builtins::names());
                        suggest::nearest(word, names).map_or(String::new(), |meant| format!("did you mean `{meant}`?"))
                    }
                };
                self.error(format!("there is no function `{}`", name.text), name.span, label)
            }
        }
    }

    fn call_function(&mut self, id: Id, arguments: &[ast::Argument], span: Span) -> Option<Expr> {
        let name = &self.declaration(id).name;
        let signature = self.signature(id, span)?;
        self.mention_labels(id, arguments);
        if arguments.len() != signature.parameters.len() {
            arguments.iter().zip(&signature.parameters).for_each(|(it, to)| self.look_through(&it.value, Some(&to.ty)));
            let title = format!(
                "`{}` takes {}, but is given {}",
                name.text,
                counted(signature.parameters.len(), "argument"),
                arguments.len()
            );
            self.report(Diagnostic::error(title).at(span, "").at(name.span, "declared here"));
            return Some(self.stand_in(signature.result.clone(), span));
        }
        let mut given = Vec::new();
        for (position, (argument, parameter)) in arguments.iter().zip(&signature.parameters).enumerate() {
            self.refuse_other_label(argument, &parameter.name);
            let value = match parameter.changeable {
                true => self.changeable_argument(&argument.value, parameter, signature.is_battle),
                false => Argument::Copy(self.copied_argument(&argument.value, parameter)),
            };
            // A range does not bind what the rules compute, but a plain number outside it is a slip.
            let is_bound =
                self.body.is_outside || matches!(argument.value.kind, ast::ExprKind::Int(_) | ast::ExprKind::Float(_));
            given.push(match value {
                Argument::Copy(value) if is_bound => Argument::Copy(self.admitted_argument(id, position, value)),
                other => other,
            });
        }
        self.refuse_overlaps(&given);
        Some(self.finish_call(id, &signature, given, span))
    }

    pub(super) fn refuse_other_label(&mut self, argument: &ast::Argument, name: &str) {
        if let Some(label) = argument.label.as_ref().filter(|label| label.text != name) {
            self.complain(
                "a function's arguments go in the order declared",
                label.span,
                format!("`{name}` comes here"),
            );
        }
    }

    pub(super) fn finish_call(&mut self, id: Id, signature: &Signature, arguments: Vec<Argument>, span: Span) -> Expr {
        let lists = arguments.iter().zip(&signature.parameters).filter(|(_, parameter)| parameter.any_length);
        let lengths = lists.map(|(argument, _)| match argument {
            Argument::Copy(Expr { ty, .. }) | Argument::Shared(Place { ty, .. }) => {
                ty.as_list().map(|list| (list.capacity, list.exact))
            }
        });
        match lengths.collect::<Option<_>>().and_then(|lengths| self.function(id, lengths, span)) {
            Some(function) => {
                self.include_tracks(&function.tracks);
                self.made(Kind::Call(function, arguments), signature.result.clone(), span)
            }
            None => self.stand_in(signature.result.clone(), span),
        }
    }

    pub(super) fn copied_argument(&mut self, written: &ast::Expr, parameter: &Parameter) -> Expr {
        let value = self.expr(written, Some(&parameter.ty));
        self.fit_argument(value, parameter)
    }

    pub(super) fn fit_argument(&mut self, value: Expr, parameter: &Parameter) -> Expr {
        let wanted = wanted_type(parameter, &value.ty);
        if !parameter.any_length || value.ty.as_list().is_some() {
            return self.fit(value, &wanted);
        }
        if value.ty != Type::Unknown {
            self.complain(format!("expected a list, but this is {}", value.ty.described()), value.span, "");
        }
        self.stand_in(Type::Unknown, value.span)
    }

    fn changeable_argument(&mut self, written: &ast::Expr, parameter: &Parameter, is_battle: bool) -> Argument {
        let value = self.expr(written, Some(&parameter.ty));
        let value = if parameter.ty.inside().is_none() { self.present(value) } else { value };
        let wanted = wanted_type(parameter, &value.ty);
        if (is_battle && !self.is_changeable(&value)) || !value.ty.present().fits(wanted.present()) {
            return Argument::Copy(self.fit_argument(value, parameter));
        }
        let span = value.span;
        let is_alike = |a: &Type, b: &Type| a == b || (a.holds_formulas() && a.fits(b) && b.fits(a));
        let is_same = value.ty.as_list().zip(wanted.as_list()).map_or(is_alike(&value.ty, &wanted), |(a, b)| {
            is_alike(&a.item, &b.item) && (a.capacity, a.exact) == (b.capacity, b.exact)
        });
        self.let_flow(&value.ty, &wanted);
        self.let_flow(&wanted, &value.ty);
        if !is_same && !value.ty.is_unknown() && !wanted.is_unknown() && !self.ignores_lengths {
            let title = format!("`{}` is changed in place, so it must be exactly `{wanted}`", parameter.name);
            self.complain(title, span, format!("this is `{}`; declare the variable's type", value.ty));
        }
        let place = self.place(value, &format!("the function changes `{}`", parameter.name));
        place.map_or_else(|| Argument::Copy(self.stand_in(Type::Unknown, span)), Argument::Shared)
    }

    /// Overlaps that depend on the values of indices are caught when the call runs.
    fn refuse_overlaps(&mut self, arguments: &[Argument]) {
        let places: Vec<&Place> = arguments.iter().filter_map(Argument::shared).collect();
        let same = |a: &Expr, b: &Expr| match (&a.kind, &b.kind) {
            (Kind::Constant(a), Kind::Constant(b)) => a == b,
            (Kind::Local(a), Kind::Local(b)) => a == b,
            _ => false,
        };
        self.spend(places.len() * places.len());
        for (count, place) in places.iter().enumerate() {
            for earlier in &places[..count] {
                if place
                    .overlaps_by_indices(earlier)
                    .is_some_and(|depth| place.indices().zip(earlier.indices()).take(depth).all(|(a, b)| same(a, b)))
                {
                    let diagnostic = Diagnostic::error("two `var` arguments of one call may not overlap");
                    self.report(
                        diagnostic.at(place.span, "this would be changed under two names").at(earlier.span, ""),
                    );
                }
            }
        }
    }

    /// The values of a built-in's or a method's arguments, if their count suits `usage`, such as `clamp(x, low, high)`.
    /// There, `...` stands for any more arguments, and `?` marks one that may be left out.
    pub(super) fn plain_arguments<'e>(
        &mut self,
        usage: &str,
        arguments: &'e [ast::Argument],
        span: Span,
    ) -> Option<Vec<&'e ast::Expr>> {
        let named = if usage.ends_with("()") { 0 } else { usage.matches(',').count() + 1 };
        let is_open = usage.ends_with("...)");
        let fewest = named - usage.matches('?').count() - usize::from(is_open);
        let label = format!("write `{}`", usage.replace('?', ""));
        let name = usage.split('(').next().unwrap_or(usage);
        if arguments.len() < fewest || (arguments.len() > named && !is_open) {
            return self.error(format!("`{name}` cannot take {}", counted(arguments.len(), "argument")), span, label);
        }
        if let Some(named) = arguments.iter().find_map(|argument| argument.label.as_ref()) {
            return self.error(format!("the arguments of `{name}` have no names"), named.span, label);
        }
        Some(arguments.iter().map(|argument| &argument.value).collect())
    }
}

fn wanted_type(parameter: &Parameter, given: &Type) -> Type {
    match (parameter.ty.as_list(), given.as_list()) {
        (Some(wanted), Some(given)) if parameter.any_length => {
            Type::list(wanted.item.clone(), given.capacity, given.exact)
        }
        _ => parameter.ty.clone(),
    }
}

/// The one of `usages` that describes `name`.
pub(super) fn usage_of(usages: &[&'static str], name: &str) -> Option<&'static str> {
    usages.iter().copied().find(|usage| usage.strip_prefix(name).is_some_and(|rest| rest.starts_with('(')))
}
