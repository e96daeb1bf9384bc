//! The ways in which a game begins.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::pdp11::Written;

use crate::drive::{Driver, Start};
use crate::error::{Error, Result};
use crate::files::SharedFiles;
use crate::floppy::Drives;
use crate::open::{Opened, apple, open};
use crate::options::Options;
use crate::source::Source;

/// What a machine is made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Beginning {
    /// A listing or a PDP-11 program.
    Program {
        /// Where it was opened.
        #[serde(serialize_with = "as_text")]
        path: PathBuf,
        /// Its [`Opened::built_from`].
        sha256: String,
        /// What it wrote in earlier runs.
        #[serde(with = "super::packed")]
        files: Option<Written>,
    },
    /// An Apple starts the disk in drive 1.
    Boot,
    /// An Apple waits at `]`.
    Prompt,
    /// An Apple seeds its dice, as the Eamon Master does, and runs this program from drive 1.
    Run(String),
    /// The same, with the prefix at a ProDOS folder.
    RunIn {
        /// Its path below the volume's own name, which may be empty.
        folder: String,
        /// The program there.
        name: String,
    },
    /// An Apple goes on from a state that [`freeze`] gave.
    Saved(#[serde(with = "super::packed")] serde_bytes::ByteBuf),
}

impl Beginning {
    /// The machine, with the disks of `drives` in it.
    pub fn start(
        &self,
        files: &SharedFiles,
        options: &Options,
        drives: Drives,
    ) -> Result<Start<()>> {
        let disk = || drives.in_drive(1).map_or_else(Disk::blank, |floppy| floppy.disk.clone());
        let apple = match self {
            Self::Program { path, .. } => {
                return self.start_opened(open(&Source::read(files, path)?, options)?, drives);
            }
            Self::Boot => apple::boot(disk(), options),
            Self::Prompt => apple::at_prompt(disk(), options),
            Self::Run(name) => apple::run_named(name, disk(), options)?,
            Self::RunIn { folder, name } => apple::run_in(folder, name, disk(), options)?,
            Self::Saved(bytes) => rmp_serde::from_slice::<Applesoft>(bytes).map_err(|_| {
                Error::new("the saved machine is of a kind that this release lacks")
            })?,
        };
        let mut driver = Driver::new(apple.into(), drives);
        driver.patches = options.patches.clone();
        Ok(loaded(Start::new(driver, ())))
    }

    /// The same, for a program that has been opened already.
    pub fn start_opened(&self, mut opened: Opened, drives: Drives) -> Result<Start<()>> {
        if let Self::Program { files: Some(written), .. } = self {
            opened.guest.set_files(written)?;
        }
        Ok(loaded(Start::of(Opened { drives, ..opened }, ())))
    }
}

fn loaded(mut start: Start<()>) -> Start<()> {
    if let Some(apple) = start.driver.guest.apple_mut() {
        for (drive, floppy) in start.driver.drives.loaded() {
            apple.insert_disk(drive, floppy.disk.clone());
        }
    }
    start
}

/// A name that is not Unicode cannot be stored whole. The hash finds such a file again.
fn as_text<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

/// An Apple's state, without the disks that `drives` accounts for.
pub fn freeze(apple: &Applesoft, drives: &Drives) -> Vec<u8> {
    let mut apple = apple.clone();
    for (drive, _) in drives.loaded() {
        apple.insert_disk(drive, Disk::from_blocks(Vec::new()));
    }
    rmp_serde::to_vec_named(&apple).expect("a machine holds only plain data")
}
