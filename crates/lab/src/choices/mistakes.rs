//! Where does the rating go wrong? It plays rated battles, so that each position is one that a command can play to.

use std::collections::BTreeMap;

use serde::Serialize;
use tiltyard::tools::{live, measure};
use tiltyard::{Battle, Dice, PlayOptions, Side};
use tiltyard_engine::game::{BestPlay, Computer, Table};
use tiltyard_engine::solve::best::Label;
use tiltyard_lang::Player;
use tiltyard_lang::suggest::{counted, grouped};

use super::{Choices, Estimate, SIDES, Study};
use crate::{Result, Showing};

#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    pub side: Side,
    pub choice: String,
    /// Each of the battle's variables, in a few words.
    #[serde(serialize_with = "crate::as_object")]
    pub state: Vec<(String, String)>,
    /// The option that the rating takes, and the one that it should, unless that is a mix.
    pub rated: String,
    pub better: Option<String>,
    /// Whether the other side chooses at the same time. The loss is then that against a side which foresees the pick.
    pub is_foreseen: bool,
    /// The edge that this one pick loses.
    pub loss: Estimate,
    #[serde(skip)]
    pub showing: Option<Showing>,
    /// The command that plays to it, for the caller to fill in.
    pub command: Option<String>,
}

/// A position in one of the seed's battles at which the rating's pick is not the player's.
struct Slip {
    number: u64,
    picks: Vec<usize>,
    /// The rating's option and the better one: their positions, and their names. Where a mix is better, they are one.
    positions: [usize; 2],
    labels: [Label; 2],
    /// The least and the most that it loses, if the battle is solved.
    loss: Option<(f64, f64)>,
}

const MOST_SHOWN: usize = 5;
/// Of one wrong option where one other is right.
const MOST_ALIKE: usize = 2;
const MOST_SEARCHED: usize = 3;
/// A smaller share of the edge is not worth a designer's time.
const LEAST_LOSS: f64 = 1e-6;

/// The better option at a position where the rating takes another, and what that loses.
fn solved_slip(best: &BestPlay, table: &Table, rated: usize) -> Option<(usize, Option<(f64, f64)>)> {
    let options = best.options(table, None).ok()?;
    let own = options.get(rated)?;
    let better = options.iter().find(|it| it.share == 1.0).unwrap_or(own);
    let (least, most) = options.iter().fold((0.0, 0.0), |(a, b), it| (a + it.share * it.least, b + it.share * it.most));
    let loss = (least - own.floor - (own.most - own.least), most - own.floor);
    (loss.0 > LEAST_LOSS * most.abs().max(1.0)).then_some((better.position, Some(loss)))
}

impl Study<'_> {
    pub(super) fn add_mistakes(&self, choices: &mut Choices, side: usize) -> Result<()> {
        let whose = if choices.has_two_sides { format!("The {} side's", SIDES[side].name()) } else { "The".into() };
        if !self.contest().game.raters()[side] {
            choices.about_ratings.push(format!("{whose} choices have no rating, so `rated` plays at random."));
            return Ok(());
        }
        let battles = self.sample("Rated battles", |number| self.slips_in(number, side))?;
        let (played, unfinished) = (counted(battles.len(), "battle"), battles.iter().filter(|(_, it)| !it).count());
        let slips = battles.into_iter().flat_map(|(slips, _)| slips).collect();
        let before = choices.mistakes.len();
        for slip in if self.solution().is_some() { dearest(slips) } else { commonest(slips) } {
            choices.mistakes.extend(self.mistake(side, &slip)?);
        }
        let found = match (choices.mistakes.len() > before, self.solution()) {
            (true, Some(_)) => "These are its dearest mistakes, and at most two of a kind",
            (true, None) => "These are the commonest picks that a simulation found better",
            (false, Some(_)) => "No single pick lost anything",
            (false, None) => "No mistake was found, but a search leans on the rating too",
        };
        let unfinished = (unfinished > 0).then(|| format!(", of which {} did not end", grouped(unfinished as u64)));
        choices
            .about_ratings
            .push(format!("{whose} rating played {played}{}. {found}.", unfinished.unwrap_or_default()));
        Ok(())
    }

    /// With whether the battle ended, and its work.
    fn slips_in(&self, number: u64, side: usize) -> ((Vec<Slip>, bool), u64) {
        let mut slips: Vec<Slip> = Vec::new();
        let (has_ended, work) = self.play(number, &mut |computer: &mut Computer, table: &Table, picks: &[usize]| {
            let offer = table.offer().filter(|offer| offer.side == side);
            let Some(rated) = offer.and_then(|offer| offer.favourite) else { return computer.pick(table) };
            let found = match self.solution() {
                Some(best) => solved_slip(best, table, rated),
                None => Some((computer.pick(table), None)).filter(|(searched, _)| *searched != rated),
            };
            if let Some((better, loss)) = found {
                let (positions, all) = ([rated, better], self.labels(table));
                let labels = positions.map(|at| all[at].clone());
                // One of each kind is enough from one battle: the dearest, or else the last, which is the clearest.
                if !slips.iter().any(|other| other.labels == labels && loss.is_some() && other.loss >= loss) {
                    slips.retain(|other| other.labels != labels);
                    slips.push(Slip { number, picks: picks.into(), positions, labels, loss });
                }
            }
            rated
        });
        ((slips, has_ended), work)
    }

    /// `None` if a simulation does not bear it out.
    fn mistake(&self, side: usize, slip: &Slip) -> Result<Option<Mistake>> {
        let mut start = PlayOptions::new(Dice::Seeded { seed: self.lab.seed(), number: slip.number });
        start.max_steps = self.lab.options.max_steps;
        let mut battle = self.call.start(&start)?;
        for &position in &slip.picks {
            battle.choose(battle.waiting().expect("it went this way before").options[position].clone())?;
        }
        let loss = match slip.loss {
            Some((least, most)) => Estimate { mean: least.midpoint(most), error: None },
            None => match self.simulated_loss(&battle, slip.positions)? {
                Some(loss) => loss,
                None => return Ok(None),
            },
        };
        let (waiting, mut dice) = (battle.waiting().expect("it went this way before"), battle.options());
        let asked = measure::sides_of(&self.lab.options.players)[1 - side];
        let other = if self.contest().game.choosers()[1 - side] { asked } else { Player::Human };
        let sides = [0, 1].map(|it| if it == side { Player::Human } else { other });
        dice.players = Some(measure::with_sides(&self.lab.options.players, sides));
        let [rated, better] = slip.positions.map(|at| waiting.options[at].to_string());
        Ok(Some(Mistake {
            side: SIDES[side],
            choice: waiting.name.clone(),
            state: live::summary(&battle, false),
            better: (rated != better).then_some(better),
            is_foreseen: slip.loss.is_some()
                && waiting.other_options.len() > 1
                && !matches!(other, Player::Random | Player::Rated),
            rated,
            loss,
            showing: self.lab.showing(self.pack, &self.trial).map(|it| Showing { dice: Some(dice), ..it }),
            command: None,
        }))
    }

    /// It is measured on fresh dice, so the search's own luck does not flatter it.
    fn simulated_loss(&self, battle: &Battle, positions: [usize; 2]) -> Result<Option<Estimate>> {
        let mut options = self.lab.options.clone();
        options.players = measure::with_sides(&options.players, self.contest().players.sides);
        let advice = self.lab.run(|| battle.advice(&options))?;
        let [rated, better] = positions.map(|at| advice.options[at].worth.zip(advice.options[at].error));
        let loss = rated.zip(better).map(|(rated, better)| (better.0 - rated.0, rated.1.hypot(better.1)));
        Ok(loss.filter(|(loss, error)| loss > error).map(|(mean, error)| Estimate { mean, error: Some(error) }))
    }
}

fn dearest(mut slips: Vec<Slip>) -> Vec<Slip> {
    let loss = |slip: &Slip| slip.loss.map_or(0.0, |(least, _)| least);
    slips.sort_by(|a, b| loss(b).total_cmp(&loss(a)).then(a.picks.len().cmp(&b.picks.len())));
    let mut kept: Vec<Slip> = Vec::new();
    for slip in slips {
        let alike: Vec<&Slip> = kept.iter().filter(|other| other.labels == slip.labels).collect();
        let is_same = |other: &&Slip| loss(other) - loss(&slip) < LEAST_LOSS;
        if kept.len() < MOST_SHOWN && alike.len() < MOST_ALIKE && !alike.iter().any(is_same) {
            kept.push(slip);
        }
    }
    kept
}

/// The earliest of each of the commonest kinds.
fn commonest(slips: Vec<Slip>) -> Vec<Slip> {
    let mut kinds = BTreeMap::<_, Vec<Slip>>::new();
    slips.into_iter().for_each(|slip| kinds.entry(slip.labels.clone()).or_default().push(slip));
    let mut kinds: Vec<Vec<Slip>> = kinds.into_values().collect();
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
    kinds.into_iter().take(MOST_SEARCHED).filter_map(|kind| kind.into_iter().min_by_key(|it| it.picks.len())).collect()
}
