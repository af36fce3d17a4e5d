//! What a claim measures: a battle or an expression, cut loose from the claim so that it can be run many times.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::tree::{Argument, Expr, Function, Kind, LocalId, TrackId};
use crate::{Program, Query, Sources, Span, Type, Value, Wishes};

/// A function of no arguments. The variables of the claim that it reads are its first statements.
#[derive(Debug)]
pub struct Trial(Function, Wishes);

/// What a claim wants to know of a trial.
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    Odds,
    Probability,
    /// The same, of what a battle has come to once it is over. Of one that never ends, that is not known.
    ProbabilityAfter,
    Mean,
    /// The mean of a track, or of one of its keys.
    Track(TrackId, Option<Value>),
    Percentile(f64),
}

/// A trial as it can be written on a command line.
#[derive(Clone, Debug, PartialEq)]
pub enum Wording {
    /// The battle that is surely the default needs no name.
    Battle {
        name: Option<String>,
        arguments: Vec<String>,
    },
    Expression(String),
}

impl Trial {
    /// The variables that an expression uses and does not declare.
    pub(crate) fn free_locals(subject: &Expr) -> Vec<LocalId> {
        let (mut used, mut declared) = (BTreeSet::new(), BTreeSet::new());
        subject.each_change(&mut |place| _ = used.insert(place.local));
        subject.each_node(&mut |node| match node.kind {
            Kind::Local(local) => _ = used.insert(local),
            Kind::Let(local, _) | Kind::ForRange { counter: local, .. } | Kind::ForList { item: local, .. } => {
                declared.insert(local);
            }
            Kind::Choose(_, ref offers) => declared.extend(offers.iter().flat_map(|it| &it.rating).map(|it| it.0)),
            _ => {}
        });
        used.difference(&declared).copied().collect()
    }

    pub(crate) fn inside(claim: &Function, subject: Expr, given: Vec<(LocalId, Value)>, wishes: Wishes) -> Trial {
        let mut tracks = Vec::new();
        subject.each_node(&mut |node| match &node.kind {
            Kind::Track { track, .. } => tracks.push(*track),
            Kind::Call(function, _) => tracks.extend(&function.tracks),
            Kind::Record { defaults, .. } => tracks.extend(defaults.iter().flat_map(|(_, default)| &default.tracks)),
            _ => {}
        });
        let mut seen = BTreeSet::new();
        tracks.retain(|track| seen.insert(*track));

        let (result, span) = (subject.ty.clone(), subject.span);
        let body = if given.is_empty() {
            subject
        } else {
            let statements = given.into_iter().map(|(local, value)| {
                let value = Expr::constant(value, claim.locals[local].ty.clone(), span);
                Expr::new(Kind::Let(local, Box::new(value)), Type::Nothing, span)
            });
            Expr::new(Kind::Block(statements.chain([subject]).collect()), result.clone(), span)
        };
        let (name, locals) = (claim.name.clone(), claim.locals.clone());
        Trial(Function { name, locals, arguments: 0, result, body, tracks, memo: Default::default() }, wishes)
    }

    /// The trial as a query of its own. `claim` is the query that it was met in.
    pub fn into_query(self, claim: &Query) -> Arc<Query> {
        let Trial(function, wishes) = self;
        let (tracks, sources) = (claim.tracks.clone(), claim.sources.clone());
        Arc::new(Query { function: Arc::new(function), tracks, sources, wishes })
    }
}

impl Program {
    /// How to ask for a trial's query again, if it can be put in words.
    pub fn wording(&self, trial: &Query) -> Option<Wording> {
        let function = &trial.function;
        let (given, subject) = match &function.body.kind {
            Kind::Block(parts)
                if parts.len() > 1 && parts.iter().rev().skip(1).all(|part| is_given(part, &function.body)) =>
            {
                parts.split_at(parts.len() - 1)
            }
            _ => (&[][..], std::slice::from_ref(&function.body)),
        };
        let subject = [watched(&subject[0])];
        let text = |expr: &Expr| match &expr.kind {
            Kind::Constant(value) => Some(self.literal(value)),
            _ => self.with_values_written_in(expr, given, function, &trial.sources),
        };
        match &subject[0].kind {
            Kind::Call(callee, arguments) if self.battles().iter().any(|battle| battle.name == callee.name) => {
                let arguments = arguments.iter().map(|argument| match argument {
                    Argument::Copy(Expr { kind: Kind::Constant(value), .. }) => Some(self.argument(value)),
                    Argument::Copy(value) => text(value),
                    Argument::Shared(_) => None,
                });
                let arguments: Vec<String> = arguments.collect::<Option<_>>()?;
                self.battle(
                    Some(&callee.name),
                    &arguments.iter().map(|text| crate::Argument::written(text)).collect::<Vec<_>>(),
                )
                .ok()?;
                let name = Some(callee.name.clone()).filter(|name| self.first_battles() != [name]);
                Some(Wording::Battle { name, arguments })
            }
            Kind::Call(callee, arguments) if arguments.iter().all(|argument| argument.shared().is_none()) => {
                let mut texts = Vec::new();
                subject[0].kind.each_part(&mut |part| texts.push(text(part)));
                let texts: Vec<String> = texts.into_iter().collect::<Option<_>>()?;
                self.sound_expression(format!("{}({})", callee.name, texts.join(", ")))
            }
            _ => self.sound_expression(text(subject[0])?),
        }
    }

    fn sound_expression(&self, text: String) -> Option<Wording> {
        self.expression(&text).is_ok().then_some(Wording::Expression(text))
    }

    /// An expression's source, with each of the claim's variables replaced by its value.
    fn with_values_written_in(
        &self,
        expr: &Expr,
        given: &[Expr],
        function: &Function,
        sources: &Sources,
    ) -> Option<String> {
        let mut uses: Vec<(Span, LocalId, &Value)> = Vec::new();
        expr.each_node(&mut |node| {
            for statement in given {
                if let (Kind::Local(used), Kind::Let(local, value)) = (&node.kind, &statement.kind)
                    && let Kind::Constant(value) = &value.kind
                    && used == local
                {
                    uses.push((node.span, *local, value));
                }
            }
        });
        uses.sort_by_key(|(span, ..)| std::cmp::Reverse(*span));
        uses.dedup_by_key(|(span, ..)| *span);
        let mut text = sources.text(expr.span).to_owned();
        for (span, local, value) in uses {
            let range = span.start.checked_sub(expr.span.start)? as usize..(span.end - expr.span.start) as usize;
            text.get(range.clone()).filter(|name| *name == function.locals[local].name)?;
            let literal = self.literal(value);
            text.replace_range(range, &if literal.starts_with('-') { format!("({literal})") } else { literal });
        }
        Some(text)
    }
}

/// The battle whose tracks an expression reads, or else that expression.
fn watched(expr: &Expr) -> &Expr {
    let mut innermost = expr;
    expr.each_node(&mut |node| {
        if let Kind::Watch { body, .. } = &node.kind {
            innermost = if let Kind::Let(_, battle) = &body.kind { battle } else { body };
        }
    });
    innermost
}

/// Whether a statement gives a variable of the claim its value. Those carry the span of the trial's whole body.
fn is_given(statement: &Expr, body: &Expr) -> bool {
    matches!(&statement.kind, Kind::Let(_, value) if matches!(value.kind, Kind::Constant(_)) && value.span == body.span)
}
