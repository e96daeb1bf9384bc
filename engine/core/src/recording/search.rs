//! Finds the files that a recording names by their hashes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{self, SharedFiles};

/// Where a recording's files are looked for.
pub struct Search<'a> {
    pub(super) files: &'a SharedFiles,
    /// The recording's own folder, and then any that the command line names.
    folders: Vec<PathBuf>,
    /// A collection's files by hash. With one, a recorded path counts for nothing.
    index: Option<&'a HashMap<String, PathBuf>>,
}

impl<'a> Search<'a> {
    /// At the recorded paths, and then under the folder of the recording at `path`.
    pub fn beside(files: &'a SharedFiles, path: &Path) -> Self {
        Self { files, folders: vec![files.absolute(path).with_file_name("")], index: None }
    }

    /// Only in a collection: these folders, whose files `index` has by their hashes.
    pub fn within(mut self, folders: &[PathBuf], index: &'a HashMap<String, PathBuf>) -> Self {
        self.folders.extend_from_slice(folders);
        Self { index: Some(index), ..self }
    }

    /// Whether a path lies beside the recording, or in what the command line names.
    pub(super) fn offers(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| self.files.is_within(path, folder))
    }

    /// What has the same name as `path`, in the recording's folder.
    pub(super) fn namesake(&self, path: &Path) -> Option<PathBuf> {
        Some(self.folders[0].join(path.file_name()?))
    }

    /// What `open` gives for the first file or folder that it takes for the one that was recorded.
    pub(super) fn find<T>(
        &self,
        recorded: &Path,
        sha256: &str,
        mut open: impl FnMut(&Path) -> Option<T>,
    ) -> Result<T> {
        let likeliest = match self.index {
            Some(index) => index.get(sha256).map(PathBuf::as_path),
            None => Some(recorded),
        };
        let found = likeliest.and_then(&mut open);
        found.or_else(|| self.others(recorded).iter().find_map(|path| open(path))).ok_or_else(
            || {
                let name = files::file_name(recorded);
                match self.index {
                    Some(_) => Error::new(format_args!(
                        "{name} is missing or changed (SHA-256 {sha256}); name its folder with --images"
                    )),
                    None => Error::file(
                        recorded,
                        format!(
                            "missing or changed; put it beside the recording (SHA-256 {sha256})"
                        ),
                    ),
                }
            },
        )
    }

    /// The files that no index has ruled out, and the folders that could be a game's. Those of the recorded name come first.
    fn others(&self, recorded: &Path) -> Vec<PathBuf> {
        let found: BTreeSet<PathBuf> = match self.index {
            Some(index) => index.values().cloned().collect(),
            // A folder that cannot be read holds nothing, and the file is reported as missing.
            None => files::find(self.files, &self.folders[0])
                .iter()
                .flatten()
                .map(|it| it.path().to_owned())
                .collect(),
        };
        let above = found.iter().flat_map(|path| path.ancestors().skip(1).take(2));
        let folders: BTreeSet<_> = above.map(Path::to_owned).collect();
        let folders = folders.into_iter().filter(|folder| self.offers(folder));
        let mut others: Vec<_> =
            found.iter().filter(|_| self.index.is_none()).cloned().chain(folders).collect();
        others.sort_by_key(|path| path.file_name() != recorded.file_name());
        others
    }
}
