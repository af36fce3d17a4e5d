//! What a measure makes of a battle's tracks, as in `probability(duel(a, b), rounds > 5)` or `median(duel(a, b), rounds)`.
//!
//! Each track that it names is watched while the battle runs, and is then a plain number. So any expression of them is
//! solved and simulated as any other is.

use super::Checker;
use crate::math::Comparison;
use crate::syntax::ast;
use crate::tree::{Effects, Expr, Kind, LocalId, TrackId};
use crate::{EnumType, Span, Type, Value};

/// What a measure calls the value of the battle that it watches.
const OUTCOME: &str = "outcome";

pub struct Watching {
    battle: Expr,
    /// Those that the battle writes.
    tracks: Vec<TrackId>,
    /// Whether the measure names the battle, and does not take a metric's.
    is_named: bool,
    /// The variables from this one on are made after the battle.
    first_local: LocalId,
    watches: Vec<(TrackId, Option<Expr>, LocalId)>,
    outcome: Option<LocalId>,
}

impl Checker<'_> {
    /// `read` checks the expression. The result plays the battle first, unless that is a metric's and is not read, and
    /// says whether it does.
    pub(super) fn after_battle(
        &mut self,
        (battle, is_named): (Expr, bool),
        read: impl FnOnce(&mut Self) -> Option<Expr>,
    ) -> Option<(Expr, bool)> {
        let tracks = match &battle.kind {
            Kind::Call(function, _) if !is_named => function.tracks.clone(),
            _ => self.body.tracks.clone(),
        };
        let first_local = self.body.locals.len();
        self.body.watching =
            Some(Watching { battle, tracks, is_named, first_local, watches: Vec::new(), outcome: None });
        let value = read(self);
        let (Watching { mut battle, tracks, watches, outcome, .. }, value) = (self.body.watching.take()?, value?);
        if watches.is_empty() && outcome.is_none() {
            if !is_named || self.body.is_broken {
                return Some((value, false));
            }
            let names = tracks.iter().map(|&track| self.scope.tracks[track].name.as_str()).chain([OUTCOME]);
            let advice = format!("it can read {}", crate::suggest::listed(names));
            return self.error("this reads nothing of the battle", value.span, advice);
        }
        self.include_tracks(&tracks);
        let span = if is_named { battle.span.to(value.span) } else { value.span };
        if let Some(local) = outcome {
            battle = self.made(Kind::Let(local, Box::new(battle)), Type::Nothing, span);
        }
        for (track, key, local) in watches {
            let watch = Kind::Watch { track, key: key.map(Box::new), body: Box::new(battle) };
            let amount = self.made(watch, self.body.locals[local].ty.clone(), span);
            battle = self.made(Kind::Let(local, Box::new(amount)), Type::Nothing, span);
        }
        let ty = value.ty.clone();
        Some((self.made(Kind::Block(vec![battle, value]), ty, span), true))
    }

    /// The watched battle's track of this name. In a metric, which need not mean the battle, other names come first.
    fn watched_track(&self, name: &str) -> Option<TrackId> {
        let watching = self.body.watching.as_ref().filter(|it| it.is_named || self.declared(name).is_none())?;
        watching.tracks.iter().copied().find(|&track| self.scope.tracks[track].name == name)
    }

    pub(super) fn is_watched(&self, written: &ast::Expr) -> bool {
        written.as_name().is_some_and(|name| self.local_named(name).is_none() && self.watched_track(name).is_some())
    }

    /// `rounds` or `outcome`, if that is what a name means here.
    pub(super) fn watched_name(&mut self, name: &str, hint: Option<&Type>, span: Span) -> Option<Expr> {
        if matches!(hint, Some(Type::Enum(of)) if of.position(name).is_some()) {
            return None;
        } else if let Some(track) = self.watched_track(name) {
            return Some(self.watch(track, None, span));
        }
        // As in `--until`, a bare `win` is a condition.
        if let (Some(Type::Bool), Some(position)) = (hint, EnumType::outcome().position(name))
            && self.declared(name).is_none()
            && self.body.watching.as_ref()?.battle.ty == Type::outcome()
        {
            let wanted = Expr::constant(Value::Enum(EnumType::outcome(), position), Type::outcome(), span);
            let outcome = self.watched_name(OUTCOME, None, span)?;
            return self.compare(Comparison::Equal, outcome, wanted, span);
        }
        let watching = self.body.watching.as_ref().filter(|_| name == OUTCOME && self.declared(name).is_none())?;
        let (ty, known) = (Some(watching.battle.ty.clone()).filter(|ty| ty.size() > 0)?, watching.outcome);
        let local = known.unwrap_or_else(|| self.add_local("", ty.clone(), false, span));
        self.body.watching.as_mut()?.outcome = Some(local);
        Some(self.made(Kind::Local(local), ty, span))
    }

    /// `dealt[Imp]`
    #[inline(never)]
    pub(super) fn watched_key(&mut self, name: &ast::Expr, keys: &[ast::Expr], span: Span) -> Option<Expr> {
        let track = self.watched_track(name.as_name()?)?;
        let (Some(ty), [key]) = (self.scope.tracks[track].key.clone(), keys) else {
            return self.error("this track has no such keys", span, "write it as the rules do");
        };
        let (watching, outer) = (self.body.watching.take(), self.body.visible.clone());
        let key = self.expr_as(key, &ty);
        self.body.watching = watching;
        let inner = self.body.watching.as_ref()?.first_local;
        let mut is_early = !key.effects.has(Effects::ACTS);
        key.each_node(&mut |node| {
            is_early &= !matches!(node.kind, Kind::Local(it) if it >= inner && outer.contains(&it))
        });
        if !is_early {
            return self.error(
                "this key must be known before the battle",
                key.span,
                "name it, or loop over the keys in the claim",
            );
        }
        Some(self.watch(track, Some(key), span))
    }

    fn watch(&mut self, track: TrackId, key: Option<Expr>, span: Span) -> Expr {
        let own = self.scope.tracks[track].clone();
        self.mention_track(&own.name, span);
        if own.key.is_some() && key.is_none() && own.is_set {
            let title = format!("`{}` is set with `=`, so its keys have no running total", own.name);
            self.complain(title, span, format!("name one key, as in `{}[...]`", own.name));
        }
        let local = self.add_local("", own.ty.clone(), false, span);
        self.body.watching.iter_mut().for_each(|watching| watching.watches.push((track, key.clone(), local)));
        self.made(Kind::Local(local), own.ty, span)
    }
}
