//! Sound from the toggles of the speaker.

mod waveform;

use std::io::Cursor;

pub use waveform::Waveform;

const SAMPLE_RATE: u32 = 44_100;
/// Half an hour, which is 159 MB.
const MOST_SAMPLES: usize = 30 * 60 * SAMPLE_RATE as usize;
/// No more toggles than this are worth collecting for a file: no pitch above half the sample rate is heard.
pub const MOST_TOGGLES: usize = MOST_SAMPLES;
/// A twentieth of a second, in which the last click dies away.
const TAIL_SAMPLES: u32 = SAMPLE_RATE / 20;

/// A WAV file (16-bit mono) of the speaker, from its first toggle to its last.
pub fn wav(toggles: &[u64]) -> Vec<u8> {
    let mut waveform = Waveform::new(SAMPLE_RATE);
    waveform.queue(toggles, 0);
    let mut tail = 0..TAIL_SAMPLES;
    let samples = std::iter::from_fn(|| {
        (!waveform.is_spent() || tail.next().is_some()).then(|| waveform.next_sample())
    });

    let sample_format = hound::SampleFormat::Int;
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format,
    };
    let mut file = Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut file, format).and_then(|mut writer| {
        for sample in samples.take(MOST_SAMPLES) {
            writer.write_sample((sample * f32::from(i16::MAX)) as i16)?;
        }
        writer.finalize()
    });
    written.expect("the format is valid, and memory takes any write");
    file.into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(toggles: &[u64]) -> Vec<i16> {
        hound::WavReader::new(Cursor::new(wav(toggles)))
            .unwrap()
            .samples()
            .map(Result::unwrap)
            .collect()
    }

    #[test]
    fn a_tone_has_the_pitch_of_its_toggles() {
        for hertz in [110, 440, 1_000, 4_186] {
            let toggles: Vec<u64> =
                (0..4 * hertz).map(|edge| 5_000_000 + edge * 500_000 / hertz).collect();
            let samples = samples(&toggles);
            let second = &samples[4_000..][..SAMPLE_RATE as usize];
            let cycles =
                second.windows(2).filter(|pair| pair[0] <= 0 && pair[1] > 0).count() as u64;
            assert!(cycles.abs_diff(hertz) <= 1, "{cycles} Hz for {hertz}");
        }
    }

    #[test]
    fn a_run_with_no_toggles_is_a_moment_of_silence() {
        assert_eq!(samples(&[]), vec![0; TAIL_SAMPLES as usize]);
    }
}
