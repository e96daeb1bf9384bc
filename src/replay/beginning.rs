//! The ways in which a game begins.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;

use crate::error::{Error, Result};
use crate::guest::{Files, Guest};
use crate::open::{Options, open, read_file};
use crate::saves::{Drives, entries, sha256};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Beginning {
    /// A listing or a PDP-11 program, with the files that it wrote in earlier runs.
    Program {
        #[serde(serialize_with = "as_text")]
        path: PathBuf,
        sha256: String,
        #[serde(with = "super::packed")]
        files: Option<Files>,
    },
    /// An Apple starts the disk in drive 1.
    Boot,
    /// An Apple waits at `]`.
    Prompt,
    /// An Apple seeds its dice, as the Eamon Master does, and runs this program from drive 1.
    Run(String),
    /// An Apple goes on from a saved state.
    Saved(#[serde(with = "super::packed")] serde_bytes::ByteBuf),
}

impl Beginning {
    /// The machine, with the disks of `drives` in it.
    pub(crate) fn machine(&self, options: &Options, drives: &Drives) -> Result<Guest> {
        let disk = || drives.in_drive(1).map_or_else(Disk::blank, |floppy| floppy.disk.clone());
        let mut guest = match self {
            Self::Program { path, files, .. } => {
                let mut guest = open(path, options)?;
                files.iter().try_for_each(|files| guest.set_files(files))?;
                guest
            }
            Self::Boot => Applesoft::boot(disk()).into(),
            Self::Prompt => Applesoft::at_prompt(disk()).into(),
            Self::Run(name) => {
                Applesoft::run_program(&starter(name)?, disk()).map_err(Error::new)?.into()
            }
            Self::Saved(bytes) => rmp_serde::from_slice::<Applesoft>(bytes)
                .map_err(|_| Error::new("the saved machine is of a kind that this release lacks"))?
                .into(),
        };
        if let Some(apple) = guest.apple_mut() {
            for (drive, floppy) in drives.loaded() {
                apple.insert_disk(drive, floppy.disk.clone());
            }
            if let Some(seed) = options.seed.filter(|_| !matches!(self, Self::Saved(_))) {
                apple.set_seed(seed);
            }
        }
        Ok(guest)
    }
}

/// A name that is not Unicode cannot be stored whole. The hash finds such a file again.
fn as_text<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

pub(crate) fn starter(name: &str) -> Result<Program> {
    let codes: String = name.bytes().map(|code| format!("+CHR$({code})")).collect();
    let seed = "X=RND(-1-PEEK(78)-256*PEEK(79))";
    Program::from_listing(&format!("1 {seed}:N$=\"\"{codes}:PRINT CHR$(4);\"RUN \";N$"))
        .map_err(Error::new)
}

/// An Apple's state, without the disks that `drives` accounts for.
pub(crate) fn freeze(apple: &Applesoft, drives: &Drives) -> Vec<u8> {
    let mut apple = apple.clone();
    for (drive, _) in drives.loaded() {
        apple.insert_disk(drive, Disk::from_blocks(Vec::new()));
    }
    rmp_serde::to_vec_named(&apple).expect("a machine holds only plain data")
}

/// The SHA-256 of a file, or of the names and hashes of the files directly in a folder and in its `src`.
pub(crate) fn hash_of(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return read_file(path).map(sha256);
    }
    let line = |file: &PathBuf| {
        Some(format!("{} {}\n", sha256(read_file(file).ok()?), file.file_name()?.display()))
    };
    let folders = [path.to_owned(), path.join("src")];
    let files = folders.iter().flat_map(|folder| entries(folder)).filter(|file| file.is_file());
    Ok(sha256(files.filter_map(|file| line(&file)).collect::<String>()))
}
