//! Which option is best where, over two numbers of the state.
//!
//! The solver's positions are gone through twice: once to find each number's range and to choose the two that best
//! explain the picks, and once to fill in the grid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;
use tiltyard::Side;
use tiltyard_engine::solve::best::{Decision, Label, Solver, Weighed};
use tiltyard_lang::math::Word;
use tiltyard_lang::suggest::listed;
use tiltyard_lang::{Term, Type, Vocabulary};

use super::verdicts::Judged;
use super::{Inquiry, SIDES};
use crate::{Error, Result};

#[derive(Clone, Debug, Serialize)]
pub struct Picture {
    pub side: Side,
    pub choice: String,
    pub across: Axis,
    pub up: Axis,
    /// Each `NAME=VALUE` that its positions have.
    pub at: Vec<String>,
    /// The other variables that differ among them.
    pub others: Vec<String>,
    /// Those that are best somewhere, the one with the most cells first.
    pub options: Vec<String>,
    /// For each row from the bottom, and each cell: the option that is taken in most of its positions, among `options`.
    pub best: Vec<Vec<Option<usize>>>,
    /// In what share of them. It is 0 where all options are as good, and `None` where there is no position.
    pub share: Vec<Vec<Option<f64>>>,
}

/// Cell `n` holds the values from `from + n * step`.
#[derive(Clone, Debug, Serialize)]
pub struct Axis {
    pub name: String,
    pub from: Word,
    pub step: Word,
    pub count: usize,
}

/// A choice's name, and its side.
type Choice = (Arc<str>, usize);

pub struct Sketches<'s> {
    inquiry: &'s Inquiry,
    sides: &'s [usize],
    vocabulary: Vocabulary,
    labels: Vec<Label>,
    may_wait: bool,
    /// For each pause, where each variable is in a state.
    places: Vec<BTreeMap<String, (usize, Type)>>,
    /// For each pause, what must be where, or `None` if no state there will do.
    fixed: Vec<Option<Vec<(usize, Word)>>>,
    sketches: BTreeMap<Choice, Sketch>,
}

#[derive(Default)]
struct Sketch {
    /// For each pause, the least and the greatest of each word.
    ranges: BTreeMap<usize, Vec<(Word, Word)>>,
    /// One of every `1 << thinned` positions at which something is at stake: its pause, its state and its pick.
    sample: Vec<(usize, Vec<Word>, usize)>,
    thinned: u32,
    seen: u64,
}

const MOST_CELLS: Word = 128;
const MOST_PICTURES: usize = 6;
const SAMPLE: usize = 8_000;
/// So many numbers are tried in pairs, each cut into so many parts.
const CANDIDATES: usize = 6;
const PARTS: Word = 10;

impl Axis {
    fn new(name: &str, (low, high): (Word, Word), most: Word) -> Axis {
        let step = high.abs_diff(low) / most as u64 + 1;
        Axis { name: name.into(), from: low, step: step as Word, count: (high.abs_diff(low) / step) as usize + 1 }
    }

    pub fn value(&self, cell: usize) -> Word {
        self.from.wrapping_add(self.step.wrapping_mul(cell as Word))
    }

    fn cell(&self, value: Word) -> usize {
        ((value.abs_diff(self.from) / self.step as u64) as usize).min(self.count - 1)
    }
}

fn word_of(text: &str, ty: &Type) -> Option<Word> {
    match ty {
        Type::Enum(of) => of.position(text.rsplit('.').next()?).map(|at| at as Word),
        Type::Bool => text.parse::<bool>().ok().map(Word::from),
        _ => text.parse().ok(),
    }
}

impl<'s> Sketches<'s> {
    pub fn new(solver: &Solver, sides: &'s [usize], inquiry: &'s Inquiry, vocabulary: Vocabulary) -> Result<Self> {
        let places = solver.variables().into_iter().map(|variables| {
            let named = variables.into_iter().enumerate().filter_map(|(at, it)| it.map(|(name, ty)| (name, (at, ty))));
            named.filter(|(_, (_, ty))| matches!(ty, Type::Int | Type::Bool | Type::Enum(_))).collect()
        });
        let (places, labels): (Vec<BTreeMap<_, _>>, _) = (places.collect(), solver.labels().to_vec());
        let known = |is_fit: fn(&Type) -> bool| -> BTreeSet<&str> {
            places.iter().flatten().filter(|(_, (_, ty))| is_fit(ty)).map(|(name, _)| name.as_str()).collect()
        };
        let refuse_unknown = |term: Term, name: &str, known: BTreeSet<&str>| match known.contains(name) {
            true => Ok(()),
            false => {
                let title = format!("{} cannot use `{name}`", vocabulary.name(term));
                let advice = format!(
                    "it can use the variables that still matter after a choice: {}",
                    listed(known.iter().copied())
                );
                Err(Error::plain(title, if known.is_empty() { "no variable bears on a choice".into() } else { advice }))
            }
        };
        if !matches!(&inquiry.picture[..], [] | [_, _]) || inquiry.picture.windows(2).any(|it| it[0] == it[1]) {
            let title = format!("{} takes two different numbers", vocabulary.name(Term::Picture));
            return Err(Error::plain(title, format!("choose from {}", listed(known(|ty| *ty == Type::Int)))));
        }
        inquiry.picture.iter().try_for_each(|it| refuse_unknown(Term::Picture, it, known(|ty| *ty == Type::Int)))?;
        let mut fixed = vec![Some(Vec::new()); places.len()];
        for text in &inquiry.at {
            let misfit = |advice| Error::plain(format!("{} cannot be `{text}`", vocabulary.name(Term::At)), advice);
            let (name, value) = text.split_once('=').ok_or_else(|| misfit("write it as `NAME=VALUE`".into()))?;
            refuse_unknown(Term::At, name.trim(), known(|_| true))?;
            for (places, fixed) in places.iter().zip(&mut fixed) {
                let Some((at, ty)) = places.get(name.trim()) else {
                    *fixed = None;
                    continue;
                };
                let word = word_of(value.trim(), ty).ok_or_else(|| misfit(format!("it needs {}", ty.described())))?;
                fixed.iter_mut().for_each(|fixed| fixed.push((*at, word)));
            }
        }
        Ok(Sketches {
            inquiry,
            sides,
            vocabulary,
            labels,
            may_wait: solver.may_wait(),
            places,
            fixed,
            sketches: BTreeMap::new(),
        })
    }

    /// The sides that have a decision here which belongs in a picture, each with its choice.
    fn choices(&self, decision: &Decision) -> Vec<Choice> {
        let fixed = self.fixed[decision.pause].as_ref();
        let fits = fixed.is_some_and(|fixed| fixed.iter().all(|&(at, word)| decision.state[at] == word));
        let sides = self.sides.iter().filter(|&&side| fits && decision.options[side].len() > 1);
        sides.map(|&side| (self.labels[decision.options[side][0].label].choice.clone(), side)).collect()
    }

    pub fn note(&mut self, decision: &Decision) {
        for choice in self.choices(decision) {
            let (options, state) = (&decision.options[choice.1], decision.state);
            let sketch = self.sketches.entry(choice).or_default();
            let ranges =
                sketch.ranges.entry(decision.pause).or_insert_with(|| vec![(Word::MAX, Word::MIN); state.len()]);
            ranges.iter_mut().zip(state).for_each(|(range, &word)| *range = (range.0.min(word), range.1.max(word)));
            let Some(pick) =
                options.iter().find(|it| it.share > 0.5).filter(|_| Judged::new(options, self.may_wait).is_at_stake())
            else {
                continue;
            };
            // Positions come in runs of 8, so an even stride would see only some values.
            sketch.seen += 1;
            if sketch.seen.wrapping_mul(0x9e37_79b9_7f4a_7c15).leading_zeros() >= sketch.thinned {
                sketch.sample.push((decision.pause, state.into(), pick.label));
            }
            if sketch.sample.len() > SAMPLE {
                sketch.sample = std::mem::take(&mut sketch.sample).into_iter().step_by(2).collect();
                sketch.thinned += 1;
            }
        }
    }

    /// The range of each variable that takes more than one value, and whether it is a number.
    fn ranges(&self, sketch: &Sketch) -> BTreeMap<&str, ((Word, Word), bool)> {
        let mut all = BTreeMap::new();
        for (&pause, ranges) in &sketch.ranges {
            for (name, (at, ty)) in &self.places[pause] {
                let (range, _) = all.entry(name.as_str()).or_insert((ranges[*at], *ty == Type::Int));
                *range = (range.0.min(ranges[*at].0), range.1.max(ranges[*at].1));
            }
        }
        all.retain(|name, ((low, high), _)| low < high || self.inquiry.picture.iter().any(|it| it == name));
        all
    }

    /// Whether a variable is in a list whose length changes. Its items then move about, and some are not there.
    fn is_in_changing_list(&self, name: &str) -> bool {
        let has_length = |list: &str| self.places.iter().any(|it| it.contains_key(&format!("{list}.len()")));
        name.match_indices('[').any(|(at, _)| has_length(&name[..at]))
    }

    fn cell(&self, axes: &[Axis; 2], pause: usize, state: &[Word]) -> Option<[usize; 2]> {
        let cell = |axis: &Axis| Some(axis.cell(state[self.places[pause].get(&axis.name)?.0]));
        Some([cell(&axes[0])?, cell(&axes[1])?])
    }

    fn axes(&self, sketch: &Sketch) -> Option<[Axis; 2]> {
        let ranges = self.ranges(sketch);
        let axes = |names: [&str; 2], most| {
            let [across, up] = names.map(|name| Some(Axis::new(name, ranges.get(name)?.0, most)));
            Some([across?, up?])
        };
        if let [across, up] = &self.inquiry.picture[..] {
            return axes([across, up], MOST_CELLS);
        }
        let is_plain = |name: &str| !name.ends_with(".len()") && !self.is_in_changing_list(name);
        let mut numbers: Vec<_> = ranges.iter().filter(|(name, (_, is_number))| *is_number && is_plain(name)).collect();
        numbers.sort_by_key(|(_, ((low, high), _))| low.saturating_sub(*high));
        // A number that has few values makes a thin picture, so it is a last resort.
        let wide = numbers.iter().filter(|(_, ((low, high), _))| high.saturating_sub(*low) >= PARTS).count();
        numbers.truncate(wide.clamp(2, CANDIDATES));
        let mut totals = BTreeMap::<usize, usize>::new();
        sketch.sample.iter().for_each(|(.., pick)| *totals.entry(*pick).or_default() += 1);
        let explained = |names: &[&str; 2]| {
            let (coarse, mut cells) = (axes(*names, PARTS)?, BTreeMap::<_, BTreeMap<usize, usize>>::new());
            for (pause, state, pick) in &sketch.sample {
                let cell = self.cell(&coarse, *pause, state);
                cell.into_iter().for_each(|cell| *cells.entry(cell).or_default().entry(*pick).or_default() += 1);
            }
            // Each option counts alike, by the share of its positions that would show it, so that a rare one is seen too.
            let shown = cells.values().filter_map(|picks| picks.iter().max_by_key(|(_, count)| **count));
            Some(shown.map(|(pick, count)| SAMPLE * count / totals[pick]).sum::<usize>())
        };
        let pairs = (0..numbers.len()).flat_map(|up| (0..up).map(move |across| (across, up)));
        axes(pairs.map(|(across, up)| [*numbers[across].0, *numbers[up].0]).rev().max_by_key(explained)?, MOST_CELLS)
    }

    /// `None` if the budget runs out.
    pub fn draw(&self, solver: &mut Solver) -> Result<Option<Vec<Picture>>> {
        let drawn = self.sketches.iter().filter_map(|(choice, sketch)| Some((choice, self.axes(sketch)?)));
        let mut grids: BTreeMap<_, _> = drawn.take(MOST_PICTURES).map(|(it, axes)| (it, Grid::new(axes))).collect();
        let visited = grids.is_empty()
            || solver
                .each_decision(&mut |decision| {
                    for choice in self.choices(decision) {
                        let Some(grid) = grids.get_mut(&choice) else { continue };
                        let cell = self.cell(&grid.axes, decision.pause, decision.state);
                        cell.into_iter().for_each(|cell| grid.add(cell, &decision.options[choice.1], self.may_wait));
                    }
                })
                .is_ok();
        if grids.is_empty() && !(self.inquiry.picture.is_empty() && self.inquiry.at.is_empty()) {
            let [picture, at] = [Term::Picture, Term::At].map(|term| self.vocabulary.name(term));
            let advice = match self.sketches.is_empty() {
                true => format!("no choice is made where {}; try other values for {at}", self.inquiry.at.join(" and ")),
                false => format!("no choice is made where two such numbers vary; try others for {picture} or {at}"),
            };
            return Err(Error::plain("there is no picture to draw", advice));
        }
        Ok(visited.then(|| grids.into_iter().map(|(choice, grid)| self.picture(choice, grid)).collect()))
    }

    fn picture(&self, choice: &Choice, Grid { axes: [across, up], cells }: Grid) -> Picture {
        let best =
            |picks: &Vec<(usize, f64)>| picks.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));
        let mut areas = BTreeMap::<usize, usize>::new();
        cells.iter().flatten().filter_map(best).for_each(|(label, _)| *areas.entry(label).or_default() += 1);
        let mut order: Vec<usize> = areas.keys().copied().collect();
        order.sort_by_key(|label| std::cmp::Reverse(areas[label]));
        let option =
            |cell: &Option<_>| order.iter().position(|it| Some(*it) == cell.as_ref().and_then(best).map(|it| it.0));
        let share = |cell: &Option<Vec<_>>| {
            let picks = cell.as_ref()?;
            Some(best(picks).map_or(0.0, |(_, most)| most / picks.iter().map(|it| it.1).sum::<f64>()))
        };
        let axes = [&across.name[..], &up.name];
        let others = self.ranges(&self.sketches[choice]).into_keys();
        let others = others.filter(|name| !axes.contains(name) && !self.is_in_changing_list(name));
        Picture {
            side: SIDES[choice.1],
            choice: choice.0.to_string(),
            at: self.inquiry.at.clone(),
            others: others.map(String::from).collect(),
            options: order.iter().map(|&label| self.labels[label].option.clone()).collect(),
            best: cells.chunks(across.count).map(|row| row.iter().map(option).collect()).collect(),
            share: cells.chunks(across.count).map(|row| row.iter().map(share).collect()).collect(),
            across,
            up,
        }
    }
}

struct Grid {
    axes: [Axis; 2],
    /// Row by row, for each cell that has a position: how often each label is taken where something is at stake.
    cells: Vec<Option<Vec<(usize, f64)>>>,
}

impl Grid {
    fn new(axes: [Axis; 2]) -> Grid {
        Grid { cells: vec![None; axes[0].count * axes[1].count], axes }
    }

    fn add(&mut self, [across, up]: [usize; 2], options: &[Weighed], may_wait: bool) {
        let picks = self.cells[up * self.axes[0].count + across].get_or_insert_default();
        if !Judged::new(options, may_wait).is_at_stake() {
            return;
        }
        for option in options.iter().filter(|it| it.share > 0.0) {
            match picks.iter_mut().find(|(label, _)| *label == option.label) {
                Some((_, times)) => *times += option.share,
                None => picks.push((option.label, option.share)),
            }
        }
    }
}
