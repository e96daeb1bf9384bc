//! Pictures, sound and the window.

use std::fs::{self, File};
use std::io::BufReader;

use crate::support::Sandbox;

#[test]
fn the_bell_is_a_tenth_of_a_second_at_about_1_khz() {
    let sandbox = Sandbox::new();
    sandbox.write("bell.bas", "10 PRINT CHR$(7)");
    assert!(sandbox.run(&["replay", "bell.bas", "--wav", "bell.wav"], "").status.success());

    let mut wav = hound::WavReader::open(sandbox.path("bell.wav")).unwrap();
    let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
    let rises: Vec<usize> =
        (1..samples.len()).filter(|&at| samples[at - 1] < 0 && samples[at] >= 0).collect();
    let cycles = rises.len() - 2;
    let seconds = (rises[cycles] - rises[0]) as f64 / f64::from(wav.spec().sample_rate);
    let hertz = cycles as f64 / seconds;
    assert!((900.0..1_050.0).contains(&hertz), "{hertz} Hz");
    assert!((0.09..0.11).contains(&seconds), "{seconds} s");
}

#[test]
fn a_plotted_block_is_in_the_png_at_its_place_and_in_its_colour() {
    let sandbox = Sandbox::new();
    sandbox.write("plot.bas", "10 GR: COLOR= 9: PLOT 2,3: GET K$");
    assert!(sandbox.run(&["replay", "plot.bas", "--png", "plot.png"], "").status.success());

    let mut decoder =
        png::Decoder::new(BufReader::new(File::open(sandbox.path("plot.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = vec![[0; 3]; 560 * 384];
    decoder.read_info().unwrap().next_frame(pixels.as_flattened_mut()).unwrap();
    let orange: Vec<usize> = (0..pixels.len()).filter(|&at| pixels[at] == [255, 106, 60]).collect();
    assert_eq!((orange[0], orange.len()), (3 * 8 * 560 + 2 * 14, 14 * 8));
}

#[test]
fn a_picture_does_not_replace_a_file_of_another_kind() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", "10 END");
    assert!(sandbox.error(&["replay", "game.bas", "--png", "game.bas"]).contains("another kind"));
    assert_eq!(fs::read(sandbox.path("game.bas")).unwrap(), b"10 END");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_window_is_refused_before_anything_is_saved() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["--window"]);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("leave out --window"));
    assert!(!sandbox.path("home").exists());
}
