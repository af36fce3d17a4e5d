//! What a search for the best says of itself.

use tiltyard_lang::suggest::{counted, grouped};

use super::{Best, Candidate};

/// Whole numbers up to this are exact in a float.
const LARGEST: f64 = 1e15;

pub fn whole<S: serde::Serializer>(count: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if *count <= LARGEST {
        serializer.serialize_u64(*count as u64)
    } else {
        serializer.serialize_f64(count.min(f64::MAX))
    }
}

impl Candidate {
    /// Such as `3`, or `=3` if it shares that.
    pub fn place(&self) -> String {
        format!("{}{}", if self.tied { "=" } else { "" }, self.rank)
    }
}

impl Best {
    pub fn heading(&self) -> String {
        format!("The {} {}", if self.lowest { "lowest" } else { "highest" }, self.title)
    }

    /// Sentences on how it was found, and how sure it is.
    pub fn notes(&self) -> Vec<String> {
        let size =
            if self.size <= LARGEST { grouped(self.size as u64) } else { format!("{:.0e}", self.size.min(f64::MAX)) };
        let all = match self.candidates {
            Some(count) if count as f64 == self.size => counted(count, "candidate"),
            Some(count) => format!("{} of {size} that meet the conditions", counted(count, "candidate")),
            None => format!("{size} candidates"),
        };
        let tried = grouped(self.tried as u64);
        let how = match () {
            _ if self.searched => format!(
                "There are too many to try, so it searched: {tried} of the {all}. It may have missed a better one."
            ),
            _ if self.proven => format!("It solved each of the {all}."),
            _ if self.candidates == Some(self.tried) => {
                format!("It raced all {all} on the same dice, and dropped those that fell behind.")
            }
            _ => format!("It had tried {tried} of the {all}."),
        };
        let ties = self
            .top
            .iter()
            .any(|it| it.tied)
            .then(|| "Those that share a place, marked =, cannot be told apart.".into());
        let level = (self.level > 0)
            .then(|| format!("{} more could not be told from the last of these.", grouped(self.level as u64)));
        let is_certain = |it: &Candidate| it.figure.value == f64::from(self.top[0].figure.value > 0.5);
        let is_flat = self.metric == "win" && self.top.len() + self.level > 1 && self.top.iter().all(is_certain);
        let flat = is_flat.then(|| {
            "They all win, or none does: another opponent, or a metric such as a track, would tell them apart.".into()
        });
        let fresh = (self.sureness.simulated > 0)
            .then(|| "The figures are from fresh dice, so the luck of the race is not in them.".into());
        let sureness = self.sureness.describe("figures", self.seed.parse().unwrap_or_default());
        [Some(how), ties, level, flat, fresh, Some(sureness)].into_iter().flatten().collect()
    }
}
