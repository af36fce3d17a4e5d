//! Checks `log`.

use std::sync::Arc;

use super::Checker;
use crate::suggest::grouped;
use crate::syntax::ast::{self, Name};
use crate::tree::{Effects, Expr, Kind, Log};
use crate::{Span, Type, limits};

impl Checker<'_> {
    pub(super) fn log(
        &mut self,
        kind: &Name,
        named: Option<&[ast::Argument]>,
        words: &[String],
        shown: &[ast::Expr],
        span: Span,
    ) -> Expr {
        let labelled = self.labelled(named.unwrap_or_default());
        let mut all: Vec<(String, &ast::Expr)> = Vec::new();
        for value in shown {
            // The text may use a value's name, unless a variable or a declaration has that name too.
            let name = value.as_name().filter(|_| self.needs_hint(value));
            let meant = labelled.iter().find(|(label, _)| Some(label.text.as_str()) == name);
            all.push((self.source(value.span).into(), meant.map_or(value, |(_, value)| value)));
        }
        all.extend(labelled.iter().map(|(label, value)| (label.text.clone(), *value)));
        if let Some((_, extra)) = all.get(limits::FIELDS) {
            let label = format!("the limit is {}", grouped(limits::FIELDS as u64));
            self.complain("this log shows too many values", extra.span, label);
        }
        let values: Vec<Expr> = all.iter().map(|(_, value)| self.value(value, None)).collect();
        for value in values.iter().filter(|value| value.effects.has(Effects::ACTS)) {
            let title = format!("a log may not {}", what_it_does(value));
            self.complain(title, value.span, "work this out before the log, with `let`");
        }
        let names = all.into_iter().map(|(name, _)| name).collect();
        let log = Log { kind: kind.text.clone(), words: words.to_vec(), names, is_named: named.is_some() };
        self.made(Kind::Log(Arc::new(log), values), Type::Nothing, span)
    }

    fn labelled<'e>(&mut self, named: &'e [ast::Argument]) -> Vec<(&'e Name, &'e ast::Expr)> {
        for ast::Argument { value, .. } in named.iter().filter(|argument| argument.label.is_none()) {
            let label = format!("write `name: {}`", self.source(value.span));
            self.complain("each of an event's values needs a name", value.span, label);
        }
        self.report_repeats(named.iter().flat_map(|argument| &argument.label));
        named.iter().filter_map(|argument| Some((argument.label.as_ref()?, &argument.value))).collect()
    }
}

/// To follow "may not", for an expression that does more than give a value.
pub(super) fn what_it_does(expr: &Expr) -> &'static str {
    match expr.effects {
        effects if effects.has(Effects::CHOOSES) => "have a player choose",
        effects if effects.has(Effects::DRAWS) => "draw",
        _ => "change, log or track anything",
    }
}
