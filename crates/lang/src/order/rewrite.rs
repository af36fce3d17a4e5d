//! Gives the rules in which what is taken from a hidden order is drawn.

use std::sync::Arc;

use super::{Hidden, Path};
use crate::stack;
use crate::tree::{Expr, Function, Kind, ListChange};

/// What becomes of a hidden order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unseen {
    /// It is never made, and each take is `take_random()`. The odds are the same, but a seed plays another battle.
    Drawn,
    /// It is made as ever but marked as hidden, and each take is a [`ListChange::TakeUnseen`].
    Marked,
}

impl Hidden {
    /// `function` is the one in which these shuffles were found.
    pub fn rewritten(&self, function: &Arc<Function>, unseen: Unseen) -> Arc<Function> {
        let mut function = function.clone();
        self.rewrite_function(&mut function, &mut Vec::new(), unseen);
        function
    }

    fn rewrite_function(&self, function: &mut Arc<Function>, path: &mut Path, unseen: Unseen) {
        if !self.paths.range(path.clone()..).next().is_some_and(|first| first.starts_with(path)) {
            return;
        }
        let mut body = stack::to_run(function.body.depth, || function.body.clone());
        self.rewrite(&mut body, path, unseen);
        *function = Arc::new(function.with_body(body));
    }

    fn rewrite(&self, expr: &mut Expr, path: &mut Path, unseen: Unseen) {
        stack::to_descend(expr.depth, || expr.kind.each_part_mut(&mut |part| self.rewrite(part, path, unseen)));
        path.push(expr.span);
        match (&mut expr.kind, unseen) {
            (Kind::Call(function, _), _) => self.rewrite_function(function, path, unseen),
            (Kind::Record { defaults, .. }, _) => {
                defaults.iter_mut().for_each(|(_, default)| self.rewrite_function(default, path, unseen))
            }
            (Kind::Shuffle { is_hidden, .. }, Unseen::Marked) => *is_hidden = self.paths.contains(path),
            (Kind::Shuffle { dealt, .. }, Unseen::Drawn) if self.paths.contains(path) => {
                expr.kind = Kind::Widen(Box::new(super::flow::shuffled_items(dealt).clone()));
            }
            (Kind::Change(method @ (ListChange::Pop | ListChange::Remove), _, index), _)
                if self.paths.contains(path) =>
            {
                *method = if unseen == Unseen::Drawn { ListChange::TakeRandom } else { ListChange::TakeUnseen };
                index.retain(|_| unseen == Unseen::Marked);
            }
            _ => {}
        }
        path.pop();
    }
}
