//! The dice stream, which must never change (`docs/dice.md` is its specification), scripted dice, and a host's own.

use std::fmt;

use tiltyard_lang::draws::DiceSource;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
pub(crate) const STEP: u64 = 0x2d35_8dcc_aa6c_78a5;
const INVERSE_STEP: u64 = 0x32e25c49d2beaf2d;
const _: () = assert!(STEP.wrapping_mul(INVERSE_STEP) == 1);
pub(crate) const FLIP: u64 = 0x8bb8_4b93_962e_acc9;
/// 2^-53, the gap between the fractions that a draw can give.
pub(crate) const GRAIN: f64 = 1.0 / (1u64 << 53) as f64;

/// The dice of one battle: wyrand, started from a SplitMix64 mix of the seed and the battle's number.
#[derive(Clone, Debug)]
pub struct Stream {
    pub(crate) state: u64,
}

fn split_mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

impl Stream {
    #[inline]
    pub fn new(seed: u64, number: u64) -> Stream {
        let start = split_mix(seed.wrapping_add(GOLDEN));
        Stream { state: split_mix(start.wrapping_add(number.wrapping_add(1).wrapping_mul(GOLDEN))) }
    }

    #[inline(always)]
    pub fn step(&mut self) -> u64 {
        self.state = self.state.wrapping_add(STEP);
        let wide = u128::from(self.state) * u128::from(self.state ^ FLIP);
        wide as u64 ^ (wide >> 64) as u64
    }

    /// How many steps it has taken since it was `start`.
    #[inline]
    pub(crate) fn steps_since(&self, start: &Stream) -> u64 {
        self.state.wrapping_sub(start.state).wrapping_mul(INVERSE_STEP)
    }

    /// A number below `count`.
    #[inline(always)]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.step()) * count as u128) >> 64) as usize
    }

    #[inline(always)]
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.step() >> 11) as i64 as f64 * GRAIN
    }
}

/// A `chance` of this operand holds if its fraction has fewer grains than this.
pub(crate) fn grains_below(operand: i64) -> u64 {
    (tiltyard_lang::draws::probability(operand) / GRAIN).ceil() as u64
}

/// The index that a fraction from 0 to 1 lands on, among valid weights.
pub(crate) fn weighted_index(weights: &[f64], fraction: f64) -> usize {
    let target = fraction * weights.iter().sum::<f64>();
    let mut so_far = 0.0;
    let passed = weights.iter().position(|weight| {
        so_far += weight;
        target < so_far
    });
    passed.or_else(|| weights.iter().rposition(|weight| *weight > 0.0)).unwrap_or(0)
}

impl DiceSource for Stream {
    #[inline(always)]
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        let count = u128::from(high.abs_diff(low)) + 1;
        Ok(low.wrapping_add(((u128::from(self.step()) * count) >> 64) as i64))
    }

    #[inline(always)]
    fn chance(&mut self, probability: f64) -> Result<bool, String> {
        Ok(self.fraction() < probability)
    }

    #[inline(always)]
    fn pick(&mut self, count: i64) -> Result<i64, String> {
        self.roll(0, count - 1)
    }

    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String> {
        Ok(weighted_index(weights, self.fraction()))
    }

    fn uniform(&mut self, low: f64, high: f64) -> Result<f64, String> {
        Ok(low + (high - low) * self.fraction())
    }
}

/// One draw's answer in a script.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// A die's face or a `pick`'s index.
    Whole(i64),
    /// A `chance`'s answer.
    Truth(bool),
    /// A `uniform`'s value.
    Fraction(f64),
}

impl std::str::FromStr for Answer {
    type Err = ();
    fn from_str(text: &str) -> Result<Answer, ()> {
        let fraction = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Answer::Fraction);
        text.parse().map(Answer::Whole).or(text.parse().map(Answer::Truth)).ok().or(fraction).ok_or(())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Answer::Whole(number) => number.fmt(f),
            Answer::Truth(truth) => truth.fmt(f),
            Answer::Fraction(number) => write!(f, "{number:?}"),
        }
    }
}

/// Dice that give chosen answers, and refuse one that the draw could not have given.
pub struct Script<'a> {
    answers: &'a [Answer],
    used: usize,
    /// Whether the script was at fault, and not the rules.
    pub has_refused: bool,
}

impl<'a> Script<'a> {
    pub fn new(answers: &'a [Answer]) -> Self {
        Script::after(answers, 0)
    }

    /// One that has given so many of its answers already.
    pub fn after(answers: &'a [Answer], used: usize) -> Self {
        Script { answers, used, has_refused: false }
    }

    pub fn unused(&self) -> &'a [Answer] {
        &self.answers[self.used..]
    }

    fn answer<T>(&mut self, wanted: impl Fn() -> String, read: impl Fn(Answer) -> Option<T>) -> Result<T, String> {
        let count = self.used + 1;
        let Some(&answer) = self.answers.get(self.used) else {
            self.has_refused = true;
            return Err(format!("the scripted dice ran out: draw {count} needs {}", wanted()));
        };
        self.used = count;
        read(answer).ok_or_else(|| {
            self.has_refused = true;
            format!("scripted draw {count} is {answer}, but it must be {}", wanted())
        })
    }

    fn whole(&mut self, wanted: impl Fn() -> String, allows: impl Fn(i64) -> bool) -> Result<i64, String> {
        self.answer(wanted, |answer| match answer {
            Answer::Whole(number) if allows(number) => Some(number),
            _ => None,
        })
    }
}

impl DiceSource for Script<'_> {
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        self.whole(|| format!("a whole number from {low} to {high}"), |number| (low..=high).contains(&number))
    }

    fn chance(&mut self, probability: f64) -> Result<bool, String> {
        let wanted = || match probability {
            0.0 => "`false`, since the chance is 0%".into(),
            1.0 => "`true`, since the chance is 100%".into(),
            _ => "`true` or `false`".into(),
        };
        self.answer(wanted, |answer| match answer {
            Answer::Truth(truth) if probability != f64::from(!truth) => Some(truth),
            _ => None,
        })
    }

    fn pick(&mut self, count: i64) -> Result<i64, String> {
        self.whole(|| format!("an index from 0 to {}", count - 1), |index| (0..count).contains(&index))
    }

    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String> {
        let wanted = || format!("an index from 0 to {} whose weight is above 0", weights.len() - 1);
        self.whole(wanted, |index| weights.get(index as usize).is_some_and(|weight| *weight > 0.0))
            .map(|index| index as usize)
    }

    fn uniform(&mut self, low: f64, high: f64) -> Result<f64, String> {
        self.answer(
            || format!("a number from {low} to {high}"),
            |answer| {
                let number = match answer {
                    Answer::Whole(number) => number as f64,
                    Answer::Fraction(number) => number,
                    Answer::Truth(_) => return None,
                };
                (low..=high).contains(&number).then_some(number)
            },
        )
    }
}

/// A host's own dice. Every kind of draw is made of its rolls, and the answers are kept as a script.
pub struct Hosted<'r> {
    roll: &'r mut dyn FnMut(i64, i64) -> i64,
    /// `None` once there are too many to keep.
    pub script: Option<Vec<Answer>>,
    /// Whether the host's roll was at fault, and not the rules.
    pub has_refused: bool,
}

const LONGEST_SCRIPT: usize = 1_000_000;

impl<'r> Hosted<'r> {
    pub fn new(roll: &'r mut dyn FnMut(i64, i64) -> i64) -> Self {
        Hosted { roll, script: Some(Vec::new()), has_refused: false }
    }

    fn ask(&mut self, low: i64, high: i64) -> Result<i64, String> {
        let rolled = (self.roll)(low, high);
        self.has_refused = !(low..=high).contains(&rolled);
        match self.has_refused {
            true => Err(format!("the host's dice gave {rolled} for a roll from {low} to {high}")),
            false => Ok(rolled),
        }
    }

    /// Two rolls, so that a generator of 32 bits is enough.
    fn fraction(&mut self) -> Result<f64, String> {
        Ok(((self.ask(0, (1 << 26) - 1)? << 27) + self.ask(0, (1 << 27) - 1)?) as f64 * GRAIN)
    }

    fn noted<T: Copy>(&mut self, answer: T, noted: fn(T) -> Answer) -> T {
        self.script.take_if(|script| script.len() == LONGEST_SCRIPT);
        self.script.iter_mut().for_each(|script| script.push(noted(answer)));
        answer
    }
}

impl DiceSource for Hosted<'_> {
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        self.ask(low, high).map(|face| self.noted(face, Answer::Whole))
    }

    fn chance(&mut self, probability: f64) -> Result<bool, String> {
        self.fraction().map(|fraction| self.noted(fraction < probability, Answer::Truth))
    }

    fn pick(&mut self, count: i64) -> Result<i64, String> {
        self.roll(0, count - 1)
    }

    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String> {
        let index = weighted_index(weights, self.fraction()?);
        Ok(self.noted(index as i64, Answer::Whole) as usize)
    }

    fn uniform(&mut self, low: f64, high: f64) -> Result<f64, String> {
        self.fraction().map(|fraction| self.noted(low + (high - low) * fraction, Answer::Fraction))
    }
}

/// Some dice, with a script of what they have given.
pub struct NotedDice<D> {
    pub dice: D,
    pub answers: Vec<Answer>,
}

impl<D> NotedDice<D> {
    fn note<T: Copy>(&mut self, drawn: Result<T, String>, answer: fn(T) -> Answer) -> Result<T, String> {
        drawn.inspect(|drawn| self.answers.push(answer(*drawn)))
    }
}

impl<D: DiceSource> DiceSource for NotedDice<D> {
    fn roll(&mut self, low: i64, high: i64) -> Result<i64, String> {
        let drawn = self.dice.roll(low, high);
        self.note(drawn, Answer::Whole)
    }

    fn chance(&mut self, probability: f64) -> Result<bool, String> {
        let drawn = self.dice.chance(probability);
        self.note(drawn, Answer::Truth)
    }

    fn pick(&mut self, count: i64) -> Result<i64, String> {
        self.roll(0, count - 1)
    }

    fn weighted(&mut self, weights: &[f64]) -> Result<usize, String> {
        let drawn = self.dice.weighted(weights);
        self.note(drawn, |index| Answer::Whole(index as i64))
    }

    fn uniform(&mut self, low: f64, high: f64) -> Result<f64, String> {
        let drawn = self.dice.uniform(low, high);
        self.note(drawn, Answer::Fraction)
    }
}
