//! An RT-11 program on its volume. For loose files, a volume is made of those in the folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::rt11::{self, Directory, Name};
use trapdoor_machine::pdp11::{Runtime, is_save_image};

use super::seeded;
use crate::error::{AboutFile, Error, Result};
use crate::files::{Entry, SharedFiles};
use crate::hash::sha256;
use crate::open::{Opened, file_hash, hash_of_all};
use crate::options::Options;
use crate::source::{Content, Source};

const PROGRAM_TYPE: &str = "SAV";
/// The name of a loose program whose own name RT-11 cannot spell.
const STAND_IN_NAME: &str = "PROG.SAV";
/// The most of a folder that goes on a volume, smallest files first.
const MAX_LOOSE_BYTES: u64 = 16 << 20;
const MAX_LOOSE_FILES: usize = 1000;
/// The room for new files on such a volume: 1 MB.
const FREE_BLOCKS: u16 = 2048;

/// The volume that a source stands for.
struct Volume {
    disk: Disk,
    /// The program on it, if the source is one.
    program: Option<Name>,
    built_from: String,
    originals: Vec<PathBuf>,
}

pub(crate) fn programs(source: &Source) -> Vec<String> {
    match Volume::of(source) {
        Ok(Some(Volume { disk, program: None, .. })) => program_names(&Directory::read(&disk)),
        _ => Vec::new(),
    }
}

pub(crate) fn open(source: &Source, options: &Options) -> Result<Opened> {
    let Some(Volume { disk, program: given, built_from, originals }) = Volume::of(source)? else {
        return Err(source.error("this folder holds nothing that Trapdoor can run"));
    };
    let program = match given.filter(|_| options.run.is_none()) {
        Some(program) => program,
        None => choose(&disk, options.run.as_deref()).about(&source.path)?,
    };
    let runtime = Runtime::rt11(disk, program, options.teletype()).map_err(|cause| {
        if given == Some(program) {
            source.error(cause)
        } else {
            source.error(format!("{program}: {cause}"))
        }
    })?;
    let (guest, drives, notices) =
        (seeded(runtime, options).into(), Default::default(), Vec::new());
    Ok(Opened {
        guest,
        drives,
        built_from,
        originals,
        notices,
        guide: Default::default(),
        patches: Default::default(),
    })
}

impl Volume {
    fn of(source: &Source) -> Result<Option<Self>> {
        let Source { files, path, bytes, content } = source;
        let of_file = |disk, program| Self {
            disk,
            program,
            built_from: file_hash(source),
            originals: vec![path.clone()],
        };
        Ok(match content {
            Content::Rt11Volume(disk) => Some(of_file(disk.clone(), None)),
            Content::Rt11Program => {
                let name = name_of(path).or(Name::parse(STAND_IN_NAME));
                let loose = loose_files(files, &files.absolute(path).with_file_name(""));
                let disk = volume_of(&loose, name.map(|name| (name, &bytes[..]))).about(path)?;
                let mut volume = of_file(disk, name);
                volume.originals.extend(originals(&loose));
                Some(volume)
            }
            Content::Folder => {
                let loose = loose_files(files, path);
                let programs = loose.iter().filter(|file| file.is_program());
                let programs: BTreeMap<_, _> =
                    programs.map(|file| (file.name.to_string(), sha256(&file.bytes))).collect();
                if programs.is_empty() {
                    return Ok(None);
                }
                let (disk, built_from) = (volume_of(&loose, None)?, hash_of_all(&programs));
                Some(Self {
                    disk,
                    program: None,
                    built_from,
                    originals: originals(&loose).collect(),
                })
            }
            _ => None,
        })
    }
}

struct LooseFile {
    name: Name,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl LooseFile {
    fn is_program(&self) -> bool {
        self.name.file_type() == PROGRAM_TYPE && is_save_image(&self.bytes)
    }
}

/// Machine code does not show which files it reads, so RT-11's types for programs and their data have to tell.
fn originals(loose: &[LooseFile]) -> impl Iterator<Item = PathBuf> {
    let kept = loose.iter().filter(|file| [PROGRAM_TYPE, "DAT"].contains(&&*file.name.file_type()));
    kept.map(|file| file.path.clone())
}

fn name_of(path: &Path) -> Option<Name> {
    Name::parse(path.file_name()?.to_str()?)
}

/// The plain files in a folder that have names which RT-11 can spell. Links might lead anywhere, and are left out.
fn loose_files(files: &SharedFiles, folder: &Path) -> Vec<LooseFile> {
    let describe = |path: PathBuf| match (name_of(&path)?, files.entry(&path)) {
        (name, Ok(Entry::File(length))) if !files.is_link(&path) => Some((length, path, name)),
        _ => None,
    };
    let mut found: Vec<_> = files.contents(folder).into_iter().filter_map(describe).collect();
    found.sort_by_key(|(length, ..)| *length);
    let mut total = 0;
    let fitting = found.into_iter().take(MAX_LOOSE_FILES).take_while(|(length, ..)| {
        total += length;
        total <= MAX_LOOSE_BYTES
    });
    fitting
        .filter_map(|(_, path, name)| {
            Some(LooseFile { name, bytes: files.read(&path).ok()?, path })
        })
        .collect()
}

fn volume_of(loose: &[LooseFile], program: Option<(Name, &[u8])>) -> Result<Disk> {
    let mut contents: Vec<_> =
        program.into_iter().chain(loose.iter().map(|file| (file.name, &file.bytes[..]))).collect();
    contents.sort_by_key(|(name, _)| name.0);
    contents.dedup_by_key(|(name, _)| *name);
    rt11::volume_of(&contents, FREE_BLOCKS).map_err(Error::new)
}

fn program_names(directory: &Directory) -> Vec<String> {
    let programs = directory.files().filter(|file| file.name.file_type() == PROGRAM_TYPE);
    let mut names: Vec<String> = programs.map(|file| file.name.stem()).collect();
    names.sort_by_cached_key(|name| (is_utility(name), name.clone()));
    names
}

/// Whether a program is one of those that come with RT-11 and its languages, and so no game.
fn is_utility(name: &str) -> bool {
    const UTILITIES: &str = "BASIC BATCH BINCOM BUP CREF DATIME DIR DUMP DUP EDIT ERRMON ERROUT EXPAND FILEX FORMAT \
        FORTRA HELP IND K52 KED KEX LD LET LIBR LINK LINK0 MAC8K MACRO MDUP MSCPCK MTB ODT PAT PATCH PATCHO PIP QUEMAN \
        RESORC RTMON SETUP SIPP SLP SPEED SPLIT SPOOL SRCCOM SYSGEN TECO TERMID TRANSF UCL VBGEXE VTCOM ASEMBL";
    UTILITIES.split_whitespace().any(|utility| utility == name)
}

/// The program that is asked for, with or without its type, or else the only one.
fn choose(volume: &Disk, wanted: Option<&str>) -> Result<Name> {
    let directory = Directory::read(volume);
    let names = program_names(&directory);
    let only = names.first().filter(|_| names.len() == 1 && directory.damage.is_none());
    let found = wanted.or(only.map(String::as_str)).map(str::trim).and_then(|text| {
        // The monitor reads only six characters of a name, so DUNGEON finds DUNGEO.
        let (stem, file_type) = text.split_once('.').unwrap_or((text, PROGRAM_TYPE));
        Name::parse(&format!("{stem:.6}.{file_type}"))
            .filter(|&name| rt11::find(volume, name).is_ok())
    });
    found.ok_or_else(|| {
        let cause = match (directory.damage, wanted) {
            (Some(damage), _) => damage.to_string(),
            (None, Some(wanted)) => format!("there is no program {wanted}"),
            (None, None) => "this is an RT-11 volume".to_owned(),
        };
        match names.join(" ").as_str() {
            "" => Error::new(format_args!("{cause}; no .SAV file was found on it")),
            names => Error::new(format_args!("{cause}; choose with --run NAME from: {names}")),
        }
    })
}
