//! Finds the files of a collection, in folders and in .zip and .gz files, and reads them within limits.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use trapdoor_machine::disk::image::Image;
use zip::ZipArchive;

use super::{Entry, OpenFile, SharedFiles, read_within_limit};
use crate::error::{AboutFile, Error, Result};

const MAX_ZIP_MEGABYTES: u64 = 2048;
const MAX_ZIP_MEMBERS: usize = 50_000;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B\x08";

type Zip = ZipArchive<Reopened>;

/// A file on its own or in a .zip file. It is cheap to keep, and holds nothing open.
#[derive(Clone)]
pub struct Location {
    files: SharedFiles,
    path: PathBuf,
    member: Option<(Zip, usize)>,
}

/// Every file at or under `path`, sorted. What cannot be read is there too, and says why when it is read.
pub fn find(files: &SharedFiles, path: &Path) -> Result<Vec<Location>> {
    let mut found = Vec::new();
    let mut visit = |path: &Path, entry| {
        match entry {
            Ok(Entry::Folder | Entry::Stream) => {}
            Ok(Entry::File(_)) if let Ok(Some(members)) = members(files, path) => {
                found.extend(members)
            }
            _ => found.push(Location::plain(files, path)),
        }
        Ok(true)
    };
    match files.entry(path).about(path)? {
        Entry::Folder => files.walk(path, &mut visit)?,
        entry => drop(visit(path, Ok(entry))?),
    }
    Ok(found)
}

impl Location {
    fn plain(files: &SharedFiles, path: &Path) -> Self {
        Self { files: files.clone(), path: path.to_owned(), member: None }
    }

    /// What a user means by `path`: a file, the one image in a .zip file, or `games.zip/name.dsk`.
    pub fn at(files: &SharedFiles, path: &Path) -> Result<Self> {
        let Some(file) = path.ancestors().find(|above| files.is_file(above)) else {
            return Ok(Self::plain(files, path));
        };
        let Some(members) = members(files, file)? else { return Ok(Self::plain(files, path)) };
        if file != path {
            let member = members.into_iter().find(|member| member.path == path);
            return member.ok_or_else(|| Error::file(path, "the archive has no such file"));
        }
        let is_image = |member: &Self| member.read().is_ok_and(|bytes| Image::read(&bytes).is_ok());
        let mut images = members.into_iter().filter(is_image);
        match (images.next(), images.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(_)) => {
                let example = first.path.display();
                Err(Error::file(path, format!("holds several images; name one, as in {example}")))
            }
            _ => Err(Error::file(path, "holds no disk image")),
        }
    }

    /// The path to show. That of a member follows its archive's, as though that were a folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the content is inside an archive or compressed.
    pub fn is_packed(&self) -> bool {
        self.member.is_some() || starts_with(&self.files, &self.path, GZIP_SIGNATURE)
    }

    /// The content, unpacked.
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = &self.path;
        let bytes = match self.member.clone() {
            Some((mut zip, index)) => {
                let member = zip.by_index(index).about(path)?;
                let stated = member.size();
                read_within_limit(member, stated, path)?
            }
            None => members(&self.files, path).and_then(|_| self.files.read(path))?,
        };
        if bytes.starts_with(ZIP_SIGNATURE) {
            return Err(Error::file(path, "a .zip file inside another; unpack the outer one"));
        }
        match bytes.last_chunk().filter(|_| bytes.starts_with(GZIP_SIGNATURE)) {
            // The size at the end of a truncated file is noise, so only a possible one is believed.
            Some(&size) => {
                let stated = u64::from(u32::from_le_bytes(size));
                let stated = if stated / 1032 > bytes.len() as u64 { 0 } else { stated };
                read_within_limit(MultiGzDecoder::new(&bytes[..]), stated, path)
            }
            None => Ok(bytes),
        }
    }
}

/// Whether there is a .zip file at the path.
pub fn is_zip(files: &SharedFiles, path: &Path) -> bool {
    starts_with(files, path, ZIP_SIGNATURE)
}

fn starts_with(files: &SharedFiles, path: &Path, signature: &[u8]) -> bool {
    files.start_of(path, signature.len()).is_ok_and(|start| start == signature)
}

/// The files in a .zip file, or `None` for a file of another kind.
fn members(files: &SharedFiles, path: &Path) -> Result<Option<Vec<Location>>> {
    if !is_zip(files, path) {
        return Ok(None);
    }
    let too_large = || {
        let limits = format!("{MAX_ZIP_MEGABYTES} MB unpacked or {MAX_ZIP_MEMBERS} files");
        Error::file(path, format!("larger than the limit of {limits}; unpack it first"))
    };
    if matches!(files.entry(path), Ok(Entry::File(length)) if length > MAX_ZIP_MEGABYTES << 20) {
        return Err(too_large());
    }
    let zip = ZipArchive::new(Reopened { files: files.clone(), path: path.to_owned(), file: None })
        .about(path)?;
    let unpacked = zip.decompressed_size().unwrap_or(0);
    if zip.len() > MAX_ZIP_MEMBERS || unpacked > (MAX_ZIP_MEGABYTES << 20).into() {
        return Err(too_large());
    }
    let names = (0..zip.len()).filter_map(|index| Some((zip.name_for_index(index)?, index)));
    let mut members: Vec<Location> = names
        .filter(|(name, _)| !name.ends_with('/') && !name.starts_with("__MACOSX/"))
        .map(|(name, index)| Location {
            files: files.clone(),
            path: path.join(name.trim_start_matches('/')),
            member: Some((zip.clone(), index)),
        })
        .collect();
    members.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(Some(members))
}

/// A file that each clone opens for itself when first used, so that threads can share one archive's index.
struct Reopened {
    files: SharedFiles,
    path: PathBuf,
    file: Option<BufReader<Box<dyn OpenFile>>>,
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { files: self.files.clone(), path: self.path.clone(), file: None }
    }
}

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<Box<dyn OpenFile>>> {
        let file =
            self.file.take().map_or_else(|| self.files.open(&self.path).map(BufReader::new), Ok)?;
        Ok(self.file.insert(file))
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }
}
