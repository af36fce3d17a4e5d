//! Finds the battles and the matchups that a change can reach.
//!
//! Params and cells are constants in the checked tree. So a matchup runs just as it did if the battle's tree and the
//! tree of each argument are as they were, and that is seen by their fingerprints. Each entrant is looked at once, and
//! not once for each opponent. The answer errs on one side only: a matchup that is *reached* may still not move.

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::suggest::listed;
use tiltyard_lang::{Parameter, Program, Term, Value};

use crate::coverage::{Coverage, LeftOut, Omission};
use crate::lineup::{Breadth, Question};
use crate::seating::{Picks, Seating, is_a_side, is_seat};
use crate::{Lineup, Result};

/// One of a pack's battles, with its matchups, or with why it cannot be played.
pub(crate) struct Offer {
    pub battle: String,
    pub seating: std::result::Result<Seating, LeftOut>,
}

/// A seating in one version of a pack, with a fingerprint for the battle and for each value of each argument.
pub(crate) struct Version<'v> {
    pack: &'v Pack,
    seating: &'v Seating,
    rules: u128,
    arguments: Vec<Vec<u128>>,
}

/// Which of a seating's matchups a change reaches: all, or those in which some entrant has changed.
#[derive(Clone)]
pub(crate) struct Reach {
    pub is_all: bool,
    /// For each seat.
    entrants: Vec<Vec<bool>>,
}

impl<'v> Version<'v> {
    pub fn of(pack: &'v Pack, seating: &'v Seating) -> Result<Version<'v>> {
        let (program, battle) = (pack.program(), &seating.battle);
        let rules = program.battle(Some(battle), &seating.arguments_of(0))?.fingerprint_of_callee();
        let arguments = (0..seating.arguments.len())
            .map(|position| Ok(program.argument_fingerprints(battle, position, seating.values_at(position))?));
        Ok(Version { pack, seating, rules, arguments: arguments.collect::<Result<_>>()? })
    }

    /// The two must have the same entrants in the same places.
    pub fn reach(&self, new: &Version, metric: Option<&str>) -> Reach {
        let differ =
            |position: usize| self.arguments[position].iter().zip(&new.arguments[position]).map(|(a, b)| a != b);
        let entrants: Vec<Vec<bool>> = self.seating.seats.iter().map(|seat| differ(seat.position).collect()).collect();
        let mut fixed = (0..self.arguments.len()).filter(|&at| !is_seat(&self.seating.arguments[at]));
        // In a matchup whose entrants are as they were, a metric can differ only by what it reads in every matchup.
        let unchanged: Option<Vec<usize>> = entrants.iter().map(|seat| seat.iter().position(|it| !it)).collect();
        let is_all = self.rules != new.rules
            || fixed.any(|position| differ(position).any(|differs| differs))
            || unchanged.is_none_or(|places| {
                metric.is_some_and(|metric| self.metric(metric, &places) != new.metric(metric, &places))
            });
        Reach { is_all, entrants }
    }

    fn metric(&self, metric: &str, places: &[usize]) -> Option<u128> {
        let battle = (self.seating.battle.as_str(), &self.seating.arguments_at(places)[..]);
        self.pack.program().metric(Some(battle), metric).ok().map(|metric| metric.fingerprint())
    }
}

impl Reach {
    fn nowhere(seating: &Seating) -> Reach {
        Reach { is_all: false, entrants: seating.seats.iter().map(|seat| vec![false; seat.entrants.len()]).collect() }
    }

    fn include(&mut self, other: &Reach) {
        self.is_all |= other.is_all;
        let pairs = self.entrants.iter_mut().flatten().zip(other.entrants.iter().flatten());
        pairs.for_each(|(own, other)| *own |= other);
    }

    /// The matchups that are reached, each once: those of the first seat's changed entrants, then what is left of
    /// those of the second's, and so on.
    pub fn blocks(&self) -> Vec<Picks> {
        let picks = |is_wanted: &dyn Fn(usize, bool) -> bool| -> Picks {
            let of_seat =
                |(seat, all): (usize, &Vec<bool>)| (0..all.len()).filter(|at| is_wanted(seat, all[*at])).collect();
            self.entrants.iter().enumerate().map(of_seat).collect()
        };
        if self.is_all {
            return vec![picks(&|_, _| true)];
        }
        let blocks = (0..self.entrants.len()).map(|own| picks(&|seat, differs| seat > own || differs == (seat == own)));
        blocks.filter(|block| block.iter().all(|seat| !seat.is_empty())).collect()
    }
}

/// For values of two versions, in which records of one name may have different fields.
pub(crate) fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Record(a, _), Value::Record(b, _)) if !a.names().eq(b.names()) => false,
        (Value::Record(_, a), Value::Record(_, b)) | (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}

/// Whether a change reaches a battle with some arguments or other.
pub(crate) fn may_reach(old: &Pack, new: &Pack, battle: &str) -> bool {
    let [old, new] = [old, new].map(Pack::program);
    let rules = |program: &Program| {
        let lengths = vec![1; program.open_lists(battle).ok()?.len()];
        Some(program.function(battle, &lengths, &[]).ok()?.fingerprint())
    };
    let rows_may_differ = |parameter: &Parameter| {
        let item = parameter.ty.as_list().map_or(&parameter.ty, |list| &list.item).present();
        let [old, new] = [old, new].map(|program| {
            let tables = program.all_tables().iter().filter(|it| it.can_fill(item) || it.can_fill(&parameter.ty));
            tables.flat_map(|table| &table.rows).collect::<Vec<_>>()
        });
        // What has no table is made for the occasion, out of anything.
        is_a_side(item)
            && (old.is_empty() || old.len() != new.len() || old.iter().zip(new).any(|(a, b)| !is_same(a, b)))
    };
    rules(old).is_none_or(|old| Some(old) != rules(new))
        || new.parameters(Some(battle)).is_ok_and(|(_, parameters)| parameters.iter().any(rows_may_differ))
}

/// Says that a change cannot reach the matchups that were asked for, and whether it can reach others.
pub(crate) fn out_of_reach(seating: &Seating, reaches_others: bool) -> LeftOut {
    let left_out = LeftOut::unreached(seating, seating.len());
    match reaches_others && seating.is_chosen() {
        true => LeftOut { text: format!("{} It may reach others of `{}`.", left_out.text, seating.battle), ..left_out }
            .advising("Give no arguments to play those."),
        false => left_out,
    }
}

impl Lineup {
    /// Every battle of the pack. The one that the arguments were given for must be playable.
    pub(crate) fn offers(&self, pack: &Pack, breadth: Breadth) -> Result<Vec<Offer>> {
        let program = pack.program();
        let asked = match self.is_default() {
            true => None,
            false => Some(self.seating_of(pack, self.battle.as_deref(), breadth)?),
        };
        let offer = |battle: String| {
            let left_out =
                |kind, why: String| LeftOut::new(kind, &battle, None, format!("`{battle}` was not played{why}."));
            let seating = match &asked {
                Some(asked) if asked.battle == battle => Ok(asked.clone()),
                _ if self.battle.is_some() => {
                    Err(left_out(Omission::NotAsked, ", though the change may reach it".into())
                        .advising(format!("To play it, give {}.", program.vocabulary().giving(Term::Battle, &battle))))
                }
                _ => self.seating_of(pack, Some(&battle), breadth).map_err(|_| {
                    let parameters = program.parameters(Some(&battle)).map(|(_, all)| all).unwrap_or_default();
                    let (why, advice) = self.needs(pack, &battle, &parameters);
                    left_out(Omission::NeedsArguments, format!(", because {why}")).advising(advice)
                }),
            };
            Offer { battle, seating }
        };
        Ok(pack.battles().into_iter().map(|battle| offer(battle.name)).collect())
    }

    /// Why a battle cannot be played as things stand, and how to play it.
    pub(crate) fn needs(&self, pack: &Pack, battle: &str, parameters: &[Parameter]) -> (String, String) {
        let has_choices = |parameter: &&Parameter| crate::lineup::has_choices(pack.program(), &parameter.ty);
        let missing: Vec<String> =
            parameters.iter().filter(|it| !has_choices(it)).map(|it| format!("{}: {}", it.name, it.ty)).collect();
        let fits = Lineup { metric: None, ..self.clone() }.seating_of(pack, Some(battle), Breadth::Every).is_ok();
        let why = match () {
            _ if fits && self.metric.is_some() => "the metric does not fit it".into(),
            _ if self.is_default() && !missing.is_empty() => {
                format!("it needs a value for {}", listed(missing.iter().map(String::as_str)))
            }
            _ => "it takes other arguments".into(),
        };
        let words = parameters.iter().filter(|it| !has_choices(it)).map(|it| it.name.as_str());
        let (battle, words) = (pack.program().vocabulary().giving(Term::Battle, battle), words.collect::<Vec<_>>());
        let values = if words.is_empty() { String::new() } else { format!(" and a value for {}", listed(words)) };
        (why, format!("To play it, give {battle}{values}."))
    }

    /// What to measure so as to see all that some changes to a pack do: for each battle that they reach, the matchups
    /// of each seat that they reach it by. If they reach none, it is the first battle that can be played.
    /// `changes_subject` says that the first argument that was given changes too, even if the pack does not.
    pub(crate) fn questions(
        &self,
        pack: &Pack,
        changes_subject: bool,
        changed: impl Iterator<Item = Pack>,
    ) -> Result<(Vec<Question<'_>>, Coverage)> {
        let (metric, mut coverage) = (self.metric.as_deref(), Coverage::default());
        if self.needs_no_battle(pack) {
            return Ok((vec![Question { seating: None, metric }], coverage));
        }
        let offers = self.offers(pack, Breadth::Fitting)?;
        let Some(first) = offers.iter().find_map(|offer| offer.seating.as_ref().ok()) else {
            return Ok((vec![self.question(pack)?], coverage));
        };
        let mut found = Vec::new();
        for offer in &offers {
            let seating = offer.seating.as_ref().ok();
            let version = seating.map(|seating| Version::of(pack, seating)).transpose()?;
            let reach =
                seating.map(|it| Reach { is_all: changes_subject && it.subject.is_some(), ..Reach::nowhere(it) });
            found.push((offer, version.zip(reach), false));
        }
        for new in changed {
            let mut is_settled = true;
            for (offer, played, may_be_reached) in &mut found {
                *may_be_reached = *may_be_reached || may_reach(pack, &new, &offer.battle);
                if let Some((old, reach)) = played.as_mut().filter(|(_, reach)| !reach.is_all) {
                    match old.seating.refuse_other_rows(new.program()).and_then(|()| Version::of(&new, old.seating)) {
                        Ok(new) => reach.include(&old.reach(&new, metric)),
                        // The error shows when it is played.
                        Err(_) => reach.is_all = true,
                    }
                    // A seat that was asked for is played as it was asked for.
                    let mut seats = old.seating.seats.iter().zip(&reach.entrants);
                    reach.is_all |= seats.any(|(seat, entrants)| seat.is_asked_for && entrants.contains(&true));
                }
                is_settled &= played.as_ref().map_or(*may_be_reached, |(_, reach)| reach.is_all);
            }
            if is_settled {
                break;
            }
        }

        let mut seatings = Vec::new();
        for (offer, played, may_be_reached) in found {
            let Some((Version { seating, .. }, reach)) = played else {
                coverage.left_out.extend(offer.seating.clone().err().filter(|_| may_be_reached));
                continue;
            };
            let blocks: Vec<Seating> = reach.blocks().iter().map(|picks| seating.narrowed(picks)).collect();
            match seating.len().saturating_sub(blocks.iter().map(Seating::len).fold(0, usize::saturating_add)) {
                0 => {}
                _ if blocks.is_empty() => coverage.left_out.push(out_of_reach(seating, may_be_reached)),
                count => coverage.left_out.push(LeftOut::unreached(seating, count)),
            }
            coverage.left_out.extend(LeftOut::other_tables(seating).filter(|_| may_be_reached));
            seatings.extend(blocks);
        }
        if seatings.is_empty() {
            seatings.push(first.clone());
        }
        let questions = seatings.into_iter().map(Seating::within_limit).inspect(|seating| coverage.play(seating));
        Ok((questions.map(|seating| Question { seating: Some(seating), metric }).collect(), coverage))
    }
}
