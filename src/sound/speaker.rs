//! Live sound. The device is open only while there is something to hear, so a game that waits costs no CPU.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::queue::Queue;

/// The device is closed once it has had nothing new to play for this long.
const LINGER: Duration = Duration::from_secs(2);

/// Plays toggles as they come.
#[derive(Default)]
pub(crate) struct Speaker {
    queue: Queue,
    has_no_device: bool,
}

impl Speaker {
    /// Queues toggles and returns at once. False if nothing can be heard.
    pub(crate) fn play(&mut self, toggles: &[u64]) -> bool {
        self.play_on(super::device::open, toggles)
    }

    /// Drops what has not been heard yet.
    pub(crate) fn hush(&self) {
        self.queue.clear();
    }

    fn play_on<S: 'static>(&mut self, open: fn(&Queue) -> Option<S>, toggles: &[u64]) -> bool {
        if !self.has_no_device && !toggles.is_empty() && !self.queue.push(toggles) {
            self.has_no_device = !(start_device(open, &self.queue) && self.queue.push(toggles));
        }
        !self.has_no_device
    }
}

/// Opens a device on a thread that keeps it until it has been idle for a while.
fn start_device<S: 'static>(open: fn(&Queue) -> Option<S>, queue: &Queue) -> bool {
    let (report, opened) = mpsc::channel();
    let queue = queue.clone();
    thread::spawn(move || {
        let Some(_stream) = open(&queue) else { return };
        let _ = report.send(());
        while !queue.stop_if_idle() {
            thread::sleep(LINGER);
        }
    });
    opened.recv().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A device of 1,000 samples a second, from which the test pulls.
    fn open(queue: &Queue) -> Option<()> {
        queue.start(1_000);
        Some(())
    }

    fn second_of_stereo(queue: &Queue) -> Vec<f32> {
        let mut samples = vec![1.0; 2_000];
        queue.fill(&mut samples, 2);
        samples
    }

    #[test]
    fn a_click_is_heard_on_every_channel_after_the_lead() {
        let mut speaker = Speaker::default();
        assert!(speaker.play_on(open, &[5_000_000]));
        let samples = second_of_stereo(&speaker.queue);
        assert_eq!(samples.iter().position(|&sample| sample != 0.0), Some(120));
        assert_eq!(samples[120], samples[121]);
    }

    #[test]
    fn hush_drops_a_tune() {
        let mut speaker = Speaker::default();
        speaker.play_on(open, &[1_000, 2_000, 3_000]);
        speaker.hush();
        assert_eq!(second_of_stereo(&speaker.queue), [0.0; 2_000]);
    }

    #[test]
    fn a_missing_device_is_looked_for_once() {
        let mut speaker = Speaker::default();
        assert!(!speaker.play_on(|_| None::<()>, &[0]));
        assert!(!speaker.play_on(open, &[0]));
    }

    #[test]
    fn the_device_stays_open_until_the_last_toggle_is_played() {
        let queue = Queue::default();
        open(&queue);
        queue.push(&[0, 1_500_000]);
        for _ in 0..2 {
            second_of_stereo(&queue);
            assert!(!queue.stop_if_idle());
        }
        second_of_stereo(&queue);
        assert!(queue.stop_if_idle());
        assert!(!queue.push(&[0]));
    }
}
