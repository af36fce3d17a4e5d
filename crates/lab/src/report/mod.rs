//! All that the lab can say about a pack, gathered for one page.

mod page;

pub use page::with_code;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::Term;

use crate::chart::{Chart, Heat, Plot};
use crate::choices::{Choices, Inquiry};
use crate::findings::unplayable;
use crate::lineup::Question;
use crate::seating::Seating;
use crate::stats::Stat;
use crate::{Checked, Error, Figure, Finding, Lab, LeftOut, Lineup, Matrix, Omission, Result, Stats, Sureness};

#[derive(serde::Serialize)]
pub struct Report {
    pub claims: Vec<Checked>,
    pub findings: Vec<Finding>,
    pub matrix: Option<Matrix>,
    /// Of the first matchup, if a player has a say in it.
    pub choices: Option<Choices>,
    /// The battles and the matchups that the matrix does not have.
    pub left_out: Vec<LeftOut>,
    /// What each stat is worth.
    #[serde(skip)]
    weights: Vec<Chart>,
    #[serde(skip)]
    settings: Vec<String>,
    #[serde(skip)]
    seed: u64,
    #[serde(skip)]
    reason_to_simulate: Option<String>,
    #[serde(skip)]
    remarks: Vec<String>,
    #[serde(skip)]
    players: Vec<String>,
}

/// Of a large roster, about this many units are weighed, each against about as many opponents.
const MOST_WEIGHED: usize = 12;
/// And this many, if the battles must be simulated.
const MOST_WEIGHED_BY_SIMULATION: usize = 4;

const MOST_STATS: usize = 12;

impl Lab {
    pub fn report(&self, pack: &Pack, lineup: &Lineup) -> Result<Report> {
        let question = match lineup.question(pack) {
            Err(_) if lineup.is_default() && lineup.metric.is_none() => None,
            question => Some(question?),
        };
        let claims = self.check(pack, &[])?;
        self.be_patient();
        let seating = question.as_ref().and_then(|question| question.seating.as_ref());
        let matrix = seating.map(|it| self.matrix_of(pack, it.clone(), lineup.metric.as_deref(), false)).transpose()?;
        let mut left_out: Vec<LeftOut> = matrix.iter().flat_map(|matrix| matrix.left_out.clone()).collect();
        left_out.extend(question.is_none().then(|| unplayable(pack)).flatten());
        for battle in pack.battles().into_iter().map(|battle| battle.name) {
            if seating.is_none_or(|it| it.battle != battle) && left_out.iter().all(|it| it.battle != battle) {
                let text = format!("The matchups of `{battle}` are not in this report.");
                let advice =
                    format!("Give {} and its arguments.", pack.program().vocabulary().giving(Term::Battle, &battle));
                left_out.push(LeftOut::new(Omission::NotAsked, &battle, None, text).advising(advice));
            }
        }
        let (mut findings, seed) = (self.findings(pack)?, self.seed());
        findings.retain(|finding| left_out.iter().all(|it| it.text != finding.text));

        let is_simulated = matrix.as_ref().is_some_and(|matrix| matrix.sureness.simulated > 0);
        let most = if is_simulated { MOST_WEIGHED_BY_SIMULATION } else { MOST_WEIGHED };
        let weighed = question.as_ref().map(|it| Question { seating: seating.map(|it| it.thinned(most)), ..*it });
        let weights = weighed.map(|question| self.weight_charts(pack, &question)).transpose()?.unwrap_or_default();
        let choices = seating.map(|it| self.first_choices(pack, it)).transpose()?.flatten();
        let settings = pack.settings().to_vec();
        Ok(Report {
            choices,
            claims,
            findings,
            matrix,
            left_out,
            weights,
            settings,
            seed,
            reason_to_simulate: self.reason_to_simulate(),
            remarks: self.remarks(),
            players: self.players().lines(),
        })
    }

    fn first_choices(&self, pack: &Pack, seating: &Seating) -> Result<Option<Choices>> {
        // A unit against itself says little.
        let cell = usize::from(seating.is_round_robin() && seating.len() > 1);
        let (battle, arguments) = (Some(seating.battle.clone()), seating.arguments_of(cell));
        let has_a_say = pack.call(battle.as_deref(), &arguments)?.choosers()?.contains(&true);
        // The rest of the report is of the players as named, and this must not add to them.
        let players = self.players();
        let choices = has_a_say.then(|| self.choices(pack, &Inquiry { battle, arguments, ..Inquiry::default() }));
        self.notes().players = players;
        self.go_on()?;
        // Best play may meet an error that those players never do.
        let left_out = |error: Error| self.remark(format!("The choices were left out: {}.", error.cause.title()));
        Ok(choices.and_then(|choices| choices.map_err(left_out).ok()))
    }

    fn weight_charts(&self, pack: &Pack, question: &Question) -> Result<Vec<Chart>> {
        Ok(match (self.weights_of_units(pack, question)?, Stats::default().find(pack, question)) {
            (Some(charts), _) => charts.into(),
            (None, Ok((stats, _))) => self.weigh(pack, question, &stats)?.charts(self.seed()).into(),
            (None, Err(_)) => Vec::new(),
        })
    }

    /// What one step and a tenth more of each stat do for each unit in the first seat. `None` if they have no stats.
    fn weights_of_units(&self, pack: &Pack, question: &Question) -> Result<Option<[Chart; 2]>> {
        let Some(seating) =
            question.seating.as_ref().filter(|it| it.seats.first().is_some_and(|seat| seat.position == 0))
        else {
            return Ok(None);
        };
        let label = |stat: &Stat| stat.part.cell().unwrap_or(stat.name.clone());
        let (mut names, mut changes) = (Vec::<String>::new(), Vec::new());
        for row in 0..seating.seats[0].entrants.len() {
            let own = Question { seating: Some(seating.of_row(row)), metric: question.metric };
            let stats = Stat::of_unit(pack, &own);
            if row == 0 {
                names = stats.iter().take(MOST_STATS).map(label).collect();
            }
            let Some(any) = stats.first() else { return Ok(None) };
            let base = self.answer_at_once("Stats", pack, &own)?.figure;
            // A stat that this unit lacks, such as a third attribute, gets a rise of 0 and so no figure.
            let rises = names.iter().map(|name| stats.iter().find(|stat| label(stat) == *name));
            let rises: Vec<_> =
                rises.flat_map(|stat| stat.map_or([(any, 0.0); 2], |it| [(it, it.step), (it, it.tenth())])).collect();
            changes.extend(
                self.changes(pack, &own, &base, &rises)?.into_iter().map(|it| it.unwrap_or(Figure::given(f64::NAN))),
            );
        }
        let is_plain = changes.iter().all(|change| change.unit == crate::Unit::Plain);
        let key =
            format!("change in {}{}", question.metric.unwrap_or("win"), if is_plain { "" } else { ", in points" });
        Ok(Some([(0, "One step"), (1, "A tenth more")].map(|(first, what)| {
            let (changes, down) =
                (changes.iter().skip(first).step_by(2).collect::<Vec<_>>(), seating.parameters[0].name.clone());
            let heat = Heat::of_figures(
                (down, seating.seats[0].names.clone()),
                ("stat".into(), names.clone()),
                &changes,
                key.clone(),
            );
            let title = format!("{what} of each stat, over {} of {}", seating.counted(), seating.title());
            let note = Sureness::of(changes.into_iter().filter(|change| !change.is_missing()))
                .describe("figures", self.seed());
            Chart { title, note, plot: Plot::Heat(heat) }
        })))
    }
}
