//! Turns a game's routine into one that runs from one pause to the next.

use rustc_hash::FxHashMap;
use tiltyard_lang::math::{Comparison, Word};

use super::machine::Warmth;
use crate::optimise::clean;
use crate::optimise::liveness::Liveness;
use crate::play::Interpreter;
use crate::routine::paused::Paused;
use crate::routine::{Block, BlockId, Exit, Mode, Op, Pause, Reason, Register, Routine, Slot, Test};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    /// The real battle, with its log and its variables.
    Logged,
    /// The real battle, with neither.
    Quiet,
    /// A future of it, with all its tracks.
    Imagined,
    /// A future of it that keeps only the track that is the goal, and that can choose by itself.
    LookAhead(Option<usize>),
}

/// The first registers that it is given. Those that were kept at the pause follow.
pub const FROM: usize = 0;
pub const ANSWER: usize = 1;
pub const ASKS: usize = 2;
pub const RATES: usize = 3;
pub const KEPT: usize = 5;
/// In place of a pause's number: the start for [`FROM`], and the end among the results.
pub const NO_PAUSE: Word = -1;

/// It returns a routine's usual words, which mean nothing at a pause; then the pause's number, its values, and the
/// registers that are kept.
#[derive(Debug)]
pub struct Resumable {
    pub interpreter: Interpreter<Routine>,
    /// For each pause, how many values it returns and which registers it keeps.
    layouts: Vec<(usize, Vec<Register>)>,
    pub warmth: Warmth,
}

impl Use {
    pub fn count(routine: &Routine) -> usize {
        Use::LookAhead(Some(routine.tracks.len())).position()
    }

    pub fn position(self) -> usize {
        match self {
            Use::Logged => 0,
            Use::Quiet => 1,
            Use::Imagined => 2,
            Use::LookAhead(goal) => 3 + goal.map_or(0, |track| track + 1),
        }
    }

    fn keeps(self, track: usize) -> bool {
        !matches!(self, Use::LookAhead(goal) if goal != Some(track))
    }

    fn ends_at(self, pause: &Pause) -> bool {
        match pause.reason {
            Reason::Choice(_) => false,
            Reason::BattleOver => self == Use::LookAhead(None),
            Reason::AllOver => matches!(self, Use::LookAhead(_)),
        }
    }

    fn setting(self, mode: Mode, given: Register) -> Slot {
        let truth = |truth: bool| Slot::Constant(truth.into());
        match (mode, self) {
            (Mode::Logs, _) => truth(self == Use::Logged),
            (Mode::Tracks(track), _) => truth(self.keeps(track)),
            (Mode::Imagines, _) => truth(matches!(self, Use::Imagined | Use::LookAhead(_))),
            (Mode::Asks, Use::LookAhead(_)) => Slot::Register(given + ASKS as Register),
            (Mode::Rates(side), Use::LookAhead(_)) => Slot::Register(given + (RATES + side) as Register),
            (Mode::Asks, _) => Slot::ONE,
            (Mode::Rates(_) | Mode::Solves, _) => Slot::ZERO,
        }
    }

    /// Leaves out those of a pause's values that it has no need of, so that they need not be worked out or kept.
    fn trim(self, pause: &Pause, values: &mut Vec<Slot>) {
        let needs_options = self == Use::Logged || pause.menus.iter().any(|menu| !menu.is_distinct);
        if self != Use::Logged {
            values.truncate(pause.head + if needs_options { pause.options_size() } else { 0 });
        }
        match pause.reason {
            Reason::Choice(_) if self == Use::Logged => {}
            Reason::Choice(_) => values[0] = Slot::ZERO,
            _ => (1..pause.head).filter(|at| !self.keeps(at - 1)).for_each(|at| values[at] = Slot::ZERO),
        }
    }
}

/// Ends a block after each pause. What follows it is then the next block.
pub fn split_at_pauses(routine: &Routine) -> Routine {
    let (mut split, mut firsts, mut lasts): (Vec<Block>, Vec<BlockId>, Vec<BlockId>) = Default::default();
    for block in &routine.blocks {
        firsts.push(split.len());
        let mut ops = Vec::new();
        for op in &block.ops {
            ops.push(op.clone());
            if let Op::Pause { .. } = op {
                split.push(Block { ops: std::mem::take(&mut ops), exit: Exit::Jump(split.len() + 1) });
            }
        }
        lasts.push(split.len());
        split.push(Block { ops, exit: block.exit.clone() });
    }
    lasts.into_iter().for_each(|last| split[last].exit.redirect(|next| firsts[next]));
    Routine { blocks: split, ..routine.clone() }
}

fn settle_modes(routine: &mut Routine, using: Use, given: Register) {
    for block in &mut routine.blocks {
        let mut settled = FxHashMap::default();
        for op in &mut block.ops {
            op.writes().iter().for_each(|register| _ = settled.remove(&Slot::Register(*register)));
            match op {
                Op::Mode { to, mode } => {
                    let (to, from) = (*to, using.setting(*mode, given));
                    settled.insert(Slot::Register(to), from);
                    *op = Op::Move { to, from };
                }
                Op::Pause { pause, values, .. } => {
                    let pause = &routine.pauses[*pause as usize];
                    using.trim(pause, values);
                    if using.ends_at(pause) {
                        block.exit = Exit::Never;
                    }
                }
                _ => {}
            }
        }
        block.exit.each_operand(|slot| *slot = settled.get(slot).copied().unwrap_or(*slot));
        if let Exit::Branch { test, yes, no } = block.exit
            && let Some(holds) = test.decided()
        {
            block.exit = Exit::Jump(if holds { yes } else { no });
        }
    }
}

/// Adds blocks that go to the entrance whose number is in `from`, by halving. Gives the first of them.
fn dispatch(blocks: &mut Vec<Block>, from: Slot, entrances: &mut [(Word, Block)]) -> BlockId {
    let id = blocks.len();
    blocks.push(Block::default());
    blocks[id] = match entrances {
        [(_, only)] => std::mem::take(only),
        _ => {
            let (low, high) = entrances.split_at_mut(entrances.len() / 2);
            let test = Test::new(from, Comparison::Less, Slot::Constant(high[0].0));
            let (yes, no) = (dispatch(blocks, from, low), dispatch(blocks, from, high));
            Block { ops: Vec::new(), exit: Exit::Branch { test, yes, no } }
        }
    };
    id
}

impl Resumable {
    pub fn of(game: &Routine, using: Use) -> Resumable {
        let mut routine = split_at_pauses(game);
        let given = routine.registers as Register;
        routine.registers += KEPT;
        let live = |routine: &Routine| Liveness::of(routine).expect("the game has measured this, with no mode settled");
        // Any other use may have a look-ahead start from it, so it keeps whatever any mode could need.
        let in_any_mode = (!matches!(using, Use::LookAhead(_))).then(|| live(&routine));
        settle_modes(&mut routine, using, given);
        let live = in_any_mode.unwrap_or_else(|| live(&routine));

        let (usual, port) =
            (routine.result.size() + routine.tracks.len(), |at: usize| Slot::Register(given + at as Register));
        let pauses = routine.blocks.iter().filter(|block| matches!(block.ops.last(), Some(Op::Pause { .. }))).count();
        let moved = |block: BlockId| block + 2 * pauses + 1;
        let mut layouts = vec![(0, Vec::new()); routine.pauses.len()];
        let mut entrances = vec![(NO_PAUSE, Block { ops: Vec::new(), exit: Exit::Jump(moved(0)) })];
        for (id, block) in routine.blocks.iter_mut().enumerate() {
            block.exit.redirect(moved);
            if let Exit::Return(words) = &mut block.exit {
                words.push(Slot::Constant(NO_PAUSE));
            }
            let Some(Op::Pause { to, pause, values }) = block.ops.pop_if(|op| matches!(op, Op::Pause { .. })) else {
                continue;
            };
            let is_kept =
                |register: &Register| *register != to && *register < given && !matches!(block.exit, Exit::Never);
            let kept: Vec<Register> = live.at(id + 1).iter().copied().filter(is_kept).collect();
            let loads = (KEPT..).zip(&kept).map(|(at, &to)| Op::Move { to, from: port(at) });
            let ops = loads.chain([Op::Move { to, from: port(ANSWER) }]).collect();
            entrances.push((pause.into(), Block { ops, exit: Exit::Jump(moved(id + 1)) }));
            let first = std::iter::repeat_n(Slot::ZERO, usual).chain([Slot::Constant(pause.into())]);
            let words = first.chain(values.iter().copied()).chain(kept.iter().copied().map(Slot::Register));
            block.exit = Exit::Return(words.collect());
            layouts[pause as usize] = (values.len(), kept);
        }
        entrances.sort_by_key(|(number, _)| *number);
        let mut blocks = Vec::new();
        dispatch(&mut blocks, port(FROM), &mut entrances);
        blocks.append(&mut routine.blocks);
        routine.registers += layouts.iter().map(|(_, kept)| kept.len()).max().unwrap_or(0);
        (routine.blocks, routine.given) = (blocks, given..routine.registers as Register);
        // One that is too large to clean runs as it stands.
        _ = clean(&mut routine);
        Resumable { warmth: Warmth::of(&routine), interpreter: Interpreter::new(routine), layouts }
    }

    pub fn routine(&self) -> &Routine {
        self.interpreter.routine()
    }

    /// How many of its results are a routine's usual ones.
    pub fn usual(&self) -> usize {
        self.routine().result.size() + self.routine().tracks.len()
    }

    /// Where these results say that it has stopped, unless it has ended.
    #[inline]
    pub fn paused<'r>(&'r self, results: &'r [Word]) -> Option<Paused<'r>> {
        let (number, rest) = results[self.usual()..].split_first()?;
        let number = usize::try_from(*number).ok()?;
        let (values, registers) = &self.layouts[number];
        let (values, kept) = rest.split_at(*values);
        Some(Paused {
            number,
            pause: &self.routine().pauses[number],
            values,
            registers,
            kept: &kept[..registers.len()],
        })
    }

    /// The results with which it would stand at the pause of a use that keeps the same registers.
    pub fn results_at(&self, other: &Paused) -> Vec<Word> {
        let (usual, values) = (vec![0; self.usual()], &other.values[..self.layouts[other.number].0]);
        [&usual[..], &[other.number as Word], values, other.kept].concat()
    }

    /// Fills in what it must be given to go on from a pause, which may be that of a use that keeps more.
    #[inline]
    pub fn feed(&self, given: &mut [Word], from: &Paused) {
        let wanted = &self.layouts[from.number].1;
        given[FROM] = from.number as Word;
        if wanted.len() == from.kept.len() {
            return given[KEPT..][..wanted.len()].copy_from_slice(from.kept);
        }
        let mut kept = from.registers.iter().zip(from.kept);
        for (word, register) in given[KEPT..].iter_mut().zip(wanted) {
            *word = *kept.find(|(other, _)| *other == register).expect("settling a mode makes nothing live").1;
        }
    }
}
