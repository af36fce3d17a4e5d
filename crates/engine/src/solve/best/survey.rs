//! Reads a solved game: what each option of a position is worth, and how often each is taken.

use tiltyard_lang::Type;
use tiltyard_lang::math::Word;

use super::Solver;
use super::frozen::Taken;
use super::menus::Label;
use super::stencils::Position;
use super::walker::Tally;
use crate::solve::basics::Solved;

/// One of a side's options at a position.
#[derive(Clone, Copy, Debug)]
pub struct Weighed {
    /// In the side's offer.
    pub position: usize,
    /// Among [`Solver::labels`].
    pub label: usize,
    /// The least and the most that the side gains by it, against the other's mix.
    pub least: f64,
    pub most: f64,
    /// The least that it gains whatever the other side means to take.
    pub floor: f64,
    /// How often it is meant.
    pub share: f64,
    /// About how much longer the battle then lasts.
    pub time: f64,
}

/// A position at which somebody decides.
pub struct Decision<'d> {
    pub pause: usize,
    /// [`Solver::variables`] says what is where.
    pub state: &'d [Word],
    /// For each side. One that has no decision has none.
    pub options: &'d [Vec<Weighed>; 2],
}

/// How often in a battle one of [`Solver::labels`] is among the options, and how often it is taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub offered: f64,
    pub taken: f64,
}

impl Solver {
    /// Every option that has been met.
    pub fn labels(&self) -> &[Label] {
        &self.stencils.walker.menus.labels
    }

    /// For each pause, and for each word of a state there, its name in the rules and its type, if it has a name.
    pub fn variables(&self) -> Vec<Vec<Option<(String, Type)>>> {
        let routine = &self.stencils.walker.plan.routine;
        let named = |&register| routine.variable_in(register).map(|(_, name, ty)| (name, ty.clone()));
        (0..routine.pauses.len()).map(|pause| self.registers(pause).iter().map(named).collect()).collect()
    }

    /// Gives none if the position lies beyond the windows.
    pub(super) fn weigh(&mut self, at: Position) -> Solved<[Vec<Weighed>; 2]> {
        let worth = self.values.worth(&mut self.stencils, at)?;
        let (stencils, values, mut mix) = (&mut self.stencils, &mut self.values, Vec::new());
        if stencils.is_beyond(at) {
            return Ok(Default::default());
        }
        let stencil = stencils.of(at)?;
        // Asking for a worth may make another stencil in this one's place, so its ways are copied first.
        let arms = stencils.arms[stencil.arms.start as usize..stencil.arms.end as usize].iter().map(|arm| {
            let edges = &stencils.edges[arm.edges.start as usize..arm.edges.end as usize];
            (stencils.walker.tallies[arm.branching as usize], edges.iter().map(|it| (it.chance, it.from(at))).collect())
        });
        let (mut tallies, ways): (Vec<Tally>, Vec<Vec<(f64, Position)>>) = arms.unzip();
        for (tally, ways) in tallies.iter_mut().zip(ways) {
            for (chance, to) in ways {
                let next = values.worth(stencils, to)?;
                tally.add(chance, next.most, next.time.into());
            }
        }
        let menu = &stencils.walker.menus.all[stencil.menu as usize];
        let rule = &menu.rule;
        values.read_mix(&worth, rule, &mut mix);
        Ok([0, 1].map(|side| {
            let against = |own: usize, mix: &[f64]| {
                let mut sum = Tally { rounding: rule.rounding(), ..Tally::default() };
                for other in 0..rule.sizes[1 - side] {
                    let cell = &tallies[rule.cell(side, own, other)];
                    sum.add(rule.share(1 - side, other, mix), cell.bounds(), cell.time);
                }
                sum
            };
            let least_against = |own: usize, other: usize| {
                let mut pure = mix.clone();
                rule.take(1 - side, other, &mut pure);
                -against(own, &pure).bounds()[1 - side]
            };
            let allowed = menu.allowed[side].iter().enumerate().filter(|_| !menu.labels[side].is_empty());
            let weighed = allowed.map(|(own, &position)| {
                let sum = against(own, &mix);
                let (least, most) = (-sum.bounds()[1 - side], sum.bounds()[side]);
                let others = (0..rule.sizes[1 - side]).filter(|_| rule.thinks(1 - side));
                Weighed {
                    position,
                    label: menu.labels[side][position] as usize,
                    least,
                    most,
                    floor: others.map(|other| least_against(own, other)).fold(least, f64::min),
                    share: mix[rule.part(side).start + own],
                    time: sum.time,
                }
            });
            weighed.collect()
        }))
    }

    /// Visits every position with a decision that any play can reach.
    pub(super) fn visit_decisions(&mut self, visit: &mut dyn FnMut(&Decision)) -> Solved<()> {
        let stencils = &self.stencils;
        let is_choice = |at: &Position| {
            let pause = stencils.location(at.shape).and_then(|location| stencils.walker.pause_at(location));
            pause.is_some_and(|pause| !stencils.walker.plan.routine.pauses[pause].menus.is_empty())
        };
        let positions: Vec<Position> = self.values.positions(1).filter(is_choice).collect();
        let mut state = Vec::new();
        for at in positions {
            self.stencils.walker.meter.work(0)?;
            let (options, location) = (&self.weigh(at)?, self.stencils.decode(at, &mut state).unwrap_or_default());
            let pause = self.stencils.walker.pause_at(location).unwrap_or_default();
            visit(&Decision { pause, state: &state, options });
        }
        Ok(())
    }

    pub(super) fn by_label(&self, taken: &[Taken]) -> Vec<Usage> {
        let mut usage = vec![Usage::default(); self.labels().len()];
        for &Taken { menu, cell, times } in taken {
            let menu = &self.stencils.walker.menus.all[menu as usize];
            for (side, own) in [cell / menu.rule.sizes[1], cell % menu.rule.sizes[1]].into_iter().enumerate() {
                let mut labels = menu.labels[side].clone();
                labels.get(menu.allowed[side][own]).into_iter().for_each(|&label| usage[label as usize].taken += times);
                labels.sort_unstable();
                labels.dedup();
                labels.into_iter().for_each(|label| usage[label as usize].offered += times);
            }
        }
        usage
    }
}
