//! Turns two wide rolls that are only compared with each other into one draw of two weights.
//!
//! The solver would otherwise take each face of the first roll in turn, and powers in the thousands have thousands.

use tiltyard_lang::draws::Draw;
use tiltyard_lang::math::{Comparison, Word, word};

use super::liveness::{Liveness, TooManyLive};
use crate::routine::{Block, Exit, Op, Routine, Slot, Test};

/// Narrower rolls cost next to nothing as they are.
const FEWEST_FACES: i128 = 32;
/// A float counts this many pairs of faces exactly.
const MOST_PAIRS: i128 = 1 << 53;

/// A roll's lowest and highest face.
type Faces = (i128, i128);

/// For the solver alone, since a played battle draws both.
pub fn merge(routine: &mut Routine) -> Result<(), TooManyLive> {
    if routine.blocks.iter().all(|block| merged(block).is_none()) {
        return Ok(());
    }
    let live = Liveness::of(routine)?;
    for block in &mut routine.blocks {
        let Some((places, rolled, op)) = merged(block) else { continue };
        if block.exit.successors().any(|next| rolled.iter().any(|roll| live.at(next).contains(roll))) {
            continue;
        }
        if let (Exit::Branch { test, .. }, Some(to)) = (&mut block.exit, op.target()) {
            *test = Test::is_true(Slot::Register(to));
        }
        block.ops[places[0]] = op;
        block.ops.remove(places[1]);
        routine.has_other_draws = true;
    }
    Ok(())
}

/// If a block ends by comparing two such rolls: their places, their registers, and the draw that is 1 if the test holds.
fn merged(block: &Block) -> Option<([usize; 2], [u32; 2], Op)> {
    let Exit::Branch { test, .. } = &block.exit else { return None };
    let roll = |slot: Slot| {
        let register = slot.register()?;
        let place = block.ops.iter().rposition(|op| op.writes().contains(&register))?;
        let mut is_read = false;
        block.ops[place..].iter().for_each(|op| op.each_read(|read| is_read |= read == register));
        let Op::Draw { draw: Draw::Roll, a, b, site, .. } = block.ops[place] else { return None };
        let faces: Faces = (a.constant()?.into(), b.constant()?.into());
        (!is_read && count(faces) >= FEWEST_FACES).then_some((place, register, faces, site))
    };
    let ((first, to, ours, site), (second, other, theirs, _)) = (roll(test.a)?, roll(test.b)?);
    let pairs = count(ours).checked_mul(count(theirs)).filter(|pairs| *pairs <= MOST_PAIRS && to != other)?;
    let holding = pairs_where(ours, test.comparison, theirs);
    let weights = [pairs - holding, holding].map(|pairs| Slot::Constant(word(pairs as f64))).into();
    Some(([first, second], [to, other], Op::Weighted { to, count: Slot::count(2), weights, site }))
}

fn count((low, high): Faces) -> i128 {
    (high - low + 1).max(0)
}

fn pairs_where(a: Faces, comparison: Comparison, b: Faces) -> i128 {
    let (below, above) = (pairs_below(a, b), pairs_below(b, a));
    let kinds: [(Word, i128); 3] = [(-1, below), (0, count(a) * count(b) - below - above), (1, above)];
    kinds.into_iter().filter(|(gap, _)| comparison.holds(*gap, 0)).map(|(_, pairs)| pairs).sum()
}

/// The pairs in which `a` is the lower.
fn pairs_below(a: Faces, b: Faces) -> i128 {
    // Each face of `b` that lies among those of `a` beats one more than the last did, and a higher one beats them all.
    let among = (b.0.max(a.0), b.1.min(a.1));
    count(among) * (among.0 + among.1 - 2 * a.0) / 2 + count((b.0.max(a.1 + 1), b.1)) * count(a)
}
