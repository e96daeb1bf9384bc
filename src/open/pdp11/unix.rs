//! A Seventh Edition program, with a copy of the folder that it sees as `/`.

use std::path::Path;

use trapdoor_machine::pdp11::{Binary, Errno, Files, MAX_FILES, NAME_LENGTH, Runtime, is_a_out};
use walkdir::{DirEntry, WalkDir};

use crate::error::{AboutFile, Error, Result};
use crate::open::{Options, Source, read_file};

/// Several times the whole of V7 with its sources.
const MAX_ROOT_MEGABYTES: u64 = 64;

pub(super) fn open(source: &Source, options: &Options) -> Result<Option<Runtime<Binary>>> {
    let Some(bytes) = source.bytes().filter(|bytes| is_a_out(bytes)) else { return Ok(None) };
    let files = options.root.as_deref().map(read_root).transpose()?.unwrap_or_default();
    let name = source.path().file_name().unwrap_or_default().to_string_lossy();
    Runtime::unix(&name, bytes, files, options.teletype()).about(source.path()).map(Some)
}

fn read_root(given: &Path) -> Result<Files> {
    let root = given.canonicalize().about(given)?;
    if !root.is_dir() {
        return Err(Error::file(
            given,
            "--root needs a folder, such as the one that holds V7's bin and lib",
        ));
    }
    let mut files = Files::default();
    for entry in survey(&root).about(given)? {
        let names =
            entry.path().iter().skip(root.iter().count()).map(|name| name.as_encoded_bytes());
        let path =
            names.map(|name| &name[..name.len().min(NAME_LENGTH)]).collect::<Vec<_>>().join(&b'/');
        let added = if entry.file_type().is_dir() {
            files.add_folder(path)
        } else {
            files.add_file(path, read_file(entry.path())?)
        };
        // Of names that agree in their first 14 characters, the first one counts.
        if !matches!(added, Err(Errno::Exists | Errno::NotAFolder)) {
            added.about(entry.path())?;
        }
    }
    Ok(files)
}

/// The files and folders under the root, if they are within the limits. Links that lead out of it are left out.
fn survey(root: &Path) -> Result<Vec<DirEntry>> {
    let stays_inside = |entry: &DirEntry| {
        !entry.path_is_symlink()
            || entry.path().canonicalize().is_ok_and(|target| target.starts_with(root))
    };
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let (mut entries, mut bytes) = (Vec::new(), 0);
    for entry in
        walk.filter_entry(|entry| entry.file_name() != ".git" && stays_inside(entry)).flatten()
    {
        if entry.file_type().is_file() {
            bytes += entry.metadata().about(entry.path())?.len();
        } else if !entry.file_type().is_dir() {
            continue;
        }
        entries.push(entry);
        if bytes > MAX_ROOT_MEGABYTES << 20 || entries.len() >= MAX_FILES {
            return Err(Error::new(format_args!(
                "too large for a root, whose limits are {MAX_ROOT_MEGABYTES} MB and {MAX_FILES} files"
            )));
        }
    }
    Ok(entries)
}
