//! Checks functions and battles. One that takes a list of any length is checked once for each length it is given.

use std::sync::Arc;

use super::control::Want;
use super::{Checker, Id, User};
use crate::syntax::ast::{DeclarationKind, FunctionDeclaration, TypeName};
use crate::tree::{Expr, Function, Local, LocalId, TrackId};
use crate::{Diagnostic, Span, Type, limits, suggest};

/// A list's capacity, and whether it is exact.
pub type Length = (usize, bool);

#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub is_battle: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub changeable: bool,
    /// Whether it is written as `[int]`, in which case only the item of `ty` counts.
    pub any_length: bool,
    pub ty: Type,
}

impl<'a> Checker<'a> {
    fn written_function(&self, id: Id) -> Option<&'a FunctionDeclaration> {
        match &self.declaration(id).kind {
            DeclarationKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub(super) fn signature(&mut self, id: Id, used_at: Span) -> Option<Arc<Signature>> {
        let written = self.written_function(id)?;
        self.once(
            |scope| &mut scope.signatures,
            (id, id),
            used_at,
            |checker| {
                checker.report_repeats(written.parameters.iter().map(|parameter| &parameter.name));
                let parameters = written.parameters.iter().map(|parameter| {
                    let (any_length, ty) = match &parameter.ty {
                        TypeName::List { item, capacity: None, .. } => {
                            (true, Type::list(checker.type_of(item), 0, false))
                        }
                        other => (false, checker.type_of(other)),
                    };
                    Parameter { name: parameter.name.text.clone(), changeable: parameter.changeable, any_length, ty }
                });
                let parameters = parameters.collect();
                let mut result = written.result.as_ref().map_or(Type::Nothing, |ty| checker.type_of(ty));
                if written.is_battle {
                    if let Some(declared) = written.result.as_ref().filter(|_| !result.fits(&Type::outcome())) {
                        checker.complain(
                            "a battle returns `win`, `loss` or `draw`",
                            declared.span(),
                            "remove this, or make it a `fn`",
                        );
                    }
                    result = Type::outcome();
                }
                Some(Arc::new(Signature { parameters, result, is_battle: written.is_battle }))
            },
        )
    }

    /// The version of a function for lists of these lengths.
    pub(super) fn function(&mut self, id: Id, lengths: Vec<Length>, used_at: Span) -> Option<Arc<Function>> {
        let name = &self.declaration(id).name;
        if let Some(first) = self.calling.iter().position(|caller| *caller == id) {
            if let Some(&(formula, _)) = self.open_formulas.last().filter(|(_, since)| *since > first) {
                return self.refuse_circle(formula, first, used_at);
            }
            let between = self.calling[first + 1..].iter().map(|id| self.declaration(*id).name.text.as_str());
            let through = if first + 1 < self.calling.len() {
                format!(", through {}", suggest::listed(between))
            } else {
                String::new()
            };
            return self.error(
                format!("`{}` calls itself{through}", name.text),
                used_at,
                "Tilt has no recursion: use a loop",
            );
        }
        if self.scope.functions.len() >= limits::FUNCTION_VERSIONS {
            let label = format!(
                "the limit is {}, counting one for each length of list",
                suggest::grouped(limits::FUNCTION_VERSIONS as u64)
            );
            return self.error("this pack has too many functions", used_at, label);
        }
        let signature = self.signature(id, used_at)?;
        self.note_use(id, self.body.user);
        self.once(
            |scope| &mut scope.functions,
            (id, (id, lengths.clone())),
            used_at,
            |checker| {
                checker.body.user = User::Declaration(id);
                checker.calling.push(id);
                let function = checker.function_body(id, &signature, &lengths);
                checker.calling.pop();
                function.map(Arc::new)
            },
        )
    }

    fn function_body(&mut self, id: Id, signature: &Signature, lengths: &[Length]) -> Option<Function> {
        let (name, written) = (&self.declaration(id).name, self.written_function(id)?);
        let mut lengths = lengths.iter();
        (0..).zip(&signature.parameters).for_each(|(position, parameter)| _ = self.limit(id, position, &parameter.ty));
        for (parameter, written) in signature.parameters.iter().zip(&written.parameters) {
            let ty = match parameter.ty.as_list().filter(|_| parameter.any_length) {
                Some(list) => {
                    lengths.next().map(|&(capacity, exact)| Type::list(list.item.clone(), capacity, exact))?
                }
                None => parameter.ty.clone(),
            };
            self.add_local(&parameter.name, ty, parameter.changeable, written.name.span);
        }
        let result = &signature.result;
        self.body.result = Some(result.clone());
        let body =
            self.block(&written.body, if *result == Type::Nothing { Want::Nothing } else { Want::Value(Some(result)) });
        if body.ty == Type::Nothing && *result != Type::Nothing {
            let end = Span { start: written.body.span.end - 1, ..written.body.span };
            let wanted = if signature.is_battle { "`win`, `loss` or `draw`".into() } else { result.described() };
            let diagnostic = Diagnostic::error(format!("`{}` can reach its end without a `return`", name.text));
            return self.refuse(diagnostic.at(end, format!("return {wanted} before this")));
        }
        let body = self.fit(body, result);
        self.warn_of_lost_changes();
        let function = self.finish_function(&name.text, signature.parameters.len(), body)?;
        // Only a battle shows the whole life of a list.
        match signature.is_battle.then(|| crate::order::hidden(&function)) {
            Some(Err(diagnostic)) => self.refuse(diagnostic),
            _ => Some(function),
        }
    }

    /// Wraps up the body that was being checked, unless it has a mistake.
    pub(super) fn finish_function(&mut self, name: &str, arguments: usize, body: Expr) -> Option<Function> {
        let (locals, tracks) = (std::mem::take(&mut self.body.locals), std::mem::take(&mut self.body.tracks));
        (!self.body.is_broken).then(|| Function {
            name: name.into(),
            locals,
            arguments,
            result: body.ty.clone(),
            body,
            tracks,
            memo: Default::default(),
        })
    }

    pub(super) fn function_of_fixed_lengths(&mut self, id: Id) {
        let span = self.declaration(id).name.span;
        if self
            .signature(id, span)
            .is_some_and(|signature| signature.parameters.iter().all(|parameter| !parameter.any_length))
        {
            self.function(id, Vec::new(), span);
        }
    }

    /// Finds the mistakes in functions that have not been given any lengths to be checked with.
    pub(super) fn uncalled_functions(&mut self) {
        let called: rustc_hash::FxHashSet<Id> = self.scope.functions.keys().map(|(id, _)| *id).collect();
        let checked = self.scope.functions.clone();
        self.ignores_lengths = true;
        for (id, declaration) in self.declarations().filter(|(id, _)| !called.contains(id)) {
            if let Some(signature) = self.signature(id, declaration.name.span) {
                let lengths = signature.parameters.iter().filter(|parameter| parameter.any_length).map(|_| (1, false));
                self.function(id, lengths.collect(), declaration.name.span);
            }
        }
        self.ignores_lengths = false;
        self.scope.functions = checked;
    }

    pub(super) fn add_local(&mut self, name: &str, ty: Type, changeable: bool, span: Span) -> LocalId {
        self.body.is_broken |= ty.is_unknown();
        self.body.locals.push(Local { name: name.into(), ty, changeable, span });
        let local = self.body.locals.len() - 1;
        self.body.visible.push(local);
        self.mention_local(local, span);
        local
    }

    pub(super) fn include_tracks(&mut self, tracks: &[TrackId]) {
        self.spend(tracks.len() * (1 + self.body.tracks.len() / 16));
        for track in tracks {
            if !self.body.tracks.contains(track) {
                self.body.tracks.push(*track);
            }
        }
    }
}
