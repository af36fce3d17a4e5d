//! All that the lab can say about a pack, gathered for one page.

mod page;

pub use page::with_code;
use tiltyard::Pack;
use tiltyard_lang::suggest::counted;

use crate::chart::{Chart, Heat, Plot};
use crate::lineup::{Question, Seating};
use crate::stats::Stat;
use crate::sweep::is_kept;
use crate::{Checked, Figure, Finding, Lab, Lineup, Matrix, Result, Stats, Sureness, Survey};

pub struct Report {
    pub claims: Vec<Checked>,
    pub findings: Vec<Finding>,
    pub matrix: Option<Matrix>,
    /// What each stat is worth.
    weights: Vec<Chart>,
    settings: Vec<String>,
    seed: u64,
    reason_to_simulate: Option<String>,
    remarks: Vec<String>,
}

/// Of a large roster, about this many units are weighed, each against about as many opponents.
const MOST_WEIGHED: usize = 12;
/// And this many, if the battles must be simulated.
const MOST_WEIGHED_BY_SIMULATION: usize = 4;

const MOST_STATS: usize = 12;

impl Lab {
    pub fn report(&self, pack: &Pack, lineup: &Lineup) -> Result<Report> {
        let Survey { claims, matrix, .. } = self.survey(pack, lineup)?;
        let (mut findings, seed) = (self.findings(pack)?, self.seed());
        findings.retain(|finding| finding.kind != crate::FindingKind::NotExamined);
        let is_simulated = matrix.as_ref().is_some_and(|matrix| matrix.sureness.simulated > 0);
        let most = if is_simulated { MOST_WEIGHED_BY_SIMULATION } else { MOST_WEIGHED };
        let seating =
            lineup.question(pack).ok().and_then(|question| question.seating).map(|seating| thinned(seating, most));
        let question = Question { seating, metric: lineup.metric.as_deref() };
        let weights = match (&matrix, self.weights_of_units(pack, &question)?) {
            (_, Some(charts)) => charts.into(),
            (Some(_), None) => match Stats::default().find(pack, &question) {
                Ok(stats) => self.weigh(pack, &question, &stats)?.charts(seed).into(),
                Err(_) => Vec::new(),
            },
            (None, None) => Vec::new(),
        };
        let settings = pack.settings().to_vec();
        let matrix = matrix.filter(|matrix| matrix.cells[0].chances.is_some());
        Ok(Report {
            claims,
            findings,
            matrix,
            weights,
            settings,
            seed,
            reason_to_simulate: self.reason_to_simulate(),
            remarks: self.remarks(),
        })
    }

    /// What one step and a tenth more of each stat do for each unit in the first seat. `None` if they have no stats.
    fn weights_of_units(&self, pack: &Pack, question: &Question) -> Result<Option<[Chart; 2]>> {
        let Some(seating) =
            question.seating.as_ref().filter(|it| it.seats.first().is_some_and(|seat| seat.position == 0))
        else {
            return Ok(None);
        };
        let (mut names, mut changes) = (Vec::<String>::new(), Vec::new());
        for row in 0..seating.seats[0].entrants.len() {
            let own = Question { seating: Some(seating.of_row(row)), metric: question.metric };
            let stats = Stat::of_unit(pack, &own);
            if row == 0 {
                names = stats.iter().take(MOST_STATS).map(|stat| stat.name.clone()).collect();
            }
            let Some(any) = stats.first() else { return Ok(None) };
            let base = self.answer_at_once("Stats", pack, &own)?.figure;
            // A stat that this unit lacks, such as a third attribute, gets a rise of 0 and so no figure.
            let rises = names.iter().map(|name| stats.iter().find(|stat| stat.name == *name));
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
            let title = format!("{what} of each stat, over {}", counted(seating.shape().1, "matchup"));
            let note = Sureness::of(changes.into_iter().filter(|change| !change.is_missing()))
                .describe("figures", self.seed());
            Chart { title, note, plot: Plot::Heat(heat) }
        })))
    }
}

fn thinned(mut seating: Seating, most: usize) -> Seating {
    for seat in &mut seating.seats {
        let count = seat.names.len();
        for list in [&mut seat.names, &mut seat.entrants] {
            *list = list.drain(..).enumerate().filter(|(at, _)| is_kept(*at, count, most)).map(|(_, it)| it).collect();
        }
    }
    seating
}
