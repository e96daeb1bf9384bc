//! Eamon for the debugger and `replay --play`: as in play, but with nothing taken from or left in the user's saves.

use std::path::Path;
use std::rc::Rc;

use trapdoor_core::drive::{Keys, Start, Typist};
use trapdoor_core::open::idle_flags;
use trapdoor_core::{Content, Floppy, Options, Result, Source, replay};

use crate::entrance::{Role, read_master};
use crate::library::Nearby;
use crate::policy::{Originals, Policy};
use crate::whereabouts::Whereabouts;
use crate::{roster, stand_in};

/// As [`replay::start`], but an adventure is entered with a character, and Eamon's disks swap themselves.
///
/// The character is the likeliest on `master`, or else a ready-made one.
pub fn start(
    source: &Source,
    options: &Options,
    master: Option<&Path>,
    keys: Keys,
) -> Result<Start<Typist<Policy>>> {
    let nearby = Nearby::beside(&source.files, Some(&source.files.lasting(&source.path)));
    start_among(nearby, source, options, master, keys)
}

/// The same, for a caller that knows which other disks are at hand.
pub fn start_among(
    nearby: Nearby,
    source: &Source,
    options: &Options,
    master: Option<&Path>,
    keys: Keys,
) -> Result<Start<Typist<Policy>>> {
    let files = &source.files;
    let master = master.map(|path| read_master(files, path)).transpose()?;
    let Content::AppleDisk(disk) = &source.content else {
        return replay::start(source, options, keys);
    };
    let floppy = Floppy::of_image(files, &source.path, disk.clone());
    let label = floppy.label.clone();
    let (first, swapped) = (floppy.clone(), keys.clone());
    let (mut start, whereabouts) = match Role::for_run(floppy, options.run.as_deref(), &nearby)? {
        Role::Adventure(adventure) => {
            let home = master.clone().unwrap_or_else(stand_in::disk);
            let member = roster::likeliest_first(&home.disk).into_iter().next();
            let member = member.unwrap_or_else(|| stand_in::ready_made(&adventure.title));
            let (beginning, drives, whereabouts) = adventure.set_out(member, home)?;
            let start = beginning.start(files, options, drives)?;
            start.notices.tell_all(idle_flags(source, options));
            (start.map(|()| Typist::new(files, keys)), whereabouts)
        }
        Role::Master(home) => {
            (replay::start_unchecked(source, options, keys)?, Whereabouts::at_home(&home))
        }
        _ => (replay::start_unchecked(source, options, keys)?, Whereabouts::default()),
    };
    start.check_patches(swapped.floppies(files).chain(nearby.companions(&first)))?;
    let mut policy =
        Policy::new(nearby, Rc::new(Originals(master)), &start.notices, &label.id, &label.name);
    policy.whereabouts = whereabouts;
    start.inputs.ahead = Some(policy);
    Ok(start)
}

#[cfg(test)]
mod tests {
    use trapdoor_core::files::MemoryFiles;
    use trapdoor_core::replay::Replay;
    use trapdoor_interp::applesoft::listing::Program;
    use trapdoor_machine::disk::dos33::{self, FileType, Name};

    use super::*;
    use crate::conventions::NAME_FILE;
    use crate::stored;

    fn image(programs: &[(&str, &str)]) -> Vec<u8> {
        let mut disk = dos33::empty_disk();
        for (name, listing) in programs {
            let program = Program::from_listing(listing).unwrap();
            dos33::write_file(&mut disk, &Name::new(name), FileType::Applesoft, 0, program.bytes())
                .unwrap();
        }
        stored::write(&mut disk, NAME_FILE, "THE PIT\r").unwrap();
        disk.to_image()
    }

    #[test]
    fn a_ready_made_character_goes_in_and_the_second_disk_follows_by_itself() {
        let first = r#"10 D$=CHR$(4): PRINT D$"OPEN FRESH MEAT": PRINT D$"READ FRESH MEAT": INPUT R: INPUT N$
            20 PRINT D$"CLOSE": PRINT "HAIL "N$: INPUT "INSERT DISK 2 AND PRESS RETURN";A$: PRINT D$"RUN DEEP""#;
        let files = MemoryFiles::of([
            ("/a.dsk", image(&[("EAMON ADVENTURE #9A", "1 END"), ("THE PIT", first)])),
            ("/b.dsk", image(&[("EAMON ADVENTURE #9B", "1 END"), ("DEEP", "1 PRINT \"BOTTOM\"")])),
        ]);
        let source = Source::read(&files, Path::new("/b.dsk")).unwrap();
        let keys = Keys::parse(b"\n", Path::new("")).unwrap();
        let mut text = Vec::new();
        let mut replay = Replay::new(start(&source, &Options::default(), None, keys).unwrap());
        replay
            .run(10_000, &mut |output| {
                text.extend(output.text);
                Ok(())
            })
            .unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(text.contains("HAIL ROWAN") && text.contains("BOTTOM"), "{text}");
    }
}
