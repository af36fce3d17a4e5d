//! Checks claims, and the measures of many battles that only they may use.

use std::sync::Arc;

use super::calls::usage_of;
use super::control::Want;
use super::{Body, Checker, User};
use crate::fault::Fault;
use crate::syntax::ast::{self, Name};
use crate::tree::{Argument, Effects, Expr, Kind, Measure};
use crate::{Diagnostic, Player, RecordType, Span, Type, Value, suggest};

pub const USAGES: [&str; 5] = [
    "odds(battle)",
    "probability(battle?, condition)",
    "mean(value, track?)",
    "median(battle?, value)",
    "percentile(battle?, value, share)",
];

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
        let outside = || Body { user: User::Pack, ..Default::default() };
        self.body = Body { is_claim: true, is_in_claim: true, shrunk: &declaration.shrunk, ..outside() };
        let body = self.block(body, Want::Nothing);
        self.refuse_draws(&body);
        self.refuse_left_behind_in_claim(&body);
        let claim = self.finish_function(&declaration.name.text, 0, body);
        self.scope.claims.extend(claim.map(|claim| (declaration.name.span, Arc::new(claim))));
        self.body = outside();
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
        let is_wish = |argument: &&ast::Argument| argument.label.is_some();
        let (arguments, wishes) =
            arguments.split_at(arguments.len() - arguments.iter().rev().take_while(is_wish).count());
        let given = self.plain_arguments(usage(&name.text)?, arguments, span)?;
        self.body.is_claim = false;
        self.body.tracks.clear();
        let (share, given) = match (name.text.as_str(), given.split_last()) {
            ("percentile", Some((share, rest))) => (Some(*share), rest),
            _ => (None, &given[..]),
        };
        let read = |checker: &mut Self| match name.text.as_str() {
            "probability" => Some(checker.expr_as(given[given.len() - 1], &Type::Bool)),
            _ => checker.number(given[given.len() - 1]),
        };
        let mut is_after_a_battle = false;
        let mut after = |checker: &mut Self, battle| {
            let value;
            (value, is_after_a_battle) = checker.after_battle(battle, read)?;
            Some(value)
        };
        let subject = match (name.text.as_str(), given, self.body.battle.clone()) {
            ("odds", ..) => Some(self.expr_as(given[0], &Type::outcome())),
            ("mean", [battle, _], _) => Some(self.expr(battle, None)),
            (_, [battle, _], _) => {
                let battle = self.expr(battle, None);
                after(self, (battle, true))
            }
            (.., Some(battle)) => after(self, (battle, false)),
            _ => read(self),
        };
        self.body.is_claim = true;
        let mut parts = vec![subject?];
        if leaves(&parts[0]) {
            return self.error("what is measured cannot leave the claim's loop", parts[0].span, "");
        }
        let [players, goal] = self.wishes(wishes, &parts[0])?;
        let (measure, ty) = match (name.text.as_str(), given.get(1)) {
            ("odds", _) => (Measure::Odds, odds_type()),
            ("probability", _) if is_after_a_battle => (Measure::ProbabilityAfter, Type::Float),
            ("probability", _) => (Measure::Probability, Type::Float),
            ("mean", None) => (Measure::Mean, Type::Float),
            ("mean", Some(track)) => (Measure::TrackMean(self.measured_track(track, &mut parts)?), Type::Float),
            _ => {
                let half = Expr::constant(Value::Float(0.5), Type::Float, span);
                parts.push(share.map_or(half, |share| self.expr_as(share, &Type::Float)));
                (Measure::Percentile, parts[0].ty.clone())
            }
        };
        let measure = self.made(Kind::Measure(measure, parts), ty.clone(), span);
        Some(match wishes {
            [] => measure,
            _ => self.made(Kind::PlayedBy { players, goal, measure: Box::new(measure) }, ty, span),
        })
    }

    /// A measure's `players:` and its `goal:`.
    fn wishes(&mut self, written: &[ast::Argument], subject: &Expr) -> Option<[Option<Box<Expr>>; 2]> {
        self.report_repeats(written.iter().flat_map(|wish| &wish.label));
        let mut wishes = [None, None];
        for (label, value) in written.iter().filter_map(|wish| Some((wish.label.as_ref()?, &wish.value))) {
            match label.text.as_str() {
                "players" => wishes[0] = Some(Box::new(self.players(value)?)),
                "goal" => wishes[1] = Some(Box::new(self.goal(value)?)),
                other => {
                    let hint = suggest::hint(other, ["players", "goal"]);
                    return self.error(format!("a measure takes no `{other}`"), label.span, hint);
                }
            }
            if !subject.effects.has(Effects::CHOOSES) && !self.body.is_broken {
                let diagnostic = Diagnostic::warning(format!("`{}` changes nothing here", label.text));
                self.report(diagnostic.at(subject.span, "this has no `choose` in it"));
            }
        }
        Some(wishes)
    }

    fn players(&mut self, written: &ast::Expr) -> Option<Expr> {
        let fault = match &written.kind {
            ast::ExprKind::Text(text) => Player::of_computers(text).err(),
            ast::ExprKind::Name(name) if self.needs_hint(written) => Some(Fault {
                title: "players are named in quotes".into(),
                hint: format!("write `players: \"{name}\"`"),
            }),
            _ => None,
        };
        match fault {
            Some(fault) => self.refuse(fault.at(written.span)),
            None => Some(self.expr_as(written, &Type::Text)),
        }
    }

    /// A track, as in `goal: gold` or `goal: -dealt[Imp]`. Quotes around it make no difference.
    fn goal(&mut self, written: &ast::Expr) -> Option<Expr> {
        let text = match &written.kind {
            ast::ExprKind::Text(text) => text.clone(),
            _ => self.source(written.span).into(),
        };
        let name = text.trim_start_matches(['-', ' ']).split('[').next().unwrap_or_default();
        self.track_named(name, written.span)?;
        Some(Expr::constant(Value::Text(text.into()), Type::Text, written.span))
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
        self.track_named(&name, written.span)
    }

    fn track_named(&mut self, name: &str, span: Span) -> Option<usize> {
        self.mention_track(name, span);
        let found = self.body.tracks.iter().copied().find(|&track| self.scope.tracks[track].name == name);
        if found.is_some() || self.body.is_broken {
            return found;
        }
        let hint = suggest::hint(name, self.body.tracks.iter().map(|&track| self.scope.tracks[track].name.as_str()));
        self.error(format!("this battle has no track `{name}`"), span, hint)
    }
}
