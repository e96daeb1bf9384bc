//! The files that the engine reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rayon::prelude::*;
use trapdoor_core::files::{Entry, Files, OpenFile, SharedFiles};

struct HostFiles;

pub(crate) fn files() -> SharedFiles {
    Arc::new(HostFiles)
}

impl Files for HostFiles {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let found = fs::metadata(path)?;
        let other = if found.is_dir() { Entry::Folder } else { Entry::Stream };
        Ok(if found.is_file() { Entry::File(found.len()) } else { other })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
    }

    fn read_many(&self, count: usize, read: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().for_each(read);
    }
}
