//! An image that has been read and scanned, which is where every archive tool starts.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use trapdoor_core::files::{Location, SharedFiles};
use trapdoor_core::{AboutFile, Error, Result, on_disk};
use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::image::{Image, ImageError};
use trapdoor_machine::disk::inventory::{
    Damage, DamageKind, File, FileSystem, Inventory, Volume, name,
};

use super::file_type::{aux_type, type_name};

const NO_FILE_SYSTEM: &str = "no DOS, ProDOS or RT-11 file system";

/// An image, and all that is on it.
pub struct Opened {
    /// Where it was read from.
    pub path: PathBuf,
    /// The disk in its container.
    pub image: Image,
    /// Its damage includes that of the container.
    pub inventory: Inventory,
}

impl Opened {
    /// Opens the image that a user named, which must have a file system.
    pub fn at(files: &SharedFiles, path: &Path) -> Result<Self> {
        let location = Location::at(files, path)?;
        Self::read(location.path(), &location.read()?).about(location.path())?.with_files()
    }

    pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Self, ImageError> {
        let image = Image::read(bytes)?;
        let mut inventory = Inventory::of(&image.disk);
        check_programs(&image.disk, &mut inventory);
        if inventory.volumes.is_empty() && !image.disk.is_blank() {
            let message = NO_FILE_SYSTEM.into();
            inventory
                .damage
                .insert(0, Damage { kind: DamageKind::NoFileSystem, file: None, message });
        }
        inventory.damage.splice(..0, image.flaw.iter().map(|flaw| bad_image(flaw.to_string())));
        Ok(Self { path: path.to_owned(), image, inventory })
    }

    /// Refuses a disk that has no file system.
    pub(crate) fn with_files(self) -> Result<Self> {
        match (&self.image.flaw, self.inventory.volumes.is_empty()) {
            (_, false) => Ok(self),
            (Some(flaw), _) => Err(self.error(flaw)),
            _ if self.disk().is_blank() => Err(self.error("the disk is blank")),
            _ => Err(self.error(NO_FILE_SYSTEM)),
        }
    }

    /// The disk.
    pub fn disk(&self) -> &Disk {
        &self.image.disk
    }

    /// An error that names the image.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(&self.path, cause)
    }

    /// The names of the disk's file systems, as one phrase.
    pub fn file_systems(&self) -> String {
        let names = self.inventory.volumes.iter().map(|volume| volume.file_system.to_string());
        names.collect::<Vec<_>>().join(" + ")
    }

    /// Every file, live or deleted, with its volume.
    pub fn files(&self) -> impl Iterator<Item = (&Volume, &File)> + Clone {
        let volumes = self.inventory.volumes.iter();
        volumes.flat_map(|volume| volume.files.iter().map(move |file| (volume, file)))
    }

    /// The file that a user means: that with exactly this name, or else with it in another case.
    pub fn find(&self, typed: &str, deleted: bool) -> Result<(&Volume, &File)> {
        let find = |deleted, is_same: fn(&[u8], &[u8]) -> bool| {
            self.files().filter(|(_, file)| file.deleted == deleted).find(|(volume, file)| {
                is_same(&name::unescape(&file.name), &name::unescape(within(volume, typed)))
            })
        };
        let found =
            find(deleted, <[u8]>::eq).or_else(|| find(deleted, <[u8]>::eq_ignore_ascii_case));
        found.ok_or_else(|| match find(!deleted, <[u8]>::eq_ignore_ascii_case) {
            Some(_) if deleted => self.error(format!("{typed} is not deleted")),
            Some(_) => self.error(format!("{typed} is deleted; `disk get --deleted` recovers it")),
            None => self.error(format!("no file named {typed}; `disk ls` shows the names")),
        })
    }

    /// The programs in either BASIC.
    pub fn programs(&self) -> impl Iterator<Item = (&File, Program)> {
        self.inventory.files().filter_map(|file| Some((file, on_disk::program(file, self.disk())?)))
    }

    /// The program that a user named.
    pub fn program(&self, name: &str) -> Result<Program> {
        let program = on_disk::program(self.find(name, false)?.1, self.disk());
        program.ok_or_else(|| {
            self.error(format!("{name} is not an Applesoft program, nor one in Integer BASIC"))
        })
    }

    /// A hash of the names, types and contents of the files, whatever their order and sectors.
    pub(crate) fn files_digest(&self) -> [u8; 32] {
        let digests = self.inventory.files().map(|file| (&file.name, digest(file, self.disk())));
        let mut digests: Vec<_> = digests.collect();
        digests.sort_unstable();
        let add = |hash: Sha256, (name, digest)| {
            hash.chain_update(name).chain_update([0]).chain_update(digest)
        };
        digests.into_iter().fold(Sha256::new(), add).finalize().into()
    }
}

/// A sector that was overwritten or badly copied leaves the file system sound, but shows in a program's links.
fn check_programs(disk: &Disk, inventory: &mut Inventory) {
    let files = inventory.volumes.iter_mut().flat_map(|volume| &mut volume.files);
    for file in files.filter(|file| !file.damaged) {
        if let Some(line) = on_disk::program(file, disk)
            .and_then(|program| Some(program.applesoft()?.unlinked_lines().next()?.number))
        {
            file.damaged = true;
            inventory.damage.extend((!file.deleted).then(|| Damage {
                kind: DamageKind::GarbledProgram,
                file: Some(file.name.clone()),
                message: format!("the program is garbled at line {line}"),
            }));
        }
    }
}

/// The damage of a file that is not a sound image.
pub(crate) fn bad_image(message: String) -> Damage {
    Damage { kind: DamageKind::BadImage, file: None, message }
}

/// A typed name without the `/VOLUME/` that a full ProDOS path starts with.
pub fn within<'a>(volume: &Volume, typed: &'a str) -> &'a str {
    if volume.file_system != FileSystem::Prodos {
        return typed;
    }
    let parts = typed.split_at_checked(volume.name.len());
    let rest = parts
        .filter(|(start, rest)| start.eq_ignore_ascii_case(&volume.name) && rest.starts_with('/'));
    rest.map_or(typed, |(_, rest)| rest).trim_matches('/')
}

/// A hash of a file's type and contents. A hole and a run of zeros are the same.
pub fn digest(file: &File, disk: &Disk) -> [u8; 32] {
    let mut hash = Sha256::new_with_prefix(type_name(file));
    hash.update(aux_type(file).unwrap_or(0).to_le_bytes());
    for stream in [&file.data].into_iter().chain(&file.resource) {
        hash.update(stream.length().to_le_bytes());
        for (offset, piece) in stream.pieces(disk) {
            if piece.iter().any(|&byte| byte != 0) {
                hash.update(offset.to_le_bytes());
                hash.update(piece);
            }
        }
    }
    hash.finalize().into()
}
