//! The program's folder: all of the host's files that a FORTRAN program can see.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use trapdoor_machine::pdp11::Files;

use crate::error::{AboutFile, Result};
use crate::open::{decode_marked, read_file};

const SOURCE_EXTENSIONS: [&str; 4] = ["f", "for", "ftn", "f77"];

/// The data that a program is given. The folder may be a home or a download folder, with much else in it.
const MAX_DATA_BYTES: u64 = 16 << 20;
const MAX_DATA_FILES: usize = 1000;

pub(super) struct Folder {
    root: PathBuf,
}

pub(super) fn has_source_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The names in a folder, in order, but for hidden ones.
fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Ok(Self { root: path.canonicalize().about(path)? })
    }

    /// Where a file is. Letter case counts only where it has to, and an absolute name gives its last part.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let name =
            if name.starts_with('/') { name.rsplit('/').next().unwrap_or(name) } else { name };
        let mut path = self.root.clone();
        for part in name.split('/') {
            let alike = || names(&path).into_iter().find(|known| known.eq_ignore_ascii_case(part));
            let found = if path.join(part).exists() { None } else { alike() };
            path.push(found.as_deref().unwrap_or(part));
        }
        match path.canonicalize() {
            Ok(path) if !path.starts_with(&self.root) => {
                Err("it is outside the program's folder".into())
            }
            Ok(path) if path.is_file() => Ok(path),
            _ => Err("no such file in the program's folder".into()),
        }
    }

    /// A file of a recipe, which may have been moved up out of its subfolder.
    pub fn locate<'a>(&self, name: &'a str) -> Option<&'a str> {
        [name, name.rsplit('/').next()?].into_iter().find(|name| self.find(name).is_ok())
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let bytes = read_file(&self.find(name)?).map_err(|error| error.to_string())?;
        Ok(decode_marked(&bytes).into_owned())
    }

    /// The files with a FORTRAN extension, here or else in `src`.
    pub fn sources(&self) -> Vec<String> {
        let within = |prefix: &str| -> Vec<_> {
            let names = names(&self.root.join(prefix)).into_iter();
            let sources = names.filter(|name| has_source_extension(Path::new(name)));
            sources.map(|name| format!("{prefix}{name}")).collect()
        };
        Some(within("")).filter(|here| !here.is_empty()).unwrap_or_else(|| within("src/"))
    }

    /// The files to give a program, whose source holds the `mentioned` words in lower case.
    ///
    /// Those that it mentions come first, then the smaller. Sources and subfolders count only if mentioned.
    pub fn data(&self, mentioned: &HashSet<String>) -> Files {
        const MAX_DEPTH: usize = 4;
        let (mut candidates, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(prefix) = folders.pop() {
            for name in names(&self.root.join(&prefix)) {
                let wanted = mentioned.contains(&name.to_ascii_lowercase());
                let path = format!("{prefix}{name}");
                match fs::metadata(self.root.join(&path)) {
                    Ok(found)
                        if found.is_dir() && wanted && path.matches('/').count() < MAX_DEPTH =>
                    {
                        folders.extend((!self.root.join(&path).is_symlink()).then(|| path + "/"));
                    }
                    Ok(found)
                        if found.is_file()
                            && (wanted || !has_source_extension(Path::new(&name))) =>
                    {
                        candidates.push((!wanted, found.len(), path));
                    }
                    _ => {}
                }
            }
        }
        candidates.sort();
        let (mut files, mut room) = (Files::default(), MAX_DATA_BYTES);
        for (_, size, path) in candidates.into_iter().take(MAX_DATA_FILES) {
            let bytes = (size <= room).then(|| self.read(&path).ok()).flatten();
            if bytes.is_some_and(|bytes| files.add_file(&path, bytes).is_ok()) {
                room -= size;
            }
        }
        files
    }
}
