//! `choose` and `choose_both`.

use std::sync::Arc;

use super::{Evaluator, Flow, fail};
use crate::draws::DiceSource;
use crate::fault::Fault;
use crate::tree::{Expr, Offer, Options};
use crate::{Span, Type, Value, limits};

/// What one side has to decide among: at least two options, all different.
#[derive(Debug, PartialEq)]
pub struct Offered {
    pub side: usize,
    pub options: Vec<Value>,
    /// The position of the one that is rated highest.
    pub favourite: Option<usize>,
    /// Whether the other side is asked too, and neither sees the other's pick.
    pub is_at_once: bool,
}

/// Gives the position of the option that is taken, for the choice of this name.
pub type Chooser<'c> = &'c mut dyn FnMut(&str, &Offered, &mut dyn DiceSource) -> usize;

impl Evaluator<'_> {
    pub(super) fn choose(&mut self, name: &str, offers: &[Offer], expr: &Expr) -> Flow {
        let mut listed = Vec::new();
        for offer in offers {
            listed.push((self.word(&offer.side)? as usize, self.options(name, &offer.options, expr.span)?));
        }
        let mut all = Vec::new();
        for (offer, (side, items)) in offers.iter().zip(listed) {
            let is_first = |&at: &usize| !items[..at].iter().any(|earlier| earlier.equals(&items[at]));
            let options: Vec<Value> = (0..items.len()).filter(is_first).map(|at| items[at].clone()).collect();
            let best = self.rated_highest(offer, &items)?;
            let favourite = best.and_then(|best| options.iter().position(|option| option.equals(best)));
            all.push(Offered { side, options, favourite, is_at_once: false });
        }
        if let [first, second] = &mut all[..] {
            let is_at_once = first.options.len() > 1 && second.options.len() > 1;
            (first.is_at_once, second.is_at_once) = (is_at_once, is_at_once);
        }
        let mut picks = Vec::new();
        for offered in all {
            let position = match (offered.options.len(), &mut self.chooser, self.dice.as_deref_mut()) {
                (1, ..) => 0,
                (_, Some(chooser), Some(dice)) => chooser(name, &offered, dice),
                _ => return fail(expr.span, Fault::dice("there are no players here".into())),
            };
            picks.push(offered.options[position].clone());
        }
        Ok(match (&expr.ty, offers) {
            (Type::Record(both), [_, _]) => Value::Record(both.clone(), Arc::new(picks)),
            _ => picks.swap_remove(0),
        })
    }

    fn options(&mut self, name: &str, options: &Options, span: Span) -> Flow<Vec<Value>> {
        let items: Vec<Value> = match options {
            Options::List(list) => match self.value(list)?.parts() {
                items if items.len() as i64 > limits::OPTIONS => {
                    return fail(span, Fault::many_options(name, 1, items.len() as i64));
                }
                items => items.to_vec(),
            },
            Options::Range { low, high, inclusive } => {
                let (low, high) = (self.word(low)?, self.word(high)?);
                let numbers = (low..=high).take_while(|number| *inclusive || *number < high);
                let items: Vec<Value> = numbers.take(limits::OPTIONS as usize + 1).map(Value::Int).collect();
                if items.len() as i64 > limits::OPTIONS {
                    return fail(span, Fault::many_options(name, low, high));
                }
                items
            }
        };
        if items.is_empty() { fail(span, Fault::no_options(name)) } else { Ok(items) }
    }

    fn rated_highest<'v>(&mut self, offer: &Offer, items: &'v [Value]) -> Flow<Option<&'v Value>> {
        let Some((local, rating)) = offer.rating.as_ref().filter(|_| items.len() > 1) else { return Ok(None) };
        let mut best: Option<(Value, &Value)> = None;
        for item in items {
            self.locals[*local] = item.clone();
            let worth = self.value(rating)?;
            if best.as_ref().is_none_or(|(most, _)| !worth.equals(most) && worth.compare(most).is_gt()) {
                best = Some((worth, item));
            }
        }
        Ok(best.map(|(_, item)| item))
    }
}
