//! Whether a loop could tell the order of the list that it goes through.

use crate::math::Binary;
use crate::tree::{Effects, Expr, Kind, ListChange, LocalId, Place, Step, TrackId};

/// Whether a loop's body comes to the same for its items in any order, but for its tracks and for the order of the
/// lists that it fills.
///
/// It does if it only adds whole numbers and pushes, and never reads what it changes. So does the body
/// of `any`, which sets one constant and stops, as long as no item that it then skips could have been an error.
pub fn is_order_free<'q>(body: &'q Expr, filled: &mut Vec<&'q Place>) -> bool {
    let (mut changed, mut stops) = (Vec::new(), false);
    body.each_change(&mut |place| changed.push(place));
    let is_single = changed.len() == 1;
    let mut is_free = true;
    body.each_node(&mut |node| match &node.kind {
        Kind::Assign(_, Some(Binary::Add | Binary::Subtract), _) => {}
        Kind::Assign(place, None, value) => {
            is_free &= is_single && place.path.is_empty() && matches!(value.kind, Kind::Constant(_))
        }
        Kind::Change(ListChange::Push, place, _) => filled.push(place),
        Kind::Break => stops = true,
        Kind::Assign(..) | Kind::Change(..) | Kind::Return(_) | Kind::While(..) => is_free = false,
        Kind::Call(_, arguments) => is_free &= arguments.iter().all(|argument| argument.shared().is_none()),
        _ => {}
    });
    is_free && !reads_any(body, &changed) && (!stops || as_search(body).is_some())
}

/// Beyond this bulk, a callee is not looked into.
const LOOKED_INTO: usize = 5000;

/// Whether it may set a track, or add to the `rounded` one.
pub fn tracks_in_order(expr: &Expr, rounded: Option<TrackId>) -> bool {
    let mut does = expr.bulk > LOOKED_INTO;
    expr.each_node(&mut |node| {
        does = does
            || match &node.kind {
                Kind::Track { track, adds, .. } => !adds || Some(*track) == rounded,
                Kind::Call(function, _) => {
                    function.body.effects.has(Effects::REPORTS) && tracks_in_order(&function.body, rounded)
                }
                Kind::Record { defaults, .. } => {
                    defaults.iter().any(|(_, default)| default.body.effects.has(Effects::REPORTS))
                }
                _ => false,
            };
    });
    does
}

/// A variable's other fields may be read.
fn reads_any(expr: &Expr, changed: &[&Place]) -> bool {
    let overlaps = |local: LocalId, field: Option<usize>| {
        changed.iter().any(|place| {
            place.local == local && !matches!((place.path.first(), field), (Some(Step::Field(a)), Some(b)) if *a != b)
        })
    };
    match &expr.kind {
        Kind::Local(local) => overlaps(*local, None),
        Kind::Field(record, field) if matches!(record.kind, Kind::Local(_)) => {
            record.root().is_some_and(|local| overlaps(local, Some(*field)))
        }
        Kind::Log(..) => false,
        kind => {
            let mut reads = false;
            kind.each_part(&mut |part| reads = reads || reads_any(part, changed));
            reads
        }
    }
}

/// The parts of `if test { found = constant; break }`, if the test only looks and compares.
pub fn as_search(body: &Expr) -> Option<(&Expr, &Place, &Expr)> {
    let Kind::If(branches, otherwise) = &body.kind else { return None };
    let [(test, Expr { kind: Kind::Block(then), .. })] = &branches[..] else { return None };
    let [Expr { kind: Kind::Assign(found, None, value), .. }, Expr { kind: Kind::Break, .. }] = &then[..] else {
        return None;
    };
    let is_plain = otherwise.is_constant() && found.path.is_empty() && matches!(value.kind, Kind::Constant(_));
    (is_plain && only_compares(test, &|_| false)).then_some((test, found, value))
}

/// Whether a test does nothing and cannot fail. `is_safe` vouches for other kinds of node.
pub fn only_compares(test: &Expr, is_safe: &dyn Fn(&Expr) -> bool) -> bool {
    let mut is_plain = true;
    test.each_node(&mut |node| {
        use Kind::*;
        is_plain &= matches!(node.kind, Constant(_) | Local(_) | Widen(_) | Equal(..) | Not(_) | And(..) | Or(..))
            || matches!(&node.kind, Field(record, field) if !record.ty.may_lack(*field))
            || matches!(node.kind, Binary(op, ..) if !op.can_fail())
            || is_safe(node);
    });
    is_plain
}
