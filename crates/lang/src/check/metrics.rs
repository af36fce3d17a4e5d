//! What the lab asks about one battle: a metric, a target for one, or a condition on its arguments.
//!
//! A metric is a number measured as in a claim, with short names for the battle that it is asked about.

use super::Checker;
use super::claims::{ODDS_FIELDS, odds_type};
use crate::syntax::ast;
use crate::tree::{Argument, Effects, Expr, Function, Kind, Measure};
use crate::{Span, Term, Type, Value};

/// A battle's name and its arguments.
type Battle<'b> = Option<(&'b str, &'b [crate::Argument])>;

impl Checker<'_> {
    /// Reads a text that knows each of the battle's arguments by the battle's name for it.
    fn about(&mut self, battle: Battle, term: Term, text: &str) -> Option<(ast::Expr, Span)> {
        if let Some((name, arguments)) = battle {
            let id = self.chosen_battle(Some(name))?;
            let call = self.battle_call(id, arguments)?;
            let Kind::Call(function, arguments) = &call.kind else { return None };
            for (parameter, argument) in function.locals.iter().zip(arguments) {
                if let Argument::Copy(value) = argument {
                    let local = self.add_local(&parameter.name, value.ty.clone(), false, value.span);
                    self.body.aliases.insert(local, value.clone());
                }
            }
            self.body.battle = Some(call);
        }
        let span = self.scope.sources.add_given(term, text);
        Some((self.parse(span)?, span))
    }

    pub fn target_query(&mut self, battle: Battle, name: &str, condition: &str) -> Option<Function> {
        let (written, span) = self.about(battle, Term::Target, condition)?;
        self.body.is_claim = true;
        let body = self.expect(&written, span)?;
        self.refuse_draws(&body);
        self.finish_function(name, 0, body)
    }

    pub fn holds(&mut self, battle: Battle, condition: &str) -> Option<bool> {
        let (written, span) = self.about(battle, Term::Where, condition)?;
        let body = self.expr_as(&written, &Type::Bool);
        if body.effects.has(Effects::DRAWS) {
            return self.error("this condition cannot draw", span, "it is looked at before any battle is played");
        }
        Some(self.work_out(&body, "a condition")? == Value::Bool(true))
    }

    pub fn metric_query(&mut self, battle: Battle, text: &str) -> Option<Function> {
        let (written, span) = self.about(battle, Term::Metric, text)?;
        (self.body.is_claim, self.body.refuses_expect) = (true, true);
        let body = self.value(&written, None);
        let advice = match &body.ty {
            Type::Int | Type::Float | Type::Unknown => None,
            Type::Bool => {
                Some("leave out the comparison, or for how often a draw comes out so, write `probability(...)`")
            }
            Type::Enum(_) if battle.is_none() && ODDS_FIELDS.contains(&text.trim()) => {
                Some("to measure a battle, give its arguments too")
            }
            ty if *ty == odds_type() => Some("add `.win`, `.loss`, `.draw`, `.stalemate` or `.score`"),
            ty if *ty == Type::outcome() => Some("for how often it is won, write `odds(...).win`"),
            _ => Some("such as `win`, `score`, the name of a track, or `mean(...)`"),
        };
        if let Some(advice) = advice {
            return self.error(format!("a metric must be a number, but this is {}", body.ty.described()), span, advice);
        }
        self.refuse_draws(&body);
        self.finish_function(text, 0, body)
    }

    fn measured_battle(&self) -> Option<(&Expr, &Function)> {
        // Inside a measure, `win` is the outcome again.
        let call = self.body.battle.as_ref().filter(|_| self.body.is_claim)?;
        let Kind::Call(function, _) = &call.kind else { return None };
        Some((call, function))
    }

    pub(super) fn shorthands(&self) -> Vec<String> {
        let Some((_, battle)) = self.measured_battle() else { return Vec::new() };
        let tracks = battle.tracks.iter().map(|&track| self.scope.tracks[track].name.clone());
        ODDS_FIELDS.map(String::from).into_iter().chain(tracks).collect()
    }

    pub(super) fn is_keyed_shorthand(&self, base: &ast::Expr) -> bool {
        let is_keyed = |name: &str| self.scope.tracks.iter().any(|track| track.name == name && track.key.is_some());
        self.needs_hint(base) && self.measured_battle().is_some() && base.as_name().is_some_and(is_keyed)
    }

    /// `dealt[Imp]` for `mean(the battle, dealt[Imp])`.
    #[inline(never)]
    pub(super) fn keyed_shorthand(&mut self, written: &ast::Expr) -> Option<Expr> {
        let (call, battle) = self.measured_battle()?;
        let mut parts = vec![call.clone()];
        self.body.tracks = battle.tracks.clone();
        let track = self.measured_track(written, &mut parts)?;
        Some(self.made(Kind::Measure(Measure::TrackMean(track), parts), Type::Float, written.span))
    }

    /// `win` for `odds(the battle).win`, or `rounds` for `mean(the battle, rounds)`.
    pub(super) fn shorthand(&mut self, name: &str, hint: Option<&Type>, span: Span) -> Option<Expr> {
        let (call, battle) =
            self.measured_battle().filter(|_| !matches!(hint, Some(Type::Enum(_) | Type::Record(_))))?;
        let (call, track) =
            (call.clone(), battle.tracks.iter().copied().find(|&it| self.scope.tracks[it].name == name));
        let kind = match ODDS_FIELDS.iter().position(|field| *field == name) {
            Some(field) if track.is_none() => {
                Kind::Field(Box::new(self.made(Kind::Measure(Measure::Odds, vec![call]), odds_type(), span)), field)
            }
            _ => Kind::Measure(Measure::TrackMean(track?), vec![call]),
        };
        Some(self.made(kind, Type::Float, span))
    }
}
