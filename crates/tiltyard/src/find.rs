//! Finding, among a seed's battles, one that goes a given way.

use tiltyard_engine::Routine;
use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::MAX_STEPS;
use tiltyard_engine::simulate::FailedBattle;
use tiltyard_lang::evaluate::{Evaluator, Halt};
use tiltyard_lang::math::Word;
use tiltyard_lang::suggest::counted;
use tiltyard_lang::{Diagnostic, Type, Value};

use crate::cast::Wanted;
use crate::{Call, Dice, Effort, Error, OddsOptions, Outcome, PlayOptions};

/// A search gives up after this many battles, or this many steps in all.
const MOST_BATTLES: u64 = 10_000_000;
const MOST_STEPS: u64 = 200_000_000;

/// The names that a condition has for how a battle ended. One that is played cannot prove a stalemate: it meets the step limit.
const ENDINGS: [(&str, Outcome); 5] = [
    ("win", Outcome::Win),
    ("loss", Outcome::Loss),
    ("draw", Outcome::Draw),
    ("unfinished", Outcome::Unfinished),
    ("stalemate", Outcome::Unfinished),
];

impl Call {
    /// The number of the first of a seed's battles, from `first` on, of which `condition` holds.
    ///
    /// The condition is Tilt. It can read the tracks, and `win`, `loss`, `draw` and `unfinished`. Of the options it uses
    /// the seed, the step limit, the players, the progress and the way to cancel.
    pub fn find(&self, condition: &str, first: u64, options: &OddsOptions) -> Result<u64, Error> {
        let &OddsOptions { seed, max_steps, .. } = options;
        if self.has_choices() {
            crate::cast::refuse_human(&options.players)?;
            let call = self.cast_as(&OddsOptions { effort: Effort::Usual, ..options.clone() }, Wanted::Picks)?;
            let contest = call.contest();
            let (mut computer, routine) = (contest.computer(), contest.game.routine());
            return self.find_by(condition, first, options, routine, |number| {
                let played = contest.play(&mut computer, &mut Stream::new(seed, number), max_steps);
                let (finished, work) = played.map_err(|_| call.error_in(FailedBattle(number), options))?;
                Ok((finished.map(|(words, _)| words), work))
            });
        }
        let runner = self.playable.without_log()?;
        let mut run = runner.interpreter.start(&[], max_steps);
        self.find_by(condition, first, options, runner.interpreter.routine(), |number| {
            let dice = PlayOptions { max_steps, ..PlayOptions::new(Dice::Seeded { seed, number }) };
            Ok((runner.play_again(&mut run, &dice)?.then(|| run.results.clone()), run.steps()))
        })
    }

    /// `play` gives the words of the result and the tracks of the battle of some number if it finishes, and its steps.
    fn find_by(
        &self,
        condition: &str,
        first: u64,
        options: &OddsOptions,
        Routine { tracks, result, .. }: &Routine,
        mut play: impl FnMut(u64) -> Result<(Option<Vec<Word>>, u64), Error>,
    ) -> Result<u64, Error> {
        let endings = ENDINGS.iter().map(|(name, _)| (*name, Type::Bool));
        let given: Vec<_> = endings.chain(tracks.iter().map(|track| (track.name.as_str(), track.ty.clone()))).collect();
        let test = self.pack.program.condition(condition, &given)?;
        // An unfinished battle has no tracks to test, so it is found only by asking for it.
        let wants_unfinished =
            test.function.reads_argument(|at| ENDINGS.get(at).is_some_and(|(_, it)| *it == Outcome::Unfinished));
        let (mut battles, mut steps) = (0, 0u64);
        while battles < MOST_BATTLES && steps < MOST_STEPS {
            options.go_on()?;
            options
                .progress
                .iter()
                .filter(|_| battles % 4096 == 0)
                .for_each(|progress| progress(battles, MOST_BATTLES));
            let number = first.wrapping_add(battles);
            let (words, own_steps) = play(number)?;
            let is_finished = words.is_some();
            let ended = words.as_ref().map_or(Some(Outcome::Unfinished), |words| {
                (*result == Type::outcome()).then(|| Outcome::RETURNED[words[0] as usize])
            });
            let mut values: Vec<_> = ENDINGS.iter().map(|(_, outcome)| Value::Bool(ended == Some(*outcome))).collect();
            let word = |track: usize| words.as_ref().map_or(0, |words| words[result.size() + track]);
            values.extend(tracks.iter().enumerate().map(|(at, track)| Value::from_word(word(at), &track.ty)));
            let mut evaluator = Evaluator::new(MAX_STEPS, None);
            match evaluator.run(&test.function, values) {
                Ok(holds) if holds.word() != 0 && (is_finished || wants_unfinished) => return Ok(number),
                Err(Halt::Fault(span, fault)) if is_finished => return Err(Error::at(&test.sources, fault.at(span))),
                _ => battles += 1,
            }
            steps = steps.saturating_add(own_steps).saturating_add(MAX_STEPS - evaluator.steps_left);
        }
        let label =
            format!("this held in none of {}, which is the limit of a search", counted(battles as usize, "battle"));
        let diagnostic = Diagnostic::error("no such battle was found").at(test.function.body.span, label);
        let note = format!(
            "`odds` says whether it can happen; to search on, start from battle {}",
            first.wrapping_add(battles)
        );
        Err(Error::at(&test.sources, diagnostic.note(note)))
    }
}
