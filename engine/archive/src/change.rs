//! Changes an image in memory, and makes sure that no other file has suffered.

use std::collections::BTreeSet;
use std::path::Path;

use trapdoor_core::files::{Location, SharedFiles};
use trapdoor_core::{AboutFile, Error, Result, on_disk};
use trapdoor_machine::disk::inventory::{File, FileSystem, Inventory, Volume, name};
use trapdoor_machine::disk::{Disk, dos33, image, prodos};

use super::file_type::Type;
use super::incoming::Incoming;
use super::opened::{Opened, digest};
use super::text;

/// An image that is being changed.
pub struct Editor {
    location: Location,
    original: Vec<u8>,
    /// The image before any change.
    opened: Opened,
    disk: Disk,
    /// Which of a hybrid's volumes takes new files.
    volume: usize,
    /// Whether locked files may be replaced and removed.
    force: bool,
    touched: BTreeSet<Vec<u8>>,
}

impl Editor {
    /// Opens an image that can be changed. `force` lets locked files go.
    pub fn open(
        files: &SharedFiles,
        path: &Path,
        prefer_prodos: bool,
        force: bool,
    ) -> Result<Self> {
        let location = Location::at(files, path)?;
        let original = location.read()?;
        let opened =
            Opened::read(location.path(), &original).about(location.path())?.with_files()?;
        let volumes = &opened.inventory.volumes;
        if volumes[0].file_system == FileSystem::Rt11 {
            return Err(opened.error("Trapdoor reads RT-11 disks, but does not change them"));
        }
        // Found now, and not after the work is done.
        if let Err(cause) = opened.image.patch(original.clone()) {
            return Err(
                opened.error(format!("{cause}; `disk convert` makes a copy that can be changed"))
            );
        }
        let volume = if prefer_prodos { volumes.len() - 1 } else { 0 };
        let disk = opened.disk().clone();
        Ok(Self { location, original, opened, disk, volume, force, touched: BTreeSet::new() })
    }

    /// The volume that takes new files, as it was before any change.
    pub fn volume(&self) -> &Volume {
        &self.opened.inventory.volumes[self.volume]
    }

    /// The image before any change.
    pub fn opened(&self) -> &Opened {
        &self.opened
    }

    pub(crate) fn disk(&self) -> &Disk {
        &self.disk
    }

    /// Goes on from a disk on which the files with these names have been changed. No name stands for any program.
    pub(crate) fn take_up<'a>(&mut self, disk: Disk, names: impl Iterator<Item = &'a str>) {
        for wanted in names.map(name::unescape) {
            let is_meant = |file: &&File| match &wanted[..] {
                [] => on_disk::program(file, &self.disk).is_some(),
                _ => name::unescape(&file.name).eq_ignore_ascii_case(&wanted),
            };
            let meant = self.opened.inventory.files().filter(is_meant);
            self.touched.extend(meant.map(|file| name::unescape(&file.name)));
        }
        self.disk = disk;
    }

    pub(crate) fn has_records(&self, file: &File) -> bool {
        text::has_records(&file.data.read(self.opened.disk()))
    }

    fn failure(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        self.opened.error(format!("{name}: {cause}"))
    }

    /// Deletes a file or an empty folder.
    pub fn remove(&mut self, typed: &str) -> Result<()> {
        let (volume, file) = self.opened.find(typed, false)?;
        let (name, is_dos) = (file.name.clone(), volume.file_system.is_dos());
        self.touched.insert(name::unescape(&name));
        let removed =
            if is_dos { self.remove_from_dos(&name) } else { self.remove_from_prodos(&name) };
        removed.map_err(|cause| self.failure(&name, cause))
    }

    /// Adds a file, or replaces the one of that name.
    pub fn put(&mut self, file: &Incoming) -> Result<()> {
        let is_new = self.touched.insert(name::unescape(&file.name));
        let is_dos = self.volume().file_system.is_dos();
        let written = if is_dos { self.put_in_dos(file, is_new) } else { self.put_in_prodos(file) };
        written.map_err(|cause| self.failure(&file.name, cause))
    }

    /// Makes a program the one that starts, if the disk was an empty one of DOS's.
    pub(crate) fn offer_greeting(&mut self, text: &str) -> Result<()> {
        let was_empty =
            self.volume().file_system.is_dos() && self.opened.inventory.files().next().is_none();
        match name::to_dos(text).filter(|_| was_empty) {
            Some(name) => dos33::set_greeting(&mut self.disk, &name).about(&self.opened.path),
            None => Ok(()),
        }
    }

    fn remove_from_dos(&mut self, text: &str) -> Result<(), Refusal> {
        let name = name::to_dos(text).ok_or(Refusal::DosName)?;
        if self.force {
            dos33::set_locked(&mut self.disk, &name, false)?;
        }
        Ok(dos33::delete(&mut self.disk, &name)?)
    }

    /// A catalog may have a name twice, as a rule to draw lines, so only a file from before is replaced.
    fn put_in_dos(&mut self, file: &Incoming, replace: bool) -> Result<(), Refusal> {
        let name = name::to_dos(&file.name).ok_or(Refusal::DosName)?;
        let file_type = file.file_type.in_dos();
        if file.file_type == Type::FOLDER || file.resource.is_some() {
            return Err(Refusal::DosFolder);
        }
        if replace && dos33::find(&self.disk, &name).is_ok() {
            self.remove_from_dos(&file.name)?;
        }
        let header =
            file_type.header(file.aux_type, file.contents.len()).ok_or(Refusal::DosLength)?;
        let disk = &mut self.disk;
        let mut open = dos33::OpenFile::create(disk, &name, file_type)?;
        open.write(disk, &header)?;
        for (offset, bytes) in file.stretches() {
            open.seek(offset + header.len() as u32);
            open.write(disk, bytes)?;
        }
        if file.locked {
            open.lock(disk)?;
        }
        Ok(())
    }

    fn remove_from_prodos(&mut self, text: &str) -> Result<(), Refusal> {
        let path: Vec<_> =
            text.split('/').map(|part| prodos::Name::unchecked(&name::unescape(part))).collect();
        if self.force {
            prodos::set_locked(&mut self.disk, &path, false)?;
        } else if prodos::find(&self.disk, &path)?.info.is_locked() {
            return Err(Refusal::Locked);
        }
        Ok(prodos::delete(&mut self.disk, &path)?)
    }

    fn put_in_prodos(&mut self, file: &Incoming) -> Result<(), Refusal> {
        let path = prodos::parse_path(&file.name)?;
        for depth in 1..path.len() {
            if prodos::find(&self.disk, &path[..depth]).is_err() {
                prodos::create(&mut self.disk, &path[..depth], prodos::file_type::DIR, 0)?;
            }
        }
        match prodos::find(&self.disk, &path) {
            Ok(old) if old.is_folder() && file.file_type == Type::FOLDER => return Ok(()),
            Ok(_) => self.remove_from_prodos(&file.name.to_uppercase())?,
            Err(_) => {}
        }
        let disk = &mut self.disk;
        let entry = prodos::create(disk, &path, file.file_type.in_prodos(), file.aux_type)?;
        if !entry.is_folder() {
            let mut open = prodos::OpenFile::new(&entry)?;
            open.set_length(disk, file.contents.len() as u32)?;
            for (offset, bytes) in file.stretches() {
                open.seek(disk, offset)?;
                open.write(disk, bytes)?;
            }
        }
        if let Some(resource) = &file.resource {
            prodos::add_resource_fork(disk, &path, resource)?;
        }
        let mut info = entry.info;
        if let Some(details) = file.details {
            (info.access, info.created, info.modified) =
                (details.access, details.created, details.modified);
        }
        if info.is_locked() != file.locked {
            info.set_locked(file.locked);
        }
        Ok(prodos::set_info(disk, &path, info)?)
    }

    /// The changed image. On a damaged disk a write can land in another file, so all the others are compared.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let after = Inventory::of(&self.disk);
        let kept: BTreeSet<_> =
            after.files().map(|file| (&file.name, digest(file, &self.disk))).collect();
        let harmed = self.opened.inventory.files().find(|file| {
            !self.touched.contains(&name::unescape(&file.name))
                && !kept.contains(&(&file.name, digest(file, self.opened.disk())))
        });
        if let Some(file) = harmed {
            let cause = "the disk is damaged, and this change would overwrite it; see `disk check`";
            return Err(self.failure(&file.name, cause));
        }
        self.opened.image.disk = self.disk;
        self.opened.image.patch(self.original).about(&self.opened.path)
    }

    /// Whether the image marks its disk as write-protected.
    pub fn is_write_protected(&self) -> bool {
        image::is_write_protected(&self.original)
    }

    /// Where the image was read from.
    pub fn location(&self) -> &Location {
        &self.location
    }
}

/// Why a file system will not take a change.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("the file is locked; --force changes it all the same")]
    Locked,
    #[error("a DOS name has 1 to 30 characters; choose one with --name")]
    DosName,
    #[error("a DOS disk has no folders or resource forks")]
    DosFolder,
    #[error("a DOS program or binary file must be smaller than 64K")]
    DosLength,
    #[error("the disk is full")]
    Full,
    #[error("the disk is damaged; see `disk check`")]
    Damaged,
    #[error("{0}")]
    Prodos(#[from] prodos::Error),
}

impl From<dos33::Error> for Refusal {
    fn from(error: dos33::Error) -> Self {
        match error {
            dos33::Error::FileLocked => Self::Locked,
            dos33::Error::DiskFull => Self::Full,
            _ => Self::Damaged,
        }
    }
}
