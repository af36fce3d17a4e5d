//! What best play says about a battle's choices.
//!
//! Each side that chooses is studied by itself: it plays its best, against the other side's player as named.
//!
//! | file | answers |
//! | --- | --- |
//! | [`skill`] | how much does skill matter? |
//! | [`options`] | how is each option used, and what does a ban cost? |
//! | [`verdicts`], [`unasked`] | which options are never worth taking, and which are always? |
//! | [`mistakes`] | where does the rating go wrong? |
//! | [`picture`] | which option is best where? |
//! | [`words`], [`page`] | the same for people |

mod mistakes;
mod options;
mod page;
mod picture;
mod skill;
mod study;
mod unasked;
mod verdicts;
mod words;

use std::sync::Arc;

use serde::Serialize;
use tiltyard::tools::PackTools;
use tiltyard::tools::measure;
use tiltyard::{Pack, Side};
use tiltyard_engine::game::BestPlay;
use tiltyard_lang::{Argument, Player};

use crate::{Error, Finding, Lab, Result, Sureness};
pub use mistakes::Mistake;
pub use options::Used;
use picture::Sketches;
pub use picture::{Axis, Picture};
pub use skill::Skill;
use study::Study;
pub use verdicts::Judgement;
use verdicts::{Evidence, Verdicts};
pub use words::Section;

/// As the user asks for it.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    pub battle: Option<String>,
    pub arguments: Vec<Argument>,
    /// With none, each side that chooses.
    pub side: Option<Side>,
    /// The two numbers to draw the pictures over. With none, those that best explain the picks.
    pub picture: Vec<String>,
    /// Each `NAME=VALUE` that the positions in a picture must have.
    pub at: Vec<String>,
}

/// Every figure is as the side that it is about sees it: a win is its win, and more is better.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Choices {
    /// Such as `boss(40)`.
    pub battle: String,
    #[serde(flatten)]
    pub sureness: Sureness,
    /// If search was used, why the battle was not solved.
    pub reason: Option<String>,
    pub skill: Vec<Skill>,
    pub options: Vec<Used>,
    pub findings: Vec<Finding>,
    pub mistakes: Vec<Mistake>,
    pub pictures: Vec<Picture>,
    /// A sentence for each thing that was not worked out.
    pub left_out: Vec<String>,
    /// Sentences that name the players.
    #[serde(skip)]
    pub players: Vec<String>,
    /// Whether a larger budget might solve it.
    #[serde(skip)]
    pub needs_more_effort: bool,
    /// What was found of each side's rating, where that is not a mistake.
    #[serde(skip)]
    about_ratings: Vec<String>,
    #[serde(skip)]
    goal: Option<String>,
    /// Whether both sides have a say.
    #[serde(skip)]
    has_two_sides: bool,
    #[serde(skip)]
    seed: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// If it is simulated, the half-width of its 95% interval.
    pub error: Option<f64>,
}

const SIDES: [Side; 2] = [Side::First, Side::Second];

impl Lab {
    pub fn choices(&self, pack: &Pack, inquiry: &Inquiry) -> Result<Choices> {
        let call = pack.call(inquiry.battle.as_deref(), &inquiry.arguments)?;
        let named = measure::sides_of(&self.options.players);
        Player::refuse_human(named).map_err(|fault| Error::plain(fault.title, fault.hint))?;
        let no_say = |who: &str| {
            let advice = "let a player decide something, as in `choose(first, \"action\", [strike, guard])`";
            Error::plain(format!("{who} a choice to make in {call}"), advice)
        };
        if !call.has_choices() {
            return Err(no_say("nobody has"));
        }
        let trial = Arc::new(pack.program().battle(inquiry.battle.as_deref(), &inquiry.arguments)?);
        let choosers = call.choosers()?;
        let is_wanted = |side: &usize| choosers[*side] && inquiry.side.is_none_or(|wanted| wanted == SIDES[*side]);
        let mut choices = Choices {
            battle: call.to_string(),
            goal: self.options.players.goal().map(String::from),
            has_two_sides: choosers == [true; 2],
            seed: self.seed(),
            ..Choices::default()
        };
        // Two sides that both play their best share one solution.
        let mut groups: Vec<([Player; 2], Vec<usize>)> = Vec::new();
        for side in (0..2).filter(is_wanted) {
            let players = [0, 1].map(|it| if it == side || !choosers[it] { Player::Best } else { named[it] });
            match groups.last_mut().filter(|(known, _)| *known == players) {
                Some((_, sides)) => sides.push(side),
                None => groups.push((players, vec![side])),
            }
        }
        if groups.is_empty() {
            return Err(no_say(
                &inquiry.side.map_or("nobody has".into(), |it| format!("the {} side never has", it.name())),
            ));
        }
        let is_one_study = groups.len() == 1;
        for (players, sides) in groups {
            self.tell("Solving for best play", 0, 1);
            let study = Study::new(self, pack, (&call, &trial), players)?;
            self.notes().players.0.extend(study.subject.played_by().map(|it| (false, it)));
            study.add_to(&mut choices, &sides, inquiry)?;
        }
        choices.players = self.players().lines();
        if !is_one_study {
            choices.players[0] = "Each side plays its best, against the other's player as named.".into();
        }
        choices.left_out.dedup();
        let figures = choices
            .skill
            .iter()
            .flat_map(|it| [&it.win, &it.loss].into_iter().chain(choices.goal.as_ref().and(Some(&it.edge))));
        choices.sureness = Sureness::of(figures.chain(choices.options.iter().filter_map(|it| it.ban_cost.as_ref())));
        Ok(choices)
    }
}

impl Study<'_> {
    fn add_to(&self, choices: &mut Choices, sides: &[usize], inquiry: &Inquiry) -> Result<()> {
        let mut evidence = Evidence::default();
        if let Some(best) = self.solution() {
            self.look_at_every_position(best, choices, sides, inquiry, &mut evidence)?;
        } else {
            let reason = self.subject.unsolved();
            choices.reason = Some(reason.map_or("a player searches".into(), |reason| reason.text.clone()));
            choices.needs_more_effort |= reason.is_some_and(|reason| !reason.is_past_any_budget);
            let text = "Bans, pictures, and the options that are never or always worth taking need a solved battle.";
            choices.left_out.push(text.into());
        }
        let (verdicts, opponent) = (Verdicts::of(&evidence), self.contest().players.sides[1 - sides[0]]);
        let scope = if opponent == Player::Best { String::new() } else { format!(" against `{opponent}`") };
        choices.findings.extend(verdicts.findings(choices.has_two_sides, &scope));
        self.add_options(choices, sides, &verdicts)?;
        for &side in sides {
            choices.skill.extend(self.skill(side)?);
            self.add_mistakes(choices, side)?;
        }
        Ok(())
    }

    fn look_at_every_position(
        &self,
        best: &BestPlay,
        choices: &mut Choices,
        sides: &[usize],
        inquiry: &Inquiry,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let mut solver = best.solver(self.lab.options.cancel.clone());
        let mut sketches = Sketches::new(&solver, sides, inquiry, self.pack.program().vocabulary())?;
        self.lab.tell("Looking at every position", 0, 2);
        let is_seen = evidence.gather(&mut solver, sides, &mut |decision| sketches.note(decision));
        self.lab.tell("Looking at every position", 1, 2);
        solver.allow_more(self.lab.options.cancel.clone());
        let pictures = is_seen.then(|| sketches.draw(&mut solver)).transpose();
        self.lab.go_on()?;
        match pictures?.flatten() {
            Some(pictures) => choices.pictures.extend(pictures),
            None => choices.left_out.push("There were too many positions to look at them all.".into()),
        }
        let endless = "Its positions are endless, so no option can be shown to be never or always worth taking.";
        choices.left_out.extend(evidence.is_cut_off().then(|| endless.into()));
        Ok(())
    }
}
