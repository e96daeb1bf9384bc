//! Works a Disk II's switches from machine code, on a changed disk of any container. A machine that is stored half-way
//! must go on just as its clone does, and the disk must still go back into its image.
//!
//! The input is a byte that picks the disk and one that picks the half-way point, then the parts changes (as for `image`)
//! and accesses. An access is three bytes: the switch with bit 4 set for a write, the value, and how many times.

#![no_main]

use trapdoor_fuzz::{apple, drive, parts, specimens};
use trapdoor_machine::apple2::Boot;
use trapdoor_machine::disk::image::Image;

const LOADER: &[u8] = br#"1 ?CHR$(4)"BLOAD CODE,A4096":GET A$:CALL 4096"#;
const MOST_ACCESSES: usize = 200;
const STEPS: u64 = 20_000;

fn code(accesses: &[u8]) -> Vec<u8> {
    const LDA: u8 = 0xAD;
    const STA: u8 = 0x8D;
    let loops = accesses.as_chunks().0.iter().take(MOST_ACCESSES).map(|&[kind, value, times]| {
        let (opcode, switch) = (if kind & 0x10 == 0 { LDA } else { STA }, 0xE0 | kind & 0xF);
        // LDX #times; LDA #value; the access; with bit 5, LDA $C0EC; DEX; BNE.
        let shift = if kind & 0x20 == 0 { [0xEA; 3] } else { [LDA, 0xEC, 0xC0] };
        [&[0xA2, times, 0xA9, value, opcode, switch, 0xC0][..], &shift, &[0xCA, 0xD0, 0xF5]]
            .concat()
    });
    // Then JMP $C600, which reads the boot sector as it now is.
    loops.flatten().chain([0x4C, 0x00, 0xC6]).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [specimen, half_way, input @ ..] = input else { return };
    let [changes, accesses] = parts(input);
    let bytes = specimens::changed(*specimen, changes);
    let Ok(mut image) = Image::read(&bytes) else { return };
    let mut machine = apple::start(LOADER, &code(accesses), false).expect("the loader fits");
    drive(&mut machine, STEPS, &mut &[][..]);
    machine.insert_disk(1, image.disk.clone());
    machine.set_boot(Boot::Disk);
    drive(&mut machine, 20 * u64::from(*half_way), &mut &b" "[..]);

    let machine = apple::go_on_both_ways(machine, STEPS, b"  ");
    image.disk = machine.disk(1).expect("nothing takes the disk out").clone();
    let _ = image.patch(bytes);
});
