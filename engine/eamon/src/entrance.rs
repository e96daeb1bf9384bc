//! The part that a disk plays in Eamon, and the way into an adventure.

use std::path::Path;

use trapdoor_core::files::SharedFiles;
use trapdoor_core::recording::Beginning;
use trapdoor_core::{Drives, Error, Floppy, Result};
use trapdoor_machine::disk::prodos;

use crate::conventions::{
    PREFIX_FILE, adventure_folders, has_hall, is_intro, is_prodos, start_program_in, title_in,
};
use crate::library::{Entry, Nearby};
use crate::roster::{self, Member};
use crate::stand_in::{self, PORCH_VOLUME};
use crate::stored::{self, within};
use crate::whereabouts::{Venue, Whereabouts};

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
        if is_prodos(&floppy.disk) {
            return Ok(match &Adventure::all(&floppy)[..] {
                _ if has_hall(&floppy.disk) => Self::Master(floppy),
                [only] => Self::Adventure(only.clone()),
                _ => Self::Other(floppy),
            });
        }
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
        Ok(Adventure::at(&floppy, "").map_or(Self::Other(floppy), Self::Adventure))
    }

    /// The same with `--run`, which names a program, or else the ProDOS folder of an adventure.
    pub fn for_run(floppy: Floppy, run: Option<&str>, nearby: &Nearby) -> Result<Self> {
        let Some(name) = run else { return Self::of(floppy, nearby) };
        let volume = prodos::volume_name(&floppy.disk).map(|name| format!("/{name}/"));
        let name = name.to_ascii_uppercase();
        let folder = volume.ok().and_then(|volume| name.strip_prefix(&volume)).unwrap_or(&name);
        let folder = Some(folder.trim_end_matches('/')).filter(|_| is_prodos(&floppy.disk));
        let adventure = folder.and_then(|folder| Adventure::at(&floppy, folder));
        Ok(adventure.map_or(Self::Other(floppy), Self::Adventure))
    }
}

/// An adventure that a Hall could start.
#[derive(Clone)]
pub struct Adventure {
    /// The disk that it starts from.
    pub floppy: Floppy,
    /// The ProDOS folder that it is in, or nothing.
    pub folder: String,
    /// The program that the Hall runs.
    pub program: String,
    /// What the Hall calls it.
    pub title: String,
}

impl Adventure {
    /// The one in a folder of a disk. The top has an empty name.
    pub fn at(floppy: &Floppy, folder: &str) -> Option<Self> {
        let program = start_program_in(&floppy.disk, folder)?;
        let title = title_in(&floppy.disk, folder)?;
        Some(Self { floppy: floppy.clone(), folder: folder.to_owned(), program, title })
    }

    /// All that are on a disk.
    pub fn all(floppy: &Floppy) -> Vec<Self> {
        let folders = adventure_folders(&floppy.disk);
        folders.iter().filter_map(|folder| Self::at(floppy, folder)).collect()
    }

    pub(crate) fn venue(&self) -> Venue {
        let folder = is_prodos(&self.floppy.disk).then(|| self.folder.clone());
        Venue { title: self.title.clone(), folder }
    }

    /// Whether it can write a character to this home, and run its Hall.
    pub(crate) fn knows_the_way_to(&self, home: &Floppy) -> bool {
        self.floppy.label.id == home.label.id
            || !is_prodos(&self.floppy.disk) && !is_prodos(&home.disk)
    }

    /// Does as a Hall does: blanks the character's record at `home` and hands them over, for the adventure to be run.
    pub fn set_out(self, member: Member, home: Floppy) -> Result<(Beginning, Drives, Whereabouts)> {
        let beginning = match self.venue().folder {
            Some(folder) => Beginning::RunIn { folder, name: self.program.clone() },
            None => Beginning::Run(self.program.clone()),
        };
        let (drives, whereabouts) = self
            .hand_over(member, home)
            .map_err(|cause| Error::new(format_args!("cannot hand over a character: {cause}")))?;
        Ok((beginning, drives, whereabouts))
    }

    fn hand_over(mut self, mut member: Member, mut home: Floppy) -> Result<(Drives, Whereabouts)> {
        member.record = roster::enrol(&mut home.disk, &member)?;
        roster::strike(&mut home.disk, member.name())?;
        let (id, is_guest) = (self.floppy.label.id.clone(), !self.knows_the_way_to(&home));
        let mut drives = Drives::default();
        let mut whereabouts = Whereabouts::at_home(&home);
        if home.label.id == id {
            self.floppy = home;
        } else {
            drives.put(home);
        }

        let is_prodos = is_prodos(&self.floppy.disk);
        let has_porch = is_guest && !(is_prodos && is_intro(&self.program));
        let mut porch = has_porch.then(|| stand_in::porch(is_prodos));
        let landing = porch.as_mut().unwrap_or(&mut self.floppy);
        let landing_id = is_guest.then(|| landing.label.id.clone());
        let mut handed = member.clone();
        if is_prodos {
            stand_in::furnish(&mut landing.disk)?;
            handed.record = match is_guest {
                true => roster::spare_record(&landing.disk),
                false => roster::record_abroad(&landing.disk, member.record),
            };
            roster::announce(&mut landing.disk, member.name(), handed.record)?;
        }
        if is_prodos && !is_intro(&self.program) {
            let own = prodos::volume_name(&self.floppy.disk).map_err(Error::new)?.to_string();
            let prefix = format!("/{}/\r", if has_porch { PORCH_VOLUME } else { &own });
            stored::write(&mut self.floppy.disk, &within(&self.folder, PREFIX_FILE), &prefix)?;
        }
        roster::hand_over_in(&mut self.floppy.disk, &self.folder, &handed)?;

        whereabouts.set_out(member);
        whereabouts.enter(self.venue(), &id, landing_id);
        drives.insert(1, self.floppy);
        match porch {
            // ProDOS finds a volume in either drive, and still needs the adventure's on the way home.
            Some(porch) if is_prodos => drives.insert(2, porch),
            porch => porch.into_iter().for_each(|porch| drives.put(porch)),
        }
        Ok((drives, whereabouts))
    }
}

/// Reads the image that `--master` names.
pub fn read_master(files: &SharedFiles, path: &Path) -> Result<Floppy> {
    let floppy = Floppy::read(files, path)?;
    if has_hall(&floppy.disk) {
        return Ok(floppy);
    }
    Err(Error::file(path, "not an Eamon Master, which has MAIN HALL and CHARACTERS"))
}
