//! Writes the folder of `trapdoor disk get --all`.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use trapdoor_archive::{Extracted, Opened, extract_all};
use trapdoor_core::{AboutFile, Error, Result};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::Stream;

/// Writes the disk's files and a manifest into a new or empty folder. Gives the number of files.
pub(super) fn extract_into(
    opened: &Opened,
    folder: &Path,
    raw: bool,
    deleted: bool,
) -> Result<usize> {
    fs::create_dir_all(folder).about(folder)?;
    if fs::read_dir(folder).about(folder)?.next().is_some() {
        return Err(Error::file(folder, "the folder is not empty; name a new one"));
    }
    let extraction = extract_all(opened, raw, deleted)?;
    for (path, content) in extraction.entries {
        let path = folder.join(path);
        match content {
            Extracted::Folder => fs::create_dir(&path),
            Extracted::Text(text) => {
                File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()))
            }
            Extracted::Bytes(stream) => write_sparse(&path, stream, opened.disk()),
        }
        .about(&path)?;
    }
    Ok(extraction.files)
}

/// Leaves the holes as holes, where the file system has them.
fn write_sparse(path: &Path, stream: &Stream, disk: &Disk) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    for (offset, piece) in stream.pieces(disk) {
        file.seek(SeekFrom::Start(offset.into()))?;
        file.write_all(piece)?;
    }
    file.set_len(stream.length().into())
}
