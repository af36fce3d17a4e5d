//! Checks claims, and the measures of many battles that only they may use.

use std::sync::Arc;

use super::Checker;
use super::calls::usage_of;
use super::control::Want;
use crate::syntax::ast::{self, Name};
use crate::tree::{Argument, Effects, Expr, Kind, Measure};
use crate::{RecordType, Span, Type, suggest};

const USAGES: [&str; 4] = ["odds(battle)", "probability(condition)", "mean(value, track?)", "percentile(value, share)"];

pub fn usage(name: &str) -> Option<&'static str> {
    usage_of(&USAGES, name)
}

pub const ODDS_FIELDS: [&str; 5] = ["win", "loss", "draw", "stalemate", "score"];

pub fn odds_type() -> Type {
    Type::Record(RecordType::built_in("odds(...)", &ODDS_FIELDS, Type::Float))
}

/// Whether it can jump out of itself, as against out of a loop that it holds.
fn leaves(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Break | Kind::Continue | Kind::Return(_) => true,
        Kind::While(..) => false,
        Kind::ForList { list, .. } => leaves(list),
        Kind::ForRange { low, high, .. } => leaves(low) || leaves(high),
        kind => {
            let mut any = false;
            kind.each_part(&mut |part| any |= leaves(part));
            any
        }
    }
}

/// Where it first changes one of the first so many variables, other than in what it measures.
fn first_change(expr: &Expr, outer: usize) -> Option<Span> {
    let own = match &expr.kind {
        Kind::Measure(..) => return None,
        Kind::Assign(place, ..) | Kind::Change(_, place, _) => vec![place],
        Kind::Call(_, arguments) => arguments.iter().filter_map(Argument::shared).collect(),
        _ => Vec::new(),
    };
    let mut found = own.iter().find(|place| place.local < outer).map(|place| place.span);
    expr.kind.each_part(&mut |part| found = found.or_else(|| first_change(part, outer)));
    found
}

impl<'a> Checker<'a> {
    pub(super) fn claim(&mut self, declaration: &'a ast::Declaration, body: &ast::Block) {
        self.body = super::Body { is_claim: true, shrunk: &declaration.shrunk, ..Default::default() };
        let body = self.block(body, Want::Nothing);
        self.refuse_draws(&body);
        let claim = self.finish_function(&declaration.name.text, 0, body);
        self.scope.claims.extend(claim.map(|claim| (declaration.name.span, Arc::new(claim))));
        self.body = Default::default();
    }

    /// Marks the innermost expression that draws.
    pub(super) fn refuse_draws(&mut self, expr: &Expr) {
        if !expr.effects.has(Effects::DRAWS) {
            return;
        }
        let mut drawing = Vec::new();
        expr.kind.each_part(&mut |part| drawing.extend(part.effects.has(Effects::DRAWS).then_some(part)));
        if drawing.is_empty() {
            let label = "measure it with `odds(...)`, `probability(...)` or `mean(...)`";
            let what = if self.body.is_outside { "a metric" } else { "a claim" };
            self.complain(format!("{what} cannot rest on one throw of the dice"), expr.span, label);
        }
        drawing.into_iter().for_each(|part| self.refuse_draws(part));
    }

    pub(super) fn expect(&mut self, condition: &ast::Expr, span: Span) -> Option<Expr> {
        if !self.body.is_claim {
            return self.error("`expect` belongs in a claim", span, "move it into `claim \"...\" { ... }`");
        }
        if self.body.refuses_expect {
            return self.error("`expect` cannot stand here", span, "give it a line of its own in a claim");
        }
        self.body.refuses_expect = true;
        let outer = self.body.locals.len();
        let condition = self.expr_as(condition, &Type::Bool);
        self.body.refuses_expect = false;
        // A condition is run again for each way that its doubtful comparisons could go.
        if let Some(span) = first_change(&condition, outer) {
            return self.error("a condition cannot change the claim's variables", span, "do that before the `expect`");
        }
        if leaves(&condition) {
            return self.error(
                "a condition cannot leave the claim's loop",
                condition.span,
                "do that before the `expect`",
            );
        }
        Some(self.made(Kind::Expect(Box::new(condition)), Type::Nothing, span))
    }

    pub(super) fn measure(&mut self, name: &Name, arguments: &[ast::Argument], span: Span) -> Option<Expr> {
        if !self.body.is_claim {
            let label = "it measures many battles, and cannot be used inside one";
            return self.error(format!("`{}` can be used only in a claim", name.text), name.span, label);
        }
        let given = self.plain_arguments(usage(&name.text)?, arguments, span)?;
        self.body.is_claim = false;
        self.body.tracks.clear();
        let subject = match (name.text.as_str(), given.len()) {
            ("odds", _) => Some(self.expr_as(given[0], &Type::outcome())),
            ("probability", _) => Some(self.expr_as(given[0], &Type::Bool)),
            ("mean", 2) => Some(self.expr(given[0], None)),
            _ => self.number(given[0]),
        };
        self.body.is_claim = true;
        let mut parts = vec![subject?];
        if leaves(&parts[0]) {
            return self.error("what is measured cannot leave the claim's loop", parts[0].span, "");
        }
        let (measure, ty) = match (name.text.as_str(), given.get(1)) {
            ("odds", _) => (Measure::Odds, odds_type()),
            ("probability", _) => (Measure::Probability, Type::Float),
            ("mean", None) => (Measure::Mean, Type::Float),
            ("mean", Some(track)) => (Measure::TrackMean(self.measured_track(track, &mut parts)?), Type::Float),
            _ => {
                parts.push(self.expr_as(given[1], &Type::Float));
                (Measure::Percentile, parts[0].ty.clone())
            }
        };
        Some(self.made(Kind::Measure(measure, parts), ty, span))
    }

    /// Adds the track's key, if one is given, to `parts`. With none, a track that has keys is measured by their total.
    pub(super) fn measured_track(&mut self, written: &ast::Expr, parts: &mut Vec<Expr>) -> Option<usize> {
        if let ast::ExprKind::Index(name, keys) = &written.kind {
            let track = self.measured_track(name, parts)?;
            let (Some(ty), [key]) = (self.scope.tracks[track].key.clone(), &keys[..]) else {
                return self.error("this track has no such keys", written.span, "write it as the rules do");
            };
            parts.push(self.expr_as(key, &ty));
            return Some(track);
        }
        let name = self.source(written.span).to_owned();
        let found = self.body.tracks.iter().copied().find(|&track| self.scope.tracks[track].name == name);
        if found.is_some() || self.body.is_broken {
            return found;
        }
        let hint = suggest::hint(&name, self.body.tracks.iter().map(|&track| self.scope.tracks[track].name.as_str()));
        self.error(format!("this battle has no track `{name}`"), written.span, hint)
    }
}
