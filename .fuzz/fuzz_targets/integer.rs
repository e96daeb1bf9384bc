//! Runs a program in Integer BASIC, given as a listing or as tokens. Either comes back from text byte for
//! byte, and a machine that is stored half-way must go on just as its clone does.
//!
//! The input is a byte that picks the half-way point, then the parts program and keys.

#![no_main]

use trapdoor_fuzz::{apple, drive, parts};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::integer::listing::Program;
use trapdoor_machine::disk::dos33;

const STEPS: u64 = 600;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let [program, keys] = parts(input);
    let listed = Program::from_listing(&String::from_utf8_lossy(program));
    let program = listed.unwrap_or_else(|_| Program::from_tokenized(program));
    let listing = program.to_listing();
    assert_eq!(Program::from_listing(&listing).as_ref(), Ok(&program), "{listing}");

    let Ok(mut machine) = Applesoft::run_integer_program(&program, dos33::empty_disk()) else {
        return;
    };
    let (mut first_keys, later_keys) = keys.split_at(keys.len() / 2);
    drive(&mut machine, u64::from(choice), &mut first_keys);
    if let Some(seen) = machine.integer() {
        let _ = (seen.statement(), seen.frames().count(), seen.variables().count());
        let _ = seen.value_of_expression(&String::from_utf8_lossy(later_keys));
    }
    apple::go_on_both_ways(machine, STEPS, &[first_keys, later_keys].concat());
});
