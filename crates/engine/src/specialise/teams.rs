//! Keeps a team sorted for the solver, if its members start alike and it is [anonymous](super::anonymous). Four archers
//! of 10 HP then have 1,001 states, where they had 14,641.
//!
//! The rules are lowered twice. The first routine shows which of a member's words change and matter, and only those are
//! compared, since a comparison would keep any other in the state.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Binary, Comparison};
use tiltyard_lang::tree::{Expr, LocalId};

use super::Lowering;
use super::anonymous::Anonymity;
use super::bags::address;
use super::lists::SHORT;
use crate::optimise::liveness::Liveness;
use crate::optimise::loops::Loops;
use crate::optimise::propagate::Ranges;
use crate::optimise::range::ENDLESS;
use crate::routine::{Register, Routine, Slot, Test};

/// Sorting two would only halve the states, and each state of a sorted team takes a walk of its own.
const SMALLEST: usize = 3;
/// For the same reason, a team that would still have more states than this is left to a grid.
const MOST_STATES: f64 = 40_000.0;

/// A function's address, and one of its variables.
type Home = (usize, LocalId);

#[derive(Default)]
pub struct Teams {
    pub anonymity: Anonymity,
    /// Those that could be sorted, as the first lowering found them.
    found: Vec<Team>,
    /// The words of a member by which each is to be sorted.
    keys: FxHashMap<Home, Vec<usize>>,
    /// By their first slots.
    sorted: FxHashMap<Slot, Arc<Team>>,
    /// The registers that say which of two members goes first.
    pub sorting: Vec<Register>,
}

struct Team {
    home: Home,
    members: Vec<Vec<Slot>>,
    /// What each member starts as.
    start: Vec<Slot>,
}

impl Teams {
    /// Forgets the registers of the last lowering.
    pub fn start_afresh(&mut self) {
        (self.found, self.sorted, self.sorting) = Default::default();
    }

    /// Decides on the teams that were found while this routine was made, and says whether any is to be sorted.
    pub fn choose(&mut self, routine: &Routine) -> bool {
        let found = std::mem::take(&mut self.found);
        let Some(live) = (!found.is_empty()).then(|| Liveness::of(routine).ok()).flatten() else { return false };
        let (loops, ranges) = (Loops::of(&routine.blocks), Ranges::of(routine, &live, true));
        for Team { home, members, start } in found {
            let values_of = |word: usize| {
                let register = members[0][word].register()?;
                let carrier = loops
                    .all
                    .iter()
                    .find(|it| it.written.contains(&register) && live.at(it.head).contains(&register))?;
                let range = ranges.as_ref()?.at(carrier.head, register, &live);
                // HP that nothing stops at 0 has no end that can be proved, but seldom goes far below it.
                let guess = start[word].constant().map_or(0, i64::unsigned_abs) / range.step.max(1) + 4;
                Some((word, if range.count() > ENDLESS { guess } else { range.count() } as f64))
            };
            let (keys, values): (Vec<usize>, Vec<f64>) = (0..start.len()).filter_map(values_of).unzip();
            let each: f64 = values.iter().product();
            let states: f64 = (0..members.len()).map(|member| (each + member as f64) / (1 + member) as f64).product();
            if each > 1.0 && states <= MOST_STATES {
                self.keys.insert(home, keys);
            }
        }
        !self.keys.is_empty()
    }
}

impl Lowering<'_> {
    /// Notes a variable that has just been given this first value, if it is a team.
    pub(super) fn start_team(&mut self, local: LocalId, value: &[Slot]) {
        let function = self.frame.function;
        let is_team = self.bags.has_pools && function.locals[local].changeable && self.code.is_reachable();
        let list = function.locals[local].ty.as_list().filter(|list| is_team && list.exact && list.item.size() > 0);
        let Some(list) = list.filter(|list| (SMALLEST..=SHORT).contains(&list.capacity)) else { return };
        let start = &value[..list.item.size()];
        if !value.chunks(start.len()).all(|member| member == start) || !self.teams.anonymity.holds_for(function, local)
        {
            return;
        }
        let own = self.read(&self.frame.locals[local].clone(), value.len());
        let members = own.chunks(start.len()).map(Vec::from).collect();
        let team = Team { home: (address(function), local), members, start: start.to_vec() };
        match self.teams.keys.contains_key(&team.home) {
            true => _ = self.teams.sorted.insert(own[0], Arc::new(team)),
            false => self.teams.found.push(team),
        }
    }

    /// Sorts the teams that a statement has changed, and keeps its value safe from that.
    pub(super) fn sort_teams(&mut self, statement: &Expr, value: &mut [Slot]) {
        let changed = self.teams.anonymity.sorts_after.get(&address(statement)).into_iter().flatten();
        let teams = changed.filter_map(|&local| {
            // A list inside the first member starts at the same slot.
            let size = self.frame.function.locals[local].ty.size();
            let team = self.teams.sorted.get(&self.frame.locals[local].first()?)?;
            (size == team.members.len() * team.start.len()).then_some(team)
        });
        for team in teams.cloned().collect::<Vec<_>>() {
            self.has_bags = true;
            self.settle_with_pool(value, &statement.ty);
            for right in (1..team.members.len()).flat_map(|end| (1..=end).rev()) {
                self.put_in_order(&team.members[right - 1], &team.members[right], team.home);
            }
        }
    }

    fn put_in_order(&mut self, left: &[Slot], right: &[Slot], home: Home) {
        let mut swaps = None;
        for &word in self.teams.keys[&home].iter().rev() {
            let is_greater = self.code.safely(Binary::Compare(Comparison::Greater), left[word], right[word]);
            let is_tied = Test::new(left[word], Comparison::Equal, right[word]);
            swaps = Some(swaps.map_or(is_greater, |if_tied| self.code.select(is_tied, if_tied, is_greater)));
            self.teams.sorting.extend([is_greater].into_iter().chain(swaps).filter_map(Slot::register));
        }
        let swaps = Test::is_true(swaps.unwrap_or(Slot::ZERO));
        for (&left, &right) in left.iter().zip(right) {
            let (first, second) = (self.code.select(swaps, right, left), self.code.select(swaps, left, right));
            self.code.assign(left, first);
            self.code.assign(right, second);
        }
    }
}
