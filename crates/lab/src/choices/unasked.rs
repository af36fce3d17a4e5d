//! What `check` finds in each battle's choices. It never searches, and gives up on what is dear.

use std::sync::Arc;

use tiltyard::tools::PackTools;
use tiltyard::tools::measure::{HURRIED, Pace, Subject};
use tiltyard::{Effort, Pack};
use tiltyard_lang::suggest::counted;

use super::verdicts::{Evidence, Verdicts};
use crate::findings::{WORK, finding};
use crate::seating::Seating;
use crate::{Error, Finding, FindingKind, Lab, Lineup, Result, Showing};

impl Lab {
    pub(crate) fn findings_in_choices(&self, pack: &Pack) -> Result<Vec<Finding>> {
        let names = pack.battles().into_iter().map(|it| it.name).filter(|it| pack.program().has_choices(Some(it)));
        Ok(names.map(|name| self.findings_in_battle(pack, &name)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn findings_in_battle(&self, pack: &Pack, name: &str) -> Result<Vec<Finding>> {
        let not_examined = |why: &str| {
            let text = format!("The choices of `{name}` were not judged, because {why}.");
            Ok(vec![finding(FindingKind::NotExamined, text, None)])
        };
        let Ok(seating) = Lineup { battle: Some(name.into()), ..Lineup::default() }.grid(pack) else {
            return not_examined("it needs arguments; give those to `choices`");
        };
        let (all, seating, mut error) = (seating.len(), seating.within_limit(), None);
        let (mut evidence, mut has_two_sides, mut solved, mut tried, mut work) = (Evidence::default(), false, 0, 0, 0);
        let look = |cell| Ok(self.evidence_in(pack, &seating, cell));
        self.stream(Some("Looking over the choices"), seating.len(), look, |found| {
            let found = found.unwrap_or_else(|met| error.replace(met).and(None));
            (tried, work) = (tried + 1, work + found.as_ref().map_or(HURRIED.work, |(.., work)| *work));
            if let Some((more, choosers, _)) = found {
                evidence.merge(more);
                (solved, has_two_sides) = (solved + 1, has_two_sides || choosers == [true; 2]);
            }
            Ok(error.is_none() && work < WORK / 2 && (tried < 4 || solved > 0))
        })?;
        if let Some(Error { cause, showing }) = error {
            let (text, dice) =
                (format!("The players of `{name}` can meet an error: {}.", cause.title()), cause.reproduction());
            let showing = showing.zip(dice).map(|(showing, dice)| Showing { dice: Some(dice.clone()), ..*showing });
            return Ok(vec![finding(FindingKind::Error, text, showing)]);
        }
        let scope = match (solved, all) {
            (0, _) => return not_examined("it could not be solved quickly; `choices` tries harder"),
            _ if evidence.is_cut_off() => return not_examined("its positions are endless"),
            (_, 1) if pack.battles().len() == 1 => String::new(),
            (_, 1) => format!(" of `{name}`"),
            _ if solved == all => format!(" of `{name}`, over its {}", counted(all, "matchup")),
            _ => format!(" of `{name}`, over {solved} of its {}", counted(all, "matchup")),
        };
        Ok(Verdicts::of(&evidence).findings(has_two_sides, &scope))
    }

    /// With the sides that choose, and its work. Both sides play their best, whoever the run's players are.
    fn evidence_in(&self, pack: &Pack, seating: &Seating, cell: usize) -> Result<Option<(Evidence, [bool; 2], u64)>> {
        let mut trial = pack.program().battle(Some(&seating.battle), &seating.arguments_of(cell))?;
        trial.wishes.players = Some(Default::default());
        let (trial, mut options) = (Arc::new(trial), self.options.clone());
        options.effort = Effort::Usual;
        let pace = if seating.len() == 1 { Pace::OneOfMany } else { Pace::Unasked };
        let subject =
            Subject::new(pack, trial.clone(), &options, Some(pace)).map_err(|it| self.blame(pack, &trial, it))?;
        let (Some(best), mut evidence) = (subject.contest().and_then(|it| it.best.as_ref()), Evidence::default())
        else {
            return Ok(None);
        };
        let is_seen = evidence.gather(&mut best.solver(options.cancel), &[0, 1], &mut |_| {});
        Ok(is_seen.then(|| (evidence, best.game().choosers(), 4 * best.work + HURRIED.work / 100)))
    }
}
