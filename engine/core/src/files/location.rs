//! Finds the files of a collection: in folders, in .zip and .gz files, and among the disks of a ShrinkIt archive.

use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use trapdoor_machine::disk::image::{self, Image, ImageError};

use super::{Entry, SharedFiles, read_within_limit, zip};
use crate::error::{AboutFile, Error, Result};

const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B\x08";
/// What a member of a .zip file must end in to be unpacked only to see whether it holds several disks.
const APPLE_ARCHIVES: [&str; 4] = ["shk", "sdk", "bxy", "bny"];

/// A file on its own or in an archive. It is cheap to keep, and holds nothing open.
#[derive(Clone)]
pub struct Location {
    files: SharedFiles,
    path: PathBuf,
    within: Option<Within>,
}

#[derive(Clone)]
enum Within {
    Zip(zip::Member),
    /// An Apple archive of several disks, and which of them.
    Disks(Box<Location>, usize),
}

/// Every file at or under `path`, sorted. What cannot be read is there too, and says why when it is read.
pub fn find(files: &SharedFiles, path: &Path) -> Result<Vec<Location>> {
    let mut found = Vec::new();
    let mut visit = |path: &Path, entry| {
        let file = Location::plain(files, path);
        match entry {
            Ok(Entry::Folder | Entry::Stream) => {}
            Ok(Entry::File(_)) if let Ok(Some(members)) = file.members() => found.extend(members),
            _ => found.push(file),
        }
        Ok(true)
    };
    match files.entry(path).about(path)? {
        Entry::Folder => files.walk(path, &mut visit)?,
        entry => drop(visit(path, Ok(entry))?),
    }
    Ok(found)
}

/// Whether the file at the path stands for a folder: it is a .zip file, or an Apple archive of several disks.
pub fn is_archive(files: &SharedFiles, path: &Path) -> bool {
    let file = Location::plain(files, path);
    file.starts_with(zip::SIGNATURE) || file.disks().is_some()
}

impl Location {
    fn plain(files: &SharedFiles, path: &Path) -> Self {
        Self { files: files.clone(), path: path.to_owned(), within: None }
    }

    /// What a user means by `path`: a file, the one image in a .zip file, or a member such as `games.zip/name.dsk`.
    pub fn at(files: &SharedFiles, path: &Path) -> Result<Self> {
        let file = path.ancestors().find(|above| files.is_file(above));
        let Some(members) =
            file.map(|file| Self::plain(files, file).members()).transpose()?.flatten()
        else {
            return Ok(Self::plain(files, path));
        };
        if file == Some(path) {
            return only_image(path, members);
        }
        let inside: Vec<Self> =
            members.into_iter().filter(|member| member.path.starts_with(path)).collect();
        match inside.iter().find(|member| member.path == path) {
            Some(member) => Ok(member.clone()),
            None if inside.is_empty() => Err(Error::file(path, "the archive has no such file")),
            None => only_image(path, inside),
        }
    }

    /// The path to show. That of a member follows its archive's, as though that were a folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the content is inside an archive or compressed.
    pub fn is_packed(&self) -> bool {
        self.within.is_some() || self.starts_with(GZIP_SIGNATURE)
    }

    /// The content, unpacked.
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = &self.path;
        let bytes = match &self.within {
            Some(Within::Zip(member)) => member.read(path)?,
            Some(Within::Disks(archive, index)) => {
                let disk = image::disks_in(&archive.read()?).into_iter().nth(*index);
                disk.map_or(Err(ImageError::Unknown), |(_, image)| image).about(path)?
            }
            // Only a .zip file whose members cannot be listed is ever read itself, and this says why.
            None if self.starts_with(zip::SIGNATURE) => {
                zip::members(&self.files, path).and_then(|_| self.files.read(path))?
            }
            None => self.files.read(path)?,
        };
        let bytes = match bytes.last_chunk().filter(|_| bytes.starts_with(GZIP_SIGNATURE)) {
            // The size at the end of a truncated file is noise, so only a possible one is believed.
            Some(&size) => {
                let stated = u64::from(u32::from_le_bytes(size));
                let stated = if stated / 1032 > bytes.len() as u64 { 0 } else { stated };
                read_within_limit(MultiGzDecoder::new(&bytes[..]), stated, path)?
            }
            None => bytes,
        };
        if bytes.starts_with(zip::SIGNATURE) {
            return Err(Error::file(
                path,
                "a .zip file inside another archive; unpack the outer one",
            ));
        }
        Ok(bytes)
    }

    fn starts_with(&self, signature: &[u8]) -> bool {
        self.files.start_of(&self.path, signature.len()).is_ok_and(|start| start == signature)
    }

    fn inner(&self, path: PathBuf, within: Within) -> Self {
        Self { files: self.files.clone(), path, within: Some(within) }
    }

    /// What this file stands for a folder of, or `None` for a file of another kind.
    fn members(&self) -> Result<Option<Vec<Self>>> {
        if !self.starts_with(zip::SIGNATURE) {
            return Ok(self.disks());
        }
        let members = zip::members(&self.files, &self.path)?.into_iter();
        let members = members.map(|(path, member)| self.inner(path, Within::Zip(member)));
        Ok(Some(members.flat_map(|member| member.disks().unwrap_or(vec![member])).collect()))
    }

    /// The disks of an Apple archive that has several.
    fn disks(&self) -> Option<Vec<Self>> {
        let is_named = |extension: &&str| {
            self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        let is_likely = APPLE_ARCHIVES.iter().any(is_named)
            && (self.within.is_some() || self.files.is_file(&self.path))
            || image::ARCHIVE_SIGNATURES.iter().any(|signature| self.starts_with(signature));
        let disks = image::disks_in(&is_likely.then(|| self.read().ok())??);
        let mut located: Vec<Self> = Vec::new();
        for (index, (name, _)) in disks.iter().enumerate() {
            // ShrinkIt names a disk after its volume, so two sides often have one name.
            let is_repeated = disks[..index].iter().any(|(earlier, _)| earlier == name);
            let name = if is_repeated { format!("{name}.{}", index + 1) } else { name.clone() };
            located.push(
                self.inner(self.path.join(name), Within::Disks(Box::new(self.clone()), index)),
            );
        }
        (located.len() > 1).then_some(located)
    }
}

/// The one image among the members of the archive at `path`. With none, what kept a member from being read is the cause.
fn only_image(path: &Path, members: Vec<Location>) -> Result<Location> {
    let mut cause = None;
    let mut images = members.iter().filter(|member| {
        let read = member.read().and_then(|bytes| match Image::read(&bytes) {
            Err(ImageError::Unknown | ImageError::Empty) => Ok(false),
            image => image.map(|_| true).about(&member.path),
        });
        read.map_err(|error| cause = cause.take().or(Some(error))).unwrap_or(false)
    });
    let advise = |what: &str, example: &Location| {
        Error::file(path, format!("{what}, as in {}", example.path.display()))
    };
    match (images.next(), images.next(), members.first()) {
        (Some(only), None, _) => Ok(only.clone()),
        (Some(first), Some(_), _) => Err(advise("holds several images; name one", first)),
        (.., Some(first)) => {
            Err(cause
                .unwrap_or_else(|| advise("holds no disk image; name another file in it", first)))
        }
        (.., None) => Err(Error::file(path, "holds no disk image")),
    }
}
