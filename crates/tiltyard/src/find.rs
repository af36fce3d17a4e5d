//! Finding, among a seed's battles, one that goes a given way.

use tiltyard_engine::Routine;
use tiltyard_engine::dice::Stream;
use tiltyard_engine::play::MAX_STEPS;
use tiltyard_engine::simulate::FailedBattle;
use tiltyard_lang::evaluate::{Evaluator, Halt};
use tiltyard_lang::math::Word;
use tiltyard_lang::suggest::counted;
use tiltyard_lang::{Diagnostic, Query, Type, Value};

use crate::cast::Wanted;
use crate::{Call, Dice, Effort, Error, OddsOptions, Outcome, PlayOptions};

/// A search gives up after this many battles, or this many steps in all.
const MOST_BATTLES: u64 = 10_000_000;
const MOST_STEPS: u64 = 200_000_000;

/// After this many battles or steps, it asks the solver whether there is anything to find.
const BEFORE_ASKING: (u64, u64) = (200, 1_000_000);
/// A whole search would find what is this rare once in a thousand tries.
const TOO_RARE: f64 = 1e-10;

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
        let not_found =
            |label: String| Diagnostic::error("no such battle was found").at(test.function.body.span, label);
        // The solver has no step limit, so it cannot say how many battles are only too long.
        let (mut battles, mut steps, mut has_asked) = (0, 0u64, wants_unfinished);
        while battles < MOST_BATTLES && steps < MOST_STEPS {
            options.go_on()?;
            if !has_asked && (battles >= BEFORE_ASKING.0 || steps >= BEFORE_ASKING.1) {
                has_asked = true;
                if let Some(chance) = self.highest_chance(&test, options).filter(|chance| *chance < TOO_RARE) {
                    let odds = if chance == 0.0 { "0%" } else { "under one in ten billion" };
                    let diagnostic = not_found(format!("the exact chance of this is {odds}"));
                    return Err(Error::at(&test.sources, diagnostic.note("ask for another ending, or change a side")));
                }
            }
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
        let note = format!(
            "`odds` says whether it can happen; to search on, start from battle {}",
            first.wrapping_add(battles)
        );
        Err(Error::at(&test.sources, not_found(label).note(note)))
    }

    /// The most that the chance of a condition can be, judged by the endings that it could hold of.
    fn highest_chance(&self, test: &Query, options: &OddsOptions) -> Option<f64> {
        let reads_tracks = test.function.reads_argument(|at| at >= ENDINGS.len());
        let may_hold = |ended: Outcome| {
            let endings = ENDINGS.iter().map(|(_, outcome)| Value::Bool(ended == *outcome));
            let tracks = &test.function.locals[ENDINGS.len()..test.function.arguments];
            let values = endings.chain(tracks.iter().map(|track| Value::from_word(0, &track.ty))).collect();
            !Evaluator::new(MAX_STEPS, None).run(&test.function, values).is_ok_and(|holds| holds.word() == 0)
        };
        let intervals = (!reads_tracks).then(|| self.intervals_if_cheap(options))??;
        Some(
            intervals
                .each()
                .iter()
                .filter(|(outcome, _)| Outcome::RETURNED.contains(outcome) && may_hold(*outcome))
                .map(|(_, (_, most))| most)
                .sum(),
        )
    }
}
