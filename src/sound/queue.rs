//! The toggles that are on their way to the device.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use trapdoor_media::sound::Waveform;

/// How far the sound trails the guest, in microseconds, so that a tune made in slices has no gaps.
const LEAD: u64 = 60_000;
/// Toggles past this many are dropped: a guest at full speed makes them far faster than they are played.
const MOST_QUEUED: usize = 100_000;

/// What the game and the device's thread share: `None` while the device is closed.
#[derive(Clone, Default)]
pub(super) struct Queue(Arc<Mutex<Option<Playing>>>);

struct Playing {
    waveform: Waveform,
    /// Whether the device has taken any toggle, or been given one, since the last look.
    was_busy: bool,
}

impl Queue {
    pub(super) fn start(&self, sample_rate: u32) {
        *self.lock() = Some(Playing { waveform: Waveform::new(sample_rate), was_busy: true });
    }

    /// Fills a device's buffer, in which each sample stands once for every channel.
    pub(super) fn fill(&self, samples: &mut [f32], channels: usize) {
        let mut playing = self.lock();
        let Some(playing) = playing.as_mut() else { return samples.fill(0.0) };
        playing.was_busy |= !playing.waveform.is_spent();
        for frame in samples.chunks_mut(channels) {
            frame.fill(playing.waveform.next_sample());
        }
    }

    /// False if the device is closed.
    pub(super) fn push(&self, toggles: &[u64]) -> bool {
        let mut playing = self.lock();
        let Some(playing) = playing.as_mut() else { return false };
        let room = MOST_QUEUED.saturating_sub(playing.waveform.queued());
        playing.was_busy |= playing.waveform.is_spent();
        playing.waveform.queue(&toggles[..toggles.len().min(room)], LEAD);
        true
    }

    pub(super) fn clear(&self) {
        self.lock().iter_mut().for_each(|playing| playing.waveform.clear());
    }

    pub(super) fn stop_if_idle(&self) -> bool {
        let mut playing = self.lock();
        playing.take_if(|playing| !std::mem::take(&mut playing.was_busy));
        playing.is_none()
    }

    fn lock(&self) -> MutexGuard<'_, Option<Playing>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
