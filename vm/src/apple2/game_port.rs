//! The game port: paddle timers and buttons, and a joystick that the arrow keys push.
//!
//! The joystick follows from the keys that are pressed and from the machine's own clock, so a
//! recording needs nothing more. A terminal does not tell when a key is let go, so the stick
//! returns to the centre by itself unless the key repeats.

use serde::{Deserialize, Serialize};

use super::Apple2;
use super::key;

const CENTRE: u8 = 128;
const CYCLES_PER_UNIT: u64 = 11;
/// A little longer than a keyboard takes to start repeating.
const FIRST_HOLD: u64 = 550_000;
/// A little longer than it takes between repeats.
const REPEATED_HOLD: u64 = 150_000;
const BUTTON_HOLD: u64 = 200_000;
/// A program that has not read the paddles for this long has no use for a joystick.
const LONGEST_DISUSE: u64 = 2_000_000;

/// A direction or a button that is held until some cycle.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Hold {
    value: u8,
    until: u64,
}

/// What is plugged in, and the timers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GamePort {
    /// Whether keys push the stick. Without that, the paddles rest and the buttons are up.
    pub has_joystick: bool,
    /// When the timers were last started.
    started: Option<u64>,
    axes: [Hold; 2],
    buttons: [Hold; 2],
}

impl GamePort {
    fn position(&self, paddle: u8, now: u64) -> u8 {
        let held = self.axes.get(usize::from(paddle)).filter(|hold| now < hold.until);
        held.map_or(CENTRE, |hold| hold.value)
    }

    pub(super) fn start_timers(&mut self, now: u64) {
        self.started = Some(now);
    }

    /// The input at $C060 plus a number: the cassette, three buttons, four timers.
    pub(super) fn input(&self, number: u8, now: u64) -> bool {
        match number {
            1 | 2 => now < self.buttons[usize::from(number - 1)].until,
            4.. => self.started.is_some_and(|started| {
                // The stick's travel reaches past what a program counts to.
                let units = match self.position(number - 4, now) {
                    u8::MAX => 300,
                    position => position.into(),
                };
                now.wrapping_sub(started) < CYCLES_PER_UNIT * units
            }),
            _ => false,
        }
    }

    /// Lets a key push the stick or a button, if the program is reading the paddles.
    pub(super) fn note_key(&mut self, pressed: u8, now: u64) {
        let is_read = self.started.is_some_and(|at| now.wrapping_sub(at) < LONGEST_DISUSE);
        let (hold, value, time) = match pressed {
            _ if !self.has_joystick || !is_read => return,
            key::LEFT => (&mut self.axes[0], 0, FIRST_HOLD),
            key::RIGHT => (&mut self.axes[0], u8::MAX, FIRST_HOLD),
            key::UP => (&mut self.axes[1], 0, FIRST_HOLD),
            key::DOWN => (&mut self.axes[1], u8::MAX, FIRST_HOLD),
            key::SPACE => (&mut self.buttons[0], 1, BUTTON_HOLD),
            key::RETURN => (&mut self.buttons[1], 1, BUTTON_HOLD),
            _ => return,
        };
        let is_repeat = now < hold.until && hold.value == value;
        let time = if is_repeat { REPEATED_HOLD } else { time };
        *hold = Hold { value, until: now.wrapping_add(time) };
    }
}

impl Apple2 {
    /// PREAD: where a paddle stands.
    pub fn paddle(&mut self, number: u8) -> u8 {
        self.game_port.start_timers(self.clock.cycles);
        self.game_port.position(number, self.clock.cycles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paddles_after_left(has_joystick: bool, cycles: u64) -> [u8; 2] {
        let mut apple = Apple2::default();
        apple.game_port.has_joystick = has_joystick;
        apple.paddle(0);
        apple.press(key::LEFT);
        apple.clock.spend(cycles);
        [apple.paddle(0), apple.paddle(1)]
    }

    #[test]
    fn an_arrow_pushes_the_stick_for_a_while() {
        assert_eq!(paddles_after_left(true, 1000), [0, CENTRE]);
        assert_eq!(paddles_after_left(true, FIRST_HOLD), [CENTRE; 2]);
        assert_eq!(paddles_after_left(false, 1000), [CENTRE; 2]);
    }

    #[test]
    fn space_is_no_button_to_a_program_that_leaves_the_paddles_alone() {
        let mut port = GamePort { has_joystick: true, ..GamePort::default() };
        port.note_key(key::SPACE, 0);
        assert!(!port.input(1, 1));
        port.start_timers(1);
        port.note_key(key::SPACE, 2);
        assert!(port.input(1, 3));
    }

    #[test]
    fn a_timer_runs_for_eleven_cycles_a_unit() {
        let mut port = GamePort::default();
        port.start_timers(100);
        assert_eq!([port.input(4, 1507), port.input(4, 1508)], [true, false]);
    }
}
