//! The part that a disk plays in Eamon, and the way into an adventure.

use std::path::Path;

use trapdoor_core::files::SharedFiles;
use trapdoor_core::recording::Beginning;
use trapdoor_core::{Drives, Error, Floppy, Result};

use crate::conventions::{has_hall, start_program};
use crate::library::{Entry, Nearby};
use crate::roster::{self, Member};
use crate::whereabouts::Whereabouts;

/// What a disk that was opened is to Eamon.
pub enum Role {
    /// A home for characters.
    Master(Floppy),
    /// Any disk of an adventure.
    Adventure(Adventure),
    /// A disk that starts by itself, if at all.
    Other(Floppy),
}

impl Role {
    /// A later disk of a game stands for the game, if its first is `nearby`.
    pub fn of(mut floppy: Floppy, nearby: &Nearby) -> Result<Self> {
        let entry = Entry::of(floppy.label.image.as_deref().unwrap_or(Path::new("")), &floppy.disk);
        if entry.is_master {
            return Ok(Self::Master(floppy));
        }
        if entry.is_eamon
            && entry.part > 1
            && let Some(first) = nearby.library().part(&entry, 1)
        {
            floppy = Floppy::read(&nearby.files, &first.path)?;
        }
        Ok(match start_program(&floppy.disk) {
            Some(program) => Self::Adventure(Adventure { floppy, program }),
            None => Self::Other(floppy),
        })
    }
}

/// An adventure that the Hall could start.
#[derive(Clone)]
pub struct Adventure {
    /// The disk that it starts from.
    pub floppy: Floppy,
    /// The program that the Hall runs, which is also its title.
    pub program: String,
}

impl Adventure {
    /// Does as the Hall does: blanks the character's record at `home` and hands them over, for the adventure to be run.
    pub fn set_out(
        self,
        mut member: Member,
        mut home: Floppy,
    ) -> Result<(Beginning, Drives, Whereabouts)> {
        let Self { mut floppy, program } = self;
        let mut hand_over = || {
            member.record = roster::enrol(&mut home.disk, &member)?;
            roster::strike(&mut home.disk, member.name())?;
            roster::hand_over(&mut floppy.disk, &member)
        };
        hand_over()
            .map_err(|cause| Error::new(format_args!("cannot hand over a character: {cause}")))?;

        let mut whereabouts = Whereabouts::at_home(&home);
        whereabouts.set_out(member);
        whereabouts.first_disk = Some(floppy.label.id.clone());
        whereabouts.last_disk = whereabouts.first_disk.clone();
        let mut drives = Drives::with(floppy);
        // An adventure with a Hall of its own may have been named as the Master.
        if drives.get(&home.label.id).is_none() {
            drives.put(home);
        }
        Ok((Beginning::Run(program), drives, whereabouts))
    }
}

/// Reads the image that `--master` names.
pub fn read_master(files: &SharedFiles, path: &Path) -> Result<Floppy> {
    let floppy = Floppy::read(files, path)?;
    if has_hall(&floppy.disk) {
        return Ok(floppy);
    }
    Err(Error::file(path, "not a DOS 3.3 Eamon Master, which has MAIN HALL and CHARACTERS"))
}
