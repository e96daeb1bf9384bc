//! The Apple II's speaker: a cone that each toggle throws to its other side, and that drifts back to rest.

use std::collections::VecDeque;

/// Half the height of a square wave, out of 1. The first edge after a silence is twice this.
const VOLUME: f64 = 0.2;
/// The time constant, in microseconds, of the cone's return to rest.
const SETTLING: f64 = 4_000.0;
/// A longer silence is cut to this many microseconds.
const LONGEST_REST: f64 = 2e6;

/// Turns the times of toggles into an endless run of samples between -1 and 1.
#[derive(Debug)]
pub struct Waveform {
    /// Microseconds a sample.
    period: f64,
    toggles: VecDeque<u64>,
    /// Where the next sample begins, by the guest's clock.
    now: f64,
    side: f64,
    /// The recent mean of `side`, which makes no sound.
    rest: f64,
}

impl Waveform {
    /// A speaker at rest, sampled this often a second.
    pub fn new(sample_rate: u32) -> Self {
        Self {
            period: 1e6 / f64::from(sample_rate),
            toggles: VecDeque::new(),
            now: 0.0,
            side: -1.0,
            rest: -1.0,
        }
    }

    /// Queues toggles. After a silence, the first is heard `lead` microseconds from now.
    pub fn queue(&mut self, toggles: &[u64], lead: u64) {
        if let (Some(&first), true) = (toggles.first(), self.is_spent()) {
            self.now = first as f64 - lead as f64;
        }
        self.toggles.extend(toggles);
    }

    /// How many toggles are still to be played.
    pub fn queued(&self) -> usize {
        self.toggles.len()
    }

    /// Drops what is still to be played.
    pub fn clear(&mut self) {
        self.toggles.clear();
    }

    /// Whether every toggle has been played.
    pub fn is_spent(&self) -> bool {
        self.toggles.is_empty()
    }

    /// Moves on by one sample.
    pub fn next_sample(&mut self) -> f32 {
        if let Some(&next) = self.toggles.front() {
            self.now = self.now.clamp(next as f64 - LONGEST_REST, next as f64);
        }
        // The mean over the sample keeps the pitch true when an edge falls between two samples.
        let end = self.now + self.period;
        let mut area = 0.0;
        while let Some(toggle) =
            self.toggles.pop_front_if(|toggle| (self.now..end).contains(&(*toggle as f64)))
        {
            area += self.side * (toggle as f64 - self.now);
            self.now = toggle as f64;
            self.side = -self.side;
        }
        let level = (area + self.side * (end - self.now)) / self.period;
        self.now = end;
        self.rest += (level - self.rest) * self.period / SETTLING;
        ((level - self.rest) * VOLUME) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(toggles: &[u64]) -> Vec<f32> {
        let mut waveform = Waveform::new(10_000);
        waveform.queue(toggles, 0);
        std::iter::from_fn(|| (!waveform.is_spent()).then(|| waveform.next_sample())).collect()
    }

    #[test]
    fn a_click_dies_away() {
        let samples = play(&[0, 100_000]);
        assert!(samples[0] > 0.3 && samples[900].abs() < 1e-6);
    }

    #[test]
    fn a_short_rest_is_kept_and_a_long_one_is_cut() {
        assert_eq!(play(&[7_000_000, 7_500_000]).len(), 5_001);
        assert_eq!(play(&[0, 3_600_000_000]).len(), 20_002);
    }

    #[test]
    fn a_clock_that_an_undo_turned_back_goes_on_playing() {
        assert_eq!(play(&[9_000_000, 1_000, 2_000]).len(), 12);
    }
}
