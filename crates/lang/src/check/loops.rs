//! Checks loops, and the ways out of them.

use super::control::Want;
use super::{Checker, truth};
use crate::syntax::ast::{self, ExprKind, Name};
use crate::tree::{Expr, Kind, ListRead, Place};
use crate::{Span, Type, Value};

impl Checker<'_> {
    /// A loop's body, and whether it has a `break`.
    fn loop_body(&mut self, body: &ast::Block) -> (Box<Expr>, bool) {
        self.body.loops.push(false);
        let body = self.block(body, Want::Nothing);
        (Box::new(body), self.body.loops.pop() == Some(true))
    }

    pub(super) fn while_loop(&mut self, condition: Option<&ast::Expr>, body: &ast::Block, span: Span) -> Expr {
        let is_endless = condition.is_none_or(|condition| matches!(condition.kind, ExprKind::Bool(true)));
        // A `break` in the condition would belong to neither this loop nor the one around it.
        let outer = std::mem::take(&mut self.body.loops);
        let condition = condition.map_or_else(|| truth(true, span), |condition| self.expr_as(condition, &Type::Bool));
        self.body.loops = outer;
        let (body, breaks) = self.loop_body(body);
        self.body.copies.looped(span);
        self.made(
            Kind::While(Box::new(condition), body),
            if is_endless && !breaks { Type::Never } else { Type::Nothing },
            span,
        )
    }

    pub(super) fn for_loop(&mut self, name: &Name, over: &ast::Expr, body: &ast::Block, span: Span) -> Expr {
        let visible = self.body.visible.len();
        let block = body.span;
        let kind = if let ExprKind::Range { low, high, inclusive } = &over.kind {
            let [low, high] = [low, high].map(|end| Box::new(self.expr_as(end, &Type::Int)));
            let counter = self.add_local(&name.text, Type::Int, false, name.span);
            if let Some(((least, _), (_, most))) = self.plain_range(&low).zip(self.plain_range(&high)) {
                self.body.ranges.insert(counter, (least, most.saturating_sub(i64::from(!inclusive))));
            }
            Kind::ForRange { counter, low, high, inclusive: *inclusive, body: self.loop_body(body).0 }
        } else {
            let list = self.looped_list(over).unwrap_or_else(|| self.stand_in(Type::Unknown, over.span));
            let item = self.add_local(
                &name.text,
                list.ty.as_list().map_or(Type::Unknown, |list| list.item.clone()),
                false,
                name.span,
            );
            Kind::ForList { item, list: Box::new(list), body: self.loop_body(body).0, takes_steps: true }
        };
        self.body.visible.truncate(visible);
        self.body.copies.looped(block);
        self.made(kind, Type::Nothing, span)
    }

    pub(super) fn looped_list(&mut self, over: &ast::Expr) -> Option<Expr> {
        if let Some(ty) = self.enum_named(over) {
            let Type::Enum(of) = &ty else { return None };
            let values = (0..of.values.len()).map(|position| Value::Enum(of.clone(), position)).collect();
            return Some(Expr::constant(Value::list(values), Type::list(ty.clone(), of.values.len(), true), over.span));
        }
        let list = self.value(over, None);
        let hint = match &list.ty {
            Type::List(_) => return Some(list),
            Type::Unknown => return None,
            Type::Int => format!("did you mean `1..{}`?", self.source(over.span)),
            _ => "a loop goes over a list, a range or an enum".into(),
        };
        self.error(format!("cannot loop over {}", list.ty.described()), over.span, hint)
    }

    pub(super) fn leave_loop(&mut self, kind: Kind, span: Span) -> Option<Expr> {
        let Some(breaks) = self.body.loops.last_mut() else {
            self.complain(
                format!("this `{}` is not inside a loop", self.source(span)),
                span,
                "to leave a function, write `return`",
            );
            return Some(self.stand_in(Type::Never, span));
        };
        *breaks |= matches!(kind, Kind::Break);
        Some(self.made(kind, Type::Never, span))
    }

    /// `for var unit in team` goes through the indices, and `unit` is no more than a name for `team[index]`. So the
    /// body sees its changes through `team` too, and a call that is given both is checked for overlap.
    pub(super) fn loop_in_place(
        &mut self,
        name: &Name,
        over: &ast::Expr,
        body: &ast::Block,
        span: Span,
    ) -> Option<Expr> {
        let visible = self.body.visible.len();
        let mut statements = Vec::new();
        let list = match over.kind {
            ExprKind::Range { .. } => {
                self.error("only a list's items can be changed in place", name.span, "remove the `var`")
            }
            _ => self.list(over, None),
        };
        let list = list.and_then(|(items, list)| {
            let items = self.with_kept_indices(items, &mut statements);
            Some((self.place(items.clone(), "`for var` changes its items")?, items, list))
        });
        let index_type = list.as_ref().map_or(Type::Int, |(_, _, list)| list.index_type());
        let index = self.add_local("", index_type.clone(), false, name.span);
        let local = self.add_local(
            &name.text,
            list.as_ref().map_or(Type::Unknown, |(_, _, list)| list.item.clone()),
            true,
            name.span,
        );
        if let Some((_, items, list)) = &list {
            let position = self.made(Kind::Local(index), index_type.clone(), name.span);
            let item =
                self.made(Kind::Index(Box::new(items.clone()), Box::new(position)), list.item.clone(), name.span);
            self.body.aliases.insert(local, item);
        }
        let (looped, _) = self.loop_body(body);
        self.body.visible.truncate(visible);
        self.body.copies.looped(body.span);

        let (place, items, list) = list?;
        self.refuse_resizing(&looped, &place);
        let indices = self.made(
            Kind::Read(ListRead::Indices, vec![items]),
            Type::list(index_type, list.capacity, list.exact),
            over.span,
        );
        statements.push(self.made(
            Kind::ForList { item: index, list: Box::new(indices), body: looped, takes_steps: true },
            Type::Nothing,
            span,
        ));
        Some(self.made(Kind::Block(statements), Type::Nothing, span))
    }

    /// The same place, with its indices worked out once by `statements`.
    pub(super) fn with_kept_indices(&mut self, place: Expr, statements: &mut Vec<Expr>) -> Expr {
        let kind = match place.kind {
            Kind::Field(base, field) => Kind::Field(Box::new(self.with_kept_indices(*base, statements)), field),
            Kind::Index(base, index) => {
                let (base, (keep, index)) = (self.with_kept_indices(*base, statements), self.kept(*index));
                statements.push(keep);
                Kind::Index(Box::new(base), Box::new(index))
            }
            _ => return place,
        };
        self.made(kind, place.ty, place.span)
    }

    /// What a `for var` variable stands for, as though it were written at `span`.
    pub(super) fn alias_at(&mut self, item: Expr, span: Span) -> Expr {
        let kind = match item.kind {
            Kind::Field(base, field) => Kind::Field(Box::new(self.alias_at(*base, span)), field),
            Kind::Index(base, index) => {
                Kind::Index(Box::new(self.alias_at(*base, span)), Box::new(Expr { span, ..*index }))
            }
            Kind::Local(local) => {
                self.body.copies.read(local, span);
                item.kind
            }
            other => other,
        };
        Expr { kind, span, ..item }
    }

    fn refuse_resizing(&mut self, expr: &Expr, looped: &Place) {
        if let Kind::Change(_, place, _) = &expr.kind
            && place.path.len() == looped.path.len()
            && place.overlaps_by_indices(looped) == Some(0)
        {
            let label = "do this after the loop, as in `list = list.filter(item => ...)`";
            self.complain("a list cannot grow or shrink inside its own `for var`", expr.span, label);
        }
        expr.kind.each_part(&mut |part| self.refuse_resizing(part, looped));
    }
}
