//! The one place that decides between solving and simulating.

use std::sync::Mutex;

use tiltyard_engine::game::{BestPlay, Contest, Request};
use tiltyard_engine::solve::{Budget, Culprit, Solution, Unsolved, solve_unless};
use tiltyard_engine::{Purpose, Routine};
use tiltyard_lang::suggest::grouped;
use tiltyard_lang::{Diagnostic, Sources, Span};

use crate::call::Detail;
use crate::memory::Fitted;
use crate::{Call, Effort, Error, OddsOptions};

/// How many others are being measured along with a battle, which bears on what it is worth spending on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// The only one, which gets the whole budget at once.
    Alone,
    /// It gets the large budget only if the usual one is not enough.
    OneOfMany,
    /// Other players for a battle that has been solved. It has no more positions, so it gets the work that they need.
    Again,
    /// One of many that have mostly been too large.
    Hurried,
    /// Nobody has asked for it, so it gets a small budget whatever the effort.
    Unasked,
}

/// How a figure is to be found.
#[expect(clippy::large_enum_variant, reason = "it is taken apart at once")]
pub enum Decision {
    /// With the routine that can read its results.
    Solved(Routine, Solution),
    /// With no reason if a simulation was asked for.
    Simulate(Option<Reason>),
}

/// Why something was not solved.
#[derive(Clone, Debug)]
pub struct Reason {
    /// To follow "because".
    pub text: String,
    /// Whether it used up the budget.
    pub is_too_large: bool,
    /// Whether no budget could help, as when it draws a float.
    pub is_past_any_budget: bool,
}

/// The small budget.
pub const HURRIED: Budget = Budget { work: Budget::USUAL.work / 30, ..Budget::USUAL };

/// Held by one of many while it has the large budget, since two at once could use up the memory.
static LARGE_SOLVE: Mutex<()> = Mutex::new(());

/// Why the solver gave up, and the budget that it had.
pub(crate) type Refusal = (Unsolved, Fitted);

/// Makes an attempt with the budget that the effort and the pace allow, and then perhaps with the large one.
pub(crate) fn within_budget<T>(
    effort: Effort,
    pace: Pace,
    attempt: impl Fn(Budget) -> Result<T, Unsolved>,
) -> Result<T, Refusal> {
    let mut budget = Fitted::new(match (effort, pace) {
        (_, Pace::Unasked) | (Effort::Usual, Pace::Hurried) => HURRIED,
        (Effort::Exact, Pace::Alone) => Budget::LARGE,
        (_, Pace::Again) => Budget { work: 4 * Budget::USUAL.work, ..Budget::USUAL },
        _ => Budget::USUAL,
    });
    let mut solved = budget.spend(&attempt);
    let may_try_harder = effort == Effort::Exact && matches!(pace, Pace::OneOfMany | Pace::Again | Pace::Hurried);
    if may_try_harder && matches!(solved, Err(Unsolved::TooLarge(_) | Unsolved::SlowCycle(_) | Unsolved::TooFine)) {
        let _alone = LARGE_SOLVE.lock();
        budget = Fitted::new(Budget::LARGE);
        solved = budget.spend(&attempt);
    }
    solved.map_err(|unsolved| (unsolved, budget))
}

/// For a build that only plays.
pub(crate) fn left_out(what: &str, remedy: &str) -> Error {
    Error::plain(format!("`tiltyard/play` leaves out {what}"), format!("{remedy} `tiltyard` instead"))
}

impl Reason {
    fn past_any_budget(text: &str) -> Reason {
        Reason { text: text.into(), is_too_large: false, is_past_any_budget: true }
    }
}

impl Call {
    /// Solves it if the effort allows. An error that the solver meets in the rules is given as that.
    pub(crate) fn decide(&self, options: &OddsOptions, pace: Pace, detail: Option<&Detail>) -> Result<Decision, Error> {
        options.go_on()?;
        match options.effort {
            Effort::Simulate(0) => return Err(Error::plain("a simulation needs at least one battle", "try 100000")),
            Effort::Simulate(_) if pace != Pace::Unasked => return Ok(Decision::Simulate(None)),
            _ => {}
        }
        let cancel = || options.cancel.clone();
        let solved = match &self.cast.contest {
            None => {
                let routine = self.routine(detail.map_or(Purpose::Solve, |it| Purpose::Detail(it.track)), detail)?;
                within_budget(options.effort, pace, |budget| solve_unless(&routine, budget, cancel()))
                    .map(|it| (routine, it))
            }
            Some(contest @ Contest { best: Some(best), from, first_pick: None, .. }) if !contest.is_searched() => {
                let refusal = |unsolved| (unsolved, Fitted::new(Budget::USUAL));
                match (from, detail) {
                    (None, None) => best.odds(cancel()).map_err(refusal),
                    (None, Some(detail)) => {
                        let request = Request {
                            detail: Some((detail.track, detail.key.clone())),
                            ..self.request(&self.cast.asked)?
                        };
                        within_budget(options.effort, pace, |budget| {
                            BestPlay::solve(&self.query, &request, budget, cancel())?.odds(cancel())
                        })
                    }
                    (Some(table), None) => best.odds_from(table, cancel()).map_err(refusal),
                    (Some(_), Some(_)) => {
                        return Ok(Decision::Simulate(Some(Reason::past_any_budget(
                            "it starts in the middle of a battle",
                        ))));
                    }
                }
            }
            Some(_) => {
                let reason = self.cast.unsolved.clone().unwrap_or_else(|| Reason::past_any_budget("a player searches"));
                return Ok(Decision::Simulate(Some(reason)));
            }
        };
        match solved {
            Ok((routine, solution)) => Ok(Decision::Solved(routine, solution)),
            Err(refusal) => Ok(Decision::Simulate(Some(self.reason(refusal, options)?))),
        }
    }

    /// Why it was not solved, or the error in the rules that the solver met.
    pub(crate) fn reason(&self, (unsolved, budget): Refusal, options: &OddsOptions) -> Result<Reason, Error> {
        options.go_on()?;
        let sources = &self.query.sources;
        let is_too_large = matches!(unsolved, Unsolved::TooLarge(_) | Unsolved::SlowCycle(_));
        let cut = budget.cut().filter(|_| is_too_large);
        let is_past_any_budget = matches!(unsolved, Unsolved::Continuous(_) | Unsolved::KeyedGoal);
        let reason = match unsolved {
            Unsolved::Fails(answers) => return Err(self.without_thought().reachable_error(answers, options)),
            Unsolved::Runaway(span) => return Err(self.runaway(span)),
            Unsolved::KeyedGoal => {
                "the goal is the total of keys that are set one by one; name one key, or use `+=`".into()
            }
            Unsolved::TooLarge(culprits) => too_many_states(&culprits, sources),
            Unsolved::SlowCycle(states) => format!(
                "{} states lead back to one another, and fights among them go on very long",
                grouped(states as u64)
            ),
            Unsolved::Continuous(span) => format!("`uniform` ({}) can give any float", sources.place(span)),
            Unsolved::TooFine => "it can last so long that the error in its odds cannot be bounded".into(),
        };
        Ok(Reason {
            text: cut.map_or(reason.clone(), |cut| format!("{reason}, and {cut}")),
            is_too_large,
            is_past_any_budget,
        })
    }

    fn runaway(&self, span: Option<Span>) -> Error {
        let goal = self.cast.asked.goal().unwrap_or_default().trim_start_matches('-');
        let diagnostic = Diagnostic::error(format!("the goal `{goal}` can be run up without end"))
            .at(span.unwrap_or(self.query.function.body.span), "this loop can go on for ever, and keep adding to it")
            .note("so there is no best play: give the loop a limit, or choose another goal");
        Error::at(&self.query.sources, diagnostic)
    }
}

/// Says what multiplies the states, and what would help with the worst of it.
fn too_many_states(culprits: &[Culprit], sources: &Sources) -> String {
    let Some(worst) = culprits.first() else { return "there are too many states".into() };
    let each = culprits.iter().map(|culprit| {
        let first_line = || sources.text(culprit.span).lines().next().unwrap_or_default();
        let values = grouped(culprit.values());
        let takes = match culprit.items() {
            None => format!("takes {values} values or more"),
            Some(1) => format!("has an item that takes {values} values or more"),
            Some(items) => format!("has {items} items of about {values} values each"),
        };
        let (name, place) = (culprit.name.as_deref().unwrap_or_else(first_line), sources.place(culprit.span));
        format!("`{name}` ({place}) {takes}")
    });
    let help = match (worst.is_float, worst.items(), &worst.name) {
        (true, ..) => "whole numbers would take fewer",
        (_, Some(2..), _) => "shorter lists would help, and so would never reading one by position",
        (.., None) => "fewer faces would help",
        _ => "smaller numbers would help, or a `track` for what is only measured",
    };
    let multiply = if culprits.len() > 1 { ", and these multiply" } else { "" };
    format!("there are too many states: {}{multiply}; {help}", each.collect::<Vec<_>>().join(", "))
}
