//! Turns files on the host into files for a disk, by what the user says, the manifest, the disk and their content.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use trapdoor_core::files::{Entry, SharedFiles, file_name};
use trapdoor_core::text::{decode, decode_listing};
use trapdoor_core::{AboutFile, Error, Result};
use trapdoor_interp::basic::{Basic, Program};
use trapdoor_machine::disk::inventory::{Volume, name};
use trapdoor_machine::disk::{SECTOR_SIZE, prodos};

use super::change::Editor;
use super::file_type::{Reading, Type, aux_type};
use super::incoming::Incoming;
use super::manifest::{self, Form, Manifest, Record};
use super::opened::within;
use super::{program, text};

/// Where a binary file loads if nothing says: the first hi-res page, and where system programs go.
const DEFAULT_ADDRESS: u16 = 0x2000;
const PROGRAM_START: u16 = 0x0801;

/// What the user says of a file.
#[derive(Clone, Default)]
pub struct Hints {
    /// Its name on the disk.
    pub name: Option<String>,
    /// Its type there.
    pub file_type: Option<Type>,
    /// Its load address or auxiliary type.
    pub address: Option<u16>,
    /// Whether to store the bytes as they are, with no tokenizing or change of line ends.
    pub raw: bool,
}

/// A file on the host, and what a manifest says of it.
struct Outside {
    path: PathBuf,
    /// Its path from the folder that was named, with slashes.
    relative: String,
    record: Option<Record>,
    /// Where its resource fork is.
    resource: Option<PathBuf>,
}

/// Puts a file on the disk, or all the files of a folder: those of its manifest in their order, then any others.
pub fn put(host: &SharedFiles, editor: &mut Editor, path: &Path, hints: &Hints) -> Result<()> {
    if !host.is_folder(path) {
        let relative = file_name(path);
        let record = record_of(host, path)?;
        let fork =
            record.as_ref().and_then(|record| Path::new(record.resource.as_ref()?).file_name());
        let resource = fork.map(|name| path.with_file_name(name));
        let file = Outside { path: path.to_owned(), relative, record, resource };
        return editor.put(&file.prepare(host, editor, hints)?);
    }
    let mut files = BTreeMap::new();
    host.walk(path, &mut |found, entry| {
        if file_name(found).starts_with('.')
            || host.is_link(found)
            || entry.about(found)? == Entry::Stream
        {
            return Ok(false);
        }
        files.insert(with_slashes(found.strip_prefix(path).about(path)?), found.to_owned());
        Ok(true)
    })?;
    files.remove(manifest::FILE_NAME);
    // Only files that the walk found are read, so a manifest cannot name one elsewhere.
    let manifest = Manifest::read(host, path)?.unwrap_or_default();
    let mut ordered = Vec::new();
    for record in manifest.files {
        let resource = record.resource.as_ref().and_then(|fork| files.remove(fork));
        if let Some((relative, path)) = files.remove_entry(&record.path).filter(|_| !record.deleted)
        {
            ordered.push(Outside { path, relative, record: Some(record), resource });
        }
    }
    ordered.extend(files.into_iter().map(|(relative, path)| Outside {
        path,
        relative,
        record: None,
        resource: None,
    }));
    for file in ordered {
        editor.put(&file.prepare(host, editor, hints)?)?;
    }
    manifest.greeting.map_or(Ok(()), |greeting| editor.offer_greeting(&greeting))
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// What the nearest manifest above a file says of it.
fn record_of(host: &SharedFiles, path: &Path) -> Result<Option<Record>> {
    let whole = host.absolute(path);
    for folder in whole.ancestors().skip(1) {
        if let Some(manifest) = Manifest::read(host, folder)? {
            let relative = with_slashes(whole.strip_prefix(folder).about(path)?);
            return Ok(manifest.files.into_iter().find(|record| record.path == relative));
        }
    }
    Ok(None)
}

impl Outside {
    fn prepare(&self, host: &SharedFiles, editor: &Editor, hints: &Hints) -> Result<Incoming> {
        let (path, record, volume) = (&self.path, self.record.as_ref(), editor.volume());
        let name = self.name(volume, hints);
        let old = volume
            .files
            .iter()
            .find(|file| !file.deleted && name::unescape(&file.name) == name::unescape(&name));
        let bytes = if host.is_folder(path) { Vec::new() } else { host.read(path)? };
        if bytes.len() > prodos::MAX_LENGTH as usize {
            return Err(Error::file(path, "a file on a disk must be smaller than 16 MB"));
        }
        let listing = Some(decode_listing(&bytes))
            .filter(|text| program::is_listing(text) && !text::has_records(&bytes));
        let decoded = listing.map_or_else(|| decode(&bytes), Into::into);
        let recorded_type = record.and_then(|record| record.type_name.parse().ok());
        let known_type = hints.file_type.or(recorded_type).or(old.and_then(Type::of));
        let file_type = match known_type {
            _ if host.is_folder(path) => Type::FOLDER,
            Some(Type::FOLDER) => return Err(Error::file(path, format!("{name} is a folder"))),
            Some(known) => known,
            None if hints.raw => Type::BINARY,
            None => guess_type(&self.relative, &bytes, &decoded),
        };

        let is_dos = volume.file_system.is_dos();
        let is_raw =
            hints.raw || record.map_or(decoded.contains('\0'), |record| record.form == Form::Raw);
        let contents = match file_type.reading() {
            Reading::Program(basic) if !is_raw && Program::recognize(&bytes).is_none() => {
                program::tokenize(basic, &decoded).about(path)?
            }
            Reading::Program(_) if !hints.raw && record.is_none() => program::without_header(bytes),
            Reading::Text if !is_raw => {
                if old
                    .is_some_and(|old| Reading::of(old) == Reading::Text && editor.has_records(old))
                {
                    let advice = "text would lose their places; edit what `get --raw` gives, or `rm` it first";
                    return Err(Error::file(
                        path,
                        format!("{name} has fixed-length records, and {advice}"),
                    ));
                }
                text::to_apple(&decoded, is_dos).about(path)?
            }
            Reading::Text
                if recorded_type.is_some_and(|from| matches!(from, Type::Dos(_)) != is_dos) =>
            {
                text::with_high_bit(bytes, is_dos)
            }
            _ => bytes,
        };
        let default_aux_type = match file_type.reading() {
            Reading::Program(Basic::Applesoft) => PROGRAM_START,
            _ if host.is_folder(path) || file_type.reading() == Reading::Text => 0,
            _ => DEFAULT_ADDRESS,
        };
        let known_aux_type = record.and_then(|record| record.aux_type).or(old.and_then(aux_type));
        Ok(Incoming {
            name,
            file_type,
            aux_type: hints.address.or(known_aux_type).unwrap_or(default_aux_type),
            locked: record.map_or(old.is_some_and(|old| old.locked), |record| record.locked),
            details: record.and_then(|record| record.prodos),
            holes: holes(&contents, file_type, record),
            contents,
            resource: self.resource.as_deref().map(|path| host.read(path)).transpose()?,
        })
    }

    fn name(&self, volume: &Volume, hints: &Hints) -> String {
        if let (None, Some(record)) = (&hints.name, &self.record) {
            return record.name.clone();
        }
        let exists =
            |text: &str| volume.files.iter().any(|file| !file.deleted && file.name == text);
        let own = match self.relative.rsplit_once('.') {
            Some((stem, end))
                if ["bas", "txt"].contains(&&*end.to_lowercase())
                    && !exists(&self.relative.to_uppercase()) =>
            {
                stem
            }
            _ => &self.relative,
        };
        let text = hints.name.as_deref().map_or(own, |typed| within(volume, typed));
        // An Apple's keyboard types capitals, so lower case is kept only to replace a file that has it.
        if exists(text) { text.to_owned() } else { text.to_ascii_uppercase() }
    }
}

fn guess_type(name: &str, bytes: &[u8], decoded: &str) -> Type {
    let has_ending = |ending| name.to_lowercase().ends_with(ending) && !decoded.contains('\0');
    let is_text = text::is_plain(decoded) || has_ending(".txt");
    let tokenized = Program::recognize(bytes);
    let listed = || is_text.then(|| Program::from_listing(None, decoded).ok()).flatten();
    if matches!(tokenized.clone().or_else(listed), Some(Program::Integer(_))) {
        Type::INTEGER
    } else if tokenized.is_some() || has_ending(".bas") || is_text && program::is_listing(decoded) {
        Type::APPLESOFT
    } else if is_text {
        Type::TEXT
    } else {
        Type::BINARY
    }
}

/// The recorded holes, where an edit has not filled them; with no record, the empty sectors of a text file.
fn holes(contents: &[u8], file_type: Type, record: Option<&Record>) -> Vec<Range<u32>> {
    let step = SECTOR_SIZE as u32;
    let sectors = |range: Range<u32>| {
        let end = range.end.min(contents.len() as u32);
        (range.start..end).step_by(SECTOR_SIZE).map(move |start| start..end.min(start + step))
    };
    let mut candidates = match record {
        Some(record) => record.holes.clone(),
        None if file_type.reading() == Reading::Text => std::iter::once(0..u32::MAX).collect(),
        None => Vec::new(),
    };
    candidates.dedup_by(|later, earlier| later.start < earlier.end || later.end <= later.start);
    let is_empty = |part: &Range<u32>| {
        contents[part.start as usize..part.end as usize].iter().all(|&byte| byte == 0)
    };
    candidates.into_iter().flat_map(sectors).filter(is_empty).collect()
}
