//! Plays, in both versions, the matchups of every battle that a patch can reach.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tiltyard::Pack;
use tiltyard_lang::suggest::{counted, listed};

use super::{Result, in_new, in_old};
use crate::figure::BATCHES;
use crate::lineup::{Breadth, Question};
use crate::reach::{Offer, Version, may_reach, out_of_reach};
use crate::seating::{Picks, Seating, is_a_side};
use crate::{Bout, Coverage, Figure, Lab, LeftOut, Lineup, Omission, Played, Sureness, Unit};

#[derive(Clone, Debug, Serialize)]
pub struct Moved {
    /// The battle's name, unless the metric needs none.
    pub battle: Option<String>,
    pub arguments: Vec<String>,
    pub row: String,
    pub column: String,
    #[serde(flatten)]
    pub metric: Shift,
    /// These three are there unless a metric was asked for. The length needs a `rounds` or `turns` track.
    pub loss: Option<Shift>,
    pub draw: Option<Shift>,
    pub length: Option<Shift>,
    /// Whether the row and the column are all the sides that there are, and the only arguments that take turns.
    #[serde(skip)]
    is_a_pair: bool,
}

/// Both versions are simulated on the same seeds, so the change is surer than either.
#[derive(Clone, Debug, Serialize)]
pub struct Shift {
    pub from: Figure,
    pub to: Figure,
    pub change: Figure,
    /// Whether it has surely moved.
    pub moved: bool,
}

#[derive(Default)]
pub(super) struct Compared {
    pub moved: Vec<Moved>,
    pub compared: usize,
    pub unclear: usize,
    pub sureness: Sureness,
    pub coverage: Coverage,
}

/// A figure that moves less than this, for its size, has not moved for any player.
const LEAST_MOVE: f64 = 1e-9;
/// How often any of a diff's simulated figures may be said to have moved when none has.
const FALSE_ALARMS: f64 = 0.05;

impl Shift {
    fn of(from: &Figure, to: &Figure) -> Shift {
        Shift { from: from.clone(), to: to.clone(), change: to.minus(from), moved: false }
    }

    /// Whether it has moved by more than its interval, when that is made so many times as wide.
    fn exceeds(&self, times: f64) -> bool {
        let Shift { from, to, change, .. } = self;
        let nearest = if change.value > 0.0 { change.low } else { change.high };
        let least = LEAST_MOVE * if change.unit == Unit::Points { 1.0 } else { from.value.abs() };
        from.is_missing() != to.is_missing()
            || change.side_of(0.0) != 0
                && change.value.abs() >= least
                && (change.is_exact() || change.value.abs() > times * (change.value - nearest).abs())
    }

    /// A figure that has come or gone has moved furthest of all.
    fn size(&self) -> f64 {
        match self.moved {
            true if self.change.is_missing() => f64::INFINITY,
            true => self.change.value.abs(),
            false => 0.0,
        }
    }
}

impl Moved {
    fn of(seating: Option<&Seating>, places: &[usize], name: [&str; 2], [from, to]: &[Bout; 2]) -> Moved {
        let chances = from.chances.as_ref().zip(to.chances.as_ref());
        let mut arguments: Vec<String> = seating.iter().flat_map(|it| &it.arguments).map(ToString::to_string).collect();
        let seats = seating.map_or(&[][..], |it| &it.seats);
        seats.iter().zip(places).for_each(|(seat, at)| arguments[seat.position].clone_from(&seat.names[*at]));
        let is_a_pair = seating.is_some_and(|it| {
            let sides: Vec<usize> = (0..it.parameters.len()).filter(|&at| is_a_side(&it.parameters[at].ty)).collect();
            sides == [0, 1] && seats.iter().all(|seat| seat.position < 2)
        });
        Moved {
            battle: seating.map(|it| it.battle.clone()),
            arguments,
            row: name[0].into(),
            column: name[1].into(),
            metric: Shift::of(&from.figure, &to.figure),
            loss: chances.map(|(from, to)| Shift::of(&from.loss, &to.loss)),
            draw: chances.map(|(from, to)| Shift::of(&from.draw, &to.draw)),
            length: chances.and_then(|(from, to)| Some(Shift::of(from.length.as_ref()?, to.length.as_ref()?))),
            is_a_pair,
        }
    }

    /// Each with its name. `metric` is that of the first.
    pub fn shifts<'m>(&'m self, metric: &'m str) -> impl Iterator<Item = (&'m str, &'m Shift)> {
        let others = [("loss", &self.loss), ("draw", &self.draw), ("length", &self.length)];
        [(metric, &self.metric)]
            .into_iter()
            .chain(others.into_iter().filter_map(|(name, it)| Some((name, it.as_ref()?))))
    }

    fn shifts_mut(&mut self) -> impl Iterator<Item = &mut Shift> {
        [&mut self.metric].into_iter().chain(&mut self.loss).chain(&mut self.draw).chain(&mut self.length)
    }

    /// Such as `duel(Warrior, Wizard)`, or the metric if it needs no battle.
    pub fn call(&self) -> String {
        self.battle.as_ref().map_or(self.row.clone(), |battle| format!("{battle}({})", self.arguments.join(", ")))
    }

    /// Such as "Warrior against Wizard", or the call where that would not tell all.
    pub fn name(&self) -> String {
        if self.is_a_pair { format!("{} against {}", self.row, self.column) } else { self.call() }
    }

    /// The odds count for more than any change in length.
    fn size(&self) -> (f64, f64) {
        let odds = self.metric.size() + self.loss.as_ref().map_or(0.0, Shift::size);
        (odds, self.draw.iter().chain(&self.length).map(Shift::size).sum())
    }

    /// Whether it is the other with the sides changed round, in both versions.
    fn mirrors(&self, other: &Moved) -> bool {
        let is_level = |a: &Figure, b: &Figure| a.is_missing() == b.is_missing() && a.minus(b).side_of(0.0) == 0;
        let are_level = |a: &Shift, b: &Shift| is_level(&a.from, &b.from) && is_level(&a.to, &b.to);
        other.loss.as_ref().is_some_and(|loss| are_level(&self.metric, loss))
            && self.length.as_ref().zip(other.length.as_ref()).is_none_or(|(a, b)| are_level(a, b))
    }
}

/// How many times as wide a 95% interval must be for so many simulated changes to be judged together.
///
/// It is Bonferroni's rule, with the bound (1 + t²/n)^(-n/2) on the two tails of Student's distribution.
fn widening(changes: usize) -> f64 {
    let freedom = (BATCHES - 1) as f64;
    let point = (freedom * ((changes as f64 / FALSE_ALARMS).powf(2.0 / freedom) - 1.0)).sqrt();
    if changes > 1 { point / crate::figure::Confidence::USUAL.student } else { 1.0 }
}

/// The entrants that both versions have, in the new one's order, unless their seats differ.
fn in_common(old: &Seating, new: &Seating) -> Option<[Picks; 2]> {
    let positions = |seating: &Seating| seating.seats.iter().map(|seat| seat.position).collect::<Vec<_>>();
    let seats = old.seats.iter().zip(&new.seats).map(|(old, new)| -> (Vec<usize>, Vec<usize>) {
        let known: FxHashMap<&String, usize> = old.names.iter().zip(0..).collect();
        new.names.iter().enumerate().filter_map(|(at, name)| Some((*known.get(name)?, at))).unzip()
    });
    let (before, after): (Picks, Picks) = seats.unzip();
    let are_alike = old.arguments.len() == new.arguments.len() && positions(old) == positions(new);
    (are_alike && after.iter().all(|seat| !seat.is_empty())).then_some([before, after])
}

/// Names the rows that only one version has.
fn unmatched([old, new]: [&Seating; 2], [before, after]: [&Seating; 2]) -> impl Iterator<Item = LeftOut> {
    [(old, before, "old"), (new, after, "new")].into_iter().filter_map(|(whole, shared, version)| {
        let mut names: Vec<&str> = Vec::new();
        for (seat, shared) in whole.seats.iter().zip(&shared.seats) {
            let kept: rustc_hash::FxHashSet<&usize> = shared.numbers.iter().collect();
            names
                .extend(seat.names.iter().zip(&seat.numbers).filter(|it| !kept.contains(it.1)).map(|it| it.0.as_str()));
        }
        names.sort_unstable();
        names.dedup();
        let count = whole.len() - shared.len();
        let text = format!(
            "Only the {version} version has {}, so {} of `{}` could not be compared.",
            listed(names.iter().copied()).replace('`', ""),
            counted(count, "matchup"),
            whole.battle
        );
        (count > 0).then(|| LeftOut::new(Omission::OneVersion, &whole.battle, Some(count), text))
    })
}

impl Lab {
    pub(super) fn compare(&self, old: &Pack, new: &Pack, lineup: &Lineup) -> Result<Compared> {
        let mut all = Compared::default();
        if lineup.needs_no_battle(old) && lineup.needs_no_battle(new) {
            let question = Question { seating: None, metric: lineup.metric.as_deref() };
            let from = self.answer_at_once("Metric", old, &question).map_err(in_old)?;
            let to = self.answer_at_once("Metric", new, &question).map_err(in_new)?;
            all.moved.push(Moved::of(None, &[], [&question.title(), ""], &[from, to]));
            all.coverage.played.push(Played { battle: question.title(), matchups: 1 });
            all.compared = 1;
        } else {
            let before = offers(old, lineup).map_err(in_old)?;
            for Offer { battle, seating } in offers(new, lineup).map_err(in_new)? {
                let Some(twin) = before.iter().find(|twin| twin.battle == battle) else {
                    let text = format!("Only the new version has `{battle}`, so it could not be compared.");
                    all.coverage.left_out.push(LeftOut::new(Omission::OneVersion, &battle, None, text));
                    continue;
                };
                match (&twin.seating, &seating) {
                    (Ok(from), Ok(to)) => self.compare_battle([old, new], [from, to], lineup, &mut all)?,
                    (_, Err(why)) | (Err(why), _) => all.coverage.left_out.push(match may_reach(old, new, &battle) {
                        true => why.clone(),
                        false => LeftOut::new(
                            Omission::Unreached,
                            &battle,
                            None,
                            format!("The change cannot reach `{battle}`."),
                        ),
                    }),
                }
            }
        }

        all.sureness = Sureness::of(all.moved.iter().map(|moved| &moved.metric.change));
        let shifts = all.moved.iter().flat_map(|moved| moved.shifts(""));
        let times = widening(shifts.filter(|(_, shift)| !shift.change.is_exact()).count());
        all.moved.retain_mut(|moved| {
            moved.shifts_mut().for_each(|shift| shift.moved = shift.exceeds(times));
            let has_moved = moved.shifts("").any(|(_, shift)| shift.moved);
            all.unclear += usize::from(!has_moved && moved.shifts("").any(|(_, shift)| shift.exceeds(1.0)));
            has_moved
        });
        all.moved.sort_by(|a, b| b.size().0.total_cmp(&a.size().0).then(b.size().1.total_cmp(&a.size().1)));
        Ok(all)
    }

    fn compare_battle(
        &self,
        packs: [&Pack; 2],
        whole: [&Seating; 2],
        lineup: &Lineup,
        all: &mut Compared,
    ) -> Result<()> {
        let (battle, metric) = (&whole[1].battle, lineup.metric.as_deref());
        let Some([before, after]) = in_common(whole[0], whole[1]) else {
            let text = format!("The two versions of `{battle}` have no matchup in common.");
            all.coverage.left_out.push(LeftOut::new(Omission::OneVersion, battle, None, text));
            return Ok(());
        };
        let (old, new) = (whole[0].narrowed(&before), whole[1].narrowed(&after));
        let from = Version::of(packs[0], &old).map_err(in_old)?;
        let blocks = from.reach(&Version::of(packs[1], &new).map_err(in_new)?, metric).blocks();

        let (mut played, mut unreached, mut samples) = (Vec::new(), new.len(), Vec::new());
        let mut errors = Vec::new();
        self.be_patient();
        for picks in &blocks {
            let [old, new] = [&old, &new].map(|seating| seating.narrowed(picks).within_limit());
            unreached = unreached.saturating_sub(new.sampled_from.unwrap_or(new.len()));
            samples.extend(LeftOut::by_sampling(&new));
            let ([(_, rows), (_, columns)], first_is_row) = (new.headings(), usize::from(new.sides().0.is_some()));
            let questions = [old, new.clone()].map(|seating| Question { seating: Some(seating), metric });
            let play = |cell| {
                // A patch may be just what mends an error, so one in the old version stops nothing.
                let from = match self.bout(packs[0], &questions[0], cell, false) {
                    Ok(from) => from,
                    Err(error) => return Ok(Err((new.arguments_of(cell).join(", "), error))),
                };
                let (to, places) = (self.bout(packs[1], &questions[1], cell, false)?, new.places_of(cell));
                let (row, column) = (first_is_row * places.first().unwrap_or(&0), places.get(first_is_row));
                let moved = Moved::of(Some(&new), &places, [&rows[row], &columns[*column.unwrap_or(&0)]], &[from, to]);
                Ok(Ok((new.seats.iter().zip(places).map(|(seat, at)| seat.numbers[at]).collect::<Vec<_>>(), moved)))
            };
            let take = |result: std::result::Result<_, _>| {
                result.map_or_else(|error| errors.push(error), |moved| played.push(moved));
                Ok(true)
            };
            self.stream(Some("Matchups"), new.len(), play, take).map_err(in_new)?;
        }
        if let Some((arguments, error)) = errors.first() {
            if played.is_empty() && all.compared == 0 {
                return Err(in_old(error.clone()));
            }
            let (count, title) = (counted(errors.len(), "matchup"), error.cause.title());
            let text = format!("The old version meets an error in {count}, such as {battle}({arguments}): {title}.");
            all.coverage.left_out.push(LeftOut::new(Omission::Error, battle, Some(errors.len()), text));
        }

        // Where the seat makes no difference, a matchup and its mirror image count as one.
        let cells: FxHashMap<&[usize], &Moved> = played.iter().map(|(numbers, it)| (&numbers[..], it)).collect();
        let has_mirror = |(numbers, own): &(Vec<usize>, Moved)| {
            cells.get(&[numbers[1], numbers[0]][..]).is_some_and(|other| own.mirrors(other))
        };
        if new.is_round_robin() && metric.is_none() && !played.is_empty() && played.iter().all(has_mirror) {
            played.retain(|(numbers, _)| numbers[0] <= numbers[1]);
            unreached = (unreached + unreached.isqrt()) / 2;
        }
        all.compared = all.compared.saturating_add(played.len()).saturating_add(unreached);
        if blocks.is_empty() {
            all.coverage.left_out.push(out_of_reach(&new, may_reach(packs[0], packs[1], battle)));
        } else {
            all.coverage.played.push(Played { battle: new.title(), matchups: played.len() });
            all.coverage.left_out.extend((unreached > 0).then(|| LeftOut::unreached(&new, unreached)));
        }
        all.coverage.left_out.extend(samples.into_iter().chain(unmatched(whole, [&old, &new])));
        all.moved.extend(played.into_iter().map(|(_, moved)| moved));
        Ok(())
    }
}

/// A metric must fit some battle.
fn offers(pack: &Pack, lineup: &Lineup) -> crate::Result<Vec<Offer>> {
    let offers = lineup.offers(pack, Breadth::Every)?;
    if lineup.metric.is_some() && offers.iter().all(|offer| offer.seating.is_err()) {
        lineup.question(pack)?;
    }
    Ok(offers)
}
