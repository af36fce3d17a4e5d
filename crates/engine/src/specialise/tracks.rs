//! Lowers the statements that report: `log` and `track`.

use std::sync::Arc;

use tiltyard_lang::math::{Binary, Comparison, Unary};
use tiltyard_lang::tree::{Expr, Log, ROUND_TRACKS, TrackId};
use tiltyard_lang::{Span, Type};

use super::{Lowering, Purpose, Solving};
use crate::routine::{Cause, LogSite, Mode, Op, Slot, Test};

/// A register that follows a track, or one of its keys, so that a measure can read it once the battle is over.
#[derive(Clone, Copy)]
pub struct Watch<'q> {
    track: TrackId,
    key: Option<Slot>,
    amount: Slot,
    ty: &'q Type,
}

impl<'q> Lowering<'q> {
    /// A track's position among the query's own.
    fn own_track(&self, track: TrackId) -> usize {
        self.query.function.tracks.iter().position(|own| *own == track).expect("a function lists its callees' tracks")
    }

    /// The number of the round that is being played, or 0.
    pub(super) fn round(&self) -> Slot {
        let tracks = || self.query.function.tracks.iter().map(|&track| &self.query.tracks[track]);
        let counts = |name: &&str| tracks().position(|track| track.name == *name && track.ty == Type::Int);
        ROUND_TRACKS.iter().find_map(counts).and_then(|track| self.tracks[track]).unwrap_or(Slot::ZERO)
    }

    pub(super) fn log(&mut self, log: &Arc<Log>, values: &'q [Expr]) {
        if matches!(self.purpose, Purpose::Log | Purpose::Game) {
            self.in_mode(Mode::Logs, |lowering| lowering.write_log(log, values));
        }
    }

    fn write_log(&mut self, log: &Arc<Log>, values: &'q [Expr]) {
        self.in_log = true;
        let words = self.values(values).concat();
        self.in_log = false;
        self.code.emit(Op::Log { log: self.logs.len() as u32, round: self.round(), values: words });
        self.logs.push(LogSite::new(log, values.iter().map(|value| value.ty.clone()).collect()));
    }

    pub(super) fn track(&mut self, track: TrackId, key: Option<&'q Expr>, adds: bool, expr: &'q Expr, span: Span) {
        let values = self.values(key.into_iter().chain([expr]));
        let (key, value) = (key.map(|_| values[0][0]), values[values.len() - 1][0]);
        for Watch { key: wanted, amount, ty, .. } in self.watches.clone().into_iter().filter(|it| it.track == track) {
            let mut value = if *ty == expr.ty { value } else { self.code.unary(Unary::ToFloat, value, span) };
            if let Some((key, wanted)) = key.zip(wanted) {
                value = self.code.select(
                    Test::new(key, Comparison::Equal, wanted),
                    value,
                    if adds { Slot::ZERO } else { amount },
                );
            }
            self.keep_track(amount, adds.then_some(Binary::Add.on(ty)), value, span);
        }
        if let Some(solving) = self.solving {
            self.track_for_solver(solving, (track, key), adds, (value, &expr.ty), span);
        }
        let mode = Mode::Tracks(self.own_track(track));
        self.in_mode(mode, |lowering| lowering.write_track((track, key), adds, (value, &expr.ty), span));
    }

    pub(super) fn watch(&mut self, track: TrackId, key: Option<&'q Expr>, body: &'q Expr, ty: &'q Type) -> Slot {
        let (key, amount) = (key.map(|key| self.settled_value(key)[0]), self.code.variable(Slot::ZERO));
        self.watches.push(Watch { track, key, amount, ty });
        self.value(body);
        self.watches.pop();
        amount
    }

    /// The solver takes each track as a reward. The goal's has the loop around it as its site, to be named if it runs away.
    fn track_for_solver(
        &mut self,
        solving: Solving,
        (track, key): (TrackId, Option<Slot>),
        adds: bool,
        (value, ty): (Slot, &Type),
        span: Span,
    ) {
        let (own, declared) = (self.own_track(track), &self.query.tracks[track]);
        let goal = solving.goal.filter(|(goal, _)| *goal == own);
        let float = if *ty == Type::Int { self.code.unary(Unary::ToFloat, value, span) } else { value };
        let around = self.open_loop.filter(|_| goal.is_some() && self.goal_so_far.is_none());
        let site = around.map(|around| self.code.site(around, Cause::Binary(Binary::FloatAdd)));
        let reward = Op::Track { track: own as u32, key: key.unwrap_or(Slot::ZERO), adds, value: float, site };
        self.in_mode(Mode::Solves, |lowering| lowering.code.emit(reward));
        let Some(((_, wanted), so_far)) = goal.zip(self.goal_so_far) else { return };
        let mut value = if declared.ty == Type::Float { float } else { value };
        if let Some(((key, wanted), ty)) = key.zip(wanted).zip(declared.key.as_ref()) {
            let is_it = Test::new(key, Comparison::Equal, self.constants.slots(wanted, ty)[0]);
            value = self.code.select(is_it, value, if adds { Slot::ZERO } else { so_far });
        }
        self.keep_track(so_far, adds.then_some(Binary::Add.on(&declared.ty)), value, span);
    }

    fn write_track(
        &mut self,
        (track, key): (TrackId, Option<Slot>),
        adds: bool,
        (mut value, ty): (Slot, &Type),
        span: Span,
    ) {
        let (own, declared) = (self.own_track(track), &self.query.tracks[track]);
        if *ty == Type::Int && (declared.ty == Type::Float || self.purpose == Purpose::Solve) {
            value = self.code.unary(Unary::ToFloat, value, span);
        }
        let add = Binary::Add.on(&declared.ty);
        let chosen = self.chosen.filter(|(track, _)| *track == own).zip(declared.key.as_ref());
        match (self.tracks[own], key, chosen) {
            (None, ..) if self.purpose != Purpose::Solve => {}
            (Some(kept), Some(key), Some(((_, chosen), ty))) => {
                let is_it = Test::new(key, Comparison::Equal, self.constants.slots(chosen, ty)[0]);
                let value = self.code.select(is_it, value, if adds { Slot::ZERO } else { kept });
                self.keep_track(kept, adds.then_some(add), value, span);
            }
            (Some(kept), None, _) => self.keep_track(kept, adds.then_some(add), value, span),
            (kept, ..) => {
                let site = kept.filter(|_| adds).map(|_| self.code.site(span, Cause::Binary(add)));
                self.code.emit(Op::Track { track: own as u32, key: key.unwrap_or(Slot::ZERO), adds, value, site });
            }
        }
    }

    fn keep_track(&mut self, kept: Slot, op: Option<Binary>, value: Slot, span: Span) {
        let new = op.map_or(value, |op| self.code.binary(op, kept, value, span));
        self.code.assign(kept, new);
    }
}
