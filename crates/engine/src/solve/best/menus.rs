//! What the players have to decide at a pause.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard_lang::math::Word;
use tiltyard_lang::{Type, Value};

use super::Aim;
use super::rule::Rule;
use crate::routine::paused::{Offer, Paused, answer};
use crate::routine::{Reason, Routine};
use crate::solve::basics::{Meter, Solved};

/// An option as a designer knows it. Records that have one name are one option here.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    pub choice: Arc<str>,
    pub side: usize,
    pub option: String,
}

pub struct Menu {
    pub rule: Rule,
    /// For each of the rule's cells.
    pub answers: Vec<Word>,
    /// For each side that has a decision, the labels of all its options, in the order of its [`Offer`].
    pub labels: [Vec<u32>; 2],
    /// For each side, the positions there of its rows or its columns. A rated player has one, and a ban takes some away.
    pub allowed: [Vec<usize>; 2],
    /// If the players have nothing more to play for, what the first side gains here.
    pub ending: Option<f64>,
}

pub struct Menus {
    pub all: Vec<Menu>,
    pub labels: Vec<Label>,
    by_values: FxHashMap<(usize, Vec<Word>), u32>,
    label_numbers: FxHashMap<Label, u32>,
}

/// The menu of a position that is no pause.
pub const NO_MENU: u32 = 0;

impl Label {
    pub fn of(choice: &Arc<str>, side: usize, option: &Value) -> Label {
        Label { choice: choice.clone(), side, option: option.to_string() }
    }
}

impl Menu {
    fn of_nobody(ending: Option<f64>) -> Menu {
        Menu { rule: Rule::DRAW, answers: vec![0], labels: Default::default(), allowed: [vec![0], vec![0]], ending }
    }
}

impl Menus {
    pub fn new() -> Menus {
        let (labels, by_values, label_numbers) = Default::default();
        Menus { all: vec![Menu::of_nobody(None)], labels, by_values, label_numbers }
    }

    /// The number of the menu at a pause that hands over these values.
    pub fn number(&mut self, routine: &Routine, aim: &Aim, key: (usize, Vec<Word>), meter: &mut Meter) -> Solved<u32> {
        if let Some(known) = self.by_values.get(&key) {
            return Ok(*known);
        }
        let (number, values) = (key.0, &key.1[..]);
        let paused = Paused { number, pause: &routine.pauses[number], values, registers: &[], kept: &[] };
        let menu = match (&paused.pause.reason, aim.goal) {
            (Reason::Choice(name), _) => self.of_choice(routine, aim, name, &paused, meter)?,
            (_, None) => Menu::of_nobody(Some([1.0, -1.0, 0.0][values[0] as usize])),
            (_, Some(goal)) => {
                let ty = if aim.keeps_goal { &routine.tracks[goal.track].ty } else { &Type::Int };
                Menu::of_nobody(Value::from_word(values[0], ty).number().map(|amount| goal.sign() * amount))
            }
        };
        meter.take(300 + 8 * values.len())?;
        self.all.push(menu);
        Ok(*self.by_values.entry(key).or_insert(self.all.len() as u32 - 1))
    }

    fn of_choice(
        &mut self,
        routine: &Routine,
        aim: &Aim,
        name: &Arc<str>,
        paused: &Paused,
        meter: &mut Meter,
    ) -> Solved<Menu> {
        let (mut menu, mut offers) = (Menu::of_nobody(None), <[Offer; 2]>::default());
        for (at, offer) in offers.iter_mut().enumerate().take(paused.pause.menus.len()) {
            paused.read_offer(at, offer);
            let (side, count) = (offer.side, offer.indices.len());
            meter.work(300 * count)?;
            if count < 2 {
                continue;
            }
            let labels = offer.indices.iter().map(|&index| Label::of(name, side, &paused.option(routine, at, index)));
            menu.labels[side] = labels.map(|label| self.label_number(label)).collect();
            let is_allowed = |at: &usize| aim.ban.as_ref() != Some(&self.labels[menu.labels[side][*at] as usize]);
            menu.allowed[side] = match (offer.favourite.filter(|_| aim.rates[side]), (0..count).find(is_allowed)) {
                (Some(favourite), _) => vec![favourite],
                (None, Some(_)) => (0..count).filter(is_allowed).collect(),
                (None, None) => (0..count).collect(),
            };
            menu.rule.sizes[side] = menu.allowed[side].len();
            menu.rule.slips[side] = if menu.rule.sizes[side] > 1 { aim.slips[side] } else { 0.0 };
        }
        meter.take(8 * menu.rule.cells() + 16 * menu.rule.mix_size())?;
        meter.work(10 * menu.rule.cells())?;
        let cells = menu.allowed[0].iter().flat_map(|&row| menu.allowed[1].iter().map(move |&column| [row, column]));
        let index = |offer: &Offer, picks: [usize; 2]| offer.indices.get(picks[offer.side]).copied().unwrap_or(0);
        menu.answers = cells.map(|picks| answer(offers.each_ref().map(|offer| index(offer, picks)))).collect();
        Ok(menu)
    }

    fn label_number(&mut self, label: Label) -> u32 {
        *self.label_numbers.entry(label).or_insert_with_key(|label| {
            self.labels.push(label.clone());
            self.labels.len() as u32 - 1
        })
    }
}
