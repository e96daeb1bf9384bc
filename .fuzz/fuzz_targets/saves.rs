//! Loads the input as a saved game, a recording and a key file, and runs what it holds.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| trapdoor_play::fuzzing::load(input));
