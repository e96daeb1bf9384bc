//! The input as a patch. It comes back from its own text, and is tried on a program, and on a disk of each DOS.

#![no_main]

use trapdoor_core::patch::{Patch, with_bit_7_turned};
use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_machine::disk::{Disk, dos33, prodos};

const LISTING: &str = "10 INPUT N\n20 PRINT 12 / N\n30 GOTO 10";
const TEXT: &[u8] = b"ONE\r2\r\0\0\0\0\0\0\0\0\0\0THREE\r";

fn disks(program: &Program) -> [Disk; 2] {
    let (mut dos, name) = (dos33::empty_disk(), dos33::Name::new);
    let (code, text) = (program.bytes(), with_bit_7_turned(TEXT));
    dos33::write_file(&mut dos, &name("GAME"), dos33::FileType::Applesoft, 0, code).unwrap();
    dos33::write_file(&mut dos, &name("DATA"), dos33::FileType::Text, 0, &text).unwrap();
    let path = |name| prodos::parse_path(name).unwrap();
    let mut pro = prodos::empty_disk(&path("VOL")[0]);
    prodos::write_file(&mut pro, &path("GAME"), prodos::file_type::BAS, 0x801, code).unwrap();
    prodos::write_file(&mut pro, &path("DATA"), prodos::file_type::TXT, 8, TEXT).unwrap();
    [dos, pro]
}

thread_local! {
    static GAMES: (Program, [Disk; 2]) = {
        let program = Program::from_listing(None, LISTING).unwrap();
        (program.clone(), disks(&program))
    };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for patch in Patch::parse(input).unwrap_or_default() {
        let text = patch.to_string();
        assert_eq!(Patch::parse(text.as_bytes()).unwrap(), std::slice::from_ref(&patch), "{text}");
        GAMES.with(|(program, disks)| {
            let _ = patch.applied_to_program(program);
            for patched in disks.iter().flat_map(|disk| patch.applied_to(disk)) {
                Inventory::of(&patched);
            }
        });
    }
});
