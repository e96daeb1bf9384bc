//! Samples for the page to play, a frame's worth at a time.

use trapdoor_media::sound::Waveform;

/// page/sound.js has the same.
const SAMPLE_RATE: u32 = 44_100;
/// A shorter wait for the next toggle, in microseconds, is part of a note. A longer one passes in real time.
const LONGEST_HALF_WAVE: u64 = 50_000;
/// What a frame has beyond this is dropped.
const MOST_SAMPLES: usize = 10 * SAMPLE_RATE as usize;

pub(crate) struct Speaker {
    waveform: Waveform,
    last_toggle: u64,
}

impl Speaker {
    pub(crate) fn new() -> Self {
        Self { waveform: Waveform::new(SAMPLE_RATE), last_toggle: 0 }
    }

    /// The sound from the toggle before these to the last of them.
    pub(crate) fn samples(&mut self, toggles: &[u64]) -> Vec<f32> {
        let (Some(first), Some(&last)) = (toggles.first(), toggles.last()) else { return vec![] };
        let gap = first.checked_sub(std::mem::replace(&mut self.last_toggle, last));
        self.waveform.clear();
        self.waveform.queue(toggles, gap.filter(|&gap| gap < LONGEST_HALF_WAVE).unwrap_or(0));
        let next = || (!self.waveform.is_spent()).then(|| self.waveform.next_sample());
        std::iter::from_fn(next).take(MOST_SAMPLES).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_that_is_cut_into_frames_keeps_its_length() {
        let toggles: Vec<u64> = (0..=1000).map(|edge| 5_000_000 + edge * 1000).collect();
        let mut speaker = Speaker::new();
        let samples: usize = toggles.chunks(20).map(|frame| speaker.samples(frame).len()).sum();
        assert!(samples.abs_diff(SAMPLE_RATE as usize) < 100, "{samples}");
    }
}
