//! A stored value: the line `trapdoor KIND VERSION`, then MessagePack in gzip, whose checksum shows damage.
//!
//! Each write keeps the file that it replaces beside it, as the last good one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{AboutFile, Error, Result};

const PREVIOUS: &str = "previous";
/// Room for the largest volumes in both drives, and changes to all of them.
const MAX_UNPACKED: u64 = 256 << 20;

/// A kind of stored file.
pub(crate) trait Format: Serialize + DeserializeOwned {
    const KIND: &str;
    const VERSION: u32;
}

/// What could be read, and what the user should be told about it.
pub(crate) struct Loaded<T> {
    pub value: Option<T>,
    pub damage: Option<String>,
}

/// Replaces the file in one step, once the new content is safely on the disk. One writer at a time.
pub(super) fn write<T: Format>(path: &Path, value: &T) -> Result<()> {
    let header = format!("trapdoor {} {}\n", T::KIND, T::VERSION);
    let mut packer = GzEncoder::new(header.into_bytes(), Compression::fast());
    packer.write_all(&rmp_serde::to_vec_named(value).about(path)?).about(path)?;
    let partial = path.with_added_extension("partial");
    let written = packer.finish().and_then(|bytes| replace(path, &partial, &bytes));
    if written.is_err() {
        // It only takes up room, which may be what is short.
        let _ = fs::remove_file(&partial);
    }
    written.about(path)
}

fn replace(path: &Path, partial: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = File::create(partial)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    unless_missing(fs::rename(path, previous(path)))?;
    fs::rename(partial, path)?;
    // Not every system can flush a folder, and the renames stand without it.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Reads the file, or the one before it if that is damaged or a write was cut off between the two.
pub(crate) fn read<T: Format>(path: &Path) -> Result<Loaded<T>> {
    let mut damaged = false;
    let mut value = None;
    for candidate in [path, &previous(path)] {
        if let Some(bytes) = unless_missing(fs::read(candidate)).about(candidate)? {
            value = decode(&bytes).about(candidate)?;
            if value.is_some() {
                break;
            }
            damaged = true;
        }
    }
    let remedy = if value.is_some() { "using the last good one" } else { "there is no good one" };
    let damage = damaged.then(|| format!("A save is damaged; {remedy} ({}).", path.display()));
    Ok(Loaded { value, damage })
}

/// Like [`read`], for the file's writer: moves a damaged file aside, so that it never replaces a good one.
pub(super) fn recover<T: Format>(path: &Path) -> Result<Loaded<T>> {
    let loaded = read(path)?;
    if loaded.damage.is_some() {
        unless_missing(fs::rename(path, path.with_added_extension("damaged"))).about(path)?;
    }
    Ok(loaded)
}

/// Gives `None` for a damaged file, and an error for one that a later release wrote.
pub(crate) fn decode<T: Format>(bytes: &[u8]) -> Result<Option<T>> {
    let header = || {
        let rest = bytes.strip_prefix(format!("trapdoor {} ", T::KIND).as_bytes())?;
        let end = rest.iter().position(|&byte| byte == b'\n')?;
        Some((str::from_utf8(&rest[..end]).ok()?.parse::<u32>().ok()?, &rest[end + 1..]))
    };
    let Some((version, packed)) = header() else { return Ok(None) };
    if version > T::VERSION {
        return Err(Error::new(format_args!("format {version} needs a newer Trapdoor")));
    }
    let mut plain = Vec::new();
    let unpacked = GzDecoder::new(packed).take(MAX_UNPACKED).read_to_end(&mut plain);
    Ok(unpacked.ok().and_then(|_| rmp_serde::from_slice(&plain).ok()))
}

/// Removes a stored file with the one before it.
pub(crate) fn remove(path: &Path) -> Result<()> {
    [&previous(path), path]
        .into_iter()
        .try_for_each(|path| unless_missing(fs::remove_file(path)).about(path).map(drop))
}

/// The stored files in a folder that have this extension, also those of which only the one before is left.
pub(super) fn list(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let has = |path: &Path, extension| path.extension().is_some_and(|found| found == extension);
    let mut paths: Vec<_> = super::entries(folder)
        .into_iter()
        .map(|path| if has(&path, PREVIOUS) { path.with_extension("") } else { path })
        .filter(|path| has(path, extension))
        .collect();
    paths.sort();
    paths.dedup();
    paths
}

fn previous(path: &Path) -> PathBuf {
    path.with_added_extension(PREVIOUS)
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Format for u32 {
        const KIND: &str = "number";
        const VERSION: u32 = 1;
    }

    fn written_twice() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.number");
        write(&path, &1).unwrap();
        write(&path, &2).unwrap();
        (folder, path)
    }

    #[test]
    fn a_file_cut_short_anywhere_gives_way_to_the_one_before() {
        let (_folder, path) = written_twice();
        let whole = fs::read(&path).unwrap();
        assert_eq!(read::<u32>(&path).unwrap().value, Some(2));
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            let loaded = read::<u32>(&path).unwrap();
            assert_eq!((loaded.value, loaded.damage.is_some()), (Some(1), true), "{length}");
        }
    }

    #[test]
    fn a_write_cut_off_between_its_renames_is_no_damage() {
        let (folder, path) = written_twice();
        fs::rename(&path, previous(&path)).unwrap();
        let loaded = read::<u32>(&path).unwrap();
        assert_eq!((loaded.value, loaded.damage), (Some(2), None));
        assert_eq!(list(folder.path(), "number"), [path]);
    }

    #[test]
    fn a_damaged_file_never_becomes_the_last_good_one() {
        let (_folder, path) = written_twice();
        fs::write(&path, "rubbish").unwrap();
        recover::<u32>(&path).unwrap();
        write(&path, &3).unwrap();
        assert_eq!(read::<u32>(&previous(&path)).unwrap().value, Some(1));
    }

    #[test]
    fn a_later_format_is_refused_and_left_alone() {
        let (_folder, path) = written_twice();
        fs::write(&path, "trapdoor number 2\n").unwrap();
        let error = recover::<u32>(&path).err().unwrap();
        assert!(error.to_string().contains("needs a newer Trapdoor") && path.exists());
    }
}
