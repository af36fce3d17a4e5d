//! Checks the statements that name, change and report values.

use std::sync::Arc;

use super::control::Want;
use super::{Checker, operators};
use crate::math::Unary;
use crate::syntax::ast::{self, ExprKind, Name, Operator, StatementKind, TypeName};
use crate::tree::{Effects, Expr, Kind, Place, Step};
use crate::{Diagnostic, Span, Track, Type};

impl Checker<'_> {
    pub(super) fn statement(&mut self, written: &ast::Statement) -> Expr {
        let span = written.span;
        let statement = self.deeper(span, |checker| match &written.kind {
            StatementKind::Let { name, changeable, ty, value } => {
                Some(checker.variable(name, *changeable, ty.as_ref(), value, span))
            }
            StatementKind::Assign { target, op, value } => checker.assign(target, *op, value, span),
            StatementKind::While(condition, body) => Some(checker.while_loop(condition.as_ref(), body, span)),
            StatementKind::For { name, changeable: true, over, body } => checker.loop_in_place(name, over, body, span),
            StatementKind::For { name, over, body, .. } => Some(checker.for_loop(name, over, body, span)),
            StatementKind::Break => checker.leave_loop(Kind::Break, span),
            StatementKind::Continue => checker.leave_loop(Kind::Continue, span),
            StatementKind::Return(value) => Some(checker.return_value(value.as_ref(), span)),
            StatementKind::Log { kind, named, words, values } => {
                Some(checker.log(kind, named.as_deref(), words, values, span))
            }
            StatementKind::Track { name, key, op, value } => checker.track(name, key.as_ref(), *op, value, span),
            StatementKind::Expect(condition) => checker.expect(condition, span),
            StatementKind::Expr(expr) => checker.lone_expr(expr),
        });
        statement.flatten().unwrap_or_else(|| self.stand_in(Type::Nothing, span))
    }

    fn lone_expr(&mut self, written: &ast::Expr) -> Option<Expr> {
        let expr = match &written.kind {
            ExprKind::If(branches, otherwise) => {
                return self.branches(branches, otherwise.as_ref(), Want::Nothing, written.span);
            }
            ExprKind::Match(subject, arms) => return self.matching(subject, arms, Want::Nothing, written.span),
            _ => self.expr(written, None),
        };
        let is_idle = !expr.effects.has(Effects::ACTS) || matches!(expr.kind, Kind::Shuffle { .. });
        if is_idle && expr.ty.size() > 0 && !self.body.is_broken {
            let hint = match &written.kind {
                ExprKind::Binary(Operator::Compare(_), ..) if self.body.is_claim => "put `expect` before it",
                ExprKind::Binary(Operator::Compare(_), ..) => "to change a variable, write a single `=`",
                ExprKind::Method(..) => "it gives a new value and changes nothing; keep that with `=`",
                _ => "keep it with `let` or `=`, or `return` it",
            };
            self.report(Diagnostic::warning("this value is worked out and then dropped").at(expr.span, hint));
        }
        Some(expr)
    }

    fn variable(
        &mut self,
        name: &Name,
        changeable: bool,
        ty: Option<&TypeName>,
        written: &ast::Expr,
        span: Span,
    ) -> Expr {
        let mut value = self.first_value(ty, written);
        // `var deck = [1, 2, 3]` may hold fewer if items are taken out of it.
        if let Some(list) =
            value.ty.as_list().filter(|_| ty.is_none() && changeable && self.body.shrunk.contains(&name.text))
        {
            let loose = Type::list(list.item.clone(), list.capacity, false);
            value = self.fit(value, &loose);
        }
        let local = self.add_local(&name.text, value.ty.clone(), changeable, name.span);
        if changeable && matches!(written.kind, ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index(..)) {
            self.body.copies.copied(local, written.span);
        }
        if let Some(range) = self.plain_range(&value).filter(|_| !changeable) {
            self.body.ranges.insert(local, range);
        }
        self.made(Kind::Let(local, Box::new(value)), Type::Nothing, span)
    }

    fn assign(&mut self, target: &ast::Expr, op: Option<Operator>, written: &ast::Expr, span: Span) -> Option<Expr> {
        if let Some(name) = target.as_name().filter(|_| op.is_none() && self.needs_hint(target)) {
            let visible = self.body.visible.iter().map(|&local| self.body.locals[local].name.as_str());
            if crate::suggest::nearest(name, visible).is_none() {
                self.complain(
                    format!("there is no variable `{name}`"),
                    target.span,
                    format!("declare it first: `var {name} = ...`"),
                );
                self.add_local(name, Type::Unknown, true, target.span);
                return None;
            }
        }
        let mut target = self.value(target, None);
        if op.is_some() {
            target = self.present(target);
        }
        if op == Some(Operator::Add) && target.ty.as_list().is_some() {
            return self.push_all(target, written, span);
        }
        if matches!(op, Some(Operator::Add | Operator::Subtract)) && target.ty.is_dice() {
            target = self.bonus_of(target);
        }
        if op.is_some() {
            target = self.as_number(target)?;
        }
        let ty = target.ty.clone();
        let place = self.place(target, "this changes it");
        let value = self.expr(written, Some(&ty));
        if ty == Type::Int && op.is_some() && (value.ty == Type::Float || op == Some(Operator::Divide)) {
            let label = "say how to round, with `floor`, `ceil` or `round`, or make it a float";
            return self.error(
                format!("`{}` holds whole numbers, but this gives a float", self.source(place?.span)),
                span,
                label,
            );
        }
        let (value, place) = (self.fit(value, &ty), place?);
        self.body.copies.changed(&Place { span: place.span.to(span), ..place.clone() });
        Some(self.made(
            Kind::Assign(place, op.map(|op| operators::arithmetic(op).on(&ty)), Box::new(value)),
            Type::Nothing,
            span,
        ))
    }

    pub(super) fn is_changeable(&self, expr: &Expr) -> bool {
        expr.root().is_some_and(|local| self.body.locals[local].changeable)
    }

    /// `target` as something to change. `why` says in a message what would change it.
    pub(super) fn place(&mut self, target: Expr, why: &str) -> Option<Place> {
        let (ty, span) = (target.ty.clone(), target.span);
        let (mut root, mut path) = (target, Vec::new());
        loop {
            match root.kind {
                _ if ty == Type::Unknown => return None,
                Kind::Field(base, field) => {
                    path.insert(0, Step::Field(field));
                    root = *base;
                }
                Kind::Index(base, index) => {
                    path.insert(0, Step::Index(*index));
                    root = *base;
                }
                Kind::Local(local) if self.body.locals[local].changeable => {
                    return Some(Place { local, path, ty, span });
                }
                Kind::Local(local) => {
                    let local = &self.body.locals[local];
                    let before = self.scope.sources.whole_text(local.span)[..local.span.start as usize].trim_end();
                    let advice = match before.ends_with("for") {
                        true => "this is a copy; to change the items in place, write `for var`",
                        false => "declare it with `var`",
                    };
                    let diagnostic = Diagnostic::error(format!("`{}` cannot be changed", local.name));
                    return self.refuse(diagnostic.at(span, why).at(local.span, advice));
                }
                _ => {
                    let diagnostic = Diagnostic::error(format!(
                        "`{}` is not a variable, so it cannot be changed",
                        self.source(root.span)
                    ));
                    return self.refuse(diagnostic.at(span, why).note("copy it into a `var` first"));
                }
            }
        }
    }

    fn track(
        &mut self,
        name: &Name,
        key: Option<&ast::Expr>,
        op: Option<Operator>,
        written: &ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        self.spend(self.scope.tracks.len());
        self.mention_track(&name.text, name.span);
        let known = self.scope.tracks.iter().find(|track| track.name == name.text).map(|track| track.key.clone());
        let key = key.map(|key| self.value(key, known.as_ref().and_then(Option::as_ref)));
        let key = key.map(|key| Box::new(self.present(key)));
        let key_type = key.as_ref().map(|key| key.ty.clone());
        match (&key, &known) {
            (Some(key), _) if key.ty == Type::Unknown => return None,
            (Some(key), _) if !matches!(key.ty, Type::Text | Type::Int | Type::Enum(_)) => {
                let title = format!("a track's key cannot be {}", key.ty.described());
                return self.error(title, key.span, "use text (such as a `.name`), an enum or a whole number");
            }
            (_, Some(known)) if *known != key_type => {
                let elsewhere =
                    known.as_ref().map_or("it has no key".into(), |ty| format!("its key is {}", ty.described()));
                return self.error(
                    format!("the track `{}` must have one kind of key", name.text),
                    name.span,
                    format!("elsewhere {elsewhere}"),
                );
            }
            _ => {}
        }
        let tracks = Arc::make_mut(&mut self.scope.tracks);
        let track = tracks.iter().position(|track| track.name == name.text).unwrap_or_else(|| {
            tracks.push(Track { name: name.text.clone(), ty: Type::Int, key: key_type, is_set: false });
            tracks.len() - 1
        });
        tracks[track].is_set |= op.is_none();
        self.include_tracks(&[track]);
        let value = match op {
            None | Some(Operator::Add) => self.number(written)?,
            Some(Operator::Subtract) => self.signed(written, Unary::Negate, Unary::FloatNegate, written.span)?,
            Some(_) => return self.error("a track can only be added to or set", span, "write `+=`, `-=` or `=`"),
        };
        if value.ty == Type::Float {
            Arc::make_mut(&mut self.scope.tracks)[track].ty = Type::Float;
        }
        Some(self.made(Kind::Track { track, key, adds: op.is_some(), value: Box::new(value) }, Type::Nothing, span))
    }
}
