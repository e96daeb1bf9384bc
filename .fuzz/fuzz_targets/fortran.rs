//! Compiles and runs FORTRAN.
//!
//! The input is a byte that picks the settings, then the parts source, keys and included file.

#![no_main]

use std::sync::Arc;

use trapdoor_fuzz::{drive, parts};
use trapdoor_interp::fortran::{Dialect, Fortran, Launch, Library, Program, Settings};
use trapdoor_machine::console::Teletype;
use trapdoor_machine::pdp11::Files;

const STEPS: u64 = 500;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let chosen = |bit: u8| choice >> bit & 1 == 1;
    let [source, mut keys, included] = parts(input);
    use Dialect::{Dec, F77, Ibm, Pdp10, Unix, Vax};
    let small = if chosen(1) { Dec } else { F77 };
    let settings = Settings {
        long_integers: chosen(0),
        dialect: [small, small, small, small, Pdp10, Vax, Unix, Ibm][usize::from(choice >> 5)],
        carriage_control: chosen(2),
        libraries: [Library::UnixRandom, Library::DungeonPipes][..usize::from(chosen(3)) * 2]
            .to_vec(),
        ..Settings::default()
    };
    let read = |name: &str| Ok(if name == "main.F" { source } else { included }.to_vec());
    let Ok(program) = Program::compile(&["main.F".to_owned()], None, &read, settings) else {
        return;
    };
    let launch =
        Launch { name: "main".into(), program: Arc::new(program), arguments: vec![], seconds: 0 };
    let teletype = Teletype::new(chosen(4), 40);
    let Ok(mut machine) = Fortran::new(vec![launch], Files::default(), teletype) else { return };
    drive(&mut machine, STEPS, &mut keys);
    machine.end_input();
    drive(&mut machine, STEPS, &mut keys);
    // What a debugger shows of wherever the program got to.
    for frame in 0..machine.frames().len().min(2) {
        machine.variables(frame);
        machine.commons(frame);
    }
});
