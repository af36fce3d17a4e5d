//! Has a traversal pass the probability and the rewards through a chain, and adds up what comes out at each sink.

use super::traversal::{Passed, Quantity, Traversal, add_to_sinks, is_on_transitions, on_transitions};
use crate::solve::basics::{Absorption, Convergence, Mass, Meter, ROUNDOFF, RewardEffect, Sink, Solved, Stop, Sum};
use crate::solve::chain::Chain;

/// `is_inner` asks for what an outer region needs too: how likely each reward is to be reset on the way to each sink.
pub fn absorb(
    chain: &mut Chain,
    traversal: &mut impl Traversal,
    is_inner: bool,
    convergence: Convergence,
    meter: &mut Meter,
) -> Solved<Absorption> {
    let [stalemate, unconverged] = [Sink::Stalemate, Sink::Unconverged].map(|sink| chain.sinks.number(&sink) as usize);
    let count = chain.chances.len();
    let lists = chain.resets.iter_mut().chain(&mut chain.added);
    lists.filter(|entries| !entries.is_empty()).for_each(|entries| entries.resize(count, 0.0));
    let chain = &*chain;

    // For each reward, the quantities that give its sums and its chances of not being reset, if it needs them.
    let mut quantities = Vec::new();
    let mut wanted = |is_wanted: bool, quantity| {
        quantities.extend(is_wanted.then_some(quantity));
        is_wanted.then(|| quantities.len() - 1)
    };
    let rewards = chain.added.iter().zip(&chain.resets).map(|(added, resets)| {
        let sums = wanted(is_on_transitions(chain, added), Quantity { start: 0.0, resets, added });
        (sums, wanted(is_inner && !resets.is_empty(), Quantity { start: 1.0, resets, added: &[] }))
    });
    let rewards: Vec<_> = rewards.collect();
    let Passed { visits, mut quantities, left: quantities_left, leakage } =
        traversal.pass_all(chain, &quantities, convergence, meter)?;

    let mut chances = Vec::new();
    add_to_sinks(chain, visits.iter().copied(), |entry| chain.chances[entry], &mut chances);
    let unreset_left: f64 =
        rewards.iter().filter_map(|(_, unreset)| unreset.map(|quantity| quantities_left[quantity])).sum();
    let left = Some(leakage.unconverged + unreset_left)
        .filter(|left| *left > 0.0 || quantities_left.iter().any(|it| *it > 0.0));
    for (sink, lost) in [(stalemate, leakage.stalemate.map(Sum::value)), (unconverged, left)] {
        lost.into_iter().for_each(|lost| chances[sink].get_or_insert_default().add(lost));
    }

    let value = |sum: Option<Sum>| sum.map_or(0.0, Sum::value);
    let mut absorption = Absorption { unexplored: value(visits[0]), ..Absorption::default() };
    absorption.visits.extend(visits.iter().copied().map(value).filter(|_| !is_inner));
    let mut masses: Vec<Option<Mass>> =
        chances.iter().map(|chance| chance.map(|chance| Mass::of(chance.value(), 0.0))).collect();
    for (reward, ((sums, unreset), added)) in rewards.into_iter().zip(&chain.added).enumerate() {
        let left = sums.map_or(0.0, |quantity| quantities_left[quantity]);
        let mut sums =
            sums.map_or_else(|| vec![None; masses.len()], |quantity| std::mem::take(&mut quantities[quantity]));
        sums[unconverged] = Some(Sum::of(value(sums[unconverged]).abs() + left));
        let mut size = 0.0;
        if !added.is_empty() {
            add_to_sinks(chain, visits.iter().copied(), |entry| added[entry], &mut sums);
            let by_visit = |branching| on_transitions(branching, added).iter().map(|amount| amount.abs()).sum::<f64>();
            let visited = chain.branchings.iter().zip(&visits);
            size = visited.map(|(branching, visits)| value(*visits) * by_visit(branching)).sum();
        }
        for (sink, mass) in masses.iter_mut().enumerate().filter_map(|(sink, mass)| Some((sink, mass.as_mut()?))) {
            let reset = unreset.map_or(0.0, |quantity| (mass.chance() - value(quantities[quantity][sink])).max(0.0));
            mass.set_effect(reward, RewardEffect { reset, added: value(sums[sink]) });
        }
        absorption.reward_sizes.push(size + sums.iter().map(|sum| value(*sum).abs()).sum::<f64>());
    }

    for (sink, mass) in chain.sinks.all.iter().zip(masses) {
        let Some(mut mass) = mass else { continue };
        (mass.absolute_error, mass.relative_error) =
            (mass.chance() * (leakage.absolute_error + 4.0 * ROUNDOFF), leakage.relative_error + 4.0 * ROUNDOFF);
        if !mass.absolute_error.is_finite() {
            return Err(Stop::TooFine);
        }
        absorption.sinks.push((sink.clone(), mass));
    }
    Ok(absorption)
}
