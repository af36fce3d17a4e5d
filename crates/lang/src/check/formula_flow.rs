//! Which formulas can get to which call.
//!
//! Each `fn(...) -> ...` in the rules is a *home*. A formula starts in the home of its cell or of the place where it is
//! written, and moves on wherever a value of one such type is used as one of another. So `skill.damage(a, b)` chooses
//! among the formulas of that column alone, and it is no circle for one of those to call `weapon.bonus(a, b)`.
//!
//! A call may be checked before all that reaches it has been met. [`super::Checker::complete`] then starts again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Scope};
use crate::{Formula, FormulaType, Span, Type, Value};

#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// For each home, the texts of the formulas that start in it, with the places of their bodies.
    starting: FxHashMap<Span, BTreeMap<Arc<str>, Span>>,
    /// For each home, those whose formulas move into it.
    sources: FxHashMap<Span, BTreeSet<Span>>,
    /// Every formula with the place of its body, in the order met.
    pub met: Vec<(Arc<Formula>, Span)>,
    /// For each home that has been called, how many formulas reached it the first time.
    called: FxHashMap<Span, usize>,
    /// Whether anything has been added since a call.
    may_have_missed: bool,
}

impl Flow {
    pub fn with_no_calls(&self) -> Flow {
        Flow { called: FxHashMap::default(), may_have_missed: false, ..self.clone() }
    }

    fn homes_reaching(&self, home: Span) -> impl Iterator<Item = &BTreeMap<Arc<str>, Span>> {
        let (mut homes, mut seen, mut at) = (vec![home], FxHashSet::from_iter([home]), 0);
        while let Some(home) = homes.get(at).copied() {
            homes.extend(self.sources.get(&home).into_iter().flatten().filter(|source| seen.insert(**source)));
            at += 1;
        }
        homes.into_iter().filter_map(|home| self.starting.get(&home))
    }

    fn reaching(&self, home: Span) -> BTreeMap<&Arc<str>, &Span> {
        self.homes_reaching(home).flatten().collect()
    }

    /// The place of its body, if it reaches its own type's home.
    pub fn place_of(&self, formula: &Formula) -> Option<Span> {
        let own = self.starting.get(&formula.ty.home).and_then(|own| own.get(&formula.text));
        own.or_else(|| self.homes_reaching(formula.ty.home).find_map(|texts| texts.get(&formula.text))).copied()
    }
}

impl Scope {
    pub fn has_formula(&self, formula: &Formula) -> bool {
        self.flow.place_of(formula).is_some()
    }
}

impl Checker<'_> {
    /// Notes a formula that is written at `near`, or comes from there. Gives the place of its body.
    pub(super) fn meet(&mut self, formula: &Formula, near: Span) -> Span {
        if let Some(known) = self.scope.flow.place_of(formula) {
            return known;
        }
        let body = self.scope.sources.find_or_add(formula.parts().1, near);
        let (flow, Formula { ty, text }) = (Arc::make_mut(&mut self.scope.flow), formula);
        flow.starting.entry(ty.home).or_default().insert(text.clone(), body);
        flow.met.push((Arc::new(Formula { ty: ty.clone(), text: text.clone() }), body));
        flow.may_have_missed |= !flow.called.is_empty();
        body
    }

    /// The same for each formula in a value that was made elsewhere.
    pub(super) fn meet_all(&mut self, value: &Value, ty: &Type, near: Span) {
        value.each_formula(ty, &mut |formula| _ = self.meet(&formula, near));
    }

    /// Notes that a value of one type is used as one of the other.
    pub(super) fn let_flow(&mut self, from: &Type, into: &Type) {
        match (from.present(), into.present()) {
            (Type::List(from), Type::List(into)) => self.let_flow(&from.item, &into.item),
            (Type::Formula(from), Type::Formula(into))
                if !self.scope.flow.sources.get(&into.home).is_some_and(|known| known.contains(&from.home)) =>
            {
                let flow = Arc::make_mut(&mut self.scope.flow);
                flow.sources.entry(into.home).or_default().insert(from.home);
                flow.may_have_missed |= !flow.called.is_empty();
            }
            _ => {}
        }
    }

    /// Each formula that a call of this type may be of, with the place of its body.
    pub(super) fn candidates(&mut self, ty: &Arc<FormulaType>) -> Vec<(Formula, Span)> {
        let reaching = self.scope.flow.reaching(ty.home).into_iter();
        let all: Vec<_> =
            reaching.map(|(text, body)| (Formula { ty: ty.clone(), text: text.clone() }, *body)).collect();
        if !self.scope.flow.called.contains_key(&ty.home) {
            Arc::make_mut(&mut self.scope.flow).called.insert(ty.home, all.len());
        }
        self.spend(self.scope.flow.sources.len());
        all
    }

    pub(super) fn has_missed_formulas(&mut self) -> bool {
        let flow = self.scope.flow.clone();
        if !flow.may_have_missed || self.budget.is_spent {
            return false;
        }
        self.spend(flow.called.len() * (flow.sources.len() + flow.met.len()));
        if self.budget.work == 0 {
            return self.afford(1, flow.met.last().map_or_else(Span::default, |(_, body)| *body)).is_some();
        }
        let has_missed = flow.called.iter().any(|(home, count)| flow.reaching(*home).len() != *count);
        if !has_missed {
            drop(flow);
            Arc::make_mut(&mut self.scope.flow).may_have_missed = false;
        }
        has_missed
    }
}
