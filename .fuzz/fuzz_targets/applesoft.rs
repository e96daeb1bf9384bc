//! Runs a BASIC program. A machine that is stored half-way must go on just as its clone does.
//!
//! The input is a byte that picks the DOS and the half-way point, then the parts program, keys and code.

#![no_main]

use trapdoor_fuzz::{apple, drive, parts};

const STEPS: u64 = 600;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let [program, keys, code] = parts(input);
    let Some(mut machine) = apple::start(program, code, choice & 1 == 1) else { return };
    let (mut first_keys, later_keys) = keys.split_at(keys.len() / 2);
    drive(&mut machine, u64::from(choice), &mut first_keys);
    apple::go_on_both_ways(machine, STEPS, &[first_keys, later_keys].concat());
});
