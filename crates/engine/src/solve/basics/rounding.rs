//! What the bounds on rounding error are made of.

/// The unit roundoff: the largest relative error of one rounding.
pub const ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// Below this a float has lost digits.
pub const UNDERFLOW: f64 = 1e-290;

/// A compensated sum, which is off by one rounding however many addends it has (Knuth's two-sum).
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
    pub fn add(&mut self, addend: f64) {
        let total = self.total + addend;
        let taken = total - self.total;
        self.lost += (self.total - (total - taken)) + (addend - taken);
        self.total = total;
    }

    #[inline]
    pub fn value(self) -> f64 {
        self.total + self.lost
    }
}

pub fn sum(addends: impl IntoIterator<Item = f64>) -> f64 {
    let mut sum = Sum::default();
    addends.into_iter().for_each(|addend| sum.add(addend));
    sum.value()
}
