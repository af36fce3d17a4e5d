//! Makes the solver's routine out of a game's, so that the two have the same registers and a live battle can be looked up.

use tiltyard_lang::Type;

use crate::optimise::liveness::TooManyLive;
use crate::optimise::optimise;
use crate::routine::{Exit, Mode, Op, Pause, Reason, Register, Routine, Slot};
use crate::solve::best::Aim;

/// With `detail`, each result is followed by the value of that track.
pub fn for_solver(game: &Routine, aim: &Aim, detail: Option<usize>) -> Result<Routine, TooManyLive> {
    let mut routine = Routine { detail, ..game.clone() };
    for block in &mut routine.blocks {
        block.ops.retain_mut(|op| match op {
            Op::Steps { .. } => false,
            // The optimiser must not know this one. What it then proves also holds of a live battle's unsorted lists.
            Op::Mode { mode: Mode::Imagines, .. } => true,
            Op::Mode { to, mode } => {
                let is_on =
                    matches!(mode, Mode::Solves | Mode::Asks) || detail.is_some_and(|it| *mode == Mode::Tracks(it));
                *op = Op::Move { to: *to, from: Slot::Constant(is_on.into()) };
                true
            }
            Op::Pause { pause, values, .. } => {
                let pause = &game.pauses[*pause as usize];
                trim(pause, values, aim);
                aim.goal.is_none() || pause.reason != Reason::BattleOver
            }
            _ => true,
        });
        if let Exit::Return(words) = &mut block.exit {
            let track = detail.map(|track| words[game.result.size() + track]);
            words.truncate(game.result.size());
            words.extend(track);
        }
    }
    optimise(&mut routine, true).map(|()| routine)
}

/// Leaves only what a pause's menu is made from, so that nothing else need be in the solver's state. An ending has just
/// the outcome, or the goal.
fn trim(pause: &Pause, values: &mut Vec<Slot>, aim: &Aim) {
    if pause.menus.is_empty() {
        *values =
            vec![aim.goal.map_or(values[0], |_| if aim.keeps_goal { values[pause.head - 1] } else { Slot::ZERO })];
        return;
    }
    values.truncate(pause.head + pause.options_size());
    let (head, mut options) = values.split_at_mut(pause.head);
    head[0] = Slot::ZERO;
    head[1 + 3 * pause.menus.len()..].fill(Slot::ZERO);
    for (menu, offer) in pause.menus.iter().zip(head[1..].chunks_mut(3)) {
        if offer[0].constant().map_or(aim.rates == [false; 2], |side| !aim.rates[side as usize]) {
            offer[2] = Slot::Constant(-1);
        }
        let own;
        (own, options) = options.split_at_mut(menu.size());
        // Options that cannot be equal are needed only for their names.
        if let Type::Record(record) = &menu.option
            && let Some(name) = record.name_field().filter(|_| menu.is_distinct)
        {
            let name: usize = record.fields[..name].iter().map(|field| field.ty.size()).sum();
            let others = own.iter_mut().enumerate().filter(|(at, _)| at % menu.option.size() != name);
            others.for_each(|(_, slot)| *slot = Slot::ZERO);
        }
    }
}

/// Has each of a game's choices hand over some registers, at the end of its head.
pub fn hand_over<'r>(game: &mut Routine, registers: impl Fn(usize) -> &'r [Register]) {
    for op in game.blocks.iter_mut().flat_map(|block| &mut block.ops) {
        if let Op::Pause { pause, values, .. } = op
            && let (own, wanted) = (&mut game.pauses[*pause as usize], registers(*pause as usize))
            && !own.menus.is_empty()
        {
            values.splice(own.head..own.head, wanted.iter().copied().map(Slot::Register));
            own.head += wanted.len();
        }
    }
}
