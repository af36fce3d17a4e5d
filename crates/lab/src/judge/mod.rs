//! Runs a claim or a metric, whose numbers are figures that are known only to within an interval.
//!
//! A comparison of two such figures is *clear* if their intervals decide it, and otherwise *doubtful*. An `expect` is
//! run once with the likelier answer to each comparison, and again with the doubtful ones answered the other way: it
//! holds or fails only if every such run agrees. So `a > 60% or b > 60%` holds as soon as either is clear.

mod expect;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::evaluate::{Compared, Condition, Halt, Referee, Turn, run_claim};
use tiltyard_lang::fault::Fault;
use tiltyard_lang::math::{Binary, Comparison, Unary, word};
use tiltyard_lang::suggest::{self, grouped};
use tiltyard_lang::{Ask, Diagnostic, Measured, Query, Span, Trial, Value};

use crate::figure::{Answer, Basis};
use crate::lab::Sampling;
use crate::reading::Reading;
use crate::{Error, Figure, Lab, Result, Unit};
pub use expect::Verdict;
pub(crate) use expect::{Detail, Expected, Seen};

/// What has been found out about each trial, by its fingerprint.
pub(crate) type Memory = FxHashMap<u128, Result<Arc<Reading>>>;

const STEPS: u64 = 10_000_000;
pub(crate) const MOST_MISSES: usize = 100;
const MOST_TRIALS: usize = 250_000;
/// A figure remembers this many of the trials that it comes from.
const MOST_SOURCES: usize = 8;

/// A figure, and the trials that it comes from.
#[derive(Clone)]
pub(crate) struct Traced {
    pub figure: Figure,
    pub sources: Vec<Source>,
    pub has_more_sources: bool,
}

#[derive(Clone)]
pub(crate) struct Source {
    pub trial: Arc<Query>,
    /// Which of the fields of `odds(...)` it is, if it is one.
    pub field: Option<usize>,
}

/// The trials that a doubt rests on.
#[derive(Default)]
pub(crate) struct Doubts {
    pub trials: FxHashMap<u128, Arc<Query>>,
    /// Whether any of the run's trials may be among them.
    pub are_all: bool,
}

pub(crate) struct Judge<'j> {
    lab: &'j Lab,
    pack: &'j Pack,
    query: &'j Query,
    sampling: Sampling,
    memory: &'j mut Memory,
    /// Looked in first, and never added to.
    pub inherited: Option<&'j Memory>,
    /// Set for a run that only collects its trials, so that they can then be read on all threads.
    pub is_gathering: bool,
    /// Every trial that was met, in order.
    pub trials: Vec<Arc<Query>>,
    met: rustc_hash::FxHashSet<u128>,
    pub expected: Vec<Expected>,
    /// If it is wanted: for each of those, whether it is likelier to hold than not, and the comparisons that say so.
    pub comparisons: Option<Vec<(bool, Vec<Seen>)>>,
    /// Which of those still have their explanations.
    detailed: Vec<usize>,
    pub doubts: Doubts,
    /// The first doubtful step outside an `expect`. Whatever followed it may be wrong.
    pub shaky: Option<Span>,
    /// How many of the `expect` lines ran before that.
    pub sound: usize,
    attempt: Option<expect::Attempt>,
    error: Option<Error>,
}

impl Traced {
    fn of(value: &Value) -> Arc<Traced> {
        match value {
            Value::Measured(Measured(traced)) => traced.clone().downcast().expect("only the judge measures"),
            plain => Arc::new(Traced::plain(Figure::given(plain.number().unwrap_or(f64::NAN)))),
        }
    }

    fn plain(figure: Figure) -> Traced {
        Traced { figure, sources: Vec::new(), has_more_sources: false }
    }

    fn value(self) -> Value {
        Value::Measured(Measured(Arc::new(self)))
    }
}

/// Each loop's variable that has a name, with its value.
pub(crate) fn named(claim: &Query, turns: &[Turn]) -> Vec<(String, String)> {
    let values = turns.iter().map(|(local, value)| (claim.function.locals[*local].name.clone(), value.to_string()));
    values.filter(|(name, _)| !name.is_empty()).collect()
}

impl Doubts {
    fn include(&mut self, traced: &Traced) {
        self.are_all |= traced.has_more_sources;
        self.trials.extend(traced.sources.iter().map(|it| (it.trial.fingerprint(), it.trial.clone())));
    }
}

impl<'j> Judge<'j> {
    pub fn new(lab: &'j Lab, pack: &'j Pack, query: &'j Query, sampling: Sampling, memory: &'j mut Memory) -> Self {
        Judge {
            lab,
            pack,
            query,
            sampling,
            memory,
            inherited: None,
            is_gathering: false,
            trials: Vec::new(),
            met: Default::default(),
            expected: Vec::new(),
            comparisons: None,
            detailed: Vec::new(),
            doubts: Doubts::default(),
            shaky: None,
            sound: 0,
            attempt: None,
            error: None,
        }
    }

    /// Runs the claim or the metric, and gives a metric's figure.
    pub fn run(&mut self) -> Result<Figure> {
        let query = self.query;
        let (result, turns) = run_claim(&query.function, self, STEPS);
        let diagnostic = match result {
            Ok(value) => {
                let figure = Traced::of(&value).figure.clone();
                return Ok(match self.shaky {
                    Some(_) => Figure { low: f64::NEG_INFINITY, high: f64::INFINITY, ..self.like_any_trial(figure) },
                    None => figure,
                });
            }
            Err(Halt::Stopped) => return self.error.take().map_or(Ok(Figure::given(f64::NAN)), Err),
            Err(Halt::Fault(span, fault)) => fault.at(span),
            Err(Halt::Unfinished) => Diagnostic::error("this takes too long to run").at(
                query.function.body.span,
                format!(
                    "the limit is {} loop turns and calls, or {} operations, outside what it measures",
                    grouped(STEPS),
                    grouped(tiltyard_lang::limits::WORK)
                ),
            ),
        };
        let values: Vec<String> =
            named(query, &turns).iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let diagnostic =
            if values.is_empty() { diagnostic } else { diagnostic.note(format!("with {}", values.join(", "))) };
        Err(tiltyard::tools::words::error_in_rules(&query.sources, diagnostic).into())
    }

    /// A figure that was chosen by a simulated comparison counts as simulated, whatever it is made of.
    fn like_any_trial(&self, figure: Figure) -> Figure {
        let readings = self.doubts.trials.keys().filter_map(|key| self.reading(*key)?.ok());
        let sample = readings.map(|reading| reading.least_sure_share()).max_by_key(Figure::battles);
        Figure { basis: sample.map_or(figure.basis.clone(), |sample| sample.basis), ..figure }
    }

    pub fn reading(&self, key: u128) -> Option<Result<Arc<Reading>>> {
        self.memory.get(&key).or_else(|| self.inherited?.get(&key)).cloned()
    }

    /// A key that is never written counts as 0, which would let a slip in a name pass for a result.
    fn remark_on_key(&self, reading: &Reading, ask: &Ask) {
        let Ask::Track(track, Some(key @ Value::Text(name))) = ask else { return };
        let is_row = self.pack.program().tables().iter().any(|table| !table.names.named(name).is_empty());
        if let Some(others) = reading.keys_other_than(*track, key).filter(|_| !is_row) {
            let hint =
                suggest::nearest(name, others.iter().map(String::as_str)).map(|it| format!(" Did you mean \"{it}\"?"));
            let track = &self.query.tracks[*track].name;
            self.lab.remark(format!(
                "Nothing was put on `{track}[\"{name}\"]`, so it counts as 0.{}",
                hint.unwrap_or_default()
            ));
        }
    }

    fn remark_on_bound(&self, measured: &Traced, bound: &Traced, span: Span) {
        if measured.figure.unit == Unit::Share
            && measured.sources.len() == 1
            && bound.sources.is_empty()
            && (2.0..=100.0).contains(&bound.figure.value)
        {
            let (place, number) = (self.query.sources.place(span), bound.figure.value);
            self.lab.remark(format!(
                "{place}: a probability is at most 1, but is compared with {number}. Did you mean `{number}%`?"
            ));
        }
    }

    /// Keeps the explanations of the worst misses alone, since a claim may have millions.
    fn keep(&mut self, expected: Expected) {
        self.detailed.extend(expected.detail.is_some().then_some(self.expected.len()));
        self.expected.push(expected);
        if self.detailed.len() >= 10 * MOST_MISSES {
            self.detailed.sort_by(|a, b| self.expected[*a].worse_first(&self.expected[*b]));
            self.detailed.drain(MOST_MISSES..).for_each(|at| self.expected[at].detail = None);
        }
    }

    fn stop(&mut self, error: Error) -> Halt {
        self.error = Some(error);
        Halt::Stopped
    }

    fn doubt_outside(&mut self, span: Span, figures: &[&Traced]) -> std::result::Result<(), Halt> {
        if self.is_gathering {
            // What comes next depends on numbers that are not known yet.
            return Err(Halt::Stopped);
        }
        figures.iter().for_each(|traced| self.doubts.include(traced));
        if self.shaky.is_none() {
            (self.shaky, self.sound) = (Some(span), self.expected.len());
        }
        Ok(())
    }

    /// A result with no value is an error in the claim if it is sure, and otherwise only unknown.
    fn derived(figure: Figure, from: &[&Traced], span: Span, fault: Fault) -> std::result::Result<Value, Halt> {
        let is_sure = |traced: &&Traced| traced.figure.is_tight() && !traced.figure.is_missing();
        if figure.is_missing() && from.iter().all(is_sure) {
            return Err(Halt::Fault(span, fault));
        }
        let mut sources = from.iter().flat_map(|traced| &traced.sources).cloned();
        let kept = sources.by_ref().take(MOST_SOURCES).collect();
        let has_more_sources = sources.next().is_some() || from.iter().any(|traced| traced.has_more_sources);
        Ok(Traced { figure, sources: kept, has_more_sources }.value())
    }
}

impl Referee for Judge<'_> {
    fn measure(&mut self, trial: Trial, ask: Ask) -> std::result::Result<Value, Halt> {
        let trial = trial.into_query(self.query);
        let key = trial.fingerprint();
        if self.met.insert(key) {
            self.trials.push(trial.clone());
        }
        if self.trials.len() > MOST_TRIALS {
            let label = format!("the limit is {} different ones", grouped(MOST_TRIALS as u64));
            let diagnostic = Diagnostic::error("this measures too many battles").at(trial.function.body.span, label);
            return Err(self.stop(Error::at(&trial.sources, diagnostic)));
        }
        let reading = self.reading(key).or_else(|| {
            let reading =
                (!self.is_gathering).then(|| self.lab.read(self.pack, &trial, self.sampling).map(Arc::new))?;
            self.memory.insert(key, reading.clone());
            Some(reading)
        });
        let figures = match reading {
            Some(reading) => {
                let reading = reading.map_err(|error| self.stop(error))?;
                self.remark_on_key(&reading, &ask);
                reading.answer(&ask)
            }
            None => vec![Figure::unknown(0.5, Basis::Open); if ask == Ask::Odds { 5 } else { 1 }],
        };
        let mut values = figures.into_iter().enumerate().map(|(field, figure)| {
            let source = Source { trial: trial.clone(), field: (ask == Ask::Odds).then_some(field) };
            Traced { figure, sources: vec![source], has_more_sources: false }.value()
        });
        Ok(if ask == Ask::Odds { Value::list(values.collect()) } else { values.next().unwrap_or_default() })
    }

    fn unary(&mut self, op: Unary, a: &Value, span: Span) -> std::result::Result<Value, Halt> {
        let a = Traced::of(a);
        Judge::derived(a.figure.unary(op), &[&a], span, Fault::unary(op, word(a.figure.simplest())))
    }

    fn binary(&mut self, op: Binary, a: &Value, b: &Value, span: Span) -> std::result::Result<Value, Halt> {
        let (x, y) = (Traced::of(a), Traced::of(b));
        if let Binary::FloatMin | Binary::FloatMax = op.on_floats() {
            // The very figure is kept where it is plain which is meant, so that it can be traced and found in a list.
            let Answer { is_true: is_less, is_clear, .. } = x.figure.compare(Comparison::AtMost, &y.figure);
            if is_clear && !x.figure.is_missing() && !y.figure.is_missing() {
                return Ok(if is_less == (op.on_floats() == Binary::FloatMin) { a } else { b }.clone());
            }
        }
        let fault = Fault::binary(op.on_floats(), word(x.figure.value), word(y.figure.value));
        Judge::derived(x.figure.binary(op, &y.figure), &[&x, &y], span, fault)
    }

    fn compare(&mut self, Compared { comparison, sides, turns }: Compared) -> std::result::Result<bool, Halt> {
        let [(a, first), (b, second)] = sides;
        let (x, y) = (Traced::of(a), Traced::of(b));
        self.remark_on_bound(&x, &y, first);
        let mut answer = x.figure.compare(comparison, &y.figure);
        match (a, b) {
            // Whole numbers can be too large for a float to tell apart.
            (Value::Int(a), Value::Int(b)) => answer.is_true = comparison.holds(a, b),
            (Value::Measured(_), _) if a == b && !x.figure.is_missing() => {
                answer = Figure::given(0.0).compare(comparison, &Figure::given(0.0));
            }
            _ => {}
        }
        if let Some(attempt) = &mut self.attempt {
            return Ok(attempt.answer(Seen { answer, sides: [(x, first), (y, second)], turns: turns.to_vec() }));
        }
        if !answer.is_clear {
            self.doubt_outside(first, &[&x, &y])?;
        }
        Ok(answer.is_true)
    }

    fn settle(&mut self, number: &Value, span: Span) -> std::result::Result<f64, Halt> {
        let traced = Traced::of(number);
        let figure = &traced.figure;
        if figure.is_surely_missing() {
            let hint = "it is a mean over the battles that finish, and none does".into();
            return Err(Halt::Fault(span, Fault { title: "this number has no value".into(), hint }));
        }
        if !figure.is_tight() && figure.low != figure.high {
            self.doubt_outside(span, &[&traced])?;
        }
        Ok(if figure.is_missing() { 0.0 } else { figure.simplest() })
    }

    fn expect(&mut self, span: Span, turns: &[Turn], condition: Condition) -> std::result::Result<(), Halt> {
        let expected = self.weigh(span, turns, condition)?;
        self.keep(expected);
        Ok(())
    }
}
