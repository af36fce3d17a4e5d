//! Pushes probability through the chain in order, and adds up what comes out at each end.
//!
//! The first pass finds how often each state is visited. Each track then takes a pass of its own, in which what
//! flows is its value times the probability.

use std::ops::Range;

use super::budget::{Meter, Solved, Stop};
use super::chain::{Chain, LEAST, START, State};
use super::components::Order;
use super::cycles::Cycles;
use super::table::{End, Table};
use super::weight::{Mark, Sum, ULP, Weight};

/// One pass over the chain.
pub struct Flow<'a> {
    pub chain: &'a Chain,
    pub order: &'a Order,
    /// The share of what is at a state that goes along each edge: its chance, less any chance of a reset.
    pub shares: &'a [f64],
    pub resets: Option<&'a [f64]>,
    /// For each state, what has flowed into it, and once it is passed, all that has visited it.
    pub amounts: Vec<f64>,
    pub losses: Losses,
}

#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub stalemate: Option<Sum>,
    pub unsettled: f64,
    /// As in [`Weight`].
    pub slack: f64,
    pub drift: f64,
}

impl Flow<'_> {
    fn run(&mut self, cycles: &mut Cycles, meter: &mut Meter) -> Solved<()> {
        meter.work(self.order.work)?;
        let mut end = self.order.states.len() as u32;
        for group in self.order.groups.iter().rev() {
            self.pass_singles(group.end..end);
            cycles.pass(self, group, meter)?;
            end = group.start;
        }
        self.pass_singles(0..end);
        Ok(())
    }

    fn pass_singles(&mut self, positions: Range<u32>) {
        let chain = self.chain;
        for &state in self.order.members(&positions).iter().rev() {
            let (row, inflow) = (chain.row(state), self.amounts[state as usize]);
            if row.leaves == 0.0 {
                self.get_stuck(state);
                continue;
            }
            // A round that changes nothing only repeats. The chance of leaving is a sum, never 1 less that of staying.
            let reset_in_place = self.resets.map_or(0.0, |resets| {
                chain.edges(state, resets).filter(|(next, _)| *next == state as usize).map(|(_, reset)| reset).sum()
            });
            let visits = inflow / (row.leaves + reset_in_place);
            if visits.abs() >= LEAST {
                self.push(state, visits, |next| next != state as usize);
            }
            self.amounts[state as usize] = visits;
            let moves = &chain.moves[row.moves as usize];
            self.losses.slack += 2.0 * (visits * moves.slack).min(inflow * moves.drift);
            self.losses.drift += 2.0 * moves.drift + f64::from(row.edges + 4) * ULP;
        }
    }

    pub fn get_stuck(&mut self, state: State) {
        self.losses.stalemate.get_or_insert_default().add(std::mem::take(&mut self.amounts[state as usize]));
    }

    /// Sends `visits` along those of a state's edges whose ends `is_wanted`.
    #[inline]
    pub fn push(&mut self, state: State, visits: f64, is_wanted: impl Fn(usize) -> bool) {
        let mut sums = 0.0;
        for (next, share) in self.chain.edges(state, self.shares).filter(|(next, _)| is_wanted(*next)) {
            let amount = &mut self.amounts[next];
            *amount += visits * share;
            sums += *amount;
        }
        self.losses.slack += ULP * sums;
    }

    /// What has visited the states of each of the moves that has an end, or `None` if none of them can be reached.
    fn by_moves(&self) -> Vec<Option<Sum>> {
        let mut totals: Vec<Option<Sum>> = vec![None; self.chain.moves.len()];
        for &state in &self.order.states {
            let moves = self.chain.row(state).moves as usize;
            if self.chain.moves[moves].ends > 0 {
                totals[moves].get_or_insert_default().add(self.amounts[state as usize]);
            }
        }
        totals
    }
}

/// Adds to each end what leaves for it, by the entries of `column`.
fn collect(chain: &Chain, by_moves: &[Option<Sum>], column: &[f64], ends: &mut [Option<Sum>]) {
    for (moves, total) in chain.moves.iter().zip(by_moves) {
        let Some(total) = total else { continue };
        let numbers = &chain.end_numbers[moves.first_end as usize..][..moves.ends as usize];
        for (&number, entry) in numbers.iter().zip(&column[(moves.first_chance + moves.edges) as usize..]) {
            ends[number as usize].get_or_insert_default().add(total.value() * entry);
        }
    }
}

/// `is_inner` asks for what an outer region needs too: how likely each track is to be reset on the way to each end.
pub fn tabulate(chain: &mut Chain, order: &Order, is_inner: bool, meter: &mut Meter) -> Solved<Table> {
    let [stalemate, unsettled] = [End::Stalemate, End::Unsettled].map(|end| chain.ends.number(&end) as usize);
    let count = chain.chances.len();
    chain
        .resets
        .iter_mut()
        .chain(&mut chain.added)
        .filter(|column| !column.is_empty())
        .for_each(|column| column.resize(count, 0.0));
    let chain = &*chain;

    let mut cycles = Cycles::default();
    let mut visits = Flow {
        chain,
        order,
        shares: &chain.chances,
        resets: None,
        amounts: from_start(chain),
        losses: Losses::default(),
    };
    visits.run(&mut cycles, meter)?;
    let (by_moves, mut losses) = (visits.by_moves(), visits.losses);
    let mut chances = vec![None; chain.ends.all.len()];
    collect(chain, &by_moves, &chain.chances, &mut chances);
    let lost =
        [(stalemate, losses.stalemate.map(Sum::value)), (unsettled, Some(losses.unsettled).filter(|lost| *lost > 0.0))];
    lost.into_iter()
        .for_each(|(end, lost)| lost.into_iter().for_each(|lost| chances[end].get_or_insert_default().add(lost)));

    let mut table = Table { unexplored: by_moves[0].map_or(0.0, Sum::value), ..Table::default() };
    let mut weights: Vec<Option<Weight>> =
        chances.iter().map(|chance| chance.map(|chance| Weight::of(chance.value(), 0.0))).collect();
    for track in 0..chain.added.len() {
        let (marks, size, drift) = track_marks(&visits, &by_moves, track, is_inner, &mut cycles, meter)?;
        for (weight, (kept, added)) in
            weights.iter_mut().zip(marks).filter_map(|(weight, mark)| Some((weight.as_mut()?, mark)))
        {
            weight.set_mark(track, Mark { reset: kept.map_or(0.0, |kept| (weight.chance() - kept).max(0.0)), added });
        }
        table.track_sizes.push(size);
        losses.drift = losses.drift.max(visits.losses.drift + drift);
    }
    meter.give_back(cycles.bytes);

    for (end, weight) in chain.ends.all.iter().zip(weights) {
        let Some(mut weight) = weight else { continue };
        (weight.slack, weight.drift) = (weight.chance() * (losses.slack + 4.0 * ULP), losses.drift + 4.0 * ULP);
        if !weight.slack.is_finite() {
            return Err(Stop::TooFine);
        }
        table.ends.push((end.clone(), weight));
    }
    Ok(table)
}

fn from_start(chain: &Chain) -> Vec<f64> {
    let mut amounts = vec![0.0; chain.row_of.len()];
    amounts[START as usize] = 1.0;
    amounts
}

/// For each end, the chance of getting there with no reset (if there are any, and it is wanted) and what is added.
type Marks = Vec<(Option<f64>, f64)>;

/// Gives the marks, the mean of the sizes of all that is put on the track, and the drift of these passes.
fn track_marks(
    visits: &Flow,
    by_moves: &[Option<Sum>],
    track: usize,
    is_inner: bool,
    cycles: &mut Cycles,
    meter: &mut Meter,
) -> Solved<(Marks, f64, f64)> {
    let (chain, order) = (visits.chain, visits.order);
    let (resets, added) = (&chain.resets[track], &chain.added[track]);
    let is_on_edges = |column: &[f64]| {
        !column.is_empty()
            && chain.moves.iter().any(|moves| {
                column[moves.first_chance as usize..][..moves.edges as usize].iter().any(|entry| *entry != 0.0)
            })
    };
    let kept: Vec<f64> = chain.chances.iter().zip(resets).map(|(chance, reset)| (chance - reset).max(0.0)).collect();
    let shares = if resets.is_empty() { &chain.chances } else { &kept };
    let inner_resets = is_on_edges(resets).then_some(&resets[..]);
    let (mut size, mut drift) = (0.0, 0.0);
    let mut carry = |amounts: Vec<f64>, ends: &mut [Option<Sum>]| {
        let mut flow = Flow { chain, order, shares, resets: inner_resets, amounts, losses: Losses::default() };
        flow.run(cycles, meter)?;
        collect(chain, &flow.by_moves(), shares, ends);
        drift += flow.losses.drift;
        Ok(())
    };

    let (mut sums, mut unreset) = (vec![None; chain.ends.all.len()], vec![None; chain.ends.all.len()]);
    if is_on_edges(added) {
        let mut sources = vec![0.0; chain.row_of.len()];
        for &state in order.states.iter().filter(|&&state| visits.amounts[state as usize] > LEAST) {
            for (next, amount) in chain.edges(state, added) {
                sources[next] += visits.amounts[state as usize] * amount;
                size += visits.amounts[state as usize] * amount.abs();
            }
        }
        carry(sources, &mut sums)?;
    }
    if !added.is_empty() {
        collect(chain, by_moves, added, &mut sums);
    }
    let wants_resets = is_inner && !resets.is_empty();
    if wants_resets {
        carry(from_start(chain), &mut unreset)?;
    }
    let value = |sum: Option<Sum>| sum.map_or(0.0, Sum::value);
    size += sums.iter().map(|sum| value(*sum).abs()).sum::<f64>();
    let marks = unreset.into_iter().zip(sums).map(|(kept, sum)| (wants_resets.then(|| value(kept)), value(sum)));
    Ok((marks.collect(), size, drift))
}
