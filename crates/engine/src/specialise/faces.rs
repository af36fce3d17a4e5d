//! Fills a [pool](super::pools) one face at a time, for rules that add up its highest or its lowest dice.
//!
//! Rolled one by one, the best three of six exploding dice must all be remembered, which is a million states. But the dice
//! are alike, so they can as well be rolled for how many show a 1, then how many of the rest show a 2, and so on. They then
//! come in order, and only the sum so far need be remembered.
//!
//! The rules are lowered the plain way first, which shows the faces that each die can have.

use rustc_hash::{FxHashMap, FxHashSet};
use tiltyard_lang::math::{Binary, Comparison, Word};
use tiltyard_lang::tree::{Effects, Expr, Kind, ListChange, Place};
use tiltyard_lang::{Type, Value};

use super::Lowering;
use super::bags::{LARGEST_POOL, address};
use super::builder::Join;
use super::layout::{list_of, split};
use super::pools::Pool;
use crate::optimise::liveness::Liveness;
use crate::optimise::propagate::Ranges;
use crate::optimise::range::{ENDLESS, Range};
use crate::routine::{Block, BlockId, Cause, Exit, Routine, Slot, Test};

/// A pool that can fall in fewer ways than this is as quick the plain way.
const FEWEST_WAYS: f64 = 2000.0;
/// Each face costs something, also one that no die can show.
const MOST_FACES: u64 = 1000;
/// No sum overflows if the first face and the step are no larger than this, since the budget runs out long before.
const LARGEST: u64 = 1 << 20;

/// The loops that fill pools are known by their addresses, and pools by their lengths.
#[derive(Default)]
pub struct Faces {
    filling: Option<Slot>,
    filled_by: FxHashMap<Slot, usize>,
    /// From the plain lowering: a loop, and a block that starts with a die that it has rolled and the length of its pool.
    rolled: Vec<(usize, BlockId, [Slot; 2])>,
    /// The loops whose pools were then put in order.
    ordered: FxHashSet<usize>,
    /// The loops that go one face at a time.
    chosen: FxHashMap<usize, Dice>,
    /// For each time that one was lowered, the sums that it keeps.
    sums: Vec<Vec<Slot>>,
}

#[derive(Clone, Copy)]
struct Dice {
    faces: Range,
    most: usize,
}

/// `for _ in ... { pool.push(die) }`, where each die is rolled in the same way and does nothing else.
struct Fill<'q> {
    place: &'q Place,
    die: &'q Expr,
}

impl Faces {
    /// Takes the plain routine before it is optimised.
    pub fn choose(&mut self, routine: &Routine) {
        let mut rolled = std::mem::take(&mut self.rolled);
        rolled.retain(|(fill, ..)| self.ordered.contains(fill));
        let Some(live) = (!rolled.is_empty()).then(|| Liveness::of(routine).ok()).flatten() else { return };
        let Some(ranges) = Ranges::of(routine, &live, true) else { return };
        let mut found: FxHashMap<usize, [Range; 2]> = FxHashMap::default();
        for (fill, block, slots) in rolled {
            let [faces, before] = slots.map(|slot| match slot {
                Slot::Register(register) => ranges.at(block, register, &live),
                Slot::Constant(word) => Range::only(word),
            });
            let known = found.entry(fill).or_insert([faces, before]);
            *known = [known[0].join(faces), known[1].join(before)];
        }
        self.chosen.extend(found.into_iter().filter_map(|(fill, [faces, before])| {
            let most = 1 + usize::try_from(before.high).ok().filter(|before| (1..LARGEST_POOL).contains(before))?;
            let ways: f64 = (0..most).map(|die| (faces.count() as f64 + die as f64) / (1 + die) as f64).product();
            let is_modest = faces.low.unsigned_abs() <= LARGEST && faces.step <= LARGEST;
            let is_dense = faces.count() <= MOST_FACES || faces.count() > ENDLESS;
            (is_modest && is_dense && ways >= FEWEST_WAYS).then_some((fill, Dice { faces, most }))
        }));
    }

    pub fn note_copy(&mut self, from: &Pool, length: Slot) {
        self.filled_by.extend(self.filled_by.get(&from.length).map(|&fill| (length, fill)));
    }

    pub fn note_ordered(&mut self, pool: &Pool) {
        self.ordered.extend(self.filled_by.get(&pool.length));
    }

    pub fn has_chosen(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Whether each pool needs just one sum in this routine, which went one face at a time.
    pub fn confirm(&self, routine: &Routine) -> bool {
        let written: FxHashSet<Slot> = routine.blocks.iter().flat_map(Block::writes).map(Slot::Register).collect();
        self.sums.iter().all(|sums| sums.iter().filter(|sum| written.contains(sum)).count() <= 1)
    }
}

fn as_fill(statement: &Expr) -> Option<Fill<'_>> {
    let (own, body) = match &statement.kind {
        Kind::ForRange { counter, low, body, .. } if matches!(low.kind, Kind::Constant(Value::Int(0 | 1))) => {
            (counter, body)
        }
        Kind::ForList { item, body, .. } => (item, body),
        _ => return None,
    };
    let [Expr { kind: Kind::Change(ListChange::Push, place, pushed), .. }] = body.statements() else { return None };
    let (die, mut changes) = (&pushed[0], 0);
    statement.each_change(&mut |changed| changes += usize::from(changed.local == place.local));
    let does_more = Effects::CHANGES | Effects::REPORTS | Effects::LEAVES | Effects::CHOOSES | Effects::SHUFFLES;
    let is_alike = !die.mentions(*own) && !die.mentions(place.local) && changes == 1 && place.path.is_empty();
    (die.ty == Type::Int && die.effects.has(Effects::DRAWS) && !die.effects.has(does_more) && is_alike)
        .then_some(Fill { place, die })
}

impl<'q> Lowering<'q> {
    /// Lowers the statement that follows the start of an empty pool, if it is a loop that fills that with dice.
    pub(super) fn fill(&mut self, pool: &Pool, statement: &'q Expr) -> Option<()> {
        let fill = as_fill(statement).filter(|_| self.frame.consumer.is_none())?;
        self.pools.at(&self.frame.locals[fill.place.local]).filter(|own| own.length == pool.length)?;
        if let Some(&dice) = self.faces.chosen.get(&address(statement)) {
            let count = self.turns_of(statement, pool.falling.len() as Word, fill.place);
            self.by_faces(pool, fill.die, count, dice);
            return Some(());
        }
        self.faces.filled_by.insert(pool.length, address(statement));
        let outer = self.faces.filling.replace(pool.length);
        self.value(statement);
        self.faces.filling = outer;
        Some(())
    }

    /// Takes note of a die that is about to go into a pool.
    pub(super) fn note_die(&mut self, pool: &Pool, die: Slot) {
        if self.faces.filling == Some(pool.length) && self.code.is_reachable() {
            let block = self.code.loop_head();
            self.faces.rolled.push((self.faces.filled_by[&pool.length], block, [die, pool.length]));
        }
    }

    /// How often a [`Fill`] goes round. It is an error if the pool has no room for that.
    fn turns_of(&mut self, statement: &'q Expr, room: Word, place: &Place) -> Slot {
        let (end, more) = match &statement.kind {
            Kind::ForRange { low, high, inclusive, .. } => {
                (self.word(high), Word::from(*inclusive) - self.word(low).constant().unwrap_or(0))
            }
            Kind::ForList { list, .. } => (split(&self.value(list), list_of(&list.ty)).0, 0),
            _ => unreachable!("a fill is a loop"),
        };
        let fits = Test::new(end, Comparison::AtMost, Slot::Constant(room - more));
        self.code.require(fits, [Slot::Constant(room); 2], place.span, Cause::Full);
        let end = self.code.safely(Binary::Max, end, Slot::Constant(-more));
        self.code.safely(Binary::Add, end, Slot::Constant(more))
    }

    fn by_faces(&mut self, pool: &Pool, die: &'q Expr, count: Slot, Dice { faces, most }: Dice) {
        // The dice that show this face or more, and those of them that have yet to be looked at for it.
        let [left, unseen, face] = [count, count, Slot::Constant(faces.low)].map(|first| self.code.variable(first));
        // The sums of the highest die, of the two highest and so on, and the same for the lowest.
        let sums = [(); 2].map(|()| (0..most).map(|_| self.code.variable(Slot::ZERO)).collect::<Vec<_>>());
        // It ends at its head, which is a state. Going straight on would take a walk for each value of the sum.
        let (head, mut done, mut is_higher) = (self.code.loop_head(), Join::default(), Join::default());
        let has_any = |dice: Slot| Test::new(dice, Comparison::Greater, Slot::ZERO);
        self.code.guard(has_any(left), &mut done);

        let shows = self.shows(die, face);
        self.code.guard(Test::is_true(shows), &mut is_higher);
        let lower = self.code.safely(Binary::Subtract, count, left);
        self.count_down(left);
        for (sums, before) in sums.iter().zip([left, lower]) {
            for (&sum, kept) in sums.iter().zip(1..) {
                let more =
                    self.code.select(Test::new(before, Comparison::Less, Slot::Constant(kept)), face, Slot::ZERO);
                let new = self.code.safely(Binary::Add, sum, more);
                let new = self.within_dice(new, faces, kept);
                self.code.assign(sum, new);
            }
        }
        self.code.rejoin(is_higher);

        self.count_down(unseen);
        let next = self.code.safely(Binary::Add, face, Slot::Constant(faces.step as Word));
        let next = self.within_dice(next, faces, 1);
        let next = self.code.select(has_any(left), next, Slot::Constant(faces.low));
        for (variable, afresh) in [(face, next), (unseen, left)] {
            let new = self.code.select(has_any(unseen), variable, afresh);
            self.code.assign(variable, new);
        }
        self.code.end(Exit::Jump(head));
        self.code.meet(done);

        for (places, sums) in [&pool.falling, &pool.rising].into_iter().zip(&sums) {
            for ((&place, &sum), &before) in places.iter().zip(sums).zip([Slot::ZERO].iter().chain(sums)) {
                let die = self.code.safely(Binary::Subtract, sum, before);
                self.code.assign(place, die);
            }
        }
        self.code.assign(pool.total, sums[0][most - 1]);
        self.code.assign(pool.length, count);
        self.faces.sums.push(sums.concat());
    }

    /// Whether a die that is known to show this face or more shows just this. One that shows less is rolled again.
    fn shows(&mut self, die: &'q Expr, face: Slot) -> Slot {
        let (again, mut stands) = (self.code.loop_head(), Join::default());
        let shown = self.word(die);
        // Worked out inside the loop, so that the solver sees two ways out of it, and not one for each face.
        let shows = self.code.safely(Binary::Compare(Comparison::Equal), shown, face);
        self.code.guard(Test::new(shown, Comparison::Less, face), &mut stands);
        self.code.end(Exit::Jump(again));
        self.code.meet(stands);
        shows
    }

    fn count_down(&mut self, counter: Slot) {
        let fewer = self.code.safely(Binary::Subtract, counter, Slot::ONE);
        let fewer = self.code.safely(Binary::Max, fewer, Slot::ZERO);
        self.code.assign(counter, fewer);
    }

    /// This changes nothing that matters, but shows the optimiser how far a sum of up to so many dice can go.
    fn within_dice(&mut self, sum: Slot, faces: Range, dice: Word) -> Slot {
        let above = self.code.safely(Binary::Max, sum, Slot::Constant(dice * faces.low.min(0)));
        let most = (faces.count() <= ENDLESS).then(|| Slot::Constant(dice * faces.high.max(0)));
        most.map_or(above, |most| self.code.safely(Binary::Min, above, most))
    }
}
