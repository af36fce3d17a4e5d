//! Refuses `Imp.with(level: 5)` where the Imp's HP is derived from its level, since that could mean either HP.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Checker;
use super::remade::{Making, REMAKER};
use crate::evaluate::Evaluator;
use crate::stored::{Origin, is_as_first_released};
use crate::tree::{Argument, Effects, Expr, Function, Kind, LocalId};
use crate::{Diagnostic, RecordType, Type, Value, suggest};

/// Every value that each of a claim's fixed variables can hold, where that is plain to see.
type Known = FxHashMap<LocalId, Vec<Value>>;

/// Whether it is a row or a constant, a part of one, or a copy of one, as against something that the rules have made.
fn is_from_the_files(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Constant(_) => true,
        Kind::Field(base, _) | Kind::Index(base, _) | Kind::Pick(base, _) | Kind::Widen(base) | Kind::With(base, _) => {
            is_from_the_files(base)
        }
        Kind::Call(function, arguments) if function.name == REMAKER => {
            matches!(&arguments[0], Argument::Copy(base) if is_from_the_files(base))
        }
        _ => false,
    }
}

fn items(lists: Vec<Value>) -> Vec<Value> {
    lists.iter().flat_map(Value::parts).cloned().collect()
}

impl Checker<'_> {
    /// Looks at a `with` that has just been checked. Those of a claim wait until all its variables are known.
    pub(super) fn refuse_left_behind(&mut self, copy: &Expr) {
        if !self.body.is_in_claim && (self.body.is_outside || is_from_the_files(copy)) {
            self.judge_copy(copy, &Known::default());
        }
    }

    pub(super) fn refuse_left_behind_in_claim(&mut self, body: &Expr) {
        let mut has_copies = false;
        body.each_node(&mut |node| has_copies |= matches!(node.kind, Kind::With(..)));
        if !has_copies || self.body.is_broken {
            return;
        }
        let mut known = Known::default();
        body.each_node(&mut |node| {
            let (local, values) = match &node.kind {
                Kind::With(..) => return self.apart(|checker| checker.judge_copy(node, &known)),
                Kind::Let(local, value) if !self.body.locals[*local].changeable => (local, self.values(value, &known)),
                Kind::ForList { item, list, .. } => (item, self.values(list, &known).map(items)),
                _ => return,
            };
            known.extend(values.map(|values| (*local, values)));
        });
    }

    fn judge_copy(&mut self, copy: &Expr, known: &Known) {
        let (Kind::With(base, given), Type::Record(record)) = (&copy.kind, &copy.ty) else { return };
        let cannot_be_edited =
            is_as_first_released() || (self.written.origin == Origin::FirstRelease && !self.body.is_outside);
        if self.body.is_broken || cannot_be_edited {
            return;
        }
        let changed: Vec<usize> = given.iter().map(|(field, _)| *field).collect();
        let mut followers = self.followers(record, &changed, &Making::default(), copy.span);
        if let Some(bases) = (!followers.is_empty()).then(|| self.values(base, known)).flatten() {
            let given: Vec<_> = given.iter().map(|(field, value)| (*field, self.quietly(value))).collect();
            let mut is_behind = vec![false; record.fields.len()];
            for old in bases {
                let old = Expr::constant(old, copy.ty.clone(), copy.span);
                self.left_behind(&old, record, &given, &followers).into_iter().for_each(|at| is_behind[at] = true);
            }
            followers.retain(|(field, _)| is_behind[*field]);
        }
        let names: Vec<&str> = followers.iter().map(|(field, _)| record.fields[*field].name.as_str()).collect();
        if !names.is_empty() {
            self.report(self.either_spelling(copy, base, &names));
        }
    }

    /// The fields in which `remade` could differ from `with`. A given value is `None` if it is not fixed.
    fn left_behind(
        &mut self,
        old: &Expr,
        record: &Arc<RecordType>,
        given: &[(usize, Option<Value>)],
        followers: &[(usize, Arc<Function>)],
    ) -> Vec<usize> {
        let Kind::Constant(whole) = &old.kind else { return Vec::new() };
        let (before, mut behind) = (whole.parts(), Vec::new());
        let mut fields: Vec<Option<Value>> = before.iter().cloned().map(Some).collect();
        given.iter().for_each(|(field, value)| fields[*field] = value.clone());
        for (field, default) in followers {
            let keeps = self.keeps(old, record, (*field, default), &Making::default());
            let has_moved = |earlier: usize| fields[earlier].as_ref() != Some(&before[earlier]);
            if !default.reads_argument(has_moved) || self.quietly(&keeps) != Some(Value::Bool(false)) {
                continue;
            }
            let is_known = !default.reads_argument(|earlier| fields[earlier].is_none());
            let earlier = fields[..*field].iter().map(|value| value.clone().unwrap_or_default()).collect();
            fields[*field] = is_known.then(|| self.run_quietly(&default.body, default.locals.len(), earlier)).flatten();
            behind.extend((fields[*field].as_ref() != Some(&before[*field])).then_some(*field));
        }
        behind
    }

    /// Every value that an expression can have, or more, if that is plain to see.
    fn values(&mut self, expr: &Expr, known: &Known) -> Option<Vec<Value>> {
        let values = match &expr.kind {
            _ if expr.is_constant() => vec![self.quietly(expr)?],
            Kind::Local(local) => known.get(local)?.clone(),
            Kind::Field(base, at) => self.values(base, known)?.iter().map(|it| it.parts()[*at].clone()).collect(),
            Kind::Index(list, _) | Kind::Pick(list, _) => items(self.values(list, known)?),
            Kind::Widen(base) => self.values(base, known)?.into_iter().map(|it| it.widened(&expr.ty)).collect(),
            Kind::With(base, given) => {
                let mut values = self.values(base, known)?;
                for (field, value) in given {
                    let value = self.quietly(value)?;
                    values.iter_mut().for_each(|record| record.parts_mut()[*field] = value.clone());
                }
                values
            }
            _ => return None,
        };
        self.afford(values.len(), expr.span).map(|()| values)
    }

    fn quietly(&mut self, expr: &Expr) -> Option<Value> {
        expr.is_constant().then(|| self.run_quietly(expr, self.body.locals.len(), Vec::new())).flatten()
    }

    /// An error is not reported, since the rules may never run this.
    fn run_quietly(&mut self, body: &Expr, locals: usize, arguments: Vec<Value>) -> Option<Value> {
        if body.effects.has(Effects::DRAWS) {
            return None;
        }
        let mut evaluator = Evaluator::new(self.budget.steps, None);
        evaluator.work_left = self.budget.work;
        let result = evaluator.enter(body, locals, arguments);
        (self.budget.steps, self.budget.work) = (evaluator.steps_left, evaluator.work_left);
        result.ok().map(|(value, _)| value)
    }

    fn either_spelling(&self, copy: &Expr, base: &Expr, names: &[&str]) -> Diagnostic {
        let text = self.source(copy.span);
        let (head, tail) =
            text.split_at_checked(base.span.end.saturating_sub(copy.span.start) as usize).unwrap_or_default();
        let (dot, fields) = tail.split_once("with").unwrap_or_default();
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (record, fields) = (one_line(&format!("{head}{}", dot.trim_end().trim_end_matches('.'))), one_line(fields));
        let fields = fields.strip_suffix(')').unwrap_or(&fields).trim_end_matches([' ', ',']);
        // What draws would be another record if it were written again.
        let old = |name: &&str| match base.effects.has(Effects::ACTS) {
            true => format!(", {name}: ..."),
            false => format!(", {name}: {record}.{name}"),
        };
        let (listed, kept) = (suggest::listed(names.iter().copied()), names.iter().map(old).collect::<String>());
        let (is, it) = if names.len() == 1 { ("is", "it") } else { ("are", "them") };
        Diagnostic::error(format!("this `with` would leave {listed} behind"))
            .at(copy.span, format!("{listed} {is} worked out from what this changes"))
            .note(format!("to work {it} out again, write `{record}.remade{fields})`"))
            .note(format!("to keep {it}, write `{record}.with{fields}{kept})`"))
    }
}
