//! What each row of a table is worth: each skill or card that a side holds, or could.

mod variants;

use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard_lang::suggest::listed;

use crate::cluster::Errand;
use crate::{Figure, Lab, LeftOut, Lineup, Omission, Result, Sureness, Unit};
pub(crate) use variants::Variants;

/// Which rows to weigh, and how.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rows {
    pub table: String,
    /// Whether each is put into each list in turn. Otherwise it is taken out of all that hold it.
    pub adds: bool,
    /// Params, cells or columns that are lists. With none, the first argument's.
    pub lists: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Worths {
    #[serde(skip)]
    pub title: String,
    #[serde(flatten)]
    pub sureness: Sureness,
    /// Such as `duel(Warrior, b)`, unless the metric needs no battle.
    pub battle: Option<String>,
    pub metric: String,
    pub table: String,
    pub adding: bool,
    /// The pack as it stands.
    pub base: Figure,
    /// The most valuable first.
    pub weights: Vec<Worth>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Worth {
    pub name: String,
    /// Those that it was taken out of, or the one that it was put in.
    pub lists: Vec<String>,
    pub copies: usize,
    /// The metric with that change.
    pub after: Option<Figure>,
    /// The metric with the row, less the metric without it, on the same seeds.
    pub worth: Option<Figure>,
    pub mark: Option<Mark>,
    /// Why it has no figures.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// It is surely worth more than twice the mean of the others that help.
    Dominant,
    /// Its side surely does better without it.
    Trap,
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Mark::Dominant => "dominant",
            Mark::Trap => "trap",
        }
    }
}

impl Worths {
    /// With its list, if rows are put into several.
    pub fn label(&self, worth: &Worth) -> String {
        let has_several = self.adding && self.weights.iter().any(|other| other.lists != worth.lists);
        if has_several { format!("{} in {}", worth.name, worth.lists.join(", ")) } else { worth.name.clone() }
    }

    /// Such as "win with it, less win without it, in points".
    pub fn meaning(&self) -> String {
        let unit = if self.base.unit == Unit::Plain { "" } else { ", in points" };
        format!("{0} with it, less {0} without it{unit}", self.metric)
    }

    /// Sentences that name the dominant rows and the traps.
    pub fn verdicts(&self) -> Vec<String> {
        let meanings = [
            (Mark::Dominant, "Dominant, as each is worth over twice the mean of the others that help"),
            (Mark::Trap, "Traps, as the side does better without each"),
        ];
        let lines = meanings.into_iter().filter_map(|(mark, meaning)| {
            let names: Vec<String> =
                self.weights.iter().filter(|it| it.mark == Some(mark)).map(|it| self.label(it)).collect();
            (!names.is_empty())
                .then(|| format!("{meaning}: {}.", listed(names.iter().map(String::as_str)).replace('`', "")))
        });
        Some(lines.collect::<Vec<_>>())
            .filter(|lines| !lines.is_empty())
            .unwrap_or(vec!["None is seen to be dominant, or a trap.".into()])
    }
}

/// Marks each, given all. The same row in another list is no rival to it.
fn mark(weights: &mut [Worth]) {
    let mut helpers: Vec<(String, Figure)> = Vec::new();
    for Worth { name, worth, .. } in weights.iter() {
        let is_new = helpers.iter().all(|(other, _)| other != name);
        helpers.extend(worth.clone().filter(|it| is_new && it.sure_side() > 0).map(|it| (name.clone(), it)));
    }
    let has_rivals = weights.iter().any(|it| it.worth.is_some() && it.name != weights[0].name);
    // They are in order, so once one is not dominant, no later one is.
    let mut may_dominate = has_rivals;
    for Worth { name, worth, mark, .. } in weights {
        let Some(worth) = worth else { continue };
        let outdoes_the_others = || {
            let mean = Figure::mean(helpers.iter().filter(|(other, _)| other != name).map(|(_, it)| it));
            mean.is_missing() || worth.minus(&mean.plus(&mean)).sure_side() > 0
        };
        may_dominate = may_dominate && worth.sure_side() > 0 && outdoes_the_others();
        *mark = may_dominate.then_some(Mark::Dominant).or((worth.sure_side() < 0).then_some(Mark::Trap));
    }
}

impl Lab {
    pub fn worths(&self, pack: &Pack, lineup: &Lineup, rows: &Rows) -> Result<Worths> {
        let variants = Variants::new(pack, lineup, rows)?;
        let (question, mut left_out) = (&variants.question, variants.left_out.clone());
        self.be_patient();
        let _among = self.among(variants.family());
        let base = self.answer_at_once("Matchups", pack, question)?.figure;
        let (share, mut weights) = (
            self.numbered("Rows", variants.all.len(), Some(Errand::Variants(lineup.clone(), rows.clone()))),
            Vec::new(),
        );
        let shared = self.share(
            share,
            |number| variants.job(self, number),
            |job| {
                let (variant, after) = (&variants.all[weights.len()], job.bout().map(|bout| bout.figure));
                let worth = after.as_ref().map(|after| if rows.adds { after.minus(&base) } else { base.minus(after) });
                let error = after.is_none().then(|| self.run(|| variants.measure(self, weights.len())).err()).flatten();
                let (name, lists, error) =
                    (variant.name.clone(), variant.lists(), error.map(|it| it.cause.title().into()));
                weights.push(Worth { name, lists, copies: variant.copies(), after, worth, mark: None, error });
                Ok(true)
            },
        );
        self.keep(!weights.is_empty(), shared)?;
        if variants.all[0].case(pack, question).is_ok_and(|case| case.is_shared) {
            let text = "A list changes for the other side too, where that has the same row, since the rules compare rows or draw them.";
            left_out.push(LeftOut::new(
                Omission::BothSides,
                question.seating.as_ref().map_or("", |it| &it.battle),
                None,
                text.into(),
            ));
        }
        let size =
            |it: &Worth| it.worth.as_ref().map(Figure::simplest).filter(|it| !it.is_nan()).unwrap_or(f64::NEG_INFINITY);
        weights.sort_by(|a, b| size(b).total_cmp(&size(a)));
        mark(&mut weights);
        Ok(Worths {
            title: question.title(),
            sureness: Sureness::of(weights.iter().flat_map(|it| &it.worth).chain([&base])),
            battle: question.battle(),
            metric: question.metric.unwrap_or("win").trim().into(),
            table: rows.table.trim().into(),
            adding: rows.adds,
            base,
            weights,
            left_out,
        })
    }
}
