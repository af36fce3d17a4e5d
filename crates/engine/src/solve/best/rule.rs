//! What a position is worth, given what each of its options is worth, and which option is then taken.
//!
//! Every position is a table, with a row for each option of the first side and a column for each of the second. A draw
//! is 1 by 1, and a choice of one side is a single column or row. A worth is held as two upper bounds, one on what each
//! side gains, so that the code for the two sides is the same.

use std::ops::Range;

use super::simplex::Simplex;
use crate::solve::basics::ROUNDOFF;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// How many options each side has.
    pub sizes: [usize; 2],
    /// How often each takes a random one.
    pub slips: [f64; 2],
}

/// Options are as good as each other if their bounds cannot tell them apart, and they differ by less than this share.
const TIE: f64 = 1e-12;
/// Times that differ by less than this share are equal.
const AS_SOON: f64 = 1e-6;

/// A *mix* has the chance of each row and then that of each column, before any slip.
impl Rule {
    pub const DRAW: Rule = Rule { sizes: [1; 2], slips: [0.0; 2] };

    pub fn cells(&self) -> usize {
        self.sizes[0] * self.sizes[1]
    }

    pub fn mix_size(&self) -> usize {
        self.sizes[0] + self.sizes[1]
    }

    /// One side's part of a mix.
    pub fn part(&self, side: usize) -> Range<usize> {
        if side == 0 { 0..self.sizes[0] } else { self.sizes[0]..self.mix_size() }
    }

    pub fn cell(&self, side: usize, own: usize, other: usize) -> usize {
        if side == 0 { own * self.sizes[1] + other } else { other * self.sizes[1] + own }
    }

    pub fn thinks(&self, side: usize) -> bool {
        self.sizes[side] > 1 && self.slips[side] < 1.0
    }

    pub fn is_at_once(&self) -> bool {
        self.sizes[0] > 1 && self.sizes[1] > 1
    }

    /// Whether at most one side chooses, and it never slips. Most positions are such, so they have quick ways.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.is_at_once() && self.slips[self.chooser()] == 0.0
    }

    /// The side that chooses, if only one does.
    #[inline]
    pub fn chooser(&self) -> usize {
        usize::from(self.sizes[0] == 1)
    }

    #[inline]
    pub fn take(&self, side: usize, own: usize, mix: &mut [f64]) {
        mix[self.part(side)].iter_mut().enumerate().for_each(|(at, share)| *share = f64::from(at == own));
    }

    /// How often a side really takes an option.
    pub fn share(&self, side: usize, own: usize, mix: &[f64]) -> f64 {
        let (meant, slip) = (mix[self.part(side).start + own], self.slips[side]);
        if slip == 0.0 { meant } else { (1.0 - slip) * meant + slip / self.sizes[side] as f64 }
    }

    /// Fills in how likely each cell is.
    #[inline]
    pub fn spread(&self, mix: &[f64], weights: &mut [f64]) {
        if self.is_plain() {
            let own = &mix[self.part(self.chooser())];
            return weights.iter_mut().zip(own).for_each(|(weight, share)| *weight = *share);
        }
        for (row, weights) in weights.chunks_exact_mut(self.sizes[1]).enumerate() {
            let share = self.share(0, row, mix);
            weights.iter_mut().enumerate().for_each(|(column, weight)| *weight = share * self.share(1, column, mix));
        }
    }

    /// Makes each cell the mean of what really follows when it is meant.
    pub fn slip(&self, cells: &mut [f64]) {
        for side in (0..2).filter(|&side| self.slips[side] > 0.0) {
            for other in 0..self.sizes[1 - side] {
                let line = || (0..self.sizes[side]).map(|own| self.cell(side, own, other));
                let slipped = self.slips[side] * line().map(|at| cells[at]).sum::<f64>() / self.sizes[side] as f64;
                line().for_each(|at| cells[at] = (1.0 - self.slips[side]) * cells[at] + slipped);
            }
        }
    }

    /// Bounds the rounding in a mean of its cells, as a share of the mean of their sizes.
    pub fn rounding(&self) -> f64 {
        (self.cells() + 2 * self.mix_size() + 8) as f64 * ROUNDOFF
    }

    /// About what it costs to find its worth once.
    pub fn work(&self) -> usize {
        10 + self.cells() * if self.is_at_once() { 10 + 2 * self.sizes[0].min(self.sizes[1]) } else { 4 }
    }

    /// What an option comes to against the other side's part of a mix, with no more slips.
    pub fn against(&self, side: usize, own: usize, mix: &[f64], cells: &[f64]) -> f64 {
        mix[self.part(1 - side)]
            .iter()
            .enumerate()
            .map(|(other, share)| share * cells[self.cell(side, own, other)])
            .sum()
    }

    /// Has each side take the one of its `ties` that ends the battle soonest. Says whether that changed the mix.
    #[inline]
    pub fn hurry(&self, times: &[f64], ties: &[bool], mix: &mut [f64]) -> bool {
        if !self.is_at_once() && ties.iter().zip(&*mix).all(|(is_tie, share)| !is_tie | (*share == 1.0)) {
            return false;
        }
        let mut has_changed = false;
        for side in (0..2).filter(|&side| self.sizes[side] > 1) {
            let mut soonest = (f64::INFINITY, None);
            for own in (0..self.sizes[side]).filter(|own| ties[self.part(side).start + own]) {
                let time = self.against(side, own, mix, times);
                soonest = if time < soonest.0 * (1.0 - AS_SOON) { (time, Some(own)) } else { soonest };
            }
            if let Some(own) = soonest.1.filter(|own| mix[self.part(side).start + own] != 1.0) {
                self.take(side, own, mix);
                has_changed = true;
            }
        }
        has_changed
    }
}

#[derive(Default)]
pub struct Judge {
    simplex: Simplex,
    mix: Vec<f64>,
}

impl Judge {
    /// Bounds what a side gains, from bounds on what it gains in each cell, which it may change. It fills in a mix whose
    /// other part holds the side to that bound, and whose own part is its best reply.
    #[inline]
    pub fn most(&mut self, rule: &Rule, side: usize, cells: &mut [f64], mix: &mut [f64]) -> f64 {
        let chooser = rule.chooser();
        if !rule.is_plain() {
            let rounding = rule.rounding();
            cells.iter_mut().for_each(|cell| *cell += rounding * cell.abs());
            rule.slip(cells);
        }
        if rule.is_at_once() {
            self.simplex.solve(cells, rule.sizes, side == 1, mix);
            return (0..rule.sizes[side]).map(|own| rule.against(side, own, mix, cells)).fold(f64::MIN, f64::max);
        }
        let sign = if chooser == side { 1.0 } else { -1.0 };
        let best = (1..cells.len()).fold(0, |best, at| if sign * cells[at] > sign * cells[best] { at } else { best });
        rule.take(chooser, best, mix);
        mix[rule.part(1 - chooser).start] = 1.0;
        cells[best]
    }

    /// Gives both sides' bounds. It fills in each side's safest mix, and marks the options that are as good by themselves.
    pub fn weigh(&mut self, rule: &Rule, cells: [&mut [f64]; 2], mix: &mut [f64], ties: &mut [bool]) -> [f64; 2] {
        if rule.is_plain() {
            return weigh_plain(rule, [&*cells[0], &*cells[1]], mix, ties);
        }
        let mut found = std::mem::take(&mut self.mix);
        found.resize(rule.mix_size(), 0.0);
        let most = [0, 1].map(|side| {
            let most = self.most(rule, side, cells[side], &mut found);
            mix[rule.part(1 - side)].copy_from_slice(&found[rule.part(1 - side)]);
            most
        });
        self.mix = found;
        ties.fill(false);
        for side in (0..2).filter(|&side| rule.thinks(side)) {
            let conceded = most[1 - side];
            for (own, is_tie) in ties[rule.part(side)].iter_mut().enumerate() {
                *is_tie = (0..rule.sizes[1 - side])
                    .map(|other| rule.cell(side, own, other))
                    .all(|cell| is_as_good([cells[side][cell], cells[1 - side][cell]], conceded));
            }
        }
        most
    }
}

/// For an option by which a side gains and concedes at most so much, where the safest concedes `least`.
#[inline]
fn is_as_good([gained, conceded]: [f64; 2], least: f64) -> bool {
    (gained >= -least) & (conceded <= least + TIE * least.abs().max(1.0))
}

#[inline]
fn weigh_plain(rule: &Rule, cells: [&[f64]; 2], mix: &mut [f64], ties: &mut [bool]) -> [f64; 2] {
    let side = rule.chooser();
    let (gained, conceded) = (cells[side], cells[1 - side]);
    let safest = (1..conceded.len()).fold(0, |best, at| if conceded[at] < conceded[best] { at } else { best });
    rule.take(side, safest, mix);
    (mix[rule.part(1 - side).start], ties[rule.part(1 - side).start]) = (1.0, false);
    let (mut most, least) = (f64::MIN, conceded[safest]);
    for (is_tie, (&gained, &conceded)) in ties[rule.part(side)].iter_mut().zip(gained.iter().zip(conceded)) {
        (*is_tie, most) = (is_as_good([gained, conceded], least), if gained > most { gained } else { most });
    }
    if side == 0 { [most, least] } else { [least, most] }
}
