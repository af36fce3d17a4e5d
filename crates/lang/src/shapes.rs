//! Recognises some common ways of making a list, which the tree holds as plain loops.

use crate::tree::{Expr, Function, Kind, ListChange, LocalId};

/// `list.filter(item => test)`
pub struct Filter<'e> {
    pub list: &'e Expr,
    pub item: LocalId,
    pub test: &'e Expr,
}

impl Expr {
    /// One that is nested so deep in others that it takes steps does not count.
    pub fn as_filter(&self) -> Option<Filter<'_>> {
        let (list, item, body, filled) = self.as_gathering()?;
        let Kind::If(branches, _) = &body.kind else { return None };
        let [(test, push)] = &branches[..] else { return None };
        matches!(push.pushed_onto(filled)?.kind, Kind::Local(local) if local == item).then_some(Filter {
            list,
            item,
            test,
        })
    }

    /// The list and the body of `list.map(item => body)`.
    pub fn as_map(&self) -> Option<(&Expr, &Expr)> {
        let (list, _, body, filled) = self.as_gathering()?;
        Some((list, body.pushed_onto(filled)?))
    }

    /// The list, the item and the body of a loop, and the list that starts empty before it and is given after it.
    fn as_gathering(&self) -> Option<(&Expr, LocalId, &Expr, LocalId)> {
        let Kind::Block(statements) = &self.kind else { return None };
        let [start, Expr { kind: Kind::ForList { item, list, body, takes_steps: false }, .. }, end] = &statements[..]
        else {
            return None;
        };
        let (Kind::Let(filled, empty), Kind::Local(given)) = (&start.kind, &end.unwidened().kind) else { return None };
        (empty.is_empty_list() && given == filled).then_some((list, *item, body, *filled))
    }

    fn pushed_onto(&self, list: LocalId) -> Option<&Expr> {
        let Kind::Change(ListChange::Push, into, pushed) = &self.kind else { return None };
        (into.local == list).then_some(&pushed[0])
    }

    fn is_empty_list(&self) -> bool {
        match &self.kind {
            Kind::Constant(value) => self.ty.as_list().is_some() && value.parts().is_empty(),
            Kind::List(items) => items.is_empty(),
            Kind::Widen(narrow) => narrow.is_empty_list(),
            _ => false,
        }
    }

    /// Whether it reads or changes a variable.
    pub fn mentions(&self, local: LocalId) -> bool {
        let mut does = false;
        self.each_node(&mut |node| does |= matches!(node.kind, Kind::Local(own) if own == local));
        self.each_change(&mut |place| does |= place.local == local);
        does
    }

    /// Those of a block, or else itself alone.
    pub fn statements(&self) -> &[Expr] {
        if let Kind::Block(statements) = &self.kind { statements } else { std::slice::from_ref(self) }
    }

    pub fn unwidened(&self) -> &Expr {
        if let Kind::Widen(narrow) = &self.kind { narrow.unwidened() } else { self }
    }
}

impl Function {
    /// The list that it returns in its last line, if that is its only `var`, starts empty, and is changed by just one `push`.
    /// That `push` is in no loop over a list, so the order of its items hangs on no other list's.
    pub fn filled_list(&self) -> Option<LocalId> {
        let Kind::Block(statements) = &self.body.unwidened().kind else { return None };
        let (last, before) = statements.split_last()?;
        let result = if let Kind::Return(value) = &last.unwidened().kind { value } else { last };
        let Kind::Local(list) = result.unwidened().kind else { return None };
        let starts_empty =
            |it: &Expr| matches!(&it.kind, Kind::Let(own, first) if *own == list && first.is_empty_list());
        let mut is_plain = self.locals.iter().filter(|local| local.changeable && !local.name.is_empty()).count() == 1;
        let (mut changes, mut pushes) = (0, 0);
        for statement in before {
            statement.each_change(&mut |place| changes += usize::from(place.local == list));
            statement.each_node(&mut |node| match &node.kind {
                Kind::Change(ListChange::Push, place, _) if place.local == list && place.path.is_empty() => pushes += 1,
                Kind::Return(_) => is_plain = false,
                Kind::ForList { body, .. } => body.each_change(&mut |place| is_plain &= place.local != list),
                _ => {}
            });
        }
        let is_as_given = self.locals[list].ty.as_list()?.item == self.result.as_list()?.item;
        (before.iter().any(starts_empty) && is_as_given && is_plain && [changes, pushes] == [1, 1]).then_some(list)
    }
}
