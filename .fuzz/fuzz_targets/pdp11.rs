//! Loads and runs an a.out or .SAV file.
//!
//! The input is the parts keys and program. The program can also open or start itself, as A or A.SAV.

#![no_main]

use trapdoor_fuzz::{drive, parts};
use trapdoor_machine::console::Teletype;
use trapdoor_machine::disk::rt11;
use trapdoor_machine::pdp11::{Binary, Files, Runtime, is_a_out, is_save_image};

const STEPS: u64 = 3000;

fn load(program: &[u8], teletype: Teletype) -> Option<Runtime<Binary>> {
    if is_a_out(program) {
        let mut files = Files::default();
        files.add_file("A", program.to_vec()).ok()?;
        Runtime::unix("A", program, files, teletype).ok()
    } else if is_save_image(program) {
        let name = rt11::Name::parse("A.SAV")?;
        Runtime::rt11(rt11::volume_of(&[(name, program)], 20).ok()?, name, teletype).ok()
    } else {
        None
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [mut keys] = parts(input);
    let program = input.get(keys.len() + 2..).unwrap_or_default();
    let is_live = keys.len() % 2 == 1;
    let Some(mut machine) = load(program, Teletype::new(is_live, 40)) else { return };
    drive(&mut machine, STEPS, &mut keys);
    machine.end_input();
    drive(&mut machine, STEPS, &mut keys);
    machine.written();
    if let Some((_, process)) = machine.current() {
        process.cpu().disassemble(0).take(16).for_each(|line| drop(line.to_string()));
    }
});
