//! The flags of every command that changes an image.

use std::path::{Path, PathBuf};

use trapdoor_archive::Editor;
use trapdoor_core::files::file_name;
use trapdoor_core::{AboutFile, Error, Result};

use super::report::remark;
use crate::host::write;

/// Where a changed image goes.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Destination {
    /// The new image [default: IMAGE-2, or the next number that is free]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the image, in one step
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// Replace or remove files even if they are locked, and change a write-protected image in place
    #[arg(short, long)]
    pub force: bool,
}

impl Destination {
    pub(super) fn save(self, editor: Editor) -> Result<()> {
        let image = editor.location().path().to_owned();
        if !self.in_place {
            self.save_file(&image, &editor.finish()?)
        } else if editor.location().is_packed() {
            Err(Error::file(&image, "a packed image cannot be changed in place; use --output"))
        } else if image.metadata().about(&image)?.permissions().readonly() {
            Err(Error::file(&image, "the file is read-only; use --output to write a copy"))
        } else if editor.is_write_protected() && !self.force {
            Err(Error::file(
                &image,
                "the disk is write-protected; use --output to write a copy, or --force",
            ))
        } else {
            self.save_file(&image, &editor.finish()?)
        }
    }

    /// Writes what has become of the file at `original`.
    pub(super) fn save_file(self, original: &Path, bytes: &[u8]) -> Result<()> {
        if self.in_place {
            return write::replace(original, bytes);
        }
        let path = self.output.unwrap_or_else(|| unused_path(original));
        write::new(&path, bytes)?;
        remark(format_args!("wrote {}", path.display()));
        Ok(())
    }
}

/// `game-2.dsk` for `game.dsk`, or the next number that is free.
fn unused_path(image: &Path) -> PathBuf {
    let folder = image.ancestors().skip(1).find(|above| above.is_dir()).unwrap_or(Path::new(""));
    let name = file_name(image);
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut paths = (2_u64..).map(|number| folder.join(format!("{stem}-{number}{extension}")));
    paths.find(|path| !path.exists()).expect("the numbers do not run out")
}
