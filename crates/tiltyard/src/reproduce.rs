//! Plays again an error that the solver or a simulation met, for its message and for dice that a user can give.

use tiltyard_engine::Purpose;
use tiltyard_engine::dice::{Script, Stream};
use tiltyard_engine::simulate::FailedBattle;
use tiltyard_engine::solve::{Budget, Unsolved, solve_unless};
use tiltyard_lang::Diagnostic;

use crate::decision::Pace;
use crate::memory::Fitted;
use crate::{Answer, Call, Dice, Effort, Error, ErrorKind, OddsOptions, PlayOptions};

/// A longer script makes a clumsy command, so a seed is sought first.
const SHORT_SCRIPT: usize = 60;
/// So many of a seed's battles are tried. One that meets the error within a few steps meets it under any higher limit too.
const SEEDS: u64 = 2000;
const FEW_STEPS: u64 = 100_000;

impl Call {
    pub(crate) fn error_in(&self, FailedBattle(number): FailedBattle, options: &OddsOptions) -> Error {
        let &OddsOptions { seed, max_steps, .. } = options;
        let found = match &self.cast.contest {
            Some(_) => return self.error_in_contest(number, options),
            None if !self.has_choices() => self.first_error([self.seeded(seed, number, max_steps)].into_iter()),
            // Here a random player drew from the battle's own dice, so the same number plays another battle.
            None => {
                self.error_with_seed(options).or_else(|| self.error_unmixed(&mut Stream::new(seed, number), max_steps))
            }
        };
        found.unwrap_or_else(not_found)
    }

    /// The error that these answers lead to in the routine that is simulated.
    pub(crate) fn error_after(&self, answers: Vec<Answer>, max_steps: u64) -> Error {
        self.scripted_error(answers, max_steps).unwrap_or_else(not_found)
    }

    fn seeded(&self, seed: u64, number: u64, max_steps: u64) -> PlayOptions {
        let players = self.has_choices().then(|| self.cast.asked.clone());
        PlayOptions { max_steps, players, ..PlayOptions::new(Dice::Seeded { seed, number }) }
    }

    fn error_with_seed(&self, &OddsOptions { seed, max_steps, .. }: &OddsOptions) -> Option<Error> {
        let tries = (0..SEEDS).map(|number| self.seeded(seed, number, max_steps.min(FEW_STEPS)));
        self.first_error(tries).map(|error| with_limit(error, max_steps))
    }

    fn scripted_error(&self, answers: Vec<Answer>, max_steps: u64) -> Option<Error> {
        match self.has_choices() {
            true => self.error_unmixed(&mut Script::new(&answers), max_steps),
            false => {
                self.first_error([PlayOptions { max_steps, ..PlayOptions::new(Dice::Scripted(answers)) }].into_iter())
            }
        }
    }

    /// If only a look-ahead met the error, random players can reach it too, since they take every option at times.
    fn error_in_contest(&self, number: u64, options: &OddsOptions) -> Error {
        let &OddsOptions { seed, max_steps, .. } = options;
        let is_whole = self.cast.contest.as_ref().is_some_and(|contest| contest.from.is_none());
        let at_random = || {
            let call = self.without_thought();
            let options = OddsOptions { effort: Effort::Usual, ..options.clone() };
            call.error_with_seed(&options).or_else(|| call.decide(&options, Pace::Alone, None).err())
        };
        let real = is_whole.then(|| self.play(&self.seeded(seed, number, max_steps)).err()).flatten();
        let ahead = || {
            let contest = self.cast.contest.as_ref()?;
            let span = contest.play(&mut contest.computer(), &mut Stream::new(seed, number), max_steps).err()?;
            let diagnostic =
                Diagnostic::error("the rules can reach an error").at(span, "a player who looked ahead met it here");
            Some(Error::met(
                &self.query.sources,
                diagnostic.note("try smaller numbers, so that it comes sooner"),
                Vec::new(),
            ))
        };
        real.or_else(at_random).or_else(ahead).unwrap_or_else(not_found)
    }

    /// The error that the solver met, with the handiest way to play it.
    pub(crate) fn reachable_error(&self, answers: Option<Vec<Answer>>, options: &OddsOptions) -> Error {
        let is_short = answers.as_ref().is_some_and(|answers| answers.len() <= SHORT_SCRIPT);
        let witness = || {
            let routine = self.routine(Purpose::Witness, None).ok()?;
            match Fitted::new(Budget::LARGE).spend(|budget| solve_unless(&routine, budget, options.cancel.clone())) {
                Err(Unsolved::Fails(answers)) => answers,
                _ => None,
            }
        };
        let scripted = || {
            let answers = answers.or_else(witness)?;
            // The solver has no step limit, so its way to the error may need a higher one.
            let mut limits = std::iter::successors(Some(options.max_steps.max(1)), |limit| limit.checked_mul(10));
            limits.find_map(|max_steps| self.scripted_error(answers.clone(), max_steps))
        };
        (!is_short).then(|| self.error_with_seed(options)).flatten().or_else(scripted).unwrap_or_else(not_found)
    }

    fn first_error(&self, mut tries: impl Iterator<Item = PlayOptions>) -> Option<Error> {
        let is_met = |error: &Error| error.reproduction().is_some();
        if self.has_choices() {
            let call = self.picked_by(&self.cast.asked).ok()?;
            let contest = call.contest();
            let mut computer = contest.computer();
            // Without its log, a battle is far quicker.
            let mut fails = |options: &PlayOptions| {
                let (seed, number) = options.seed();
                contest.play(&mut computer, &mut Stream::new(seed, number), options.max_steps).is_err()
            };
            return tries.find_map(|options| fails(&options).then(|| self.play(&options).err().filter(is_met))?);
        }
        let runner = match self.playable.without_log() {
            Ok(runner) => runner,
            Err(error) => return Some(error),
        };
        let mut run = runner.interpreter.start(&[], 0);
        tries.find_map(|options| runner.play_again(&mut run, &options).err().filter(is_met))
    }
}

/// The same error, to be played again with at least this step limit.
fn with_limit(error: Error, max_steps: u64) -> Error {
    let again = error.reproduction().map(|it| PlayOptions { max_steps: it.max_steps.max(max_steps), ..it.clone() });
    error.reproduced_by(again)
}

fn not_found() -> Error {
    let title = "the rules can reach an error, but the dice that lead to it were not found";
    Error::plain(title, "try smaller numbers, so that it comes sooner").of_kind(ErrorKind::Rules)
}
