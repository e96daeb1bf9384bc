//! Alters the fields of a stored Apple II. If it can still be decoded, it has to run.
//!
//! The input is a byte that picks the DOS and the moment, then the parts program, keys and changes.

#![no_main]

use trapdoor_fuzz::{alter, apple, drive, parts};
use trapdoor_machine::Machine;
use trapdoor_machine::disk::inventory::Inventory;

const STEPS: u64 = 100;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let [program, mut keys, changes] = parts(input);
    let Some(mut machine) = apple::start(program, &[], choice & 1 == 1) else { return };
    drive(&mut machine, u64::from(choice / 2), &mut &[][..]);

    let stored = alter(&apple::store(&machine), changes);
    let Some(mut machine) = apple::restore(&stored) else { return };
    drive(&mut machine, STEPS, &mut keys);
    machine.microseconds();
    machine.disk(1).map(Inventory::of);
});
