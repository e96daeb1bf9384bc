//! The members of a .zip file, read within limits.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{Entry, OpenFile, SharedFiles, read_within_limit};
use crate::error::{AboutFile, Error, Result};

pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
const MAX_MEGABYTES: u64 = 2048;
const MAX_MEMBERS: usize = 50_000;

/// The methods that are met with and not read.
const OTHER_METHODS: [(CompressionMethod, &str); 5] = [
    (CompressionMethod::BZIP2, "bzip2"),
    (CompressionMethod::LZMA, "LZMA"),
    (CompressionMethod::ZSTD, "Zstandard"),
    (CompressionMethod::XZ, "XZ"),
    (CompressionMethod::PPMD, "PPMd"),
];

/// A file in a .zip file. It holds nothing open.
#[derive(Clone)]
pub(super) struct Member {
    zip: ZipArchive<Reopened>,
    index: usize,
}

/// The files in the .zip file at `path`, sorted, each with its name after that path.
pub(super) fn members(files: &SharedFiles, path: &Path) -> Result<Vec<(PathBuf, Member)>> {
    let too_large = || {
        let limits = format!("{MAX_MEGABYTES} MB unpacked or {MAX_MEMBERS} files");
        Error::file(path, format!("larger than the limit of {limits}; unpack it first"))
    };
    if matches!(files.entry(path), Ok(Entry::File(length)) if length > MAX_MEGABYTES << 20) {
        return Err(too_large());
    }
    let file = Reopened { files: files.clone(), path: path.to_owned(), file: None };
    let zip = ZipArchive::new(file).about(path)?;
    if zip.len() > MAX_MEMBERS
        || zip.decompressed_size().unwrap_or(0) > (MAX_MEGABYTES << 20).into()
    {
        return Err(too_large());
    }
    let names = (0..zip.len()).filter_map(|index| Some((zip.name_for_index(index)?, index)));
    let mut members: Vec<_> = names
        .filter(|(name, _)| !name.ends_with('/') && !name.starts_with("__MACOSX/"))
        .map(|(name, index)| {
            (path.join(name.trim_start_matches('/')), Member { zip: zip.clone(), index })
        })
        .collect();
    members.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(members)
}

impl Member {
    /// The content. An error names `path`.
    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let mut zip = self.zip.clone();
        let stored = zip.by_index_raw(self.index).about(path)?;
        let (method, stated, is_encrypted) =
            (stored.compression(), stored.size(), stored.encrypted());
        drop(stored);
        if is_encrypted {
            return Err(Error::file(path, "it is encrypted; unpack it with its password first"));
        }
        match zip.by_index(self.index) {
            Err(ZipError::UnsupportedArchive(_)) => {
                let known = OTHER_METHODS.iter().find(|(other, _)| *other == method);
                let name = known.map_or("an unknown method", |(_, name)| name);
                Err(Error::file(
                    path,
                    format!(
                        "it is compressed by {name}, which Trapdoor does not read; unpack it first"
                    ),
                ))
            }
            member => read_within_limit(member.about(path)?, stated, path),
        }
    }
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
