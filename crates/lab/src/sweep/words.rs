//! A sweep's landmarks, as people read them.

use tiltyard_lang::suggest::counted;

use super::{BreakEven, Breakpoint, Sweep};
use crate::printable;

impl Sweep {
    pub fn break_even_lines(&self) -> Vec<String> {
        let lines = self.landmarks.break_even.iter().map(|BreakEven { from, to, at, when, .. }| {
            let when = when.as_ref().map(|when| format!("with {} = {when}: ", self.names[1])).unwrap_or_default();
            let place = at.as_ref().map_or(format!("between {from} and {to}"), |at| format!("= {at}"));
            printable(&format!("{when}{} {place}", self.names[0]))
        });
        let one_sided = self.landmarks.one_sided.iter().map(|(when, side)| {
            let never = ["never seen to be ahead", "too near to even to tell", "never seen to be behind"];
            printable(&format!("with {} = {when}: {}", self.names[1], never[(side + 1) as usize]))
        });
        lines.chain(one_sided).collect()
    }

    /// What to say where there is no break-even.
    pub fn without_break_even(&self) -> Option<String> {
        let found = &self.landmarks;
        match () {
            _ if self.is_idle => Some(match &self.battle {
                // Where each pair meets in both seats, what one side gains the other loses.
                Some(battle) if self.matchups > 1 => printable(&format!(
                    "It does not move the mean of the {} of {battle}. Their changes may cancel out, so name a side to see its own.",
                    counted(self.matchups, "matchup")
                )),
                Some(battle) if self.base.chances.is_some() => {
                    printable(&format!("It changes neither the odds nor the length of {battle}."))
                }
                _ => printable(&format!("It does not change {}.", self.title)),
            }),
            _ if self.base.chances.is_none() || found.meaning.is_empty() || !self.break_even_lines().is_empty() => None,
            _ if found.comes_near => Some(
                "It is not seen to cross from losing to winning, but some points are even or too near to tell.".into(),
            ),
            _ => Some("It does not break even at any of these points.".into()),
        }
    }

    pub fn breakpoint_lines(&self) -> Vec<String> {
        self.landmarks.breakpoints.iter().map(|it| printable(&breakpoint(&self.names[0], &self.metric, it))).collect()
    }
}

fn breakpoint(name: &str, metric: &str, Breakpoint { from, to, before, after, quickest }: &Breakpoint) -> String {
    let ends = quickest.iter().flat_map(|[old, new]| [("win", old.win, new.win), ("loss", old.loss, new.loss)]);
    let rounds = ends.filter_map(|(outcome, old, new)| {
        let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
        Some(format!("; the quickest {outcome} takes {}, not {old}", counted(new.max(0) as usize, "round")))
    });
    format!(
        "{name} {from} → {to}: {metric} {} → {}{}",
        before.with_interval(),
        after.with_interval(),
        rounds.collect::<String>()
    )
}
