//! Carries probability through a chain, and adds up what comes out at each end.
//!
//! A track goes with it as a [`Load`]: what flows is then the track's value times the probability.

use super::budget::{Meter, Solved, Stop};
use super::chain::{Chain, Moves};
use super::flow::Losses;
use super::table::{End, Table};
use super::weight::{Mark, Sum, ULP, Weight};

/// An order in which to pass the states of a chain.
pub trait Route {
    fn carry(&mut self, chain: &Chain, loads: &[Load], meter: &mut Meter) -> Solved<Carried>;
}

/// Its columns are as the chain's `chances`, or empty where all is 0.
#[derive(Clone, Copy, Default)]
pub struct Load<'c> {
    /// What it is at the start.
    pub start: f64,
    pub resets: &'c [f64],
    pub added: &'c [f64],
}

pub struct Carried {
    /// For each of the moves, how often its states are visited. `None` if they cannot be reached.
    pub visits: Vec<Option<Sum>>,
    /// For each load and each end, what comes out there, but for what is added on the last step.
    pub loads: Vec<Vec<Option<Sum>>>,
    pub losses: Losses,
}

impl Load<'_> {
    /// The share of it that goes along an edge or to an end: the chance, less any chance of a reset.
    #[inline]
    pub fn share(&self, chain: &Chain, entry: usize) -> f64 {
        self.resets.get(entry).map_or(chain.chances[entry], |reset| (chain.chances[entry] - reset).max(0.0))
    }
}

fn on_edges<'c>(moves: &Moves, column: &'c [f64]) -> &'c [f64] {
    column.get(moves.first_chance as usize..(moves.first_chance + moves.edges) as usize).unwrap_or_default()
}

pub fn is_on_edges(chain: &Chain, column: &[f64]) -> bool {
    !column.is_empty() && chain.moves.iter().flat_map(|moves| on_edges(moves, column)).any(|entry| *entry != 0.0)
}

/// Adds to each end what leaves for it, given the total at the states of each of the moves.
pub fn collect(
    chain: &Chain,
    totals: impl Iterator<Item = Option<Sum>>,
    share: impl Fn(usize) -> f64,
    ends: &mut Vec<Option<Sum>>,
) {
    ends.resize(chain.ends.all.len(), None);
    for (moves, total) in chain.moves.iter().zip(totals) {
        let Some(total) = total else { continue };
        let numbers = &chain.end_numbers[moves.first_end as usize..][..moves.ends as usize];
        for (&number, entry) in numbers.iter().zip((moves.first_chance + moves.edges) as usize..) {
            ends[number as usize].get_or_insert_default().add(total.value() * share(entry));
        }
    }
}

/// `is_inner` asks for what an outer region needs too: how likely each track is to be reset on the way to each end.
pub fn tabulate(chain: &mut Chain, route: &mut impl Route, is_inner: bool, meter: &mut Meter) -> Solved<Table> {
    let [stalemate, unsettled] = [End::Stalemate, End::Unsettled].map(|end| chain.ends.number(&end) as usize);
    let count = chain.chances.len();
    let columns = chain.resets.iter_mut().chain(&mut chain.added);
    columns.filter(|column| !column.is_empty()).for_each(|column| column.resize(count, 0.0));
    let chain = &*chain;

    // For each track, the loads that give its sums and its chances of not being reset, if it needs them.
    let mut loads = Vec::new();
    let mut wanted = |is_wanted: bool, load| {
        loads.extend(is_wanted.then_some(load));
        is_wanted.then(|| loads.len() - 1)
    };
    let tracks = chain.added.iter().zip(&chain.resets).map(|(added, resets)| {
        let sums = wanted(is_on_edges(chain, added), Load { start: 0.0, resets, added });
        (sums, wanted(is_inner && !resets.is_empty(), Load { start: 1.0, resets, added: &[] }))
    });
    let tracks: Vec<_> = tracks.collect();
    let Carried { visits, mut loads, losses } = route.carry(chain, &loads, meter)?;

    let mut chances = Vec::new();
    collect(chain, visits.iter().copied(), |entry| chain.chances[entry], &mut chances);
    let left = Some(losses.unsettled).filter(|left| *left > 0.0);
    for (end, lost) in [(stalemate, losses.stalemate.map(Sum::value)), (unsettled, left)] {
        lost.into_iter().for_each(|lost| chances[end].get_or_insert_default().add(lost));
    }

    let value = |sum: Option<Sum>| sum.map_or(0.0, Sum::value);
    let mut table = Table { unexplored: value(visits[0]), ..Table::default() };
    let mut weights: Vec<Option<Weight>> =
        chances.iter().map(|chance| chance.map(|chance| Weight::of(chance.value(), 0.0))).collect();
    for (track, ((sums, unreset), added)) in tracks.into_iter().zip(&chain.added).enumerate() {
        let mut sums = sums.map_or_else(|| vec![None; weights.len()], |load| std::mem::take(&mut loads[load]));
        let mut size = 0.0;
        if !added.is_empty() {
            collect(chain, visits.iter().copied(), |entry| added[entry], &mut sums);
            let by_visit = |moves| on_edges(moves, added).iter().map(|amount| amount.abs()).sum::<f64>();
            size = chain.moves.iter().zip(&visits).map(|(moves, visits)| value(*visits) * by_visit(moves)).sum();
        }
        for (end, weight) in weights.iter_mut().enumerate().filter_map(|(end, weight)| Some((end, weight.as_mut()?))) {
            let reset = unreset.map_or(0.0, |load| (weight.chance() - value(loads[load][end])).max(0.0));
            weight.set_mark(track, Mark { reset, added: value(sums[end]) });
        }
        table.track_sizes.push(size + sums.iter().map(|sum| value(*sum).abs()).sum::<f64>());
    }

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
