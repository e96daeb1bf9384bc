//! A Seventh Edition program, with a copy of the folder that it sees as `/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use trapdoor_machine::pdp11::{self, Errno, MAX_FILES, NAME_LENGTH, Runtime};

use super::seeded;
use crate::error::{AboutFile, Error, Result};
use crate::files::{Entry, SharedFiles, file_name};
use crate::hash::sha256;
use crate::open::{Opened, hash_of_all};
use crate::options::Options;
use crate::source::Source;

/// Several times the whole of V7 with its sources.
const MAX_ROOT_MEGABYTES: u64 = 64;

pub(crate) fn open(source: &Source, options: &Options) -> Result<Opened> {
    let root = match &options.root {
        Some(folder) => survey(&source.files, folder)?,
        None => Vec::new(),
    };
    let mut tree = pdp11::Files::default();
    for RootEntry { path, name, is_folder } in &root {
        let added = if *is_folder {
            tree.add_folder(name)
        } else {
            tree.add_file(name, source.files.read(path)?)
        };
        // Of names that agree in their first 14 characters, the first one counts.
        if !matches!(added, Err(Errno::Exists | Errno::NotAFolder)) {
            added.about(path)?;
        }
    }
    let runtime = Runtime::unix(&file_name(&source.path), &source.bytes, tree, options.teletype());
    let mut opened = Opened::of_file(seeded(runtime.about(&source.path)?, options), source);
    opened.originals.extend(root.into_iter().map(|entry| entry.path));
    Ok(opened)
}

/// The SHA-256 of all that a program sees of a root.
pub(crate) fn root_hash(files: &SharedFiles, folder: &Path) -> Result<String> {
    let mut hashes = BTreeMap::new();
    for RootEntry { path, name, is_folder } in survey(files, folder)? {
        let hash = if is_folder { String::new() } else { sha256(files.read(&path)?) };
        hashes.entry(name.escape_ascii().to_string()).or_insert(hash);
    }
    Ok(hash_of_all(&hashes))
}

struct RootEntry {
    path: PathBuf,
    /// Its path for the guest.
    name: Vec<u8>,
    is_folder: bool,
}

/// The files and folders under the root, if they are within the limits. Links that lead out of it are left out.
fn survey(files: &SharedFiles, given: &Path) -> Result<Vec<RootEntry>> {
    let root = files.real_path(given).about(given)?;
    if !files.is_folder(&root) {
        let advice = "--root needs a folder, such as the one that holds V7's bin and lib";
        return Err(Error::file(given, advice));
    }
    let (mut entries, mut bytes) = (Vec::new(), 0);
    files.walk(&root, &mut |path, entry| {
        if path.ends_with(".git") || files.is_link(path) && !files.is_within(path, &root) {
            return Ok(false);
        }
        match entry {
            Ok(Entry::File(length)) => bytes += length,
            Ok(Entry::Folder) => {}
            _ => return Ok(false),
        }
        let names = path.iter().skip(root.iter().count()).map(|name| name.as_encoded_bytes());
        let name =
            names.map(|name| &name[..name.len().min(NAME_LENGTH)]).collect::<Vec<_>>().join(&b'/');
        entries.push(RootEntry {
            path: path.to_owned(),
            name,
            is_folder: matches!(entry, Ok(Entry::Folder)),
        });
        if bytes > MAX_ROOT_MEGABYTES << 20 || entries.len() >= MAX_FILES {
            let limits = format!("{MAX_ROOT_MEGABYTES} MB and {MAX_FILES} files");
            return Err(Error::file(
                given,
                format!("too large for a root, whose limits are {limits}"),
            ));
        }
        Ok(true)
    })?;
    Ok(entries)
}
