//! An Apple II made from a fuzzer's input.

use std::sync::LazyLock;

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::Machine;
use trapdoor_machine::apple2::scratch_volume;
use trapdoor_machine::disk::{Disk, dos33, prodos};

const CODE_ADDRESS: u16 = 0x300;

static DOS: LazyLock<Disk> = LazyLock::new(dos33::empty_disk);
static PRODOS: LazyLock<Disk> = LazyLock::new(scratch_volume);

/// The machine as a save holds it.
pub fn store(machine: &Applesoft) -> Vec<u8> {
    rmp_serde::to_vec_named(machine).expect("a machine holds only plain data")
}

/// The machine of a save, unless that is damaged.
pub fn restore(stored: &[u8]) -> Option<Applesoft> {
    rmp_serde::from_slice(stored).ok()
}

/// A machine about to run `program`, a listing or else tokens, with `code` on its disk as CODE.
pub fn start(program: &[u8], code: &[u8], under_prodos: bool) -> Option<Applesoft> {
    let listed = str::from_utf8(program).ok().and_then(|text| Program::from_listing(text).ok());
    let program = listed.unwrap_or_else(|| Program::from_tokenized(program));
    let mut disk = if under_prodos { PRODOS.clone() } else { DOS.clone() };
    if !code.is_empty() && under_prodos {
        let path = prodos::parse_path("CODE").ok()?;
        prodos::write_file(&mut disk, &path, prodos::file_type::BIN, CODE_ADDRESS, code).ok()?;
    } else if !code.is_empty() {
        let name = dos33::Name::new("CODE");
        dos33::write_file(&mut disk, &name, dos33::FileType::Binary, CODE_ADDRESS, code).ok()?;
    }
    Applesoft::run_program(&program, disk).ok()
}

/// Checks that a machine that is stored goes on for `steps` just as its clone does, and gives the clone.
pub fn go_on_both_ways(machine: Applesoft, steps: u64, keys: &[u8]) -> Applesoft {
    let restored = restore(&store(&machine)).expect("what was stored is sound");
    let mut both = [machine, restored];
    let [cloned, restored] = both.each_mut().map(|machine| {
        let text = crate::drive(machine, steps, &mut &keys[..]);
        (text.escape_ascii().to_string(), machine.screen().text(), machine.steps())
    });
    assert_eq!(cloned, restored);
    let [machine, _] = both;
    machine
}
