//! What the fuzz target needs of this crate's insides.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use trapdoor_core::drive::{Keys, Moment, Start};
use trapdoor_core::files::{MemoryFiles, SharedFiles};
use trapdoor_core::recording::Beginning;
use trapdoor_core::replay::{self, Replay};
use trapdoor_core::{Content, Options, Source};
use trapdoor_eamon::roster;
use trapdoor_machine::disk::dos33;
use trapdoor_machine::disk::inventory::Inventory;

use crate::saves::{Format, Save, Stored, decode};

const STEPS: u64 = 300;

/// Reads `input` as a key file, as a recording, as a saved game and as the content of one.
pub fn load(input: &[u8]) {
    let _ = Keys::parse(input, Path::new(""));
    let files = MemoryFiles::of([("input", input)]);
    if let Ok(source @ Source { content: Content::Recording, .. }) =
        Source::read(&files, Path::new("input"))
        && let Ok(start) = replay::start::<()>(&source, &Options::default(), Keys::default())
    {
        let _ = Replay::new(start).run(STEPS, &mut |_| Ok(()));
    }
    let header = format!("trapdoor {} {}\n", Save::KIND, Save::VERSION);
    let mut packer = GzEncoder::new(header.into_bytes(), Compression::none());
    let packed = packer.write_all(input).and_then(|()| packer.finish()).unwrap();
    let saves = [input, &packed].into_iter().flat_map(decode::<Save>).flatten();
    saves.for_each(|(save, _)| resume(&files, save));
}

fn resume(files: &SharedFiles, save: Save) {
    if let Some(away) = &save.whereabouts.away {
        let _ = roster::enrol(&mut dos33::empty_disk(), &away.member);
    }
    for floppy in &save.drives.disks {
        let mut disk = floppy.disk.clone();
        for overlay in save.unshared.values() {
            let _ = disk.set_overlay(overlay.clone());
        }
        Inventory::of(&disk);
    }
    let (beginning, events) = match save.machine {
        Stored::Apple(bytes) => (Beginning::Saved(bytes.into()), Vec::new()),
        Stored::Input { events, .. } => (Beginning::Prompt, events),
    };
    if let Ok(start) = beginning.start(files, &Options::default(), save.drives) {
        let (mut now, events) = Moment::first(Start { events, ..start });
        let _ = now.reach(now.steps().saturating_add(STEPS), &events);
    }
}
