//! The program's folder: all of the host's files that a FORTRAN program can see.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use trapdoor_machine::pdp11;

use crate::error::{AboutFile, Result};
use crate::files::{Entry, SharedFiles};
use crate::source::fortran::{has_source_extension, is_fortran};
use crate::text::decode_marked;

/// The data that a program is given. The folder may be a home or a download folder, with much else in it.
const MAX_DATA_BYTES: u64 = 16 << 20;
const MAX_DATA_FILES: usize = 1000;

pub(super) struct Folder {
    pub files: SharedFiles,
    root: PathBuf,
}

impl Folder {
    pub fn new(files: &SharedFiles, path: &Path) -> Result<Self> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Ok(Self { files: files.clone(), root: files.real_path(path).about(path)? })
    }

    /// The names in a folder, in order, but for hidden ones.
    fn names(&self, folder: &Path) -> Vec<String> {
        let paths = self.files.contents(folder);
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        names.filter(|name| !name.starts_with('.')).map(str::to_owned).collect()
    }

    /// Where a file is. Letter case counts only where it has to, and an absolute name gives its last part.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let name =
            if name.starts_with('/') { name.rsplit('/').next().unwrap_or(name) } else { name };
        let mut path = self.root.clone();
        for part in name.split('/') {
            let alike =
                || self.names(&path).into_iter().find(|known| known.eq_ignore_ascii_case(part));
            let found = if self.files.entry(&path.join(part)).is_ok() { None } else { alike() };
            path.push(found.as_deref().unwrap_or(part));
        }
        match self.files.real_path(&path) {
            Ok(path) if !path.starts_with(&self.root) => {
                Err("it is outside the program's folder".into())
            }
            Ok(path) if self.files.is_file(&path) => Ok(path),
            _ => Err("no such file in the program's folder".into()),
        }
    }

    /// A file of a recipe, which may have been moved up out of its subfolder.
    pub fn locate<'a>(&self, name: &'a str) -> Option<&'a str> {
        [name, name.rsplit('/').next()?].into_iter().find(|name| self.find(name).is_ok())
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let bytes = self.files.read(&self.find(name)?).map_err(|error| error.to_string())?;
        Ok(decode_marked(&bytes).into_owned())
    }

    /// The files with a FORTRAN extension, here or else in `src`.
    pub fn sources(&self) -> Vec<String> {
        let within = |prefix: &str| -> Vec<_> {
            let names = self.names(&self.root.join(prefix)).into_iter();
            let sources = names.filter(|name| has_source_extension(Path::new(name)));
            sources.map(|name| format!("{prefix}{name}")).collect()
        };
        Some(within("")).filter(|here| !here.is_empty()).unwrap_or_else(|| within("src/"))
    }

    /// The files here and in `src`.
    fn near(&self) -> impl Iterator<Item = String> {
        ["", "src/"].into_iter().flat_map(|prefix| {
            self.names(&self.root.join(prefix))
                .into_iter()
                .map(move |name| format!("{prefix}{name}"))
        })
    }

    /// The files that are FORTRAN by their content alone.
    pub(crate) fn odd_sources(&self) -> Vec<String> {
        const LARGEST: u64 = 1 << 20;
        let small = |name: &String| {
            matches!(self.files.entry(&self.root.join(name)), Ok(Entry::File(..=LARGEST)))
        };
        let odd = self
            .near()
            .filter(|name| !has_source_extension(Path::new(name)))
            .filter(small)
            .take(MAX_DATA_FILES);
        odd.filter(|name| self.read(name).is_ok_and(|text| is_fortran(Path::new(name), &text)))
            .collect()
    }

    /// The first file with one of some extensions.
    pub fn with_extension(&self, extensions: &[&str]) -> Option<String> {
        self.near().find(|name| {
            name.rsplit_once('.')
                .is_some_and(|(_, own)| extensions.contains(&&*own.to_ascii_lowercase()))
        })
    }

    /// The text of its makefiles.
    pub(crate) fn build_scripts(&self) -> String {
        let scripts = self.near().filter(|name| name.to_ascii_lowercase().contains("make"));
        String::from_utf8_lossy(
            &scripts.flat_map(|name| self.read(&name)).flatten().collect::<Vec<_>>(),
        )
        .into_owned()
    }

    /// Whether the folder has the name of one of its files.
    pub(crate) fn is_named_for(&self, file: &str) -> bool {
        self.root
            .file_name()
            .zip(Path::new(file).file_stem())
            .is_some_and(|(own, stem)| own.eq_ignore_ascii_case(stem))
    }

    /// The files to give a program, whose source holds the `mentioned` words in lower case.
    ///
    /// Those that it mentions come first, then the smaller. Sources and subfolders count only if mentioned.
    /// With them come the paths of those that it mentions, with or without their extensions.
    pub fn data(&self, mentioned: &HashSet<String>) -> (pdp11::Files, Vec<PathBuf>) {
        const MAX_DEPTH: usize = 4;
        let (mut candidates, mut named, mut folders) =
            (Vec::new(), Vec::new(), vec![String::new()]);
        // Data that lies beside sources in `src` is offered as if it were at the top.
        let in_src = self.sources().first().is_some_and(|first| first.starts_with("src/"));
        folders.extend((in_src && !mentioned.contains("src")).then(|| "src/".to_owned()));
        while let Some(prefix) = folders.pop() {
            for name in self.names(&self.root.join(&prefix)) {
                let wanted = mentioned.contains(&name.to_ascii_lowercase());
                let path = format!("{prefix}{name}");
                match self.files.entry(&self.root.join(&path)) {
                    Ok(Entry::Folder) if wanted && path.matches('/').count() < MAX_DEPTH => {
                        folders.extend(
                            (!self.files.is_link(&self.root.join(&path))).then(|| path + "/"),
                        );
                    }
                    Ok(Entry::File(length))
                        if wanted || !has_source_extension(Path::new(&name)) =>
                    {
                        let stem = name.split('.').next().unwrap_or(&name).to_ascii_lowercase();
                        if wanted || mentioned.contains(&stem) {
                            named.push(self.root.join(&path));
                        }
                        candidates.push((!wanted, length, path));
                    }
                    _ => {}
                }
            }
        }
        candidates.sort();
        let (mut tree, mut room) = (pdp11::Files::default(), MAX_DATA_BYTES);
        for (_, size, path) in candidates.into_iter().take(MAX_DATA_FILES) {
            let bytes = (size <= room).then(|| self.read(&path).ok()).flatten();
            // A port's own binary often has the name by which the program opens its data.
            let Some(bytes) = bytes.filter(|bytes| !bytes.starts_with(b"\x7FELF")) else {
                continue;
            };
            if let Some(bare) =
                path.strip_prefix("src/").filter(|bare| in_src && self.find(bare).is_err())
            {
                let _ = tree.add_file(bare, bytes.clone());
            }
            if tree.add_file(&path, bytes).is_ok() {
                room -= size;
            }
        }
        (tree, named)
    }
}
