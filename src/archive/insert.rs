//! Turns files on the host into files for a disk, by what the user says, the manifest, the disk and their content.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::inventory::{Volume, name};
use trapdoor_machine::disk::{SECTOR_SIZE, prodos};
use walkdir::WalkDir;

use super::file_type::Type;
use super::manifest::{self, Form, Manifest, ProdosDetails, Record};
use super::opened::within;
use super::{Editor, Kind, aux_type, program, text};
use crate::error::{AboutFile, Error, Result};
use crate::open::read_file;

/// Where a binary file loads if nothing says: the first hi-res page, and where system programs go.
const DEFAULT_ADDRESS: u16 = 0x2000;
const PROGRAM_START: u16 = 0x0801;

/// What the user says of a file.
#[derive(Clone, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Hints {
    /// Its name on the disk [default: its own, in capitals, without .bas or .txt]
    #[arg(long)]
    pub name: Option<String>,
    /// Its type: A, B, T and so on for DOS, or BAS, BIN, TXT, SYS or $C1 for ProDOS
    #[arg(long = "type", value_name = "TYPE")]
    file_type: Option<Type>,
    /// Its load address or auxiliary type, in decimal or as $2000 or 0x2000
    #[arg(long, value_parser = parse_address)]
    address: Option<u16>,
    /// Store the bytes as they are, with no tokenizing or change of line ends
    #[arg(long)]
    raw: bool,
}

fn parse_address(text: &str) -> Result<u16, &'static str> {
    let hexadecimal = text.strip_prefix('$').or_else(|| text.strip_prefix("0x"));
    u16::from_str_radix(hexadecimal.unwrap_or(text), if hexadecimal.is_some() { 16 } else { 10 })
        .map_err(|_| "an address is from 0 to 65535, or $0 to $FFFF")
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

/// A file that is ready to be written to a disk.
pub(super) struct Incoming {
    pub name: String,
    pub file_type: Type,
    pub aux_type: u16,
    pub locked: bool,
    pub details: Option<ProdosDetails>,
    pub contents: Vec<u8>,
    pub holes: Vec<Range<u32>>,
    pub resource: Option<Vec<u8>>,
}

/// Puts a file on the disk, or all the files of a folder: those of its manifest in their order, then any others.
pub(crate) fn put(editor: &mut Editor, path: &Path, hints: &Hints) -> Result<()> {
    if !path.is_dir() {
        let relative = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let record = record_of(path)?;
        let fork =
            record.as_ref().and_then(|record| Path::new(record.resource.as_ref()?).file_name());
        let resource = fork.map(|name| path.with_file_name(name));
        let file = Outside { path: path.to_owned(), relative, record, resource };
        return editor.put(&file.prepare(editor, hints)?);
    }
    let mut files = BTreeMap::new();
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(path).min_depth(1).into_iter().filter_entry(|entry| !is_hidden(entry))
    {
        let entry = entry.about(path)?;
        if entry.file_type().is_file() || entry.file_type().is_dir() {
            files.insert(
                with_slashes(entry.path().strip_prefix(path).about(path)?),
                entry.into_path(),
            );
        }
    }
    files.remove(manifest::FILE_NAME);
    // Only files that the walk found are read, so a manifest cannot name one elsewhere.
    let manifest = Manifest::read(path)?.unwrap_or_default();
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
        editor.put(&file.prepare(editor, hints)?)?;
    }
    manifest.greeting.map_or(Ok(()), |greeting| editor.offer_greeting(&greeting))
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// What the nearest manifest above a file says of it.
fn record_of(path: &Path) -> Result<Option<Record>> {
    let whole = std::path::absolute(path).about(path)?;
    for folder in whole.ancestors().skip(1) {
        if let Some(manifest) = Manifest::read(folder)? {
            let relative = with_slashes(whole.strip_prefix(folder).about(path)?);
            return Ok(manifest.files.into_iter().find(|record| record.path == relative));
        }
    }
    Ok(None)
}

impl Outside {
    fn prepare(&self, editor: &Editor, hints: &Hints) -> Result<Incoming> {
        let (path, record, volume) = (&self.path, self.record.as_ref(), editor.volume());
        let name = self.name(volume, hints);
        let old = volume
            .files
            .iter()
            .find(|file| !file.deleted && name::unescape(&file.name) == name::unescape(&name));
        let bytes = if path.is_dir() { Vec::new() } else { read_file(path)? };
        if bytes.len() > prodos::MAX_LENGTH as usize {
            return Err(Error::file(path, "a file on a disk must be smaller than 16 MB"));
        }
        let decoded = text::decode(&bytes);
        let recorded_type = record.and_then(|record| record.type_name.parse().ok());
        let known_type = hints.file_type.or(recorded_type).or(old.and_then(Type::of));
        let file_type = match known_type {
            _ if path.is_dir() => Type::FOLDER,
            Some(Type::FOLDER) => return Err(Error::file(path, format!("{name} is a folder"))),
            Some(known) => known,
            None if hints.raw => Type::BINARY,
            None => guess_type(&self.relative, &bytes, &decoded),
        };

        let is_dos = volume.file_system.is_dos();
        let is_raw =
            hints.raw || record.map_or(decoded.contains('\0'), |record| record.form == Form::Raw);
        let contents = match file_type.kind() {
            Kind::Applesoft if !is_raw => program::tokenize(&decoded).about(path)?,
            Kind::Applesoft if !hints.raw && record.is_none() => program::without_header(bytes),
            Kind::Text if !is_raw => {
                if old.is_some_and(|old| Kind::of(old) == Kind::Text && editor.has_records(old)) {
                    let advice = "text would lose their places; edit what `get --raw` gives, or `rm` it first";
                    return Err(Error::file(
                        path,
                        format!("{name} has fixed-length records, and {advice}"),
                    ));
                }
                text::to_apple(&decoded, is_dos).about(path)?
            }
            Kind::Text
                if recorded_type.is_some_and(|from| matches!(from, Type::Dos(_)) != is_dos) =>
            {
                text::with_high_bit(bytes, is_dos)
            }
            _ => bytes,
        };
        let default_aux_type = match file_type.kind() {
            Kind::Applesoft => PROGRAM_START,
            _ if path.is_dir() || file_type.kind() == Kind::Text => 0,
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
            resource: self.resource.as_deref().map(read_file).transpose()?,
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
    if Program::recognize(bytes).is_some()
        || has_ending(".bas")
        || is_text && program::is_listing(decoded)
    {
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
        None if file_type.kind() == Kind::Text => std::iter::once(0..u32::MAX).collect(),
        None => Vec::new(),
    };
    candidates.dedup_by(|later, earlier| later.start < earlier.end || later.end <= later.start);
    let is_empty = |part: &Range<u32>| {
        contents[part.start as usize..part.end as usize].iter().all(|&byte| byte == 0)
    };
    candidates.into_iter().flat_map(sectors).filter(is_empty).collect()
}

impl Incoming {
    /// The stretches between the holes, each with its offset.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let starts = [0].into_iter().chain(self.holes.iter().map(|hole| hole.end));
        let ends = self.holes.iter().map(|hole| hole.start).chain([self.contents.len() as u32]);
        starts.zip(ends).filter_map(|(start, end)| {
            Some((start, self.contents.get(start as usize..end as usize)?))
        })
    }
}
