//! The one clock of a world. Windows only look in on it, so it goes at the same pace however many there are.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tiltyard_games::wild::{Input, STEPS_A_SECOND};

pub const SPEEDS: [u32; 4] = [1, 5, 20, 100];
/// Time that nobody has looked in on is not made up.
const MOST_BEHIND: Duration = Duration::from_millis(300);
/// A window that has not been heard from for so long holds no keys.
const HOLDING: Duration = Duration::from_secs(1);

pub struct Clock {
    pub speed: u32,
    pub is_paused: bool,
    last_look: Option<Instant>,
    /// The part of a step that has come due and has not been taken.
    owed: f64,
    /// What each window holds, and all that any has pressed since the last step.
    held: FxHashMap<u32, (Input, Instant)>,
    pressed: Input,
}

impl Clock {
    pub fn new(is_paused: bool) -> Clock {
        Clock { speed: 1, is_paused, last_look: None, owed: 0.0, held: FxHashMap::default(), pressed: Input::default() }
    }

    /// How long no window has looked in.
    pub fn unwatched(&self, now: Instant) -> Duration {
        self.last_look.map_or(Duration::ZERO, |last| now.saturating_duration_since(last))
    }

    /// Takes what a window is pressing. Gives the steps that have come due, and what is pressed during them.
    pub fn look_in(&mut self, window: u32, input: Input, now: Instant) -> (u64, Input) {
        let passed = if self.is_paused { Duration::ZERO } else { self.unwatched(now).min(MOST_BEHIND) };
        self.last_look = Some(now);
        self.held.insert(window, (input, now));
        self.held.retain(|_, (_, heard)| now.saturating_duration_since(*heard) < HOLDING);
        let all = self.held.values().fold(input, |all, (other, _)| all.and(*other)).and(self.pressed);
        self.owed += passed.as_secs_f64() * STEPS_A_SECOND as f64 * f64::from(self.speed);
        let steps = self.owed.round().max(0.0);
        self.owed -= steps;
        self.pressed = if steps > 0.0 || self.is_paused { Input::default() } else { all };
        (steps as u64, all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_windows_make_it_no_quicker_and_an_idle_one_lets_go_of_no_key() {
        for windows in 1..=4 {
            let (mut clock, start, mut steps) = (Clock::new(false), Instant::now(), 0);
            for look in 0..=100 * windows {
                let input = Input { eat: look % windows == 0, ..Input::default() };
                let (due, pressed) =
                    clock.look_in(look % windows, input, start + Duration::from_millis(100) * look / windows);
                assert!(pressed.eat);
                steps += due;
            }
            assert_eq!(steps, 100);
        }
    }

    #[test]
    fn a_tap_lasts_until_a_step_has_taken_it_and_an_absence_is_not_made_up() {
        let (mut clock, start) = (Clock::new(false), Instant::now());
        let mut look = |millis, attack| {
            let (steps, input) =
                clock.look_in(1, Input { attack, ..Input::default() }, start + Duration::from_millis(millis));
            (steps, input.attack)
        };
        assert_eq!(
            [look(0, false), look(10, true), look(100, false), look(60_100, false)],
            [(0, false), (0, true), (1, true), (3, false)]
        );
    }
}
