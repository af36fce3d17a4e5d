//! What a whole result says about its own method.

use serde::Serialize;
use serde::ser::SerializeMap;
use tiltyard_lang::suggest::grouped;

use crate::{Figure, Unit, digits};

/// How sure a set of figures is, all told.
#[derive(Clone, Debug, Default)]
pub struct Sureness {
    pub exact: usize,
    pub simulated: usize,
    /// The largest error of an exact figure.
    pub bound: f64,
    /// The largest error of a simulated one, and its unit.
    pub widest: Option<(f64, Unit)>,
    /// The fewest battles that one rests on, and the most.
    pub battles: Option<(u64, u64)>,
}

impl Sureness {
    pub fn of<'f>(figures: impl IntoIterator<Item = &'f Figure>) -> Sureness {
        let mut sureness = Sureness::default();
        figures.into_iter().for_each(|figure| sureness.include(figure));
        sureness
    }

    pub fn include(&mut self, figure: &Figure) {
        let error = if figure.is_missing() { 0.0 } else { figure.error() };
        let Some(battles) = figure.battles() else {
            (self.exact, self.bound) = (self.exact + 1, self.bound.max(error));
            return;
        };
        self.simulated += 1;
        self.widest = Some((self.widest.map_or(error, |(widest, _)| widest.max(error)), figure.unit));
        self.battles =
            Some(self.battles.map_or((battles, battles), |(few, most)| (few.min(battles), most.max(battles))));
    }

    /// As `odds` has them: the `method`, and the largest `error`.
    pub(crate) fn serialize_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("method", if self.simulated == 0 { "exact" } else { "simulated" })?;
        map.serialize_entry("error", &self.widest.map_or(self.bound, |(widest, _)| widest.max(self.bound)))
    }

    /// A sentence or two, where each figure stands for one of some `things`, such as matchups.
    pub fn describe(&self, things: &str, seed: u64) -> String {
        let exact = format!("to within {}", digits::bound(self.bound));
        let (is_loose, loose) =
            (self.bound >= digits::LOOSE, "A mean with ± or ? is not exact: rare battles could change it.");
        let (Some((widest, unit)), Some((fewest, most))) = (self.widest, self.battles) else {
            return if is_loose { format!("Solved. {loose}") } else { format!("Exact, {exact}.") };
        };
        let battles = if fewest == most { grouped(most) } else { format!("{} to {}", grouped(fewest), grouped(most)) };
        let simulated = format!(
            "{battles} battles each, with seed {seed}. The 95% intervals reach {} either way at most.",
            digits::margin(widest, unit)
        );
        match self.exact {
            0 => format!("Simulated: {simulated}"),
            _ if is_loose => format!("{loose} The {things} marked ~ are simulated: {simulated}"),
            count => format!(
                "Exact, {exact}, but for {} of the {} {things}, marked ~. Those are simulated: {simulated}",
                grouped(self.simulated as u64),
                grouped((count + self.simulated) as u64)
            ),
        }
    }
}

impl Serialize for Sureness {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.serialize_into(&mut map)?;
        map.end()
    }
}
