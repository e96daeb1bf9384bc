//! The files that the host lends to the engine, which only reads them.

mod location;
mod memory;
mod zip;

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use location::{Location, find, is_archive};
pub use memory::MemoryFiles;

use crate::error::{AboutFile, Error, Result};

/// Twice the largest ProDOS or RT-11 volume.
const MAX_FILE_MEGABYTES: u64 = 64;

/// What is at a path, after any links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A file of this many bytes.
    File(u64),
    /// A folder.
    Folder,
    /// A pipe or a device, which can be read only once.
    Stream,
}

/// An open file.
pub trait OpenFile: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> OpenFile for T {}

/// A tree of files.
pub trait Files: Send + Sync {
    /// What is at a path.
    fn entry(&self, path: &Path) -> io::Result<Entry>;

    /// Opens a file or a stream for reading.
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>>;

    /// The paths of all that is directly in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Whether the last part of a path is a symbolic link.
    fn is_link(&self, path: &Path) -> bool;

    /// The one path, with no links in it, of something that exists.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// A path that means the same in any working folder.
    fn absolute(&self, path: &Path) -> PathBuf;

    /// What a library would read from this file, as JSON, if the host has that without fetching the file.
    fn summary(&self, _path: &Path) -> Option<String> {
        None
    }

    /// Calls `read` with each number below `count`, in any order. A host with threads may use them.
    fn read_many(&self, count: usize, read: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(read);
    }
}

/// The host's files, for all who need to keep them at hand.
pub type SharedFiles = Arc<dyn Files>;

/// What a walk is told of each path. It answers whether to go into it, if it is a folder.
type Visitor<'a> = dyn FnMut(&Path, io::Result<Entry>) -> Result<bool> + 'a;

impl dyn Files {
    /// The host's [`Files::summary`] of a file, if it has one that is a `T`.
    pub fn summarized<T: serde::de::DeserializeOwned>(&self, path: &Path) -> Option<T> {
        serde_json::from_str(&self.summary(path)?).ok()
    }

    /// Whether there is an ordinary file at the path.
    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.entry(path), Ok(Entry::File(_)))
    }

    /// Whether there is a folder at the path.
    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.entry(path), Ok(Entry::Folder))
    }

    /// Whether `path` is `folder` or lies under it, wherever links lead.
    pub(crate) fn is_within(&self, path: &Path, folder: &Path) -> bool {
        let real = self.real_path(path).ok().zip(self.real_path(folder).ok());
        real.is_some_and(|(path, folder)| path.starts_with(folder))
    }

    /// An absolute path that can be stored as text.
    pub fn lasting(&self, path: &Path) -> PathBuf {
        self.absolute(path).to_string_lossy().into_owned().into()
    }

    /// What is in a folder, in order. One that cannot be read holds nothing.
    pub fn contents(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.list(folder).into_iter().flatten().collect();
        paths.sort();
        paths
    }

    /// Reads a whole file as it is, refusing one that is past the size limit.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let stated = match self.entry(path).about(path)? {
            Entry::File(length) => length,
            Entry::Stream => 0,
            Entry::Folder => return Err(Error::file(path, "this is a folder; name a file in it")),
        };
        read_within_limit(self.open(path).about(path)?, stated, path)
    }

    /// At most `length` bytes from the start of an ordinary file. Those of a stream would be lost to its reader.
    pub fn start_of(&self, path: &Path, length: usize) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        if self.is_file(path) {
            let file = self.open(path).about(path)?;
            file.take(length as u64).read_to_end(&mut start).about(path)?;
        }
        Ok(start)
    }

    /// Visits all that is under a folder, in order and each folder before its contents. Links are followed, but not in circles.
    pub fn walk(&self, folder: &Path, visit: &mut Visitor) -> Result<()> {
        self.walk_below(folder, &mut Vec::new(), visit)
    }

    fn walk_below(
        &self,
        folder: &Path,
        above: &mut Vec<PathBuf>,
        visit: &mut Visitor,
    ) -> Result<()> {
        let (real, mut paths) =
            match self.real_path(folder).and_then(|real| Ok((real, self.list(folder)?))) {
                Ok((real, _)) if above.contains(&real) => return Ok(()),
                Ok(listed) => listed,
                Err(cause) => return visit(folder, Err(cause)).map(drop),
            };
        paths.sort();
        above.push(real);
        for path in paths {
            let entry = self.entry(&path);
            let is_folder = matches!(entry, Ok(Entry::Folder));
            if visit(&path, entry)? && is_folder {
                self.walk_below(&path, above, visit)?;
            }
        }
        above.pop();
        Ok(())
    }

    /// What `read` makes of each item, in their order.
    pub fn map_many<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        read: impl Fn(&T) -> Option<R> + Sync,
    ) -> Vec<R> {
        let results: Vec<OnceLock<Option<R>>> = items.iter().map(|_| OnceLock::new()).collect();
        self.read_many(items.len(), &|index| _ = results[index].set(read(&items[index])));
        results.into_iter().filter_map(OnceLock::into_inner).flatten().collect()
    }
}

/// The last part of a path, as text.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Reads the content of `path`, which is said to have `stated` bytes, unless it is past the size limit.
fn read_within_limit(file: impl Read, stated: u64, path: &Path) -> Result<Vec<u8>> {
    const LIMIT: u64 = MAX_FILE_MEGABYTES << 20;
    let mut bytes = Vec::new();
    if stated <= LIMIT {
        // A pipe or a device states no size, so the read has its own bound.
        bytes.reserve_exact(stated as usize);
        file.take(LIMIT + 1).read_to_end(&mut bytes).about(path)?;
    }
    if stated.max(bytes.len() as u64) > LIMIT {
        return Err(Error::file(path, format!("larger than the limit of {MAX_FILE_MEGABYTES} MB")));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_is_in_order_and_passes_over_folders_that_are_declined() {
        let files = MemoryFiles::of([("/a/z", ""), ("/a/skip/x", ""), ("/a/b/y", "")]);
        let mut seen = Vec::new();
        let mut visit = |path: &Path, _| {
            seen.push(file_name(path));
            Ok(!path.ends_with("skip"))
        };
        files.walk(Path::new("/a"), &mut visit).unwrap();
        assert_eq!(seen, ["b", "y", "skip", "z"]);
    }

    #[test]
    fn a_folder_is_not_read_as_a_file() {
        let error = MemoryFiles::of([("/a/z", "")]).read(Path::new("/a")).unwrap_err();
        assert!(error.to_string().contains("this is a folder"));
    }
}
