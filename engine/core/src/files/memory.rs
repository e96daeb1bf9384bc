//! Files that are held in memory, for a host that has no file system and for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Entry, Files, OpenFile, SharedFiles};

/// Files by their paths. A folder exists if a file lies under it, and the working folder is `/`.
#[derive(Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    /// These files, each with its content.
    pub fn of(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> SharedFiles {
        let files = files.into_iter();
        Arc::new(Self(
            files.map(|(path, bytes)| (resolved(path.as_ref()), bytes.as_ref().into())).collect(),
        ))
    }

    fn under(&self, folder: PathBuf) -> impl Iterator<Item = &PathBuf> {
        let later = self.0.range(folder.clone()..).map(|(path, _)| path);
        later.take_while(move |path| path.starts_with(&folder))
    }
}

fn resolved(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::from("/"), |mut whole, part| {
        match part {
            Component::Normal(name) => whole.push(name),
            Component::ParentDir => drop(whole.pop()),
            _ => {}
        }
        whole
    })
}

impl Files for MemoryFiles {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let file = self.0.get(&resolved(path)).map(|bytes| Entry::File(bytes.len() as u64));
        let folder = || self.under(resolved(path)).next().map(|_| Entry::Folder);
        file.or_else(folder).ok_or(io::ErrorKind::NotFound.into())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        let bytes = self.0.get(&resolved(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(Arc::clone(bytes))))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let whole = self.real_path(folder)?;
        let depth = whole.iter().count();
        let names: BTreeSet<_> =
            self.under(whole).filter_map(|path| path.iter().nth(depth)).collect();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry(path).map(|_| resolved(path))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        resolved(path)
    }
}
