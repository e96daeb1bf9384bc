//! Holds a machine back to the speed of the original, where that is wanted.

use std::time::Duration;

use trapdoor_core::Guest;
use trapdoor_interp::applesoft::inspect::Upcoming;
use trapdoor_machine::Machine;

/// A shorter debt is not worth a sleep.
const SHORTEST_PAUSE: Duration = Duration::from_millis(15);
/// How much of an oversleep is made up.
const SLACK: Duration = Duration::from_millis(30);

/// How fast a machine runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// Delays, slow text and tunes take their time; all else is instant.
    Paced,
    /// Everything takes as long as at 1 MHz.
    Authentic,
    /// Nothing waits.
    Instant,
}

pub(crate) struct Pacer {
    pub speed: Speed,
    /// When the original would have got as far as the machine has.
    due: Duration,
    /// The time that has been charged since the last key.
    pub since_key: Duration,
}

impl Pacer {
    pub(crate) fn new(speed: Speed) -> Self {
        Self { speed, due: Duration::ZERO, since_key: Duration::ZERO }
    }

    /// Few enough steps that a delay cannot come and go between two looks at the screen.
    pub(crate) fn slice(&self, guest: &Guest) -> u64 {
        match guest.apple().map(|apple| apple.upcoming()) {
            _ if self.speed == Speed::Instant => 20_000,
            // About a millisecond.
            Some(Upcoming::Instruction(_)) => 300,
            _ => 16,
        }
    }

    /// The microseconds of the machine's past that should take real time.
    pub(crate) fn clock(&self, guest: &Guest) -> u64 {
        match self.speed {
            Speed::Paced => guest.apple().map_or(0, |apple| apple.idle_microseconds()),
            Speed::Authentic => guest.microseconds(),
            Speed::Instant => 0,
        }
    }

    pub(crate) fn charge(&mut self, microseconds: u64, now: Duration) {
        let time = Duration::from_micros(microseconds);
        if now > self.due + SLACK {
            self.due = now;
        }
        self.due += time;
        self.since_key += time;
    }

    /// How long the machine must stand still.
    pub(crate) fn pause(&self, now: Duration) -> Option<Duration> {
        Some(self.due.saturating_sub(now)).filter(|&pause| pause >= SHORTEST_PAUSE)
    }

    pub(crate) fn skip(&mut self, now: Duration) {
        (self.due, self.since_key) = (now, Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_charges_add_up_and_time_spent_waiting_is_no_credit() {
        let mut pacer = Pacer::new(Speed::Paced);
        let later = Duration::from_secs(60);
        pacer.charge(1_000, later);
        assert_eq!(pacer.pause(later), None);
        (0..99).for_each(|_| pacer.charge(1_000, later));
        assert_eq!(pacer.pause(later), Some(Duration::from_millis(100)));
        pacer.skip(later);
        assert_eq!(pacer.pause(later), None);
    }
}
