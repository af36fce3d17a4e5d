//! Which declarations use which, so that turning a dial checks again only what follows from it.
//!
//! A search may try a hundred thousand settings of `Knight.weapon`. Each changes `heroes`, and so `parties`, but no function.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Id, Scope};

/// What is being checked when it asks for a constant or a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum User {
    /// A constant or a function, which can be forgotten and checked again by itself.
    Declaration(Id),
    /// A claim or the pack as a whole, which is checked again whatever has changed.
    Pack,
    /// A type, a range, a default, a formula or a table's names.
    #[default]
    Other,
}

/// For each constant and function, all that use it.
pub type Users = FxHashMap<Id, FxHashSet<User>>;

impl Checker<'_> {
    pub(super) fn note_use(&mut self, used: Id, user: User) {
        if let Some(users) = self.users.as_mut().filter(|_| user != User::Pack) {
            users.entry(used).or_default().insert(user);
        }
    }
}

impl Scope {
    /// Forgets these constants and whatever uses them, unless anything else would have to be forgotten too.
    pub(crate) fn without(&self, changed: impl Iterator<Item = Id>) -> Option<Scope> {
        let (mut open, mut stale) = (Vec::from_iter(changed), FxHashSet::default());
        while let Some(id) = open.pop() {
            for user in self.users.get(&id).filter(|_| !stale.contains(&id)).into_iter().flatten() {
                let User::Declaration(user) = user else { return None };
                open.push(*user);
            }
            stale.insert(id);
        }
        let mut scope = Scope { claims: Vec::new(), ..self.clone() };
        scope.constants.retain(|id, _| !stale.contains(id));
        scope.functions.retain(|(id, _), _| !stale.contains(id));
        Some(scope)
    }
}
