//! Keeps players from peeking at the order of a `shuffled()` list.
//!
//! A shuffle makes all its draws at once, so the whole order is in the battle's state before the first card is taken. A
//! computer player that looked ahead from that state would know every card to come. But if the rules only ever take
//! from an end of the list, each take is just as if it were `take_random()`, and the order need not be known at all.
//!
//! So [`flow`] follows each shuffle's list through the rules. A shuffle is *hidden* if its order is only taken from.
//! [`Hidden::rewritten`] then gives the rules in which those takes draw. If the order of any other shuffle is used after
//! a choice, it is not clear whether the player knew it, and that is an error.

mod flow;
mod free;
mod lists;
mod loops;
mod marks;
mod rewrite;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::tree::{Effects, Function, Local};
use crate::{Diagnostic, Span, Type, Value};
pub use free::{as_search, is_order_free, only_compares, tracks_in_order};
use marks::{Mark, Set, each_in, slots, width};
pub use rewrite::Unseen;

/// An expression with every call written out: the spans of the calls around it, and then its own.
type Path = Vec<Span>;

/// The shuffles whose order the players cannot know.
#[derive(Clone, Debug, Default)]
pub struct Hidden {
    /// Of those shuffles, and of the takes from their lists.
    paths: BTreeSet<Path>,
    /// For each of the battle's own variables, by where it is declared: which of the lists in it may have such an order.
    variables: FxHashMap<Span, Vec<bool>>,
}

/// What [`flow`] has found.
#[derive(Default)]
struct Uses {
    /// A shuffle's position here, less any multiple of the room in a [`Set`], is its member of one.
    shuffles: Vec<Path>,
    /// What is known of the lists that each `pop`, or `remove` at an end, is given.
    takes: BTreeMap<Path, Mark>,
    /// Every other use of an order.
    looks: BTreeMap<Span, Mark>,
    variables: FxHashMap<Span, Vec<Mark>>,
}

const IF_HIDDEN: &str = "if the players do not know the order, only take from it, with `pop()` or `remove(0)`, and \
                         look through a `sorted()` copy; or leave out `shuffled()`, and draw with `take_random()`";
const IF_KNOWN: &str =
    "if they do know it, deal it out instead, as in `while pile.len() > 0 { order.push(pile.take_random()) }`";

/// The lists that a function's arguments hold are taken to have no order of their own.
pub fn hidden(function: &Function) -> Result<Hidden, Diagnostic> {
    let effects = function.body.effects;
    if !effects.has(Effects::CHOOSES) || !effects.has(Effects::SHUFFLES) {
        return Ok(Hidden::default());
    }
    let uses = flow::uses(function).ok_or_else(|| {
        Diagnostic::error("these rules are too large to tell whether a player could see a shuffled order")
            .at(function.body.span, "leave out `shuffled()`, and draw with `take_random()`")
    })?;
    let known = uses.known();
    uses.refuse_peeking(known)?;
    let shuffles = (0..).zip(&uses.shuffles).filter(|(at, _)| marks::only(*at) & known == 0).map(|(_, path)| path);
    let is_hidden = |mark: &Mark| mark.shuffles & !known != 0;
    let takes = uses.takes.iter().filter(|(_, mark)| is_hidden(mark)).map(|(path, _)| path);
    let variables = uses.variables.iter().map(|(span, marks)| (*span, marks.iter().map(is_hidden).collect()));
    Ok(Hidden { paths: shuffles.chain(takes).cloned().collect(), variables: variables.collect() })
}

impl Uses {
    /// The shuffles whose order is more than taken from. A take must draw for all of its lists or for none.
    fn known(&self) -> Set {
        let mut known = self.looks.values().fold(0, |known, mark| known | mark.shuffles);
        loop {
            let spoilt = self.takes.values().filter(|mark| mark.is_partly_known || mark.shuffles & known != 0);
            match spoilt.fold(known, |known, mark| known | mark.shuffles) {
                same if same == known => return known,
                more => known = more,
            }
        }
    }

    fn refuse_peeking(&self, known: Set) -> Result<(), Diagnostic> {
        let last = |path: &Path| path[path.len() - 1];
        let looks = self.looks.iter().map(|(span, mark)| (*span, mark, "this depends on the order"));
        let mut takes: Vec<_> = self.takes.iter().collect();
        takes.sort_by_key(|(_, mark)| !mark.is_partly_known);
        let takes = takes.into_iter().map(|(path, mark)| {
            let label = match mark.is_partly_known {
                true => "this list has been added to or copied, or is not always shuffled",
                false => "this takes from it after a choice",
            };
            (last(path), mark, label)
        });
        let mut all = looks.clone().chain(takes);
        let Some((span, mark, label)) = all.find(|(_, mark, _)| mark.before_a_choice & known != 0) else {
            return Ok(());
        };
        let culprit = each_in(mark.before_a_choice & known).next().unwrap_or_default();
        let mut diagnostic = Diagnostic::error("the order of a shuffled list is used after a choice")
            .at(span, label)
            .at(last(&self.shuffles[culprit]), "it is shuffled here, and a player chooses in between");
        let earlier = looks.filter(|(_, look, _)| look.shuffles & marks::only(culprit) != 0).map(|(span, ..)| span);
        if let Some(look) = earlier.min().filter(|_| !self.looks.contains_key(&span) && !mark.is_partly_known) {
            diagnostic = diagnostic.at(look, "this has looked at the order");
        }
        Err(diagnostic.note(IF_HIDDEN).note(IF_KNOWN))
    }
}

impl Hidden {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether one of the battle's own variables has a list in it whose order is hidden.
    pub fn is_in(&self, variable: &Local) -> bool {
        self.variables.get(&variable.span).is_some_and(|lists| lists.contains(&true))
    }

    /// The value of one of the battle's own variables, with each list whose order is hidden sorted.
    pub fn veiled(&self, variable: &Local, mut value: Value) -> Value {
        if let Some(lists) = self.variables.get(&variable.span).filter(|lists| lists.len() == width(&variable.ty)) {
            veil(&mut value, &variable.ty, lists);
        }
        value
    }
}

fn veil(value: &mut Value, ty: &Type, mut lists: &[bool]) {
    match ty {
        _ if !lists.contains(&true) => {}
        Type::Record(record) => {
            for (part, field) in value.parts_mut().iter_mut().zip(&record.fields) {
                let own;
                (own, lists) = lists.split_at(width(&field.ty));
                veil(part, &field.ty, own);
            }
        }
        Type::List(list) => {
            let (items, size) = (value.parts_mut(), width(&list.item));
            for (at, item) in items.iter_mut().enumerate() {
                veil(item, &list.item, &lists[1 + at.min(slots(list) - 1) * size..][..size]);
            }
            if lists[0] {
                items.sort_by(Value::compare);
            }
        }
        _ => {}
    }
}
