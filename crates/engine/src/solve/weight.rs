//! How likely a set of paths is, and what they do to the tracks.
//!
//! A track stays out of the state because only its mean is wanted. If a track holds `t` before a set of paths with
//! probability `p`, then its mean after them, times `p`, is `(p - reset) * t + added`. That form is kept by following
//! one set of paths with another, and by merging two.

/// The largest relative error of one rounding.
pub const ULP: f64 = f64::EPSILON / 2.0;

/// A sum that is off by one rounding however many terms it has (Knuth's two-sum).
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    total: f64,
    lost: f64,
}

impl Sum {
    pub fn of(total: f64) -> Sum {
        Sum { total, lost: 0.0 }
    }

    #[inline]
    pub fn add(&mut self, term: f64) {
        let total = self.total + term;
        let taken = total - self.total;
        self.lost += (self.total - (total - taken)) + (term - taken);
        self.total = total;
    }

    #[inline]
    pub fn value(self) -> f64 {
        self.total + self.lost
    }
}

pub fn sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    let mut sum = Sum::default();
    terms.into_iter().for_each(|term| sum.add(term));
    sum.value()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    /// The probability of the paths that set the track, and so forget what it held.
    pub reset: f64,
    pub added: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Weight {
    chance: Sum,
    /// By track. Those past the end are untouched.
    marks: Vec<[Sum; 2]>,
    /// Bounds the error in the chance.
    pub slack: f64,
    /// Bounds the same error as a share of the chance. In a long cycle this is the sharper of the two.
    pub drift: f64,
}

impl Weight {
    pub fn certain() -> Weight {
        Weight::of(1.0, 0.0)
    }

    pub fn of(chance: f64, drift: f64) -> Weight {
        Weight { chance: Sum::of(chance), marks: Vec::new(), slack: chance * drift, drift }
    }

    pub fn chance(&self) -> f64 {
        self.chance.value()
    }

    pub fn tracks(&self) -> usize {
        self.marks.len()
    }

    pub fn mark(&self, track: usize) -> Mark {
        self.marks
            .get(track)
            .map_or(Mark::default(), |[reset, added]| Mark { reset: reset.value(), added: added.value() })
    }

    pub fn set_mark(&mut self, track: usize, mark: Mark) {
        if self.marks.len() <= track {
            self.marks.resize(track + 1, Default::default());
        }
        self.marks[track] = [Sum::of(mark.reset), Sum::of(mark.added)];
    }

    /// Follows the paths with `track += value` or `track = value`.
    pub fn track(&mut self, track: usize, adds: bool, value: f64) {
        let (chance, old) = (self.chance(), self.mark(track));
        let new = if adds {
            Mark { added: old.added + chance * value, ..old }
        } else {
            Mark { reset: chance, added: chance * value }
        };
        self.set_mark(track, new);
        self.drift += 3.0 * ULP;
    }

    /// These paths, each followed by each of `next`.
    pub fn then(&self, next: &Weight) -> Weight {
        let (p, q) = (self.chance(), next.chance());
        let marks = (0..self.tracks().max(next.tracks())).map(|track| {
            let (first, second) = (self.mark(track), next.mark(track));
            let kept = q - second.reset;
            [Sum::of(first.reset * kept + p * second.reset), Sum::of(first.added * kept + p * second.added)]
        });
        let slack = self.slack * q + p * next.slack + 3.0 * ULP * p * q;
        Weight { chance: Sum::of(p * q), marks: marks.collect(), slack, drift: self.drift + next.drift + 5.0 * ULP }
    }

    pub fn merge(&mut self, other: &Weight) {
        self.chance.add(other.chance());
        self.slack += other.slack + ULP * other.chance();
        self.drift = self.drift.max(other.drift + ULP);
        if self.tracks() < other.tracks() {
            self.marks.resize(other.tracks(), Default::default());
        }
        for (mine, theirs) in self.marks.iter_mut().flatten().zip(other.marks.iter().flatten()) {
            mine.add(theirs.value());
        }
    }
}
