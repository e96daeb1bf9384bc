//! The default output device, through cpal.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
#[cfg(not(any(target_os = "macos", windows)))]
use trapdoor_alsa::cpal;

use super::queue::Queue;

/// Plays the queue until the stream is dropped. `None` if there is no device, or it refuses.
pub(super) fn open(queue: &Queue) -> Option<cpal::Stream> {
    #[cfg(not(any(target_os = "macos", windows)))]
    trapdoor_alsa::silence_errors();
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?.config();
    let channels = usize::from(config.channels);
    queue.start(config.sample_rate);
    let queue = queue.clone();
    let fill = move |samples: &mut [f32], _: &_| queue.fill(samples, channels);
    // A device that is unplugged falls silent, and the next sound looks for another.
    let stream = device.build_output_stream(config, fill, drop, None).ok()?;
    stream.play().ok()?;
    Some(stream)
}
