//! Follows the lists round loops.

use super::flow::{Cells, Flow, State, merge};
use super::free::{is_order_free, tracks_in_order};
use super::marks::{FEW, Mark, of_any_item, width};
use crate::Type;
use crate::math::Word;
use crate::tree::{Effects, Expr, Kind, ListRead, LocalId};

impl<'f> Flow<'f> {
    pub fn looped(&mut self, expr: &'f Expr) {
        match &expr.kind {
            Kind::While(condition, body) => self.repeat(&mut |flow| {
                flow.value(condition);
                if !matches!(&condition.kind, Kind::Constant(truth) if truth.word() != 0) {
                    flow.may_leave();
                }
                flow.value(body);
            }),
            Kind::ForRange { counter, low, high, inclusive, body } => {
                self.values([&**low, &**high]);
                let ends = self.index(low).zip(self.index(high).and_then(|high| high.checked_add((*inclusive).into())));
                match (ends, &high.kind) {
                    (Some((low, end)), _) if end.saturating_sub(low) <= FEW as Word && shuffles(body) => {
                        self.in_turn(*counter, (low..end).collect(), None, body)
                    }
                    (_, Kind::Read(ListRead::Len, of)) if self.index(low) == Some(0) && !inclusive => {
                        self.over_indices(*counter, &of[0], body)
                    }
                    _ => self.over_numbers(*counter, body),
                }
            }
            Kind::ForList { item, list, body, .. } => match &list.kind {
                Kind::Read(ListRead::Indices, of) => self.over_indices(*item, &of[0], body),
                Kind::Constant(items) if items.parts().len() <= FEW && list.ty.depth() == 1 && shuffles(body) => {
                    self.in_turn(*item, items.parts().iter().map(|item| item.word()).collect(), None, body)
                }
                _ => self.over_items(*item, list, body),
            },
            _ => unreachable!("nothing else is a loop"),
        }
    }

    /// Runs a turn of a loop until that changes nothing.
    pub fn repeat(&mut self, turn: &mut dyn FnMut(&mut Self)) {
        let (height, mut left) = (self.height(), None);
        while let Some(head) = self.state.clone() {
            merge(&mut left, self.turn(turn));
            self.release(height);
            if self.state.is_none() {
                break;
            }
            merge(&mut self.state, Some(head.clone()));
            self.state.take_if(|marks| *marks == head);
        }
        self.state = left;
        self.release(height);
    }

    /// Gives the state in which it leaves the loop.
    fn turn(&mut self, turn: &mut dyn FnMut(&mut Self)) -> State {
        self.frame().loops.push([None, None]);
        turn(self);
        let [left, continued] = self.frame().loops.pop().unwrap_or_default();
        merge(&mut self.state, continued);
        left
    }

    pub fn may_leave(&mut self) {
        let state = self.state.clone();
        self.frame().loops.last_mut().into_iter().zip([state]).for_each(|([left, _], state)| merge(left, state));
    }

    fn over_numbers(&mut self, counter: LocalId, body: &'f Expr) {
        self.repeat(&mut |flow| {
            flow.may_leave();
            flow.bind(counter, &[], None);
            flow.value(body);
        });
    }

    fn over_indices(&mut self, counter: LocalId, of: &'f Expr, body: &'f Expr) {
        let cells = self.cells(of);
        match of.ty.as_list().filter(|list| list.capacity <= FEW && cells.are_its_own && shuffles(body)) {
            Some(list) => self.in_turn(counter, (0..list.capacity as Word).collect(), Some((cells, &of.ty)), body),
            None => self.over_numbers(counter, body),
        }
    }

    /// Follows each turn by itself, so that a loop which shuffles every player's deck is seen to leave none out. If the
    /// numbers are the indices of a list, the loop ends where that list does.
    fn in_turn(&mut self, counter: LocalId, numbers: Vec<Word>, list: Option<(Cells, &Type)>, body: &'f Expr) {
        let (height, mut left) = (self.height(), None);
        for (done, number) in numbers.into_iter().enumerate() {
            if let Some(((cells, ty @ Type::List(list)), mut short)) = list.as_ref().zip(self.state.clone())
                && !list.exact
            {
                short[cells.starts[0]..][1 + done * width(&list.item)..width(ty)].fill(Mark::default());
                merge(&mut left, Some(short));
            }
            self.bind(counter, &[], Some(number));
            merge(&mut left, self.turn(&mut |flow| drop(flow.value(body))));
            self.release(height);
        }
        merge(&mut self.state, left);
        self.release(height);
    }

    fn over_items(&mut self, item: LocalId, list: &'f Expr, body: &'f Expr) {
        let marks = self.value(list);
        let can_tell = marks[0].shuffles != 0
            && (body.effects.has(Effects::CHOOSES)
                || !is_order_free(body, &mut Vec::new())
                || tracks_in_order(body, None));
        let (around, own) = (self.frame().poured, marks[0]);
        if !can_tell {
            self.frame().poured.join(Mark { shuffles: own.shuffles, before_a_choice: own.before_a_choice, ..around });
        }
        let held = self.hold(marks);
        self.repeat(&mut |flow| {
            flow.may_leave();
            let marks = flow.read(&held, &list.ty);
            flow.look(&marks[..usize::from(can_tell)], list.span);
            flow.bind(item, &of_any_item(&marks, &list.ty), None);
            flow.value(body);
        });
        self.frame().poured = around;
    }
}

fn shuffles(body: &Expr) -> bool {
    body.effects.has(Effects::SHUFFLES)
}
