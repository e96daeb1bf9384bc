//! `trapdoor verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_archive::verify::{Collection, Item};
use trapdoor_core::files::find;
use trapdoor_core::replay::DEFAULT_MAX_STEPS;
use trapdoor_core::text::counted;
use trapdoor_core::{Error, Result};

use super::report::{in_parallel, print_lines, status};
use crate::host;

/// Replay every recording in a folder on the images there; exit with 1 if any plays differently
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Recordings made with --record, and their images under any names
    folder: PathBuf,
    /// Another folder in which to look for the images
    #[arg(long, value_name = "FOLDER")]
    images: Vec<PathBuf>,
    /// Give up on a recording after this many statements and machine instructions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS)]
    max_steps: u64,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let files = host::files();
        let mut items = in_parallel(&find(&files, &self.folder)?, Item::of);
        for folder in &self.images {
            let found = in_parallel(&find(&files, folder)?, Item::of);
            items.extend(found.into_iter().filter(|item| matches!(item, Item::Material(..))));
        }
        let collection = Collection::new(
            &files,
            [&self.images[..], std::slice::from_ref(&self.folder)].concat(),
            items,
        );
        let recordings = &collection.recordings;
        if recordings.is_empty() {
            return Err(Error::file(
                &self.folder,
                "no recordings here; play with --record FILE to make one",
            ));
        }
        let results =
            in_parallel(recordings, |recording| Some(collection.verify(recording, self.max_steps)));
        print_lines(recordings.iter().zip(&results).map(|(recording, result)| match result {
            Ok(()) => format!("ok      {}", recording.path().display()),
            Err(cause) => format!("FAILED  {}: {cause}", recording.path().display()),
        }))?;
        let passed = results.iter().flatten().count();
        print_lines([format!("{passed} of {} passed", counted(results.len(), "recording"))])?;
        Ok(status(passed == results.len()))
    }
}
