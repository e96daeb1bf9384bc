//! What the targets in .fuzz/ need of this crate's insides. An input never names a file that is read.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::fortran::Fortran;
use trapdoor_machine::disk::dos33;
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_machine::pdp11::{Binary, Runtime};

use crate::debug::{Debugger, Start, script};
use crate::eamon::roster;
use crate::guest::Guest;
use crate::replay::{Beginning, Cue, Headless, Keys, Recording, is_recording};
use crate::saves::{Format, Save, Stored, decode};

const STEPS: u64 = 300;

/// Reads `input` as a key file, as a recording, as a saved game and as the content of one.
pub fn load(input: &[u8]) {
    let _ = Keys::parse(input, Path::new(""));
    if is_recording(input)
        && let Ok(mut recording) = Recording::parse(input)
        && recording.sources_mut().next().is_none()
        && let Ok(mut headless) = Headless::of_recording(&recording, Path::new(""))
    {
        let _ = headless.run(STEPS, |_| Ok(()));
    }
    let header = format!("trapdoor {} {}\n", Save::KIND, Save::VERSION);
    let mut packer = GzEncoder::new(header.into_bytes(), Compression::none());
    let packed = packer.write_all(input).and_then(|()| packer.finish()).unwrap();
    [input, &packed].into_iter().flat_map(decode::<Save>).flatten().for_each(resume);
}

fn resume(save: Save) {
    let mut disk = dos33::empty_disk();
    if let Some(away) = &save.quest.away {
        away.member.name();
        let _ = roster::enrol(&mut disk, &away.member);
    }
    for floppy in &save.drives.disks {
        let mut disk = floppy.disk.clone();
        for overlay in save.unshared.values() {
            let _ = disk.set_overlay(overlay.clone());
        }
        Inventory::of(&disk);
    }
    let (machine, events) = match save.machine {
        Stored::Apple(bytes) => {
            (Beginning::Saved(bytes.into()).machine(&Default::default(), &save.drives), Vec::new())
        }
        Stored::Input { events, .. } => (Ok(Applesoft::at_prompt(disk).into()), events),
    };
    if let Ok(mut guest) = machine {
        Cue::new(events, save.wait).run(&mut guest, STEPS);
    }
}

/// Obeys debugger commands, a line each, at one of the machines.
pub fn debug(basic: &Applesoft, fortran: &Fortran, binary: &Runtime<Binary>, input: &[u8]) {
    let Some((choice, commands)) = input.split_first() else { return };
    let guest: Guest = match choice % 3 {
        0 => basic.clone().into(),
        1 => fortran.clone().into(),
        _ => binary.clone().into(),
    };
    let commands = String::from_utf8_lossy(commands);
    let mut debugger = Debugger::new(Start::of(guest, "fuzz"));
    debugger.max_steps = STEPS;
    let commands = commands.lines().filter(|line| !line.to_ascii_lowercase().contains("insert"));
    let _ = script::run(&mut debugger, commands.map(|line| Ok(line.into())), &mut std::io::sink());
}
