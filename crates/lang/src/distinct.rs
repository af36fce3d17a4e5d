//! Whether a list's items are sure to differ, so that a choice among them need not look for equal options.

use rustc_hash::FxHashSet;

use crate::Value;
use crate::tree::{Argument, Expr, Function, Kind, ListChange, ListRead, LocalId};

impl Function {
    /// For a list in this function. `false` only says that it is not plain to see.
    pub fn has_distinct_items(&self, list: &Expr) -> bool {
        if let Some(items) = written_items(list) {
            return all_differ(&items);
        }
        match &list.kind {
            Kind::Read(ListRead::Indices, _) => true,
            Kind::Read(ListRead::Sorted | ListRead::Reversed, parts) => self.has_distinct_items(&parts[0]),
            // Two ints may widen to one float.
            Kind::Widen(narrow) if item_type(narrow) == item_type(list) => self.has_distinct_items(narrow),
            Kind::Block(_) => list.as_filter().is_some_and(|filter| self.has_distinct_items(filter.list)),
            Kind::Local(local) => self.holds_distinct_items(*local),
            Kind::Call(callee, _) => results(&callee.body).iter().all(|result| callee.has_distinct_items(result)),
            _ => false,
        }
    }

    /// It does if it never changes, or starts as constants and is only given other constants, each at most once.
    fn holds_distinct_items(&self, local: LocalId) -> bool {
        let mut declared = None;
        self.body.each_node(&mut |node| {
            let Kind::Block(statements) = &node.kind else { return };
            let at = statements.iter().position(|it| matches!(it.kind, Kind::Let(own, _) if own == local));
            declared = declared.or(at.map(|at| &statements[at..]));
        });
        let Some([Expr { kind: Kind::Let(_, first), .. }, rest @ ..]) = declared else { return false };
        if !self.locals[local].changeable {
            return self.has_distinct_items(first);
        }
        written_items(first).is_some_and(|mut items| {
            rest.iter().all(|statement| only_pushes(statement, local, false, &mut items)) && all_differ(&items)
        })
    }
}

fn item_type(list: &Expr) -> Option<&crate::Type> {
    list.ty.as_list().map(|list| &list.item)
}

fn all_differ(items: &[&Value]) -> bool {
    let mut seen = FxHashSet::default();
    items.iter().all(|item| seen.insert(item.to_string()))
}

fn constant(expr: &Expr) -> Option<&Value> {
    if let Kind::Constant(value) = &expr.kind { Some(value) } else { None }
}

fn written_items(list: &Expr) -> Option<Vec<&Value>> {
    match &list.kind {
        Kind::Constant(value) => Some(value.parts().iter().collect()),
        Kind::List(items) => items.iter().map(constant).collect(),
        Kind::Widen(narrow) => {
            written_items(narrow).filter(|items| items.is_empty() || item_type(narrow) == item_type(list))
        }
        _ => None,
    }
}

/// Every expression whose value a function's body may give.
fn results(body: &Expr) -> Vec<&Expr> {
    let mut results = Vec::new();
    body.each_node(&mut |node| {
        if let Kind::Return(value) = &node.kind {
            results.push(&**value);
        }
    });
    let mut last = body;
    loop {
        last = match &last.kind {
            _ if last.ty == crate::Type::Never => return results,
            Kind::Widen(inner) if inner.ty == crate::Type::Never || item_type(inner) == item_type(last) => inner,
            Kind::Block(statements) if last.as_filter().is_none() && !statements.is_empty() => {
                &statements[statements.len() - 1]
            }
            _ => return results.into_iter().chain([last]).collect(),
        };
    }
}

/// Whether all that it does to a list is to push constants, outside any loop. They are added to `items`.
fn only_pushes<'e>(expr: &'e Expr, list: LocalId, is_looped: bool, items: &mut Vec<&'e Value>) -> bool {
    let mut does = match &expr.kind {
        Kind::Change(ListChange::Push, place, pushed) if place.local == list => {
            constant(&pushed[0]).map(|item| items.push(item)).is_some() && !is_looped && place.path.is_empty()
        }
        Kind::Assign(place, ..) | Kind::Change(_, place, _) => place.local != list,
        Kind::Call(_, arguments) => arguments.iter().filter_map(Argument::shared).all(|place| place.local != list),
        _ => true,
    };
    let is_looped = is_looped || matches!(expr.kind, Kind::While(..) | Kind::ForRange { .. } | Kind::ForList { .. });
    expr.kind.each_part(&mut |part| does = does && only_pushes(part, list, is_looped, items));
    does
}
